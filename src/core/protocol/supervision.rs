//! The messages around a game: pausing it, judging it, and how its robots stand. Their fields are
//! described in `msg/`. They are not part of the stable Rust API.

use serde::{Deserialize, Serialize};

use super::{Action, ActivityState, Phase, State};
use crate::games::grid::PoseInTiles;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Control {
    pub revision: u64,
    pub paused: bool,
    pub episode: u32,
    pub last_step: u32,
    pub ended_episodes: Vec<u32>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Activity {
    pub episode: u32,
    pub step: u32,
    pub state: ActivityState,
    pub robot: String,
    pub reason: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RobotState {
    pub robot: String,
    pub role: String,
    pub episode: u32,
    pub step: u32,
    pub has_odometry: bool,
    pub located: bool,
    pub measured: bool,
    pub x: f64,
    pub y: f64,
    pub yaw: f64,
    pub stopped: bool,
    pub hold: String,
    pub failure: String,
    pub driver_id: u64,
    pub localization: String,
}

impl RobotState {
    /// It means something only if the robot is `located`.
    pub fn pose(&self) -> PoseInTiles {
        PoseInTiles { x: self.x, y: self.y, yaw: self.yaw }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Verdict {
    pub episode: u32,
    pub step: u32,
    pub state: State,
    pub reason: String,
    pub score: i32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AgentSettings {
    pub agent_id: u64,
    pub silent_with_gold: bool,
    pub sensor_error: f64,
    pub pit_chance: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct GameSetup {
    pub episode: u32,
    pub policy: String,
    pub roles: Vec<String>,
    pub robots: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Itinerary {
    pub episode: u32,
    pub legs: Vec<Leg>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Leg {
    pub step: u32,
    pub robot: String,
    pub action: Action,
    pub distance: f64,
    pub angle: f64,
    pub x: f64,
    pub y: f64,
    pub yaw: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FloorState {
    pub revision: u64,
    pub phase: Phase,
    pub episode: u32,
    pub outcome: State,
    pub reason: String,
    pub paused: bool,
    pub stopped: bool,
    pub allowed: Vec<String>,
    pub step_episode: u32,
    pub last_step: u32,
    pub width: u8,
    pub height: u8,
    pub robots: Vec<FloorRobot>,
    pub world_shown: bool,
    pub question: SensorQuestion,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SensorQuestion {
    pub number: u32,
    pub is_shot: bool,
    pub x: u8,
    pub y: u8,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FloorRobot {
    pub name: String,
    pub role: String,
    pub in_service: bool,
    pub benched: bool,
    pub on_floor: bool,
    pub reporting: bool,
    pub x: f64,
    pub y: f64,
    pub yaw: f64,
    pub has_home: bool,
    pub home_x: i8,
    pub home_y: i8,
    pub problem: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stop {
    pub source: String,
    pub number: u64,
    pub stopped: bool,
}
