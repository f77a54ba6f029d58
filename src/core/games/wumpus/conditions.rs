//! How an arena differs from the stated rules.

use std::fmt;
use std::ops::RangeInclusive;

use rand::{Rng, RngExt};

/// Outside this range the weights of a large board's worlds would not fit an `f64`.
const PIT_CHANCES: RangeInclusive<f64> = 0.001..=0.95;

/// How an arena differs from the stated rules. The default is that it does not.
///
/// ```
/// let noisy = womper_core::games::wumpus::Conditions::default().with_sensor_error(0.05)?;
/// assert_eq!((noisy.sensor_error(), noisy.pit_chance()), (0.05, 0.2));
/// # Ok::<(), womper_core::games::wumpus::ConditionsError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Conditions {
    silent_with_gold: bool,
    pub(super) sensor_error: Chance,
    pub(super) pit_chance: Chance,
}

/// A chance that is out of its range.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("{name} is {value}, but it must be {range}")]
pub struct ConditionsError {
    name: &'static str,
    value: f64,
    range: &'static str,
}

impl Default for Conditions {
    fn default() -> Self {
        Self { silent_with_gold: false, sensor_error: Chance(0), pit_chance: Chance::STATED_PITS }
    }
}

impl Conditions {
    /// Sets whether all signals stop once the robot has the gold.
    #[must_use]
    pub fn with_silent_with_gold(self, silent_with_gold: bool) -> Self {
        Self { silent_with_gold, ..self }
    }

    /// Sets the chance that one reading of the breeze, the stench or the glitter is wrong.
    ///
    /// # Errors
    ///
    /// Unless it is at least 0 and under 0.5, where a reading would say nothing.
    pub fn with_sensor_error(self, value: f64) -> Result<Self, ConditionsError> {
        let sensor_error = Chance::nearest(value);
        if value >= 0.0 && sensor_error.value() < 0.5 {
            return Ok(Self { sensor_error, ..self });
        }
        let range = "at least 0 and under 0.5 (5% is 0.05)";
        Err(ConditionsError { name: "sensor_error", value, range })
    }

    /// Sets the chance of a pit on a tile, for games whose number of pits is not told.
    ///
    /// # Errors
    ///
    /// Unless it is from 0.001 to 0.95.
    pub fn with_pit_chance(self, value: f64) -> Result<Self, ConditionsError> {
        if PIT_CHANCES.contains(&value) {
            return Ok(Self { pit_chance: Chance::nearest(value), ..self });
        }
        let range = "from 0.001 to 0.95 (15% is 0.15)";
        Err(ConditionsError { name: "pit_chance", value, range })
    }

    /// Whether all signals stop once the robot has the gold.
    pub fn silent_with_gold(self) -> bool {
        self.silent_with_gold
    }

    /// The chance that one reading of the breeze, the stench or the glitter is wrong.
    pub fn sensor_error(self) -> f64 {
        self.sensor_error.value()
    }

    /// The chance of a pit on a tile, when their number is not told.
    pub fn pit_chance(self) -> f64 {
        self.pit_chance.value()
    }

    /// About how many readings say as much as one from a nearly perfect sensor.
    pub(crate) fn readings_per_signal(self) -> f64 {
        let lead = 1.0 - 2.0 * self.sensor_error();
        1.0 / (lead * lead)
    }

    /// To end a list of settings with. Empty for the stated rules.
    pub fn after_comma(self) -> String {
        if self == Self::default() { String::new() } else { format!(", {self}") }
    }

    pub fn is_noisy(self) -> bool {
        self.sensor_error != Chance(0)
    }
}

/// Settings to put in place of others.
#[derive(Clone, Copy, Debug, Default)]
pub struct ConditionChanges {
    pub silent_with_gold: Option<bool>,
    pub sensor_error: Option<f64>,
    pub pit_chance: Option<f64>,
}

impl ConditionChanges {
    pub fn apply(self, old: Conditions) -> Result<Conditions, ConditionsError> {
        old.with_silent_with_gold(self.silent_with_gold.unwrap_or(old.silent_with_gold))
            .with_sensor_error(self.sensor_error.unwrap_or(old.sensor_error()))?
            .with_pit_chance(self.pit_chance.unwrap_or(old.pit_chance()))
    }
}

/// What differs from the stated rules, such as "sensor error 0.05, silent with gold".
impl fmt::Display for Conditions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let differences = [
            (self.pit_chance != Chance::STATED_PITS, format!("pit chance {}", self.pit_chance())),
            (self.is_noisy(), format!("sensor error {}", self.sensor_error())),
            (self.silent_with_gold, "silent with gold".to_owned()),
        ];
        let parts: Vec<_> = differences.into_iter().filter(|it| it.0).map(|it| it.1).collect();
        f.pad(&if parts.is_empty() { "the stated rules".to_owned() } else { parts.join(", ") })
    }
}

/// A probability in millionths, so that it compares and hashes exactly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Chance(u32);

impl Chance {
    const CERTAIN: u32 = 1_000_000;
    /// The chance of a pit that both games state.
    pub(super) const STATED_PITS: Self = Self(Self::CERTAIN / 5);

    /// Never rounds a possibility away.
    fn nearest(value: f64) -> Self {
        Self(((value * f64::from(Self::CERTAIN)).round() as u32).max((value > 0.0).into()))
    }

    pub(super) fn value(self) -> f64 {
        self.of(1.0)
    }

    /// How many of `trials` succeed, on average.
    pub(super) fn of(self, trials: f64) -> f64 {
        trials * f64::from(self.0) / f64::from(Self::CERTAIN)
    }

    /// The chance that it happens, over the chance that it does not.
    pub(super) fn odds(self) -> f64 {
        f64::from(self.0) / f64::from(Self::CERTAIN - self.0)
    }

    pub(super) fn happens(self, rng: &mut impl Rng) -> bool {
        rng.random_ratio(self.0, Self::CERTAIN)
    }
}
