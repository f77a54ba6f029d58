//! Which robot plays which role, and where the others are parked.

use itertools::Itertools;

use super::roll_call::{RollCall, Standing};
use crate::games::grid::{Size, Spot};
use crate::games::hotspot::Colour;
use crate::games::puzzle::Puzzle;
use crate::games::text::counted;

pub(super) struct Cast {
    /// Each role, and the robot that plays it.
    pub roles: Vec<(String, String)>,
    /// Where each robot must go.
    pub targets: Vec<Spot>,
}

/// What robots are parked around: the board, but no less than Hot Spot's.
pub(super) fn floor_size(puzzle: &Puzzle) -> Size {
    let Puzzle::Wumpus(world) = puzzle else { return Size::STANDARD };
    Size::new(
        world.size().width.max(Size::STANDARD.width),
        world.size().height.max(Size::STANDARD.height),
    )
}

impl RollCall {
    /// Says which robots to add or remove, if `puzzle` cannot be played with these.
    pub(crate) fn check_robots_for(&self, puzzle: &Puzzle) -> Result<(), String> {
        let parts = parts(puzzle);
        let mut advice = Vec::new();
        if self.has_fleet() {
            for colour in [Colour::Green, Colour::Blue] {
                let needed = parts.iter().filter(|part| part.colour == colour).count();
                let there = self.fleet.iter().filter(|member| member.colour == colour).count();
                advice.extend((needed > there).then(|| {
                    format!("add {}", counted(needed - there, &format!("{colour} robot")))
                }));
            }
        } else {
            let missing = parts.iter().filter(|part| !self.names.contains(&part.role));
            let surplus =
                self.names.iter().filter(|name| parts.iter().all(|part| part.role != **name));
            advice.extend(missing.map(|part| format!("add {}", part.role)));
            advice.extend(surplus.map(|name| format!("remove {name}")));
        }
        if advice.is_empty() {
            Ok(())
        } else {
            Err(format!("this board needs other robots: {}", advice.join(", ")))
        }
    }
}

struct Part {
    role: String,
    colour: Colour,
    start: Spot,
}

fn parts(puzzle: &Puzzle) -> Vec<Part> {
    let colours = match puzzle {
        Puzzle::Wumpus(_) => vec![Colour::Red],
        Puzzle::HotSpot(layout) => layout.robots().iter().map(|robot| robot.colour).collect(),
    };
    let starts = puzzle.starts().into_iter().zip(colours);
    starts.map(|((role, start), colour)| Part { role, colour, start: start.tile.into() }).collect()
}

pub(super) fn cast(
    roll: &RollCall,
    standing: &[Standing],
    puzzle: &Puzzle,
) -> Result<Cast, String> {
    roll.check_robots_for(puzzle)?;
    let parts = parts(puzzle);
    let suits = |robot: usize, part: usize| match roll.fleet.get(robot) {
        Some(member) => member.colour == parts[part].colour,
        None => standing[robot].name == parts[part].role,
    };
    let mut targets = vec![None; standing.len()];
    let starts: Vec<_> = parts.iter().map(|part| part.start).collect();
    let players = assign_nearest(standing, &starts, &mut targets, suits);
    assign_nearest(
        standing,
        &Spot::around(floor_size(puzzle)).collect_vec(),
        &mut targets,
        |_, _| true,
    );

    let unparked = standing.iter().zip(&targets).filter(|(_, target)| target.is_none());
    if let names @ [_, ..] = &unparked.map(|(robot, _)| robot.name.as_str()).collect_vec()[..] {
        return Err(format!("no place is left to park every robot: remove {}", names.join(", ")));
    }
    let roles = players.into_iter().sorted_by_key(|&(_, part)| part);
    Ok(Cast {
        roles: roles
            .map(|(robot, part)| (parts[part].role.clone(), standing[robot].name.clone()))
            .collect(),
        targets: targets.into_iter().flatten().collect(),
    })
}

/// Gives `spots` to robots that have no target, the nearest pair first, so that a robot that
/// stands on one stays there. Returns the pairs, as indices.
fn assign_nearest(
    standing: &[Standing],
    spots: &[Spot],
    targets: &mut [Option<Spot>],
    suits: impl Fn(usize, usize) -> bool,
) -> Vec<(usize, usize)> {
    let distance =
        |&(robot, spot): &(usize, usize)| standing[robot].pose.distance_to(spots[spot].facing(0.0));
    let mut pairs = (0..standing.len()).cartesian_product(0..spots.len()).collect_vec();
    pairs.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    pairs.retain(|&(robot, spot)| {
        let is_free = targets[robot].is_none() && !targets.contains(&Some(spots[spot]));
        let is_taken = is_free && suits(robot, spot);
        if is_taken {
            targets[robot] = Some(spots[spot]);
        }
        is_taken
    });
    pairs
}
