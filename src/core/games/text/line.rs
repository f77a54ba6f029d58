//! Lines, and the words on them.

use std::ops::Range;

use super::{Position, TextError, counted, printable};

/// Room for 400,000 Hot Spot boards.
pub(crate) const MAX_TEXT_BYTES: usize = 8 << 20;
/// A 16x16 world full of pits takes under 2,000 characters on one line.
const MAX_LINE_CHARS: usize = 8192;
const MAX_LINES: usize = 2_000_000;

/// One line, or a part of one, without its line end.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    pub number: u32,
    /// Of the first character.
    pub column: u32,
    pub text: &'a str,
    pub has_comment: bool,
}

/// A run of characters between spaces and separators.
#[derive(Clone, Copy, Debug)]
pub struct Word<'a> {
    pub at: Position,
    pub text: &'a str,
}

/// Every line of `text` without its `#` comment, blank ones too, whichever line ends it uses.
pub fn lines(text: &str) -> Result<Vec<Line<'_>>, TextError> {
    Ok(lines_with_comments(text)?.into_iter().map(Line::without_comment).collect())
}

pub(crate) fn lines_with_comments(text: &str) -> Result<Vec<Line<'_>>, TextError> {
    if text.len() > MAX_TEXT_BYTES {
        let limit = MAX_TEXT_BYTES >> 20;
        return Err(TextError::whole(format!("the text is over the limit of {limit} MiB")));
    }
    let unsplit = text.split_terminator('\n').map(|line| line.trim_end_matches('\r'));
    let split = unsplit.flat_map(|line| line.split(['\r', '\u{85}', '\u{2028}', '\u{2029}']));
    let mut lines = Vec::new();
    for (number, whole) in (1..).zip(split) {
        if lines.len() == MAX_LINES {
            let problem = format!("the text is over the limit of {MAX_LINES} lines");
            return Err(TextError::whole(problem));
        }
        if whole.len() > MAX_LINE_CHARS && whole.chars().count() > MAX_LINE_CHARS {
            let at = Position { line: number, column: MAX_LINE_CHARS as u32 + 1 };
            let problem = format!("the line is over the limit of {MAX_LINE_CHARS} characters");
            return Err(at.error(problem));
        }
        lines.push(Line { number, column: 1, text: whole, has_comment: false });
    }
    Ok(lines)
}

/// Quotes, brackets and invisible characters, which mean nothing in any format.
pub(crate) fn is_noise(c: char) -> bool {
    const END_OF_FILE: char = '\u{1a}';
    matches!(c, '"' | '\'' | '‘' | '’' | '“' | '”' | '[' | ']' | '(' | ')')
        || matches!(c, '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | END_OF_FILE)
}

impl<'a> Line<'a> {
    pub(crate) fn without_comment(self) -> Self {
        let text = self.text.split_once('#').map_or(self.text, |(text, _comment)| text);
        // Excel's way to name the separator, which the rows show anyway.
        let text = if text.starts_with("sep=") { "" } else { text };
        Self { text, has_comment: text.len() < self.text.len(), ..self }
    }

    pub fn start(self) -> Position {
        Position { line: self.number, column: self.column }
    }

    pub fn part(self, bytes: Range<usize>) -> Self {
        let column = self.column + self.text[..bytes.start].chars().count() as u32;
        Self { column, text: &self.text[bytes], ..self }
    }

    /// The lines that were typed as one, with `/` for each line end.
    pub(crate) fn split_at_slashes(self) -> impl Iterator<Item = Self> {
        let mut next = self.column;
        self.text.split('/').map(move |text| {
            let column = next;
            next += text.chars().count() as u32 + 1;
            Self { column, text, ..self }
        })
    }

    pub fn chars(self) -> impl Iterator<Item = (Position, char)> + 'a {
        (self.column..)
            .map(move |column| Position { line: self.number, column })
            .zip(self.text.chars())
    }

    pub fn words(self) -> impl Iterator<Item = Word<'a>> {
        let separates = |c: char| c.is_whitespace() || is_noise(c) || ",;:=|/".contains(c);
        let mut column = self.column;
        self.text.split(separates).filter_map(move |text| {
            let at = Position { line: self.number, column };
            column += text.chars().count() as u32 + 1;
            (!text.is_empty()).then_some(Word { at, text })
        })
    }
}

impl Word<'_> {
    /// The whole number that this spells. Spreadsheets may write 3 as `3.0`.
    pub(crate) fn integer(self) -> Option<i64> {
        let (whole, fraction) = self.text.split_once('.').unwrap_or((self.text, "0"));
        // Three zeros could be thousands.
        matches!(fraction, "0" | "00").then(|| whole.parse().ok()).flatten()
    }

    /// The word in quotes, fit for a message.
    pub fn quoted(self) -> String {
        let start: String = self.text.chars().take(40).collect();
        format!("'{}'", printable(&start))
    }
}

/// A number on a line of its own, before the first board: how many follow.
#[derive(Clone, Copy, Debug)]
pub struct Count {
    at: Position,
    value: i64,
}

impl Count {
    pub fn on(line: Line<'_>) -> Option<Self> {
        let mut words = line.words();
        let word = words.next()?;
        // `0000` is a row in the wrong symbols.
        let value = word.integer().filter(|_| !word.text.starts_with("00"))?;
        words.next().is_none().then_some(Self { at: word.at, value })
    }

    pub fn is(self, value: u8) -> bool {
        self.value == i64::from(value)
    }

    /// A wrong count is an error, since it is how a cut-off file shows.
    pub fn check(self, found: usize, noun: &str) -> Result<(), TextError> {
        if usize::try_from(self.value) == Ok(found) {
            return Ok(());
        }
        let (value, found) = (self.value, counted(found, noun));
        Err(self.at.error(format!("the count is {value}, but the text holds {found}")))
    }
}
