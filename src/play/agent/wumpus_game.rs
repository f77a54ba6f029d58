//! Speaks the protocol for a Wumpus player: percepts to signals, and acts to commands.

use std::f64::consts::FRAC_PI_2;
use std::sync::Arc;

use crate::games::grid::{PoseInTiles, Size};
use crate::games::wumpus::{Act, Decision, Odds, Player, Strategy};
use crate::protocol;
use crate::protocol::{Action, Belief, Command, Percept, State, WUMPUS_ROBOT};

pub(super) enum Continuation {
    Command(Command),
    End(State, String),
}

pub(super) struct WumpusGame {
    player: Player,
    size: Size,
    /// The latest percept that the player took in.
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
        let decision = self.player.decide();
        if decision.act == Act::Finish {
            self.finished = Some(decision.reason.clone());
        }
        Continuation::Command(self.command(decision, step + 1))
    }

    pub(super) fn belief(&self, episode: u32) -> Option<Belief> {
        let step = self.observed?;
        let Odds { explored, pit, wumpus, gold } = self.player.belief();
        let route = self.player.route().into_iter().map(|t| self.size.index(t) as u16).collect();
        let Size { width, height } = self.size;
        Some(Belief { episode, step, width, height, explored, pit, wumpus, gold, route })
    }

    fn command(&self, Decision { act, reason }: Decision, leg: u32) -> Command {
        let (action, distance, angle) = match act {
            Act::Forward => (Action::Move, 1.0, 0.0),
            Act::Left => (Action::Turn, 0.0, FRAC_PI_2),
            Act::Right => (Action::Turn, 0.0, -FRAC_PI_2),
            Act::Shoot => (Action::Shoot, 0.0, 0.0),
            Act::Grab => (Action::Grab, 0.0, 0.0),
            Act::Finish => (Action::Finish, 0.0, 0.0),
            Act::Sense => (Action::Sense, 0.0, 0.0),
        };
        let PoseInTiles { x, y, yaw } = self.player.pose().into();
        let robot = WUMPUS_ROBOT.into();
        Command { robot, action, distance, angle, x, y, yaw, leg, reason, ..Command::default() }
    }
}
