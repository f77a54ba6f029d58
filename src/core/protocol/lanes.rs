//! Jumps as wheeled robots drive them: half a tile sideways into the lane between two rows or
//! columns, along it, and half a tile back. A lane passes every robot at half a tile, on any board.

use std::collections::HashMap;

use super::{Action, Command, Itinerary, Jump, Leg, Plan};
use crate::games::grid::{Heading, Size, Tile};
use crate::games::hotspot::{Hop, Layout, Robot, START_HEADING};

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
    let robots = layout.robots();
    let all_participants = participants(&robots, hops);
    let mut writers: Vec<CommandWriter> = (robots.iter().enumerate())
        .map(|(index, robot)| {
            let own = hops
                .iter()
                .zip(&all_participants)
                .filter(|(_, participants)| participants.jumper == index);
            CommandWriter::new(&robot.name, robot.tile, own.map(|(&hop, _)| hop))
        })
        .collect();

    let mut lane_plan = LanePlan::default();
    for (number, (&hop, participants)) in (1..).zip(hops.iter().zip(&all_participants)) {
        let robot = robots[participants.jumper].name.clone();
        let over: Vec<&str> = participants.over.iter().map(|&index| &*robots[index].name).collect();
        let (total, over) = (hops.len(), over.join(" and "));
        let purpose = format!("jump {number} of {total}: {robot} over {over} to {}", hop.to);
        writers[participants.jumper].drive(hop, &purpose, &mut lane_plan.commands);
        lane_plan.jumps.push(Jump {
            robot,
            from_x: hop.from.x,
            from_y: hop.from.y,
            to_x: hop.to.x,
            to_y: hop.to.y,
            last_step: lane_plan.commands.len() as u32,
        });
    }
    lane_plan
}

/// The commands of `plan` ahead of time. It must be one that [`lane_plan`] made.
pub fn itinerary(plan: &Plan) -> Itinerary {
    let hop = |jump: &Jump| Hop {
        from: Tile::new(jump.from_x, jump.from_y),
        to: Tile::new(jump.to_x, jump.to_y),
    };
    let (mut writers, mut commands) = (HashMap::new(), Vec::new());
    for jump in &plan.jumps {
        let own = plan.jumps.iter().filter(|other| other.robot == jump.robot).map(hop);
        let writer = (writers.entry(&jump.robot))
            .or_insert_with(|| CommandWriter::new(&jump.robot, hop(jump).from, own));
        writer.drive(hop(jump), "", &mut commands);
    }
    Itinerary { episode: plan.episode, legs: commands.into_iter().map(Leg::from).collect() }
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
        Command {
            episode,
            step,
            robot,
            action,
            distance,
            angle,
            x,
            y,
            yaw,
            leg,
            ..Command::default()
        }
    }
}

/// Who takes part in a jump, as indices into the robots.
struct Participants {
    jumper: usize,
    over: Vec<usize>,
}

fn participants(robots: &[Robot], hops: &[Hop]) -> Vec<Participants> {
    let mut tiles: Vec<Tile> = robots.iter().map(|robot| robot.tile).collect();
    let of_one = |&hop: &Hop| {
        let line = std::iter::successors(Some(hop.from), |&t| Size::STANDARD.step(t, course(hop)));
        let robot_on = |tile| tiles.iter().position(|&t| t == tile).expect("the jump is legal");
        let mut over: Vec<usize> = line.take(hop.length().into()).map(robot_on).collect();
        let jumper = over.remove(0);
        tiles[jumper] = hop.to;
        Participants { jumper, over }
    };
    hops.iter().map(of_one).collect()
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
        Self {
            name,
            x: start.x.into(),
            y: start.y.into(),
            heading: START_HEADING,
            legs: 0,
            sides: choose_sides(hops).into_iter(),
        }
    }

    fn drive(&mut self, hop: Hop, purpose: &str, commands: &mut Vec<Command>) {
        let side = self.sides.next().expect("each of the robot's jumps has a side");
        let stretches = [
            (side, TO_LANE, "into the lane"),
            (course(hop), hop.length().into(), "along the lane"),
            (side.opposite(), TO_LANE, "onto the tile"),
        ];
        for (heading, distance, stretch) in stretches {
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
                self.command(commands.len(), Action::Move, format!("{purpose}; {stretch}"));
            commands.push(Command { distance, ..advance });
        }
    }

    /// The command that follows `earlier` others and leaves the robot where it now is.
    fn command(&mut self, earlier: usize, action: Action, reason: String) -> Command {
        self.legs += 1;
        Command {
            step: earlier as u32 + 1,
            robot: self.name.to_owned(),
            action,
            x: self.x,
            y: self.y,
            yaw: self.heading.yaw(),
            leg: self.legs,
            reason,
            ..Command::default()
        }
    }
}
