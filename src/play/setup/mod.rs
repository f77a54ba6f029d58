//! Before a game with robots: the roll call, who plays which role, and the drive to the board.

mod casting;
mod drive;
mod roll_call;
mod routes;
#[cfg(test)]
mod tests;

pub(crate) use drive::{SetupDrive, SetupProgress};
#[cfg_attr(not(feature = "ros"), allow(unused_imports))]
pub(crate) use roll_call::{Member, RollCall};

use self::casting::Cast;
use crate::games::puzzle::Puzzle;
use crate::protocol::Command;

/// What brings the robots from where they stand to a game's start.
pub(crate) struct SetupPlan {
    /// Each role, and the robot that plays it.
    pub roles: Vec<(String, String)>,
    /// They name the robots themselves, and lack an episode.
    pub commands: Vec<Command>,
}

/// `may_drive` is false if the robots must already stand on their tiles.
pub(crate) fn plan(roll: &RollCall, puzzle: &Puzzle, may_drive: bool) -> Result<SetupPlan, String> {
    if let Some(name) = roll.unplaceable(puzzle) {
        return Err(format!(
            "{name} has no anchor: put the robots on the new board and anchor each, or use a fleet file"
        ));
    }
    let standing = roll.standing(puzzle);
    let Cast { roles, targets } = casting::cast(roll, &standing, puzzle)?;
    let off_tile = standing.iter().zip(&targets).filter(|(robot, target)| !robot.is_on(**target));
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
        commands: routes::commands(standing, &targets, casting::floor_size(puzzle))?,
    })
}
