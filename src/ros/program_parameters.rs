//! The parameters that make `agent_node` play for somebody's program.

use anyhow::Context;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;
use womper_classroom::{ProgramOptions, SharedProgram};
use womper_core::outside::OutsidePlayer;

#[derive(SmartDefault, Serialize, Deserialize)]
pub(super) struct ProgramParameters {
    /// A line for the shell. With none, the policy plays.
    pub program: String,
    /// Seconds for one action.
    #[default(ProgramOptions::USUAL_TIME_LIMIT.as_secs_f64())]
    program_time_limit: f64,
    hide_size: bool,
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
