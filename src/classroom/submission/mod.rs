//! A class's download, and each submission in it as a program that is ready to play.

mod course_agent;
mod files;
mod names;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, ensure};
use itertools::Itertools;
use tempfile::TempDir;
use womper_core::games::text::printable;

pub use self::course_agent::Interface;
use self::files::Copier;
pub use self::names::Student;
use crate::{Forfeit, ProgramOptions, single_run};

pub struct Download {
    /// In the order of their names.
    pub submissions: Vec<Submission>,
    /// The files that are nobody's, or could not be unpacked.
    pub left_out: Vec<String>,
    _unpacked: Option<TempDir>,
}

#[derive(Clone)]
pub struct Submission {
    pub student: Student,
    /// Each file or folder, with the name that the student gave it. A folder's may be empty.
    parts: Vec<(PathBuf, PathBuf)>,
}

/// A submission that is copied and built.
pub struct Prepared {
    pub program: Result<ProgramOptions, Forfeit>,
    /// Which agent was chosen, if the submission has several.
    pub note: Option<String>,
}

impl Download {
    /// `path` is a folder or a zip file.
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        let (unpacked, failures) =
            path.is_file().then(|| files::unpack_download(path)).transpose()?.unzip();
        let mut paths = entries(unpacked.as_ref().map_or(path, TempDir::path))?;
        if let ([only], Some(_)) = (&paths[..], &unpacked)
            && only.is_dir()
            && names::read(&file_name(only), true).is_some_and(|(student, _)| student.id.is_none())
        {
            // It is a zip of the class's folder.
            paths = entries(only)?;
        }
        let mut by_student = BTreeMap::<_, Vec<_>>::new();
        let mut left_out = failures.unwrap_or_default();
        for path in paths {
            let name = file_name(&path);
            match names::read(&name, path.is_dir()) {
                Some((student, own)) => by_student.entry(student).or_default().push((path, own)),
                None => left_out.push(name),
            }
        }
        let submission = |(student, mut parts): (_, Vec<(PathBuf, PathBuf)>)| {
            // `table-1.txt` and `table-2.txt` were named so by the student.
            let counts = parts.iter().counts_by(|(_, own)| names::original_name(own));
            for (path, own) in &mut parts {
                let original = names::original_name(own);
                if counts[&original] == 1 && names::moodle(&file_name(path)).is_none() {
                    *own = original;
                }
            }
            Submission { student, parts }
        };
        let submissions = by_student.into_iter().map(submission).collect_vec();
        ensure!(!submissions.is_empty(), "it has no folders or zips, and each student needs one");
        Ok(Self { submissions, left_out, _unpacked: unpacked })
    }

    /// The folder or the zip is itself a submission.
    pub fn of_one(path: &Path) -> anyhow::Result<Self> {
        let path = path.canonicalize()?;
        let name = file_name(&path);
        let own = if path.is_file() { name.clone().into() } else { PathBuf::new() };
        let student = Student { name: printable(&name), id: None };
        let submissions = vec![Submission { student, parts: vec![(path, own)] }];
        Ok(Self { submissions, left_out: Vec::new(), _unpacked: None })
    }
}

impl Submission {
    /// It runs in a copy, so that no run can leave anything for the next. With no command in
    /// `options`, the agent is one for their course. An error is this computer's, not the student's.
    pub fn prepare(
        &self,
        options: &ProgramOptions,
        build: Option<&str>,
    ) -> anyhow::Result<Prepared> {
        let (mut options, mut note, mut tool) = (options.clone(), None, None);
        let mut builds = Vec::from_iter(build.map(String::from));
        let mut copy = || {
            let own = tempfile::tempdir()?;
            let mut copier = Copier::default();
            for (path, name) in &self.parts {
                copier.add(path, &own.path().join(name)).context("its files cannot be read")?;
            }
            let files = files::list(own.path());
            if let Some(course) = options.course.filter(|_| options.command.is_empty()) {
                let agent = course_agent::install(course, own.path(), &files)?;
                (options.folder, options.command, note) = (agent.folder, agent.command, agent.note);
                tool = Some(agent.build.clone().unwrap_or(options.command.clone()));
                builds.extend(agent.build);
            } else {
                let commands = builds.iter().chain([&options.command]);
                options.folder = working_folder(own.path(), &files, commands);
            }
            options.own_folder = Some(Arc::new(own));
            anyhow::Ok(())
        };
        let copied = match copy() {
            Err(error) if files::is_disk_full(&error) => return Err(error),
            other => other.map_err(|error| Forfeit::breakdown(printable(&format!("{error:#}")))),
        };
        if let Some(command) = tool {
            ProgramOptions::new(&command).context("a submission needs a tool that is missing")?;
        }
        let built =
            copied.and_then(|()| builds.iter().try_for_each(|it| single_run::build(&options, it)));
        Ok(Prepared { program: built.map(|()| options), note })
    }
}

fn entries(folder: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let paths: Vec<_> = folder.read_dir()?.map_ok(|entry| entry.path()).try_collect()?;
    Ok(paths.into_iter().filter(|path| !files::is_clutter(path)).sorted().collect())
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// The outermost folder with a file that a command names, or else the one that holds every file.
fn working_folder<'a>(
    own: &Path,
    files: &[PathBuf],
    commands: impl Iterator<Item = &'a String>,
) -> PathBuf {
    let words = commands.filter_map(|command| shlex::split(command)).flatten();
    // `java Agent` runs Agent.class.
    let names = words.flat_map(|word| [format!("{word}.class"), word]);
    let names = names.map(PathBuf::from).filter(|name| name.is_relative()).collect_vec();
    let folders =
        || files.iter().flat_map(|file| file.ancestors().skip(1)).filter(|it| it.starts_with(own));
    let depth = |folder: &&Path| folder.components().count();
    let has_named_file = |folder: &&Path| names.iter().any(|name| folder.join(name).is_file());
    let named = folders().unique().filter(has_named_file).min_by_key(depth);
    let common = || folders().find(|folder| files.iter().all(|file| file.starts_with(folder)));
    named.or_else(common).unwrap_or(own).to_owned()
}
