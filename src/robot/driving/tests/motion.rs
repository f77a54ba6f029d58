//! How well the robot moves.

use womper_core::protocol::Action::{Move, Turn};

use super::rig::{LEFT, Rig};
use crate::driving::*;
use crate::geometry::{PoseInMetres, Velocity};
use crate::localization::Fix;

const OWN_LIMITS: BaseErrors = BaseErrors {
    delay: 0.02,
    linear_acceleration: 1.0,
    angular_acceleration: 4.0,
    ..BaseErrors::NONE
};

fn rig(flaws: BaseErrors, seed: u64) -> Rig {
    Rig::with(Settings::default(), flaws, seed)
}

#[test]
fn every_stop_is_on_target_and_takes_at_most_1_3_times_the_least_time() {
    for flaws in [BaseErrors::default(), OWN_LIMITS, BaseErrors { delay: 0.06, ..OWN_LIMITS }] {
        rig(flaws, 1).wander(200, |rig, seconds| {
            rig.expect_on_target();
            let (settings, command) = (&rig.settings, &rig.last);
            let least = settings.linear().min_seconds(command.distance * settings.tile_size)
                + settings.angular().min_seconds(command.angle);
            assert!(seconds <= 1.3 * least, "{seconds} s against {least} s: {command:?} {flaws:?}");
        });
    }
}

#[test]
fn the_least_time_is_that_of_a_trapezoid_or_a_triangle() {
    let axis = Settings::default().linear();
    assert!((axis.min_seconds(0.5) - 2.9).abs() < 1e-9);
    assert!((axis.min_seconds(-0.02) - 0.4).abs() < 1e-9);
}

#[test]
fn speeds_and_accelerations_stay_within_their_limits() {
    let mut rig = rig(BaseErrors { noise: 0.002, ..OWN_LIMITS }, 2);
    rig.wander(40, |_, _| {});
    let (linear, angular) = (rig.settings.linear(), rig.settings.angular());
    for [(t0, v0), (t1, v1)] in rig.velocities.array_windows() {
        let seconds = (*t1 - *t0).as_secs_f64() + 1e-9;
        assert!(v1.linear.abs() <= linear.speed && v1.angular.abs() <= angular.speed);
        assert!((v1.linear - v0.linear).abs() <= linear.acceleration * seconds, "at {t1:?}");
        assert!((v1.angular - v0.angular).abs() <= angular.acceleration * seconds, "at {t1:?}");
    }
}

#[test]
fn noise_delay_and_sluggish_bases_cost_time_but_not_accuracy() {
    let sluggish =
        BaseErrors { linear_acceleration: 0.25, angular_acceleration: 1.5, ..OWN_LIMITS };
    let all = [
        BaseErrors { noise: 0.003, ..OWN_LIMITS },
        BaseErrors { delay: 0.25, ..OWN_LIMITS },
        sluggish,
    ];
    for (flaws, seed) in all.into_iter().flat_map(|flaws| (0..5).map(move |seed| (flaws, seed))) {
        let mut rig = rig(flaws, seed);
        // The first reading makes the anchor, so its noise would turn the whole board.
        rig.odometry = Box::new(|fix| Some(Fix { pose: PoseInMetres::default(), ..fix }));
        rig.run(0.1);
        rig.perform(Turn, 0.0);
        rig.odometry = Box::new(Some);
        rig.wander(60, |rig, _| rig.expect_on_target());
    }
}

#[test]
fn a_third_of_all_messages_may_be_lost() {
    for seed in 0..10 {
        let mut rig = rig(OWN_LIMITS, seed);
        rig.loss = 0.33;
        rig.wander(60, |rig, _| rig.expect_on_target());
    }
}

#[test]
fn fast_limits_slow_loops_and_large_tiles_work_too() {
    let fast = Settings {
        max_linear_speed: 1.0,
        max_linear_acceleration: 4.0,
        max_angular_speed: 6.0,
        max_angular_acceleration: 20.0,
        ..Settings::default()
    };
    let slow_loop = Settings { control_rate: 10.0, ..Settings::default() };
    for settings in [fast, slow_loop, Settings { tile_size: 1.0, ..Settings::default() }] {
        Rig::with(settings, BaseErrors::default(), 3).wander(60, |rig, _| rig.expect_on_target());
    }
}

#[test]
fn a_base_that_pulls_to_one_side_holds_its_line() {
    let mut rig = Rig::new();
    rig.motors = |v| Velocity { linear: 0.9 * v.linear, angular: v.angular + 0.4 * v.linear };
    rig.send(Move, 3.0);
    for _ in 0..1000 {
        rig.step();
        assert!(rig.base.true_pose().x.abs() < 0.01);
    }
    rig.expect_success();
    rig.expect_on_target();
}

#[test]
fn motors_that_ignore_tiny_speeds_still_arrive() {
    let mut rig = Rig::new();
    rig.motors =
        |v| if v.linear.abs() < 0.015 && v.angular.abs() < 0.08 { Velocity::ZERO } else { v };
    rig.wander(30, |rig, _| rig.expect_on_target());
}

#[test]
fn a_negative_distance_backs_up() {
    let mut rig = Rig::new();
    rig.motors = |v| Velocity { angular: v.angular + 0.4 * v.linear, ..v };
    rig.perform(Move, -2.0);
    rig.expect_on_target();
    assert!(rig.velocities.iter().all(|(_, v)| v.linear <= 0.0));
}

#[test]
fn a_half_turn_goes_the_way_that_it_was_told() {
    for angle in [2.0 * LEFT, -2.0 * LEFT, 3.0 * LEFT] {
        let mut rig = Rig::new();
        rig.perform(Turn, angle);
        rig.expect_on_target();
        assert!(rig.velocities.iter().all(|(_, v)| v.angular * angle >= 0.0));
    }
}

#[test]
fn a_sideways_miss_at_the_end_of_a_move_is_mended() {
    let mut rig = Rig::mid_move();
    rig.run(1.7);
    let aside = PoseInMetres::new(0.0, 0.04, 0.0);
    rig.odometry = Box::new(move |fix| Some(Fix { pose: aside.compose(fix.pose), ..fix }));
    rig.expect_success();
    let place = rig.driver.pose().unwrap();
    assert!(place.x.hypot(place.y - 1.0) < 0.02, "{place:?}");
    assert!((rig.base.true_pose().x - 0.04).abs() < 0.01);
}

#[test]
fn the_same_seed_gives_the_same_slip_and_noise() {
    let end = |seed| {
        let mut rig = rig(BaseErrors { slip: 0.05, noise: 0.002, ..OWN_LIMITS }, seed);
        rig.perform(Move, 1.0);
        rig.base.true_pose()
    };
    assert_eq!(end(7), end(7));
    assert_ne!(end(7), end(8));
}

#[test]
fn settings_that_cannot_work_are_refused_by_name() {
    let error = |settings| Driver::new(settings, 1).unwrap_err().to_string();
    let default = Settings::default;
    assert!(
        error(Settings { max_linear_speed: f64::NAN, ..default() }).contains("max_linear_speed")
    );
    assert!(error(Settings { tile_size: 0.2, ..default() }).contains("fit on a tile"));
    let cramped = error(Settings { robot: "red".into(), robot_radius: 0.171, ..default() });
    assert!(cramped.contains("at least 0.72 m for robots to pass in the lanes"), "{cramped}");
}
