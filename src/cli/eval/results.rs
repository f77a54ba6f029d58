//! What an evaluation found, as a table or as JSON.

use std::io::{self, Write};

use serde::Serialize;

use super::timing::Timing;
use crate::games::text::counted;
use crate::games::wumpus::{Settings, Tally};

#[derive(Debug, Serialize)]
pub(crate) struct Results {
    /// Which worlds were played, in words.
    pub about: String,
    pub worlds: u64,
    /// Whether the means weigh each world by the prior, and so differ from the counts.
    pub weighted: bool,
    pub policies: Vec<Row>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Row {
    pub policy: String,
    pub probe_shots: bool,
    pub wins: u64,
    pub deaths: u64,
    pub win_rate: MeanWithError,
    pub death_rate: MeanWithError,
    pub actions: MeanWithError,
    pub score: MeanWithError,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timing: Option<Timing>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct MeanWithError {
    pub mean: f64,
    /// `None` when every world was played, or only one.
    pub standard_error: Option<f64>,
}

impl Row {
    pub(super) fn new(
        settings: Settings,
        tally: &Tally,
        is_sample: bool,
        timing: Option<Timing>,
    ) -> Self {
        let estimate = |sums| MeanWithError {
            mean: tally.mean(sums),
            standard_error: tally.standard_error(sums).filter(|_| is_sample),
        };
        Self {
            policy: settings.policy.to_string(),
            probe_shots: settings.probe_shots,
            wins: tally.won,
            deaths: tally.died,
            win_rate: estimate(tally.wins),
            death_rate: estimate(tally.deaths),
            actions: estimate(tally.actions),
            score: estimate(tally.score),
            timing,
        }
    }

    /// Each cell, under its heading.
    fn cells(&self, weighted: bool) -> Vec<(&'static str, String)> {
        let mut cells = vec![("policy", self.policy.clone())];
        if !weighted {
            cells.extend([("wins", self.wins.to_string()), ("deaths", self.deaths.to_string())]);
        }
        cells.extend([
            ("won %", self.win_rate.text(100.0)),
            ("died %", self.death_rate.text(100.0)),
            ("actions", self.actions.text(1.0)),
            ("score", self.score.text(1.0)),
        ]);
        if let Some(Timing { median_us, p99_us, longest_us }) = self.timing {
            let times = [("median µs", median_us), ("p99 µs", p99_us), ("longest µs", longest_us)];
            cells.extend(times.map(|(heading, time)| (heading, format!("{time:.1}"))));
        }
        cells
    }
}

impl MeanWithError {
    fn text(self, scale: f64) -> String {
        match self.standard_error {
            Some(error) => format!("{:.2} ± {:.2}", self.mean * scale, error * scale),
            None => format!("{:.4}", self.mean * scale),
        }
    }
}

impl Results {
    pub(super) fn write_json(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "{}", serde_json::to_string(self)?)
    }

    pub(super) fn write_table(&self, out: &mut impl Write) -> io::Result<()> {
        write!(out, "{} ({}", self.about, counted(self.worlds as usize, "world"))?;
        write!(out, "{})", if self.weighted { ", weighted by the prior" } else { "" })?;
        let probes = self.policies.iter().all(|row| row.probe_shots);
        writeln!(out, "{}\n", if probes { "" } else { ", no probe shots" })?;

        let rows: Vec<_> = self.policies.iter().map(|row| row.cells(self.weighted)).collect();
        let mut lines = vec![rows[0].iter().map(|cell| cell.0).collect::<Vec<_>>()];
        lines.extend(rows.iter().map(|row| row.iter().map(|cell| &*cell.1).collect()));
        let width =
            |at: usize| lines.iter().map(|line| line[at].chars().count()).max().unwrap_or(0);
        for line in &lines {
            write!(out, "{:<1$}", line[0], width(0))?;
            for (at, cell) in line.iter().enumerate().skip(1) {
                write!(out, "   {cell:>0$}", width(at))?;
            }
            writeln!(out)?;
        }
        Ok(())
    }
}
