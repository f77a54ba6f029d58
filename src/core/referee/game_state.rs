//! The true state of a game, and how a command changes that state.

use super::hot_spot_state::HotSpotState;
use crate::games::grid::{PoseInTiles, Size};
use crate::games::puzzle::Puzzle;
use crate::games::wumpus::{Arena, Outcome, Sensors};
use crate::protocol::{self, Board, Command, Game, Percept, State, WUMPUS_ROBOT};

#[derive(Clone)]
pub(super) enum GameState {
    Wumpus(Arena),
    HotSpot(HotSpotState),
}

impl GameState {
    pub(super) fn new(puzzle: Puzzle, sensors: Sensors) -> Self {
        match puzzle {
            Puzzle::Wumpus(world) => Self::Wumpus(Arena::new(world).with_sensors(sensors)),
            Puzzle::HotSpot(layout) => Self::HotSpot(HotSpotState::new(layout)),
        }
    }

    pub(super) fn arena(&self) -> Option<&Arena> {
        match self {
            Self::Wumpus(arena) => Some(arena),
            Self::HotSpot(_) => None,
        }
    }

    /// All that the agent is told.
    pub(super) fn board(&self, episode: u32, tell_pits: bool) -> Board {
        match self {
            Self::Wumpus(arena) => protocol::wumpus::board(episode, arena.world().setup(tell_pits)),
            Self::HotSpot(hot_spot) => {
                let (Size { width, height }, rows) = (Size::STANDARD, hot_spot.layout.rows());
                Board { episode, game: Game::HotSpot, width, height, pits: -1, rows }
            }
        }
    }

    pub(super) fn percept(&self, episode: u32, step: u32) -> Option<Percept> {
        Some(protocol::wumpus::percept(episode, step, self.arena()?.sense()))
    }

    /// Where the commands so far have left each robot.
    pub(super) fn robots(&self) -> Vec<(String, PoseInTiles)> {
        match self {
            Self::Wumpus(arena) => vec![(WUMPUS_ROBOT.into(), arena.pose().into())],
            Self::HotSpot(hot_spot) => hot_spot.robots.clone(),
        }
    }

    /// How the rules have ended the game, if they have.
    pub(super) fn ending(&self) -> Option<(State, String)> {
        let arena = match self {
            Self::Wumpus(arena) => arena,
            Self::HotSpot(hot_spot) => return hot_spot.win().map(|reason| (State::Won, reason)),
        };
        let tile = arena.pose().tile;
        Some(match arena.outcome()? {
            Outcome::Won => {
                (State::Won, format!("home with the gold after {} actions", arena.actions()))
            }
            Outcome::GaveUp => (State::GaveUp, "the robot finished without the gold".into()),
            Outcome::Died if arena.world().has_pit(tile) => {
                (State::Died, format!("the robot fell into the pit on {tile}"))
            }
            Outcome::Died => (State::Died, format!("the wumpus ate the robot on {tile}")),
        })
    }

    /// The state after `command`, or why the command is against the rules.
    pub(super) fn after(&self, command: &Command, has_robots: bool) -> Result<Self, String> {
        let mut game = self.clone();
        let pose = match &mut game {
            Self::Wumpus(arena) => {
                let (size, before) = (arena.world().size(), arena.pose());
                arena.act(protocol::wumpus::legal_act(command, size, before, has_robots)?);
                arena.pose().into()
            }
            Self::HotSpot(hot_spot) => hot_spot.carry_out(command)?,
        };
        if has_robots {
            command.check_pose_after(pose)?;
        }
        Ok(game)
    }
}
