//! A diagnosis uses all that was seen before, and names each cause that still fits.

use std::collections::VecDeque;
use std::time::Duration;

use womper_core::protocol::Action::{Move, Turn};
use womper_core::protocol::{Code, Finding, Level};

use super::localization::{camera_rig, imu_rig};
use super::rig::{LEFT, Rig, START, Tampering};
use super::sensor_faults::level_of;
use crate::driving::*;
use crate::geometry::{PoseInMetres, Velocity};
use crate::localization::{Fix, ImuReading, Localization};

const SKID_STEER: BaseErrors = BaseErrors { turn_slip: 0.8, ..BaseErrors::NONE };

/// A link that passes only one reading in `share`, and queues the others.
fn queueing(share: u32) -> Tampering {
    let (mut queue, mut count) = (VecDeque::new(), 0_u32);
    Box::new(move |fix| {
        queue.push_back(fix);
        count += 1;
        queue.pop_front_if(|_| count.is_multiple_of(share))
    })
}

/// Poses that stand still, but are not of one picture.
fn another_robots_tag(mut pose: PoseInMetres) -> Tampering {
    let mut noise = 0.001;
    Box::new(move |fix| {
        noise = -noise;
        pose = pose.ahead(noise);
        Some(Fix { pose, ..fix })
    })
}

#[test]
fn a_recording_whose_odometry_queues_has_only_its_delay_named() {
    for clock_offset in [0, 100].map(Duration::from_secs) {
        let settings = Settings { localization: Localization::Imu, ..Settings::default() };
        let mut observer = SensorObserver::new(settings);
        let mut base = LoopbackBase::new(START, BaseErrors::NONE, 0).unwrap();
        let (mut queue, mut findings) = (VecDeque::new(), Vec::<Finding>::new());
        let period = Duration::from_millis(50);
        for tick in 0..800_u32 {
            let now = Duration::from_secs(1000) + tick * period;
            let velocity = match tick / 40 % 4 {
                _ if tick < 100 => Velocity::ZERO,
                0 => Velocity { linear: 0.2, angular: 0.0 },
                1 => Velocity { linear: 0.0, angular: 1.0 },
                2 => Velocity { linear: 0.0, angular: -1.0 },
                _ => Velocity::ZERO,
            };
            let reading = base.advance(period, now - clock_offset);
            base.command(velocity);
            observer.observe(now, Observation::Velocity(velocity));
            let imu = ImuReading { stamp: now, yaw: None, rate: Some(reading.gyro_rate) };
            observer.observe(now, Observation::Sensor(Input::Imu(imu)));
            queue.push_back(reading.fix);
            // The delay grows to 4.5 s, and then the queue drains.
            let passed = if (200..380).contains(&tick) { tick % 2 } else { 3 };
            for fix in (0..passed).map_while(|_| queue.pop_front()) {
                observer.observe(now, Observation::Sensor(Input::Odometry(fix)));
                findings.extend(observer.findings());
            }
        }
        findings.retain(|it| clock_offset.is_zero() || it.code != Code::OdometryClock as u16);
        for finding in &findings {
            assert_eq!(finding.code, Code::OdometryLate as u16, "{finding:?}");
        }
        assert!(findings.iter().any(|it| it.text.contains("comes 4.5 s late")));
    }
}

#[test]
fn a_driver_whose_odometry_queues_blames_neither_the_wheels_nor_the_imu() {
    for (action, amount) in [(Move, 3.0), (Turn, 2.0 * LEFT)] {
        let mut rig = imu_rig(true);
        rig.run(4.0);
        rig.odometry = queueing(4);
        rig.run(1.0);
        rig.send(action, amount);
        let reason = rig.await_result().reason;
        assert!(reason.contains("late") && !reason.contains("blocked"), "{reason}");
        rig.run(4.0);
        let findings = rig.driver.health().findings;
        assert!(findings.iter().all(|it| it.code == Code::OdometryLate as u16), "{findings:?}");
        assert_eq!(level_of(&rig, Code::OdometryLate), Some(Level::Error));
    }
}

#[test]
fn blocked_wheels_are_still_named_after_a_delay_has_passed_or_under_old_stamps() {
    let mut rig = Rig::new();
    rig.odometry = queueing(4);
    rig.run(2.0);
    rig.odometry = Box::new(Some);
    rig.run(3.0);
    rig.motors = |_| Velocity::ZERO;
    rig.send(Move, 1.0);
    rig.expect_failure("the wheels are blocked");

    let mut rig = Rig::new();
    rig.odometry = Box::new(|fix| Some(Fix { stamp: fix.stamp - Duration::from_secs(2), ..fix }));
    rig.restart_driver();
    rig.motors = |_| Velocity::ZERO;
    rig.send(Move, 1.0);
    let reason = rig.await_result().reason;
    assert!(["network", "clock", "blocked"].iter().all(|it| reason.contains(it)), "{reason}");
}

/// cra-ros-pkg/robot_localization, test2.bag
#[test]
fn skid_steering_is_named_and_its_remedy_works() {
    for (has_imu, has_camera) in [(true, false), (false, true), (true, true)] {
        let rig_with = |angular_scale| {
            let mut rig =
                Rig::with(Settings { angular_scale, ..Settings::default() }, SKID_STEER, 0);
            rig.sensors.imu = Box::new(move |imu| has_imu.then_some(imu));
            rig.sensors.camera = Box::new(move |fix| has_camera.then_some(fix));
            rig.run(4.0);
            rig
        };
        let mut rig = rig_with(1.0);
        rig.send(Turn, LEFT);
        let reason = rig.await_result().reason;
        assert!(reason.contains("skid steering, multiply `angular_scale` by 0."), "{reason}");

        rig_with(0.2).wander(12, |rig, _| rig.expect_on_target());
    }
}

/// kobuki-base/kobuki_ros#56
#[test]
fn a_battery_that_counts_to_a_hundred_is_low_to_the_end() {
    let mut rig = Rig::new();
    for percentage in [9.0, 2.0, 1.4, 1.0, 0.5, 0.0] {
        rig.input(Input::Battery(percentage));
        assert_eq!(level_of(&rig, Code::BatteryLow), Some(Level::Error), "{percentage}");
    }
}

#[test]
fn a_faulty_part_of_the_imu_has_no_vote_on_a_wrong_tag() {
    for has_gyro in [true, false] {
        let mut rig = camera_rig(BaseErrors::NONE, 0);
        rig.sensors.imu = Box::new(move |imu| {
            Some(ImuReading { yaw: Some(1.0), rate: imu.rate.filter(|_| has_gyro), ..imu })
        });
        rig.run(4.0);
        rig.perform(Turn, LEFT);
        rig.sensors.camera = another_robots_tag(rig.base.true_pose());
        rig.run(1.0);
        rig.send(Turn, LEFT);
        rig.expect_failure("another robot's tag");
    }
}

#[test]
fn a_sound_imu_that_stops_with_the_poses_shows_a_robot_that_is_stuck() {
    let mut rig = camera_rig(BaseErrors::NONE, 0);
    rig.sensors.imu = Box::new(|imu| Some(ImuReading { yaw: Some(1.0), rate: Some(0.0), ..imu }));
    rig.sensors.camera = another_robots_tag(START);
    rig.run(4.0);
    rig.send(Turn, LEFT);
    rig.expect_failure("stuck or lifted");
}
