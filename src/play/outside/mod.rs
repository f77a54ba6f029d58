//! Players other than our own policies: somebody's program, or a person.
//!
//! They only choose. The [`Agent`](super::agent::Agent) turns their choices into commands, so
//! referees, robots, bags and replays treat them as they treat our own play.

mod answer;
mod process;
mod program;
#[cfg(test)]
mod tests;

use std::sync::{Arc, Mutex};

pub(super) use answer::JumpFinder;
pub(crate) use answer::{act_of, word};
pub(crate) use program::{Forfeit, Program, ProgramOptions};

use crate::games::hotspot::{Hop, Layout};
use crate::games::wumpus::Act;
use crate::protocol::{Board, Percept};

/// Chooses what to do, and may take its time. An error forfeits the game, and says why.
pub(crate) trait Chooser: Send {
    /// The next Wumpus action.
    fn act(&mut self, turn: &Turn) -> Result<Choice, String>;
    /// Legal jumps that bring the red robot home, or `None` to say that there are none.
    fn jumps(&mut self, board: &Board, layout: Layout) -> Result<Option<Vec<Hop>>, String>;
}

/// What a chooser is told before a Wumpus action.
#[derive(Clone, Debug)]
pub(crate) struct Turn {
    /// Only before the first action of a game.
    pub board: Option<Board>,
    pub percept: Percept,
    /// The latest action was a walk into a wall.
    pub bump: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Choice {
    pub act: Act,
    pub reason: String,
}

/// A chooser, and how the agent plays for it.
#[derive(Clone)]
pub(crate) struct Outsider {
    pub chooser: Arc<Mutex<dyn Chooser>>,
    /// Stands for the policy in the agent's status.
    pub name: &'static str,
    /// A wall stops no robot, so a walk into one becomes a `sense`, which also costs a point.
    pub has_robots: bool,
    /// Whether to work out and publish what the chooser could know, for those who watch.
    pub publishes_belief: bool,
}

impl Outsider {
    /// For a game on paper that somebody watches.
    pub(crate) fn new(name: &'static str, chooser: Arc<Mutex<dyn Chooser>>) -> Self {
        Self { chooser, name, has_robots: false, publishes_belief: true }
    }
}
