//! What goes into the action driver, and what comes out.

use womper_core::protocol::{Command, Message, Percept};

use super::note::ActionNote;
use crate::geometry::PoseInMetres;

#[derive(Clone, Debug)]
pub enum ActionInput {
    Tick,
    Message(Message),
    EmergencyStop(bool),
    /// Whether the robot's action server is found.
    Server(bool),
    /// About the goal that was sent last.
    Goal(GoalEvent),
    /// What the previous driver of this robot left, or the default if that cannot be read.
    Restore(ActionNote),
    /// [`ActionOutput::Store`] has failed, for this reason. Give it before taking another output.
    StoreFailed(String),
    /// A person has put the robot on its start.
    Anchor,
    /// The process is ending, for this reason.
    Shutdown(String),
}

#[derive(Clone, Debug)]
pub enum GoalEvent {
    Accepted,
    Refused,
    /// The goal has succeeded, and the robot senses this.
    Succeeded(Percept),
    Cancelled,
    Failed(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum ActionOutput {
    /// Send this goal. The target is in the frame that `board_origin` is given in.
    Send {
        command: Command,
        target: PoseInMetres,
    },
    /// Cancel the goal that was sent last, or every goal if the server has accepted none.
    Cancel,
    Message(Message),
    /// Keep this for [`ActionInput::Restore`], before acting on any later output.
    Store(ActionNote),
}
