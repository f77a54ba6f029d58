//! The parameters that the simulator gives a node, each written as `NAME:=VALUE`.

use serde::Serialize;
use serde_json::{Map, Value};

pub(super) struct Assignments {
    /// The user's parameter file overrules these, and this file.
    pub defaults: Vec<String>,
    pub default_file: Option<String>,
    /// These overrule the file, since several nodes must agree on them.
    pub fixed: Vec<String>,
}

impl<const N: usize> From<[String; N]> for Assignments {
    fn from(fixed: [String; N]) -> Self {
        Self { defaults: Vec::new(), default_file: None, fixed: fixed.into() }
    }
}

/// An assignment for each field of a flat struct that differs from its default.
pub(super) fn changes<T: Default + Serialize>(parameters: &T) -> Vec<String> {
    let fields = |parameters: &T| -> Map<String, Value> {
        let Ok(Value::Object(fields)) = serde_json::to_value(parameters) else {
            unreachable!("parameters are a plain struct");
        };
        fields
    };
    let defaults = fields(&T::default());
    let changed = fields(parameters).into_iter().filter(|(name, value)| defaults[name] != *value);
    changed.map(|(name, value)| format!("{name}:={value}")).collect()
}
