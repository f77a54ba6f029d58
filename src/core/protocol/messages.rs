use serde::{Deserialize, Serialize};

use super::{
    Action, Activity, AgentSettings, Control, FloorState, Game, GameSetup, Itinerary, RobotState,
    State, Stop, Verdict,
};
use crate::games::grid::{PoseInTiles, Size, Tile, wrap_angle};

/// In tiles and radians: room for a command whose numbers were typed with a few digits.
pub(crate) const TOLERANCE: f64 = 0.01;

/// Any one message. In JSON it is an object with one key, the name of its topic.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Message {
    /// To the agent, on `board`.
    Board(Board),
    /// To the agent, on `percept`.
    Percept(Percept),
    /// To the agent, on `result`.
    Result(CommandResult),
    /// From the agent, on `command`.
    Command(Command),
    /// From the agent, on `status`.
    Status(Status),
    /// From the agent, on `plan`.
    Plan(Plan),
    /// From the agent, on `belief`.
    Belief(Belief),
    #[doc(hidden)]
    Control(Control),
    #[doc(hidden)]
    Activity(Activity),
    #[doc(hidden)]
    RobotState(RobotState),
    #[doc(hidden)]
    Verdict(Verdict),
    #[doc(hidden)]
    AgentSettings(AgentSettings),
    #[doc(hidden)]
    GameSetup(GameSetup),
    #[doc(hidden)]
    Itinerary(Itinerary),
    #[doc(hidden)]
    SetupCommand(Command),
    #[doc(hidden)]
    FloorState(FloorState),
    #[doc(hidden)]
    Stop(Stop),
    #[doc(hidden)]
    RobotHealth(super::RobotHealth),
    #[doc(hidden)]
    NextBoard(Board),
    #[doc(hidden)]
    RobotPercept(Percept),
}

/// Starts a game.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Board {
    /// A fresh number for each game, or 0 to let the agent pick one.
    pub episode: u32,
    /// Which game.
    pub game: Game,
    /// Tiles from west to east; 0 means 4.
    pub width: u8,
    /// Tiles from south to north; 0 means 4.
    pub height: u8,
    /// The number of pits, or -1 if the agent is not told.
    pub pits: i16,
    /// Hot Spot only: the robots, top row first.
    pub rows: Vec<String>,
}

impl Default for Board {
    fn default() -> Self {
        Self { episode: 0, game: Game::Wumpus, width: 0, height: 0, pits: -1, rows: Vec::new() }
    }
}

impl Board {
    /// `None` if the board leaves out its width or its height.
    pub(crate) fn given_size(&self) -> Option<Size> {
        (self.width > 0 && self.height > 0).then(|| self.size())
    }

    pub fn size(&self) -> Size {
        let or_standard = |given, standard| if given == 0 { standard } else { given };
        let Size { width, height } = Size::STANDARD;
        Size::new(or_standard(self.width, width), or_standard(self.height, height))
    }
}

/// What the robot senses after a command.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Percept {
    /// The game, or 0 for the current one.
    pub episode: u32,
    /// The command that this follows; 0 on the start tile.
    pub step: u32,
    /// A pit is on a neighbour.
    pub breeze: bool,
    /// The wumpus is on a neighbour.
    pub stench: bool,
    /// The gold is on a neighbour (`wumpus`) or on this tile (`classic`).
    pub glitter: bool,
    /// The gold is on this tile.
    pub gold: bool,
    /// The arrow has just killed the wumpus.
    pub scream: bool,
    /// The robot has entered a pit or the live wumpus's tile.
    pub dead: bool,
}

/// One action for one robot.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Command {
    /// The game.
    pub episode: u32,
    /// Counts from 1 in each game.
    pub step: u32,
    /// Which robot.
    pub robot: String,
    /// What to do.
    pub action: Action,
    /// For a move: tiles ahead.
    pub distance: f64,
    /// For a turn: radians, left positive.
    pub angle: f64,
    /// Where the robot is afterwards, in tiles east.
    pub x: f64,
    /// Where the robot is afterwards, in tiles north.
    pub y: f64,
    /// The robot's heading afterwards, in radians from east.
    pub yaw: f64,
    /// This robot's own count of commands, from 1.
    pub leg: u32,
    /// A driver has reported that it is working on this command.
    pub started: bool,
    /// Why, in plain words.
    pub reason: String,
}

impl Command {
    /// Whether both ask for the same thing: all but `started` and `reason` agree.
    pub fn same_order(&self, other: &Self) -> bool {
        let identity = |c: &Self| (c.episode, c.step, c.action, c.leg);
        let motion = |c: &Self| [c.distance, c.angle, c.x, c.y, c.yaw].map(|v| (v + 0.0).to_bits());
        self.robot == other.robot
            && identity(self) == identity(other)
            && motion(self) == motion(other)
    }

    /// Where the command leaves the robot.
    pub fn pose_after(&self) -> PoseInTiles {
        PoseInTiles { x: self.x, y: self.y, yaw: self.yaw }
    }

    /// A driver steers to the stated pose, so it must be `true_pose`. A command may also state none.
    pub fn check_pose_after(&self, true_pose: PoseInTiles) -> Result<(), String> {
        let stated = self.pose_after();
        let errors =
            [self.x - true_pose.x, self.y - true_pose.y, wrap_angle(self.yaw - true_pose.yaw)];
        if errors.iter().all(|error| error.abs() < TOLERANCE) || stated == PoseInTiles::default() {
            return Ok(());
        }
        Err(format!("it ends at {true_pose}, but its x, y and yaw say {stated}"))
    }

    /// Where the robot must stand for the command to leave it there.
    pub fn pose_before(&self) -> PoseInTiles {
        let PoseInTiles { x, y, yaw } = self.pose_after();
        // Rounded, so that a move along a row or a column starts exactly on it.
        let back = |share: f64| (share * 1e12).round() / 1e12 * self.distance;
        match self.action {
            Action::Move => PoseInTiles { x: x - back(yaw.cos()), y: y - back(yaw.sin()), yaw },
            Action::Turn => PoseInTiles { x, y, yaw: wrap_angle(yaw - self.angle) },
            _ => PoseInTiles { x, y, yaw },
        }
    }

    /// The result that says how carrying out this command went.
    pub fn result(&self, outcome: Result<(), String>) -> CommandResult {
        let (episode, step, robot) = (self.episode, self.step, self.robot.clone());
        let (ok, reason) = (outcome.is_ok(), outcome.err().unwrap_or_default());
        CommandResult { episode, step, robot, running: false, ok, reason }
    }
}

/// A robot's answer to a command.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CommandResult {
    /// The game, or 0 for the current one.
    pub episode: u32,
    /// The command's step.
    pub step: u32,
    /// The robot that answers.
    pub robot: String,
    /// The robot is still at work, and `ok` means nothing yet.
    pub running: bool,
    /// The command was carried out.
    pub ok: bool,
    /// Why it was not.
    pub reason: String,
}

impl CommandResult {
    /// The fault that this ends `episode` in, if it is a failure. Whoever deals the game stops on
    /// it too: the robot may be anywhere, so a restarted agent must not be dealt the game again.
    pub fn fault(&self, episode: u32) -> Option<Status> {
        let Self { robot, step, reason, .. } = self;
        (!self.running && !self.ok).then(|| {
            let robot = if robot.is_empty() { "the robot" } else { robot };
            let cause = if reason.is_empty() { "no reason given" } else { reason };
            let reason = format!("{robot} failed step {step}: {cause}");
            Status { episode, step: *step, state: State::Fault, reason, ..Status::default() }
        })
    }
}

/// How the agent's game stands, and the settings that it plays with.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Status {
    /// The game; 0 while idle.
    pub episode: u32,
    /// The latest command's step.
    pub step: u32,
    /// How the game stands.
    pub state: State,
    /// Why, in plain words.
    pub reason: String,
    /// The Wumpus policy's name.
    pub policy: String,
    /// Whether the policy may shoot before a hit is certain.
    pub probe_shots: bool,
    /// New at each start of an agent.
    pub agent_id: u64,
}

/// One Hot Spot jump.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Jump {
    /// The robot that jumps.
    pub robot: String,
    /// The column that it leaves.
    pub from_x: u8,
    /// The row that it leaves, from the bottom.
    pub from_y: u8,
    /// The column that it lands in.
    pub to_x: u8,
    /// The row that it lands in, from the bottom.
    pub to_y: u8,
    /// The step of the command that ends this jump.
    pub last_step: u32,
}

impl Jump {
    /// The tile that it leaves, and the one that it lands on.
    pub fn ends(&self) -> [Tile; 2] {
        [Tile::new(self.from_x, self.from_y), Tile::new(self.to_x, self.to_y)]
    }
}

/// The fewest jumps that solve a Hot Spot board.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Plan {
    /// The game.
    pub episode: u32,
    /// The jumps, in order.
    pub jumps: Vec<Jump>,
}

/// What the agent knows of a Wumpus world. Tile (x, y) has index `y * width + x`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Belief {
    /// The game.
    pub episode: u32,
    /// The latest percept that this takes in.
    pub step: u32,
    /// Tiles from west to east.
    pub width: u8,
    /// Tiles from south to north.
    pub height: u8,
    /// Whether the robot has stood on each tile.
    pub explored: Vec<bool>,
    /// The probability of a pit on each tile.
    pub pit: Vec<f64>,
    /// The probability of the live wumpus on each tile; all 0 once it is dead.
    pub wumpus: Vec<f64>,
    /// The probability of the gold on each tile; all 0 once it is grabbed.
    pub gold: Vec<f64>,
    /// The indices of the tiles that the robot now means to walk, in order.
    pub route: Vec<u16>,
}
