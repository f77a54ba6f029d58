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

pub use self::read::{Bag, Contents};
pub use self::topic::BagTopic;
pub use self::write::{Channel, Qos, Writer};

const METADATA_FILE: &str = "metadata.yaml";
