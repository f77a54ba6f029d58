//! The `std_srvs/Trigger` services that shoot, grab and finish.

use anyhow::Context;
use futures::future::LocalBoxFuture;
use futures::stream::FuturesUnordered;
use futures::{FutureExt, StreamExt};
use r2r::QosProfile;
use r2r::std_srvs::srv::Trigger;
use womper_core::protocol::Action;
use womper_robot::driving::{HookCall, Input};

use crate::runtime::Node;

pub(super) struct Hooks {
    clients: Vec<(Action, r2r::Client<Trigger::Service>)>,
    /// Servers yet to be seen, and calls yet to be answered.
    awaited: FuturesUnordered<LocalBoxFuture<'static, Input>>,
    /// The hooks that the driver has yet to be told of.
    unannounced: Vec<Action>,
}

impl Hooks {
    /// An action whose service has no name has no hook.
    pub fn new(node: &mut Node, services: [(Action, &str); 3]) -> anyhow::Result<Self> {
        let (mut clients, awaited) = (Vec::new(), FuturesUnordered::new());
        for (action, name) in services.into_iter().filter(|(_, name)| !name.is_empty()) {
            let client = (node.raw.create_client(name, QosProfile::services_default()))
                .with_context(|| format!("bad parameter {action}_service: {name}"))?;
            let seen = r2r::Node::is_available(&client)?;
            awaited.push(
                seen.map(move |seen| Input::Hook { action, ready: seen.is_ok() }).boxed_local(),
            );
            clients.push((action, client));
        }
        let unannounced = clients.iter().map(|(action, _)| *action).collect();
        Ok(Self { clients, awaited, unannounced })
    }

    pub fn take(&mut self) -> Option<Input> {
        let missing = self.unannounced.pop().map(|action| Input::Hook { action, ready: false });
        missing.or_else(|| self.awaited.next().now_or_never().flatten())
    }

    pub fn call(&mut self, call: HookCall) {
        let Some((_, client)) = self.clients.iter().find(|(action, _)| *action == call.action)
        else {
            return;
        };
        let request = client.request(&Trigger::Request::default());
        let response = async { request?.await };
        let answer = response.map(move |response| {
            let outcome = match response {
                Ok(Trigger::Response { success: true, .. }) => Ok(()),
                Ok(Trigger::Response { message, .. }) => Err(message),
                Err(error) => Err(error.to_string()),
            };
            Input::HookAnswered(call, outcome)
        });
        self.awaited.push(answer.boxed_local());
    }
}
