//! One query to an outside player, and the reply. The host runs the query, since it may block.

use std::fmt;
use std::sync::PoisonError;

use crate::games::cancel::Cancel;
use crate::games::hotspot::{self, Hop, Layout};
use crate::play::outside::{Choice, Outsider, Turn};
use crate::protocol::Board;

pub(super) struct Question {
    pub outsider: Outsider,
    pub episode: u32,
    pub subject: Subject,
    /// Raised once the game is over, so that a late question cannot stray into the next one.
    pub cancel: Cancel,
}

#[derive(Debug)]
pub(super) enum Subject {
    Act(Turn),
    Jumps(Board, Layout),
}

#[derive(Clone, Debug)]
pub(super) struct Reply {
    pub episode: u32,
    pub content: Result<Content, String>,
}

#[derive(Clone, Debug)]
pub(super) enum Content {
    Act(Choice),
    Jumps(Layout, Option<Vec<Hop>>),
}

impl Question {
    pub(super) fn ask(self) -> Reply {
        let mut chooser = self.outsider.chooser.lock().unwrap_or_else(PoisonError::into_inner);
        let content = match self.subject {
            _ if self.cancel.check().is_err() => Err("the game is over".into()),
            Subject::Act(turn) => chooser.act(&turn).map(Content::Act),
            Subject::Jumps(_, layout) if layout.is_solved() => {
                Ok(Content::Jumps(layout, Some(Vec::new())))
            }
            Subject::Jumps(board, layout) => match chooser.jumps(&board, layout) {
                Ok(None) if hotspot::shortest(layout).is_some() => {
                    Err("the board was called unsolvable, but it can be solved".into())
                }
                hops => hops.map(|hops| Content::Jumps(layout, hops)),
            },
        };
        Reply { episode: self.episode, content }
    }
}

impl fmt::Debug for Question {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.subject.fmt(f)
    }
}
