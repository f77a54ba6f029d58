//! `womper replay --grade`: the grade of each recorded game.

use std::collections::HashMap;
use std::io::{self, Write};

use anyhow::{Context, ensure};
use serde_json::{Value, json};
use womper_classroom::review::{Review, beliefs, history, hops};
use womper_core::games::hotspot::{Layout, Marking};
use womper_core::games::text::counted;
use womper_core::games::wumpus::{Act, Grader, Setup, Sides};
use womper_core::protocol::{Board, Game, Message, printable};
use womper_floor::replay::ReplayVerdict;

use super::summary::name;
use crate::cli::show::Show;
use crate::cli::{check, ignore_closed_pipe, review, warn};

pub(super) struct Grades {
    show: Show,
    json: bool,
    hidden_sides: Option<Sides>,
    graders: HashMap<Setup, Option<Grader>>,
    graded: usize,
    are_all_whole: bool,
    output: io::Result<()>,
}

impl Grades {
    pub fn new(show: Show, json: bool, hidden_sides: Option<Sides>) -> Self {
        Self {
            show,
            json,
            hidden_sides,
            graders: HashMap::new(),
            graded: 0,
            are_all_whole: true,
            output: Ok(()),
        }
    }

    pub fn add(&mut self, game: &ReplayVerdict) {
        let mut json = json!({"namespace": printable(&game.namespace), "episode": game.episode});
        let mut text = Vec::new();
        if let Err(error) = self.grade(game, &mut json, &mut text) {
            self.are_all_whole = false;
            return warn(&format!("{} cannot be graded: {error:#}", name(game)));
        }
        self.graded += 1;
        if self.output.is_ok() {
            let out = &mut io::stdout().lock();
            self.output = match self.json {
                true => writeln!(out, "{}", json!({"game": json})),
                false => write!(out, "{}: {}", name(game), String::from_utf8_lossy(&text)),
            };
        }
    }

    /// Returns whether every game was graded to its end.
    pub fn finish(self) -> anyhow::Result<bool> {
        ensure!(
            self.graded > 0,
            "nothing to grade: no game in the bag has its board and its steps"
        );
        ignore_closed_pipe(self.show.finish())?;
        ignore_closed_pipe(self.output)?;
        Ok(self.are_all_whole)
    }

    fn grade(
        &mut self,
        game: &ReplayVerdict,
        json: &mut Value,
        text: &mut Vec<u8>,
    ) -> anyhow::Result<()> {
        let Some(Message::Board(board)) = game.messages.first() else {
            anyhow::bail!("the bag has no board for it");
        };
        if board.game == Game::HotSpot {
            let layout = Layout::from_rows(&board.rows)?;
            let marking = Marking::new(layout, &hops(layout, &game.messages));
            json["marking"] = check::marking_json(&marking);
            self.show.game(&game.messages, None);
            return Ok(check::write_marking(text, &marking)?);
        }
        let setup = setup_of(board)?.under(game.conditions).hiding_size(self.hidden_sides);
        let history = history(&game.messages);
        ensure!(!history.acts.is_empty(), "the bag lacks its first percepts or its first command");
        let grader = self.graders.entry(setup).or_insert_with(|| Grader::new(setup));
        let grader = grader.as_ref().context("its sensors were noisy")?;
        let graded = Review::new(grader, &history)?;

        let is_complete = history.acts.last() == Some(&Act::Finish)
            || history.percepts.last().is_some_and(|signals| signals.dead);
        self.are_all_whole &= is_complete || game.state.is_final();
        json["actions"] = json!(history.acts.len());
        json["complete"] = json!(is_complete);
        review::add_json(json, &graded);
        let mut shown = beliefs(setup, game.episode, &history);
        shown.extend(review::annotated(&game.messages, &graded));
        self.show.game_with_remark(
            &shown,
            None,
            Some(review::remark(&game.messages, None, None, Some(&graded))),
        );
        let so_far = if is_complete { "" } else { ", and the game was not finished" };
        writeln!(text, "{}{so_far}", counted(history.acts.len(), "action"))?;
        Ok(review::write_text(text, &graded)?)
    }
}

fn setup_of(board: &Board) -> anyhow::Result<Setup> {
    let variant = board.game.variant().context("its board is of no known game")?;
    Ok(Setup::new(variant, board.size(), u16::try_from(board.pits).ok())?)
}
