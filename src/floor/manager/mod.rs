//! The game manager owns the floor: the phase of the game, every request, and the table of robots.
//!
//! ```text
//! Idle ──new game──► Checking ──► Placing ──► Playing ──► Over ──new game──► Checking
//!                       └────────────┴───────────┴── abort, or a fault ──► Over
//! ```

mod game;
mod grant;
mod io;
mod permissions;
mod person;
mod report;
mod request;
mod revision;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::time::Duration;

use womper_core::protocol::reasons::ABORTED;
use womper_core::protocol::{
    AgentSettings, FloorState, Message, Phase, RobotState, SETUP_BIT, SharedControl, State, Verdict,
};
use womper_core::referee::{CollisionCheck, Options, Referee};

use self::game::{Context, Game};
pub use self::io::{Input, Output};
pub use self::request::{GameRequest, PerceptSource, Request};
use self::revision::{Revision, Situation};
use crate::operator::Operator;
use crate::setup::{Duties, RobotTable};

/// How long the agent gets to receive a game's ending, before the next game starts.
const WAIT_FOR_AGENT: Duration = Duration::from_secs(2);

/// Whether [`Output::GameOver`] has been given for the current game.
#[derive(Clone, Copy, Default)]
enum EndReport {
    #[default]
    NotOver,
    Due(Duration),
    Given,
}

/// A [state machine](womper_core#state-machines).
#[derive(Default)]
pub struct GameManager {
    options: Options,
    robots: RobotTable,
    control: SharedControl,
    collisions: CollisionCheck,
    game: Option<Game>,
    /// Nobody has asked for the current game: it follows from the node's parameters.
    is_scheduled: bool,
    /// The episode that the agent is playing, which another program may have dealt.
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
    /// The summary of what was last published.
    published: Option<(FloorState, Option<Verdict>)>,
    /// An input has come since the last tick, which may let the game move on.
    needs_tick: bool,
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
        let (control, revision) = (SharedControl::new(id), Revision::new(id));
        let collisions = CollisionCheck::new(robot_diameter);
        Self { options, robots, control, collisions, revision, ..Self::default() }
    }

    pub fn handle_input(&mut self, now: Duration, input: Input) {
        // Moving the time on would pass over a repeat that has just come due.
        if matches!(input, Input::Blocker(blocker) if blocker == self.blocker) {
            return;
        }
        self.now = now;
        self.started.get_or_insert(now);
        let may_publish = match &input {
            // A new game waits for its first tick, which may deal it at once.
            Input::Request { request, .. } => !matches!(request, Request::NewGame(_)),
            Input::Tick => true,
            _ => false,
        };
        self.needs_tick = !matches!(input, Input::Tick);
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
                let answer = self.answer(request, seen);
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
            Input::Blocker(blocker) => self.blocker = blocker,
            Input::Shutdown(cause) => self.abort(format!("the referee has ended: {cause}")),
            Input::Tick => {
                let anchoring = self.is_anchoring.then_some("the robots are being anchored");
                let blocker = self.blocker.or(anchoring);
                self.with_game(|game, cx| game.tick(blocker, cx));
            }
        }
        self.store_duties();
        self.report(may_publish);
    }

    pub fn poll_output(&mut self) -> Option<Output> {
        self.messages.pop_front().map(Output::Message).or_else(|| self.events.pop_front())
    }

    /// An idle manager wants one tick a second, and one after each batch of other inputs.
    pub fn next_tick(&self) -> Duration {
        if self.needs_tick {
            return self.now;
        }
        let game_due = self.game.as_ref().and_then(|game| game.next_tick(self.now));
        let end_due = if let EndReport::Due(due) = self.end_report { Some(due) } else { None };
        game_due.into_iter().chain(end_due).fold(self.repeat_due, Duration::min)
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
        self.game.as_ref().map(Game::played_steps).unwrap_or_default()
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

    fn is_under_way(&self) -> bool {
        !matches!(self.phase(), Phase::Idle | Phase::Over)
    }

    fn store_duties(&mut self) {
        let duties = self.robots.duties();
        if duties != self.stored_duties {
            self.stored_duties.clone_from(&duties);
            self.events.push_back(Output::Store(duties));
        }
    }

    fn schedule(&mut self, request: GameRequest) {
        self.robots.expect_robots_of(&request.puzzle);
        let refusal = self.permissions().check_puzzle(&request);
        self.start_game(request);
        self.is_scheduled = true;
        if let Err(outcome) = refusal {
            self.with_game(|game, cx| game.end(outcome.state, outcome.reason, cx));
        }
    }

    fn start_game(&mut self, request: GameRequest) {
        let has_robots = self.permissions().drives_robots_for(&request);
        self.start(Game::new(self.now, request, self.options, has_robots, self.agent_settings));
        // Each game has its own noise, as it has its own seed.
        self.options.sensors.seed = self.options.sensors.seed.wrapping_add(1);
    }

    fn start(&mut self, game: Game) {
        if self.is_under_way() {
            self.abort("a new game has replaced it".into());
            self.publish();
        }
        self.game = Some(game);
        self.is_scheduled = false;
        self.agent_has_ended = false;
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
        // Only a referee drives a set-up. Any other game may be another program's, and gives way
        // only to a new game.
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
            let is_won = |game: &Game| game.has_ended_as(State::Won);
            self.games_won +=
                u32::from(self.is_game_of_series() && self.game.as_ref().is_some_and(is_won));
            self.publish();
        }
        if !may_publish {
            return;
        }
        self.publish_if_due();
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
}
