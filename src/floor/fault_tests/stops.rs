//! The emergency stops of one simulation: their sources, and every node's table.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use womper_core::protocol::Stop;
use womper_robot::stops::*;

use super::network::{NetworkFaults, Receiver};

/// How often a person looks whether a release was taken, and sends it again if not.
const WAIT_FOR_RELEASE: Duration = Duration::from_secs(5);
const IDLE_BUTTON_PERIOD_MILLIS: u32 = 200;
const PAGE: &str = "page";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Source {
    Plain,
    Page,
    NumberedButton,
    /// The manual's two lines, which have no number.
    Terminal,
}

impl Source {
    fn name(self) -> &'static str {
        [PLAIN_SOURCE, PAGE, "button", "terminal"][self as usize]
    }
}

/// A node that keeps a table of stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Keeper {
    Agent,
    Page,
    Driver(usize),
    Watchdog(usize),
}

impl Keeper {
    /// The computer whose file it uses. The page has no file.
    fn computer(self) -> Option<Receiver> {
        match self {
            Self::Agent => Some(Receiver::Agent),
            Self::Page => None,
            Self::Driver(robot) | Self::Watchdog(robot) => Some(Receiver::Robot(robot)),
        }
    }
}

/// One publisher's way to one subscription. It keeps its messages in order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Link {
    Source(StopTopic, Subscription),
    Reports(u64),
}

struct InFlight {
    sent: Duration,
    due: Duration,
    input: StopInput,
}

struct Process {
    id: u64,
    started: Duration,
    table: StopTable,
    links: BTreeMap<Link, VecDeque<InFlight>>,
    latched_report: Option<StopInput>,
}

pub(super) struct Stops {
    /// A button that nobody presses keeps publishing `false` on `emergency_stop`.
    pub has_idle_button: bool,
    pub repeated_releases: u64,
    processes: BTreeMap<Keeper, Process>,
    files: BTreeMap<Receiver, StopNumbers>,
    page: PageStop,
    /// When each stop that a person has not released was pressed.
    pressed: BTreeMap<Source, Duration>,
    released: BTreeMap<Source, Duration>,
    /// When each of the pressed stops first reached a computer.
    heard: BTreeMap<(Receiver, Source), Duration>,
    /// For the ids of processes, and the numbered button.
    counter: u64,
    unsent: Vec<(StopTopic, Stop)>,
}

impl Stops {
    pub fn new() -> Self {
        Self {
            has_idle_button: false,
            repeated_releases: 0,
            processes: BTreeMap::new(),
            files: BTreeMap::new(),
            page: PageStop::new(PAGE.into()),
            pressed: BTreeMap::new(),
            released: BTreeMap::new(),
            heard: BTreeMap::new(),
            counter: 0,
            unsent: Vec::new(),
        }
    }

    pub fn is_stopped(&self, keeper: Keeper) -> bool {
        self.processes.get(&keeper).is_some_and(|process| process.table.is_stopped())
    }

    pub fn is_any_stopped(&self) -> bool {
        self.processes.values().any(|process| process.table.is_stopped())
    }

    /// Since when this computer has known of a stop that nobody has released.
    pub fn heard_since(&self, computer: Receiver) -> Option<Duration> {
        let own = self.heard.iter().filter(|((hearer, _), _)| *hearer == computer);
        own.map(|(_, &heard)| heard).min()
    }

    /// A stop that only this file kept is gone, and no node is to blame.
    pub fn lose_file(&mut self, computer: Receiver) {
        self.files.remove(&computer);
        self.heard.retain(|&(hearer, _), _| hearer != computer);
    }

    /// A person presses or releases a stop.
    pub fn set(&mut self, now: Duration, source: Source, stopped: bool) {
        self.heard.retain(|&(_, heard), _| heard != source);
        if stopped {
            self.pressed.insert(source, now);
            self.released.remove(&source);
        } else {
            self.pressed.remove(&source);
            self.released.insert(source, now);
        }
        self.counter += 1;
        let number = if source == Source::NumberedButton { self.counter } else { 0 };
        let mut message = Some(Stop { source: source.name().into(), number, stopped });
        if source == Source::Page {
            let Process { table, started, .. } = self.processes.get_mut(&Keeper::Page).unwrap();
            let shown = table.held().get(PAGE).map_or(0, |stop| stop.serial);
            message = match stopped {
                true => Some(self.page.stop(now - *started, table)),
                false => self.page.release(table, PAGE, shown).ok(),
            };
        }
        let topic = if source == Source::Plain { StopTopic::Plain } else { StopTopic::Named };
        self.unsent.extend(message.map(|message| (topic, message)));
    }

    /// Starts or ends a node's table along with the node.
    pub fn set_running(&mut self, now: Duration, keeper: Keeper, is_running: bool) {
        if !is_running {
            self.processes.remove(&keeper);
        } else if !self.processes.contains_key(&keeper) {
            self.counter += 1;
            let mut process = Process {
                id: self.counter,
                started: now,
                table: StopTable::default(),
                links: BTreeMap::new(),
                latched_report: None,
            };
            let file = keeper.computer().and_then(|computer| self.files.get(&computer));
            let restore = StopInput::Restore(file.cloned().unwrap_or_default());
            process.table.handle_input(Duration::ZERO, restore);
            for other in self.processes.values() {
                let latched = other.latched_report.clone();
                let link = process.links.entry(Link::Reports(other.id)).or_default();
                link.extend(latched.map(|input| InFlight { sent: now, due: now, input }));
            }
            self.processes.insert(keeper, process);
        }
    }

    pub fn step(&mut self, now: Duration, faults: NetworkFaults, random: &mut ChaCha8Rng) {
        self.release_again(now);
        if self.has_idle_button && now.subsec_millis().is_multiple_of(IDLE_BUTTON_PERIOD_MILLIS) {
            self.unsent
                .push((StopTopic::Plain, Stop { source: PLAIN_SOURCE.into(), ..Stop::default() }));
        }
        for (topic, stop) in std::mem::take(&mut self.unsent) {
            for subscription in [Subscription::BestEffort, Subscription::Reliable] {
                let publishers = Publishers { volatile: 1, ..Publishers::default() };
                let input =
                    StopInput::Heard(stop.clone(), Delivery { topic, subscription, publishers });
                for process in self.processes.values_mut() {
                    process.send(
                        now,
                        Link::Source(topic, subscription),
                        &input,
                        Some(faults),
                        random,
                    );
                }
            }
        }
        let mut reports = Vec::new();
        for (&keeper, process) in &mut self.processes {
            for link in process.links.values_mut() {
                while let Some(InFlight { sent, input, .. }) = link.pop_front_if(|it| it.due <= now)
                {
                    if let (StopInput::Heard(stop, _), Some(computer)) = (&input, keeper.computer())
                        && let Some((&source, _)) = (self.pressed.iter()).find(|&(it, &at)| {
                            stop.stopped && it.name() == stop.source && at == sent
                        })
                    {
                        self.heard.entry((computer, source)).or_insert(now);
                    }
                    process.table.handle_input(now - process.started, input);
                }
            }
            process.table.handle_input(now - process.started, StopInput::Tick);
            while let Some(output) = process.table.poll_output() {
                match output {
                    StopOutput::Save(stops) => {
                        self.files.extend(keeper.computer().zip(Some(stops)))
                    }
                    StopOutput::Report(stops) => {
                        let report = StopInput::Report { node_id: process.id, stops };
                        process.latched_report = Some(report.clone());
                        reports.push((keeper, process.id, report));
                    }
                }
            }
        }
        for (sender, id, report) in reports {
            for (keeper, process) in self.processes.iter_mut().filter(|(it, _)| **it != sender) {
                let faults = (keeper.computer() != sender.computer()).then_some(faults);
                process.send(now, Link::Reports(id), &report, faults, random);
            }
        }
    }

    fn release_again(&mut self, now: Duration) {
        let is_held = |source: Source| {
            self.processes.values().any(|process| process.table.held().contains_key(source.name()))
        };
        let mut released = self.released.iter();
        if let Some((&source, _)) =
            released.find(|&(&source, &at)| now >= at + WAIT_FOR_RELEASE && is_held(source))
        {
            self.repeated_releases += 1;
            self.set(now, source, false);
        }
    }
}

impl Process {
    /// Every link can be slow, as where best effort goes over TCP. A lost message is sent again
    /// within 3 s, except by best effort. `faults` is `None` within one computer.
    fn send(
        &mut self,
        now: Duration,
        link: Link,
        input: &StopInput,
        faults: Option<NetworkFaults>,
        random: &mut ChaCha8Rng,
    ) {
        let mut delay = faults.map_or(0.0, |faults| random.random_range(0.0..faults.longest_delay));
        if faults.is_some_and(|faults| random.random_bool(faults.loss)) {
            if matches!(link, Link::Source(_, Subscription::BestEffort)) {
                return;
            }
            delay += random.random_range(0.1..3.0);
        }
        let due = now + Duration::from_secs_f64(delay);
        let message = InFlight { sent: now, due, input: input.clone() };
        self.links.entry(link).or_default().push_back(message);
    }
}
