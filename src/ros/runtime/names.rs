//! Resolves a topic's name as rcl does. r2r applies the remaps, but cannot tell their result.

/// A node's place in the graph, and its `-r` rules in the order given.
pub(super) struct Names {
    pub node: String,
    pub namespace: String,
    pub remaps: Vec<String>,
}

impl Names {
    /// The first rule that fits wins, and its result is not remapped again.
    pub fn resolve(&self, topic: &str) -> String {
        let topic = self.expand(topic);
        let remapped = self.remaps.iter().find_map(|rule| {
            let (from, to) = rule.split_once(":=")?;
            let from = from.replacen("rostopic://", "", 1);
            let from = match from.split_once(':') {
                // A `rosservice://` rule ends here too.
                Some((node, from)) => (node == self.node).then_some(from)?,
                None => &from,
            };
            (self.expand(from) == topic).then(|| self.expand(to))
        });
        remapped.unwrap_or(topic)
    }

    fn expand(&self, name: &str) -> String {
        let namespace = self.namespace.trim_end_matches('/');
        match name.strip_prefix('~') {
            Some(private) => format!("{namespace}/{}{private}", self.node),
            None if name.starts_with('/') => name.into(),
            None => format!("{namespace}/{name}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_put_in_the_namespace_and_remapped_once_by_the_first_rule_that_fits() {
        let cases: [(&str, &[&str], &str); 9] = [
            ("/", &[], "/command"),
            ("/game/red", &["odom:=/odom"], "/game/red/command"),
            ("/game/red", &["command:=/game/command"], "/game/command"),
            ("/red", &["/red/command:=orders"], "/red/orders"),
            ("/red", &["command:=~/in"], "/red/driver/in"),
            ("/", &["command:=a", "command:=b", "a:=c"], "/a"),
            ("/", &["other:command:=a", "driver:command:=b"], "/b"),
            ("/", &["rosservice://command:=a", "rostopic://command:=b"], "/b"),
            ("/", &["driver:rosservice://command:=a", "driver:rostopic://command:=b"], "/b"),
        ];
        for (namespace, remaps, expected) in cases {
            let remaps = remaps.iter().map(ToString::to_string).collect();
            let names = Names { node: "driver".into(), namespace: namespace.into(), remaps };
            assert_eq!(names.resolve("command"), expected, "{:?}", names.remaps);
        }
    }
}
