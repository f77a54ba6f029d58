//! Checks each robot's reported pose against where the game needs that robot.

use itertools::Itertools;
use womper_core::protocol::RobotState;

use super::pose_errors::PoseError;
use super::{Context, Game, Stage};
use crate::setup::{RECENTRING_RADIUS, is_in_play_area};

impl Game {
    /// What the game waits for. Once it has begun, that can only be a robot that a person must put
    /// back, or bring into sight.
    pub fn hindrance(&self) -> &str {
        let error = self.pose_errors.confirmed().next().map(PoseError::text);
        error.unwrap_or(if self.has_begun() { "" } else { &self.waiting_for })
    }

    /// Call only when no robot can have gone beyond the commands that this game knows of.
    pub(super) fn act_on_pose_errors(&mut self, cx: &mut Context) {
        let mut pose_errors = std::mem::take(&mut self.pose_errors);
        pose_errors.review(|report| self.pose_error(report, cx).is_some());
        self.pose_errors = pose_errors;
        if self.is_held(cx) {
            return;
        }
        let is_camera_working = cx.robots.fresh_reports(cx.now).any(|report| report.measured);
        for error in self.pose_errors.confirmed().cloned().collect_vec() {
            match error {
                PoseError::Displaced(reason) => self.abort(reason, cx),
                // Somebody may only be standing in the way, which is no reason to end the game.
                PoseError::Unseen(_)
                    if is_camera_working && matches!(self.stage, Stage::Refereed) =>
                {
                    cx.control.pause();
                }
                PoseError::Unseen(_) => {}
            }
        }
    }

    /// While the robots stand still, a person may lift one and put it back.
    pub(super) fn is_held(&self, cx: &Context) -> bool {
        cx.robots.is_stopped(cx.now)
            || self.next_step().is_none_or(|next| !cx.control.allows(next.episode, next.last_step))
    }

    pub(super) fn pose_error(&self, report: &RobotState, cx: &Context) -> Option<PoseError> {
        let robots = &*cx.robots;
        let (name, pose) = (&report.robot, report.pose());
        let robot = robots.get(name).filter(|robot| robot.is_on_floor(cx.now))?;
        // A driver checks its own robot for as long as it has a command.
        if !self.has_robots || report.step != 0 {
            return None;
        }
        let place = match (&self.stage, &self.played, self.role_of(name, robots)) {
            (Stage::Checking { .. }, ..) => return None,
            (Stage::Placing(drive), ..) => drive.place_of(name)?,
            (_, Some((request, _)), None) => {
                let is_stranded_here = self.stranded.iter().any(|(stranded, spot)| {
                    stranded == name && robot.resting_spot() == Some(*spot)
                });
                let is_in_the_way = report.located
                    && is_in_play_area(pose, request.puzzle.size())
                    && !is_stranded_here;
                let text =
                    format!("{name} has no part in this game, but is on the board at {pose}");
                return is_in_the_way.then_some(PoseError::Displaced(text));
            }
            (Stage::PersonAnswers | Stage::RobotSenses(_) | Stage::DealtElsewhere, ..)
            | (_, None, _) => return None,
            (_, Some((_, referee)), Some(role)) => referee.place_of(role)?,
        };
        if robot.is_unseen() {
            Some(PoseError::Unseen(format!("{name} cannot be seen, and must stand at {place}")))
        } else if report.located && pose.distance_to(place) > RECENTRING_RADIUS {
            Some(PoseError::Displaced(format!("{name} was moved: it is at {pose}, not at {place}")))
        } else {
            None
        }
    }
}
