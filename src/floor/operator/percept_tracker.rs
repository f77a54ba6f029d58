//! Infers percepts from earlier answers, to skip needless questions and reject impossible answers.

use std::collections::BTreeMap;
use std::sync::Arc;

use womper_core::games::grid::{PoseInTiles, Tile};
use womper_core::games::wumpus::{
    Act, Conditions, Contradiction, Player, Signals, Strategy, Variant,
};
use womper_core::protocol::{Action, Command};

use super::answer::Question;

/// Runs a copy of the agent's player, to catch a bad percept before the agent faults on it.
pub(super) struct PerceptTracker {
    pub strategy: Arc<Strategy>,
    player: Player,
    variant: Variant,
    conditions: Conditions,
    /// The current signals of each visited tile.
    tiles: BTreeMap<Tile, Signals>,
    latest_act: Option<Act>,
    /// With noisy sensors: whether the shot hit, kept until the tile's other signals are typed.
    hit: Option<bool>,
}

impl PerceptTracker {
    pub(super) fn new(strategy: Arc<Strategy>) -> Self {
        let (variant, conditions) = (strategy.setup().variant(), strategy.setup().conditions());
        Self {
            player: Player::new(strategy.clone()),
            strategy,
            variant,
            conditions,
            tiles: BTreeMap::new(),
            latest_act: None,
            hit: None,
        }
    }

    /// Advances the copy of the player. Returns whether the copy gives the same `command`.
    pub(super) fn accept_command(&mut self, command: &Command) -> bool {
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
    pub(super) fn infer_signals(&self) -> Result<Signals, Question> {
        let (here, has_gold) = (self.player.pose().tile, self.player.has_gold());
        match self.latest_act {
            _ if has_gold && self.conditions.silent_with_gold() => Ok(Signals::default()),
            Some(Act::Shoot) if self.hit.is_none() => Err(Question::Shot),
            // The agent counts every percept as a new reading, until it has the gold or finishes.
            act if self.conditions.is_noisy() && !has_gold && act != Some(Act::Finish) => {
                Err(Question::Tile(here))
            }
            _ => self.tiles.get(&here).copied().ok_or(Question::Tile(here)),
        }
    }

    /// The signals after the shot, or what must still be asked.
    pub(super) fn after_shot(&mut self, hit: bool) -> Result<Signals, Question> {
        if self.conditions.is_noisy() {
            self.hit = Some(hit);
            return self.infer_signals();
        }
        let before = self.tiles.get(&self.player.pose().tile).copied().unwrap_or_default();
        Ok(Signals { scream: hit, stench: before.stench && !self.ends_stench(hit), ..before })
    }

    /// Returns the signals to send. Rejected signals change nothing.
    pub(super) fn observe(&mut self, signals: Signals) -> Result<Signals, Contradiction> {
        let signals = Signals { scream: self.hit.take().unwrap_or(signals.scream), ..signals };
        let mut player = self.player.clone();
        player.observe(signals)?;
        // Once the robot has the gold, a contradiction only costs short cuts. Any other
        // contradiction would end the game.
        if let Some(contradiction) =
            player.take_warning().filter(|_| signals.dead || !player.has_gold())
        {
            return Err(contradiction);
        }
        self.player = player;
        if self.ends_stench(signals.scream) {
            self.tiles.values_mut().for_each(|tile| tile.stench = false);
        }
        self.tiles.insert(self.player.pose().tile, Signals { scream: false, ..signals });
        Ok(signals)
    }

    fn ends_stench(&self, hit: bool) -> bool {
        hit && self.variant == Variant::Wumpus
    }
}
