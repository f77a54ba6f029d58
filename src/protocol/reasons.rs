//! Texts that several nodes give. A view knows an abort by its text, since it has no state of its own.

pub(crate) const NO_GAME: &str = "no game is under way";
pub(crate) const UNDER_WAY: &str = "a game is under way: abort it first";
pub(crate) const ABORTED_BY_PERSON: &str = "a person aborted the game";
/// From a node that has only heard of the abort.
pub(crate) const ABORTED: &str = "the game was aborted";
/// A driver's answer to a command of such a game.
pub(crate) const GAME_ENDED: &str = "this game was aborted or lost, and stays ended";

/// Whether a person or another node ended the game on purpose, by a fault's reason.
pub(crate) fn is_abort(reason: &str) -> bool {
    [ABORTED, ABORTED_BY_PERSON].iter().any(|words| reason.contains(words))
}
/// The limit follows, as in "1000 steps".
pub(crate) const STEP_LIMIT: &str = "the game has passed its limit of";
