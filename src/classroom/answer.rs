//! Parses a line of an outside program's output.

use womper_core::games::grid::{Heading, PoseInTiles, Size};
use womper_core::games::hotspot::{Attempt, Hop};
use womper_core::games::text::printable;
use womper_core::games::wumpus::Act;
use womper_core::outside::Choice;
use womper_core::protocol::{self, Action, Command, Message, State, is_for};

const WORDS: [(&str, Act); 8] = [
    ("forward", Act::Forward),
    ("left", Act::Left),
    ("right", Act::Right),
    ("shoot", Act::Shoot),
    ("grab", Act::Grab),
    ("finish", Act::Finish),
    ("climb", Act::Finish),
    ("sense", Act::Sense),
];

const QUOTED_CHARS: usize = 80;

/// The word that a program writes for an action.
pub fn word(act: Act) -> &'static str {
    WORDS.iter().find(|pair| pair.1 == act).map_or("", |pair| pair.0)
}

/// The action that a word stands for, in any case.
pub fn act_of(word: &str) -> Option<Act> {
    WORDS.iter().find(|pair| pair.0.eq_ignore_ascii_case(word)).map(|pair| pair.1)
}

#[derive(Debug, PartialEq)]
pub(super) enum Answer {
    /// Plain text, and what followed a `#`.
    Text {
        text: String,
        reason: String,
    },
    Command(Command),
    Unsolvable,
}

impl Answer {
    /// `None` for a line that answers nothing in this episode, such as a belief.
    pub(super) fn read(line: &str, episode: u32) -> Result<Option<Self>, String> {
        let line = line.trim();
        if !line.starts_with('{') {
            let (text, reason) = line.split_once('#').unwrap_or((line, ""));
            let (text, reason) = (text.trim().to_owned(), reason.trim().to_owned());
            return Ok(match &*text.to_lowercase() {
                "" => None,
                "unsolvable" | "-1" => Some(Self::Unsolvable),
                _ => Some(Self::Text { text, reason }),
            });
        }
        let invalid = || {
            format!(
                "wrote {}, which is neither an answer nor a valid `command` object; print your own \
                 notes to standard error",
                quoted(line)
            )
        };
        match serde_json::from_str(line).map_err(|_| invalid())? {
            Message::Command(command) => Ok(Some(Self::Command(command))),
            Message::Status(status) if is_for(status.episode, episode) => match status.state {
                State::Fault => Err(format!("reported a fault: {}", printable(&status.reason))),
                State::Unsolvable => Ok(Some(Self::Unsolvable)),
                _ => Ok(None),
            },
            Message::Board(_) | Message::Percept(_) | Message::Result(_) => Err(invalid()),
            _ => Ok(None),
        }
    }

    /// The answer as Wumpus action number `step`. The agent computes the command's pose itself.
    pub(super) fn choice(self, step: u32) -> Result<Choice, String> {
        let refusal = |text: &str| {
            let words = "forward, left, right, shoot, grab, finish or climb";
            let text = quoted(text);
            format!("wrote {text}, which is not {words}; print your own notes to standard error")
        };
        match self {
            Self::Text { text, reason } => {
                Ok(Choice { act: act_of(&text).ok_or_else(|| refusal(&text))?, reason })
            }
            Self::Command(command) if ![0, step].contains(&command.step) => {
                Err(format!("wrote a command for step {}, when {step} was due", command.step))
            }
            Self::Command(mut command) => {
                if command.action == Action::Move && command.distance == 0.0 {
                    command.distance = 1.0;
                }
                let act = protocol::wumpus::act(&command)
                    .map_err(|why| format!("wrote a command that cannot be played: {why}"))?;
                Ok(Choice { act, reason: command.reason })
            }
            Self::Unsolvable => Err(refusal("unsolvable")),
        }
    }
}

/// Finds the jumps in Hot Spot commands, by following where they lead each robot.
pub(crate) struct JumpFinder {
    poses: Vec<PoseInTiles>,
}

impl JumpFinder {
    pub(crate) fn new(attempt: &Attempt) -> Self {
        Self { poses: attempt.robots().iter().map(|robot| robot.start().into()).collect() }
    }

    /// The jump that `command` completes, if any.
    pub(crate) fn follow(
        &mut self,
        attempt: &Attempt,
        command: &Command,
    ) -> Result<Option<Hop>, String> {
        let mut robots = attempt.robots().iter().zip(&mut self.poses);
        let (robot, pose) = (robots.find(|(robot, _)| robot.name == command.robot))
            .ok_or_else(|| format!("wrote a command for {}, no robot", quoted(&command.robot)))?;
        match command.action {
            Action::Turn => pose.yaw = Heading::nearest(pose.yaw + command.angle).yaw(),
            Action::Move => {
                let (east, north) = Heading::nearest(pose.yaw).delta();
                pose.x += f64::from(east) * command.distance;
                pose.y += f64::from(north) * command.distance;
            }
            other => return Err(format!("wrote {other}, but Hot Spot has only moves and turns")),
        }
        let is_on = |x: u8, y: u8| (pose.x - f64::from(x)).hypot(pose.y - f64::from(y)) < 0.01;
        let landing = Size::STANDARD.tiles().find(|tile| is_on(tile.x, tile.y));
        Ok(landing.filter(|&to| to != robot.tile).map(|to| Hop { from: robot.tile, to }))
    }
}

pub(super) fn quoted(text: &str) -> String {
    let start: String = text.trim().chars().take(QUOTED_CHARS).collect();
    let more = if start.len() < text.trim().len() { "…" } else { "" };
    format!("\"{}{more}\"", printable(&start))
}
