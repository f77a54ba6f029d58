//! A cold `womper solve` beside a plain hash-set breadth-first search, then the other Hot Spot
//! commands. Each run is a fresh process. Run it with `cargo bench --bench hotspot`.

#[path = "../src/core/games/hotspot/tests/plain.rs"]
mod plain;

use std::process::Command;
use std::time::Instant;

use anyhow::{Result, ensure};
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;

const WOMPER: &str = env!("CARGO_BIN_EXE_womper");
const LARGEST_SEARCHES: [&str; 2] = ["B.GB/GR.G/G.../G.BG", "GGGB/.R.G/G..G/B..G"];
const ONE_JUMP: &str = ".GR./..../..../....";

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match &arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["baseline", board] => {
            println!("{}", plain::fewest_jumps(plain::board(board)).map_or(-1, |n| n as i64));
            Ok(())
        }
        ["measure", runs, command @ ..] => measure(runs.parse()?, command),
        _ => compare(),
    }
}

fn compare() -> Result<()> {
    let this = std::env::current_exe()?.display().to_string();
    println!(
        "{:<46}{:>10}{:>10}{:>9}",
        "median of fresh processes", "wall ms", "CPU ms", "peak MB"
    );
    report("womper solve, one jump (start-up)", 101, &[WOMPER, "solve", ONE_JUMP])?;
    for board in LARGEST_SEARCHES {
        let ours = report(&format!("womper solve {board}"), 101, &[WOMPER, "solve", board])?;
        let plain = report("  plain breadth-first search", 11, &[&this, "baseline", board])?;
        ensure!(ours.output == plain.output, "the answers differ on {board}");
        let (wall, cpu) = (plain.wall_ms / ours.wall_ms, plain.cpu_ms / ours.cpu_ms);
        println!("{:<46}{wall:>9.1}x{cpu:>9.1}x", "  speed-up (target: 15x, in 50 MB)");
    }
    report("womper census (target: 5000 ms)", 5, &[WOMPER, "census"])?;
    let hardest = [WOMPER, "generate", "--jumps", "57", "--robots", "8", "--seed", "1"];
    report("womper generate --jumps 57 --robots 8", 5, &hardest)?;
    Ok(())
}

#[derive(serde::Serialize, serde::Deserialize)]
struct Cost {
    wall_ms: f64,
    cpu_ms: f64,
    peak_mb: f64,
    output: Vec<u8>,
}

/// A process knows only the peak memory of all its children together, so each command is measured
/// by a copy of this program of its own.
fn report(label: &str, runs: usize, command: &[&str]) -> Result<Cost> {
    let mut copy = Command::new(std::env::current_exe()?);
    let measured = copy.args(["measure", &runs.to_string()]).args(command).output()?;
    ensure!(measured.status.success(), "{}", String::from_utf8_lossy(&measured.stderr));
    let cost: Cost = serde_json::from_slice(&measured.stdout)?;
    println!("{label:<46}{:>10.2}{:>10.2}{:>9.1}", cost.wall_ms, cost.cpu_ms, cost.peak_mb);
    Ok(cost)
}

fn measure(runs: usize, command: &[&str]) -> Result<()> {
    let cpu_so_far = || {
        let usage = getrusage(UsageWho::RUSAGE_CHILDREN);
        usage.map(|usage| (usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e3)
    };
    let (mut wall, mut cpu, mut output) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..runs {
        let (cpu_before, start) = (cpu_so_far()?, Instant::now());
        let run = Command::new(command[0]).args(&command[1..]).output()?;
        wall.push(start.elapsed().as_secs_f64() * 1e3);
        cpu.push(cpu_so_far()? - cpu_before);
        ensure!(run.status.success(), "{command:?}: {}", String::from_utf8_lossy(&run.stderr));
        output = run.stdout;
    }
    // Linux counts in KiB.
    let peak_mb = getrusage(UsageWho::RUSAGE_CHILDREN)?.max_rss() as f64 * 1024.0 / 1e6;
    let cost = Cost { wall_ms: median(wall), cpu_ms: median(cpu), peak_mb, output };
    Ok(serde_json::to_writer(std::io::stdout(), &cost)?)
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
