//! What all web pages share. Each is one file with its style, script and data inside.
//!
//! Whatever varies travels as JSON, and the scripts put it on the page as text nodes only. A
//! page's script can use `data`, `POLICIES`, and the functions of `dom.js` and `board.js`.

pub(super) mod drawing;

use serde_json::Value;
use womper_core::games::wumpus::Policy;

/// The parts that are a page's own.
#[derive(Default)]
pub(super) struct Page<'a> {
    pub body: &'a str,
    pub style: &'a str,
    pub script: &'a str,
    /// Whether the script may talk to the server that the page came from.
    pub is_served: bool,
}

impl Page<'_> {
    pub(super) fn html(&self, data: &Value) -> String {
        let policies = Policy::ALL.map(|policy| (policy.to_string(), policy.about()));
        format!(
            include_str!("page.html"),
            connects_to = if self.is_served { "'self'" } else { "'none'" },
            style = [include_str!("base.css"), self.style].join("\n"),
            common = [include_str!("dom.js"), include_str!("board.js")].join("\n"),
            policies = Value::from_iter(policies),
            body = self.body,
            script = self.script,
            data = json_for_script(data),
        )
    }
}

/// With no "<" left in it, no text can end the script element or open a comment.
pub(super) fn json_for_script(data: &Value) -> String {
    data.to_string().replace('<', "\\u003c")
}
