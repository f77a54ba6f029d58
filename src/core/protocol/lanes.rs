//! Jumps as wheeled robots drive them: half a tile sideways into the lane between two rows or
//! columns, along it, and half a tile back. A lane passes every robot at half a tile, on any board.

use std::collections::HashMap;
use std::iter::successors;

use itertools::Itertools;

use super::{Action, Command, Itinerary, Jump, Leg, Plan};
use crate::games::grid::{Heading, Size, Tile};
use crate::games::hotspot::{Hop, Layout, START_HEADING};

/// From a tile's centre to the lane beside it, in tiles.
const TO_LANE: f64 = 0.5;

/// A solution as the robots carry it out, one robot at a time.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LanePlan {
    pub jumps: Vec<Jump>,
    /// Complete but for `episode` and `started`.
    pub commands: Vec<Command>,
}

/// The commands that drive `hops`, which must be legal jumps from `layout`.
pub fn lane_plan(layout: Layout, hops: &[Hop]) -> LanePlan {
    let mut robots = layout.robots();
    let mut jumps = Vec::new();
    for (number, &hop) in (1..).zip(hops) {
        let line = successors(Some(hop.from), |&tile| Size::STANDARD.step(tile, course(hop)));
        let on = |tile| robots.iter().position(|it| it.tile == tile).expect("the jump is legal");
        let jumper = on(hop.from);
        let over =
            line.take(hop.length().into()).skip(1).map(|tile| &robots[on(tile)].name).join(" and ");
        let (total, robot) = (hops.len(), robots[jumper].name.clone());
        let purpose = format!("jump {number} of {total}: {robot} over {over} to {}", hop.to);
        jumps.push(RobotHop { robot, hop, purpose });
        robots[jumper].tile = hop.to;
    }
    drive(&jumps)
}

/// The commands of `plan` ahead of time. It must be one that [`lane_plan`] made.
pub fn itinerary(plan: &Plan) -> Itinerary {
    let robot_hop = |jump: &Jump| {
        let [from, to] = jump.ends();
        RobotHop { robot: jump.robot.clone(), hop: Hop { from, to }, purpose: String::new() }
    };
    let commands = drive(&plan.jumps.iter().map(robot_hop).collect_vec()).commands;
    Itinerary { episode: plan.episode, legs: commands.into_iter().map(Leg::from).collect() }
}

struct RobotHop {
    robot: String,
    hop: Hop,
    /// Begins the reason of each of its commands.
    purpose: String,
}

fn drive(jumps: &[RobotHop]) -> LanePlan {
    let (mut writers, mut plan) = (HashMap::new(), LanePlan::default());
    for RobotHop { robot, hop, purpose } in jumps {
        let own = jumps.iter().filter(|other| other.robot == *robot).map(|other| other.hop);
        let writer =
            writers.entry(robot).or_insert_with(|| CommandWriter::new(robot, hop.from, own));
        writer.drive(*hop, purpose, &mut plan.commands);
        let Hop { from: Tile { x: from_x, y: from_y }, to: Tile { x: to_x, y: to_y } } = *hop;
        let last_step = plan.commands.len() as u32;
        plan.jumps.push(Jump { robot: robot.clone(), from_x, from_y, to_x, to_y, last_step });
    }
    plan
}

impl From<Command> for Leg {
    fn from(Command { step, robot, action, distance, angle, x, y, yaw, .. }: Command) -> Self {
        Self { step, robot, action, distance, angle, x, y, yaw }
    }
}

impl Leg {
    /// `leg` is the robot's own count of commands.
    pub fn into_command(self, episode: u32, leg: u32) -> Command {
        let Self { step, robot, action, distance, angle, x, y, yaw } = self;
        let numbered = Command { episode, leg, ..Command::default() };
        Command { step, robot, action, distance, angle, x, y, yaw, ..numbered }
    }
}

fn course(Hop { from, to }: Hop) -> Heading {
    match (from.y == to.y, from < to) {
        (true, true) => Heading::East,
        (true, false) => Heading::West,
        (false, true) => Heading::North,
        (false, false) => Heading::South,
    }
}

/// Left is positive: -1, 0, 1 or 2.
fn quarter_turns(from: Heading, to: Heading) -> i32 {
    (to as i32 - from as i32 + 1).rem_euclid(4) - 1
}

/// The side on which one robot takes the lane for each of its jumps, for the least turning.
///
/// It leaves a lane facing away from it, so each choice sets the turn before the next jump.
fn choose_sides(hops: impl Iterator<Item = Hop>) -> Vec<Heading> {
    #[derive(Clone)]
    struct Choice {
        turning: i32,
        sides: Vec<Heading>,
    }
    // The best choices so far, one for each side that the latest jump can take.
    let mut best = vec![Choice { turning: 0, sides: Vec::new() }];
    for hop in hops {
        let sides = [course(hop).left(), course(hop).right()].into_iter();
        let inside = sides.filter(|&side| Size::STANDARD.step(hop.from, side).is_some());
        let best_ending_on = |side: Heading| {
            let extended = best.iter().cloned().map(|mut choice| {
                let heading = choice.sides.last().map_or(START_HEADING, |last| last.opposite());
                choice.turning += quarter_turns(heading, side).abs();
                choice.sides.push(side);
                choice
            });
            extended.min_by_key(|choice| choice.turning)
        };
        best = inside.filter_map(best_ending_on).collect();
    }
    best.into_iter().min_by_key(|choice| choice.turning).map_or_else(Vec::new, |best| best.sides)
}

/// Writes one robot's commands, and keeps track of where they leave it.
struct CommandWriter<'a> {
    name: &'a str,
    x: f64,
    y: f64,
    heading: Heading,
    legs: u32,
    sides: std::vec::IntoIter<Heading>,
}

impl<'a> CommandWriter<'a> {
    fn new(name: &'a str, start: Tile, hops: impl Iterator<Item = Hop>) -> Self {
        let (x, y) = (start.x.into(), start.y.into());
        Self { name, x, y, heading: START_HEADING, legs: 0, sides: choose_sides(hops).into_iter() }
    }

    fn drive(&mut self, hop: Hop, purpose: &str, commands: &mut Vec<Command>) {
        let side = self.sides.next().expect("each of the robot's jumps has a side");
        let segments = [
            (side, TO_LANE, "into the lane"),
            (course(hop), hop.length().into(), "along the lane"),
            (side.opposite(), TO_LANE, "onto the tile"),
        ];
        for (heading, distance, segment) in segments {
            let turns = quarter_turns(self.heading, heading);
            if turns != 0 {
                self.heading = heading;
                let angle = f64::from(turns) * std::f64::consts::FRAC_PI_2;
                let reason = format!("{purpose}; face {heading}");
                let turn = self.command(commands.len(), Action::Turn, reason);
                commands.push(Command { angle, ..turn });
            }
            let (dx, dy) = heading.delta();
            self.x += f64::from(dx) * distance;
            self.y += f64::from(dy) * distance;
            let advance =
                self.command(commands.len(), Action::Move, format!("{purpose}; {segment}"));
            commands.push(Command { distance, ..advance });
        }
    }

    /// The command that follows `earlier` others and leaves the robot where it now is.
    fn command(&mut self, earlier: usize, action: Action, reason: String) -> Command {
        self.legs += 1;
        let Self { x, y, legs: leg, .. } = *self;
        let (step, robot, yaw) = (earlier as u32 + 1, self.name.to_owned(), self.heading.yaw());
        Command { step, robot, action, x, y, yaw, leg, reason, ..Command::default() }
    }
}
