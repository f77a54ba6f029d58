//! Which requests can be granted now, and why the others cannot.

use std::time::Duration;

use itertools::Itertools;

use super::request::{GameRequest, Request};
use crate::games::cancel::Cancel;
use crate::games::hotspot;
use crate::games::puzzle::Puzzle;
use crate::play::setup::{self, Duty, RobotTable};
use crate::protocol::reasons::{NO_GAME, UNDER_WAY};
use crate::protocol::{Phase, State};

/// All that a request is judged by.
pub(super) struct Permissions<'a> {
    pub now: Duration,
    pub phase: Phase,
    pub robots: &'a RobotTable,
    /// False if the referee answers each command itself.
    pub has_robots: bool,
    /// Nobody has asked for the current game: it follows from the node's parameters.
    pub is_scheduled: bool,
    pub is_anchoring: bool,
    pub has_step: bool,
}

impl Permissions<'_> {
    pub fn check(&self, request: &Request) -> Result<(), String> {
        match request {
            Request::Pause | Request::Resume => Ok(()),
            Request::Step => require(self.has_step, NO_GAME),
            Request::Abort => require(!matches!(self.phase, Phase::Idle | Phase::Over), NO_GAME),
            Request::NewGame(request) => {
                self.check_free()?;
                self.check_puzzle(request).map_err(|(_, reason)| reason)?;
                if self.has_robots {
                    setup::check(self.robots, self.now, Some(&request.puzzle))
                } else {
                    Ok(())
                }
            }
            Request::GoHome(_) => {
                self.check_fleet(None)?;
                self.check_free()?;
                setup::check(self.robots, self.now, None)
            }
            Request::Anchor(robot) => {
                require(
                    self.robots.has_fleet(),
                    "this needs a fleet file: call each driver's anchor",
                )?;
                self.check_fleet(robot.as_deref())?;
                require(!self.is_anchoring, "an earlier call is still under way")?;
                self.check_nothing_drives()
            }
            Request::SetDuty(robot, _) => {
                self.check_fleet(Some(robot))?;
                self.check_nothing_drives()
            }
        }
    }

    /// The names of the requests that would be granted, for some robot or for some game.
    pub fn allowed(&self) -> Vec<String> {
        let robot = self.robots.all().first().map_or("", |robot| &robot.name);
        let is_allowed =
            |name: &&str| Request::named(name, robot, 0).is_ok_and(|it| self.check(&it).is_ok());
        let new_game = self.check_free().is_ok().then_some("new_game");
        new_game
            .into_iter()
            .chain(Request::NAMES.into_iter().filter(is_allowed))
            .map_into()
            .collect()
    }

    /// With no robots, a new game may replace any other.
    pub fn check_free(&self) -> Result<(), String> {
        let is_free = match self.phase {
            Phase::Idle | Phase::Over => true,
            Phase::Checking => self.is_scheduled,
            _ => false,
        };
        require(is_free || !self.has_robots, UNDER_WAY)
    }

    /// Refuses a puzzle that no robot should set off for, with the outcome that such a game has.
    pub fn check_puzzle(&self, request: &GameRequest) -> Result<(), (State, String)> {
        let size = request.puzzle.size();
        if let Some(floor) = self.robots.floor().filter(|_| self.has_robots)
            && (size.width > floor.width || size.height > floor.height)
        {
            let reason = format!("this board is {size}, but the fleet's `floor` is only {floor}");
            return Err((State::Fault, reason));
        }
        if let Puzzle::HotSpot(layout) = request.puzzle
            && self.has_robots
            && request.may_drive
            && hotspot::solve(layout, &Cancel::default()) == Ok(None)
        {
            return Err((State::Unsolvable, "no jumps bring red home on this board".into()));
        }
        Ok(())
    }

    /// A benched robot stays where it was last seen, which need not be its home.
    pub fn robots_to_anchor(&self) -> Vec<String> {
        let active = self.robots.all().iter().filter(|robot| robot.duty == Duty::Active);
        active.map(|robot| robot.name.clone()).collect()
    }

    fn check_fleet(&self, robot: Option<&str>) -> Result<(), String> {
        require(self.robots.has_fleet(), "this needs a fleet file")?;
        match robot.filter(|name| self.robots.get(name).is_none()) {
            Some(name) => {
                let names = self.robots.all().iter().map(|robot| &robot.name).join(", ");
                Err(format!("no robot is named {name:?}: the fleet has {names}"))
            }
            None => Ok(()),
        }
    }

    /// Refuses while any robot drives, or may set off without a further request.
    fn check_nothing_drives(&self) -> Result<(), String> {
        require(!matches!(self.phase, Phase::Placing | Phase::Playing), UNDER_WAY)?;
        match self.robots.fresh_reports(self.now).find(|report| report.step != 0) {
            Some(report) => Err(format!("{} is still carrying out a command", report.robot)),
            None => Ok(()),
        }
    }
}

fn require(condition: bool, refusal: &str) -> Result<(), String> {
    if condition { Ok(()) } else { Err(refusal.into()) }
}
