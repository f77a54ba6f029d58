//! Hands the camera's picture to the server. The camera draws it only for a listener, so this
//! listens only while a browser asks for it.

use std::time::{Duration, Instant};

use r2r::QosProfile;
use r2r::sensor_msgs::msg::CompressedImage;

use super::server::Server;
use crate::runtime::{Node, Ready};

const WANTED_FOR: Duration = Duration::from_secs(5);
const MAX_PICTURE_BYTES: usize = 8 << 20;

#[derive(Default)]
pub(super) struct Camera(Option<Ready<CompressedImage>>);

impl Camera {
    pub fn update(
        &mut self,
        node: &mut Node,
        server: &Server,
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
            None => {
                let qos = QosProfile::default().keep_last(1).best_effort();
                self.0.insert(node.subscribe("annotated/compressed", qos)?)
            }
        };
        let latest = std::iter::from_fn(|| pictures.take()).last();
        if let Some(picture) = latest.filter(|picture| picture.data.len() <= MAX_PICTURE_BYTES) {
            server.picture().latest = Some((picture.data.into(), Instant::now()));
        }
        Ok(())
    }
}
