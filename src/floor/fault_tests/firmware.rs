//! A robot with firmware of its own. It follows the manual's rules for steps, and hears no stop.

use std::time::Duration;

use womper_core::protocol::{Command, CommandResult};

const COMMAND_TIME: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct Firmware {
    /// When it last began a command.
    pub began_at: Option<Duration>,
    under_way: Option<Command>,
    finished_legs: u32,
}

impl Firmware {
    /// Takes one of its own commands, and answers it.
    pub fn hear(&mut self, now: Duration, command: Command) -> CommandResult {
        let is_finished = command.leg <= self.finished_legs;
        let answer = CommandResult {
            episode: command.episode,
            step: command.step,
            robot: command.robot.clone(),
            running: !is_finished,
            ok: is_finished,
            reason: String::new(),
        };
        if !is_finished && self.under_way.is_none() {
            self.began_at = Some(now);
            self.under_way = Some(command);
        }
        answer
    }

    /// The command that the robot has just carried out.
    pub fn finish(&mut self, now: Duration) -> Option<Command> {
        let is_due = self.began_at.is_some_and(|began_at| now >= began_at + COMMAND_TIME);
        let command = self.under_way.take_if(|_| is_due)?;
        self.finished_legs = command.leg;
        Some(command)
    }
}
