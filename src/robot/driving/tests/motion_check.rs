//! The check before a game.

use womper_core::protocol::Action::Move;

use super::localization::{camera_rig, imu_rig};
use super::rig::{Rig, START};
use super::sensor_faults::mount_tag;
use crate::driving::*;
use crate::geometry::{PoseInMetres, Velocity};

/// Runs a check, in which the robot must stay inside its tile.
fn check(rig: &mut Rig) -> Result<String, String> {
    rig.input(Input::CheckMotion);
    for _ in 0..6000 {
        if let Some(outcome) = rig.checks.pop() {
            assert!(!rig.base.is_driven());
            return outcome;
        }
        rig.step();
        assert!(rig.base.true_pose().distance_to(START) < 0.1);
    }
    panic!("the check does not end: {:?}", rig.driver.hold());
}

fn measured(rig: &Rig) -> Settings {
    Settings::from_lines(&rig.driver.health().measured).unwrap()
}

#[test]
fn with_a_camera_it_measures_the_scales_the_latency_and_the_tag() {
    let flaws = BaseErrors { wheel_scale_error: 0.08, delay: 0.12, ..BaseErrors::NONE };
    let mut rig = camera_rig(flaws, 1);
    mount_tag(&mut rig, PoseInMetres::new(0.0, 0.0, 0.14));

    check(&mut rig).unwrap();

    let Settings { linear_scale, angular_scale, base_latency, tag_pose, .. } = measured(&rig);
    assert!(
        (linear_scale - 1.08).abs() < 0.03 && (angular_scale - 1.08).abs() < 0.02,
        "{linear_scale} {angular_scale}"
    );
    assert!(
        (base_latency - 0.12).abs() < 0.025 && (tag_pose[2] - 0.14).abs() < 0.04,
        "{base_latency} {tag_pose:?}"
    );
    assert!(rig.base.true_pose().distance_to(START) < 0.01);
    rig.wander(5, |rig, _| rig.expect_on_target());
}

#[test]
fn it_says_what_it_had_no_sensor_for() {
    let mut rig = imu_rig(false);
    check(&mut rig).unwrap();
    assert!((measured(&rig).angular_scale - 0.86).abs() < 0.02);
    let unchecked = rig.driver.health().unchecked.join("; ");
    assert!(unchecked.contains("need a camera") && !unchecked.contains("`angular_scale`"));
}

#[test]
fn it_names_a_base_that_turns_the_wrong_way_and_a_tag_that_is_backwards() {
    let mut rig = Rig::new();
    rig.motors = |velocity| Velocity { angular: -velocity.angular, ..velocity };
    assert!(check(&mut rig).unwrap_err().contains("turns the wrong way"));

    let mut rig = camera_rig(BaseErrors::NONE, 0);
    mount_tag(&mut rig, PoseInMetres::new(0.0, 0.0, 3.1));
    assert!(check(&mut rig).unwrap_err().contains("mounted backwards"));
}

#[test]
fn a_stop_or_a_game_ends_it_for_good_and_neither_lets_it_begin() {
    let mut rig = Rig::new();
    rig.input(Input::CheckMotion);
    rig.run(1.2);
    assert!(rig.base.is_driven() && rig.driver.health().checking);
    rig.input(Input::EmergencyStop(true));
    assert!(
        !rig.base.is_driven() && rig.checks.pop().unwrap().unwrap_err().contains("emergency stop")
    );
    assert!(check(&mut rig).unwrap_err().contains("emergency stop"));
    rig.input(Input::EmergencyStop(false));
    rig.velocities.clear();
    rig.run(5.0);
    assert!(!rig.has_moved());
    // The robot was left askew, so no game may take it to be on its start.
    rig.send(Move, 1.0);
    rig.expect_failure("the motion check ended");
    assert!(!rig.has_moved());

    let mut rig = Rig::new();
    rig.input(Input::CheckMotion);
    rig.send(Move, 1.0);
    assert!(rig.checks.pop().unwrap().unwrap_err().contains("a game has begun"));
    assert!(check(&mut rig).unwrap_err().contains("under way"));
    rig.expect_success();
}
