//! Follows Hot Spot commands, and allows only those that drive legal jumps.
//!
//! A robot takes off when it leaves a tile's centre, and lands when it next stops on one. Any path
//! between the two is legal if it keeps half a tile from every other robot.

use std::f64::consts::TAU;

use crate::games::grid::{PoseInTiles, Size, Tile, wrap_angle};
use crate::games::hotspot::{Hop, Layout, RED_HOME};
use crate::protocol::reasons::red_is_home;
use crate::protocol::{Action, Command, TOLERANCE};

/// In tiles: the distance from a lane to the robots beside it, and from the outer tiles' centres to
/// the outer lanes.
const CLEARANCE: f64 = 0.5;

#[derive(Clone)]
pub(super) struct HotSpotState {
    /// As of the last landing.
    pub layout: Layout,
    pub robots: Vec<(String, PoseInTiles)>,
    /// The robot that has taken off, as an index into `robots`, and the tile that it left.
    pub in_flight: Option<(usize, Tile)>,
    landed: usize,
}

impl HotSpotState {
    pub fn new(layout: Layout) -> Self {
        let robots = layout.robots().into_iter().map(|r| (r.name.clone(), r.start().into()));
        Self { layout, robots: robots.collect(), in_flight: None, landed: 0 }
    }

    pub fn win(&self) -> Option<String> {
        let is_home =
            |(name, pose): &(String, _)| name == "red" && centre_at(*pose) == Some(RED_HOME);
        (self.robots.iter().any(is_home) && self.in_flight.is_none())
            .then(|| red_is_home(self.landed))
    }

    /// Returns where the command leaves its robot.
    pub fn carry_out(&mut self, command: &Command) -> Result<PoseInTiles, String> {
        let index = self.robots.iter().position(|(name, _)| *name == command.robot);
        let index = index.ok_or_else(|| format!("no robot is named {}", command.robot))?;
        let from = self.robots[index].1;
        let to = match command.action {
            Action::Turn if command.angle.abs() <= TAU + TOLERANCE => {
                PoseInTiles { yaw: wrap_angle(from.yaw + command.angle), ..from }
            }
            Action::Turn => return Err(format!("a turn of {} radians is absurd", command.angle)),
            Action::Move => self.drive(index, from.ahead(command.distance))?,
            other => return Err(format!("Hot Spot has only moves and turns, not {other}")),
        };
        self.robots[index].1 = to;
        Ok(to)
    }

    fn drive(&mut self, index: usize, to: PoseInTiles) -> Result<PoseInTiles, String> {
        let (name, from) = &self.robots[index];
        let origin = match self.in_flight {
            Some((other, _)) if other != index => {
                return Err(format!("{} has not landed yet", self.robots[other].0));
            }
            Some((_, origin)) => origin,
            None => centre_at(*from).ok_or("it starts between tiles")?,
        };
        let reach = CLEARANCE + TOLERANCE;
        let lanes = -reach..=f64::from(Size::STANDARD.width - 1) + reach;
        if !lanes.contains(&to.x) || !lanes.contains(&to.y) {
            return Err(format!("a move to {to} would leave the board"));
        }
        let is_in_the_way = |(other, pose): &&(String, PoseInTiles)| {
            other != name && pose.distance_to_line(*from, to) < CLEARANCE - TOLERANCE
        };
        if let Some((other, pose)) = self.robots.iter().find(is_in_the_way) {
            return Err(format!("{name} would drive into {other}, which stands at {pose}"));
        }
        let Some(landing) = centre_at(to) else {
            self.in_flight = Some((index, origin));
            return Ok(to);
        };
        if landing != origin {
            let jump = self.layout.jump(Hop { from: origin, to: landing });
            self.layout = jump.map_err(|why| format!("{name} may not jump so: {why}"))?;
            self.landed += 1;
        }
        self.in_flight = None;
        // Back on the exact centre, so that rounding never adds up.
        Ok(PoseInTiles { x: landing.x.into(), y: landing.y.into(), yaw: to.yaw })
    }
}

/// The tile whose centre is at `pose`, if any.
fn centre_at(pose: PoseInTiles) -> Option<Tile> {
    let is_whole = |along: f64| (along - along.round()).abs() < TOLERANCE;
    pose.tile(Size::STANDARD).filter(|_| is_whole(pose.x) && is_whole(pose.y))
}
