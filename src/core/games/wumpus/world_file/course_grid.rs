//! Grids as courses write them: another mark for an empty tile, dots between the cells, a border
//! of walls. Each is rewritten, character for character, as a plain grid for [`grid`] to read.

use std::collections::BTreeMap;

use super::draft::{Draft, is_square};
use super::grid::{self, WITH_SIGNALS};
use super::walls;
use crate::games::text::{Count, Line, Parsed, TextError, printable};

const DASHES: [char; 4] = ['-', '_', '–', '—'];

/// What a line of dashes right under a title is taken for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum UnderTitle {
    Underline,
    EitherOrRow,
}

/// `None` if `lines`, which still have their comments, hold no grid.
pub(super) fn read(
    mut lines: Vec<Line<'_>>,
    under_title: UnderTitle,
) -> Option<Result<Parsed<Draft>, TextError>> {
    let is_walled_row = |line| symbols(line).filter(|&c| !is_plain(c) && c != '#').count() < 2;
    let is_row = |line| is_walled_row(line) || one_stranger(line).is_some();
    let has_walls = match walls::remove(&mut lines, is_row) {
        Ok(found) => found,
        Err(error) => return Some(Err(error)),
    };
    lines.iter_mut().for_each(|line| *line = line.without_comment());

    let mut dialect = Dialect::of(&lines, has_walls)?;
    let mut readings = Vec::new();
    let has_mark = lines.iter().any(|&line| dialect.is_row(line) && dialect.marks(line) > 0);
    if dialect.dots_part_cells && !has_mark {
        // `W.G` is two cells or three tiles, and only the size line can tell.
        readings.push(dialect.read(&lines));
        dialect.dots_part_cells = false;
    }
    if under_title == UnderTitle::EitherOrRow {
        readings.push(dialect.read(&lines));
    }
    readings.push(Dialect { has_underlines: true, ..dialect }.read(&lines));
    // A square world is likelier than an oblong one.
    let best = readings.into_iter().min_by_key(|read| match read {
        Ok(read) => u8::from(!is_square(&read.items)),
        Err(_) => 2,
    })?;
    Some(best.map_err(|error| dialect.bad_dotted_cell(&lines).unwrap_or(error)))
}

#[derive(Clone, Copy, Default)]
struct Dialect {
    /// Beside the dashes.
    empty_mark: Option<char>,
    dots_part_cells: bool,
    has_underlines: bool,
}

impl Dialect {
    fn of(lines: &[Line<'_>], has_walls: bool) -> Option<Self> {
        let mut dialect = Self { empty_mark: commonest_stranger(lines), ..Self::default() };
        let rows = |dialect: Self| lines.iter().copied().filter(move |&line| dialect.is_row(line));
        let any = |dialect, wanted: &str| {
            rows(dialect).flat_map(symbols).any(|c| wanted.contains(c.to_ascii_uppercase()))
        };
        let lettered = || rows(Self::default()).filter(|&row| has_letter(row));
        let is_dotted = |dialect: Self| {
            let mut rows = rows(dialect).filter(|&row| !is_ruler(row));
            rows.all(|row| dialect.is_dotted(row))
        };
        // Where dashes, dots or blank cells are the empty tiles, another character is a slip.
        if lettered().any(|row| Self::default().marks(row) > 0)
            || any(dialect, ".…·") && !is_dotted(dialect)
            || rows(dialect).any(|row| row.text.contains(",,") || row.text.contains(";;"))
        {
            dialect.empty_mark = None;
        }
        let has_mark = rows(dialect).any(|row| dialect.marks(row) > 0);
        let has_size = lines.iter().any(|&line| Count::on(line).is_some());
        dialect.dots_part_cells = (has_mark || has_size || any(dialect, "B")) && is_dotted(dialect);
        let is_blank_row = |line: &Line| line.text.contains("  ") && symbols(*line).count() == 0;
        if has_walls && !has_mark && !any(dialect, ".…·") {
            let has_runs = rows(dialect).any(|row| row.text.contains("  "));
            dialect.empty_mark = (has_runs || lines.iter().any(is_blank_row)).then_some(' ');
        }
        (has_walls || any(dialect, "W") || has_mark && any(dialect, "G")).then_some(dialect)
    }

    fn is_mark(self, c: char) -> bool {
        DASHES.contains(&c) || self.empty_mark == Some(c)
    }

    fn marks(self, line: Line<'_>) -> usize {
        line.text.chars().filter(|&c| self.is_mark(c)).count()
    }

    fn strangers(self, line: Line<'_>) -> usize {
        symbols(line).filter(|&c| !is_plain(c) && !self.is_mark(c)).count()
    }

    fn is_row(self, line: Line<'_>) -> bool {
        symbols(line).next().is_some() && self.strangers(line) == 0
    }

    fn is_cell(self, text: &str) -> bool {
        match text.trim().chars().count() {
            0 => false,
            1 => true,
            _ => text.trim().chars().all(|c| c.is_ascii_alphabetic() && !self.is_mark(c)),
        }
    }

    fn is_dotted(self, row: Line<'_>) -> bool {
        let cells = dotted_cells(row);
        cells.len() > 1 && cells.iter().all(|cell| self.is_cell(cell))
    }

    /// Where dots part the cells of most rows, a cell such as `P_G` in another row is the mistake.
    fn bad_dotted_cell(self, lines: &[Line<'_>]) -> Option<TextError> {
        let rows = lines.iter().copied().filter(|&line| self.is_row(line) && !is_ruler(line));
        let (dotted, others): (Vec<_>, Vec<_>) = rows.partition(|&row| self.is_dotted(row));
        let row = *others.first().filter(|_| dotted.len() > others.len())?;
        let cells = dotted_cells(row);
        let bad = cells.iter().position(|cell| !self.is_cell(cell))?;
        if cells.len() != dotted_cells(dotted[0]).len() || cells[bad].trim().is_empty() {
            return None;
        }
        let (at, _) =
            row.chars().nth(cells[..bad].iter().map(|it| it.chars().count() + 1).sum())?;
        let cell = printable(cells[bad].trim());
        Some(at.error(format!("'{cell}' is not a tile; write its letters side by side, as in PG")))
    }

    fn read(self, lines: &[Line<'_>]) -> Result<Parsed<Draft>, TextError> {
        let lettered = lines.iter().filter(|&&line| self.is_row(line) && has_letter(line));
        let longest_row = lettered.clone().map(|&row| symbols(row).count()).max().unwrap_or(0);
        // `0,0,P,none` would pass for a title, and the world would lose a row.
        let separators = |line: &Line| line.text.matches([',', ';', '\t']).count();
        let in_a_row = lettered.map(separators).max().filter(|&count| count > 0);
        let spoilt = lines
            .iter()
            .filter(|&line| Some(separators(line)) == in_a_row && self.marks(*line) > 1);
        let mut spoilt = spoilt.flat_map(|line| line.words());
        if let Some(word) =
            spoilt.find(|word| word.text.chars().any(|c| !is_plain(c) && !self.is_mark(c)))
        {
            let legend = WITH_SIGNALS.legend;
            return Err(word.at.error(format!("{} is not a tile; write {legend}", word.quoted())));
        }
        let rewrite = |(index, &line): (usize, &Line<'_>)| {
            let is_title = |&line: &Line| self.strangers(line) > 0 && Count::on(line).is_none();
            let is_underline = self.has_underlines && lines[..index].last().is_some_and(is_title);
            let is_decoration = is_ruler(line)
                && (is_underline || self.dots_part_cells || self.marks(line) > longest_row + 1);
            // A row with a slip in it is rewritten too, so that the slip is what gets the blame.
            let is_row = self.strangers(line) <= self.marks(line).max(1);
            (is_row && !is_decoration).then(|| self.plain(line.text))
        };
        let rewritten: Vec<Option<String>> = lines.iter().enumerate().map(rewrite).collect();
        let plain = lines
            .iter()
            .zip(&rewritten)
            .map(|(&line, text)| Line { text: text.as_deref().unwrap_or(line.text), ..line });
        grid::read_with_signals(&plain.collect::<Vec<_>>(), self.dots_part_cells)
    }

    fn plain(self, text: &str) -> String {
        let text = match self.dots_part_cells {
            true => text.trim_end().strip_suffix('.').unwrap_or(text),
            false => text,
        };
        let plain = |c| match c {
            '.' if self.dots_part_cells => ',',
            _ if self.is_mark(c) => '.',
            _ => c,
        };
        text.chars().map(plain).collect()
    }
}

/// What stands between the dots of a row, which may end with a dot.
fn dotted_cells(row: Line<'_>) -> Vec<&str> {
    let text = row.text.trim_end();
    text.strip_suffix('.').unwrap_or(text).split('.').collect()
}

/// The characters of a line that are not layout.
fn symbols(line: Line<'_>) -> impl Iterator<Item = char> {
    line.text.chars().filter(|&c| !walls::is_filler(c))
}

fn is_plain(c: char) -> bool {
    WITH_SIGNALS.knows(c) || DASHES.contains(&c)
}

fn has_letter(line: Line<'_>) -> bool {
    symbols(line).any(|c| c.is_alphabetic() && WITH_SIGNALS.knows(c))
}

fn is_ruler(line: Line<'_>) -> bool {
    let text = line.text.trim();
    text.chars().count() > 2 && text.chars().all(|c| DASHES.contains(&c))
}

/// The one character of a line that no grid has, and how often it stands there.
fn one_stranger(line: Line<'_>) -> Option<(char, usize)> {
    let mut strangers = symbols(line).filter(|&c| !is_plain(c));
    // These belong to lists of coordinates, and to Hot Spot.
    let first = strangers.next().filter(|c| !matches!(c, '1'..='9' | 'R' | 'r'))?;
    strangers.try_fold(1, |count, c| (c == first).then_some(count + 1)).map(|count| (first, count))
}

/// What may stand for an empty tile, such as `0`. Beside a letter it counts most, unlike in `====`.
fn commonest_stranger(lines: &[Line<'_>]) -> Option<char> {
    let mut counts = BTreeMap::<char, (usize, usize)>::new();
    for &line in lines {
        if let Some((stranger, count)) = one_stranger(line) {
            let (beside_letters, in_all) = counts.entry(stranger).or_default();
            *beside_letters += if has_letter(line) { count } else { 0 };
            *in_all += count;
        }
    }
    let repeated = counts.into_iter().filter(|(_, (_, in_all))| *in_all > 1);
    repeated.max_by_key(|&(_, counts)| counts).map(|(stranger, _)| stranger)
}
