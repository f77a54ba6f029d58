//! Finds how quickly a robot can change its rate of turn before its wheels skid.
//!
//! A skidding body lags behind its wheels, slides by some centimetres, and spins on after they
//! have stopped. Turning no harder than the floor allows cures all three.

use std::collections::VecDeque;
use std::time::Duration;

use crate::driving::Settings;
use crate::geometry::PoseInMetres;
use crate::localization::TimedPose;

/// Rates of turn are means over this long, which keeps the encoders' steps out of them.
const WINDOW: Duration = Duration::from_millis(100);
/// In a skid the body lags the wheels by this many rad/s, plus this share of their rate.
const SKID_LAG: f64 = 0.1;
const SKID_LAG_SHARE: f64 = 0.2;
/// In a skid the body also follows less than this share of the wheels' latest change in rate.
const POOR_GRIP: f64 = 0.7;
/// The share of what the body could do that is asked of it from then on.
const MARGIN: f64 = 0.8;
/// Below this many rad/s² the cause is more likely a bump than the floor.
const LEAST_ACCELERATION: f64 = 0.5;

/// Headings that are not wrapped, by the wheels and by the IMU.
#[derive(Clone, Copy, Debug)]
struct Headings {
    at: Duration,
    wheels: f64,
    body: f64,
}

#[derive(Debug, Default)]
pub(super) struct Traction {
    last: Option<(PoseInMetres, PoseInMetres)>,
    recent: VecDeque<Headings>,
}

impl Traction {
    /// Takes the odometry and the dead reckoning of one moment at which the robot is driven.
    /// Returns a lower angular acceleration if it skids.
    pub fn observe(
        &mut self,
        odometry: TimedPose,
        reckoned: PoseInMetres,
        settings: &Settings,
    ) -> Option<f64> {
        let at = odometry.at;
        let last = self.last.replace((odometry.pose, reckoned));
        let now = match last.zip(self.recent.back()) {
            Some(((wheels, body), before)) => Headings {
                at,
                wheels: before.wheels + wheels.turn_to(odometry.pose) * settings.angular_scale,
                body: before.body + body.turn_to(reckoned),
            },
            None => Headings { at, wheels: 0.0, body: 0.0 },
        };
        self.recent.retain(|old| old.at + 5 * WINDOW > at);
        self.recent.push_back(now);

        let before =
            |end: Headings| self.recent.iter().rfind(|old| old.at + WINDOW <= end.at).copied();
        let middle = before(now)?;
        let ((wheels, body), (earlier_wheels, earlier_body)) =
            (rates(middle, now), rates(before(middle)?, middle));
        let grip = (body - earlier_body) / (wheels - earlier_wheels);
        let lag = (wheels - body) * (wheels - earlier_wheels).signum();
        let is_changing = (wheels - earlier_wheels).abs() > SKID_LAG / 2.0;
        let limit = (MARGIN * grip * settings.max_angular_acceleration).max(LEAST_ACCELERATION);
        // A body that does not turn with its wheels at all points to a faulty IMU instead.
        let skids = is_changing
            && body * wheels >= 0.0
            && lag > SKID_LAG + SKID_LAG_SHARE * wheels.abs()
            && grip < POOR_GRIP;
        if skids && limit < settings.max_angular_acceleration {
            self.recent.clear();
            return Some(limit);
        }
        None
    }
}

fn rates(from: Headings, to: Headings) -> (f64, f64) {
    let seconds = (to.at - from.at).as_secs_f64();
    ((to.wheels - from.wheels) / seconds, (to.body - from.body) / seconds)
}
