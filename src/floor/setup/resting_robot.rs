//! A robot as a set-up is planned for it: at rest, with room around it.

use womper_core::games::grid::{PoseInTiles, Spot};
use womper_robot::driving::Settings;
use womper_robot::fleet::FleetRobot;

/// In tiles: two robots' centres stay half a tile apart, less a little for rounding.
pub(super) const CLEARANCE: f64 = 0.499;

/// One robot at rest.
#[derive(Clone, Debug)]
pub(super) struct RestingRobot {
    pub name: String,
    /// `None` without a fleet file.
    pub member: Option<FleetRobot>,
    /// Snapped to a tile's centre, if the robot is near that centre.
    pub pose: PoseInTiles,
    /// The driver must first anchor the robot, or bring it onto its tile's centre.
    pub needs_placing: bool,
    /// The driver's, or the defaults if no driver has told them.
    pub settings: Settings,
}

impl RestingRobot {
    pub fn spot(&self) -> Option<Spot> {
        spot_under(self.pose)
    }
}

/// Whether a robot could stand on `spot`, clear of the robots at `others`.
pub(super) fn is_free(spot: Spot, others: &[PoseInTiles]) -> bool {
    others.iter().all(|other| other.distance_to(spot.facing(0.0)) >= CLEARANCE)
}

/// The spot whose very centre `pose` is on.
pub(super) fn spot_under(pose: PoseInTiles) -> Option<Spot> {
    Some(Spot::nearest(pose)).filter(|spot| pose.distance_to(spot.facing(0.0)) < 1e-6)
}
