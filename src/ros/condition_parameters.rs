//! The parameters that say how an arena differs from the stated rules.

use serde::{Deserialize, Serialize};
use womper_core::games::wumpus::Conditions;

/// Under `/**` in a parameter file they reach both the agent and the referee.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct SensorParameters {
    silent_with_gold: bool,
    sensor_error: f64,
}

impl SensorParameters {
    pub fn apply(self, conditions: Conditions) -> anyhow::Result<Conditions> {
        let conditions = conditions.with_silent_with_gold(self.silent_with_gold);
        conditions.with_sensor_error(self.sensor_error).map_err(bad_parameter)
    }
}

pub(super) fn with_pit_chance(pit_chance: f64) -> anyhow::Result<Conditions> {
    Conditions::default().with_pit_chance(pit_chance).map_err(bad_parameter)
}

fn bad_parameter(error: impl std::fmt::Display) -> anyhow::Error {
    anyhow::anyhow!("bad parameter {error}")
}
