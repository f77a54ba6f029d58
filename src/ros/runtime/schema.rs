//! Which parameters a node has, and the type of each.

use serde::Serialize;
use serde_json::{Map, Value};

use super::RosNode;

pub(super) const USE_SIM_TIME: &str = "use_sim_time";
pub(super) const LOCALHOST_ONLY: &str = "localhost_only";

pub(super) fn defaults<P: Default + Serialize>() -> Map<String, Value> {
    let Ok(Value::Object(mut values)) = serde_json::to_value(P::default()) else {
        unreachable!("parameters are a plain struct");
    };
    values.insert(USE_SIM_TIME.into(), false.into());
    values.insert(LOCALHOST_ONLY.into(), "auto".into());
    values
}

/// What one node knows of another, to tell a misspelt parameter from one meant for that node.
pub(crate) struct NodeInfo {
    pub(super) name: &'static str,
    pub(super) parameters: Map<String, Value>,
}

impl NodeInfo {
    pub fn of<N: RosNode>() -> Self {
        Self { name: N::NAME, parameters: defaults::<N::Parameters>() }
    }

    /// For a node whose parameters other nodes have too.
    pub fn named(name: &'static str) -> Self {
        Self { name, parameters: Map::new() }
    }

    pub fn has(&self, parameter: &str) -> bool {
        self.parameters.contains_key(parameter)
    }
}

/// `value` as the type of `like`, or the name of that type.
pub(super) fn convert(value: &Value, like: &Value) -> Result<Value, &'static str> {
    let text = match value {
        Value::String(text) => Some(text.clone()),
        Value::Bool(_) | Value::Number(_) => Some(value.to_string()),
        _ => None,
    };
    match like {
        Value::Bool(_) => match text.unwrap_or_default().to_lowercase().as_str() {
            "true" | "yes" | "on" => Ok(true.into()),
            "false" | "no" | "off" => Ok(false.into()),
            _ => Err("true or false"),
        },
        Value::Number(number) if number.is_f64() => {
            let number = text.and_then(|text| text.parse::<f64>().ok());
            number.filter(|number| number.is_finite()).map(Value::from).ok_or("a finite number")
        }
        Value::Number(_) => {
            text.and_then(|text| text.parse::<i64>().ok()).map(Value::from).ok_or("a whole number")
        }
        Value::String(_) => text.map(Value::from).ok_or("text"),
        _ if value.is_array() => Ok(value.clone()),
        // An XML launch file gives every value as text.
        _ => text
            .and_then(|text| womper_robot::yaml::read(&text).ok())
            .filter(Value::is_array)
            .ok_or("a list"),
    }
}
