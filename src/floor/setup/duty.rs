//! What a person has said of a robot. No report can tell that again, so it is stored.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Duty {
    #[default]
    Active,
    /// The robot gets no command, and the others keep clear of it.
    Benched,
    TakenOff,
}

impl fmt::Display for Duty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Active => "back on the floor",
            Self::Benched => "benched",
            Self::TakenOff => "off the floor",
        })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredDuty {
    pub duty: Duty,
    /// It was taken off the floor, and has been neither seen nor anchored since.
    pub was_carried: bool,
}

/// By the robot's name. A robot that is not listed is in service.
pub type Duties = BTreeMap<String, StoredDuty>;
