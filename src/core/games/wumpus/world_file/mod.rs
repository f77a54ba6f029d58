//! World files: our grid (and `.lay`), UC Irvine's numbers and Washington State's keywords.
//! A text that is none of these as it stands is read again, as the looser forms that courses use.

mod course_grid;
mod course_list;
#[cfg(test)]
mod course_tests;
mod draft;
mod grid;
mod keywords;
mod numbers;
mod signals;
#[cfg(test)]
pub(super) mod tests;
mod walls;

use course_grid::UnderTitle;
use draft::Draft;
pub(crate) use grid::ALPHABET;
use keywords::Vocabulary;

use super::{Variant, World};
use crate::games::text::{self, Line, Parsed, TextError};

/// Every world in `text`, whose format is told from its content.
///
/// With no `variant`, a grid is of the `wumpus` game unless things share a tile in it, and the
/// other formats are `classic`.
pub fn read_worlds(text: &str, variant: Option<Variant>) -> Result<Parsed<World>, TextError> {
    let lines = text.contains('#').then(|| course_lines(text)).transpose()?;
    match (read_any_format(text, variant), lines.and_then(|lines| walls::in_a_row(&lines))) {
        (read, None) => read,
        (Err(_), Some(at)) => Err(walls::wall_inside(at)),
        (Ok(mut read), Some(at)) => {
            read.warnings
                .push(format!("{at}: # was read as the start of a comment, not as a wall"));
            Ok(read)
        }
    }
}

fn read_any_format(text: &str, variant: Option<Variant>) -> Result<Parsed<World>, TextError> {
    let worlds = |drafts: Result<Parsed<Draft>, TextError>| {
        let Parsed { mut items, mut warnings } = drafts?;
        warnings.extend(text::capped(items.iter_mut().filter_map(|draft| draft.warning.take())));
        let worlds = items.into_iter().map(|draft| draft.into_world(variant));
        Ok(Parsed { items: worlds.collect::<Result<Vec<_>, _>>()?, warnings })
    };
    let is_square = |read: &Parsed<World>| {
        read.items.iter().all(|world| world.size().width == world.size().height)
    };
    let plain = drafts(&text::lines(text)?);
    match worlds(plain) {
        // A line that was passed over as a title, such as `----`, is a row if that makes a square.
        Ok(read) if !read.warnings.is_empty() && !is_square(&read) => {
            let again = course_grid::read(course_lines(text)?, UnderTitle::Underline).map(worlds);
            let is_better =
                |again: &Parsed<World>| is_square(again) && again.items.len() == read.items.len();
            Ok(again.and_then(Result::ok).filter(is_better).unwrap_or(read))
        }
        Ok(read) => Ok(read),
        Err(error) => {
            let again = match course_grid::read(course_lines(text)?, UnderTitle::EitherOrRow) {
                None => course_list::read(&course_lines(text)?),
                grid => grid,
            };
            again.map_or(Err(error), worlds)
        }
    }
}

/// The lines with their comments. A text of one line may have `/` for its line ends.
fn course_lines(text: &str) -> Result<Vec<Line<'_>>, TextError> {
    let lines = text::lines_with_comments(text)?;
    let is_one_line = lines.iter().filter(|line| !line.text.trim().is_empty()).count() == 1;
    let mut split = Vec::with_capacity(lines.len());
    for line in lines {
        // In a file, a slash may be part of a comment.
        if is_one_line || !line.text.contains(['#', '%', '*']) && !line.text.contains(":-") {
            split.extend(line.split_at_slashes());
        } else {
            split.push(line);
        }
    }
    Ok(split)
}

/// A title may look like a line of another format, so the surest signs are tried first.
fn drafts(lines: &[Line<'_>]) -> Result<Parsed<Draft>, TextError> {
    let any = |is_sign: fn(Line<'_>) -> bool| lines.iter().copied().any(is_sign);
    if any(grid::is_sign) {
        grid::read(lines)
    } else if any(|line| keywords::is_sign(line, Vocabulary::Washington)) {
        keywords::read(lines, Vocabulary::Washington)
    } else if any(numbers::is_sign) {
        numbers::read(lines)
    } else {
        grid::read(lines)
    }
}
