//! The edge of a fleet's floor.

use womper_core::protocol::Action::{Move, Turn};
use womper_core::protocol::{FloorState, Message};

use super::rig::{LEFT, Rig};

fn floor(width: u8, height: u8) -> Message {
    Message::FloorState(FloorState { width, height, ..FloorState::default() })
}

#[test]
fn a_move_may_reach_the_parking_ring_and_is_refused_beyond_it() {
    for (turn, to_ring) in [(0.0, 3.0), (0.0, -1.0), (-LEFT, 2.0), (LEFT, 1.0_f64)] {
        let mut rig = Rig::new();
        rig.hear(floor(2, 3));
        rig.perform(Turn, turn);
        rig.perform(Move, to_ring);
        rig.velocities.clear();
        rig.send(Move, 0.5 * to_ring.signum());
        rig.expect_failure("off the floor of 2x3 tiles");
        assert!(!rig.has_moved());
    }
}

#[test]
fn a_robot_outside_may_turn_and_drive_back_but_not_along_away_or_across() {
    for (turn, tiles, is_allowed) in [
        (2.0 * LEFT, 1.0, true),
        (0.0, -3.0, true),
        (0.0, 1.0, false),
        (LEFT, 1.0, false),
        (0.0, -6.0, false),
    ] {
        let mut rig = Rig::new();
        rig.hear(floor(0, 0));
        rig.perform(Move, 4.0);
        rig.hear(floor(2, 2));
        rig.perform(Turn, turn);
        rig.send(Move, tiles);
        assert_eq!(rig.await_result().ok, is_allowed, "{tiles} tiles after a turn of {turn}");
    }
}
