//! The referee's services, and the answers that their callers wait for.

use r2r::ServiceRequest;
use r2r::womper::srv::{FloorRequest, NewGame};

use crate::protocol::printable;
use crate::ros::runtime::{Node, Ready};
use crate::ros::triggers::{Call, Triggers};

#[derive(Clone, Copy)]
pub(super) enum TriggerName {
    RollCall,
    AnchorAll,
    ShowWorld,
}

/// A call that waits for its answer.
pub(super) enum Caller {
    Trigger(TriggerName, Call),
    Floor(ServiceRequest<FloorRequest::Service>),
    /// With the episode that the game gets.
    NewGame(ServiceRequest<NewGame::Service>, u32),
}

pub(super) struct Services {
    triggers: Triggers<TriggerName>,
    floor_requests: Ready<ServiceRequest<FloorRequest::Service>>,
    new_games: Ready<ServiceRequest<NewGame::Service>>,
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
        })
    }

    pub fn take(&mut self) -> Option<Caller> {
        None.or_else(|| self.floor_requests.take().map(Caller::Floor))
            .or_else(|| self.new_games.take().map(|call| Caller::NewGame(call, 0)))
            .or_else(|| self.triggers.take().map(|(name, call)| Caller::Trigger(name, call)))
    }
}

impl Caller {
    pub fn answer(self, node: &mut Node, reply: Result<String, String>) {
        let (ok, reason) = (reply.is_ok(), printable(reply.as_ref().unwrap_or_else(|why| why)));
        // A caller that has gone cannot be told.
        let _ = match self {
            Self::Trigger(_, call) => return call.answer(node, reply),
            Self::Floor(call) => call.respond(FloorRequest::Response { ok, reason }),
            Self::NewGame(call, episode) => call.respond(NewGame::Response {
                ok,
                reason,
                episode: if ok { episode } else { 0 },
            }),
        };
    }
}
