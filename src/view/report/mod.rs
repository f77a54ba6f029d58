//! Reports: web pages that load nothing, so that they can be mailed or handed in as they are.

mod games;

use serde::Serialize;
use serde_json::json;

use super::html::Page;
pub(crate) use games::{Games, Remark};

/// Bar charts of policies. `results` is what `womper eval --json` prints.
pub(crate) fn charts(results: &impl Serialize) -> String {
    let (style, script) = (include_str!("charts.css"), include_str!("charts.js"));
    Page { body: "<main id=\"main\"></main>\n", style, script, ..Page::default() }
        .html(&json!(results))
}
