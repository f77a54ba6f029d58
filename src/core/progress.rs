//! How far a game's robots have come, and so what one `step` request lets them do.

use std::time::Duration;

use crate::protocol::{Message, RobotState, UNNUMBERED};

/// A robot or a referee that says nothing for this long is taken to be gone.
pub const SILENCE_TIMEOUT: Duration = Duration::from_secs(3);

/// Follows one game by its commands and plan, and by the robots' results and reports.
#[derive(Default)]
pub struct Progress {
    episode: u32,
    /// The step of the agent's latest command.
    commanded_step: u32,
    /// The highest step that has succeeded.
    pub finished_step: u32,
    /// The last step of each Hot Spot jump.
    jump_ends: Vec<u32>,
    /// The agent has sent an itinerary, so each jump is driven as one motion.
    is_smooth: bool,
    /// The latest report of a robot that has a command, and when the report came.
    busy_robot: Option<(RobotState, Duration)>,
}

impl Progress {
    pub fn new(episode: u32) -> Self {
        Self { episode, ..Self::default() }
    }

    pub fn hear(&mut self, now: Duration, message: &Message) {
        match message {
            Message::Command(command) if command.episode == self.episode => {
                self.commanded_step = self.commanded_step.max(command.step);
            }
            Message::Result(result) if result.ok && !result.running => {
                // A result with no episode may be a late one, of an earlier game.
                let is_asked_for =
                    result.episode == UNNUMBERED && result.step <= self.commanded_step;
                if result.episode == self.episode || is_asked_for {
                    self.finished_step = self.finished_step.max(result.step);
                }
            }
            Message::Plan(plan) if plan.episode == self.episode => {
                self.jump_ends = plan.jumps.iter().map(|jump| jump.last_step).collect();
            }
            Message::Itinerary(itinerary) if itinerary.episode == self.episode => {
                self.is_smooth = true;
            }
            Message::RobotState(report) if report.step > 0 => {
                self.busy_robot = Some((report.clone(), now));
            }
            Message::RobotState(report) => {
                self.busy_robot.take_if(|(busy, _)| busy.robot == report.robot);
            }
            _ => {}
        }
    }

    /// For a robot that is moved by hand, which sends no results.
    pub fn finish_commanded_steps(&mut self) {
        self.finished_step = self.commanded_step;
    }

    pub fn episode(&self) -> u32 {
        self.episode
    }

    /// The step that is under way, or that comes next. Early percepts can put the agent ahead of
    /// the robot, and then the robot's step counts.
    pub fn unfinished_step(&self) -> u32 {
        match &self.busy_robot {
            Some((robot, _))
                if robot.episode == self.episode && robot.step > self.finished_step =>
            {
                robot.step
            }
            _ => self.commanded_step.max(self.finished_step.saturating_add(1)),
        }
    }

    /// The last step of the motion that `step` is part of.
    pub fn end_of_motion(&self, step: u32) -> u32 {
        self.jump_ends.iter().copied().find(|&end| self.is_smooth && end >= step).unwrap_or(step)
    }

    /// A robot that has lately reported a command, of this game or of another.
    pub fn busy_robot(&self, now: Duration) -> Option<&RobotState> {
        let (robot, received_at) = self.busy_robot.as_ref()?;
        (now < *received_at + SILENCE_TIMEOUT).then_some(robot)
    }
}
