//! `womper inspect`: what a bag tells of its robots' sensors.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;
use serde_json::json;
use womper_core::games::text::counted;
use womper_core::protocol::{Topic, printable};
use womper_floor::bag::Bag;
use womper_robot::recording::{Content, Inspection, Report};

use super::recording::{self, PartialArgs};
use super::{ignore_closed_pipe, warn};

/// Of the game's topics, these tell of holds, stops and failures.
const GAME_TOPICS: [Topic; 6] = [
    Topic::RobotState,
    Topic::Result,
    Topic::Verdict,
    Topic::RobotHealth,
    Topic::Stop,
    Topic::Activity,
];

/// Check a recording's sensors, and list its holds, stops and failures
#[derive(clap::Args)]
#[command(
    after_help = "Exits 0 if all is well, 1 if it found a problem, and 2 if the bag cannot be read, \
or could be checked only in part or not at all.
The bag needs no game in it, and may be of any robot with odometry.

Examples:
  womper inspect run
  womper inspect run --json"
)]
pub(super) struct Args {
    /// A rosbag2 folder, its metadata.yaml, or one .mcap, .db3 or .zstd file
    bag: PathBuf,
    #[command(flatten)]
    partial: PartialArgs,
    /// Write the report as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub(super) fn run(self) -> anyhow::Result<ExitCode> {
        let bag = Bag::open(&self.bag)?;
        bag.warnings.iter().for_each(warn);
        let mut inspection = Inspection::new(recording::find_robots(&bag, |_| true, true, |_| ())?);
        let wants = |_: &_, content| match content {
            Content::Game(kind) => GAME_TOPICS.contains(&kind),
            content => !matches!(content, Content::Clock | Content::FloorView),
        };
        let contents = recording::read(&bag, wants, |topic, time, recorded| {
            inspection.take(topic, time, &recorded);
            Ok(())
        })?;
        if let Some(cut) = &contents.cut_off {
            warn(format!("{cut}; inspecting it as far as it goes"));
        }
        let mut report = inspection.finish();
        if report.robots_checked < report.robots {
            let robots = counted(report.robots - report.robots_checked, "robot");
            warn(format!("the bag lacks the odometry of {robots}"));
        }
        report.partial |= recording::is_partial(&bag, &contents);
        let out = &mut io::stdout().lock();
        ignore_closed_pipe(match self.json {
            true => writeln!(out, "{}", json!(report)),
            false => write_text(out, &report),
        })?;
        if report.problems > 0 {
            return Ok(ExitCode::FAILURE);
        }
        ensure!(
            report.robots_checked > 0,
            "no robot was checked: record a robot's odometry, a topic of nav_msgs/Odometry"
        );
        self.partial.exit_code(report.partial)
    }
}

fn write_text(out: &mut impl Write, report: &Report) -> io::Result<()> {
    let number =
        |value: Option<f64>, digits| value.map_or("-".into(), |it| format!("{it:.digits$}"));
    if report.sensors.is_empty() {
        let sensors = "odometry, IMU, scans, poses on the board, battery or pictures";
        writeln!(out, "The bag has no {sensors}.")?;
    } else {
        writeln!(out, " messages  per second  gaps  longest silence, s  delay, s  sensor")?;
    }
    for sensor in &report.sensors {
        let (rate, delay) = (number(sensor.rate, 1), number(sensor.delay, 3));
        let (messages, gaps, silence) = (sensor.messages, sensor.gaps, sensor.longest_silence);
        let topic = printable(&sensor.topic);
        writeln!(out, "{messages:9}  {rate:>10}  {gaps:4}  {silence:18.2}  {delay:>8}  {topic}")?;
    }
    if !report.findings.is_empty() {
        writeln!(out, "\nThe driver's checks:")?;
    }
    for timed in &report.findings {
        let (topic, finding) = (printable(&timed.what.topic), &timed.what.finding);
        let (level, code, text) = (&finding.level, &finding.code, &finding.text);
        writeln!(out, "{:8.1} s  {level} {code}  {topic}: {text}", timed.time)?;
    }
    if !report.events.is_empty() {
        writeln!(out, "\nHolds, stops and failures:")?;
    }
    for timed in &report.events {
        let mark = if timed.what.is_problem { "problem  " } else { "" };
        let (source, text) = (printable(&timed.what.source), printable(&timed.what.text));
        writeln!(out, "{:8.1} s  {mark}{source}: {text}", timed.time)?;
    }
    if report.events_left_out > 0 {
        writeln!(out, "and {} more", report.events_left_out)?;
    }
    let problems = match report.problems {
        0 if report.robots_checked == 0 => "no robot checked".into(),
        0 if report.partial => "only a part checked".into(),
        0 => "no problem".into(),
        count => counted(count, "problem"),
    };
    writeln!(out, "\n{problems} in {:.0} s", report.seconds)
}
