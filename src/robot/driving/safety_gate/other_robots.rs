//! Where the other robots stand, and whether any is in the strip that this robot is about to sweep.

use std::collections::BTreeMap;
use std::time::Duration;

use womper_core::games::grid::{PoseInTiles, wrap_angle};
use womper_core::protocol::{FloorRobot, RobotState, printable};

use super::obstacles::ROOM_BESIDE;
use crate::driving::Settings;
use crate::driving::context::Context;
use crate::driving::segment::MotionRequest;
use crate::geometry::PoseInMetres;
use crate::localization::{MAX_UNCONFIRMED_RADIANS, MAX_UNCONFIRMED_TILES};

/// How long a robot's own report outranks the game manager's table.
const REPORT_TIMEOUT: Duration = Duration::from_secs(1);
/// How long the strip must be clear before the robot goes on. A report can be this late, and show
/// a robot where it stood before it was put in the way.
const CLEAR_TIME: Duration = Duration::from_secs(2);
/// In tiles. A robot that is reported this far from its previous pose may have been carried.
const LEAP: f64 = 0.5;

#[derive(Debug, Default)]
struct OtherRobot {
    /// `None` if nobody knows where the robot is.
    pose: Option<PoseInTiles>,
    /// Its pose before the latest leap, and when that was. Reports can overtake each other, so for a
    /// while either pose may be the true one.
    before_leap: Option<(PoseInTiles, Duration)>,
    /// When the robot's driver last reported a pose.
    reported_at: Option<Duration>,
    /// The pose in the game manager's table.
    listed_pose: Option<PoseInTiles>,
    is_off_floor: bool,
    role: String,
    /// Its pose when this robot was last idle, and its latest pose, while it has had no command.
    idle_poses: Option<[PoseInTiles; 2]>,
}

impl OtherRobot {
    fn set_pose(&mut self, pose: Option<PoseInTiles>, now: Duration) {
        if let (Some(old), Some(new)) = (std::mem::replace(&mut self.pose, pose), pose)
            && old.distance_to(new) > LEAP
        {
            self.before_leap = Some((old, now));
        }
    }

    fn possible_poses(&self, now: Duration) -> impl Iterator<Item = PoseInTiles> {
        let earlier = self.before_leap.filter(|&(_, at)| now.abs_diff(at) < CLEAR_TIME);
        self.pose.into_iter().chain(earlier.map(|(pose, _)| pose))
    }
}

#[derive(Debug, Default)]
pub(in crate::driving) struct OtherRobots {
    by_name: BTreeMap<String, OtherRobot>,
    /// The robot that was last in the way, and when.
    blocker: Option<(String, Duration)>,
}

impl OtherRobots {
    pub fn observe_report(&mut self, report: &RobotState, is_driving: bool, cx: &Context) {
        if report.robot == cx.settings.robot {
            return;
        }
        let other = self.by_name.entry(report.robot.clone()).or_default();
        other.role.clone_from(&report.role);
        let first =
            other.idle_poses.filter(|_| is_driving).map_or(report.pose(), |[first, _]| first);
        other.idle_poses = (report.located && report.step == 0).then_some([first, report.pose()]);
        if let Some(pose) = finite_pose(report.x, report.y).filter(|_| report.located) {
            other.set_pose(Some(pose), cx.now);
            other.reported_at = Some(cx.now);
        } else {
            // A driver that has lost its anchor reports a failure, and its robot still stands where
            // it stood. After a call of `anchor` there is no failure, and the robot has been moved.
            let last_seen = other.pose.filter(|_| !report.failure.is_empty());
            other.pose = other.listed_pose.or(last_seen);
            other.reported_at = None;
        }
    }

    pub fn observe_table(&mut self, table: &[FloorRobot], cx: &Context) {
        for listed in table.iter().filter(|listed| listed.name != cx.settings.robot) {
            let other = self.by_name.entry(listed.name.clone()).or_default();
            other.listed_pose = finite_pose(listed.x, listed.y);
            other.is_off_floor = !listed.on_floor;
            if other.reported_at.is_none_or(|at| cx.now.abs_diff(at) >= REPORT_TIMEOUT) {
                other.set_pose(other.listed_pose.or(other.pose), cx.now);
            }
        }
    }

    /// An idle robot that has seemed to move while this robot drove. It may have this robot's tag.
    /// The robot with the role `next_jumper` may truly have turned.
    pub fn idle_robot_that_moved(&self, next_jumper: Option<&str>) -> Option<String> {
        let has_moved = |other: &OtherRobot| {
            let Some([first, last]) = other.idle_poses else { return false };
            let has_turned = wrap_angle(last.yaw - first.yaw).abs() > MAX_UNCONFIRMED_RADIANS / 2.0;
            first.distance_to(last) > MAX_UNCONFIRMED_TILES / 2.0
                || has_turned && next_jumper != Some(&other.role)
        };
        self.by_name.iter().find(|(_, other)| has_moved(other)).map(|(name, _)| printable(name))
    }

    /// The name of the robot that this robot holds for.
    pub fn blocker(&self) -> Option<&str> {
        self.blocker.as_ref().map(|(name, _)| name.as_str())
    }

    pub fn clear(&mut self) {
        self.blocker = None;
    }

    pub fn check(&mut self, request: &MotionRequest, cx: &Context) {
        if request.velocity.linear == 0.0 {
            // A turn on the spot sweeps no floor that the robot does not cover already.
            self.clear();
        } else if let Some(name) = self.nearest_in_the_way(request, cx) {
            self.blocker = Some((printable(name), cx.now));
        } else if self.blocker.as_ref().is_some_and(|(_, at)| cx.now.abs_diff(*at) >= CLEAR_TIME) {
            self.clear();
        }
    }

    fn nearest_in_the_way(&self, request: &MotionRequest, cx: &Context) -> Option<&str> {
        let settings = &cx.settings;
        let on_floor = self.by_name.iter().filter(|(_, other)| !other.is_off_floor);
        let poses =
            on_floor.flat_map(|(name, it)| it.possible_poses(cx.now).map(move |pose| (name, pose)));
        let in_the_way = poses.filter_map(|(name, pose)| {
            let centre = PoseInMetres::from_tiles(pose, settings.tile_size);
            let distance = request.pose.distance_to(centre);
            // A robot that is too close already may take any path that leads no closer.
            let limit = least_distance(settings).min(distance - settings.position_tolerance / 4.0);
            let is_swept = request.path.iter().any(|pose| pose.distance_to(centre) < limit);
            is_swept.then_some((name.as_str(), distance))
        });
        in_the_way.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(name, _)| name)
    }
}

/// The distance to keep between two robots' centres. Lanes pass half a tile from robots that may
/// stand two tolerances off their tiles, so the margin is a share of the room that is left then.
fn least_distance(settings: &Settings) -> f64 {
    let touching = 2.0 * settings.robot_radius;
    let spare = settings.tile_size / 2.0 - touching - 2.0 * settings.position_tolerance;
    touching + (spare / 3.0).clamp(0.0, ROOM_BESIDE)
}

/// Robots count as round, so the heading is left out.
fn finite_pose(x: f64, y: f64) -> Option<PoseInTiles> {
    (x.is_finite() && y.is_finite()).then_some(PoseInTiles { x, y, yaw: 0.0 })
}
