//! The state file by which an action driver tells its successor what the robot was last sent.

use serde::{Deserialize, Serialize};
use womper_core::protocol::{Command, Percept, UNNUMBERED};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Place {
    #[default]
    Unknown,
    /// A person has put the robot on its start, and it has had no goal since.
    Start,
    /// Where its latest goal has taken it.
    LatestGoal,
}

/// The default is a robot that may be anywhere.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ActionNote {
    pub(super) place: Place,
    pub(super) latest: Option<Command>,
    /// What the robot sensed at the end of `latest`. `None` unless that goal has succeeded.
    pub(super) percept: Option<Percept>,
}

impl ActionNote {
    /// The latest goal's command, if it was in this game. Typed commands reuse their episode.
    pub(super) fn latest_in(&self, episode: u32) -> Option<&Command> {
        self.latest.as_ref().filter(|latest| latest.episode == episode && episode != UNNUMBERED)
    }

    /// Whether the robot has carried out `command`. It does its steps in order.
    pub(super) fn has_done(&self, command: &Command) -> bool {
        self.latest_in(command.episode).is_some_and(|latest| {
            command.step < latest.step || latest.same_order(command) && self.percept.is_some()
        })
    }

    /// Whether `command` is the unfinished latest one, or the one after the finished latest one.
    pub(super) fn leads_to(&self, command: &Command) -> bool {
        let finished = u32::from(self.percept.is_some());
        let next_leg = self.latest_in(command.episode).map(|it| it.leg.saturating_add(finished));
        command.leg > 0 && next_leg == Some(command.leg)
    }
}
