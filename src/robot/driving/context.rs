//! What the driver shares with the sequencer and the safety gate.

use std::collections::VecDeque;
use std::time::Duration;

use womper_core::games::grid::{PoseInTiles, Size, Spot};
use womper_core::games::hotspot::START_HEADING;
use womper_core::protocol::FloorState;

use super::{Output, Settings};
use crate::localization::Locator;

#[derive(Debug, Default)]
pub(super) struct Context {
    /// As they apply now: with the `localization` in use, and gentler turns after a skid.
    pub settings: Settings,
    pub now: Duration,
    pub locator: Locator,
    /// A fleet's floor without its parking ring, once the game manager has given it.
    pub floor: Option<Size>,
    /// Where a fleet's robot is put down before it is anchored.
    pub home: Option<PoseInTiles>,
    pub is_taken_off: bool,
    pub outputs: VecDeque<Output>,
}

impl Context {
    /// Returns whether the robot has just been taken off the floor. That is said only once, so that
    /// a robot can be anchored before it is put back.
    pub fn hear_floor(&mut self, floor: &FloorState) -> bool {
        let FloorState { width, height, .. } = *floor;
        self.floor = (width > 0 && height > 0).then_some(Size { width, height });
        let Some(own) = floor.robots.iter().find(|robot| robot.name == self.settings.robot) else {
            return false;
        };
        let home = Spot { x: own.home_x, y: own.home_y };
        self.home = own.has_home.then(|| home.facing(START_HEADING.yaw()));
        let was_taken_off = std::mem::replace(&mut self.is_taken_off, !own.on_floor);
        self.is_taken_off && !was_taken_off
    }

    pub fn emit(&mut self, output: Output) {
        self.outputs.push_back(output);
    }
}
