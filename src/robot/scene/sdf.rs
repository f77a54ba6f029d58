use super::bridge::{GazeboTopics, REMOVE_TOPIC};
use super::props::{self, GOLD, WUMPUS};
use super::{PlacedRobot, Scene};
use crate::games::puzzle::Puzzle;
use crate::robot::driving::SettingsError;

/// How steeply the window and the camera look down on the board, in radians.
const PITCH: f64 = 0.85;

#[derive(Clone, Copy, Debug)]
pub(crate) struct SdfOptions {
    /// The most simulated seconds in a real one.
    pub real_time_factor: f64,
    /// Adds a camera over the board, which publishes on `/camera`. Rendering it is slow.
    pub camera: bool,
}

impl Scene {
    /// A world for Gazebo Harmonic, which needs no other file.
    pub(crate) fn sdf(&self, options: SdfOptions) -> Result<String, SettingsError> {
        SettingsError::check("real_time_factor", options.real_time_factor, 0.01..=100.0)?;
        let mut contents = props::models(&self.puzzle, self.tile_size);
        contents.extend(self.robots.iter().map(robot));
        if let Puzzle::Wumpus(_) = self.puzzle {
            contents.extend([WUMPUS, GOLD].map(|model| {
                format!(include_str!("templates/remover.sdf"), topic = REMOVE_TOPIC, model = model)
            }));
        }
        let viewpoint = self.viewpoint();
        if options.camera {
            contents += &format!(include_str!("templates/camera.sdf"), viewpoint = viewpoint);
        }
        Ok(format!(
            include_str!("templates/world.sdf"),
            real_time_factor = options.real_time_factor,
            viewpoint = viewpoint,
            contents = contents.trim_end()
        ))
    }

    /// An SDF pose to the south of the board, from which all of it shows.
    fn viewpoint(&self) -> String {
        let size = props::size_of(&self.puzzle);
        let [width, height] =
            [size.width, size.height].map(|side| f64::from(side) * self.tile_size);
        let range = 1.6 * width.max(height);
        let x = (width - self.tile_size) / 2.0;
        let y = 0.45 * height - self.tile_size / 2.0 - range * PITCH.cos();
        format!("{x:.3} {y:.3} {:.3} 0 {PITCH} 1.5708", range * PITCH.sin())
    }
}

fn robot(PlacedRobot { name, pose, colour }: &PlacedRobot) -> String {
    let topics = GazeboTopics::of(name);
    let wheel =
        |(side, y): (&str, f64)| format!(include_str!("templates/wheel.sdf"), side = side, y = y);
    format!(
        include_str!("templates/robot.sdf"),
        name = name,
        x = pose.x,
        y = pose.y,
        yaw = pose.yaw,
        material = colour.material(),
        wheels = [("left", 0.05), ("right", -0.05)].map(wheel).concat().trim_end(),
        cmd_vel = topics.cmd_vel,
        odometry = topics.odometry,
    )
}
