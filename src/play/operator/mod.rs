//! A person as the robot's sensors, for a floor with no real breeze or stench. An [`Operator`]
//! replaces the referee, and asks the person for each percept.

mod answer;
mod offline_game;
mod percept_tracker;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;

use self::answer::ParsedAnswer;
pub(crate) use self::answer::{HELP, INPUT_ENDED, Question};
pub(crate) use self::offline_game::OfflineGame;
use self::percept_tracker::PerceptTracker;
use super::responder::Responder;
use crate::games::grid::Size;
use crate::games::wumpus::{Setup, Signals, Strategy};
use crate::protocol;
use crate::protocol::reasons::ABORTED;
use crate::protocol::{Command, Game, Message, State, Status, is_for};

/// The outcome of a typed line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Reply {
    Taken,
    /// Show this text, and ask again.
    Again(String),
    Undo,
    Quit,
}

#[derive(Debug)]
pub(crate) enum Input {
    /// A command, a result or the agent's status.
    Message(Message),
    Tick,
}

/// Runs one game. An operator is a [state machine](crate#state-machines) whose host also shows a
/// person the [`question`](Self::question), and passes back the [`answer`](Self::answer).
pub(crate) struct Operator {
    responder: Responder,
    /// Whether commands count as carried out at once, as when a person moves the robot by hand.
    acknowledge: bool,
    percepts: PerceptTracker,
    /// The command that has no percept yet.
    next_command: Option<Command>,
    /// The robot has carried out the next step. Its result may overtake its command.
    next_is_done: bool,
    question: Option<Question>,
    ending: Option<Status>,
    /// No command is answered after a refusal or a death.
    has_stopped: bool,
}

impl Operator {
    /// `strategy` must be the agent's own strategy.
    pub(crate) fn new(episode: u32, strategy: Arc<Strategy>, acknowledge: bool) -> Self {
        let percepts = PerceptTracker::new(strategy.clone());
        let board = protocol::wumpus::board(episode, strategy.setup());
        Self {
            responder: Responder::new("the operator", board, false),
            acknowledge,
            question: percepts.infer_signals().err(),
            percepts,
            next_command: None,
            next_is_done: false,
            ending: None,
            has_stopped: false,
        }
    }

    /// Whether `message` is about this operator's game.
    pub(crate) fn is_about_this_game(&self, message: &Message) -> bool {
        let ours = self.responder.board.episode;
        match message {
            Message::Command(command) => command.episode == ours,
            Message::Result(result) => is_for(result.episode, ours),
            Message::Status(status) => status.episode == ours,
            Message::Control(control) => control.ended_episodes.contains(&ours),
            Message::Belief(belief) => belief.episode == ours,
            _ => false,
        }
    }

    pub(crate) fn handle_input(&mut self, now: Duration, input: Input) {
        match input {
            Input::Message(message)
                if self.ending.is_none() && self.is_about_this_game(&message) =>
            {
                self.handle_message(message);
            }
            Input::Tick if now >= self.responder.repeat_due => {
                self.responder.announce(now, self.ending.is_some());
            }
            Input::Message(_) | Input::Tick => {}
        }
    }

    pub(crate) fn answer(&mut self, line: &str) -> Reply {
        let Some(question) = self.question else {
            return Reply::Again("Nothing was asked.".into());
        };
        let signals = match question.read(line) {
            Ok(ParsedAnswer::Sensed(signals)) => signals,
            Ok(ParsedAnswer::Hit(hit)) => match self.percepts.after_shot(hit) {
                Ok(signals) => signals,
                Err(question) => {
                    self.question = Some(question);
                    return Reply::Taken;
                }
            },
            Ok(ParsedAnswer::Undo) => return Reply::Undo,
            Ok(ParsedAnswer::Quit) => return Reply::Quit,
            Ok(ParsedAnswer::Help) => return Reply::Again(HELP.into()),
            Err(advice) => return Reply::Again(advice),
        };
        match self.percepts.observe(signals) {
            Ok(signals) => {
                self.send_percept(signals);
                Reply::Taken
            }
            Err(contradiction) => {
                // After a shot, either answer may have been the wrong one.
                self.question = self.percepts.infer_signals().err();
                Reply::Again(format!("That cannot be: {contradiction}."))
            }
        }
    }

    pub(crate) fn poll_output(&mut self) -> Option<Message> {
        self.responder.outbox.pop_front()
    }

    pub(crate) fn question(&self) -> Option<Question> {
        self.question
    }

    /// How the game ended: the agent's final status, or the robot's failure.
    #[cfg(any(test, feature = "ros"))]
    pub(crate) fn ending(&self) -> Option<&Status> {
        self.ending.as_ref()
    }

    fn handle_message(&mut self, message: Message) {
        match message {
            Message::Command(command) => self.handle_command(command),
            Message::Result(result) if result.step == self.responder.next_step() => {
                if let Some(fault) = result.fault(self.responder.board.episode) {
                    (self.ending, self.question) = (Some(fault), None);
                } else if !result.running {
                    self.next_is_done = true;
                    self.advance();
                }
            }
            Message::Status(status) if status.state.is_final() => {
                (self.ending, self.question) = (Some(status), None);
            }
            Message::Control(_) => {
                let (episode, reason) = (self.responder.board.episode, ABORTED.into());
                let aborted = Status { episode, state: State::Fault, reason, ..Status::default() };
                (self.ending, self.question) = (Some(aborted), None);
            }
            _ => {}
        }
    }

    fn handle_command(&mut self, command: Command) {
        if !self.responder.admit(&command) || self.responder.first_percept.is_none() {
            return;
        }
        match &self.next_command {
            Some(first) if first.same_order(&command) => {}
            None if !self.has_stopped && self.percepts.accept_command(&command) => {
                self.next_command = Some(command);
                self.advance();
            }
            _ => {
                self.has_stopped = true;
                self.responder
                    .refuse(&command, "the agent's settings have changed since the game began");
            }
        }
    }

    /// Answers or asks about the latest command, once the robot has carried it out.
    fn advance(&mut self) {
        let is_due = (self.acknowledge || self.next_is_done) && self.question.is_none();
        let Some(command) = self.next_command.as_ref().filter(|_| is_due) else { return };
        match self.percepts.infer_signals() {
            Ok(signals) => match self.percepts.observe(signals) {
                Ok(signals) => self.send_percept(signals),
                Err(contradiction) => self.responder.refuse(command, &contradiction.to_string()),
            },
            Err(question) => self.question = Some(question),
        }
    }

    fn send_percept(&mut self, signals: Signals) {
        let step = self.next_command.as_ref().map_or(0, |command| command.step);
        let percept = protocol::wumpus::percept(self.responder.board.episode, step, signals);
        if let Some(command) = self.next_command.take() {
            self.responder.play(command, Ok(Some(percept)));
        } else {
            self.responder.first_percept = Some(percept);
            self.responder.outbox.push_back(Message::Percept(percept));
        }
        (self.question, self.next_is_done) = (None, false);
        self.has_stopped |= signals.dead;
    }
}

/// The game that a person can referee, from flags or parameters.
pub(crate) fn setup(game: Game, size: Size, pits: Option<u16>) -> anyhow::Result<Setup> {
    let variant =
        game.variant().context("only the games wumpus and classic have anything to sense")?;
    Ok(Setup::new(variant, size, pits)?)
}
