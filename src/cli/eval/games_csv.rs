//! `--csv`: a row for each Wumpus game.

use std::fs::File;
use std::path::Path;

use crate::cli::table::{create_csv, text_cell};
use crate::games::wumpus::{Outcome, Trial};
use crate::play::tournament::GameRecord;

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

pub(super) struct GamesCsv(csv::Writer<File>);

impl GamesCsv {
    pub(super) fn create(path: &Path) -> anyhow::Result<Self> {
        create_csv(path, &HEADINGS).map(Self)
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
            let points =
                |points: Option<f64>| points.map(|it| format!("{it:.4}")).unwrap_or_default();
            let forfeit = game.forfeit.as_deref();
            self.0.write_record([
                text_cell(agent),
                game.number.to_string(),
                arena.world().rows().join("/"),
                weight.to_string(),
                outcome.into(),
                game.result.actions.to_string(),
                game.result.score.to_string(),
                points(game.regret),
                game.worst.map(|worst| worst.step.to_string()).unwrap_or_default(),
                game.worst.map(|worst| worst.kind.name().into()).unwrap_or_default(),
                points(game.worst.and_then(|worst| worst.cost)),
                forfeit.map(|it| text_cell(&it.cause)).unwrap_or_default(),
                forfeit.and_then(|it| it.stderr.last()).map(|it| text_cell(it)).unwrap_or_default(),
            ])?;
        }
        Ok(self.0.flush()?)
    }
}
