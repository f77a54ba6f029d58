//! Pictures from any camera driver: raw or compressed, reliable or best effort.

use std::time::Duration;

use image::GrayImage;
use r2r::sensor_msgs::msg::{CompressedImage, Image};
use r2r::std_msgs::msg::Header;

use crate::robot::vision::{PictureError, RawPicture, decode};
use crate::ros::base_topics::{NEWEST, stamp_of};
use crate::ros::runtime::{Node, RELIABLE, Ready};

/// A stamp that is older than the last by more than this is from a clock that was set back.
const LONGEST_OVERTAKING: Duration = Duration::from_secs(2);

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

pub(super) struct Pictures {
    raw: Vec<Ready<Image>>,
    compressed: Vec<Ready<CompressedImage>>,
    last_stamp: Duration,
}

impl Pictures {
    pub fn new(node: &mut Node) -> anyhow::Result<Self> {
        let (mut raw, mut compressed) = (Vec::new(), Vec::new());
        // Only best effort matches every driver, but it loses a picture with any one of its packets.
        for qos in [NEWEST, RELIABLE.keep_last(1)] {
            raw.push(node.subscribe("image", qos.clone())?);
            compressed.push(node.subscribe("image/compressed", qos)?);
        }
        Ok(Self { raw, compressed, last_stamp: Duration::ZERO })
    }

    /// The next picture and when it was taken, but no copy of an earlier one.
    pub fn take(&mut self, now: Duration) -> Option<(Picture, Duration)> {
        loop {
            let raw = self.raw.iter_mut().find_map(Ready::take).map(Picture::Raw);
            let picture = raw.or_else(|| {
                self.compressed.iter_mut().find_map(Ready::take).map(Picture::Compressed)
            })?;
            let stamp = stamp_of(picture.header());
            if stamp.is_zero() {
                return Some((picture, now));
            }
            if self.last_stamp.checked_sub(stamp).is_none_or(|age| age > LONGEST_OVERTAKING) {
                self.last_stamp = stamp;
                return Some((picture, stamp));
            }
        }
    }
}
