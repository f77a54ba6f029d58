//! The `uint8` enumerations: lower-case words in JSON, numbers on the wire.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

macro_rules! wire_enum {
    ($(#[$doc:meta])* $name:ident {
        $($(#[$attribute:meta])* $variant:ident = $code:literal $word:literal,)+
    }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$attribute])* $variant,)+
            /// A number with no meaning, kept so that the receiver can name it when it refuses.
            Unknown(u8),
        }

        impl From<u8> for $name {
            fn from(code: u8) -> Self {
                match code {
                    $($code => Self::$variant,)+
                    _ => Self::Unknown(code),
                }
            }
        }

        impl From<$name> for u8 {
            fn from(value: $name) -> Self {
                match value {
                    $($name::$variant => $code,)+
                    $name::Unknown(code) => code,
                }
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                match self {
                    $(Self::$variant => f.pad($word),)+
                    Self::Unknown(code) => code.fmt(f),
                }
            }
        }

        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                if serializer.is_human_readable() {
                    serializer.collect_str(self)
                } else {
                    serializer.serialize_u8((*self).into())
                }
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                if !deserializer.is_human_readable() {
                    return u8::deserialize(deserializer).map(Self::from);
                }
                match String::deserialize(deserializer)?.as_str() {
                    $($word => Ok(Self::$variant),)+
                    other => Err(de::Error::unknown_variant(other, &[$($word),+])),
                }
            }
        }
    };
}

wire_enum! {
    /// Which game a board is for.
    Game {
        /// Wumpus with glitter on the gold's neighbours and an arrow that reaches one tile.
        #[default]
        Wumpus = 0 "wumpus",
        /// Wumpus as in Russell and Norvig.
        Classic = 1 "classic",
        /// The jumping puzzle.
        HotSpot = 2 "hot_spot",
    }
}

wire_enum! {
    /// What a command asks of a robot.
    Action {
        /// Drive straight ahead.
        #[default]
        Move = 0 "move",
        /// Turn on the spot.
        Turn = 1 "turn",
        /// Fire the arrow.
        Shoot = 2 "shoot",
        /// Pick up the gold.
        Grab = 3 "grab",
        /// End the game.
        Finish = 4 "finish",
        /// Stay put, and report the signals again. Sent only with `sensor_error`.
        Sense = 5 "sense",
    }
}

wire_enum! {
    /// How the agent's episode stands.
    State {
        /// No board has come.
        #[default]
        Idle = 0 "idle",
        /// The game is under way.
        Playing = 1 "playing",
        /// The gold, or the red robot, is home.
        Won = 2 "won",
        /// The robot finished without the gold.
        GaveUp = 3 "gave_up",
        /// The robot met a pit or the wumpus.
        Died = 4 "died",
        /// No jumps bring the red robot home.
        Unsolvable = 5 "unsolvable",
        /// Bad input or a failed command stopped the game.
        Fault = 6 "fault",
    }
}

wire_enum! {
    /// Whether the game moves on.
    ActivityState {
        /// No game is under way.
        #[default]
        Idle = 0 "idle",
        /// It moves on.
        Running = 1 "running",
        /// A person has paused it.
        Paused = 2 "paused",
        /// A robot waits, and goes on by itself.
        Held = 3 "held",
        /// A robot does not answer its command.
        NoAnswer = 4 "no_answer",
    }
}

wire_enum! {
    /// How far the game manager has come with a game.
    Phase {
        /// No game has been asked for.
        #[default]
        Idle = 0 "idle",
        /// A game waits for its robots to be ready.
        Checking = 1 "checking",
        /// The robots drive to their starts.
        Placing = 2 "placing",
        /// The game is under way.
        Playing = 3 "playing",
        /// The game has its outcome.
        Over = 4 "over",
    }
}

impl std::str::FromStr for Game {
    type Err = de::value::Error;

    /// Takes the JSON word, in any case, with `hot-spot` and `hotspot` for `hot_spot`.
    fn from_str(word: &str) -> Result<Self, Self::Err> {
        let word = word.to_lowercase().replace('-', "_").replace("hotspot", "hot_spot");
        Self::deserialize(de::value::StringDeserializer::new(word))
    }
}

impl State {
    /// Whether the episode has ended, well or badly.
    pub fn is_final(self) -> bool {
        !matches!(self, Self::Idle | Self::Playing)
    }
}

wire_enum! {
    /// How much a driver's finding matters.
    Level {
        /// Nothing to mend.
        #[default]
        Note = 0 "note",
        /// The robot can play.
        Warning = 1 "warning",
        /// To be mended before a game.
        Error = 2 "error",
    }
}
