//! A validated command, with its poses in metres and the room that its motion has.

use womper_core::games::grid::PoseInTiles;
use womper_core::protocol::{Action, Command, SETUP_BIT, WUMPUS_ROBOT};

use super::Settings;
use super::curve::Curve;
use super::failure::Failure;
use super::segment::{ControlState, Corridor, MotionRequest};
use crate::geometry::{PoseInMetres, Velocity};
use crate::localization::Locator;

/// In tiles: across the largest floor, from one parking spot to another.
const LONGEST_MOVE: f64 = 25.0;
/// In tiles, well beyond the largest floor.
const FURTHEST_TARGET: f64 = 32.0;
/// A whole turn, rounded up.
const LONGEST_TURN: f64 = 6.3;

/// How the robot gets from an order's first pose to its last.
#[derive(Clone, Copy, Debug)]
pub(super) enum Motion {
    Drive,
    Turn,
    /// A turn that the robot rolls into, and that leads it onto the line of the next move.
    Corner,
    /// Only the heading matters.
    Face,
    Curve(Curve),
    /// An earlier order's curve has already taken the robot to the target.
    Landed,
}

#[derive(Clone, Debug)]
pub(super) struct Order {
    pub command: Command,
    /// The start pose that the command implies.
    pub from: PoseInMetres,
    pub to: PoseInMetres,
    pub motion: Motion,
}

impl Order {
    pub fn new(command: &Command, tile_size: f64) -> Result<Self, Failure> {
        for (field, found, limit) in [
            ("distance", command.distance, LONGEST_MOVE),
            ("angle", command.angle, LONGEST_TURN),
            ("x", command.x, FURTHEST_TARGET),
            ("y", command.y, FURTHEST_TARGET),
            ("yaw", command.yaw, 1000.0),
        ] {
            if !(-limit..=limit).contains(&found) {
                return Err(Failure::Absurd { field, found, limit });
            }
        }
        if let Action::Unknown(code) = command.action {
            return Err(Failure::UnknownAction(code));
        }
        let [from, to] = [command.pose_before(), command.pose_after()]
            .map(|pose| PoseInMetres::from_tiles(pose, tile_size));
        let motion = match command.action {
            Action::Move => Motion::Drive,
            Action::Turn => Motion::Turn,
            _ => Motion::Face,
        };
        Ok(Self { command: command.clone(), from, to, motion })
    }

    pub fn facing(self, pose: PoseInMetres) -> Self {
        Self { from: pose, to: pose, motion: Motion::Face, ..self }
    }

    /// Whether other robots share the board.
    pub fn has_neighbours(&self) -> bool {
        self.command.robot != WUMPUS_ROBOT
    }

    pub fn standing_still(&self, state: &ControlState) -> MotionRequest {
        let (pose, has_neighbours) = (state.measured.pose, self.has_neighbours());
        MotionRequest { velocity: Velocity::ZERO, pose, path: Vec::new(), has_neighbours }
    }

    /// Adapts the order to a robot at `pose` that is still rolling from the `previous` action.
    pub fn rolled_into(self, previous: Action, pose: PoseInMetres) -> Self {
        match (previous, self.motion) {
            (Action::Move, Motion::Turn) => Self { motion: Motion::Corner, ..self },
            (_, Motion::Drive) => {
                Self { from: self.from.ahead(pose.seen_from(self.from).x.min(0.0)), ..self }
            }
            _ => self,
        }
    }

    /// Whether the whole robot is on the target's tile, and near enough its heading to drive on.
    pub fn may_roll_on(&self, pose: PoseInMetres, settings: &Settings) -> bool {
        // The next move checks its line from the start.
        let is_near_line = pose.seen_from(self.to).y.abs() < settings.pose_tolerance() / 2.0;
        is_near_line
            && pose.distance_to(self.to) <= settings.room_on_tile()
            && pose.turn_to(self.to).abs() <= settings.turn_left_on_setting_off()
    }

    /// Whether this is part of a set-up in which other robots drive meanwhile, at any angle.
    pub fn is_among_movers(&self, settings: &Settings) -> bool {
        settings.smooth && self.command.episode & SETUP_BIT != 0 && self.has_neighbours()
    }

    /// Whether the order ends between two tiles, on either of which a robot may stand.
    pub fn ends_in_lane(&self) -> bool {
        self.has_neighbours() && is_between_tiles(self.command.pose_after())
    }

    /// The room that the move has. Neighbours stand beside a lane, and ahead on the way into one.
    pub fn corridor(&self, settings: &Settings) -> Corridor {
        let (open, tight) = (Corridor::open(settings), settings.lane_tolerance());
        match (is_between_tiles(self.command.pose_before()), self.ends_in_lane()) {
            (_, ends_in_lane) if self.is_among_movers(settings) => Corridor {
                lateral: tight,
                overshoot: if ends_in_lane { tight } else { open.overshoot },
            },
            (true, true) => Corridor { lateral: tight, ..open },
            (false, true) => Corridor { overshoot: tight, ..open },
            (_, false) => open,
        }
    }

    /// The distance of `pose` from the order's path, and the largest distance allowed.
    pub fn deviation(&self, pose: PoseInMetres, settings: &Settings) -> (f64, f64) {
        match self.motion {
            Motion::Drive => {
                let (seen, end) = (pose.seen_from(self.from), self.to.seen_from(self.from).x);
                let beyond = seen.x - seen.x.max(end.min(0.0)).min(end.max(0.0));
                (beyond.hypot(seen.y), self.corridor(settings).lateral)
            }
            Motion::Curve(curve) => {
                (curve.distance_to(pose), curve.tolerance_at(curve.arc_length_at(pose), settings))
            }
            Motion::Corner => (pose.distance_to(self.to), settings.reach_when_rolling()),
            _ => (pose.distance_to(self.to), settings.pose_tolerance()),
        }
    }

    /// Whether the robot is still where the game put it, so that `from` is its pose.
    pub fn may_anchor(&self) -> bool {
        self.command.leg <= 1 && !self.command.started
    }

    /// Fails if the robot's pose is unknown and this order cannot supply it.
    pub fn check_anchor(&self, locator: &Locator) -> Result<(), Failure> {
        match locator.fault() {
            _ if locator.is_choosing_sensors() => Ok(()),
            Some(fault) => Err(Failure::AnchorLost(fault)),
            None if locator.needs_anchor() && !self.may_anchor() => Err(Failure::NoAnchor),
            None => Ok(()),
        }
    }

    /// Anchors at this order's start if need be, and returns the robot's pose.
    pub fn anchor(&self, locator: &mut Locator) -> Result<PoseInMetres, Failure> {
        if !locator.anchor_for_episode(self.command.episode, self.from) {
            return Err(Failure::NoAnchor);
        }
        Ok(locator.estimate().ok_or(Failure::NoAnchor)?.pose)
    }
}

fn is_between_tiles(PoseInTiles { x, y, .. }: PoseInTiles) -> bool {
    (x - x.round()).abs().max((y - y.round()).abs()) > 0.25
}
