//! Sorts one namespace's messages into games, by the protocol's rules for episodes.

use std::collections::VecDeque;

use super::SKEW;
use super::game::{BoardSource, Dealt, Moment, RecordedGame, RecordedInput};
use super::settings::{RecordedConditions, RecordedSettings};
use crate::protocol::{
    Board, Command, CommandResult, Message, Percept, RecentEpisodes, State, Status, UNNUMBERED,
    UNNUMBERED_PERCEPT_LIFE, printable,
};

/// Games stay open this long, for the messages that a slower topic has yet to deliver.
const OPEN_GAMES: usize = 32;
/// Numbers that have had answers or a status, but neither a board nor a command.
const EXPECTED_GAMES: usize = 64;
const LOOSE_ANSWERS: usize = 64;
const KNOWN_AGENTS: usize = 8;

#[derive(Default)]
pub(super) struct EpisodeSorter {
    /// In the order of their starts. The last is the current game, which episode 0 stands for.
    started: VecDeque<RecordedGame>,
    expected: VecDeque<RecordedGame>,
    closed: RecentEpisodes,
    /// The current game's board, if that came with episode 0.
    typed: Option<Board>,
    /// The latest answers with episode 0, which may be meant for a game that is about to show.
    loose: VecDeque<RecordedInput>,
    has_commands: bool,
    agent_ids: VecDeque<u64>,
    /// In the latest status.
    pub settings: Option<RecordedSettings>,
    pub conditions: RecordedConditions,
    pub agent_first_heard: Option<Moment>,
    pub first_board: Option<Moment>,
}

impl EpisodeSorter {
    pub fn take(&mut self, at: Moment, message: Message) {
        let answer = |step, message| RecordedInput { step, message, first: at, last: at };
        match message {
            Message::Board(board) => {
                self.first_board.get_or_insert(at);
                if board.episode == UNNUMBERED {
                    self.take_typed_board(at, board);
                } else {
                    self.take_numbered_board(at, board);
                }
            }
            Message::Percept(percept) => {
                let message = Message::Percept(Percept { episode: 0, ..percept });
                self.take_answer(percept.episode, answer(percept.step, message));
            }
            Message::Result(result) => {
                let CommandResult { episode, step, .. } = result;
                let [robot, reason] = [&result.robot, &result.reason].map(|text| printable(text));
                let message =
                    Message::Result(CommandResult { episode: 0, robot, reason, ..result });
                self.take_answer(episode, answer(step, message));
            }
            Message::Command(command) => self.take_command(at, command),
            Message::Status(status) => self.take_status(at, status),
            Message::AgentSettings(settings) => self.conditions.take(settings),
            _ => {}
        }
    }

    pub fn held_bytes(&self) -> u64 {
        self.started.iter().chain(&self.expected).map(|game| game.held_bytes).sum()
    }

    /// How many games [`Self::oldest`] can give.
    pub fn spare_games(&self) -> usize {
        self.started.len().saturating_sub(1) + self.expected.len()
    }

    /// Closes a game if too many are open.
    pub fn surplus(&mut self) -> Option<RecordedGame> {
        if self.started.len() > OPEN_GAMES { self.oldest() } else { None }
    }

    /// Closes a game, though never the current one.
    pub fn oldest(&mut self) -> Option<RecordedGame> {
        if self.started.len() < 2 {
            return self.expected.pop_front();
        }
        let game = self.started.pop_front()?;
        if !game.is_retired {
            self.closed.insert(game.number);
        }
        Some(game)
    }

    pub fn close(&mut self) -> impl Iterator<Item = RecordedGame> {
        self.started.drain(..)
    }

    fn take_numbered_board(&mut self, at: Moment, board: Board) {
        if self.closed.contains(board.episode) {
            return;
        }
        if let Some(game) = self.position(board.episode).map(|index| &mut self.started[index]) {
            let is_another = game.board.as_ref().is_some_and(|d| !d.board.is_same_game(&board));
            game.is_retired = is_another && game.outlived_its_agent;
        }
        let game = self.start(board.episode, at);
        game.last_heard = at.time;
        // The agent's first word may have overtaken this board, and been given a typed one.
        let is_news = game.board.as_ref().is_none_or(|dealt| match dealt.source {
            BoardSource::Numbered => false,
            BoardSource::Typed => at.time < game.opened.time + SKEW,
            BoardSource::Again => true,
        });
        if is_news {
            game.deal(Dealt { board, at, source: BoardSource::Numbered });
            self.typed = None;
        }
    }

    fn take_typed_board(&mut self, at: Moment, board: Board) {
        if self.typed.as_ref().is_some_and(|typed| typed.is_same_game(&board)) {
            return;
        }
        self.typed = Some(board.clone());
        let is_overtaken = |game: &&mut RecordedGame| match &game.board {
            None => game.endings.is_empty() || at.time < game.opened.time + SKEW,
            Some(dealt) => {
                dealt.source == BoardSource::Again
                    && at.time < game.opened.time + SKEW
                    && game.endings.is_empty()
                    && game.last_step() <= 2
            }
        };
        let dealt = Dealt { board, at, source: BoardSource::Typed };
        match self.started.back_mut().filter(is_overtaken) {
            Some(game) => game.deal(dealt),
            None => self.push(self.blank(0, at)).deal(dealt),
        }
    }

    fn take_answer(&mut self, number: u32, answer: RecordedInput) {
        if number != UNNUMBERED {
            if let Some(game) = self.find_or_expect(number, answer.first) {
                game.add_answer(answer);
            }
            return;
        }
        if let Some(game) = self.started.back_mut() {
            if answer.step == 0 {
                self.loose.clear();
            }
            game.add_answer(answer.clone());
        }
        if self.loose.len() == LOOSE_ANSWERS {
            self.loose.pop_front();
        }
        self.loose.push_back(answer);
    }

    fn take_command(&mut self, at: Moment, command: Command) {
        self.agent_first_heard.get_or_insert(at);
        let [robot, reason] = [&command.robot, &command.reason].map(|text| printable(text));
        let command = Command { robot, reason, ..command };
        self.hear_agent_play(command.episode, at).add_command(at, command);
        self.has_commands = true;
    }

    fn take_status(&mut self, at: Moment, status: Status) {
        self.agent_first_heard.get_or_insert(at);
        let [policy, reason] = [&status.policy, &status.reason].map(|text| printable(text));
        let status = Status { policy, reason, ..status };
        self.settings = Some(RecordedSettings::of(&status));
        self.meet_agent(status.agent_id);
        if status.state == State::Idle || status.episode == 0 {
            return;
        }
        // A later status may be the latched one of a game that ended before the recording began.
        let is_a_start = status.step == 0 || status.step == 1 && status.state == State::Playing;
        if is_a_start && !self.closed.contains(status.episode) {
            self.hear_agent_play(status.episode, at).add_status(at, status);
        } else if let Some(game) = self.find_or_expect(status.episode, at) {
            game.add_status(at, status);
        }
    }

    /// A new agent has seen no number, so those of finished games may be used again.
    fn meet_agent(&mut self, id: u64) {
        if self.agent_ids.contains(&id) {
            return;
        }
        if !self.agent_ids.is_empty() {
            self.closed = RecentEpisodes::default();
            for game in &mut self.started {
                game.outlived_its_agent = game.has_status();
                game.is_retired |= !game.endings.is_empty();
            }
        }
        self.agent_ids.truncate(KNOWN_AGENTS - 1);
        self.agent_ids.push_front(id);
    }

    /// The game that the agent plays as `number`. If that is news, it may be a typed board's.
    fn hear_agent_play(&mut self, number: u32, at: Moment) -> &mut RecordedGame {
        if let Some(index) = self.position(number) {
            return &mut self.started[index];
        }
        let unanswered =
            self.started.pop_back_if(|game| game.number == 0 && game.commands.is_empty());
        if let Some(mut game) = unanswered {
            game.number = number;
            let early = self.withdraw(number).into_iter().flat_map(|e| e.answers.into_values());
            early.flatten().for_each(|answer| game.add_answer(answer));
            return self.started.push_back_mut(game);
        }
        // Its board and first percept may have passed for repeats of a retired game's.
        let retired = self.started.iter().rfind(|game| game.number == number);
        let board = retired.and_then(|game| Some(game.board.as_ref()?.board.clone()));
        let board = board.or_else(|| self.typed.clone());
        let percepts = retired.and_then(|game| game.answers.get(&0).cloned());
        let game = self.start(number, at);
        if let Some(board) = board {
            game.deal(Dealt { board, at, source: BoardSource::Again });
        }
        percepts
            .into_iter()
            .flatten()
            .for_each(|percept| game.add_answer(percept.into_last_resort()));
        game
    }

    /// The game with this number, which becomes the current one if it had not started.
    fn start(&mut self, number: u32, at: Moment) -> &mut RecordedGame {
        if let Some(index) = self.position(number) {
            return &mut self.started[index];
        }
        let game = self.withdraw(number).unwrap_or_else(|| self.blank(number, at));
        self.push(RecordedGame { opened: at, is_first: !self.has_commands, ..game })
    }

    fn push(&mut self, mut game: RecordedGame) -> &mut RecordedGame {
        for answer in self.loose.drain(..) {
            let is_kept = game.number == UNNUMBERED
                && game.opened.time <= answer.last.time + UNNUMBERED_PERCEPT_LIFE;
            game.add_answer(if self.started.is_empty() && is_kept {
                answer
            } else {
                answer.into_last_resort()
            });
        }
        self.started.push_back_mut(game)
    }

    fn find_or_expect(&mut self, number: u32, at: Moment) -> Option<&mut RecordedGame> {
        if let Some(index) = self.position(number) {
            return self.started.get_mut(index);
        }
        if self.closed.contains(number) {
            return None;
        }
        let game = self.withdraw(number).unwrap_or_else(|| self.blank(number, at));
        if self.expected.len() == EXPECTED_GAMES {
            self.expected.pop_front();
        }
        Some(self.expected.push_back_mut(game))
    }

    fn position(&self, number: u32) -> Option<usize> {
        self.started.iter().rposition(|game| game.number == number && !game.is_retired)
    }

    fn withdraw(&mut self, number: u32) -> Option<RecordedGame> {
        let index = self.expected.iter().position(|game| game.number == number)?;
        self.expected.remove(index)
    }

    fn blank(&self, number: u32, opened: Moment) -> RecordedGame {
        RecordedGame { number, opened, is_first: !self.has_commands, ..RecordedGame::default() }
    }
}
