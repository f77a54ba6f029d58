//! From readings that may be wrong to the likeliest true signals, and how far to trust each.

use super::Knowledge;
use super::clue::{Clue, Facts};
use super::inference::infer;
use super::readings::Signal;
use crate::games::grid::{Tile, TilePose};

/// What one signal on an explored tile probably is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::games::wumpus) struct SignalEstimate {
    pub tile: Tile,
    pub signal: Signal,
    pub is_there: bool,
    /// The chance that it is the other way, at most 0.5.
    pub error_chance: f64,
}

impl Knowledge {
    /// One for each signal that was read, the most certain first. None with true sensors.
    pub fn signal_estimates(&self) -> Vec<SignalEstimate> {
        let Some(readings) = &self.readings else { return Vec::new() };
        let (size, chances) = (self.setup.size(), &self.chances);
        let estimate = |tile: Tile, signal: Signal| {
            let sources = readings.range(tile, signal).iter().map(|source| size.index(source));
            let there: f64 = match signal {
                Signal::Breeze => chances.breeze[size.index(tile)],
                Signal::Stench => sources.map(|at| chances.wumpus[at]).sum(),
                Signal::Glitter => sources.map(|at| chances.gold[at]).sum(),
            };
            let error_chance = there.min(1.0 - there).max(0.0);
            SignalEstimate { tile, signal, is_there: there > 0.5, error_chance }
        };
        let of = |signal| readings.tiles(signal).iter().map(move |tile| estimate(tile, signal));
        let mut estimates: Vec<_> = Signal::ALL.into_iter().flat_map(of).collect();
        estimates.sort_by(|a, b| a.error_chance.total_cmp(&b.error_chance));
        estimates
    }

    /// What a robot at `pose` would know, if true sensors had given it the likeliest signals.
    pub fn likeliest(&self, pose: TilePose) -> Option<Self> {
        let (setup, mut estimates) = (self.setup, self.signal_estimates());
        let facts_of = |estimates: &[SignalEstimate]| -> Facts {
            let clue = |estimate: &SignalEstimate| Clue {
                step: self.step,
                pose: TilePose { tile: estimate.tile, ..pose },
                finding: estimate.signal.finding(estimate.is_there),
            };
            self.facts.with(setup, &estimates.iter().map(clue).collect::<Vec<_>>())
        };
        let (mut fitting, counts): (_, Vec<_>) = (0, (1..=estimates.len()).collect());
        let (facts, chances) = loop {
            let facts = facts_of(&estimates);
            if let Some(chances) = infer(setup, &facts, None) {
                break (facts, chances);
            }
            // Signals that are each likely may be impossible together. The first that the more
            // certain ones rule out must be the other way.
            let fits =
                |&count: &usize| infer(setup, &facts_of(&estimates[..count]), None).is_some();
            fitting += counts[fitting..].partition_point(fits);
            estimates.get_mut(fitting)?.is_there ^= true;
            fitting += 1;
        };
        let stenches = estimates.iter().filter(|it| it.signal == Signal::Stench && it.is_there);
        let smelly = stenches.map(|estimate| estimate.tile).collect();
        Some(Self { pose, smelly, facts, chances, readings: None, clues: Vec::new(), ..*self })
    }

    /// What the robot would know if the signal of `estimate` turned out to be the other way.
    pub fn if_wrong(&self, estimate: SignalEstimate) -> Option<Self> {
        let mut readings = self.readings.clone()?;
        readings.suppose(estimate.tile, estimate.signal, !estimate.is_there);
        let chances = infer(self.setup, &self.facts, Some(&readings))?;
        Some(Self { chances, readings: Some(readings), clues: Vec::new(), ..*self })
    }
}
