//! Adapts a Wumpus player to the protocol: percepts to signals, and acts to commands.

use std::sync::Arc;

use crate::games::grid::Size;
use crate::games::wumpus::{Act, Decision, GIVING_UP, Player, Strategy};
use crate::protocol;
use crate::protocol::{Belief, Command, Percept, State};

pub(super) enum Continuation {
    Command(Command),
    End(State, String),
}

pub(super) struct WumpusGame {
    player: Player,
    size: Size,
    /// The step of the latest percept that the player accepted.
    observed: Option<u32>,
    /// Why the player finished, once it has.
    finished: Option<String>,
}

impl WumpusGame {
    pub(super) fn new(strategy: Arc<Strategy>) -> Self {
        let size = strategy.setup().size();
        Self { player: Player::new(strategy), size, observed: None, finished: None }
    }

    pub(super) fn advance(&mut self, percept: &Percept) -> Continuation {
        let Percept { step, dead, .. } = *percept;
        // A robot that reports its death is believed, even on a tile known to be safe.
        if dead && step > 0 {
            return Continuation::End(
                State::Died,
                format!("the robot died on {}", self.player.pose().tile),
            );
        }
        match self.finished.take() {
            Some(_) if self.player.has_gold() => {
                return Continuation::End(
                    State::Won,
                    format!("home with the gold after {step} actions"),
                );
            }
            Some(why) => return Continuation::End(State::GaveUp, why),
            None => {}
        }
        if let Err(contradiction) = self.player.observe(protocol::wumpus::signals(percept)) {
            return Continuation::End(State::Fault, format!("impossible percept: {contradiction}"));
        }
        self.observed = Some(step);
        let Decision { act, reason } = self.player.decide();
        if act == Act::Finish {
            self.finished = Some(reason.trim_start_matches(GIVING_UP).to_owned());
        }
        Continuation::Command(protocol::wumpus::command(act, self.player.pose(), step + 1, reason))
    }

    /// The commands that will follow the latest. They lack their episode, step and leg.
    pub(super) fn coming_commands(&self) -> impl Iterator<Item = Command> {
        let command = |(act, pose)| protocol::wumpus::command(act, pose, 0, String::new());
        self.player.settled().map(command)
    }

    pub(super) fn take_warning(&mut self) -> Option<String> {
        let contradiction = self.player.take_warning()?;
        Some(format!("impossible percept: {contradiction}; going home over explored tiles"))
    }

    pub(super) fn belief(&self, episode: u32) -> Option<Belief> {
        let step = self.observed?;
        let belief =
            protocol::wumpus::belief(self.size, self.player.belief(), &self.player.route());
        Some(Belief { episode, step, ..belief })
    }
}
