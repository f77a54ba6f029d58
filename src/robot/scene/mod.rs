//! A world or a board as a simulator needs it: where each robot starts, and an SDF file.
//!
//! The scene's origin is the centre of tile (0, 0), so a true pose is a place times the tile size.

mod bridge;
mod props;
mod sdf;
mod shape;

pub(crate) use bridge::{GazeboTopics, REMOVE_TOPIC, bridge_config};
pub(crate) use props::{GOLD, WUMPUS};
pub(crate) use sdf::SdfOptions;

use self::shape::Rgb;
use crate::games::grid::TilePose;
use crate::games::hotspot::Colour;
use crate::games::puzzle::Puzzle;
use crate::protocol::WUMPUS_ROBOT;
use crate::robot::driving::{PoseInMetres, SettingsError, check_tile_size};

/// Of the simulated robot, in metres: templates/robot.sdf fits in this circle.
pub(crate) const ROBOT_RADIUS: f64 = 0.08;

pub(crate) struct Scene {
    puzzle: Puzzle,
    tile_size: f64,
    robots: Vec<PlacedRobot>,
}

/// A robot where the game puts it.
pub(crate) struct PlacedRobot {
    pub name: String,
    pub pose: PoseInMetres,
    colour: Rgb,
}

impl Scene {
    /// Refuses tiles that are too small for the game's robots.
    pub(crate) fn new(puzzle: Puzzle, tile_size: f64) -> Result<Self, SettingsError> {
        let placed = |name: &str, pose: TilePose, colour| {
            check_tile_size(name, tile_size, ROBOT_RADIUS)?;
            Ok(PlacedRobot {
                name: name.into(),
                pose: PoseInMetres::from_tiles(pose.into(), tile_size),
                colour,
            })
        };
        let robots = match &puzzle {
            Puzzle::Wumpus(world) => {
                vec![placed(WUMPUS_ROBOT, world.setup(false).start(), Rgb::BLUE)?]
            }
            Puzzle::HotSpot(layout) => (layout.robots().iter())
                .map(|robot| {
                    let colour = match robot.colour {
                        Colour::Red => Rgb::RED,
                        Colour::Green => Rgb::GREEN,
                        Colour::Blue => Rgb::BLUE,
                    };
                    placed(&robot.name, robot.start(), colour)
                })
                .collect::<Result<_, SettingsError>>()?,
        };
        Ok(Self { puzzle, tile_size, robots })
    }

    pub(crate) fn robots(&self) -> &[PlacedRobot] {
        &self.robots
    }

    pub(crate) fn robot_names(&self) -> Vec<String> {
        self.robots.iter().map(|robot| robot.name.clone()).collect()
    }

    pub(crate) fn tile_size(&self) -> f64 {
        self.tile_size
    }
}
