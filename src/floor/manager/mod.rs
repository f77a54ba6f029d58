//! The game manager owns the floor: the phase of the game, every request, and the table of robots.
//!
//! ```text
//! Idle ──new game──► Checking ──► Placing ──► Playing ──► Over ──new game──► Checking
//!                       └────────────┴───────────┴── abort, or a fault ──► Over
//! ```

mod game;
mod permissions;
mod person;
mod request;
mod revision;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use womper_core::games::grid::PoseInTiles;
use womper_core::games::wumpus::{Strategy, World};
use womper_core::protocol::reasons::{ABORTED, ABORTED_BY_PERSON};
use womper_core::protocol::{
    AgentSettings, FloorState, Message, Phase, RobotHealth, RobotState, SETUP_BIT, SharedControl,
    State, Verdict,
};
use womper_core::referee::{CollisionCheck, Options, Referee};

use self::game::{Context, Game};
use self::permissions::Permissions;
pub use self::request::{GameRequest, PerceptSource, Request};
use self::revision::{Revision, Situation};
use crate::operator::{self, Operator, Preparation};
use crate::setup::{Duties, RobotTable};

const REPEAT_PERIOD: Duration = Duration::from_millis(400);
/// How long the agent gets to receive a game's ending, before the next game starts.
const WAIT_FOR_AGENT: Duration = Duration::from_secs(2);

#[derive(Debug)]
pub enum Input {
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
    },
    /// What the last manager was told to [store](Output::Store), or `None` if that is unknown.
    Restore(Option<Duties>),
    /// These robots' drivers have answered [`Output::Anchor`].
    Anchored(Vec<String>),
    /// What a new picture shows. Give each one while the manager
    /// [is reading the cards](GameManager::is_reading_cards).
    Cards(Result<World, String>),
    /// What [`Output::Prepare`] has made.
    Strategy(Arc<Strategy>),
    /// Why no game may begin yet, such as a recorder that is not listening. `None` once one may.
    Blocker(Option<&'static str>),
    /// The process is ending, for this reason.
    Shutdown(String),
    Tick,
}

#[derive(Debug, PartialEq)]
pub enum Output {
    Message(Message),
    Reply(Result<String, String>),
    /// Store this for the next manager. It comes before the reply to the request that changed it.
    Store(Duties),
    /// Call `anchor` on these robots' drivers, and answer with [`Input::Anchored`].
    Anchor(Vec<String>),
    /// Call `check_motion` on these drivers, one after another.
    CheckMotion(Vec<RobotHealth>),
    /// Run this on any thread, and answer with [`Input::Strategy`].
    Prepare(Preparation),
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

/// What is published as soon as it changes.
#[derive(PartialEq)]
struct News {
    revision: u64,
    verdict: Option<Verdict>,
    question: u32,
    is_world_shown: bool,
}

/// A [state machine](womper_core#state-machines) that needs at least ten ticks a second.
pub struct GameManager {
    options: Options,
    robots: RobotTable,
    control: SharedControl,
    collisions: CollisionCheck,
    game: Option<Game>,
    is_scheduled: bool,
    /// The episode that the agent is playing, which may be an operator's.
    agent_episode: Option<u32>,
    agent_has_ended: bool,
    agent_settings: Option<AgentSettings>,
    /// The policy with which the agent plays a game that names none.
    usual_policy: Option<String>,
    end_report: EndReport,
    blocker: Option<&'static str>,
    is_anchoring: bool,
    robot_changes: u64,
    stored_duties: Duties,
    games_won: u32,
    revision: Revision,
    published: Option<News>,
    repeat_due: Duration,
    started: Option<Duration>,
    now: Duration,
    messages: VecDeque<Message>,
    /// These follow `messages`, so that a reply never overtakes the pause that it reports.
    events: VecDeque<Output>,
}

impl GameManager {
    /// `robot_diameter` is in tiles: robots whose true poses are closer than that touch.
    /// `id` is random, and new at each start.
    pub fn new(options: Options, robots: RobotTable, robot_diameter: f64, id: u64) -> Self {
        Self {
            options,
            robots,
            control: SharedControl::new(id),
            collisions: CollisionCheck::new(robot_diameter),
            game: None,
            is_scheduled: false,
            agent_episode: None,
            agent_has_ended: false,
            agent_settings: None,
            usual_policy: None,
            end_report: EndReport::NotOver,
            blocker: None,
            is_anchoring: false,
            robot_changes: 0,
            stored_duties: Duties::new(),
            games_won: 0,
            revision: Revision::new(id),
            published: None,
            repeat_due: Duration::ZERO,
            started: None,
            now: Duration::ZERO,
            messages: VecDeque::new(),
            events: VecDeque::new(),
        }
    }

    pub fn handle_input(&mut self, now: Duration, input: Input) {
        self.now = now;
        self.started.get_or_insert(now);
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
            Input::Request { request, seen } => {
                let is_new_game = matches!(request, Request::NewGame(_));
                may_publish = !is_new_game;
                let checked = seen.map_or(Ok(()), |seen| self.revision.check(&request, seen));
                // Of two games asked for at once, the second is told that one is under way.
                let checked = if is_new_game { self.check_free().and(checked) } else { checked };
                let answer = match checked.and_then(|()| self.check(&request)) {
                    Ok(()) => self.grant(request),
                    Err(why) => Output::Reply(Err(why)),
                };
                self.store_duties();
                self.events.push_back(answer);
            }
            Input::Restore(duties) => self.robots.restore_duties(duties),
            Input::Anchored(names) => {
                names.iter().for_each(|name| self.robots.note_anchored(now, name));
                self.with_game(|game, _| game.check_again(now));
                self.is_anchoring = false;
                self.robot_changes += 1;
            }
            Input::Cards(reading) => self.with_game(|game, _| game.handle_cards(now, reading)),
            Input::Strategy(strategy) => {
                self.with_game(|game, cx| {
                    game.feed_operator(operator::Input::Strategy(strategy), cx)
                });
            }
            Input::Blocker(blocker) => self.blocker = blocker,
            Input::Shutdown(cause) => self.abort(format!("the referee has ended: {cause}")),
            Input::Tick => {
                let anchoring = self.is_anchoring.then_some("the robots are being anchored");
                let blocker = self.blocker.or(anchoring);
                self.with_game(|game, cx| game.tick(blocker, cx));
            }
        }
        self.store_duties();
        let preparation = self.operator().and_then(Operator::take_preparation);
        self.events.extend(preparation.map(Output::Prepare));
        self.report(may_publish);
    }

    pub fn poll_output(&mut self) -> Option<Output> {
        self.messages.pop_front().map(Output::Message).or_else(|| self.events.pop_front())
    }

    pub fn robots(&self) -> &RobotTable {
        &self.robots
    }

    pub fn referee(&self) -> Option<&Referee> {
        self.game.as_ref()?.referee()
    }

    /// Whether the current game will end with [`Output::GameOver`].
    pub fn is_game_of_series(&self) -> bool {
        self.game.as_ref().is_some_and(Game::is_of_series)
    }

    /// Of the series. A win counts at once, even if a new game cuts short the wait for the agent.
    pub fn games_won(&self) -> u32 {
        self.games_won
    }

    pub fn is_reading_cards(&self) -> bool {
        self.game.as_ref().is_some_and(Game::is_reading_cards)
    }

    /// The current game's commands and percepts so far.
    pub fn played_steps(&self) -> Vec<Message> {
        match self.game.as_ref().filter(|game| game.has_begun()) {
            Some(Game { operator: Some(operator), .. }) => operator.played_steps(),
            game => game.and_then(Game::referee).map(Referee::played_steps).unwrap_or_default(),
        }
    }

    fn operator(&mut self) -> Option<&mut Operator> {
        self.game.as_mut()?.operator.as_mut()
    }

    pub fn roll_call(&self, now: Duration) -> Result<String, String> {
        self.robots.roll_call(now, self.control.is_paused())
    }

    /// Refuses, if any new game would be refused now.
    pub fn check_free(&self) -> Result<(), String> {
        self.permissions().check_free()
    }

    pub fn phase(&self) -> Phase {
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
            usual_policy: self.usual_policy.as_deref(),
            game: self.game.as_ref(),
        }
    }

    fn check(&mut self, request: &Request) -> Result<(), String> {
        match request {
            Request::NewGame(game) if game.needs_robots(false) => {
                // A game that is refused says nothing about which robots there are.
                let before = self.robots.clone();
                self.robots.expect_robots_of(&game.puzzle);
                self.permissions().check(request).inspect_err(|_| self.robots = before)
            }
            Request::Resume | Request::Step => {
                self.permissions().check(request)?;
                self.control
                    .check_informed(self.now.saturating_sub(self.started.unwrap_or_default()))
            }
            _ => self.permissions().check(request),
        }
    }

    fn store_duties(&mut self) {
        let duties = self.robots.duties();
        if duties != self.stored_duties {
            self.stored_duties.clone_from(&duties);
            self.events.push_back(Output::Store(duties));
        }
    }

    fn grant(&mut self, request: Request) -> Output {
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
                self.control.pause();
                "paused".into()
            }
            Request::Resume => {
                self.control.resume();
                "resumed".into()
            }
            Request::Step => {
                let (episode, step) = self.next_step();
                self.control.pause_after(episode, step);
                format!("pausing after step {step}")
            }
            Request::Abort => {
                self.abort(ABORTED_BY_PERSON.into());
                // The pause may be holding somebody else's game too, which must not go on.
                let busy = self.robots.fresh_reports(self.now).filter(|report| report.step != 0);
                for episode in busy.map(|report| report.episode).chain(self.agent_episode) {
                    self.control.end(episode);
                }
                self.control.resume();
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
            Request::CheckMotion => {
                let robots = self.robots.healths(self.now).cloned().collect();
                self.events.push_back(Output::CheckMotion(robots));
                self.robot_changes += 1;
                "each robot in turn now turns and drives a little".into()
            }
            Request::ShowWorld(is_shown) => {
                self.with_game(|game, _| game.is_world_shown = is_shown);
                String::new()
            }
            Request::Answer { text, .. } => {
                if let Some(Err(why)) = self.operator().map(|it| person::answer(it, &text)) {
                    return Output::Reply(Err(why));
                }
                self.with_game(|game, cx| game.feed_operator(operator::Input::Tick, cx));
                String::new()
            }
            Request::TakeBack(episode) => {
                self.take_back(episode);
                "taken back: put the robot where the board now shows it".into()
            }
        };
        Output::Reply(Ok(reply))
    }

    fn take_back(&mut self, episode: u32) {
        // The old game is dropped with no ending, since to the person it goes on.
        if let Some(Game { played: Some((request, _)), operator: Some(old), .. }) = self.game.take()
        {
            self.start_game(GameRequest { episode, ..request });
            self.with_game(|game, _| game.operator = old.without_last_answer(episode));
        }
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
        let has_robots = self.permissions().drives_robots_for(&request);
        self.start(Game::new(self.now, request, self.options, has_robots, self.agent_settings));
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
                let request = self.game.as_ref().and_then(|game| game.played.as_ref());
                let names_none = request
                    .is_some_and(|(it, _)| it.episode == status.episode && it.policy.is_empty());
                if names_none || status.state == State::Idle {
                    self.usual_policy = Some(status.policy.clone());
                }
            }
            Message::RobotHealth(health) => self.robots.record_health(health.clone()),
            Message::AgentSettings(settings) => self.agent_settings = Some(*settings),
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
        let operator = self.game.as_ref().and_then(|game| game.operator.as_ref());
        self.revision.update(Situation {
            episode: self.game.as_ref().map_or(0, |game| game.episode),
            phase: self.phase(),
            pause_revision: self.control.revision(),
            robot_changes: self.robot_changes,
            answers: operator.map_or(0, Operator::answer_count),
        });
        if self.phase() == Phase::Over && matches!(self.end_report, EndReport::NotOver) {
            self.end_report = EndReport::Due(self.now + WAIT_FOR_AGENT);
            let is_won = |game: &Game| matches!(game.outcome, Some((State::Won, _)));
            self.games_won +=
                u32::from(self.is_game_of_series() && self.game.as_ref().is_some_and(is_won));
            self.publish();
        }
        if !may_publish {
            return;
        }
        if self.now >= self.repeat_due || self.published != Some(self.news()) {
            self.publish();
        }
        if let (EndReport::Due(due), Some(game)) = (self.end_report, &self.game)
            && (self.agent_has_ended || !game.is_refereed() || self.now >= due)
        {
            self.end_report = EndReport::Given;
            self.events.extend(game.verdict().filter(|_| game.is_of_series()).map(|verdict| {
                let is_lost = matches!(verdict.state, State::Fault | State::Died)
                    || !game.is_refereed() && verdict.state == State::Unsolvable;
                Output::GameOver { verdict, needs_person: is_lost && !self.options.acknowledge }
            }));
        }
    }

    fn news(&self) -> News {
        // With no robot there are thousands of steps a second, too many to publish a verdict for
        // each.
        let brief = |verdict: Verdict| {
            let step = if self.options.acknowledge { 0 } else { verdict.step };
            Verdict { step, score: 0, ..verdict }
        };
        let game = self.game.as_ref();
        News {
            revision: self.revision.number,
            verdict: game.and_then(Game::verdict).map(brief),
            question: game.map_or(0, |game| game.question().number),
            is_world_shown: game.is_some_and(|game| game.is_world_shown),
        }
    }

    fn publish(&mut self) {
        (self.published, self.repeat_due) = (Some(self.news()), self.now + REPEAT_PERIOD);
        let game = self.game.as_ref();
        self.messages.extend(game.and_then(Game::announcement).cloned().map(Message::GameSetup));
        self.messages.extend(game.and_then(Game::next_board).map(Message::NextBoard));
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
            Some(game) => (State::Idle, game.hindrance().into()),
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
            world_shown: game.is_some_and(|game| game.is_world_shown),
            question: game.map(Game::question).unwrap_or_default(),
        }
    }
}
