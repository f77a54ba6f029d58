//! The parameters that make `agent_node` play for somebody's program.

use anyhow::Context;
use serde::{Deserialize, Serialize};
use womper_classroom::{ProgramOptions, SharedProgram};
use womper_core::outside::OutsidePlayer;

#[derive(Serialize, Deserialize)]
pub(super) struct ProgramParameters {
    /// A line for the shell. With none, the policy plays.
    pub program: String,
    /// Seconds for one action.
    program_time_limit: f64,
    hide_size: bool,
}

impl Default for ProgramParameters {
    fn default() -> Self {
        let program_time_limit = ProgramOptions::USUAL_TIME_LIMIT.as_secs_f64();
        Self { program: String::new(), program_time_limit, hide_size: false }
    }
}

impl ProgramParameters {
    pub fn outside_player(&self) -> anyhow::Result<Option<OutsidePlayer>> {
        let time_limit = ProgramOptions::time_limit(self.program_time_limit)
            .context("bad parameter program_time_limit")?;
        if self.program.is_empty() {
            return Ok(None);
        }
        let options = ProgramOptions::new(&self.program).context("bad parameter program")?;
        let options = ProgramOptions {
            time_limit,
            hides_size: self.hide_size,
            echoes_errors: true,
            ..options
        };
        // The node cannot tell whether a robot listens, so it acts as if one did.
        Ok(Some(OutsidePlayer { has_robots: true, ..SharedProgram::new(options).player() }))
    }
}
