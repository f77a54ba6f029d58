//! The quickest route along the rows, the columns and the lanes between them.

use itertools::Itertools;
use pathfinding::directed::dijkstra::dijkstra;
use womper_core::games::grid::{Heading, PoseInTiles};

use super::routes::{Point, Trip, arriving, pose_at, spot_at};

/// Roughly in tenths of a second.
const HALF_TILE_COST: u32 = 12;
const TURN_COST: u32 = 25;
/// The cost of each half tile right beside another robot, so that a wider route is worth a detour.
const CLOSE_COST: u32 = 6;

/// `None` is the robot's start, which may lie between the points.
type Node = Option<(Point, Heading)>;

pub(super) fn find(trip: &Trip) -> Option<Vec<PoseInTiles>> {
    let is_goal = |node: &Node| {
        node.and_then(|(point, _)| spot_at(point)).is_some_and(|spot| trip.goals.contains(&spot))
    };
    let successors = |node: &Node| match *node {
        None => first_points(trip),
        Some((point, heading)) => next_points(trip, point, heading),
    };
    let (nodes, _) = dijkstra(&None, successors, is_goal)?;
    Some(corners(trip.start, nodes.into_iter().flatten().map(|(point, _)| pose_at(point))))
}

fn first_points(trip: &Trip) -> Vec<(Node, u32)> {
    let start = trip.start;
    let around = |along: f64| [(2.0 * along).floor() as i8, (2.0 * along).ceil() as i8];
    let points = around(start.x).into_iter().cartesian_product(around(start.y));
    let with_cost = |point| {
        let cost = start.distance_to(pose_at(point)) * 4.0 * f64::from(HALF_TILE_COST);
        (Some((point, Heading::nearest(start.yaw))), cost as u32)
    };
    points.filter(|&point| trip.is_clear(start, pose_at(point))).map(with_cost).collect()
}

fn next_points(trip: &Trip, from: Point, heading: Heading) -> Vec<(Node, u32)> {
    let step = |next: Heading| {
        let (dx, dy) = next.delta();
        let to = (from.0.saturating_add(dx), from.1.saturating_add(dy));
        let close = trip.others.iter().filter(|other| other.distance_to(pose_at(to)) < 0.6).count();
        let cost =
            HALF_TILE_COST + TURN_COST * u32::from(next != heading) + CLOSE_COST * close as u32;
        let is_open = trip.floor.contains(to) && trip.is_clear(pose_at(from), pose_at(to));
        is_open.then_some((Some((to, next)), cost))
    };
    Heading::ALL.into_iter().filter_map(step).collect()
}

/// The points at which the route bends or ends.
fn corners(start: PoseInTiles, points: impl Iterator<Item = PoseInTiles>) -> Vec<PoseInTiles> {
    let mut corners = vec![start];
    for point in points.filter(|point| point.distance_to(start) > 1e-6) {
        if let [.., before, last] = corners[..]
            && last.distance_to_line(before, point) < 1e-6
        {
            corners.pop();
        }
        corners.push(point);
    }
    corners.array_windows().map(|&[from, to]| arriving(from, to)).collect()
}
