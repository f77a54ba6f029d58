//! What people can ask of the game manager.

use crate::games::puzzle::Puzzle;
use crate::play::setup::Duty;

/// A game to set up and play.
#[derive(Clone, Debug)]
pub(crate) struct GameRequest {
    pub episode: u32,
    pub puzzle: Puzzle,
    /// Empty for the agent's default policy.
    pub policy: String,
    /// Whether robots that are off their tiles are driven there. Otherwise the game waits.
    pub may_drive: bool,
    /// Only set the robots up. A person then gives the percepts, under this episode number.
    pub is_setup_only: bool,
}

impl GameRequest {
    #[cfg_attr(not(feature = "ros"), allow(dead_code))]
    pub(crate) fn new(episode: u32, puzzle: Puzzle) -> Self {
        Self { episode, puzzle, policy: String::new(), may_drive: false, is_setup_only: false }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Request {
    #[cfg_attr(not(feature = "ros"), allow(dead_code))]
    NewGame(GameRequest),
    Pause,
    Step,
    Resume,
    Abort,
    /// Drive a fleet to its homes, under this new episode number.
    GoHome(u32),
    /// This robot stands on its home, facing north. `None` is for every robot that is not benched.
    Anchor(Option<String>),
    SetDuty(String, Duty),
}

impl Request {
    /// The names that `FloorRequest` takes, and that `FloorState` lists as allowed.
    pub(crate) const NAMES: [&str; 9] =
        ["pause", "step", "resume", "abort", "go_home", "anchor", "bench", "take_off", "put_back"];

    /// `episode` is a new number, for a request that needs one.
    pub(crate) fn named(name: &str, robot: &str, episode: u32) -> Result<Self, String> {
        Ok(match name {
            "pause" => Self::Pause,
            "step" => Self::Step,
            "resume" => Self::Resume,
            "abort" => Self::Abort,
            "go_home" => Self::GoHome(episode),
            "anchor" => Self::Anchor((!robot.is_empty()).then(|| robot.into())),
            "bench" => Self::SetDuty(robot.into(), Duty::Benched),
            "take_off" => Self::SetDuty(robot.into(), Duty::TakenOff),
            "put_back" => Self::SetDuty(robot.into(), Duty::Active),
            _ => return Err(format!("{name:?} is none of {}", Self::NAMES.join(", "))),
        })
    }
}
