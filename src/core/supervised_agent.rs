//! The agent behind its supervisor: all of `agent_node` that is not ROS.

use std::collections::VecDeque;
use std::time::Duration;

use crate::agent::{self, Agent};
use crate::protocol::{Control, Itinerary, Message, lanes};
pub use crate::supervisor::Input;
use crate::supervisor::{self, Supervisor};

#[derive(Debug)]
pub enum Output {
    Agent(agent::Output),
    /// Keep this for the next agent, since this one may be killed before any node has heard it.
    Store(Control),
    Reply(Result<String, String>),
}

/// A [state machine](crate#state-machines).
pub struct SupervisedAgent {
    pub agent: Agent,
    pub supervisor: Supervisor,
    /// Whether commands are announced on `itinerary`.
    is_smooth: bool,
    /// The latest walk that was announced.
    walk: Itinerary,
    /// The revision of the stored copy of `control`, if there is one.
    stored_revision: Option<u64>,
    outbox: VecDeque<Output>,
}

impl SupervisedAgent {
    pub fn new(agent: Agent) -> Self {
        Self {
            supervisor: Supervisor::new(agent.status().agent_id),
            agent,
            stored_revision: None,
            is_smooth: false,
            walk: Itinerary::default(),
            outbox: VecDeque::new(),
        }
    }

    pub fn smooth(self, is_smooth: bool) -> Self {
        Self { is_smooth, ..self }
    }

    pub fn handle_input(&mut self, now: Duration, input: Input) {
        self.supervisor.handle_input(now, &input);
        if let Input::Restore(control) = &input {
            self.stored_revision = Some(control.revision);
        }
        self.forward_supervisor_outputs();
        if let Input::Agent(input) = input {
            self.agent.handle_input(now, input);
        }
        while let Some(output) = self.agent.poll_output() {
            let agent::Output::Message(message) = output else {
                self.outbox.push_back(Output::Agent(output));
                continue;
            };
            if let Some(itinerary) = self.itinerary_for(&message) {
                self.supervisor.handle_agent_message(Message::Itinerary(itinerary));
            }
            self.supervisor.handle_agent_message(message);
            self.forward_supervisor_outputs();
        }
    }

    pub fn poll_output(&mut self) -> Option<Output> {
        self.outbox.pop_front()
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

    fn forward_supervisor_outputs(&mut self) {
        while let Some(output) = self.supervisor.poll_output() {
            match output {
                supervisor::Output::Publish(message) => {
                    self.outbox.push_back(Output::Agent(agent::Output::Message(message)));
                }
                supervisor::Output::EndGame(state, reason) => self.agent.end_game(state, reason),
                supervisor::Output::Reply(reply) => {
                    self.store_control();
                    self.outbox.push_back(Output::Reply(reply));
                }
            }
        }
        // An outdated file would make the next agent pause again.
        if self.stored_revision.is_some_and(|stored| stored != self.supervisor.control.revision()) {
            self.store_control();
        }
    }

    fn store_control(&mut self) {
        if let Some(control) = self.supervisor.control.message() {
            self.stored_revision = Some(control.revision);
            self.outbox.push_back(Output::Store(control));
        }
    }
}
