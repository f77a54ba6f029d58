use std::borrow::Cow;

use encoding_rs::{UTF_8, WINDOWS_1252};

/// The text in `bytes`, without its byte-order mark. With no mark, bytes that are not UTF-8 are
/// Windows-1252: a lossy decode could not tell its no-break space and its ellipsis apart, and a
/// statistical detector takes rows of them for Cyrillic.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let unmarked = if str::from_utf8(bytes).is_ok() { UTF_8 } else { WINDOWS_1252 };
    unmarked.decode(bytes).0
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "# café\nR…\n";

    #[test]
    fn every_encoding_gives_the_same_text() {
        let marked = format!("\u{feff}{TEXT}");
        let little: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
        let windows_1252 = b"# caf\xe9\nR\x85\n";
        for bytes in [TEXT.as_bytes(), marked.as_bytes(), &little, &big, windows_1252] {
            assert_eq!(decode(bytes), TEXT);
        }
    }
}
