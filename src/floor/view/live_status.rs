//! The live status between a game's steps: where the robots are, and what stalls the game.

use std::collections::BTreeMap;
use std::time::Duration;

use womper_core::games::grid::PoseInTiles;
use womper_core::protocol::{Activity, ActivityState, Message, RobotState, printable};

use super::frame::Frame;

/// A driver reports several times a second.
const SILENT_AFTER: Duration = Duration::from_secs(3);
const MAX_ROBOTS: usize = 64;

/// The latest `robot_state` of each robot, and the latest `activity`.
#[derive(Default)]
pub struct LiveStatus {
    /// By the robot's own name, with the time when the report came.
    robots: BTreeMap<String, (RobotState, Duration)>,
    activity: Activity,
}

impl LiveStatus {
    /// Messages of other topics are ignored.
    pub fn handle_message(&mut self, now: Duration, message: &Message) {
        match message {
            Message::Activity(activity) => self.activity = activity.clone(),
            Message::RobotState(state) => {
                self.robots.insert(state.robot.clone(), (state.clone(), now));
                if self.robots.len() > MAX_ROBOTS {
                    let oldest =
                        self.robots.iter().min_by_key(|(_, (_, received_at))| *received_at);
                    let oldest = oldest.map(|(name, _)| name.clone());
                    self.robots.remove(&oldest.unwrap_or_default());
                }
            }
            _ => {}
        }
    }

    pub fn activity(&self) -> ActivityState {
        self.activity.state
    }

    /// Each robot's latest report, and whether it has been silent since for too long.
    pub(super) fn robots(&self, now: Duration) -> impl Iterator<Item = (&RobotState, bool)> {
        self.robots
            .values()
            .map(move |(state, received_at)| (state, now > *received_at + SILENT_AFTER))
    }

    /// The robots that still report and know where they are.
    pub(super) fn poses(&self, now: Duration) -> impl Iterator<Item = (&RobotState, PoseInTiles)> {
        self.robots(now).filter_map(|(state, is_silent)| {
            let RobotState { x, y, yaw, located, .. } = *state;
            let is_known = located && !is_silent && [x, y, yaw].iter().all(|v| v.is_finite());
            is_known.then_some((state, PoseInTiles { x, y, yaw }))
        })
    }

    /// `frame` with each robot where its driver says that it is, which may be off the board.
    pub fn measured(&self, now: Duration, frame: &Frame) -> Frame {
        let mut frame = frame.clone();
        for piece in &mut frame.robots {
            let found = self.poses(now).find(|(state, _)| state.role == piece.name);
            piece.place = found.map_or(piece.place, |(_, pose)| pose);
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
