//! Before a game with robots: the roll call, who plays which role, and the drive to the board.

mod drive;
mod roles;
mod roll_call;
mod routes;
#[cfg(test)]
mod tests;

pub(crate) use drive::{SetupDrive, SetupProgress};
#[cfg_attr(not(feature = "ros"), allow(unused_imports))]
pub(crate) use roll_call::{FleetMember, RollCall};

use self::roles::RoleAssignment;
use crate::games::puzzle::Puzzle;
use crate::protocol::Command;

/// The roles and commands that bring the robots to a game's start.
pub(crate) struct SetupPlan {
    /// Each role, and the robot that plays it.
    pub roles: Vec<(String, String)>,
    /// The commands use the robots' own names, and have no episode yet.
    pub commands: Vec<Command>,
}

/// `may_drive` is false if the robots must already stand on their tiles.
pub(crate) fn plan(roll: &RollCall, puzzle: &Puzzle, may_drive: bool) -> Result<SetupPlan, String> {
    if let Some(name) = roll.unplaceable(puzzle) {
        return Err(format!(
            "{name} has no anchor: put the robots on the new board and anchor each, or use a fleet file"
        ));
    }
    let robots = roll.resting_robots(puzzle);
    let RoleAssignment { roles, targets } = roles::assign_roles(roll, &robots, puzzle)?;
    let off_tile = robots.iter().zip(&targets).filter(|(robot, target)| !robot.is_on(**target));
    let named: Vec<_> = off_tile
        .map(|(robot, target)| {
            format!("{} is off its tile: at {}, not on {target}", robot.name, robot.pose)
        })
        .collect();
    if !may_drive && !named.is_empty() {
        return Err(format!(
            "{}; put it back and call `anchor`, or call `new_game`",
            named.join("; ")
        ));
    }
    Ok(SetupPlan {
        roles,
        commands: routes::commands(robots, &targets, roles::floor_size(puzzle))?,
    })
}
