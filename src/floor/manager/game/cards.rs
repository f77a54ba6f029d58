//! Reads a Wumpus world from the camera. One picture may miss a card, so many must agree.

use std::time::Duration;

use womper_core::games::wumpus::World;

/// The cards count as read once the pictures have agreed for this long.
const AGREE_FOR: Duration = Duration::from_secs(1);
/// A slow camera must still show them in this many pictures.
const LEAST_PICTURES: u32 = 3;

/// Pictures in a row that were read the same.
struct Run {
    reading: Result<World, String>,
    first: Duration,
    latest: Duration,
    pictures: u32,
}

#[derive(Default)]
pub(super) struct CardReader {
    run: Option<Run>,
    changes: u32,
}

impl CardReader {
    pub fn record(&mut self, now: Duration, reading: Result<World, String>) {
        match &mut self.run {
            Some(run) if run.reading == reading => {
                run.latest = now;
                run.pictures = run.pictures.saturating_add(1);
            }
            run => {
                self.changes += u32::from(run.is_some());
                *run = Some(Run { reading, first: now, latest: now, pictures: 1 });
            }
        }
    }

    /// The world, or why it is not known yet.
    pub fn world(&self) -> Result<&World, String> {
        match &self.run {
            Some(Run { reading: Ok(world), first, latest, pictures })
                if *latest >= *first + AGREE_FOR && *pictures >= LEAST_PICTURES =>
            {
                Ok(world)
            }
            Some(Run { reading: Err(why), .. }) => Err(format!("reading the cards: {why}")),
            _ if self.changes > 2 => Err("reading the cards: the pictures disagree".into()),
            _ => Err("reading the cards".into()),
        }
    }
}
