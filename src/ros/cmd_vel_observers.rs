//! Counts womper's own listeners on `cmd_vel`, such as the recorder, so that none is taken for a
//! base. r2r cannot tell whose a subscription is, so each adds a silent publisher on a hidden topic.

use r2r::std_msgs::msg::Bool;

use super::base_topics::{PLAIN_VELOCITY, STAMPED_VELOCITY};
use super::runtime::{Node, RELIABLE};

/// Call it once for each subscription. It does nothing for a type that is no velocity.
pub(super) fn announce(node: &mut Node, topic: &str, type_name: &str) -> anyhow::Result<()> {
    if [PLAIN_VELOCITY, STAMPED_VELOCITY].contains(&type_name) {
        // r2r keeps a publisher for as long as its node.
        node.advertise::<Bool>(&hidden_topic(node, topic, type_name), RELIABLE)?;
    }
    Ok(())
}

pub(super) fn count(node: &Node, topic: &str, type_name: &str) -> r2r::Result<usize> {
    Ok(node.publishers(&hidden_topic(node, topic, type_name))?.len())
}

fn hidden_topic(node: &Node, topic: &str, type_name: &str) -> String {
    format!("{}/_observers/{type_name}", node.resolve(topic))
}
