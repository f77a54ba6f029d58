//! When an order's start pose may become the anchor.

use crate::driving::failure::Failure;
use crate::driving::order::Order;
use crate::geometry::PoseInMetres;
use crate::localization::Locator;

/// Fails if the robot's pose is unknown and `order` cannot supply it.
pub(super) fn check_anchor(order: &Order, locator: &Locator) -> Result<(), Failure> {
    match locator.fault() {
        _ if locator.is_choosing_sensors() => Ok(()),
        Some(fault) => Err(Failure::AnchorLost(fault)),
        None if locator.needs_anchor() && !order.may_anchor() => Err(Failure::NoAnchor),
        None => Ok(()),
    }
}

/// Anchors at `order`'s start if need be, and returns the robot's pose.
pub(super) fn anchor(order: &Order, locator: &mut Locator) -> Result<PoseInMetres, Failure> {
    if !locator.anchor_for_episode(order.command.episode, order.from) {
        return Err(Failure::NoAnchor);
    }
    locator.estimate().map(|estimate| estimate.pose).ok_or(Failure::NoAnchor)
}
