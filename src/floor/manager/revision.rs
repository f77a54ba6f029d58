//! Numbers the changes of the floor, so that a request which arrives late can be refused.

use womper_core::control_request::ControlRequest;
use womper_core::floor_follower::{COUNT_BITS, manager_of};
use womper_core::protocol::Phase;

use super::request::Request;

/// A revision must fit a JavaScript number.
const MANAGER_BITS: u32 = f64::MANTISSA_DIGITS - COUNT_BITS;

/// What a revision stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Situation {
    pub episode: u32,
    pub phase: Phase,
    /// Changes with each pause, step and resume, whichever node was asked.
    pub pause_revision: u64,
    /// How often a robot was anchored, benched, taken off or put back.
    pub robot_changes: u64,
    /// How many questions a person has answered.
    pub answers: usize,
}

#[derive(Default)]
pub(super) struct Revision {
    pub number: u64,
    situation: Situation,
    /// The first revision of the current game, pause or resume, set of robots, and answer.
    game_since: u64,
    pause_since: u64,
    robots_since: u64,
    answer_since: u64,
}

impl Revision {
    pub fn new(manager_id: u64) -> Self {
        let number = ((manager_id % (1 << MANAGER_BITS)) << COUNT_BITS) + 1;
        Self { number, ..Self::default() }
    }

    pub fn update(&mut self, new: Situation) {
        let old = std::mem::replace(&mut self.situation, new);
        self.number += u64::from(new != old);
        if new.episode != old.episode {
            self.game_since = self.number;
        }
        if new.pause_revision != old.pause_revision {
            self.pause_since = self.number;
        }
        if new.robot_changes != old.robot_changes || new.phase == Phase::Placing && new != old {
            self.robots_since = self.number;
        }
        if new.answers != old.answers {
            self.answer_since = self.number;
        }
    }

    /// Refuses a request whose sender, at revision `seen`, cannot have meant what it would now do.
    pub fn check(&self, request: &Request, seen: u64) -> Result<(), String> {
        let news = match request {
            // A late pause does no harm.
            Request::Control(ControlRequest::Pause) => return Ok(()),
            _ if manager_of(seen) != manager_of(self.number) => "the referee has restarted",
            Request::ShowWorld(false) => return Ok(()),
            _ if seen < self.game_since => "another game has begun",
            Request::Control(ControlRequest::Step | ControlRequest::Resume)
                if seen < self.pause_since =>
            {
                "somebody has paused, stepped or resumed"
            }
            Request::Anchor(_) | Request::SetDuty(..) | Request::CheckMotion
                if seen < self.robots_since =>
            {
                "a robot has been driven, anchored or benched"
            }
            Request::TakeBack(_) if seen < self.answer_since => "somebody has answered",
            _ => return Ok(()),
        };
        Err(format!("{news} since you asked: look, then ask again"))
    }
}
