//! Which robot plays which role, and where the others are parked.

use std::time::Duration;

use itertools::Itertools;

use super::robot_table::{RestingRobot, RobotTable};
use super::routes::Floor;
use crate::games::grid::Spot;
use crate::games::hotspot::Colour;
use crate::games::puzzle::Puzzle;
use crate::games::text::counted;

pub(super) struct RoleAssignment {
    /// Each role, and the robot that plays it.
    pub roles: Vec<(String, String)>,
    /// Where each robot must go.
    pub targets: Vec<Spot>,
}

/// Says which robots to add or remove, if `puzzle` cannot be played even with every robot.
pub(super) fn check_robots_exist(table: &RobotTable, puzzle: &Puzzle) -> Result<(), String> {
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
        let surplus =
            table.all().iter().filter(|robot| required.iter().all(|role| role.name != robot.name));
        advice.extend(missing.map(|role| format!("add {}", role.name)));
        advice.extend(surplus.map(|robot| format!("remove {}", robot.name)));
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
    let needed = (table.all().iter())
        .filter(|robot| robot.member.as_ref().is_none_or(|member| is_short_of(member.colour)));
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

pub(super) fn assign_roles(
    robots: &[RestingRobot],
    puzzle: &Puzzle,
    floor: &Floor,
) -> Result<RoleAssignment, String> {
    let required = required_roles(puzzle);
    let can_fill = |robot: usize, role: usize| match &robots[robot].member {
        Some(member) => member.colour == required[role].colour,
        None => robots[robot].name == required[role].name,
    };
    let mut targets = vec![None; robots.len()];
    let starts: Vec<_> = required.iter().map(|role| role.start).collect();
    let players = assign_nearest(robots, &starts, &mut targets, can_fill);
    assign_nearest(robots, &floor.parking_spots(), &mut targets, |_, _| true);

    let unparked = robots.iter().zip(&targets).filter(|(_, target)| target.is_none());
    if let names @ [_, ..] = &unparked.map(|(robot, _)| robot.name.as_str()).collect_vec()[..] {
        return Err(format!("no place is left to park every robot: remove {}", names.join(", ")));
    }
    let roles = players.into_iter().sorted_by_key(|&(_, role)| role);
    Ok(RoleAssignment {
        roles: roles
            .map(|(robot, role)| (required[role].name.clone(), robots[robot].name.clone()))
            .collect(),
        targets: targets.into_iter().flatten().collect(),
    })
}

/// Gives `spots` to robots that have no target, the nearest pair first, so that a robot that stands
/// on a spot stays there. Returns the pairs, as indices.
fn assign_nearest(
    robots: &[RestingRobot],
    spots: &[Spot],
    targets: &mut [Option<Spot>],
    can_fill: impl Fn(usize, usize) -> bool,
) -> Vec<(usize, usize)> {
    let distance =
        |&(robot, spot): &(usize, usize)| robots[robot].pose.distance_to(spots[spot].facing(0.0));
    let mut pairs = (0..robots.len()).cartesian_product(0..spots.len()).collect_vec();
    pairs.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    pairs.retain(|&(robot, spot)| {
        let is_free = targets[robot].is_none() && !targets.contains(&Some(spots[spot]));
        let is_taken = is_free && can_fill(robot, spot);
        if is_taken {
            targets[robot] = Some(spots[spot]);
        }
        is_taken
    });
    pairs
}
