//! How a set of worlds was drawn. A comment in its file says so, since grading depends on it.

use itertools::Itertools;

use crate::games::text::counted;

const MARK: &str = "womper set:";
const WINNABLE: &str = "winnable";

/// The default is a set that was drawn by the game's own rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SetRules {
    /// The number of pits was chosen, so an agent is told it.
    pub has_chosen_pits: bool,
    /// Only worlds that can be won without risk were kept.
    pub is_winnable: bool,
}

impl SetRules {
    /// The line that heads such a set, if it needs one.
    pub fn comment(pits: Option<u16>, is_winnable: bool) -> Option<String> {
        let pits = pits.map(|pits| counted(pits.into(), "pit"));
        let rules = pits.into_iter().chain(is_winnable.then(|| WINNABLE.into())).join(", ");
        (!rules.is_empty()).then(|| format!("# {MARK} {rules}"))
    }

    /// A file may be several sets joined, and then has the rules of each.
    pub(crate) fn of_file(text: &str) -> Self {
        let text = text.to_lowercase();
        let comments = || text.split(MARK).skip(1).filter_map(|it| it.split(['\n', '\r']).next());
        let says = |word| comments().any(|comment| comment.contains(word));
        Self { has_chosen_pits: says("pit"), is_winnable: says(WINNABLE) }
    }
}
