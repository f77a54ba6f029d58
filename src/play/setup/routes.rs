//! Plans routes that move the robots to their targets one at a time, half a tile clear of the rest.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use itertools::Itertools;

use super::robot_table::RestingRobot;
use crate::games::grid::{Heading, PoseInTiles, Size, Spot, wrap_angle};
use crate::protocol::{Action, Command};

/// In tiles, with room for rounding.
const CLEARANCE: f64 = 0.499;
/// Roughly in tenths of a second.
const HALF_TILE_COST: u32 = 12;
const TURN_COST: u32 = 25;
/// The cost of each half tile right beside another robot, so that a wider route is worth a detour.
const CLOSE_COST: u32 = 6;

/// A centre, the middle of a tile's side, or a corner: x and y in half tiles.
type Point = (i8, i8);

/// Where robots may drive.
pub(super) struct Floor {
    /// Without the parking ring.
    pub size: Size,
    /// The robots that are out of service.
    pub obstacles: Vec<PoseInTiles>,
}

impl Floor {
    pub fn parking_spots(&self) -> Vec<Spot> {
        let is_free = |spot: &Spot| {
            self.obstacles.iter().all(|other| other.distance_to(spot.facing(0.0)) >= CLEARANCE)
        };
        Spot::around(self.size).filter(is_free).collect()
    }
}

/// With `last_heading`, each robot turns that way at the end.
pub(super) fn commands(
    mut robots: Vec<RestingRobot>,
    targets: &[Spot],
    floor: &Floor,
    last_heading: Option<Heading>,
) -> Result<Vec<Command>, String> {
    let mut commands = Vec::new();
    // Centring comes first, since a robot that is off its centre narrows the lanes beside it.
    for robot in robots.iter().filter(|robot| robot.needs_placing) {
        push(&mut commands, &robot.name, Action::Turn, 0.0, robot.pose);
    }
    while let Some((index, route)) = next_move(&robots, targets, floor)? {
        let robot = &mut robots[index];
        for end in route {
            let (distance, yaw) =
                (robot.pose.distance_to(end), (end.y - robot.pose.y).atan2(end.x - robot.pose.x));
            push_turn(&mut commands, robot, yaw);
            robot.pose = PoseInTiles { yaw, ..end };
            push(&mut commands, &robot.name, Action::Move, distance, robot.pose);
        }
    }
    if let Some(heading) = last_heading {
        robots.iter().for_each(|robot| push_turn(&mut commands, robot, heading.yaw()));
    }
    Ok(commands)
}

fn push_turn(commands: &mut Vec<Command>, robot: &RestingRobot, yaw: f64) {
    let angle = wrap_angle(yaw - robot.pose.yaw);
    if angle.abs() > 1e-6 {
        push(commands, &robot.name, Action::Turn, angle, PoseInTiles { yaw, ..robot.pose });
    }
}

fn push(commands: &mut Vec<Command>, robot: &str, action: Action, amount: f64, after: PoseInTiles) {
    let (distance, angle) = if action == Action::Move { (amount, 0.0) } else { (0.0, amount) };
    let step = commands.len() as u32 + 1;
    let leg = commands.iter().filter(|command| command.robot == robot).count() as u32 + 1;
    let (PoseInTiles { x, y, yaw }, robot, reason) =
        (after, robot.into(), "on its way to the board".into());
    commands.push(Command {
        step,
        robot,
        action,
        distance,
        angle,
        x,
        y,
        yaw,
        leg,
        reason,
        ..Command::default()
    });
}

/// The robot to move next and its route, or `None` once all are on their targets.
fn next_move(
    robots: &[RestingRobot],
    targets: &[Spot],
    floor: &Floor,
) -> Result<Option<(usize, Vec<PoseInTiles>)>, String> {
    let waiting = (0..robots.len()).filter(|&index| !robots[index].is_on(targets[index]));
    // A robot between tiles blocks a lane, so it goes first.
    let waiting = waiting.sorted_by_key(|&index| robots[index].spot().is_some()).collect_vec();
    let Some(&first) = waiting.first() else { return Ok(None) };
    let to_target =
        |&index: &usize| Some((index, route(robots, index, floor, |spot| spot == targets[index])?));
    // Robots that stand on each other's targets need one of them to step aside.
    let aside = |&index: &usize| {
        let is_in_the_way = robots[index].spot().is_none_or(|spot| targets.contains(&spot));
        let route =
            is_in_the_way.then(|| route(robots, index, floor, |spot| !targets.contains(&spot)));
        Some((index, route??))
    };
    let found = waiting.iter().find_map(to_target).or_else(|| waiting.iter().find_map(aside));
    let RestingRobot { name, pose, .. } = &robots[first];
    found.map(Some).ok_or_else(|| {
        format!("{name}, at {pose}, has no clear way to {}: move it by hand", targets[first])
    })
}

/// The waypoints of the quickest route to a spot that `is_goal`, by Dijkstra's algorithm.
fn route(
    robots: &[RestingRobot],
    mover: usize,
    floor: &Floor,
    is_goal: impl Fn(Spot) -> bool,
) -> Option<Vec<PoseInTiles>> {
    let (start, size) = (robots[mover].pose, floor.size);
    let others = || {
        let others = robots.iter().enumerate().filter(|(index, _)| *index != mover);
        others.map(|(_, robot)| robot.pose).chain(floor.obstacles.iter().copied())
    };
    // A robot that was stopped too close to another may leave, but come no closer.
    let is_clear = |from: PoseInTiles, to: PoseInTiles| {
        others().all(|other| {
            let least = if other.distance_to(from) < CLEARANCE {
                other.distance_to(from) - 0.02
            } else {
                CLEARANCE
            };
            other.distance_to_line(from, to) >= least && other.distance_to(to) >= CLEARANCE
        })
    };
    let is_on_floor = |(x, y): Point| {
        let in_lanes =
            (-1..2 * size.width as i8).contains(&x) && (-1..2 * size.height as i8).contains(&y);
        in_lanes || spot_at((x, y)).is_some_and(|spot| Spot::around(size).contains(&spot))
    };

    let mut open = BinaryHeap::new();
    let around = |along: f64| [(2.0 * along).floor() as i8, (2.0 * along).ceil() as i8];
    for point in around(start.x).into_iter().cartesian_product(around(start.y)) {
        if is_clear(start, pose_at(point)) {
            let cost = (start.distance_to(pose_at(point)) * 4.0 * f64::from(HALF_TILE_COST)) as u32;
            open.push(Reverse((cost, point, Heading::nearest(start.yaw), None)));
        }
    }
    let mut came_from: HashMap<(Point, Heading), Option<(Point, Heading)>> = HashMap::new();
    while let Some(Reverse((cost, point, heading, before))) = open.pop() {
        if came_from.contains_key(&(point, heading)) {
            continue;
        }
        came_from.insert((point, heading), before);
        if spot_at(point).is_some_and(&is_goal) {
            let back = std::iter::successors(Some((point, heading)), |state| came_from[state]);
            return Some(corners(start, back.map(|(point, _)| pose_at(point)).collect_vec()));
        }
        for next in Heading::ALL {
            let (dx, dy) = next.delta();
            let to = (point.0.saturating_add(dx), point.1.saturating_add(dy));
            if is_on_floor(to) && is_clear(pose_at(point), pose_at(to)) {
                let close =
                    others().filter(|other| other.distance_to(pose_at(to)) < 0.6).count() as u32;
                let cost = cost
                    + HALF_TILE_COST
                    + TURN_COST * u32::from(next != heading)
                    + CLOSE_COST * close;
                open.push(Reverse((cost, to, next, Some((point, heading)))));
            }
        }
    }
    None
}

/// The points at which the route bends or ends, in order. `back` runs from the goal to `start`.
fn corners(start: PoseInTiles, back: Vec<PoseInTiles>) -> Vec<PoseInTiles> {
    let mut corners = vec![start];
    for point in back.into_iter().rev().filter(|point| point.distance_to(start) > 1e-6) {
        if let [.., before, last] = corners[..]
            && last.distance_to_line(before, point) < 1e-6
        {
            corners.pop();
        }
        corners.push(point);
    }
    corners.split_off(1)
}

fn pose_at((x, y): Point) -> PoseInTiles {
    PoseInTiles { x: f64::from(x) / 2.0, y: f64::from(y) / 2.0, yaw: 0.0 }
}

fn spot_at((x, y): Point) -> Option<Spot> {
    (x % 2 == 0 && y % 2 == 0).then_some(Spot { x: x / 2, y: y / 2 })
}
