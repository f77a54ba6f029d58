//! Our format, a picture of the board with the top row first. With commas it is the `.lay` format.

use super::draft::{self, Draft, Thing, is_square};
use super::signals::WrittenSignals;
use crate::games::grid::Tile;
use crate::games::text::{Alphabet, Cell, Gap, GridText, Line, Parsed, Row, TextError, counted};
use crate::games::wumpus::Variant;

pub(crate) const ALPHABET: Alphabet = Alphabet {
    letters: "WGPAS",
    shared_cells: true,
    legend: "W (wumpus), G (gold), P (pit), A or S (start) or .",
};

/// `B` is a breeze, and `S` a stench unless it can only be the start.
pub(super) const WITH_SIGNALS: Alphabet = Alphabet { letters: "WGPASB", ..ALPHABET };

/// What an `S` stands for.
#[derive(Clone, Copy, PartialEq)]
enum LetterS {
    Start,
    Stench,
    /// A stench in a world that has an `A`, a `B` or a second `S`.
    Either,
}

/// A single row of this many cells is a 4x4 world on one line.
const ONE_LINE_WORLD: usize = 16;

type Rows<'a> = &'a [(Gap, Row)];

pub(super) fn is_sign(line: Line<'_>) -> bool {
    let symbols = || line.words().flat_map(|word| word.text.chars());
    symbols().all(|c| ALPHABET.knows(c)) && symbols().any(|c| c.eq_ignore_ascii_case(&'W'))
}

pub(super) fn read(lines: &[Line<'_>]) -> Result<Parsed<Draft>, TextError> {
    read_sheet(GridText::read(lines, ALPHABET)?, LetterS::Start)
}

/// Also takes the signals written in, and a first line with the side of a square world.
pub(super) fn read_with_signals(
    lines: &[Line<'_>],
    s_is_never_the_start: bool,
) -> Result<Parsed<Draft>, TextError> {
    let mut sheet = GridText::read(lines, WITH_SIGNALS)?;
    let count = sheet.count.take();
    let read =
        read_sheet(sheet, if s_is_never_the_start { LetterS::Stench } else { LetterS::Either })?;
    match (count, &read.items[..]) {
        (Some(side), [one]) if side.is(one.size.width) && side.is(one.size.height) => {}
        (Some(count), all) => count.check(all.len(), "world").map_err(|mut error| {
            error.problem += &format!(" of size {}", all[0].size);
            error
        })?,
        (None, _) => {}
    }
    Ok(read)
}

fn read_sheet(sheet: GridText, s: LetterS) -> Result<Parsed<Draft>, TextError> {
    let sheet = sheet.without_stray_separators();
    let mut warnings = sheet.warnings();
    let items = match sheet.cells().find(|cell| cell.is_blank()) {
        None => worlds(&sheet, s)?,
        Some(Cell { at, .. }) => {
            let (drafts, guess) = worlds_with_blanks(&sheet, s)?;
            warnings.extend(guess.map(|guess| format!("{at}: blank cells were read as {guess}")));
            drafts
        }
    };
    if let Some(count) = sheet.count {
        count.check(items.len(), "world")?;
    }
    Ok(Parsed { items, warnings })
}

/// Nothing between two separators is an empty tile, but around a grid it may be a spreadsheet's
/// margin. A margin is likelier where the empty tiles are dots, and a square world likelier than an
/// oblong one. Where that leaves a doubt, this also says which reading it took.
fn worlds_with_blanks(
    sheet: &GridText,
    s: LetterS,
) -> Result<(Vec<Draft>, Option<String>), TextError> {
    let has_dots = sheet.cells().any(|cell| cell.has('.'));
    match (worlds(sheet, s), has_dots.then(|| worlds(&sheet.without_margins(), s))) {
        (Ok(whole), Some(Ok(trimmed))) if is_square(&trimmed) || !is_square(&whole) => {
            let in_doubt =
                is_square(&whole) == is_square(&trimmed) && whole[0].size != trimmed[0].size;
            Ok((trimmed, in_doubt.then(|| "a margin, since the empty tiles are dots".to_owned())))
        }
        (Ok(whole), _) => {
            let rows = || sheet.rows.iter().map(|(_, row)| row);
            let may_have_margin = rows().any(Row::is_blank)
                || rows().all(|row| row.0[0].is_blank())
                || rows().all(|row| row.0[row.0.len() - 1].is_blank());
            let guess = format!("empty tiles, which makes the world {}", whole[0].size);
            let in_doubt = may_have_margin && !is_square(&whole);
            Ok((whole, in_doubt.then_some(guess)))
        }
        (Err(error), trimmed) => Ok((trimmed.unwrap_or(Err(error))?, None)),
    }
}

fn worlds(sheet: &GridText, s: LetterS) -> Result<Vec<Draft>, TextError> {
    if sheet.rows.is_empty() {
        return Err(sheet.nothing_found("world"));
    }
    split(&sheet.rows).into_iter().map(|rows| world(sheet, rows, s)).collect()
}

fn count(rows: Rows<'_>, letter: char) -> usize {
    rows.iter().flat_map(|(_, row)| &row.0).filter(|cell| cell.has(letter)).count()
}

/// Cuts `rows` into worlds. A blank line or a comment may also stand inside a world, so a cut is
/// made only where it leaves each part as many wumpuses as golds.
fn split(rows: Rows<'_>) -> Vec<Rows<'_>> {
    if count(rows, 'W') <= 1 && count(rows, 'G') <= 1 {
        return vec![rows];
    }
    let cut_at = |cuts: &dyn Fn(Gap) -> bool| -> Vec<Rows> {
        rows.chunk_by(|_, (gap, _)| !cuts(*gap)).collect()
    };
    let is_grid = |part: &Rows| part.len() > 1 || part[0].1.0.len() == ONE_LINE_WORLD;
    let is_worlds =
        |part: &Rows| is_grid(part) && count(part, 'W') == count(part, 'G') && count(part, 'W') > 0;

    let kinds = [Gap::Title(0), Gap::Comment, Gap::BlankLines, Gap::BlankLine, Gap::NextLine];
    let by_gap = kinds.into_iter().map(|kind| cut_at(&|gap| gap.min(Gap::Title(0)) == kind));
    let squares = std::iter::once_with(|| rows.chunks(rows[0].1.0.len()).collect());
    match by_gap.chain(squares).find(|parts| parts.len() > 1 && parts.iter().all(is_worlds)) {
        Some(parts) => parts.into_iter().flat_map(split).collect(),
        // Something is wrong. Cut as a reader would, so that the error points at it.
        None => Some(cut_at(&|gap| gap > Gap::NextLine))
            .filter(|parts| parts.iter().all(is_grid))
            .unwrap_or_else(|| vec![rows]),
    }
}

fn world(sheet: &GridText, rows: Rows<'_>, s: LetterS) -> Result<Draft, TextError> {
    if let Some(error) = rows[1..].iter().find_map(|&(gap, _)| sheet.title_in(gap)) {
        return Err(error);
    }
    let rows: Vec<&[Cell]> = match rows {
        [(_, row)] if row.0.len() == ONE_LINE_WORLD => row.0.chunks(4).collect(),
        _ => rows.iter().map(|(_, row)| &row.0[..]).collect(),
    };
    let (start, width) = (rows[0][0].at, rows[0].len());
    if let Some(row) = rows.iter().find(|row| row.len() != width) {
        let (tiles, line) = (counted(row.len(), "tile"), start.line);
        let problem = format!("the row has {tiles}, but the first, on line {line}, has {width}");
        return Err(row[width.min(row.len() - 1)].at.error(problem));
    }
    let size = draft::size(start, width as i64, rows.len() as i64)?;

    let cells = || {
        (0..size.height).rev().zip(&rows).flat_map(|(y, row)| {
            let placed =
                move |(x, cell): (u8, &Cell)| (Thing { at: cell.at, tile: Tile::new(x, y) }, *cell);
            (0..size.width).zip(*row).map(placed)
        })
    };
    let all =
        |letter: char| cells().filter(move |(_, cell)| cell.has(letter)).map(|(thing, _)| thing);
    let has_signals = all('A').chain(all('B')).chain(all('S').skip(1)).next().is_some();
    let s_is_start = s == LetterS::Start || s == LetterS::Either && !has_signals;
    let mut starts = all('A').chain(all('S').filter(|_| s_is_start));
    if let Some(start) = starts.find(|start| start.tile != Tile::new(0, 0)) {
        return Err(start.at.error("the start (A or S) must be the bottom left tile"));
    }
    let only = |letter: char, name: &str| match all(letter).take(2).collect::<Vec<_>>()[..] {
        [] => Err(start.error(format!("this world has no {name} ({letter})"))),
        [thing] => Ok(thing),
        [_, second, ..] => {
            Err(second.at.error(format!("a second {name}; a world has one {letter}")))
        }
    };
    let (wumpus, gold) = (only('W', "wumpus")?, only('G', "gold")?);
    let pits: Vec<Thing> = all('P').collect();
    let shared = wumpus.tile == gold.tile
        || pits.iter().any(|pit| [wumpus.tile, gold.tile].contains(&pit.tile));
    let usual_variant = if shared { Variant::Classic } else { Variant::Wumpus };
    let draft = Draft { usual_variant, size, wumpus, gold, pits, warning: None };
    // An S on the start tile may well be the start.
    let stenches = all('S').filter(|stench| stench.tile != Tile::new(0, 0));
    let signals = WrittenSignals {
        breezes: all('B').collect(),
        stenches: stenches.collect(),
        empty: cells().filter(|(_, cell)| !cell.has_letter()).map(|(thing, _)| thing).collect(),
    };
    Ok(Draft { warning: signals.disagreement(&draft), ..draft })
}
