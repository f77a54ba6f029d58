//! `--csv`: a row for each Wumpus game.

use womper_classroom::tournament::GameRecord;
use womper_core::games::wumpus::{Outcome, Trial};

use crate::cli::table::{Csv, number_cell, optional_cell, text_cell};

/// `games` has one record for each game of the trials, in their order.
pub(super) fn add(
    csv: &mut Csv,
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
        let stderr = forfeit.and_then(|forfeit| forfeit.stderr.last());
        csv.add(&[
            ("agent", text_cell(agent)),
            ("game", game.number.to_string()),
            ("world", arena.world().rows().join("/")),
            ("weight", weight.to_string()),
            ("outcome", outcome.into()),
            ("actions", game.result.actions.to_string()),
            ("score", game.result.score.to_string()),
            ("regret", number_cell(game.regret)),
            ("worst step", optional_cell(game.worst.map(|worst| worst.step))),
            ("worst mistake", optional_cell(game.worst.map(|worst| worst.kind.name()))),
            ("worst cost", number_cell(game.worst.and_then(|worst| worst.cost))),
            ("forfeit", optional_cell(forfeit.map(|forfeit| text_cell(&forfeit.cause)))),
            ("stderr", optional_cell(stderr.map(|line| text_cell(line)))),
        ])?;
    }
    Ok(())
}
