//! From where the tags are to a Hot Spot board or a Wumpus world.

use itertools::Itertools;
use womper_core::games::grid::{Size, Tile};
use womper_core::games::hotspot::{Layout, LayoutError};
use womper_core::games::puzzle::Puzzle;
use womper_core::games::wumpus::{Variant, World, WorldError};
use womper_core::protocol::Game;

use super::{Sighting, Tag, TagKind};

/// How far from a tile's centre a robot may stand, east or north, in tiles.
const ROBOT_TOLERANCE: f64 = 0.3;
/// A card's tolerance is larger, since cards may lie side by side on one tile.
const CARD_TOLERANCE: f64 = 0.38;

/// A game as it is laid out on the floor.
#[derive(Clone, Debug, PartialEq)]
pub struct FloorReading {
    pub puzzle: Puzzle,
    /// The robots on the board, in reading order, which is that of [`Layout::robots`].
    pub robots: Vec<(Tag, Tile)>,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum FloorError {
    #[error("{0} is on the floor twice")]
    Twice(Tag),
    #[error(
        "a {} is between tiles: {tag} is at ({x:.1},{y:.1}), counted in tiles",
        if tag.is_robot() { "robot" } else { "card" }
    )]
    BetweenTiles { tag: Tag, x: f64, y: f64 },
    #[error("{0} and {1} are both on {2}")]
    Crowded(Tag, Tag, Tile),
    #[error("the board is empty: no robot and no card is on it")]
    Empty,
    #[error("{0} is missing from the board")]
    Missing(Tag),
    #[error("the floor tags mark out {0} tiles, but Hot Spot needs 4x4, and Wumpus needs cards")]
    NotFourByFour(Size),
    #[error("Wumpus is played by one robot, but {0} and {1} are both on the board")]
    SeveralRobots(Tag, Tag),
    #[error(transparent)]
    Layout(#[from] LayoutError),
    #[error(transparent)]
    World(#[from] WorldError),
}

/// Reads `game` from the floor. With `None`, any card on the board makes it Wumpus, and cards that
/// share a tile make that the classic game. Whatever is off the board is no part of the game.
pub fn read_floor(
    size: Size,
    tile_size: f64,
    sightings: &[Sighting],
    game: Option<Game>,
) -> Result<FloorReading, FloorError> {
    if let Some(tag) = sightings.iter().map(|sighting| sighting.tag).duplicates().next() {
        return Err(FloorError::Twice(tag));
    }
    let (mut robots, mut cards) = (Vec::new(), Vec::new());
    for sighting in sightings {
        let (list, tolerance) = match sighting.tag.kind() {
            Some(TagKind::Robot(_)) => (&mut robots, ROBOT_TOLERANCE),
            Some(TagKind::Floor) | None => continue,
            Some(_) if game == Some(Game::HotSpot) => continue,
            Some(_) => (&mut cards, CARD_TOLERANCE),
        };
        let tile = tile_of(sighting, size, tile_size, tolerance)?;
        list.extend(tile.map(|tile| (sighting.tag, tile)));
    }
    robots.sort_by_key(|&(tag, tile)| (u8::MAX - tile.y, tile.x, tag));
    if let Some((a, b)) = robots.iter().tuple_windows().find(|(a, b)| a.1 == b.1) {
        return Err(FloorError::Crowded(a.0, b.0, a.1));
    }
    if robots.is_empty() && cards.is_empty() {
        return Err(FloorError::Empty);
    }
    let puzzle = if game.map_or(cards.is_empty(), |game| game == Game::HotSpot) {
        Puzzle::HotSpot(layout(size, &robots)?)
    } else if let [(first, _), (second, _), ..] = robots[..] {
        return Err(FloorError::SeveralRobots(first, second));
    } else {
        Puzzle::Wumpus(world(size, &cards, game)?)
    };
    Ok(FloorReading { puzzle, robots })
}

/// Whether a Wumpus world that lacks its wumpus or its gold may have that card under a robot.
pub fn may_hide_a_card(
    size: Size,
    tile_size: f64,
    sightings: &[Sighting],
    game: Option<Game>,
) -> bool {
    let (robots, cards): (Vec<Sighting>, _) = sightings.iter().partition(|it| it.tag.is_robot());
    let lacks_a_card =
        matches!(read_floor(size, tile_size, &cards, game), Err(FloorError::Missing(_)));
    // No card lies on the start tile.
    let is_in_the_way = |robot: &Sighting| {
        let tile = tile_of(robot, size, tile_size, ROBOT_TOLERANCE);
        ![Ok(None), Ok(Some(Tile::new(0, 0)))].contains(&tile)
    };
    game != Some(Game::HotSpot) && lacks_a_card && robots.iter().any(is_in_the_way)
}

/// The tag's tile, or `None` if the tag is clear of the board.
fn tile_of(
    &Sighting { tag, pose }: &Sighting,
    size: Size,
    tile_size: f64,
    tolerance: f64,
) -> Result<Option<Tile>, FloorError> {
    let (x, y) = (pose.x / tile_size, pose.y / tile_size);
    let is_beyond =
        |at: f64, tiles: u8| at <= tolerance - 1.0 || at >= f64::from(tiles) - tolerance;
    if is_beyond(x, size.width) || is_beyond(y, size.height) {
        Ok(None)
    } else if (x - x.round()).abs() <= tolerance && (y - y.round()).abs() <= tolerance {
        Ok(Some(Tile::new(x.round() as u8, y.round() as u8)))
    } else {
        Err(FloorError::BetweenTiles { tag, x, y })
    }
}

fn layout(size: Size, robots: &[(Tag, Tile)]) -> Result<Layout, FloorError> {
    if size != Size::STANDARD {
        return Err(FloorError::NotFourByFour(size));
    }
    if robots.iter().all(|&(tag, _)| tag != Tag::RED) {
        return Err(FloorError::Missing(Tag::RED));
    }
    let mut letters = vec!['.'; size.area()];
    for &(tag, tile) in robots {
        if let Some(TagKind::Robot(colour)) = tag.kind() {
            letters[size.index(tile)] = colour.letter();
        }
    }
    let rows = letters.chunks(size.width.into()).rev().map(String::from_iter);
    Ok(Layout::from_rows(&rows.collect_vec())?)
}

fn world(size: Size, cards: &[(Tag, Tile)], game: Option<Game>) -> Result<World, FloorError> {
    let only = |tag: Tag| {
        cards.iter().find(|card| card.0 == tag).map(|card| card.1).ok_or(FloorError::Missing(tag))
    };
    let pits = cards.iter().filter(|card| card.0.kind() == Some(TagKind::Pit));
    let pits: Vec<Tile> = pits.map(|card| card.1).collect();
    let (wumpus, gold) = (only(Tag::WUMPUS)?, only(Tag::GOLD)?);
    let is_shared = wumpus == gold || pits.contains(&wumpus) || pits.contains(&gold);
    let is_classic = game.map_or(is_shared, |game| game == Game::Classic);
    let variant = if is_classic { Variant::Classic } else { Variant::Wumpus };
    Ok(World::new(variant, size, wumpus, gold, pits)?)
}
