//! One game from its request to its outcome: check the robots, place them, deal, and judge.

use std::collections::VecDeque;
use std::time::Duration;

use itertools::Itertools;

use super::request::GameRequest;
use super::steps::Steps;
use super::suspicions::{Misfit, Suspicions};
use crate::games::grid::PoseInTiles;
use crate::games::puzzle::Puzzle;
use crate::play::referee::{self, Options, Referee};
use crate::play::setup::{
    self, RECENTRING_RADIUS, RobotTable, SetupDrive, SetupProgress, is_in_play_area,
};
use crate::protocol::{
    GameSetup, Message, Phase, RobotState, SETUP_BIT, SharedControl, State, Verdict,
};

/// The roles and the policy go out this long before the board, which comes on another topic.
const ANNOUNCE_TIME: Duration = Duration::from_millis(500);
/// How long a win waits for every robot to be reported in its place.
const WAIT_FOR_REPORTS: Duration = Duration::from_secs(20);

/// What the manager shares with its game.
pub(super) struct Context<'a> {
    pub now: Duration,
    pub robots: &'a mut RobotTable,
    pub control: &'a mut SharedControl,
    pub outbox: &'a mut VecDeque<Message>,
}

enum Stage {
    Checking {
        since: Duration,
    },
    Placing(SetupDrive),
    Announcing {
        since: Duration,
    },
    /// The board is dealt, and the referee answers the agent.
    Refereed,
    /// A person deals the board and gives the percepts.
    Sensed,
    /// The referee has seen the winning step, and the robots' reports must agree.
    ConfirmingWin {
        since: Duration,
    },
}

pub(super) struct Game {
    pub episode: u32,
    /// `None` for the drive home. The referee is kept after the end, to answer repeated commands.
    pub played: Option<(GameRequest, Referee)>,
    pub outcome: Option<(State, String)>,
    /// What the game waits for.
    pub waiting_for: String,
    has_robots: bool,
    stage: Stage,
    setup: GameSetup,
    steps: Steps,
    suspicions: Suspicions,
}

impl Game {
    pub fn new(now: Duration, request: GameRequest, options: Options) -> Self {
        let referee = Referee::new(request.episode, request.puzzle.clone(), options);
        let mut game = Self::drive_home(now, request.episode);
        game.setup.policy.clone_from(&request.policy);
        Self { played: Some((request, referee)), has_robots: !options.acknowledge, ..game }
    }

    pub fn drive_home(now: Duration, episode: u32) -> Self {
        Self {
            episode,
            played: None,
            outcome: None,
            waiting_for: String::new(),
            has_robots: true,
            stage: Stage::Checking { since: now },
            setup: GameSetup { episode, ..GameSetup::default() },
            steps: Steps::default(),
            suspicions: Suspicions::default(),
        }
    }

    pub fn phase(&self) -> Phase {
        match self.stage {
            _ if self.outcome.is_some() => Phase::Over,
            Stage::Checking { .. } => Phase::Checking,
            Stage::Placing(_) | Stage::Announcing { .. } => Phase::Placing,
            Stage::Refereed | Stage::Sensed | Stage::ConfirmingWin { .. } => Phase::Playing,
        }
    }

    pub fn has_dealt(&self) -> bool {
        matches!(self.stage, Stage::Refereed | Stage::ConfirmingWin { .. })
    }

    /// `None` for the drive home, which is no game to the other nodes.
    pub fn verdict(&self) -> Option<Verdict> {
        let (_, referee) = self.played.as_ref()?;
        let (state, reason) = match &self.outcome {
            Some(outcome) => outcome.clone(),
            None if self.has_dealt() => (State::Playing, String::new()),
            None => (State::Idle, self.waiting_for.clone()),
        };
        Some(Verdict { state, reason, ..referee.verdict() })
    }

    /// The roles and the policy, while they are to be repeated.
    pub fn announcement(&self) -> Option<&GameSetup> {
        let is_due = !matches!(self.stage, Stage::Checking { .. } | Stage::Placing(_));
        let has_news = !self.setup.policy.is_empty() || !self.setup.roles.is_empty();
        let is_sensed = matches!(self.stage, Stage::Sensed);
        (is_due && (has_news || is_sensed) && self.outcome.is_none()).then_some(&self.setup)
    }

    /// Without a fleet file, each robot is named for its role.
    pub fn role_of<'a>(&'a self, robot: &'a str, robots: &RobotTable) -> Option<&'a str> {
        if !robots.has_fleet() {
            return Some(robot);
        }
        Some(&self.setup.roles[self.setup.robots.iter().position(|own| own == robot)?])
    }

    /// The episode and the last step that the request `step` would allow.
    pub fn next_step(&self) -> Option<(u32, u32)> {
        match &self.stage {
            _ if self.outcome.is_some() => None,
            Stage::Checking { .. } => Some((self.episode | SETUP_BIT, 1)),
            Stage::Placing(drive) => match drive.progress() {
                SetupProgress::Driving(command) => Some((drive.episode, command.step)),
                SetupProgress::Failed(_) | SetupProgress::Done => None,
            },
            _ => Some((self.episode, self.steps.end_of_motion())),
        }
    }

    /// The robots' poses have changed, so those that were reported so far do not count.
    pub fn check_again(&mut self, now: Duration) {
        if let Stage::Checking { since } = &mut self.stage {
            *since = now;
        }
    }

    pub fn handle_message(&mut self, message: Message, cx: &mut Context) {
        self.steps.handle_message(self.episode, &message);
        match (&mut self.stage, message) {
            (_, Message::RobotState(report)) => {
                let misfit = self.misfit(&report, cx);
                self.suspicions.record(cx.now, &report, misfit);
            }
            (Stage::Placing(drive), Message::Result(result)) => drive.handle_result(&result),
            (Stage::Sensed, Message::Status(status))
                if status.episode == self.episode && status.state.is_final() =>
            {
                self.end(status.state, status.reason, cx);
            }
            (Stage::Refereed | Stage::ConfirmingWin { .. }, message) => {
                let command =
                    if let Message::Command(it) = &message { Some(it.clone()) } else { None };
                self.feed_referee(referee::Input::Message(message), cx);
                if let (Some(command), Some((_, referee))) = (command, &self.played)
                    && command.episode == self.episode
                    && referee.is_latest(&command)
                {
                    self.act_on_misfits(cx);
                }
            }
            _ => {}
        }
    }

    pub fn handle_true_pose(&mut self, robot: &str, pose: PoseInTiles, cx: &mut Context) {
        if let Some(role) = self.role_of(robot, cx.robots).filter(|_| self.has_dealt()) {
            self.feed_referee(referee::Input::TruePose { robot: role.into(), pose }, cx);
        }
    }

    /// `blocker` says why the host cannot let a game begin yet.
    pub fn tick(&mut self, blocker: Option<&str>, cx: &mut Context) {
        if self.outcome.is_some() {
            return;
        }
        if let Stage::Checking { since } = self.stage {
            match blocker.map_or_else(|| self.check(since, cx), |why| Err(why.into())) {
                Ok(stage) => self.stage = stage,
                Err(why) => self.waiting_for = why,
            }
        }
        if let Stage::Placing(_) = self.stage {
            self.place(cx);
        }
        if let Stage::Announcing { since } = self.stage {
            self.announce(since, cx);
        }
        if let Stage::Refereed = self.stage {
            self.feed_referee(referee::Input::Tick, cx);
        }
        if let Stage::ConfirmingWin { since } = self.stage {
            self.confirm_win(since, cx);
        }
    }

    /// Does nothing once the game has its outcome.
    pub fn abort(&mut self, reason: String, cx: &mut Context) {
        if self.outcome.is_none() {
            self.feed_referee(referee::Input::Abort(reason.clone()), cx);
            self.end(State::Fault, reason, cx);
        }
    }

    pub fn end(&mut self, state: State, reason: String, cx: &mut Context) {
        if self.outcome.is_some() {
            return;
        }
        // Ending an episode stops a robot that is still moving.
        if matches!(state, State::Fault | State::Died) {
            if let Stage::Placing(drive) = &self.stage {
                cx.control.end(drive.episode);
            }
            cx.control.end(self.episode);
        }
        self.outcome = Some((state, reason));
    }

    /// The next stage, or what the game still waits for.
    fn check(&mut self, since: Duration, cx: &mut Context) -> Result<Stage, String> {
        let (now, robots) = (cx.now, &mut *cx.robots);
        let request = self.played.as_ref().map(|(request, _)| request);
        // A lone Wumpus robot blocks no other robot, and its driver checks its start tile.
        let is_lone =
            request.is_some_and(|it| !it.may_drive && matches!(it.puzzle, Puzzle::Wumpus(_)));
        if !self.has_robots || is_lone || !robots.has_drivers() {
            return Ok(Stage::Announcing { since: now });
        }
        let calling = |problem: String| format!("calling the roll: {problem}");
        setup::check(robots, now, request.map(|request| &request.puzzle)).map_err(calling)?;
        // A pause or a stop hides any other hold, such as a robot that the camera cannot see.
        if !cx.control.allows(self.episode | SETUP_BIT, 1) {
            return Err("paused before the robots set off".into());
        }
        if robots.has_fleet() && robots.fresh_reports(now).any(|report| report.stopped) {
            return Err("the emergency stop is on".into());
        }
        let holds = robots.holds(now).join("; ");
        if !holds.is_empty() && !cx.control.is_paused() {
            return Err(calling(holds));
        }
        if !robots.are_at_rest(now, since) {
            return Err("calling the roll".into());
        }
        let plan = match request {
            Some(request) => setup::plan(robots, now, &request.puzzle, request.may_drive),
            None => setup::plan_home(robots, now),
        };
        let plan = plan.map_err(calling)?;
        if robots.has_fleet() {
            (self.setup.roles, self.setup.robots) = plan.roles.iter().cloned().unzip();
        }
        robots.note_placing();
        Ok(Stage::Placing(SetupDrive::new(self.episode | SETUP_BIT, plan)))
    }

    fn place(&mut self, cx: &mut Context) {
        self.act_on_misfits(cx);
        let (Stage::Placing(drive), None) = (&mut self.stage, &self.outcome) else { return };
        match drive.progress() {
            SetupProgress::Failed(reason) => {
                let reason = reason.into();
                self.abort(reason, cx);
            }
            SetupProgress::Driving(command) => {
                self.waiting_for = format!("{} is driving to its place", command.robot);
                if cx.control.allows(command.episode, command.step) {
                    cx.outbox.extend(drive.due_command(cx.now).map(Message::SetupCommand));
                }
            }
            SetupProgress::Done => self.stage = Stage::Announcing { since: cx.now },
        }
    }

    fn announce(&mut self, since: Duration, cx: &mut Context) {
        let Some((request, _)) = &self.played else {
            return self.end(State::Idle, "the robots are on their homes".into(), cx);
        };
        if request.is_setup_only {
            // The live page knows such a game by these words.
            (self.stage, self.waiting_for) = (Stage::Sensed, "a person is the sensor".into());
        } else if self.announcement().is_some() && cx.now < since + ANNOUNCE_TIME {
            self.waiting_for = "dealing the board".into();
        } else {
            cx.robots.note_start_of(&request.puzzle);
            (self.stage, self.waiting_for) = (Stage::Refereed, String::new());
        }
    }

    fn feed_referee(&mut self, input: referee::Input, cx: &mut Context) {
        let Some((_, referee)) = &mut self.played else { return };
        let was_over = referee.is_over();
        referee.handle_input(cx.now, input);
        cx.outbox.extend(std::iter::from_fn(|| referee.poll_output()));
        if referee.is_over() && !was_over {
            match referee.verdict() {
                Verdict { state: State::Won, .. } => {
                    self.stage = Stage::ConfirmingWin { since: cx.now };
                    self.confirm_win(cx.now, cx);
                }
                Verdict { state, reason, .. } => self.end(state, reason, cx),
            }
        }
    }

    fn confirm_win(&mut self, since: Duration, cx: &mut Context) {
        self.act_on_misfits(cx);
        match (self.suspicions.any(), &self.played) {
            (Some(_), _) if self.is_held(cx) => self.stage = Stage::ConfirmingWin { since: cx.now },
            (Some(misfit), _) if cx.now >= since + WAIT_FOR_REPORTS => {
                self.abort(misfit.text().into(), cx);
            }
            (None, Some((_, referee))) => self.end(State::Won, referee.verdict().reason, cx),
            _ => {}
        }
    }

    /// Names a robot that a person must put back, or bring into sight, before the game goes on.
    pub fn misfit_text(&self) -> Option<&str> {
        self.suspicions.confirmed().next().map(Misfit::text)
    }

    /// Call only when no robot can have gone beyond the commands that this game knows of.
    fn act_on_misfits(&mut self, cx: &mut Context) {
        let mut suspicions = std::mem::take(&mut self.suspicions);
        suspicions.review(|report| self.misfit(report, cx).is_some());
        self.suspicions = suspicions;
        if self.is_held(cx) {
            return;
        }
        let is_camera_working = cx.robots.fresh_reports(cx.now).any(|report| report.measured);
        for misfit in self.suspicions.confirmed().cloned().collect_vec() {
            match misfit {
                Misfit::Displaced(reason) => self.abort(reason, cx),
                // Somebody may only be standing in the way, which is no reason to end the game.
                Misfit::Unseen(_) if is_camera_working && matches!(self.stage, Stage::Refereed) => {
                    // With no time of day, the pause outranks only the latest request.
                    cx.control.set_paused(0, true);
                }
                Misfit::Unseen(_) => {}
            }
        }
    }

    /// While the robots stand still, a person may lift one and put it back.
    fn is_held(&self, cx: &Context) -> bool {
        cx.robots.fresh_reports(cx.now).any(|report| report.stopped)
            || self.next_step().is_none_or(|(episode, step)| !cx.control.allows(episode, step))
    }

    fn misfit(&self, report: &RobotState, cx: &Context) -> Option<Misfit> {
        let robots = &*cx.robots;
        let (name, pose) = (&report.robot, report.pose());
        let robot = robots.get(name).filter(|robot| robot.is_on_floor(cx.now))?;
        // A driver checks its own robot for as long as it has a command.
        if !self.has_robots || report.step != 0 {
            return None;
        }
        let place = match (&self.stage, &self.played, self.role_of(name, robots)) {
            (Stage::Checking { .. }, ..) => return None,
            (Stage::Placing(drive), ..) => drive.place_of(name)?,
            (_, Some((request, _)), None) => {
                let is_in_the_way = report.located && is_in_play_area(pose, request.puzzle.size());
                let text =
                    format!("{name} has no part in this game, but is on the board at {pose}");
                return is_in_the_way.then_some(Misfit::Displaced(text));
            }
            (Stage::Sensed, ..) | (_, None, _) => return None,
            (_, Some((_, referee)), Some(role)) => referee.place_of(role)?,
        };
        if robot.is_unseen() {
            Some(Misfit::Unseen(format!("{name} cannot be seen, and must stand at {place}")))
        } else if report.located && pose.distance_to(place) > RECENTRING_RADIUS {
            Some(Misfit::Displaced(format!("{name} was moved: it is at {pose}, not at {place}")))
        } else {
            None
        }
    }
}
