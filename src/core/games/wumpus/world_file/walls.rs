//! Walls (`#`) around a grid or inside it, which would otherwise read as comments.

use std::collections::BTreeSet;

use super::ALPHABET;
use crate::games::text::{Line, Position, TextError, is_noise};

/// The shortest wall that can enclose a world.
const SHORTEST: usize = 4;

pub(super) fn is_filler(c: char) -> bool {
    c.is_whitespace() || is_noise(c) || ",;|".contains(c)
}

fn is_wall(text: &str) -> bool {
    text.chars().all(|c| c == '#' || is_filler(c)) && text.matches('#').count() >= SHORTEST
}

/// The part of `line` between its first and last `#`, if nothing of meaning stands outside them.
fn inside(line: Line<'_>) -> Option<Line<'_>> {
    let (left, right) = (line.text.find('#')?, line.text.rfind('#')?);
    let mut outside = line.text[..left].chars().chain(line.text[right + 1..].chars());
    let text = line.text.get(left + 1..right).filter(|_| outside.all(is_filler))?;
    // In `#,.,W,#` the outer separators belong to the walls.
    let separators = [',', ';', '|', '\t'];
    let start = text.trim_start_matches(|c| c == ' ' || is_noise(c)).strip_prefix(separators);
    let end = text.trim_end_matches(|c| c == ' ' || is_noise(c)).strip_suffix(separators);
    let (from, to) = match (start, end) {
        (Some(start), Some(end)) => (text.len() - start.len(), end.len()),
        _ => (0, text.len()),
    };
    (from < to).then(|| line.part(left + 1 + from..left + 1 + to))
}

/// Takes the border off each grid in `lines`, which still have their comments. `is_row` tells a
/// grid from a boxed comment. Returns whether there was a border.
pub(super) fn remove<'a>(
    lines: &mut [Line<'a>],
    is_row: impl Fn(Line<'a>) -> bool,
) -> Result<bool, TextError> {
    let mut found = false;
    let mut after_grid = None;
    for top in 0..lines.len() {
        if !is_wall(lines[top].text) {
            continue;
        }
        let below = lines[top + 1..].iter().take_while(|line| !is_wall(line.text));
        let inside_or_blank = |&line: &Line<'a>| match line.text.chars().all(is_filler) {
            true => Some(line.part(0..0)),
            false => inside(line),
        };
        let rows: Vec<Line> = below.map_while(inside_or_blank).collect();
        if !rows.iter().any(|&row| !row.text.is_empty() && is_row(row)) {
            continue;
        }
        if after_grid == Some(top) {
            return Err(wall_inside(lines[top].start()));
        }
        let bottom = top + 1 + rows.len();
        if !lines.get(bottom).is_some_and(|line| is_wall(line.text)) {
            let at = lines.get(bottom).unwrap_or(&lines[bottom - 1]).start();
            return Err(at.error("the border of walls (#) has a gap here"));
        }
        if let Some((at, _)) = rows.iter().flat_map(|row| row.chars()).find(|&(_, c)| c == '#') {
            return Err(wall_inside(at));
        }
        lines[top + 1..bottom].copy_from_slice(&rows);
        found = true;
        after_grid = Some(bottom);
    }
    Ok(found)
}

/// The first `#` in a line that would be a row like the others, if `#` were a tile. `lines` still
/// have their comments.
pub(super) fn in_a_row(lines: &[Line<'_>]) -> Option<Position> {
    let width = |line: &Line| {
        let mut symbols = line.text.chars().filter(|&c| !is_filler(c));
        symbols.try_fold(0, |width, c| (c == '#' || ALPHABET.knows(c)).then_some(width + 1))
    };
    let (walled, plain): (Vec<&Line>, Vec<&Line>) =
        lines.iter().partition(|line| line.text.contains('#'));
    let widths: BTreeSet<usize> =
        plain.into_iter().filter_map(width).filter(|&it| it > 1).collect();
    let is_comment = |line: &Line| line.text.starts_with("# ") && !line.text.contains('.');
    let is_row = |line: &&Line| {
        !is_wall(line.text)
            && !is_comment(line)
            && width(line).is_some_and(|it| widths.contains(&it))
    };
    walled.into_iter().find(is_row)?.chars().find(|&(_, c)| c == '#').map(|(at, _)| at)
}

pub(super) fn wall_inside(at: Position) -> TextError {
    at.error("a wall (#) is inside the board; the game has walls only around it")
}
