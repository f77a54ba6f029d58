//! How things stand between a game's steps: where the robots really are, and what holds the game up.

use std::collections::BTreeMap;
use std::time::Duration;

use super::frame::Frame;
use crate::games::grid::PoseInTiles;
use crate::protocol::{Activity, ActivityState, Message, RobotState, printable};

/// A driver reports several times a second.
const SILENT_AFTER: Duration = Duration::from_secs(3);
const MAX_ROBOTS: usize = 64;

/// The latest `robot_state` of each robot, and the latest `activity`.
#[derive(Default)]
pub(crate) struct Present {
    /// By the robot's own name, with the time when it was heard.
    robots: BTreeMap<String, (RobotState, Duration)>,
    activity: Activity,
}

impl Present {
    /// Messages of other topics are ignored.
    pub(crate) fn hear(&mut self, now: Duration, message: &Message) {
        match message {
            Message::Activity(activity) => self.activity = activity.clone(),
            Message::RobotState(state) => {
                self.robots.insert(state.robot.clone(), (state.clone(), now));
                if self.robots.len() > MAX_ROBOTS {
                    let oldest = self.robots.iter().min_by_key(|(_, (_, heard_at))| *heard_at);
                    let oldest = oldest.map(|(name, _)| name.clone());
                    self.robots.remove(&oldest.unwrap_or_default());
                }
            }
            _ => {}
        }
    }

    pub(crate) fn activity(&self) -> ActivityState {
        self.activity.state
    }

    /// Each robot's latest report, and whether it has been silent since for too long.
    pub(super) fn robots(&self, now: Duration) -> impl Iterator<Item = (&RobotState, bool)> {
        self.robots.values().map(move |(state, heard_at)| (state, now > *heard_at + SILENT_AFTER))
    }

    /// The robots that are heard now and know where they are.
    pub(super) fn poses(&self, now: Duration) -> impl Iterator<Item = (&RobotState, PoseInTiles)> {
        self.robots(now).filter_map(|(state, is_silent)| {
            let RobotState { x, y, yaw, located, .. } = *state;
            let is_known = located && !is_silent && [x, y, yaw].iter().all(|v| v.is_finite());
            is_known.then_some((state, PoseInTiles { x, y, yaw }))
        })
    }

    /// `frame` with each robot where its driver says that it is, which may be off the board.
    pub(crate) fn measured(&self, now: Duration, frame: &Frame) -> Frame {
        let mut frame = frame.clone();
        for piece in &mut frame.robots {
            let found = self.poses(now).find(|(state, _)| state.role == piece.name);
            piece.place = found.map_or(piece.place, |(_, pose)| pose);
        }
        frame
    }

    /// Why the game does not move on, if it does not.
    pub(crate) fn notice(&self) -> Option<String> {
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
