//! Reads what is typed.

use std::io::{self, BufRead, Read};

use womper_core::games::text::decode;

/// No answer comes near this. The rest of a longer line is dropped.
const MAX_LINE_BYTES: u64 = 1024;

/// The next line, in bounded memory and whatever its encoding; `None` at the end of the input.
pub fn read_line(input: &mut impl BufRead) -> io::Result<Option<String>> {
    let mut bytes = Vec::new();
    let length = input.take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes)?;
    if length as u64 == MAX_LINE_BYTES && !bytes.ends_with(b"\n") {
        input.skip_until(b'\n')?;
        // What was cut off may have been a signal, so the line must not be taken.
        bytes.extend("…".bytes());
    }
    Ok((length > 0).then(|| decode(&bytes).into_owned()))
}
