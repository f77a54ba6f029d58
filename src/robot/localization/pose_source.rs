//! A source of steady poses on the board, such as a camera: its constant errors, which are learnt,
//! and the check that its poses follow this robot.

use std::collections::VecDeque;
use std::time::Duration;

use super::cross_check::{PoseCheck, PoseReading, SensorFault};
use super::dead_reckoning::DeadReckoning;
use super::reading::age;
use super::stamp_offset::{StampOffset, StampedStep, shifted};
use super::tag_mounting::TagMounting;
use super::track::{HISTORY, PoseStep, Track, Travel};
use crate::geometry::PoseInMetres;
use crate::settings::Settings;

/// Steps are learnt from if their poses are this far apart in time. A shorter step is mostly noise.
const STEP_TIME: std::ops::Range<Duration> =
    Duration::from_millis(150)..Duration::from_millis(1100);
/// A source has restarted if it was silent this long, and its stamps have shifted this many seconds.
const RESTART_SILENCE: Duration = Duration::from_secs(1);
const RESTART_SHIFT: f64 = 0.15;
const MOST_WAITING: usize = 16;
/// Less motion than this, in metres or radians, teaches nothing.
const STILL: f64 = 0.005;

/// One pose of the tag.
#[derive(Clone, Copy, Debug)]
pub(super) struct TagPose {
    pub pose: PoseInMetres,
    pub stamp: Duration,
    pub received: Duration,
}

#[derive(Debug, Default)]
pub(super) struct PoseSource {
    pub check: PoseCheck,
    pub stamp_offset: StampOffset,
    /// Relative to the parameter `tag_pose`.
    pub mounting: TagMounting,
    latest: Option<TagPose>,
    /// Where the next step to learn from begins.
    step_start: Option<TagPose>,
    /// Steps that the dead reckoning has not reached yet.
    waiting: VecDeque<StampedStep>,
    /// All that the poses have shown.
    pub travel: Travel,
}

impl PoseSource {
    pub(super) fn robot_pose(&self, tag: TagPose) -> PoseInMetres {
        tag.pose.compose(self.mounting.pose.inverse())
    }

    /// Whether `pose` is out of order, or a copy.
    pub(super) fn has_seen(&self, pose: TagPose) -> bool {
        self.latest.is_some_and(|latest| pose.stamp <= latest.stamp)
    }

    pub(super) fn observe(
        &mut self,
        pose: TagPose,
        reckoning: &DeadReckoning,
        tile_size: f64,
    ) -> Result<(), SensorFault> {
        let previous = self.latest.replace(pose).unwrap_or(pose);
        let shift = age(pose.stamp, pose.received) - age(previous.stamp, previous.received);
        if pose.received > previous.received + RESTART_SILENCE && shift.abs() > RESTART_SHIFT {
            self.stamp_offset = StampOffset::default();
        }
        self.queue_step(pose);
        let [from, to] = [previous, pose].map(|tag| self.robot_pose(tag));
        let step = PoseStep::between(from, to);
        self.travel = self.travel + Travel { metres: step.forward, radians: step.turn };
        // The robot may have gone anywhere while it was hidden.
        if pose.stamp > previous.stamp + STEP_TIME.end {
            self.check.skip_gap();
        }
        let time = self.stamp_offset.time_of(pose.stamp, pose.received);
        let imu = reckoning.imu_status();
        self.check.observe(PoseReading { step, time, track: &reckoning.track, imu, tile_size })
    }

    /// Learns from the steps that `track` has reached.
    pub(super) fn learn(&mut self, track: &Track, settings: &Settings) {
        let Some(latest) = track.latest() else { return };
        while let Some(stamped) = self.waiting.pop_front_if(|step| step.received <= latest.at) {
            let since = latest.at.saturating_sub(HISTORY);
            if track.wheels_rest_since(since, |it| it.metres.abs() + it.radians.abs(), STILL) {
                continue;
            }
            self.stamp_offset.learn(&stamped, track);
            if let Some(offset) = self.stamp_offset.known() {
                let [from, to] = stamped.stamps.map(|at| track.wheels_at(shifted(at, offset)));
                let Travel { metres, radians } = to - from;
                // A skid shows only in the turn as the base reports it.
                let radians = radians / settings.angular_scale;
                self.mounting.learn(stamped.step, Travel { metres, radians });
            }
        }
    }

    fn queue_step(&mut self, pose: TagPose) {
        let start = *self.step_start.get_or_insert(pose);
        let time = pose.stamp.saturating_sub(start.stamp);
        if time < STEP_TIME.start {
            return;
        }
        self.step_start = Some(pose);
        if time < STEP_TIME.end && self.waiting.len() < MOST_WAITING && !self.check.poses_lag() {
            let step = PoseStep::between(start.pose, pose.pose);
            let stamps = [start.stamp, pose.stamp];
            self.waiting.push_back(StampedStep { step, stamps, received: pose.received });
        }
    }
}
