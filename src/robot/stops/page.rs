//! The live page as one named source: what its STOP, Release and Clear publish on `stop`.

use std::time::Duration;

use itertools::Itertools;
use womper_core::protocol::Stop;

use super::{Delivery, Publishers, StopInput, StopTable, StopTopic, Subscription};

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Refusal {
    #[error("there has been another stop since: look, then release again")]
    StoppedAgain,
    #[error("that source holds no stop")]
    NotHeld,
}

/// Numbers its messages, so that a release works even if only one subscription receives it.
#[derive(Debug)]
pub struct PageStop {
    pub source: String,
    /// The highest number that it has sent in its own name.
    latest_number: u64,
}

impl PageStop {
    pub fn new(source: String) -> Self {
        Self { source, latest_number: 0 }
    }

    /// The message for STOP. The page's own table takes it at once.
    pub fn stop(&mut self, now: Duration, table: &mut StopTable) -> Stop {
        let held = table.held().get(&self.source).map_or(0, |stop| stop.number);
        // Skip the number of the previous stop's release, which may still be on its way.
        self.latest_number = self.latest_number.max(held).saturating_add(2);
        let stop = Stop { source: self.source.clone(), number: self.latest_number, stopped: true };
        let delivery = Delivery {
            topic: StopTopic::Named,
            subscription: Subscription::Reliable,
            publishers: Publishers::default(),
        };
        table.handle_input(now, StopInput::Heard(stop.clone(), delivery));
        stop
    }

    /// The release of `source`'s stop, if that is still the one with the `serial` that a person saw.
    pub fn release(
        &mut self,
        table: &StopTable,
        source: &str,
        serial: u64,
    ) -> Result<Stop, Refusal> {
        let held = table.held().get(source).ok_or(Refusal::NotHeld)?;
        if held.serial != serial {
            return Err(Refusal::StoppedAgain);
        }
        if source == self.source {
            self.latest_number = self.latest_number.max(held.number);
        }
        // `u64::MAX` wraps to 0, and a release with no number is never too low.
        Ok(Stop { source: source.into(), number: held.number.wrapping_add(1), stopped: false })
    }

    /// Who else holds a stop, in words. Empty if nobody does.
    pub fn other_holders(&self, table: &StopTable) -> String {
        match table.held().keys().filter(|source| **source != self.source).join(", ") {
            names if names.is_empty() => names,
            names => format!("still stopped by {names}: release it there, or clear it"),
        }
    }
}
