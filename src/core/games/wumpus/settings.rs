//! What the user chooses about how the agent plays.

use std::fmt;
use std::str::FromStr;

use itertools::Itertools;

/// What the agent plays Wumpus for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, derive_more::Display)]
#[display("{}", self.name())]
#[non_exhaustive]
pub enum Policy {
    /// A few fixed rules that never risk death. Its moves stay the same in every release.
    Rules,
    /// Never risks death, wins as often as that allows, and then takes the fewest actions.
    #[default]
    Safe,
    /// Wins as often as possible, whatever the risk.
    Bold,
    /// Earns the highest expected score.
    Score,
}

/// How the agent plays Wumpus.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Settings {
    /// What it plays for.
    pub policy: Policy,
    /// Whether it may fire the arrow when a hit is not certain.
    pub probe_shots: bool,
}

impl Settings {
    /// What other players are measured against.
    pub const BEST_SCORE: Self = Self { policy: Policy::Score, probe_shots: true };
}

impl Default for Settings {
    fn default() -> Self {
        Self { policy: Policy::default(), probe_shots: true }
    }
}

impl Policy {
    pub const ALL: [Self; 4] = [Self::Rules, Self::Safe, Self::Bold, Self::Score];

    pub fn name(self) -> &'static str {
        match self {
            Self::Rules => "rules",
            Self::Safe => "safe",
            Self::Bold => "bold",
            Self::Score => "score",
        }
    }

    /// What it plays for, for `--help` and the web pages.
    pub fn about(self) -> &'static str {
        match self {
            Self::Rules => "A few fixed rules that never risk death",
            Self::Safe => "The most wins with no risk of death, in the fewest actions",
            Self::Bold => "The most wins, whatever the risk",
            Self::Score => "The highest expected score",
        }
    }
}

impl FromStr for Policy {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        parse_name("policy", name, &Self::ALL)
    }
}

/// A name that is not one of the choices.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown {kind} {name:?}: choose from {choices}")]
pub struct UnknownName {
    kind: &'static str,
    name: String,
    choices: String,
}

pub(super) fn parse_name<T>(kind: &'static str, name: &str, all: &[T]) -> Result<T, UnknownName>
where
    T: Copy + fmt::Display,
{
    let found = all.iter().find(|choice| choice.to_string().eq_ignore_ascii_case(name));
    found.copied().ok_or_else(|| UnknownName {
        kind,
        name: name.into(),
        choices: all.iter().join(", "),
    })
}
