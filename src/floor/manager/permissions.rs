//! Which requests can be granted now, and why the others cannot.

use std::time::Duration;

use itertools::Itertools;
use womper_core::control_request::UnderWay;
use womper_core::games::cancel::Cancel;
use womper_core::games::hotspot;
use womper_core::games::puzzle::Puzzle;
use womper_core::protocol::reasons::{NO_GAME, UNDER_WAY};
use womper_core::protocol::{Phase, State};

use super::game::{Game, Outcome};
use super::person;
use super::request::{GameRequest, PerceptSource, Request};
use crate::operator::TakeBackError;
use crate::setup::{self, Duty, RobotTable};

/// All that a request is judged by.
pub(super) struct Permissions<'a> {
    pub now: Duration,
    pub phase: Phase,
    pub under_way: UnderWay,
    pub robots: &'a RobotTable,
    /// False if the referee answers each command itself.
    pub has_robots: bool,
    /// Nobody has asked for the current game: it follows from the node's parameters.
    pub is_scheduled: bool,
    pub is_anchoring: bool,
    /// The agent's, once that is known.
    pub usual_policy: Option<&'a str>,
    /// The episode that the agent is playing, which another program may have dealt.
    pub agent_episode: Option<u32>,
    pub game: Option<&'a Game>,
}

impl Permissions<'_> {
    pub fn check(&self, request: &Request) -> Result<(), String> {
        match request {
            Request::Control(request) => require(request.applies(&self.under_way), NO_GAME),
            Request::NewGame(request) => {
                self.check_free()?;
                let ended =
                    self.game.filter(|_| self.phase == Phase::Over).map(|game| game.episode);
                let is_agent_free = self.agent_episode.is_none() || self.agent_episode == ended;
                let has_person = matches!(request.source, PerceptSource::Person { .. });
                require(is_agent_free || !has_person, UNDER_WAY)?;
                self.check_puzzle(request).map_err(|outcome| outcome.reason)?;
                self.usual_policy.map_or(Ok(()), |usual| person::check_agent(request, usual))?;
                if !self.drives_robots_for(request) {
                    return Ok(());
                }
                setup::check(self.robots, self.now, Some(&request.puzzle), request.is_board_known())
            }
            Request::GoHome(_) => {
                self.check_fleet()?;
                self.check_free()?;
                setup::check(self.robots, self.now, None, false)
            }
            Request::Anchor(robot) => {
                require(
                    self.robots.has_fleet(),
                    "this needs a fleet file: call each driver's anchor",
                )?;
                robot.iter().try_for_each(|name| self.check_name(name))?;
                require(!self.is_anchoring, "an earlier call is still under way")?;
                self.check_nothing_drives()
            }
            Request::SetDuty(robot, duty) => {
                // Without a fleet file every robot on the floor plays, so none can be benched.
                if *duty == Duty::Benched || !self.has_robots {
                    self.check_fleet()?;
                }
                self.check_name(robot)?;
                // Putting a robot back must not set off a drive that was asked for long ago.
                if *duty == Duty::Active && self.has_robots {
                    self.check_free()?;
                }
                self.check_nothing_drives()
            }
            Request::CheckMotion => {
                require(self.robots.healths(self.now).next().is_some(), "no driver is heard")?;
                let is_checking = self.robots.healths(self.now).any(|health| health.checking);
                require(!is_checking, "the robots are being checked")?;
                self.check_nothing_drives()
            }
            Request::ShowWorld(is_shown) => require(
                !is_shown || self.game.is_some_and(|game| game.is_wumpus() && game.has_begun()),
                "there is no Wumpus game",
            ),
            Request::Answer { question, .. } => {
                match self.game.map(|game| game.question().number) {
                    Some(0) | None => Err("nothing is asked now".into()),
                    Some(asked) => {
                        require(asked == *question, "that question has been answered already")
                    }
                }
            }
            Request::TakeBack(_) => self.check_take_back(),
        }
    }

    fn check_take_back(&self) -> Result<(), String> {
        let game = self.game.filter(|game| !game.has_ended_as(State::Fault));
        let operator = game.and_then(|game| game.operator.as_ref());
        match operator.ok_or("no person is the sensor of a game")?.may_take_back() {
            Err(why @ TakeBackError::RobotHasActed) if self.phase != Phase::Over => {
                Err(format!("{why}: {}", person::START_AGAIN))
            }
            checked => checked.map_err(|why| why.to_string()),
        }
    }

    pub fn drives_robots_for(&self, request: &GameRequest) -> bool {
        self.has_robots && request.needs_robots(self.robots.has_fleet())
    }

    /// The names of the requests that would be granted, for some robot or for some game.
    pub fn allowed(&self) -> Vec<String> {
        let robot = self.robots.all().first().map_or("", |robot| &robot.name);
        let simple = Request::simple(robot).into_iter();
        let allowed = simple.filter(|(_, it)| self.check(it).is_ok()).map(|(name, _)| name);
        let new_game = self.check_free().is_ok().then_some("new_game");
        new_game.into_iter().chain(allowed).map_into().collect()
    }

    /// With no robots, a new game may replace any other but a person's.
    pub fn check_free(&self) -> Result<(), String> {
        let is_free = match self.phase {
            Phase::Idle | Phase::Over => true,
            Phase::Checking => self.is_scheduled,
            _ => false,
        };
        let has_person = self.game.is_some_and(|game| game.operator.is_some());
        require(is_free || !self.has_robots && !has_person, UNDER_WAY)
    }

    /// Refuses a puzzle that no robot should set off for, with the outcome that such a game has.
    pub fn check_puzzle(&self, request: &GameRequest) -> Result<(), Outcome> {
        let size = request.puzzle.size();
        if let Some(floor) = self.robots.floor().filter(|_| self.drives_robots_for(request))
            && (size.width > floor.width || size.height > floor.height)
        {
            let reason = format!("this board is {size}, but the floor is only {floor}");
            return Err(Outcome { state: State::Fault, reason });
        }
        if matches!(request.source, PerceptSource::Robot(_)) && !self.has_robots {
            let reason = "a sensed world needs a robot, so acknowledge must be false".into();
            return Err(Outcome { state: State::Fault, reason });
        }
        if let Puzzle::HotSpot(layout) = request.puzzle
            && self.has_robots
            && request.may_drive
            && hotspot::solve(layout, &Cancel::default()) == Ok(None)
        {
            let reason = "no jumps bring red home on this board".into();
            return Err(Outcome { state: State::Unsolvable, reason });
        }
        Ok(())
    }

    /// A benched robot stays where it was last seen, which need not be its home.
    pub fn robots_to_anchor(&self) -> Vec<String> {
        let active = self.robots.all().iter().filter(|robot| robot.duty == Duty::Active);
        active.map(|robot| robot.name.clone()).collect()
    }

    fn check_fleet(&self) -> Result<(), String> {
        require(self.robots.has_fleet(), "this needs a fleet file")
    }

    fn check_name(&self, name: &str) -> Result<(), String> {
        if self.robots.get(name).is_some() {
            return Ok(());
        }
        let names = self.robots.all().iter().map(|robot| &robot.name).join(", ");
        require(!names.is_empty(), "this needs a fleet file")?;
        Err(format!("no robot is named {name:?}: the fleet has {names}"))
    }

    /// Refuses while a set-up or a game runs, or any robot has a command.
    fn check_nothing_drives(&self) -> Result<(), String> {
        require(!matches!(self.phase, Phase::Placing | Phase::Playing), UNDER_WAY)?;
        match self.robots.fresh_reports(self.now).find(|report| report.step != 0) {
            Some(report) => {
                Err(format!("{} is still carrying out a command: wait, or abort", report.robot))
            }
            None => Ok(()),
        }
    }
}

fn require(condition: bool, refusal: &str) -> Result<(), String> {
    if condition { Ok(()) } else { Err(refusal.into()) }
}
