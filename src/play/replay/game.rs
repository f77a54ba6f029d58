//! What a bag says of one game, by step and without the repeats.

use std::collections::BTreeMap;
use std::time::Duration;

use super::settings::RecordedSettings;
use crate::protocol::{Board, Command, Message, State, Status};

/// Roughly what a message takes in memory, apart from its text.
const ENTRY_BYTES: usize = 256;
/// One step has a percept and a few results. More that differ are noise.
const MAX_VARIANTS: usize = 16;

/// When a message was recorded.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Moment {
    /// Counts the bag's messages from 1. Unlike the time, it never jumps back.
    pub place: u64,
    pub time: Duration,
}

/// How a game is known to have had its board.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum BoardSource {
    /// The board has the game's number.
    Numbered,
    /// It came with episode 0, and the agent picked the number.
    Typed,
    /// The agent started a game with no new board, as it does after a reset or a restart.
    Again,
}

#[derive(Clone)]
pub(super) struct Dealt {
    pub board: Board,
    pub at: Moment,
    pub source: BoardSource,
}

/// A percept or a result, with its episode set to 0.
#[derive(Clone)]
pub(super) struct RecordedInput {
    pub step: u32,
    pub message: Message,
    pub first: Moment,
    pub last: Moment,
}

impl RecordedInput {
    /// For one that came during another game, and may yet have been meant for this one.
    pub fn into_last_resort(mut self) -> Self {
        (self.first.place, self.last.place) = (0, 0);
        self
    }

    fn is_failure(&self) -> bool {
        matches!(&self.message, Message::Result(result) if !result.running && !result.ok)
    }
}

#[derive(Default)]
pub(super) struct RecordedGame {
    /// 0 until the agent is seen to pick one.
    pub number: u32,
    pub opened: Moment,
    /// No command came before this game, so the recorder may have started in the middle of it.
    pub is_first: bool,
    /// An agent has started since, to which this game's number is new.
    pub outlived_its_agent: bool,
    /// Messages with its number belong to a later game.
    pub is_retired: bool,
    pub board: Option<Dealt>,
    pub answers: BTreeMap<u32, Vec<RecordedInput>>,
    /// Each step's different orders: one, unless agents disagreed.
    pub commands: BTreeMap<u32, Vec<(Command, Moment)>>,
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

    pub fn deal(&mut self, dealt: Dealt) {
        self.hold(dealt.board.rows.iter().map(|row| row.len() + size_of::<String>()).sum());
        self.board = Some(dealt);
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
            self.hold(text);
        }
    }

    pub fn add_command(&mut self, at: Moment, command: Command) {
        self.agent_last_heard = at.time;
        let known = self.commands.entry(command.step).or_default();
        if known.len() < MAX_VARIANTS && !known.iter().any(|(known, _)| known.same_order(&command))
        {
            let text = command.robot.len() + command.reason.len();
            known.reserve_exact(1);
            known.push((command, at));
            self.hold(text);
        }
    }

    pub fn add_status(&mut self, at: Moment, status: Status) {
        self.agent_last_heard = at.time;
        self.reported_step = self.reported_step.max(status.step);
        let settings = RecordedSettings::of(&status);
        if self.settings.len() < MAX_VARIANTS && !self.settings.contains(&settings) {
            self.hold(settings.policy.len());
            self.settings.push(settings);
        }
        if status.state.is_final()
            && self.endings.len() < MAX_VARIANTS
            && !self.endings.iter().any(|old| (old.state, old.step) == (status.state, status.step))
        {
            self.hold(status.policy.len() + status.reason.len());
            self.endings.push(status);
        }
    }

    /// The answers to `step` that the agent may have taken, likeliest first, with their moments.
    ///
    /// `since` is when the agent took its last input. It ignored what came before that, unless the
    /// bag shows it moving on regardless: then the recorder heard them in another order.
    pub fn answers_to(&self, step: u32, since: Moment) -> Vec<(&RecordedInput, Moment)> {
        let (mut timely, mut early) = (Vec::new(), Vec::new());
        for answer in self.answers.get(&step).into_iter().flatten() {
            // The agent keeps a first percept that comes before its board.
            let is_kept = step == 0 && answer.first.place > 0;
            match [answer.first, answer.last].into_iter().find(|at| at.place > since.place) {
                _ if is_kept => timely.push((answer, answer.first)),
                Some(at) => timely.push((answer, at)),
                None => early.push((answer, answer.first)),
            }
        }
        // Of those kept, the latest counts. Of the others, the first.
        timely.sort_by_key(|(_, at)| (at.place > since.place, at.place.abs_diff(since.place)));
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

    fn hold(&mut self, text_bytes: usize) {
        self.held_bytes += (ENTRY_BYTES + text_bytes) as u64;
    }
}
