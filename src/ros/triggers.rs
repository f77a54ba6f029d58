//! `std_srvs/Trigger` services, each of which stands for one request.

use r2r::ServiceRequest;
use r2r::std_srvs::srv::Trigger;
use womper_core::protocol::printable;

use super::runtime::{Node, Ready};

pub(super) struct Triggers<R>(Vec<(R, Ready<ServiceRequest<Trigger::Service>>)>);

/// A call that waits for its answer.
pub(super) struct TriggerCall(ServiceRequest<Trigger::Service>);

impl<R: Copy> Triggers<R> {
    pub fn new(node: &mut Node, services: &[(&str, R)]) -> anyhow::Result<Self> {
        let serve = |&(name, request): &(&str, R)| Ok((request, node.serve(name)?));
        services.iter().map(serve).collect::<anyhow::Result<_>>().map(Self)
    }

    pub fn take(&mut self) -> Option<(R, TriggerCall)> {
        self.0.iter_mut().find_map(|(request, calls)| Some((*request, TriggerCall(calls.take()?))))
    }
}

impl TriggerCall {
    pub fn answer(self, node: &mut Node, reply: Result<String, String>) {
        let success = reply.is_ok();
        let message = printable(&reply.unwrap_or_else(|why| why));
        if let Err(error) = self.0.respond(Trigger::Response { success, message }) {
            node.log.warn(format_args!("could not answer a service call: {error}"));
        }
    }
}
