//! The game's topics: a node's publishers and subscriptions.

use std::time::{Duration, Instant};

use r2r::QosProfile;
use womper_core::protocol::{self, Access, Message, Topic};

use super::convert::Wire;
use super::runtime::{LATCHED, Node, Outlet, RELIABLE, RosMessage};

const DEPTH: usize = 100;
const LONGEST_SILENCE: Duration = Duration::from_secs(2);
const TYPE_CHECK_PERIOD: Duration = Duration::from_secs(3);

type Heard = Box<dyn FnMut() -> Option<Message>>;

/// A node's ends of the game's topics.
pub(super) struct Topics {
    heard: Vec<Heard>,
    outlets: Outlets,
    /// The latest message by which others know that this node runs, and when it was published.
    sign_of_life: Option<(Message, Instant)>,
    /// The topics that it publishes, with their names, until one is found to have another type too.
    to_check_for_clashes: Vec<(Topic, String)>,
    types_checked_at: Instant,
}

impl Topics {
    /// Of messages that came in one spin, those of the earlier topics in `hear` are taken first.
    pub fn new(node: &mut Node, hear: &[Topic], say: &[Topic]) -> anyhow::Result<Self> {
        let name = |node: &Node, topic: Topic| match topic {
            Topic::Board | Topic::Percept | Topic::Result | Topic::Command => topic.name().into(),
            Topic::Status | Topic::Plan | Topic::Belief => topic.name().into(),
            _ => node.beside(topic.name(), Topic::Command.name()),
        };
        let (mut heard, mut outlets) = (Vec::new(), Outlets::default());
        for &topic in hear {
            heard.push(listen(node, topic, &name(node, topic))?);
        }
        for &topic in say {
            outlets.open(node, topic, &name(node, topic))?;
        }
        let open = say.iter().filter(|topic| topic.access() == Access::Open);
        let to_check_for_clashes = open.map(|&topic| (topic, name(node, topic))).collect();
        Ok(Self {
            heard,
            outlets,
            sign_of_life: None,
            to_check_for_clashes,
            types_checked_at: Instant::now(),
        })
    }

    pub fn take(&mut self) -> Option<Message> {
        self.heard.iter_mut().find_map(|take| take())
    }

    /// A message whose topic was not in `say` goes nowhere.
    pub fn publish(&mut self, node: &mut Node, message: Message) {
        if let Message::Status(_) | Message::FloorState(_) | Message::RobotState(_) = message {
            self.sign_of_life = Some((message.clone(), Instant::now()));
        }
        self.outlets.publish(node, message);
    }

    /// Repeats the sign of life, and looks for topics of another type. Call it in every step.
    pub fn keep_up(&mut self, node: &mut Node) {
        if self.types_checked_at.elapsed() >= TYPE_CHECK_PERIOD {
            self.types_checked_at = Instant::now();
            self.to_check_for_clashes
                .retain(|(topic, name)| !warn_of_other_type(node, *topic, name));
        }
        // Repeats follow simulated time, so in a slow simulation the node would look dead.
        if let Some((message, _)) = self.sign_of_life.take_if(|it| it.1.elapsed() > LONGEST_SILENCE)
        {
            self.publish(node, message);
        }
    }
}

/// Returns whether it has warned. Nav2, for one, has a `plan` of its own.
fn warn_of_other_type(node: &mut Node, topic: Topic, name: &str) -> bool {
    let publishers = node.publishers(name).unwrap_or_default();
    let Some(other) = publishers.iter().find(|it| it.type_name != topic.type_name()) else {
        return false;
    };
    node.log.warn(format_args!(
        "{} publishes {} as {}, and womper as {}, so tools cannot read that topic; give womper a \
         namespace, or remap it",
        other.node,
        node.resolve(name),
        other.type_name,
        topic.type_name()
    ));
    true
}

macro_rules! topics {
    ($($topic:ident($message:ident) on $name:ident, $access:ident, latched: $latched:literal;)+) => {
        #[derive(Default)]
        struct Outlets {
            $($name: Option<Outlet<<protocol::$message as Wire>::Ros>>,)+
        }

        impl Outlets {
            fn open(&mut self, node: &mut Node, topic: Topic, name: &str) -> anyhow::Result<()> {
                match topic {
                    $(Topic::$topic => self.$name = Some(node.advertise(name, qos(topic))?),)+
                }
                Ok(())
            }

            fn publish(&self, node: &mut Node, message: Message) {
                match message {
                    $(Message::$topic(message) => if let Some(outlet) = &self.$name {
                        node.publish(outlet, &message.into_ros(node.header()));
                    })+
                    _ => {}
                }
            }
        }

        fn listen(node: &mut Node, topic: Topic, name: &str) -> anyhow::Result<Heard> {
            Ok(match topic {
                $(Topic::$topic => {
                    let mut take = subscribe(node, topic, name)?;
                    Box::new(move || take().map(Wire::from_ros).map(Message::$topic))
                })+
            })
        }
    };
}

womper_core::topic_table!(topics);

fn subscribe<T: RosMessage>(
    node: &mut Node,
    topic: Topic,
    name: &str,
) -> anyhow::Result<Box<dyn FnMut() -> Option<T>>> {
    if topic.access() == Access::Open {
        let mut inbox =
            if topic.is_latched() { node.listen(name)? } else { node.listen_unlatched(name)? };
        return Ok(Box::new(move || inbox.take()));
    }
    // What our own nodes do not latch, they repeat. So it needs no acknowledgements.
    let qos = if topic.is_latched() { LATCHED } else { RELIABLE.best_effort() };
    let mut messages = node.subscribe(name, qos.keep_last(DEPTH))?;
    Ok(Box::new(move || messages.take()))
}

fn qos(topic: Topic) -> QosProfile {
    if topic.is_latched() { LATCHED } else { RELIABLE.keep_last(DEPTH) }
}
