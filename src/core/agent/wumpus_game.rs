//! Adapts a Wumpus player to the protocol: percepts to signals, and acts to commands.

use std::sync::Arc;

use super::next_step::NextStep;
use crate::games::grid::Size;
use crate::games::wumpus::{Act, Choice, GIVING_UP, Player, Strategy};
use crate::protocol;
use crate::protocol::{Belief, Command, Percept, State};

pub(super) struct WumpusGame {
    player: Player,
    /// As the board gives it. The player may not be told it.
    size: Option<Size>,
    /// The next percept follows a move into a wall.
    pub has_bumped: bool,
    /// Why the player finished, once it has.
    finished: Option<String>,
}

impl WumpusGame {
    pub(super) fn new(strategy: Arc<Strategy>, size: Option<Size>) -> Self {
        let player = Player::new(strategy);
        Self { player, size, has_bumped: false, finished: None }
    }

    pub(super) fn advance(&mut self, percept: &Percept, episode: u32) -> NextStep {
        let Percept { step, dead, .. } = *percept;
        // A robot that reports its death is believed, even on a tile known to be safe.
        if dead && step > 0 {
            return NextStep::died(self.player.pose().tile);
        }
        match self.finished.take() {
            Some(_) if self.player.has_gold() => return NextStep::won(step),
            Some(why) => return NextStep::End(State::GaveUp, why),
            None => {}
        }
        let bumped = match (std::mem::take(&mut self.has_bumped), self.size) {
            (true, _) => self.player.bump(),
            (false, Some(size)) => self.player.meet_walls(size),
            (false, None) => Ok(()),
        };
        let signals = protocol::wumpus::signals(percept);
        if let Err(contradiction) = bumped.and_then(|()| self.player.observe(signals)) {
            return NextStep::End(State::Fault, format!("impossible percept: {contradiction}"));
        }
        let Choice { act, reason } = self.player.decide();
        if act == Act::Finish {
            self.finished = Some(reason.trim_start_matches(GIVING_UP).to_owned());
        }
        let command = protocol::wumpus::command(act, self.player.pose(), step + 1, reason);
        let size = self.size.unwrap_or(self.player.size());
        let belief =
            protocol::wumpus::belief(size, self.player.belief_on(size), &self.player.route());
        NextStep::Command(command, Some(Belief { episode, step, ..belief }.into()))
    }

    /// The commands that will follow the latest. They lack their episode, step and leg.
    pub(super) fn coming_commands(&self) -> impl Iterator<Item = Command> {
        let command = |(act, pose)| protocol::wumpus::command(act, pose, 0, String::new());
        self.player.certain_next_acts().map(command)
    }

    pub(super) fn take_warning(&mut self) -> Option<String> {
        let contradiction = self.player.take_warning()?;
        Some(format!("impossible percept: {contradiction}; going home over explored tiles"))
    }
}
