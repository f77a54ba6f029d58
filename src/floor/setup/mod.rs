//! Before a game with robots: whether they can play it, who plays which role, and the drive there.

mod drive;
mod duty;
mod lane_route;
mod resting_robot;
mod robot;
mod robot_table;
mod roles;
mod routes;
mod stranded;
mod swept_line;
#[cfg(test)]
pub(crate) mod tests;
mod timetable;

use std::time::Duration;

pub(crate) use drive::{SetupDrive, SetupPlan, SetupProgress};
pub use duty::Duties;
pub(crate) use duty::Duty;
use itertools::Itertools;
pub(crate) use robot::{RECENTRING_RADIUS, is_in_play_area};
pub use robot_table::RobotTable;
pub use stranded::game_avoids;
use womper_core::games::grid::{Heading, Size, Spot, TilePose};
use womper_core::games::hotspot::START_HEADING;
use womper_core::games::puzzle::Puzzle;

use self::resting_robot::{RestingRobot, is_free};
use self::roles::Casting;
use self::routes::DrivingArea;

/// Says what a person must see to before `puzzle` can be played. `None` is for the drive home.
/// Unless `is_known`, the puzzle only says where the robots start, and any tile may be needed.
pub fn check(
    table: &RobotTable,
    now: Duration,
    puzzle: Option<&Puzzle>,
    is_known: bool,
) -> Result<(), String> {
    let mut lines = Vec::new();
    if let Some(puzzle) = puzzle {
        roles::check_robots_exist(table, now, puzzle)?;
        lines.extend(roles::needed_absentees(table, now, puzzle));
    }
    if lines.is_empty() {
        for (robot, absence) in table.out_of_service(now) {
            let is_avoided =
                |it| is_known && robot.resting_spot().is_some_and(|spot| game_avoids(it, &[spot]));
            let is_in_the_way = |&pose: &_| {
                puzzle.is_some_and(|it| is_in_play_area(pose, it.size()) && !is_avoided(it))
            };
            let mut members = table.in_service(now).filter_map(|it| it.member.as_ref());
            let blocked = members.find(|it| !is_free(it.home, robot.pose().as_slice()));
            let place = match (robot.pose().filter(is_in_the_way), blocked) {
                _ if !robot.is_place_known() => "could be anywhere".into(),
                (Some(pose), _) => format!("was last on the board at {pose}"),
                (_, Some(other)) if puzzle.is_none() => {
                    format!("stands on the home of {}", other.name)
                }
                _ => continue,
            };
            lines.push(format!("{absence}, and {place}: carry it away, and mark it as taken off"));
        }
    }
    lines.extend(table.in_service(now).filter_map(|robot| robot.why_lost()));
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
             and anchor it, or use a fleet file"
        ));
    }
    let robots = table.resting_robots(now, Some(puzzle));
    let floor = floor(table, now, puzzle.size());
    let casting = Casting::new(&robots, puzzle);
    // Together, the longest drives count most. One after another, all count the same.
    let power = if drive_together(&robots) { 4 } else { 1 };
    let cost = |robot: &_, spot| timetable::seconds_alone(robot, spot).powi(power);
    let targets = casting.targets(&floor, cost)?;
    let off_tile = robots.iter().zip(&targets).filter(|(it, target)| it.spot() != Some(**target));
    let off_tile = off_tile
        .map(|(robot, target)| {
            format!("{} is off its tile: at {}, not on {target}", robot.name, robot.pose)
        })
        .join("; ");
    if !may_drive && !off_tile.is_empty() {
        return Err(format!(
            "{off_tile}; put it there, facing {START_HEADING}, and anchor it, or ask for a new game"
        ));
    }
    let may_swap =
        |targets: &[Spot], a, b| casting.may_take(a, targets[b]) && casting.may_take(b, targets[a]);
    // The Wumpus robot can face its first way while the others are still parking.
    let last_turn = match puzzle {
        Puzzle::Wumpus(world) if may_drive && drive_together(&robots) => {
            let TilePose { tile, heading } = world.variant().start();
            targets.iter().position(|&target| target == tile.into()).map(|robot| (robot, heading))
        }
        _ => None,
    };
    let (plan, targets) = plan_drive(&robots, targets, &floor, may_swap, last_turn.as_slice())?;
    Ok(SetupPlan { roles: casting.roles(&targets), ..plan })
}

/// Brings each robot in service to its home, facing north.
pub(crate) fn plan_home(table: &RobotTable, now: Duration) -> Result<SetupPlan, String> {
    let robots = table.resting_robots(now, None);
    let homes = robots.iter().filter_map(|robot| Some(robot.member.as_ref()?.home)).collect_vec();
    let floor = floor(table, now, Size::STANDARD);
    let last_turns = (0..robots.len()).map(|robot| (robot, START_HEADING)).collect_vec();
    Ok(plan_drive(&robots, homes, &floor, |_, _, _| false, &last_turns)?.0)
}

/// The plan has no roles yet. The targets come back as the plan has shared them out.
fn plan_drive(
    robots: &[RestingRobot],
    targets: Vec<Spot>,
    floor: &DrivingArea,
    may_swap: impl Fn(&[Spot], usize, usize) -> bool,
    last_turns: &[(usize, Heading)],
) -> Result<(SetupPlan, Vec<Spot>), String> {
    let is_together = drive_together(robots);
    let quickest = is_together.then(|| timetable::quickest(robots, &targets, floor, may_swap));
    // The lanes may still offer a way where robots were stopped close together.
    let (routes, targets) = match quickest.flatten() {
        Some(found) => found,
        None => {
            // A robot between tiles blocks a lane, so it goes first.
            let order = (0..robots.len()).sorted_by_key(|&robot| robots[robot].spot().is_some());
            let order = order.collect_vec();
            (routes::plan(robots, &targets, floor, &order, lane_route::find)?, targets)
        }
    };
    let places = robots.iter().map(|robot| (robot.name.clone(), robot.pose)).collect();
    let commands = routes::commands(robots, routes, last_turns);
    Ok((SetupPlan { roles: Vec::new(), places, commands, is_together }, targets))
}

/// Only drivers with `smooth` keep to their segments closely enough.
fn drive_together(robots: &[RestingRobot]) -> bool {
    robots.iter().all(|robot| robot.settings.smooth)
}

/// Without a fleet file, the floor is taken to be the board, but at least Hot Spot's 4×4.
fn floor(table: &RobotTable, now: Duration, board: Size) -> DrivingArea {
    let Size { width, height } = Size::STANDARD;
    DrivingArea {
        size: table.floor().unwrap_or(Size::new(board.width.max(width), board.height.max(height))),
        obstacles: table.out_of_service(now).filter_map(|(robot, _)| robot.pose()).collect(),
    }
}
