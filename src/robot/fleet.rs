//! A fleet file: the robots of one floor, which keep their names whatever board they play.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::{Context, bail, ensure};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use womper_core::games::files;
use womper_core::games::grid::{PoseInTiles, Size, Spot};
use womper_core::games::hotspot::{Colour, START_HEADING};

use super::vision::Tag;
use crate::yaml;

/// From the smallest world to the largest.
const FLOOR_SIDES: RangeInclusive<u8> = 2..=16;
/// One red, 15 green and 8 blue.
const MAX_ROBOTS: usize = 24;
/// Each robot gets a copy of the shared settings. All of a driver's parameters take under 2 KiB.
const MAX_SETTINGS_KIB: usize = 16;

/// What a robot's `topics` may rename.
const TOPICS: [&str; 8] = [
    "odom",
    "cmd_vel",
    "imu",
    "scan",
    "battery_state",
    "board_pose",
    "corrected_pose",
    "carry_out",
];

/// How a robot is told to move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DriverKind {
    #[default]
    CmdVel,
    /// It serves the action `carry_out`.
    Action,
}

#[derive(Debug, PartialEq)]
pub struct Fleet {
    pub robots: Vec<FleetRobot>,
    /// In tiles, without the parking ring.
    pub floor: Size,
}

#[derive(Clone, Debug, PartialEq)]
pub struct FleetRobot {
    pub name: String,
    pub colour: Colour,
    /// The namespace of the base's topics: relative to the game's namespace, or absolute.
    pub namespace: String,
    pub tag: Tag,
    /// Where the robot is put down, facing north, when no camera locates it.
    pub home: Spot,
    /// The robot's driver and watchdog run on the robot's own computer.
    pub own_computer: bool,
    /// `None` leaves it to the launch.
    pub driver: Option<DriverKind>,
    /// The robot's own name for each topic that has one: in its namespace, or absolute.
    pub topics: BTreeMap<String, String>,
    /// The driver's parameters: the file's shared settings, overridden by the robot's own.
    pub settings: Map<String, Value>,
}

impl FleetRobot {
    pub fn home_pose(&self) -> PoseInTiles {
        self.home.facing(START_HEADING.yaw())
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FleetFile {
    settings: Option<Map<String, Value>>,
    floor: Option<[u8; 2]>,
    robots: Vec<RobotEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RobotEntry {
    name: String,
    #[serde(alias = "color")]
    colour: String,
    namespace: Option<String>,
    tag: Option<u16>,
    home: Option<[i8; 2]>,
    #[serde(default)]
    own_computer: bool,
    driver: Option<DriverKind>,
    topics: Option<BTreeMap<String, String>>,
    settings: Option<Map<String, Value>>,
}

impl Fleet {
    pub fn read(path: &Path) -> anyhow::Result<Self> {
        Self::parse(&files::read_text(path)?).with_context(|| path.display().to_string())
    }

    pub fn count(&self, colour: Colour) -> u32 {
        self.robots.iter().filter(|robot| robot.colour == colour).count() as u32
    }

    fn parse(text: &str) -> anyhow::Result<Self> {
        let FleetFile { settings, floor, robots: entries } =
            yaml::read(text).context("not a fleet such as `robots: [{name: ada, colour: red}]`")?;
        ensure!(entries.len() <= MAX_ROBOTS, "there are tags for only {MAX_ROBOTS} robots");
        let settings = settings.unwrap_or_default();
        let floor = floor.map_or(Size::STANDARD, |[width, height]| Size::new(width, height));
        ensure!(
            FLOOR_SIDES.contains(&floor.width) && FLOOR_SIDES.contains(&floor.height),
            "floor is {floor}, but each side must have from {} to {} tiles",
            FLOOR_SIDES.start(),
            FLOOR_SIDES.end()
        );
        let is_taken =
            |spot: &Spot| entries.iter().any(|entry| entry.home == Some([spot.x, spot.y]));
        let mut free_homes = Spot::around(floor).filter(|spot| !is_taken(spot));
        let mut fleet = Self { robots: Vec::new(), floor };
        for entry in &entries {
            let robot = fleet.robot_of(entry, &settings, &mut free_homes);
            fleet.robots.push(robot.with_context(|| format!("the robot {:?}", entry.name))?);
        }
        ensure!(
            fleet.count(Colour::Red) == 1,
            "a fleet has one red robot, and this has {}",
            fleet.count(Colour::Red)
        );
        for [first, second] in fleet.robots.iter().array_combinations() {
            let shared = [
                ("name", first.name == second.name),
                ("namespace", first.namespace == second.namespace),
                ("tag", first.tag == second.tag),
                ("home", first.home == second.home),
            ];
            // One robot would get the other's velocities.
            let is_shared = |(usual, own): (&String, &String)| {
                own.starts_with('/') && second.topics.get(usual) == Some(own)
            };
            let shared = shared.into_iter().chain([("topic", first.topics.iter().any(is_shared))]);
            if let Some((what, _)) = shared.into_iter().find(|(_, is_same)| *is_same) {
                bail!("{} and {} have the same {what}", first.name, second.name);
            }
        }
        Ok(fleet)
    }

    fn robot_of(
        &self,
        entry: &RobotEntry,
        shared: &Map<String, Value>,
        free_homes: &mut impl Iterator<Item = Spot>,
    ) -> anyhow::Result<FleetRobot> {
        ensure!(
            is_ros_name(&entry.name),
            "a name has letters, digits and _, and starts with a letter"
        );
        let namespace = entry.namespace.as_ref().unwrap_or(&entry.name).trim_end_matches('/');
        ensure!(is_ros_path(namespace), "{namespace:?} is not a ROS namespace");
        let topics = entry.topics.clone().unwrap_or_default();
        for (usual, own) in &topics {
            ensure!(TOPICS.contains(&&**usual), "{usual:?} is none of {}", TOPICS.join(", "));
            ensure!(is_ros_path(own), "{own:?} is not a ROS topic's name");
        }

        let mut colours = [Colour::Red, Colour::Green, Colour::Blue].into_iter();
        let colour = colours.find(|colour| colour.to_string().eq_ignore_ascii_case(&entry.colour));
        let colour =
            colour.with_context(|| format!("{:?} is not red, green or blue", entry.colour))?;
        let usual_name = colour.robot_name(self.count(colour) + 1);
        let tag = entry.tag.map(Tag).or(Tag::of_robot(&usual_name));
        let tag = tag.with_context(|| format!("there are no more tags for {colour} robots"))?;
        ensure!(
            tag.kind() == Some(super::vision::TagKind::Robot(colour)),
            "tag {} is not for a {colour} robot: red has 10, green 11 to 25, and blue 30 to 37",
            tag.0
        );

        let home = entry.home.map(|[x, y]| Spot { x, y }).or_else(|| free_homes.next());
        let home = home.context("no place beside the board is left for it: give it a home")?;
        ensure!(
            home.is_on(self.floor) || Spot::around(self.floor).contains(&home),
            "its home {home} is neither on the {} floor nor along one of its sides",
            self.floor
        );
        let mut settings = shared.clone();
        settings.extend(entry.settings.clone().unwrap_or_default());
        ensure!(
            serde_json::to_string(&settings)?.len() <= MAX_SETTINGS_KIB << 10,
            "its settings are over the limit of {MAX_SETTINGS_KIB} KiB"
        );
        Ok(FleetRobot {
            name: entry.name.clone(),
            colour,
            namespace: namespace.into(),
            tag,
            home,
            own_computer: entry.own_computer,
            driver: entry.driver,
            topics,
            settings,
        })
    }
}

fn is_ros_path(path: &str) -> bool {
    path.strip_prefix('/').unwrap_or(path).split('/').all(is_ros_name)
}

fn is_ros_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_left_out_follows_from_the_name_and_the_colour() {
        let fleet = Fleet::parse(
            "settings: {max_linear_speed: 0.1, smooth: true}
robots:
  - {name: ada, colour: red, home: [0, -1]}
  - {name: bo, color: Green, namespace: /tb3_1, settings: {max_linear_speed: 0.2}}
  - name: cy
    colour: green
    settings:",
        );

        let [ada, bo, cy] = &fleet.unwrap().robots[..] else { panic!("three robots") };
        assert_eq!([ada.tag, bo.tag, cy.tag], [10, 11, 12].map(Tag));
        assert_eq!([&ada.namespace, &bo.namespace], ["ada", "/tb3_1"]);
        assert_eq!([bo.home, cy.home], [1, 2].map(|x| Spot { x, y: -1 }));
        assert_eq!(
            Value::from(bo.settings.clone()),
            serde_json::json!({"max_linear_speed": 0.2, "smooth": true})
        );
    }

    #[test]
    fn the_floor_decides_where_homes_may_be() {
        let parse = |floor| {
            Fleet::parse(&format!("{floor}robots: [{{name: a, colour: red, home: [5, 2]}}]"))
        };

        assert_eq!(parse("floor: [5, 3]\n").unwrap().floor, Size::new(5, 3));
        assert!(format!("{:#}", parse("").unwrap_err()).contains("the 4x4 floor"));
        assert!(parse("floor: [5, 17]\n").unwrap_err().to_string().contains("from 2 to 16"));
    }

    #[test]
    fn a_mistake_is_named() {
        for (second, words) in [
            ("{name: a, colour: green}", "a and a have the same name"),
            ("{name: b, colour: red}", "one red robot"),
            ("{name: b, colour: teal}", "not red, green or blue"),
            ("{name: b, colour: blue, tag: 11}", "tag 11 is not for a blue robot"),
            ("{name: b, colour: blue, namespace: a}", "same namespace"),
            ("{name: b, colour: blue, home: [-1, -1]}", "its home (-1,-1)"),
            ("{name: 'b c', colour: blue}", "starts with a letter"),
            ("{name: b, colour: blue, topics: {odometry: odom}}", "is none of odom, cmd_vel"),
            ("{name: b, colour: blue, topics: {odom: a b}}", "not a ROS topic's name"),
            (
                "{name: b, colour: blue, topics: {imu: /i}}, {name: c, colour: green, topics: {imu: /i}}",
                "b and c have the same topic",
            ),
            ("{name: b, colour: blue, speed: 2}", "unknown field `speed`"),
            ("{name: b, colour: blue, settings: {smooth: true, smooth: false}}", "key `smooth`"),
            (&format!("{{name: b, colour: blue, settings: {{a: {:x<20000}}}}}", ""), "16 KiB"),
            (&["{name: b, colour: red, home: [0, 0]}"; 24].join(","), "only 24 robots"),
        ] {
            let error =
                Fleet::parse(&format!("robots: [{{name: a, colour: red}}, {second}]")).unwrap_err();
            assert!(format!("{error:#}").contains(words), "{error:#}");
        }
    }
}
