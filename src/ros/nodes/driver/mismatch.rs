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
    let watchdogs = node.publishers(watchdog_heartbeat::TOPIC).ok()?.len();
    let observers = cmd_vel_observers::count(node, "cmd_vel", cmd_vel.type_name()).ok()?;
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
