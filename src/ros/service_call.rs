//! Calls another node's service, without ever waiting for it.

use std::cell::Cell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use futures::FutureExt;
use futures::future::LocalBoxFuture;
use r2r::std_srvs::srv::Trigger;
use r2r::{Client, QosProfile, WrappedServiceTypeSupport};

use super::runtime::Node;

/// A call whose service is not found by then is dropped, so that it cannot take effect later.
const TIME_TO_FIND: Duration = Duration::from_secs(3);
const USUAL_TIMEOUT: Duration = Duration::from_secs(20);

pub(super) struct Service<S: WrappedServiceTypeSupport> {
    client: Rc<Client<S>>,
    name: String,
    owner: &'static str,
}

impl<S: WrappedServiceTypeSupport + 'static> Service<S> {
    pub fn new(node: &mut Node, name: &str, owner: &'static str) -> anyhow::Result<Self> {
        let client = node.raw.create_client(name, QosProfile::services_default())?;
        Ok(Self { client: Rc::new(client), name: name.into(), owner })
    }

    pub fn call<T: 'static>(
        &self,
        request: S::Request,
        read: fn(S::Response) -> Result<T, String>,
    ) -> Call<T> {
        let (client, is_sent) = (self.client.clone(), Rc::new(Cell::new(false)));
        let sent = is_sent.clone();
        let answer = async move {
            r2r::Node::is_available(&*client)?.await?;
            sent.set(true);
            client.request(&request)?.await.map(read)
        };
        let (name, owner, timeout) = (self.name.clone(), self.owner, USUAL_TIMEOUT);
        Call { answer: answer.boxed_local(), is_sent, began: Instant::now(), timeout, name, owner }
    }
}

impl Service<Trigger::Service> {
    pub fn trigger(&self) -> Call {
        self.call(Trigger::Request::default(), |answer| {
            if answer.success { Ok(answer.message) } else { Err(answer.message) }
        })
    }
}

/// A call under way.
pub(super) struct Call<T = String> {
    answer: LocalBoxFuture<'static, r2r::Result<Result<T, String>>>,
    is_sent: Rc<Cell<bool>>,
    began: Instant,
    timeout: Duration,
    name: String,
    owner: &'static str,
}

impl<T> Call<T> {
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Drop the call once this gives its outcome.
    pub fn outcome(&mut self) -> Option<Result<T, String>> {
        let (name, owner) = (&self.name, self.owner);
        let waited = self.began.elapsed();
        if !self.is_sent.get() && waited > TIME_TO_FIND {
            return Some(Err(format!("nothing offers the service {name}: is {owner} running?")));
        }
        match self.answer.as_mut().now_or_never() {
            Some(Ok(outcome)) => Some(outcome),
            Some(Err(error)) => Some(Err(format!("cannot call {name}: {error}"))),
            None if waited > self.timeout => Some(Err(format!("{owner} did not answer {name}"))),
            None => None,
        }
    }
}
