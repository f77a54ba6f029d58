//! Robots whose reports do not fit the game. A report has no stamp and may be late, so only a streak
//! of them counts.

use std::collections::BTreeMap;
use std::time::Duration;

use womper_core::protocol::RobotState;

/// Longer than the network is likely to hold up a report or a command.
const CONFIRM_AFTER: Duration = Duration::from_millis(2500);
const CONFIRMING_REPORTS: u32 = 3;

/// How a robot's report does not fit the game. Each holds the text for a person.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum PoseError {
    /// The robot is not where the game needs it.
    Displaced(String),
    /// The camera has lost a robot that has a role, as when it is carried out of sight.
    Unseen(String),
}

impl PoseError {
    pub fn text(&self) -> &str {
        let (Self::Displaced(text) | Self::Unseen(text)) = self;
        text
    }
}

/// One robot's wrong reports in a row.
struct Streak {
    error: PoseError,
    report: RobotState,
    first: Duration,
    latest: Duration,
    reports: u32,
}

#[derive(Default)]
pub(super) struct PoseErrors(BTreeMap<String, Streak>);

impl PoseErrors {
    /// A report with no `error` ends its robot's streak.
    pub fn record(&mut self, now: Duration, report: &RobotState, error: Option<PoseError>) {
        let earlier = self.0.remove(&report.robot);
        if let Some(error) = error {
            let (first, reports) = earlier.map_or((now, 1), |it| (it.first, it.reports + 1));
            let streak = Streak { error, report: report.clone(), first, latest: now, reports };
            self.0.insert(report.robot.clone(), streak);
        }
    }

    /// Drops each streak whose latest report was only ahead of the game, and is right by now.
    pub fn review(&mut self, is_still_wrong: impl Fn(&RobotState) -> bool) {
        self.0.retain(|_, streak| is_still_wrong(&streak.report));
    }

    pub fn any(&self) -> Option<&PoseError> {
        self.0.values().next().map(|streak| &streak.error)
    }

    pub fn confirmed(&self) -> impl Iterator<Item = &PoseError> {
        let has_lasted = |streak: &&Streak| {
            streak.latest >= streak.first + CONFIRM_AFTER && streak.reports >= CONFIRMING_REPORTS
        };
        self.0.values().filter(has_lasted).map(|streak| &streak.error)
    }
}
