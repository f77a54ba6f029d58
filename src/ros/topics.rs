//! The game's topics: a node's publishers and subscriptions.

use r2r::QosProfile;

use super::convert::Wire;
use super::runtime::{Inbox, LATCHED, Node, Outlet, RELIABLE};
use crate::protocol::{self, Message, Topic};

type Heard = Box<dyn FnMut() -> Option<Message>>;

/// A node's ends of the game's topics.
pub(super) struct Topics {
    heard: Vec<Heard>,
    outlets: Outlets,
}

impl Topics {
    /// Of messages that came in one spin, those of the earlier topics in `hear` are taken first.
    pub fn new(node: &mut Node, hear: &[Topic], say: &[Topic]) -> anyhow::Result<Self> {
        let heard = hear.iter().map(|topic| listen(node, *topic)).collect::<anyhow::Result<_>>()?;
        let mut outlets = Outlets::default();
        say.iter().try_for_each(|topic| outlets.open(node, *topic))?;
        Ok(Self { heard, outlets })
    }

    pub fn take(&mut self) -> Option<Message> {
        self.heard.iter_mut().find_map(|take| take())
    }

    /// A message whose topic was not in `say` goes nowhere.
    pub fn publish(&self, node: &mut Node, message: Message) {
        self.outlets.publish(node, message);
    }
}

macro_rules! topics {
    ($($topic:ident($message:ident) on $name:ident, latched: $latched:literal;)+) => {
        #[derive(Default)]
        struct Outlets {
            $($name: Option<Outlet<<protocol::$message as Wire>::Ros>>,)+
        }

        impl Outlets {
            fn open(&mut self, node: &mut Node, topic: Topic) -> anyhow::Result<()> {
                match topic {
                    $(Topic::$topic => self.$name = Some(node.advertise(&name(node, topic), qos(topic))?),)+
                }
                Ok(())
            }

            fn publish(&self, node: &mut Node, message: Message) {
                match message {
                    $(Message::$topic(message) => if let Some(outlet) = &self.$name {
                        node.publish(outlet, &message.into_ros(node.header()));
                    })+
                }
            }
        }

        fn listen(node: &mut Node, topic: Topic) -> anyhow::Result<Heard> {
            Ok(match topic {
                $(Topic::$topic => {
                    let name = &name(node, topic);
                    let mut inbox: Inbox<_> =
                        if $latched { node.listen(name)? } else { node.listen_unlatched(name)? };
                    Box::new(move || inbox.take().map(Wire::from_ros).map(Message::$topic))
                })+
            })
        }
    };
}

protocol::topic_table!(topics);

fn qos(topic: Topic) -> QosProfile {
    if topic.is_latched() { LATCHED } else { RELIABLE.keep_last(100) }
}

/// A launch file joins a robot to its game by remapping `command` and `result`. The topics after
/// `belief` in the table follow `command` by themselves, unless they are remapped too.
fn name(node: &Node, topic: Topic) -> String {
    let [own, command] = [topic, Topic::Command].map(|topic| node.resolve(topic.name()));
    let namespace = node.raw.namespace().unwrap_or_default();
    let is_remapped = own != format!("{}/{}", namespace.trim_end_matches('/'), topic.name());
    match command.rsplit_once('/') {
        Some((game, _)) if topic > Topic::Belief && !is_remapped => {
            format!("{game}/{}", topic.name())
        }
        _ => topic.name().into(),
    }
}
