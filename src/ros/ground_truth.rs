//! The referee's view of a simulator: where the robots really are, and what has left the scene.

use std::time::{Duration, Instant};

use r2r::geometry_msgs::msg::PoseStamped;
use r2r::std_msgs::msg::String as Name;

use super::base_topics::{NEWEST, fix, topic_of};
use super::runtime::{Node, Outlet, RELIABLE, Ready};
use crate::play::referee::{Input, Referee};
use crate::robot::driving::PoseInMetres;
use crate::robot::scene::{GOLD, Scene, WUMPUS};

/// Longer than Gazebo takes to start.
const PATIENCE: Duration = Duration::from_secs(15);

struct Tracked {
    robot: String,
    poses: Ready<PoseStamped>,
    latest: Option<PoseInMetres>,
}

pub(super) struct GroundTruth {
    tile_size: f64,
    robots: Vec<Tracked>,
    remove: Outlet<Name>,
    removed: Vec<&'static str>,
    warn_at: Option<Instant>,
}

impl GroundTruth {
    pub fn new(node: &mut Node, scene: &Scene) -> anyhow::Result<Self> {
        let mut robots = Vec::new();
        for robot in scene.robot_names() {
            let poses = node.subscribe(&topic_of(&robot, "true_pose"), NEWEST)?;
            robots.push(Tracked { robot, poses, latest: None });
        }
        let remove = node.advertise("remove", RELIABLE)?;
        Ok(Self {
            tile_size: scene.tile_size(),
            robots,
            remove,
            removed: Vec::new(),
            warn_at: Some(Instant::now() + PATIENCE),
        })
    }

    /// Takes in the newest poses, and returns whether every robot has had one.
    pub fn has_every_pose(&mut self, node: &mut Node) -> bool {
        for tracked in &mut self.robots {
            while let Some(pose) = tracked.poses.take() {
                tracked.latest = Some(fix(&pose.header, &pose.pose).pose);
            }
        }
        let unseen = self.robots.iter().find(|tracked| tracked.latest.is_none());
        if let Some(Tracked { robot, .. }) = unseen
            && self.warn_at.take_if(|at| Instant::now() >= *at).is_some()
        {
            node.log
                .warn(format_args!("the game waits for a simulator: nothing on {robot}/true_pose"));
        }
        unseen.is_none()
    }

    pub fn true_poses(&self) -> impl Iterator<Item = Input> {
        self.robots.iter().filter_map(|Tracked { robot, latest, .. }| {
            let place = latest.as_ref()?.in_tiles(self.tile_size);
            Some(Input::TruePose { robot: robot.clone(), place })
        })
    }

    /// Takes a killed wumpus and grabbed gold out of the scene, once each.
    pub fn remove_models(&mut self, node: &mut Node, referee: &Referee) {
        let Some(arena) = referee.arena() else { return };
        for (model, is_gone) in [(WUMPUS, !arena.wumpus_alive()), (GOLD, arena.has_gold())] {
            if is_gone && !self.removed.contains(&model) {
                self.removed.push(model);
                node.publish(&self.remove, &Name { data: model.into() });
            }
        }
    }
}
