//! Finds the agent in a submission for a course's own simulator, and puts an adapter beside it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;
use itertools::Itertools;
use womper_core::games::text::{decode, printable};
use womper_core::games::wumpus::Course;

/// The adapter's folder, beside the agent. No submission has one, since hidden files are not copied.
const ADAPTER_FOLDER: &str = ".womper";
/// Washington State's own agent, which asks a person, says this to a wrong key.
const IN_UNTOUCHED_AGENT: &str = "Huh?";
/// The sources that belong to a course's simulator, or need more than its agent does.
const NOT_COMPILED: [&str; 4] = ["Main", "World", "PyAgent", "wumpsim"];
/// Java cannot be seeded from outside, so its sources are given the adapter's generator.
const JAVA_SEEDING: [(&str, &str); 8] = [
    ("java.util.Collections.shuffle(", "UciAdapter.shuffle("),
    ("Collections.shuffle(", "UciAdapter.shuffle("),
    ("java.lang.Math.random()", "UciAdapter.RANDOM.nextDouble()"),
    ("Math.random()", "UciAdapter.RANDOM.nextDouble()"),
    ("new Random()", "new Random(UciAdapter.RANDOM.nextLong())"),
    ("new java.util.Random()", "new java.util.Random(UciAdapter.RANDOM.nextLong())"),
    ("new Random(System.currentTimeMillis())", "new Random(UciAdapter.RANDOM.nextLong())"),
    ("new Random(System.nanoTime())", "new Random(UciAdapter.RANDOM.nextLong())"),
];

/// A course's way to write an agent in one language.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interface {
    UciPython,
    UciJava,
    UciCpp,
    WsuPython,
    WsuCpp,
}

pub(super) struct CourseAgent {
    pub folder: PathBuf,
    pub build: Option<String>,
    pub command: String,
    pub note: Option<String>,
}

impl Interface {
    /// The adapter's name and its source.
    pub fn adapter(self) -> (&'static str, &'static str) {
        match self {
            Self::UciPython => ("uci.py", include_str!("../adapters/uci.py")),
            Self::UciJava => ("UciAdapter.java", include_str!("../adapters/UciAdapter.java")),
            Self::UciCpp => ("uci.cpp", include_str!("../adapters/uci.cpp")),
            Self::WsuPython => ("wsu.py", include_str!("../adapters/wsu.py")),
            Self::WsuCpp => ("wsu.cpp", include_str!("../adapters/wsu.cpp")),
        }
    }

    /// The course's files that a student need not hand in, and what stands in for each of them.
    fn declarations(self) -> (&'static [&'static str], &'static str) {
        match self {
            Self::UciPython => (&["Agent.py"], include_str!("../adapters/uci_names.py")),
            Self::UciJava => (&["Agent.java"], include_str!("../adapters/Agent.java")),
            Self::UciCpp => (&["Agent.hpp"], include_str!("../adapters/uci_names.hpp")),
            Self::WsuPython => (
                &["Action.py", "Orientation.py", "Percept.py"],
                include_str!("../adapters/wsu_names.py"),
            ),
            Self::WsuCpp => (
                &["Action.h", "Location.h", "Orientation.h", "Percept.h", "WorldState.h"],
                include_str!("../adapters/wsu_names.h"),
            ),
        }
    }
}

fn agent_files(course: Course) -> &'static [(&'static str, Interface)] {
    match course {
        Course::Irvine => &[
            ("MyAI.py", Interface::UciPython),
            ("MyAI.java", Interface::UciJava),
            ("MyAI.cpp", Interface::UciCpp),
        ],
        Course::WashingtonState => &[
            ("Agent.py", Interface::WsuPython),
            // In older years the agent was written here.
            ("PyAgent.py", Interface::WsuPython),
            ("Agent.cc", Interface::WsuCpp),
            ("Agent.cpp", Interface::WsuCpp),
        ],
    }
}

/// Students leave the course's empty agents in the other languages, so the longest is theirs.
pub(super) fn install(
    course: Course,
    own: &Path,
    files: &[PathBuf],
) -> anyhow::Result<CourseAgent> {
    let agent = |file| {
        let (_, interface) = agent_files(course).iter().find(|it| Path::ends_with(file, it.0))?;
        let code = code_lines(file);
        let is_untouched = code.iter().any(|line| line.contains(IN_UNTOUCHED_AGENT));
        let is_packed =
            file.ancestors().any(|it| it.extension().is_some_and(|it| it == "unzipped"));
        // A zip beside the sources is often an earlier version.
        Some(((!is_untouched, !is_packed, code.len()), file, *interface))
    };
    let agents = files.iter().map(PathBuf::as_path).filter_map(agent).collect_vec();
    let names = || agent_files(course).iter().map(|it| it.0).join(" or ");
    let &((.., length), file, interface) = (agents.iter().rev().max_by_key(|agent| agent.0))
        .with_context(|| format!("the submission has no {}", names()))?;
    let is_rival = |other: &Path| code_lines(other) != code_lines(file);
    let has_rival =
        agents.iter().any(|&((.., lines), other, _)| 3 * lines > length && is_rival(other));
    let shown = printable(&file.strip_prefix(own)?.to_string_lossy());
    let note = has_rival.then(|| format!("of several agents, {shown} was played"));

    let folder = file.parent().unwrap_or(own);
    let (adapters, (adapter, source)) = (folder.join(ADAPTER_FOLDER), interface.adapter());
    fs::create_dir(&adapters)?;
    fs::write(adapters.join(adapter), source)?;
    let (names, declarations) = interface.declarations();
    for name in names.iter().filter(|name| !folder.join(name).exists()) {
        fs::write(folder.join(name), declarations)?;
    }
    let adapter = format!("{ADAPTER_FOLDER}/{adapter}");
    let beside = files.iter().filter(|it| it.parent() == Some(folder));
    let (build, command) = match interface {
        Interface::UciPython | Interface::WsuPython => (None, format!("python3 {adapter}")),
        Interface::UciJava => {
            for file in beside.filter(|it| it.extension().is_some_and(|it| it == "java")) {
                let source = decode(&fs::read(file)?).into_owned();
                let seed = |source: String, (plain, seeded)| source.replace(plain, seeded);
                fs::write(file, JAVA_SEEDING.into_iter().fold(source, seed))?;
            }
            let paths = format!("-cp {ADAPTER_FOLDER} -sourcepath . -d {ADAPTER_FOLDER}");
            let build = format!("javac -encoding UTF-8 -nowarn {paths} {adapter} MyAI.java");
            (Some(build), format!("java -cp {ADAPTER_FOLDER} UciAdapter"))
        }
        Interface::UciCpp | Interface::WsuCpp => {
            let sources = beside.filter(|it| *it == file || is_helper_source(it));
            let sources = sources.filter_map(|it| Some(format!("./{}", it.file_name()?.to_str()?)));
            let sources = shlex::try_join(sources.collect_vec().iter().map(String::as_str))?;
            let program = format!("{ADAPTER_FOLDER}/agent");
            let flags = "-std=gnu++14 -w -fmax-errors=1 -I.";
            (Some(format!("c++ {flags} -o {program} {adapter} {sources}")), program)
        }
    };
    Ok(CourseAgent { folder: folder.into(), build, command, note })
}

/// Without comments and blank lines.
fn code_lines(file: &Path) -> Vec<String> {
    let bytes = fs::read(file).unwrap_or_default();
    let is_code = |line: &&str| !line.is_empty() && !line.starts_with(['#', '/', '*']);
    decode(&bytes).split(['\n', '\r']).map(str::trim).filter(is_code).map(String::from).collect()
}

/// A C++ source with a header of its own. The others are tests, or copies of the agent.
fn is_helper_source(file: &Path) -> bool {
    let is_agent =
        |line: &String| line.contains("Agent::Process") || line.contains("MyAI::getAction");
    file.extension().is_some_and(|suffix| suffix == "cc" || suffix == "cpp")
        && ["h", "hpp"].iter().any(|suffix| file.with_extension(suffix).exists())
        && !NOT_COMPILED.iter().any(|name| file.file_stem().is_some_and(|stem| stem == *name))
        && !code_lines(file).iter().any(is_agent)
}
