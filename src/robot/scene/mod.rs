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
use crate::robot::driving::{Pose2, SettingsError, check_tile_size};
use crate::games::grid::Pose;
use crate::games::hotspot::Colour;
use crate::protocol::WUMPUS_ROBOT;
use crate::games::puzzle::Puzzle;

/// Of the simulated robot, in metres: templates/robot.sdf fits in this circle.
pub(crate) const ROBOT_RADIUS: f64 = 0.08;

pub(crate) struct Scene {
    puzzle: Puzzle,
    tile_size: f64,
    robots: Vec<Starter>,
}

/// A robot where the game puts it.
pub(crate) struct Starter {
    pub name: String,
    pub pose: Pose2,
    colour: Rgb,
}

impl Scene {
    /// Refuses tiles that are too small for the game's robots.
    pub(crate) fn new(puzzle: Puzzle, tile_size: f64) -> Result<Self, SettingsError> {
        let starter = |name: &str, pose: Pose, colour| {
            check_tile_size(name, tile_size, ROBOT_RADIUS)?;
            Ok(Starter {
                name: name.into(),
                pose: Pose2::from_place(pose.into(), tile_size),
                colour,
            })
        };
        let robots = match &puzzle {
            Puzzle::Wumpus(world) => {
                vec![starter(WUMPUS_ROBOT, world.setup(false).start(), Rgb::BLUE)?]
            }
            Puzzle::HotSpot(layout) => (layout.robots().iter())
                .map(|robot| {
                    let colour = match robot.colour {
                        Colour::Red => Rgb::RED,
                        Colour::Green => Rgb::GREEN,
                        Colour::Blue => Rgb::BLUE,
                    };
                    starter(&robot.name, robot.start(), colour)
                })
                .collect::<Result<_, SettingsError>>()?,
        };
        Ok(Self { puzzle, tile_size, robots })
    }

    pub(crate) fn robots(&self) -> &[Starter] {
        &self.robots
    }

    pub(crate) fn robot_names(&self) -> Vec<String> {
        self.robots.iter().map(|robot| robot.name.clone()).collect()
    }

    pub(crate) fn tile_size(&self) -> f64 {
        self.tile_size
    }
}
