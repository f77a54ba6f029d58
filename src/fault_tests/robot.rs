//! A driver on a loopback base, and a record of what the base really did.

use std::time::Duration;

use crate::games::grid::PoseInTiles;
use crate::protocol::{Action, Command, CommandResult};
use crate::robot::driving::{Driver, Flaws, Input, LoopbackBase, Output, PoseInMetres, Settings};

const HOOKS: [Action; 3] = [Action::Shoot, Action::Grab, Action::Finish];
/// In tiles: more than a stop may be off by, and far less than any move.
const SLACK: f64 = 0.05;

pub(super) struct Robot {
    pub name: String,
    driver: Driver,
    base: LoopbackBase,
    tile_size: f64,
    tiles_driven: f64,
    hook_calls: Vec<Action>,
}

impl Robot {
    pub(super) fn new(name: String, start: PoseInTiles) -> Self {
        let settings = Settings { robot: name.clone(), ..Settings::default() };
        let tile_size = settings.tile_size;
        let mut driver = Driver::new(settings).unwrap();
        for action in HOOKS {
            driver.handle_input(Duration::ZERO, Input::Hook { action, ready: true });
        }
        let base =
            LoopbackBase::new(PoseInMetres::from_tiles(start, tile_size), Flaws::default(), 0)
                .unwrap();
        Self { name, driver, base, tile_size, tiles_driven: 0.0, hook_calls: Vec::new() }
    }

    pub(super) fn place(&self) -> PoseInTiles {
        self.base.true_pose().in_tiles(self.tile_size)
    }

    pub(super) fn hear(&mut self, now: Duration, command: Command) {
        self.driver.handle_input(now, Input::Command(command));
    }

    pub(super) fn advance(&mut self, now: Duration, step: Duration) -> Vec<CommandResult> {
        let before = self.base.true_pose();
        let reading = self.base.advance(step, now);
        self.tiles_driven += before.distance_to(self.base.true_pose()) / self.tile_size;
        self.driver.handle_input(now, Input::Odometry(reading.fix));
        self.driver.handle_input(now, Input::Tick);
        let mut results = Vec::new();
        while let Some(output) = self.driver.poll_output() {
            match output {
                Output::Velocity(velocity) => self.base.command(velocity),
                Output::Result(result) => results.push(result),
                Output::CallHook(call) => {
                    self.hook_calls.push(call.action);
                    self.driver.handle_input(now, Input::HookAnswered(call, Ok(())));
                }
            }
        }
        results
    }

    pub(super) fn check_that_it_did_each_once(&self, commands: &[&Command]) -> Result<(), String> {
        let Self { name, tiles_driven, hook_calls, .. } = self;
        let hooks: Vec<_> =
            commands.iter().map(|c| c.action).filter(|a| HOOKS.contains(a)).collect();
        if *hook_calls != hooks {
            return Err(format!("{name} called {hook_calls:?}, not {hooks:?}"));
        }
        let tiles: f64 = commands.iter().map(|command| command.distance).sum();
        if (tiles_driven - tiles).abs() > 5.0 * SLACK {
            return Err(format!("{name} drove {tiles_driven} tiles, not {tiles}"));
        }
        let place = self.place();
        match commands.last() {
            Some(last) if (place.x - last.x).hypot(place.y - last.y) > SLACK => {
                Err(format!("{name} ended at {place:?} after {last}"))
            }
            _ => Ok(()),
        }
    }
}
