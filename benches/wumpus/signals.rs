//! Play on signals that are wrong or missing, and the cost of refusing one.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::chart::{self, Panel, Point};
use super::{WOMPER, estimate, eval, number, peak_megabytes};

const CHART: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/images/sensor_error.svg");
const SLOW_REFUSAL: &str = include_str!("../../tests/data/pipe/slow_refusal.jsonl");

/// Also redraws the chart in the docs.
pub fn noise() -> Result<()> {
    println!(
        "safe, 4x4, 2 pits, 50,000 worlds. At 5%: keep 98% of the wins, and die in at most 0.2%"
    );
    println!(
        "{:>12}{:>16}{:>16}{:>16}{:>11}",
        "error %", "won %", "died %", "actions", "wins kept"
    );
    let figures = [("win_rate", 100.0), ("death_rate", 100.0), ("actions", 1.0)];
    let mut panels = [("Games won, %", 80.0), ("Deaths, %", 0.4), ("Actions a game", 40.0)]
        .map(|(title, top)| Panel { title, top, points: Vec::new() });
    let mut true_wins = None;
    for percent in [0.0, 1.0, 2.5, 5.0, 10.0, 15.0, 20.0] {
        let flags = format!("--pits 2 --sample 50000 --sensor-error {}", percent / 100.0);
        let row = eval(flags.split(' '))?;
        print!("{percent:>12}");
        for (panel, (figure, scale)) in panels.iter_mut().zip(figures) {
            let [y, error] = estimate(&row[figure]).map(|value| value * scale);
            print!("{y:>9.2} ± {error:.2}");
            panel.points.push(Point { x: percent, y, error });
        }
        let wins = number(&row["wins"]);
        println!("{:>10.1}%", 100.0 * wins / *true_wins.get_or_insert(wins));
    }
    Ok(std::fs::write(CHART, chart::svg("Sensor error, %", &panels))?)
}

pub fn silence() -> Result<()> {
    println!("{:<52}{:>8}{:>8}{:>9}", "4x4, 2 pits, every world", "wins", "deaths", "actions");
    for flags in ["--policy rules", "--policy safe"] {
        for flags in [flags.to_owned(), format!("{flags} --silent-with-gold")] {
            let row = eval(flags.split(' ').chain(["--pits", "2"]))?;
            let [wins, deaths, actions] =
                [&row["wins"], &row["deaths"], &row["actions"]["mean"]].map(number);
            println!("{flags:<52}{wins:>8}{deaths:>8}{actions:>9.2}");
        }
    }
    Ok(())
}

/// A 16x16 game whose last percept needs one pit too many.
pub fn refusal() -> Result<()> {
    let mut pipe = Command::new(WOMPER);
    pipe.args(["pipe", "--policy", "bold"]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = pipe.stderr(Stdio::null()).spawn()?;
    let (mut input, output) = child.stdin.take().zip(child.stdout.take()).context("no pipes")?;
    let (mut lines, mut answers) = (SLOW_REFUSAL.lines(), BufReader::new(output).lines());
    writeln!(input, "{}", lines.next().context("no board")?)?;
    let mut times = Vec::new();
    for percept in lines {
        let since = Instant::now();
        writeln!(input, "{percept}")?;
        answers.next().context("no answer")??;
        times.push(since.elapsed());
    }
    let peak = peak_megabytes(&child);
    drop(input);
    child.wait()?;
    let [refusal, step] = [times.pop(), times.into_iter().max()]
        .map(|time| time.unwrap_or(Duration::ZERO).as_secs_f64() * 1e3);
    println!("refusal {refusal:.1} ms; the game's longest step {step:.1} ms; peak {peak:.0} MB");
    Ok(())
}
