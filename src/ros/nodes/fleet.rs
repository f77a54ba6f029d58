//! `fleet_node`: starts a driver for each real robot of a fleet file, a watchdog for each base, and
//! `camera_node` if they need it.

use std::path::PathBuf;

use anyhow::{bail, ensure};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use womper_robot::fleet::{DriverKind, Fleet, FleetRobot};

use super::driver::{ActionDriverNode, DriverNode, settings_for};
use crate::children::{Assignments, Children, Launch, Siblings, assign};
use crate::runtime::{Next, Node, RosNode};

/// The settings of a driver that its watchdog must share.
const WATCHDOG_SETTINGS: [&str; 3] = ["stamped_cmd_vel", "base_frame", "state_dir"];

/// All but the first three are passed on, and an empty one is left to the other nodes' own parameters.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Parameters {
    fleet: PathBuf,
    /// On a robot's own computer: that robot. Otherwise every robot that has no such computer.
    only_robot: String,
    /// For the robots that the fleet file gives none.
    driver: DriverKind,
    params_file: String,
    localization: String,
    smooth: String,
    default_smooth: bool,
    tile_size: String,
    /// These two have names of their own, so that a parameter file can give each driver another.
    drivers_map_frame: String,
    drivers_board_origin: String,
    tag_height: String,
    /// The topic of the camera's pictures, and the name of each robot's scans.
    image: String,
    scan: String,
    obstacle_stop: String,
    /// The others' `use_sim_time`. This node has no use for a clock itself.
    simulate_time: String,
}

pub(super) struct FleetNode(Children);

impl RosNode for FleetNode {
    const NAME: &str = "fleet_node";
    const ABOUT: &str = "Starts a driver and a watchdog for each real robot of a fleet file.";
    type Parameters = Parameters;

    fn start(node: &mut Node, parameters: Parameters) -> anyhow::Result<Self> {
        ensure!(!parameters.fleet.as_os_str().is_empty(), "give the parameter fleet: a fleet file");
        let mut fleet = Fleet::read(&parameters.fleet)?;
        let shared = given(&[
            ("localization", &parameters.localization),
            ("smooth", &parameters.smooth),
            ("tile_size", &parameters.tile_size),
            ("obstacle_stop", &parameters.obstacle_stop),
            ("map_frame", &parameters.drivers_map_frame),
            ("board_origin", &parameters.drivers_board_origin),
        ]);
        for robot in &mut fleet.robots {
            robot.settings = shared.clone().into_iter().chain(robot.settings.clone()).collect();
        }
        let tile_size = |robot: &FleetRobot| robot.settings.get("tile_size").cloned();
        ensure!(
            fleet.robots.iter().map(tile_size).all_equal(),
            "the robots share one board, so they need the same tile_size"
        );

        let siblings = Siblings::new(node.raw.namespace()?, &parameters.params_file)?
            .with_fleet(fleet.robots.iter().map(|robot| &*robot.namespace));
        for [first, second] in fleet.robots.iter().array_combinations() {
            let namespace = siblings.resolve(&first.namespace);
            ensure!(
                namespace != siblings.resolve(&second.namespace),
                "{} and {} have the same namespace, {namespace}",
                first.name,
                second.name
            );
        }
        let clock = assign(&given(&[("use_sim_time", &parameters.simulate_time)]));
        let settings =
            |own: &Map<String, Value>| Assignments::fixed([assign(own), clock.clone()].concat());
        let only_robot = Some(&parameters.only_robot).filter(|name| !name.is_empty());
        let is_here = |robot: &&FleetRobot| match only_robot {
            Some(name) => robot.own_computer && robot.name == *name,
            None => !robot.own_computer,
        };
        let here = fleet.robots.iter().filter(is_here).collect_vec();
        // Without that line, the laptop would start a second driver for the same base.
        if let (Some(name), true) = (only_robot, here.is_empty()) {
            bail!("the fleet file has no robot named {name} with `own_computer: true`");
        }
        let (mut drivers, mut supports) = (Vec::new(), Vec::new());
        for robot @ FleetRobot { name, namespace, settings: own, topics, .. } in &here {
            let scan = Some(("scan", &parameters.scan)).filter(|_| !topics.contains_key("scan"));
            let remaps =
                topics.iter().map(|(usual, own)| (&**usual, own)).chain(scan).collect_vec();
            if robot.driver.unwrap_or(parameters.driver) == DriverKind::Action {
                let mut driver = settings(&settings_for(DriverKind::Action, own));
                driver.fixed.push("take_roles:=true".into());
                let driver = siblings.driver(ActionDriverNode::NAME, name, namespace, driver);
                drivers.push(remapped(driver, &remaps));
                continue;
            }
            let mut driver = settings(&settings_for(DriverKind::CmdVel, own));
            driver.defaults.push("require_watchdog:=true".into());
            driver.defaults.extend(parameters.default_smooth.then(|| "smooth:=true".into()));
            driver.fixed.push("take_roles:=true".into());
            let driver = siblings.driver(DriverNode::NAME, name, namespace, driver);
            drivers.push(remapped(driver, &remaps));
            let mut guarded = own.clone();
            guarded.retain(|key, _| WATCHDOG_SETTINGS.contains(&&**key));
            let watchdog = siblings.launch("watchdog_node", namespace, settings(&guarded));
            let watchdog = siblings.joined_to_the_game(watchdog, &["emergency_stop"]);
            let watchdog = remapped(watchdog, &remaps);
            supports.push(Launch { name: format!("the watchdog of {name}"), ..watchdog });
        }
        let needs_camera =
            |robot: &FleetRobot| robot.settings.get("localization") == Some(&json!("camera"));
        if only_robot.is_none() && fleet.robots.iter().any(needs_camera) {
            let mut camera = given(&[("tag_height", &parameters.tag_height)]);
            camera.extend(tile_size(&fleet.robots[0]).map(|size| ("tile_size".into(), size)));
            camera.insert(
                "robots".into(),
                fleet.robots.iter().map(|robot| &*robot.namespace).collect(),
            );
            camera.insert("tags".into(), fleet.robots.iter().map(|robot| robot.tag.0).collect());
            let (image, compressed) =
                (&parameters.image, format!("{}/compressed", parameters.image));
            // A camera's driver publishes `camera_info` beside its pictures.
            let info = image.rsplit_once('/').map(|(camera, _)| format!("{camera}/camera_info"));
            let remaps = [
                ("image", image),
                ("image/compressed", &compressed),
                ("camera_info", &info.unwrap_or_default()),
            ];
            let camera = siblings.launch("camera_node", "", settings(&camera));
            supports.push(remapped(camera, if image.is_empty() { &[] } else { &remaps }));
        }
        if !here.is_empty() {
            let names = here.iter().map(|robot| &robot.name).join(", ");
            node.log.info(format_args!("starting drivers for {names}"));
        }
        Ok(Self(Children::start(drivers, supports)?))
    }

    fn step(&mut self, node: &mut Node) -> anyhow::Result<Next> {
        self.0.check(node)?;
        Ok(Next::POLL)
    }

    fn stop(&mut self, _node: &mut Node, _cause: &str) {
        self.0.stop_drivers();
    }
}

/// Adds each remap whose new name is not empty.
fn remapped(mut launch: Launch, remaps: &[(&str, &String)]) -> Launch {
    let given = remaps.iter().filter(|(_, to)| !to.is_empty());
    launch.words.extend(given.flat_map(|(from, to)| ["-r".into(), format!("{from}:={to}")]));
    launch
}

/// Those that are not empty. A number or a truth value is given as one, as rcl itself needs.
fn given(parameters: &[(&str, &String)]) -> Map<String, Value> {
    let typed =
        |text: &str| serde_json::from_str(&text.to_lowercase()).unwrap_or_else(|_| json!(text));
    let set = parameters.iter().filter(|(_, text)| !text.is_empty());
    set.map(|&(name, text)| (name.into(), typed(text))).collect()
}
