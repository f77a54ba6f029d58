//! The slow work before an operator's first question: making a copy of the agent's strategy.

use std::sync::Arc;

use anyhow::Context;
use womper_core::games::cancel::Cancel;
use womper_core::games::wumpus::{Settings, Setup, Strategy};
use womper_core::protocol::{AgentSettings, Status};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Preparation {
    setup: Setup,
    settings: Settings,
}

impl Preparation {
    /// `agent_settings` counts only if it is of the agent that sent `status`.
    pub fn for_agent(
        setup: Setup,
        status: &Status,
        agent_settings: Option<AgentSettings>,
    ) -> anyhow::Result<Self> {
        let policy = status.policy.parse().context("the agent's status cannot be followed")?;
        let agent_settings =
            agent_settings.filter(|agent_settings| agent_settings.agent_id == status.agent_id);
        let conditions = agent_settings.map(AgentSettings::conditions).transpose();
        let conditions = conditions.context("the agent's settings cannot be followed")?;
        let settings = Settings { policy, probe_shots: status.probe_shots };
        Self::new(setup.under(conditions.unwrap_or_default()), settings)
    }

    pub fn new(setup: Setup, settings: Settings) -> anyhow::Result<Self> {
        Strategy::supports(setup, settings)?;
        Ok(Self { setup, settings })
    }

    pub(super) fn of(strategy: &Strategy) -> Self {
        Self { setup: strategy.setup(), settings: strategy.settings() }
    }

    pub fn run(self) -> Arc<Strategy> {
        let strategy = Strategy::prepare(self.setup, self.settings, &Cancel::default());
        Arc::new(strategy.expect("nothing can cancel this work"))
    }
}
