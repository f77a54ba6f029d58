//! An r2r node with its clock, its log and a place for slow work.

use std::time::Duration;

use anyhow::Context;
use futures::FutureExt;
use r2r::std_msgs::msg::Header;
use r2r::{QosProfile, ServiceRequest, WrappedServiceTypeSupport, WrappedTypesupport};
use tokio::runtime::Handle;
use tokio::task::JoinHandle;

use super::clock::Clock;
use super::inbox::{Inbox, Ready};
use super::log::Log;

pub(in crate::ros) const RELIABLE: QosProfile = QosProfile::default();
pub(in crate::ros) const LATCHED: QosProfile = RELIABLE.transient_local().keep_last(1);

pub(in crate::ros) struct Node {
    pub raw: r2r::Node,
    pub runtime: Handle,
    pub clock: Clock,
    pub log: Log,
}

impl Node {
    pub(super) fn new(
        mut raw: r2r::Node,
        runtime: Handle,
        simulated: bool,
    ) -> anyhow::Result<Self> {
        let clock = Clock::new(raw.get_ros_clock(), simulated);
        let log = Log::new(&mut raw)?;
        Ok(Self { raw, runtime, clock, log })
    }

    pub(super) fn spin(&mut self, wait: Duration) {
        self.raw.spin_once(wait);
        if self.clock.update() {
            self.log.warn("use_sim_time is set, but nothing comes on /clock");
        }
    }

    /// Hears `topic` from any publisher: reliable or best effort, latched or not.
    pub fn listen<T>(&mut self, topic: &str) -> anyhow::Result<Inbox<T>>
    where
        T: WrappedTypesupport + PartialEq + 'static,
    {
        Inbox::new(&mut self.raw, topic).with_context(|| format!("cannot subscribe to {topic}"))
    }

    /// Hears `topic` from the publishers that match `qos`.
    pub fn subscribe<T>(&mut self, topic: &str, qos: QosProfile) -> anyhow::Result<Ready<T>>
    where
        T: WrappedTypesupport + 'static,
    {
        let stream = self.raw.subscribe(topic, qos);
        stream.map(Ready::new).with_context(|| format!("cannot subscribe to {topic}"))
    }

    pub fn advertise<T>(&mut self, topic: &str, qos: QosProfile) -> anyhow::Result<Outlet<T>>
    where
        T: WrappedTypesupport + 'static,
    {
        let publisher = self.raw.create_publisher(topic, qos);
        let publisher = publisher.with_context(|| format!("cannot publish on {topic}"))?;
        Ok(Outlet { topic: topic.into(), publisher })
    }

    pub fn serve<S>(&mut self, name: &str) -> anyhow::Result<Ready<ServiceRequest<S>>>
    where
        S: WrappedServiceTypeSupport + 'static,
    {
        let requests = self.raw.create_service(name, QosProfile::services_default().keep_last(256));
        requests.map(Ready::new).with_context(|| format!("cannot offer the service {name}"))
    }

    /// A failed publish is logged and no more: whatever matters is sent again.
    pub fn publish<T: WrappedTypesupport + 'static>(&mut self, outlet: &Outlet<T>, message: &T) {
        if let Err(error) = outlet.publisher.publish(message) {
            self.log.warn(format_args!("could not publish on {}: {error}", outlet.topic));
        }
    }

    /// Runs `work` on another thread.
    pub fn spawn<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Task<T> {
        self.runtime.spawn_blocking(work).into()
    }

    /// A header stamped with the ROS time.
    pub fn header(&self) -> Header {
        Header { stamp: r2r::Clock::to_builtin_time(&self.clock.ros()), frame_id: String::new() }
    }
}

pub(in crate::ros) struct Outlet<T: WrappedTypesupport> {
    topic: String,
    pub publisher: r2r::Publisher<T>,
}

/// Work on another thread, which the node's own thread can ask after without waiting.
pub(in crate::ros) struct Task<T>(Option<JoinHandle<T>>);

impl<T> From<JoinHandle<T>> for Task<T> {
    fn from(handle: JoinHandle<T>) -> Self {
        Self(Some(handle))
    }
}

impl<T> Task<T> {
    /// The work's result, once. A panic in the work continues here.
    pub fn finished(&mut self) -> Option<T> {
        let result = self.0.take_if(|handle| handle.is_finished())?.now_or_never()?;
        Some(result.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic())))
    }
}
