//! Shots, grabs and the finish.

use womper_core::protocol::Action::{Finish, Grab, Shoot, Turn};

use super::rig::{LEFT, Rig};
use crate::driving::*;

fn armed(ready: bool) -> Rig {
    let mut rig = Rig::new();
    rig.input(Input::Hook { action: Shoot, ready });
    rig
}

#[test]
fn actions_without_a_hook_succeed_in_place() {
    let mut rig = Rig::new();
    for action in [Shoot, Grab, Finish] {
        rig.perform(action, 0.0);
    }
    assert!(!rig.has_moved() && rig.hook_calls.is_empty());
}

#[test]
fn a_shot_is_fired_once_however_often_it_is_repeated() {
    let mut rig = armed(true);
    rig.send(Shoot, 0.0);
    rig.run(3.0);
    assert!(rig.results.iter().all(|result| result.running));
    rig.input(Input::HookAnswered(rig.hook_calls[0], Ok(())));
    rig.run(3.0);
    rig.expect_success();
    assert_eq!(rig.hook_calls.len(), 1);
}

#[test]
fn a_shot_is_not_fired_again_by_a_driver_restarted_at_any_moment() {
    for hundredths in 0..50 {
        let mut rig = armed(true);
        rig.send(Shoot, 0.0);
        rig.run(f64::from(hundredths) / 100.0);
        rig.restart_driver();
        rig.input(Input::Hook { action: Shoot, ready: true });
        rig.run(3.0);
        assert!(rig.hook_calls.len() <= 1);
    }
}

#[test]
fn a_hook_that_is_missing_silent_or_refuses_fails_the_command() {
    let mut rig = armed(false);
    rig.send(Shoot, 0.0);
    rig.expect_failure("not available");
    assert!(rig.hook_calls.is_empty());

    let mut rig = armed(true);
    rig.send(Shoot, 0.0);
    rig.expect_failure("did not answer");
    rig.new_episode(2);
    rig.send(Shoot, 0.0);
    rig.run(1.0);
    rig.input(Input::HookAnswered(rig.hook_calls[0], Ok(())));
    rig.input(Input::HookAnswered(rig.hook_calls[1], Err("jammed\0".into())));
    rig.expect_failure("the shoot service failed: jammed\\u{0}");
}

#[test]
fn a_shot_waits_for_its_heading_and_for_an_emergency_stop() {
    let mut rig = armed(true);
    rig.perform(Turn, LEFT);
    rig.new_episode(2);
    rig.input(Input::EmergencyStop(true));
    rig.send(Shoot, 0.0);
    rig.run(30.0);
    assert!(rig.hook_calls.is_empty());
    rig.input(Input::EmergencyStop(false));
    while rig.hook_calls.is_empty() {
        rig.step();
    }
    rig.expect_on_target();
}
