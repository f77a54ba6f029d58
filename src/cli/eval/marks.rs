//! Turns results into marks, and writes them for a gradebook.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use itertools::Itertools;
use serde::Serialize;
use serde_json::json;
use womper_classroom::Forfeit;
use womper_classroom::submission::Student;
use womper_core::games::files;
use womper_robot::output_file;

use super::roster::Roster;
use crate::cli::table::{self, Csv, number_cell, text_cell};
use crate::cli::tell;

#[derive(clap::Args)]
pub(super) struct MarkArgs {
    /// Also write a row for each student or agent, for a spreadsheet
    #[arg(long, value_name = "FILE.csv", value_parser = table::parse_csv)]
    pub gradebook: Option<PathBuf>,
    /// A sheet from Canvas or Moodle. The --gradebook is then that sheet, with the marks filled in
    #[arg(long, value_name = "FILE.csv", requires_all = ["gradebook", "submissions"])]
    pub roster: Option<PathBuf>,
    /// The roster's column for the marks, which is added if it is new [default: its one assignment]
    #[arg(long, value_name = "HEADING", requires = "roster")]
    column: Option<String>,
    /// Scale the marks: 0 for a mark of 0 or less, N for womper's own or more [default: as --roster says]
    #[arg(long, value_name = "N", value_parser = parse_full_marks)]
    out_of: Option<f64>,
    /// Write Gradescope's results file. The folder of --submissions is then itself the one submission
    #[arg(long, value_name = "FILE.json", requires_all = ["submissions", "out_of"])]
    #[arg(conflicts_with = "roster")]
    pub gradescope: Option<PathBuf>,
    /// Exit 1 if anyone's mark is lower. The mark is the grade where there is one, or else the mean
    /// score; in Hot Spot, the boards solved. With --out-of it is the scaled mark
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = parse_mark)]
    pass_mark: Option<f64>,
}

pub(super) struct Marker<'a> {
    args: &'a MarkArgs,
    roster: Option<Roster>,
    pub out_of: Option<f64>,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct Mark {
    pub value: f64,
    pub out_of: Option<f64>,
    pass_mark: Option<f64>,
    passed: Option<bool>,
    /// How it came about, in a sentence or two.
    rule: String,
}

/// A row of the gradebook.
pub(super) struct Marked {
    pub student: Student,
    pub mark: Mark,
    /// The further cells, each with its heading.
    pub cells: Vec<(String, String)>,
    /// What the student should mend.
    pub advice: Vec<String>,
    /// For the teacher alone.
    pub notes: Vec<String>,
    /// How the program broke down, if it achieved nothing at all.
    pub breakdown: Option<Forfeit>,
}

impl MarkArgs {
    pub(super) fn marker(&self) -> anyhow::Result<Marker<'_>> {
        let read = |path: &Path| {
            let text = files::read_text(path)?;
            Roster::read(&text, self.column.as_deref()).with_context(|| path.display().to_string())
        };
        let roster = self.roster.as_deref().map(read).transpose()?;
        let most = roster.as_ref().and_then(Roster::full_marks);
        let out_of = self.out_of.or(most);
        ensure!(
            roster.is_none() || out_of.is_some(),
            "the roster has no full marks: give --out-of"
        );
        if let Some(most) = most {
            ensure!(
                out_of == Some(most),
                "the roster's column is out of {most}: leave out --out-of"
            );
        }
        Ok(Marker { args: self, roster, out_of })
    }

    pub(super) fn needs_marks(&self) -> bool {
        self.gradebook.is_some() || self.pass_mark.is_some() || self.out_of.is_some()
    }
}

impl Marker<'_> {
    /// `what` names `points`, and `best` is what womper itself gets.
    pub(super) fn mark(&self, what: &str, points: f64, best: f64) -> Mark {
        let (mut value, mut rule) = (points, format!("The mark is {what}."));
        if let Some(out_of) = self.out_of {
            let share = (points / best.max(1.0)).clamp(0.0, 1.0);
            value = (share * out_of * 100.0).round() / 100.0;
            rule = format!(
                "The mark is scaled from {what}, {points:.2}: 0 or less earns 0, and womper's own \
                 {best:.2} or more earns {out_of}."
            );
        }
        let pass_mark = self.args.pass_mark;
        let passed = pass_mark.map(|least| value >= least);
        Mark { value, out_of: self.out_of, pass_mark, passed, rule }
    }

    pub(super) fn write(self, marks: &[Marked]) -> anyhow::Result<()> {
        for Marked { student, notes, .. } in marks {
            notes.iter().for_each(|note| tell(format_args!("{}: {note}", student.name)));
        }
        if let Some((path, only)) = self.args.gradescope.as_ref().zip(marks.first()) {
            output_file::write(path, gradescope_results(only).as_bytes())?;
        }
        match (&self.args.gradebook, self.roster, self.out_of) {
            (Some(path), Some(roster), Some(out_of)) => {
                let marks = marks.iter().map(|it| (&it.student, it.mark.value)).collect_vec();
                roster.fill(&marks, out_of, path)
            }
            (Some(path), ..) => write_gradebook(marks, path),
            (None, ..) => Ok(()),
        }
    }
}

fn write_gradebook(marks: &[Marked], path: &Path) -> anyhow::Result<()> {
    let mut csv = Csv::new();
    for Marked { student, mark, cells, notes, .. } in marks {
        let passed = mark.passed.map_or("", |it| if it { "yes" } else { "no" });
        let mut row = vec![
            ("name", text_cell(&student.name)),
            ("mark", number_cell(Some(mark.value))),
            ("passed", passed.into()),
        ];
        row.extend(cells.iter().map(|(heading, cell)| (&**heading, cell.clone())));
        row.extend([
            ("id", table::optional_cell(student.id)),
            ("note", text_cell(&notes.join(". "))),
        ]);
        csv.add(&row)?;
    }
    csv.save(path)
}

fn gradescope_results(Marked { mark, advice, notes, .. }: &Marked) -> String {
    let output = [&mark.rule].into_iter().chain(advice).join("\n");
    // Gradescope would otherwise take the student's own words for HTML.
    let mut test = json!({"name": "womper", "output": output, "output_format": "text"});
    test["score"] = json!(mark.value);
    test["max_score"] = json!(mark.out_of);
    if let Some(passed) = mark.passed {
        test["status"] = json!(if passed { "passed" } else { "failed" });
    }
    json!({"score": mark.value, "tests": [test], "extra_data": {"notes": notes}}).to_string()
}

/// A class in which every program ends in the same way has been given a wrong command.
pub(super) fn refuse_common_breakdown(marks: &[Marked]) -> anyhow::Result<()> {
    let breakdowns: Option<Vec<_>> = marks.iter().map(|it| it.breakdown.as_ref()).collect();
    if let Some(all @ [first, _, ..]) = breakdowns.as_deref()
        && all.iter().map(|it| &it.cause).all_equal()
    {
        bail!("every program failed alike, so check the command: {}", first.summary());
    }
    Ok(())
}

/// Names those who are below the pass mark. Returns whether there are any.
pub(super) fn tell_failures(marks: &[Marked]) -> bool {
    let failed = marks.iter().filter(|it| it.mark.passed == Some(false));
    let names = failed.map(|it| format!("{} ({:.2})", it.student.name, it.mark.value)).join(", ");
    if !names.is_empty() {
        tell(format_args!("below the pass mark: {names}"));
    }
    !names.is_empty()
}

fn parse_mark(text: &str) -> anyhow::Result<f64> {
    text.trim().parse().ok().filter(|mark: &f64| mark.is_finite()).context("expected a number")
}

fn parse_full_marks(text: &str) -> anyhow::Result<f64> {
    parse_mark(text).ok().filter(|&mark| mark > 0.0).context("expected a number above 0")
}
