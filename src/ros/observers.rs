//! Lets a game wait for those who watch or record it. With no robot a game takes milliseconds,
//! and would be over before DDS had introduced them.

use std::collections::BTreeSet;

use r2r::std_msgs::msg::String as Name;

use super::runtime::{LATCHED, Node, Outlet, Ready};

const TOPIC: &str = "internal/observer_ready";

/// The referee's side.
pub(super) struct ExpectedObservers {
    names: Ready<Name>,
    present: BTreeSet<String>,
    expected: usize,
}

impl ExpectedObservers {
    pub fn new(node: &mut Node, expected: usize) -> anyhow::Result<Self> {
        let names = node.subscribe(TOPIC, LATCHED.keep_last(16))?;
        Ok(Self { names, present: BTreeSet::new(), expected })
    }

    pub fn is_complete(&mut self) -> bool {
        while let Some(name) = self.names.take() {
            if self.present.len() < self.expected {
                self.present.insert(name.data);
            }
        }
        self.present.len() >= self.expected
    }
}

/// The observer's side. Create it after the observer's subscriptions.
pub(super) struct Observer(Option<Outlet<Name>>);

impl Observer {
    pub fn new(node: &mut Node) -> anyhow::Result<Self> {
        Ok(Self(Some(node.advertise(TOPIC, LATCHED)?)))
    }

    /// Call this on hearing the agent's status, which shows that the two have found each other.
    pub fn heard_the_agent(&mut self, node: &mut Node) -> anyhow::Result<()> {
        if let Some(outlet) = self.0.take() {
            node.publish(&outlet, &Name { data: node.raw.fully_qualified_name()? });
        }
        Ok(())
    }
}
