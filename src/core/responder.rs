//! What the referee and the operator share: repeat the board, play each step once, and answer a
//! repeated command from a cache. A restarted agent catches up from those answers.

use std::collections::VecDeque;
use std::time::Duration;

use crate::protocol::{Board, Command, Message, Percept};

const REPEAT_PERIOD: Duration = Duration::from_secs(1);

/// A step's percept, which Hot Spot does not have, or why the step was refused.
pub(super) type StepOutcome = Result<Option<Percept>, String>;

pub struct Responder {
    pub board: Board,
    pub first_percept: Option<Percept>,
    /// Names the sender in a refusal, such as "the referee".
    sender_name: &'static str,
    /// Whether a step that was played gets a result too, since no robot sends one.
    sends_results: bool,
    played: Vec<(Command, StepOutcome)>,
    pub repeat_due: Duration,
    pub outbox: VecDeque<Message>,
}

impl Responder {
    pub fn new(sender_name: &'static str, board: Board, sends_results: bool) -> Self {
        Self {
            board,
            first_percept: None,
            sender_name,
            sends_results,
            played: Vec::new(),
            repeat_due: Duration::ZERO,
            outbox: VecDeque::new(),
        }
    }

    pub fn next_step(&self) -> u32 {
        self.played.len() as u32 + 1
    }

    /// Sends the board and the first percept.
    pub fn announce(&mut self, now: Duration) {
        self.repeat_due = now + REPEAT_PERIOD;
        self.outbox.push_back(Message::Board(self.board.clone()));
        self.outbox.extend(self.first_percept.map(Message::Percept));
    }

    /// Answers a step that was played already. Returns whether `command` is for the next step.
    pub fn admit(&mut self, command: &Command) -> bool {
        match self.played.get((command.step as usize).wrapping_sub(1)) {
            Some((first, outcome)) if first.same_order(command) => {
                self.send(command, outcome.clone())
            }
            Some(_) => self.refuse(command, "this step was already played, as a different command"),
            None => {}
        }
        command.step == self.next_step()
    }

    /// Answers the next step for the first time.
    pub fn play(&mut self, command: Command, outcome: StepOutcome) {
        self.send(&command, outcome.clone());
        self.played.push((command, outcome));
    }

    /// Each command that was played and its percept, and then the `next` command.
    pub fn played_steps(&self, next: Option<&Command>) -> Vec<Message> {
        let commands = self.played.iter().map(|(command, _)| command).chain(next);
        let percepts = self.played.iter().filter_map(|(_, outcome)| *outcome.as_ref().ok()?);
        let percepts = self.first_percept.into_iter().chain(percepts).map(Message::Percept);
        commands.cloned().map(Message::Command).chain(percepts).collect()
    }

    pub fn refuse(&mut self, command: &Command, why: &str) {
        let reason = format!("{} refused it: {why}", self.sender_name);
        self.outbox.push_back(Message::Result(command.result(Err(reason))));
    }

    fn send(&mut self, command: &Command, outcome: StepOutcome) {
        match outcome {
            Ok(percept) => {
                self.outbox
                    .extend(self.sends_results.then(|| Message::Result(command.result(Ok(())))));
                self.outbox.extend(percept.map(Message::Percept));
            }
            Err(why) => self.refuse(command, &why),
        }
    }
}
