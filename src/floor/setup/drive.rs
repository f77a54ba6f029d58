//! Gives a set-up's commands to the drivers, and repeats them as the agent does in a game.
//!
//! When robots drive together, a command goes out once every earlier command that comes near it
//! has been reported clear of it. This is an action dependency graph (Hönig and others, 2019): no
//! delay of any robot can bring two together, and none can wait in a circle.

use std::time::Duration;

use itertools::Itertools;
use womper_core::games::grid::PoseInTiles;
use womper_core::protocol::{Action, Command, CommandResult, RobotState};

use super::swept_line::{CORRECTION_ROOM, ClearWhen, SweptLine};

const REPEAT_PERIOD: Duration = Duration::from_millis(100);
/// In tiles. A pose that is corrected on the way may be this far behind the previous one.
const POSE_CORRECTION: f64 = 0.25;

/// The roles and commands that bring the robots to a game's start.
pub struct SetupPlan {
    /// Each role, and the robot that plays it.
    pub roles: Vec<(String, String)>,
    /// Where each robot in service stands before the first command.
    pub places: Vec<(String, PoseInTiles)>,
    /// The commands use the robots' own names, and have no episode yet.
    pub commands: Vec<Command>,
    /// Whether the robots drive at the same time, rather than one after another.
    pub is_together: bool,
}

struct Step {
    command: Command,
    /// The earlier steps that this step waits for, by index.
    waits: Vec<(usize, ClearWhen)>,
    /// The fewest tiles that the robot was reported to have left.
    tiles_left: f64,
    is_done: bool,
    repeat_due: Duration,
}

pub struct SetupDrive {
    /// Differs from the game's episode, so that no driver takes these commands for the game's
    /// steps.
    pub episode: u32,
    steps: Vec<Step>,
    /// Where the finished commands have left each robot.
    places: Vec<(String, PoseInTiles)>,
    is_together: bool,
    failure: Option<String>,
}

pub enum SetupProgress<'a> {
    /// Holds the lowest step that is unfinished.
    Driving(u32),
    Failed(&'a str),
    Done,
}

impl SetupDrive {
    pub fn new(episode: u32, plan: SetupPlan) -> Self {
        let SetupPlan { places, commands, is_together, .. } = plan;
        let step = |(index, command): (usize, &Command)| {
            let wait = |(earlier, before)| match is_together {
                true => Some((earlier, clears(before, command)?)),
                false => (earlier + 1 == index).then_some((earlier, ClearWhen::Finished)),
            };
            Step {
                command: Command { episode, ..command.clone() },
                waits: commands[..index].iter().enumerate().filter_map(wait).collect(),
                tiles_left: f64::INFINITY,
                is_done: false,
                repeat_due: Duration::ZERO,
            }
        };
        let steps = commands.iter().enumerate().map(step).collect();
        Self { episode, steps, places, is_together, failure: None }
    }

    pub(crate) fn handle_result(&mut self, result: &CommandResult) {
        let Some(index) = self.open_step(result.episode, result.step) else { return };
        let Step { command, is_done, .. } = &mut self.steps[index];
        if result.running {
            command.started = true;
        } else if result.ok {
            for (_, place) in self.places.iter_mut().filter(|(name, _)| *name == command.robot) {
                *place = command.pose_after();
            }
            *is_done = true;
        } else {
            let Command { robot, .. } = command;
            let failure = format!("{robot} could not drive to the board: {}", result.reason);
            self.failure.get_or_insert(failure);
        }
    }

    pub(crate) fn handle_report(&mut self, report: &RobotState) {
        // A robot that is held may be in somebody's hand.
        if let Some(index) = self.open_step(report.episode, report.step)
            && report.located
            && report.hold.is_empty()
        {
            let Step { command, tiles_left, .. } = &mut self.steps[index];
            let distance = report.pose().distance_to(command.pose_after());
            // Others may be crossing behind it. Its driver sees this too, unless it has restarted.
            if self.is_together && distance > (*tiles_left + POSE_CORRECTION).max(CORRECTION_ROOM) {
                let (robot, pose) = (&command.robot, report.pose());
                self.failure.get_or_insert(format!("{robot} was moved back on its way, to {pose}"));
            }
            *tiles_left = tiles_left.min(distance);
        }
    }

    pub(crate) fn progress(&self) -> SetupProgress<'_> {
        match (&self.failure, self.steps.iter().find(|step| !step.is_done)) {
            (Some(failure), _) => SetupProgress::Failed(failure),
            (None, Some(step)) => SetupProgress::Driving(step.command.step),
            (None, None) => SetupProgress::Done,
        }
    }

    /// Such as "ivy is driving to its place".
    pub fn describe(&self) -> String {
        let open = self.steps.iter().filter(|step| self.is_open(step));
        match open.map(|step| &step.command.robot).exactly_one() {
            Ok(robot) => format!("{robot} is driving to its place"),
            Err(_) => "the robots are driving to their places".into(),
        }
    }

    /// Where `robot` must be standing. `None` while it drives, or if it is not in service.
    pub(crate) fn place_of(&self, robot: &str) -> Option<PoseInTiles> {
        let is_driving = self.steps.iter().any(|it| it.command.robot == robot && self.is_open(it));
        self.places.iter().find(|(name, _)| name == robot && !is_driving).map(|&(_, place)| place)
    }

    /// The commands to send, or to send again, of the steps that no pause holds back.
    pub(crate) fn due_commands(
        &mut self,
        now: Duration,
        is_allowed: impl Fn(u32) -> bool,
    ) -> Vec<Command> {
        let is_due = |step: &Step| {
            now >= step.repeat_due && self.is_open(step) && is_allowed(step.command.step)
        };
        let due = self.steps.iter().positions(is_due).collect_vec();
        let send = |index: usize| {
            self.steps[index].repeat_due = now + REPEAT_PERIOD;
            self.steps[index].command.clone()
        };
        due.into_iter().map(send).collect()
    }

    /// When the next command that is under way must be sent again.
    pub(crate) fn next_repeat(&self, now: Duration) -> Option<Duration> {
        let unfinished = self.steps.iter().filter(|step| !step.is_done);
        unfinished.map(|step| step.repeat_due).filter(|&due| due > now).min()
    }

    /// Whether `step` is unfinished, and waits for no other.
    fn is_open(&self, step: &Step) -> bool {
        let is_clear = |&(earlier, clears): &(usize, ClearWhen)| {
            let Step { is_done, tiles_left, .. } = self.steps[earlier];
            is_done || matches!(clears, ClearWhen::TilesLeft(tiles) if tiles_left <= tiles)
        };
        !step.is_done && step.waits.iter().all(is_clear)
    }

    fn open_step(&self, episode: u32, step: u32) -> Option<usize> {
        let index = (step as usize).checked_sub(1).filter(|_| episode == self.episode)?;
        self.is_open(self.steps.get(index)?).then_some(index)
    }
}

/// How far `earlier` must have come before `later` may begin. `None` if that does not matter.
fn clears(earlier: &Command, later: &Command) -> Option<ClearWhen> {
    // A turn by nothing brings a robot onto its tile's centre, and its way there is not known.
    let is_centring = |command: &Command| command.action == Action::Turn && command.angle == 0.0;
    let segment = |it: &Command| SweptLine { from: it.pose_before(), to: it.pose_after() };
    if earlier.robot == later.robot || is_centring(earlier) && !is_centring(later) {
        Some(ClearWhen::Finished)
    } else {
        segment(earlier).clears(segment(later))
    }
}
