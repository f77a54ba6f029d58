//! Sorts one namespace's messages into games, by the protocol's rules for episodes.
//!
//! A listener receives each topic in order, but the topics in no fixed order, and it never hears
//! the agent's `reset` service. Replays, viewers and graders all read their games from here.

mod game;

use std::collections::VecDeque;
use std::time::Duration;

pub use self::game::{Answer, Arrival, LoggedGame};
use self::game::{BoardSource, LoggedBoard};
use crate::protocol::{
    AgentSettings, Board, Message, RecentEpisodes, State, Status, UNNUMBERED,
    UNNUMBERED_PERCEPT_LIFE, printable,
};

/// How far out of order two topics may be, where only their order can tell what belongs together.
pub const MAX_TOPIC_SKEW: Duration = Duration::from_millis(500);
/// This many games stay open, for the messages that a slower topic has yet to deliver.
const OPEN_GAMES: usize = 32;
const MAX_EXPECTED_GAMES: usize = 64;
const MAX_UNNUMBERED_ANSWERS: usize = 64;
const MAX_KNOWN_AGENTS: usize = 8;
/// More agents than can have played the games that are still open.
const MAX_AGENT_SETTINGS: usize = 256;

/// The latest games. Every text of a command, a result or a status in it is printable.
#[derive(Default)]
pub struct GameLog {
    /// In the order of their starts. The last is the current game, which episode 0 stands for.
    started: VecDeque<LoggedGame>,
    /// Games that have been mentioned, but have had neither a board nor a command.
    expected: VecDeque<LoggedGame>,
    closed: RecentEpisodes,
    /// The current game's board, if that came with episode 0.
    unnumbered: Option<Board>,
    /// The latest answers with episode 0, which may belong to a game whose board is still to come.
    unnumbered_answers: VecDeque<Answer>,
    has_commands: bool,
    agent_ids: VecDeque<u64>,
    /// What each agent said on `agent_settings`, the latest first.
    pub agent_settings: VecDeque<AgentSettings>,
    pub latest_status: Option<Status>,
    pub agent_first_heard: Option<Arrival>,
    pub first_board: Option<Arrival>,
}

impl GameLog {
    /// Returns the oldest game, if too many are open now.
    pub fn add(&mut self, at: Arrival, mut message: Message) -> Option<LoggedGame> {
        make_printable(&mut message);
        let number = message.episode_mut().map_or(UNNUMBERED, |episode| *episode);
        match message {
            Message::Board(board) => {
                self.first_board.get_or_insert(at);
                if number == UNNUMBERED {
                    self.add_unnumbered_board(at, board);
                } else {
                    self.add_numbered_board(at, board);
                }
            }
            Message::Percept(_) | Message::Result(_) if number == UNNUMBERED => {
                self.add_unnumbered_answer(Answer::new(at, message)?);
            }
            Message::Percept(_) | Message::Result(_) | Message::Belief(_) | Message::Plan(_) => {
                self.find_or_expect(number, at)?.add(at, message);
            }
            Message::Command(_) => {
                self.agent_first_heard.get_or_insert(at);
                self.game_played_as(number, at).add(at, message);
                self.has_commands = true;
            }
            Message::Status(status) => self.add_status(at, status),
            Message::AgentSettings(settings) => {
                self.agent_settings.retain(|kept| kept.agent_id != settings.agent_id);
                self.agent_settings.truncate(MAX_AGENT_SETTINGS - 1);
                self.agent_settings.push_front(settings);
            }
            _ => {}
        }
        if self.started.len() > OPEN_GAMES { self.close_oldest() } else { None }
    }

    /// The open games, in the order of their starts.
    pub fn games(&self) -> &VecDeque<LoggedGame> {
        &self.started
    }

    pub fn has_closed(&self, number: u32) -> bool {
        number != UNNUMBERED && self.position(number).is_none() && self.closed.contains(number)
    }

    pub fn held_bytes(&self) -> u64 {
        self.started.iter().chain(&self.expected).map(|game| game.held_bytes).sum()
    }

    /// How many games [`Self::close_oldest`] can give.
    pub fn closable_games(&self) -> usize {
        self.started.len().saturating_sub(1) + self.expected.len()
    }

    /// Closes the oldest game, but never the current game.
    pub fn close_oldest(&mut self) -> Option<LoggedGame> {
        if self.started.len() < 2 {
            return self.expected.pop_front();
        }
        let game = self.started.pop_front()?;
        if !game.is_superseded {
            self.closed.insert(game.number);
        }
        Some(game)
    }

    pub fn close_all(&mut self) -> impl Iterator<Item = LoggedGame> {
        self.started.drain(..)
    }

    fn add_numbered_board(&mut self, at: Arrival, board: Board) {
        if self.closed.contains(board.episode) {
            return;
        }
        if let Some(game) = self.position(board.episode).map(|index| &mut self.started[index]) {
            let is_another = game.board().is_some_and(|known| !known.is_same_game(&board));
            game.is_superseded = is_another && game.outlived_its_agent;
        }
        let game = self.start(board.episode, at);
        game.last_heard = at.time;
        // The agent's first message may have overtaken this board, and been matched with an
        // unnumbered board.
        let replaces_board = game.board.as_ref().is_none_or(|dealt| match dealt.source {
            BoardSource::Numbered => false,
            BoardSource::Unnumbered => at.time < game.opened.time + MAX_TOPIC_SKEW,
            BoardSource::Reused => true,
        });
        if replaces_board {
            game.set_board(LoggedBoard { board, at, source: BoardSource::Numbered });
            self.unnumbered = None;
        }
    }

    fn add_unnumbered_board(&mut self, at: Arrival, board: Board) {
        if self.unnumbered.as_ref().is_some_and(|unnumbered| unnumbered.is_same_game(&board)) {
            return;
        }
        self.unnumbered = Some(board.clone());
        let is_overtaken = |game: &&mut LoggedGame| match &game.board {
            None => game.endings.is_empty() || at.time < game.opened.time + MAX_TOPIC_SKEW,
            Some(dealt) => {
                dealt.source == BoardSource::Reused
                    && at.time < game.opened.time + MAX_TOPIC_SKEW
                    && game.endings.is_empty()
                    && game.last_step() <= 2
            }
        };
        let dealt = LoggedBoard { board, at, source: BoardSource::Unnumbered };
        match self.started.back_mut().filter(is_overtaken) {
            Some(game) => game.set_board(dealt),
            None => self.push(self.empty_game(0, at)).set_board(dealt),
        }
    }

    fn add_unnumbered_answer(&mut self, answer: Answer) {
        if let Some(game) = self.started.back_mut() {
            if answer.step == 0 {
                self.unnumbered_answers.clear();
            }
            game.add_answer(answer.clone());
        }
        if self.unnumbered_answers.len() == MAX_UNNUMBERED_ANSWERS {
            self.unnumbered_answers.pop_front();
        }
        self.unnumbered_answers.push_back(answer);
    }

    fn add_status(&mut self, at: Arrival, status: Status) {
        self.agent_first_heard.get_or_insert(at);
        self.latest_status = Some(status.clone());
        self.register_agent(status.agent_id);
        if status.state == State::Idle || status.episode == 0 {
            return;
        }
        // A later status may be the latched status of a game that ended before the recording began.
        let is_a_start = status.step == 0 || status.step == 1 && status.state == State::Playing;
        if is_a_start && !self.closed.contains(status.episode) {
            self.game_played_as(status.episode, at).add(at, Message::Status(status));
        } else if let Some(game) = self.find_or_expect(status.episode, at) {
            game.add(at, Message::Status(status));
        }
    }

    /// A new agent has seen no episode number, so the numbers of finished games may be reused.
    fn register_agent(&mut self, id: u64) {
        if self.agent_ids.contains(&id) {
            return;
        }
        if !self.agent_ids.is_empty() {
            self.closed = RecentEpisodes::default();
            for game in &mut self.started {
                game.outlived_its_agent = !game.agents.is_empty();
                game.is_superseded |= !game.endings.is_empty();
            }
        }
        self.agent_ids.truncate(MAX_KNOWN_AGENTS - 1);
        self.agent_ids.push_front(id);
    }

    /// The game that the agent plays as `number`. A new number may belong to an unnumbered board.
    fn game_played_as(&mut self, number: u32, at: Arrival) -> &mut LoggedGame {
        if let Some(index) = self.position(number) {
            return &mut self.started[index];
        }
        let unanswered =
            self.started.pop_back_if(|game| game.number == 0 && game.commands.is_empty());
        if let Some(mut game) = unanswered {
            game.number = number;
            if let Some(early) = self.remove_expected(number) {
                early.answers.into_values().flatten().for_each(|answer| game.add_answer(answer));
                game.beliefs = early.beliefs;
                game.plan = early.plan;
            }
            return self.started.push_back_mut(game);
        }
        // Under a reused number, the board and the first percept looked like the old game's repeats.
        let superseded = self.started.iter().rfind(|game| game.number == number);
        let board = superseded.and_then(|game| game.board().cloned());
        let board = board.or_else(|| self.unnumbered.clone());
        let percepts = superseded.and_then(|game| game.answers.get(&0).cloned());
        let game = self.start(number, at);
        if let Some(board) = board {
            game.set_board(LoggedBoard { board, at, source: BoardSource::Reused });
        }
        for percept in percepts.into_iter().flatten() {
            game.add_answer(percept.into_lowest_priority());
        }
        game
    }

    /// The game with this number. A game that had not started becomes the current game.
    fn start(&mut self, number: u32, at: Arrival) -> &mut LoggedGame {
        if let Some(index) = self.position(number) {
            return &mut self.started[index];
        }
        let game = self.remove_expected(number).unwrap_or_else(|| self.empty_game(number, at));
        self.push(LoggedGame { opened: at, is_first: !self.has_commands, ..game })
    }

    fn push(&mut self, mut game: LoggedGame) -> &mut LoggedGame {
        for answer in self.unnumbered_answers.drain(..) {
            let is_kept = game.number == UNNUMBERED
                && game.opened.time <= answer.last.time + UNNUMBERED_PERCEPT_LIFE;
            game.add_answer(if self.started.is_empty() && is_kept {
                answer
            } else {
                answer.into_lowest_priority()
            });
        }
        self.started.push_back_mut(game)
    }

    fn find_or_expect(&mut self, number: u32, at: Arrival) -> Option<&mut LoggedGame> {
        if let Some(index) = self.position(number) {
            return self.started.get_mut(index);
        }
        if self.closed.contains(number) {
            return None;
        }
        let game = self.remove_expected(number).unwrap_or_else(|| self.empty_game(number, at));
        if self.expected.len() == MAX_EXPECTED_GAMES {
            self.expected.pop_front();
        }
        Some(self.expected.push_back_mut(game))
    }

    fn position(&self, number: u32) -> Option<usize> {
        self.started.iter().rposition(|game| game.number == number && !game.is_superseded)
    }

    fn remove_expected(&mut self, number: u32) -> Option<LoggedGame> {
        let index = self.expected.iter().position(|game| game.number == number)?;
        self.expected.remove(index)
    }

    fn empty_game(&self, number: u32, opened: Arrival) -> LoggedGame {
        LoggedGame { number, opened, is_first: !self.has_commands, ..LoggedGame::default() }
    }
}

fn make_printable(message: &mut Message) {
    let texts = match message {
        Message::Command(command) => [&mut command.robot, &mut command.reason],
        Message::Result(result) => [&mut result.robot, &mut result.reason],
        Message::Status(status) => [&mut status.policy, &mut status.reason],
        _ => return,
    };
    texts.into_iter().for_each(|text| *text = printable(text));
}
