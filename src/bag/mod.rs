//! rosbag2 files without ROS: reading and writing.

mod cdr;
pub(crate) mod limits;
mod migrate;
mod read;
mod robot_messages;
#[cfg(test)]
pub(crate) mod tests;
mod topic;
mod write;

pub(crate) use self::read::{Bag, Contents};
pub(crate) use self::topic::BagTopic;
pub(crate) use self::write::Writer;
#[cfg(feature = "ros")]
pub(crate) use self::write::{Channel, Qos};

const METADATA_FILE: &str = "metadata.yaml";
