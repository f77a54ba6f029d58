//! Routes that bring the robots to their targets, half a tile clear of every robot that stands.
//!
//! The routes are planned as if the robots drove one after another. So whichever robot is late,
//! the others need only wait for it.

use itertools::Itertools;
use womper_core::games::grid::{Heading, PoseInTiles, Size, Spot, wrap_angle};
use womper_core::protocol::{Action, Command};

use super::resting_robot::{CLEARANCE, RestingRobot, is_free, spot_under};

/// A centre, the middle of a tile's side, or a corner: x and y in half tiles.
pub(super) type Point = (i8, i8);

/// Where robots may drive.
pub(super) struct DrivingArea {
    /// Without the parking ring.
    pub size: Size,
    /// The robots that are out of service.
    pub obstacles: Vec<PoseInTiles>,
}

impl DrivingArea {
    pub fn parking_spots(&self) -> Vec<Spot> {
        Spot::around(self.size).filter(|&spot| is_free(spot, &self.obstacles)).collect()
    }

    /// The tiles, their lanes and the parking spots. The corners are left to the camera's tags.
    pub fn contains(&self, (x, y): Point) -> bool {
        let Size { width, height } = self.size;
        let in_lanes = (-1..2 * width as i8).contains(&x) && (-1..2 * height as i8).contains(&y);
        in_lanes || spot_at((x, y)).is_some_and(|spot| Spot::around(self.size).contains(&spot))
    }
}

/// One robot that needs a route, among the others that stand.
pub(super) struct Trip<'a> {
    pub robot: usize,
    pub start: PoseInTiles,
    /// Any of these will do. The nearest comes first.
    pub goals: Vec<Spot>,
    pub others: Vec<PoseInTiles>,
    pub floor: &'a DrivingArea,
}

impl Trip<'_> {
    /// A robot that was stopped too close to another may leave, but come no closer.
    pub fn is_clear(&self, from: PoseInTiles, to: PoseInTiles) -> bool {
        self.others.iter().all(|other| {
            let distance = other.distance_to_line(from, to);
            distance >= CLEARANCE
                || distance >= other.distance_to(from) - 0.02
                    && other.distance_to(from) < CLEARANCE
                    && other.distance_to(to) >= CLEARANCE
        })
    }
}

pub(super) struct Route {
    pub robot: usize,
    /// Where the route bends or ends. Each faces the way in which the robot arrives.
    pub waypoints: Vec<PoseInTiles>,
}

/// Routes each robot to its target. Of the robots that have a way, the first in `order` goes next.
/// Every route that `find` gives is taken.
pub(super) fn plan(
    robots: &[RestingRobot],
    targets: &[Spot],
    floor: &DrivingArea,
    order: &[usize],
    mut find: impl FnMut(&Trip) -> Option<Vec<PoseInTiles>>,
) -> Result<Vec<Route>, String> {
    let mut places = robots.iter().map(|robot| robot.pose).collect_vec();
    let mut routes = Vec::new();
    loop {
        let is_waiting = |&robot: &usize| spot_under(places[robot]) != Some(targets[robot]);
        let waiting = order.iter().copied().filter(is_waiting).collect_vec();
        let Some(&first) = waiting.first() else { return Ok(routes) };
        // Robots that stand on each other's targets need one of them to step aside.
        let is_in_the_way =
            |&robot: &usize| spot_under(places[robot]).is_none_or(|spot| targets.contains(&spot));
        let spare = || floor.size.tiles().map(Spot::from).chain(Spot::around(floor.size));
        let aside = (waiting.iter().copied().filter(is_in_the_way))
            .map(|robot| (robot, spare().filter(|spot| !targets.contains(spot)).collect()));
        let direct = waiting.iter().map(|&robot| (robot, vec![targets[robot]]));
        let route = direct.chain(aside).find_map(|(robot, goals)| {
            Some(Route { robot, waypoints: find(&trip(robot, goals, &places, floor)?)? })
        });
        let Some(route) = route else {
            let (name, place, target) = (&robots[first].name, places[first], targets[first]);
            return Err(format!(
                "{name}, at {place}, has no clear way to {target}: move it by hand"
            ));
        };
        places[route.robot] = *route.waypoints.last().expect("a route leads somewhere");
        routes.push(route);
    }
}

/// `None` if every goal is taken.
fn trip<'a>(
    robot: usize,
    mut goals: Vec<Spot>,
    places: &[PoseInTiles],
    floor: &'a DrivingArea,
) -> Option<Trip<'a>> {
    let mut others = [places, &floor.obstacles].concat();
    let start = others.remove(robot);
    goals.retain(|&goal| is_free(goal, &others));
    let distance = |goal: &Spot| start.distance_to(goal.facing(0.0));
    goals.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    (!goals.is_empty()).then_some(Trip { robot, start, goals, others, floor })
}

/// The turns and moves that drive `routes`. Each robot of `last_turns` then faces that way.
pub(super) fn commands(
    robots: &[RestingRobot],
    routes: Vec<Route>,
    last_turns: &[(usize, Heading)],
) -> Vec<Command> {
    let mut commands = Vec::new();
    let mut places = robots.iter().map(|robot| robot.pose).collect_vec();
    // Centring comes first, since a robot that is off its centre narrows the lanes beside it.
    for robot in robots.iter().filter(|robot| robot.needs_placing) {
        push(&mut commands, &robot.name, Action::Turn, 0.0, robot.pose);
    }
    for Route { robot, waypoints } in routes {
        let (name, place) = (&robots[robot].name, &mut places[robot]);
        for end in waypoints {
            push_turn(&mut commands, name, *place, end.yaw);
            push(&mut commands, name, Action::Move, place.distance_to(end), end);
            *place = end;
        }
    }
    for &(robot, heading) in last_turns {
        push_turn(&mut commands, &robots[robot].name, places[robot], heading.yaw());
    }
    commands
}

fn push_turn(commands: &mut Vec<Command>, robot: &str, place: PoseInTiles, yaw: f64) {
    let angle = wrap_angle(yaw - place.yaw);
    if angle.abs() > 1e-6 {
        push(commands, robot, Action::Turn, angle, PoseInTiles { yaw, ..place });
    }
}

fn push(commands: &mut Vec<Command>, robot: &str, action: Action, amount: f64, after: PoseInTiles) {
    let (distance, angle) = if action == Action::Move { (amount, 0.0) } else { (0.0, amount) };
    let PoseInTiles { x, y, yaw } = after;
    commands.push(Command {
        step: commands.len() as u32 + 1,
        leg: commands.iter().filter(|command| command.robot == robot).count() as u32 + 1,
        robot: robot.into(),
        action,
        distance,
        angle,
        x,
        y,
        yaw,
        reason: "on its way to the board".into(),
        ..Command::default()
    });
}

/// `to`, facing away from `from`.
pub(super) fn arriving(from: PoseInTiles, to: PoseInTiles) -> PoseInTiles {
    PoseInTiles { yaw: (to.y - from.y).atan2(to.x - from.x), ..to }
}

pub(super) fn pose_at((x, y): Point) -> PoseInTiles {
    PoseInTiles { x: f64::from(x) / 2.0, y: f64::from(y) / 2.0, yaw: 0.0 }
}

pub(super) fn spot_at((x, y): Point) -> Option<Spot> {
    (x % 2 == 0 && y % 2 == 0).then_some(Spot { x: x / 2, y: y / 2 })
}
