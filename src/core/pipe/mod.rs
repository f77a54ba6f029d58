//! The agent over lines of JSON, for robots and simulators without ROS.

mod exchange;
mod lenient;

use std::io::{self, BufRead, Read, Write};

use self::exchange::{Exchange, ParsedLine, Replies};
use crate::agent::{Agent, Input, Output};
use crate::games::text::decode;
use crate::protocol::{Message, State, printable};

/// Hundreds of times the longest real message.
const MAX_LINE_BYTES: usize = 64 * 1024;

/// Answers `input` until it ends. Returns whether every line could be read.
pub fn serve(
    agent: &mut Agent,
    everything: bool,
    mut input: impl BufRead,
    mut output: impl Write,
    mut log: impl Write,
) -> io::Result<bool> {
    let mut all_read = true;
    let (mut line, mut exchange) = (Vec::new(), Exchange::default());
    for number in 1u64.. {
        line.clear();
        if input.by_ref().take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut line)? == 0 {
            break;
        }
        let Replies { outputs, refusal } = match parse(&line) {
            Ok(None) => continue,
            Ok(Some(parsed)) => exchange.handle_line(agent, parsed),
            Err(problem) => {
                all_read = false;
                let outputs = agent
                    .handle_to_completion(Input::Unreadable(format!("line {number}{problem}")));
                Replies { outputs, refusal: None }
            }
        };
        for reply in outputs {
            write_output(reply, everything, &mut output, &mut log)?;
        }
        if let Some(status) = refusal {
            write_line(&mut output, &Message::Status(status))?;
        }
        if !line.ends_with(b"\n") && line.len() > MAX_LINE_BYTES {
            input.skip_until(b'\n')?;
        }
    }
    Ok(all_read)
}

/// The error continues the words "line N".
fn parse(line: &[u8]) -> Result<Option<ParsedLine>, String> {
    if line.len() > MAX_LINE_BYTES {
        return Err(format!(" is longer than the limit of {MAX_LINE_BYTES} bytes"));
    }
    let line = decode(line);
    let line = line.as_bytes().trim_ascii_end();
    // `--tell-outcome` adds these lines for an outside agent, which the pipe may be.
    if line.is_empty() || line.starts_with(br#"{"outcome":"#) {
        return Ok(None);
    }
    let has_step = line.windows(6).any(|word| word == b"\"step\"");
    let (message, bump) = match parse_released(line) {
        Ok(message) => (message, false),
        Err(problem) => {
            let (rewritten, bump) = lenient::rewrite(line).ok_or(problem)?;
            (parse_released(&rewritten)?, bump)
        }
    };
    Ok(Some(ParsedLine { message, bump, has_step }))
}

fn parse_released(line: &[u8]) -> Result<Message, String> {
    let describe = |field: String, error: &serde_json::Error| {
        let text = error.to_string();
        let cause = text.rsplit_once(" at line ").map_or(text.as_str(), |(cause, _)| cause);
        format!(", column {}{field}: {cause}", error.column())
    };
    let mut json = serde_json::Deserializer::from_slice(line);
    let message = serde_path_to_error::deserialize(&mut json).map_err(|error| {
        let named = error.path().iter().len() > 1;
        describe(if named { format!(", {}", error.path()) } else { String::new() }, error.inner())
    })?;
    json.end().map_err(|error| describe(String::new(), &error))?;
    match message {
        Message::Board(_) | Message::Percept(_) | Message::Result(_) => Ok(message),
        _ => Err(": the agent takes only board, percept and result".into()),
    }
}

fn write_output(
    reply: Output,
    everything: bool,
    output: &mut impl Write,
    log: &mut impl Write,
) -> io::Result<()> {
    let mut log_line = |text: &str| drop(writeln!(log, "womper: {}", printable(text)));
    match reply {
        Output::Message(message) => {
            let needs_action = match &message {
                Message::Command(_) => true,
                Message::Status(status) => {
                    if status.state == State::Fault {
                        log_line(&status.reason);
                    }
                    status.state.is_final()
                }
                _ => false,
            };
            if needs_action || everything {
                write_line(output, &message)?;
            }
        }
        Output::Note(text) | Output::Warning(text) => log_line(&text),
        Output::Search(_) => unreachable!("the agent has run every search"),
    }
    Ok(())
}

fn write_line(output: &mut impl Write, message: &Message) -> io::Result<()> {
    writeln!(output, "{}", serde_json::to_string(message)?)?;
    output.flush()
}

#[cfg(test)]
mod tests;
