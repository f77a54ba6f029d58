//! What the camera sees, as a game. Only the referee listens to this, never an agent.

use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use r2r::womper::msg::{self, FloorView};
use womper_core::games::grid::Size;
use womper_core::games::puzzle::Puzzle;
use womper_core::games::wumpus::{Setup, Variant, World};
use womper_core::protocol::{Game, UNNUMBERED};
use womper_floor::manager::{GameRequest, PerceptSource};
use womper_robot::geometry::PoseInMetres;
use womper_robot::vision::{Sighting, Tag, may_hide_a_card, read_floor};

use crate::runtime::{NEWEST, Node, Ready};

/// Somebody may have moved a card since.
const STALE: Duration = Duration::from_secs(5);
/// Visitors and the agent can read this, so it tells of no card's place.
const NO_WORLD: &str = "they make no world; the wumpus and the gold must be in sight, and each card \
                        on the centre of a tile where the rules allow it";

pub(super) struct FloorViews {
    views: Ready<FloorView>,
    latest: Option<(FloorView, Instant)>,
    is_latest_new: bool,
    /// The game that was last asked of the floor.
    game: Option<Game>,
}

/// One picture's tags.
struct Picture {
    size: Size,
    tile_size: f64,
    tags: Vec<Sighting>,
}

impl FloorViews {
    pub fn new(node: &mut Node) -> anyhow::Result<Self> {
        let views = node.subscribe("floor_view", NEWEST)?;
        Ok(Self { views, latest: None, is_latest_new: false, game: None })
    }

    pub fn update(&mut self) {
        self.is_latest_new = false;
        while let Some(view) = self.views.take() {
            self.latest = Some((view, Instant::now()));
            self.is_latest_new = true;
        }
    }

    /// A Wumpus world is read again with [`Self::cards`], once the robots have left the board.
    pub fn game_on_the_floor(&mut self, game: Option<Game>) -> anyhow::Result<GameRequest> {
        let picture @ Picture { size, tile_size, tags } = &self.picture()?;
        let puzzle = match picture.read_cards(game).or_else(|_| picture.read(tags, game)) {
            Err(_) if may_hide_a_card(*size, *tile_size, tags, game) => {
                Puzzle::Wumpus(World::random(Setup::new(Variant::Classic, *size, None)?, 0))
            }
            puzzle => puzzle?,
        };
        let source = match puzzle {
            Puzzle::Wumpus(_) => PerceptSource::Cards,
            Puzzle::HotSpot(_) => PerceptSource::Puzzle,
        };
        self.game = game;
        Ok(GameRequest { source, ..GameRequest::new(UNNUMBERED, puzzle) })
    }

    /// `None` if no picture has come with the latest update, so that no picture counts twice.
    pub fn cards(&self) -> Option<Result<World, String>> {
        match self.picture() {
            Err(error) => Some(Err(error.to_string())),
            Ok(_) if !self.is_latest_new => None,
            Ok(picture) => Some(match picture.read_cards(self.game) {
                Ok(Puzzle::Wumpus(world)) => Ok(world),
                _ => Err(NO_WORLD.into()),
            }),
        }
    }

    fn picture(&self) -> anyhow::Result<Picture> {
        let fresh = self.latest.as_ref().filter(|(_, heard)| heard.elapsed() < STALE);
        let (view, _) = fresh.context("nothing comes from the camera on floor_view")?;
        ensure!(view.problem.is_empty(), "the camera cannot read the floor: {}", view.problem);
        let sighting = |&msg::Sighting { tag, x, y, yaw }| Sighting {
            tag: Tag(tag),
            pose: PoseInMetres::new(x, y, yaw),
        };
        let (size, tags) = (Size::new(view.width, view.height), view.tags.iter().map(sighting));
        Ok(Picture { size, tile_size: view.tile_size, tags: tags.collect() })
    }
}

impl Picture {
    fn read(&self, tags: &[Sighting], game: Option<Game>) -> anyhow::Result<Puzzle> {
        Ok(read_floor(self.size, self.tile_size, tags, game)?.puzzle)
    }

    /// Robots are no part of a Wumpus world.
    fn read_cards(&self, game: Option<Game>) -> anyhow::Result<Puzzle> {
        let cards = self.tags.iter().filter(|sighting| !sighting.tag.is_robot());
        self.read(&cards.copied().collect::<Vec<_>>(), game)
    }
}
