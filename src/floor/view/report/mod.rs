//! Reports: web pages that load nothing, so that they can be mailed or handed in as they are.

mod games;
mod sheet;

use serde::Serialize;
use serde_json::{Value, json};

pub use self::games::{Games, Remark};
pub use self::sheet::sheet;
use super::frame::Frame;
use super::html::{Page, drawing, json_for_script};

/// Compares policies and agents. `results` is what `womper eval --json` prints, and `boards` has a
/// frame for each blunder in it.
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
