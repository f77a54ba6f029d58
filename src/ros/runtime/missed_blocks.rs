//! Finds the blocks of a parameter file that seem meant for this node, and miss it.
//!
//! ROS skips such a block without a word, which leaves a robot on its default size and speed. But
//! a file may also serve other packages' nodes, renamed nodes and the other robots of a fleet.

use anyhow::ensure;
use serde_json::{Map, Value};

use super::Role;
use super::parameter_file::{Block, parts};
use super::schema::{NodeInfo, USE_SIM_TIME, convert};

/// The environment variable that lists the full namespaces of a fleet's robots, with spaces between.
pub(crate) const FLEET_NAMESPACES: &str = "WOMPER_FLEET_NAMESPACES";

/// The node that reads the file.
pub(super) struct Reader<'a> {
    pub executable: &'a str,
    pub full_name: &'a str,
    pub role: Role,
    /// Its parameters, after the blocks that do address it.
    pub values: &'a Map<String, Value>,
    pub all_nodes: &'a [NodeInfo],
    /// The value of [`FLEET_NAMESPACES`].
    pub fleet: &'a str,
}

impl Reader<'_> {
    /// An error where the block is surely a mistake, and a warning where it may be one.
    pub fn check(&self, blocks: &[Block]) -> anyhow::Result<Vec<String>> {
        let mut warnings = Vec::new();
        for block in blocks.iter().filter(|block| !block.addresses(self.full_name)) {
            let (Some(file), Some((name, value))) = (&block.file, self.lost_setting(block)) else {
                continue;
            };
            let (pattern, full_name) = (&block.pattern, self.full_name);
            let own_name = parts(full_name).pop().unwrap_or_default();
            let problem = format!(
                "{file} sets {name} to {value} under \"{pattern}\", which does not fit this node, \
                 {full_name}; to set it here, write \"/**/{own_name}\" or \"/**\""
            );
            ensure!(self.may_be_for_another(block, blocks), problem);
            warnings.push(problem);
        }
        Ok(warnings)
    }

    /// A setting that this node would have taken, from a block that is not clearly another's.
    fn lost_setting<'b>(&self, block: &'b Block) -> Option<&'b (String, Value)> {
        let named = parts(&block.pattern).pop()?;
        let is_another_executable =
            named != self.executable && self.all_nodes.iter().any(|node| node.name == named);
        let ours = settings(block).filter(|(name, _)| self.is_ours(name)).count();
        let is_another_package = 2 * ours < settings(block).count();
        settings(block).filter(|_| !is_another_executable && !is_another_package).find(
            |(name, value)| {
                let differs = |current| convert(value, current).as_ref() != Ok(current);
                value != "" && self.values.get(name).is_some_and(differs)
            },
        )
    }

    fn may_be_for_another(&self, block: &Block, blocks: &[Block]) -> bool {
        let has_its_own_block = blocks.iter().any(|other| {
            other.file == block.file
                && other.addresses(self.full_name)
                && parts(&other.pattern) != ["**"]
        });
        let is_for_another_robot = parts(&block.pattern)
            .iter()
            .any(|part| is_fleet_robot(part) && !parts(self.full_name).contains(part))
            && parts(self.full_name).iter().any(|part| is_fleet_robot(part));
        let addresses =
            |namespace: &str| block.addresses(&format!("{namespace}/{}", self.executable));
        let is_for_a_fleet_member = self.fleet.split_whitespace().any(addresses) && !addresses("");
        let has_every_setting = settings(block).all(|(name, _)| self.values.contains_key(name));
        let is_all_ours = settings(block).all(|(name, _)| self.is_ours(name));
        has_its_own_block
            || is_for_another_robot
            || is_for_a_fleet_member
            || !(has_every_setting || self.role == Role::DrivesABase && is_all_ours)
    }

    fn is_ours(&self, parameter: &str) -> bool {
        self.all_nodes.iter().any(|node| node.has(parameter))
    }
}

/// Every ROS node has `use_sim_time`, so it says nothing of whose block this is.
fn settings(block: &Block) -> impl Iterator<Item = &(String, Value)> {
    block.parameters.iter().filter(|(name, _)| name != USE_SIM_TIME)
}

fn is_fleet_robot(name: &str) -> bool {
    name == "red" || name.starts_with("green_") || name.starts_with("blue_")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::super::parameter_file;
    use super::*;

    /// What a node with its default parameters makes of blocks, each a key and its parameters.
    fn verdict(full_name: &str, blocks: &[(&str, &str)]) -> &'static str {
        let all_nodes = [
            ("driver_node", json!({"tile_size": 0.5, "speed": 0.2, "use_sim_time": false})),
            ("agent_node", json!({"tile_size": 0.5, "policy": "safe"})),
        ]
        .map(|(name, values)| NodeInfo { name, parameters: values.as_object().unwrap().clone() });
        let is_agent = full_name.ends_with("agent_node");
        let (node, role) = (
            &all_nodes[usize::from(is_agent)],
            if is_agent { Role::Other } else { Role::DrivesABase },
        );
        let block =
            |(key, values): &(&str, &str)| format!("{key}: {{ros__parameters: {{{values}}}}}\n");
        let blocks = parameter_file::read(&blocks.iter().map(block).collect::<String>(), "f.yaml");
        let (executable, values) = (node.name, &node.parameters);
        let fleet = "/ruby /fern";
        match (Reader { executable, full_name, role, values, all_nodes: &all_nodes, fleet })
            .check(&blocks.unwrap())
        {
            Ok(warnings) if warnings.is_empty() => "taken",
            Ok(_) => "warned",
            Err(_) => "refused",
        }
    }

    const TILES: &str = "tile_size: 0.8";

    #[test]
    fn a_block_that_misses_by_name_or_namespace_is_refused() {
        for key in ["womper_driver", "/**/driver", "/driver_node", "/tb3/driver_node", "/tb3/**"] {
            assert_eq!(verdict("/tb4/driver_node", &[(key, TILES)]), "refused", "{key}");
            let with_shared = [("/**", "speed: 0.2"), (key, TILES)];
            assert_eq!(verdict("/tb4/driver_node", &with_shared), "refused", "{key}");
        }
        assert_eq!(verdict("/renamed", &[("driver_node", TILES)]), "refused");
        assert_eq!(verdict("/lab/red/driver_node", &[("/red/driver_node", TILES)]), "refused");
        assert_eq!(verdict("/driver_node", &[("womper", "speed: 1, policy: bold")]), "refused");
        assert_eq!(verdict("/agent_node", &[("agent", "policy: bold")]), "refused");
    }

    #[test]
    fn a_block_that_may_be_another_nodes_gets_a_warning() {
        assert_eq!(verdict("/green_1/driver_node", &[("/red/driver_node", TILES)]), "warned");
        assert_eq!(verdict("/left", &[("left", "speed: 0.2"), ("right", TILES)]), "warned");
        assert_eq!(verdict("/agent_node", &[("left", "tile_size: 0.8, speed: 1")]), "warned");
        assert_eq!(verdict("/driver_node", &[("teleop", "speed: 1, turn: 2")]), "warned");
    }

    #[test]
    fn a_block_for_another_robot_of_a_fleet_file_is_no_mistake_but_a_misspelt_one_is() {
        for key in ["/ruby/driver_node", "/ruby/**", "/**/ruby/driver_node"] {
            assert_eq!(verdict("/fern/driver_node", &[(key, TILES)]), "warned", "{key}");
        }
        assert_eq!(verdict("/fern/driver_node", &[("/rubi/driver_node", TILES)]), "refused");
    }

    #[test]
    fn a_block_that_is_clearly_anothers_or_changes_nothing_is_passed_over() {
        for block in [
            ("/**/agent_node", TILES),
            ("costmap", "tile_size: 2, resolution: 0.05, plugins: [a]"),
            ("amcl", "use_sim_time: true"),
            ("womper_driver", "tile_size: 0.5"),
        ] {
            assert_eq!(verdict("/driver_node", &[block]), "taken", "{block:?}");
        }
    }
}
