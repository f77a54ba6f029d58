//! Pictures from any camera driver: raw or compressed, reliable or best effort.

use std::time::Duration;

use image::GrayImage;
use r2r::sensor_msgs::msg::{CompressedImage, Image};
use r2r::std_msgs::msg::Header;
use womper_robot::vision::{PictureError, RawPicture, decode};

use crate::base_topics::stamp_of;
use crate::runtime::{NEWEST, Node, RELIABLE};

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
struct Subscription {
    take: Box<dyn FnMut() -> Option<Picture>>,
    last_stamp: Duration,
}

pub(super) struct Pictures {
    subscriptions: Vec<Subscription>,
    last_stamp: Duration,
}

impl Pictures {
    pub fn new(node: &mut Node) -> anyhow::Result<Self> {
        let mut subscriptions = Vec::new();
        let mut add = |take| subscriptions.push(Subscription { take, last_stamp: Duration::ZERO });
        // Only best effort matches every driver, but it loses a picture with any one of its packets.
        for qos in [NEWEST, RELIABLE.keep_last(1)] {
            let mut raw = node.subscribe("image", qos.clone())?;
            let mut compressed = node.subscribe("image/compressed", qos)?;
            add(Box::new(move || raw.take().map(Picture::Raw)));
            add(Box::new(move || compressed.take().map(Picture::Compressed)));
        }
        Ok(Self { subscriptions, last_stamp: Duration::ZERO })
    }

    /// The next picture and its time, skipping any that another subscription has overtaken.
    pub fn take(&mut self, now: Duration) -> Option<(Picture, Duration)> {
        for subscription in &mut self.subscriptions {
            while let Some(picture) = (subscription.take)() {
                let stamp = stamp_of(picture.header());
                // A subscription keeps its order, so the clock was set back or does not run.
                let has_restarted = stamp <= std::mem::replace(&mut subscription.last_stamp, stamp);
                if has_restarted || stamp > self.last_stamp {
                    self.last_stamp = stamp;
                    return Some((picture, if stamp.is_zero() { now } else { stamp }));
                }
            }
        }
        None
    }
}
