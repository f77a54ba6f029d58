//! The command lines of a simulation.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::ensure;
use itertools::Itertools;
use serde_json::json;

use super::assignments::{Assignments, changes};
use super::child::Launch;
use super::{Base, Bridge, Parameters, gazebo};
use crate::robot::driving::Localization;
use crate::robot::scene::{RobotModel, Scene, SdfOptions};

/// What every robot shares with the agent. Its other topics are in a namespace of its own.
const SHARED_TOPICS: [&str; 3] = ["command", "result", "emergency_stop"];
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
        namespace: &str,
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
        let nodes =
            Nodes { parameters, scene, model, namespace, folder, own_path: env::current_exe()? };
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
        Ok(Self {
            drivers: drivers.collect(),
            supports,
            window: has_window.then(|| gazebo::window(model)).transpose()?,
        })
    }
}

struct Nodes<'a> {
    parameters: &'a Parameters,
    scene: &'a Scene,
    model: &'a RobotModel,
    namespace: &'a str,
    /// It lasts only as long as this simulation.
    folder: &'a Path,
    /// The other nodes are installed beside this one.
    own_path: PathBuf,
}

impl Nodes<'_> {
    fn has_camera(&self) -> bool {
        self.parameters.robots.localization == Localization::Camera
    }

    fn driver(&self, robot: &str, model_file: Option<&Path>) -> Launch {
        let mut settings = Assignments::from([
            format!("robot:={robot}"),
            self.tile_size(),
            format!("robot_radius:={}", self.model.radius),
        ]);
        let (localization, smooth) =
            (self.parameters.robots.localization, self.parameters.robots.smooth);
        if localization != Localization::default() {
            settings.fixed.push(format!("localization:={}", json!(localization)));
        }
        settings.default_file = model_file.map(|path| path.to_string_lossy().into());
        settings.fixed.extend(smooth.then(|| "smooth:=true".into()));
        let mut launch = self.launch("driver_node", robot, settings);
        for topic in SHARED_TOPICS {
            launch.words.extend(["-r".into(), format!("{topic}:={}", self.within(topic))]);
        }
        Launch { name: format!("the driver of {robot}"), ..launch }
    }

    fn watchdog(&self) -> Launch {
        self.launch("watchdog_node", "", [self.robots()].into())
    }

    fn camera(&self) -> Launch {
        self.launch("camera_node", "", self.what_the_camera_sees())
    }

    fn drawn_camera(&self) -> Launch {
        let mut settings = self.what_the_camera_sees();
        settings.fixed.extend(changes(&self.parameters.game));
        self.launch("drawn_camera_node", "", settings)
    }

    fn what_the_camera_sees(&self) -> Assignments {
        let size = self.scene.size();
        Assignments::from([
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
        let mut settings = Assignments::from([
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
        Ok(self.launch("loopback_node", "", settings))
    }

    fn bridge(&self) -> anyhow::Result<Launch> {
        if let Bridge::RosGzBridge = self.parameters.bridge {
            return gazebo::ros_gz_bridge(self.scene, self.namespace, self.folder);
        }
        ensure!(
            self.own_path.with_file_name(BRIDGE).exists(),
            "{BRIDGE} was not built: use `scripts/run gazebo`, build with `--cmake-args \
             -DWOMPER_GAZEBO=ON`, or set bridge to ros_gz_bridge"
        );
        // It makes /clock, and must not wait for it.
        let settings = [self.robots(), self.wait_for_camera(), "use_sim_time:=false".into()];
        Ok(self.launch(BRIDGE, "", settings.into()))
    }

    /// One of this package's nodes, in the namespace of `robot` if one is given.
    fn launch(&self, program: &str, robot: &str, settings: Assignments) -> Launch {
        let Parameters { params_file, simulate_time, base, .. } = self.parameters;
        let path = self.own_path.with_file_name(program).to_string_lossy().into();
        let namespace = if robot.is_empty() { self.namespace.into() } else { self.within(robot) };
        let mut words = vec![path, "--ros-args".into(), "-r".into(), format!("__ns:={namespace}")];
        let flagged = |setting: String| ["-p".into(), setting];
        words.extend(settings.defaults.into_iter().flat_map(flagged));
        let user_file = Some(params_file.clone()).filter(|path| !path.is_empty());
        for file in [settings.default_file, user_file].into_iter().flatten() {
            words.extend(["--params-file".into(), file]);
        }
        words.extend(flagged(format!("use_sim_time:={simulate_time}")));
        if ["driver_node", "watchdog_node"].contains(&program) {
            // New robots must not inherit the anchor or the stop of an earlier simulation.
            words.extend(flagged(format!("state_dir:={}", json!(self.folder.to_string_lossy()))));
            if *base == Base::Gazebo {
                words.extend(flagged("stamped_cmd_vel:=false".into()));
            }
        }
        words.extend(settings.fixed.into_iter().flat_map(flagged));
        Launch { name: program.into(), words, ends_gently: true }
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

    fn within(&self, name: &str) -> String {
        format!("{}/{name}", self.namespace.trim_end_matches('/'))
    }
}
