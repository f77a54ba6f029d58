//! `womper replay --grade`: the grade of each recorded game.

use std::collections::HashMap;
use std::io::Write;

use anyhow::{Context, ensure};
use serde_json::{Value, json};
use womper_classroom::review::{Review, beliefs, history, hops};
use womper_core::games::hotspot::{Layout, Marking};
use womper_core::games::text::counted;
use womper_core::games::wumpus::{Grader, Setup, Sides};
use womper_core::protocol::{Game, Message, printable};
use womper_floor::replay::ReplayVerdict;

use super::summary::name;
use crate::cli::show::Show;
use crate::cli::{check, ignore_closed_pipe, review, warn};

#[derive(Default)]
pub(super) struct Grades {
    show: Show,
    json: bool,
    hidden_sides: Option<Sides>,
    graders: HashMap<Setup, Option<Grader>>,
    graded: usize,
    is_partial: bool,
}

impl Grades {
    pub fn new(show: Show, json: bool, hidden_sides: Option<Sides>) -> Self {
        Self { show, json, hidden_sides, ..Self::default() }
    }

    pub fn add(&mut self, game: &ReplayVerdict) {
        let mut text = format!("{}: ", name(game)).into_bytes();
        match self.grade(game, &mut text) {
            Ok(json) if self.json => {
                self.show.print(|out| writeln!(out, "{}", json!({"game": json})))
            }
            Ok(_) => self.show.print(|out| out.write_all(&text)),
            Err(error) => {
                self.is_partial = true;
                return warn(format!("{} cannot be graded: {error:#}", name(game)));
            }
        }
        self.graded += 1;
    }

    /// Returns whether any game was not graded to its end.
    pub fn finish(self) -> anyhow::Result<bool> {
        let refusal = "nothing to grade: no game in the bag has its board and its steps";
        ensure!(self.graded > 0, refusal);
        ignore_closed_pipe(self.show.finish())?;
        Ok(self.is_partial)
    }

    /// Adds the grade to `text`, and returns it as JSON.
    fn grade(&mut self, game: &ReplayVerdict, text: &mut Vec<u8>) -> anyhow::Result<Value> {
        let mut json = json!({"namespace": printable(&game.namespace), "episode": game.episode});
        let Some(Message::Board(board)) = game.messages.first() else {
            anyhow::bail!("the bag has no board for it");
        };
        if board.game == Game::HotSpot {
            let layout = Layout::from_rows(&board.rows)?;
            let marking = Marking::new(layout, &hops(layout, &game.messages));
            json["marking"] = check::marking_json(&marking);
            self.show.game(&game.messages, None, None);
            check::write_marking(text, &marking)?;
            return Ok(json);
        }
        let variant = board.game.variant().context("its board is of no known game")?;
        let setup = Setup::new(variant, board.size(), u16::try_from(board.pits).ok())?;
        let setup = setup.under(game.conditions).hiding_size(self.hidden_sides);
        let history = history(&game.messages);
        ensure!(!history.acts.is_empty(), "the bag lacks its first percepts or its first command");
        let grader = self.graders.entry(setup).or_insert_with(|| Grader::new(setup));
        let grader = grader.as_ref().context("its sensors were noisy")?;
        let graded = Review::new(grader, &history)?;

        let is_complete = history.is_played_out();
        self.is_partial |= !is_complete && !game.state.is_final();
        json["actions"] = json!(history.acts.len());
        json["complete"] = json!(is_complete);
        review::add_json(&mut json, &graded);
        let mut shown = beliefs(setup, game.episode, &history);
        shown.extend(review::annotated(&game.messages, &graded));
        let remark = review::remark(&game.messages, None, None, Some(&graded));
        self.show.game(&shown, None, Some(remark));
        let so_far = if is_complete { "" } else { ", and the game was not finished" };
        writeln!(text, "{}{so_far}", counted(history.acts.len(), "action"))?;
        review::write_text(text, &graded)?;
        Ok(json)
    }
}
