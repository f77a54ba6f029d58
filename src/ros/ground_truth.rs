//! The referee's view of a simulator: where the robots really are, and what has left the scene.

use std::time::{Duration, Instant};

use r2r::geometry_msgs::msg::PoseStamped;
use r2r::std_msgs::msg::String as Name;
use womper_core::games::grid::PoseInTiles;
use womper_core::referee::Referee;
use womper_robot::scene::{GOLD, WUMPUS};

use super::base_topics::{fix, topic_of};
use super::runtime::{NEWEST, Node, Outlet, RELIABLE, Ready};

/// Longer than Gazebo takes to start.
const PATIENCE: Duration = Duration::from_secs(15);

struct Tracked {
    robot: String,
    poses: Ready<PoseStamped>,
    was_seen: bool,
}

pub(super) struct GroundTruth {
    tile_size: f64,
    robots: Vec<Tracked>,
    remove: Outlet<Name>,
    removed: Vec<&'static str>,
    warn_at: Option<Instant>,
}

impl GroundTruth {
    pub fn new(node: &mut Node, names: Vec<String>, tile_size: f64) -> anyhow::Result<Self> {
        let mut robots = Vec::new();
        for robot in names {
            let poses = node.subscribe(&topic_of(&robot, "true_pose"), NEWEST.keep_last(10))?;
            robots.push(Tracked { robot, poses, was_seen: false });
        }
        let remove = node.advertise("remove", RELIABLE)?;
        Ok(Self {
            tile_size,
            robots,
            remove,
            removed: Vec::new(),
            warn_at: Some(Instant::now() + PATIENCE),
        })
    }

    /// The next pose that has come, and whose it is.
    pub fn take(&mut self) -> Option<(String, PoseInTiles)> {
        self.robots.iter_mut().find_map(|tracked| {
            let PoseStamped { header, pose } = tracked.poses.take()?;
            tracked.was_seen = true;
            Some((tracked.robot.clone(), fix(&header, &pose).pose.in_tiles(self.tile_size)))
        })
    }

    pub fn has_every_pose(&mut self, node: &mut Node) -> bool {
        let unseen = self.robots.iter().find(|tracked| !tracked.was_seen);
        if let Some(Tracked { robot, .. }) = unseen
            && self.warn_at.take_if(|at| Instant::now() >= *at).is_some()
        {
            node.log
                .warn(format_args!("the game waits for a simulator: nothing on {robot}/true_pose"));
        }
        unseen.is_none()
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
