/// Longer than any message of ours, and short enough to log.
const MAX_CHARS: usize = 2000;

/// `text` made safe for a terminal, a log and a ROS string: control characters are escaped, and
/// what is too long is cut. A NUL would panic in r2r, and an escape could rewrite the screen.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len().min(MAX_CHARS));
    let mut chars = text.chars();
    for c in chars.by_ref().take(MAX_CHARS) {
        let reorders_text = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if c.is_control() || reorders_text {
            safe.extend(c.escape_default());
        } else {
            safe.push(c);
        }
    }
    if chars.next().is_some() {
        safe.push('…');
    }
    safe
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_escaped_and_other_text_is_kept() {
        assert_eq!(printable("a\0b\x1b[2J\n4×4"), "a\\u{0}b\\u{1b}[2J\\n4×4");
    }

    #[test]
    fn long_text_is_cut() {
        assert_eq!(printable(&"x".repeat(1 << 20)).chars().count(), MAX_CHARS + 1);
    }
}
