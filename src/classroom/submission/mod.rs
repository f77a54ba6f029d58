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
    /// The files that are nobody's.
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
        let unpacked = path.is_file().then(|| files::unpack_download(path)).transpose()?;
        let folder = unpacked.as_ref().map_or(path, TempDir::path);
        let paths: Vec<_> = folder.read_dir()?.map_ok(|entry| entry.path()).try_collect()?;
        let (mut by_student, mut left_out) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        for path in paths.into_iter().filter(|path| !files::is_clutter(path)).sorted() {
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            match names::read(&name, path.is_dir()) {
                Some((student, own)) => by_student.entry(student).or_default().push((path, own)),
                None => left_out.push(name),
            }
        }
        let submission = |(student, parts)| Submission { student, parts };
        let submissions = by_student.into_iter().map(submission).collect_vec();
        ensure!(!submissions.is_empty(), "it has no folders or zips, and each student needs one");
        Ok(Self { submissions, left_out, _unpacked: unpacked })
    }

    /// The folder is itself a submission.
    pub fn of_one(folder: &Path) -> anyhow::Result<Self> {
        let folder = folder.canonicalize()?;
        let name = printable(&folder.file_name().unwrap_or_default().to_string_lossy());
        let (student, own) =
            (Student { name, id: None }, folder.is_file().then(|| "all.zip".into()));
        let submissions =
            vec![Submission { student, parts: vec![(folder, own.unwrap_or_default())] }];
        Ok(Self { submissions, left_out: Vec::new(), _unpacked: None })
    }
}

impl Submission {
    /// It runs in a copy, so that no run can leave anything for the next. With no command in
    /// `options`, the agent is one for their course.
    pub fn prepare(&self, options: &ProgramOptions, build: Option<&str>) -> Prepared {
        let (mut options, mut note) = (options.clone(), None);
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
                builds.extend(agent.build);
            } else {
                let commands = builds.iter().chain([&options.command]);
                options.folder = working_folder(own.path(), &files, commands);
            }
            options.own_folder = Some(Arc::new(own));
            anyhow::Ok(())
        };
        let program = copy()
            .map_err(|error| Forfeit::breakdown(printable(&format!("{error:#}"))))
            .and_then(|()| builds.iter().try_for_each(|it| single_run::build(&options, it)));
        Prepared { program: program.map(|()| options), note }
    }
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
