//! The game on a board of at most 16 tiles, as moves between beliefs with whole-number weights.

use std::array;

use super::weights::{MOST_TILES, Mask, Weights, indices};
use crate::games::grid::{Tile, TilePose, TileSet};
use crate::games::wumpus::belief::Knowledge;
use crate::games::wumpus::policy::Goal;
use crate::games::wumpus::settings::{Policy, Settings};
use crate::games::wumpus::setup::{HOME, Setup};
use crate::games::wumpus::turn::{DEATH_PENALTY, SHOT_PENALTY, WIN_REWARD};

/// All that matters of the percepts so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct BeliefMasks {
    pub seen: Mask,
    pub breezy: Mask,
    /// Where the wumpus may be. Empty once it is dead and says nothing more about pits.
    pub wumpus: Mask,
    /// Where the gold may be. Empty once it is grabbed.
    pub gold: Mask,
    arrow: Arrow,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Arrow {
    Ready,
    Missed,
    Hit,
}

impl BeliefMasks {
    pub(super) fn has_gold(self) -> bool {
        self.gold == 0
    }

    /// The weight of the worlds in which the way to `branches` ends on the gold.
    pub(super) fn grabs(self, branches: &[Branch]) -> i64 {
        let found = |branch: &&Branch| branch.belief.has_gold() && !self.has_gold();
        branches.iter().filter(found).map(|branch| branch.weight).sum()
    }
}

/// A belief that a move may lead to.
#[derive(Clone, Copy, Debug)]
pub(super) struct Branch {
    pub belief: BeliefMasks,
    /// The weight of the worlds that fit the belief.
    pub weight: i64,
    /// How many times it counts: a kill forgets on which of several tiles the wumpus was.
    pub copies: i64,
}

/// What the policy's objective pays, apart from the one point that each action costs.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Stakes {
    /// 1 if wins come before all else, and 0 if they only pay.
    pub first: i64,
    pub win: i64,
    pub death: i64,
    pub shot: i64,
}

/// What a way of playing achieves, summed over worlds by their weight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Worth {
    /// Stays 0 for `score`, which does not put wins first.
    pub wins: i64,
    /// What the [`Stakes`] pay, less the actions.
    pub value: i64,
}

#[derive(Clone, Debug)]
pub(super) struct Model {
    pub setup: Setup,
    pub settings: Settings,
    pub stakes: Stakes,
    tiles: Vec<Tile>,
    around: [Mask; MOST_TILES],
    weights: Weights,
}

impl Model {
    pub(super) fn new(setup: Setup, settings: Settings) -> Self {
        let stakes = match settings.policy {
            Policy::Safe => Stakes { first: 1, ..Stakes::default() },
            policy => Stakes {
                first: (policy == Policy::Bold).into(),
                win: WIN_REWARD.into(),
                death: DEATH_PENALTY.into(),
                shot: SHOT_PENALTY.into(),
            },
        };
        let tiles: Vec<Tile> = setup.size().tiles().collect();
        let around = |at| tiles.get(at).map_or(0, |&tile| mask(setup, setup.around(tile)));
        let around = array::from_fn(around);
        Self { setup, settings, stakes, tiles, around, weights: Weights::new(setup, around) }
    }

    /// The total weight of the worlds that fit.
    pub(super) fn weight(&self, belief: BeliefMasks) -> i64 {
        let cleared = belief.seen | self.bit(HOME) | self.neighbours(belief.seen & !belief.breezy);
        self.weights.of(belief.wumpus, belief.gold, self.everywhere() & !cleared, belief.breezy)
    }

    /// The beliefs after the first percept.
    pub(super) fn starts(&self) -> Vec<Branch> {
        let anywhere = self.everywhere() & !self.bit(HOME);
        let (wumpus, gold) = (anywhere, anywhere);
        let prior = BeliefMasks { seen: 0, breezy: 0, wumpus, gold, arrow: Arrow::Ready };
        self.branches(prior, Goal::Enter(self.setup.start()))
    }

    pub(super) fn belief_of(&self, knowledge: &Knowledge) -> BeliefMasks {
        let Knowledge { setup, explored, ref facts, .. } = *knowledge;
        let (arrow, wumpus) = match knowledge.shot {
            None => (Arrow::Ready, facts.wumpus),
            Some(_) if knowledge.wumpus_alive() => (Arrow::Missed, facts.wumpus),
            Some(_) if setup.shares_tiles() => (Arrow::Hit, TileSet::EMPTY),
            Some(_) => (Arrow::Hit, facts.wumpus - explored),
        };
        BeliefMasks {
            seen: mask(setup, explored),
            breezy: mask(setup, facts.breezy),
            wumpus: mask(setup, wumpus),
            gold: if knowledge.has_gold() { 0 } else { mask(setup, facts.gold) },
            arrow,
        }
    }

    pub(super) fn bit(&self, tile: Tile) -> Mask {
        1 << self.setup.size().index(tile)
    }

    pub(super) fn tiles(&self, mask: Mask) -> impl Iterator<Item = Tile> {
        indices(mask).map(|at| self.tiles[at])
    }

    pub(super) fn frontier(&self, belief: BeliefMasks) -> Mask {
        self.neighbours(belief.seen) & !belief.seen
    }

    /// The tiles that are safe for the simplest reason. Others may be safe too.
    pub(super) fn plainly_safe(&self, belief: BeliefMasks) -> Mask {
        let wumpus = if belief.arrow == Arrow::Hit { 0 } else { belief.wumpus };
        self.neighbours(belief.seen & !belief.breezy) & !belief.seen & !wumpus
    }

    /// Every way to enter a new tile, then every shot that might hit, then leaving.
    pub(super) fn goals(&self, belief: BeliefMasks) -> Vec<Goal> {
        let (size, mut entries, mut shots) = (self.setup.size(), Vec::new(), Vec::new());
        for pose @ TilePose { tile, heading } in self.tiles(belief.seen).flat_map(Tile::poses) {
            let Some(ahead) = size.step(tile, heading) else { continue };
            if belief.seen & self.bit(ahead) == 0 {
                entries.push(Goal::Enter(TilePose { tile: ahead, heading }));
            }
            if belief.arrow == Arrow::Ready && self.targets(belief, pose) != 0 {
                shots.push(Goal::Shoot(pose));
            }
        }
        entries.extend(shots);
        entries.push(Goal::Leave);
        entries
    }

    /// The wumpus's possible tiles in the line of fire.
    pub(super) fn targets(&self, belief: BeliefMasks, pose: TilePose) -> Mask {
        belief.wumpus & mask(self.setup, self.setup.line_of_fire(pose))
    }

    /// The beliefs that the robot can live to have after `goal`.
    pub(super) fn branches(&self, belief: BeliefMasks, goal: Goal) -> Vec<Branch> {
        let mut branches = Vec::new();
        let mut add = |belief, copies| match self.weight(belief) {
            0 => {}
            weight => branches.push(Branch { belief, weight, copies }),
        };
        match goal {
            Goal::Enter(pose) => self.enter(belief, pose.tile, |belief| add(belief, 1)),
            Goal::Shoot(pose) => {
                let (hit, arrow) = (self.targets(belief, pose), Arrow::Hit);
                if self.setup.shares_tiles() {
                    add(BeliefMasks { wumpus: 0, arrow, ..belief }, hit.count_ones().into());
                } else {
                    add(BeliefMasks { wumpus: hit, arrow, ..belief }, 1);
                }
                let elsewhere = belief.wumpus & !hit;
                if elsewhere != 0 {
                    add(BeliefMasks { wumpus: elsewhere, arrow: Arrow::Missed, ..belief }, 1);
                }
            }
            Goal::Leave => {}
        }
        branches
    }

    /// What `goal` pays at once over all worlds of `weight`, not counting actions; `None` if the
    /// settings forbid it.
    pub(super) fn payoff(
        &self,
        belief: BeliefMasks,
        weight: i64,
        goal: Goal,
        branches: &[Branch],
    ) -> Option<i64> {
        match goal {
            Goal::Enter(_) => {
                let deaths = weight - branches.iter().map(|branch| branch.weight).sum::<i64>();
                let forbidden =
                    deaths == weight || deaths > 0 && self.settings.policy == Policy::Safe;
                (!forbidden).then_some(-self.stakes.death * deaths)
            }
            Goal::Shoot(_) => {
                let can_hit = branches[0].belief.arrow == Arrow::Hit;
                let allowed = can_hit && (self.settings.probe_shots || branches.len() == 1);
                allowed.then_some(-self.stakes.shot * weight)
            }
            Goal::Leave => Some(if belief.has_gold() { self.stakes.win * weight } else { 0 }),
        }
    }

    /// Visits the belief for each mix of signals on `tile`. Gold that is found there is grabbed.
    fn enter(&self, belief: BeliefMasks, tile: Tile, mut visit: impl FnMut(BeliefMasks)) {
        let (here, around) = (self.bit(tile), self.around[self.setup.size().index(tile)]);
        let some = |tiles: Mask| (tiles != 0).then_some(tiles);
        let split = |tiles: Mask, near: Mask| [some(tiles & near), some(tiles & !near & !here)];
        let wumpus = match belief.arrow {
            Arrow::Hit => [Some(belief.wumpus & !here), None],
            Arrow::Ready | Arrow::Missed => split(belief.wumpus, around),
        };
        let on_carcass = belief.arrow == Arrow::Hit && belief.wumpus == here;
        let in_hand = belief.has_gold() || belief.gold & here != 0 && !on_carcass;
        let [near, far] = split(belief.gold, if self.setup.shares_tiles() { 0 } else { around });
        for gold in [in_hand.then_some(0), near, far].into_iter().flatten() {
            for wumpus in wumpus.into_iter().flatten() {
                for breezy in [belief.breezy, belief.breezy | here] {
                    visit(BeliefMasks { seen: belief.seen | here, breezy, wumpus, gold, ..belief });
                }
            }
        }
    }

    pub(super) fn everywhere(&self) -> Mask {
        Mask::MAX >> (MOST_TILES - self.tiles.len())
    }

    pub(super) fn neighbours(&self, tiles: Mask) -> Mask {
        indices(tiles).fold(0, |all, at| all | self.around[at])
    }
}

fn mask(setup: Setup, tiles: TileSet) -> Mask {
    tiles.iter().fold(0, |mask, tile| mask | 1 << setup.size().index(tile))
}
