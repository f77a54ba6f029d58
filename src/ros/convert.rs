//! Between r2r's generated messages and the protocol's plain types.

use r2r::std_msgs::msg::Header;
use r2r::womper::msg;
use womper_core::protocol::{self, Action, ActivityState, Game, Level, Phase, State, printable};

/// A protocol message with a twin in `womper/msg`.
pub(super) trait Wire: Sized {
    type Ros: r2r::WrappedTypesupport + PartialEq + 'static;

    fn from_ros(message: Self::Ros) -> Self;
    fn into_ros(self, header: Header) -> Self::Ros;
}

/// One field's value, on its way to or from the wire.
trait Field<Ros> {
    fn read(value: Ros) -> Self;
    fn write(self) -> Ros;
}

macro_rules! fields_by_into {
    ($($ours:ty as $ros:ty),+) => {$(
        impl Field<$ros> for $ours {
            fn read(value: $ros) -> Self {
                value.into()
            }

            fn write(self) -> $ros {
                self.into()
            }
        }
    )+};
}

fields_by_into!(bool as bool, u8 as u8, i16 as i16, u16 as u16, u32 as u32, u64 as u64, f64 as f64);
fields_by_into!(i32 as i32, Action as u8, ActivityState as u8, Game as u8, State as u8);
fields_by_into!(i8 as i8, Phase as u8, Level as u8);

impl Field<String> for String {
    fn read(value: String) -> Self {
        value
    }

    /// r2r panics on a NUL.
    fn write(self) -> String {
        printable(&self)
    }
}

impl<Ros, T: Field<Ros>> Field<Vec<Ros>> for Vec<T> {
    fn read(values: Vec<Ros>) -> Self {
        values.into_iter().map(T::read).collect()
    }

    fn write(self) -> Vec<Ros> {
        self.into_iter().map(T::write).collect()
    }
}

/// Messages that only occur inside others, and have no header.
macro_rules! inner_twins {
    ($($name:ident { $($field:ident),+ })+) => {$(
        impl Field<msg::$name> for protocol::$name {
            fn read(inner: msg::$name) -> Self {
                Self { $($field: Field::read(inner.$field)),+ }
            }

            fn write(self) -> msg::$name {
                msg::$name { $($field: self.$field.write()),+ }
            }
        }
    )+};
}

inner_twins! {
    Jump { robot, from_x, from_y, to_x, to_y, last_step }
    Leg { step, robot, action, distance, angle, x, y, yaw }
    FloorRobot {
        name, role, in_service, benched, on_floor, reporting, x, y, yaw, has_home, home_x, home_y,
        problem
    }
    SensorQuestion { number, is_shot, x, y }
    Finding { level, code, text }
}

pub(super) fn jumps_into_ros(jumps: Vec<protocol::Jump>) -> Vec<msg::Jump> {
    jumps.write()
}

/// A field that one twin has and the other lacks is a compile error here.
macro_rules! twins {
    ($($name:ident { $($field:ident),+ })+) => {$(
        impl Wire for protocol::$name {
            type Ros = msg::$name;

            fn from_ros(message: msg::$name) -> Self {
                Self { $($field: Field::read(message.$field)),+ }
            }

            fn into_ros(self, header: Header) -> msg::$name {
                msg::$name { header, $($field: self.$field.write()),+ }
            }
        }
    )+};
}

twins! {
    Board { episode, game, width, height, pits, rows }
    Percept { episode, step, breeze, stench, glitter, gold, scream, dead }
    Command { episode, step, robot, action, distance, angle, x, y, yaw, leg, started, reason }
    CommandResult { episode, step, robot, running, ok, reason }
    Status { episode, step, state, reason, policy, probe_shots, agent_id }
    Plan { episode, jumps }
    Belief { episode, step, width, height, explored, pit, wumpus, gold, route }
    Control { revision, paused, episode, last_step, ended_episodes }
    Activity { episode, step, state, robot, reason }
    RobotState {
        robot, role, episode, step, has_odometry, located, measured, x, y, yaw, stopped, hold, failure,
        driver_id, localization
    }
    Verdict { episode, step, state, reason, score }
    AgentSettings { agent_id, silent_with_gold, sensor_error, pit_chance }
    GameSetup { episode, policy, roles, robots }
    Itinerary { episode, legs }
    FloorState {
        revision, phase, episode, outcome, reason, paused, stopped, allowed, step_episode, last_step,
        width, height, robots, world_shown, question
    }
    Stop { source, number, stopped }
    RobotHealth {
        robot, node_namespace, hold_code, failure_code, findings, unchecked, checking, measured,
        parameters
    }
}
