//! Messages as one line for a person. The text in them may come from anywhere.

use std::fmt;

use super::{Action, Command, Status, Verdict, printable};
use crate::games::grid::Heading;

impl Command {
    /// The action alone, such as "turn left to face west".
    pub fn summary(&self) -> String {
        let heading = Heading::nearest(self.yaw);
        match self.action {
            Action::Move => format!("move {heading} to ({},{})", self.x, self.y),
            Action::Turn if self.angle.abs() > 3.0 => format!("turn around to face {heading}"),
            Action::Turn if self.angle > 0.0 => format!("turn left to face {heading}"),
            Action::Turn => format!("turn right to face {heading}"),
            Action::Shoot => format!("shoot {heading}"),
            Action::Grab => "grab the gold".into(),
            Action::Finish => "finish".into(),
            Action::Sense => "sense again".into(),
            Action::Unknown(code) => format!("action {code}"),
        }
    }
}

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "step {}: {}, {}", self.step, printable(&self.robot), self.summary())?;
        if !self.reason.is_empty() {
            write!(f, ": {}", printable(&self.reason))?;
        }
        Ok(())
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let state = self.state.to_string().replace('_', " ");
        write!(f, "episode {}: {state}: {}", self.episode, printable(&self.reason))
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { episode, state, .. } = *self;
        Status { episode, state, reason: self.reason.clone(), ..Status::default() }.fmt(f)
    }
}
