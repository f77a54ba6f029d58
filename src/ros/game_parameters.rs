//! The parameters that choose a game and its rules, which several nodes share.

use std::path::Path;

use anyhow::{anyhow, ensure};
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;
use womper_core::games::grid::Size;
use womper_core::games::wumpus::Conditions;
use womper_core::pick::PuzzlePick;
use womper_core::protocol::Game;
use womper_robot::fleet::Fleet;

/// In place of a world: nobody knows it, and the robot's own sensors give the percepts.
pub(super) const SENSED_WORLD: &str = "sensed";

/// `None` for an empty parameter `fleet`.
pub(super) fn read_fleet(path: &Path) -> anyhow::Result<Option<Fleet>> {
    (!path.as_os_str().is_empty()).then(|| Fleet::read(path)).transpose()
}

#[derive(SmartDefault, Serialize, Deserialize)]
pub(super) struct GameParameters {
    game: String,
    world: String,
    board: String,
    seed: u64,
    #[default(Size::STANDARD.width)]
    width: u8,
    #[default(Size::STANDARD.height)]
    height: u8,
    #[default(-1)]
    pits: i16,
    #[default(Conditions::default().pit_chance())]
    pit_chance: f64,
    winnable: bool,
}

impl GameParameters {
    /// Unless a world or a board is given, chooses a game that has no pits, cards or other scenery.
    pub fn or_bare_floor(&mut self) {
        if self.world.is_empty() && self.board.is_empty() {
            let (board, seed) = ("R.../..../..../....".into(), self.seed);
            *self = Self { board, seed, ..Self::default() };
        }
    }

    pub fn pick(&self) -> anyhow::Result<PuzzlePick> {
        let Self { world, board, pits, .. } = self;
        ensure!(
            world.is_empty() || board.is_empty(),
            "give the parameter world or board, not both"
        );
        ensure!(*pits >= -1, "bad parameter pits: {pits} is not a count, or -1 for any number");
        let game = match self.game.as_str() {
            "" => (!board.is_empty()).then_some(Game::HotSpot),
            name => Some(name.parse().map_err(|error| anyhow!("bad parameter game: {error}"))?),
        };
        Ok(PuzzlePick {
            game,
            source: [world, board].into_iter().find(|source| !source.is_empty()).cloned(),
            seed: self.seed,
            size: Size::new(self.width, self.height),
            pits: u16::try_from(*pits).ok(),
            winnable: self.winnable,
            conditions: with_pit_chance(self.pit_chance)?,
        })
    }
}

/// How an arena differs from the stated rules. Under `/**` they reach the agent and the referee.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct SensorParameters {
    silent_with_gold: bool,
    sensor_error: f64,
}

impl SensorParameters {
    pub fn apply(self, conditions: Conditions) -> anyhow::Result<Conditions> {
        let conditions = conditions.with_silent_with_gold(self.silent_with_gold);
        conditions.with_sensor_error(self.sensor_error).map_err(bad_parameter)
    }
}

pub(super) fn with_pit_chance(pit_chance: f64) -> anyhow::Result<Conditions> {
    Conditions::default().with_pit_chance(pit_chance).map_err(bad_parameter)
}

fn bad_parameter(error: impl std::fmt::Display) -> anyhow::Error {
    anyhow::anyhow!("bad parameter {error}")
}
