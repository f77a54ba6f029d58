//! Pictures from any camera driver: raw or compressed, reliable or best effort.

use std::time::Duration;

use image::GrayImage;
use r2r::sensor_msgs::msg::{CompressedImage, Image};
use r2r::std_msgs::msg::Header;

use crate::robot::vision::{PictureError, RawPicture, decode};
use crate::ros::base_topics::{NEWEST, stamp_of};
use crate::ros::runtime::{Node, RELIABLE};

pub(super) enum Picture {
    Raw(Image),
    Compressed(CompressedImage),
}

impl Picture {
    pub fn header(&self) -> &Header {
        match self {
            Self::Raw(image) => &image.header,
            Self::Compressed(image) => &image.header,
        }
    }

    pub fn to_grey(&self) -> Result<GrayImage, PictureError> {
        match self {
            Self::Raw(image) => RawPicture {
                width: image.width,
                height: image.height,
                encoding: &image.encoding,
                is_big_endian: image.is_bigendian != 0,
                step: image.step as usize,
                data: &image.data,
            }
            .to_grey(),
            Self::Compressed(image) => decode(&image.data),
        }
    }
}

/// One subscription. The same picture may come by several.
struct Lane {
    take: Box<dyn FnMut() -> Option<Picture>>,
    last_stamp: Duration,
}

pub(super) struct Pictures {
    lanes: Vec<Lane>,
    last_stamp: Duration,
}

impl Pictures {
    pub fn new(node: &mut Node) -> anyhow::Result<Self> {
        let mut lanes = Vec::new();
        let mut add = |take| lanes.push(Lane { take, last_stamp: Duration::ZERO });
        // Only best effort matches every driver, but it loses a picture with any one of its packets.
        for qos in [NEWEST, RELIABLE.keep_last(1)] {
            let mut raw = node.subscribe("image", qos.clone())?;
            let mut compressed = node.subscribe("image/compressed", qos)?;
            add(Box::new(move || raw.take().map(Picture::Raw)));
            add(Box::new(move || compressed.take().map(Picture::Compressed)));
        }
        Ok(Self { lanes, last_stamp: Duration::ZERO })
    }

    /// The next picture and when it was taken, but none that another lane has overtaken.
    pub fn take(&mut self, now: Duration) -> Option<(Picture, Duration)> {
        for lane in &mut self.lanes {
            while let Some(picture) = (lane.take)() {
                let stamp = stamp_of(picture.header());
                // One lane keeps its order, so this is a clock that was set back or does not run.
                let has_restarted = stamp <= std::mem::replace(&mut lane.last_stamp, stamp);
                if has_restarted || stamp > self.last_stamp {
                    self.last_stamp = stamp;
                    return Some((picture, if stamp.is_zero() { now } else { stamp }));
                }
            }
        }
        None
    }
}
