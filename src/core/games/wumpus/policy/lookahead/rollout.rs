//! A quick guess at how the game would go on in one drawn world.
//!
//! The imagined robot takes whole sets of safe tiles at a time, and uses only what it would have
//! sensed. The gold is not drawn: each tile reached wins its share of the gold's possible tiles.

use crate::games::grid::{Tile, TileSet};
use crate::games::wumpus::belief::{Hazards, Knowledge};
use crate::games::wumpus::policy::Goal;
use crate::games::wumpus::settings::{Policy, Settings};
use crate::games::wumpus::setup::Setup;
use crate::games::wumpus::turn::SHOT_PENALTY;

// These were tuned on generated worlds. Results change little with any of them.
/// The actions that exploring takes for each tile, and for walking up to a later shot.
const ACTIONS_A_TILE: f64 = 2.5;
const ACTIONS_A_SHOT: f64 = 5.0;
/// How much a gamble brings in the end, against the chance of gold on or beside its tile.
const GAMBLE_YIELD: f64 = 1.2;
/// Glitter can prove the gold's tile safe. The chance of that for one possible tile just out of
/// reach, and for each of several.
const GLITTER_FINDS_ONE: f64 = 0.7;
const GLITTER_FINDS_SEVERAL: f64 = 0.4;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Forecast {
    pub wins: f64,
    pub deaths: f64,
    /// Points spent on actions and the arrow.
    pub cost: f64,
}

#[derive(Clone, Copy)]
pub(super) struct Rollout {
    setup: Setup,
    settings: Settings,
    board: TileSet,
    hazards: Hazards,
    breezy: TileSet,
    smelly: TileSet,
    /// The tiles on which the gold is equally likely, given the hazards.
    gold: TileSet,
    reached: TileSet,
    /// Where the robot thinks that a pit, the live wumpus or the gold may be.
    maybe_pit: TileSet,
    maybe_wumpus: TileSet,
    maybe_gold: TileSet,
    armed: bool,
}

impl Rollout {
    pub(super) fn new(knowledge: &Knowledge, settings: Settings, hazards: Hazards) -> Self {
        let setup = knowledge.setup.with_size(hazards.size);
        let facts = knowledge.facts.within(hazards.size);
        let alive = knowledge.wumpus_alive();
        let taken =
            if setup.shares_tiles() { TileSet::EMPTY } else { hazards.pits | hazards.wumpus };
        Self {
            setup,
            settings,
            board: TileSet::all(setup.size()),
            hazards,
            breezy: hazards.pits.beside(),
            smelly: setup.around(hazards.wumpus),
            gold: facts.gold - taken,
            reached: knowledge.explored,
            maybe_pit: facts.possible_pits,
            maybe_wumpus: if alive { facts.wumpus } else { TileSet::EMPTY },
            maybe_gold: facts.gold,
            armed: knowledge.shot.is_none(),
        }
    }

    /// `None` if the goal itself kills, or lies beyond a wall.
    pub(super) fn after(mut self, goal: Goal) -> Option<Forecast> {
        let mut forecast = Forecast::default();
        let (before, hidden) = (self.reached.len(), self.gold.len() as f64);
        match goal {
            Goal::Enter(pose) => self.enter(pose.tile)?,
            Goal::Shoot(pose) => {
                self.shoot(self.setup.line_of_fire(pose));
                forecast.cost += f64::from(SHOT_PENALTY);
            }
            Goal::Leave => {}
        }
        loop {
            self.spread();
            let missing = (self.gold - self.reached).len() as f64 / hidden;
            forecast.wins = 1.0 - missing;
            if missing == 0.0 {
                break;
            } else if let Some(target) = self.target() {
                self.shoot(target.into());
                forecast.cost += missing * (f64::from(SHOT_PENALTY) + ACTIONS_A_SHOT);
            } else if let Some(tile) = self.gamble() {
                if self.enter(tile).is_none() {
                    forecast.deaths = missing;
                    break;
                }
            } else {
                break;
            }
        }
        if !self.setup.shares_tiles() && forecast.deaths == 0.0 {
            let rim = self.gold & self.frontier();
            let found = if rim.len() == 1 { GLITTER_FINDS_ONE } else { GLITTER_FINDS_SEVERAL };
            forecast.wins += found * rim.len() as f64 / hidden;
        }
        // A win comes halfway through the new tiles, on average.
        forecast.cost +=
            ACTIONS_A_TILE * (self.reached.len() - before) as f64 * (1.0 - forecast.wins / 2.0);
        Some(forecast)
    }

    fn enter(&mut self, tile: Tile) -> Option<()> {
        let eaten = tile == self.hazards.wumpus && !self.maybe_wumpus.is_empty();
        let is_open = (self.board - self.hazards.pits).contains(tile);
        (is_open && !eaten).then(|| self.reached.insert(tile))
    }

    fn shoot(&mut self, line: TileSet) {
        self.armed = false;
        if !line.contains(self.hazards.wumpus) {
            self.maybe_wumpus -= line;
            return;
        }
        self.maybe_wumpus = TileSet::EMPTY;
        if !self.setup.shares_tiles() {
            self.maybe_pit -= self.hazards.wumpus;
        }
    }

    fn frontier(&self) -> TileSet {
        (self.reached.beside() & self.board) - self.reached
    }

    /// Enters safe tiles until none is left.
    fn spread(&mut self) {
        loop {
            self.maybe_pit -= (self.reached - self.breezy).beside() | self.reached;
            if self.maybe_wumpus.meets(self.reached.beside()) {
                self.maybe_wumpus -= (self.reached - self.smelly).beside() | self.reached;
                for tile in (self.reached & self.smelly).iter() {
                    self.maybe_wumpus &= TileSet::from(tile).beside();
                }
            }
            let safe = self.frontier() - self.maybe_pit - self.maybe_wumpus;
            if safe.is_empty() {
                return;
            }
            self.reached |= safe;
        }
    }

    /// A tile that may hold the wumpus, if a shot at it is likely to open a way.
    fn target(&self) -> Option<Tile> {
        let allowed = self.settings.probe_shots || self.maybe_wumpus.only().is_some();
        if !self.armed || !allowed || !self.reached.meets(self.smelly) {
            return None;
        }
        let opens = self.maybe_wumpus - self.maybe_pit;
        let fallback = !self.setup.shares_tiles() || self.settings.policy == Policy::Bold;
        opens.iter().next().or_else(|| self.maybe_wumpus.iter().next().filter(|_| fallback))
    }

    /// A tile that the policy would probably risk: best, one that no breeze points to, because a
    /// known pit explains the breezes beside it.
    fn gamble(&self) -> Option<Tile> {
        if self.settings.policy == Policy::Safe {
            return None;
        }
        let hidden = self.maybe_gold - self.reached;
        let breezes = self.reached & self.breezy;
        let certain = (breezes & self.maybe_pit.beside_one()).beside() & self.maybe_pit;
        let suspect = (breezes - certain.beside()).beside() & self.maybe_pit;
        let open = self.frontier() - certain - self.maybe_wumpus;
        let prospects =
            |&tile: &Tile| ((TileSet::from(tile).beside() | tile) & (hidden - certain)).len();
        let unsuspected = (open - suspect).iter().max_by_key(prospects);
        if self.settings.policy == Policy::Bold {
            return unsuspected.or_else(|| open.iter().max_by_key(prospects));
        }
        let risk = match self.setup.pits() {
            None => self.setup.pit_chance().value(),
            Some(pits) => {
                let found = certain.len() + usize::from(!suspect.is_empty());
                usize::from(pits).saturating_sub(found) as f64
                    / (self.maybe_pit - suspect - certain).len().max(1) as f64
            }
        };
        let gain = |tile: &Tile| GAMBLE_YIELD * prospects(tile) as f64 / hidden.len() as f64;
        unsuspected.filter(|tile| (1.0 - risk) * gain(tile) > risk)
    }
}
