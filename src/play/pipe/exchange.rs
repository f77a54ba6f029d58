//! Follows the turns of the conversation, so that the other side is never left waiting for a line.

use std::collections::BTreeMap;

use crate::play::agent::{Agent, Input, Output};
use crate::protocol::{Action, Command, Game, Message, Percept, Status, is_for};

/// One line of input.
pub(super) struct Heard {
    pub message: Message,
    pub bump: bool,
    /// Without its step, a percept is no repeat, however like the first one it looks.
    pub has_step: bool,
}

#[derive(Default)]
pub(super) struct Exchange {
    is_hot_spot: bool,
    latest: Option<Command>,
    /// The percepts that the agent has taken in this game, by step.
    taken: BTreeMap<u32, Percept>,
}

/// What the pipe does about one line.
pub(super) struct Replies {
    pub outputs: Vec<Output>,
    /// Says why the line changed nothing, where the other side waits for an answer.
    pub refusal: Option<Status>,
}

impl Exchange {
    pub(super) fn hear(&mut self, agent: &mut Agent, heard: Heard) -> Replies {
        let Heard { message, bump, has_step } = heard;
        let before = agent.status();
        let mut outputs = Vec::new();
        let awaits_answer = match &message {
            Message::Percept(percept) => {
                let is_current = is_for(percept.episode, before.episode);
                let is_due = is_current && percept.step == before.step && !before.state.is_final();
                let is_move =
                    |command: &&Command| command.action == Action::Move && percept.step > 0;
                match self.latest.as_ref().filter(is_move) {
                    Some(command) if bump && is_due => {
                        let outputs = agent.settle(Input::Unreadable(bump_fault(command)));
                        return Replies { outputs, refusal: None };
                    }
                    None if bump => {
                        outputs
                            .push(Output::Warning("ignored a bump that followed no move".into()));
                    }
                    _ => {}
                }
                let bare = Percept { episode: 0, ..*percept };
                if is_due {
                    self.taken.insert(percept.step, bare);
                }
                !(is_current && has_step && self.taken.get(&percept.step) == Some(&bare))
            }
            Message::Result(result) => {
                self.is_hot_spot && !result.running && !(1..=before.step).contains(&result.step)
            }
            _ => false,
        };
        let is_hot_spot = matches!(&message, Message::Board(board) if board.game == Game::HotSpot);
        outputs.extend(agent.settle(Input::Message(message)));

        let status = agent.status();
        if status.episode != before.episode {
            // A first percept may have come before its board.
            self.taken.retain(|&step, _| step == 0 && before.episode == 0);
            (self.is_hot_spot, self.latest) = (is_hot_spot, None);
        }
        let mut refusal = None;
        for output in &outputs {
            match output {
                Output::Message(Message::Command(command)) => self.latest = Some(command.clone()),
                Output::Note(note) if awaits_answer => {
                    refusal = Some(Status { reason: note.clone(), ..status.clone() });
                }
                _ => {}
            }
        }
        Replies { outputs, refusal }
    }
}

/// Our agent never walks into a wall of the board that it was given.
fn bump_fault(Command { x, y, step, .. }: &Command) -> String {
    format!(
        "impossible percept: a bump in step {step}, but ({x},{y}) is on the board: \
         give the board's true width and height"
    )
}
