//! How far one game has come, by the agent's commands and what the robots say.

use std::time::Duration;

use crate::protocol::{ActivityState, Command, CommandResult, RobotState};

/// A robot or a referee that says nothing for this long is taken to be gone.
pub(super) const SILENCE: Duration = Duration::from_secs(3);
const MOST_RESENT: usize = 8;

#[derive(Default)]
pub(super) struct Progress {
    pub episode: u32,
    /// From step 1.
    pub commands: Vec<Command>,
    /// With `smooth`, the last step of each jump.
    pub jump_ends: Vec<u32>,
    /// The highest step that has been published.
    pub released: u32,
    /// The highest step that has succeeded.
    finished: u32,
    /// When the latest command was last answered, or could not have been.
    pub answered_at: Duration,
    /// The latest word of a robot that has a command, and when it came.
    busy_robot: Option<(RobotState, Duration)>,
}

impl Progress {
    pub fn new(episode: u32) -> Self {
        Self { episode, ..Self::default() }
    }

    pub fn record(&mut self, now: Duration, command: &Command) {
        if command.step as usize == self.commands.len() + 1 {
            self.commands.push(command.clone());
            self.answered_at = now;
        }
    }

    /// The last step of the motion that `step` is part of. A smooth jump is one motion.
    pub fn end_of_motion(&self, step: u32) -> u32 {
        self.jump_ends.iter().copied().find(|&end| end >= step).unwrap_or(step)
    }

    pub fn take_result(&mut self, now: Duration, result: &CommandResult) {
        self.answered_at = now;
        if result.ok && !result.running && result.step <= self.released {
            self.finished = self.finished.max(result.step);
        }
    }

    pub fn take_robot_state(&mut self, now: Duration, state: RobotState) {
        if state.step > 0 {
            self.busy_robot = Some((state, now));
        } else {
            self.busy_robot.take_if(|(busy, _)| busy.robot == state.robot);
        }
    }

    /// The game of a robot that is still at work, which the agent may have left behind.
    pub fn episode_under_way(&self, now: Duration) -> Option<u32> {
        self.busy(now).map(|robot| robot.episode)
    }

    /// The first step that is not finished: the robot's, where percepts have put the agent ahead.
    pub fn unfinished_step(&self) -> u32 {
        let at_work = self.busy_robot.iter().map(|(robot, _)| robot);
        let mut behind = at_work.filter(|r| r.episode == self.episode && r.step > self.finished);
        behind.next().map_or((self.commands.len() as u32).max(1), |robot| robot.step)
    }

    /// Hot Spot robots do not wait for the referee, so it can fall behind. The commands that it
    /// lacks are sent again, and the robots answer them from memory.
    pub fn missed_by_referee(
        &self,
        its_step: u32,
        is_over: bool,
    ) -> impl Iterator<Item = Command> + use<'_> {
        let is_behind = is_over || its_step + 1 < self.released;
        let missed = move |command: &&Command| (its_step..=self.finished).contains(&command.step);
        let count = if is_behind { MOST_RESENT } else { 0 };
        let resent = self.commands.iter().filter(missed).take(count);
        resent.map(|command| Command { started: true, ..command.clone() })
    }

    /// Why `command` is still outstanding.
    pub fn activity(&self, now: Duration, command: &Command) -> (ActivityState, String) {
        match self.busy(now) {
            Some(RobotState { robot, hold, .. }) if !hold.is_empty() => {
                (ActivityState::Held, format!("{robot} is holding: {hold}"))
            }
            None if self.finished < command.step && now >= self.answered_at + SILENCE => {
                let reason = format!("{} does not answer step {}", command.robot, command.step);
                (ActivityState::NoAnswer, reason)
            }
            _ => (ActivityState::Running, String::new()),
        }
    }

    fn busy(&self, now: Duration) -> Option<&RobotState> {
        self.busy_robot.as_ref().filter(|(_, heard)| now < *heard + SILENCE).map(|(robot, _)| robot)
    }
}
