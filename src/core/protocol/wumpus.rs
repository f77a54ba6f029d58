//! Between the Wumpus game's own types and the messages that carry them.

use std::f64::consts::FRAC_PI_2;

use super::messages::TOLERANCE;
use crate::games::grid::{PoseInTiles, Size, Tile, TilePose};
use crate::games::puzzle::Puzzle;
use crate::games::wumpus::{Act, Conditions, ConditionsError, HOME, Odds, Setup, Signals, Variant};
use crate::protocol::{Action, AgentSettings, Belief, Board, Command, Game, Percept, WUMPUS_ROBOT};

/// All that the agent is told of a game.
pub fn board(episode: u32, setup: Setup) -> Board {
    let game = game(setup.variant());
    let Size { width, height } = setup.size();
    let pits = setup.pits().map_or(-1, |count| count as i16);
    Board { episode, game, width, height, pits, rows: Vec::new() }
}

pub fn percept(episode: u32, step: u32, signals: Signals) -> Percept {
    let Signals { breeze, stench, glitter, gold, scream, dead } = signals;
    Percept { episode, step, breeze, stench, glitter, gold, scream, dead }
}

pub fn signals(percept: &Percept) -> Signals {
    let Percept { breeze, stench, glitter, gold, scream, dead, .. } = *percept;
    Signals { breeze, stench, glitter, gold, scream, dead }
}

/// The robot's command number `leg`, which leaves it in `pose`. It lacks its episode and step.
pub fn command(act: Act, pose: TilePose, leg: u32, reason: String) -> Command {
    let (action, distance, angle) = match act {
        Act::Forward => (Action::Move, 1.0, 0.0),
        Act::Left => (Action::Turn, 0.0, FRAC_PI_2),
        Act::Right => (Action::Turn, 0.0, -FRAC_PI_2),
        Act::Shoot => (Action::Shoot, 0.0, 0.0),
        Act::Grab => (Action::Grab, 0.0, 0.0),
        Act::Finish => (Action::Finish, 0.0, 0.0),
        Act::Sense => (Action::Sense, 0.0, 0.0),
    };
    let (PoseInTiles { x, y, yaw }, robot) = (pose.into(), WUMPUS_ROBOT.into());
    Command { robot, action, distance, angle, x, y, yaw, leg, reason, ..Command::default() }
}

/// What a command asks for, or why the game has no such action.
pub fn act(command: &Command) -> Result<Act, String> {
    let is = |value: f64, expected: f64| (value - expected).abs() < TOLERANCE;
    match command.action {
        Action::Move if is(command.distance, 1.0) => Ok(Act::Forward),
        Action::Turn if is(command.angle, FRAC_PI_2) => Ok(Act::Left),
        Action::Turn if is(command.angle, -FRAC_PI_2) => Ok(Act::Right),
        Action::Move | Action::Turn => {
            Err("a Wumpus move is one tile, and a turn a quarter".into())
        }
        Action::Shoot => Ok(Act::Shoot),
        Action::Grab => Ok(Act::Grab),
        Action::Finish => Ok(Act::Finish),
        Action::Sense => Ok(Act::Sense),
        Action::Unknown(code) => Err(format!("there is no action {code}")),
    }
}

/// What a command asks of a robot at `pose`, or why the rules do not allow it.
pub fn legal_act(
    command: &Command,
    size: Size,
    pose: TilePose,
    has_robot: bool,
) -> Result<Act, String> {
    match act(command)? {
        _ if command.robot != WUMPUS_ROBOT => Err(format!("no robot is named {}", command.robot)),
        Act::Finish if pose.tile != HOME => {
            Err(format!("a game is finished on {HOME}, and the robot is on {}", pose.tile))
        }
        // Without a robot a wall stops the move, but nothing stops a real robot.
        Act::Forward if has_robot && Act::Forward.apply(size, pose) == pose => {
            Err("that move would leave the board".into())
        }
        act => Ok(act),
    }
}

/// It lacks its episode and step.
pub fn belief(size: Size, odds: Odds, route: &[Tile]) -> Belief {
    let (Size { width, height }, Odds { explored, pit, wumpus, gold }) = (size, odds);
    let on_board = route.iter().filter(|&&tile| size.contains(tile));
    let route = on_board.map(|&tile| size.index(tile) as u16).collect();
    Belief { width, height, explored, pit, wumpus, gold, route, ..Belief::default() }
}

impl AgentSettings {
    pub fn new(agent_id: u64, conditions: Conditions) -> Self {
        Self {
            agent_id,
            silent_with_gold: conditions.silent_with_gold(),
            sensor_error: conditions.sensor_error(),
            pit_chance: conditions.pit_chance(),
        }
    }

    pub fn conditions(self) -> Result<Conditions, ConditionsError> {
        let conditions = Conditions::default().with_silent_with_gold(self.silent_with_gold);
        conditions.with_sensor_error(self.sensor_error)?.with_pit_chance(self.pit_chance)
    }
}

impl Game {
    pub fn of(puzzle: &Puzzle) -> Self {
        match puzzle {
            Puzzle::Wumpus(world) => game(world.variant()),
            Puzzle::HotSpot(_) => Self::HotSpot,
        }
    }

    /// The rules of a Wumpus game, or `None` for any other game.
    pub fn variant(self) -> Option<Variant> {
        Variant::ALL.into_iter().find(|&variant| game(variant) == self)
    }
}

fn game(variant: Variant) -> Game {
    match variant {
        Variant::Wumpus => Game::Wumpus,
        Variant::Classic => Game::Classic,
    }
}
