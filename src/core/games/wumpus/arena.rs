//! A world in play: the referee's side of a game.

use super::sensors::Sensors;
use super::setup::{HOME, Variant};
use super::turn::{Act, DEATH_PENALTY, SHOT_PENALTY, Signals, WIN_REWARD};
use super::world::World;
use crate::games::grid::{Tile, TilePose};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    Won,
    GaveUp,
    Died,
}

/// Once the game has an outcome, nothing changes it.
#[derive(Clone, Debug)]
pub struct Arena {
    world: World,
    sensors: Sensors,
    pose: TilePose,
    has_arrow: bool,
    has_gold: bool,
    wumpus_alive: bool,
    /// The latest action killed the wumpus.
    scream: bool,
    actions: u32,
    outcome: Option<Outcome>,
}

impl Arena {
    pub fn new(world: World) -> Self {
        Self {
            pose: world.setup(false).start(),
            world,
            sensors: Sensors::default(),
            has_arrow: true,
            has_gold: false,
            wumpus_alive: true,
            scream: false,
            actions: 0,
            outcome: None,
        }
    }

    pub(crate) fn with_sensors(self, sensors: Sensors) -> Self {
        Self { sensors, ..self }
    }

    pub fn sensors(&self) -> Sensors {
        self.sensors
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    pub fn pose(&self) -> TilePose {
        self.pose
    }

    pub fn wumpus_alive(&self) -> bool {
        self.wumpus_alive
    }

    pub(super) fn has_arrow(&self) -> bool {
        self.has_arrow
    }

    pub fn has_gold(&self) -> bool {
        self.has_gold
    }

    pub(crate) fn is_deadly(&self, tile: Tile) -> bool {
        self.world.has_pit(tile) || self.wumpus_alive && tile == self.world.wumpus()
    }

    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    pub fn actions(&self) -> u32 {
        self.actions
    }

    pub fn score(&self) -> i32 {
        let ending = match self.outcome {
            Some(Outcome::Won) => WIN_REWARD,
            Some(Outcome::Died) => -DEATH_PENALTY,
            Some(Outcome::GaveUp) | None => 0,
        };
        let shot = if self.has_arrow { 0 } else { SHOT_PENALTY };
        (ending - shot).saturating_sub_unsigned(self.actions)
    }

    /// What the robot senses now. A dead robot senses nothing else.
    pub fn sense(&self) -> Signals {
        if self.outcome == Some(Outcome::Died) {
            return Signals { dead: true, ..Signals::default() };
        }
        if self.has_gold && self.sensors.conditions.silent_with_gold() {
            return Signals::default();
        }
        self.sensors.read(self.true_signals(), &self.world, self.actions)
    }

    fn true_signals(&self) -> Signals {
        let (world, here) = (&self.world, self.pose.tile);
        let around = world.setup(false).around(here);
        let near_wumpus = around.contains(world.wumpus());
        let gold = !self.has_gold && here == world.gold();
        let (stench, glitter) = match world.variant() {
            Variant::Wumpus => {
                (self.wumpus_alive && near_wumpus, !self.has_gold && around.contains(world.gold()))
            }
            Variant::Classic => (near_wumpus || here == world.wumpus(), gold),
        };
        let breeze = around.meets(world.pits);
        Signals { breeze, stench, glitter, gold, scream: self.scream, dead: false }
    }

    /// Plays one action. One that cannot work, such as a second shot, only costs its point.
    pub fn act(&mut self, act: Act) -> Signals {
        self.act_without_sensing(act);
        self.sense()
    }

    pub(super) fn act_without_sensing(&mut self, act: Act) {
        if self.outcome.is_some() {
            return;
        }
        self.spend_action(act.apply(self.world.size(), self.pose));
        match act {
            Act::Shoot if self.has_arrow => {
                let line = self.world.setup(false).line_of_fire(self.pose);
                self.has_arrow = false;
                self.scream = line.contains(self.world.wumpus());
                self.wumpus_alive = !self.scream;
            }
            Act::Grab => self.has_gold |= self.pose.tile == self.world.gold(),
            Act::Finish if self.has_gold && self.pose.tile == HOME => {
                self.outcome = Some(Outcome::Won);
            }
            Act::Finish => self.outcome = Some(Outcome::GaveUp),
            Act::Forward | Act::Left | Act::Right | Act::Shoot | Act::Sense => {}
        }
    }

    /// Takes the robot's true pose from a simulator, in place of a move or a turn.
    ///
    /// A change of pose counts as one action. A pose off the board is ignored.
    pub fn put(&mut self, pose: TilePose) -> Signals {
        if self.outcome.is_none() && pose != self.pose && self.world.size().contains(pose.tile) {
            self.spend_action(pose);
        }
        self.sense()
    }

    fn spend_action(&mut self, pose: TilePose) {
        self.actions = self.actions.saturating_add(1);
        self.scream = false;
        self.pose = pose;
        if self.is_deadly(pose.tile) {
            self.outcome = Some(Outcome::Died);
        }
    }
}
