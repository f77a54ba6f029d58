//! Hot Spot puzzles to print, and their key.

use serde_json::{Value, json};
use womper_core::games::hotspot::{self, Attempt, Layout};
use womper_core::pick::seed_of_text;

use crate::view::html::{Page, drawing};
use crate::view::position::fleet_position;

/// Only the key holds any answer, even in its source. A label tells which key is a sheet's.
pub fn sheet(layouts: &[Layout], is_key: bool) -> String {
    let puzzle = |&layout: &Layout| {
        let board = drawing::step(&fleet_position(&Attempt::new(layout)));
        let (rows, jumps) = (layout.rows().join("/"), key(layout));
        // Some lines are spare, so that their number does not tell the fewest jumps.
        let lines = (jumps.len() + 2).next_multiple_of(3);
        json!({"board": board, "rows": rows, "lines": lines, "jumps": is_key.then_some(jumps)})
    };
    let puzzles: Value = layouts.iter().map(puzzle).collect();
    // It is made from the puzzles alone, so it tells nothing that the sheet does not.
    let rows: String = layouts.iter().flat_map(Layout::rows).collect();
    let label = format!("{:08X}", seed_of_text(&rows) >> 21);
    let (style, script) = (include_str!("sheet.css"), include_str!("sheet.js"));
    Page { body: "<main id=\"main\"></main>\n", style, script, ..Page::default() }
        .html(&json!({"set": label, "isKey": is_key, "puzzles": puzzles}))
}

fn key(layout: Layout) -> Vec<String> {
    let mut attempt = Attempt::new(layout);
    let line = |hop| {
        let line = attempt.describe(hop);
        attempt.jump(hop).expect("the solver's jumps are legal");
        line
    };
    hotspot::shortest(layout).unwrap_or_default().into_iter().map(line).collect()
}
