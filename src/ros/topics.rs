//! The game's topics: each one's name and QoS, stated once.

use r2r::QosProfile;

use super::convert::Wire;
use super::runtime::{Inbox, LATCHED, Node, Outlet, RELIABLE};
use crate::protocol::{Belief, Board, Command, CommandResult, Message, Percept, Plan, Status};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Topic {
    Board,
    Percept,
    Result,
    Command,
    Status,
    Plan,
    Belief,
}

type Heard = Box<dyn FnMut() -> Option<Message>>;

/// A node's ends of the game's topics.
pub(super) struct Topics {
    heard: Vec<Heard>,
    outlets: Outlets,
}

impl Topics {
    /// Of messages that came in one spin, those of the earlier topics in `hear` are taken first.
    pub fn new(node: &mut Node, hear: &[Topic], say: &[Topic]) -> anyhow::Result<Self> {
        let heard = hear.iter().map(|topic| topic.listen(node)).collect::<anyhow::Result<_>>()?;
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
    ($($topic:ident($message:ty) on $name:ident with $qos:expr;)+) => {
        #[derive(Default)]
        struct Outlets {
            $($name: Option<Outlet<<$message as Wire>::Ros>>,)+
        }

        impl Outlets {
            fn open(&mut self, node: &mut Node, topic: Topic) -> anyhow::Result<()> {
                match topic {
                    $(Topic::$topic => self.$name = Some(node.advertise(stringify!($name), $qos)?),)+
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

        impl Topic {
            fn listen(self, node: &mut Node) -> anyhow::Result<Heard> {
                Ok(match self {
                    $(Self::$topic => {
                        let mut inbox: Inbox<_> = node.listen(stringify!($name))?;
                        Box::new(move || inbox.take().map(<$message>::from_ros).map(Message::$topic))
                    })+
                })
            }
        }
    };
}

/// Never latched: a node that starts later must not act on a game that nobody is playing.
const LIVE: QosProfile = RELIABLE.keep_last(100);

topics! {
    Board(Board) on board with LIVE;
    Percept(Percept) on percept with LIVE;
    Result(CommandResult) on result with LIVE;
    Command(Command) on command with LIVE;
    Status(Status) on status with LATCHED;
    Plan(Plan) on plan with LATCHED;
    Belief(Belief) on belief with LATCHED;
}
