//! The report that compares policies and agents.

use serde::Serialize;
use serde_json::{Value, json};

use crate::view::frame::Frame;
use crate::view::html::{Page, drawing, json_for_script};

/// `results` is what `womper eval --json` prints, and `boards` has a frame for each blunder in it.
pub fn charts(results: &impl Serialize, boards: &[Vec<Frame>]) -> String {
    let drawn = |frames: &Vec<Frame>| frames.iter().map(drawing::step).collect::<Value>();
    let boards = json_for_script(&boards.iter().map(drawn).collect());
    let body = &format!(
        "<main id=\"main\"></main>\n<script type=\"application/json\" id=\"boards\">{boards}</script>\n"
    );
    let style = &[include_str!("charts.css"), include_str!("grades.css")].join("\n");
    let script = &[include_str!("grades.js"), include_str!("charts.js")].join("\n");
    Page { body, style, script, ..Page::default() }.html(&json!(results))
}
