//! A base that listens for the other type of `cmd_vel` never moves, and DDS says nothing.
//!
//! The graph's list of types would show it, but r2r 0.9.7 reads out of bounds when a topic has two.
//! What shows it as well is a base that is up while nothing but watchdogs and recorders
//! listen to this driver.

use crate::base_topics::VelocityOutlet;
use crate::runtime::Node;
use crate::{cmd_vel_observers, watchdog_heartbeat};

/// What to tell the user, if no base listens to `cmd_vel`.
pub(super) fn find(node: &Node, cmd_vel: &VelocityOutlet) -> Option<String> {
    let (listeners, ours, theirs, setting) = match cmd_vel {
        VelocityOutlet::Plain(outlet) => {
            (outlet.publisher.get_inter_process_subscription_count(), "Twist", "TwistStamped", true)
        }
        VelocityOutlet::Stamped { outlet, .. } => (
            outlet.publisher.get_inter_process_subscription_count(),
            "TwistStamped",
            "Twist",
            false,
        ),
    };
    let beats = node.resolve(watchdog_heartbeat::TOPIC);
    let watchdogs = node.raw.get_publishers_info_by_topic(&beats, false).ok()?.len();
    let type_name = format!("geometry_msgs/msg/{ours}");
    let observers = cmd_vel_observers::count(node, "cmd_vel", &type_name).ok()?;
    (listeners.ok()? <= watchdogs + observers).then(|| {
        format!(
            "no base listens to cmd_vel as {ours}; if it wants {theirs}, set stamped_cmd_vel to \
             {setting}, and otherwise check the topic's name"
        )
    })
}
