//! Resolves a topic's name as rcl does. r2r applies the remaps, but cannot tell their result.

/// A node's place in the graph, and its `-r` rules in the order given.
pub(super) struct Names {
    pub node: String,
    pub namespace: String,
    pub remaps: Vec<String>,
}

impl Names {
    /// The names that rcl will give to `program`.
    pub fn new(program: &str, remaps: Vec<String>) -> Self {
        let mut names = Self { node: program.into(), namespace: "/".into(), remaps };
        let node = names.rules().find(|(from, _)| ["__node", "__name"].contains(from));
        names.node = node.map_or(program, |(_, to)| to).into();
        let namespace = names.rules().find(|(from, _)| *from == "__ns");
        names.namespace = namespace.map_or("/", |(_, to)| to).into();
        names
    }

    pub fn full_name(&self) -> String {
        self.expand("~")
    }

    /// The first rule that fits wins, and its result is not remapped again.
    pub fn resolve(&self, topic: &str) -> String {
        self.expand(self.remap(topic).unwrap_or(topic))
    }

    /// Also true for a rule that leaves the name as it is.
    pub fn is_remapped(&self, topic: &str) -> bool {
        self.remap(topic).is_some()
    }

    fn remap(&self, topic: &str) -> Option<&str> {
        let topic = self.expand(topic);
        self.rules().find(|(from, _)| self.expand(from) == topic).map(|(_, to)| to)
    }

    /// Both sides of each rule that applies to this node's topics.
    fn rules(&self) -> impl Iterator<Item = (&str, &str)> {
        self.remaps.iter().filter_map(|rule| {
            let (from, to) = rule.split_once(":=")?;
            let for_this_node = from.strip_prefix(&self.node).and_then(|it| it.strip_prefix(':'));
            let from = for_this_node.unwrap_or(from);
            let from = from.strip_prefix("rostopic://").unwrap_or(from);
            // What still has a colon is for another node, or for a service.
            (!from.contains(':')).then_some((from, to))
        })
    }

    /// The full name of `name`, before any remap.
    pub fn expand(&self, name: &str) -> String {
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
    fn the_first_rules_for_a_node_give_its_name_and_its_namespace() {
        for (remaps, expected) in [
            ("a:=b", "/driver"),
            ("__ns:=/a __ns:=/b __node:=left", "/a/left"),
            ("other:__ns:=/a driver:__name:=left left:__ns:=/b", "/b/left"),
        ] {
            let names = Names::new("driver", remaps.split(' ').map(Into::into).collect());
            assert_eq!(names.full_name(), expected, "{remaps}");
        }
    }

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
