//! A world or a board as a simulator needs it: where each robot starts, and an SDF file.
//!
//! The scene's origin is the centre of tile (0, 0), so a true pose is a position in tiles times the
//! tile size.

mod bridge;
mod model_file;
mod overhead;
mod pacer;
mod props;
mod robot_model;
mod sdf;
mod shape;

pub use bridge::{CONTROL_SERVICE, GazeboTopics, IMAGE_TOPIC, REMOVE_TOPIC, bridge_config};
pub use pacer::Pacer;
pub use props::{GOLD, WUMPUS};
pub use robot_model::RobotModel;
pub use sdf::SdfOptions;
use womper_core::games::grid::{Size, TilePose};
use womper_core::games::hotspot::Colour;
use womper_core::games::puzzle::Puzzle;
use womper_core::protocol::WUMPUS_ROBOT;

use crate::driving::BaseErrors;
use crate::geometry::PoseInMetres;
use crate::settings::{SettingsError, check_tile_size};
use crate::vision::Tag;

/// The ideal robot's radius, in metres: models/ideal.sdf fits in this circle.
const ROBOT_RADIUS: f64 = 0.08;
/// A board may have more blue robots than there are tags for them. That matters only with a camera.
const NO_TAG: Tag = Tag(u16::MAX);

pub struct Scene {
    puzzle: Puzzle,
    tile_size: f64,
    robots: Vec<PlacedRobot>,
}

/// A robot at its starting pose.
#[derive(Clone)]
pub struct PlacedRobot {
    pub name: String,
    pub colour: Colour,
    pub tag: Tag,
    pub pose: PoseInMetres,
}

impl Scene {
    /// The game's own robots, each on its start. Refuses tiles that are too small for any robot.
    pub fn new(puzzle: Puzzle, tile_size: f64) -> Result<Self, SettingsError> {
        let placed = |name: &str, start: TilePose, colour| PlacedRobot {
            name: name.into(),
            colour,
            tag: Tag::of_robot(name).unwrap_or(NO_TAG),
            pose: PoseInMetres::from_tiles(start.into(), tile_size),
        };
        let robots = match &puzzle {
            Puzzle::Wumpus(world) => {
                vec![placed(WUMPUS_ROBOT, world.setup(false).start(), Colour::Blue)]
            }
            Puzzle::HotSpot(layout) => (layout.robots().iter())
                .map(|robot| placed(&robot.name, robot.start(), robot.colour))
                .collect(),
        };
        Self::with_robots(puzzle, tile_size, robots)
    }

    /// The floor of `puzzle`, with any robots anywhere on it.
    pub fn with_robots(
        puzzle: Puzzle,
        tile_size: f64,
        robots: Vec<PlacedRobot>,
    ) -> Result<Self, SettingsError> {
        let scene = Self { puzzle, tile_size, robots };
        scene.check_room_for(ROBOT_RADIUS)?;
        Ok(scene)
    }

    /// Refuses tiles that are too small for robots of this radius.
    pub fn check_room_for(&self, radius: f64) -> Result<(), SettingsError> {
        self.robots
            .iter()
            .try_for_each(|robot| check_tile_size(&robot.name, self.tile_size, radius))
    }

    /// Refuses a robot that a camera could not follow.
    pub fn check_tags(&self) -> anyhow::Result<()> {
        match self.robots.iter().find(|robot| robot.tag == NO_TAG) {
            Some(robot) => anyhow::bail!("there is no tag for {}: take a robot away", robot.name),
            None => Ok(()),
        }
    }

    /// Moves the robots to `poses`, in the robots' order.
    pub fn place(&mut self, poses: &[PoseInMetres]) {
        self.robots.iter_mut().zip(poses).for_each(|(robot, &pose)| robot.pose = pose);
    }

    /// Moves each robot by the placement error of `flaws`, as the loopback base does for `seed`.
    pub fn misplace(&mut self, flaws: &BaseErrors, seed: u64) {
        for (index, robot) in (0..).zip(&mut self.robots) {
            robot.pose = flaws.misplace(robot.pose, seed.wrapping_add(index));
        }
    }

    pub fn robots(&self) -> &[PlacedRobot] {
        &self.robots
    }

    pub fn robot_names(&self) -> Vec<String> {
        self.robots.iter().map(|robot| robot.name.clone()).collect()
    }

    pub fn size(&self) -> Size {
        self.puzzle.size()
    }
}
