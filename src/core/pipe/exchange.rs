//! Tracks whose turn it is, so that the client is never left waiting for a line.

use std::collections::BTreeMap;

use crate::agent::{Agent, Input, Output};
use crate::protocol::{Action, Command, Game, Message, Percept, Status, is_for};

/// One line of input.
pub(super) struct ParsedLine {
    pub message: Message,
    pub bump: bool,
    /// A percept without a `step` field is never a repeat, even if it equals the first percept.
    pub has_step: bool,
}

#[derive(Default)]
pub(super) struct Exchange {
    is_hot_spot: bool,
    latest_command: Option<Command>,
    /// The percepts that the agent has accepted in this game, by step.
    accepted_percepts: BTreeMap<u32, Percept>,
}

/// The pipe's response to one line.
pub(super) struct Replies {
    pub outputs: Vec<Output>,
    /// Says why the line changed nothing, if the client is waiting for an answer.
    pub refusal: Option<Status>,
}

impl Exchange {
    pub(super) fn handle_line(&mut self, agent: &mut Agent, parsed: ParsedLine) -> Replies {
        let ParsedLine { message, bump, has_step } = parsed;
        let before = agent.status();
        let mut outputs = Vec::new();
        let awaits_answer = match &message {
            Message::Percept(percept) => {
                let is_current = is_for(percept.episode, before.episode);
                let is_due = is_current && percept.step == before.step && !before.state.is_final();
                let is_move =
                    |command: &&Command| command.action == Action::Move && percept.step > 0;
                match self.latest_command.as_ref().filter(is_move) {
                    Some(command) if bump && is_due && !agent.note_bump() => {
                        let outputs =
                            agent.handle_to_completion(Input::Unreadable(bump_fault(command)));
                        return Replies { outputs, refusal: None };
                    }
                    None if bump => {
                        outputs
                            .push(Output::Warning("ignored a bump that followed no move".into()));
                    }
                    _ => {}
                }
                let unnumbered = Percept { episode: 0, ..*percept };
                if is_due {
                    self.accepted_percepts.insert(percept.step, unnumbered);
                }
                !(is_current
                    && has_step
                    && self.accepted_percepts.get(&percept.step) == Some(&unnumbered))
            }
            Message::Result(result) => {
                self.is_hot_spot && !result.running && !(1..=before.step).contains(&result.step)
            }
            _ => false,
        };
        let is_hot_spot = matches!(&message, Message::Board(board) if board.game == Game::HotSpot);
        outputs.extend(agent.handle_to_completion(Input::Message(message)));

        let status = agent.status();
        if status.episode != before.episode {
            // A first percept may have come before its board.
            self.accepted_percepts.retain(|&step, _| step == 0 && before.episode == 0);
            self.is_hot_spot = is_hot_spot;
            self.latest_command = None;
        }
        let mut refusal = None;
        for output in &outputs {
            match output {
                Output::Message(Message::Command(command)) => {
                    self.latest_command = Some(command.clone())
                }
                Output::Note(note) if awaits_answer => {
                    refusal = Some(Status { reason: note.clone(), ..status.clone() });
                }
                _ => {}
            }
        }
        Replies { outputs, refusal }
    }
}

/// A bump means a wrong board size, since the agent never moves into a wall that it knows of.
fn bump_fault(Command { x, y, step, .. }: &Command) -> String {
    format!(
        "impossible percept: a bump in step {step}, but ({x},{y}) is on the board: \
         give the board's true width and height, or use --hide-size"
    )
}
