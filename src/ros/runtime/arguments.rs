//! Reads `--ros-args`. r2r skips `/**/name` keys in a parameter file without a word, does not say
//! where a value came from, and keeps the remaps and log levels to itself.

use std::path::Path;

use anyhow::{anyhow, bail};
use serde_json::Value;

use super::log::LogOptions;
use super::parameter_file::{self, Block};

/// rcl acts on these, and passes over any that it does not know.
const RCL_FLAGS_WITH_A_VALUE: [&str; 4] =
    ["-e", "--enclave", "--log-config-file", "--log-file-name"];

enum Source {
    Assignment(String),
    File(String),
}

#[derive(Default)]
pub(super) struct Arguments {
    pub wants_help: bool,
    pub remaps: Vec<String>,
    pub log: LogOptions,
    sources: Vec<Source>,
}

impl Arguments {
    pub fn of_this_process() -> anyhow::Result<Self> {
        let words = std::env::args_os().skip(1).map(|word| {
            word.into_string().map_err(|word| anyhow!("the argument {word:?} is not UTF-8"))
        });
        Self::read(words.collect::<anyhow::Result<_>>()?)
    }

    fn read(words: Vec<String>) -> anyhow::Result<Self> {
        let mut words = words.into_iter();
        let (mut arguments, mut is_for_ros) = (Self::default(), false);
        while let Some(word) = words.next() {
            let mut value = || words.next().ok_or_else(|| anyhow!("{word} needs a value"));
            match (word.as_str(), is_for_ros) {
                ("--ros-args", _) => is_for_ros = true,
                ("--", true) => is_for_ros = false,
                ("-h" | "--help", _) => arguments.wants_help = true,
                ("-p" | "--param", true) => arguments.sources.push(Source::Assignment(value()?)),
                ("--params-file", true) => arguments.sources.push(Source::File(value()?)),
                ("-r" | "--remap", true) => arguments.remaps.push(value()?),
                ("--log-level", true) => arguments.log.levels.push(value()?),
                ("--enable-rosout-logs", true) => arguments.log.rosout_is_off = false,
                ("--disable-rosout-logs", true) => arguments.log.rosout_is_off = true,
                (flag, true) if RCL_FLAGS_WITH_A_VALUE.contains(&flag) => drop(value()?),
                (flag, true) if is_rcl_switch(flag) => {}
                (_, true) => bail!("unknown ROS argument {word}"),
                (_, false) => {
                    bail!("unexpected argument {word}; write: --ros-args -p NAME:=VALUE")
                }
            }
        }
        Ok(arguments)
    }

    /// The parameters for any node, in the order given, so that a later one wins.
    pub fn blocks(&self) -> anyhow::Result<Vec<Block>> {
        let mut blocks = Vec::new();
        for source in &self.sources {
            match source {
                Source::Assignment(text) => blocks.extend(assignment(text)),
                Source::File(path) => {
                    let text = womper_core::games::files::read_text(Path::new(path))?;
                    blocks.extend(parameter_file::read(&text, path)?);
                }
            }
        }
        Ok(blocks)
    }
}

fn is_rcl_switch(flag: &str) -> bool {
    let switched = flag.strip_prefix("--enable-").or(flag.strip_prefix("--disable-"));
    matches!(switched, Some("stdout-logs" | "external-lib-logs"))
}

/// `[node:]name:=value`. rcl refuses anything else.
fn assignment(text: &str) -> Option<Block> {
    let (target, value) = text.split_once(":=")?;
    let (pattern, name) = target.split_once(':').unwrap_or(("/**", target));
    let value = match womper_robot::yaml::read(value) {
        Ok(Value::Null) | Err(_) => value.into(),
        Ok(parsed) => parsed,
    };
    Some(Block { pattern: pattern.into(), parameters: vec![(name.into(), value)], file: None })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(line: &str) -> anyhow::Result<Arguments> {
        Arguments::read(line.split(' ').map(Into::into).collect())
    }

    #[test]
    fn parameters_come_in_the_order_given_across_sections_and_files() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "/**/agent:\n  ros__parameters: {a: 2}").unwrap();
        let line = format!(
            "--ros-args -p a:=1 --params-file {} -- --ros-args -e /x --param other:a:=[b,c] \
             --disable-stdout-logs -p a:=.G:=/[ -p a:=",
            file.path().display()
        );
        let blocks = read(&line).unwrap().blocks().unwrap();
        let found =
            blocks.iter().map(|block| format!("{} {}", block.pattern, block.parameters[0].1));
        assert_eq!(
            found.collect::<Vec<_>>(),
            ["/** 1", "/**/agent 2", r#"other ["b","c"]"#, r#"/** ".G:=/[""#, r#"/** """#]
        );
        assert!(!blocks[0].is_shared(), "a misspelt -p is never taken for another node's");
    }

    #[test]
    fn a_flags_value_is_never_taken_for_a_flag() {
        let arguments =
            read("--ros-args -r --help --log-level warn --disable-rosout-logs").unwrap();
        assert_eq!((arguments.wants_help, arguments.remaps), (false, vec!["--help".into()]));
        assert_eq!(
            (arguments.log.levels, arguments.log.rosout_is_off),
            (vec!["warn".into()], true)
        );
        assert!(read("-h").unwrap().wants_help);
    }

    #[test]
    fn what_would_be_skipped_is_refused_by_name() {
        for (line, expected) in [
            ("-p a:=1", "unexpected argument -p"),
            ("--ros-args -- a:=1", "unexpected argument a:=1"),
            ("--ros-args --param-file a.yaml", "unknown ROS argument --param-file"),
            ("--ros-args --params-file", "--params-file needs a value"),
            ("--ros-args --params-file no/such.yaml", "no/such.yaml: no such file"),
        ] {
            let error = read(line).and_then(|arguments| arguments.blocks()).unwrap_err();
            assert!(error.to_string().starts_with(expected), "{line}: {error}");
        }
    }
}
