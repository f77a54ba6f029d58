//! A Wumpus game in which the person with the page is the robot's sensor.

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};

use super::request::{Outcome, SenseGame};
use crate::games::cancel::{Cancel, Cancelled};
use crate::games::grid::Size;
use crate::games::wumpus::{Settings, Strategy};
use crate::play::operator::{self, Input, Operator, Question, Reply};
use crate::play::pick::fresh_episode;
use crate::protocol::{AgentSettings, GameSetup, Message, Status};
use crate::ros::runtime::{Node, Task};

pub(super) struct Sensing {
    phase: Phase,
    pub setup: GameSetup,
    robots: Robots,
    by_hand: bool,
    /// Changes with each answer, so that a second tap does not answer the next question too.
    question_number: u32,
}

/// In a fleet, the referee first drives the robots to their places, and gives the game its number.
#[derive(PartialEq)]
enum Robots {
    NoFleet,
    BeingSetUp,
    Ready,
}

enum Phase {
    /// Answers are checked by playing along, which takes the agent's strategy.
    Preparing(Task<Result<Strategy, Cancelled>>),
    Playing(Box<Operator>),
}

impl Sensing {
    pub fn start(
        node: &Node,
        chosen: SenseGame,
        agent: &Status,
        has_fleet: bool,
        further: Option<AgentSettings>,
    ) -> anyhow::Result<Self> {
        let SenseGame { game, policy, size: [width, height], by_hand } = chosen;
        let setup = operator::setup(game.parse()?, Size::new(width, height), None)?;
        let further = further.filter(|it| it.agent_id == agent.agent_id);
        let setup =
            setup.under(further.map(AgentSettings::conditions).transpose()?.unwrap_or_default());
        let policy = if policy.is_empty() { agent.policy.clone() } else { policy };
        let settings = Settings { policy: policy.parse()?, probe_shots: agent.probe_shots };
        let is_set_up = has_fleet && !by_hand;
        anyhow::ensure!(!is_set_up || setup.size() == Size::STANDARD, "a fleet's board is 4x4");
        Strategy::supports(setup, settings)?;
        let task = node.spawn(move || Strategy::prepare(setup, settings, &Cancel::default()));
        Ok(Self {
            phase: Phase::Preparing(task),
            setup: GameSetup { episode: fresh_episode(), policy, ..GameSetup::default() },
            robots: if is_set_up { Robots::BeingSetUp } else { Robots::NoFleet },
            by_hand,
            question_number: rand::random(),
        })
    }

    pub fn episode(&self) -> u32 {
        self.setup.episode
    }

    pub fn needs_set_up(&self) -> bool {
        self.robots == Robots::BeingSetUp
    }

    pub fn is_over(&self) -> bool {
        matches!(&self.phase, Phase::Playing(operator) if operator.ending().is_some())
    }

    pub fn hear(&mut self, now: Duration, message: &Message) {
        if matches!(message, Message::GameSetup(setup) if setup.episode == self.episode())
            && self.needs_set_up()
        {
            self.robots = Robots::Ready;
        }
        if let Phase::Playing(operator) = &mut self.phase {
            operator.handle_input(now, Input::Message(message.clone()));
        }
    }

    /// The messages to publish now.
    pub fn step(&mut self, now: Duration) -> Vec<Message> {
        if let Phase::Preparing(task) = &mut self.phase
            && self.robots != Robots::BeingSetUp
            && let Some(Ok(strategy)) = task.finished()
        {
            let operator = Operator::new(self.episode(), Arc::new(strategy), self.by_hand);
            self.phase = Phase::Playing(operator.into());
        }
        let Phase::Playing(operator) = &mut self.phase else { return Vec::new() };
        operator.handle_input(now, Input::Tick);
        let mut messages = Vec::new();
        while let Some(message) = operator.poll_output() {
            if matches!(message, Message::Board(_)) && self.robots == Robots::NoFleet {
                messages.push(Message::GameSetup(self.setup.clone()));
            }
            messages.push(message);
        }
        messages
    }

    pub fn question(&self) -> Option<Value> {
        let Phase::Playing(operator) = &self.phase else { return None };
        let tile = match operator.question()? {
            Question::Tile(tile) => Some([tile.x, tile.y]),
            Question::Shot => None,
        };
        Some(json!({"number": self.question_number, "tile": tile}))
    }

    pub fn answer(&mut self, number: u32, text: &str) -> Outcome {
        match &mut self.phase {
            Phase::Playing(operator) if number == self.question_number => match operator
                .answer(text)
            {
                Reply::Taken => {
                    self.question_number = number.wrapping_add(1);
                    Ok(String::new())
                }
                Reply::Again(advice) => Err(advice),
                Reply::Undo | Reply::Quit => Err("answers stand: to end the game, abort it".into()),
            },
            _ => Err("that question has been answered already".into()),
        }
    }
}
