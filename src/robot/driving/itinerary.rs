//! A game's commands ahead of time, grouped into what `smooth` drives as one motion: Hot Spot's
//! jumps, and the Wumpus robot's walks.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::f64::consts::FRAC_PI_2;

use womper_core::games::grid::wrap_angle;
use womper_core::protocol::{Action, Command, Itinerary, WUMPUS_ROBOT};

use super::Settings;
use super::curve::Curve;
use super::order::{Motion, Order};
use crate::geometry::PoseInMetres;

/// Commands from earlier games may still be on their way.
const ITINERARIES_KEPT: usize = 4;
/// Several times the commands of the longest game.
const MOST_LEGS: usize = 4096;
/// The rounding error allowed when commands are matched, in tiles and in radians.
const ROUNDING: f64 = 1e-6;

#[derive(Clone, Debug)]
pub(super) struct SmoothJump {
    /// An optional opening turn, then three moves (into, along and out of the lane) and two turns.
    commands: Vec<Command>,
    pub curve: Curve,
}

impl SmoothJump {
    const LEGS: usize = 5;

    /// The jump that `commands` begin with, if they have that shape exactly.
    fn find(commands: &[Command], tile_size: f64) -> Option<Self> {
        let opening = usize::from(commands.first()?.action == Action::Turn);
        let commands = commands.get(..opening + Self::LEGS)?;
        let orders: Vec<Order> =
            commands.iter().map(|command| Order::new(command, 1.0).ok()).collect::<Option<_>>()?;
        let is_near = |a: f64, b: f64| (a - b).abs() < ROUNDING;
        let follows = |[a, b]: &[Order; 2]| {
            a.command.robot == b.command.robot
                && a.command.step.checked_add(1) == Some(b.command.step)
                && is_near(a.to.distance_to(b.from) + a.to.turn_to(b.from).abs(), 0.0)
        };
        let [into, first_turn, along, second_turn, out] = &commands[opening..] else { return None };
        let is_jump = orders.array_windows().all(follows)
            && [into, along, out].iter().all(|command| command.action == Action::Move)
            && [first_turn, second_turn].iter().all(|command| command.action == Action::Turn)
            && is_near(into.distance, 0.5)
            && is_near(out.distance, 0.5)
            && along.distance >= 2.0
            && is_near(first_turn.angle.abs(), FRAC_PI_2)
            && is_near(first_turn.angle, second_turn.angle);
        let mut origin = Order::new(into, tile_size).ok()?.from;
        origin.yaw = along.yaw;
        let curve = Curve::new(origin, along.distance, first_turn.angle < 0.0, tile_size);
        is_jump.then(|| Self { commands: commands.to_vec(), curve })
    }

    pub fn first(&self) -> &Command {
        &self.commands[0]
    }

    /// Rewrites `order` as its part of this curve, for a robot at `pose`. A jump that was begun
    /// step by step continues step by step.
    pub fn smooth(&self, order: Order, pose: PoseInMetres, settings: &Settings) -> Order {
        let (curve, from, to) = (self.curve, self.curve.start(), self.curve.end());
        let is_step_by_step =
            order.command.started && order.deviation(pose, settings).0 < curve.distance_to(pose);
        let move_into_lane = self.commands.len() - Self::LEGS;
        match position(&self.commands, &order.command).map(|index| index.cmp(&move_into_lane)) {
            // The opening turn faces the curve, and the move into the lane drives all of it.
            Some(Ordering::Less) => order.facing(from),
            Some(Ordering::Equal) if !is_step_by_step => {
                Order { from, to, motion: Motion::Curve(curve), ..order }
            }
            Some(Ordering::Greater) if pose.distance_to(to) <= settings.pose_tolerance() => {
                Order { from: to, to, motion: Motion::Landed, ..order }
            }
            _ => order,
        }
    }
}

/// Whether `command` is the itinerary's `announced`, which cannot know its `leg`.
pub(super) fn is_announced_as(command: &Command, announced: &Command) -> bool {
    announced.step == command.step
        && announced.same_order(&Command { leg: announced.leg, ..command.clone() })
}

fn position(commands: &[Command], command: &Command) -> Option<usize> {
    commands.iter().position(|announced| is_announced_as(command, announced))
}

/// Commands that are part of no jump are left out, and so are driven step by step.
fn jumps(mut commands: &[Command], tile_size: f64) -> Vec<SmoothJump> {
    let mut jumps = Vec::new();
    while !commands.is_empty() {
        let jump = SmoothJump::find(commands, tile_size);
        commands = &commands[jump.as_ref().map_or(1, |jump| jump.commands.len())..];
        jumps.extend(jump);
    }
    jumps
}

#[derive(Debug, Default)]
pub(super) struct Itineraries {
    /// Of the latest few Hot Spot games, by episode.
    jumps: Vec<(u32, Vec<SmoothJump>)>,
    /// The Wumpus robot's commands, as far as no percept can change them.
    walk: Vec<Command>,
}

impl Itineraries {
    pub fn hear(&mut self, Itinerary { episode, legs }: Itinerary, settings: &Settings) {
        let mut counts = HashMap::new();
        let commands = legs.into_iter().take(MOST_LEGS).map(|leg| {
            let count = counts.entry(leg.robot.clone()).or_insert(0);
            *count += 1;
            leg.into_command(episode, *count)
        });
        let commands: Vec<Command> = commands.collect();
        if commands.iter().all(|command| command.robot == WUMPUS_ROBOT) {
            self.walk = commands;
            return;
        }
        self.jumps.retain(|&(known, _)| known != episode);
        self.jumps.truncate(ITINERARIES_KEPT - 1);
        self.jumps.insert(0, (episode, jumps(&commands, settings.tile_size)));
    }

    /// The walk's next command, if the robot can roll on into it from `command` without a stop.
    pub fn roll_on_from(&self, command: &Command) -> Option<&Command> {
        let rest = &self.walk[position(&self.walk, command)?..];
        let actions: Vec<Action> = rest.iter().take(3).map(|command| command.action).collect();
        let rolls_on = match actions[..] {
            [Action::Move | Action::Turn, Action::Move, ..] => true,
            [Action::Turn, Action::Turn, ..] => rest[0].angle * rest[1].angle > 0.0,
            // A turn that ends the walk, as before a shot, is made on the tile's centre.
            [Action::Move, Action::Turn, Action::Move] => true,
            _ => false,
        };
        rest.get(1).filter(|_| rolls_on)
    }

    /// The jump that `command` is part of, and the next jump.
    pub fn find(&self, command: &Command) -> Option<(&SmoothJump, Option<&SmoothJump>)> {
        let (_, jumps) = self.jumps.iter().find(|&&(episode, _)| episode == command.episode)?;
        let index = jumps.iter().position(|jump| position(&jump.commands, command).is_some())?;
        Some((&jumps[index], jumps.get(index + 1)))
    }
}

/// The least seconds in which the limits allow a Hot Spot game to be driven.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
pub struct DrivingTime {
    pub step_by_step: f64,
    pub smooth: f64,
}

impl DrivingTime {
    /// `commands` are those of a lane plan.
    pub fn of(commands: &[Command], settings: &Settings) -> Self {
        let step = |command: &Command| {
            settings.seconds_to_drive(command.distance) + settings.seconds_to_turn(command.angle)
        };
        let mut time = Self { step_by_step: commands.iter().map(step).sum(), smooth: 0.0 };
        let jumps = jumps(commands, settings.tile_size);
        let mut headings = HashMap::new();
        let (mut last_robot, mut last_travel) = ("", 0.0);
        for jump @ SmoothJump { curve, .. } in &jumps {
            let robot = jump.first().robot.as_str();
            let yaw =
                headings.insert(robot, curve.end().yaw).unwrap_or(jump.first().pose_before().yaw);
            let turn = settings.angular().min_seconds(wrap_angle(curve.start().yaw - yaw));
            // A robot turns during the previous jump, unless that jump is its own.
            time.smooth += if robot == last_robot { turn } else { (turn - last_travel).max(0.0) };
            last_robot = robot;
            last_travel = curve.limits(settings).min_seconds(curve.length());
            time.smooth += last_travel;
        }
        time
    }
}
