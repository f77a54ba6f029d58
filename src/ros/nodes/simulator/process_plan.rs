//! The command lines of a simulation.

use std::fs;
use std::path::Path;

use anyhow::ensure;
use itertools::Itertools;
use serde_json::json;
use womper_robot::fleet::Fleet;
use womper_robot::localization::Localization;
use womper_robot::scene::{RobotModel, Scene, SdfOptions};

use super::parameters::{Base, Bridge, Parameters};
use super::{fleet, gazebo};
use crate::children::{Assignments, Launch, Siblings, changes};
use crate::runtime::{CLASHES_CHECKED, CLOCK_TOPIC, Node};

const BRIDGE: &str = "gazebo_bridge_node";

pub(super) struct ProcessPlan {
    pub drivers: Vec<Launch>,
    pub supports: Vec<Launch>,
    pub window: Option<Launch>,
}

impl ProcessPlan {
    /// Writes what Gazebo needs into `folder`.
    pub fn new(
        parameters: &Parameters,
        mut scene: Scene,
        fleet: Option<&Fleet>,
        node: &Node,
        folder: &Path,
    ) -> anyhow::Result<Self> {
        let Parameters { base, robots, game, .. } = parameters;
        let model = &robots.model(*base)?;
        scene.check_room_for(model.radius)?;
        robots.apply_start_poses(&mut scene)?;
        // The loopback base misplaces its robots itself.
        if *base == Base::Gazebo {
            scene.misplace(&robots.flaws, game.pick()?.seed);
        }
        let scene = &scene;
        let members = fleet.iter().flat_map(|fleet| &fleet.robots);
        let siblings = Siblings::new(node.raw.namespace()?, &parameters.params_file)?
            .with_fleet(members.map(|robot| &*robot.name));
        let nodes = Nodes { node, parameters, scene, fleet, model, siblings, folder };
        let mut supports = vec![nodes.watchdog()];
        if nodes.has_camera() {
            scene.check_tags()?;
            supports.push(nodes.camera());
        }
        match base {
            Base::Loopback => {
                supports.extend(nodes.has_camera().then(|| nodes.drawn_camera()));
                supports.push(nodes.loopback()?);
            }
            Base::Gazebo => {
                ensure!(parameters.simulate_time, "Gazebo needs use_sim_time");
                let options = SdfOptions {
                    model,
                    real_time_factor: parameters.real_time_factor,
                    camera: false,
                    tag_folder: nodes.has_camera().then_some(folder),
                };
                supports.extend([nodes.bridge()?, gazebo::server(scene, options, folder)?]);
            }
        }
        let model_file = folder.join("robot.yaml");
        let model_file = (model.driver_parameters)
            .map(|text| fs::write(&model_file, text).map(|()| model_file.as_path()))
            .transpose()?;
        let drivers = scene.robots().iter().map(|robot| nodes.driver(&robot.name, model_file));
        let has_window = *base == Base::Gazebo && !parameters.headless;
        let mut this = Self {
            drivers: drivers.collect(),
            supports,
            window: has_window.then(|| gazebo::window(model)).transpose()?,
        };
        let partition = gazebo::partition(&nodes.siblings.namespace);
        for launch in this.drivers.iter_mut().chain(&mut this.supports).chain(&mut this.window) {
            launch.environment.push((CLASHES_CHECKED, "1".into()));
            launch.environment.extend(partition.clone());
        }
        Ok(this)
    }
}

struct Nodes<'a> {
    node: &'a Node,
    parameters: &'a Parameters,
    scene: &'a Scene,
    model: &'a RobotModel,
    fleet: Option<&'a Fleet>,
    siblings: Siblings,
    /// It lasts only as long as this simulation.
    folder: &'a Path,
}

impl Nodes<'_> {
    fn has_camera(&self) -> bool {
        self.parameters.robots.localization == Localization::Camera
    }

    fn driver(&self, robot: &str, model_file: Option<&Path>) -> Launch {
        let mut settings =
            Assignments::fixed([self.tile_size(), format!("robot_radius:={}", self.model.radius)]);
        let (localization, smooth) =
            (self.parameters.robots.localization, self.parameters.robots.smooth);
        let is_given = self.node.was_given("localization");
        let list = if is_given { &mut settings.fixed } else { &mut settings.defaults };
        list.push(format!("localization:={}", json!(localization)));
        settings.defaults.push(format!("smooth:={}", self.parameters.default_smooth));
        settings.fixed.extend(self.node.was_given("smooth").then(|| format!("smooth:={smooth}")));
        settings.default_file = model_file.map(|path| path.to_string_lossy().into());
        let mut members = self.fleet.iter().flat_map(|fleet| &fleet.robots);
        let member = members.find(|member| member.name == robot);
        settings.fixed.extend(member.into_iter().flat_map(fleet::driver_settings));
        settings.fixed.push("simulated:=true".into());
        self.on_the_clock(self.siblings.driver(
            "driver_node",
            robot,
            robot,
            self.in_simulation("driver_node", settings),
        ))
    }

    fn watchdog(&self) -> Launch {
        self.launch("watchdog_node", Assignments::fixed([self.robots()]))
    }

    fn camera(&self) -> Launch {
        self.launch("camera_node", self.what_the_camera_sees())
    }

    fn drawn_camera(&self) -> Launch {
        let mut settings = self.what_the_camera_sees();
        settings.fixed.extend(changes(&self.parameters.game));
        self.launch("drawn_camera_node", settings)
    }

    fn what_the_camera_sees(&self) -> Assignments {
        let size = self.scene.size();
        Assignments::fixed([
            self.robots(),
            format!("tags:=[{}]", self.scene.robots().iter().map(|robot| robot.tag.0).join(",")),
            self.tile_size(),
            format!("tag_height:={}", self.model.tag_height),
            format!("width:={}", size.width),
            format!("height:={}", size.height),
        ])
    }

    fn loopback(&self) -> anyhow::Result<Launch> {
        let Parameters { robots, simulate_time, real_time_factor, game, .. } = self.parameters;
        let mut settings = Assignments::fixed([
            self.robots(),
            self.wait_for_camera(),
            format!("real_time_factor:={}", if *simulate_time { *real_time_factor } else { 1.0 }),
        ]);
        settings.defaults.push(format!("seed:={}", game.pick()?.seed));
        settings.defaults.extend(changes(&self.model.flaws.unwrap_or_default()));
        settings.fixed.extend(changes(&robots.flaws));
        let poses = self.scene.robots().iter().map(|robot| robot.pose);
        let numbers: Vec<f64> = poses.flat_map(|pose| [pose.x, pose.y, pose.yaw]).collect();
        let is_given = !robots.start_poses.is_empty();
        let list = if is_given { &mut settings.fixed } else { &mut settings.defaults };
        list.push(format!("start_poses:={numbers:?}"));
        Ok(self.launch("loopback_node", settings))
    }

    fn bridge(&self) -> anyhow::Result<Launch> {
        if let Bridge::RosGzBridge = self.parameters.bridge {
            let bridge = gazebo::ros_gz_bridge(self.scene, &self.siblings.namespace, self.folder)?;
            return Ok(self.on_the_clock(bridge));
        }
        ensure!(
            self.siblings.path_of(BRIDGE).exists(),
            "{BRIDGE} was not built: use `scripts/run gazebo`, build with `--cmake-args \
             -DWOMPER_GAZEBO=ON`, or set bridge to ros_gz_bridge"
        );
        // It makes /clock, and must not wait for it.
        let settings = [self.robots(), self.wait_for_camera(), "use_sim_time:=false".into()];
        Ok(self.launch(BRIDGE, Assignments::fixed(settings)))
    }

    /// One of this package's nodes, in the game's namespace.
    fn launch(&self, program: &str, settings: Assignments) -> Launch {
        self.on_the_clock(self.siblings.launch(program, "", self.in_simulation(program, settings)))
    }

    /// Gives a node this simulation's clock, and no other.
    fn on_the_clock(&self, mut launch: Launch) -> Launch {
        let remap = format!("{CLOCK_TOPIC}:={}", self.node.resolve(CLOCK_TOPIC));
        launch.words.extend(["-r".into(), remap]);
        launch
    }

    /// Adds what `program` needs in any simulation. The given `settings` overrule that.
    fn in_simulation(&self, program: &str, mut settings: Assignments) -> Assignments {
        let mut common = vec![
            format!("use_sim_time:={}", self.parameters.simulate_time),
            format!("localhost_only:={}", self.node.is_localhost_only),
        ];
        if ["driver_node", "watchdog_node"].contains(&program) {
            // New robots must not inherit the anchor or the stop of an earlier simulation.
            common.push(format!("state_dir:={}", json!(self.folder.to_string_lossy())));
            if self.parameters.base == Base::Gazebo {
                common.push("stamped_cmd_vel:=false".into());
            }
        }
        settings.fixed.splice(..0, common);
        settings
    }

    fn robots(&self) -> String {
        format!("robots:=[{}]", self.scene.robot_names().join(","))
    }

    fn tile_size(&self) -> String {
        format!("tile_size:={:?}", self.parameters.tile_size)
    }

    fn wait_for_camera(&self) -> String {
        format!("wait_for_camera:={}", self.has_camera())
    }
}
