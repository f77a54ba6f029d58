//! A person as the robot's senses, for a floor on which nothing gives off a breeze. An
//! [`Operator`] takes the referee's seat, and asks for what a referee would know.

mod answer;
mod offline_game;
mod senses;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use self::answer::TypedAnswer;
pub(crate) use self::answer::{HELP, INPUT_ENDED, Question};
pub(crate) use self::offline_game::OfflineGame;
use self::senses::Senses;
use crate::games::grid::Size;
use crate::games::wumpus::{Setup, Signals, Strategy, Variant};
use crate::protocol;
use crate::protocol::{Board, Command, CommandResult, Game, Message, Percept, Status};

const REPEAT_PERIOD: Duration = Duration::from_secs(1);

/// What became of a typed line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Reply {
    Taken,
    /// Show this, and ask again.
    Again(String),
    Undo,
    Quit,
}

/// Runs one game. Its host gives it messages, ticks and typed lines, publishes what
/// [`poll_output`](Self::poll_output) gives, and asks the [`question`](Self::question).
pub(crate) struct Operator {
    board: Board,
    /// Whether commands count as carried out at once, as when a person moves the robot by hand.
    acknowledge: bool,
    senses: Senses,
    /// Command `n` is at `n - 1`, and its percept at `n`.
    commands: Vec<Command>,
    percepts: Vec<Percept>,
    /// The latest step that the robot has carried out. Its result may overtake its command.
    carried_out: u32,
    question: Option<Question>,
    ending: Option<Status>,
    /// No command is answered after one that was refused, or after a death.
    has_stopped: bool,
    repeat_due: Duration,
    outbox: VecDeque<Message>,
}

impl Operator {
    /// `strategy` must be the one that the agent plays.
    pub(crate) fn new(episode: u32, strategy: Arc<Strategy>, acknowledge: bool) -> Self {
        let senses = Senses::new(strategy.clone());
        Self {
            board: protocol::wumpus::board(episode, strategy.setup()),
            acknowledge,
            question: senses.recall().err(),
            senses,
            commands: Vec::new(),
            percepts: Vec::new(),
            carried_out: 0,
            ending: None,
            has_stopped: false,
            repeat_due: Duration::ZERO,
            outbox: VecDeque::new(),
        }
    }

    /// Whether this is the agent's or the robot's word about this game.
    pub(crate) fn is_concerned(&self, message: &Message) -> bool {
        let ours = self.board.episode;
        match message {
            Message::Command(command) => command.episode == ours,
            Message::Result(result) => [0, ours].contains(&result.episode),
            Message::Status(status) => status.episode == ours,
            Message::Belief(belief) => belief.episode == ours,
            _ => false,
        }
    }

    pub(crate) fn hear(&mut self, message: &Message) {
        match message {
            _ if self.ending.is_some() || !self.is_concerned(message) => {}
            Message::Command(command) => self.take_command(command),
            Message::Result(result) if result.step as usize == self.percepts.len() => {
                if let Some(fault) = result.fault(self.board.episode) {
                    (self.ending, self.question) = (Some(fault), None);
                } else if !result.running {
                    self.carried_out = result.step;
                    self.advance();
                }
            }
            Message::Status(status) if status.state.is_final() => {
                (self.ending, self.question) = (Some(status.clone()), None);
            }
            _ => {}
        }
    }

    /// Repeats the board and the first percept when that is due.
    pub(crate) fn tick(&mut self, now: Duration) {
        if now >= self.repeat_due && self.ending.is_none() {
            self.repeat_due = now + REPEAT_PERIOD;
            self.outbox.push_back(Message::Board(self.board.clone()));
            self.outbox.extend(self.percepts.first().copied().map(Message::Percept));
        }
    }

    pub(crate) fn answer(&mut self, line: &str) -> Reply {
        let Some(question) = self.question else {
            return Reply::Again("Nothing was asked.".into());
        };
        let signals = match question.read(line) {
            Ok(TypedAnswer::Sensed(signals)) => signals,
            Ok(TypedAnswer::Hit(hit)) => self.senses.after_shot(hit),
            Ok(TypedAnswer::Undo) => return Reply::Undo,
            Ok(TypedAnswer::Quit) => return Reply::Quit,
            Ok(TypedAnswer::Help) => return Reply::Again(HELP.into()),
            Err(advice) => return Reply::Again(advice),
        };
        match self.senses.observe(signals) {
            Ok(()) => {
                self.send_percept(signals);
                Reply::Taken
            }
            Err(contradiction) => Reply::Again(format!("That cannot be: {contradiction}.")),
        }
    }

    pub(crate) fn poll_output(&mut self) -> Option<Message> {
        self.outbox.pop_front()
    }

    pub(crate) fn question(&self) -> Option<Question> {
        self.question
    }

    /// How the game ended: the agent's last word, or the robot's failure.
    #[cfg(any(test, feature = "ros"))]
    pub(crate) fn ending(&self) -> Option<&Status> {
        self.ending.as_ref()
    }

    fn take_command(&mut self, command: &Command) {
        let Some(index) = (command.step as usize).checked_sub(1) else { return };
        match self.commands.get(index) {
            Some(known) if known.same_order(command) => self.repeat(index),
            Some(_) => self.refuse(command, "this step was already played, as a different command"),
            None if index + 1 != self.percepts.len() => {}
            None if self.has_stopped || !self.senses.follow(command) => {
                self.has_stopped = true;
                self.refuse(command, "the agent's settings have changed since the game began");
            }
            None => {
                self.commands.push(command.clone());
                self.advance();
            }
        }
    }

    /// Answers or asks about the latest command, once the robot has carried it out.
    fn advance(&mut self) {
        let step = self.commands.len();
        let is_done = self.acknowledge || self.carried_out as usize == step;
        if !is_done || self.percepts.len() != step || self.question.is_some() {
            return;
        }
        match self.senses.recall() {
            Ok(signals) => match self.senses.observe(signals) {
                Ok(()) => self.send_percept(signals),
                Err(contradiction) => {
                    self.refuse(&self.commands[step - 1].clone(), &contradiction.to_string());
                }
            },
            Err(question) => self.question = Some(question),
        }
    }

    fn send_percept(&mut self, signals: Signals) {
        let (episode, step) = (self.board.episode, self.percepts.len() as u32);
        let percept = protocol::wumpus::percept(episode, step, signals);
        self.percepts.push(percept);
        self.outbox.push_back(Message::Percept(percept));
        self.question = None;
        self.has_stopped |= signals.dead;
    }

    fn repeat(&mut self, index: usize) {
        self.outbox.extend(self.percepts.get(index + 1).copied().map(Message::Percept));
    }

    fn refuse(&mut self, command: &Command, why: &str) {
        self.outbox.push_back(Message::Result(CommandResult {
            episode: command.episode,
            step: command.step,
            robot: command.robot.clone(),
            reason: format!("the operator refused it: {why}"),
            ..CommandResult::default()
        }));
    }
}

/// The game that a person can referee, from flags or parameters.
pub(crate) fn setup(game: Game, size: Size, pits: Option<u16>) -> anyhow::Result<Setup> {
    let variant = match game {
        Game::Wumpus => Variant::Wumpus,
        Game::Classic => Variant::Classic,
        _ => anyhow::bail!("only the games wumpus and classic have anything to sense"),
    };
    Ok(Setup::new(variant, size, pits)?)
}
