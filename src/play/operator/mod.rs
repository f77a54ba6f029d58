//! A person as the robot's senses, for a floor on which nothing gives off a breeze. An
//! [`Operator`] takes the referee's seat, and asks for what a referee would know.

mod answer;
mod offline_game;
mod senses;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;

use self::answer::TypedAnswer;
pub(crate) use self::answer::{HELP, INPUT_ENDED, Question};
pub(crate) use self::offline_game::OfflineGame;
use self::senses::Senses;
use super::dealer::Dealer;
use crate::games::grid::Size;
use crate::games::wumpus::{Setup, Signals, Strategy};
use crate::protocol;
use crate::protocol::{Command, Game, Message, State, Status, is_for};

/// What became of a typed line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Reply {
    Taken,
    /// Show this, and ask again.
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

/// Runs one game. It is a [state machine](crate#state-machines) whose host also asks a person the
/// [`question`](Self::question), and gives it the [`answer`](Self::answer).
pub(crate) struct Operator {
    dealer: Dealer,
    /// Whether commands count as carried out at once, as when a person moves the robot by hand.
    acknowledge: bool,
    senses: Senses,
    /// The command that has no percept yet.
    next_command: Option<Command>,
    /// The robot has carried out the next step. Its result may overtake its command.
    next_is_done: bool,
    question: Option<Question>,
    ending: Option<Status>,
    /// No command is answered after one that was refused, or after a death.
    has_stopped: bool,
}

impl Operator {
    /// `strategy` must be the one that the agent plays.
    pub(crate) fn new(episode: u32, strategy: Arc<Strategy>, acknowledge: bool) -> Self {
        let senses = Senses::new(strategy.clone());
        let board = protocol::wumpus::board(episode, strategy.setup());
        Self {
            dealer: Dealer::new("the operator", board, false),
            acknowledge,
            question: senses.recall().err(),
            senses,
            next_command: None,
            next_is_done: false,
            ending: None,
            has_stopped: false,
        }
    }

    /// Whether this is the agent's or the robot's word about this game.
    pub(crate) fn is_concerned(&self, message: &Message) -> bool {
        let ours = self.dealer.board.episode;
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
            Input::Message(message) if self.ending.is_none() && self.is_concerned(&message) => {
                self.take_message(message);
            }
            Input::Tick if now >= self.dealer.repeat_due => {
                self.dealer.announce(now, self.ending.is_some());
            }
            Input::Message(_) | Input::Tick => {}
        }
    }

    pub(crate) fn answer(&mut self, line: &str) -> Reply {
        let Some(question) = self.question else {
            return Reply::Again("Nothing was asked.".into());
        };
        let signals = match question.read(line) {
            Ok(TypedAnswer::Sensed(signals)) => signals,
            Ok(TypedAnswer::Hit(hit)) => match self.senses.after_shot(hit) {
                Ok(signals) => signals,
                Err(question) => {
                    self.question = Some(question);
                    return Reply::Taken;
                }
            },
            Ok(TypedAnswer::Undo) => return Reply::Undo,
            Ok(TypedAnswer::Quit) => return Reply::Quit,
            Ok(TypedAnswer::Help) => return Reply::Again(HELP.into()),
            Err(advice) => return Reply::Again(advice),
        };
        match self.senses.observe(signals) {
            Ok(signals) => {
                self.send_percept(signals);
                Reply::Taken
            }
            Err(contradiction) => {
                // After a shot, either answer may have been the wrong one.
                self.question = self.senses.recall().err();
                Reply::Again(format!("That cannot be: {contradiction}."))
            }
        }
    }

    pub(crate) fn poll_output(&mut self) -> Option<Message> {
        self.dealer.outbox.pop_front()
    }

    pub(crate) fn question(&self) -> Option<Question> {
        self.question
    }

    /// How the game ended: the agent's last word, or the robot's failure.
    #[cfg(any(test, feature = "ros"))]
    pub(crate) fn ending(&self) -> Option<&Status> {
        self.ending.as_ref()
    }

    fn take_message(&mut self, message: Message) {
        match message {
            Message::Command(command) => self.take_command(command),
            Message::Result(result) if result.step == self.dealer.next_step() => {
                if let Some(fault) = result.fault(self.dealer.board.episode) {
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
                let (episode, reason) = (self.dealer.board.episode, "the game was aborted".into());
                let aborted = Status { episode, state: State::Fault, reason, ..Status::default() };
                (self.ending, self.question) = (Some(aborted), None);
            }
            _ => {}
        }
    }

    fn take_command(&mut self, command: Command) {
        if !self.dealer.admit(&command) || self.dealer.first_percept.is_none() {
            return;
        }
        match &self.next_command {
            Some(first) if first.same_order(&command) => {}
            None if !self.has_stopped && self.senses.follow(&command) => {
                self.next_command = Some(command);
                self.advance();
            }
            _ => {
                self.has_stopped = true;
                self.dealer
                    .refuse(&command, "the agent's settings have changed since the game began");
            }
        }
    }

    /// Answers or asks about the latest command, once the robot has carried it out.
    fn advance(&mut self) {
        let is_due = (self.acknowledge || self.next_is_done) && self.question.is_none();
        let Some(command) = self.next_command.as_ref().filter(|_| is_due) else { return };
        match self.senses.recall() {
            Ok(signals) => match self.senses.observe(signals) {
                Ok(signals) => self.send_percept(signals),
                Err(contradiction) => self.dealer.refuse(command, &contradiction.to_string()),
            },
            Err(question) => self.question = Some(question),
        }
    }

    fn send_percept(&mut self, signals: Signals) {
        let step = self.next_command.as_ref().map_or(0, |command| command.step);
        let percept = protocol::wumpus::percept(self.dealer.board.episode, step, signals);
        if let Some(command) = self.next_command.take() {
            self.dealer.play(command, Ok(Some(percept)));
        } else {
            self.dealer.first_percept = Some(percept);
            self.dealer.outbox.push_back(Message::Percept(percept));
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
