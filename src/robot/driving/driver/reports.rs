//! What the driver tells other nodes of its robot.

use womper_core::games::grid::PoseInTiles;
use womper_core::protocol::{Code, Finding, Level, Message, RobotHealth, RobotState};

use super::Driver;
use crate::driving::failure::Failure;
use crate::driving::health::Sensor;
use crate::driving::{Hold, ObstacleStop, Settings};
use crate::localization::Localization;

impl Driver {
    /// What to tell the other nodes now. Call it every [`REPORT_PERIOD`](super::REPORT_PERIOD), even
    /// while the clock stands still, with the driver's [`health`](Self::health).
    pub fn due_reports(&mut self, health: RobotHealth) -> Vec<Message> {
        let state = self.state();
        let may_move = self.is_game_under_way || self.has_unfinished_work();
        // Two drivers of one name must keep hearing each other, or their hold would lapse.
        let is_busy = may_move && self.hold_by_person().is_none()
            || self.gate.rivals.hold() == Some(Hold::TwoDrivers);
        self.schedule.due_reports(state, health, is_busy, self.sequencer.control.message())
    }

    /// The host adds what only the ROS graph can tell.
    pub fn health(&self) -> RobotHealth {
        let (settings, locator) = (&self.cx.settings, &self.cx.locator);
        let mut findings = self.health.findings(locator, settings.expects_steady_poses());
        findings.extend(self.choice_of_sensors());
        if self.health.has_heard(Sensor::Scan)
            && let Some(text) = self.gate.obstacles.mounting_warning(settings)
        {
            findings.push(Code::ScanMountingUnknown.finding(Level::Warning, text));
        }
        if self.gate.is_watchdog_missing && !settings.require_watchdog {
            let text =
                "no watchdog_node guards this base, so it must stop by itself if the driver dies";
            findings.push(Code::WatchdogMissing.finding(Level::Note, text));
        }
        findings.extend(self.gate.simulation.finding(self.cx.now));
        let given = Settings { localization: locator.given_localization(), ..settings.clone() };
        RobotHealth {
            robot: settings.robot.clone(),
            node_namespace: String::new(),
            hold_code: self.reported_hold().map_or(0, |hold| hold.code() as u16),
            failure_code: self.reported_failure().map_or(0, |failure| failure.code() as u16),
            findings,
            unchecked: self.unchecked().map(String::from).collect(),
            checking: self.check.is_some(),
            measured: self.measurements.iter().flat_map(|it| it.lines.clone()).collect(),
            parameters: given.changed_lines(),
        }
    }

    fn choice_of_sensors(&self) -> Option<Finding> {
        let locator = &self.cx.locator;
        if locator.given_localization() != Localization::Auto || locator.is_choosing_sensors() {
            return None;
        }
        let sensors = match locator.localization() {
            Localization::Camera => "the camera's poses on `board_pose`",
            Localization::Pose | Localization::Tf => "the poses on `board_pose`",
            Localization::Imu => "its wheels, with the heading from `imu`",
            Localization::Odometry | Localization::Auto => {
                "its wheels alone, so nothing confirms where it is"
            }
        };
        let text = format!("`localization` is auto, and the robot goes by {sensors}");
        Some(Code::LocalizationChosen.finding(Level::Note, text))
    }

    fn unchecked(&self) -> impl Iterator<Item = &'static str> {
        let (settings, locator) = (&self.cx.settings, &self.cx.locator);
        let lacks = |sensor| !self.health.has_heard(sensor);
        let standing = [
            (
                self.health.battery.charge().is_none(),
                "the battery: no charge comes on `battery_state`",
            ),
            (
                lacks(Sensor::Scan) && settings.obstacle_stop == ObstacleStop::Auto,
                "obstacles: nothing comes on `scan`",
            ),
            (
                lacks(Sensor::Imu) && locator.given_localization() != Localization::Odometry,
                "the IMU: nothing comes on `imu`",
            ),
            (
                self.measurements.is_none(),
                "directions, scales, latency and tag: these need a motion",
            ),
        ];
        let standing = standing.into_iter().filter_map(|(applies, text)| applies.then_some(text));
        standing.chain(self.measurements.iter().flat_map(|it| it.unchecked.iter().copied()))
    }

    pub(crate) fn state(&self) -> RobotState {
        let (episode, step) = self.command().map_or((0, 0), |c| (c.episode, c.step));
        let PoseInTiles { x, y, yaw } = self.pose().unwrap_or_default();
        let is_sure = self.cx.locator.issue(self.cx.now).is_none();
        RobotState {
            robot: self.cx.settings.robot.clone(),
            role: self.sequencer.roles.role(None, &self.cx.settings).unwrap_or_default().into(),
            episode,
            step,
            has_odometry: self.hears_odometry(),
            located: self.pose().is_some(),
            measured: is_sure
                && self.hears_odometry()
                && self.cx.locator.board_estimate().is_some(),
            x,
            y,
            yaw,
            stopped: self.gate.emergency_stop,
            hold: self.reported_hold().map(|hold| hold.to_string()).unwrap_or_default(),
            failure: self.reported_failure().map(|it| it.to_string()).unwrap_or_default(),
            driver_id: self.id,
            localization: self.cx.locator.localization().name().into(),
        }
    }

    /// To other nodes the motion check is a hold, so that no game begins meanwhile.
    fn reported_hold(&self) -> Option<Hold> {
        self.hold().or(self.check.is_some().then_some(Hold::Checking))
    }

    fn reported_failure(&self) -> Option<Failure> {
        let is_unplaced = self.cx.locator.needs_anchor() && !self.cx.locator.is_on_start();
        if self.cx.locator.is_choosing_sensors() {
            None
        } else if let Some(fault) = self.cx.locator.fault() {
            Some(Failure::AnchorLost(fault).with_anchor_advice(self.start()))
        } else if is_unplaced && self.hears_odometry() && self.check.is_none() {
            Some(Failure::NoAnchor.with_anchor_advice(self.start()))
        } else {
            // A robot with no pose has not moved, so no failure keeps it from the next game.
            self.sequencer.latest_failure.clone().filter(|_| self.pose().is_some())
        }
    }
}
