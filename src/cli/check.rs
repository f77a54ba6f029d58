//! `womper check`: marks somebody's jumps for a Hot Spot board.

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::bail;
use serde_json::{Value, json};
use womper_core::games::files;
use womper_core::games::hotspot::{Attempt, Detour, Marking};
use womper_core::games::text::{self, counted, printable};

use super::{ignore_closed_pipe, tell, warn};

/// Each is solved from, so a list must have an end.
const MAX_JUMPS: usize = 1000;

const EXAMPLES: &str = "\
A jump is (2,3) -> (0,3), or red (0,3), or red left. Tiles are (x,y) from the bottom left, counted \
from 0. Robots are red, green_1, blue_1 and so on, in reading order, or R, G1, B1. Jumps stand one \
a line, or are joined by ;.

Exits 0 if the jumps are legal and solve the board, 1 if not, and 2 if they cannot be read.

Examples:
  womper check .GR./..../..../.... 'red left'
  womper check puzzles.txt answer.txt --puzzle 3";

/// Check a list of jumps for a Hot Spot board
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// A file of boards, or a board with its rows joined by /
    board: String,
    /// A file of jumps, the jumps themselves, or - for standard input
    #[arg(default_value = files::STANDARD_INPUT)]
    jumps: String,
    /// Which board of the file, counted from 1
    #[arg(long, value_name = "N")]
    puzzle: Option<usize>,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

/// The first jump that breaks a rule.
#[derive(serde::Serialize)]
struct Refusal {
    number: usize,
    jump: String,
    why: String,
}

impl Args {
    pub(super) fn run(self) -> anyhow::Result<ExitCode> {
        if [&self.board, &self.jumps] == [files::STANDARD_INPUT; 2] {
            bail!("the board and the jumps cannot both come from standard input");
        }
        let boards = files::layouts(Path::new(&self.board))?;
        boards.warnings.iter().for_each(warn);
        let layout = match (self.puzzle, &boards.items[..]) {
            (None, [only]) => *only,
            (Some(number), all) if (1..=all.len()).contains(&number) => all[number - 1],
            (_, all) => bail!("there are {0} boards: choose one with --puzzle 1 to {0}", all.len()),
        };
        let mut attempt = Attempt::new(layout);
        let refusal = play(&mut attempt, &self.read_jumps()?)?;
        let marking = Marking::new(layout, attempt.hops());

        let out = &mut Vec::new();
        if self.json {
            let mut result = marking_json(&marking);
            result["legal"] = json!(refusal.is_none());
            result["illegal"] = json!(refusal);
            writeln!(out, "{result}")?;
        } else {
            match &refusal {
                Some(Refusal { number, jump, why }) => {
                    writeln!(out, "jump {number} is illegal: {jump}: {why}")?;
                }
                None => writeln!(out, "every jump is legal")?,
            }
            write_marking(out, &marking)?;
        }
        ignore_closed_pipe(io::stdout().write_all(out))?;
        let is_right = refusal.is_none() && marking.extra().is_some();
        Ok(if is_right { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    fn read_jumps(&self) -> anyhow::Result<String> {
        let path = Path::new(&self.jumps);
        if self.jumps == files::STANDARD_INPUT && io::stdin().is_terminal() {
            tell("type the jumps, one a line, then Ctrl-D");
        }
        let suffix = path.extension().map(|suffix| suffix.to_string_lossy());
        let has_suffix = suffix.is_some_and(|suffix| suffix.chars().all(char::is_alphabetic));
        let is_typed = !path.exists() && !has_suffix && self.jumps.contains([' ', ',']);
        Ok(if is_typed { self.jumps.clone() } else { files::read_text(path)? })
    }
}

fn play(attempt: &mut Attempt, list: &str) -> anyhow::Result<Option<Refusal>> {
    let lines = text::lines(list)?;
    let last_jump = lines.iter().rposition(|line| Attempt::may_be_a_jump(line.text));
    for (index, &line) in lines.iter().enumerate() {
        // A spreadsheet pads its rows, and `womper solve --moves` starts with the count.
        let is_filler = |entry: &&str| entry.trim_matches([',', ' ', '\t', '"']).is_empty();
        if attempt.hops().is_empty() && text::Count::on(line).is_some() {
            continue;
        }
        let is_title = attempt.hops().is_empty()
            && !is_filler(&line.text)
            && Some(index) < last_jump
            && !line.text.split(';').any(Attempt::may_be_a_jump);
        if is_title {
            warn(format!("line {} was read as a title", line.number));
            continue;
        }
        for entry in line.text.split(';').filter(|entry| !is_filler(entry)) {
            let (number, jump) = (attempt.hops().len() + 1, printable(entry.trim()));
            if number > MAX_JUMPS {
                bail!("the list is over the limit of {MAX_JUMPS} jumps");
            }
            let why = match attempt.read(entry) {
                Ok(hop) => attempt.jump(hop).err().map(|why| why.to_string()),
                Err(error) if error.is_unreadable() => {
                    bail!("line {}: {jump}: {error}", line.number)
                }
                Err(error) => Some(error.to_string()),
            };
            if let Some(why) = why {
                return Ok(Some(Refusal { number, jump, why }));
            }
        }
    }
    Ok(None)
}

pub(super) fn write_marking(out: &mut impl Write, marking: &Marking) -> io::Result<()> {
    let jumps = counted(marking.jumps, "jump");
    match (marking.extra(), marking.fewest, marking.remaining) {
        (Some(0), ..) => writeln!(out, "solved in {jumps}, which is the fewest"),
        (Some(extra), Some(fewest), _) => {
            writeln!(out, "solved in {jumps}: {extra} more than the fewest, {fewest}")
        }
        (_, Some(fewest), Some(more)) => {
            let needed = format!("it takes {more} more, and {fewest} from the start");
            writeln!(out, "not solved after {jumps}: {needed}")
        }
        (_, Some(_), None) => writeln!(out, "not solved after {jumps}, and now it cannot be"),
        (_, None, _) => writeln!(out, "this board has no solution"),
    }?;
    for Detour { number, made, best, cost } in &marking.detours {
        let cost = cost.map_or("the solution".into(), |cost| counted(cost, "jump"));
        let best = best.map_or("red was home".into(), |best| format!("{best} was best"));
        writeln!(out, "  jump {number}, {made}, cost {cost}: {best}")?;
    }
    Ok(())
}

pub(super) fn marking_json(marking: &Marking) -> Value {
    let detour = |&Detour { number, made, best, cost }: &Detour| {
        let best = best.map(|best| best.to_string());
        json!({"number": number, "jump": made.to_string(), "best": best, "cost": cost})
    };
    json!({
        "solved": marking.extra().is_some(),
        "jumps": marking.jumps,
        "fewest": marking.fewest,
        "extra": marking.extra(),
        "detours": marking.detours.iter().map(detour).collect::<Value>(),
    })
}
