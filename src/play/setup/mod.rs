//! Before a game with robots: whether they can play it, who plays which role, and the drive there.

mod drive;
mod robot_table;
mod roles;
mod routes;
#[cfg(test)]
mod tests;

use std::time::Duration;

pub(crate) use drive::{SetupDrive, SetupProgress};
use itertools::Itertools;
#[cfg_attr(not(feature = "ros"), allow(unused_imports))]
pub(crate) use robot_table::FleetMember;
pub(crate) use robot_table::{Duty, RECENTRING_RADIUS, RobotTable, is_in_play_area};

use self::robot_table::RestingRobot;
use self::roles::RoleAssignment;
use self::routes::Floor;
use crate::games::grid::{PoseInTiles, Size};
use crate::games::hotspot::START_HEADING;
use crate::games::puzzle::Puzzle;
use crate::protocol::Command;

/// The roles and commands that bring the robots to a game's start.
pub(crate) struct SetupPlan {
    /// Each role, and the robot that plays it.
    pub roles: Vec<(String, String)>,
    /// Where each robot in service stands before the first command.
    pub places: Vec<(String, PoseInTiles)>,
    /// The commands use the robots' own names, and have no episode yet.
    pub commands: Vec<Command>,
}

/// Says what a person must see to before `puzzle` can be played. `None` is for the drive home.
pub(crate) fn check(
    table: &RobotTable,
    now: Duration,
    puzzle: Option<&Puzzle>,
) -> Result<(), String> {
    let mut lines = Vec::new();
    if let Some(puzzle) = puzzle {
        roles::check_robots_exist(table, puzzle)?;
        lines.extend(roles::needed_absentees(table, now, puzzle));
    }
    if lines.is_empty() {
        for (robot, absence) in table.out_of_service(now) {
            let is_in_the_way =
                |&pose: &_| puzzle.is_some_and(|it| is_in_play_area(pose, it.size()));
            let place = match robot.pose().filter(is_in_the_way) {
                _ if !robot.is_place_known() => "could be anywhere".into(),
                Some(pose) => format!("was last on the board at {pose}"),
                None => continue,
            };
            lines.push(format!(
                "{absence}, and {place}: carry it away, and then ask for `take_off`"
            ));
        }
    }
    lines.extend(table.lost(now));
    if lines.is_empty() { Ok(()) } else { Err(lines.join("; ")) }
}

/// `may_drive` is false if the robots must already stand on their tiles.
pub(crate) fn plan(
    table: &RobotTable,
    now: Duration,
    puzzle: &Puzzle,
    may_drive: bool,
) -> Result<SetupPlan, String> {
    if let Some(name) = table.unplaceable(puzzle) {
        return Err(format!(
            "{name} has no anchor: put each robot on its tile of the new board, facing {START_HEADING}, \
             and call its `anchor`, or use a fleet file"
        ));
    }
    let (robots, floor) =
        (table.resting_robots(now, Some(puzzle)), floor(table, now, puzzle.size()));
    let RoleAssignment { roles, targets } = roles::assign_roles(&robots, puzzle, &floor)?;
    let off_tile = robots.iter().zip(&targets).filter(|(robot, target)| !robot.is_on(**target));
    let off_tile = off_tile
        .map(|(robot, target)| {
            format!("{} is off its tile: at {}, not on {target}", robot.name, robot.pose)
        })
        .join("; ");
    if !may_drive && !off_tile.is_empty() {
        return Err(format!(
            "{off_tile}; put it there, facing {START_HEADING}, and call `anchor`, or call `new_game`"
        ));
    }
    let places = places(&robots);
    Ok(SetupPlan { roles, places, commands: routes::commands(robots, &targets, &floor, None)? })
}

/// Brings each robot in service to its home, facing north.
pub(crate) fn plan_home(table: &RobotTable, now: Duration) -> Result<SetupPlan, String> {
    let robots = table.resting_robots(now, None);
    let homes = robots.iter().filter_map(|robot| Some(robot.member.as_ref()?.home)).collect_vec();
    let (places, floor) = (places(&robots), floor(table, now, Size::STANDARD));
    let commands = routes::commands(robots, &homes, &floor, Some(START_HEADING))?;
    Ok(SetupPlan { roles: Vec::new(), places, commands })
}

fn places(robots: &[RestingRobot]) -> Vec<(String, PoseInTiles)> {
    robots.iter().map(|robot| (robot.name.clone(), robot.pose)).collect()
}

/// Without a fleet file, the floor is taken to be the board, but at least Hot Spot's 4×4.
fn floor(table: &RobotTable, now: Duration, board: Size) -> Floor {
    let Size { width, height } = Size::STANDARD;
    Floor {
        size: table.floor().unwrap_or(Size::new(board.width.max(width), board.height.max(height))),
        obstacles: table.out_of_service(now).filter_map(|(robot, _)| robot.pose()).collect(),
    }
}
