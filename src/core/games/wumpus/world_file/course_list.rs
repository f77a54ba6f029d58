//! Lists as courses write them, `W 1 3` or the Prolog fact `wumpus(1,3).` Prolog's comments, rules
//! and full stops are taken out for [`keywords`] to read the rest.

use super::draft::Draft;
use super::keywords::{self, Vocabulary};
use crate::games::text::{Line, Parsed, TextError};

/// `None` if `lines`, which still have their comments, hold no list.
pub(super) fn read(lines: &[Line<'_>]) -> Option<Result<Parsed<Draft>, TextError>> {
    let mut prolog = Prolog::default();
    let facts = lines.iter().map(|line| (line, prolog.facts(line.without_comment().text)));
    let facts: Vec<_> = facts.filter(|(_, text)| !text.trim().is_empty()).collect();
    let lines: Vec<_> = facts.iter().map(|(line, text)| Line { text, ..**line }).collect();
    let is_list = lines.iter().any(|&line| keywords::is_sign(line, Vocabulary::Courses));
    is_list.then(|| keywords::read(&lines, Vocabulary::Courses))
}

/// What a line leaves open for the next.
#[derive(Default)]
struct Prolog {
    in_comment: bool,
    in_rule: bool,
}

impl Prolog {
    /// `line` with a space for each character that is not part of a fact.
    fn facts(&mut self, line: &str) -> String {
        let mut chars: Vec<char> = line.chars().collect();
        let mut clause_start = 0;
        for at in 0..chars.len() {
            let next = chars.get(at + 1).copied().unwrap_or(' ');
            match (chars[at], next) {
                ('*', '/') | ('/', '*') if self.in_comment == (next == '/') => {
                    self.in_comment = !self.in_comment;
                    chars[at..at + 2].fill(' ');
                }
                _ if self.in_comment => chars[at] = ' ',
                ('%', _) => chars[at..].fill(' '),
                (':' | '?', '-') => {
                    self.in_rule = true;
                    chars[clause_start..=at].fill(' ');
                }
                // Not the point in a spreadsheet's `3.0`.
                ('.', _) if !next.is_ascii_digit() => {
                    self.in_rule = false;
                    clause_start = at;
                    chars[at] = ' ';
                }
                _ if self.in_rule => chars[at] = ' ',
                _ => {}
            }
        }
        chars.into_iter().collect()
    }
}
