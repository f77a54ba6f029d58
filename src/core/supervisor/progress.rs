//! One game's progress, from the agent's commands and the robots' reports.

use std::time::Duration;

use crate::protocol::{ActivityState, Command, CommandResult, RobotState};

/// A robot or a referee that says nothing for this long is taken to be gone.
pub(super) const SILENCE_TIMEOUT: Duration = Duration::from_secs(3);
const MAX_RESENT: usize = 8;

#[derive(Default)]
pub(super) struct Progress {
    pub episode: u32,
    /// The agent's commands, from step 1.
    pub commands: Vec<Command>,
    /// With `smooth`, the last step of each jump.
    pub jump_ends: Vec<u32>,
    /// The highest step that has been published.
    pub published_step: u32,
    /// The highest step that has succeeded.
    finished_step: u32,
    /// When the latest command was last answered, issued or held back.
    pub answered_at: Duration,
    /// The latest report of a robot that has a command, and when the report came.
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

    pub fn handle_result(&mut self, now: Duration, result: &CommandResult) {
        self.answered_at = now;
        if result.ok && !result.running && result.step <= self.published_step {
            self.finished_step = self.finished_step.max(result.step);
        }
    }

    pub fn handle_robot_state(&mut self, now: Duration, state: RobotState) {
        if state.step > 0 {
            self.busy_robot = Some((state, now));
        } else if self.busy_robot.as_ref().is_some_and(|(busy, _)| busy.robot == state.robot) {
            self.busy_robot = None;
        }
    }

    /// The episode of a robot that is still busy. The agent may have moved on to another episode.
    pub fn episode_under_way(&self, now: Duration) -> Option<u32> {
        self.busy(now).map(|robot| robot.episode)
    }

    /// The first unfinished step. If percepts have put the agent ahead, that is the robot's step.
    pub fn unfinished_step(&self) -> u32 {
        let at_work = self.busy_robot.iter().map(|(robot, _)| robot);
        let mut behind =
            at_work.filter(|r| r.episode == self.episode && r.step > self.finished_step);
        behind.next().map_or((self.commands.len() as u32).max(1), |robot| robot.step)
    }

    /// The commands to send again to a referee that has fallen behind, since Hot Spot robots do not
    /// wait for the referee. The robots answer these commands from their caches.
    pub fn missed_by_referee(
        &self,
        referee_step: u32,
        is_over: bool,
    ) -> impl Iterator<Item = Command> + use<'_> {
        let is_behind = is_over || referee_step + 1 < self.published_step;
        let missed =
            move |command: &&Command| (referee_step..=self.finished_step).contains(&command.step);
        let count = if is_behind { MAX_RESENT } else { 0 };
        let resent = self.commands.iter().filter(missed).take(count);
        resent.map(|command| Command { started: true, ..command.clone() })
    }

    /// Why `command` is still outstanding.
    pub fn activity(&self, now: Duration, command: &Command) -> (ActivityState, String) {
        match self.busy(now) {
            Some(RobotState { robot, hold, .. }) if !hold.is_empty() => {
                (ActivityState::Held, format!("{robot} is holding: {hold}"))
            }
            None if self.finished_step < command.step
                && now >= self.answered_at + SILENCE_TIMEOUT =>
            {
                let reason = format!("{} does not answer step {}", command.robot, command.step);
                (ActivityState::NoAnswer, reason)
            }
            _ => (ActivityState::Running, String::new()),
        }
    }

    fn busy(&self, now: Duration) -> Option<&RobotState> {
        self.busy_robot
            .as_ref()
            .filter(|(_, received_at)| now < *received_at + SILENCE_TIMEOUT)
            .map(|(robot, _)| robot)
    }
}
