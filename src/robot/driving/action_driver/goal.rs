//! Sends each command as a goal, cancels it for a hold, and names a server that misbehaves.

use std::time::Duration;

use womper_core::protocol::{Action, Code, Command, Level, Percept};

use super::note::{ActionNote, Place};
use super::{ActionDriver, ActionOutput, GoalEvent};
use crate::driving::failure::Failure;
use crate::driving::order::Order;
use crate::geometry::PoseInMetres;

const TIME_TO_ACCEPT: Duration = Duration::from_secs(10);
const TIME_TO_CANCEL: Duration = Duration::from_secs(1);
/// A cancel is repeated, since it may be lost or overtake its goal.
const CANCEL_PERIOD: Duration = Duration::from_millis(200);

/// A goal whose end the server has not reported. The robot may be moving.
#[derive(Debug)]
pub(super) struct OpenGoal {
    pub command: Command,
    sent_at: Duration,
    is_accepted: bool,
    cancelled_at: Option<Duration>,
    /// Still true if the goal never reaches the robot.
    note_before: ActionNote,
}

/// These cannot be taken back, so they are never sent twice.
pub(super) fn is_sent_only_once(action: Action) -> bool {
    matches!(action, Action::Shoot | Action::Grab)
}

impl ActionDriver {
    pub(super) fn send_goal(&mut self, order: Order) {
        let Order { command, to, .. } = order;
        let sent =
            ActionNote { place: Place::LatestGoal, latest: Some(command.clone()), percept: None };
        self.goal = Some(OpenGoal {
            command: command.clone(),
            sent_at: self.cx.now,
            is_accepted: false,
            cancelled_at: None,
            note_before: self.note.clone(),
        });
        self.store(sent);
        let target = PoseInMetres::from(self.cx.settings.board_origin).compose(to);
        self.outputs.push_back(ActionOutput::Send { command, target });
        self.report_running();
    }

    /// Takes back a goal that the host has not been given yet.
    pub(super) fn handle_store_failure(&mut self, why: String) {
        let is_goal = |output: &ActionOutput| matches!(output, ActionOutput::Send { .. });
        if self.outputs.iter().any(is_goal)
            && let Some(goal) = self.goal.take()
        {
            self.outputs.clear();
            self.note = goal.note_before;
            self.fail(Failure::NoteNotStored(why));
        }
    }

    pub(super) fn cancel_goal(&mut self) {
        let now = self.cx.now;
        let Some(goal) = &mut self.goal else { return };
        if goal.cancelled_at.is_none() {
            goal.cancelled_at = Some(now);
            self.cancel_due = now;
        }
        self.send_cancel_if_due();
    }

    pub(super) fn send_cancel_if_due(&mut self) {
        if self.cx.now >= self.cancel_due {
            self.cancel_due = self.cx.now + CANCEL_PERIOD;
            self.outputs.push_back(ActionOutput::Cancel);
        }
    }

    /// Whether the open goal is for the current command, and not for one that has failed.
    fn is_goal_wanted(&self) -> bool {
        let both = self.goal.as_ref().zip(self.command());
        self.has_begun && both.is_some_and(|(goal, command)| goal.command.same_order(command))
    }

    pub(super) fn watch_goal(&mut self) {
        let Some(goal) = &self.goal else { return };
        let (now, seconds) = (self.cx.now, self.goal_timeout.as_secs_f64());
        let failure = if !goal.is_accepted && now >= goal.sent_at + TIME_TO_ACCEPT {
            Some(Failure::GoalUnanswered)
        } else {
            (now >= goal.sent_at + self.goal_timeout).then_some(Failure::GoalOverdue(seconds))
        };
        if goal.cancelled_at.is_some_and(|at| now >= at + TIME_TO_CANCEL) {
            let text = "its `carry_out` server went on for over 1 s after a cancel, so a stop does \
                        not stop this robot in time; accept cancels, and check for one while it moves";
            self.cancel_finding = Some(Code::CancelIgnored.finding(Level::Error, text));
        }
        // A goal that was cancelled once must end, even if the hold has.
        if goal.cancelled_at.is_some() || self.hold().is_some() {
            self.cancel_goal();
        }
        if let Some(failure) = failure.filter(|_| self.is_goal_wanted()) {
            self.fail(failure);
        }
    }

    pub(super) fn handle_server_gone(&mut self) {
        if self.is_goal_wanted() {
            self.fail(Failure::ServerGone);
        }
        self.goal = None;
    }

    pub(super) fn handle_goal_event(&mut self, event: GoalEvent) {
        let is_wanted = self.is_goal_wanted();
        let Some(goal) = self.goal.take() else { return };
        let action = goal.command.action;
        let failure = match event {
            GoalEvent::Accepted => {
                self.cancel_due = self.cx.now;
                self.goal = Some(OpenGoal { is_accepted: true, ..goal });
                return;
            }
            GoalEvent::Succeeded(percept) => {
                let Command { episode, step, .. } = goal.command;
                let percept = Some(Percept { episode, step, ..percept });
                self.store(ActionNote { percept, ..self.note.clone() });
                if is_wanted {
                    self.succeed();
                }
                return;
            }
            GoalEvent::Refused => {
                self.store(goal.note_before);
                Failure::GoalRefused
            }
            GoalEvent::Failed(reason) if goal.cancelled_at.is_none() => Failure::GoalFailed(reason),
            GoalEvent::Cancelled if goal.cancelled_at.is_none() => Failure::GoalCancelledByOther,
            // Many servers abort a goal whose cancel they have accepted.
            GoalEvent::Cancelled | GoalEvent::Failed(_) if !is_sent_only_once(action) => return,
            GoalEvent::Cancelled | GoalEvent::Failed(_) => Failure::MayHaveHappened(action),
        };
        if is_wanted {
            self.fail(failure);
        }
    }
}
