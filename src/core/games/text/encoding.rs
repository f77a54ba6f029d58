use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::TextError;

/// The text of a file saved as UTF-8, UTF-16 or Windows-1252, with or without a byte-order mark.
pub fn decode(bytes: &[u8]) -> Result<String, TextError> {
    let (text, _, _) = guess_encoding(bytes).decode(bytes);
    if text.contains('\0') {
        return Err(TextError::whole(
            "this is not plain text (it holds NUL bytes); save it as text or CSV in UTF-8",
        ));
    }
    Ok(text.into_owned())
}

/// The encoding to assume when there is no byte-order mark.
fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    // Boards are mostly ASCII, which in UTF-16 leaves every other byte zero.
    let mostly_zero_from = |first: usize| {
        let zeros = bytes.iter().skip(first).step_by(2).filter(|&&byte| byte == 0).count();
        zeros > bytes.len() / 4
    };
    if mostly_zero_from(1) {
        UTF_16LE
    } else if mostly_zero_from(0) {
        UTF_16BE
    } else if str::from_utf8(bytes).is_ok() {
        UTF_8
    } else {
        WINDOWS_1252
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "# café\nR…\n";

    #[test]
    fn every_encoding_gives_the_same_text() {
        for text in [TEXT.to_owned(), format!("\u{feff}{TEXT}")] {
            let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
            for bytes in [text.as_bytes(), &little, &big] {
                assert_eq!(decode(bytes).unwrap(), TEXT);
            }
        }
        assert_eq!(decode(b"# caf\xe9\nR\x85\n").unwrap(), TEXT);
    }

    #[test]
    fn a_binary_file_is_refused() {
        let error = decode(b"PK\x03\x04\x14\0\0\0\x08\0xl/workbook.xml").unwrap_err();
        assert!(error.problem.contains("not plain text"), "{error}");
    }
}
