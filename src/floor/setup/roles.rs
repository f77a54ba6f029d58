//! Which robot plays which role, and where the others are parked.

use std::time::Duration;

use itertools::Itertools;
use pathfinding::kuhn_munkres::kuhn_munkres_min;
use pathfinding::matrix::Matrix;
use womper_core::games::grid::Spot;
use womper_core::games::hotspot::Colour;
use womper_core::games::puzzle::Puzzle;
use womper_core::games::text::counted;

use super::resting_robot::RestingRobot;
use super::robot_table::RobotTable;
use super::routes::DrivingArea;

/// Says which robots to add or remove, if `puzzle` cannot be played even with every robot.
pub(super) fn check_robots_exist(
    table: &RobotTable,
    now: Duration,
    puzzle: &Puzzle,
) -> Result<(), String> {
    let required = required_roles(puzzle);
    let mut advice = Vec::new();
    if table.has_fleet() {
        for colour in [Colour::Green, Colour::Blue] {
            let needed = required.iter().filter(|role| role.colour == colour).count();
            let members = table.all().iter().filter_map(|robot| robot.member.as_ref());
            let there = members.filter(|member| member.colour == colour).count();
            if needed > there {
                advice.push(format!("add {}", counted(needed - there, &format!("{colour} robot"))));
            }
        }
    } else {
        let missing = required.iter().filter(|role| table.get(&role.name).is_none());
        // A silent driver does not show that its robot has left the floor.
        let on_floor = table.all().iter().filter(|robot| robot.is_on_floor(now));
        let surplus = on_floor.filter(|robot| required.iter().all(|role| role.name != robot.name));
        advice.extend(missing.map(|role| format!("add {}", role.name)));
        advice.extend(surplus.map(|it| format!("remove {} and mark it as taken off", it.name)));
    }
    if advice.is_empty() {
        Ok(())
    } else {
        Err(format!("this board needs other robots: {}", advice.join(", ")))
    }
}

/// Why each robot is out of service that `puzzle` cannot do without.
pub(super) fn needed_absentees(table: &RobotTable, now: Duration, puzzle: &Puzzle) -> Vec<String> {
    let required = required_roles(puzzle);
    let is_short_of = |colour: Colour| {
        required.iter().filter(|role| role.colour == colour).count()
            > table.count_in_service(colour, now)
    };
    let needed = table.all().iter().filter(|robot| match &robot.member {
        Some(member) => is_short_of(member.colour),
        None => required.iter().any(|role| role.name == robot.name),
    });
    needed.filter_map(|robot| table.absence(robot, now)).collect()
}

struct Role {
    name: String,
    colour: Colour,
    start: Spot,
}

fn required_roles(puzzle: &Puzzle) -> Vec<Role> {
    let colours = match puzzle {
        Puzzle::Wumpus(_) => vec![Colour::Red],
        Puzzle::HotSpot(layout) => layout.robots().iter().map(|robot| robot.colour).collect(),
    };
    let starts = puzzle.starts().into_iter().zip(colours);
    starts.map(|((name, start), colour)| Role { name, colour, start: start.tile.into() }).collect()
}

/// The roles of one game, and the robots that are to fill them.
pub(super) struct Casting<'a> {
    robots: &'a [RestingRobot],
    required: Vec<Role>,
}

impl<'a> Casting<'a> {
    pub fn new(robots: &'a [RestingRobot], puzzle: &Puzzle) -> Self {
        Self { robots, required: required_roles(puzzle) }
    }

    /// Each robot's target, a role's start or a parking spot, for the least sum of `cost`.
    pub fn targets(
        &self,
        floor: &DrivingArea,
        cost: impl Fn(&RestingRobot, Spot) -> f64,
    ) -> Result<Vec<Spot>, String> {
        /// More than any sum of costs, so that every role is filled, and by a robot that may.
        const DECISIVE: i64 = 1 << 50;
        let starts = self.required.iter().map(|role| role.start);
        let spots = starts.chain(floor.parking_spots()).collect_vec();
        if let Some(surplus @ 1..) = self.robots.len().checked_sub(spots.len()) {
            let surplus = counted(surplus, "robot");
            return Err(format!("no place is left to park every robot: remove {surplus}"));
        }
        let weights = Matrix::from_fn(self.robots.len(), spots.len(), |(robot, index)| {
            let cost = (100.0 * cost(&self.robots[robot], spots[index])).min(1e13) as i64;
            match index < self.required.len() {
                true if self.may_take(robot, spots[index]) => cost - DECISIVE,
                true => DECISIVE,
                false => cost,
            }
        });
        Ok(kuhn_munkres_min(&weights).1.into_iter().map(|index| spots[index]).collect())
    }

    /// Whether `robot` may play the role that starts on `spot`. Any robot may park.
    pub fn may_take(&self, robot: usize, spot: Spot) -> bool {
        let RestingRobot { name, member, .. } = &self.robots[robot];
        self.required.iter().find(|role| role.start == spot).is_none_or(|role| match member {
            Some(member) => member.colour == role.colour,
            None => *name == role.name,
        })
    }

    /// Each role, and the robot whose target is that role's start.
    pub fn roles(&self, targets: &[Spot]) -> Vec<(String, String)> {
        let with_robot = |role: &Role| {
            let robot = targets.iter().position(|&target| target == role.start)?;
            Some((role.name.clone(), self.robots[robot].name.clone()))
        };
        self.required.iter().filter_map(with_robot).collect()
    }
}
