//! One line as rows of cells.

use std::ops::Range;

use super::line::is_noise;
use super::{Line, Position, TextError, printable};

/// The letters of one game's boards. `.` is the empty tile in all of them.
#[derive(Clone, Copy, Debug)]
pub struct Alphabet {
    /// In upper case.
    pub letters: &'static str,
    /// Whether a cell between separators may hold several letters.
    pub shared_cells: bool,
    /// What may be written, for error messages.
    pub legend: &'static str,
}

impl Alphabet {
    pub(crate) fn knows(self, c: char) -> bool {
        matches!(c, '.' | '…' | '·') || self.letters.contains(c.to_ascii_uppercase())
    }
}

/// One tile as it was written.
#[derive(Clone, Copy, Debug)]
pub struct Cell {
    pub at: Position,
    /// One bit for each of `A` to `Z`, and [`Self::DOT`].
    symbols: u32,
}

impl Cell {
    const DOT: u32 = 1 << 26;

    fn new(at: Position, symbols: &[Symbol]) -> Self {
        Self { at, symbols: symbols.iter().fold(0, |all, &(_, c)| all | Self::bit(c)) }
    }

    fn bit(c: char) -> u32 {
        match c.to_ascii_uppercase() {
            letter @ 'A'..='Z' => 1 << (letter as u8 - b'A'),
            _ => Self::DOT,
        }
    }

    /// Whether `symbol`, a letter or `.`, was written here.
    pub fn has(self, symbol: char) -> bool {
        self.symbols & Self::bit(symbol) != 0
    }

    pub(crate) fn has_letter(self) -> bool {
        self.symbols & !Self::DOT != 0
    }

    /// Nothing stands between the separators: an empty tile, or a spreadsheet's padding.
    pub(crate) fn is_blank(self) -> bool {
        self.symbols == 0
    }
}

/// At least one cell.
#[derive(Clone, Debug)]
pub struct Row(pub Vec<Cell>);

impl Row {
    pub(crate) fn is_blank(&self) -> bool {
        self.0.iter().all(|cell| cell.is_blank())
    }

    /// The cells without the blank ones at either end.
    pub fn written(&self) -> &[Cell] {
        let start = self.0.iter().position(|cell| !cell.is_blank()).unwrap_or(0);
        let end = self.0.iter().rposition(|cell| !cell.is_blank()).map_or(0, |last| last + 1);
        &self.0[start..end]
    }
}

pub(super) type Symbol = (Position, char);

/// In order of precedence: beside commas, a tab is only white space.
const SEPARATORS: [char; 4] = [',', ';', '|', '\t'];

/// A line cut into rows. It may yet turn out to be a title.
pub(super) struct Scan {
    pub rows: Vec<Row>,
    /// The first character that is not in the alphabet.
    pub stranger: Option<Symbol>,
    /// At least half of the characters are in the alphabet.
    pub mostly_known: bool,
    pub has_dot: bool,
}

impl Scan {
    pub(super) fn new(line: Line<'_>, alphabet: Alphabet) -> Self {
        let mut symbols = Vec::with_capacity(line.text.len());
        for (at, c) in line.chars().filter(|&(_, c)| !is_noise(c)) {
            match c {
                '…' => symbols.extend([(at, '.'); 3]),
                '·' => symbols.push((at, '.')),
                _ => symbols.push((at, c)),
            }
        }
        let is_content = |c: char| !(c.is_whitespace() || c == '/' || SEPARATORS.contains(&c));
        let content = || symbols.iter().copied().filter(|&(_, c)| is_content(c));
        let known = content().filter(|&(_, c)| alphabet.knows(c)).count();
        Self {
            rows: symbols.split(|&(_, c)| c == '/').flat_map(|part| rows(part, alphabet)).collect(),
            stranger: content().find(|&(_, c)| !alphabet.knows(c)),
            mostly_known: 2 * known >= content().count(),
            has_dot: content().any(|(_, c)| c == '.'),
        }
    }
}

pub(super) fn unknown_symbol((at, c): Symbol, alphabet: Alphabet) -> TextError {
    let c = printable(c.encode_utf8(&mut [0; 4]));
    at.error(format!("'{c}' is not a tile; write {}", alphabet.legend))
}

/// `.,G,R,.` and `. G R .` are one row of four fields; in `.GR. ....` each field is a row.
fn rows(symbols: &[Symbol], alphabet: Alphabet) -> Vec<Row> {
    let fields = fields(symbols);
    let is_whole_row = |field: &Range<usize>| {
        let field = &symbols[field.clone()];
        let cell = || Cell::new(field[0].0, field);
        let could_share =
            || !cell().has('.') && cell().symbols.count_ones() as usize == field.len();
        field.len() > 1 && !(alphabet.shared_cells && fields.len() > 1 && could_share())
    };
    if fields.iter().any(is_whole_row) {
        let row = |field: Range<usize>| {
            let tiles = symbols[field].iter().filter(|(_, c)| !c.is_whitespace());
            Row(tiles.map(|&symbol| Cell::new(symbol.0, &[symbol])).collect())
        };
        let rows: Vec<Row> = fields.into_iter().map(row).filter(|row| !row.0.is_empty()).collect();
        // Unequal pieces are one row with stray spaces, as an editor leaves after an ellipsis.
        if rows.iter().any(|row| row.0.len() != rows[0].0.len()) && separator(symbols).is_none() {
            return vec![Row(rows.into_iter().flat_map(|row| row.0).collect())];
        }
        return rows;
    }
    let cell = |field: Range<usize>| {
        let (at, _) = symbols[field.start.min(symbols.len() - 1)];
        Cell::new(at, &symbols[field])
    };
    let cells: Vec<Cell> = fields.into_iter().map(cell).collect();
    if cells.is_empty() { Vec::new() } else { vec![Row(cells)] }
}

fn separator(symbols: &[Symbol]) -> Option<char> {
    let found = SEPARATORS.into_iter().find(|&wanted| symbols.iter().any(|&(_, c)| c == wanted))?;
    // Where spaces part the cells, a tab is an indent.
    let spaces_part_cells = || {
        let mut fields = symbols.split(|&(_, c)| c == '\t');
        fields.any(|field| field[trim(field, 0..field.len())].iter().any(|&(_, c)| c == ' '))
    };
    (found != '\t' || !spaces_part_cells()).then_some(found)
}

/// Where each field lies, without the white space around it. Only a separator makes empty ones.
fn fields(symbols: &[Symbol]) -> Vec<Range<usize>> {
    let separator = separator(symbols);
    let mut start = 0;
    symbols
        .split(|&(_, c)| separator.map_or(c.is_whitespace(), |separator| c == separator))
        .map(|field| {
            let range = start..start + field.len();
            start = range.end + 1;
            trim(symbols, range)
        })
        .filter(|field| separator.is_some() || !field.is_empty())
        .collect()
}

fn trim(symbols: &[Symbol], mut range: Range<usize>) -> Range<usize> {
    while !range.is_empty() && symbols[range.start].1.is_whitespace() {
        range.start += 1;
    }
    while !range.is_empty() && symbols[range.end - 1].1.is_whitespace() {
        range.end -= 1;
    }
    range
}
