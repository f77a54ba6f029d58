//! Seeded puzzles.

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::{IndexedRandom, SliceRandom};

use super::Layout;
use super::census::Class;
use super::layout::TILES;
use crate::games::text::counted;

/// How many boards of one class are drawn, in search of one that is wanted.
const MOST_DRAWS: usize = 30;

/// No board is as asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum GenerateError {
    #[error("a board holds 1 to {TILES} robots, not {0}")]
    Robots(u32),
    #[error("a board holds at most {most} blue robots, not {0}", most = Class::MOST_BLUES)]
    Blues(u32),
    #[error(
        "no board with {} takes {}: the most is {most}",
        counted(*robots as usize, "robot"),
        counted(*jumps, "jump")
    )]
    Jumps { jumps: usize, robots: u32, most: usize },
}

/// A legal board with `robots` robots, the red one included, whose shortest solution has exactly
/// `jumps` jumps. It fails only if there is no such board.
pub fn generate(seed: u64, jumps: usize, robots: u32) -> Result<Layout, GenerateError> {
    draw(seed, jumps, robots, Class::with_robots(robots).collect(), |_| true)
}

/// As [`generate`], with just so many green and blue robots beside the red one. Boards that
/// are not `is_wanted` are passed over, so this may fail though a wanted board exists.
pub fn generate_with_colours(
    seed: u64,
    jumps: usize,
    greens: u32,
    blues: u32,
    is_wanted: impl Fn(Layout) -> bool,
) -> Result<Layout, GenerateError> {
    let robots = greens.saturating_add(blues).saturating_add(1);
    if blues > Class::MOST_BLUES {
        return Err(GenerateError::Blues(blues));
    }
    let classes = Class::with_robots(robots).filter(|class| class.blues == blues);
    draw(seed, jumps, robots, classes.collect(), is_wanted)
}

fn draw(
    seed: u64,
    jumps: usize,
    robots: u32,
    mut classes: Vec<Class>,
    is_wanted: impl Fn(Layout) -> bool,
) -> Result<Layout, GenerateError> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    if classes.is_empty() {
        return Err(GenerateError::Robots(robots));
    }
    classes.shuffle(&mut random);
    let mut most = 0;
    for class in classes {
        let mut search = class.search();
        while usize::from(search.depth) < jumps && !search.layer.is_empty() {
            most = most.max(usize::from(search.depth));
            search.advance();
        }
        let draws = (0..MOST_DRAWS).map_while(|_| search.layer.choose(&mut random));
        if let Some(layout) = draws.copied().find(|&layout| is_wanted(layout)) {
            return Ok(layout);
        }
    }
    Err(GenerateError::Jumps { jumps, robots, most })
}
