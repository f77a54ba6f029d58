//! What shows that a game's robots are really where its win needs them.

use std::collections::BTreeSet;

use womper_core::protocol::reasons::win_remark;

use super::{Context, Game};

impl Game {
    /// What to add to the reason of a win. Empty if the win is confirmed, or needed no robot.
    pub(super) fn win_remark(&self, cx: &Context) -> String {
        let Some((request, _)) = &self.played else { return String::new() };
        if self.options.acknowledge || request.is_by_hand() {
            return String::new();
        }
        let players: BTreeSet<String> = if cx.robots.has_fleet() {
            self.setup.robots.iter().cloned().collect()
        } else {
            request.puzzle.starts().into_iter().map(|(role, _)| role).collect()
        };
        let unjudged = players.difference(&self.judged_by_true_pose);
        win_remark(unjudged.map(|name| (name.as_str(), cx.robots.fresh_report_of(name, cx.now))))
    }
}
