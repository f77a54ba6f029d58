//! Where a failure tells a person to put the robot.

use womper_core::protocol::Action::Move;
use womper_core::protocol::{FloorRobot, FloorState, Message};

use super::rig::{LEFT, Rig};
use crate::driving::*;

/// A rig that has made the first move of a game, from tile (2, 1) facing west.
fn after_a_move() -> Rig {
    let mut rig = Rig::new();
    rig.last.x = 2.0;
    rig.last.y = 1.0;
    rig.last.yaw = 2.0 * LEFT;
    rig.perform(Move, 1.0);
    rig
}

/// Restarts the driver with its stored note, after `edit` has changed the file's fields.
fn restart(rig: &mut Rig, edit: impl FnOnce(&mut serde_json::Map<String, serde_json::Value>)) {
    let mut file = serde_json::to_value(rig.note.unwrap()).unwrap();
    edit(file.as_object_mut().unwrap());
    rig.restart_driver();
    rig.input(Input::Restore(serde_json::from_value(file).unwrap()));
    rig.run(1.2);
}

fn reported_failure(rig: &Rig) -> String {
    rig.driver.state().failure
}

#[test]
fn a_restarted_driver_names_the_start_of_its_game() {
    let mut rig = after_a_move();
    restart(&mut rig, |_| {});
    let advice = "put the robot on tile (2, 1), facing west, call `anchor`, and begin a new game";
    assert!(reported_failure(&rig).ends_with(advice));
    // The second command is refused because its game has failed.
    for _ in 0..2 {
        rig.send(Move, 1.0);
        rig.expect_failure(advice);
    }
}

#[test]
fn a_note_in_the_released_format_opens_and_leaves_the_wumpus_robot_its_usual_start() {
    let mut rig = after_a_move();
    restart(&mut rig, |file| assert!(file.remove("game_start").is_some()));
    let failure = reported_failure(&rig);
    assert!(failure.contains("no anchor") && failure.contains("tile (0, 0), facing north"));
}

#[test]
fn a_set_up_drive_is_not_the_start_of_a_game() {
    let mut rig = after_a_move();
    rig.last.episode = 2;
    rig.last.step = 0;
    rig.last.leg = 0;
    let command = rig.next(Move, 1.0);
    rig.input(Input::Message(Message::SetupCommand(command)));
    rig.run(0.3);
    assert_eq!(rig.note.unwrap().episode, 2);
    restart(&mut rig, |_| {});
    assert!(reported_failure(&rig).contains("tile (2, 1), facing west"));
}

#[test]
fn a_fleets_robot_is_sent_to_its_home() {
    let own = FloorRobot {
        name: "robot".into(),
        has_home: true,
        home_x: 3,
        home_y: -1,
        ..Default::default()
    };
    let floor = Message::FloorState(FloorState { robots: vec![own], ..FloorState::default() });
    let advice = "tile (3, -1), facing north, call `anchor`";
    let mut rig = after_a_move();
    rig.hear(floor.clone());
    rig.new_episode(2);
    rig.send(Move, 1.0);
    rig.expect_failure(advice);

    restart(&mut rig, |_| {});
    rig.hear(floor);
    assert!(reported_failure(&rig).contains(advice));
}
