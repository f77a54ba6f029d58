//! Other robots in the way, known from their reports and from the game manager's table.

use womper_core::protocol::Action::{Move, Turn};
use womper_core::protocol::{FloorRobot, FloorState, Message, RobotState};

use super::fleet::{FLEET, Fleet};
use super::rig::{LEFT, Rig};
use crate::driving::*;
use crate::geometry::{PoseInMetres, Velocity};
use crate::localization::Localization;

fn report(x: f64, y: f64) -> RobotState {
    RobotState { robot: "bo".into(), located: true, x, y, ..RobotState::default() }
}

fn bo_at(x: f64, y: f64) -> Message {
    Message::RobotState(report(x, y))
}

fn table(x: f64, y: f64, on_floor: bool) -> Message {
    let bo = FloorRobot { name: "bo".into(), on_floor, x, y, ..FloorRobot::default() };
    Message::FloorState(FloorState { robots: vec![bo], ..FloorState::default() })
}

/// Repeats `messages` four times a second.
fn run_hearing(rig: &mut Rig, seconds: u32, messages: &[Message]) {
    for _ in 0..4 * seconds {
        messages.iter().for_each(|message| rig.hear(message.clone()));
        rig.run(0.25);
    }
}

/// Whether a move of three tiles north is held while `messages` are repeated.
fn is_held_by(messages: &[Message]) -> bool {
    let mut rig = Rig::new();
    rig.send(Move, 3.0);
    run_hearing(&mut rig, 10, messages);
    let is_held = rig.driver.hold() == Some(Hold::RobotInTheWay("bo".into()));
    assert_ne!(is_held, rig.results.iter().any(|result| result.ok));
    is_held
}

#[test]
fn a_robot_in_the_way_is_named_and_never_touched_at_any_speed() {
    for (speed, acceleration, tiles) in [(0.2, 0.5, 3.0), (0.2, 0.5, -3.0), (2.0, 2.0, 15.0)] {
        let settings = Settings {
            max_linear_speed: speed,
            max_linear_acceleration: acceleration,
            base_latency: 0.1,
            ..Settings::default()
        };
        let mut rig = Rig::with(settings, BaseErrors { delay: 0.1, ..BaseErrors::NONE }, 0);
        let y = tiles * 2.0 / 3.0;
        rig.send(Move, tiles);
        // Far longer than the time allowance.
        run_hearing(&mut rig, 40, &[bo_at(0.3, y)]);
        assert_eq!(rig.driver.hold().unwrap().to_string(), "the robot bo is in the way");
        assert_eq!(rig.velocity(), Velocity::ZERO);
        assert!((0.3..y.abs() * 0.5 - 0.2).contains(&rig.base.true_pose().y.abs()));

        rig.hear(bo_at(1.0, y));
        rig.expect_success();
        rig.expect_on_target();
    }
}

#[test]
fn an_older_report_that_comes_late_does_not_hide_a_robot_that_was_put_in_the_way() {
    let mut rig = Rig::new();
    [bo_at(3.0, 3.0), bo_at(0.0, 0.5), bo_at(3.0, 3.0)].into_iter().for_each(|it| rig.hear(it));
    rig.send(Move, 1.0);
    rig.run(1.5);
    assert!(rig.base.true_pose().y < 0.05 && rig.driver.hold().is_some());
}

#[test]
fn a_robot_beside_the_lane_or_beyond_the_move_and_the_robots_own_report_hold_nothing() {
    assert!(is_held_by(&[bo_at(0.39, 2.0)]));
    assert!(!is_held_by(&[bo_at(0.45, 2.0)]));
    assert!(!is_held_by(&[bo_at(0.0, 3.5)]));
    assert!(!is_held_by(&[Message::RobotState(RobotState {
        robot: "robot".into(),
        driver_id: 1,
        ..report(0.0, 2.0)
    })]));
}

#[test]
fn a_robot_that_stands_too_close_may_turn_and_drive_away_but_no_closer() {
    let mut rig = Rig::new();
    rig.hear(bo_at(0.0, 0.35));
    rig.perform(Turn, LEFT);
    rig.perform(Move, 1.0);

    assert!(!is_held_by(&[bo_at(0.0, -0.35)]));
    assert!(is_held_by(&[bo_at(0.0, 0.35)]));
}

#[test]
fn a_fresh_report_outranks_the_table_unless_the_robot_is_off_the_floor() {
    let unlocated = Message::RobotState(RobotState { located: false, ..report(2.0, 2.0) });
    assert!(is_held_by(&[table(0.0, 2.0, true)]));
    assert!(is_held_by(&[table(0.0, 2.0, true), unlocated]));
    assert!(is_held_by(&[table(0.0, 2.0, true), bo_at(f64::NAN, 2.0)]));
    assert!(is_held_by(&[bo_at(0.0, 2.0), table(2.0, 2.0, true)]));
    assert!(!is_held_by(&[bo_at(2.0, 2.0), table(0.0, 2.0, true)]));
    assert!(!is_held_by(&[table(0.0, 2.0, false), bo_at(0.0, 2.0)]));
}

#[test]
fn a_silent_or_lost_robot_stays_where_it_was_last_seen_until_there_is_news() {
    let unlocated = |failure: &str| {
        let failure = failure.into();
        Message::RobotState(RobotState { located: false, failure, ..report(0.0, 0.0) })
    };
    for (meanwhile, news) in
        [(vec![], table(2.0, 2.0, true)), (vec![unlocated("no anchor")], unlocated(""))]
    {
        let mut rig = Rig::new();
        rig.hear(bo_at(0.0, 2.0));
        rig.send(Move, 3.0);
        run_hearing(&mut rig, 20, &meanwhile);
        assert_eq!(rig.driver.hold(), Some(Hold::RobotInTheWay("bo".into())));
        rig.hear(news);
        rig.expect_success();
    }
}

#[test]
fn a_late_report_neither_frees_a_blocked_way_nor_fails_a_command() {
    let mut rig = Rig::new();
    rig.hear(bo_at(0.0, 0.45));
    rig.send(Move, 3.0);
    rig.run(0.5);
    rig.hear(bo_at(2.0, 2.0));
    rig.run(1.9);
    rig.hear(bo_at(0.0, 0.45));
    rig.run(3.0);
    assert!(!rig.has_moved());

    for _ in 0..8 {
        run_hearing(&mut rig, 3, &[bo_at(2.0, 2.0)]);
        rig.hear(bo_at(0.0, rig.driver.pose().unwrap().y + 0.6));
        rig.run(0.25);
    }
    rig.hear(bo_at(2.0, 2.0));
    rig.expect_success();
}

#[test]
fn no_robot_holds_in_a_game_on_the_smallest_tiles_under_a_camera() {
    for smooth in [false, true] {
        let localization = Localization::Camera;
        let settings = Settings { tile_size: 0.44, localization, smooth, ..Settings::default() };
        let mut fleet = Fleet::new(FLEET, &settings, BaseErrors::NONE);
        fleet.send_itinerary();
        fleet.run_until(|fleet| {
            assert!(!fleet.holds_for_a_robot(), "step {}", fleet.done + 1);
            fleet.done == fleet.commands.len()
        });
    }
}

#[test]
fn a_robot_that_is_put_on_a_curve_holds_the_jump() {
    let mut fleet = Fleet::smooth(FLEET, Settings::default(), BaseErrors::NONE);
    let along = fleet.commands.iter().find(|command| command.distance >= 2.0).unwrap();
    let in_lane = PoseInMetres::from_tiles(along.pose_after(), 0.5).ahead(-0.5);
    let at = in_lane.in_tiles(0.5);
    fleet.tell_all(&Input::Message(Message::RobotState(report(at.x, at.y))));
    fleet.run(15);
    assert!(fleet.holds_for_a_robot());
    assert!(fleet.robots.iter().all(|robot| robot.base.true_pose().distance_to(in_lane) > 0.2));
    fleet.tell_all(&Input::Message(Message::RobotState(report(-1.0, -1.0))));
    fleet.run_until(|fleet| fleet.done > 6);
}
