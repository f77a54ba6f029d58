//! Jumps as curves.

use womper_core::protocol::{Control, Message};

use super::fleet::{EPISODE, FLEET, Fleet};
use super::localization::SKIDDING;
use crate::driving::*;
use crate::geometry::Velocity;
use crate::localization::Localization;

/// Three jumps, each by another robot.
const SHORT: &str = "GG../..../R.../G...";

fn fleet() -> Fleet {
    Fleet::smooth(FLEET, Settings::default(), BaseErrors::NONE)
}

fn pause(revision: u64, paused: bool) -> Input {
    Input::Message(Message::Control(Control { revision, paused, ..Control::default() }))
}

#[test]
fn curves_take_half_the_time_and_keep_the_lanes_distance_and_the_limits() {
    let settings = Settings::default();
    let step_by_step = Fleet::new(FLEET, &settings, BaseErrors::NONE).finish();
    let mut fleet = fleet();
    let least = DrivingTime::of(&fleet.commands, &settings);
    let (began, mut starts) = (fleet.now, 0);
    let mut before = vec![Velocity::ZERO; fleet.robots.len()];
    fleet.run_until(|fleet| {
        assert!(fleet.travelling() <= 1);
        for (robot, before) in fleet.robots.iter().zip(&mut before) {
            let Velocity { linear, angular } = robot.velocity;
            // A robot that has stood for some time may start with two ticks' worth.
            let seconds = if *before == Velocity::ZERO { 0.0401 } else { 0.0201 };
            assert!(linear.abs() <= 0.2 && (linear - before.linear).abs() <= 0.5 * seconds);
            assert!(angular.abs() <= 1.2 && (angular - before.angular).abs() <= 3.0 * seconds);
            starts += usize::from(before.linear == 0.0 && linear != 0.0);
            *before = robot.velocity;
        }
        fleet.done == fleet.commands.len()
    });
    let smooth = (fleet.now - began).as_secs_f64();
    fleet.finish();

    assert_eq!(starts, 10, "each jump is one motion");
    assert!(smooth <= step_by_step / 2.0 && (1.0..1.1).contains(&(smooth / least.smooth)));
    assert!((1.0..1.15).contains(&(step_by_step / least.step_by_step)));
    // The curve itself keeps 0.25 m, and is followed to within half the position tolerance.
    assert!(fleet.least_distance > 0.245);
}

#[test]
fn curves_slow_down_for_a_robot_that_turns_slowly() {
    let slow =
        Settings { max_angular_speed: 0.5, max_angular_acceleration: 0.6, ..Settings::default() };
    let mut fleet = Fleet::smooth(SHORT, slow, BaseErrors { delay: 0.04, ..BaseErrors::NONE });
    fleet.finish();
    assert!(fleet.least_distance > 0.245, "{}", fleet.least_distance);
}

#[test]
fn robots_that_skid_do_not_touch_under_a_camera() {
    for smooth in [false, true] {
        let settings = Settings {
            localization: Localization::Camera,
            robot_radius: 0.105,
            smooth,
            ..Settings::default()
        };
        let mut fleet = Fleet::new(SHORT, &settings, SKIDDING);
        fleet.send_itinerary();
        fleet.finish();
        assert!(fleet.least_distance > 0.21, "{}", fleet.least_distance);
    }
}

#[test]
fn an_itinerary_moves_nothing_by_itself() {
    let mut fleet = fleet();
    fleet.agent_alive = false;
    let end = fleet.now + std::time::Duration::from_secs(3);
    fleet.run_until(|fleet| {
        assert!(fleet.is_still());
        fleet.now > end
    });
}

#[test]
fn without_an_itinerary_that_fits_the_robots_go_step_by_step() {
    let plain = Fleet::new(SHORT, &Settings::default(), BaseErrors::NONE).finish();
    let settings = Settings { smooth: true, ..Settings::default() };
    let faults: [fn(&mut Fleet); 4] = [
        |fleet| fleet.itinerary.episode += 1,
        |fleet| fleet.itinerary.legs.iter_mut().for_each(|leg| leg.x += 1.0),
        |fleet| fleet.itinerary.legs.iter_mut().for_each(|leg| leg.distance = f64::NAN),
        |fleet| fleet.itinerary.legs.reverse(),
    ];
    for fault in faults {
        let mut fleet = Fleet::new(SHORT, &settings, BaseErrors::NONE);
        fault(&mut fleet);
        fleet.send_itinerary();
        assert_eq!(fleet.finish(), plain);
    }
}

#[test]
fn an_itinerary_may_come_in_mid_jump() {
    for steps in 0..6 {
        let mut fleet =
            Fleet::new(SHORT, &Settings { smooth: true, ..Settings::default() }, BaseErrors::NONE);
        fleet.run_until(|fleet| fleet.done == steps);
        fleet.run(1);
        fleet.send_itinerary();
        fleet.run_until(|fleet| fleet.in_mid_curve().is_some());
        fleet.finish();
        assert!(fleet.least_distance > 0.245);
    }
}

#[test]
fn every_hold_stops_a_curve_and_an_early_turn_and_both_go_on() {
    let switches: [fn(&mut Fleet, bool); 3] = [
        |fleet, on| fleet.tell_all(&Input::EmergencyStop(on)),
        |fleet, on| fleet.tell_all(&pause(fleet.now.as_millis() as u64, on)),
        |fleet, on| fleet.agent_alive = !on,
    ];
    for switch in switches {
        let mut fleet = Fleet::smooth(SHORT, Settings::default(), BaseErrors::NONE);
        for moment in [Fleet::turning_early, Fleet::in_mid_curve] {
            fleet.run_until(|fleet| moment(fleet).is_some());
            switch(&mut fleet, true);
            (0..21).for_each(|_| fleet.step());
            for _ in 0..200 {
                assert!(fleet.is_still());
                fleet.step();
            }
            switch(&mut fleet, false);
        }
        fleet.finish();
        assert!(fleet.least_distance > 0.245);
    }
}

#[test]
fn an_abort_ends_a_curve_and_an_early_turn() {
    let mut fleet = fleet();
    fleet.run_until(|fleet| fleet.turning_early().is_some());
    fleet.tell_all(&Input::Message(Message::Control(Control {
        ended_episodes: vec![EPISODE],
        ..Control::default()
    })));
    for _ in 0..100 {
        fleet.step();
        assert!(fleet.is_still());
    }
    assert!(fleet.failure.is_some());
}

#[test]
fn a_driver_restarted_in_mid_curve_goes_on_only_if_its_pose_is_measured() {
    for localization in [Localization::Odometry, Localization::Camera] {
        let mut fleet = Fleet::smooth(
            SHORT,
            Settings { localization, ..Settings::default() },
            BaseErrors::NONE,
        );
        fleet.run_until(|fleet| fleet.done > 5 && fleet.in_mid_curve().is_some());
        let index = fleet.in_mid_curve().unwrap();
        let robot = &mut fleet.robots[index];
        robot.driver = Driver::new(robot.settings.clone(), 1).unwrap();
        robot.base.command(Velocity::ZERO);
        fleet.send_itinerary();
        if localization == Localization::Camera {
            fleet.finish();
            assert!(fleet.least_distance > 0.235);
        } else {
            fleet.run_until(|fleet| fleet.failure.is_some());
            assert!(
                !fleet.robots[index].base.is_driven()
                    && fleet.failure.unwrap().contains("no anchor")
            );
        }
    }
}

#[test]
fn a_fault_in_an_early_turn_fails_the_robots_next_command_with_no_more_motion() {
    let mut fleet = fleet();
    fleet.run_until(|fleet| fleet.turning_early().is_some());
    let index = fleet.turning_early().unwrap();
    fleet.robots[index].is_blocked = true;
    fleet.run(1);
    fleet.run_until(|fleet| {
        assert_eq!(fleet.robots[index].velocity, Velocity::ZERO);
        fleet.failure.is_some()
    });
    assert!(fleet.failure.unwrap().contains("wheels are blocked"));
}
