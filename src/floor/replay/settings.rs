//! The settings that a recording names, and those that a replay plays with.

use std::collections::VecDeque;

use anyhow::Context;
use itertools::Itertools;
use womper_core::games::wumpus::{ConditionChanges, Conditions, Policy, Settings, Sides};
use womper_core::protocol::{AgentSettings, Status};

/// More agents than can have played the games that are still open.
const REMEMBERED_AGENTS: usize = 256;

/// What one agent's status says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct RecordedSettings {
    pub policy: String,
    probe_shots: bool,
    agent_id: u64,
}

impl RecordedSettings {
    pub fn of(status: &Status) -> Self {
        let Status { probe_shots, agent_id, .. } = *status;
        Self { policy: status.policy.clone(), probe_shots, agent_id }
    }
}

/// What each agent said on `agent_settings`, the latest first.
#[derive(Default)]
pub(super) struct RecordedConditions(VecDeque<AgentSettings>);

impl RecordedConditions {
    pub fn record(&mut self, settings: AgentSettings) {
        self.0.retain(|kept| kept.agent_id != settings.agent_id);
        self.0.truncate(REMEMBERED_AGENTS - 1);
        self.0.push_front(settings);
    }

    /// Without a status to identify the agent, the latest settings are the best guess.
    fn of(&self, status: Option<&RecordedSettings>) -> anyhow::Result<Conditions> {
        let is_same_agent = |settings: &&AgentSettings| {
            status.is_none_or(|status| status.agent_id == settings.agent_id)
        };
        let conditions = self.0.iter().find(is_same_agent).map(|settings| settings.conditions());
        Ok(conditions.transpose().context("the bag's agent_settings are bad")?.unwrap_or_default())
    }
}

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
        statuses: &[RecordedSettings],
        recorded: &RecordedConditions,
    ) -> anyhow::Result<Vec<(Settings, Conditions)>> {
        let apply =
            |status| anyhow::Ok((self.settings(status)?, self.conditions(status, recorded)?));
        if statuses.is_empty() {
            return Ok(vec![apply(None)?]);
        }
        statuses.iter().map(Some).map(apply).process_results(|all| all.unique().collect())
    }

    pub(super) fn conditions(
        self,
        status: Option<&RecordedSettings>,
        recorded: &RecordedConditions,
    ) -> anyhow::Result<Conditions> {
        Ok(self.conditions.apply(recorded.of(status)?)?)
    }

    fn settings(self, status: Option<&RecordedSettings>) -> anyhow::Result<Settings> {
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
