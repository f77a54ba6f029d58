//! The report that steps through games.

use serde_json::{Value, json};
use womper_core::games::text::counted;

use crate::view::frame::{Frame, GameView};
use crate::view::html::{Page, drawing};

/// The games of one page.
#[derive(Default)]
pub struct Games {
    games: Vec<Value>,
    /// How many games there was no room for.
    pub left_out: usize,
}

/// Why a game's steps stop where they do. It is shown after the last of them.
pub struct Remark {
    pub headline: String,
    /// One or more lines.
    pub text: String,
}

impl Games {
    /// More would make a page that is slow to open.
    pub const LIMIT: usize = 200;

    /// Adds one game. With neither a frame nor a remark there is nothing to add.
    pub fn add(&mut self, frames: &[Frame], remark: Option<Remark>) {
        let unfinished = frames.last().filter(|last| !last.is_last()).map(|last| Remark {
            headline: "not finished".into(),
            text: format!("The game stops here, with no answer to step {}.", last.step + 1),
        });
        let remark = remark.or(unfinished);
        if frames.is_empty() && remark.is_none() {
            return;
        }
        if self.games.len() < Self::LIMIT {
            self.games.push(game(frames, remark));
        } else {
            self.left_out += 1;
        }
    }

    pub fn html(&self) -> String {
        let mut body = include_str!("games.html").to_owned();
        if self.left_out > 0 {
            let (limit, more) = (Self::LIMIT, counted(self.left_out, "more game"));
            let text = format!("This page has only the first {limit} games. It leaves out {more}.");
            body = format!("<p class=\"warning\" id=\"left-out\">{text}</p>\n{body}");
        }
        let (style, script) = (include_str!("games.css"), include_str!("games.js"));
        Page { body: &body, style, script, ..Page::default() }.html(&json!(self.games))
    }
}

/// Most steps teach nothing, so they share their squares with the one before, by an index.
fn game(frames: &[Frame], remark: Option<Remark>) -> Value {
    let mut beliefs = Vec::new();
    let mut steps = Vec::new();
    for (index, frame) in frames.iter().enumerate() {
        let mut step = drawing::step(frame);
        if let Some(squares) = step.get_mut("squares") {
            if beliefs.last() != Some(&*squares) {
                beliefs.push(squares.take());
            }
            *squares = json!(beliefs.len() - 1);
        }
        if index == 0 || frame.is_news_after(&frames[index - 1]) {
            step["isNews"] = json!(true);
        }
        steps.push(step);
    }
    if let Some(Remark { headline, text }) = remark {
        let mut step = steps.last().cloned().unwrap_or(json!({}));
        step["headline"] = json!(headline);
        step["reason"] = json!(text);
        step["isRemark"] = json!(true);
        step["isNews"] = json!(true);
        steps.push(step);
    }
    let last = frames.last();
    let cave = last.and_then(|last| match &last.scene {
        GameView::Cave(cave) => Some(cave),
        GameView::Fleet(_) => None,
    });
    json!({
        "title": last.map_or("A game with no steps", |last| &last.title),
        "steps": steps,
        "beliefs": beliefs,
        "jumps": last.map(drawing::jumps),
        "policy": cave.and_then(|cave| cave.policy).map(|policy| policy.to_string()),
        "world": cave.and_then(|cave| cave.world.as_ref()).map(drawing::world),
    })
}
