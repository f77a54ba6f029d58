//! Validates a board message and turns it into a problem to solve.

use anyhow::{bail, ensure};

use crate::games::grid::Size;
use crate::games::hotspot::Layout;
use crate::games::wumpus::{Conditions, Settings, Setup, Sides, Strategy};
use crate::protocol::{Board, Game};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Problem {
    Wumpus(Setup),
    HotSpot(Layout),
}

impl Problem {
    pub(super) fn read(
        board: &Board,
        settings: Settings,
        conditions: Conditions,
        hidden_sides: Option<Sides>,
    ) -> anyhow::Result<Self> {
        let size = board.size();
        if board.game == Game::HotSpot {
            ensure!(size == Size::STANDARD, "width and height are {size}, but Hot Spot is 4x4");
            return Ok(Self::HotSpot(Layout::from_rows(&board.rows)?));
        }
        let Some(variant) = board.game.variant() else {
            bail!("game is {}; expected 0 (WUMPUS), 1 (CLASSIC) or 2 (HOT_SPOT)", board.game)
        };
        ensure!(
            board.rows.is_empty(),
            "rows is for Hot Spot (game 2) only, and this board's game is {}",
            board.game
        );
        ensure!(board.pits >= -1, "pits is {}; expected a count, or -1 for not told", board.pits);
        let size = board.given_size().or(hidden_sides.map(Sides::largest)).unwrap_or(size);
        let setup = Setup::new(variant, size, u16::try_from(board.pits).ok())?;
        let setup = setup.under(conditions).hiding_size(hidden_sides).as_told();
        Strategy::supports(setup, settings)?;
        Ok(Self::Wumpus(setup))
    }
}
