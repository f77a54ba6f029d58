//! One query to an outside player, and the reply. The host runs the query, since it may block.

use std::sync::{Arc, Mutex, PoisonError};

use crate::games::cancel::Cancel;
use crate::games::hotspot::{self, Hop, Layout};
use crate::outside::{ActionSource, Choice, Observation};
use crate::protocol::Board;

#[derive(derive_more::Debug)]
#[debug("{kind:?}")]
pub(super) struct Query {
    pub source: Arc<Mutex<dyn ActionSource>>,
    pub episode: u32,
    pub kind: QueryKind,
    /// Raised once the game is over, so that a late query cannot reach the next game.
    pub cancel: Cancel,
}

#[derive(Debug)]
pub(super) enum QueryKind {
    Act(Observation),
    Jumps(Board, Layout),
}

#[derive(Clone, Debug)]
pub(super) struct Reply {
    pub episode: u32,
    pub content: Result<ReplyContent, String>,
}

#[derive(Clone, Debug)]
pub(super) enum ReplyContent {
    Act(Choice),
    Jumps(Layout, Option<Vec<Hop>>),
}

impl Query {
    pub(super) fn ask(self) -> Reply {
        let mut source = self.source.lock().unwrap_or_else(PoisonError::into_inner);
        let content = match self.kind {
            _ if self.cancel.check().is_err() => Err("the game is over".into()),
            QueryKind::Act(observation) => source.act(&observation).map(ReplyContent::Act),
            QueryKind::Jumps(_, layout) if layout.is_solved() => {
                Ok(ReplyContent::Jumps(layout, Some(Vec::new())))
            }
            QueryKind::Jumps(board, layout) => match source.jumps(&board, layout) {
                Ok(None) if hotspot::shortest(layout).is_some() => {
                    Err("the board was called unsolvable, but it can be solved".into())
                }
                hops => hops.map(|hops| ReplyContent::Jumps(layout, hops)),
            },
        };
        Reply { episode: self.episode, content }
    }
}
