//! Finds a node's parameters in `--ros-args`. r2r skips `/**/name` keys in a parameter file
//! without a word, and does not say where a value came from, so this reads them itself.

use std::path::Path;

use anyhow::{Context, anyhow, bail};
use serde_json::Value;

/// rcl acts on these, and passes over any that it does not know.
const RCL_FLAGS_WITH_A_VALUE: [&str; 7] =
    ["-r", "--remap", "-e", "--enclave", "--log-level", "--log-config-file", "--log-file-name"];

/// One parameter as somebody wrote it.
pub(super) struct Given {
    pub name: String,
    pub value: Value,
    /// The file that it is in, if any.
    pub file: Option<String>,
    /// It is in a file, under a key that addresses nodes of any name.
    pub is_shared: bool,
}

enum Source {
    Assignment(String),
    File(String),
}

#[derive(Default)]
pub(super) struct Arguments {
    pub wants_help: bool,
    sources: Vec<Source>,
}

impl Arguments {
    pub(super) fn of_this_process() -> anyhow::Result<Self> {
        let words = std::env::args_os().skip(1).map(|word| {
            word.into_string().map_err(|word| anyhow!("the argument {word:?} is not UTF-8"))
        });
        let mut words = words.collect::<anyhow::Result<Vec<_>>>()?.into_iter();
        let (mut arguments, mut is_for_ros) = (Self::default(), false);
        while let Some(word) = words.next() {
            match (word.as_str(), is_for_ros) {
                ("--ros-args", _) => is_for_ros = true,
                ("--", true) => is_for_ros = false,
                ("-h" | "--help", _) => arguments.wants_help = true,
                ("-p" | "--param", true) => {
                    arguments.sources.extend(words.next().map(Source::Assignment));
                }
                ("--params-file", true) => arguments.sources.extend(words.next().map(Source::File)),
                (flag, true) if RCL_FLAGS_WITH_A_VALUE.contains(&flag) => drop(words.next()),
                (flag, true) if is_rcl_switch(flag) => {}
                (_, true) => bail!("unknown ROS argument {word}"),
                (_, false) => {
                    bail!("unexpected argument {word}; write: --ros-args -p NAME:=VALUE")
                }
            }
        }
        Ok(arguments)
    }

    /// In the order given, so that a later one wins.
    pub(super) fn parameters_for(&self, full_name: &str) -> anyhow::Result<Vec<Given>> {
        let mut given = Vec::new();
        for source in &self.sources {
            match source {
                Source::Assignment(text) => given.extend(assignment(text, full_name)),
                Source::File(path) => {
                    let text = crate::games::files::read_text(Path::new(path))?;
                    let tree = serde_norway::from_str(&text).with_context(|| path.clone())?;
                    collect(&tree, "", full_name, path, &mut given);
                }
            }
        }
        Ok(given)
    }
}

fn is_rcl_switch(flag: &str) -> bool {
    let switched = flag.strip_prefix("--enable-").or(flag.strip_prefix("--disable-"));
    matches!(switched, Some("rosout-logs" | "stdout-logs" | "external-lib-logs"))
}

/// `[node:]name:=value`, which rcl has already found to be well formed.
fn assignment(text: &str, full_name: &str) -> Option<Given> {
    let (target, value) = text.split_once(":=")?;
    let name = match target.split_once(':') {
        Some((node, name)) => addresses(node, full_name).then_some(name)?,
        None => target,
    };
    let value = match serde_norway::from_str(value) {
        Ok(Value::Null) | Err(_) => value.into(),
        Ok(parsed) => parsed,
    };
    Some(Given { name: name.into(), value, file: None, is_shared: false })
}

fn collect(tree: &Value, pattern: &str, full_name: &str, path: &str, given: &mut Vec<Given>) {
    for (key, branch) in tree.as_object().into_iter().flatten() {
        if key != "ros__parameters" {
            let pattern = if pattern.is_empty() { key.clone() } else { format!("{pattern}/{key}") };
            collect(branch, &pattern, full_name, path, given);
        } else if addresses(pattern, full_name) {
            given.extend(branch.as_object().into_iter().flatten().map(|(name, value)| Given {
                name: name.clone(),
                value: value.clone(),
                file: Some(path.into()),
                is_shared: pattern.ends_with('*'),
            }));
        }
    }
}

/// `*` stands for one part of a name and `**` for any number. A bare name fits any namespace.
fn addresses(pattern: &str, full_name: &str) -> bool {
    fn fits(pattern: &[&str], name: &[&str]) -> bool {
        match (pattern, name) {
            (["**", rest @ ..], _) => (0..=name.len()).any(|skip| fits(rest, &name[skip..])),
            ([part, rest @ ..], [first, others @ ..]) => {
                ["*", first].contains(part) && fits(rest, others)
            }
            _ => pattern.is_empty() && name.is_empty(),
        }
    }
    let [parts, name] = [pattern, full_name]
        .map(|text| text.split('/').filter(|part| !part.is_empty()).collect::<Vec<_>>());
    fits(&parts, &name) || name.last() == Some(&pattern)
}
