//! Checks a simulator's true poses against the game, whatever the robots report.

use std::collections::BTreeMap;

use super::game_state::GameState;
use crate::games::grid::{Heading, PoseInTiles};

/// A robot this far from a centre, along x or y, is on another tile.
const HALF_TILE: f64 = 0.5;

struct TruePose {
    pose: PoseInTiles,
    /// It has been seen where the game expects it. Until then it may be driving there.
    has_arrived: bool,
}

#[derive(Default)]
pub(super) struct TruePoses(BTreeMap<String, TruePose>);

impl TruePoses {
    pub fn record(&mut self, robot: String, pose: PoseInTiles, game: &GameState) {
        let expected = game.robots().into_iter().find(|(name, _)| *name == robot);
        let is_there = expected.is_some_and(|(_, there)| is_between(pose, there, there, HALF_TILE));
        let has_arrived = is_there || self.0.get(&robot).is_some_and(|known| known.has_arrived);
        self.0.insert(robot, TruePose { pose, has_arrived });
    }

    /// A fault's reason, if a robot is off the path of the step from `before` to `after`.
    pub fn check_on_path(
        &self,
        mover: &str,
        before: &GameState,
        after: &GameState,
    ) -> Option<String> {
        // A jump that is driven as one curve runs ahead of its steps, by up to its whole length.
        let mover_margin = if before.arena().is_some() { HALF_TILE } else { 4.0 };
        before.robots().into_iter().zip(after.robots()).find_map(|((name, from), (_, to))| {
            let pose = self.0.get(&name).filter(|known| known.has_arrived)?.pose;
            let margin = if name == mover { mover_margin } else { HALF_TILE };
            (!is_between(pose, from, to, margin)).then(|| missed(&name, pose, to))
        })
    }

    /// A fault's reason, if a robot `is_at_rest` off its tile. A Wumpus robot must also have the
    /// right heading.
    pub fn check_on_tile(
        &self,
        game: &GameState,
        is_at_rest: impl Fn(&str) -> bool,
    ) -> Option<String> {
        let mut resting = game.robots().into_iter().filter(|(name, _)| is_at_rest(name));
        resting.find_map(|(name, expected)| {
            let pose = self.0.get(&name)?.pose;
            let [faces, should] = [pose, expected].map(|pose| Heading::nearest(pose.yaw));
            if !is_between(pose, expected, expected, HALF_TILE) {
                return Some(missed(&name, pose, expected));
            }
            (game.arena().is_some() && faces != should)
                .then(|| format!("{name} really faces {faces}, not {should}"))
        })
    }
}

/// Watches every robot on the floor, whether it plays or is parked.
#[derive(Default)]
pub struct CollisionCheck {
    /// In tiles.
    diameter: f64,
    poses: BTreeMap<String, PoseInTiles>,
}

impl CollisionCheck {
    pub fn new(diameter: f64) -> Self {
        Self { diameter, poses: BTreeMap::new() }
    }

    /// Records the pose. Returns a fault's reason if `robot` now touches another robot.
    pub fn record_and_check(&mut self, robot: &str, pose: PoseInTiles) -> Option<String> {
        self.poses.insert(robot.into(), pose);
        let mut others = self.poses.iter().filter(|(name, _)| *name != robot);
        let (other, _) = others.find(|(_, other)| pose.distance_to(**other) < self.diameter)?;
        Some(format!("{robot} touched {other} at {pose}"))
    }
}

fn missed(robot: &str, pose: PoseInTiles, expected: PoseInTiles) -> String {
    format!("{robot} has missed its tile: it is really at {pose}, not at {expected}")
}

fn is_between(pose: PoseInTiles, from: PoseInTiles, to: PoseInTiles, margin: f64) -> bool {
    let within = |at: f64, a: f64, b: f64| (a.min(b) - margin..=a.max(b) + margin).contains(&at);
    within(pose.x, from.x, to.x) && within(pose.y, from.y, to.y)
}
