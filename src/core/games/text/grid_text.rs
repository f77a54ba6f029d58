//! A whole text as rows of cells, told from the titles around them.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use super::row::{Scan, Symbol, unknown_symbol};
use super::{Alphabet, Cell, Count, Line, Row, TextError, capped};

/// The cells of a 4x4 board, which may all stand on one line.
const ONE_LINE_BOARD: usize = 16;

/// What parts a row from the one before, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    SameLine,
    NextLine,
    BlankLine,
    BlankLines,
    Comment,
    /// A line of other text: the index of the last such line in [`GridText::titles`].
    Title(usize),
}

/// A line that was not read as a row.
#[derive(Clone, Debug)]
struct Title {
    /// Why not.
    stranger: Symbol,
    /// It has as many cells as a row, so it may be one with the wrong symbols.
    doubtful: bool,
}

/// The rows of a text, in order.
#[derive(Clone, Debug)]
pub struct GridText {
    pub rows: Vec<(Gap, Row)>,
    pub count: Option<Count>,
    titles: Vec<Title>,
    alphabet: Alphabet,
}

impl GridText {
    /// Fails on a line that is nearly a row: skipping it as a title would change the board.
    pub fn read(lines: &[Line<'_>], alphabet: Alphabet) -> Result<Self, TextError> {
        // A text with titles is scanned twice, since a scan takes far more memory than its line.
        let scans = || lines.iter().map(|&line| Scan::new(line, alphabet));
        let widths = LazyCell::new(|| {
            let good_rows = scans().filter(|scan| scan.stranger.is_none()).flat_map(|s| s.rows);
            good_rows.map(|row| row.0.len()).collect::<BTreeSet<usize>>()
        });

        let mut sheet = Self { rows: Vec::new(), count: None, titles: Vec::new(), alphabet };
        let mut numbers = Vec::new();
        let mut gap = Gap::NextLine;
        for (&line, scan) in lines.iter().zip(scans()) {
            if let Some(stranger) = scan.stranger {
                let width = scan.rows.first().filter(|row| row.written().len() > 1);
                let width = width.map_or(0, |row| row.0.len());
                let fits = widths.contains(&width);
                let is_sentence = line.words().any(|word| is_prose(word.text, alphabet));
                if scan.mostly_known
                    && (fits || width == ONE_LINE_BOARD || (scan.has_dot && !is_sentence))
                {
                    return Err(unknown_symbol(stranger, alphabet));
                }
                if let Some(count) = Count::on(line) {
                    let is_first = numbers.is_empty();
                    numbers.push((is_first && sheet.rows.iter().all(|(_, r)| r.is_blank()), count));
                }
                gap = Gap::Title(sheet.titles.len());
                sheet.titles.push(Title { stranger, doubtful: fits });
            } else if scan.rows.is_empty() {
                gap = gap.max(match gap {
                    _ if line.has_comment => Gap::Comment,
                    Gap::NextLine => Gap::BlankLine,
                    _ => Gap::BlankLines,
                });
            } else {
                for row in scan.rows {
                    sheet.rows.push((gap, row));
                    gap = Gap::SameLine;
                }
                gap = Gap::NextLine;
            }
        }
        // Several numbers are the boards' labels.
        if let [(true, count)] = numbers[..] {
            sheet.count = Some(count);
        }
        Ok(sheet)
    }

    /// Why the line of text in `gap`, if there is one, is not a row.
    pub(crate) fn title_in(&self, gap: Gap) -> Option<TextError> {
        let Gap::Title(index) = gap else { return None };
        Some(self.why_not_a_row(&self.titles[index]))
    }

    /// The likeliest cause when a board has too few rows: a row that was taken for a title.
    pub(crate) fn doubtful_title(&self) -> Option<TextError> {
        self.titles.iter().rfind(|title| title.doubtful).map(|title| self.why_not_a_row(title))
    }

    fn why_not_a_row(&self, title: &Title) -> TextError {
        unknown_symbol(title.stranger, self.alphabet)
    }

    /// The error for a text with no row in it.
    pub(crate) fn nothing_found(&self, noun: &str) -> TextError {
        match self.titles.get(usize::from(self.count.is_some() && self.titles.len() > 1)) {
            Some(title) => {
                let error = self.why_not_a_row(title);
                TextError { at: error.at, problem: format!("found no {noun}: {}", error.problem) }
            }
            None => TextError::whole(format!("found no {noun}: the input is empty")),
        }
    }

    pub fn warnings(&self) -> Vec<String> {
        let doubtful = self.titles.iter().filter(|title| title.doubtful);
        let lines = doubtful.map(|title| title.stranger.0.line);
        capped(lines.map(|line| format!("line {line} was read as a title, not as a row")))
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.rows.iter().flat_map(|(_, row)| row.0.iter().copied())
    }

    /// The same sheet without rows such as `,,,`, and without blank cells at the ends of rows.
    pub(crate) fn without_margins(&self) -> Self {
        let mut sheet = self.clone().without(Row::is_blank);
        sheet.rows.iter_mut().for_each(|(_, row)| row.0 = row.written().to_vec());
        sheet
    }

    /// The same sheet without blank rows that are as wide as no other, such as a lone tab.
    pub(crate) fn without_stray_separators(self) -> Self {
        let written = self.rows.iter().filter(|(_, row)| !row.is_blank());
        let widths: BTreeSet<usize> = written.map(|(_, row)| row.0.len()).collect();
        self.without(|row| !widths.contains(&row.0.len()))
    }

    /// Turns the `unwanted` rows into blank lines.
    pub(crate) fn without(mut self, unwanted: impl Fn(&Row) -> bool) -> Self {
        let mut carried = Gap::SameLine;
        self.rows.retain_mut(|(gap, row)| {
            *gap = carried.max(*gap);
            let keep = !unwanted(row);
            carried = if keep { Gap::SameLine } else { Gap::BlankLine.max(*gap) };
            keep
        });
        self
    }
}

/// A word such as "Board", which no slip of the finger makes of a row.
fn is_prose(word: &str, alphabet: Alphabet) -> bool {
    let word = word.trim_end_matches(['.', '…']);
    word.chars().all(char::is_alphabetic)
        && word.chars().filter(|&c| !alphabet.knows(c)).count() > 2
}
