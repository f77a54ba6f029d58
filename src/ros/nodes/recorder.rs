//! `recorder_node`: writes its namespace's game, and the robots in it, to a rosbag2 folder.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

use anyhow::ensure;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use womper_core::protocol::{Topic, WUMPUS_ROBOT};
use womper_floor::bag::{BagTopic, Channel, Qos, Writer};

use crate::cmd_vel_listeners;
use crate::game_parameters::read_fleet;
use crate::observers::Observer;
use crate::runtime::{CLOCK_TOPIC, Inbox, NEWEST, Next, Node, Ready, RosMessage, RosNode};

/// A kill loses no more than this. It is also how soon a new robot's topics are noticed.
const FLUSH_PERIOD: Duration = Duration::from_millis(400);
/// At the end, messages that are still on their way get this long to come.
const LAST_CALL: Duration = Duration::from_millis(200);
/// After that, what is left of a burst gets this long to be written.
const LONGEST_DRAIN: Duration = Duration::from_secs(4);
/// How many messages of one topic may wait to be written.
const BACKLOG: usize = 20_000;
/// Recorded once for each robot.
const ROBOT_TOPICS: [&str; 9] = [
    "odom",
    "cmd_vel",
    "corrected_pose",
    "board_pose",
    "imu",
    "scan",
    "battery_state",
    "tf",
    "tf_static",
];
/// Recorded whoever publishes them.
const SHARED_TOPICS: [&str; 4] = ["/rosout", "/diagnostics", "/tf", "/tf_static"];
/// With `pictures`. Both show a Wumpus world's cards.
const CAMERA_TOPICS: [&str; 2] = ["image/compressed", "floor_view"];
/// Pictures are large, so fewer of them may wait.
const PICTURE_BACKLOG: usize = 50;

/// An [`Inbox`] of any type.
trait Tap {
    /// The next message, as CDR.
    fn take(&mut self) -> Option<r2r::Result<Vec<u8>>>;
    fn unbroken_run(&self) -> usize;
}

impl<T: RosMessage> Tap for Inbox<T> {
    fn take(&mut self) -> Option<r2r::Result<Vec<u8>>> {
        Inbox::take(self).map(|message| message.to_serialized_bytes())
    }

    fn unbroken_run(&self) -> usize {
        Inbox::unbroken_run(self)
    }
}

/// For sensors, whose NaN would make an [`Inbox`] take each copy of a message for a new one.
/// Also for velocities, whose subscriptions a driver counts.
impl<T: RosMessage> Tap for Ready<T> {
    fn take(&mut self) -> Option<r2r::Result<Vec<u8>>> {
        Ready::take(self).map(|message| message.to_serialized_bytes())
    }

    fn unbroken_run(&self) -> usize {
        0
    }
}

fn by_any_qos<T: RosMessage>(node: &mut Node, topic: &str) -> anyhow::Result<Box<dyn Tap>> {
    Ok(Box::new(node.listen_with_depth::<T>(topic, BACKLOG)?))
}

fn as_sensor<T: RosMessage>(node: &mut Node, topic: &str) -> anyhow::Result<Box<dyn Tap>> {
    Ok(Box::new(node.subscribe::<T>(topic, NEWEST.keep_last(BACKLOG))?))
}

fn as_picture<T: RosMessage>(node: &mut Node, topic: &str) -> anyhow::Result<Box<dyn Tap>> {
    Ok(Box::new(node.listen_with_depth::<T>(topic, PICTURE_BACKLOG)?))
}

macro_rules! recordable {
    ($($subscribe:ident: $($package:ident::$name:ident),+;)+) => {
        /// `None` for a type whose definition the bag could not hold.
        fn tap(node: &mut Node, topic: &str, type_name: &str) -> anyhow::Result<Option<Box<dyn Tap>>> {
            $($(if type_name == concat!(stringify!($package), "/msg/", stringify!($name)) {
                return $subscribe::<r2r::$package::msg::$name>(node, topic).map(Some);
            })+)+
            Ok(None)
        }
    };
}

recordable! {
    by_any_qos:
        womper::Board, womper::Percept, womper::CommandResult, womper::Command, womper::Status,
        womper::Plan, womper::Belief, womper::Control, womper::Activity, womper::RobotState,
        womper::Verdict, womper::AgentSettings, womper::GameSetup, womper::Itinerary,
        womper::FloorState, womper::Stop, womper::RobotHealth, womper::FloorView,
        std_msgs::Bool, rosgraph_msgs::Clock, nav_msgs::Odometry, tf2_msgs::TFMessage,
        geometry_msgs::PoseStamped, geometry_msgs::PoseWithCovarianceStamped,
        rcl_interfaces::Log,
        diagnostic_msgs::DiagnosticArray, visualization_msgs::MarkerArray, nav_msgs::Path;
    as_sensor:
        sensor_msgs::Imu, sensor_msgs::LaserScan, sensor_msgs::BatteryState,
        geometry_msgs::Twist, geometry_msgs::TwistStamped;
    as_picture: sensor_msgs::CompressedImage;
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Parameters {
    /// The folder to make.
    bag: PathBuf,
    pictures: bool,
    /// Further topics, such as odometry outside the namespace.
    topics: Vec<String>,
    fleet: PathBuf,
}

struct Track {
    topic: BagTopic,
    tap: Box<dyn Tap>,
    /// Made with the first message, when the publisher's QoS is known.
    channel: Option<Channel>,
    may_have_overflowed: bool,
}

impl Track {
    fn new(topic: BagTopic, tap: Box<dyn Tap>) -> Self {
        Self { topic, tap, channel: None, may_have_overflowed: false }
    }
}

pub(super) struct RecorderNode {
    parameters: Parameters,
    /// `None` once it has failed or finished.
    writer: Option<Writer>,
    tracks: Vec<Track>,
    /// The topics that are recorded, or cannot be.
    settled: BTreeSet<String>,
    /// The full name that a fleet's robot has for a topic, by the usual name that it is recorded under.
    renamed: BTreeMap<String, String>,
    observer: Observer,
    /// With a final slash.
    namespace: String,
    /// Times are the wall clock's at the start plus a steady clock's since, so they never go back.
    began: (Duration, Instant),
    flush_due: Instant,
}

impl RosNode for RecorderNode {
    const NAME: &str = "recorder_node";
    const ABOUT: &str = "Records a game and its robots as a rosbag2 folder.";
    type Parameters = Parameters;

    fn start(node: &mut Node, parameters: Parameters) -> anyhow::Result<Self> {
        ensure!(!parameters.bag.as_os_str().is_empty(), "set the parameter bag to a new folder");
        let namespace = format!("{}/", node.raw.namespace()?.trim_end_matches('/'));
        let game = Topic::ALL.iter().map(|kind| (kind.name(), kind.type_name()));
        // A simulation in a namespace keeps its clock there.
        let clocks = [CLOCK_TOPIC, "clock"].into_iter().unique_by(|name| node.resolve(name));
        let clocks = clocks.map(|name| (name, "rosgraph_msgs/msg/Clock")).collect_vec();
        let others = clocks.into_iter().chain([
            ("emergency_stop", "std_msgs/msg/Bool"),
            ("markers", "visualization_msgs/msg/MarkerArray"),
            ("path", "nav_msgs/msg/Path"),
        ]);
        let mut renamed = BTreeMap::new();
        for robot in read_fleet(&parameters.fleet)?.into_iter().flat_map(|fleet| fleet.robots) {
            let place = absolute(&namespace, &robot.namespace) + "/";
            let full = |name: &String| absolute(&place, name);
            renamed.extend(robot.topics.iter().map(|(usual, own)| (full(usual), full(own))));
        }
        let mut tracks = Vec::new();
        for (name, type_name) in game.chain(others) {
            // A topic that is remapped is still recorded under its usual name.
            let topic = BagTopic { name: absolute(&namespace, name), type_name: type_name.into() };
            tracks.extend(tap(node, name, type_name)?.map(|tap| Track::new(topic, tap)));
        }
        let writer = Writer::create(&parameters.bag)?;
        node.log.info(format_args!("recording to {}", parameters.bag.display()));
        Ok(Self {
            parameters,
            writer: Some(writer),
            settled: tracks.iter().map(|track| track.topic.name.clone()).collect(),
            tracks,
            renamed,
            observer: Observer::new(node)?,
            namespace,
            began: (SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default(), Instant::now()),
            flush_due: Instant::now(),
        })
    }

    fn step(&mut self, node: &mut Node) -> anyhow::Result<Next> {
        let Some(mut writer) = self.writer.take() else { return Ok(Next::POLL) };
        self.write_news(node, &mut writer)?;
        if Instant::now() >= self.flush_due {
            self.flush_due = Instant::now() + FLUSH_PERIOD;
            writer.flush()?;
            self.find_topics(node)?;
            if has_agent_without_status(node)? {
                self.observer.heard_the_agent(node)?;
            }
        }
        self.writer = Some(writer);
        Ok(Next::Wait(self.flush_due.saturating_duration_since(Instant::now())))
    }

    fn finish(mut self, node: &mut Node) -> anyhow::Result<()> {
        let Some(mut writer) = self.writer.take() else { return Ok(()) };
        let began = Instant::now();
        loop {
            node.raw.spin_once(LAST_CALL.saturating_sub(began.elapsed()));
            if !self.write_news(node, &mut writer)? && began.elapsed() >= LAST_CALL {
                break;
            }
            if began.elapsed() >= LAST_CALL + LONGEST_DRAIN {
                node.log.warn("messages are still coming: the bag ends without them");
                break;
            }
        }
        writer.finish()?;
        node.log.info(format_args!("wrote {}", self.parameters.bag.display()));
        Ok(())
    }
}

impl RecorderNode {
    /// Returns whether more may be waiting.
    fn write_news(&mut self, node: &mut Node, writer: &mut Writer) -> anyhow::Result<bool> {
        for track in &mut self.tracks {
            while let Some(data) = track.tap.take() {
                let channel = match track.channel {
                    Some(channel) => channel,
                    None => writer.add_topic(track.topic.clone(), &offers(node, &track.topic))?,
                };
                track.channel = Some(channel);
                writer.write(channel, self.began.0 + self.began.1.elapsed(), &data?)?;
                if track.topic.kind() == Some(Topic::Status) {
                    self.observer.heard_the_agent(node)?;
                }
            }
            // DDS drops the oldest of a full queue unseen. A run this long is the only sign.
            if !track.may_have_overflowed && track.tap.unbroken_run() >= BACKLOG {
                track.may_have_overflowed = true;
                node.log.warn(format_args!(
                    "{} comes faster than it can be written: the bag may lack some of it",
                    track.topic.name
                ));
            }
        }
        Ok(self.tracks.iter().any(|track| track.tap.unbroken_run() > 0))
    }

    /// Subscribes to the topics whose type only their publisher can tell.
    fn find_topics(&mut self, node: &mut Node) -> anyhow::Result<()> {
        for name in self.wanted_topics(node)? {
            if self.settled.contains(&name) {
                continue;
            }
            let heard = self.renamed.get(&name).unwrap_or(&name).clone();
            let publishers = node.publishers(&heard)?;
            let Some(publisher) = publishers.into_iter().next() else { continue };
            self.settled.insert(name.clone());
            let topic = BagTopic { name, type_name: publisher.type_name };
            cmd_vel_listeners::announce(node, &heard, &topic.type_name)?;
            match tap(node, &heard, &topic.type_name)? {
                Some(tap) => self.tracks.push(Track::new(topic, tap)),
                None => node.log.warn(format_args!(
                    "cannot record {}, of type {}: use ros2 bag record for it",
                    topic.name, topic.type_name
                )),
            }
        }
        Ok(())
    }

    /// r2r's list of all topics reads out of bounds when one has two types. So this looks where a
    /// robot can be: under its name in the game, and beside whatever answers commands.
    fn wanted_topics(&self, node: &Node) -> anyhow::Result<BTreeSet<String>> {
        let drivers = node.publishers("result")?;
        let beside_drivers = drivers.into_iter().map(|driver| driver.namespace);
        let fleet = (1..16).flat_map(|n| [format!("green_{n}"), format!("blue_{n}")]);
        let names = ["", "red", WUMPUS_ROBOT].map(String::from).into_iter().chain(fleet);
        let places = names.map(|name| absolute(&self.namespace, &name)).chain(beside_drivers);
        let of_robots = places.flat_map(|place| {
            ROBOT_TOPICS.map(|topic| format!("{}/{topic}", place.trim_end_matches('/')))
        });
        let camera = CAMERA_TOPICS.into_iter().filter(|_| self.parameters.pictures);
        let given = self.parameters.topics.iter().map(String::as_str);
        let given =
            given.chain(SHARED_TOPICS).chain(camera).map(|name| absolute(&self.namespace, name));
        Ok(of_robots.chain(given).map(|name| node.resolve(&name)).collect())
    }
}

/// Somebody's own agent may publish commands and nothing else.
fn has_agent_without_status(node: &Node) -> anyhow::Result<bool> {
    Ok(!node.publishers("command")?.is_empty() && node.publishers("status")?.is_empty())
}

fn absolute(namespace: &str, name: &str) -> String {
    if name.starts_with('/') { name.into() } else { format!("{namespace}{name}") }
}

/// The QoS of each of a topic's publishers, or the usual one if none can be found by that name.
fn offers(node: &Node, topic: &BagTopic) -> Vec<Qos> {
    let publishers = node.publishers(&topic.name).unwrap_or_default();
    if publishers.is_empty() {
        return vec![topic.kind().map_or(Qos { reliable: true, latched: false }, Qos::of)];
    }
    publishers.iter().map(|it| Qos { reliable: it.is_reliable, latched: it.is_latched }).collect()
}
