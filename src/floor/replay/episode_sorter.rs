//! Sorts one namespace's messages into games, by the protocol's rules for episodes.

use std::collections::VecDeque;

use womper_core::protocol::{
    Board, Command, CommandResult, Message, Percept, RecentEpisodes, State, Status, UNNUMBERED,
    UNNUMBERED_PERCEPT_LIFE, printable,
};

use super::MAX_TOPIC_SKEW;
use super::game::{BagPosition, BoardSource, RecordedBoard, RecordedGame, RecordedInput};
use super::settings::{RecordedConditions, RecordedSettings};

/// Games stay open this long, for the messages that a slower topic has yet to deliver.
const OPEN_GAMES: usize = 32;
/// A game is expected if its number has had answers or a status, but no board or command.
const MAX_EXPECTED_GAMES: usize = 64;
const MAX_UNNUMBERED_ANSWERS: usize = 64;
const MAX_KNOWN_AGENTS: usize = 8;

#[derive(Default)]
pub(super) struct EpisodeSorter {
    /// In the order of their starts. The last is the current game, which episode 0 stands for.
    started: VecDeque<RecordedGame>,
    expected: VecDeque<RecordedGame>,
    closed: RecentEpisodes,
    /// The current game's board, if that came with episode 0.
    unnumbered: Option<Board>,
    /// The latest answers with episode 0, which may belong to a game whose board is still to come.
    unnumbered_answers: VecDeque<RecordedInput>,
    has_commands: bool,
    agent_ids: VecDeque<u64>,
    /// The settings in the latest status.
    pub settings: Option<RecordedSettings>,
    pub conditions: RecordedConditions,
    pub agent_first_heard: Option<BagPosition>,
    pub first_board: Option<BagPosition>,
}

impl EpisodeSorter {
    pub fn add(&mut self, at: BagPosition, message: Message) {
        let answer = |step, message| RecordedInput { step, message, first: at, last: at };
        match message {
            Message::Board(board) => {
                self.first_board.get_or_insert(at);
                if board.episode == UNNUMBERED {
                    self.add_unnumbered_board(at, board);
                } else {
                    self.add_numbered_board(at, board);
                }
            }
            Message::Percept(percept) => {
                let message = Message::Percept(Percept { episode: 0, ..percept });
                self.add_answer(percept.episode, answer(percept.step, message));
            }
            Message::Result(result) => {
                let CommandResult { episode, step, .. } = result;
                let [robot, reason] = [&result.robot, &result.reason].map(|text| printable(text));
                let message =
                    Message::Result(CommandResult { episode: 0, robot, reason, ..result });
                self.add_answer(episode, answer(step, message));
            }
            Message::Command(command) => self.add_command(at, command),
            Message::Status(status) => self.add_status(at, status),
            Message::AgentSettings(settings) => self.conditions.record(settings),
            _ => {}
        }
    }

    pub fn held_bytes(&self) -> u64 {
        self.started.iter().chain(&self.expected).map(|game| game.held_bytes).sum()
    }

    /// How many games [`Self::close_oldest`] can give.
    pub fn closable_games(&self) -> usize {
        self.started.len().saturating_sub(1) + self.expected.len()
    }

    /// Closes a game if too many are open.
    pub fn close_surplus(&mut self) -> Option<RecordedGame> {
        if self.started.len() > OPEN_GAMES { self.close_oldest() } else { None }
    }

    /// Closes the oldest game, but never the current game.
    pub fn close_oldest(&mut self) -> Option<RecordedGame> {
        if self.started.len() < 2 {
            return self.expected.pop_front();
        }
        let game = self.started.pop_front()?;
        if !game.is_superseded {
            self.closed.insert(game.number);
        }
        Some(game)
    }

    pub fn close(&mut self) -> impl Iterator<Item = RecordedGame> {
        self.started.drain(..)
    }

    fn add_numbered_board(&mut self, at: BagPosition, board: Board) {
        if self.closed.contains(board.episode) {
            return;
        }
        if let Some(game) = self.position(board.episode).map(|index| &mut self.started[index]) {
            let is_another = game.board.as_ref().is_some_and(|d| !d.board.is_same_game(&board));
            game.is_superseded = is_another && game.outlived_its_agent;
        }
        let game = self.start(board.episode, at);
        game.last_heard = at.time;
        // The agent's first message may have overtaken this board, and been matched with an
        // unnumbered board.
        let replaces_board =
            game.board.as_ref().is_none_or(|recorded_board| match recorded_board.source {
                BoardSource::Numbered => false,
                BoardSource::Unnumbered => at.time < game.opened.time + MAX_TOPIC_SKEW,
                BoardSource::Reused => true,
            });
        if replaces_board {
            game.set_board(RecordedBoard { board, at, source: BoardSource::Numbered });
            self.unnumbered = None;
        }
    }

    fn add_unnumbered_board(&mut self, at: BagPosition, board: Board) {
        if self.unnumbered.as_ref().is_some_and(|unnumbered| unnumbered.is_same_game(&board)) {
            return;
        }
        self.unnumbered = Some(board.clone());
        let is_overtaken = |game: &&mut RecordedGame| match &game.board {
            None => game.endings.is_empty() || at.time < game.opened.time + MAX_TOPIC_SKEW,
            Some(recorded_board) => {
                recorded_board.source == BoardSource::Reused
                    && at.time < game.opened.time + MAX_TOPIC_SKEW
                    && game.endings.is_empty()
                    && game.last_step() <= 2
            }
        };
        let recorded_board = RecordedBoard { board, at, source: BoardSource::Unnumbered };
        match self.started.back_mut().filter(is_overtaken) {
            Some(game) => game.set_board(recorded_board),
            None => self.push(self.empty_game(0, at)).set_board(recorded_board),
        }
    }

    fn add_answer(&mut self, number: u32, answer: RecordedInput) {
        if number != UNNUMBERED {
            if let Some(game) = self.find_or_expect(number, answer.first) {
                game.add_answer(answer);
            }
            return;
        }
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

    fn add_command(&mut self, at: BagPosition, command: Command) {
        self.agent_first_heard.get_or_insert(at);
        let [robot, reason] = [&command.robot, &command.reason].map(|text| printable(text));
        let command = Command { robot, reason, ..command };
        self.game_played_as(command.episode, at).add_command(at, command);
        self.has_commands = true;
    }

    fn add_status(&mut self, at: BagPosition, status: Status) {
        self.agent_first_heard.get_or_insert(at);
        let [policy, reason] = [&status.policy, &status.reason].map(|text| printable(text));
        let status = Status { policy, reason, ..status };
        self.settings = Some(RecordedSettings::of(&status));
        self.register_agent(status.agent_id);
        if status.state == State::Idle || status.episode == 0 {
            return;
        }
        // A later status may be the latched status of a game that ended before the recording began.
        let is_a_start = status.step == 0 || status.step == 1 && status.state == State::Playing;
        if is_a_start && !self.closed.contains(status.episode) {
            self.game_played_as(status.episode, at).add_status(at, status);
        } else if let Some(game) = self.find_or_expect(status.episode, at) {
            game.add_status(at, status);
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
                game.outlived_its_agent = game.has_status();
                game.is_superseded |= !game.endings.is_empty();
            }
        }
        self.agent_ids.truncate(MAX_KNOWN_AGENTS - 1);
        self.agent_ids.push_front(id);
    }

    /// The game that the agent plays as `number`. A new number may belong to an unnumbered board.
    fn game_played_as(&mut self, number: u32, at: BagPosition) -> &mut RecordedGame {
        if let Some(index) = self.position(number) {
            return &mut self.started[index];
        }
        let unanswered =
            self.started.pop_back_if(|game| game.number == 0 && game.commands.is_empty());
        if let Some(mut game) = unanswered {
            game.number = number;
            let early =
                self.remove_expected(number).into_iter().flat_map(|e| e.answers.into_values());
            early.flatten().for_each(|answer| game.add_answer(answer));
            return self.started.push_back_mut(game);
        }
        // The new game's board and first percept may have been taken for repeats from a superseded
        // game.
        let superseded = self.started.iter().rfind(|game| game.number == number);
        let board = superseded.and_then(|game| Some(game.board.as_ref()?.board.clone()));
        let board = board.or_else(|| self.unnumbered.clone());
        let percepts = superseded.and_then(|game| game.answers.get(&0).cloned());
        let game = self.start(number, at);
        if let Some(board) = board {
            game.set_board(RecordedBoard { board, at, source: BoardSource::Reused });
        }
        percepts
            .into_iter()
            .flatten()
            .for_each(|percept| game.add_answer(percept.into_lowest_priority()));
        game
    }

    /// The game with this number. A game that had not started becomes the current game.
    fn start(&mut self, number: u32, at: BagPosition) -> &mut RecordedGame {
        if let Some(index) = self.position(number) {
            return &mut self.started[index];
        }
        let game = self.remove_expected(number).unwrap_or_else(|| self.empty_game(number, at));
        self.push(RecordedGame { opened: at, is_first: !self.has_commands, ..game })
    }

    fn push(&mut self, mut game: RecordedGame) -> &mut RecordedGame {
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

    fn find_or_expect(&mut self, number: u32, at: BagPosition) -> Option<&mut RecordedGame> {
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

    fn remove_expected(&mut self, number: u32) -> Option<RecordedGame> {
        let index = self.expected.iter().position(|game| game.number == number)?;
        self.expected.remove(index)
    }

    fn empty_game(&self, number: u32, opened: BagPosition) -> RecordedGame {
        RecordedGame { number, opened, is_first: !self.has_commands, ..RecordedGame::default() }
    }
}
