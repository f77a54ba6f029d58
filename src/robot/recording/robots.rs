//! Finds the robots of a recording, and gives each robot's observer that robot's messages.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use itertools::Itertools;
use womper_core::protocol::{RobotHealth, Topic};

use super::message::{Content, Recorded};
use crate::driving::{ACTION_DRIVER_LINE, Input, Observation, SensorObserver, Settings};
use crate::geometry::Velocity;
use crate::localization::Localization;
use crate::sensors::{Frames, ImuMounting};

pub(super) const MOST_ROBOTS: usize = 64;
const LARGEST_SKEW: Duration = Duration::from_millis(500);
/// Odometry whose stamps go back this far shows that a simulation was reset.
const RESET: Duration = Duration::from_secs(2);
/// What goes with a robot's odometry.
const OF_A_ROBOT: [Content; 6] = [
    Content::Imu,
    Content::Scan,
    Content::BoardPose,
    Content::CorrectedPose,
    Content::Battery,
    Content::Velocity,
];
/// The limits of a robot that no driver describes.
const ANY_ROBOTS_SPEED: Velocity = Velocity { linear: 2.0, angular: 6.0 };

/// The settings of each recorded driver, by its namespace.
#[derive(Debug, Default)]
pub struct Drivers(BTreeMap<String, Settings>);

impl Drivers {
    pub fn hear(&mut self, health: &RobotHealth) -> anyhow::Result<()> {
        let namespace = health.node_namespace.trim_end_matches('/');
        let reads_sensors = health.parameters.iter().all(|line| line != ACTION_DRIVER_LINE);
        if reads_sensors && !self.0.contains_key(namespace) && self.0.len() < MOST_ROBOTS {
            self.0.insert(namespace.into(), Settings::from_lines(&health.parameters)?);
        }
        Ok(())
    }
}

#[derive(Default)]
pub(super) struct Robot {
    pub odometry_topic: String,
    /// Its name in `robot_state`, as far as the recording tells.
    pub name: String,
    /// The recording has its driver's settings.
    pub is_described: bool,
    pub observer: SensorObserver,
    imu_mounting: ImuMounting,
    base_frame: String,
    /// The latest stamp of its odometry or its IMU.
    latest_stamp: Duration,
    has_odometry: bool,
    has_board_pose: bool,
}

/// One robot for each topic of odometry.
#[derive(Default)]
pub struct Robots {
    pub(super) all: Vec<Robot>,
    /// For each topic: what it carries, and the robots that it is about.
    routes: HashMap<String, (Content, Vec<usize>)>,
    frames: Frames,
    /// The stamps are on a simulation's clock, and the recorder's times are not.
    pub(super) is_simulated: bool,
}

impl Robots {
    /// `checks_every_imu` uses an IMU even where the recorded driver did not.
    pub fn new(topics: &[(&str, Content)], drivers: &Drivers, checks_every_imu: bool) -> Self {
        let carrying = |content| topics.iter().filter(move |it| it.1 == content).map(|it| it.0);
        let odometry = carrying(Content::Odometry).take(MOST_ROBOTS).collect_vec();
        let is_fleet = odometry.len() > 1 && carrying(Content::Game(Topic::RobotState)).count() > 0;
        let mut routes: HashMap<String, (Content, Vec<usize>)> = HashMap::new();
        let mut all = Vec::new();
        for (index, &topic) in odometry.iter().enumerate() {
            // A sensor belongs to the odometry whose name has most in common with its own.
            let is_own = |sensor: &&str| {
                let shared = shared_parts(sensor, topic);
                odometry.iter().all(|other| shared_parts(sensor, other) <= shared)
                    && (!is_fleet || namespace(sensor) == namespace(topic))
            };
            let own = |content| {
                Some((carrying(content).filter(is_own).min_by_key(|it| it.len())?, content))
            };
            let own = OF_A_ROBOT.into_iter().filter_map(own).collect_vec();
            for &(name, content) in own.iter().chain([&(topic, Content::Odometry)]) {
                routes.entry(name.into()).or_insert((content, Vec::new())).1.push(index);
            }
            let has = |content| own.iter().any(|it| it.1 == content);
            let only_driver = drivers.0.values().exactly_one().ok().filter(|_| odometry.len() == 1);
            let described = drivers.0.get(namespace(topic)).or(only_driver);
            let assumed = || assumed_settings(topic, has(Content::BoardPose));
            let mut settings = described.cloned().unwrap_or_else(assumed);
            let ignores_imu = has(Content::Imu) && settings.localization == Localization::Odometry;
            if checks_every_imu && ignores_imu {
                settings.localization = Localization::Imu;
            }
            all.push(Robot {
                odometry_topic: topic.into(),
                name: settings.robot.clone(),
                is_described: described.is_some(),
                imu_mounting: ImuMounting::new(settings.imu_up),
                observer: SensorObserver::new(settings),
                ..Robot::default()
            });
        }
        let is_simulated = carrying(Content::Clock).count() > 0;
        Self { all, routes, frames: Frames::default(), is_simulated }
    }

    pub fn has_settings(&self) -> bool {
        self.all.iter().any(|robot| robot.is_described)
    }

    /// `time` is when the recorder got the message. Returns the robots whose odometry it is.
    pub(super) fn take(&mut self, topic: &str, time: Duration, recorded: &Recorded) -> &[usize] {
        if let Recorded::StaticTransforms(transforms) = recorded {
            transforms.iter().for_each(|transform| self.frames.add(transform));
        }
        let Some((content, robots)) = self.routes.get(topic) else { return &[] };
        let is_odometry = *content == Content::Odometry;
        let stamp = recorded.stamp();
        for &index in robots {
            let robot = &mut self.all[index];
            let is_reset = is_odometry && stamp + RESET < robot.latest_stamp;
            if is_reset || (is_odometry || *content == Content::Imu) && stamp > robot.latest_stamp {
                robot.latest_stamp = stamp;
            }
            let now = if self.is_simulated { robot.latest_stamp } else { time };
            // The recorder may get one topic of a fast simulation well before the others.
            let is_early = self.is_simulated && stamp > now + LARGEST_SKEW;
            if !is_early
                && let Some(observation) = robot.observation(*content, recorded, &self.frames)
            {
                robot.observer.observe(now, observation);
                robot.has_odometry |= is_odometry;
                robot.has_board_pose |= matches!(recorded, Recorded::Pose(_));
            }
        }
        if is_odometry { robots } else { &[] }
    }
}

impl Robot {
    /// A recorder finds each topic in its own time, so the robot may have set off before this.
    pub(super) fn are_sensors_recorded(&self) -> bool {
        self.has_odometry && (self.has_board_pose || self.observer.uses_anchor())
    }

    fn observation(
        &mut self,
        content: Content,
        recorded: &Recorded,
        frames: &Frames,
    ) -> Option<Observation> {
        Some(Observation::Sensor(match recorded {
            Recorded::Velocity(velocity) => return Some(Observation::Velocity(*velocity)),
            Recorded::Odometry(fix, frame) => {
                self.base_frame.clone_from(frame);
                Input::Odometry(*fix)
            }
            Recorded::Imu(sample, frame) => {
                Input::Imu(self.imu_mounting.read(sample, frames.pose(frame, &self.base_frame)))
            }
            Recorded::Scan(sweep) => Input::Scan(sweep.to_scan()?),
            Recorded::Pose(pose) if content == Content::BoardPose => Input::BoardPose(*pose),
            Recorded::Pose(pose) => Input::CorrectedPose(*pose),
            Recorded::Battery(_, percentage) => Input::Battery(*percentage),
            _ => return None,
        }))
    }
}

/// A robot is taken to be named for its namespace.
fn assumed_settings(odometry_topic: &str, has_poses: bool) -> Settings {
    let name = namespace(odometry_topic).rsplit('/').next().filter(|name| !name.is_empty());
    let usual = Settings::default();
    Settings {
        robot: name.map_or(usual.robot.clone(), String::from),
        localization: if has_poses { Localization::Camera } else { Localization::Odometry },
        max_linear_speed: ANY_ROBOTS_SPEED.linear,
        max_angular_speed: ANY_ROBOTS_SPEED.angular,
        ..usual
    }
}

fn namespace(topic: &str) -> &str {
    topic.rsplit_once('/').map_or("", |(namespace, _)| namespace)
}

fn shared_parts(a: &str, b: &str) -> usize {
    namespace(a).split('/').zip(namespace(b).split('/')).take_while(|(a, b)| a == b).count()
}
