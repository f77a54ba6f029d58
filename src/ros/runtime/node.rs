//! An r2r node with its clock, its log and a place for slow work.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use futures::FutureExt;
use itertools::Itertools;
use r2r::std_msgs::msg::Header;
use r2r::{QosProfile, ServiceRequest, WrappedServiceTypeSupport, WrappedTypesupport};
use tokio::runtime::Handle;
use tokio::task::JoinHandle;

use super::POLL_PERIOD;
use super::clock::{CLOCK_TOPIC, Clock};
use super::discovery::{self, Publisher};
use super::inbox::{Inbox, LatchedSubscription, Ready, RosMessage};
use super::log::{Log, LogOptions};
use super::names::Names;
use super::parameters::Values;
use super::schema::USE_SIM_TIME;

pub(crate) const RELIABLE: QosProfile = QosProfile::default();
pub(crate) const LATCHED: QosProfile = RELIABLE.transient_local().keep_last(1);
/// Matches every publisher, and never waits for a lost message when a newer one is there.
pub(crate) const NEWEST: QosProfile = RELIABLE.best_effort().keep_last(1);
/// How many messages of a topic wait for a node that is busy.
const USUAL_DEPTH: usize = 100;
/// How often the graph is searched for publishers that latch.
const LATCH_SEARCH_PERIOD: Duration = Duration::from_millis(200);

pub(crate) struct Node {
    pub raw: r2r::Node,
    pub runtime: Handle,
    pub clock: Clock,
    pub log: Log,
    pub is_localhost_only: bool,
    /// It is part of a simulation, or of a game with no robot.
    pub has_no_real_robot: bool,
    names: Names,
    given_parameters: BTreeSet<String>,
    /// Each with its topic's full name.
    unopened_subscriptions: Vec<(String, LatchedSubscription)>,
    latch_search_due: Instant,
    /// The shortest wait that was asked for in this step.
    longest_wait: Duration,
}

impl Node {
    pub(super) fn new(
        mut raw: r2r::Node,
        runtime: Handle,
        names: Names,
        values: &Values,
        log_options: &LogOptions,
    ) -> Result<Self> {
        let clock = Clock::new(raw.get_ros_clock(), values.all[USE_SIM_TIME] == true, Vec::new());
        let log = Log::new(&mut raw, log_options)?;
        Ok(Self {
            raw,
            runtime,
            clock,
            log,
            is_localhost_only: false,
            has_no_real_robot: false,
            names,
            given_parameters: values.given.clone(),
            unopened_subscriptions: Vec::new(),
            latch_search_due: Instant::now(),
            longest_wait: Duration::MAX,
        })
    }

    /// Starts the uptime. A simulation in a namespace keeps its clock there, so unless `/clock` is
    /// remapped this also listens in the node's namespace and in its game's.
    pub(super) fn start_clock(&mut self) -> Result<()> {
        let simulated = self.clock.is_simulated();
        let mut nearer = Vec::new();
        if simulated && !self.names.is_remapped(CLOCK_TOPIC) {
            let topics = ["clock", "command", "emergency_stop"]
                .map(|leader| self.resolve(&self.beside("clock", leader)));
            for topic in topics.iter().unique().filter(|topic| *topic != CLOCK_TOPIC) {
                nearer.push(self.subscribe(topic, NEWEST)?);
            }
        }
        self.clock = Clock::new(self.raw.get_ros_clock(), simulated, nearer);
        Ok(())
    }

    /// Whether the user has set this parameter, even if to its default.
    pub fn was_given(&self, parameter: &str) -> bool {
        self.given_parameters.contains(parameter)
    }

    /// The full name of `topic`, after this node's namespace and remaps.
    pub fn resolve(&self, topic: &str) -> String {
        self.names.resolve(topic)
    }

    /// The name of `topic`: in the namespace of `leader` unless it is remapped itself. So a launch
    /// file joins a robot to its game by remapping only `command`, `result` and `emergency_stop`.
    pub fn beside(&self, topic: &str, leader: &str) -> String {
        let is_moved = self.resolve(topic) != self.names.expand(topic);
        match self.resolve(leader).rsplit_once('/') {
            Some((game, _)) if !is_moved => format!("{game}/{topic}"),
            _ => topic.into(),
        }
    }

    /// The publishers of `topic` that discovery has found so far.
    pub fn publishers(&self, topic: &str) -> r2r::Result<Vec<Publisher>> {
        discovery::publishers(&self.raw, &self.resolve(topic))
    }

    /// Makes the node step again within this time. It holds for one step.
    pub fn wake_within(&mut self, wait: Duration) {
        self.longest_wait = self.longest_wait.min(wait);
    }

    pub(super) fn spin(&mut self, wait: Duration) {
        self.open_needed_subscriptions();
        if self.clock.is_simulated() {
            // Only polling shows that `/clock` has stopped.
            self.wake_within(POLL_PERIOD);
        }
        self.raw.spin_once(wait.min(std::mem::replace(&mut self.longest_wait, Duration::MAX)));
        if self.clock.update() {
            self.log.warn("use_sim_time is set, but nothing comes on /clock");
        }
    }

    fn open_needed_subscriptions(&mut self) {
        if Instant::now() < self.latch_search_due {
            return;
        }
        self.latch_search_due = Instant::now() + LATCH_SEARCH_PERIOD;
        let is_latched = |topic: &str| {
            discovery::publishers(&self.raw, topic)
                .is_ok_and(|all| all.iter().any(|it| it.is_latched))
        };
        let needed = self.unopened_subscriptions.extract_if(.., |(topic, _)| is_latched(topic));
        for (topic, subscription) in needed.collect::<Vec<_>>() {
            if let Err(error) = subscription.open(&mut self.raw) {
                self.log.warn(format_args!("cannot hear what is latched on {topic}: {error}"));
            }
        }
    }

    /// Hears `topic` from any publisher: reliable or best effort, latched or not.
    pub fn listen<T: RosMessage>(&mut self, topic: &str) -> Result<Inbox<T>> {
        Inbox::subscribe(&mut self.raw, topic, USUAL_DEPTH)
            .and_then(|(inbox, latched)| latched.open(&mut self.raw).map(|()| inbox))
            .with_context(|| format!("cannot subscribe to {topic}"))
    }

    /// As [`listen`](Self::listen), for a topic that is seldom latched. Its publishers get no
    /// "incompatible QoS" warning for not latching, and a latched message may come 0.2 s later.
    pub fn listen_unlatched<T: RosMessage>(&mut self, topic: &str) -> Result<Inbox<T>> {
        self.listen_with_depth(topic, USUAL_DEPTH)
    }

    /// As [`listen_unlatched`](Self::listen_unlatched), with room for a burst of `depth` messages.
    pub fn listen_with_depth<T: RosMessage>(
        &mut self,
        topic: &str,
        depth: usize,
    ) -> Result<Inbox<T>> {
        let subscribed = Inbox::subscribe(&mut self.raw, topic, depth);
        let (inbox, latched) =
            subscribed.with_context(|| format!("cannot subscribe to {topic}"))?;
        self.unopened_subscriptions.push((self.resolve(topic), latched));
        Ok(inbox)
    }

    /// Hears only the publishers that latch, from up to 0.2 s after the first is found.
    pub fn subscribe_latched<T: RosMessage>(&mut self, topic: &str, depth: usize) -> Ready<T> {
        let (subscription, messages) = LatchedSubscription::new(topic, depth);
        self.unopened_subscriptions.push((self.resolve(topic), subscription));
        messages
    }

    /// Hears `topic` from the publishers that match `qos`.
    pub fn subscribe<T: RosMessage>(&mut self, topic: &str, qos: QosProfile) -> Result<Ready<T>> {
        let stream = self.raw.subscribe(topic, qos);
        stream.map(Ready::new).with_context(|| format!("cannot subscribe to {topic}"))
    }

    pub fn advertise<T: RosMessage>(&mut self, topic: &str, qos: QosProfile) -> Result<Outlet<T>> {
        let publisher = self.raw.create_publisher(topic, qos);
        let publisher = publisher.with_context(|| format!("cannot publish on {topic}"))?;
        Ok(Outlet { topic: topic.into(), publisher })
    }

    pub fn serve<S>(&mut self, name: &str) -> Result<Ready<ServiceRequest<S>>>
    where
        S: WrappedServiceTypeSupport + 'static,
    {
        let requests = self.raw.create_service(name, QosProfile::services_default().keep_last(256));
        requests.map(Ready::new).with_context(|| format!("cannot offer the service {name}"))
    }

    /// A failed publish is logged and no more: whatever matters is sent again.
    pub fn publish<T: RosMessage>(&mut self, outlet: &Outlet<T>, message: &T) {
        if let Err(error) = outlet.publisher.publish(message) {
            self.log.warn(format_args!("could not publish on {}: {error}", outlet.topic));
        }
    }

    /// Runs `work` on another thread.
    pub fn spawn<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Task<T> {
        Task(Some(self.runtime.spawn_blocking(work)))
    }

    /// A header stamped with the ROS time.
    pub fn header(&self) -> Header {
        Header { stamp: r2r::Clock::to_builtin_time(&self.clock.ros()), frame_id: String::new() }
    }
}

pub(crate) struct Outlet<T: WrappedTypesupport> {
    topic: String,
    pub publisher: r2r::Publisher<T>,
}

/// Work on another thread, which the node's own thread can ask after without waiting.
pub(crate) struct Task<T>(Option<JoinHandle<T>>);

impl<T> Task<T> {
    /// The work's result, once. A panic in the work continues here.
    pub fn finished(&mut self) -> Option<T> {
        let result = self.0.take_if(|handle| handle.is_finished())?.now_or_never()?;
        Some(result.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic())))
    }
}
