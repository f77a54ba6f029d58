//! A [`Pacer`] that hears how far `camera_node` has got.

use std::time::Duration;

use r2r::womper::msg::FloorView;
use womper_robot::scene::Pacer;

use super::base_topics::stamp_of;
use super::runtime::{NEWEST, Node, Ready};

pub(super) struct Pacing {
    pub pacer: Pacer,
    floor_views: Option<Ready<FloorView>>,
}

impl Pacing {
    pub fn new(node: &mut Node, robots: usize, wait_for_camera: bool) -> anyhow::Result<Self> {
        let floor_views = wait_for_camera.then(|| node.subscribe("floor_view", NEWEST));
        Ok(Self {
            pacer: Pacer::new(robots, wait_for_camera),
            floor_views: floor_views.transpose()?,
        })
    }

    /// See [`Pacer::wait`].
    pub fn wait(&mut self, now: Duration) -> Duration {
        while let Some(view) = self.floor_views.as_mut().and_then(Ready::take) {
            self.pacer.note_picture_read(now, stamp_of(&view.header));
        }
        self.pacer.wait(now)
    }
}
