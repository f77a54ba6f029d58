//! What walking costs: exactly over the seen tiles, and at least over the whole game.

use rustc_hash::FxHashMap;

use super::free_walk::Prospect;
use super::model::{BeliefMasks, Model};
use super::weights::{MOST_TILES, Mask};
use crate::games::grid::{Heading, Routes, Tile, TilePose, TileSet};
use crate::games::wumpus::policy::Goal;
use crate::games::wumpus::settings::Policy;
use crate::games::wumpus::setup::HOME;

const POSES: usize = MOST_TILES * Heading::ALL.len();

/// The actions from one pose to each goal, the goal's own action included.
#[derive(Clone, Copy)]
pub(super) struct Walks {
    to_pose: [u8; POSES],
    home: u8,
}

impl Walks {
    pub(super) fn cost(&self, model: &Model, goal: Goal) -> i64 {
        i64::from(match goal {
            Goal::Enter(pose) => self.to_pose[slot(model, pose)],
            Goal::Shoot(pose) => self.to_pose[slot(model, pose)] + 1,
            Goal::Leave => self.home + 1,
        })
    }
}

/// The actions that end the game from one pose, if no tile is in the way.
struct Endings {
    leave: i64,
    /// To fetch the gold from each tile and leave, cheapest first.
    fetch: Vec<(i64, Mask)>,
}

pub(super) struct Distances {
    model: Model,
    walks: FxHashMap<(Mask, TilePose), Walks>,
    endings: Vec<Endings>,
}

impl Distances {
    pub(super) fn new(model: &Model) -> Self {
        let size = model.setup.size();
        let open: Vec<_> =
            poses(model).map(|from| Routes::new(size, from, TileSet::all(size))).collect();
        let leave = |from: &Routes| from.arrival(HOME).map_or(0, |way| i64::from(way.0)) + 1;
        let endings = |from: &Routes| {
            let via =
                |pose| Some(i64::from(from.cost(pose)?) + 1 + leave(&open[slot(model, pose)]));
            let cheapest =
                |tile: Tile| Some((tile.poses().filter_map(via).min()?, model.bit(tile)));
            let mut fetch: Vec<_> = size.tiles().filter_map(cheapest).collect();
            fetch.sort_unstable();
            Endings { leave: leave(from), fetch }
        };
        let endings = open.iter().map(endings).collect();
        Self { model: model.clone(), walks: FxHashMap::default(), endings }
    }

    pub(super) fn walks(&mut self, seen: Mask, from: TilePose) -> Walks {
        let model = &self.model;
        *self.walks.entry((seen, from)).or_insert_with(|| {
            let routes = Routes::new(model.setup.size(), from, model.tiles(seen).collect());
            let mut to_pose = [0; POSES];
            for (cost, pose) in to_pose.iter_mut().zip(poses(model)) {
                *cost = routes.cost(pose).unwrap_or(0) as u8;
            }
            Walks { to_pose, home: routes.arrival(HOME).map_or(0, |way| way.0 as u8) }
        })
    }

    /// A value that no play from `pose` can beat: the free walk's prize, less the fewest actions
    /// that could earn it. To settle for a smaller prize loses far more than the actions it saves.
    pub(super) fn upper_bound(
        &self,
        belief: BeliefMasks,
        weight: i64,
        free: Prospect,
        pose: TilePose,
    ) -> i64 {
        let model = &self.model;
        let Endings { leave, fetch } = &self.endings[slot(model, pose)];
        if belief.has_gold() {
            return free.prize - leave * weight;
        }
        let fetches = fetch.iter().filter(|&&(_, tile)| belief.gold & tile != 0).map(|way| way.0);
        let stakes = model.stakes;
        // A death may take no further action. `score` may trade two retreats for a win and a death.
        let (wins, deaths, retreat) = match model.settings.policy {
            Policy::Score => {
                let gamble = fetches.clone().next().unwrap_or(0) / 2;
                (free.prize / stakes.win, 0, gamble.min(*leave))
            }
            Policy::Bold => {
                let losses = stakes.win * free.wins - free.prize;
                let deaths = (losses + stakes.death - 1) / stakes.death;
                (free.wins, deaths.min(weight - free.wins), *leave)
            }
            _ => (free.wins, 0, *leave),
        };
        // Away from the frontier the gold's tiles are equally likely, so not all wins can be near.
        let even = model.setup.shares_tiles() || belief.gold & model.frontier(belief) == 0;
        let most_a_tile = if even { weight / i64::from(belief.gold.count_ones()) } else { weight };
        let (mut actions, mut left) = ((weight - wins - deaths) * retreat, wins);
        for cost in fetches {
            actions += cost * left.min(most_a_tile);
            left -= left.min(most_a_tile);
        }
        free.prize - actions
    }
}

/// In the order of [`slot`].
fn poses(model: &Model) -> impl Iterator<Item = TilePose> {
    model.setup.size().tiles().flat_map(Tile::poses)
}

fn slot(model: &Model, pose: TilePose) -> usize {
    model.setup.size().index(pose.tile) * Heading::ALL.len() + pose.heading as usize
}
