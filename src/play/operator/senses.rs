//! What the answers so far imply: what need not be asked, and what cannot be true.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::answer::Question;
use crate::games::grid::{PoseInTiles, Tile};
use crate::games::wumpus::{Act, Contradiction, Player, Signals, Strategy, Variant};
use crate::protocol::{Action, Command};

/// Plays along with the agent, so that a percept is checked before the agent would fault on it.
pub(super) struct Senses {
    player: Player,
    variant: Variant,
    /// What each visited tile gives now.
    tiles: BTreeMap<Tile, Signals>,
    latest_act: Option<Act>,
}

impl Senses {
    pub(super) fn new(strategy: Arc<Strategy>) -> Self {
        let variant = strategy.setup().variant();
        Self { player: Player::new(strategy), variant, tiles: BTreeMap::new(), latest_act: None }
    }

    /// Takes the next command, and returns whether it is the one that our own player gives.
    pub(super) fn follow(&mut self, command: &Command) -> bool {
        let act = self.player.decide().act;
        self.latest_act = Some(act);
        let action = match act {
            Act::Forward => Action::Move,
            Act::Left | Act::Right => Action::Turn,
            Act::Shoot => Action::Shoot,
            Act::Grab => Action::Grab,
            Act::Finish => Action::Finish,
            Act::Sense => Action::Sense,
        };
        if act == Act::Grab {
            self.tiles.values_mut().for_each(|tile| (tile.glitter, tile.gold) = (false, false));
        }
        (action, PoseInTiles::from(self.player.pose())) == (command.action, command.pose_after())
    }

    /// The signals after the latest command, or what must be asked to know them.
    pub(super) fn recall(&self) -> Result<Signals, Question> {
        let here = self.player.pose().tile;
        match self.latest_act {
            Some(Act::Shoot) => Err(Question::Shot),
            _ => self.tiles.get(&here).copied().ok_or(Question::Tile(here)),
        }
    }

    pub(super) fn after_shot(&self, hit: bool) -> Signals {
        let before = self.tiles.get(&self.player.pose().tile).copied().unwrap_or_default();
        Signals { scream: hit, stench: before.stench && !self.ends_stench(hit), ..before }
    }

    /// A refused percept changes nothing.
    pub(super) fn observe(&mut self, signals: Signals) -> Result<(), Contradiction> {
        self.player.observe(signals)?;
        if self.ends_stench(signals.scream) {
            self.tiles.values_mut().for_each(|tile| tile.stench = false);
        }
        self.tiles.insert(self.player.pose().tile, Signals { scream: false, ..signals });
        Ok(())
    }

    fn ends_stench(&self, hit: bool) -> bool {
        hit && self.variant == Variant::Wumpus
    }
}
