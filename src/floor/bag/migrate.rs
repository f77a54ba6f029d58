//! Brings the messages of older bags up to date, so that every reader sees today's fields.

use womper_core::protocol::Topic;

use super::cdr::{self, Header};

/// The fields of `RobotState` up to format version 3, in the order of its .msg file: header; robot
/// and role; episode and step; three flags; the pose; stopped; hold and failure.
type OldRobotState = (Header, [String; 2], [u32; 2], [bool; 3], [f64; 3], bool, [String; 2]);

/// Today's CDR for a message in an older form. `None` if it is in today's form, or in none.
pub(super) fn migrate(kind: Topic, data: &[u8]) -> Option<Vec<u8>> {
    if kind != Topic::RobotState || cdr::decode(kind, data).is_ok() {
        return None;
    }
    let ((header, ..), padding) = cdr::first_fields::<OldRobotState>(data).ok()?;
    // The new fields are at the end, and zeros are read as 0 or as an empty string.
    let (old_fields, zeros) = (&data[..data.len() - padding.len()], [0; 32]);
    let extended = [old_fields, &zeros].concat();
    cdr::encode(&cdr::decode(kind, &extended).ok()?, header.stamp()).ok()
}

#[test]
fn an_old_robot_state_gains_empty_fields_whatever_its_padding() {
    use std::time::Duration;

    use womper_core::protocol::{Message, RobotState};

    for failure in (0..8).map(|length| "x".repeat(length)) {
        let state = RobotState { robot: "red".into(), y: 2.0, failure, ..RobotState::default() };
        let today = cdr::encode(&Message::RobotState(state), Duration::from_secs(7)).unwrap();
        let (_, new_fields) = cdr::first_fields::<OldRobotState>(&today).unwrap();
        let old = [&today[..today.len() - new_fields.len()], &[0xff; 3]].concat();
        assert_eq!(migrate(Topic::RobotState, &today), None);
        assert_eq!(migrate(Topic::RobotState, &old), Some(today));
    }
}
