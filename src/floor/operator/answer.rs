//! What a person is asked, and what they may type.

use womper_core::games::grid::Tile;
use womper_core::games::wumpus::Signals;
use womper_core::protocol::{SensorQuestion, printable};

/// How to answer, for the start of a game and for `?`.
pub const HELP: &str = "\
Type all that the robot senses, as letters, words or numbers added up:
  b  breeze   1   a pit is on a neighbour
  s  stench   2   the wumpus is on a neighbour
  g  glitter  4   the gold is on a neighbour (in classic, on this tile)
  o  gold     8   the gold is on this tile
  n  nothing  0
  d  dead         the robot is on a pit or the live wumpus
So bs, \"breeze stench\" and 3 are the same. ? shows this, and quit stops.";

pub const INPUT_ENDED: &str = "The input ended before the game did.";

/// Each signal's letter and word. The first four are the bits of the numeric code.
const SIGNALS: [(char, &str); 5] =
    [('b', "breeze"), ('s', "stench"), ('g', "glitter"), ('o', "gold"), ('d', "dead")];
const LARGEST_CODE: u8 = 15;
const DEAD: u8 = 16;
const NOTHING: [&str; 5] = ["n", "no", "none", "nothing", "-"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    /// What is sensed on a tile that the robot has not been on.
    Tile(Tile),
    /// Whether the arrow hit.
    Shot,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParsedAnswer {
    Sensed(Signals),
    Hit(bool),
    Help,
    Undo,
    Quit,
}

impl Question {
    /// `None` while nothing is asked.
    pub fn from_message(message: SensorQuestion) -> Option<Self> {
        let SensorQuestion { number, is_shot, x, y } = message;
        (number != 0).then_some(if is_shot { Self::Shot } else { Self::Tile(Tile { x, y }) })
    }

    pub fn prompt(self) -> String {
        match self {
            Self::Tile(tile) => format!("Sensed at {tile}? [b s g o, n for nothing, ?] "),
            Self::Shot => "Did the arrow kill the wumpus? [y n] ".into(),
        }
    }

    /// The error says what to type instead.
    pub fn read(self, line: &str) -> Result<ParsedAnswer, String> {
        let line = line.trim().to_lowercase();
        match (line.as_str(), self) {
            ("?" | "h" | "help", _) => Ok(ParsedAnswer::Help),
            ("u" | "undo", _) => Ok(ParsedAnswer::Undo),
            ("q" | "quit" | "exit", _) => Ok(ParsedAnswer::Quit),
            ("y" | "yes" | "scream", Self::Shot) => Ok(ParsedAnswer::Hit(true)),
            ("n" | "no", Self::Shot) => Ok(ParsedAnswer::Hit(false)),
            // 0 could mean "nothing happened" or "the stench is gone", which are opposites.
            (_, Self::Shot) => Err("Type y or n.".into()),
            (word, _) if NOTHING.contains(&word) => Ok(ParsedAnswer::Sensed(Signals::default())),
            (line, _) => signals(line).map(ParsedAnswer::Sensed),
        }
    }
}

fn signals(line: &str) -> Result<Signals, String> {
    let is_separator = |c: char| c.is_whitespace() || ",;+".contains(c);
    let words = line.split(is_separator).filter(|word| !["", "and"].contains(word));
    let codes = words.map(code).collect::<Result<Vec<u8>, String>>()?;
    // A stray Enter must not pass for "no breeze", which could send the robot into a pit.
    let sum = codes.into_iter().reduce(|a, b| a | b).ok_or("If nothing is sensed, type n or 0.")?;
    if sum > DEAD {
        return Err("A dead robot senses nothing else: type d alone.".into());
    }
    let [breeze, stench, glitter, gold, dead] = std::array::from_fn(|bit| sum >> bit & 1 == 1);
    Ok(Signals { breeze, stench, glitter, gold, dead, scream: false })
}

fn code(word: &str) -> Result<u8, String> {
    let shown = printable(&word.chars().take(20).collect::<String>());
    if word.bytes().all(|byte| byte.is_ascii_digit()) {
        let code = word.parse().ok().filter(|&code| code <= LARGEST_CODE);
        return code
            .ok_or(format!("{shown} is too large: the codes add up to {LARGEST_CODE} at most."));
    }
    if let Some(bit) = SIGNALS.iter().position(|signal| signal.1 == word) {
        return Ok(1 << bit);
    }
    let with_letter =
        |sum: u8, letter| Some(sum | 1 << SIGNALS.iter().position(|signal| signal.0 == letter)?);
    let sum = word.chars().try_fold(0, with_letter);
    sum.ok_or(format!("\"{shown}\" is not a signal. Type b, s, g, o, n or a number; ? explains."))
}
