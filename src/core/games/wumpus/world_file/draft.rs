//! A world as a file gives it, before the rules are checked.

use crate::games::grid::{Size, Tile};
use crate::games::text::{Position, TextError, Word};
use crate::games::wumpus::{Setup, Variant, World, WorldError};

/// Something on the board, and where the file says so.
#[derive(Clone, Copy, Debug)]
pub(super) struct Thing {
    pub at: Position,
    pub tile: Tile,
}

#[derive(Clone, Debug)]
pub(super) struct Draft {
    /// The game that the format is for.
    pub usual_variant: Variant,
    pub size: Size,
    pub wumpus: Thing,
    pub gold: Thing,
    pub pits: Vec<Thing>,
    /// About this world alone.
    pub warning: Option<String>,
}

impl Draft {
    pub(super) fn into_world(self, variant: Option<Variant>) -> Result<World, TextError> {
        let variant = variant.unwrap_or(self.usual_variant);
        let pits = self.pits.iter().map(|pit| pit.tile);
        World::new(variant, self.size, self.wumpus.tile, self.gold.tile, pits).map_err(|error| {
            let tile = match error {
                WorldError::Outside { tile, .. } | WorldError::Shared { tile, .. } => tile,
                _ => Tile::new(0, 0),
            };
            let mut things = [&self.wumpus, &self.gold].into_iter().chain(&self.pits);
            let culprit = things.find(|thing| thing.tile == tile).unwrap_or(&self.wumpus);
            culprit.at.error(error.to_string())
        })
    }
}

pub(super) fn is_square(drafts: &[Draft]) -> bool {
    drafts.iter().all(|draft| draft.size.width == draft.size.height)
}

/// The size that a file states at `at`, if a game can be played on it.
pub(super) fn size(at: Position, width: i64, height: i64) -> Result<Size, TextError> {
    let side = |tiles: i64| tiles.clamp(0, u8::MAX.into()) as u8;
    let size = Size::new(side(width), side(height));
    // The rules' own message, but with the numbers as they were written.
    let as_written =
        |problem: String| problem.replacen(&size.to_string(), &format!("{width}x{height}"), 1);
    Setup::new(Variant::Classic, size, None).map_err(|e| at.error(as_written(e.to_string())))?;
    Ok(size)
}

/// Two coordinates as a file gives them.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pair {
    pub at: Position,
    pub x: i64,
    pub y: i64,
}

impl Pair {
    /// `what` is on this tile, in a format whose coordinates start at `first`.
    pub(super) fn place(self, what: &str, size: Size, first: i64) -> Result<Thing, TextError> {
        let Self { at, x, y } = self;
        let from_zero = |value: i64| u8::try_from(value.checked_sub(first)?).ok();
        let tile = from_zero(x).zip(from_zero(y)).map(|(x, y)| Tile::new(x, y));
        let tile = tile.filter(|&tile| size.contains(tile)).ok_or_else(|| {
            at.error(format!(
                "{what} at {x} {y} is outside the {size} board; this format counts from {first}"
            ))
        })?;
        Ok(Thing { at, tile })
    }
}

pub(super) fn integer(word: Word<'_>, what: &str) -> Result<i64, TextError> {
    let error = || word.at.error(format!("{} is not a whole number, for {what}", word.quoted()));
    word.integer().ok_or_else(error)
}
