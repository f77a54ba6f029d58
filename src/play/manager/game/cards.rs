//! Reads a Wumpus world from the camera. One picture may miss a card, so many must agree.

use std::time::Duration;

use crate::games::wumpus::World;

/// Every reading in this time must be the same.
const AGREE_FOR: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct CardReader {
    /// The latest reading, since when it has been the same, and when it was last made.
    latest: Option<(Result<World, String>, Duration, Duration)>,
    changes: u32,
}

impl CardReader {
    pub fn record(&mut self, now: Duration, reading: Result<World, String>) {
        match &mut self.latest {
            Some((known, _, last)) if *known == reading => *last = now,
            latest => {
                self.changes += u32::from(latest.is_some());
                *latest = Some((reading, now, now));
            }
        }
    }

    /// The world, or why it is not known yet.
    pub fn world(&self) -> Result<&World, String> {
        match &self.latest {
            Some((Ok(world), since, last)) if *last >= *since + AGREE_FOR => Ok(world),
            Some((Err(why), ..)) => Err(format!("reading the cards: {why}")),
            _ if self.changes > 2 => Err("reading the cards: the pictures disagree".into()),
            _ => Err("reading the cards".into()),
        }
    }
}
