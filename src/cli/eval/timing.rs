//! How long a policy takes to answer a percept.

use std::sync::Arc;
use std::time::Instant;

use indicatif::ProgressBar;
use serde::Serialize;
use womper_core::games::cancel::Cancel;
use womper_core::games::wumpus::{Player, Settings, Strategy, Trial};

/// From a percept to the next action, its reason and the belief, in microseconds.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Timing {
    pub median_us: f64,
    pub p99_us: f64,
    pub longest_us: f64,
}

pub(super) fn measure(
    trials: &[Trial],
    settings: Settings,
    progress: &ProgressBar,
) -> anyhow::Result<Timing> {
    let mut times = Vec::new();
    for trial in trials {
        let strategy = Arc::new(Strategy::prepare(trial.setup, settings, &Cancel::default())?);
        for (mut arena, _) in (0..trial.batches()).flat_map(|at| trial.batch(at)) {
            // The first decision includes setting up the player.
            let mut since = Instant::now();
            let mut player = Player::new(Arc::clone(&strategy));
            while arena.outcome().is_none() {
                player.meet_walls(arena.world().size())?;
                player.observe(arena.sense())?;
                let (decision, _) = std::hint::black_box((player.decide(), player.belief()));
                times.push(since.elapsed());
                arena.act(decision.act);
                since = Instant::now();
            }
            progress.inc(1);
        }
    }
    times.sort_unstable();
    let percentile = |percent: usize| times[(times.len() - 1) * percent / 100].as_secs_f64() * 1e6;
    Ok(Timing { median_us: percentile(50), p99_us: percentile(99), longest_us: percentile(100) })
}
