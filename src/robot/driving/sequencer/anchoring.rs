//! When an order's start pose may become the anchor.

use crate::robot::driving::Output;
use crate::robot::driving::context::Context;
use crate::robot::driving::failure::Failure;
use crate::robot::driving::order::Order;
use crate::robot::geometry::PoseInMetres;
use crate::robot::localization::{Anchoring, Locator};

/// Fails if the robot's pose is unknown and `order` cannot supply it.
pub(super) fn check_anchor(order: &Order, locator: &Locator) -> Result<(), Failure> {
    match locator.fault() {
        Some(fault) => Err(Failure::AnchorLost(fault)),
        None if locator.needs_anchor() && !order.may_anchor() => Err(Failure::NoAnchor),
        None => Ok(()),
    }
}

/// Anchors at `order`'s start if need be, stores the note, and returns the robot's pose.
pub(super) fn anchor(
    order: &Order,
    locator: &mut Locator,
    cx: &mut Context,
) -> Result<PoseInMetres, Failure> {
    match locator.anchor_for_episode(order.command.episode, order.from) {
        Anchoring::Refused => return Err(Failure::NoAnchor),
        Anchoring::NoteChanged => cx.emit(Output::Store(locator.note())),
        Anchoring::Unchanged => {}
    }
    locator.estimate().map(|estimate| estimate.pose).ok_or(Failure::NoAnchor)
}
