//! Players other than the built-in policies: an outside program, or a person.
//!
//! An outside player only chooses. The [`Agent`](super::agent::Agent) turns the choices into
//! commands, so referees, robots, bags and replays treat every player alike.

#[cfg(test)]
mod tests;

use std::sync::{Arc, Mutex};

use crate::games::hotspot::{Hop, Layout};
pub use crate::games::wumpus::Choice;
use crate::games::wumpus::Sides;
use crate::protocol::{Board, Percept};

/// Chooses actions, and may block. An error forfeits the game, and gives the reason.
pub trait ActionSource: Send {
    /// The next Wumpus action.
    fn act(&mut self, observation: &Observation) -> Result<Choice, String>;
    /// Legal jumps that bring the red robot home, or `None` to say that there are none.
    fn jumps(&mut self, board: &Board, layout: Layout) -> Result<Option<Vec<Hop>>, String>;
}

/// What an outside player is told before a Wumpus action.
#[derive(Clone, Debug)]
pub struct Observation {
    /// Only before the first action of a game.
    pub board: Option<Board>,
    pub percept: Percept,
    /// The latest action was a walk into a wall.
    pub bump: bool,
}

/// A source of actions, and how the agent turns those actions into messages.
#[derive(Clone)]
pub struct OutsidePlayer {
    pub source: Arc<Mutex<dyn ActionSource>>,
    /// Replaces the policy's name in the agent's status.
    pub name: &'static str,
    /// No wall stops a real robot, so with robots a move into a wall is sent as `sense`, which also
    /// costs a point.
    pub has_robots: bool,
    /// Whether to compute and publish the belief that the percepts allow, for viewers.
    pub publishes_belief: bool,
    /// A climb away from the start is then sent as `sense`, and is no forfeit.
    pub is_climb_harmless: bool,
    /// If set, the published belief knows only these of the board's size, as the player does.
    pub hidden_sides: Option<Sides>,
}

impl OutsidePlayer {
    /// A player for a game with viewers and no robots.
    pub fn new(name: &'static str, source: Arc<Mutex<dyn ActionSource>>) -> Self {
        Self {
            source,
            name,
            has_robots: false,
            publishes_belief: true,
            is_climb_harmless: false,
            hidden_sides: None,
        }
    }
}
