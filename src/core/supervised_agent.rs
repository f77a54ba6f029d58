//! The agent behind its supervisor: all of `agent_node` that is not ROS.

use std::collections::VecDeque;
use std::time::Duration;

use crate::agent::{self, Agent};
use crate::control_request::ControlRequest;
use crate::protocol::{Control, Itinerary, Message, lanes};
use crate::supervisor::{self, Supervisor};

#[derive(Debug)]
pub enum Input {
    /// A reset also aborts the game, and gets one [`Output::Reply`].
    Agent(agent::Input),
    /// What the last agent was told to [store](Output::Store).
    Restore(Control),
    /// Each request gets one [`Output::Reply`].
    Request(ControlRequest),
    /// Whether an emergency stop is held; `None` while that is not known yet.
    Stopped(Option<bool>),
}

#[derive(Debug)]
pub enum Output {
    Agent(agent::Output),
    /// Store this state for the next agent, in case this agent is killed before any node receives
    /// it.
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
        match input {
            Input::Agent(input) => {
                match &input {
                    agent::Input::Message(message) => {
                        self.supervise(now, supervisor::Input::FromGraph(message.clone()));
                    }
                    agent::Input::Tick => self.supervise(now, supervisor::Input::Tick),
                    agent::Input::Reset => self.supervise(now, supervisor::Input::Reset),
                    _ => {}
                }
                self.agent.handle_input(now, input);
            }
            Input::Restore(control) => {
                self.stored_revision = Some(control.revision);
                self.supervise(now, supervisor::Input::Restore(control));
            }
            Input::Stopped(is_stopped) => {
                self.supervise(now, supervisor::Input::Stopped(is_stopped))
            }
            Input::Request(request) => self.supervise(now, supervisor::Input::Request(request)),
        }
        self.forward_agent_outputs(now);
    }

    pub fn poll_output(&mut self) -> Option<Output> {
        self.outbox.pop_front()
    }

    pub fn next_tick(&self) -> Duration {
        self.agent.next_tick().min(self.supervisor.next_tick())
    }

    fn forward_agent_outputs(&mut self, now: Duration) {
        while let Some(output) = self.agent.poll_output() {
            match output {
                agent::Output::Message(message) => {
                    if self.is_smooth
                        && let Some(itinerary) = self.itinerary_for(&message)
                    {
                        let itinerary = Message::Itinerary(itinerary);
                        self.supervise(now, supervisor::Input::FromAgent(itinerary));
                    }
                    self.supervise(now, supervisor::Input::FromAgent(message));
                }
                other => self.outbox.push_back(Output::Agent(other)),
            }
        }
    }

    /// What to announce before the agent's `message`.
    fn itinerary_for(&mut self, message: &Message) -> Option<Itinerary> {
        match message {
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

    fn supervise(&mut self, now: Duration, input: supervisor::Input) {
        self.supervisor.handle_input(now, input);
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
        if self.stored_revision.is_some_and(|stored| stored != self.supervisor.control().revision())
        {
            self.store_control();
        }
    }

    fn store_control(&mut self) {
        if let Some(control) = self.supervisor.control().message() {
            self.stored_revision = Some(control.revision);
            self.outbox.push_back(Output::Store(control));
        }
    }
}
