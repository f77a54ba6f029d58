//! What the camera sees, as a game. Only the referee listens to this, never an agent.

use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use r2r::womper::msg::{self, FloorView};

use crate::games::grid::Size;
use crate::games::puzzle::Puzzle;
use crate::protocol::Game;
use crate::robot::geometry::PoseInMetres;
use crate::robot::vision::{Sighting, Tag, read_floor};
use crate::ros::base_topics::NEWEST;
use crate::ros::runtime::{Node, Ready};

/// Somebody may have moved a card since.
const STALE: Duration = Duration::from_secs(5);

pub(super) struct FloorViews {
    views: Ready<FloorView>,
    latest: Option<(FloorView, Instant)>,
}

impl FloorViews {
    pub fn new(node: &mut Node) -> anyhow::Result<Self> {
        Ok(Self { views: node.subscribe("floor_view", NEWEST)?, latest: None })
    }

    pub fn update(&mut self) {
        while let Some(view) = self.views.take() {
            self.latest = Some((view, Instant::now()));
        }
    }

    pub fn read(&self, game: Option<Game>) -> anyhow::Result<Puzzle> {
        let fresh = self.latest.as_ref().filter(|(_, heard)| heard.elapsed() < STALE);
        let (view, _) = fresh.context("nothing comes from the camera on floor_view")?;
        ensure!(view.problem.is_empty(), "the camera cannot read the floor: {}", view.problem);
        let sighting = |&msg::Sighting { tag, x, y, yaw }| Sighting {
            tag: Tag(tag),
            pose: PoseInMetres::new(x, y, yaw),
        };
        let all: Vec<_> = view.tags.iter().map(sighting).collect();
        let read = |tags: &[Sighting]| {
            read_floor(Size::new(view.width, view.height), view.tile_size, tags, game)
        };
        // Robots that are still on a Wumpus board are no part of it: they are driven off.
        let cards: Vec<_> =
            all.iter().filter(|sighting| !sighting.tag.is_robot()).copied().collect();
        Ok(read(&cards).or_else(|_| read(&all))?.puzzle)
    }
}
