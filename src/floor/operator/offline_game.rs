//! An operator and an agent in one process. With no robot listening, an answer can be taken back.

use std::time::Duration;

use womper_core::agent::Agent;
use womper_core::games::wumpus::{Settings, Setup, Strategy};
use womper_core::offline::Transcript;
use womper_core::protocol::Message;

use super::answer::Question;
use super::game::{Input, Operator, Reply};

pub struct OfflineGame {
    agent: Agent,
    operator: Operator,
    episode: u32,
    messages: Vec<Message>,
}

impl OfflineGame {
    pub fn new(
        setup: Setup,
        settings: Settings,
        (episode, agent_id): (u32, u64),
    ) -> anyhow::Result<Self> {
        Strategy::supports(setup, settings)?;
        let mut game = Self {
            agent: Agent::new(settings, agent_id).with_conditions(setup.conditions()),
            operator: Operator::with_known_sensors(episode, setup, true),
            episode,
            messages: Vec::new(),
        };
        game.exchange_messages();
        Ok(game)
    }

    /// `None` once the game is over.
    pub fn question(&self) -> Option<Question> {
        self.operator.question()
    }

    /// On [`Reply::Undo`] the latest answer has been taken back, and the messages start afresh.
    pub fn answer(&mut self, line: &str) -> Reply {
        let reply = self.operator.answer(line);
        match reply {
            Reply::Taken => {}
            Reply::Undo => match self.operator.without_last_answer(self.episode + 1) {
                Some(operator) => {
                    self.operator = operator;
                    self.episode += 1;
                    self.messages.clear();
                }
                None => return Reply::Again("There is no answer to take back.".into()),
            },
            _ => return reply,
        }
        self.exchange_messages();
        reply
    }

    /// The game so far, without what was taken back.
    pub fn messages(&self) -> &[Message] {
        &self.messages
    }

    pub fn into_transcript(self) -> Transcript {
        Transcript {
            messages: self.messages,
            ending: self.agent.status(),
            score: None,
            is_endless: false,
        }
    }

    fn exchange_messages(&mut self) {
        self.operator.handle_input(Duration::ZERO, Input::Tick);
        while let Some(message) = self.operator.poll_output() {
            self.messages.push(message.clone());
            for reply in self.agent.respond(message) {
                self.operator.handle_input(Duration::ZERO, Input::Message(reply.clone()));
                self.messages.push(reply);
            }
        }
    }
}
