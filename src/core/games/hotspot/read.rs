//! Boards from text.

use std::str::FromStr;

use super::layout::{Layout, SIDE, TILES, Tiles};
use crate::games::text::{
    self, Alphabet, Cell, Gap, GridText, Parsed, Position, Row, TextError, counted,
};

pub(crate) const ALPHABET: Alphabet =
    Alphabet { letters: "RGB", shared_cells: false, legend: "R (red), G (green), B (blue) or ." };

/// For the text of a single board, which a node must refuse without stalling.
const MAX_BOARD_BYTES: usize = 64 << 10;

/// Why a text is not a Hot Spot board, and where in it the fault lies.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct LayoutError(String);

impl Layout {
    /// Reads the `rows` of a [`Board`](crate::protocol::Board) message, top row first.
    ///
    /// # Errors
    ///
    /// Unless the rows hold exactly one board. The message names the row and the column.
    pub fn from_rows(rows: &[String]) -> Result<Self, LayoutError> {
        if rows.is_empty() {
            return Err(LayoutError(format!("a Hot Spot board needs {SIDE} rows, and has none")));
        }
        let rows: Vec<&str> = rows.iter().map(|row| row.trim_end_matches(['\r', '\n'])).collect();
        read_one(&rows.join("\n")).map_err(|TextError { at, problem }| {
            LayoutError(match at {
                Some(Position { line, column }) => {
                    format!("row {line}, column {column}: {problem}")
                }
                None => problem,
            })
        })
    }
}

impl FromStr for Layout {
    type Err = LayoutError;

    fn from_str(text: &str) -> Result<Self, LayoutError> {
        read_one(text).map_err(|error| LayoutError(error.to_string()))
    }
}

fn read_one(text: &str) -> Result<Layout, TextError> {
    if text.len() > MAX_BOARD_BYTES {
        let limit = MAX_BOARD_BYTES >> 10;
        return Err(TextError::whole(format!("the board's text is over the limit of {limit} KiB")));
    }
    match read(text)?.items[..] {
        [(_, layout)] => Ok(layout),
        [_, (at, _), ..] => Err(at.error("a second board starts here; give one")),
        [] => Err(TextError::whole("found no board")),
    }
}

/// Every board in `text`, with a warning for each start that breaks the blue rule.
pub(crate) fn read_layouts(text: &str) -> Result<Parsed<Layout>, TextError> {
    let mut boards = read(text)?;
    let warning = |(at, layout): &(Position, Layout)| {
        Some(format!("line {}: {}", at.line, layout.warning()?))
    };
    boards.warnings.extend(text::capped(boards.items.iter().filter_map(warning)));
    Ok(boards.map(|(_, layout)| layout))
}

fn read(text: &str) -> Result<Parsed<(Position, Layout)>, TextError> {
    let sheet = GridText::read(&text::lines(text)?, ALPHABET)?;
    // `,,,` is four empty tiles or a spreadsheet's blank line. Each board has one red robot and
    // four rows, so at most one of the two readings can work.
    let items = boards(&sheet).or_else(|error| {
        let has_dots = sheet.cells().any(|cell| cell.has('.'));
        let filled = sheet.clone().without(Row::is_blank);
        boards(&filled).map_err(|other| if has_dots { other } else { error })
    })?;
    if let Some(count) = sheet.count {
        count.check(items.len(), "board")?;
    }
    Ok(Parsed { items, warnings: sheet.warnings() })
}

fn boards(sheet: &GridText) -> Result<Vec<(Position, Layout)>, TextError> {
    let no_left_margin = sheet.rows.iter().any(|(_, row)| !row.0[0].is_blank());
    let mut boards = Vec::new();
    let mut cells: Vec<Cell> = Vec::with_capacity(TILES);
    for (index, (gap, row)) in sheet.rows.iter().enumerate() {
        let Some(tiles) = tiles(row, no_left_margin)? else { continue };
        if !cells.is_empty() {
            let rest = &sheet.rows[index..];
            if tiles.len() == TILES || (*gap > Gap::NextLine && is_next_board(&cells, rest)) {
                return Err(cut_short(sheet, &cells));
            }
            sheet.title_in(*gap).map_or(Ok(()), Err)?;
        }
        cells.extend(tiles);
        if cells.len() == TILES {
            boards.push((cells[0].at, layout(&cells)?));
            cells.clear();
        }
    }
    match (cells.is_empty(), boards.is_empty()) {
        (false, _) => Err(cut_short(sheet, &cells)),
        (true, true) => Err(sheet.nothing_found("board")),
        (true, false) => Ok(boards),
    }
}

/// Whether `rest`, which follows a gap in the unfinished board `cells`, starts with a board of its
/// own. Reading on would then borrow its rows, and put the blame in the wrong place.
fn is_next_board(cells: &[Cell], rest: &[(Gap, Row)]) -> bool {
    let has_red = |cells: &[Cell]| cells.iter().any(|cell| cell.has('R'));
    let together = rest[1..].iter().take(SIDE).take_while(|(gap, _)| *gap <= Gap::NextLine);
    has_red(cells)
        && together.count() == SIDE - 1
        && rest[..SIDE].iter().any(|(_, row)| has_red(&row.0))
}

fn cut_short(sheet: &GridText, cells: &[Cell]) -> TextError {
    let rows = counted(cells.len() / SIDE, "row");
    let mut problem = format!("this board has {rows}, not {SIDE}");
    if sheet.rows.iter().any(|(_, row)| row.is_blank()) {
        problem +=
            "; a line of separators alone is a row, unless the empty tiles are written as dots";
    }
    sheet.doubtful_title().unwrap_or_else(|| cells[0].at.error(problem))
}

/// The four tiles of a row, or the sixteen of a board on one line; `None` for stray separators.
fn tiles(row: &Row, no_left_margin: bool) -> Result<Option<&[Cell]>, TextError> {
    let fits = |cells: &&[Cell]| [SIDE, TILES].contains(&cells.len());
    let before_margin = row.0.split_at_checked(SIDE).and_then(|(tiles, margin)| {
        (no_left_margin && margin.iter().all(|cell| cell.is_blank())).then_some(tiles)
    });
    let tiles = [&row.0[..], row.written()].into_iter().find(fits).or(before_margin);
    if tiles.is_some() || row.is_blank() {
        return Ok(tiles);
    }
    // Point at the first tile too many, or at the last one that there is.
    let at = row.0[SIDE.min(row.0.len() - 1)].at;
    Err(at.error(format!("the row has {}, not {SIDE}", counted(row.0.len(), "tile"))))
}

fn layout(cells: &[Cell]) -> Result<Layout, TextError> {
    if let Some(second) = cells.iter().filter(|cell| cell.has('R')).nth(1) {
        return Err(second.at.error("a second red robot; a board has exactly one R"));
    }
    let [red, green, blue] = ['R', 'G', 'B'].map(|letter| -> Tiles {
        cells.iter().enumerate().map(|(bit, cell)| Tiles::from(cell.has(letter)) << bit).sum()
    });
    if red == 0 {
        return Err(cells[0].at.error("this board has no red robot (R)"));
    }
    Ok(Layout::new(red, green, blue))
}
