//! A node's [`StopTable`] on its topics and in its file.

use std::path::Path;
use std::time::{Duration, Instant};

use r2r::std_msgs::msg::Bool;
use r2r::womper::msg::{self, HeldStops};
use womper_core::pick::fresh_node_id;
use womper_core::protocol::{Stop, Topic, printable};
use womper_robot::stops::{
    Delivery, PLAIN_SOURCE, Publishers, StopInput, StopNumbers, StopOutput, StopTable, StopTopic,
    Subscription, UNLISTED_SOURCE,
};

use super::convert::Wire;
use super::runtime::{LATCHED, Node, Outlet, POLL_PERIOD, RELIABLE, Ready, RosMessage};
use super::state_file::{StateFile, StateFileError};

const PLAIN_TOPIC: &str = "emergency_stop";
const REPORT_TOPIC: &str = "internal/held_stops";
const STOPPED_TOPIC: &str = "stopped";
/// How long DDS gets to bring the stops that were held before this node started.
const LISTENING_TIME: Duration = Duration::from_millis(500);
/// A subscriber that does not latch learns of a stop from these repeats.
const STOPPED_PERIOD: Duration = Duration::from_secs(1);
const DEPTH: usize = 1000;

/// The name of `stop`, which follows `emergency_stop` into the game's namespace.
pub(super) fn named_topic(node: &Node) -> String {
    node.beside(Topic::Stop.name(), PLAIN_TOPIC)
}

/// One of the two topics on which sources speak, by each kind of subscription.
struct Sources<T> {
    topic: StopTopic,
    name: String,
    subscriptions: Vec<(Subscription, Ready<T>)>,
}

impl<T: RosMessage> Sources<T> {
    fn new(node: &mut Node, topic: StopTopic, name: &str) -> anyhow::Result<Self> {
        let reliable = RELIABLE.keep_last(DEPTH);
        let subscriptions = vec![
            (Subscription::BestEffort, node.subscribe(name, reliable.clone().best_effort())?),
            (Subscription::Reliable, node.subscribe(name, reliable)?),
            (Subscription::Latched, node.subscribe_latched(name, DEPTH)),
        ];
        Ok(Self { topic, name: name.into(), subscriptions })
    }

    fn take(&mut self, node: &Node) -> Option<(T, Delivery)> {
        let mut ready = self.subscriptions.iter_mut();
        let (message, subscription) = ready.find_map(|(kind, it)| Some((it.take()?, *kind)))?;
        let mut publishers = Publishers::default();
        for one in node.publishers(&self.name).unwrap_or_default() {
            match (one.is_reliable, one.is_latched) {
                (false, _) => publishers.best_effort += 1,
                (_, true) => publishers.latching += 1,
                _ => publishers.volatile += 1,
            }
        }
        Some((message, Delivery { topic: self.topic, subscription, publishers }))
    }
}

pub(super) struct Stops {
    pub table: StopTable,
    /// What is wrong with the latest file of stops that this node or another has named.
    pub problem: String,
    node_id: u64,
    plain: Sources<Bool>,
    named: Sources<msg::Stop>,
    reports: Ready<HeldStops>,
    report_outlet: Outlet<HeldStops>,
    stopped_outlet: Option<Outlet<Bool>>,
    /// The latest value on `stopped`, and when it was published.
    published: Option<(bool, Instant)>,
    /// Shared by the nodes of one computer, so that a stop outlasts them all.
    file: Option<StateFile>,
    unsaved: Option<StopNumbers>,
    /// The table goes by the wall clock, since DDS is no quicker in a fast simulation.
    started: Instant,
    logged_sources: Vec<String>,
}

impl Stops {
    pub fn new(node: &mut Node) -> anyhow::Result<Self> {
        let report_topic = node.beside(REPORT_TOPIC, PLAIN_TOPIC);
        Ok(Self {
            table: StopTable::default(),
            problem: String::new(),
            node_id: fresh_node_id(),
            plain: Sources::new(node, StopTopic::Plain, PLAIN_TOPIC)?,
            named: Sources::new(node, StopTopic::Named, &named_topic(node))?,
            reports: node.subscribe(&report_topic, LATCHED.keep_last(DEPTH))?,
            report_outlet: node.advertise(&report_topic, LATCHED)?,
            stopped_outlet: None,
            published: None,
            file: None,
            unsaved: None,
            started: Instant::now(),
            logged_sources: Vec::new(),
        })
    }

    /// Keeps the table in a file, and starts from what an earlier node left there.
    pub fn stored_in(mut self, node: &mut Node, state_dir: &Path) -> Self {
        let file = StateFile::new(node, state_dir, &named_topic(node));
        let stops = read_file(node, state_dir, &file).unwrap_or_else(|error| {
            self.note_problem(node, format_args!("{error}, which may have held a stop"));
            [(UNLISTED_SOURCE.into(), 0)].into()
        });
        self.table.handle_input(self.now(), StopInput::Restore(stops));
        self.file = Some(file);
        self
    }

    /// Publishes `stopped` too.
    pub fn with_output(mut self, node: &mut Node) -> anyhow::Result<Self> {
        let outlet = node.advertise(&node.beside(STOPPED_TOPIC, PLAIN_TOPIC), LATCHED)?;
        self.stopped_outlet = Some(outlet);
        Ok(self)
    }

    pub fn now(&self) -> Duration {
        self.started.elapsed()
    }

    /// Takes in what has come, and returns whether a stop is held; `None` until that is known.
    /// Call it in every step: the file is written in the next, so that a slow disk delays no stop.
    pub fn update(&mut self, node: &mut Node) -> Option<bool> {
        self.save(node);
        let now = self.now();
        while let Some((Bool { data: stopped }, delivery)) = self.plain.take(node) {
            let stop = Stop { source: PLAIN_SOURCE.into(), number: 0, stopped };
            self.table.handle_input(now, StopInput::Heard(stop, delivery));
        }
        while let Some((stop, delivery)) = self.named.take(node) {
            self.table.handle_input(now, StopInput::Heard(Wire::from_ros(stop), delivery));
        }
        while let Some(report) = self.reports.take() {
            self.hear_report(now, report);
        }
        self.table.handle_input(now, StopInput::Tick);
        while let Some(output) = self.table.poll_output() {
            match output {
                StopOutput::Report(stops) => self.report(node, stops),
                StopOutput::Save(stops) => self.unsaved = Some(stops),
            }
        }
        self.log_changes(node);
        let is_stopped = self.table.is_stopped();
        if !is_stopped {
            self.problem.clear();
        }
        if self.table.needs_ticks() || self.unsaved.is_some() || now < LISTENING_TIME {
            node.wake_within(POLL_PERIOD);
        }
        (is_stopped || now >= LISTENING_TIME).then(|| {
            self.publish_stopped(node, is_stopped);
            is_stopped
        })
    }

    fn hear_report(&mut self, now: Duration, report: HeldStops) {
        let HeldStops { node_id, sources, numbers, problem, .. } = report;
        if node_id != self.node_id {
            if self.file.is_none() && !problem.is_empty() {
                self.problem = printable(&problem);
            }
            let stops = sources.into_iter().zip(numbers).collect();
            self.table.handle_input(now, StopInput::Report { node_id, stops });
        }
    }

    fn report(&self, node: &mut Node, stops: StopNumbers) {
        let (sources, numbers) = stops.into_iter().unzip();
        let problem = if self.file.is_some() { self.problem.clone() } else { String::new() };
        let (header, node_id) = (node.header(), self.node_id);
        node.publish(
            &self.report_outlet,
            &HeldStops { header, node_id, sources, numbers, problem },
        );
    }

    fn publish_stopped(&mut self, node: &mut Node, data: bool) {
        let is_due = self.published.is_none_or(|(latest, published_at)| {
            latest != data || data && published_at.elapsed() >= STOPPED_PERIOD
        });
        if is_due && let Some(outlet) = &self.stopped_outlet {
            node.publish(outlet, &Bool { data });
            self.published = Some((data, Instant::now()));
        }
    }

    fn save(&mut self, node: &mut Node) {
        if let (Some(file), Some(stops)) = (&self.file, self.unsaved.take())
            && let Err(error) = write_file(file, &stops)
        {
            self.note_problem(node, format_args!("{error}, so a restart gets the stops wrong"));
        }
    }

    fn note_problem(&mut self, node: &mut Node, what: std::fmt::Arguments) {
        let name = node.raw.fully_qualified_name().unwrap_or_default();
        let problem = printable(&format!("{name} {what}; mend or delete it, or set `state_dir`"));
        node.log.error(&problem);
        if self.problem.is_empty() {
            self.problem = problem;
        }
    }

    fn log_changes(&mut self, node: &mut Node) {
        let held = self.table.held();
        for source in self.logged_sources.extract_if(.., |source| !held.contains_key(source)) {
            node.log.info(format_args!("the stop of {source} is released"));
        }
        for source in held.keys() {
            if self.logged_sources.contains(source) {
                continue;
            }
            self.logged_sources.push(source.clone());
            // The name comes from outside, and must not break out of the command's quotes.
            let is_plain_text = source.chars().all(|c| c.is_alphanumeric() || "_-./ ".contains(c));
            let name = if is_plain_text { source } else { "NAME" };
            node.log.warn(format_args!(
                "{source} holds a stop; to release it: ros2 topic pub -t 3 {} womper/msg/Stop \
                 '{{source: \"{name}\"}}'",
                node.resolve(&self.named.name),
            ));
        }
    }
}

impl Drop for Stops {
    fn drop(&mut self) {
        if let (Some(file), Some(stops)) = (&self.file, &self.unsaved) {
            // The node has ended, so it can report no failure.
            let _ = write_file(file, stops);
        }
    }
}

fn write_file(file: &StateFile, stops: &StopNumbers) -> Result<(), StateFileError> {
    let held =
        |(source, &number): (&String, &u64)| Stop { source: source.clone(), number, stopped: true };
    file.write(&stops.iter().map(held).collect::<Vec<_>>())
}

/// Files up to format version 3 list releases too, and keep the plain stop in a file of its own.
fn read_file(
    node: &Node,
    state_dir: &Path,
    file: &StateFile,
) -> Result<StopNumbers, StateFileError> {
    let held = file.read::<Vec<Stop>>()?.into_iter().flatten().filter(|stop| stop.stopped);
    let mut stops: StopNumbers = held.map(|stop| (stop.source, stop.number)).collect();
    let old_plain_file = StateFile::new(node, state_dir, PLAIN_TOPIC);
    if !matches!(old_plain_file.read::<String>(), Ok(None)) {
        stops.insert(PLAIN_SOURCE.into(), 0);
        write_file(file, &stops)?;
        old_plain_file.remove()?;
    }
    Ok(stops)
}
