//! Text as people save it. Every board and world is read through here, whatever its source.
//!
//! Bytes become text ([`decode`]), text becomes [`lines`] without comments, and lines become a
//! [`GridText`] of rows of cells. What the rows mean is left to each game.

mod encoding;
mod error;
mod grid_text;
mod line;
mod printable;
mod row;
#[cfg(test)]
pub(crate) mod styles;
mod wording;

pub use encoding::decode;
pub(crate) use error::{Position, TextError};
pub(crate) use grid_text::{Gap, GridText};
pub use line::{Count, lines};
pub(crate) use line::{Line, MAX_TEXT_BYTES, Word, is_noise, lines_with_comments};
pub use printable::printable;
pub(crate) use row::{Alphabet, Cell, Row};
pub use wording::counted;
pub(crate) use wording::listed;

/// What a text holds, and what its author should hear about.
#[derive(Clone, Debug, PartialEq)]
pub struct Parsed<T> {
    /// In the order of the text; never empty.
    pub items: Vec<T>,
    pub warnings: Vec<String>,
}

/// The first few of `warnings`, and how many more there are. A file can give a million of a kind.
pub(crate) fn capped(warnings: impl IntoIterator<Item = String>) -> Vec<String> {
    const MOST_OF_A_KIND: usize = 20;

    let mut warnings = warnings.into_iter();
    let mut shown: Vec<String> = warnings.by_ref().take(MOST_OF_A_KIND).collect();
    let more = warnings.count();
    shown.extend((more > 0).then(|| format!("and {} like these", counted(more, "more warning"))));
    shown
}

impl<T> Parsed<T> {
    pub fn map<U>(self, convert: impl FnMut(T) -> U) -> Parsed<U> {
        Parsed { items: self.items.into_iter().map(convert).collect(), warnings: self.warnings }
    }
}
