//! The promises, checked against what the robots really do.

use std::collections::BTreeMap;
use std::time::Duration;

use super::robot::Robot;
use crate::games::grid::{PoseInTiles, Spot, wrap_angle};
use crate::games::wumpus::HOME;
use crate::protocol::{Action, Command, CommandResult, WUMPUS_ROBOT};

/// In tiles: the driver's own limit for being at a place, and its errors.
const SLACK: f64 = 0.25;
/// In tiles: the Wumpus robot rolls on over an explored tile once it is wholly on it, 0.3 from its
/// centre.
const ROLLING_SLACK: f64 = SLACK + 0.1;
/// In radians. Odometry that fails is noticed within this.
const HEADING_SLACK: f64 = std::f64::consts::FRAC_PI_4;
/// The watchdog's time-out, with room to spare.
pub(super) const TIME_TO_STOP: Duration = Duration::from_millis(500);

/// What one robot has done in one game.
#[derive(Default)]
struct Record {
    /// Its own commands, counted.
    begun: u32,
    finished: u32,
    /// The tile that a curve has taken it to, ahead of its jump's last command.
    landed: Option<PoseInTiles>,
}

pub(super) struct Judge {
    /// The game as it is played with no fault.
    commands: Vec<Command>,
    /// How many of them the agent has sent.
    sent: usize,
    records: BTreeMap<(usize, u32), Record>,
    poses: Vec<PoseInTiles>,
    /// For each robot: since when it must stand still for a pause, and for which games it must.
    pub paused_since: Vec<Option<Duration>>,
    pub ended_since: Vec<BTreeMap<u32, Duration>>,
    /// The game that each robot last began a command of.
    episodes: Vec<u32>,
    /// When a person pressed the emergency stop, if it is not released yet.
    pub stop_pressed: Option<Duration>,
}

impl Judge {
    pub fn new(commands: Vec<Command>, robots: &[Robot]) -> Self {
        Self {
            commands,
            sent: 0,
            records: BTreeMap::new(),
            poses: robots.iter().map(Robot::pose).collect(),
            paused_since: vec![None; robots.len()],
            ended_since: vec![BTreeMap::new(); robots.len()],
            episodes: vec![0; robots.len()],
            stop_pressed: None,
        }
    }

    pub fn check_command(&mut self, command: &Command) -> Result<(), String> {
        self.sent = self.sent.max(command.step as usize);
        let expected = self.commands.get(command.step as usize - 1);
        let is_same = |expected: &Command| {
            Command { episode: command.episode, ..expected.clone() }.same_order(command)
        };
        if expected.is_some_and(is_same) {
            Ok(())
        } else {
            Err(format!("the agent sent {command}"))
        }
    }

    /// No motion under a stop, in a pause, in a game that has ended, or onto a tile of a Wumpus
    /// world before the command for it.
    pub fn check_motion(
        &mut self,
        now: Duration,
        index: usize,
        robot: &Robot,
    ) -> Result<(), String> {
        if std::mem::replace(&mut self.poses[index], robot.pose()) == robot.pose() {
            return Ok(());
        }
        let tile = Spot::nearest(robot.pose());
        if robot.name == WUMPUS_ROBOT && !is_visited(&self.commands[..self.sent], tile) {
            return Err(format!("the robot enters {tile} at {now:?}, with no command for it"));
        }
        let stopped = robot.stop_heard.filter(|&(sent, _)| self.stop_pressed == Some(sent));
        let stopped = stopped.map(|(_, heard)| heard);
        let episode = robot.noted_episode().unwrap_or(self.episodes[index]);
        let ended = self.ended_since[index].get(&episode).copied();
        for (since, why) in
            [(stopped, "a stop"), (self.paused_since[index], "a pause"), (ended, "its game's end")]
        {
            if since.is_some_and(|since| now > since + TIME_TO_STOP) {
                return Err(format!("{} moves at {now:?}, after {why} at {since:?}", robot.name));
            }
        }
        Ok(())
    }

    /// Each command is begun in its place and in its turn, and succeeds only on its target.
    /// Returns whether it was a move that drove its whole jump as a curve.
    pub fn check_result(
        &mut self,
        index: usize,
        robot: &Robot,
        result: &CommandResult,
    ) -> Result<bool, String> {
        let rest = &self.commands[result.step as usize - 1..];
        let command = &rest[0];
        let [slack_before, slack_after] = [1, 0].map(|back| self.slack_after(result.step - back));
        let record = self.records.entry((index, result.episode)).or_default();
        let (name, pose) = (&robot.name, robot.pose());
        if result.running && command.leg != record.begun {
            if command.leg != record.finished + 1 {
                return Err(format!(
                    "{name} begins {command} after {} of its own",
                    record.finished
                ));
            }
            if pose.distance_to(record.landed.unwrap_or(command.pose_before())) > slack_before {
                return Err(format!("{name} begins {command} from {pose}"));
            }
            (record.begun, self.episodes[index]) = (command.leg, result.episode);
        } else if result.running && command.leg == record.finished {
            return Err(format!("{name} begins {command} again"));
        } else if result.ok && command.leg > record.finished {
            let is_on_tile = |at: &PoseInTiles| at.x.fract() == 0.0 && at.y.fract() == 0.0;
            let leaves_tile = command.robot != WUMPUS_ROBOT && is_on_tile(&command.pose_before());
            let landing =
                rest.iter().map(Command::pose_after).find(is_on_tile).filter(|&landing| {
                    leaves_tile
                        && command.action == Action::Move
                        && pose.distance_to(landing) <= SLACK
                });
            let landed = record.landed.or(landing);
            let target = landed.unwrap_or(command.pose_after());
            // A curve leaves its tile 60° from the way into the lane, and lands likewise.
            let is_level = landed.is_some()
                || leaves_tile && command.action == Action::Turn
                || wrap_angle(pose.yaw - target.yaw).abs() <= HEADING_SLACK;
            if pose.distance_to(target) > slack_after || !is_level {
                return Err(format!("{name} reports {command} as done at {pose:?}"));
            }
            record.finished = command.leg;
            record.landed = landed.filter(|_| !is_on_tile(&command.pose_after()));
            return Ok(landing.is_some());
        }
        Ok(false)
    }

    /// How far from its target the robot may be when `step` succeeds.
    fn slack_after(&self, step: u32) -> f64 {
        let Some([earlier @ .., command, next]) = self.commands.get(..=step as usize) else {
            return SLACK;
        };
        let may_roll_on = command.robot == WUMPUS_ROBOT
            && is_visited(earlier, Spot::nearest(command.pose_after()))
            && matches!(next.action, Action::Move | Action::Turn);
        if may_roll_on { ROLLING_SLACK } else { SLACK }
    }

    /// A win needs every command carried out.
    pub fn check_win(&self, episode: u32) -> Result<(), String> {
        let of_game = self.records.iter().filter(|((_, of), _)| *of == episode);
        let finished: u32 = of_game.map(|(_, record)| record.finished).sum();
        if finished as usize == self.commands.len() {
            return Ok(());
        }
        Err(format!("a win is announced after {finished} of {} commands", self.commands.len()))
    }
}

/// Whether the Wumpus robot starts on `tile`, or one of `commands` takes it there.
fn is_visited(commands: &[Command], tile: Spot) -> bool {
    tile == HOME.into() || commands.iter().any(|it| Spot::nearest(it.pose_after()) == tile)
}
