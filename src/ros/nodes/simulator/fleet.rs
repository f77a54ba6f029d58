//! The robots of a fleet file, in a simulation. Each has its name as its namespace.

use womper_core::games::puzzle::Puzzle;
use womper_robot::driving::SettingsError;
use womper_robot::fleet::{DriverKind, Fleet, FleetRobot};
use womper_robot::geometry::PoseInMetres;
use womper_robot::scene::{PlacedRobot, Scene};

use crate::children::assign;
use crate::nodes::driver::settings_for;

/// These describe a real robot and its floor. The simulator has its own word on them.
const OVERRULED: [&str; 7] = [
    "tile_size",
    "robot_radius",
    "localization",
    "stamped_cmd_vel",
    "use_sim_time",
    "state_dir",
    "localhost_only",
];

/// The floor of `puzzle`, with each robot on its home.
pub(super) fn scene(fleet: &Fleet, puzzle: Puzzle, tile_size: f64) -> Result<Scene, SettingsError> {
    let placed = |robot: &FleetRobot| PlacedRobot {
        name: robot.name.clone(),
        colour: robot.colour,
        tag: robot.tag,
        pose: PoseInMetres::from_tiles(robot.home_pose(), tile_size),
    };
    Scene::with_robots(puzzle, tile_size, fleet.robots.iter().map(placed).collect())
}

pub(super) fn driver_settings(robot: &FleetRobot) -> Vec<String> {
    let mut settings = settings_for(DriverKind::CmdVel, &robot.settings);
    settings.retain(|name, _| !OVERRULED.contains(&&**name));
    settings.insert("take_roles".into(), true.into());
    assign(&settings)
}
