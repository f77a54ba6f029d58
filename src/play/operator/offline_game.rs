//! An operator and an agent in one process. With no robot listening, an answer can be taken back.

use std::sync::Arc;
use std::time::Duration;

use super::{Input, Operator, Question, Reply};
use crate::games::cancel::Cancel;
use crate::games::wumpus::{Settings, Setup, Strategy};
use crate::play::agent::Agent;
use crate::play::offline::Transcript;
use crate::protocol::Message;

pub(crate) struct OfflineGame {
    agent: Agent,
    strategy: Arc<Strategy>,
    operator: Operator,
    episode: u32,
    answers: Vec<String>,
    messages: Vec<Message>,
}

impl OfflineGame {
    pub(crate) fn new(
        setup: Setup,
        settings: Settings,
        (episode, agent_id): (u32, u64),
    ) -> anyhow::Result<Self> {
        Strategy::supports(setup, settings)?;
        let strategy = Arc::new(Strategy::prepare(setup, settings, &Cancel::default())?);
        let mut game = Self {
            agent: Agent::new(settings, agent_id).with_conditions(setup.conditions()),
            operator: Operator::new(episode, strategy.clone(), true),
            strategy,
            episode,
            answers: Vec::new(),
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
            Reply::Taken => {
                self.answers.push(line.to_owned());
                self.exchange_messages();
            }
            Reply::Undo if self.answers.pop().is_some() => self.replay(),
            Reply::Undo => return Reply::Again("There is no answer to take back.".into()),
            Reply::Again(_) | Reply::Quit => {}
        }
        reply
    }

    /// The game so far, without what was taken back.
    pub(crate) fn messages(&self) -> &[Message] {
        &self.messages
    }

    pub(crate) fn into_transcript(self) -> Transcript {
        Transcript { messages: self.messages, ending: self.agent.status(), score: None }
    }

    /// The agent cannot forget, but given the same answers it plays a new episode the same way.
    fn replay(&mut self) {
        self.episode += 1;
        self.operator = Operator::new(self.episode, self.strategy.clone(), true);
        self.messages.clear();
        self.exchange_messages();
        for line in std::mem::take(&mut self.answers) {
            self.answer(&line);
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
