//! Hands the camera's picture to the server. The camera draws it only for a listener, so this
//! listens only while a browser asks for it.

use std::time::{Duration, Instant};

use r2r::sensor_msgs::msg::CompressedImage;

use super::server::Shared;
use crate::runtime::{NEWEST, Node, Ready};

const WANTED_FOR: Duration = Duration::from_secs(5);
const MAX_PICTURE_BYTES: usize = 8 << 20;

#[derive(Default)]
pub(super) struct Camera(Option<Ready<CompressedImage>>);

impl Camera {
    pub fn update(
        &mut self,
        node: &mut Node,
        server: &Shared,
        may_show: bool,
    ) -> anyhow::Result<()> {
        let is_wanted = server.picture().wanted_at.is_some_and(|at| at.elapsed() < WANTED_FOR);
        if !(is_wanted && may_show) {
            self.0 = None;
            server.picture().latest = None;
            return Ok(());
        }
        let pictures = match &mut self.0 {
            Some(pictures) => pictures,
            None => self.0.insert(node.subscribe("annotated/compressed", NEWEST)?),
        };
        let latest = std::iter::from_fn(|| pictures.take()).last();
        if let Some(picture) = latest.filter(|picture| picture.data.len() <= MAX_PICTURE_BYTES) {
            server.picture().latest = Some((picture.data.into(), Instant::now()));
        }
        Ok(())
    }
}
