//! Follows games as they are played, when a missing message may yet come or never will.

use std::time::Duration;

use womper_core::games::wumpus::World;
use womper_core::protocol::Message;

use super::Spectator;
use crate::view::frame::Frame;
use crate::view::heard_game::HeardGame;

/// How long a frame waits for the rest of its messages.
const PATIENCE: Duration = Duration::from_millis(500);

pub struct LiveSpectator {
    spectator: Spectator,
    behind_since: Option<Duration>,
}

impl LiveSpectator {
    pub fn new(world: Option<World>) -> Self {
        Self { spectator: Spectator::new(world), behind_since: None }
    }

    pub fn hear(&mut self, message: Message) {
        self.spectator.hear(message);
    }

    /// The next frame, once it is complete or has been waited for long enough.
    pub fn next(&mut self, now: Duration) -> Option<Frame> {
        let frame = self.spectator.poll();
        if frame.is_some() || !self.is_behind() {
            self.behind_since = None;
            return frame;
        }
        let is_overdue = now >= *self.behind_since.get_or_insert(now) + PATIENCE;
        if is_overdue { self.spectator.flush() } else { None }
    }

    /// The newest frame, if it is new, skipping all before it.
    pub fn latest(&mut self) -> Option<Frame> {
        let open = &self.spectator.open;
        let index = open.iter().rposition(HeardGame::is_under_way)?;
        let step = open[index].unshown_steps().last()?;
        self.spectator.show(index, step)
    }

    /// The frame that was given last, with whatever has been heard of it since.
    pub(crate) fn redraw(&mut self, frame: &Frame) -> Option<Frame> {
        let index = self.spectator.open.iter().position(|game| game.number() == frame.episode)?;
        self.spectator.show(index, frame.step)
    }

    /// Whether a step has been heard of and not yet given.
    pub fn is_behind(&self) -> bool {
        self.spectator.unshown().is_some()
    }
}
