//! Texts that several nodes give. A view knows an abort by its text, since it has no state of its own.

pub(crate) const NO_GAME: &str = "no game is under way";
pub(crate) const UNDER_WAY: &str = "a game is under way: abort it first";
pub(crate) const ABORTED_BY_PERSON: &str = "a person aborted the game";
/// From a node that has only heard of the abort.
pub(crate) const ABORTED: &str = "the game was aborted";
/// A driver's answer to a command of such a game.
pub(crate) const GAME_ENDED: &str = "this game was aborted or lost, and stays ended";
