//! What `womper eval --agent` adds to an agent's own time, and how long grading takes.
//!
//! Run it with `scripts/bench agents`. The agent is this program, which only echoes, or the same
//! few lines in Python. The baseline sends it the same lines through the same pipes, and no more.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::time::Instant;

use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;

const WOMPER: &str = env!("CARGO_BIN_EXE_womper");
const GAMES: usize = 2000;
/// Each game is this many turns on the spot, and a `climb`.
const TURNS: usize = 19;
const RUNS: usize = 5;
/// A class is not marked on a small one.
const SEED: &str = "47114711471";

const PYTHON_AGENT: &str = r#"python3 -c '
import json, sys
for line in sys.stdin:
    if percept := json.loads(line).get("percept"):
        print("climb" if percept["step"] == 19 else "left", flush=True)'"#;

fn main() -> io::Result<()> {
    if std::env::args().any(|word| word == "--as-agent") {
        return echo();
    }
    let own_path = std::env::current_exe()?;
    let rust_agent = format!("'{}' --as-agent", own_path.display());
    println!("{:<34}{:>10}{:>10}", "µs an action, median of 5", "wall", "CPU");
    for (name, agent) in [("Rust", &*rust_agent), ("Python", PYTHON_AGENT)] {
        let eval = |jobs: &str| {
            let games = GAMES.to_string();
            womper(&["--size", "2", "--sample", &games, "--jobs", jobs, "--agent", agent])
        };
        let cores = std::thread::available_parallelism()?.to_string();
        let actions = (GAMES * (TURNS + 1)) as f64 / 1e6;
        let [bare, harness, parallel] =
            medians([&|| bare(agent), &|| eval("1"), &|| eval(&cores)])?;
        let rows = [("bare echo", bare), ("eval", harness), ("eval on all cores", parallel)];
        for (label, (wall, cpu)) in rows {
            println!(
                "{:<34}{:>10.1}{:>10.1}",
                format!("{name}: {label}"),
                wall / actions,
                cpu / actions
            );
        }
        let ratios = (harness.0 / bare.0, harness.1 / bare.1);
        println!("{:<34}{:>10.2}{:>10.2}", "  eval over echo (target: 2)", ratios.0, ratios.1);

        let class = tempfile::tempdir()?;
        std::fs::create_dir(class.path().join("ada"))?;
        let (games, folder) = (GAMES.to_string(), class.path().to_string_lossy());
        let exam = ["--size", "2", "--sample", &games, "--seed", SEED];
        let words = [&exam[..], &["--submissions", &folder, "--agent", agent]].concat();
        let [open, isolated] =
            medians([&|| womper(&[&words[..], &["--no-sandbox"]].concat()), &|| womper(&words)])?;
        // The CPU time of a sandboxed program does not reach its parent's account.
        println!("{:<34}{:>10.2}", "  sandbox over none (target: 1.1)", isolated.0 / open.0);
    }

    println!("\n{:<34}{:>10}{:>10}", "1,000 graded games, seconds", "wall", "CPU");
    let starter = concat!("python3 '", env!("CARGO_MANIFEST_DIR"), "/examples/starter_agent.py'");
    for game in ["--game wumpus --pits 2", "--game wumpus", "--game classic"] {
        let words: Vec<_> =
            game.split(' ').chain(["--sample", "1000", "--agent", starter]).collect();
        let (wall, cpu) = measure(&|| womper(&words))?;
        println!("{game:<34}{wall:>10.2}{cpu:>10.2}");
    }
    Ok(())
}

fn echo() -> io::Result<()> {
    let (mut out, mut step) = (io::stdout().lock(), 0);
    for line in io::stdin().lock().lines() {
        if line?.starts_with("{\"percept\"") {
            out.write_all(if step == TURNS { b"climb\n" } else { b"left\n" })?;
            step = (step + 1) % (TURNS + 1);
        }
    }
    Ok(())
}

fn bare(agent: &str) -> io::Result<()> {
    let board = r#"{"board":{"episode":1234567890,"game":"wumpus","width":2,"height":2,"pits":-1,"rows":[]}}"#;
    let signals =
        r#""breeze":false,"stench":false,"glitter":false,"gold":false,"scream":false,"dead":false"#;
    let percept =
        |step| format!("{{\"percept\":{{\"episode\":1234567890,\"step\":{step},{signals}}}}}\n");
    let mut lines: Vec<_> = (0..=TURNS).map(percept).collect();
    lines[0] = format!("{board}\n{}", lines[0]);

    let mut shell = Command::new("/bin/sh");
    let mut child =
        shell.args(["-c", agent]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let (mut input, output) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
    let (mut output, mut answer) = (BufReader::new(output), String::new());
    for line in lines.iter().cycle().take(GAMES * lines.len()) {
        input.write_all(line.as_bytes())?;
        answer.clear();
        assert!(output.read_line(&mut answer)? > 0, "the agent has ended");
    }
    drop(input);
    child.wait().map(drop)
}

fn womper(words: &[&str]) -> io::Result<()> {
    let output = Command::new(WOMPER).arg("eval").args(words).output()?;
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    Ok(())
}

type Work<'a> = &'a dyn Fn() -> io::Result<()>;

/// Takes them in turn, so that a busy spell of the machine falls on all alike.
fn medians<const N: usize>(works: [Work; N]) -> io::Result<[(f64, f64); N]> {
    let mut runs = [(); N].map(|()| (Vec::new(), Vec::new()));
    for _ in 0..RUNS {
        for (work, runs) in works.iter().zip(&mut runs) {
            runs.extend([measure(work)?]);
        }
    }
    let median = |mut times: Vec<f64>| *times.select_nth_unstable_by(RUNS / 2, f64::total_cmp).1;
    Ok(runs.map(|(wall, cpu)| (median(wall), median(cpu))))
}

/// Wall seconds, and CPU seconds with those of the children.
fn measure(work: Work) -> io::Result<(f64, f64)> {
    let cpu = || -> io::Result<f64> {
        let usages = [getrusage(UsageWho::RUSAGE_SELF)?, getrusage(UsageWho::RUSAGE_CHILDREN)?];
        let times = usages.iter().map(|usage| usage.user_time() + usage.system_time());
        Ok(times.map(|time| time.num_microseconds() as f64 / 1e6).sum())
    };
    let (began, cpu_before) = (Instant::now(), cpu()?);
    work()?;
    Ok((began.elapsed().as_secs_f64(), cpu()? - cpu_before))
}
