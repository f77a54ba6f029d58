//! For property tests: the ways in which people write grids, and damage to text.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

/// One way to write a file of grids.
#[derive(Clone, Debug)]
pub struct Style {
    line_end: &'static str,
    between_cells: &'static str,
    between_rows: &'static str,
    before_grid: &'static str,
    flags: [bool; 5],
}

pub(crate) fn any_style() -> impl Strategy<Value = Style> {
    let choices = (
        select(&["\n", "\r\n", "\r"][..]),
        select(&["", "", " ", "\t", ",", ", ", ";"][..]),
        select(&["\n", "\n", " # a row\n", "/"][..]),
        select(&["\n", "\n\n", "# next\n", "Exercise 3\n", "Lab 2, week 4\n\n"][..]),
        any::<[bool; 5]>(),
    );
    choices.prop_map(|(line_end, between_cells, between_rows, before_grid, flags)| Style {
        line_end,
        between_cells,
        between_rows,
        before_grid,
        flags,
    })
}

impl Style {
    /// `grids` are lists of rows, with one character a tile.
    pub fn write(&self, grids: &[Vec<String>]) -> String {
        let [counted, lower_case, ellipsis, blank_cells, marked] = self.flags;
        let blank_cells = blank_cells && !["", " "].contains(&self.between_cells);
        let cell =
            |tile: char| if blank_cells && tile == '.' { String::new() } else { tile.into() };
        let row = |row: &String| row.chars().map(cell).collect::<Vec<_>>().join(self.between_cells);
        let grid = |rows: &Vec<String>| {
            let rows: Vec<String> = rows.iter().map(row).collect();
            format!("{}{}", self.before_grid, rows.join(self.between_rows))
        };
        let mut text = grids.iter().map(grid).collect::<Vec<_>>().join("\n");
        if counted {
            text = format!("{}\n{text}", grids.len());
        }
        if lower_case {
            text = text.to_lowercase();
        }
        if ellipsis {
            text = text.replace("...", "…");
        }
        if marked {
            text.insert(0, '\u{feff}');
        }
        text.replace('\n', self.line_end)
    }
}

/// `text` with a few characters put in, changed or taken out.
pub(crate) fn mangled(text: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
    let meaningful: Vec<char> = "RGBWPAS.…,;|/# \t\r\n\"-0123456789\0\x1b".chars().collect();
    let character = prop_oneof![4 => select(meaningful), 1 => any::<char>()];
    let edit = (any::<Index>(), 0..3usize, prop::collection::vec(character, 0..3));
    (text, prop::collection::vec(edit, 1..5)).prop_map(|(text, edits)| {
        let mut text: Vec<char> = text.chars().collect();
        for (place, removed, added) in edits {
            let start = place.index(text.len() + 1);
            text.splice(start..text.len().min(start + removed), added);
        }
        text.into_iter().collect()
    })
}

/// The same cases on every run.
pub(crate) fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}
