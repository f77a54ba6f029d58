//! A bag's topics, and which of them belong to a game.

use womper_core::protocol::Topic;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct BagTopic {
    pub name: String,
    /// Such as `womper/msg/Board`.
    pub type_name: String,
}

impl BagTopic {
    pub fn of(kind: Topic, namespace: &str) -> Self {
        Self { name: format!("{namespace}/{}", kind.name()), type_name: kind.type_name().into() }
    }

    /// Everything before the last slash: empty for `/board`, and `/lab` for `/lab/board`.
    pub fn namespace(&self) -> &str {
        self.name.rsplit_once('/').map_or("", |(namespace, _)| namespace)
    }

    /// `namespace` may be spelt with or without its slashes.
    pub fn is_in(&self, namespace: &str) -> bool {
        self.namespace().trim_matches('/') == namespace.trim_matches('/')
    }

    /// Which of the game's topics this is. Both the name and the type must fit.
    pub fn kind(&self) -> Option<Topic> {
        let last_part = self.name.rsplit('/').next()?;
        let fits = |kind: &Topic| kind.name() == last_part && kind.type_name() == self.type_name;
        Topic::ALL.iter().copied().find(fits)
    }
}
