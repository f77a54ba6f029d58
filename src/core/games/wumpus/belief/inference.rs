//! Exact probabilities, and samples, from [`Facts`].

use std::ops::Range;

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use super::clue::Facts;
use super::readings::{Readings, Signal};
use super::trellis::{Content, Trellis, Weights};
use crate::games::grid::{Size, Tile, TileSet};
use crate::games::wumpus::setup::Setup;

/// For each tile, by [`Size::index`], the chance that a thing is there.
#[derive(Clone, Debug, Default)]
pub(super) struct Chances {
    pub pit: Vec<f64>,
    pub wumpus: Vec<f64>,
    pub gold: Vec<f64>,
    /// Empty unless there are readings that may be wrong.
    pub breeze: Vec<f64>,
    /// These two are empty unless the size is hidden. Then `pit`, `wumpus` and `risk` hold for a
    /// tile if it is on the board at all.
    pub on_board: Vec<f64>,
    pub risk: Vec<f64>,
}

/// Where the dangers are in one world.
#[derive(Clone, Copy, Debug)]
pub(in crate::games::wumpus) struct Hazards {
    pub pits: TileSet,
    pub wumpus: Tile,
    pub size: Size,
}

/// `None` if no world fits the facts.
pub(super) fn infer(setup: Setup, facts: &Facts, readings: Option<&Readings>) -> Option<Chances> {
    Some(chances(&Trellis::new(setup, *facts, readings)?, readings))
}

pub(super) fn chances(trellis: &Trellis, readings: Option<&Readings>) -> Chances {
    let Trellis { setup, facts, .. } = trellis;
    let weights = trellis.weights();
    let share = |content: Content| {
        let of = |tile: &Weights| match tile[content as usize] {
            0.0 => 0.0,
            part => part / tile.iter().sum::<f64>(),
        };
        weights.iter().map(of).collect()
    };
    let alone = |tiles: TileSet, signal: Signal| {
        let support = |tile| readings.map_or(1.0, |readings| readings.support(tile, signal));
        let (mut chances, total) =
            (vec![0.0; weights.len()], tiles.iter().map(support).sum::<f64>());
        tiles.iter().for_each(|tile| chances[setup.size().index(tile)] = support(tile) / total);
        chances
    };
    let apart = !setup.shares_tiles();
    Chances {
        pit: share(Content::Pit),
        wumpus: if apart { share(Content::Wumpus) } else { alone(facts.wumpus, Signal::Stench) },
        gold: if apart { share(Content::Gold) } else { alone(facts.gold, Signal::Glitter) },
        breeze: readings.map(|readings| trellis.breezes(readings)).unwrap_or_default(),
        ..Chances::default()
    }
}

/// `count` draws from the worlds that fit, with a fixed seed; none if no world does.
pub(super) fn sample(setup: Setup, facts: &Facts, count: usize) -> Vec<Hazards> {
    let Some(trellis) = Trellis::new(setup, *facts, None) else { return Vec::new() };
    draws(&trellis, 0..count, &mut ChaCha8Rng::seed_from_u64(0))
}

/// The draws of a sample that have these `numbers`.
pub(super) fn draws(
    trellis: &Trellis,
    numbers: Range<usize>,
    rng: &mut ChaCha8Rng,
) -> Vec<Hazards> {
    let lairs: Vec<Tile> = trellis.facts.wumpus.iter().collect();
    let draw = |index: usize| {
        // Where the trellis leaves the wumpus out its tiles are equally likely, and take turns.
        let wumpus = lairs[index % lairs.len()];
        let mut hazards = Hazards { pits: TileSet::EMPTY, wumpus, size: trellis.setup.size() };
        trellis.draw(rng, |tile, content| match content {
            Content::Pit => hazards.pits.insert(tile),
            Content::Wumpus => hazards.wumpus = tile,
            Content::Gold | Content::Nothing => {}
        });
        hazards
    };
    numbers.map(draw).collect()
}
