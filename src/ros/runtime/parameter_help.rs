//! Each parameter's meaning and range, for `ros2 param describe`.

const TABLE: &str = include_str!("parameter_help.txt");

/// A line for this node's parameter outranks one for the name in any node.
pub(super) fn describe(node: &str, parameter: &str) -> &'static str {
    let find =
        |key: &str| TABLE.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix(": "));
    find(&format!("{node}.{parameter}")).or_else(|| find(parameter)).unwrap_or_default()
}

#[test]
fn every_parameter_is_described() {
    for node in crate::nodes::all_nodes() {
        for name in node.parameters.keys() {
            assert_ne!(describe(node.name, name), "", "{name} of {}", node.name);
        }
    }
}
