//! The settings that a recording names, and those that a replay plays with.

use anyhow::Context;
use itertools::Itertools;
use womper_core::game_log::GameLog;
use womper_core::games::wumpus::{ConditionChanges, Conditions, Policy, Settings, Sides};
use womper_core::protocol::{AgentSettings, Status};

/// Settings to play with in place of the recorded ones.
#[derive(Clone, Copy, Default)]
pub struct Overrides {
    pub policy: Option<Policy>,
    pub probe_shots: Option<bool>,
    pub conditions: ConditionChanges,
    /// No bag says whether the size was hidden.
    pub hidden_sides: Option<Sides>,
}

impl Overrides {
    /// The settings of each agent that played, since a restart may have changed them.
    pub(super) fn apply(
        self,
        statuses: &[Status],
        log: &GameLog,
    ) -> anyhow::Result<Vec<(Settings, Conditions)>> {
        let apply = |status| anyhow::Ok((self.settings(status)?, self.conditions(status, log)?));
        let statuses = statuses.iter().map(Some).pad_using(1, |_| None);
        statuses.map(apply).process_results(|all| all.unique().collect())
    }

    pub(super) fn conditions(
        self,
        status: Option<&Status>,
        log: &GameLog,
    ) -> anyhow::Result<Conditions> {
        // Without a status to identify the agent, the latest settings are the best guess.
        let is_same_agent =
            |settings: &&AgentSettings| status.is_none_or(|it| it.agent_id == settings.agent_id);
        let recorded = log.agent_settings.iter().find(is_same_agent).map(|it| it.conditions());
        let recorded = recorded.transpose().context("the bag's agent_settings are bad")?;
        Ok(self.conditions.apply(recorded.unwrap_or_default())?)
    }

    fn settings(self, status: Option<&Status>) -> anyhow::Result<Settings> {
        let usual = Settings::default();
        let policy = match (self.policy, status) {
            (None, Some(status)) => status.policy.parse().context(
                "give --policy in place of the one in the bag's status, --agent to play the \
                 program that made the bag, or --grade",
            )?,
            (policy, _) => policy.unwrap_or(usual.policy),
        };
        let probe_shots = self.probe_shots.or(status.map(|status| status.probe_shots));
        Ok(Settings { policy, probe_shots: probe_shots.unwrap_or(usual.probe_shots) })
    }
}
