//! The one table of the game's topics. The nodes and the bags both take theirs from it.

use super::Message;

/// Calls the macro `$with` on the table: each topic's variant, message type, name, and whether it
/// is latched. What could move a robot is never latched, since a node that starts later must not
/// act on a game that nobody is playing.
#[doc(hidden)]
#[macro_export]
macro_rules! topic_table {
    ($with:ident) => {
        $with! {
            Board(Board) on board, latched: false;
            Percept(Percept) on percept, latched: false;
            Result(CommandResult) on result, latched: false;
            Command(Command) on command, latched: false;
            Status(Status) on status, latched: true;
            Plan(Plan) on plan, latched: true;
            Belief(Belief) on belief, latched: true;
            Control(Control) on control, latched: true;
            Activity(Activity) on activity, latched: true;
            RobotState(RobotState) on robot_state, latched: false;
            Verdict(Verdict) on verdict, latched: true;
            AgentSettings(AgentSettings) on agent_settings, latched: true;
            GameSetup(GameSetup) on game_setup, latched: true;
            Itinerary(Itinerary) on itinerary, latched: true;
            SetupCommand(Command) on setup_command, latched: false;
            FloorState(FloorState) on floor_state, latched: true;
            Stop(Stop) on stop, latched: true;
            RobotHealth(RobotHealth) on robot_health, latched: false;
            NextBoard(Board) on next_board, latched: false;
        }
    };
}

macro_rules! topics {
    ($($topic:ident($message:ident) on $name:ident, latched: $latched:literal;)+) => {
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

            pub fn name(self) -> &'static str {
                [$(stringify!($name),)+][self as usize]
            }

            pub fn type_name(self) -> &'static str {
                [$(concat!("womper/msg/", stringify!($message)),)+][self as usize]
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
