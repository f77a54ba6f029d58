//! The texts by which a view knows an abort, which has no state of its own.

pub(crate) const ABORTED_BY_PERSON: &str = "a person aborted the game";
/// From a node that has only heard of the abort.
pub(crate) const ABORTED: &str = "the game was aborted";
/// A driver's answer to a command of such a game.
pub(crate) const GAME_ENDED: &str = "this game was aborted or lost, and stays ended";
