//! What can be told of a robot's sensors besides the holds: their rates and clocks, the battery,
//! and what the cross-checks have found and learnt.

use std::time::Duration;

use womper_core::protocol::{Code, Finding, Level};

use super::Input;
use super::failure::QUEUE;
use crate::geometry::PoseInMetres;
use crate::localization::{LONGEST_DELAY, Locator, SensorFault};
use crate::sensors::{Battery, Stream};

/// Poses may be this many seconds late, since their offset is learnt.
const LARGEST_POSE_DELAY: f64 = 2.0;
/// The shares of a full charge below which the battery is an error, and a warning.
const BATTERY_EMPTY: f64 = 0.1;
const BATTERY_LOW: f64 = 0.2;
/// Smaller learnt offsets are not mentioned.
const NOTABLE_SECONDS: f64 = 0.12;
const NOTABLE_METRES: f64 = 0.01;
const NOTABLE_RADIANS: f64 = 0.03;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Sensor {
    Odometry,
    Imu,
    Scan,
    Poses,
}

impl Sensor {
    const ALL: [Self; 4] = [Self::Odometry, Self::Imu, Self::Scan, Self::Poses];

    /// Its topic, the least rate that will do, and the codes for its rate and its clock.
    fn needs(self) -> (&'static str, f64, Code, Code) {
        match self {
            Self::Odometry => ("odom", 5.0, Code::OdometrySlow, Code::OdometryClock),
            Self::Imu => ("imu", 8.0, Code::ImuSlow, Code::ImuClock),
            Self::Scan => ("scan", 3.0, Code::ScanSlow, Code::ScanClock),
            Self::Poses => ("board_pose", 1.5, Code::PoseSlow, Code::PoseClock),
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct HealthMonitor {
    streams: [Stream; Sensor::ALL.len()],
    pub battery: Battery,
    /// The latest fault of the poses, until the poses have followed the robot again.
    pub pose_finding: Option<Finding>,
    /// Why the latest motion check failed, until the next check or a call of `anchor`.
    pub check_finding: Option<Finding>,
}

impl HealthMonitor {
    pub fn observe(&mut self, now: Duration, input: &Input) {
        let (sensor, stamp) = match input {
            Input::Odometry(fix) => (Sensor::Odometry, fix.stamp),
            Input::Imu(imu) => (Sensor::Imu, imu.stamp),
            Input::Scan(scan) => (Sensor::Scan, scan.stamp),
            Input::BoardPose(pose) => (Sensor::Poses, pose.fix.stamp),
            Input::Battery(percentage) => return self.battery.observe(*percentage),
            _ => return,
        };
        self.streams[sensor as usize].observe(now, stamp);
    }

    pub fn has_heard(&self, sensor: Sensor) -> bool {
        self.streams[sensor as usize].last_heard.is_some()
    }

    pub fn findings(&self, locator: &Locator, expects_steady_poses: bool) -> Vec<Finding> {
        let timed =
            Sensor::ALL.into_iter().filter(|&it| it != Sensor::Poses || expects_steady_poses);
        let timing = timed.flat_map(|sensor| self.timing_findings(sensor)).flatten();
        let imu = locator.imu_faults().map(|fault| imu_finding(fault, locator));
        let mut findings: Vec<_> = timing.chain(self.battery_finding()).chain(imu).collect();
        findings.extend(self.check_finding.iter().chain(&self.pose_finding).cloned());
        findings.extend(learnt_offsets(locator).into_iter().flatten());
        findings.dedup_by_key(|finding| finding.code);
        findings
    }

    fn timing_findings(&self, sensor: Sensor) -> [Option<Finding>; 3] {
        let (topic, least_rate, slow, clock) = sensor.needs();
        let Stream { recent: timing, lateness, .. } = self.streams[sensor as usize];
        let slow = timing.rate().filter(|&rate| rate < least_rate).map(|rate| {
            let text = format!(
                "`{topic}` comes {rate:.1} times a second, and should come {least_rate} or more; \
                 raise its rate, or check the network"
            );
            slow.finding(Level::Warning, text)
        });
        let largest =
            if sensor == Sensor::Poses { LARGEST_POSE_DELAY } else { LONGEST_DELAY.as_secs_f64() };
        let is_odometry = sensor == Sensor::Odometry;
        let level = if is_odometry { Level::Error } else { Level::Warning };
        let age = timing.delay().filter(|age| age.abs() > largest);
        let delay = age.and_then(|age| lateness.delay(age, largest));
        let late = delay.map(|delay| {
            let code = if is_odometry { Code::OdometryLate } else { clock };
            code.finding(level, format!("`{topic}` comes {delay:.1} s late, {QUEUE}"))
        });
        // Messages may queue while the clocks are apart too.
        let offset = age.map(|age| age - delay.unwrap_or_default());
        let clock = offset.filter(|offset| offset.abs() > largest).map(|age| {
            let way = if age < 0.0 { "ahead of" } else { "behind" };
            let or_delay = if age < 0.0 { "" } else { ", or look for a delay in the network" };
            let text = format!(
                "the stamps on `{topic}` are {:.1} s {way} the driver's clock; synchronise the \
                 clocks{or_delay}",
                age.abs()
            );
            clock.finding(level, text)
        });
        [slow, late, clock]
    }

    fn battery_finding(&self) -> Option<Finding> {
        let charge = self.battery.charge().filter(|&charge| charge < BATTERY_LOW)?;
        let level = if charge < BATTERY_EMPTY { Level::Error } else { Level::Warning };
        let text = format!("the battery has {:.0}% left; charge it", 100.0 * charge);
        Some(Code::BatteryLow.finding(level, text))
    }
}

fn imu_finding(fault: SensorFault, locator: &Locator) -> Finding {
    let (level, remedy) = match locator.fatal_imu_fault() {
        Some(_) => (Level::Error, ". To do without the IMU, set `localization` to odometry"),
        None => (Level::Warning, "; the driver does without it"),
    };
    fault.code().finding(level, format!("{fault}{remedy}"))
}

fn learnt_offsets(locator: &Locator) -> [Option<Finding>; 2] {
    let offset = locator.pose_stamp_offset().filter(|offset| offset.abs() > NOTABLE_SECONDS);
    let stamps = offset.map(|offset| {
        let way = if offset > 0.0 { "early" } else { "late" };
        let text = format!(
            "the stamps on `board_pose` are {:.2} s {way}, and the driver allows for that",
            offset.abs()
        );
        Code::PoseStampOffset.finding(Level::Note, text)
    });
    let PoseInMetres { x, y, yaw } = locator.tag_pose();
    let tag = (x.hypot(y) > NOTABLE_METRES || yaw.abs() > NOTABLE_RADIANS).then(|| {
        let text = format!(
            "the tag is {:.0}° askew and {:.1} cm off centre, and the driver allows for that",
            yaw.to_degrees().abs(),
            100.0 * x.hypot(y)
        );
        Code::TagOffset.finding(Level::Note, text)
    });
    [stamps, tag]
}
