//! On which channels a release ends a stop.
//!
//! No rule here compares clocks, or assumes that any message is quick. The rules rely only on each
//! subscription delivering one publisher's messages in order.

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

    /// Whether a release that came this way ends the stop on `channel`. `is_numbered` says that
    /// both messages have numbers, and that these prove the release to be the newer.
    pub(super) fn releases(self, channel: Channel, is_numbered: bool) -> bool {
        let Publishers { best_effort, volatile, latching } = self.publishers;
        if self.subscription == Subscription::Latched {
            // A latched release may be old, and those of several publishers come in any order.
            return channel == self.channel() && (is_numbered || latching <= 1);
        }
        match channel {
            Channel::Subscription(topic, other) if !is_numbered => {
                // A subscription that will get the release too waits for it, to keep the order.
                let will_get_release = match other {
                    Subscription::BestEffort => true,
                    Subscription::Reliable => best_effort == 0 && volatile + latching > 0,
                    Subscription::Latched => {
                        topic == self.topic && best_effort + volatile == 0 && latching == 1
                    }
                };
                other == self.subscription || !will_get_release
            }
            _ => true,
        }
    }
}
