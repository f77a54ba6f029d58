//! Every Wumpus figure, each beside its reference, from fresh `womper` processes.
//!
//! Run `cargo bench --bench wumpus`. Name sections after `--` to run only those: `exact`, `book`,
//! `start`, `large`, `tournament`, `decisions`, `noise`, `silence`, `refusal`.
//! `tournament` needs `WOMPER_TOURNAMENT`: a file of the UC Irvine tournament's worlds, one a line.

mod chart;
mod signals;

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use itertools::iproduct;
use serde_json::{Value, json};

const WOMPER: &str = env!("CARGO_BIN_EXE_womper");
const GAMES: [&str; 2] = ["wumpus", "classic"];
const OPTIMAL_POLICIES: [&str; 3] = ["safe", "bold", "score"];

/// The flags, the figure, and an independent program's results with 1, 2, 3 and untold pits.
const REFERENCES: [(&str, &str, [&str; 4]); 10] = [
    ("--policy rules", "wins", ["1885", "7580", "18444", "41.60"]),
    ("--policy safe --no-probe-shots", "wins", ["2028", "9128", "22495", "45.90"]),
    ("--policy safe", "wins", ["2355", "10616", "26295", "53.3864"]),
    ("--policy bold", "wins", ["2536", "13577", "40289", "71.9296"]),
    ("--policy safe", "actions", ["14.43", "12.99", "10.39", ""]),
    ("--policy score", "score", ["845.82", "682.23", "458.54", ""]),
    ("--game classic --policy safe --no-probe-shots", "wins", ["", "", "", "31.15"]),
    ("--game classic --policy safe", "wins", ["", "", "", "35.1958"]),
    ("--game classic --policy bold", "wins", ["", "", "", "53.6529"]),
    ("--game classic --policy score", "score", ["", "", "", "345.6737"]),
];

type Section = (&'static str, fn() -> Result<()>);

fn main() -> Result<()> {
    let sections: [Section; 9] = [
        ("exact", exact),
        ("book", book),
        ("start", start),
        ("large", large),
        ("tournament", tournament),
        ("decisions", decisions),
        ("noise", signals::noise),
        ("silence", signals::silence),
        ("refusal", signals::refusal),
    ];
    let chosen: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    for (name, run) in sections {
        if chosen.is_empty() || chosen.iter().any(|word| word == name) {
            run()?;
            println!();
        }
    }
    Ok(())
}

/// The first policy's row of `womper eval`.
fn eval<'a>(arguments: impl IntoIterator<Item = &'a str>) -> Result<Value> {
    let output = Command::new(WOMPER).args(["eval", "--json"]).args(arguments).output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(serde_json::from_slice::<Value>(&output.stdout)?["policies"][0].take())
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or(f64::NAN)
}

/// A figure's mean and its standard error.
fn estimate(figure: &Value) -> [f64; 2] {
    ["mean", "standard_error"].map(|part| number(&figure[part]))
}

/// Where Linux tells it.
fn peak_megabytes(child: &Child) -> f64 {
    let status = std::fs::read_to_string(format!("/proc/{}/status", child.id()));
    let peak = status.ok().and_then(|status| {
        status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse::<f64>().ok()
    });
    peak.unwrap_or(f64::NAN) / 1024.0
}

fn exact() -> Result<()> {
    println!("{:<62}{:>10}{:>11}", "4x4, every world played", "ours", "reference");
    for (flags, figure, references) in REFERENCES {
        for (pits, reference) in [" --pits 1", " --pits 2", " --pits 3", ""].iter().zip(references)
        {
            if reference.is_empty() && !pits.is_empty() {
                continue;
            }
            let flags = format!("{flags}{pits}");
            let row = eval(flags.split(' '))?;
            let (figure, ours) = match figure {
                "wins" if pits.is_empty() => ("won %", 100.0 * number(&row["win_rate"]["mean"])),
                "wins" => (figure, number(&row["wins"])),
                _ => (figure, number(&row[figure]["mean"])),
            };
            let digits = match reference.split_once('.') {
                Some((_, fraction)) => fraction.len(),
                None if reference.is_empty() => 4,
                None => 0,
            };
            let ours = format!("{ours:.digits$}");
            println!("{flags:<54}{figure:<8}{ours:>10}{reference:>11}");
            ensure!(reference.is_empty() || ours == reference, "that is not the reference");
        }
    }
    Ok(())
}

fn book() -> Result<()> {
    let since = Instant::now();
    ensure!(Command::new(WOMPER).arg("book").status()?.success(), "the book is not optimal");
    println!("solved from the rules in {:.0} s, on all cores", since.elapsed().as_secs_f64());
    Ok(())
}

fn start() -> Result<()> {
    println!("{:<62}{:>10}{:>11}", "process start to first command", "ms", "peak MB");
    let report = |label: &str, (ms, mb): (f64, f64)| println!("{label:<62}{ms:>10.1}{mb:>11.1}");
    let board = |game: &str, (width, height): (u8, u8), pits: i16| json!({"episode": 1, "game": game, "width": width, "height": height, "pits": pits});
    report("baseline: rules, with no plan", first_command("rules", board("wumpus", (4, 4), -1))?);
    report("the default: safe, 4x4", first_command("safe", board("wumpus", (4, 4), -1))?);
    for (label, sizes, most_pits) in [
        ("4x4", &[(4, 4)][..], 13),
        ("3x4 and 2x7, solved on the spot", &[(3, 4), (2, 7)], 4),
        ("16x16", &[(16, 16)], 0),
    ] {
        let mut worst = (0.0f64, 0.0f64);
        for (game, policy, &size, pits) in iproduct!(GAMES, OPTIMAL_POLICIES, sizes, -1..=most_pits)
        {
            let (ms, mb) = first_command(policy, board(game, size, pits))?;
            worst = (worst.0.max(ms), worst.1.max(mb));
        }
        report(&format!("the worst game and policy on {label}"), worst);
    }
    report("limit", (1000.0, 100.0));
    Ok(())
}

/// Milliseconds until `womper pipe` answers, and its peak memory in MB.
fn first_command(policy: &str, board: Value) -> Result<(f64, f64)> {
    let since = Instant::now();
    let mut pipe = Command::new(WOMPER);
    pipe.args(["pipe", "--policy", policy]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = pipe.stderr(Stdio::null()).spawn()?;
    let (mut input, output) = child.stdin.take().zip(child.stdout.take()).context("no pipes")?;
    writeln!(input, "{}\n{}", json!({"board": board}), json!({"percept": {"episode": 1}}))?;
    let mut lines = BufReader::new(output).lines().map_while(Result::ok);
    // The fullest boards cannot start with no signal, and are answered with a fault.
    lines
        .find(|line| line.contains("\"command\"") || line.contains("fault"))
        .context("no answer")?;
    let ms = since.elapsed().as_secs_f64() * 1e3;
    let peak = peak_megabytes(&child);
    drop(input);
    child.wait()?;
    Ok((ms, peak))
}

fn large() -> Result<()> {
    println!("{:<56}{:>16}{:>9}", "classic, 50,000 worlds of 4x4 to 7x7", "mean score", "won %");
    let sample = "--game classic --size 4-7 --sample 3125";
    for (policy, hiding) in iproduct!(["score", "safe"], [None, Some("--hide-size")]) {
        let row = eval(sample.split(' ').chain(["--policy", policy]).chain(hiding))?;
        let ([mean, error], won) = (estimate(&row["score"]), number(&row["win_rate"]["mean"]));
        let label = format!("{policy} {}", hiding.unwrap_or_default());
        println!("{label:<56}{mean:>9.2} ± {error:.2}{:>9.2}", 100.0 * won);
    }
    Ok(())
}

fn tournament() -> Result<()> {
    let Ok(file) = std::env::var("WOMPER_TOURNAMENT") else {
        println!("skipped the tournament: WOMPER_TOURNAMENT names no file");
        return Ok(());
    };
    let [mean, error] = estimate(&eval([&*file, "--policy", "score", "--hide-size"])?["score"]);
    println!(
        "the tournament's mean score: {mean:.2} ± {error:.2}; its winner 286.91, runner-up 283.06"
    );
    Ok(())
}

fn decisions() -> Result<()> {
    println!("{:<42}{:>9}{:>9}{:>9}  limit", "percept to action, µs", "median", "p99", "longest");
    for ((board, limit), game, policy) in iproduct!(
        [
            ("--size 4 --sample 20000", "p99 100"),
            ("--size 7 --sample 2000", "p99 1000"),
            ("--size 4-7 --sample 200 --hide-size", "p99 2000"),
            ("--size 16 --sample 200", "longest 100000"),
            ("--size 16 --pits 30 --sample 100", "longest 100000"),
        ],
        GAMES,
        OPTIMAL_POLICIES
    ) {
        let flags = ["--timing", "--game", game, "--policy", policy];
        let timing = eval(board.split(' ').chain(flags))?["timing"].take();
        let [median, p99, longest] =
            ["median_us", "p99_us", "longest_us"].map(|at| number(&timing[at]));
        let label = format!("{game} {policy} {}", board.split(" --sample").next().unwrap_or(board));
        println!("{label:<42}{median:>9.1}{p99:>9.1}{longest:>9.0}  {limit}");
    }
    Ok(())
}
