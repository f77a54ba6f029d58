//! The roll call: which robots there are, where they stand, and why any cannot play.

use std::collections::BTreeMap;
use std::time::Duration;

use itertools::Itertools;

use crate::games::grid::{PoseInTiles, Spot, TilePose};
use crate::games::hotspot::{Colour, START_HEADING};
use crate::games::puzzle::Puzzle;
use crate::protocol::RobotState;

/// A driver reports four times a second.
const SILENCE_TIMEOUT: Duration = Duration::from_secs(3);
/// In tiles. A driver takes a robot this close to a centre as standing on it.
const ON_CENTRE_RADIUS: f64 = 0.18;
/// With measured poses, a driver brings its robot onto a centre from this far.
const RECENTRING_RADIUS: f64 = 0.35;
/// A measured robot that is further off than this narrows the lanes beside it.
const WELL_PLACED_RADIUS: f64 = 0.03;

#[derive(Clone, Debug)]
pub(crate) struct FleetMember {
    pub name: String,
    pub colour: Colour,
    /// Where the robot stands, facing north, when it is anchored.
    pub home: Spot,
}

/// One robot at rest.
#[derive(Clone, Debug)]
pub(super) struct RestingRobot {
    pub name: String,
    /// Snapped to a tile's centre, if the robot is near that centre.
    pub pose: PoseInTiles,
    /// The driver must first anchor the robot, or bring it onto its tile's centre.
    pub needs_placing: bool,
}

impl RestingRobot {
    pub fn spot(&self) -> Option<Spot> {
        Some(Spot::nearest(self.pose)).filter(|&spot| self.is_on(spot))
    }

    pub fn is_on(&self, spot: Spot) -> bool {
        self.pose.distance_to(spot.facing(0.0)) < 1e-6
    }
}

#[derive(Default)]
pub(crate) struct RollCall {
    /// Empty without a fleet file. Then each robot is named for its role, and need not report.
    pub(super) fleet: Vec<FleetMember>,
    /// Without a fleet file: the robots of the first game.
    pub(super) names: Vec<String>,
    /// Without a fleet file: where the latest game started.
    latest_starts: Vec<(String, TilePose)>,
    states: BTreeMap<String, (RobotState, Duration)>,
}

impl RollCall {
    #[cfg_attr(not(feature = "ros"), allow(dead_code))]
    pub(crate) fn new(fleet: Vec<FleetMember>) -> Self {
        Self {
            names: fleet.iter().map(|member| member.name.clone()).collect(),
            fleet,
            ..Self::default()
        }
    }

    pub(crate) fn has_fleet(&self) -> bool {
        !self.fleet.is_empty()
    }

    /// Without a fleet file, the first game tells which robots there are.
    pub(crate) fn expect_robots_of(&mut self, puzzle: &Puzzle) {
        if self.names.is_empty() {
            self.names = puzzle.starts().into_iter().map(|(name, _)| name).collect();
        }
    }

    pub(crate) fn note_start_of(&mut self, puzzle: &Puzzle) {
        self.latest_starts = puzzle.starts();
    }

    /// Robots with firmware of their own neither report nor take set-up commands.
    pub(crate) fn has_drivers(&self) -> bool {
        self.has_fleet() || !self.states.is_empty()
    }

    pub(crate) fn record_state(&mut self, now: Duration, state: RobotState) {
        if self.names.contains(&state.robot) {
            self.states.insert(state.robot.clone(), (state, now));
        }
    }

    #[cfg_attr(not(feature = "ros"), allow(dead_code))]
    pub(crate) fn has_heard_all(&self) -> bool {
        self.states.len() == self.names.len()
    }

    /// Whether every robot that reports has been at rest since `since`, so that its pose holds.
    pub(crate) fn are_at_rest(&self, since: Duration) -> bool {
        self.states.values().all(|(state, received_at)| state.step == 0 && *received_at >= since)
    }

    /// A line for each robot that cannot play.
    pub(crate) fn problems(&self, now: Duration) -> Vec<String> {
        // Every robot that a camera sees has a driver, and a misplaced robot may block a lane.
        let must_report = self.has_fleet() || self.states.values().any(|(state, _)| state.measured);
        let problem = |name: &String| match self.states.get(name) {
            None => must_report.then(|| format!("{name} is missing: no driver reports for it")),
            Some((_, received_at)) if now > *received_at + SILENCE_TIMEOUT => {
                Some(format!("{name} is missing: its driver has fallen silent"))
            }
            Some((state, _)) if !state.has_odometry => {
                Some(format!("{name} is silent: no odometry comes from its base"))
            }
            Some((state, _)) if !state.located && !state.failure.is_empty() => {
                Some(format!("{name} is lost: {}", state.failure))
            }
            Some((state, _)) if state.stopped || state.hold.is_empty() => None,
            Some((state, _)) => Some(format!("{name} is not ready: {}", state.hold)),
        };
        self.names.iter().filter_map(problem).collect()
    }

    /// The roll call's result: the problems, and each robot between tiles, which a new game would
    /// move.
    #[cfg_attr(not(feature = "ros"), allow(dead_code))]
    pub(crate) fn report(&self, now: Duration) -> Result<String, String> {
        let located = self.states.values().filter(|(state, _)| state.located);
        let off =
            located.map(|(state, _)| from_report(state)).filter(|robot| robot.spot().is_none());
        let mut lines = self.problems(now);
        lines.extend(off.map(|robot| format!("{} is off its tile, at {}", robot.name, robot.pose)));
        match lines.is_empty() {
            true => Ok(format!("ready: {}", self.states.keys().join(", "))),
            false => Err(lines.join("; ")),
        }
    }

    /// Without a fleet file, a robot that has never moved has no anchor. Returns the name of such a
    /// robot if `puzzle` starts it on a new tile, since only an anchor could show that a person has
    /// moved it there.
    pub(super) fn unplaceable(&self, puzzle: &Puzzle) -> Option<String> {
        let is_located =
            |name: &String| self.states.get(name).is_some_and(|(state, _)| state.located);
        let may_be_mixed = !self.has_fleet()
            && !self.latest_starts.is_empty()
            && self.names.iter().any(is_located);
        let mut moved = puzzle
            .starts()
            .into_iter()
            .filter(|start| may_be_mixed && !self.latest_starts.contains(start));
        moved.find(|(name, _)| !is_located(name)).map(|(name, _)| name)
    }

    /// In the order of `names`. A robot with no anchor has not moved since it was put down.
    pub(super) fn resting_robots(&self, puzzle: &Puzzle) -> Vec<RestingRobot> {
        let starts = puzzle.starts();
        let resting_robot = |(index, name): (usize, &String)| match self.states.get(name) {
            Some((state, _)) if state.located => from_report(state),
            _ => {
                let home =
                    self.fleet.get(index).map(|member| member.home.facing(START_HEADING.yaw()));
                let start =
                    starts.iter().find(|(role, _)| role == name).map(|(_, start)| (*start).into());
                RestingRobot {
                    name: name.clone(),
                    pose: home.or(start).unwrap_or_default(),
                    needs_placing: home.is_some(),
                }
            }
        };
        self.names.iter().enumerate().map(resting_robot).collect()
    }
}

fn from_report(state: &RobotState) -> RestingRobot {
    let pose = PoseInTiles { x: state.x, y: state.y, yaw: state.yaw };
    let centre = Spot::nearest(pose).facing(pose.yaw);
    let off = pose.distance_to(centre);
    let is_on_centre = off < if state.measured { RECENTRING_RADIUS } else { ON_CENTRE_RADIUS };
    RestingRobot {
        name: state.robot.clone(),
        pose: if is_on_centre { centre } else { pose },
        needs_placing: state.measured && is_on_centre && off > WELL_PLACED_RADIUS,
    }
}
