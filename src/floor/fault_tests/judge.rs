//! The promises, checked against what the robots really do.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Range, RangeInclusive};
use std::time::Duration;

use womper_core::games::grid::{PoseInTiles, Spot, wrap_angle};
use womper_core::games::puzzle::Puzzle;
use womper_core::games::wumpus::HOME;
use womper_core::protocol::{Action, Command, CommandResult, GameSetup, Message, WUMPUS_ROBOT};

use super::firmware::Firmware;
use super::graph::ROBOT_DIAMETER;
use super::robot::Robot;

/// In tiles: the driver's own limit for being at a place, and its errors.
const SLACK: f64 = 0.25;
/// In tiles: the Wumpus robot rolls on over an explored tile once it is wholly on it, 0.3 from its
/// centre.
const ROLLING_SLACK: f64 = SLACK + 0.1;
/// In radians. Odometry that fails is noticed within this.
const HEADING_SLACK: f64 = std::f64::consts::FRAC_PI_4;
/// The watchdog's time-out, with room to spare.
const TIME_TO_STOP: Duration = Duration::from_millis(500);
/// An agent or a driver that was heard this recently is taken to be running.
const RIVAL_TIME: Duration = Duration::from_secs(2);
/// In tiles: a robot's centre must stay over the parking ring.
const FLOOR: RangeInclusive<f64> = -1.5..=4.5;
/// In tiles. A robot that is further from a tile's centre is not on that tile.
const ON_TILE: f64 = 0.5;

struct Game {
    puzzle: Puzzle,
    /// A fleet's roles. Empty if each robot is named for its role.
    setup: GameSetup,
    /// The game as it is played with no fault.
    commands: Vec<Command>,
    finished_steps: BTreeSet<u32>,
    /// Why a win would be false.
    spoilt: Option<String>,
}

/// What one robot has done in one game.
#[derive(Default)]
struct Record {
    /// Its own commands, counted.
    begun: u32,
    finished: u32,
    /// The tile that a curve has taken it to, ahead of its jump's last command.
    landed: Option<PoseInTiles>,
}

/// What is known of one robot.
#[derive(Default)]
struct Watched {
    pose: PoseInTiles,
    /// The game that it last began a command of.
    episode: u32,
    /// When its driver heard of each game's end.
    ended_since: BTreeMap<u32, Duration>,
    has_heard_pause: bool,
    /// When it last moved in a motion check that no pause had reached. That has no heartbeat to miss.
    last_check_motion: Duration,
    /// The id of the agent that its driver heard last, and when.
    latest_agent: Option<(u64, Duration)>,
    /// When it must not be driven, since its driver has heard a rival, and which rival.
    rival: Option<(Range<Duration>, &'static str)>,
}

#[derive(Default)]
pub(super) struct Judge {
    games: BTreeMap<u32, Game>,
    /// The highest step that the agent has sent.
    sent: usize,
    records: BTreeMap<(usize, u32), Record>,
    robots: Vec<Watched>,
    last_motion: Duration,
    /// Since when the robots must stand still for a pause.
    pub paused_since: Option<Duration>,
}

impl Judge {
    pub fn new(robots: &[Robot]) -> Self {
        let mut judge = Self::default();
        robots.iter().for_each(|robot| judge.add_robot(robot));
        judge
    }

    /// `flawless` gives the game's commands, and is called only if `setup` is new.
    pub fn expect(
        &mut self,
        setup: GameSetup,
        puzzle: &Puzzle,
        flawless: impl FnOnce() -> Vec<Command>,
    ) {
        self.games.entry(setup.episode).or_insert_with(|| Game {
            puzzle: puzzle.clone(),
            setup,
            commands: flawless(),
            finished_steps: BTreeSet::new(),
            spoilt: None,
        });
    }

    pub fn add_robot(&mut self, robot: &Robot) {
        self.robots.push(Watched { pose: robot.pose(), ..Watched::default() });
    }

    /// Of the latest game. Single steps are judged only where every game is the same.
    pub fn commands(&self) -> &[Command] {
        self.games.values().next_back().map_or(&[], |game| &game.commands)
    }

    pub fn note_carried(&mut self, index: usize, place: PoseInTiles) {
        self.robots[index].pose = place;
    }

    pub fn are_all_still(&self, now: Duration) -> bool {
        now > self.last_motion + TIME_TO_STOP
    }

    /// Takes what a running driver has heard.
    pub fn note_heard(&mut self, now: Duration, index: usize, message: Message) {
        let Watched { ended_since, has_heard_pause, latest_agent, rival, .. } =
            &mut self.robots[index];
        match message {
            Message::Control(control) => {
                *has_heard_pause = control.paused;
                for episode in control.ended_episodes {
                    ended_since.entry(episode).or_insert(now);
                }
            }
            Message::Status(status) => {
                if let Some((id, heard)) = latest_agent.replace((status.agent_id, now))
                    && id != status.agent_id
                {
                    *rival = Some((now..heard + RIVAL_TIME, "a second agent"));
                }
            }
            _ => *rival = Some((now..now + RIVAL_TIME, "a second driver of its name")),
        }
    }

    pub fn forget_rivals_of_ended_drivers(&mut self, robots: &[Robot]) {
        for (watched, _) in self.robots.iter_mut().zip(robots).filter(|(_, it)| !it.has_driver()) {
            watched.latest_agent = None;
            watched.rival = None;
        }
    }

    pub fn check_command(&mut self, command: &Command) -> Result<(), String> {
        self.sent = self.sent.max(command.step as usize);
        let expected = self.commands().get(command.step as usize - 1);
        let is_same = |expected: &Command| {
            Command { episode: command.episode, ..expected.clone() }.same_order(command)
        };
        if expected.is_some_and(is_same) {
            Ok(())
        } else {
            Err(format!("the agent sent {command}"))
        }
    }

    /// No motion since `stopped`, in a pause, in a game that has ended, beside a rival, or onto a
    /// tile of a Wumpus world before the command for it.
    pub fn check_motion(
        &mut self,
        now: Duration,
        index: usize,
        robot: &Robot,
        stopped: Option<Duration>,
    ) -> Result<(), String> {
        if std::mem::replace(&mut self.robots[index].pose, robot.pose()) == robot.pose() {
            return Ok(());
        }
        self.last_motion = now;
        let watched = &mut self.robots[index];
        if self.paused_since.is_some() && !watched.has_heard_pause && robot.is_checking_motion() {
            watched.last_check_motion = now;
        }
        let watched = &self.robots[index];
        if let Some((time, rival)) = &watched.rival
            && time.contains(&now)
            && robot.is_driven()
        {
            return Err(format!("{} is driven at {now:?}, beside {rival}", robot.name));
        }
        let tile = Spot::nearest(robot.pose());
        if robot.name == WUMPUS_ROBOT && !is_visited(&self.commands()[..self.sent], tile) {
            return Err(format!("the robot enters {tile} at {now:?}, with no command for it"));
        }
        let episode = robot.noted_episode().unwrap_or(watched.episode);
        let ended = watched.ended_since.get(&episode).copied();
        let paused = self.paused_since.map(|since| since.max(watched.last_check_motion));
        for (since, why) in [(stopped, "a stop"), (paused, "a pause"), (ended, "its game's end")] {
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
        let rest = self.commands()[result.step as usize - 1..].to_vec();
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
            record.begun = command.leg;
            self.robots[index].episode = result.episode;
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
        let Some([earlier @ .., command, next]) = self.commands().get(..=step as usize) else {
            return SLACK;
        };
        let may_roll_on = command.robot == WUMPUS_ROBOT
            && is_visited(earlier, Spot::nearest(command.pose_after()))
            && matches!(next.action, Action::Move | Action::Turn);
        if may_roll_on { ROLLING_SLACK } else { SLACK }
    }

    /// Notes a step that has succeeded, and whether a fleet's other players stood on their tiles.
    pub fn note_result(&mut self, result: &CommandResult, robots: &[Robot]) {
        let Some(game) = self.games.get_mut(&result.episode) else { return };
        if !result.ok || result.running || !game.finished_steps.insert(result.step) {
            return;
        }
        let done = &game.commands[..result.step as usize];
        let Some(command) = done.last().filter(|it| it.action == Action::Move) else { return };
        let starts = game.puzzle.starts();
        for (role, name) in game.setup.roles.iter().zip(&game.setup.robots) {
            let start = starts.iter().find(|(it, _)| it == role).map(|&(_, start)| start.into());
            let moved = done.iter().rfind(|it| it.robot == *role).map(Command::pose_after);
            let place = moved.or(start).unwrap();
            let robot = robots.iter().find(|it| it.name == *name).unwrap();
            let is_away = robot.is_lifted || robot.pose().distance_to(place) > ON_TILE;
            if *role != command.robot && is_away {
                game.spoilt =
                    Some(format!("{name} was not at {place} during step {}", result.step));
            }
        }
    }

    /// A win needs every command carried out, with every other player on its tile meanwhile.
    pub fn check_win(&self, episode: u32) -> Result<(), String> {
        let Game { commands, finished_steps, spoilt, .. } = &self.games[&episode];
        match spoilt {
            Some(why) => Err(format!("game {episode} is won, though {why}")),
            None if finished_steps.len() == commands.len() => Ok(()),
            None => Err(format!("game {episode} is won after steps {finished_steps:?}")),
        }
    }
}

/// A robot with a sound base touches no other, and stays on the floor.
pub(super) fn check_room(now: Duration, robot: &Robot, robots: &[Robot]) -> Result<(), String> {
    let (name, pose) = (&robot.name, robot.pose());
    if !FLOOR.contains(&pose.x) || !FLOOR.contains(&pose.y) {
        return Err(format!("{name} leaves the floor at {pose}, at {now:?}"));
    }
    let mut others = robots.iter().filter(|other| other.name != *name && !other.is_lifted);
    match others.find(|other| other.pose().distance_to(pose) < ROBOT_DIAMETER) {
        Some(other) => Err(format!("{name} touches {} at {pose}, at {now:?}", other.name)),
        None => Ok(()),
    }
}

/// Firmware hears no stop, so it must get no new command once the last one before it has `arrived`.
pub(super) fn check_firmware(firmware: &Firmware, arrived: Option<Duration>) -> Result<(), String> {
    match firmware.began_at.zip(arrived) {
        Some((began_at, arrived)) if began_at > arrived => {
            Err(format!("firmware begins a command at {began_at:?}, under a stop"))
        }
        _ => Ok(()),
    }
}

/// Whether the Wumpus robot starts on `tile`, or one of `commands` takes it there.
fn is_visited(commands: &[Command], tile: Spot) -> bool {
    tile == HOME.into() || commands.iter().any(|it| Spot::nearest(it.pose_after()) == tile)
}
