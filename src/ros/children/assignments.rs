//! The command line of one of this package's nodes. Each parameter is written as `NAME:=VALUE`.

use std::path::PathBuf;
use std::{env, io};

use itertools::Itertools;
use serde::Serialize;
use serde_json::{Map, Value};

use super::child::{Launch, Restart};
use crate::runtime::FLEET_NAMESPACES;

/// What every robot shares with the agent. Its other topics are in a namespace of its own.
const SHARED_TOPICS: [&str; 4] = ["board", "command", "result", "emergency_stop"];

pub(crate) struct Assignments {
    /// The user's parameter file overrules these, and this file.
    pub defaults: Vec<String>,
    pub default_file: Option<String>,
    /// These overrule the file, since several nodes must agree on them.
    pub fixed: Vec<String>,
}

impl Assignments {
    pub fn fixed(fixed: impl Into<Vec<String>>) -> Self {
        Self { defaults: Vec::new(), default_file: None, fixed: fixed.into() }
    }
}

/// The nodes that are installed beside this one.
pub(crate) struct Siblings {
    own_path: PathBuf,
    /// The game's.
    pub namespace: String,
    params_file: Option<String>,
    /// The full namespaces of a fleet's robots.
    fleet: Vec<String>,
}

impl Siblings {
    /// Each node gets `params_file`, unless that is empty.
    pub fn new(namespace: String, params_file: &str) -> io::Result<Self> {
        let params_file = Some(params_file.to_owned()).filter(|path| !path.is_empty());
        Ok(Self { own_path: env::current_exe()?, namespace, params_file, fleet: Vec::new() })
    }

    /// Tells each node the robots' namespaces, so that a block of the parameter file for another
    /// robot is no mistake.
    pub fn with_fleet<'a>(self, namespaces: impl Iterator<Item = &'a str>) -> Self {
        let fleet = namespaces.map(|namespace| self.resolve(namespace)).collect();
        Self { fleet, ..self }
    }

    pub fn path_of(&self, program: &str) -> PathBuf {
        self.own_path.with_file_name(program)
    }

    /// `namespace` is under the game's unless it starts with a slash, and may be empty.
    pub fn launch(&self, program: &str, namespace: &str, settings: Assignments) -> Launch {
        let path = self.path_of(program).to_string_lossy().into();
        let namespace = format!("__ns:={}", self.resolve(namespace));
        let mut words = vec![path, "--ros-args".into(), "-r".into(), namespace];
        // Whoever asks this node for quiet means the nodes that it starts too.
        let own_words = env::args().tuple_windows();
        words.extend(own_words.filter(|(flag, _)| flag == "--log-level").flat_map(<[_; 2]>::from));
        let flagged = |setting: String| ["-p".into(), setting];
        words.extend(settings.defaults.into_iter().flat_map(flagged));
        for file in [settings.default_file, self.params_file.clone()].into_iter().flatten() {
            words.extend(["--params-file".into(), file]);
        }
        words.extend(settings.fixed.into_iter().flat_map(flagged));
        let restart = match program {
            // The watchdog stops the robot, and the new driver fails the command that was cut off.
            "driver_node" | "action_driver_node" => Restart::IfKilled,
            "watchdog_node" | "camera_node" => Restart::UnlessRefused,
            _ => Restart::Never,
        };
        let environment = vec![(FLEET_NAMESPACES, self.fleet.join(" "))];
        Launch { name: program.into(), words, ends_gently: true, restart, environment }
    }

    pub fn driver(
        &self,
        program: &str,
        robot: &str,
        namespace: &str,
        mut settings: Assignments,
    ) -> Launch {
        settings.fixed.push(format!("robot:={}", Value::from(robot)));
        let launch = self.launch(program, namespace, settings);
        let launch = self.joined_to_the_game(launch, &SHARED_TOPICS);
        Launch { name: format!("the driver of {robot}"), ..launch }
    }

    /// Remaps these topics of a node in a robot's namespace to the game's.
    pub fn joined_to_the_game(&self, mut launch: Launch, topics: &[&str]) -> Launch {
        for topic in topics {
            launch.words.extend(["-r".into(), format!("{topic}:={}", self.resolve(topic))]);
        }
        launch
    }

    /// The full name of a topic or a namespace that is given relative to the game's.
    pub fn resolve(&self, name: &str) -> String {
        match name {
            "" => self.namespace.clone(),
            _ if name.starts_with('/') => name.into(),
            _ => format!("{}/{name}", self.namespace.trim_end_matches('/')),
        }
    }
}

pub(crate) fn assign(parameters: &Map<String, Value>) -> Vec<String> {
    parameters.iter().map(|(name, value)| format!("{name}:={}", of_one_type(value))).collect()
}

/// rcl refuses a list that has both integers and fractions, such as `[2, 0.5, 0]`.
fn of_one_type(value: &Value) -> Value {
    match value.as_array() {
        Some(items) if items.iter().any(Value::is_f64) => items
            .iter()
            .map(|item| item.as_f64().map_or_else(|| item.clone(), Value::from))
            .collect(),
        _ => value.clone(),
    }
}

/// An assignment for each field of a flat struct that differs from its default.
pub(crate) fn changes<T: Default + Serialize>(parameters: &T) -> Vec<String> {
    let fields = |parameters: &T| -> Map<String, Value> {
        let Ok(Value::Object(fields)) = serde_json::to_value(parameters) else {
            unreachable!("parameters are a plain struct");
        };
        fields
    };
    let defaults = fields(&T::default());
    let mut changed = fields(parameters);
    changed.retain(|name, value| defaults[name] != *value);
    assign(&changed)
}
