//! The referee's services, and the answers that their callers wait for.

use r2r::ServiceRequest;
use r2r::womper::srv::{FloorRequest, NewGame, PlayedSteps};
use womper_core::protocol::{Message, printable};

use super::game_goals::Goal;
use crate::convert::Wire;
use crate::runtime::{Node, Ready};
use crate::triggers::{TriggerCall, Triggers};

#[derive(Clone, Copy)]
pub(super) enum TriggerName {
    RollCall,
    AnchorAll,
    ShowWorld,
}

/// A call that waits for its answer.
pub(super) enum Caller {
    Trigger(TriggerName, TriggerCall),
    Floor(ServiceRequest<FloorRequest::Service>),
    NewGame(ServiceRequest<NewGame::Service>),
    /// It is answered here only if its game is refused.
    Goal(Goal),
}

pub(super) struct Services {
    triggers: Triggers<TriggerName>,
    floor_requests: Ready<ServiceRequest<FloorRequest::Service>>,
    new_games: Ready<ServiceRequest<NewGame::Service>>,
    played_steps_calls: Ready<ServiceRequest<PlayedSteps::Service>>,
}

impl Services {
    pub fn new(node: &mut Node) -> anyhow::Result<Self> {
        let triggers = [
            ("roll_call", TriggerName::RollCall),
            ("anchor_all", TriggerName::AnchorAll),
            ("show_world", TriggerName::ShowWorld),
        ];
        Ok(Self {
            new_games: node.serve("new_game")?,
            triggers: Triggers::new(node, &triggers)?,
            floor_requests: node.serve("floor_request")?,
            played_steps_calls: node.serve("played_steps")?,
        })
    }

    pub fn take(&mut self) -> Option<Caller> {
        None.or_else(|| self.floor_requests.take().map(Caller::Floor))
            .or_else(|| self.new_games.take().map(Caller::NewGame))
            .or_else(|| self.triggers.take().map(|(name, call)| Caller::Trigger(name, call)))
    }

    pub fn serve_played_steps(&mut self, played_steps: impl Fn() -> Vec<Message>) {
        while let Some(call) = self.played_steps_calls.take() {
            let mut response = PlayedSteps::Response::default();
            for message in played_steps() {
                match message {
                    Message::Command(it) => response.commands.push(it.into_ros(Default::default())),
                    Message::Percept(it) => response.percepts.push(it.into_ros(Default::default())),
                    _ => {}
                }
            }
            // A caller that has gone cannot be told.
            let _ = call.respond(response);
        }
    }
}

impl Caller {
    /// `episode` is of the game that the call has started, or 0.
    pub fn answer(self, node: &mut Node, reply: Result<String, String>, episode: u32) {
        let (ok, reason) = (reply.is_ok(), printable(reply.as_ref().unwrap_or_else(|why| why)));
        // A caller that has gone cannot be told.
        let _ = match self {
            Self::Trigger(_, call) => return call.answer(node, reply),
            Self::Goal(goal) => return goal.refuse(node, reason),
            Self::Floor(call) => call.respond(FloorRequest::Response { ok, reason, episode }),
            Self::NewGame(call) => call.respond(NewGame::Response { ok, reason, episode }),
        };
    }
}
