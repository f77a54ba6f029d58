//! Which robot plays which role, and where the others are parked.

use itertools::Itertools;

use super::roll_call::{RestingRobot, RollCall};
use crate::games::grid::{Size, Spot};
use crate::games::hotspot::Colour;
use crate::games::puzzle::Puzzle;
use crate::games::text::counted;

pub(super) struct RoleAssignment {
    /// Each role, and the robot that plays it.
    pub roles: Vec<(String, String)>,
    /// Where each robot must go.
    pub targets: Vec<Spot>,
}

/// The area that robots are parked around: the board, but at least Hot Spot's 4×4.
pub(super) fn floor_size(puzzle: &Puzzle) -> Size {
    let Puzzle::Wumpus(world) = puzzle else { return Size::STANDARD };
    Size::new(
        world.size().width.max(Size::STANDARD.width),
        world.size().height.max(Size::STANDARD.height),
    )
}

impl RollCall {
    /// Says which robots to add or remove, if `puzzle` cannot be played with these robots.
    pub(crate) fn check_robots_for(&self, puzzle: &Puzzle) -> Result<(), String> {
        let required = required_roles(puzzle);
        let mut advice = Vec::new();
        if self.has_fleet() {
            for colour in [Colour::Green, Colour::Blue] {
                let needed = required.iter().filter(|role| role.colour == colour).count();
                let there = self.fleet.iter().filter(|member| member.colour == colour).count();
                advice.extend((needed > there).then(|| {
                    format!("add {}", counted(needed - there, &format!("{colour} robot")))
                }));
            }
        } else {
            let missing = required.iter().filter(|role| !self.names.contains(&role.name));
            let surplus =
                self.names.iter().filter(|name| required.iter().all(|role| role.name != **name));
            advice.extend(missing.map(|role| format!("add {}", role.name)));
            advice.extend(surplus.map(|name| format!("remove {name}")));
        }
        if advice.is_empty() {
            Ok(())
        } else {
            Err(format!("this board needs other robots: {}", advice.join(", ")))
        }
    }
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
    roll: &RollCall,
    robots: &[RestingRobot],
    puzzle: &Puzzle,
) -> Result<RoleAssignment, String> {
    roll.check_robots_for(puzzle)?;
    let required = required_roles(puzzle);
    let can_fill = |robot: usize, role: usize| match roll.fleet.get(robot) {
        Some(member) => member.colour == required[role].colour,
        None => robots[robot].name == required[role].name,
    };
    let mut targets = vec![None; robots.len()];
    let starts: Vec<_> = required.iter().map(|role| role.start).collect();
    let players = assign_nearest(robots, &starts, &mut targets, can_fill);
    assign_nearest(
        robots,
        &Spot::around(floor_size(puzzle)).collect_vec(),
        &mut targets,
        |_, _| true,
    );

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
