//! Checks the given parameters against a node's struct, and serves them read-only.

use std::collections::{BTreeSet, HashMap};
use std::panic::AssertUnwindSafe;
use std::pin::pin;
use std::sync::{Arc, Mutex};

use anyhow::{anyhow, bail};
use futures::FutureExt;
use r2r::indexmap::IndexMap;
use r2r::{Parameter, ParameterValue, RosParams};
use serde::Serialize;
use serde_json::{Map, Value};
use tokio::runtime::Runtime;

use super::RosNode;
use super::missed_blocks::{FLEET_NAMESPACES, Reader};
use super::parameter_file::Block;
use super::parameter_help::describe;
use super::schema::{LOCALHOST_ONLY, NodeInfo, USE_SIM_TIME, convert, defaults};

pub(super) fn usage<P: Default + Serialize>(program: &str) -> String {
    let lines = defaults::<P>().into_iter().map(|(name, value)| format!("\n  {name}: {value}"));
    format!(
        "Usage: {program} [--ros-args -p NAME:=VALUE --params-file FILE -r FROM:=TO]\n\n\
         Parameters and their defaults:{}",
        lines.collect::<String>()
    )
}

/// A node's parameters, by name.
pub(super) struct Values {
    pub all: Map<String, Value>,
    /// Those that are not left to their defaults.
    pub given: BTreeSet<String>,
    pub warnings: Vec<String>,
}

pub(super) fn read<N: RosNode>(
    full_name: &str,
    blocks: &[Block],
    all_nodes: &[NodeInfo],
) -> anyhow::Result<Values> {
    let own: Vec<_> = blocks.iter().filter(|block| block.addresses(full_name)).collect();
    let mut values = defaults::<N::Parameters>();
    own.iter().try_for_each(|block| apply(&mut values, block, all_nodes))?;
    let fleet = &std::env::var(FLEET_NAMESPACES).unwrap_or_default();
    let reader =
        Reader { executable: N::NAME, full_name, role: N::ROLE, values: &values, all_nodes, fleet };
    let mut warnings = reader.check(blocks)?;
    warnings.extend(repeats(&own, &values));
    let given = own.iter().flat_map(|block| &block.parameters).filter(|(_, value)| value != "");
    Ok(Values { all: values, given: given.map(|(name, _)| name.clone()).collect(), warnings })
}

/// Serves `values`, and returns those that are the node's own and not the runtime's.
pub(super) fn declare<N: RosNode>(
    node: &mut r2r::Node,
    runtime: &Runtime,
    values: &Values,
) -> anyhow::Result<N::Parameters> {
    let (services, _changes) = node.make_derived_parameter_handler(Arc::new(Mutex::new(
        ReadOnly(values.all.clone(), N::NAME),
    )))?;
    runtime.spawn(keep_serving(services, Arc::clone(&node.params)));
    let read = |mut values: Map<String, Value>| {
        values.retain(|name, _| ![USE_SIM_TIME, LOCALHOST_ONLY].contains(&&**name));
        serde_json::from_value::<N::Parameters>(values.into())
    };
    // serde cannot name a field of a flattened struct, so each value is first tried alone.
    for (name, value) in values.all.iter().filter(|(name, _)| values.given.contains(*name)) {
        let mut alone = defaults::<N::Parameters>();
        alone.insert(name.clone(), value.clone());
        read(alone).map_err(|error| anyhow!("bad parameter {name}: {error}"))?;
    }
    Ok(read(values.all.clone())?)
}

/// r2r panics when DDS cannot deliver an answer, which would end all of the parameter services.
async fn keep_serving<T>(services: impl Future<Output = ()>, values: Arc<Mutex<T>>) {
    let mut services = pin!(services);
    while AssertUnwindSafe(services.as_mut()).catch_unwind().await.is_err() {
        values.clear_poison();
    }
}

fn apply(
    values: &mut Map<String, Value>,
    block: &Block,
    all_nodes: &[NodeInfo],
) -> anyhow::Result<()> {
    let place = block.file.as_ref().map(|file| format!(" in {file}")).unwrap_or_default();
    for (name, value) in &block.parameters {
        let Some(current) = values.get_mut(name) else {
            if block.is_shared() {
                match misspelt(name, all_nodes) {
                    Some(meant) => bail!("unknown parameter {name}{place}; did you mean {meant}?"),
                    None => continue,
                }
            }
            let known = values.keys().map(String::as_str).collect::<Vec<_>>().join(", ");
            bail!("unknown parameter {name}{place}; this node has: {known}");
        };
        // An XML launch file cannot leave a parameter out, so an empty one counts as not given.
        if value != "" {
            *current = convert(value, current)
                .map_err(|kind| anyhow!("bad parameter {name}{place}: {value} is not {kind}"))?;
        }
    }
    Ok(())
}

/// The parameter of some womper node that `name` nearly is. Any other is another package's.
fn misspelt<'a>(name: &str, all_nodes: &'a [NodeInfo]) -> Option<&'a String> {
    if all_nodes.iter().any(|node| node.has(name)) {
        return None;
    }
    let letters = |name: &str| name.to_lowercase().replace(['_', '-'], "");
    let mut known = all_nodes.iter().flat_map(|node| node.parameters.keys());
    known.find(|known| {
        // Short names are near many other words: `seed` and `speed`.
        let most_edits = (known.len() / 5).min(2);
        strsim::osa_distance(&letters(name), &letters(known)) <= most_edits
    })
}

/// A warning for each of `values` that a file sets in two ways under the same key.
fn repeats(blocks: &[&Block], values: &Map<String, Value>) -> Vec<String> {
    let (mut seen, mut warnings) = (HashMap::new(), Vec::new());
    for Block { pattern, parameters, file } in blocks {
        let Some(file) = file else { continue };
        for (name, value) in parameters.iter().filter(|(name, _)| values.contains_key(name)) {
            if let Some(old) = seen.insert((file, pattern, name), value).filter(|&old| old != value)
            {
                warnings.push(format!("{file} sets {name} twice: {value} replaces {old}"));
            }
        }
    }
    warnings
}

/// A setting that changed in mid-game would make a recording of that game impossible to replay.
struct ReadOnly(Map<String, Value>, &'static str);

impl RosParams for ReadOnly {
    fn register_parameters(
        &mut self,
        _prefix: &str,
        _parameter: Option<Parameter>,
        declared: &mut IndexMap<String, Parameter>,
    ) -> r2r::Result<()> {
        let Self(values, node) = self;
        let parameter =
            |name, value| Parameter { value: to_ros(value), description: describe(node, name) };
        *declared =
            values.iter().map(|(name, value)| (name.clone(), parameter(name, value))).collect();
        Ok(())
    }

    fn get_parameter(&mut self, name: &str) -> r2r::Result<ParameterValue> {
        self.0.get(name).map(to_ros).ok_or(r2r::Error::InvalidParameterName { name: name.into() })
    }

    fn set_parameter(&mut self, name: &str, value: &ParameterValue) -> r2r::Result<()> {
        self.check_parameter(name, value)
    }

    fn check_parameter(&self, name: &str, value: &ParameterValue) -> r2r::Result<()> {
        let name = name.to_owned();
        match self.0.get(&name) {
            None => Err(r2r::Error::InvalidParameterName { name }),
            Some(current) if to_ros(current) == *value => Ok(()),
            Some(_) => {
                let msg = "it is read only at start; restart the node to change it".into();
                Err(r2r::Error::ParameterValueConv { name, msg })
            }
        }
    }
}

fn to_ros(value: &Value) -> ParameterValue {
    let text = |text: &str| text.replace('\0', "");
    match value {
        Value::Bool(flag) => ParameterValue::Bool(*flag),
        Value::Number(number) => match number.as_i64() {
            Some(whole) => ParameterValue::Integer(whole),
            None => ParameterValue::Double(number.as_f64().unwrap_or_default()),
        },
        Value::String(string) => ParameterValue::String(text(string)),
        Value::Array(items) if items.iter().all(Value::is_string) => {
            ParameterValue::StringArray(items.iter().filter_map(Value::as_str).map(text).collect())
        }
        Value::Array(items) => {
            ParameterValue::DoubleArray(items.iter().filter_map(Value::as_f64).collect())
        }
        Value::Null | Value::Object(_) => ParameterValue::NotSet,
    }
}
