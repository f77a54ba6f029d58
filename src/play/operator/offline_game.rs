//! An operator and an agent in one process. With no robot listening, an answer can be taken back.

use std::time::Duration;

use super::{Input, Operator, Preparation, Question, Reply};
use crate::games::wumpus::{Settings, Setup};
use crate::play::agent::Agent;
use crate::play::offline::Transcript;
use crate::protocol::Message;

pub(crate) struct OfflineGame {
    agent: Agent,
    operator: Operator,
    episode: u32,
    messages: Vec<Message>,
}

impl OfflineGame {
    pub(crate) fn new(
        setup: Setup,
        settings: Settings,
        (episode, agent_id): (u32, u64),
    ) -> anyhow::Result<Self> {
        let strategy = Preparation::new(setup, settings)?.run();
        let mut game = Self {
            agent: Agent::new(settings, agent_id).with_conditions(setup.conditions()),
            operator: Operator::with_strategy(episode, strategy, true),
            episode,
            messages: Vec::new(),
        };
        game.exchange_messages();
        Ok(game)
    }

    /// `None` once the game is over.
    pub(crate) fn question(&self) -> Option<Question> {
        self.operator.question()
    }

    /// On [`Reply::Undo`] the latest answer has been taken back, and the messages start afresh.
    pub(crate) fn answer(&mut self, line: &str) -> Reply {
        let reply = self.operator.answer(line);
        match reply {
            Reply::Taken => {}
            Reply::Undo => match self.operator.without_last_answer(self.episode + 1) {
                Some(operator) => {
                    (self.operator, self.episode) = (operator, self.episode + 1);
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
    pub(crate) fn messages(&self) -> &[Message] {
        &self.messages
    }

    pub(crate) fn into_transcript(self) -> Transcript {
        Transcript { messages: self.messages, ending: self.agent.status(), score: None }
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
