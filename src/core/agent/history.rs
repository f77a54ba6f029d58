//! Tells a new board from a repeat, by the episode numbers seen recently.

use std::collections::VecDeque;

use crate::protocol::{Board, REMEMBERED_EPISODES, SETUP_BIT, UNNUMBERED, is_simulated};

pub(super) enum BoardKind {
    /// Start a game with this number.
    New(u32),
    Repeat,
    /// The number was seen with another board.
    Conflict,
}

#[derive(Default)]
pub(super) struct BoardHistory {
    /// Episode numbers with their boards' fingerprints, the least recently seen first.
    seen: VecDeque<(u32, u64)>,
    /// The fingerprint of the latest game's board, if that board came with episode 0.
    unnumbered: Option<u64>,
    last_picked: u32,
}

impl BoardHistory {
    pub(super) fn new(seed: u64) -> Self {
        Self { seen: VecDeque::new(), unnumbered: None, last_picked: seed as u32 }
    }

    pub(super) fn has_seen(&self, number: u32) -> bool {
        self.seen.iter().any(|&(seen, _)| seen == number)
    }

    pub(super) fn forget_unnumbered(&mut self) {
        self.unnumbered = None;
    }

    pub(super) fn classify(&mut self, board: &Board) -> BoardKind {
        let fingerprint = board.fingerprint();
        if board.episode == UNNUMBERED {
            if self.unnumbered.replace(fingerprint) == Some(fingerprint) {
                return BoardKind::Repeat;
            }
            let number = self.pick_number();
            return self.remember(number, fingerprint);
        }
        let position = self.seen.iter().rposition(|&(seen, _)| seen == board.episode);
        if let Some(entry) = position.and_then(|position| self.seen.remove(position)) {
            // A board that is still being repeated must never age out and start again.
            self.seen.push_back(entry);
            return if entry.1 == fingerprint { BoardKind::Repeat } else { BoardKind::Conflict };
        }
        self.unnumbered = None;
        self.remember(board.episode, fingerprint)
    }

    fn remember(&mut self, number: u32, fingerprint: u64) -> BoardKind {
        if self.seen.len() == REMEMBERED_EPISODES {
            self.seen.pop_front();
        }
        self.seen.push_back((number, fingerprint));
        BoardKind::New(number)
    }

    fn pick_number(&mut self) -> u32 {
        loop {
            self.last_picked = self.last_picked.wrapping_add(1) & !SETUP_BIT;
            let number = self.last_picked;
            if number != UNNUMBERED && !is_simulated(number) && !self.has_seen(number) {
                return number;
            }
        }
    }
}
