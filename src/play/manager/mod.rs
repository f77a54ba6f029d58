//! The game manager owns the floor: the phase of the game, every request, and the table of robots.
//!
//! ```text
//! Idle ──new game──► Checking ──► Placing ──► Playing ──► Over ──new game──► Checking
//!                       └────────────┴───────────┴── abort, or a fault ──► Over
//! ```

mod game;
mod permissions;
mod request;
mod revision;
mod steps;
mod suspicions;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::time::Duration;

use self::game::{Context, Game};
use self::permissions::Permissions;
pub(crate) use self::request::{GameRequest, Request};
use self::revision::{Revision, Situation};
use super::referee::{CollisionCheck, Options, Referee};
use super::setup::RobotTable;
use crate::games::grid::PoseInTiles;
use crate::protocol::reasons::{ABORTED, ABORTED_BY_PERSON};
use crate::protocol::{
    FloorState, Message, Phase, RobotState, SETUP_BIT, SharedControl, State, Verdict,
};

const REPEAT_PERIOD: Duration = Duration::from_millis(400);
/// How long the agent gets to receive a game's ending, before the next game starts.
const WAIT_FOR_AGENT: Duration = Duration::from_secs(2);

#[derive(Debug)]
#[cfg_attr(not(feature = "ros"), allow(dead_code))]
pub(crate) enum Input {
    /// A message of the agent or of a driver, or another node's `control`.
    Message(Message),
    /// `robot` is the robot's own name, not its role.
    TruePose {
        robot: String,
        pose: PoseInTiles,
    },
    /// A game that the node's parameters call for. It waits for its robots, where a request would
    /// be refused, and until they set off any requested game replaces it.
    ScheduledGame(GameRequest),
    /// Each request gets one [`Output::Reply`], or one [`Output::Anchor`].
    Request {
        request: Request,
        /// The revision that the sender saw.
        seen: Option<u64>,
        /// In nanoseconds since 1970.
        wall_time: u64,
    },
    /// These robots' drivers have answered [`Output::Anchor`].
    Anchored(Vec<String>),
    /// Why no game may begin yet, such as a recorder that is not listening. `None` once one may.
    Blocker(Option<&'static str>),
    /// The process is ending, for this reason.
    Shutdown(String),
    Tick,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Output {
    Message(Message),
    Reply(Result<String, String>),
    /// Call `anchor` on these robots' drivers, and answer with [`Input::Anchored`].
    Anchor(Vec<String>),
    /// The game is over. The next game may start, unless a person must first see to the robots.
    GameOver {
        verdict: Verdict,
        needs_person: bool,
    },
}

/// Whether [`Output::GameOver`] has been given for the current game.
#[derive(Clone, Copy)]
enum EndReport {
    NotOver,
    Due(Duration),
    Given,
}

/// A [state machine](crate#state-machines) that needs at least ten ticks a second.
pub(crate) struct GameManager {
    options: Options,
    robots: RobotTable,
    control: SharedControl,
    collisions: CollisionCheck,
    game: Option<Game>,
    is_scheduled: bool,
    /// The episode that the agent is playing, which may be an operator's.
    agent_episode: Option<u32>,
    agent_has_ended: bool,
    end_report: EndReport,
    blocker: Option<&'static str>,
    is_anchoring: bool,
    robot_changes: u64,
    revision: Revision,
    /// The revision and the verdict that were published last.
    published: Option<(u64, Option<Verdict>)>,
    repeat_due: Duration,
    now: Duration,
    messages: VecDeque<Message>,
    /// These follow `messages`, so that a reply never overtakes the pause that it reports.
    events: VecDeque<Output>,
}

#[cfg_attr(not(feature = "ros"), allow(dead_code))]
impl GameManager {
    /// `robot_diameter` is in tiles: robots whose true poses are closer than that touch.
    /// `first_revision` must be above every revision of an earlier manager.
    pub(crate) fn new(
        options: Options,
        robots: RobotTable,
        robot_diameter: f64,
        first_revision: u64,
    ) -> Self {
        Self {
            options,
            robots,
            control: SharedControl::default(),
            collisions: CollisionCheck::new(robot_diameter),
            game: None,
            is_scheduled: false,
            agent_episode: None,
            agent_has_ended: false,
            end_report: EndReport::NotOver,
            blocker: None,
            is_anchoring: false,
            robot_changes: 0,
            revision: Revision::new(first_revision),
            published: None,
            repeat_due: Duration::ZERO,
            now: Duration::ZERO,
            messages: VecDeque::new(),
            events: VecDeque::new(),
        }
    }

    pub(crate) fn handle_input(&mut self, now: Duration, input: Input) {
        self.now = now;
        // A new game waits for its first tick, which may deal it at once.
        let mut may_publish = matches!(input, Input::Tick);
        match input {
            Input::Message(message) => self.handle_message(message),
            Input::TruePose { robot, pose } => {
                match self.collisions.record_and_check(&robot, pose) {
                    Some(collision) => self.abort(collision),
                    None => self.with_game(|game, cx| game.handle_true_pose(&robot, pose, cx)),
                }
            }
            Input::ScheduledGame(request) => self.schedule(request),
            Input::Request { request, seen, wall_time } => {
                may_publish = !matches!(request, Request::NewGame(_));
                let checked = seen.map_or(Ok(()), |seen| self.revision.check(&request, seen));
                let answer = match checked.and_then(|()| self.check(&request)) {
                    Ok(()) => self.grant(request, wall_time),
                    Err(why) => Output::Reply(Err(why)),
                };
                self.events.push_back(answer);
            }
            Input::Anchored(names) => {
                names.iter().for_each(|name| self.robots.note_anchored(now, name));
                self.with_game(|game, _| game.check_again(now));
                self.is_anchoring = false;
                self.robot_changes += 1;
            }
            Input::Blocker(blocker) => self.blocker = blocker,
            Input::Shutdown(cause) => self.abort(format!("the referee has ended: {cause}")),
            Input::Tick => {
                let anchoring = self.is_anchoring.then_some("the robots are being anchored");
                let blocker = self.blocker.or(anchoring);
                self.with_game(|game, cx| game.tick(blocker, cx));
            }
        }
        self.report(may_publish);
    }

    pub(crate) fn poll_output(&mut self) -> Option<Output> {
        self.messages.pop_front().map(Output::Message).or_else(|| self.events.pop_front())
    }

    pub(crate) fn robots(&self) -> &RobotTable {
        &self.robots
    }

    pub(crate) fn referee(&self) -> Option<&Referee> {
        self.game.as_ref()?.played.as_ref().map(|(_, referee)| referee)
    }

    pub(crate) fn roll_call(&self, now: Duration) -> Result<String, String> {
        self.robots.roll_call(now, self.control.is_paused())
    }

    /// Refuses, if any new game would be refused now.
    pub(crate) fn check_free(&self) -> Result<(), String> {
        self.permissions().check_free()
    }

    pub(crate) fn phase(&self) -> Phase {
        self.game.as_ref().map_or(Phase::Idle, Game::phase)
    }

    fn permissions(&self) -> Permissions<'_> {
        Permissions {
            now: self.now,
            phase: self.phase(),
            robots: &self.robots,
            has_robots: !self.options.acknowledge,
            is_scheduled: self.is_scheduled,
            is_anchoring: self.is_anchoring,
            has_step: self.game.as_ref().and_then(Game::next_step).is_some(),
        }
    }

    fn check(&mut self, request: &Request) -> Result<(), String> {
        if let Request::NewGame(request) = request {
            self.robots.expect_robots_of(&request.puzzle);
        }
        self.permissions().check(request)
    }

    fn grant(&mut self, request: Request, wall_time: u64) -> Output {
        let reply = match request {
            Request::NewGame(request) => {
                self.start_game(request);
                String::new()
            }
            Request::GoHome(episode) => {
                self.start(Game::drive_home(self.now, episode));
                "the robots are going home".into()
            }
            Request::Pause => {
                self.control.set_paused(wall_time, true);
                "paused".into()
            }
            Request::Resume => {
                self.control.set_paused(wall_time, false);
                "resumed".into()
            }
            Request::Step => {
                let (episode, step) = self.next_step();
                self.control.pause_after(wall_time, episode, step);
                format!("pausing after step {step}")
            }
            Request::Abort => {
                self.abort(ABORTED_BY_PERSON.into());
                // The pause may be holding somebody else's game too, which must not go on.
                let busy = self.robots.fresh_reports(self.now).filter(|report| report.step != 0);
                for episode in busy.map(|report| report.episode).chain(self.agent_episode) {
                    self.control.end(episode);
                }
                self.control.set_paused(wall_time, false);
                "aborted".into()
            }
            Request::Anchor(robot) => {
                self.is_anchoring = true;
                let all = || self.permissions().robots_to_anchor();
                return Output::Anchor(robot.map_or_else(all, |name| vec![name]));
            }
            Request::SetDuty(name, duty) => {
                self.robots.set_duty(&name, duty);
                self.robot_changes += 1;
                format!("{name} is {duty}")
            }
        };
        Output::Reply(Ok(reply))
    }

    fn schedule(&mut self, request: GameRequest) {
        self.robots.expect_robots_of(&request.puzzle);
        let refusal = self.permissions().check_puzzle(&request);
        self.start_game(request);
        self.is_scheduled = true;
        if let Err((state, reason)) = refusal {
            self.with_game(|game, cx| game.end(state, reason, cx));
        }
    }

    fn start_game(&mut self, request: GameRequest) {
        self.start(Game::new(self.now, request, self.options));
        // Each game has its own noise, as it has its own seed.
        self.options.sensors.seed = self.options.sensors.seed.wrapping_add(1);
    }

    fn start(&mut self, game: Game) {
        if !matches!(self.phase(), Phase::Idle | Phase::Over) {
            self.abort("a new game has replaced it".into());
            self.publish();
        }
        self.game = Some(game);
        (self.is_scheduled, self.agent_has_ended) = (false, false);
        self.end_report = EndReport::NotOver;
    }

    fn abort(&mut self, reason: String) {
        self.with_game(|game, cx| game.abort(reason, cx));
    }

    fn handle_message(&mut self, message: Message) {
        let episode = self.game.as_ref().map(|game| game.episode);
        match &message {
            Message::Control(control) => {
                self.control.merge(control);
                let has_ended =
                    |own| self.control.has_ended(own) || self.control.has_ended(own | SETUP_BIT);
                if episode.is_some_and(has_ended) {
                    self.abort(ABORTED.into());
                }
            }
            Message::RobotState(report) => {
                self.end_abandoned_game(report);
                self.robots.record_state(self.now, report.clone());
            }
            Message::Status(status) => {
                self.agent_episode = (status.state == State::Playing).then_some(status.episode);
                self.agent_has_ended |= Some(status.episode) == episode && status.state.is_final();
            }
            _ => {}
        }
        self.with_game(|game, cx| game.handle_message(message, cx));
    }

    /// A robot that holds a command of an earlier referee's game would wait for ever.
    fn end_abandoned_game(&mut self, report: &RobotState) {
        let own = self.game.as_ref().map(|game| game.episode);
        let is_foreign = report.step != 0 && Some(report.episode & !SETUP_BIT) != own;
        // Only a referee drives a set-up. Any other game may be an operator's, and gives way only
        // to a new game.
        let is_setup = report.episode & SETUP_BIT != 0;
        let is_in_the_way =
            self.phase() == Phase::Checking && self.robots.get(&report.robot).is_some();
        let is_held = !report.hold.is_empty() && !report.stopped && !self.control.is_paused();
        if is_foreign && is_held && (is_setup || is_in_the_way) {
            self.control.end(report.episode);
        }
    }

    fn with_game(&mut self, act: impl FnOnce(&mut Game, &mut Context)) {
        let Self { now, robots, control, messages: outbox, game, .. } = self;
        if let Some(game) = game {
            act(game, &mut Context { now: *now, robots, control, outbox });
        }
    }

    fn next_step(&self) -> (u32, u32) {
        self.game.as_ref().and_then(Game::next_step).unwrap_or_default()
    }

    /// Tells the other nodes what has changed, and the host that a game is over.
    fn report(&mut self, may_publish: bool) {
        self.revision.update(Situation {
            episode: self.game.as_ref().map_or(0, |game| game.episode),
            phase: self.phase(),
            pause_revision: self.control.revision(),
            robot_changes: self.robot_changes,
        });
        if self.phase() == Phase::Over && matches!(self.end_report, EndReport::NotOver) {
            self.end_report = EndReport::Due(self.now + WAIT_FOR_AGENT);
            self.publish();
        }
        if !may_publish {
            return;
        }
        if self.now >= self.repeat_due || self.published != Some(self.news()) {
            self.publish();
        }
        if let (EndReport::Due(due), Some(game)) = (self.end_report, &self.game)
            && (self.agent_has_ended || !game.has_dealt() || self.now >= due)
        {
            self.end_report = EndReport::Given;
            self.events.extend(game.verdict().map(|verdict| {
                let is_lost = matches!(verdict.state, State::Fault | State::Died)
                    || !game.has_dealt() && verdict.state == State::Unsolvable;
                Output::GameOver { verdict, needs_person: is_lost && !self.options.acknowledge }
            }));
        }
    }

    /// What is published as soon as it changes.
    fn news(&self) -> (u64, Option<Verdict>) {
        // With no robot there are thousands of steps a second, too many to publish a verdict for
        // each.
        let brief = |verdict: Verdict| {
            let step = if self.options.acknowledge { 0 } else { verdict.step };
            Verdict { step, score: 0, ..verdict }
        };
        (self.revision.number, self.game.as_ref().and_then(Game::verdict).map(brief))
    }

    fn publish(&mut self) {
        (self.published, self.repeat_due) = (Some(self.news()), self.now + REPEAT_PERIOD);
        let game = self.game.as_ref();
        self.messages.extend(game.and_then(Game::announcement).cloned().map(Message::GameSetup));
        self.messages.extend(game.and_then(Game::verdict).map(Message::Verdict));
        self.messages.extend(self.control.message().map(Message::Control));
        self.messages.push_back(Message::FloorState(self.floor_state()));
    }

    pub(crate) fn floor_state(&self) -> FloorState {
        let (game, paused) = (self.game.as_ref(), self.control.is_paused());
        let mut robots = self.robots.describe(self.now, paused);
        for robot in &mut robots {
            let role = game.and_then(|game| game.role_of(&robot.name, &self.robots));
            robot.role = role.unwrap_or_default().into();
        }
        let (outcome, reason) = match game {
            Some(Game { outcome: Some(outcome), .. }) => outcome.clone(),
            Some(game) => (State::Idle, game.misfit_text().unwrap_or(&game.waiting_for).into()),
            None => Default::default(),
        };
        let (step_episode, last_step) = self.next_step();
        FloorState {
            revision: self.revision.number,
            phase: self.phase(),
            episode: game.map_or(0, |game| game.episode),
            outcome,
            reason,
            paused,
            stopped: self.robots.fresh_reports(self.now).any(|report| report.stopped),
            allowed: self.permissions().allowed(),
            step_episode,
            last_step,
            width: self.robots.floor().map_or(0, |floor| floor.width),
            height: self.robots.floor().map_or(0, |floor| floor.height),
            robots,
        }
    }
}
