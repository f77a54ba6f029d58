//! Routes for robots that drive at the same time, in straight lines at any angle.
//!
//! The times here are estimates, and only choose among plans. What keeps the robots apart is the
//! order of their segments, which [`SetupDrive`](super::SetupDrive) holds them to.

use itertools::Itertools;
use pathfinding::directed::astar::astar;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use womper_core::games::grid::{PoseInTiles, Spot, wrap_angle};

use super::resting_robot::RestingRobot;
use super::routes::{self, DrivingArea, Route, Trip, arriving, pose_at};
use super::swept_line::{ClearWhen, SweptLine};

/// In seconds: coming to rest, and the messages that end one command and begin the next.
const COMMAND_TIME: f64 = 0.3;
/// In seconds, until a robot's report shows that it has passed.
const REPORT_TIME: f64 = 0.2;
/// The search for a quicker plan ends after trying this many segments. Counting them, and not
/// the time, gives the same plan on any computer.
const MOST_SEGMENTS: u32 = 40_000;
/// Even the first plan is given up after this many, and the robots then keep to the lanes.
const MOST_SEGMENTS_AT_ALL: u32 = 2 * MOST_SEGMENTS;
/// No straight way across a floor has more places to wait on it.
const MOST_WAITING_PLACES: usize = 24;
/// The search for a quicker plan also ends after this many plans for each pair of robots.
const PLANS_PER_PAIR: usize = 12;

/// The routes with which the last robot arrives soonest, of those that were tried, and their
/// targets. `may_swap` says whether two robots may take each other's targets.
pub(super) fn quickest(
    robots: &[RestingRobot],
    targets: &[Spot],
    floor: &DrivingArea,
    may_swap: impl Fn(&[Spot], usize, usize) -> bool,
) -> Option<(Vec<Route>, Vec<Spot>)> {
    let alone = |robot: usize| seconds_alone(&robots[robot], targets[robot]);
    let furthest_first = (0..robots.len()).sorted_by(|&a, &b| alone(b).total_cmp(&alone(a)));
    let mut choice = Choice { order: furthest_first.collect(), targets: targets.into() };
    let mut timetable = Timetable { robots, bookings: Vec::new(), segments_tried: 0 };
    let (mut routes, mut best) = timetable.plan(&choice, floor, f64::INFINITY)?;

    let least = (0..robots.len()).map(alone).fold(0.0, f64::max);
    let pairs = (0..robots.len()).array_combinations().collect_vec();
    let mut random = ChaCha8Rng::seed_from_u64(0);
    for _ in 0..PLANS_PER_PAIR * pairs.len() {
        if timetable.segments_tried > MOST_SEGMENTS || best <= least + COMMAND_TIME {
            break;
        }
        let (mut changed, &[a, b]) = (choice.clone(), pairs.choose(&mut random)?);
        if random.random_bool(0.5) && may_swap(&changed.targets, a, b) {
            changed.targets.swap(a, b);
        }
        match random.random_range(0..3) {
            0 => changed.order[a..=b].rotate_left(1),
            1 => changed.order[a..=b].rotate_right(1),
            _ => changed.order.swap(a, b),
        }
        // A plan that is only as quick is taken too, since it may be one change from a quicker.
        if let Some(plan) = timetable.plan(&changed, floor, best + 0.01) {
            (routes, best) = plan;
            choice = changed;
        }
    }
    Some((routes, choice.targets))
}

/// How long `robot` would take to `target` on an empty floor.
pub(super) fn seconds_alone(robot: &RestingRobot, target: Spot) -> f64 {
    let to = arriving(robot.pose, target.facing(0.0));
    if robot.spot() == Some(target) {
        return 0.0;
    }
    turn_time(robot, robot.pose, to) + drive_time(robot, robot.pose, to)
}

fn turn_time(robot: &RestingRobot, from: PoseInTiles, to: PoseInTiles) -> f64 {
    let angle = wrap_angle(to.yaw - from.yaw);
    if angle.abs() > 1e-6 { robot.settings.seconds_to_turn(angle) + COMMAND_TIME } else { 0.0 }
}

fn drive_time(robot: &RestingRobot, from: PoseInTiles, to: PoseInTiles) -> f64 {
    let tiles = from.distance_to(to);
    if tiles > 1e-6 { robot.settings.seconds_to_drive(tiles) + COMMAND_TIME } else { 0.0 }
}

/// What the search varies.
#[derive(Clone)]
struct Choice {
    /// The order in which routes are planned. A robot gives way to those before it.
    order: Vec<usize>,
    targets: Vec<Spot>,
}

/// A planned segment, with its times in seconds from the start of the set-up.
struct Booking {
    robot: usize,
    segment: SweptLine,
    start: f64,
    end: f64,
}

/// A node of the search for one route. The points are indices of waypoints.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Arrival {
    point: usize,
    came_from: usize,
    millis: u32,
}

const GOAL: usize = 0;
const START: usize = 1;

struct Timetable<'a> {
    robots: &'a [RestingRobot],
    bookings: Vec<Booking>,
    segments_tried: u32,
}

impl Timetable<'_> {
    /// The routes, and when the last robot arrives. `None` if that is not before `deadline`.
    fn plan(
        &mut self,
        choice: &Choice,
        floor: &DrivingArea,
        deadline: f64,
    ) -> Option<(Vec<Route>, f64)> {
        self.bookings.clear();
        let (robots, mut is_too_slow) = (self.robots, false);
        let routes = routes::plan(robots, &choice.targets, floor, &choice.order, |trip| {
            let route = if is_too_slow { None } else { self.book_route(trip, deadline) };
            is_too_slow = route.is_none() && deadline.is_finite();
            route
        });
        Some((routes.ok()?, self.bookings.iter().map(|booking| booking.end).fold(0.0, f64::max)))
    }

    /// Finds the route to the trip's nearest goal that arrives first, waits included.
    fn book_route(&mut self, trip: &Trip, mut deadline: f64) -> Option<Vec<PoseInTiles>> {
        let (robot, points) = (&self.robots[trip.robot], waypoints(trip));
        let pose_of = |arrival: &Arrival| match arrival.point {
            START => trip.start,
            point => arriving(points[arrival.came_from], points[point]),
        };
        let time_left = points.iter().map(|&it| drive_time(robot, it, points[GOAL])).collect_vec();
        let mut is_expanded = vec![false; points.len()];
        let successors = |arrival: &Arrival| {
            let (from, now) = (pose_of(arrival), f64::from(arrival.millis) / 1000.0);
            let mut successors = Vec::new();
            if std::mem::replace(&mut is_expanded[arrival.point], true)
                || self.segments_tried > MOST_SEGMENTS_AT_ALL
            {
                return successors;
            }
            for point in (0..points.len()).filter(|&point| !is_expanded[point]) {
                self.segments_tried += 1;
                let least = now + drive_time(robot, from, points[point]) + time_left[point];
                if least >= deadline || !trip.is_clear(from, points[point]) {
                    continue;
                }
                let end = self.booking(trip.robot, from, arriving(from, points[point]), now).end;
                if end + time_left[point] < deadline {
                    deadline = if point == GOAL { end } else { deadline };
                    let next = Arrival { point, came_from: arrival.point, millis: millis(end) };
                    successors.push((next, next.millis.saturating_sub(arrival.millis)));
                }
            }
            successors
        };
        let start = Arrival { point: START, came_from: START, millis: 0 };
        let estimate = |arrival: &Arrival| millis(time_left[arrival.point]);
        let (arrivals, _) = astar(&start, successors, estimate, |it| it.point == GOAL)?;

        let route = arrivals.iter().map(pose_of).collect_vec();
        for &[from, to] in route.array_windows() {
            self.bookings.push(self.booking(trip.robot, from, to, 0.0));
        }
        Some(route[1..].into())
    }

    /// The turn and the drive from `from` to `to`, as soon after `now` as the bookings allow.
    fn booking(&self, robot: usize, from: PoseInTiles, to: PoseInTiles, now: f64) -> Booking {
        let (segment, resting) = (SweptLine { from, to }, &self.robots[robot]);
        let may_turn = self.free_at(robot, SweptLine { from, to: from }, now);
        let start = self.free_at(robot, segment, may_turn + turn_time(resting, from, to));
        Booking { robot, segment, start, end: start + drive_time(resting, from, to) }
    }

    /// When `robot` has driven its own bookings, and the other robots' have cleared `segment`.
    fn free_at(&self, robot: usize, segment: SweptLine, earliest: f64) -> f64 {
        self.bookings.iter().rev().fold(earliest, |time, earlier| {
            if earlier.end <= time || earlier.robot == robot {
                return time.max(earlier.end);
            }
            match earlier.segment.clears(segment) {
                None => time,
                Some(ClearWhen::Finished) => earlier.end,
                Some(ClearWhen::TilesLeft(tiles)) => {
                    let share_left = tiles / earlier.segment.length();
                    time.max(earlier.end - share_left * (earlier.end - earlier.start) + REPORT_TIME)
                }
            }
        })
    }
}

/// The goal, the start, places to wait on the straight way, and the points around other robots.
fn waypoints(trip: &Trip) -> Vec<PoseInTiles> {
    let goal = arriving(trip.start, trip.goals[0].facing(0.0));
    let on_the_way = (1..trip.start.distance_to(goal) as u32)
        .take(MOST_WAITING_PLACES)
        .map(|n| goal.ahead(-f64::from(n)));
    let around = |other: &PoseInTiles| {
        let [x, y] = [other.x, other.y].map(|tiles| (2.0 * tiles).round().clamp(-99.0, 99.0) as i8);
        (x - 1..=x + 1).cartesian_product(y - 1..=y + 1)
    };
    let beside_others = (trip.others.iter().flat_map(around).unique())
        .filter(|&point| trip.floor.contains(point))
        .map(pose_at);
    let is_of_use = |point: &PoseInTiles| {
        trip.is_clear(*point, *point)
            && point.distance_to(trip.start).min(point.distance_to(goal)) > 0.25
    };
    [goal, trip.start]
        .into_iter()
        .chain(on_the_way.chain(beside_others).filter(is_of_use))
        .collect()
}

fn millis(seconds: f64) -> u32 {
    (1000.0 * seconds) as u32
}
