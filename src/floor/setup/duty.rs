//! What a person has said of a robot. No report can tell that again, so it is stored.

use std::collections::BTreeMap;

use derive_more::Display;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Display)]
#[serde(rename_all = "snake_case")]
pub enum Duty {
    #[default]
    #[display("back on the floor")]
    Active,
    /// The robot gets no command, and the others keep clear of it.
    #[display("benched")]
    Benched,
    #[display("off the floor")]
    TakenOff,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredDuty {
    pub duty: Duty,
    /// It was taken off the floor, and has been neither seen nor anchored since.
    pub was_carried: bool,
}

/// By the robot's name. A robot that is not listed is in service.
pub type Duties = BTreeMap<String, StoredDuty>;
