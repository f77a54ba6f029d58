//! One game after another: all of `referee_node` that is not ROS.

use std::collections::VecDeque;
use std::time::Duration;

use super::{Input as GameInput, Options, Referee};
use crate::games::grid::PoseInTiles;
use crate::games::puzzle::Puzzle;
use crate::protocol::{Message, SharedControl, State, Verdict};

const VERDICT_PERIOD: Duration = Duration::from_millis(400);
/// How long the agent gets to hear how a game ended, before the next one replaces it.
const WAIT_FOR_AGENT: Duration = Duration::from_secs(2);

#[derive(Debug)]
pub(crate) enum Input {
    /// A command, a result, the agent's status or another node's `control`.
    Message(Message),
    TruePose {
        robot: String,
        pose: PoseInTiles,
    },
    /// Starts a game, and ends any that is under way.
    Deal {
        episode: u32,
        puzzle: Puzzle,
    },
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

/// A [state machine](crate#state-machines). It needs a tick at least ten times a second.
#[derive(Default)]
pub(crate) struct Series {
    options: Options,
    /// The latest game, which still answers repeats once it is over.
    referee: Option<Referee>,
    control: SharedControl,
    published: Option<Verdict>,
    repeat_due: Duration,
    /// When to report the game as over, if it is and that has not been done.
    report_due: Option<Duration>,
    agent_has_ended: bool,
    outbox: VecDeque<Output>,
}

impl Series {
    pub(crate) fn new(options: Options) -> Self {
        Self { options, ..Self::default() }
    }

    pub(crate) fn handle_input(&mut self, now: Duration, input: Input) {
        match input {
            Input::Message(Message::Control(control)) => {
                self.control.merge(&control);
                if self.referee.as_ref().is_some_and(|r| self.control.has_ended(r.episode())) {
                    self.feed(now, GameInput::Abort("the game was aborted".into()));
                }
            }
            Input::Message(message) => {
                if let (Message::Status(status), Some(referee)) = (&message, &self.referee) {
                    self.agent_has_ended |=
                        status.episode == referee.episode() && status.state.is_final();
                }
                self.feed(now, GameInput::Message(message));
            }
            Input::TruePose { robot, pose } => self.feed(now, GameInput::TruePose { robot, pose }),
            Input::Deal { episode, puzzle } => {
                self.feed(now, GameInput::Abort("a new game has replaced it".into()));
                self.referee = Some(Referee::new(episode, puzzle, self.options));
                (self.report_due, self.agent_has_ended) = (None, false);
            }
            Input::Shutdown(cause) => {
                self.feed(now, GameInput::Abort(format!("the referee has ended: {cause}")));
            }
            Input::Tick => self.tick(now),
        }
    }

    pub(crate) fn poll_output(&mut self) -> Option<Output> {
        self.outbox.pop_front()
    }

    pub(crate) fn referee(&self) -> Option<&Referee> {
        self.referee.as_ref()
    }

    fn tick(&mut self, now: Duration) {
        let Some(verdict) = self.referee.as_ref().map(Referee::verdict) else { return };
        let is_news = |old: &Verdict| {
            old.episode != verdict.episode || !self.options.acknowledge && old.step != verdict.step
        };
        if now >= self.repeat_due || self.published.as_ref().is_none_or(is_news) {
            self.publish(now, verdict.clone());
        }
        self.feed(now, GameInput::Tick);
        if self.report_due.take_if(|due| self.agent_has_ended || now >= *due).is_some() {
            let went_wrong = matches!(verdict.state, State::Fault | State::Died);
            let needs_person = went_wrong && !self.options.acknowledge;
            self.outbox.push_back(Output::GameOver { verdict, needs_person });
        }
    }

    fn feed(&mut self, now: Duration, input: GameInput) {
        let Some(referee) = &mut self.referee else { return };
        let was_over = referee.is_over();
        referee.handle_input(now, input);
        self.outbox.extend(std::iter::from_fn(|| referee.poll_output()).map(Output::Message));
        if referee.is_over() && !was_over {
            let verdict = referee.verdict();
            if matches!(verdict.state, State::Fault | State::Died) {
                // This stops a robot that is still moving.
                self.control.end(verdict.episode);
            }
            self.report_due = Some(now + WAIT_FOR_AGENT);
            self.publish(now, verdict);
        }
    }

    fn publish(&mut self, now: Duration, verdict: Verdict) {
        (self.published, self.repeat_due) = (Some(verdict.clone()), now + VERDICT_PERIOD);
        let control = self.control.message().map(Message::Control);
        self.outbox
            .extend([Message::Verdict(verdict)].into_iter().chain(control).map(Output::Message));
    }
}
