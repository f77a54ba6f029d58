//! Counts and lists in plain English.

/// "1 row", "3 rows".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// "a, b or c", for the conjunction "or".
pub(crate) fn listed(items: impl IntoIterator<Item: ToString>, conjunction: &str) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match &items[..] {
        [] | [_] => items.concat(),
        [others @ .., last] => format!("{} {conjunction} {last}", others.join(", ")),
    }
}
