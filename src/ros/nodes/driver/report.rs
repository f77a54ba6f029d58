//! What the driver tells people: log lines and `/diagnostics`.

use std::time::{Duration, Instant};

use womper_core::games::grid::PoseInTiles;
use womper_core::protocol::{self, Code, Command, CommandResult, Finding};
use womper_robot::driving::{Driver, Hold};
use womper_robot::localization::LocalizationIssue;

use crate::base_topics::VelocityOutlet;
use crate::cmd_vel_listeners::missing_base;
use crate::other_cmd_vel_publishers::OtherPublishers;
use crate::runtime::{Diagnostics, Health, Level, Node};

const GRAPH_CHECK_PERIOD: Duration = Duration::from_millis(500);
/// Discovery may show the base's `odom` a moment before its `cmd_vel`.
const CHECKS_TO_BE_SURE: u32 = 3;

pub(super) struct Reporter {
    diagnostics: Diagnostics,
    mismatch: Option<String>,
    other_publishers: OtherPublishers,
    graph_checked: Instant,
    /// The checks in a row that found a mismatch.
    suspicions: u32,
    angular_acceleration: Option<f64>,
    log: StepLog,
}

impl Reporter {
    pub fn new(node: &mut Node, robot: &str) -> anyhow::Result<Self> {
        Ok(Self {
            diagnostics: Diagnostics::new(node, robot)?,
            mismatch: None,
            other_publishers: OtherPublishers::default(),
            graph_checked: Instant::now(),
            suspicions: 0,
            angular_acceleration: None,
            log: StepLog::default(),
        })
    }

    /// What is wrong on `cmd_vel`: no base listens, or another node publishes. Each has been logged.
    pub fn cmd_vel_findings(&self) -> Vec<Finding> {
        let no_base = |text| Code::BaseNotListening.finding(protocol::Level::Error, text);
        self.mismatch.iter().map(no_base).chain(self.other_publishers.finding.clone()).collect()
    }

    /// Logs a failure once, and adds the likely cause to its reason if the graph shows one.
    pub fn note(&mut self, node: &mut Node, result: &mut CommandResult) {
        if let Some(mismatch) = self.mismatch.as_ref().filter(|_| !result.running && !result.ok) {
            result.reason = format!("{} ({mismatch})", result.reason);
        }
        self.log.note_result(node, result);
    }

    pub fn update(&mut self, node: &mut Node, driver: &Driver, cmd_vel: &VelocityOutlet) {
        self.log.note_hold(node, driver.hold(), driver.command());
        let limit = driver.angular_acceleration();
        if self.angular_acceleration.replace(limit).is_some_and(|before| limit < before) {
            node.log.warn(format_args!(
                "the wheels skid in turns, so max_angular_acceleration is now {limit:.2} rad/s²"
            ));
        }
        self.other_publishers.take_velocities();
        if self.graph_checked.elapsed() >= GRAPH_CHECK_PERIOD {
            self.graph_checked = Instant::now();
            let expects_base = driver.hears_odometry() || driver.command().is_some();
            let found = missing_base(node, cmd_vel).filter(|_| expects_base);
            self.suspicions = if found.is_some() { self.suspicions.saturating_add(1) } else { 0 };
            let found = found.filter(|_| self.suspicions >= CHECKS_TO_BE_SURE);
            if let Some(news) = found.as_ref().filter(|_| found != self.mismatch) {
                node.log.error(news);
            }
            self.mismatch = found;
            self.check_other_publishers(node, driver, cmd_vel);
        }
        self.diagnostics.update(node, || {
            self.log.health(self.mismatch.as_ref(), driver.hold(), driver.command(), driver.pose())
        });
    }

    fn check_other_publishers(
        &mut self,
        node: &mut Node,
        driver: &Driver,
        cmd_vel: &VelocityOutlet,
    ) {
        // Under a stop the driver keeps sending zeros.
        let is_silent = driver.command().is_none()
            && !driver.health().checking
            && driver.hold() != Some(Hold::EmergencyStop);
        let before = self.other_publishers.finding.clone();
        if let Err(error) = self.other_publishers.check(node, cmd_vel, is_silent) {
            node.log.warn(format_args!("cannot look for other publishers of cmd_vel: {error:#}"));
        }
        let finding = &self.other_publishers.finding;
        if let Some(news) = finding.as_ref().filter(|_| *finding != before) {
            node.log.warn(&news.text);
        }
    }
}

/// Logs each hold and each failure once.
#[derive(Default)]
pub(super) struct StepLog {
    logged_hold: Option<Hold>,
    /// The latest failure, until a later command is under way.
    failure: Option<CommandResult>,
}

impl StepLog {
    pub fn note_result(&mut self, node: &mut Node, result: &CommandResult) {
        if result.running {
            self.failure = None;
        } else if !result.ok && self.failure.replace(result.clone()).as_ref() != Some(result) {
            node.log.error(format_args!("step {} failed: {}", result.step, result.reason));
        }
    }

    pub fn note_hold(&mut self, node: &mut Node, hold: Option<Hold>, command: Option<&Command>) {
        let hold = hold.filter(|hold| command.is_some() || *hold == Hold::EmergencyStop);
        // Every start has one for a moment, and a pause is no surprise.
        let hold = hold.filter(|hold| {
            !matches!(
                hold,
                Hold::Starting
                    | Hold::Paused
                    | Hold::Unlocated(
                        LocalizationIssue::PosesUnconfirmed | LocalizationIssue::ChoosingSensors
                    )
            )
        });
        if hold != self.logged_hold {
            match &hold {
                Some(hold) => node.log.warn(format_args!("holding: {hold}")),
                None => node.log.info("no longer holding"),
            }
            self.logged_hold = hold;
        }
    }

    /// For `/diagnostics`. An `error` outranks the latest failure.
    pub fn health(
        &self,
        error: Option<&String>,
        hold: Option<Hold>,
        command: Option<&Command>,
        pose: Option<PoseInTiles>,
    ) -> Health {
        let error = error.or(self.failure.as_ref().map(|result| &result.reason));
        let (level, message) = match (error, &hold, command) {
            (Some(error), ..) => (Level::Error, error.clone()),
            (_, Some(hold), _) => (Level::Warn, format!("holding: {hold}")),
            (.., Some(it)) => (Level::Ok, format!("step {}: {}", it.step, it.action)),
            (.., None) => (Level::Ok, "idle".into()),
        };
        let place = pose.map(|at| format!("({:.3}, {:.3}), yaw {:.3}", at.x, at.y, at.yaw));
        let values = vec![
            ("place", place.unwrap_or("not anchored".into())),
            ("hold", hold.map_or("none".into(), |hold| hold.to_string())),
        ];
        Health { level, message, values }
    }
}
