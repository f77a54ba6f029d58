//! Lists in plain English.

use std::fmt::{Display, Write};

/// "a, b or c", for the conjunction "or".
pub(super) fn listed<T: Display>(items: impl IntoIterator<Item = T>, conjunction: &str) -> String {
    let mut items = items.into_iter().peekable();
    let mut text = String::new();
    while let Some(item) = items.next() {
        // Writing to a string cannot fail.
        let _ = match items.peek() {
            _ if text.is_empty() => write!(text, "{item}"),
            Some(_) => write!(text, ", {item}"),
            None => write!(text, " {conjunction} {item}"),
        };
    }
    text
}
