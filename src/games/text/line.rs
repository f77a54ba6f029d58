//! Lines, and the words on them.

use super::{Position, TextError, counted};
use crate::games::text::printable;

/// Room for 400,000 Hot Spot boards.
pub(crate) const MAX_TEXT_BYTES: usize = 8 << 20;
/// A 16x16 world full of pits takes under 2,000 characters on one line.
const MAX_LINE_CHARS: usize = 8192;
const MAX_LINES: usize = 2_000_000;

/// One line, without its line end and its `#` comment.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Line<'a> {
    pub number: u32,
    pub text: &'a str,
    pub has_comment: bool,
}

/// A run of characters between spaces and separators.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Word<'a> {
    pub at: Position,
    pub text: &'a str,
}

/// Every line of `text`, blank ones too, whichever line ends it uses.
pub(crate) fn lines(text: &str) -> Result<Vec<Line<'_>>, TextError> {
    if text.len() > MAX_TEXT_BYTES {
        let limit = MAX_TEXT_BYTES >> 20;
        return Err(TextError::whole(format!("the text is over the limit of {limit} MiB")));
    }
    let unsplit = text.split_terminator('\n').map(|line| line.trim_end_matches('\r'));
    let split = unsplit.flat_map(|line| line.split(['\r', '\u{85}', '\u{2028}', '\u{2029}']));
    let mut lines = Vec::new();
    for (number, whole) in (1..).zip(split) {
        if lines.len() == MAX_LINES {
            return Err(TextError::whole(format!(
                "the text is over the limit of {MAX_LINES} lines"
            )));
        }
        if whole.len() > MAX_LINE_CHARS && whole.chars().count() > MAX_LINE_CHARS {
            let at = Position { line: number, column: MAX_LINE_CHARS as u32 + 1 };
            return Err(
                at.error(format!("the line is over the limit of {MAX_LINE_CHARS} characters"))
            );
        }
        let whole = whole.trim_start_matches('\u{feff}');
        let text = whole.split_once('#').map_or(whole, |(text, _comment)| text);
        // Excel's way to name the separator, which the rows show anyway.
        let text = if text.starts_with("sep=") { "" } else { text };
        lines.push(Line { number, text, has_comment: text.len() < whole.len() });
    }
    Ok(lines)
}

/// Quotes, brackets and invisible characters, which mean nothing in any format.
pub(super) fn is_noise(c: char) -> bool {
    const END_OF_FILE: char = '\u{1a}';
    matches!(c, '"' | '\'' | '‘' | '’' | '“' | '”' | '[' | ']' | '(' | ')')
        || matches!(c, '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | END_OF_FILE)
}

impl<'a> Line<'a> {
    pub(super) fn chars(self) -> impl Iterator<Item = (Position, char)> + 'a {
        (1..).map(move |column| Position { line: self.number, column }).zip(self.text.chars())
    }

    pub(crate) fn words(self) -> impl Iterator<Item = Word<'a>> {
        let separates = |c: char| c.is_whitespace() || is_noise(c) || ",;:=|/".contains(c);
        let mut column = 1;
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
    pub(crate) fn quoted(self) -> String {
        let start: String = self.text.chars().take(40).collect();
        format!("'{}'", printable(&start))
    }
}

/// A number on a line of its own, before the first board: how many follow.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Count {
    at: Position,
    value: i64,
}

impl Count {
    pub(crate) fn on(line: Line<'_>) -> Option<Self> {
        let mut words = line.words();
        let word = words.next()?;
        // `0000` is a row in the wrong symbols.
        let value = word.integer().filter(|_| !word.text.starts_with("00"))?;
        words.next().is_none().then_some(Self { at: word.at, value })
    }

    /// A wrong count is an error, since it is how a cut-off file shows.
    pub(crate) fn check(self, found: usize, noun: &str) -> Result<(), TextError> {
        if usize::try_from(self.value) == Ok(found) {
            return Ok(());
        }
        let (value, found) = (self.value, counted(found, noun));
        Err(self.at.error(format!("the count is {value}, but the text holds {found}")))
    }
}
