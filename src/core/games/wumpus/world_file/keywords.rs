//! Washington State's format: `size 4`, `wumpus 1 3`, `gold 2 3`, `pit 3 1`, counting from 1.

use super::draft::{self, Draft, Pair, integer};
use super::signals::WrittenSignals;
use crate::games::grid::Size;
use crate::games::text::{Count, Line, Parsed, Position, TextError, Word, capped};
use crate::games::wumpus::Variant;

/// A line such as `New 5` is a title in one, and the size in the other.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Vocabulary {
    Washington,
    Courses,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Keyword {
    Size,
    Wumpus,
    Gold,
    Pit,
    Start,
    Breeze,
    Stench,
}

/// Each keyword's name, then the other words for it. Washington has the first four names.
const WORDS: [(Keyword, &[&str]); 7] = [
    (Keyword::Size, &["size", "new", "world", "grid_size", "dimensions"]),
    (Keyword::Wumpus, &["wumpus", "w"]),
    (Keyword::Gold, &["gold", "g"]),
    (Keyword::Pit, &["pit", "p"]),
    (Keyword::Start, &["start", "agent", "a"]),
    (Keyword::Breeze, &["breeze", "b"]),
    (Keyword::Stench, &["stench", "s"]),
];

impl Vocabulary {
    fn keyword(self, word: Word<'_>) -> Option<Keyword> {
        let (keywords, words) =
            if self == Self::Washington { (4, 1) } else { (WORDS.len(), usize::MAX) };
        let has_word = |names: &[&str]| {
            names.iter().take(words).any(|name| name.eq_ignore_ascii_case(word.text))
        };
        WORDS[..keywords].iter().find(|(_, names)| has_word(names)).map(|&(keyword, _)| keyword)
    }
}

impl Keyword {
    fn name(self) -> &'static str {
        WORDS[self as usize].1[0]
    }
}

fn is_number(word: &Word<'_>) -> bool {
    word.integer().is_some()
}

pub(super) fn is_sign(line: Line<'_>, vocabulary: Vocabulary) -> bool {
    let words: Vec<Word> = line.words().collect();
    words
        .windows(3)
        .any(|three| vocabulary.keyword(three[0]).is_some() && three[1..].iter().all(is_number))
}

/// "Wumpus world 3" is a title. `pti 3 1` and `pit x 1` are not: skipping them would lose a pit.
fn has_data(line: Line<'_>, vocabulary: Vocabulary) -> bool {
    let words: Vec<Word> = line.words().collect();
    let starts_with_digit = |word: &Word| word.text.starts_with(|c: char| c.is_ascii_digit());
    let is_run_together = |word: &Word| {
        let split = word.text.split_at_checked(1);
        split.is_some_and(|(letter, rest)| "WGP".contains(letter) && rest.parse::<u32>().is_ok())
    };
    match &words[..] {
        // "World 3" is a title, and `world(4,4)` a size.
        [first, _] if first.text.eq_ignore_ascii_case("world") => false,
        [first, ..] if vocabulary == Vocabulary::Courses && is_run_together(first) => true,
        [first, ..] if vocabulary.keyword(*first) == Some(Keyword::Pit) => true,
        [first, second, ..]
            if vocabulary.keyword(*first).is_some() && starts_with_digit(second) =>
        {
            true
        }
        [.., x, y] if words.len() <= 3 && is_number(x) && is_number(y) => true,
        _ => is_sign(line, vocabulary),
    }
}

pub(super) fn read(lines: &[Line<'_>], vocabulary: Vocabulary) -> Result<Parsed<Draft>, TextError> {
    let mut worlds: Vec<Vec<Statement>> = Vec::new();
    for &line in lines.iter().filter(|&&line| has_data(line, vocabulary)) {
        for statement in statements(line, vocabulary)? {
            let is_size = |statement: &Statement| statement.keyword == Keyword::Size;
            match worlds.last_mut() {
                Some(world) if !(is_size(&statement) && world.iter().any(is_size)) => {
                    world.push(statement);
                }
                _ => worlds.push(vec![statement]),
            }
        }
    }
    let mut before_first = lines.iter().take_while(|&&line| !has_data(line, vocabulary));
    let has_labels = lines.iter().filter_map(|&line| Count::on(line)).count() > 1;
    if let Some(count) = before_first.find_map(|&line| Count::on(line)).filter(|_| !has_labels) {
        count.check(worlds.len(), "world")?;
    }
    let mut warnings = Vec::new();
    let drafts = worlds.iter().map(|world| draft(world, &mut warnings));
    Ok(Parsed { items: drafts.collect::<Result<_, _>>()?, warnings: capped(warnings) })
}

#[derive(Clone, Copy, Debug)]
struct Statement {
    keyword: Keyword,
    pair: Pair,
}

fn statements(line: Line<'_>, vocabulary: Vocabulary) -> Result<Vec<Statement>, TextError> {
    let words: Vec<Word> = line.words().collect();
    let statement = |words: &[Word]| {
        let (first, at) = (words[0], words[0].at);
        let keyword = vocabulary.keyword(first).ok_or_else(|| {
            at.error(format!("{} is not size, wumpus, gold or pit", first.quoted()))
        })?;
        let numbers = words[1..].iter().map(|&word| integer(word, keyword.name()));
        let (x, y) = match (keyword, &numbers.collect::<Result<Vec<_>, _>>()?[..]) {
            (Keyword::Size, &[side]) => (side, side),
            (_, &[x, y]) => (x, y),
            (_, numbers) => {
                let wanted = if keyword == Keyword::Size { "1 or 2" } else { "2" };
                let (name, found) = (keyword.name(), numbers.len());
                return Err(at.error(format!("{name} takes {wanted} numbers, not {found}")));
            }
        };
        Ok(Statement { keyword, pair: Pair { at, x, y } })
    };
    words.chunk_by(|_, &next| vocabulary.keyword(next).is_none()).map(statement).collect()
}

fn draft(statements: &[Statement], warnings: &mut Vec<String>) -> Result<Draft, TextError> {
    let start: Position = statements[0].pair.at;
    let all = |keyword| statements.iter().filter(move |s| s.keyword == keyword).map(|s| s.pair);
    let size = match all(Keyword::Size).next() {
        Some(Pair { at, x, y }) => draft::size(at, x, y)?,
        None => {
            warnings.push(format!("{start}: the world has no size line; took {}", Size::STANDARD));
            Size::STANDARD
        }
    };
    let only = |keyword: Keyword| {
        let name = keyword.name();
        match all(keyword).take(2).collect::<Vec<_>>()[..] {
            [] => Err(start.error(format!("this world has no {name} line"))),
            [pair] => pair.place(&format!("the {name}"), size, 1),
            [_, second, ..] => Err(second.at.error(format!("a second {name}; a world has one"))),
        }
    };
    if let Some(Pair { at, .. }) = all(Keyword::Start).find(|start| (start.x, start.y) != (1, 1)) {
        return Err(at.error("the start must be the bottom left tile, 1 1"));
    }
    let placed = |keyword: Keyword| {
        let what = format!("a {}", keyword.name());
        all(keyword).map(|pair| pair.place(&what, size, 1)).collect::<Result<Vec<_>, _>>()
    };
    let draft = Draft {
        usual_variant: Variant::Classic,
        size,
        wumpus: only(Keyword::Wumpus)?,
        gold: only(Keyword::Gold)?,
        pits: placed(Keyword::Pit)?,
        warning: None,
    };
    let (breezes, stenches) = (placed(Keyword::Breeze)?, placed(Keyword::Stench)?);
    let signals = WrittenSignals { breezes, stenches, empty: Vec::new() };
    Ok(Draft { warning: signals.disagreement(&draft), ..draft })
}
