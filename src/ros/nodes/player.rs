//! `player_node`: publishes a bag's inputs into a live graph, at their recorded pace.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::time::{Duration, Instant};

use anyhow::{Context, bail, ensure};
use indicatif::ProgressBar;
use r2r::rosgraph_msgs::msg::Clock;
use r2r::{PublisherUntyped, womper};
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;
use womper_core::protocol::Topic;
use womper_floor::bag::{Bag, BagTopic, Contents};

use crate::runtime::{CLOCK_TOPIC, Inbox, LATCHED, Next, Node, Outlet, RELIABLE, RosNode};

const USUAL_TOPICS: [&str; 3] = ["board", "percept", "result"];
const CLOCK_PERIOD: Duration = Duration::from_millis(25);
/// Time for DDS to introduce everyone before the first message, and to deliver the last.
const SETTLING: Duration = Duration::from_secs(1);
const ROBOT_CHECK_PERIOD: Duration = Duration::from_millis(100);
/// How many messages are read ahead.
const READ_AHEAD: usize = 32;
/// The reading thread cannot wake the node, so it looks this often while it waits for that.
const READ_POLL: Duration = Duration::from_millis(1);

#[derive(SmartDefault, Serialize, Deserialize)]
pub(super) struct Parameters {
    bag: PathBuf,
    /// Whose game to play, if the bag has several.
    bag_namespace: String,
    /// Relative names go from the bag's namespace to this node's.
    #[default(USUAL_TOPICS.map(String::from).into())]
    topics: Vec<String>,
    #[default(1.0)]
    rate: f64,
    #[default(true)]
    clock: bool,
    #[default(true)]
    wait_for_agent: bool,
    allow_robots: bool,
}

/// A recorded message that has yet to be published.
struct PendingMessage {
    topic: BagTopic,
    time: Duration,
    data: Vec<u8>,
}

pub(super) struct PlayerNode {
    parameters: Parameters,
    publishers: BTreeMap<BagTopic, PublisherUntyped>,
    read_ahead: Receiver<anyhow::Result<PendingMessage>>,
    next_message: Option<PendingMessage>,
    statuses: Inbox<womper::msg::Status>,
    /// For a bag with no `/clock` of its own.
    clock: Option<Outlet<Clock>>,
    /// When the next message may go out at the earliest, and the time in the bag then.
    anchor: Option<(Instant, Option<Duration>)>,
    finished: Option<Instant>,
    clock_due: Instant,
    robot_check_due: Instant,
}

impl RosNode for PlayerNode {
    const NAME: &str = "player_node";
    const ABOUT: &str = "Plays a bag's boards, percepts and results to a live agent, with /clock.";
    type Parameters = Parameters;

    fn start(node: &mut Node, parameters: Parameters) -> anyhow::Result<Self> {
        let Parameters { bag, rate, .. } = &parameters;
        ensure!(!bag.as_os_str().is_empty(), "set the parameter bag to a recording");
        ensure!((0.001..=1000.0).contains(rate), "bad parameter rate: {rate} is not 0.001 to 1000");
        let bag = Bag::open(bag)?;
        // Reading it through once finds any damage before a message goes out.
        let contents = bag.read(&ProgressBar::hidden(), |_| false, |_| Ok(()))?;
        bag.warnings.iter().chain(&contents.cut_off).for_each(|warning| node.log.warn(warning));

        let mut publishers = BTreeMap::new();
        let chosen = parameters.choose_topics(&contents)?;
        let needs_clock = parameters.clock && chosen.iter().all(|(_, name)| *name != CLOCK_TOPIC);
        for (topic, live_name) in chosen {
            let is_latched = topic.kind().is_some_and(Topic::is_latched);
            let qos = if is_latched { LATCHED } else { RELIABLE.keep_last(100) };
            let publisher = node.raw.create_publisher_untyped(live_name, &topic.type_name, qos);
            let publisher = publisher.with_context(|| format!("cannot play {}", topic.name))?;
            publishers.insert(topic.clone(), publisher);
        }
        if parameters.wait_for_agent {
            node.log.info("waiting for an agent's status");
        }
        Ok(Self {
            read_ahead: read_ahead(node, bag, publishers.keys().cloned().collect()),
            next_message: None,
            publishers,
            statuses: node.listen(Topic::Status.name())?,
            clock: needs_clock.then(|| node.advertise(CLOCK_TOPIC, RELIABLE)).transpose()?,
            parameters,
            anchor: None,
            finished: None,
            clock_due: Instant::now(),
            robot_check_due: Instant::now(),
        })
    }

    fn step(&mut self, node: &mut Node) -> anyhow::Result<Next> {
        let now = Instant::now();
        let heard_the_agent = std::iter::from_fn(|| self.statuses.take()).count() > 0;
        if self.anchor.is_none() && (heard_the_agent || !self.parameters.wait_for_agent) {
            self.anchor = Some((now + SETTLING, None));
        }
        if !self.parameters.allow_robots && now >= self.robot_check_due {
            self.robot_check_due = now + ROBOT_CHECK_PERIOD;
            refuse_robots(node)?;
        }
        if self.finished.is_some_and(|finished| now > finished + SETTLING) {
            node.log.info("played the whole bag");
            return Ok(Next::Exit(ExitCode::SUCCESS));
        }
        let wait = self.play_what_is_due(node, now)?;
        Ok(Next::Wait(wait.min(CLOCK_PERIOD)))
    }
}

impl PlayerNode {
    /// Publishes one message at most, and returns how long it is until the next.
    fn play_what_is_due(&mut self, node: &mut Node, now: Instant) -> anyhow::Result<Duration> {
        let Some((began, first_time)) = self.anchor.as_mut().filter(|(began, _)| now >= *began)
        else {
            return Ok(Duration::MAX);
        };
        let kept = self.next_message.take().map(Ok);
        let pending = match kept.map_or_else(|| self.read_ahead.try_recv(), Ok) {
            Ok(pending) => pending?,
            Err(TryRecvError::Empty) => return Ok(READ_POLL),
            Err(TryRecvError::Disconnected) => {
                self.finished.get_or_insert(now);
                return Ok(Duration::MAX);
            }
        };
        let bag_time =
            *first_time.get_or_insert(pending.time) + (now - *began).mul_f64(self.parameters.rate);
        if let Some(outlet) = self.clock.as_ref().filter(|_| now >= self.clock_due) {
            self.clock_due = now + CLOCK_PERIOD;
            node.publish(outlet, &Clock { clock: r2r::Clock::to_builtin_time(&bag_time) });
        }
        if pending.time > bag_time {
            let wait = (pending.time - bag_time).div_f64(self.parameters.rate);
            self.next_message = Some(pending);
            return Ok(wait);
        }
        let published = self.publishers[&pending.topic].publish_raw(&pending.data);
        published.with_context(|| format!("cannot play {}", pending.topic.name))?;
        Ok(Duration::ZERO)
    }
}

impl Parameters {
    /// The bag's topics to play, each with its name in the live graph.
    fn choose_topics<'a>(
        &'a self,
        bag: &'a Contents,
    ) -> anyhow::Result<Vec<(&'a BagTopic, &'a str)>> {
        let only = Some(self.bag_namespace.as_str()).filter(|namespace| !namespace.is_empty());
        let namespace = match bag.game_namespaces(only)?[..] {
            [namespace] => namespace,
            ref several => bail!("set the parameter bag_namespace to one of {several:?}"),
        };
        let mut chosen = Vec::new();
        for name in self.topics.iter().map(String::as_str).chain(self.clock.then_some(CLOCK_TOPIC))
        {
            ensure!(!name.contains('\0'), "bad parameter topics: a name has a NUL in it");
            let recorded =
                if name.starts_with('/') { name.into() } else { format!("{namespace}/{name}") };
            let find =
                |name: &str| bag.topics.iter().find(|(it, count)| it.name == name && *count > 0);
            // A simulation in a namespace keeps its clock there.
            let own_clock = find(&format!("{namespace}/clock")).filter(|_| name == CLOCK_TOPIC);
            // Older bags have the internal topics under other names.
            let kind =
                Topic::ALL.iter().find(|kind| [kind.name(), kind.base_name()].contains(&name));
            let names = kind.into_iter().flat_map(|kind| [kind.name(), kind.base_name()]);
            let mut of_game = names.filter_map(|name| find(&format!("{namespace}/{name}")));
            let found = own_clock.or_else(|| find(&recorded)).or_else(|| of_game.next());
            let is_usual = name == CLOCK_TOPIC || USUAL_TOPICS.contains(&name);
            ensure!(found.is_some() || is_usual, "bad parameter topics: the bag has no {recorded}");
            let Some((topic, _)) = found else { continue };
            let moves_robots =
                matches!(Topic::of_type(&topic.type_name), Some(Topic::Command | Topic::Stop))
                    || topic.type_name.starts_with("geometry_msgs/msg/Twist")
                    || ["emergency_stop", "stopped"].iter().any(|end| topic.name.ends_with(end));
            ensure!(
                self.allow_robots || !moves_robots,
                "{name} could move a robot: to play it, set the parameter allow_robots to true"
            );
            chosen.push((topic, kind.map_or(name, |kind| kind.name())));
        }
        Ok(chosen)
    }
}

/// Reads on another thread, and stops when the node does.
fn read_ahead(
    node: &Node,
    bag: Bag,
    topics: Vec<BagTopic>,
) -> Receiver<anyhow::Result<PendingMessage>> {
    let has_no_real_robot = node.has_no_real_robot;
    let (sender, read_ahead) = mpsc::sync_channel(READ_AHEAD);
    node.spawn(move || {
        let read = bag.read(
            &ProgressBar::hidden(),
            |topic| topics.contains(topic),
            |record| {
                let data = match record.topic.kind() {
                    Some(kind) if has_no_real_robot => record.as_simulated(kind)?,
                    Some(kind) => record.decode(kind).map(|_| record.data.into())?,
                    None => record.data.into(),
                };
                let pending =
                    PendingMessage { topic: record.topic.clone(), time: record.time, data };
                sender.send(Ok(pending)).ok().context("the node has stopped")
            },
        );
        read.err().map(|error| sender.send(Err(error)).is_ok())
    });
    read_ahead
}

/// Played percepts make a live agent give commands, and a live robot would follow them blind.
/// Whatever carries out commands also answers them, and is found by that.
fn refuse_robots(node: &Node) -> anyhow::Result<()> {
    let own_name = node.raw.fully_qualified_name()?;
    for kind in [Topic::Result, Topic::Percept] {
        let (topic, publishers) = (node.resolve(kind.name()), node.publishers(kind.name())?);
        ensure!(
            publishers.iter().all(|it| it.node == own_name),
            "another node publishes {topic}, so a robot may be listening: play in a namespace of \
             its own, or set the parameter allow_robots to true"
        );
    }
    Ok(())
}
