//! Infers percepts from earlier answers, to skip needless questions and reject impossible answers.

use std::collections::BTreeMap;

use womper_core::games::grid::Tile;
use womper_core::games::wumpus::{Act, Contradiction, Setup, Signals, Variant, Witness};
use womper_core::protocol::{self, Command};
use womper_core::referee::usual_max_steps;

use super::answer::Question;

/// Follows any agent, since it goes only by the commands and the answers.
pub(super) struct KnownSignals {
    pub setup: Setup,
    witness: Witness,
    /// The current signals of each visited tile.
    tiles: BTreeMap<Tile, Signals>,
    /// A shot with no arrow left counts as [`Act::Sense`].
    latest_act: Option<Act>,
    has_shot: bool,
    /// With noisy sensors: whether the shot hit, kept until the tile's other signals are typed.
    hit: Option<bool>,
}

impl KnownSignals {
    pub fn new(setup: Setup) -> Self {
        Self {
            setup,
            witness: Witness::new(setup),
            tiles: BTreeMap::new(),
            latest_act: None,
            has_shot: false,
            hit: None,
        }
    }

    /// Takes the agent's next command, or says why the game does not allow it.
    pub fn follow(&mut self, command: &Command) -> Result<(), String> {
        let limit = usual_max_steps(self.setup.size(), self.setup.conditions());
        if command.step > limit {
            return Err(format!("the game has passed its limit of {limit} steps"));
        }
        let (size, pose) = (self.setup.size(), self.witness.pose());
        let act = protocol::wumpus::legal_act(command, size, pose, true)?;
        command.check_pose_after(act.apply(size, pose).into())?;
        self.witness.act(act);
        self.latest_act = Some(if act == Act::Shoot && self.has_shot { Act::Sense } else { act });
        self.has_shot |= act == Act::Shoot;
        if self.witness.has_gold() {
            for signals in self.tiles.values_mut() {
                signals.glitter = false;
                signals.gold = false;
            }
        }
        Ok(())
    }

    /// The signals after the latest command, or what must be asked to know them.
    pub fn infer(&self) -> Result<Signals, Question> {
        let here = self.witness.pose().tile;
        let known = self.tiles.get(&here).copied();
        let is_noisy = self.setup.conditions().is_noisy();
        match self.latest_act {
            // Silence does not tell whether the robot has survived a gamble.
            _ if self.is_silent() && (known.is_some() || !self.witness.is_in_danger()) => {
                Ok(Signals::default())
            }
            Some(Act::Shoot) if self.hit.is_none() => Err(Question::Shot),
            // The agent counts every percept as a new reading, until it has the gold or finishes.
            act if is_noisy && !self.witness.has_gold() && act != Some(Act::Finish) => {
                Err(Question::Tile(here))
            }
            _ => known.ok_or(Question::Tile(here)),
        }
    }

    /// The signals after the shot, or what must still be asked.
    pub fn after_shot(&mut self, hit: bool) -> Result<Signals, Question> {
        if self.setup.conditions().is_noisy() {
            self.hit = Some(hit);
            return self.infer();
        }
        let before = self.tiles.get(&self.witness.pose().tile).copied().unwrap_or_default();
        Ok(Signals { scream: hit, stench: before.stench && !self.ends_stench(hit), ..before })
    }

    /// Returns the signals to send. Rejected signals change nothing.
    pub fn observe(&mut self, mut signals: Signals) -> Result<Signals, Contradiction> {
        signals.scream = self.hit.take().unwrap_or(signals.scream);
        if self.is_silent() {
            signals = Signals { dead: signals.dead, ..Signals::default() };
        }
        // Once the robot has the gold, a contradiction only costs short cuts. Any other
        // contradiction would end the game.
        if let Err(contradiction) = self.witness.observe(signals)
            && (signals.dead || !self.witness.has_gold())
        {
            return Err(contradiction);
        }
        if self.ends_stench(signals.scream) {
            self.tiles.values_mut().for_each(|tile| tile.stench = false);
        }
        self.tiles.insert(self.witness.pose().tile, Signals { scream: false, ..signals });
        Ok(signals)
    }

    fn is_silent(&self) -> bool {
        self.witness.has_gold() && self.setup.conditions().silent_with_gold()
    }

    fn ends_stench(&self, hit: bool) -> bool {
        hit && self.setup.variant() == Variant::Wumpus
    }
}
