use std::time::Duration;

use womper_core::protocol::{Command, Message};

use super::{BaseErrors, Driver, Input, LoopbackBase, Output, Settings};
use crate::geometry::PoseInMetres;

#[test]
fn a_driver_moves_a_base_one_tile_east() {
    let mut driver = Driver::new(Settings::default(), 1).unwrap();
    let mut base = LoopbackBase::new(PoseInMetres::default(), BaseErrors::default(), 0).unwrap();
    let command = Command { robot: "robot".into(), distance: 1.0, x: 1.0, ..Command::default() };

    let period = Duration::from_millis(20);
    for now in (1..400).map(|tick| tick * period) {
        // A command is repeated until it has its result, or the robot holds.
        driver.handle_input(now, Input::Message(Message::Command(command.clone())));
        driver.handle_input(now, Input::Odometry(base.advance(period, now).fix));
        driver.handle_input(now, Input::Tick);
        while let Some(output) = driver.poll_output() {
            if let Output::Velocity(velocity) = output {
                base.command(velocity);
            }
        }
    }

    assert!((base.true_pose().x - 0.5).abs() < 0.01);
}
