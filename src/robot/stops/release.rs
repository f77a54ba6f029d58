//! On which channels a release ends a stop.
//!
//! No rule here compares clocks, or takes any way through the network to be quick. It is enough
//! that each subscription delivers one publisher's messages in their order.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum StopTopic {
    /// `emergency_stop`
    Plain,
    /// `stop`
    Named,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subscription {
    /// Hears every publisher, but a lost message stays lost.
    BestEffort,
    /// Hears reliable publishers. A lost message is sent again, and holds up those behind it.
    Reliable,
    /// Hears publishers that latch, so a message may be of any age.
    Latched,
}

/// How many publishers of each kind a topic has.
#[derive(Clone, Copy, Debug, Default)]
pub struct Publishers {
    pub best_effort: usize,
    /// Reliable, and not latching.
    pub volatile: usize,
    pub latching: usize,
}

/// How a source's message came.
#[derive(Clone, Copy, Debug)]
pub struct Delivery {
    pub topic: StopTopic,
    pub subscription: Subscription,
    pub publishers: Publishers,
}

/// A way by which a node has learnt of a stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Channel {
    Subscription(StopTopic, Subscription),
    /// The report of the node with this id.
    Node(u64),
    /// The node's file, or the report of a node that has gone.
    Memory,
}

impl Channel {
    /// Whether it tells of a stop that was sent while this node was listening.
    pub fn is_live(self) -> bool {
        matches!(self, Self::Subscription(_, subscription) if subscription != Subscription::Latched)
    }
}

impl Delivery {
    pub(super) fn channel(self) -> Channel {
        Channel::Subscription(self.topic, self.subscription)
    }

    /// Whether a release that came this way is later than the stop on `channel`.
    /// `is_numbered` says that the numbers of the stop and the release show this by themselves.
    pub(super) fn releases(self, channel: Channel, is_numbered: bool) -> bool {
        let Publishers { best_effort, volatile, latching } = self.publishers;
        if self.subscription == Subscription::Latched {
            // What several publishers have latched comes in any order.
            return channel == self.channel() && (is_numbered || latching <= 1);
        }
        match channel {
            Channel::Subscription(topic, other) if !is_numbered => {
                // Each subscription waits for its own copy, if that copy is sure to come.
                let is_copy_due = match other {
                    Subscription::BestEffort => true,
                    Subscription::Reliable => best_effort == 0 && volatile + latching > 0,
                    Subscription::Latched => {
                        topic == self.topic && best_effort + volatile == 0 && latching == 1
                    }
                };
                other == self.subscription || !is_copy_due
            }
            _ => true,
        }
    }
}
