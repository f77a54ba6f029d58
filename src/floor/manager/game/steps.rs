//! How far a game's commands have come, for the request `step`.

use womper_core::protocol::Message;

#[derive(Default)]
pub(super) struct Steps {
    last_finished: u32,
    /// The last step of each jump.
    jump_ends: Vec<u32>,
    /// The agent has sent an itinerary, so each jump is one motion.
    is_smooth: bool,
}

impl Steps {
    pub fn handle_message(&mut self, episode: u32, message: &Message) {
        match message {
            Message::Command(command) if command.episode == episode => {
                self.last_finished = self.last_finished.max(command.step.saturating_sub(1));
            }
            Message::Result(result)
                if result.episode == episode && result.ok && !result.running =>
            {
                self.last_finished = self.last_finished.max(result.step);
            }
            Message::Plan(plan) if plan.episode == episode => {
                self.jump_ends = plan.jumps.iter().map(|jump| jump.last_step).collect();
            }
            Message::Itinerary(itinerary) if itinerary.episode == episode => self.is_smooth = true,
            _ => {}
        }
    }

    /// The last step of the motion that is under way, or that comes next.
    pub fn end_of_motion(&self) -> u32 {
        let step = self.last_finished.saturating_add(1);
        self.jump_ends.iter().copied().find(|&end| self.is_smooth && end >= step).unwrap_or(step)
    }
}
