//! Prints what happens in one game, for whoever looks into a failing seed.

use std::collections::HashMap;
use std::mem::{Discriminant, discriminant};
use std::time::Duration;

use womper_core::protocol::{FloorState, Message, RobotState};

use super::network::Receiver;

#[derive(Default)]
pub(super) struct Trace {
    latest: HashMap<(Receiver, Discriminant<Message>), String>,
}

impl Trace {
    pub fn event(&self, now: Duration, event: &impl std::fmt::Debug) {
        println!("{:7.2} {event:?}", now.as_secs_f64());
    }

    /// Leaves out repeats, and the drivers' poses.
    pub fn message(&mut self, now: Duration, from: Receiver, message: &Message) {
        let text = match message {
            Message::Plan(_) | Message::Belief(_) | Message::Itinerary(_) => return,
            Message::RobotHealth(_) | Message::NextBoard(_) => return,
            Message::RobotState(RobotState { located, hold, failure, .. }) => {
                format!("located: {located}, hold: {hold:?}, failure: {failure:?}")
            }
            Message::FloorState(FloorState { episode, phase, paused, reason, .. }) => {
                format!("episode {episode}, {phase}, paused: {paused}, {reason:?}")
            }
            Message::SetupCommand(command) | Message::Command(command) => {
                format!("episode {}, {command}", command.episode)
            }
            other => format!("{other:?}"),
        };
        if self.latest.insert((from, discriminant(message)), text.clone()).as_ref() != Some(&text) {
            println!("{:7.2} {from:?}: {text}", now.as_secs_f64());
        }
    }
}
