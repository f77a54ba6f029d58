//! What a replay found in one game.

use std::fmt;

use serde::Serialize;
use womper_core::games::wumpus::{Conditions, Settings};
use womper_core::protocol::{Belief, Command, Message, State, Status, printable};

#[derive(Debug, Default)]
pub struct ReplayVerdict {
    pub namespace: String,
    pub episode: u32,
    /// The settings of a Wumpus game.
    pub settings: Option<Settings>,
    pub conditions: Conditions,
    /// Neither the bag nor the user named the policy.
    pub settings_are_assumed: bool,
    /// How many commands were compared and found the same.
    pub same_commands: u32,
    /// The recorded ending was compared and found the same.
    pub same_ending: bool,
    /// The first difference. Later steps are not compared.
    pub difference: Option<Difference>,
    /// What could not be compared, because of where the recording starts or stops.
    pub gaps: Vec<String>,
    /// The game as it is played now, up to any difference.
    pub messages: Vec<Message>,
    /// How the replayed game ended, or `Playing`.
    pub state: State,
}

impl ReplayVerdict {
    pub fn compared_anything(&self) -> bool {
        self.same_commands > 0 || self.same_ending || self.difference.is_some()
    }

    /// The agent's latest belief. At a difference, the differing command rests on this belief.
    pub fn belief(&self) -> Option<&Belief> {
        self.messages.iter().rev().find_map(|message| match message {
            Message::Belief(belief) => Some(belief),
            _ => None,
        })
    }
}

#[derive(Debug, Serialize)]
pub struct Difference {
    pub step: u32,
    pub recorded: Side,
    pub now: Side,
}

/// What one agent did at a step.
#[derive(Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Command(Command),
    /// The agent ended the game.
    Status(Status),
    /// The agent sent no command, for this reason.
    Nothing(String),
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (what, why) = match self {
            Self::Command(command) => {
                (format!("{}, {}", command.robot, command.summary()), &command.reason)
            }
            Self::Status(status) => {
                (format!("the game is over ({})", status.state), &status.reason)
            }
            Self::Nothing(why) => ("no command".into(), why),
        };
        let colon = if why.is_empty() { "" } else { ": " };
        write!(f, "{}{colon}{}", printable(&what), printable(why))
    }
}

impl Difference {
    /// Each field in which two commands differ, such as `leg 3, now 4`.
    pub fn fields(&self) -> Vec<String> {
        let (Side::Command(recorded), Side::Command(now)) = (&self.recorded, &self.now) else {
            return Vec::new();
        };
        let fields = |c: &Command| {
            [
                ("robot", printable(&c.robot)),
                ("action", c.action.to_string()),
                ("distance", c.distance.to_string()),
                ("angle", c.angle.to_string()),
                ("x", c.x.to_string()),
                ("y", c.y.to_string()),
                ("yaw", c.yaw.to_string()),
                ("leg", c.leg.to_string()),
            ]
        };
        let pairs = fields(recorded).into_iter().zip(fields(now));
        pairs
            .filter(|(recorded, now)| recorded != now)
            .map(|((name, recorded), (_, now))| format!("{name} {recorded}, now {now}"))
            .collect()
    }
}
