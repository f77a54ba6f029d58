//! What a simulator's true poses show, whatever the robots report.

use std::collections::BTreeMap;

use super::floor::Floor;
use crate::games::grid::{Heading, PoseInTiles};

/// A robot this far from a centre, along x or y, is on another tile.
const HALF_TILE: f64 = 0.5;

struct Sighted {
    pose: PoseInTiles,
    /// It has been seen where the game has it. Until then it may be on its way there.
    has_arrived: bool,
}

#[derive(Default)]
pub(super) struct TruePoses(BTreeMap<String, Sighted>);

impl TruePoses {
    pub fn take(&mut self, robot: String, pose: PoseInTiles, floor: &Floor) {
        let expected = floor.robots().into_iter().find(|(name, _)| *name == robot);
        let is_there = expected.is_some_and(|(_, there)| is_between(pose, there, there, HALF_TILE));
        let sighted = self.0.entry(robot).or_insert(Sighted { pose, has_arrived: false });
        (sighted.pose, sighted.has_arrived) = (pose, sighted.has_arrived || is_there);
    }

    /// Says so if a robot is on none of the tiles that the step from `before` to `after` explains.
    pub fn stray(&self, mover: &str, before: &Floor, after: &Floor) -> Option<String> {
        // A jump that is driven as one curve runs ahead of its steps, by up to its whole length.
        let mover_margin = if before.arena().is_some() { HALF_TILE } else { 4.0 };
        before.robots().into_iter().zip(after.robots()).find_map(|((name, from), (_, to))| {
            let pose = self.0.get(&name).filter(|sighted| sighted.has_arrived)?.pose;
            let margin = if name == mover { mover_margin } else { HALF_TILE };
            (!is_between(pose, from, to, margin)).then(|| missed(&name, pose, to))
        })
    }

    /// Says so if a robot `is_at_rest` and not on its tile. A Wumpus robot must face its way too.
    pub fn miss(&self, floor: &Floor, is_at_rest: impl Fn(&str) -> bool) -> Option<String> {
        floor.robots().into_iter().filter(|(name, _)| is_at_rest(name)).find_map(
            |(name, expected)| {
                let pose = self.0.get(&name)?.pose;
                let [faces, should] = [pose, expected].map(|pose| Heading::nearest(pose.yaw));
                if !is_between(pose, expected, expected, HALF_TILE) {
                    return Some(missed(&name, pose, expected));
                }
                (floor.arena().is_some() && faces != should)
                    .then(|| format!("{name} really faces {faces}, not {should}"))
            },
        )
    }
}

/// Watches every robot on the floor, whether it plays or is parked.
#[derive(Default)]
pub(super) struct Contacts {
    /// In tiles.
    diameter: f64,
    poses: BTreeMap<String, PoseInTiles>,
}

impl Contacts {
    pub fn new(diameter: f64) -> Self {
        Self { diameter, poses: BTreeMap::new() }
    }

    /// Says so if `robot` now touches another.
    pub fn take(&mut self, robot: &str, pose: PoseInTiles) -> Option<String> {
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
