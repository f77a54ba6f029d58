//! Follows games from their messages, which may be repeated, out of order, missing or absurd.

pub(crate) mod live;

use std::collections::VecDeque;

use womper_core::games::wumpus::World;
use womper_core::protocol::{Board, Message, Percept, RecentEpisodes, UNNUMBERED};

use super::build_frame;
use super::frame::Frame;
use super::heard_game::HeardGame;

const MAX_OPEN_EPISODES: usize = 64;

/// Gives each step of each game once and in order. It has no clock: a host that has waited long
/// enough for a missing message calls [`flush`](Self::flush).
#[derive(Default)]
struct Spectator {
    world: Option<World>,
    /// Those under way are in the order in which they began.
    open: VecDeque<HeardGame>,
    closed: RecentEpisodes,
    /// The latest episode-0 board, which waits for the number that the agent gives it.
    unnumbered: Option<Board>,
    unnumbered_is_claimed: bool,
    early_percept: Option<Percept>,
}

/// Every frame that these messages hold.
pub fn frames<'a>(
    messages: impl IntoIterator<Item = &'a Message>,
    world: Option<&World>,
) -> Vec<Frame> {
    let mut spectator = Spectator::new(world.cloned());
    let mut frames = Vec::new();
    for message in messages {
        spectator.hear(message.clone());
        frames.extend(std::iter::from_fn(|| spectator.poll()));
    }
    frames.extend(std::iter::from_fn(|| spectator.flush()));
    frames
}

impl Spectator {
    /// `world` is shown beside the belief in every Wumpus game of its size.
    fn new(world: Option<World>) -> Self {
        Self { world, ..Self::default() }
    }

    fn hear(&mut self, mut message: Message) {
        let Some(&mut number) = message.episode_mut() else { return };
        match message {
            Message::Result(_) => return,
            Message::Board(board) if number == UNNUMBERED => self.hear_unnumbered_board(board),
            Message::Percept(percept) if number == UNNUMBERED => {
                self.hear_unnumbered_percept(percept)
            }
            _ if number == UNNUMBERED => {}
            message => self.hear_numbered(number, message),
        }
        self.hand_over_unnumbered();
    }

    /// The next frame, once everything in it has been heard.
    fn poll(&mut self) -> Option<Frame> {
        let index = self.open.iter().position(HeardGame::is_under_way)?;
        let step = self.open[index].complete_step()?;
        self.show(index, step)
    }

    /// The next frame that can be drawn, doing without whatever is missing.
    fn flush(&mut self) -> Option<Frame> {
        let (index, step) = self.unshown()?;
        self.show(index, step)
    }

    fn unshown(&self) -> Option<(usize, u32)> {
        let mut under_way = self.open.iter().enumerate().filter(|(_, e)| e.is_under_way());
        under_way.find_map(|(index, episode)| Some((index, episode.unshown_steps().next()?)))
    }

    fn show(&mut self, index: usize, step: u32) -> Option<Frame> {
        let episode = &mut self.open[index];
        // After a reset, the agent plays the same episode-0 board under a new number.
        if episode.lacks_board() {
            self.unnumbered.iter().for_each(|board| episode.hear(Message::Board(board.clone())));
        }
        let decision = episode.advance_to(step)?;
        let frame = build_frame::frame(episode, step, decision, self.world.as_ref());
        // Any game before this one was abandoned.
        for earlier in (0..index + usize::from(frame.is_last())).rev() {
            if self.open[earlier].is_under_way() {
                self.close(earlier);
            }
        }
        Some(frame)
    }

    fn close(&mut self, index: usize) {
        if let Some(episode) = self.open.remove(index) {
            self.closed.insert(episode.number());
        }
    }

    fn hear_numbered(&mut self, number: u32, message: Message) {
        let index = match self.open.iter().rposition(|episode| episode.number() == number) {
            Some(index) => index,
            None if self.closed.contains(number) => return,
            None => self.add(number),
        };
        let was_under_way = self.open[index].is_under_way();
        self.open[index].hear(message);
        if !was_under_way && self.open[index].is_under_way() {
            self.open.make_contiguous()[index..].rotate_left(1);
        }
    }

    /// A flood of stray numbers pushes out its own kind, and not the game being played.
    fn add(&mut self, number: u32) -> usize {
        if self.open.len() == MAX_OPEN_EPISODES {
            self.open.remove(self.open.iter().position(|e| !e.is_under_way()).unwrap_or(0));
        }
        self.open.push_back(HeardGame::new(number));
        self.open.len() - 1
    }

    fn hear_unnumbered_board(&mut self, board: Board) {
        if self.unnumbered.as_ref().is_none_or(|known| !known.is_same_game(&board)) {
            (self.unnumbered, self.unnumbered_is_claimed) = (Some(board), false);
        }
    }

    fn hear_unnumbered_percept(&mut self, percept: Percept) {
        if percept.step == 0 {
            self.early_percept = Some(percept);
        } else if let Some(episode) = self.open.back_mut() {
            episode.hear(Message::Percept(percept));
        }
    }

    /// What came with episode 0 belongs to the newest game, if that still lacks it.
    fn hand_over_unnumbered(&mut self) {
        let Some(episode) = self.open.back_mut().filter(|episode| episode.is_live()) else {
            return;
        };
        if let Some(board) = &self.unnumbered
            && episode.lacks_board()
            && !self.unnumbered_is_claimed
        {
            episode.hear(Message::Board(board.clone()));
            self.unnumbered_is_claimed = true;
        }
        if let Some(percept) = self.early_percept.take_if(|_| episode.lacks_first_percept()) {
            episode.hear(Message::Percept(percept));
        }
    }
}
