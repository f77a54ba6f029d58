//! Refuses a flag that could have no effect, where only the input shows that.

use anyhow::bail;
use clap::ArgMatches;
use clap::parser::ValueSource;

const WUMPUS_FLAGS: [&str; 14] = [
    "--policy",
    "--probe-shots",
    "--no-probe-shots",
    "--silent-with-gold",
    "--sensor-error",
    "--noise-seed",
    "--pit-chance",
    "--size",
    "--pits",
    "--tell-pits",
    "--winnable",
    "--hide-size",
    "--harmless-climb",
    "--timing",
];

/// The flags that the user typed, such as `--pits`.
pub(super) struct GivenFlags(Vec<String>);

impl GivenFlags {
    pub(super) fn of_subcommand(matches: &ArgMatches) -> Self {
        let Some((_, matches)) = matches.subcommand() else { return Self(Vec::new()) };
        let ids = matches.ids().map(|id| id.as_str());
        let typed = ids.filter(|id| matches.value_source(id) == Some(ValueSource::CommandLine));
        Self(typed.map(|id| format!("--{}", id.replace('_', "-"))).collect())
    }

    /// `why` follows the flag's name in the error.
    pub(super) fn refuse(&self, flags: &[&str], why: &str) -> anyhow::Result<()> {
        match self.0.iter().find(|given| flags.contains(&given.as_str())) {
            Some(flag) => bail!("{flag} {why}"),
            None => Ok(()),
        }
    }

    /// `more` are the subcommand's own flags that only Wumpus has.
    pub(super) fn refuse_for_hot_spot(&self, more: &[&str]) -> anyhow::Result<()> {
        self.refuse(&[&WUMPUS_FLAGS, more].concat(), "is for Wumpus, not for Hot Spot")
    }

    pub(super) fn refuse_pit_chance(&self) -> anyhow::Result<()> {
        self.refuse(&["--pit-chance"], "has no effect when the number of pits is fixed and told")
    }

    pub(super) fn refuse_grade_with_noise(&self) -> anyhow::Result<()> {
        self.refuse(&["--grade"], "needs exact sensors: leave out --sensor-error")
    }
}
