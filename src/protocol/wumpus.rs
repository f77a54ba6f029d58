//! Between the Wumpus game's own types and the messages that carry them.

use crate::games::grid::Size;
use crate::games::wumpus::{Setup, Signals, Variant};
use crate::protocol::{Board, Game, Percept};

/// All that the agent is told of a game.
pub(crate) fn board(episode: u32, setup: Setup) -> Board {
    let game = game(setup.variant());
    let Size { width, height } = setup.size();
    let pits = setup.pits().map_or(-1, |count| count as i16);
    Board { episode, game, width, height, pits, rows: Vec::new() }
}

pub(crate) fn percept(episode: u32, step: u32, signals: Signals) -> Percept {
    let Signals { breeze, stench, glitter, gold, scream, dead } = signals;
    Percept { episode, step, breeze, stench, glitter, gold, scream, dead }
}

pub(crate) fn signals(percept: &Percept) -> Signals {
    let Percept { breeze, stench, glitter, gold, scream, dead, .. } = *percept;
    Signals { breeze, stench, glitter, gold, scream, dead }
}

impl Game {
    /// The rules of a Wumpus game, or `None` for any other game.
    pub(crate) fn variant(self) -> Option<Variant> {
        Variant::ALL.into_iter().find(|&variant| game(variant) == self)
    }
}

fn game(variant: Variant) -> Game {
    match variant {
        Variant::Wumpus => Game::Wumpus,
        Variant::Classic => Game::Classic,
    }
}
