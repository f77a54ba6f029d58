//! What the `score` policy gets in each world, for games whose costs are not known exactly.

use std::sync::{Arc, OnceLock};

use womper_core::games::wumpus::{Arena, Playout, Strategy, Trial};

/// For one trial. Each batch is played once, when the first entrant needs it.
pub(super) struct Reference {
    strategy: Arc<Strategy>,
    scores: Vec<OnceLock<Vec<i32>>>,
}

impl Reference {
    /// `None` if the policy cannot play this trial.
    pub(super) fn new(trial: &Trial) -> Option<Self> {
        let strategy = Strategy::for_score(trial.setup);
        Strategy::supports(trial.setup, strategy.settings()).ok()?;
        Some(Self { strategy: strategy.into(), scores: vec![OnceLock::new(); trial.batches()] })
    }

    pub(super) fn scores(&self, batch: usize, arenas: &[(Arena, u64)]) -> &[i32] {
        self.scores[batch].get_or_init(|| {
            let mut scores = vec![0; arenas.len()];
            for Playout { result, worlds, .. } in Playout::all(&self.strategy, arenas) {
                worlds.into_iter().for_each(|world| scores[world] = result.score);
            }
            scores
        })
    }
}
