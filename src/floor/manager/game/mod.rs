//! One game from its request to its outcome: check the robots, place them, deal, and judge.

mod cards;
mod evidence;
mod pose_checks;
mod pose_errors;
mod robot_sensor;

use std::collections::{BTreeSet, VecDeque};
use std::time::Duration;

use itertools::Itertools;
use smart_default::SmartDefault;
use womper_core::control_request::StepLimit;
use womper_core::games::grid::{PoseInTiles, Spot};
use womper_core::games::puzzle::Puzzle;
use womper_core::games::wumpus::World;
use womper_core::progress::Progress;
use womper_core::protocol::{
    AgentSettings, Board, GameSetup, Message, Phase, SETUP_BIT, SensorQuestion, SharedControl,
    State, Verdict, WUMPUS_ROBOT,
};
use womper_core::referee::{self, Options, Referee};

use self::cards::CardReader;
use self::pose_errors::PoseErrors;
use self::robot_sensor::RobotSensor;
use super::person;
use super::request::{GameRequest, PerceptSource};
use crate::operator::{self, Operator};
use crate::setup::{self, RobotTable, SetupDrive, SetupProgress};

/// The roles and the policy go out this long before the board, which comes on another topic.
const ANNOUNCE_TIME: Duration = Duration::from_millis(500);
/// How long a win waits for every robot to be reported in its place.
const WAIT_FOR_REPORTS: Duration = Duration::from_secs(20);
/// The reason in the verdicts of a game that the referee does not judge.
const PERSON_IS_SENSOR: &str = "a person is the sensor";
const ROBOT_IS_SENSOR: &str = "the robot is the sensor";
const NO_FIRST_PERCEPT: &str = "waiting for the robot's first percept, which needs driver:=action";

/// What the manager shares with its game.
pub(super) struct Context<'a> {
    pub now: Duration,
    pub robots: &'a mut RobotTable,
    pub control: &'a mut SharedControl,
    pub outbox: &'a mut VecDeque<Message>,
}

#[derive(Clone)]
pub(super) struct Outcome {
    pub state: State,
    pub reason: String,
}

#[derive(SmartDefault)]
enum Stage {
    #[default]
    Checking {
        since: Duration,
    },
    Placing(SetupDrive),
    ReadingCards(CardReader),
    Announcing {
        since: Duration,
    },
    /// The board is dealt, and the referee answers the agent.
    Refereed,
    /// The board is dealt, and a person answers the agent.
    PersonAnswers,
    /// The robot's own percepts answer the agent.
    RobotSenses(Box<RobotSensor>),
    /// Another program deals the board and answers the agent.
    DealtElsewhere,
    /// The referee has seen the winning step, and the robots' reports must agree.
    ConfirmingWin {
        since: Duration,
    },
}

#[derive(Default)]
pub(super) struct Game {
    pub episode: u32,
    /// `None` for the drive home. The referee is kept after the end, to answer repeated commands.
    pub played: Option<(GameRequest, Referee)>,
    pub outcome: Option<Outcome>,
    /// What the game waits for.
    pub waiting_for: String,
    /// With a person as the sensor.
    pub operator: Option<Operator>,
    pub is_world_shown: bool,
    options: Options,
    has_robots: bool,
    stage: Stage,
    setup: GameSetup,
    progress: Progress,
    pose_errors: PoseErrors,
    /// The robots out of service that this game is played around.
    stranded: Vec<(String, Spot)>,
    /// The robots whose true poses the referee has checked.
    judged_by_true_pose: BTreeSet<String>,
}

impl Game {
    pub fn new(
        now: Duration,
        request: GameRequest,
        options: Options,
        has_robots: bool,
        agent_settings: Option<AgentSettings>,
    ) -> Self {
        let GameRequest { episode, source, .. } = request;
        let mut game = Self::drive_home(now, episode);
        game.setup.policy.clone_from(&request.policy);
        if let PerceptSource::Person { setup, by_hand } = source {
            game.operator = Some(Operator::new(episode, setup, by_hand, agent_settings));
        }
        let referee = Referee::new(episode, request.puzzle.clone(), options);
        Self { played: Some((request, referee)), has_robots, options, ..game }
    }

    pub fn drive_home(now: Duration, episode: u32) -> Self {
        let (setup, progress) =
            (GameSetup { episode, ..Default::default() }, Progress::new(episode));
        let stage = Stage::Checking { since: now };
        Self { episode, has_robots: true, stage, setup, progress, ..Self::default() }
    }

    pub fn phase(&self) -> Phase {
        match self.stage {
            _ if self.outcome.is_some() => Phase::Over,
            Stage::Checking { .. } => Phase::Checking,
            _ if self.has_begun() => Phase::Playing,
            _ => Phase::Placing,
        }
    }

    pub fn has_ended_as(&self, state: State) -> bool {
        self.outcome.as_ref().is_some_and(|outcome| outcome.state == state)
    }

    /// When a repeat or a wait is next due. Time-outs of seconds are left to the manager's repeats.
    pub fn next_tick(&self, now: Duration) -> Option<Duration> {
        match &self.stage {
            _ if self.outcome.is_some() => None,
            Stage::Placing(drive) => drive.next_repeat(now),
            Stage::Announcing { since } => Some(*since + ANNOUNCE_TIME),
            Stage::Refereed => self.referee().map(Referee::next_tick),
            Stage::PersonAnswers => self.operator.as_ref().map(Operator::next_tick),
            Stage::RobotSenses(sensor) => Some(sensor.next_tick()),
            _ => None,
        }
    }

    /// Whether the robots were placed, and the game itself began.
    pub fn has_begun(&self) -> bool {
        self.is_refereed()
            || matches!(
                self.stage,
                Stage::PersonAnswers | Stage::RobotSenses(_) | Stage::DealtElsewhere
            )
    }

    /// The commands and percepts so far.
    pub fn played_steps(&self) -> Vec<Message> {
        match (&self.stage, &self.operator) {
            _ if !self.has_begun() => Vec::new(),
            (Stage::RobotSenses(sensor), _) => sensor.played_steps(),
            (_, Some(operator)) => operator.played_steps(),
            _ => self.referee().map(Referee::played_steps).unwrap_or_default(),
        }
    }

    /// A person's game for which no robot is placed is no part of a referee's series of games.
    pub fn is_of_series(&self) -> bool {
        self.operator.is_none() || self.has_robots
    }

    pub fn is_wumpus(&self) -> bool {
        self.played.as_ref().is_some_and(|(request, _)| matches!(request.puzzle, Puzzle::Wumpus(_)))
    }

    /// `None` if the game has no world or board that the manager knows.
    pub fn referee(&self) -> Option<&Referee> {
        let (request, referee) = self.played.as_ref()?;
        (request.source == PerceptSource::Puzzle).then_some(referee)
    }

    pub fn question(&self) -> SensorQuestion {
        let operator = self.operator.as_ref().filter(|_| self.phase() == Phase::Playing);
        operator.map(|operator| person::question(operator, self.episode)).unwrap_or_default()
    }

    pub fn is_reading_cards(&self) -> bool {
        matches!(self.stage, Stage::ReadingCards(_)) && self.outcome.is_none()
    }

    /// Whether the manager's own referee has dealt the board, and judges the game.
    pub fn is_refereed(&self) -> bool {
        matches!(self.stage, Stage::Refereed | Stage::ConfirmingWin { .. })
    }

    /// `None` for the drive home, which is no game to the other nodes.
    pub fn verdict(&self) -> Option<Verdict> {
        let (_, referee) = self.played.as_ref()?;
        let (state, reason) = match &self.outcome {
            Some(outcome) => (outcome.state, outcome.reason.clone()),
            None if self.is_refereed() => (State::Playing, String::new()),
            None => (State::Idle, self.waiting_for.clone()),
        };
        Some(Verdict { state, reason, ..referee.verdict() })
    }

    /// The board that will be dealt, until it is. It tells nothing of a Wumpus world but its size.
    pub fn next_board(&self) -> Option<Board> {
        let is_coming = matches!(self.phase(), Phase::Checking | Phase::Placing);
        let (_, referee) = self.played.as_ref().filter(|_| is_coming)?;
        Some(Board { pits: -1, ..referee.board().clone() })
    }

    /// The roles and the policy, while they are to be repeated.
    pub fn announcement(&self) -> Option<&GameSetup> {
        let is_due = self.has_begun() || matches!(self.stage, Stage::Announcing { .. });
        let has_news = !self.setup.policy.is_empty() || !self.setup.roles.is_empty();
        let is_unrefereed = self.has_begun() && !self.is_refereed();
        (is_due && (has_news || is_unrefereed) && self.outcome.is_none()).then_some(&self.setup)
    }

    /// Without a fleet file, each robot is named for its role.
    pub fn role_of<'a>(&'a self, robot: &'a str, robots: &RobotTable) -> Option<&'a str> {
        if !robots.has_fleet() {
            return Some(robot);
        }
        Some(&self.setup.roles[self.setup.robots.iter().position(|own| own == robot)?])
    }

    /// What the request `step` would allow.
    pub fn next_step(&self) -> Option<StepLimit> {
        match &self.stage {
            _ if self.outcome.is_some() => None,
            Stage::Checking { .. } => {
                Some(StepLimit { episode: self.episode | SETUP_BIT, last_step: 1 })
            }
            Stage::Placing(drive) => match drive.progress() {
                SetupProgress::Driving(last_step) => {
                    Some(StepLimit { episode: drive.episode, last_step })
                }
                SetupProgress::Failed(_) | SetupProgress::Done => None,
            },
            _ => {
                let last_step = self.progress.end_of_motion(self.progress.unfinished_step());
                Some(StepLimit { episode: self.episode, last_step })
            }
        }
    }

    /// The robots' poses have changed, so those that were reported so far do not count.
    pub fn check_again(&mut self, now: Duration) {
        if let Stage::Checking { since } = &mut self.stage {
            *since = now;
        }
    }

    pub fn handle_message(&mut self, message: Message, cx: &mut Context) {
        self.progress.hear(cx.now, &message);
        if self.played.as_ref().is_some_and(|(request, _)| request.is_by_hand()) {
            self.progress.finish_commanded_steps();
        }
        match (&mut self.stage, message) {
            (stage, Message::RobotState(report)) => {
                match stage {
                    Stage::Placing(drive) => drive.handle_report(&report),
                    Stage::RobotSenses(sensor) => sensor.handle_report(&report),
                    _ => {}
                }
                let error = self.pose_error(&report, cx);
                self.pose_errors.record(cx.now, &report, error);
            }
            (Stage::Placing(drive), Message::Result(result)) => drive.handle_result(&result),
            (Stage::RobotSenses(sensor), message) => {
                sensor.handle_message(cx.now, message);
                self.follow_robot_sensor(cx);
            }
            (Stage::PersonAnswers, message) | (_, message @ Message::AgentSettings(_)) => {
                self.feed_operator(operator::Input::Message(message), cx)
            }
            (Stage::DealtElsewhere, Message::Status(status))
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
                    self.act_on_pose_errors(cx);
                }
            }
            _ => {}
        }
    }

    pub fn handle_cards(&mut self, now: Duration, reading: Result<World, String>) {
        if let Stage::ReadingCards(reader) = &mut self.stage {
            reader.record(now, reading);
        }
    }

    pub fn feed_operator(&mut self, input: operator::Input, cx: &mut Context) {
        let (Some(operator), None) = (&mut self.operator, &self.outcome) else { return };
        operator.handle_input(cx.now, input);
        cx.outbox.extend(std::iter::from_fn(|| operator.poll_output()));
        // The steps before a take-back move no robot, so a pause must not keep them from the board.
        if let Some(step) = operator.step_to_reach()
            && !cx.control.allows(self.episode, step)
        {
            cx.control.pause_after(self.episode, step);
        }
        if let Some(ending) = operator.ending().cloned() {
            self.end(ending.state, ending.reason, cx);
        }
    }

    fn follow_robot_sensor(&mut self, cx: &mut Context) {
        let Stage::RobotSenses(sensor) = &mut self.stage else { return };
        cx.outbox.append(&mut sensor.responder.outbox);
        self.waiting_for =
            if sensor.has_dealt() { ROBOT_IS_SENSOR } else { NO_FIRST_PERCEPT }.into();
        if let Some((state, reason)) = sensor.ending.clone() {
            self.end(state, reason, cx);
        }
    }

    pub fn handle_true_pose(&mut self, robot: &str, pose: PoseInTiles, cx: &mut Context) {
        if let Some(role) = self.role_of(robot, cx.robots).filter(|_| self.is_refereed()) {
            let input = referee::Input::TruePose { robot: role.into(), pose };
            self.judged_by_true_pose.insert(robot.into());
            self.feed_referee(input, cx);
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
        if let Stage::ReadingCards(_) = self.stage {
            self.take_world_from_cards(cx.now);
        }
        if let Stage::Announcing { since } = self.stage {
            self.announce(since, cx);
        }
        if let Stage::Refereed = self.stage {
            self.feed_referee(referee::Input::Tick, cx);
        }
        if let Stage::RobotSenses(sensor) = &mut self.stage {
            let may_move = cx.control.allows(self.episode, 1) && !cx.robots.is_stopped(cx.now);
            sensor.tick(cx.now, may_move);
            self.follow_robot_sensor(cx);
        }
        if let Stage::PersonAnswers | Stage::RobotSenses(_) | Stage::DealtElsewhere = self.stage {
            self.act_on_pose_errors(cx);
        }
        if let Stage::PersonAnswers = self.stage {
            self.feed_operator(operator::Input::Tick, cx);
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

    pub fn end(&mut self, state: State, mut reason: String, cx: &mut Context) {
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
        if state == State::Won {
            reason += &self.win_remark(cx);
        }
        self.outcome = Some(Outcome { state, reason });
    }

    /// The next stage, or what the game still waits for.
    fn check(&mut self, since: Duration, cx: &mut Context) -> Result<Stage, String> {
        let (now, robots) = (cx.now, &mut *cx.robots);
        let request = self.played.as_ref().map(|(request, _)| request);
        // A lone Wumpus robot blocks no other robot, and its driver checks its start tile.
        let is_lone =
            request.is_some_and(|it| !it.may_drive && matches!(it.puzzle, Puzzle::Wumpus(_)));
        if !self.has_robots || is_lone || !robots.has_drivers() {
            return Ok(self.stage_after_placing(now));
        }
        let calling = |problem: String| format!("calling the roll: {problem}");
        let is_known = request.is_some_and(GameRequest::is_board_known);
        setup::check(robots, now, request.map(|request| &request.puzzle), is_known)
            .map_err(calling)?;
        // A pause or a stop hides any other hold, such as a robot that the camera cannot see.
        if !cx.control.allows(self.episode | SETUP_BIT, 1) {
            return Err("paused before the robots set off".into());
        }
        if robots.has_fleet() && robots.is_stopped(now) {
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
            self.setup.roles = plan.roles.iter().map(|(role, _)| role.clone()).collect();
            self.setup.robots = plan.roles.iter().map(|(_, robot)| robot.clone()).collect();
        }
        robots.note_placing();
        self.stranded = robots.stranded(now);
        Ok(Stage::Placing(SetupDrive::new(self.episode | SETUP_BIT, plan)))
    }

    fn place(&mut self, cx: &mut Context) {
        self.act_on_pose_errors(cx);
        let (Stage::Placing(drive), None) = (&mut self.stage, &self.outcome) else { return };
        match drive.progress() {
            SetupProgress::Failed(reason) => {
                let reason = reason.into();
                self.abort(reason, cx);
            }
            SetupProgress::Driving(_) => {
                self.waiting_for = drive.describe();
                let (episode, is_stopped) = (drive.episode, cx.robots.is_stopped(cx.now));
                let due = drive
                    .due_commands(cx.now, |step| !is_stopped && cx.control.allows(episode, step));
                cx.outbox.extend(due.into_iter().map(Message::SetupCommand));
            }
            SetupProgress::Done => self.stage = self.stage_after_placing(cx.now),
        }
    }

    fn stage_after_placing(&self, now: Duration) -> Stage {
        match &self.played {
            Some((request, _)) if request.source == PerceptSource::Cards => {
                Stage::ReadingCards(CardReader::default())
            }
            _ => Stage::Announcing { since: now },
        }
    }

    fn take_world_from_cards(&mut self, now: Duration) {
        let (Stage::ReadingCards(reader), Some((request, referee))) =
            (&self.stage, &mut self.played)
        else {
            return;
        };
        match reader.world() {
            Ok(world) if world.size() == request.puzzle.size() => {
                request.puzzle = Puzzle::Wumpus(world.clone());
                request.source = PerceptSource::Puzzle;
                *referee = Referee::new(self.episode, request.puzzle.clone(), self.options);
                self.stage = Stage::Announcing { since: now };
            }
            Ok(world) => {
                self.waiting_for = format!("the floor tags now mark out {} tiles", world.size());
            }
            Err(why) => self.waiting_for = why,
        }
    }

    fn announce(&mut self, since: Duration, cx: &mut Context) {
        let Some((request, _)) = &self.played else {
            return self.end(State::Idle, "the robots in service have driven home".into(), cx);
        };
        let is_heard = self.announcement().is_none() || cx.now >= since + ANNOUNCE_TIME;
        let (stage, waiting_for) = match request.source {
            PerceptSource::OtherProgram => (Stage::DealtElsewhere, PERSON_IS_SENSOR),
            _ if !is_heard => (Stage::Announcing { since }, "dealing the board"),
            PerceptSource::Person { .. } => (Stage::PersonAnswers, PERSON_IS_SENSOR),
            PerceptSource::Robot(setup) => {
                let player = self.setup.roles.iter().position(|role| role == WUMPUS_ROBOT);
                let name = player.map_or(WUMPUS_ROBOT, |index| &self.setup.robots[index]);
                let sensor = RobotSensor::new(self.episode, setup, name.into());
                (Stage::RobotSenses(sensor.into()), NO_FIRST_PERCEPT)
            }
            PerceptSource::Puzzle | PerceptSource::Cards => {
                cx.robots.note_start_of(&request.puzzle);
                (Stage::Refereed, "")
            }
        };
        self.stage = stage;
        self.waiting_for = waiting_for.into();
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
        self.act_on_pose_errors(cx);
        match (self.pose_errors.any(), &self.played) {
            (Some(_), _) if self.is_held(cx) => self.stage = Stage::ConfirmingWin { since: cx.now },
            (Some(error), _) if cx.now >= since + WAIT_FOR_REPORTS => {
                self.abort(error.text().into(), cx);
            }
            (None, Some((_, referee))) => self.end(State::Won, referee.verdict().reason, cx),
            _ => {}
        }
    }
}
