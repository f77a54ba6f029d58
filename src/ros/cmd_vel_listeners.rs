//! Whether a base listens to `cmd_vel`. One that wants the other type never moves, and DDS is silent.
//!
//! r2r can neither list a topic's types safely nor tell whose a subscription is. So womper's own
//! listeners, such as the recorder, each add a publisher on a hidden topic, and are not counted.

use r2r::std_msgs::msg::Bool;

use super::base_topics::{PLAIN_VELOCITY, STAMPED_VELOCITY, VelocityOutlet};
use super::runtime::{Node, RELIABLE};
use super::watchdog_heartbeat;

/// Call it once for each subscription. It does nothing for a type that is no velocity.
pub(super) fn announce(node: &mut Node, topic: &str, type_name: &str) -> anyhow::Result<()> {
    if [PLAIN_VELOCITY, STAMPED_VELOCITY].contains(&type_name) {
        // r2r keeps a publisher for as long as its node.
        node.advertise::<Bool>(&hidden_topic(node, topic, type_name), RELIABLE)?;
    }
    Ok(())
}

/// What to tell the user, if no base listens to `cmd_vel`.
pub(super) fn missing_base(node: &Node, cmd_vel: &VelocityOutlet) -> Option<String> {
    let watchdogs = node.publishers(watchdog_heartbeat::TOPIC).ok()?.len();
    let observers =
        node.publishers(&hidden_topic(node, "cmd_vel", cmd_vel.type_name())).ok()?.len();
    let setting = !cmd_vel.is_stamped();
    let [ours, theirs] =
        if setting { ["Twist", "TwistStamped"] } else { ["TwistStamped", "Twist"] };
    (cmd_vel.subscribers().ok()? <= watchdogs + observers).then(|| {
        format!(
            "no base listens to cmd_vel as {ours}; if it wants {theirs}, set stamped_cmd_vel to \
             {setting}, and otherwise check the topic's name"
        )
    })
}

fn hidden_topic(node: &Node, topic: &str, type_name: &str) -> String {
    format!("{}/_observers/{type_name}", node.resolve(topic))
}
