//! The live status between a game's steps: where the robots are, and what stalls the game.

use std::collections::BTreeMap;
use std::time::Duration;

use womper_core::games::grid::PoseInTiles;
use womper_core::protocol::{Activity, ActivityState, Message, RobotState, printable};

use super::frame::Frame;

/// Even an idle driver reports once a second.
const SILENT_AFTER: Duration = Duration::from_secs(3);
pub(super) const MAX_ROBOTS: usize = 64;
/// A robot stands once its reports have shown the same pose for this long.
const SETTLING_TIME: Duration = Duration::from_millis(200);

/// A driver's latest report.
#[derive(Default)]
pub(super) struct Report {
    pub state: RobotState,
    pub is_silent: bool,
    received_at: Duration,
    /// Where the robot was when it last moved by more than noise, and when that was.
    last_move: Option<(PoseInTiles, Duration)>,
}

impl Report {
    /// `None` unless the driver still reports, and knows where it is.
    pub fn pose(&self) -> Option<PoseInTiles> {
        let pose @ PoseInTiles { x, y, yaw } = self.state.pose();
        let is_finite = [x, y, yaw].iter().all(|value| value.is_finite());
        (self.state.located && !self.is_silent && is_finite).then_some(pose)
    }

    pub fn has_just_moved(&self) -> bool {
        self.last_move.is_some_and(|(_, at)| self.received_at < at + SETTLING_TIME)
    }

    fn update(&mut self, now: Duration, state: &RobotState) {
        *self = Self { state: state.clone(), is_silent: false, received_at: now, ..*self };
        let Some(pose) = self.pose() else { return };
        if self.last_move.is_none_or(|(earlier, _)| pose.differs_visibly_from(earlier)) {
            self.last_move = Some((pose, now));
        }
    }
}

/// The latest `robot_state` of each robot, and the latest `activity`.
#[derive(Default)]
pub struct LiveStatus {
    /// By the robot's own name.
    pub(super) reports: BTreeMap<String, Report>,
    pub(super) activity: Activity,
}

impl LiveStatus {
    /// Messages of other topics are ignored.
    pub fn handle_message(&mut self, now: Duration, message: &Message) {
        match message {
            Message::Activity(activity) => self.activity = activity.clone(),
            Message::RobotState(state) => {
                self.reports.entry(state.robot.clone()).or_default().update(now, state);
                if self.reports.len() > MAX_ROBOTS {
                    let oldest = self.reports.iter().min_by_key(|(_, report)| report.received_at);
                    let oldest = oldest.map(|(name, _)| name.clone());
                    self.reports.remove(&oldest.unwrap_or_default());
                }
            }
            _ => {}
        }
    }

    /// Marks the drivers that have fallen silent by `now`.
    pub fn note_silence(&mut self, now: Duration) {
        for report in self.reports.values_mut() {
            report.is_silent = now > report.received_at + SILENT_AFTER;
        }
    }

    /// `frame` with each robot where its driver says that it is, which may be off the board.
    pub fn measured(&self, frame: &Frame) -> Frame {
        let mut frame = frame.clone();
        for piece in &mut frame.robots {
            let mut own = self.reports.values().filter(|report| report.state.role == piece.name);
            piece.place = own.find_map(Report::pose).unwrap_or(piece.place);
        }
        frame
    }

    /// Why the game is stalled, if it is.
    pub fn notice(&self) -> Option<String> {
        let Activity { state, robot, reason, .. } = &self.activity;
        let robot = if robot.is_empty() { "a robot" } else { robot };
        let (word, fallback) = match state {
            ActivityState::Paused => ("paused", "paused".into()),
            ActivityState::Held => ("held", format!("{robot} is held")),
            ActivityState::NoAnswer => ("no answer", format!("{robot} does not answer")),
            _ => return None,
        };
        Some(printable(&match reason {
            _ if reason.is_empty() => fallback,
            _ if reason.contains(word) || reason.contains(&fallback) => reason.clone(),
            _ => format!("{word}: {reason}"),
        }))
    }
}
