//! Grades a class: finds the submissions, writes the gradebook and applies the pass mark.

use std::ffi::OsString;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use indicatif::ProgressBar;
use itertools::Itertools;
use womper_classroom::ProgramOptions;
use womper_classroom::tournament::ProgramPool;
use womper_core::protocol::printable;
use womper_robot::output_file::{folder_of, follow_links};

use crate::cli::table::{self, Csv, number_cell, text_cell};
use crate::cli::{tell, warn};

#[derive(clap::Args)]
pub(super) struct ClassArgs {
    /// A folder with a folder for each student, in which the one --agent is run
    #[arg(long, value_name = "DIR", requires = "agent")]
    submissions: Option<PathBuf>,
    /// Also write a row for each student or agent, for a spreadsheet
    #[arg(long, value_name = "FILE.csv", value_parser = table::parse_csv)]
    pub gradebook: Option<PathBuf>,
    /// Also write a web page for each student into this folder
    #[arg(long, value_name = "DIR", requires = "submissions")]
    pub feedback: Option<PathBuf>,
    /// Exit 1 if anyone's mark is lower. The mark is the grade where there is one, or else the mean
    /// score; in Hot Spot, the boards solved
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = parse_mark)]
    pass_mark: Option<f64>,
}

/// An outside program, under the name that the results give it.
pub(super) struct NamedProgram {
    pub name: String,
    pub options: ProgramOptions,
    /// Where its feedback goes.
    pub page: Option<PathBuf>,
}

impl NamedProgram {
    /// The first forfeit is told at once, since a broken program can make a run very long.
    pub(super) fn pool(&self, progress: &ProgressBar) -> ProgramPool {
        let (name, progress) = (self.name.clone(), progress.clone());
        ProgramPool::new(self.options.clone(), move |forfeit| {
            let _ =
                progress.suspend(|| writeln!(io::stderr(), "womper: {name} forfeits: {forfeit}"));
        })
    }
}

/// A row of the gradebook.
pub(super) struct Mark {
    pub name: String,
    pub mark: f64,
    /// The further cells, each with its heading.
    pub cells: Vec<(String, String)>,
}

impl ClassArgs {
    /// One for each student, or else one for each command.
    pub(super) fn programs(&self, commands: &[String]) -> anyhow::Result<Vec<NamedProgram>> {
        let refusal = |command: &str| format!("--agent '{command}' cannot be run");
        let Some(submissions) = &self.submissions else {
            let program = |command: &String| {
                let options = ProgramOptions::new(command).with_context(|| refusal(command))?;
                Ok(NamedProgram { name: printable(command), options, page: None })
            };
            return commands.iter().map(program).collect();
        };
        let [command] = commands else { bail!("--submissions takes one --agent for all students") };
        let names = students(submissions).with_context(|| submissions.display().to_string())?;
        let program = |mut name: OsString| NamedProgram {
            name: printable(&name.to_string_lossy()),
            options: ProgramOptions::in_folder(command, submissions.join(&name)),
            page: self.feedback.as_ref().map(|folder| {
                name.push(".html");
                folder.join(name)
            }),
        };
        let programs: Vec<_> = names.into_iter().map(program).collect();
        // A student who lacks the program forfeits. If all do, the command is wrong.
        if programs.iter().all(|program| program.options.check().is_err()) {
            let context = || format!("{} in any student's folder", refusal(command));
            programs[0].options.check().with_context(context)?;
        }
        Ok(programs)
    }

    /// Refuses to write in a student's folder, or to make a folder that would pass for one.
    pub(super) fn check_is_outside(&self, flag: &str, file: &Path) -> anyhow::Result<()> {
        let Some(submissions) = &self.submissions else { return Ok(()) };
        let file = std::path::absolute(follow_links(file)?)?;
        let submissions = submissions.canonicalize()?;
        let resolve =
            |part: &Path| Some(part.canonicalize().ok()?.join(file.strip_prefix(part).ok()?));
        let file = file.ancestors().skip(1).find_map(resolve).unwrap_or_default();
        ensure!(
            !folder_of(folder_of(&file)).starts_with(submissions),
            "{flag} must lie outside the folders of --submissions, each of which is a student's"
        );
        Ok(())
    }

    pub(super) fn make_feedback_folder(&self) -> anyhow::Result<()> {
        let Some(folder) = &self.feedback else { return Ok(()) };
        fs::create_dir_all(folder).with_context(|| format!("cannot write {}", folder.display()))
    }

    pub(super) fn needs_marks(&self) -> bool {
        self.gradebook.is_some() || self.pass_mark.is_some()
    }

    pub(super) fn write_gradebook(&self, marks: &[Mark]) -> anyhow::Result<()> {
        let Some(path) = &self.gradebook else { return Ok(()) };
        let mut csv = Csv::new();
        for mark in marks {
            let passed = self.has_passed(mark).map_or("", |it| if it { "yes" } else { "no" });
            let mut row = vec![
                ("name", text_cell(&mark.name)),
                ("mark", number_cell(Some(mark.mark))),
                ("passed", passed.into()),
            ];
            row.extend(mark.cells.iter().map(|(heading, cell)| (&**heading, cell.clone())));
            csv.add(&row)?;
        }
        csv.save(path)
    }

    /// Names those who are below the pass mark. Returns whether there are any.
    pub(super) fn tell_failures(&self, marks: &[Mark]) -> bool {
        let failed = marks.iter().filter(|mark| self.has_passed(mark) == Some(false));
        let names = failed.map(|it| format!("{} ({:.2})", it.name, it.mark)).join(", ");
        if !names.is_empty() {
            tell(format_args!("below the pass mark: {names}"));
        }
        !names.is_empty()
    }

    fn has_passed(&self, mark: &Mark) -> Option<bool> {
        self.pass_mark.map(|least| mark.mark >= least)
    }
}

/// The names of the students' folders, in order.
fn students(submissions: &Path) -> anyhow::Result<Vec<OsString>> {
    let entries = fs::read_dir(submissions)?;
    let mut names: Vec<_> = entries.map_ok(|entry| entry.file_name()).try_collect()?;
    // An archive that was made on a Mac unpacks with __MACOSX beside its contents.
    names.retain(|name| !name.to_string_lossy().starts_with('.') && name != "__MACOSX");
    let is_folder = |name: &OsString| submissions.join(name).is_dir();
    let (folders, files): (Vec<_>, Vec<_>) = names.into_iter().sorted().partition(is_folder);
    ensure!(!folders.is_empty(), "it has no folders, and each student needs one");
    if !files.is_empty() {
        let files = files.iter().map(|name| name.display()).join(", ");
        warn(format!("only folders are graded, so these are not: {files}"));
    }
    Ok(folders)
}

fn parse_mark(text: &str) -> anyhow::Result<f64> {
    text.trim().parse().ok().filter(|mark: &f64| mark.is_finite()).context("expected a number")
}
