//! UC Irvine's format: the size, the wumpus, the gold, the number of pits and each pit, from 0.
//! Each stands on a line of its own, or the whole world on one.

use std::iter::Peekable;

use super::draft::{self, Draft, Pair, integer};
use crate::games::text::{Count, Line, Parsed, Position, TextError, Word, counted};
use crate::games::wumpus::Variant;

pub(super) fn is_sign(line: Line<'_>) -> bool {
    line.words().take(2).filter(|word| word.integer().is_some()).count() == 2
}

/// Blank lines and titles have no data. A line with one mistyped number has.
fn has_data(line: Line<'_>) -> bool {
    /// A date and a time.
    const MOST_IN_A_TITLE: usize = 5;

    let Some(first) = line.words().next() else { return false };
    let numbers = line.words().filter(|word| word.integer().is_some()).count();
    let starts_with_prose = first.text.chars().filter(|c| c.is_alphabetic()).count() > 2;
    (!starts_with_prose && 2 * numbers >= line.words().count()) || numbers > MOST_IN_A_TITLE
}

pub(super) fn read(lines: &[Line<'_>]) -> Result<Parsed<Draft>, TextError> {
    let mut lines = lines.iter().copied().filter(|line| line.words().next().is_some());
    let mut drafts = Vec::new();
    let mut count = None;
    let mut lost_pits = Vec::new();
    while let Some(line) = lines.find(|&line| has_data(line)) {
        if drafts.is_empty() && count.is_none() && Count::on(line).is_some() {
            count = Count::on(line);
            continue;
        }
        let follows_world = !drafts.is_empty();
        let fields = Fields::new(line, &mut lines);
        drafts.push(fields.world(follows_world, &mut lost_pits)?);
    }
    if drafts.is_empty() {
        return Err(TextError::whole("found no world: no line starts with its width and height"));
    }
    if let Some(count) = count {
        count.check(drafts.len(), "world")?;
    }
    let warning = lost_pits.first().map(|Pair { at, x, y }| {
        let others = match lost_pits.len() - 1 {
            0 => String::new(),
            others => format!(" (and {others} more)"),
        };
        format!(
            "{at}: ignored the pit at {x} {y}{others}, outside the board, \
             as the UC Irvine simulator does"
        )
    });
    Ok(Parsed { items: drafts, warnings: warning.into_iter().collect() })
}

/// The numbers of one world.
struct Fields<'a, 'b, L: Iterator<Item = Line<'a>>> {
    start: Position,
    words: Peekable<std::vec::IntoIter<Word<'a>>>,
    /// The lines that follow; `None` if the world is all on one.
    lines: Option<&'b mut L>,
}

impl<'a, 'b, L: Iterator<Item = Line<'a>>> Fields<'a, 'b, L> {
    fn new(first: Line<'a>, lines: &'b mut L) -> Self {
        let words: Vec<Word> = first.words().collect();
        let lines = (words.len() <= 2).then_some(lines);
        Self { start: words[0].at, words: words.into_iter().peekable(), lines }
    }

    fn world(mut self, follows_world: bool, lost_pits: &mut Vec<Pair>) -> Result<Draft, TextError> {
        let size = self.pair("the size")?;
        let may_be_a_pit = self.lines.is_some() && follows_world;
        let things =
            self.pair("the wumpus").and_then(|wumpus| Ok((wumpus, self.pair("the gold")?)));
        let (wumpus, gold) = things.map_err(|mut error| {
            if may_be_a_pit {
                error.problem += "; or the world above lists more pits than it counts";
            }
            error
        })?;
        let size = draft::size(size.at, size.x, size.y)?;
        let mut draft = Draft {
            usual_variant: Variant::Classic,
            size,
            wumpus: wumpus.place("the wumpus", size, 0)?,
            gold: gold.place("the gold", size, 0)?,
            pits: Vec::new(),
            warning: None,
        };
        let (at, [pits]) = self.field("the number of pits")?;
        if pits < 0 {
            return Err(at.error(format!("the number of pits is {pits}")));
        }
        for number in 1..=pits {
            let pit = self.pair(&format!("pit {number} of {pits}"))?;
            match pit.place("a pit", size, 0) {
                Ok(pit) => draft.pits.push(pit),
                // The format's generator swaps x and y, which on an oblong board can miss it.
                Err(_) if pit.x >= 0 && pit.y >= 0 => lost_pits.push(pit),
                Err(error) => return Err(error),
            }
        }
        match self.words.next() {
            Some(extra) => {
                let pits = counted(pits as usize, "pit");
                Err(extra.at.error(format!("{} is left over after {pits}", extra.quoted())))
            }
            None => Ok(draft),
        }
    }

    fn pair(&mut self, what: &str) -> Result<Pair, TextError> {
        self.field(what).map(|(at, [x, y])| Pair { at, x, y })
    }

    /// The next `N` numbers. They must fill their line, or a missing one would shift the rest.
    fn field<const N: usize>(&mut self, what: &str) -> Result<(Position, [i64; N]), TextError> {
        if let (None, Some(lines)) = (self.words.peek(), &mut self.lines) {
            let words: Vec<Word> = lines.next().into_iter().flat_map(Line::words).collect();
            self.words = words.into_iter().peekable();
        }
        let ended = || self.start.error(format!("this world ends before {what}"));
        let at = self.words.peek().ok_or_else(ended)?.at;
        let found = self.words.len();
        let words = self.words.by_ref().take(N);
        let numbers = words.map(|word| integer(word, what)).collect::<Result<Vec<_>, _>>()?;
        match numbers.try_into() {
            Ok(numbers) if found == N || self.lines.is_none() => Ok((at, numbers)),
            _ => Err(at.error(format!(
                "{what} takes {}, not {found}, in the world whose size is on line {}",
                counted(N, "number"),
                self.start.line
            ))),
        }
    }
}
