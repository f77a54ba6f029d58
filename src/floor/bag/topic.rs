//! A bag's topics, and which of them belong to a game.

use womper_core::protocol::{Access, INTERNAL, Topic};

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

    /// Empty for `/board`, and `/lab` for `/lab/board` and `/lab/internal/control`. Bags up to
    /// format version 3 have the latter as `/lab/control`.
    pub fn namespace(&self) -> &str {
        let folder = self.name.rsplit_once('/').map_or("", |(folder, _)| folder);
        let is_internal = self.kind().is_some_and(|kind| kind.access() == Access::Internal);
        match folder.rsplit_once('/') {
            Some((game, INTERNAL)) if is_internal => game,
            _ => folder,
        }
    }

    /// `namespace` may be spelt with or without its slashes.
    pub fn is_in(&self, namespace: &str) -> bool {
        self.namespace().trim_matches('/') == namespace.trim_matches('/')
    }

    /// Which of the game's topics this is. Both the name and the type must fit.
    pub fn kind(&self) -> Option<Topic> {
        let last_part = self.name.rsplit('/').next()?;
        let fits =
            |kind: &Topic| kind.base_name() == last_part && kind.type_name() == self.type_name;
        Topic::ALL.iter().copied().find(fits)
    }
}

#[test]
fn an_internal_topic_belongs_to_its_game_under_its_old_name_too() {
    for name in ["/lab/internal/control", "/lab/control"] {
        let topic = BagTopic { name: name.into(), type_name: "womper/msg/Control".into() };
        assert_eq!((topic.kind(), topic.namespace()), (Some(Topic::Control), "/lab"));
    }
    for &kind in Topic::ALL {
        assert_eq!(BagTopic::of(kind, "/internal").namespace(), "/internal");
    }
}
