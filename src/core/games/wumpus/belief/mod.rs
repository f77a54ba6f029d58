//! What the agent knows: its own state, and exact odds for everything hidden.

mod clue;
mod contradiction;
mod hidden_size;
mod inference;
mod layers;
mod readings;
mod signal_estimate;
mod trellis;

use clue::{Clue, Facts, Finding};
pub use contradiction::Contradiction;
use hidden_size::Candidates;
pub(super) use inference::Hazards;
use inference::{Chances, infer, sample};
use readings::{Readings, Signal};
pub(super) use signal_estimate::SignalEstimate;

use super::setup::{HOME, Setup, Variant};
use super::turn::{Act, Signals};
use crate::games::grid::{Heading, Size, Tile, TilePose, TileSet};

/// The belief for display, indexed by [`Size::index`](crate::games::grid::Size::index).
///
/// What is impossible is exactly 0.0, and what is certain exactly 1.0. A dead wumpus and grabbed
/// gold are nowhere.
#[derive(Clone, Debug, PartialEq)]
pub struct Odds {
    pub explored: Vec<bool>,
    pub pit: Vec<f64>,
    pub wumpus: Vec<f64>,
    pub gold: Vec<f64>,
}

#[derive(Clone, Debug)]
pub(super) struct Knowledge {
    /// If the size is hidden, this has the largest that is still possible.
    pub setup: Setup,
    /// After the latest action.
    pub pose: TilePose,
    pub explored: TileSet,
    /// The explored tiles that stank when first entered.
    pub smelly: TileSet,
    /// What is certain. With sensors that may be wrong, that leaves out all the `readings`.
    pub facts: Facts,
    readings: Option<Readings>,
    /// Where the arrow was shot from.
    pub shot: Option<TilePose>,
    /// The step that killed the wumpus.
    killed: Option<u32>,
    /// The step that grabbed the gold.
    grabbed: Option<u32>,
    step: u32,
    latest_act: Option<Act>,
    clues: Vec<Clue>,
    chances: Chances,
}

impl Knowledge {
    pub(super) fn new(setup: Setup) -> Self {
        let setup = setup.as_told();
        let facts = Facts::new(setup);
        Self {
            setup,
            pose: setup.start(),
            explored: TileSet::EMPTY,
            smelly: TileSet::EMPTY,
            facts,
            readings: setup.conditions().is_noisy().then(|| Readings::new(setup)),
            shot: None,
            killed: None,
            grabbed: None,
            step: 0,
            latest_act: None,
            clues: Vec::new(),
            chances: infer_chances(setup, &facts, None, HOME.into())
                .expect("every setup has a world"),
        }
    }

    pub(super) fn wumpus_alive(&self) -> bool {
        self.killed.is_none()
    }

    /// Whether the wumpus is known to have died on `tile`, which therefore has no pit.
    pub(super) fn died_on(&self, tile: Tile) -> bool {
        !self.wumpus_alive() && !self.setup.shares_tiles() && self.facts.wumpus.contains(tile)
    }

    pub(super) fn has_gold(&self) -> bool {
        self.grabbed.is_some()
    }

    pub(super) fn is_on_gold(&self) -> bool {
        !self.has_gold() && self.facts.gold == self.pose.tile.into()
    }

    pub(super) fn pit(&self, tile: Tile) -> f64 {
        self.chances.pit[self.setup.size().index(tile)]
    }

    /// The chance that the live wumpus is there.
    pub(super) fn wumpus(&self, tile: Tile) -> f64 {
        if self.wumpus_alive() { self.chances.wumpus[self.setup.size().index(tile)] } else { 0.0 }
    }

    /// The chance that the gold still lies there.
    pub(super) fn gold(&self, tile: Tile) -> f64 {
        if self.has_gold() { 0.0 } else { self.chances.gold[self.setup.size().index(tile)] }
    }

    /// The chance that entering the tile kills, if it is on the board.
    pub(super) fn risk(&self, tile: Tile) -> f64 {
        match self.chances.risk.get(self.setup.size().index(tile)) {
            Some(&risk) if self.wumpus_alive() => risk,
            _ => self.setup.variant().risk(self.pit(tile), self.wumpus(tile)),
        }
    }

    /// The chance that no wall stands before the tile. Always 1 if the size is told.
    pub(super) fn on_board(&self, tile: Tile) -> f64 {
        self.chances.on_board.get(self.setup.size().index(tile)).copied().unwrap_or(1.0)
    }

    pub(super) fn expected_area(&self) -> f64 {
        self.setup.size().tiles().map(|tile| self.on_board(tile)).sum()
    }

    /// The tiles that are sure to be on the board, and cannot kill.
    pub(super) fn passable(&self) -> TileSet {
        self.tiles_where(|tile| self.risk(tile) == 0.0 && self.on_board(tile) == 1.0)
    }

    pub(super) fn tiles_where(&self, test: impl Fn(Tile) -> bool) -> TileSet {
        self.setup.size().tiles().filter(|&tile| test(tile)).collect()
    }

    /// Layouts drawn from the belief. The same knowledge always gives the same ones.
    pub(super) fn sample(&self, count: usize) -> Vec<Hazards> {
        let Some(sides) = self.setup.hidden_sides() else {
            return sample(self.setup, &self.facts, count);
        };
        let candidates = Candidates::new(self.setup, sides, &self.facts, self.explored);
        candidates.map(|candidates| candidates.sample(count)).unwrap_or_default()
    }

    /// The odds for a viewer that knows the board's true `size`.
    pub(super) fn odds_on(&self, size: Size) -> Odds {
        let each = |chance: fn(&Self, Tile) -> f64| {
            let mut chances = vec![0.0; size.area()];
            for tile in size.tiles().filter(|&tile| self.setup.size().contains(tile)) {
                chances[size.index(tile)] = chance(self, tile);
            }
            chances
        };
        let explored = size.tiles().map(|tile| self.explored.contains(tile)).collect();
        Odds { explored, pit: each(Self::pit), wumpus: each(Self::wumpus), gold: each(Self::gold) }
    }

    /// Takes back the latest move, which has met a wall. Call it before that move's percept.
    pub(super) fn bump(&mut self) -> Result<(), Contradiction> {
        let (TilePose { tile, heading }, size) = (self.pose, self.setup.size());
        let walled = match heading {
            Heading::East => Size { width: tile.x, ..size },
            Heading::North => Size { height: tile.y, ..size },
            // These walls are known, so no board fits a bump that was not foreseen.
            Heading::West | Heading::South => Size::new(0, 0),
        };
        self.pose.tile = size.step(tile, heading.opposite()).unwrap_or(tile);
        let (setup, facts) = (self.setup.with_size(walled), self.facts.within(walled));
        let chances =
            setup.hidden_sides().and_then(|_| infer_chances(setup, &facts, None, self.explored));
        self.chances = chances.ok_or_else(|| {
            let (step, sides) = (self.step, self.setup.hidden_sides());
            let sides = sides.map(|sides| format!(" with sides of {sides}")).unwrap_or_default();
            Contradiction(format!(
                "a bump in step {step}, but {tile} is on every board{sides} that fits the percepts"
            ))
        })?;
        self.setup = setup;
        self.facts = facts;
        Ok(())
    }

    /// Notes the action that the next percept answers.
    pub(super) fn act(&mut self, act: Act) {
        self.step += 1;
        self.latest_act = Some(act);
        self.pose = act.apply(self.setup.size(), self.pose);
        match act {
            Act::Shoot => self.shot = Some(self.pose),
            Act::Grab => self.grabbed = Some(self.step),
            _ => {}
        }
    }

    /// Takes in the percept after the latest action, or refuses it and changes nothing.
    pub(super) fn observe(&mut self, signals: Signals) -> Result<(), Contradiction> {
        if signals.dead {
            return self.check_death();
        }
        let (here, sensed) = (self.pose.tile, signals);
        let signals = match self.readings {
            Some(_) => Signals { breeze: false, stench: false, glitter: false, ..sensed },
            None => sensed,
        };
        let killed = self.killed.or(self.is_kill(signals).then_some(self.step));
        self.check_sources(signals, killed)?;

        let mut fresh = self.clues_in(signals, killed.is_none());
        let mut readings = self.readings.clone();
        if let Some(readings) = &mut readings {
            // Of these three, only that they can be sensed here is certain.
            fresh.retain(|clue| {
                match clue.finding {
                    Finding::Breeze(_) => readings.add(here, Signal::Breeze, sensed.breeze),
                    Finding::Stench(_) => readings.add(here, Signal::Stench, sensed.stench),
                    Finding::Glitter(_) => readings.add(here, Signal::Glitter, sensed.glitter),
                    _ => return true,
                }
                false
            });
        }
        let facts = self.facts.with(self.setup, &fresh);
        let changed = facts != self.facts;
        let tells_size = self.setup.hidden_sides().is_some() && !self.explored.contains(here);
        if changed || tells_size || readings.is_some() {
            let chances =
                infer_chances(self.setup, &facts, readings.as_ref(), self.explored | here);
            self.chances = chances.ok_or_else(|| self.explain(&facts, &fresh))?;
            self.facts = facts;
            self.readings = readings;
        }
        if changed || !self.explored.contains(here) {
            self.clues.extend(fresh);
        }
        if signals.stench {
            self.smelly.insert(here);
        }
        self.explored.insert(here);
        self.killed = killed;
        Ok(())
    }

    /// Takes in only that the robot is alive, where the signals are missing or not believed.
    pub(super) fn observe_nothing(&mut self) {
        self.explored.insert(self.pose.tile);
    }

    fn explain(&self, facts: &Facts, fresh: &[Clue]) -> Contradiction {
        if self.readings.is_some() && infer(self.setup, facts, None).is_some() {
            let step = self.step;
            return Contradiction(format!(
                "the readings up to step {step} are too unlikely to weigh"
            ));
        }
        Contradiction::among(self.setup, &self.clues, fresh)
    }

    fn is_kill(&self, signals: Signals) -> bool {
        // Some arenas have no scream. In the `wumpus` game the stench gives a kill away.
        let stench_vanished = self.setup.variant() == Variant::Wumpus
            && self.smelly.contains(self.pose.tile)
            && !signals.stench;
        self.latest_act == Some(Act::Shoot) && (signals.scream || stench_vanished)
    }

    fn clues_in(&self, signals: Signals, wumpus_alive: bool) -> Vec<Clue> {
        let classic = self.setup.variant() == Variant::Classic;
        let gold_lies = !self.has_gold();
        // In the classic game `glitter` and `gold` mean the same, so either will do.
        let gold = signals.gold || (classic && signals.glitter);
        let findings = [
            Some(Finding::Survived { wumpus_alive }),
            (self.latest_act == Some(Act::Shoot)).then_some(Finding::Hit(!wumpus_alive)),
            Some(Finding::Breeze(signals.breeze)),
            (wumpus_alive || classic).then_some(Finding::Stench(signals.stench)),
            (gold_lies && !classic).then_some(Finding::Glitter(signals.glitter)),
            gold_lies.then_some(Finding::Gold(gold)),
        ];
        let clue = |finding| Clue { step: self.step, pose: self.pose, finding };
        let mut clues = Vec::with_capacity(findings.len());
        clues.extend(findings.into_iter().flatten().map(clue));
        clues
    }

    /// Refuses a signal whose source is gone, or was never there.
    fn check_sources(&self, signals: Signals, killed: Option<u32>) -> Result<(), Contradiction> {
        let refuse = |signal: &str, cause: String| {
            let (here, step) = (self.pose.tile, self.step);
            Err(Contradiction(format!("{signal} at {here} in step {step} {cause}")))
        };
        if signals.scream && self.latest_act != Some(Act::Shoot) {
            return refuse("a scream", "is impossible: that step was not a shot".to_owned());
        }
        match (killed, self.grabbed) {
            (Some(step), _) if signals.stench && !self.setup.shares_tiles() => {
                refuse("stench", format!("contradicts the wumpus's death in step {step}"))
            }
            (_, Some(step)) if signals.gold || signals.glitter => {
                let signal = if signals.gold { "gold" } else { "glitter" };
                refuse(signal, format!("contradicts grabbing the gold in step {step}"))
            }
            _ => Ok(()),
        }
    }

    fn check_death(&self) -> Result<(), Contradiction> {
        let (here, step) = (self.pose.tile, self.step);
        if self.risk(here) > 0.0 {
            return Ok(());
        }
        Err(Contradiction(format!(
            "death at {here} in step {step} is impossible: no pit or live wumpus can be there"
        )))
    }
}

/// `None` if no world fits.
fn infer_chances(
    setup: Setup,
    facts: &Facts,
    readings: Option<&Readings>,
    visited: TileSet,
) -> Option<Chances> {
    match setup.hidden_sides() {
        Some(sides) => Some(Candidates::new(setup, sides, facts, visited)?.chances()),
        None => infer(setup, facts, readings),
    }
}
