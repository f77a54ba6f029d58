//! Sends one goal at a time to another node's action server, without ever waiting for it.

use std::cell::Cell;
use std::rc::Rc;

use anyhow::Context;
use futures::future::LocalBoxFuture;
use futures::{FutureExt, StreamExt, stream};
use r2r::action_msgs::srv::CancelGoal;
use r2r::{ActionClient, GoalStatus, QosProfile, WrappedActionTypeSupport};

use super::runtime::{Node, Ready};

/// In a request to cancel, this id stands for every goal.
const EVERY_GOAL: [u8; 16] = [0; 16];

pub(super) enum ActionEvent<A: WrappedActionTypeSupport> {
    Accepted,
    Refused,
    Feedback,
    Ended(GoalStatus, A::Result),
}

pub(super) struct ActionCaller<A: WrappedActionTypeSupport> {
    client: ActionClient<A>,
    /// r2r can cancel only a goal that this process has sent, and has had accepted.
    cancels: r2r::Client<CancelGoal::Service>,
    search: Option<LocalBoxFuture<'static, r2r::Result<()>>>,
    /// Of the open goal, once it is accepted.
    goal_id: Rc<Cell<[u8; 16]>>,
    events: Ready<ActionEvent<A>>,
}

impl<A: WrappedActionTypeSupport + 'static> ActionCaller<A> {
    pub fn new(node: &mut Node, name: &str) -> anyhow::Result<Self> {
        // rcl does not remap an action by its name.
        let name = node.resolve(name);
        let client = node.raw.create_action_client(&name);
        let cancel_service = format!("{name}/_action/cancel_goal");
        Ok(Self {
            client: client.with_context(|| format!("cannot call the action {name}"))?,
            cancels: node.raw.create_client(&cancel_service, QosProfile::services_default())?,
            search: None,
            goal_id: Rc::default(),
            events: Ready::new(stream::pending()),
        })
    }

    /// Whether the last spin has found the server. Call it once in each step.
    pub fn is_server_found(&mut self) -> anyhow::Result<bool> {
        let outcome = self.search.as_mut().map(FutureExt::now_or_never);
        if !matches!(outcome, Some(None)) {
            self.search = Some(r2r::Node::is_available(&self.client)?.boxed_local());
        }
        Ok(matches!(outcome, Some(Some(Ok(())))))
    }

    /// Forgets any earlier goal.
    pub fn send(&mut self, goal: A::Goal) {
        self.goal_id = Rc::default();
        let (request, goal_id) = (self.client.send_goal_request(goal), self.goal_id.clone());
        let events = async move {
            let Ok((handle, result, feedback)) = async { request?.await }.await else {
                return stream::iter([ActionEvent::Refused]).boxed_local();
            };
            goal_id.set(*handle.uuid.as_bytes());
            let end = result.map(move |result| {
                goal_id.set(EVERY_GOAL);
                let (status, result) = result.unwrap_or((GoalStatus::Unknown, Default::default()));
                ActionEvent::Ended(status, result)
            });
            let later = stream::select(feedback.map(|_| ActionEvent::Feedback), end.into_stream());
            stream::iter([ActionEvent::Accepted]).chain(later).boxed_local()
        };
        self.events = Ready::new(events.flatten_stream().fuse());
    }

    pub fn take(&mut self) -> Option<ActionEvent<A>> {
        self.events.take()
    }

    /// Cancels the open goal, or every goal if none is known to be accepted.
    pub fn cancel(&self, node: &mut Node) {
        let mut request = CancelGoal::Request::default();
        request.goal_info.goal_id.uuid = self.goal_id.get().into();
        // The goal's end is the only answer that counts.
        if let Err(error) = self.cancels.request(&request) {
            node.log.warn(format_args!("could not cancel a goal: {error}"));
        }
    }
}
