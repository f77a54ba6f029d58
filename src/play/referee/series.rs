//! One game after another, each with its set-up: all of `referee_node` that is not ROS.

use std::collections::VecDeque;
use std::time::Duration;

use super::preparation::{Preparation, Readiness};
use super::request::Deal;
use super::true_poses::Contacts;
use super::{Input as GameInput, Options, Referee};
use crate::games::grid::PoseInTiles;
use crate::play::setup::RollCall;
use crate::protocol::{GameSetup, Message, SharedControl, State, Verdict};

const VERDICT_PERIOD: Duration = Duration::from_millis(400);
/// How long the agent gets to hear how a game ended, before the next one replaces it.
const WAIT_FOR_AGENT: Duration = Duration::from_secs(2);

#[derive(Debug)]
pub(crate) enum Input {
    /// A command, a result, a robot's state, the agent's status or another node's `control`.
    Message(Message),
    /// `robot` is its own name, not its role.
    TruePose {
        robot: String,
        pose: PoseInTiles,
    },
    /// Ends any game that is under way.
    Deal(Deal),
    /// The process is ending, for this reason.
    Shutdown(String),
    Tick,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Output {
    Message(Message),
    /// The game is over. Unless it `needs_person` to see to the robots, the next may be dealt.
    GameOver {
        verdict: Verdict,
        needs_person: bool,
    },
}

struct Game {
    /// It still answers repeats once the game is over.
    referee: Referee,
    /// `None` once the board is dealt.
    preparation: Option<Preparation>,
    setup: Option<GameSetup>,
    /// When to report the game as over, if it is and that has not been done.
    report_due: Option<Duration>,
    agent_has_ended: bool,
}

/// A [state machine](crate#state-machines). It needs a tick at least ten times a second.
#[derive(Default)]
pub(crate) struct Series {
    pub roll: RollCall,
    options: Options,
    game: Option<Game>,
    contacts: Contacts,
    control: SharedControl,
    published: Option<Verdict>,
    repeat_due: Duration,
    outbox: VecDeque<Output>,
}

impl Series {
    /// `robot_diameter` is in tiles: robots whose true poses are closer than that touch.
    pub(crate) fn new(options: Options, roll: RollCall, robot_diameter: f64) -> Self {
        Self { options, roll, contacts: Contacts::new(robot_diameter), ..Self::default() }
    }

    pub(crate) fn handle_input(&mut self, now: Duration, input: Input) {
        match input {
            Input::Message(message) => self.hear(now, message),
            Input::TruePose { robot, pose } => self.take_true_pose(now, robot, pose),
            Input::Deal(deal) => {
                self.abort(now, "a new game has replaced it".into());
                self.roll.expect_robots_of(&deal.puzzle);
                self.game = Some(Game {
                    referee: Referee::new(deal.episode, deal.puzzle.clone(), self.options),
                    preparation: Some(Preparation::new(now, deal, !self.options.acknowledge)),
                    setup: None,
                    report_due: None,
                    agent_has_ended: false,
                });
                // Each game has its own noise, as it has its own seed.
                self.options.sensors.seed = self.options.sensors.seed.wrapping_add(1);
            }
            Input::Shutdown(cause) => self.abort(now, format!("the referee has ended: {cause}")),
            Input::Tick => self.tick(now),
        }
    }

    pub(crate) fn poll_output(&mut self) -> Option<Output> {
        self.outbox.pop_front()
    }

    pub(crate) fn referee(&self) -> Option<&Referee> {
        self.game.as_ref().map(|game| &game.referee)
    }

    /// Whether robots are playing a game, or driving to one.
    pub(crate) fn has_robots_at_work(&self) -> bool {
        let game =
            self.game.as_ref().filter(|game| !game.referee.is_over() && !game.agent_has_ended);
        !self.options.acknowledge
            && game.is_some_and(|game| game.preparation.as_ref().is_none_or(Preparation::has_begun))
    }

    fn hear(&mut self, now: Duration, message: Message) {
        match (message, &mut self.game) {
            (Message::RobotState(state), _) => self.roll.hear(now, state),
            (Message::Control(control), game) => {
                self.control.merge(&control);
                if game.as_ref().is_some_and(|game| self.control.has_ended(game.referee.episode()))
                {
                    self.abort(now, "the game was aborted".into());
                }
            }
            (message, Some(game)) => {
                if let Message::Status(status) = &message {
                    game.agent_has_ended |=
                        status.episode == game.referee.episode() && status.state.is_final();
                }
                match (&mut game.preparation, message) {
                    (Some(preparation), Message::Result(result)) => preparation.hear(&result),
                    (Some(_), _) => {}
                    (None, message) => self.feed(now, GameInput::Message(message)),
                }
            }
            (_, None) => {}
        }
    }

    fn take_true_pose(&mut self, now: Duration, robot: String, pose: PoseInTiles) {
        if let Some(contact) = self.contacts.take(&robot, pose) {
            return self.abort(now, contact);
        }
        let Some(game) = self.game.as_ref().filter(|game| game.preparation.is_none()) else {
            return;
        };
        let role = match game.setup.as_ref().filter(|setup| !setup.roles.is_empty()) {
            Some(setup) => {
                setup.robots.iter().position(|own| *own == robot).map(|at| setup.roles[at].clone())
            }
            None => Some(robot),
        };
        if let Some(robot) = role {
            self.feed(now, GameInput::TruePose { robot, pose });
        }
    }

    fn tick(&mut self, now: Duration) {
        let waiting_for = self.prepare(now);
        let Some(game) = &mut self.game else { return };
        let mut verdict = game.referee.verdict();
        if let Some(reason) = &waiting_for {
            (verdict.state, verdict.reason) = (State::Idle, reason.clone());
        }
        let is_due =
            |due: &mut Duration| game.agent_has_ended || game.preparation.is_some() || now >= *due;
        let is_reported = game.report_due.take_if(is_due).is_some();
        // With no robot there are thousands of steps a second, and nobody needs each.
        let step = |verdict: &Verdict| if self.options.acknowledge { 0 } else { verdict.step };
        let gist = |verdict: &Verdict| {
            (verdict.episode, verdict.state, verdict.reason.clone(), step(verdict))
        };
        if now >= self.repeat_due || self.published.as_ref().map(gist) != Some(gist(&verdict)) {
            self.publish(now, verdict.clone());
        }
        if waiting_for.is_none() {
            self.feed(now, GameInput::Tick);
        }
        if is_reported {
            let needs_person =
                matches!(verdict.state, State::Fault | State::Died) && !self.options.acknowledge;
            self.outbox.push_back(Output::GameOver { verdict, needs_person });
        }
    }

    /// Takes the set-up a step further, and says what the game still waits for.
    fn prepare(&mut self, now: Duration) -> Option<String> {
        let game = self.game.as_mut().filter(|game| !game.referee.is_over())?;
        match game.preparation.as_mut()?.advance(now, &self.roll, &self.control) {
            Readiness::Waiting(reason, command) => {
                self.outbox
                    .extend(command.map(|command| Output::Message(Message::SetupCommand(command))));
                Some(reason)
            }
            Readiness::Announcing(setup, reason) => {
                game.setup = Some(setup);
                Some(reason)
            }
            Readiness::Ready => {
                self.roll.note_start_of(&game.preparation.take()?.deal.puzzle);
                None
            }
            Readiness::Failed(reason) => {
                self.abort(now, reason);
                None
            }
        }
    }

    fn abort(&mut self, now: Duration, reason: String) {
        let preparation = self.game.as_ref().and_then(|game| game.preparation.as_ref());
        if let Some(episode) = preparation.and_then(Preparation::driving_episode) {
            self.control.end(episode);
        }
        self.feed(now, GameInput::Abort(reason));
    }

    fn feed(&mut self, now: Duration, input: GameInput) {
        let Some(Game { referee, report_due, .. }) = &mut self.game else { return };
        let was_over = referee.is_over();
        referee.handle_input(now, input);
        self.outbox.extend(std::iter::from_fn(|| referee.poll_output()).map(Output::Message));
        if referee.is_over() && !was_over {
            let verdict = referee.verdict();
            if matches!(verdict.state, State::Fault | State::Died) {
                // This stops a robot that is still moving.
                self.control.end(verdict.episode);
            }
            *report_due = Some(now + WAIT_FOR_AGENT);
            self.publish(now, verdict);
        }
    }

    fn publish(&mut self, now: Duration, verdict: Verdict) {
        (self.published, self.repeat_due) = (Some(verdict.clone()), now + VERDICT_PERIOD);
        let game = self.game.as_ref().filter(|_| !verdict.state.is_final());
        let setup = game.and_then(|game| game.setup.clone()).map(Message::GameSetup);
        let messages =
            [setup, Some(Message::Verdict(verdict)), self.control.message().map(Message::Control)];
        self.outbox.extend(messages.into_iter().flatten().map(Output::Message));
    }
}
