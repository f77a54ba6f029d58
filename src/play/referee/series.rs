//! One game after another, each with its set-up: all of `referee_node` that is not ROS.

use std::collections::VecDeque;
use std::time::Duration;

use super::pre_game::{PreGame, PreGameStatus};
use super::request::GameRequest;
use super::true_poses::CollisionCheck;
use super::{Input as GameInput, Options, Referee};
use crate::games::grid::PoseInTiles;
use crate::play::setup::RollCall;
use crate::protocol::{GameSetup, Message, SharedControl, State, Verdict};

const VERDICT_PERIOD: Duration = Duration::from_millis(400);
/// How long the agent gets to receive a game's ending, before the next game starts.
const WAIT_FOR_AGENT: Duration = Duration::from_secs(2);

#[derive(Debug)]
#[cfg_attr(not(feature = "ros"), allow(dead_code))]
pub(crate) enum Input {
    /// A command, a result, a robot's state, the agent's status or another node's `control`.
    Message(Message),
    /// `robot` is the robot's own name, not its role.
    TruePose {
        robot: String,
        pose: PoseInTiles,
    },
    /// Ends any game that is under way.
    NewGame(GameRequest),
    /// The process is ending, for this reason.
    Shutdown(String),
    Tick,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Output {
    Message(Message),
    /// The game is over. The next game may start, unless a person must first see to the robots.
    GameOver {
        verdict: Verdict,
        needs_person: bool,
    },
}

struct Game {
    /// Kept after the game ends, to answer repeated commands.
    referee: Referee,
    /// `None` once the board has been sent.
    pre_game: Option<PreGame>,
    setup: Option<GameSetup>,
    /// When to report [`Output::GameOver`]. `None` during the game, and after the report.
    report_due: Option<Duration>,
    agent_has_ended: bool,
}

/// Runs one game after another. A [state machine](crate#state-machines) that needs at least ten
/// ticks a second.
#[derive(Default)]
pub(crate) struct Series {
    pub roll: RollCall,
    options: Options,
    game: Option<Game>,
    collisions: CollisionCheck,
    control: SharedControl,
    published: Option<Verdict>,
    repeat_due: Duration,
    outbox: VecDeque<Output>,
}

#[cfg_attr(not(feature = "ros"), allow(dead_code))]
impl Series {
    /// `robot_diameter` is in tiles: robots whose true poses are closer than that touch.
    pub(crate) fn new(options: Options, roll: RollCall, robot_diameter: f64) -> Self {
        Self { options, roll, collisions: CollisionCheck::new(robot_diameter), ..Self::default() }
    }

    pub(crate) fn handle_input(&mut self, now: Duration, input: Input) {
        match input {
            Input::Message(message) => self.handle_message(now, message),
            Input::TruePose { robot, pose } => self.handle_true_pose(now, robot, pose),
            Input::NewGame(request) => {
                self.abort(now, "a new game has replaced it".into());
                self.roll.expect_robots_of(&request.puzzle);
                self.game = Some(Game {
                    referee: Referee::new(request.episode, request.puzzle.clone(), self.options),
                    pre_game: Some(PreGame::new(now, request, !self.options.acknowledge)),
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
            && game.is_some_and(|game| game.pre_game.as_ref().is_none_or(PreGame::has_begun))
    }

    fn handle_message(&mut self, now: Duration, message: Message) {
        match (message, &mut self.game) {
            (Message::RobotState(state), _) => self.roll.record_state(now, state),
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
                match (&mut game.pre_game, message) {
                    (Some(pre_game), Message::Result(result)) => pre_game.handle_result(&result),
                    (Some(_), _) => {}
                    (None, message) => self.feed_referee(now, GameInput::Message(message)),
                }
            }
            (_, None) => {}
        }
    }

    fn handle_true_pose(&mut self, now: Duration, robot: String, pose: PoseInTiles) {
        if let Some(collision) = self.collisions.record_and_check(&robot, pose) {
            return self.abort(now, collision);
        }
        let Some(game) = self.game.as_ref().filter(|game| game.pre_game.is_none()) else {
            return;
        };
        let role = match game.setup.as_ref().filter(|setup| !setup.roles.is_empty()) {
            Some(setup) => {
                setup.robots.iter().position(|own| *own == robot).map(|at| setup.roles[at].clone())
            }
            None => Some(robot),
        };
        if let Some(robot) = role {
            self.feed_referee(now, GameInput::TruePose { robot, pose });
        }
    }

    fn tick(&mut self, now: Duration) {
        let waiting_for = self.prepare(now);
        let Some(game) = &mut self.game else { return };
        let mut verdict = game.referee.verdict();
        if let Some(reason) = &waiting_for {
            (verdict.state, verdict.reason) = (State::Idle, reason.clone());
        }
        let must_report = game
            .report_due
            .is_some_and(|due| game.agent_has_ended || game.pre_game.is_some() || now >= due);
        if must_report {
            game.report_due = None;
        }
        // With no robot there are thousands of steps a second, too many to publish a verdict for
        // each.
        let step = |verdict: &Verdict| if self.options.acknowledge { 0 } else { verdict.step };
        let change_key = |verdict: &Verdict| {
            (verdict.episode, verdict.state, verdict.reason.clone(), step(verdict))
        };
        if now >= self.repeat_due
            || self.published.as_ref().map(change_key) != Some(change_key(&verdict))
        {
            self.publish(now, verdict.clone());
        }
        if waiting_for.is_none() {
            self.feed_referee(now, GameInput::Tick);
        }
        if must_report {
            let needs_person =
                matches!(verdict.state, State::Fault | State::Died) && !self.options.acknowledge;
            self.outbox.push_back(Output::GameOver { verdict, needs_person });
        }
    }

    /// Takes the set-up a step further, and says what the game still waits for.
    fn prepare(&mut self, now: Duration) -> Option<String> {
        let game = self.game.as_mut().filter(|game| !game.referee.is_over())?;
        match game.pre_game.as_mut()?.advance(now, &self.roll, &self.control) {
            PreGameStatus::Waiting(reason, command) => {
                self.outbox
                    .extend(command.map(|command| Output::Message(Message::SetupCommand(command))));
                Some(reason)
            }
            PreGameStatus::Announcing(setup, reason) => {
                game.setup = Some(setup);
                Some(reason)
            }
            PreGameStatus::Ready => {
                self.roll.note_start_of(&game.pre_game.take()?.request.puzzle);
                None
            }
            PreGameStatus::Failed(reason) => {
                self.abort(now, reason);
                None
            }
        }
    }

    fn abort(&mut self, now: Duration, reason: String) {
        let pre_game = self.game.as_ref().and_then(|game| game.pre_game.as_ref());
        if let Some(episode) = pre_game.and_then(PreGame::driving_episode) {
            self.control.end(episode);
        }
        self.feed_referee(now, GameInput::Abort(reason));
    }

    fn feed_referee(&mut self, now: Duration, input: GameInput) {
        let Some(Game { referee, report_due, .. }) = &mut self.game else { return };
        let was_over = referee.is_over();
        referee.handle_input(now, input);
        self.outbox.extend(std::iter::from_fn(|| referee.poll_output()).map(Output::Message));
        if referee.is_over() && !was_over {
            let verdict = referee.verdict();
            if matches!(verdict.state, State::Fault | State::Died) {
                // Ending the episode stops a robot that is still moving.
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
