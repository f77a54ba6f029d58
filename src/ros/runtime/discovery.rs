//! What DDS has found so far: a topic's publishers, and whether that is all of this computer.
//!
//! A Fast DDS process answers a newcomer's greeting once. On one computer that answer often comes
//! before the newcomer listens, and then the two meet only at the next announcement, within 3 s.

use std::{env, fs, process};

use itertools::Itertools;
use r2r::qos::{DurabilityPolicy, ReliabilityPolicy};

/// Fast DDS starts each publisher's identity with this, two bytes for its computer, and the low two
/// of its process id.
const FAST_DDS: [u8; 2] = [0x01, 0x0f];
/// Every ROS process has one publisher here.
const EVERY_PROCESS: &str = "ros_discovery_info";

pub(crate) struct Publisher {
    /// The full name of its node.
    pub node: String,
    pub namespace: String,
    pub type_name: String,
    /// `None` if the middleware does not tell.
    pub computer: Option<[u8; 2]>,
    pub is_reliable: bool,
    pub is_latched: bool,
}

pub(super) fn publishers(node: &r2r::Node, full_topic: &str) -> r2r::Result<Vec<Publisher>> {
    let found = node.get_publishers_info_by_topic(full_topic, false)?.into_iter().map(|it| {
        let identity = it.endpoint_gid;
        Publisher {
            node: format!("{}/{}", it.node_namespace.trim_end_matches('/'), it.node_name),
            namespace: it.node_namespace,
            type_name: it.topic_type,
            computer: identity.starts_with(&FAST_DDS).then(|| [identity[2], identity[3]]),
            is_reliable: it.qos_profile.reliability != ReliabilityPolicy::BestEffort,
            is_latched: it.qos_profile.durability == DurabilityPolicy::TransientLocal,
        }
    });
    Ok(found.collect())
}

/// Also true if there is no way to tell, as with another middleware.
pub(super) fn has_found_this_computer(node: &r2r::Node) -> bool {
    let publishers = node.get_publishers_info_by_topic(EVERY_PROCESS, true).unwrap_or_default();
    let identities = publishers.iter().map(|it| it.endpoint_gid).collect_vec();
    let own_id = &process::id().to_le_bytes()[..2];
    let own = identities.iter().find(|it| it.starts_with(&FAST_DDS) && it[4..6] == *own_id);
    own.is_none_or(|own| {
        let sockets = fs::read_to_string("/proc/net/udp").unwrap_or_default();
        let domain = env::var("ROS_DOMAIN_ID").ok().and_then(|id| id.parse().ok()).unwrap_or(0);
        identities.iter().filter(|it| it[..4] == own[..4]).count() >= participants(&sockets, domain)
    })
}

/// By the RTPS standard, each process of a domain takes the next even port of that domain's range.
fn participants(sockets: &str, domain: u8) -> usize {
    let first_port = 7410 + 250 * u32::from(domain);
    let port = |line: &str| {
        let (_, port) = line.split_whitespace().nth(1)?.split_once(':')?;
        u32::from_str_radix(port, 16).ok()
    };
    let is_for_discovery =
        |port: &u32| (first_port..first_port + 240).contains(port) && port.is_multiple_of(2);
    sockets.lines().filter_map(port).filter(is_for_discovery).unique().count()
}

#[test]
fn only_the_discovery_ports_of_the_domain_are_counted() {
    let ports = [53, 7400, 7410, 7411, 7412, 7412, 7650, 7660];
    let sockets = ports.map(|port| format!("  1: 0100007F:{port:04X} 00000000:0000 07")).join("\n");
    assert_eq!([0, 1, 2].map(|domain| participants(&sockets, domain)), [2, 1, 0]);
}
