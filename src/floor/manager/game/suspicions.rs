//! Robots whose reports do not fit the game. A report has no stamp and may be late, so only a run
//! of them counts.

use std::collections::BTreeMap;
use std::time::Duration;

use womper_core::protocol::RobotState;

/// Longer than the network is likely to hold up a report or a command.
const CONFIRM_AFTER: Duration = Duration::from_millis(2500);
const CONFIRMING_REPORTS: u32 = 3;

/// How a robot's report does not fit the game. Each holds the text for a person.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Misfit {
    /// The robot is not where the game needs it.
    Displaced(String),
    /// The camera has lost a robot that has a role, as when it is carried out of sight.
    Unseen(String),
}

impl Misfit {
    pub fn text(&self) -> &str {
        let (Self::Displaced(text) | Self::Unseen(text)) = self;
        text
    }
}

struct Suspicion {
    misfit: Misfit,
    report: RobotState,
    first: Duration,
    latest: Duration,
    reports: u32,
}

#[derive(Default)]
pub(super) struct Suspicions(BTreeMap<String, Suspicion>);

impl Suspicions {
    /// Takes a report, and how it does not fit if it does not.
    pub fn record(&mut self, now: Duration, report: &RobotState, misfit: Option<Misfit>) {
        let earlier = self.0.remove(&report.robot);
        if let Some(misfit) = misfit {
            let (first, reports) = earlier.map_or((now, 1), |it| (it.first, it.reports + 1));
            let suspicion =
                Suspicion { misfit, report: report.clone(), first, latest: now, reports };
            self.0.insert(report.robot.clone(), suspicion);
        }
    }

    /// Drops each suspicion whose latest report fits by now, since the game has moved on.
    pub fn review(&mut self, still_misfits: impl Fn(&RobotState) -> bool) {
        self.0.retain(|_, suspicion| still_misfits(&suspicion.report));
    }

    pub fn any(&self) -> Option<&Misfit> {
        self.0.values().next().map(|suspicion| &suspicion.misfit)
    }

    pub fn confirmed(&self) -> impl Iterator<Item = &Misfit> {
        let has_lasted = |suspicion: &&Suspicion| {
            suspicion.latest >= suspicion.first + CONFIRM_AFTER
                && suspicion.reports >= CONFIRMING_REPORTS
        };
        self.0.values().filter(has_lasted).map(|suspicion| &suspicion.misfit)
    }
}
