//! Reads a parameter file as rcl does: a key may stand twice, and both count.

use std::fmt;

use anyhow::Context;
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::Value;
use womper_robot::yaml;

/// One `ros__parameters`, or one `-p` argument.
#[derive(Debug, PartialEq)]
pub(super) struct Block {
    /// The nodes that it is for, such as `/**/driver_node`.
    pub pattern: String,
    pub parameters: Vec<(String, Value)>,
    /// The file that it is in, if any.
    pub file: Option<String>,
}

impl Block {
    /// `*` stands for one part of a name and `**` for any number. A bare name fits any namespace.
    pub fn addresses(&self, full_name: &str) -> bool {
        fn fits(pattern: &[&str], name: &[&str]) -> bool {
            match (pattern, name) {
                (["**", rest @ ..], _) => (0..=name.len()).any(|skip| fits(rest, &name[skip..])),
                ([part, rest @ ..], [first, others @ ..]) => {
                    ["*", first].contains(part) && fits(rest, others)
                }
                _ => pattern.is_empty() && name.is_empty(),
            }
        }
        let name = parts(full_name);
        fits(&parts(&self.pattern), &name) || name.last() == Some(&self.pattern.as_str())
    }

    /// It is in a file, under a key that addresses nodes of any name.
    pub fn is_shared(&self) -> bool {
        self.file.is_some() && self.pattern.ends_with('*')
    }
}

pub(super) fn parts(name: &str) -> Vec<&str> {
    name.split('/').filter(|part| !part.is_empty()).collect()
}

/// The blocks of the file at `path`, whose content is `text`, in their order.
pub(super) fn read(text: &str, path: &str) -> anyhow::Result<Vec<Block>> {
    let mut blocks = Vec::new();
    for entries in yaml::read_documents(text).with_context(|| path.to_owned())? {
        collect(entries, "", path, &mut blocks);
    }
    Ok(blocks)
}

fn collect(entries: Entries, pattern: &str, path: &str, blocks: &mut Vec<Block>) {
    for (key, branch) in entries.0 {
        let Branch::Map(branch) = branch else { continue };
        if key == "ros__parameters" {
            let parameters = branch.0.into_iter().map(|(name, value)| (name, value.into()));
            let (pattern, file) = (pattern.into(), Some(path.into()));
            blocks.push(Block { pattern, parameters: parameters.collect(), file });
        } else if pattern.is_empty() {
            collect(branch, &key, path, blocks);
        } else {
            collect(branch, &format!("{pattern}/{key}"), path, blocks);
        }
    }
}

#[derive(serde::Deserialize)]
#[serde(untagged)]
enum Branch {
    Map(Entries),
    Leaf(Value),
}

impl From<Branch> for Value {
    fn from(branch: Branch) -> Self {
        match branch {
            Branch::Map(entries) => entries.0.into_iter().collect(),
            Branch::Leaf(value) => value,
        }
    }
}

/// A YAML mapping with every entry. serde's own maps keep only the last of a repeated key.
struct Entries(Vec<(String, Branch)>);

impl<'de> Deserialize<'de> for Entries {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Entries {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("node names, with ros__parameters under each")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((key, branch)) = map.next_entry::<Value, _>()? {
            // Another package's block may have numbers for keys.
            self.0.push((key.as_str().map_or_else(|| key.to_string(), Into::into), branch));
        }
        Ok(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn flat(text: &str) -> Vec<String> {
        let blocks = read(text, "robot.yaml").unwrap();
        let lines = blocks.iter().flat_map(|Block { pattern, parameters, .. }| {
            parameters.iter().map(move |(name, value)| format!("{pattern} {name}={value}"))
        });
        lines.collect()
    }

    #[test]
    fn a_key_that_is_repeated_at_any_depth_keeps_all_that_is_under_it() {
        for text in [
            "/**:\n  ros__parameters: {a: 1}\n/**:\n  ros__parameters: {b: 2, a: 3}",
            "/**:\n  ros__parameters: {a: 1}\n  ros__parameters: {b: 2, a: 3}",
            "/**:\n  ros__parameters: {a: 1, b: 2, a: 3}",
            "---\n/**: {ros__parameters: {a: 1}}\n---\n/**: {ros__parameters: {b: 2, a: 3}}\n---",
        ] {
            assert_eq!(flat(text), ["/** a=1", "/** b=2", "/** a=3"], "{text}");
        }
    }

    #[test]
    fn nested_keys_are_namespaces_and_values_keep_their_types() {
        assert_eq!(
            flat("/lab:\n  red/driver:\n    ros__parameters: {a: [x], b: '1', c: 0.5, d: {1: 2}}"),
            ["a=[\"x\"]", "b=\"1\"", "c=0.5", "d={\"1\":2}"]
                .map(|p| format!("/lab/red/driver {p}"))
        );
        assert!(flat("# nothing\n").is_empty());
        assert!(format!("{:#}", read("a: [", "robot.yaml").unwrap_err()).contains("robot.yaml"));
    }

    #[test]
    fn a_pattern_fits_by_whole_parts() {
        let fits = |pattern: &&str| {
            let block = Block { pattern: (*pattern).into(), parameters: Vec::new(), file: None };
            block.addresses("/lab/red/driver")
        };
        let right = ["/**", "/**/driver", "/lab/**", "/*/red/*", "lab/red/driver", "driver"];
        let wrong = ["/driver", "/*", "/*/driver", "/lab/red", "red/driver", "/**/drive", ""];
        assert!(right.iter().all(fits));
        assert_eq!(wrong.into_iter().find(fits), None);
    }
}
