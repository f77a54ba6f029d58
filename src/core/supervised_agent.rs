//! The agent behind its supervisor: all of `agent_node` that is not ROS.

use std::time::Duration;

use crate::agent::{self, Agent};
use crate::protocol::{Itinerary, Message, lanes};
use crate::supervisor::Supervisor;
pub use crate::supervisor::{Input, Output};

/// A [state machine](crate#state-machines).
pub struct SupervisedAgent {
    pub agent: Agent,
    pub supervisor: Supervisor,
    /// Whether commands are announced on `itinerary`.
    is_smooth: bool,
    /// The latest walk that was announced.
    walk: Itinerary,
}

impl SupervisedAgent {
    pub fn new(agent: Agent) -> Self {
        let supervisor = Supervisor::new(agent.status().agent_id);
        Self { agent, supervisor, is_smooth: false, walk: Itinerary::default() }
    }

    pub fn smooth(self, is_smooth: bool) -> Self {
        Self { is_smooth, ..self }
    }

    pub fn handle_input(&mut self, now: Duration, input: Input) {
        self.supervisor.handle_input(now, &input);
        if let Some((state, reason)) = self.supervisor.ending.take() {
            self.agent.end_game(state, reason);
        }
        if let Input::Agent(input) = input {
            self.agent.handle_input(now, input);
        }
        while let Some(output) = self.agent.poll_output() {
            let agent::Output::Message(message) = output else {
                self.supervisor.outbox.push_back(Output::Agent(output));
                continue;
            };
            if let Some(itinerary) = self.itinerary_for(&message) {
                self.supervisor.handle_agent_message(Message::Itinerary(itinerary));
            }
            self.supervisor.handle_agent_message(message);
        }
    }

    pub fn poll_output(&mut self) -> Option<Output> {
        self.supervisor.outbox.pop_front()
    }

    pub fn next_tick(&self) -> Duration {
        self.agent.next_tick().min(self.supervisor.next_tick())
    }

    /// What to announce before the agent's `message`.
    fn itinerary_for(&mut self, message: &Message) -> Option<Itinerary> {
        match message {
            _ if !self.is_smooth => None,
            Message::Plan(plan) => Some(lanes::itinerary(plan)),
            Message::Command(_) => {
                let known = &self.walk;
                let is_new =
                    |it: &Itinerary| it.episode != known.episode || !known.legs.ends_with(&it.legs);
                self.walk = self.agent.walk().filter(is_new)?;
                Some(self.walk.clone())
            }
            _ => None,
        }
    }
}
