//! The one table of the game's topics. The nodes and the bags both take theirs from it.

use super::Message;

/// The namespace, under the game's, of the topics that only womper's own nodes need.
pub const INTERNAL: &str = "internal";

/// Who may publish a topic, and who needs to hear it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Users' nodes may publish it too, with any QoS.
    Open,
    /// Only womper's nodes publish it, and users may listen.
    ReadOnly,
    /// As `ReadOnly`, under [`INTERNAL`].
    Internal,
}

/// Calls the macro `$with` on the table: each topic's variant, message type, name and [`Access`],
/// and whether it is latched. What could move a robot is never latched, since a node that starts
/// later must not act on a game that nobody is playing.
#[doc(hidden)]
#[macro_export]
macro_rules! topic_table {
    ($with:ident) => {
        $with! {
            Board(Board) on board, Open, latched: false;
            Percept(Percept) on percept, Open, latched: false;
            Result(CommandResult) on result, Open, latched: false;
            Command(Command) on command, Open, latched: false;
            Status(Status) on status, Open, latched: true;
            Plan(Plan) on plan, Open, latched: true;
            Belief(Belief) on belief, Open, latched: true;
            Control(Control) on control, Internal, latched: true;
            Activity(Activity) on activity, ReadOnly, latched: true;
            RobotState(RobotState) on robot_state, ReadOnly, latched: false;
            Verdict(Verdict) on verdict, Open, latched: true;
            AgentSettings(AgentSettings) on agent_settings, Internal, latched: true;
            GameSetup(GameSetup) on game_setup, Internal, latched: true;
            Itinerary(Itinerary) on itinerary, Internal, latched: true;
            SetupCommand(Command) on setup_command, Internal, latched: false;
            FloorState(FloorState) on floor_state, ReadOnly, latched: true;
            Stop(Stop) on stop, Open, latched: true;
            RobotHealth(RobotHealth) on robot_health, ReadOnly, latched: false;
            NextBoard(Board) on next_board, Internal, latched: false;
            RobotPercept(Percept) on robot_percept, Internal, latched: false;
        }
    };
}

macro_rules! topics {
    ($($topic:ident($message:ident) on $name:ident, $access:ident, latched: $latched:literal;)+) => {
        /// One of the game's topics.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Topic {
            $($topic,)+
        }

        impl Topic {
            pub const ALL: &[Self] = &[$(Self::$topic,)+];

            pub fn of(message: &Message) -> Self {
                match message {
                    $(Message::$topic(_) => Self::$topic,)+
                }
            }

            /// Relative to the game's namespace.
            pub fn name(self) -> &'static str {
                match self.access() {
                    Access::Internal => [$(concat!("internal/", stringify!($name)),)+][self as usize],
                    _ => self.base_name(),
                }
            }

            /// The part of its name after the last slash.
            pub fn base_name(self) -> &'static str {
                [$(stringify!($name),)+][self as usize]
            }

            pub fn type_name(self) -> &'static str {
                [$(concat!("womper/msg/", stringify!($message)),)+][self as usize]
            }

            pub fn access(self) -> Access {
                [$(Access::$access,)+][self as usize]
            }

            pub fn is_latched(self) -> bool {
                [$($latched,)+][self as usize]
            }
        }
    };
}
topic_table!(topics);

impl Topic {
    pub fn of_type(type_name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|topic| topic.type_name() == type_name)
    }
}
