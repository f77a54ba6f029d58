//! Gives a set-up's commands to the drivers, one at a time, as the agent does in a game.

use std::collections::VecDeque;
use std::time::Duration;

use super::SetupPlan;
use crate::games::grid::PoseInTiles;
use crate::protocol::{Command, CommandResult};

const REPEAT_PERIOD: Duration = Duration::from_millis(100);

pub(crate) struct SetupDrive {
    /// Differs from the game's episode, so that no driver takes these commands for the game's
    /// steps.
    pub episode: u32,
    commands: VecDeque<Command>,
    /// Where the finished commands have left each robot.
    places: Vec<(String, PoseInTiles)>,
    repeat_due: Duration,
    failure: Option<String>,
}

pub(crate) enum SetupProgress<'a> {
    Driving(&'a Command),
    Failed(&'a str),
    Done,
}

impl SetupDrive {
    pub(crate) fn new(episode: u32, SetupPlan { places, commands, .. }: SetupPlan) -> Self {
        let commands = commands.into_iter().map(|command| Command { episode, ..command }).collect();
        Self { episode, commands, places, repeat_due: Duration::ZERO, failure: None }
    }

    pub(crate) fn handle_result(&mut self, result: &CommandResult) {
        let Some(command) = self.commands.front_mut() else { return };
        if (command.episode, command.step) != (result.episode, result.step) {
            return;
        }
        if result.running {
            command.started = true;
        } else if result.ok {
            for (_, place) in self.places.iter_mut().filter(|(name, _)| *name == command.robot) {
                *place = command.pose_after();
            }
            self.commands.pop_front();
            self.repeat_due = Duration::ZERO;
        } else {
            self.failure =
                Some(format!("{} could not drive to the board: {}", command.robot, result.reason));
        }
    }

    pub(crate) fn progress(&self) -> SetupProgress<'_> {
        match (&self.failure, self.commands.front()) {
            (Some(failure), _) => SetupProgress::Failed(failure),
            (None, Some(command)) => SetupProgress::Driving(command),
            (None, None) => SetupProgress::Done,
        }
    }

    /// Where `robot` must be standing. `None` while it drives, or if it is not in service.
    pub(crate) fn place_of(&self, robot: &str) -> Option<PoseInTiles> {
        let is_driving = self.commands.front().is_some_and(|command| command.robot == robot);
        self.places.iter().find(|(name, _)| name == robot && !is_driving).map(|&(_, place)| place)
    }

    /// The outstanding command, if it is time to send it again.
    pub(crate) fn due_command(&mut self, now: Duration) -> Option<Command> {
        if now < self.repeat_due {
            return None;
        }
        let command = self.commands.front()?;
        self.repeat_due = now + REPEAT_PERIOD;
        Some(command.clone())
    }
}
