//! What an evaluation found, as a table or as JSON.

use std::io::{self, Write};

use serde::Serialize;
use womper_classroom::Forfeit;
use womper_core::games::text::counted;
use womper_core::games::wumpus::Skill;

use super::marks::Mark;
use super::timing::Timing;
use crate::cli::review::{BlunderText, NOT_EXACT};
use crate::cli::table::{Cells, number_cell, text_cell, write_table};

const ABOUT_LEAD: &str =
    "The lead is the score minus that of womper's best policy on the same worlds.";

#[derive(Clone, Debug, Serialize)]
pub(super) struct Results {
    /// Which worlds were played, in words.
    pub about: String,
    pub worlds: u64,
    /// Whether the means weigh each world by the prior, and so differ from the counts.
    pub weighted: bool,
    /// The mean score of perfect play, where that is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub optimum: Option<f64>,
    pub policies: Vec<Row>,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct Row {
    /// A policy's name, an agent's command, or a student's folder.
    pub policy: String,
    pub probe_shots: bool,
    pub wins: u64,
    pub deaths: u64,
    pub forfeits: u64,
    pub win_rate: MeanWithError,
    pub death_rate: MeanWithError,
    pub actions: MeanWithError,
    pub score: MeanWithError,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub regret: Option<MeanWithError>,
    /// The optimum less the regret.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grade: Option<MeanWithError>,
    /// The paired difference from the `score` policy, where there is no exact grade.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lead: Option<MeanWithError>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timing: Option<Timing>,
    /// Of a program, or of a policy if marks are asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mark: Option<Mark>,
    /// Answers that the program wrote with no percept to answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spare_answers: Option<usize>,
    /// Where the lead comes from, the greatest loss first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lead_by_ending: Vec<LeadPart>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mistakes: Option<Vec<MistakeCount>>,
    /// The same mistakes by skill, the costliest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub losses: Vec<Loss>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub blunders: Vec<InGame<BlunderText>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub forfeited: Vec<InGame<CountedForfeit>>,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct CountedForfeit {
    #[serde(flatten)]
    pub forfeit: Forfeit,
    /// How many games were lost in this way.
    pub count: u64,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct LeadPart {
    pub ending: &'static str,
    pub count: u64,
    /// Over all games, so that the parts add up to the lead.
    pub points: f64,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub(super) struct MeanWithError {
    pub mean: f64,
    /// `None` when every world was played, or only one.
    pub standard_error: Option<f64>,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct MistakeCount {
    pub kind: &'static str,
    pub count: u64,
    /// In an average game.
    pub cost: Option<f64>,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct Loss {
    pub skill: &'static str,
    pub about: &'static str,
    pub count: u64,
    /// In an average game.
    pub cost: Option<f64>,
    /// The worst mistake of this skill. Forfeits have none.
    pub example: Option<InGame<BlunderText>>,
}

/// Something that happened in one game.
#[derive(Clone, Debug, Serialize)]
pub(super) struct InGame<T> {
    pub game: u64,
    #[serde(flatten)]
    pub event: T,
    /// The command that plays that game again.
    pub watch: String,
}

impl Row {
    fn cells(&self, weighted: bool, with_forfeits: bool) -> Cells {
        let mut cells = vec![("policy", self.policy.clone())];
        if !weighted {
            cells.extend([("wins", self.wins.to_string()), ("deaths", self.deaths.to_string())]);
        }
        cells.extend(with_forfeits.then(|| ("forfeits", self.forfeits.to_string())));
        cells.extend([
            ("won %", self.win_rate.text(100.0)),
            ("died %", self.death_rate.text(100.0)),
            ("actions", self.actions.text(1.0)),
            ("score", self.score.text(1.0)),
        ]);
        cells.extend(self.regret.map(|regret| ("regret", regret.text(1.0))));
        cells.extend(self.grade.map(|grade| ("grade", grade.text(1.0))));
        cells.extend(self.lead.map(|lead| ("lead", lead.text(1.0))));
        let scaled = self.mark.as_ref().filter(|mark| mark.out_of.is_some());
        cells.extend(scaled.map(|mark| ("mark", format!("{:.2}", mark.value))));
        if let Some(Timing { median_us, p99_us, longest_us }) = self.timing {
            let times = [("median µs", median_us), ("p99 µs", p99_us), ("longest µs", longest_us)];
            cells.extend(times.map(|(heading, time)| (heading, format!("{time:.1}"))));
        }
        cells
    }

    /// What follows the mark in a gradebook.
    pub(super) fn gradebook_cells(&self) -> Vec<(String, String)> {
        let mut cells = Vec::new();
        let figures = [("grade", self.grade), ("score", Some(self.score)), ("lead", self.lead)];
        for (name, figure) in figures {
            let error = figure.and_then(|it| it.standard_error);
            cells.push((name.into(), number_cell(figure.map(|it| it.mean))));
            cells.push((format!("{name}_error"), number_cell(error)));
        }
        let counts = [("wins", self.wins), ("deaths", self.deaths), ("forfeits", self.forfeits)];
        cells.extend(counts.map(|(name, count)| (name.into(), count.to_string())));
        for skill in Skill::ALL.map(Skill::name) {
            let cost = self.losses.iter().find(|loss| loss.skill == skill).and_then(|it| it.cost);
            let heading = format!("lost to {skill}");
            cells.push((heading, number_cell(self.grade.map(|_| cost.unwrap_or(0.0)))));
        }
        let forfeit = self.forfeited.first().map(|first| text_cell(&first.event.forfeit.summary()));
        cells.push(("first_forfeit".into(), forfeit.unwrap_or_default()));
        cells
    }

    /// Where the points went.
    pub(super) fn advice(&self) -> Vec<String> {
        let loss = |Loss { skill, about, count, cost, .. }: &Loss| {
            let cost = cost.map(|cost| format!(", {cost:.2} points a game")).unwrap_or_default();
            format!("{skill}: {}{cost} ({about})", counted(*count as usize, "time"))
        };
        let part = |LeadPart { ending, count, points }: &LeadPart| {
            let games = counted(*count as usize, "game");
            format!(
                "{} in {games}: {points:+.2} points a game against womper's policy",
                ending.replace('_', " ")
            )
        };
        let spare = self.spare_answers.map(|count| {
            format!("mend this first: {} too many shifted the rest", counted(count, "answer"))
        });
        let losses = spare.into_iter().chain(self.losses.iter().map(loss));
        losses.chain(self.lead_by_ending.iter().map(part)).collect()
    }

    fn write_mistakes(&self, out: &mut impl Write) -> io::Result<()> {
        let is_behind = self.lead.is_some_and(|lead| lead.mean < 0.0);
        if self.losses.is_empty() && self.forfeited.is_empty() && !is_behind {
            return Ok(());
        }
        writeln!(out, "\nMistakes of {}", self.policy)?;
        self.advice().iter().try_for_each(|line| writeln!(out, "  {line}"))?;
        for InGame { game, event, watch } in &self.forfeited {
            let (forfeit, times) = (&event.forfeit, counted(event.count as usize, "time"));
            writeln!(out, "\nGame {game}, forfeit ({times}): {forfeit}\n  watch: {watch}")?;
        }
        for Loss { skill, example, .. } in &self.losses {
            if let Some(InGame { game, event, watch }) = example {
                writeln!(out, "\nThe worst of {skill}: game {game}, {event}\n  watch: {watch}")?;
            }
        }
        Ok(())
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
    pub(super) fn write_text(&self, out: &mut impl Write, with_mistakes: bool) -> io::Result<()> {
        let rows = || self.policies.iter();
        let worlds = counted(self.worlds as usize, "world");
        let weighted = if self.weighted { ", weighted by the prior" } else { "" };
        let probes = if rows().all(|row| row.probe_shots) { "" } else { ", no probe shots" };
        writeln!(out, "{} ({worlds}{weighted}){probes}\n", self.about)?;
        let with_forfeits = rows().any(|row| row.forfeits > 0);
        write_table(out, rows().map(|row| row.cells(self.weighted, with_forfeits)).collect())?;
        if let Some(optimum) = self.optimum {
            write!(out, "\nPerfect play averages {optimum:.2} over all worlds. ")?;
            writeln!(out, "The grade is that, less the regret.")?;
        } else if rows().any(|row| row.mistakes.is_some()) {
            writeln!(out, "\n{NOT_EXACT}")?;
        }
        if rows().any(|row| row.lead.is_some()) {
            writeln!(out, "{ABOUT_LEAD}")?;
        }
        rows().filter(|_| with_mistakes).try_for_each(|row| row.write_mistakes(out))
    }
}
