//! What has been heard of one game, by step and without the repeats.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::protocol::{Belief, Board, Command, Message, Percept, Plan, State, Status};

/// Roughly what a message takes in memory, apart from its text.
const ENTRY_BYTES: usize = 256;
/// One step has a percept and a few results. Any further variants are noise.
const MAX_VARIANTS: usize = 16;

/// When a message was heard.
#[derive(Clone, Copy, Debug, Default)]
pub struct Arrival {
    /// Counts the messages from 1. Unlike `time`, the count never jumps back.
    pub sequence: u64,
    pub time: Duration,
}

/// How a board was matched with its game.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BoardSource {
    /// The board has the game's number.
    Numbered,
    /// The board came with episode 0, and the agent picked the number.
    Unnumbered,
    /// The agent started a game with no new board, as it does after a reset or a restart.
    Reused,
}

#[derive(Clone)]
pub struct LoggedBoard {
    pub board: Board,
    pub at: Arrival,
    pub source: BoardSource,
}

/// A percept or a result, with its episode set to 0.
#[derive(Clone)]
pub struct Answer {
    pub step: u32,
    pub message: Message,
    pub first: Arrival,
    pub last: Arrival,
}

impl Answer {
    pub(super) fn new(at: Arrival, mut message: Message) -> Option<Self> {
        *message.episode_mut()? = 0;
        let step = match &message {
            Message::Percept(percept) => percept.step,
            Message::Result(result) => result.step,
            _ => return None,
        };
        Some(Self { step, message, first: at, last: at })
    }

    /// Marks an input that came during another game, but may have been meant for this game.
    pub(super) fn into_lowest_priority(mut self) -> Self {
        self.first.sequence = 0;
        self.last.sequence = 0;
        self
    }

    pub fn percept(&self) -> Option<&Percept> {
        if let Message::Percept(percept) = &self.message { Some(percept) } else { None }
    }

    fn is_failure(&self) -> bool {
        matches!(&self.message, Message::Result(result) if !result.running && !result.ok)
    }
}

#[derive(Default)]
pub struct LoggedGame {
    /// 0 until the agent is seen to pick a number.
    pub number: u32,
    pub opened: Arrival,
    /// No command came before this game, so the listener may have started in the middle of it.
    pub is_first: bool,
    /// A new agent has started since, and does not know this game's number.
    pub(super) outlived_its_agent: bool,
    /// Further messages with this number belong to a later game.
    pub(super) is_superseded: bool,
    pub board: Option<LoggedBoard>,
    pub answers: BTreeMap<u32, Vec<Answer>>,
    /// Each step's distinct commands. A step has several only if agents disagreed.
    pub commands: BTreeMap<u32, Vec<(Command, Arrival)>>,
    pub beliefs: BTreeMap<u32, Belief>,
    pub plan: Option<Plan>,
    /// A status of each agent that played, for its settings.
    pub agents: Vec<Status>,
    pub endings: Vec<Status>,
    /// The highest step in a status.
    pub(super) reported_step: u32,
    /// The sequence number of the first command or ending; 0 until one has come.
    pub first_decision: u64,
    pub agent_last_heard: Duration,
    pub last_heard: Duration,
    /// Roughly the memory that it takes, without beliefs and the plan.
    pub held_bytes: u64,
}

impl LoggedGame {
    /// The steps in `messages`, which are known to be of one game.
    pub fn of<'a>(messages: impl IntoIterator<Item = &'a Message>) -> Self {
        let mut game = Self::default();
        for (sequence, message) in (1..).zip(messages) {
            game.add(Arrival { sequence, ..Arrival::default() }, message.clone());
        }
        game
    }

    pub fn has_started(&self) -> bool {
        self.board.is_some() || !self.commands.is_empty()
    }

    pub fn board(&self) -> Option<&Board> {
        self.board.as_ref().map(|dealt| &dealt.board)
    }

    /// Of two commands for one step, the first counts.
    pub fn command(&self, step: u32) -> Option<&Command> {
        self.commands.get(&step)?.first().map(|(command, _)| command)
    }

    /// Of two percepts for one step, the first counts, as it does for the agent.
    pub fn percept(&self, step: u32) -> Option<&Percept> {
        let answers = || self.answers.get(&step).into_iter().flatten();
        let own = answers().filter(|answer| answer.last.sequence > 0).find_map(Answer::percept);
        // A first percept with episode 0 may have come before its board, during the previous game.
        own.or_else(|| answers().filter(|_| step == 0).find_map(Answer::percept))
    }

    /// The last step for which the agent is known to have given a command.
    pub fn last_step(&self) -> u32 {
        self.commands.keys().next_back().map_or(0, |step| *step).max(self.reported_step)
    }

    pub(super) fn add(&mut self, at: Arrival, message: Message) {
        match message {
            Message::Command(command) => self.add_command(at, command),
            Message::Status(status) => self.add_status(at, status),
            Message::Belief(belief) => {
                self.beliefs.entry(belief.step).or_insert(belief);
            }
            Message::Plan(plan) => {
                self.plan.get_or_insert(plan);
            }
            message => Answer::new(at, message).into_iter().for_each(|it| self.add_answer(it)),
        }
        if self.first_decision == 0 && !(self.commands.is_empty() && self.endings.is_empty()) {
            self.first_decision = at.sequence;
        }
    }

    pub(super) fn set_board(&mut self, dealt: LoggedBoard) {
        self.count_bytes(dealt.board.rows.iter().map(|row| row.len() + size_of::<String>()).sum());
        self.board = Some(dealt);
    }

    pub(super) fn add_answer(&mut self, answer: Answer) {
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

    fn add_command(&mut self, at: Arrival, command: Command) {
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

    fn add_status(&mut self, at: Arrival, status: Status) {
        self.agent_last_heard = at.time;
        self.reported_step = self.reported_step.max(status.step);
        let is_same_agent = |known: &Status| {
            known.agent_id == status.agent_id
                && known.policy == status.policy
                && known.probe_shots == status.probe_shots
        };
        if self.agents.len() < MAX_VARIANTS && !self.agents.iter().any(is_same_agent) {
            self.count_bytes(status.policy.len() + status.reason.len());
            self.agents.push(status.clone());
        }
        if status.state.is_final()
            && self.endings.len() < MAX_VARIANTS
            && !self.endings.iter().any(|old| (old.state, old.step) == (status.state, status.step))
        {
            self.count_bytes(status.policy.len() + status.reason.len());
            self.endings.push(status);
        }
    }

    /// The answers to `step` that the agent may have accepted and their arrivals, likeliest first.
    ///
    /// `since` is when the agent accepted its last input. The agent ignored earlier answers, unless
    /// the game went on: then the listener received the messages in another order.
    pub fn answers_to(&self, step: u32, since: Arrival) -> Vec<(&Answer, Arrival)> {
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
