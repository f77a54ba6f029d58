//! World files: our grid (and `.lay`), UC Irvine's numbers and Washington State's keywords.

mod draft;
mod grid;
mod keywords;
mod numbers;
#[cfg(test)]
mod tests;

pub(crate) use grid::ALPHABET;
#[cfg(test)]
pub(super) use tests::grid_text;

use super::{Variant, World};
use crate::games::text::{self, Line, Parsed, TextError};
use draft::Draft;

/// Every world in `text`, whose format is told from its content.
///
/// With no `variant`, a grid is of the `wumpus` game unless things share a tile in it, and the
/// other formats are `classic`.
pub(crate) fn read_worlds(
    text: &str,
    variant: Option<Variant>,
) -> Result<Parsed<World>, TextError> {
    let Parsed { items, warnings } = drafts(&text::lines(text)?)?;
    let worlds = items.into_iter().map(|draft| draft.into_world(variant));
    Ok(Parsed { items: worlds.collect::<Result<_, _>>()?, warnings })
}

/// A title may look like a line of another format, so the surest signs are tried first.
fn drafts(lines: &[Line<'_>]) -> Result<Parsed<Draft>, TextError> {
    let any = |is_sign: fn(Line<'_>) -> bool| lines.iter().copied().any(is_sign);
    if any(grid::is_sign) {
        grid::read(lines)
    } else if any(keywords::is_sign) {
        keywords::read(lines)
    } else if any(numbers::is_sign) {
        numbers::read(lines)
    } else {
        grid::read(lines)
    }
}
