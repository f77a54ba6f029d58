//! What a bag says of one game, by step and without the repeats.

use std::collections::BTreeMap;
use std::time::Duration;

use womper_core::protocol::{Board, Command, Message, State, Status};

use super::settings::RecordedSettings;

/// Roughly what a message takes in memory, apart from its text.
const ENTRY_BYTES: usize = 256;
/// One step has a percept and a few results. Any further variants are noise.
const MAX_VARIANTS: usize = 16;

/// When a message was recorded.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct BagPosition {
    /// Counts the bag's messages from 1. Unlike `time`, the count never jumps back.
    pub sequence: u64,
    pub time: Duration,
}

/// How a board was matched with its game.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum BoardSource {
    /// The board has the game's number.
    Numbered,
    /// The board came with episode 0, and the agent picked the number.
    Unnumbered,
    /// The agent started a game with no new board, as it does after a reset or a restart.
    Reused,
}

#[derive(Clone)]
pub(super) struct RecordedBoard {
    pub board: Board,
    pub at: BagPosition,
    pub source: BoardSource,
}

/// A percept or a result, with its episode set to 0.
#[derive(Clone)]
pub(super) struct RecordedInput {
    pub step: u32,
    pub message: Message,
    pub first: BagPosition,
    pub last: BagPosition,
}

impl RecordedInput {
    /// Marks an input that came during another game, but may have been meant for this game.
    pub fn into_lowest_priority(mut self) -> Self {
        (self.first.sequence, self.last.sequence) = (0, 0);
        self
    }

    fn is_failure(&self) -> bool {
        matches!(&self.message, Message::Result(result) if !result.running && !result.ok)
    }
}

#[derive(Default)]
pub(super) struct RecordedGame {
    /// 0 until the agent is seen to pick a number.
    pub number: u32,
    pub opened: BagPosition,
    /// No command came before this game, so the recorder may have started in the middle of it.
    pub is_first: bool,
    /// A new agent has started since, and does not know this game's number.
    pub outlived_its_agent: bool,
    /// Further messages with this number belong to a later game.
    pub is_superseded: bool,
    pub board: Option<RecordedBoard>,
    pub answers: BTreeMap<u32, Vec<RecordedInput>>,
    /// Each step's distinct commands. A step has several only if agents disagreed.
    pub commands: BTreeMap<u32, Vec<(Command, BagPosition)>>,
    /// The policy and `probe_shots` of each agent that played.
    pub settings: Vec<RecordedSettings>,
    pub endings: Vec<Status>,
    /// The highest step in a status.
    pub reported_step: u32,
    pub agent_last_heard: Duration,
    pub last_heard: Duration,
    pub held_bytes: u64,
}

impl RecordedGame {
    pub fn has_started(&self) -> bool {
        self.board.is_some() || !self.commands.is_empty()
    }

    pub fn has_status(&self) -> bool {
        !self.settings.is_empty()
    }

    /// The last step for which the agent is known to have given a command.
    pub fn last_step(&self) -> u32 {
        self.commands.keys().next_back().map_or(0, |step| *step).max(self.reported_step)
    }

    pub fn set_board(&mut self, recorded_board: RecordedBoard) {
        self.count_bytes(
            recorded_board.board.rows.iter().map(|row| row.len() + size_of::<String>()).sum(),
        );
        self.board = Some(recorded_board);
    }

    pub fn add_answer(&mut self, answer: RecordedInput) {
        self.last_heard = self.last_heard.max(answer.last.time);
        let known = self.answers.entry(answer.step).or_default();
        if let Some(same) = known.iter_mut().find(|known| known.message == answer.message) {
            same.last = answer.last;
        } else if known.len() < MAX_VARIANTS {
            let text = match &answer.message {
                Message::Result(result) => result.robot.len() + result.reason.len(),
                _ => 0,
            };
            known.reserve_exact(1);
            known.push(answer);
            self.count_bytes(text);
        }
    }

    pub fn add_command(&mut self, at: BagPosition, command: Command) {
        self.agent_last_heard = at.time;
        let known = self.commands.entry(command.step).or_default();
        if known.len() < MAX_VARIANTS && !known.iter().any(|(known, _)| known.same_order(&command))
        {
            let text = command.robot.len() + command.reason.len();
            known.reserve_exact(1);
            known.push((command, at));
            self.count_bytes(text);
        }
    }

    pub fn add_status(&mut self, at: BagPosition, status: Status) {
        self.agent_last_heard = at.time;
        self.reported_step = self.reported_step.max(status.step);
        let settings = RecordedSettings::of(&status);
        if self.settings.len() < MAX_VARIANTS && !self.settings.contains(&settings) {
            self.count_bytes(settings.policy.len());
            self.settings.push(settings);
        }
        if status.state.is_final()
            && self.endings.len() < MAX_VARIANTS
            && !self.endings.iter().any(|old| (old.state, old.step) == (status.state, status.step))
        {
            self.count_bytes(status.policy.len() + status.reason.len());
            self.endings.push(status);
        }
    }

    /// The answers to `step` that the agent may have accepted, likeliest first, with their
    /// positions.
    ///
    /// `since` is when the agent accepted its last input. The agent ignored earlier answers, unless
    /// the bag shows that the game went on: then the recorder received the messages in another
    /// order.
    pub fn answers_to(&self, step: u32, since: BagPosition) -> Vec<(&RecordedInput, BagPosition)> {
        let (mut timely, mut early) = (Vec::new(), Vec::new());
        for answer in self.answers.get(&step).into_iter().flatten() {
            // The agent keeps a first percept that comes before its board.
            let is_kept = step == 0 && answer.first.sequence > 0;
            match [answer.first, answer.last].into_iter().find(|at| at.sequence > since.sequence) {
                _ if is_kept => timely.push((answer, answer.first)),
                Some(at) => timely.push((answer, at)),
                None => early.push((answer, answer.first)),
            }
        }
        // Of the percepts kept from before the board, the latest counts. Otherwise the first answer
        // counts.
        timely.sort_by_key(|(_, at)| {
            (at.sequence > since.sequence, at.sequence.abs_diff(since.sequence))
        });
        let ending = self.endings.iter().find(|ending| ending.step == step);
        if self.last_step() > step || ending.is_some() {
            timely.extend(early.into_iter().rev());
        }
        // A failure and a percept race on two topics, and the ending tells which won.
        if self.last_step() == step && ending.is_some_and(|ending| ending.state == State::Fault) {
            timely.sort_by_key(|(answer, _)| !answer.is_failure());
        }
        timely
    }

    fn count_bytes(&mut self, text_bytes: usize) {
        self.held_bytes += (ENTRY_BYTES + text_bytes) as u64;
    }
}
