//! What the action driver tells other nodes of its robot.

use womper_core::games::grid::PoseInTiles;
use womper_core::protocol::reasons::LOCATED_BY_GOALS;
use womper_core::protocol::{Action, Level, Message, RobotHealth, RobotState};

use super::ActionDriver;
use super::note::Place;
use crate::driving::Hold;
use crate::driving::failure::Failure;

/// Among the `parameters` of an action driver's health. Its robot's odometry is none of its own.
pub(crate) const ACTION_DRIVER_LINE: &str = "driver: \"action\"";

impl ActionDriver {
    /// Where the goals have taken the robot. In an unfinished move, that is where the move began.
    pub fn pose(&self) -> Option<PoseInTiles> {
        let is_known = self.note.place == Place::LatestGoal && !self.is_note_stale;
        let latest = self.note.latest.as_ref().filter(|_| is_known)?;
        if self.note.percept.is_some() || latest.action != Action::Move {
            return Some(latest.pose_after());
        }
        self.command().is_some_and(|it| it.same_order(latest)).then(|| latest.pose_before())
    }

    /// What to tell the other nodes now. Call it every [`REPORT_PERIOD`](crate::driving::REPORT_PERIOD),
    /// with the driver's [`health`](Self::health).
    pub fn due_reports(&mut self, health: RobotHealth) -> Vec<Message> {
        let state = self.state();
        let is_busy = state.step > 0 || self.rivals.hold() == Some(Hold::TwoDrivers);
        self.schedule.due_reports(state, health, is_busy, self.control.message())
    }

    pub fn health(&self) -> RobotHealth {
        let settings = &self.cx.settings;
        let mut findings = Vec::from_iter(self.cancel_finding.clone());
        if self.server_found_at.is_none() && !self.is_starting() {
            findings.push(Hold::NoServer.code().finding(Level::Error, Hold::NoServer));
        }
        findings.extend(self.simulation.finding(self.cx.now));
        let mut parameters = settings.changed_lines();
        parameters.push(ACTION_DRIVER_LINE.into());
        RobotHealth {
            robot: settings.robot.clone(),
            hold_code: self.reported_hold().map_or(0, |hold| hold.code() as u16),
            failure_code: self.reported_failure().map_or(0, |failure| failure.code() as u16),
            findings,
            unchecked: vec!["its motion and its sensors: its own server drives it".into()],
            parameters,
            ..RobotHealth::default()
        }
    }

    pub fn state(&self) -> RobotState {
        let command = self.goal.as_ref().map(|goal| &goal.command).or(self.command());
        let (episode, step) = command.map_or((0, 0), |command| (command.episode, command.step));
        let PoseInTiles { x, y, yaw } = self.pose().unwrap_or_default();
        RobotState {
            robot: self.cx.settings.robot.clone(),
            role: self.roles.role(None, &self.cx.settings).unwrap_or_default().into(),
            episode,
            step,
            // It needs none. A missing server is a hold.
            has_odometry: true,
            located: self.pose().is_some(),
            measured: false,
            x,
            y,
            yaw,
            stopped: self.is_stopped && self.goal.is_none(),
            hold: self.reported_hold().map(|hold| hold.to_string()).unwrap_or_default(),
            failure: self.reported_failure().map(|it| it.to_string()).unwrap_or_default(),
            driver_id: self.id,
            localization: LOCATED_BY_GOALS.into(),
        }
    }

    /// To other nodes a hold means that the robot stands, which only its goal's end can show.
    fn reported_hold(&self) -> Option<Hold> {
        self.hold().filter(|_| self.goal.is_none())
    }

    fn reported_failure(&self) -> Option<Failure> {
        match self.pose() {
            Some(_) => self.latest_failure.clone(),
            None if self.note.place == Place::Start => None,
            None => Some(Failure::NoAnchor.with_anchor_advice(self.cx.home)),
        }
    }
}
