//! `--csv`: a row for each Wumpus game.

use std::path::Path;

use womper_classroom::tournament::GameRecord;
use womper_core::games::wumpus::{Outcome, Trial};

use crate::cli::table::{Csv, number_cell, text_cell};

const HEADINGS: [&str; 13] = [
    "agent",
    "game",
    "world",
    "weight",
    "outcome",
    "actions",
    "score",
    "regret",
    "worst_step",
    "worst_mistake",
    "worst_cost",
    "forfeit",
    "stderr",
];

pub(super) struct GamesCsv<'a> {
    path: &'a Path,
    rows: Csv,
}

impl<'a> GamesCsv<'a> {
    pub(super) fn new(path: &'a Path) -> anyhow::Result<Self> {
        Ok(Self { path, rows: Csv::new(HEADINGS)? })
    }

    pub(super) fn save(self) -> anyhow::Result<()> {
        self.rows.save(self.path)
    }

    /// `games` has one record for each game of the trials, in their order.
    pub(super) fn add(
        &mut self,
        agent: &str,
        trials: &[Trial],
        games: &[GameRecord],
    ) -> anyhow::Result<()> {
        let arenas = trials.iter().flat_map(|it| (0..it.batches()).flat_map(|at| it.batch(at)));
        for (game, (arena, weight)) in games.iter().zip(arenas) {
            let outcome = match game.result.outcome {
                Some(Outcome::Won) => "won",
                Some(Outcome::GaveUp) => "gave_up",
                Some(Outcome::Died) => "died",
                None => "forfeit",
            };
            let forfeit = game.forfeit.as_deref();
            self.rows.add([
                text_cell(agent),
                game.number.to_string(),
                arena.world().rows().join("/"),
                weight.to_string(),
                outcome.into(),
                game.result.actions.to_string(),
                game.result.score.to_string(),
                number_cell(game.regret),
                game.worst.map(|worst| worst.step.to_string()).unwrap_or_default(),
                game.worst.map(|worst| worst.kind.name().into()).unwrap_or_default(),
                number_cell(game.worst.and_then(|worst| worst.cost)),
                forfeit.map(|it| text_cell(&it.cause)).unwrap_or_default(),
                forfeit.and_then(|it| it.stderr.last()).map(|it| text_cell(it)).unwrap_or_default(),
            ])?;
        }
        Ok(())
    }
}
