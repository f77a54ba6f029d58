//! A person can be the sensor in a graph with no `referee_node`. The page then runs a game manager
//! of its own for that game, with no robots in its table.

use std::sync::Arc;
use std::time::Duration;

use anyhow::bail;
use r2r::womper::srv::FloorRequest;
use womper_core::games::wumpus::Strategy;
use womper_core::pick::{EpisodeNumbers, fresh_node_id};
use womper_core::protocol::reasons::UNDER_WAY;
use womper_core::protocol::{Message, RecentEpisodes};
use womper_core::referee::Options;
use womper_floor::manager::{GameManager, Input, Output};
use womper_floor::setup::RobotTable;

use super::request::Outcome;
use crate::floor_request;
use crate::runtime::{Node, Task};

pub(super) struct OwnManager {
    manager: GameManager,
    numbers: EpisodeNumbers,
    episodes: RecentEpisodes,
    preparing: Option<Task<Arc<Strategy>>>,
    messages: Vec<Message>,
}

impl OwnManager {
    pub fn new(is_simulation: bool) -> Self {
        let (options, robots) = (Options::default(), RobotTable::default());
        Self {
            manager: GameManager::new(options, robots, 0.0, fresh_node_id()),
            numbers: EpisodeNumbers::new(is_simulation),
            episodes: RecentEpisodes::default(),
            preparing: None,
            messages: Vec::new(),
        }
    }

    pub fn is_free(&self) -> bool {
        self.manager.check_free().is_ok()
    }

    /// Whether `message` shows that another node runs the games now.
    pub fn is_replaced_by(&self, message: &Message) -> bool {
        match message {
            Message::Board(board) => !self.episodes.contains(board.episode),
            Message::FloorState(_) => self.is_free(),
            _ => false,
        }
    }

    pub fn hear(&mut self, now: Duration, mut message: Message) {
        // The manager would take another game that holds this robot for an abandoned one.
        if let Message::RobotState(report) = &mut message {
            report.hold.clear();
        }
        self.manager.handle_input(now, Input::Message(message));
    }

    pub fn ask(&mut self, node: &Node, now: Duration, call: &FloorRequest::Request) -> Outcome {
        let mut request = floor_request::read(call, |_| bail!(UNDER_WAY))?;
        if let Some(episode) = request.number(&mut self.numbers) {
            self.episodes.insert(episode);
        }
        self.manager.handle_input(now, floor_request::input(request, call.revision));
        self.take_outputs(node).unwrap_or(Ok(String::new()))
    }

    /// The messages that the manager has to send now.
    pub fn step(&mut self, node: &Node, now: Duration) -> Vec<Message> {
        if let Some(strategy) = self.preparing.as_mut().and_then(Task::finished) {
            self.manager.handle_input(now, Input::Strategy(strategy));
        }
        self.manager.handle_input(now, Input::Tick);
        self.take_outputs(node);
        std::mem::take(&mut self.messages)
    }

    /// Returns the reply among them.
    fn take_outputs(&mut self, node: &Node) -> Option<Outcome> {
        let mut reply = None;
        while let Some(output) = self.manager.poll_output() {
            match output {
                Output::Message(message) => self.messages.push(message),
                Output::Reply(outcome) => reply = Some(outcome),
                Output::Prepare(work) => self.preparing = Some(node.spawn(move || work.run())),
                Output::Store(_)
                | Output::Anchor(_)
                | Output::CheckMotion(_)
                | Output::GameOver { .. } => {}
            }
        }
        reply
    }
}
