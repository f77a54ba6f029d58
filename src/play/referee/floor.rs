//! What is really on the floor, and what a command does to it.

use std::f64::consts::FRAC_PI_2;

use crate::games::grid::{Heading, PoseInTiles, Size, Tile, TilePose, wrap_angle};
use crate::games::hotspot::{Colour, Layout, RED_HOME, Robot};
use crate::games::puzzle::Puzzle;
use crate::games::wumpus::{Act, Arena};
use crate::protocol;
use crate::protocol::{Action, Board, Command, Game, Percept, WUMPUS_ROBOT};

const TOLERANCE: f64 = 1e-6;

pub(super) enum Floor {
    Wumpus(Arena),
    HotSpot { start: Layout, robots: Vec<(Robot, PoseInTiles)> },
}

impl Floor {
    pub(super) fn new(puzzle: Puzzle) -> Self {
        match puzzle {
            Puzzle::Wumpus(world) => Self::Wumpus(Arena::new(world)),
            Puzzle::HotSpot(start) => {
                let placed = start.robots().into_iter().map(|robot| {
                    let place = robot.start().into();
                    (robot, place)
                });
                Self::HotSpot { start, robots: placed.collect() }
            }
        }
    }

    pub(super) fn arena(&self) -> Option<&Arena> {
        match self {
            Self::Wumpus(arena) => Some(arena),
            Self::HotSpot { .. } => None,
        }
    }

    /// All that the agent is told.
    pub(super) fn board(&self, episode: u32, tell_pits: bool) -> Board {
        match self {
            Self::Wumpus(arena) => protocol::wumpus::board(episode, arena.world().setup(tell_pits)),
            Self::HotSpot { start, .. } => {
                let Size { width, height } = Size::STANDARD;
                Board { episode, game: Game::HotSpot, width, height, pits: -1, rows: start.rows() }
            }
        }
    }

    pub(super) fn percept(&self, episode: u32, step: u32) -> Option<Percept> {
        Some(protocol::wumpus::percept(episode, step, self.arena()?.sense()))
    }

    pub(super) fn is_won(&self) -> bool {
        match self {
            Self::Wumpus(arena) => arena.outcome() == Some(crate::games::wumpus::Outcome::Won),
            Self::HotSpot { robots, .. } => robots.iter().any(|(robot, place)| {
                robot.colour == Colour::Red && tile_at(*place, Size::STANDARD) == Some(RED_HOME)
            }),
        }
    }

    /// Sets a Hot Spot robot down. A Wumpus robot moves only by [`Self::carry_out`].
    pub(super) fn put(&mut self, name: &str, to: PoseInTiles) {
        if let Self::HotSpot { robots, .. } = self
            && let Some((_, place)) = robots.iter_mut().find(|(robot, _)| robot.name == name)
        {
            *place = to;
        }
    }

    /// A `true_pose` from a simulator overrides where the command says that the robot went.
    pub(super) fn carry_out(
        &mut self,
        command: &Command,
        true_pose: Option<PoseInTiles>,
    ) -> Result<(), String> {
        let unknown_robot = || format!("no robot is named {}", command.robot);
        match self {
            Self::Wumpus(_) if command.robot != WUMPUS_ROBOT => Err(unknown_robot()),
            Self::Wumpus(arena) => act_in(arena, wumpus_act(command)?, true_pose),
            Self::HotSpot { robots, .. } => {
                let named = robots.iter_mut().find(|(robot, _)| robot.name == command.robot);
                let (_, place) = named.ok_or_else(unknown_robot)?;
                *place = after_motion(*place, command)?;
                Ok(())
            }
        }
    }
}

fn wumpus_act(command: &Command) -> Result<Act, String> {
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

fn act_in(arena: &mut Arena, act: Act, true_pose: Option<PoseInTiles>) -> Result<(), String> {
    if arena.outcome().is_some() {
        return Err("the game is over".into());
    }
    let Some(place) = true_pose else {
        arena.act(act);
        return Ok(());
    };
    let tile = tile_at(place, arena.world().size()).ok_or("the robot has left the board")?;
    let pose = TilePose { tile, heading: Heading::nearest(place.yaw) };
    if matches!(act, Act::Forward | Act::Left | Act::Right) {
        arena.put(pose);
    } else if !arena.put(pose).dead {
        arena.act(act);
    }
    Ok(())
}

fn after_motion(
    PoseInTiles { x, y, yaw }: PoseInTiles,
    command: &Command,
) -> Result<PoseInTiles, String> {
    let Command { distance, angle, .. } = *command;
    match command.action {
        Action::Move => {
            Ok(PoseInTiles { x: x + distance * yaw.cos(), y: y + distance * yaw.sin(), yaw })
        }
        Action::Turn => Ok(PoseInTiles { x, y, yaw: wrap_angle(yaw + angle) }),
        other => Err(format!("Hot Spot has only moves and turns, not {other}")),
    }
}

fn tile_at(place: PoseInTiles, size: Size) -> Option<Tile> {
    let index = |along: f64, count: u8| {
        let nearest = along.round();
        (0.0..f64::from(count)).contains(&nearest).then_some(nearest as u8)
    };
    Some(Tile::new(index(place.x, size.width)?, index(place.y, size.height)?))
}
