//! The flags that say how an arena differs from the stated rules.

use clap::builder::BoolishValueParser;
use womper_core::games::wumpus::{ConditionChanges, Conditions};

#[derive(Clone, Copy, clap::Args)]
pub(super) struct ConditionArgs {
    /// All signals stop once the robot has the gold [default: false, or as a bag says]
    #[arg(long, value_name = "BOOL", value_parser = BoolishValueParser::new())]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    #[arg(hide_possible_values = true)]
    silent_with_gold: Option<bool>,
    /// The chance that a breeze, a stench or a glitter is misread [default: 0, or as a bag says]
    #[arg(long, value_name = "CHANCE", value_parser = parse_sensor_error)]
    #[arg(allow_negative_numbers = true)]
    sensor_error: Option<f64>,
    /// The chance of a pit on a tile, if their number is not told [default: 0.2, or as a bag says]
    #[arg(long, value_name = "CHANCE", value_parser = parse_pit_chance)]
    #[arg(allow_negative_numbers = true)]
    pit_chance: Option<f64>,
}

impl ConditionArgs {
    pub(super) fn changes(self) -> ConditionChanges {
        let Self { silent_with_gold, sensor_error, pit_chance } = self;
        ConditionChanges { silent_with_gold, sensor_error, pit_chance }
    }

    pub(super) fn conditions(self) -> Conditions {
        self.changes().apply(Conditions::default()).expect("each flag was checked when parsed")
    }

    /// The words that give these flags again.
    pub(super) fn flags(self) -> Vec<String> {
        let flags = [
            self.conditions().silent_with_gold().then(|| "--silent-with-gold".to_owned()),
            self.sensor_error.map(|chance| format!("--sensor-error={chance}")),
            self.pit_chance.map(|chance| format!("--pit-chance={chance}")),
        ];
        flags.into_iter().flatten().collect()
    }
}

fn parse_sensor_error(text: &str) -> anyhow::Result<f64> {
    Ok(Conditions::default().with_sensor_error(parse_chance(text)?)?.sensor_error())
}

fn parse_pit_chance(text: &str) -> anyhow::Result<f64> {
    Ok(Conditions::default().with_pit_chance(parse_chance(text)?)?.pit_chance())
}

fn parse_chance(text: &str) -> anyhow::Result<f64> {
    text.trim().parse().map_err(|_| anyhow::anyhow!("expected a number such as 0.05, for 5%"))
}
