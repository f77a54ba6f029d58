//! Writes a scene as an SDF world for Gazebo.

use std::path::Path;

use womper_core::games::puzzle::Puzzle;

use super::bridge::REMOVE_TOPIC;
use super::overhead::{self, TagPictures};
use super::props::{self, GOLD, WUMPUS};
use super::shape::Rgb;
use super::{RobotModel, Scene};
use crate::driving::SettingsError;

/// How steeply the window and the camera look down on the board, in radians.
const PITCH: f64 = 0.85;

#[derive(Clone, Copy)]
pub struct SdfOptions<'a> {
    pub model: &'a RobotModel,
    /// The most simulated seconds for each real second.
    pub real_time_factor: f64,
    /// Adds a camera with the window's view, which publishes on `/camera`. Rendering it is slow.
    pub camera: bool,
    /// Adds tags, cards and the overhead camera. The tags' pictures are written to this folder.
    pub tag_folder: Option<&'a Path>,
}

impl Scene {
    /// A world for Gazebo Harmonic or later.
    pub fn sdf(&self, options: SdfOptions) -> anyhow::Result<String> {
        let SdfOptions { model, real_time_factor, camera, tag_folder } = options;
        SettingsError::check("real_time_factor", real_time_factor, 0.01..=100.0)?;
        self.check_room_for(model.radius)?;
        tag_folder.map_or(Ok(()), |_| self.check_tags())?;
        let tags = tag_folder.map(TagPictures::new).transpose()?;

        let mut contents = props::models(&self.puzzle, self.tile_size, tags.as_ref())?;
        for robot in &self.robots {
            let height = model.tag_height - model.file.rest_height;
            let tag = tags.as_ref().map(|tags| tags.on_robot(robot.tag, height)).transpose()?;
            let (colour, tag) = (Rgb::from(robot.colour), tag.unwrap_or_default());
            contents += &model.file.copy(&robot.name, robot.pose, colour, &tag);
        }
        if let Puzzle::Wumpus(_) = self.puzzle {
            contents.extend([WUMPUS, GOLD].map(|model| {
                format!(include_str!("templates/remover.sdf"), topic = REMOVE_TOPIC, model = model)
            }));
        }
        if camera || tags.is_some() {
            contents += include_str!("templates/rendering.sdf");
        }
        let viewpoint = self.viewpoint();
        if camera {
            contents += &format!(include_str!("templates/camera.sdf"), viewpoint = viewpoint);
        }
        if let Some(tags) = &tags {
            contents += &tags.around(self.size(), self.tile_size)?;
            contents += &overhead::camera(self.size(), self.tile_size, model.tag_height);
        }
        Ok(format!(
            include_str!("templates/world.sdf"),
            step = model.physics_step,
            real_time_factor = real_time_factor,
            // Shadows make each of the overhead camera's pictures half as slow again.
            shadows = tags.is_none(),
            viewpoint = viewpoint,
            contents = contents.trim_end()
        ))
    }

    /// An SDF pose to the south of the board, from which the whole board is visible.
    fn viewpoint(&self) -> String {
        let size = self.size();
        let [width, height] =
            [size.width, size.height].map(|side| f64::from(side) * self.tile_size);
        let range = 1.6 * width.max(height);
        let x = (width - self.tile_size) / 2.0;
        let y = 0.45 * height - self.tile_size / 2.0 - range * PITCH.cos();
        format!("{x:.3} {y:.3} {:.3} 0 {PITCH} 1.5708", range * PITCH.sin())
    }
}
