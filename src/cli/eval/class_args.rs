//! Which programs `eval` plays: those of `--agent`, or a class's submissions.

use std::collections::HashSet;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, ensure};
use clap::value_parser;
use indicatif::ProgressBar;
use itertools::Itertools;
use rayon::prelude::*;
use womper_classroom::submission::{Download, Prepared, Student, Submission};
use womper_classroom::tournament::ProgramPool;
use womper_classroom::{Forfeit, ProgramOptions, Sandbox};
use womper_core::protocol::printable;
use womper_robot::output_file::{folder_of, follow_links};

use crate::cli::agent_args::AgentArgs;
use crate::cli::warn;

/// File systems allow 255, and a page needs some for its number and its suffix.
const PAGE_NAME_BYTES: usize = 200;

#[derive(clap::Args)]
pub(super) struct ClassArgs {
    /// A folder or a zip with a folder or a zip for each student, or a download from Canvas or Moodle
    #[arg(long, value_name = "DIR", requires = "program")]
    pub submissions: Option<PathBuf>,
    /// Run this once in each submission, before the --agent
    #[arg(long, value_name = "COMMAND", requires = "submissions")]
    build: Option<String>,
    /// The memory that a submission may use
    #[arg(long, value_name = "MB", default_value_t = 1024, requires = "submissions")]
    #[arg(value_parser = value_parser!(u64).range(64..=1 << 20))]
    memory_limit: u64,
    /// Let the submissions use the network
    #[arg(long, requires = "submissions", conflicts_with = "no_sandbox")]
    allow_network: bool,
    /// Run the submissions with your rights, where they can read the exam and all your files
    #[arg(long, requires = "submissions")]
    no_sandbox: bool,
    /// Also write a web page for each student into this folder
    #[arg(long, value_name = "DIR", requires = "submissions")]
    pub feedback: Option<PathBuf>,
}

pub(super) struct Programs {
    pub all: Vec<NamedProgram>,
    /// It holds the files of a zip.
    download: Option<Download>,
}

/// An outside program, under the name that the results give it.
pub(super) struct NamedProgram {
    pub student: Student,
    pub options: ProgramOptions,
    /// Where its feedback goes.
    pub page: Option<PathBuf>,
    submission: Option<Submission>,
    build: Option<String>,
}

impl NamedProgram {
    pub(super) fn prepare(&self) -> anyhow::Result<Prepared> {
        match &self.submission {
            Some(submission) => submission.prepare(&self.options, self.build.as_deref()),
            None => Ok(Prepared { program: Ok(self.options.clone()), note: None }),
        }
    }

    /// The first forfeit is told at once, since a broken program can make a run very long.
    pub(super) fn pool(
        &self,
        program: Result<ProgramOptions, Forfeit>,
        progress: &ProgressBar,
    ) -> ProgramPool {
        let (name, progress) = (self.student.name.clone(), progress.clone());
        let is_one_of_many = self.submission.is_some();
        ProgramPool::new(program, move |forfeit| {
            let why = if is_one_of_many { forfeit.summary() } else { forfeit.to_string() };
            let _ = progress.suspend(|| writeln!(io::stderr(), "womper: {name} forfeits: {why}"));
        })
    }
}

impl Programs {
    /// A submission has one core, and several play at once. Any other program has all the cores.
    pub(super) fn map<T: Send>(
        &self,
        play: impl Fn(&NamedProgram) -> anyhow::Result<T> + Sync,
    ) -> anyhow::Result<Vec<T>> {
        match self.download {
            Some(_) => self.all.par_iter().with_max_len(1).map(&play).collect(),
            None => self.all.iter().map(play).collect(),
        }
    }
}

impl ClassArgs {
    /// With `is_one_submission`, the folder of `--submissions` is itself one.
    pub(super) fn programs(
        &self,
        commands: &[String],
        agent_args: AgentArgs,
        is_one_submission: bool,
    ) -> anyhow::Result<Programs> {
        let options = |command: &String| {
            // A program in a submission's own folder may be missing from some.
            let first = command.split(' ').next().unwrap_or_default();
            let is_own = self.submissions.is_some()
                && first.contains('/')
                && !first.starts_with(['/', '\'', '"']);
            let options = match is_own {
                true => Ok(ProgramOptions::unchecked(command)),
                false => ProgramOptions::new(command),
            };
            options.with_context(|| format!("--agent '{command}' cannot be run"))
        };
        let options: Vec<_> = commands.iter().map(options).try_collect()?;
        let program = |student, options: &ProgramOptions| NamedProgram {
            student,
            options: agent_args.apply(options),
            page: None,
            submission: None,
            build: self.build.clone(),
        };
        let download = match &self.submissions {
            Some(path) if is_one_submission => Download::of_one(path),
            Some(path) => Download::open(path),
            None if commands.is_empty() && agent_args.course.is_some() => {
                Download::of_one(Path::new("."))
            }
            None => {
                let student = |command: &str| Student { name: printable(command), id: None };
                let all = options.iter().map(|it| program(student(&it.command), it)).collect();
                return Ok(Programs { all, download: None });
            }
        };
        let folder = self.submissions.as_deref().unwrap_or(Path::new("."));
        let download = download.with_context(|| folder.display().to_string())?;
        ensure!(options.len() <= 1, "--submissions takes one --agent for all students");
        if !download.left_out.is_empty() {
            let files = download.left_out.join(", ");
            warn(format!("these files are left out, and not marked: {files}"));
        }
        let options = ProgramOptions {
            memory_limit_mb: Some(self.memory_limit),
            ..ProgramOptions::unchecked(commands.first().map_or("", String::as_str))
        };
        let mut pages = HashSet::new();
        let submitted = |submission: &Submission| NamedProgram {
            page: self.page(&submission.student, &mut pages),
            submission: Some(submission.clone()),
            ..program(submission.student.clone(), &options)
        };
        let all = download.submissions.iter().map(submitted).collect();
        Ok(Programs { all, download: Some(download) })
    }

    /// Two students may have one name.
    fn page(&self, Student { name, id }: &Student, taken: &mut HashSet<String>) -> Option<PathBuf> {
        let name = &name[..name.floor_char_boundary(PAGE_NAME_BYTES)];
        let name = id.map_or(name.into(), |id| format!("{name} {id}"));
        let numbered = (2..).map(|number| format!("{name} ({number})"));
        let mut names = [name.clone()].into_iter().chain(numbered);
        let free = names.find(|name| taken.insert(name.to_lowercase()))?;
        Some(self.feedback.as_ref()?.join(free + ".html"))
    }

    /// `secrets` are the exam and the outputs.
    pub(super) fn isolate(&self, programs: &mut Programs, secrets: &[&Path]) -> anyhow::Result<()> {
        let Some(submissions) = self.submissions.as_deref().filter(|_| !self.no_sandbox) else {
            return Ok(());
        };
        let command = programs.all[0].options.command.clone();
        let commands = [&*command, self.build.as_deref().unwrap_or_default()];
        let folders = [submissions].into_iter().chain(self.feedback.as_deref());
        let secrets = folders.chain(secrets.iter().copied()).collect_vec();
        let sandbox = Arc::new(Sandbox::new(&commands, &secrets, self.allow_network)?);
        programs.all.iter_mut().for_each(|it| it.options.sandbox = Some(sandbox.clone()));
        Ok(())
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
}
