//! Breezes and stenches that a file writes in. The game makes its own, so they are only checked.

use super::draft::{Draft, Thing};
use crate::games::grid::Tile;
use crate::games::text::counted;

pub(super) struct WrittenSignals {
    pub breezes: Vec<Thing>,
    pub stenches: Vec<Thing>,
    /// Tiles that show nothing. One with a letter may have had no room for its signal.
    pub empty: Vec<Thing>,
}

impl WrittenSignals {
    /// One warning for all that disagree with `world`.
    pub fn disagreement(&self, world: &Draft) -> Option<String> {
        if self.breezes.is_empty() && self.stenches.is_empty() {
            return None;
        }
        let distance = |a: Tile, b: Tile| a.x.abs_diff(b.x) + a.y.abs_diff(b.y);
        let mut faults = Vec::new();
        for (written, sources, signal, source) in [
            (&self.breezes, &world.pits[..], "breeze", "pit"),
            (&self.stenches, &[world.wumpus][..], "stench", "wumpus"),
        ] {
            let is_near =
                |thing: &&Thing| sources.iter().any(|s| distance(s.tile, thing.tile) <= 1);
            let extra = written.iter().filter(|thing| !is_near(thing));
            faults.extend(
                extra.map(|thing| (thing.at, format!("a {signal} has no {source} beside it"))),
            );
            let missing = self.empty.iter().filter(is_near);
            faults.extend(
                missing.map(|thing| (thing.at, format!("a {signal} is missing beside a {source}"))),
            );
        }
        let (at, first) = faults.iter().min_by_key(|(at, _)| (at.line, at.column))?;
        let others = match faults.len() - 1 {
            0 => String::new(),
            others => format!(" (and {} wrong)", counted(others, "more signal")),
        };
        Some(format!("{at}: {first}{others}; the game senses the world, not the written signals"))
    }
}
