//! The page's table of robots. The manager says which are in service and what role each has. The
//! drivers say where they are and whether they move, and stand in where there is no manager.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};
use womper_core::games::grid::PoseInTiles;
use womper_core::games::hotspot::Colour;
use womper_core::protocol::reasons::GAME_ENDED;
use womper_core::protocol::{FloorRobot, FloorState, Level, RobotHealth, WUMPUS_ROBOT, printable};

use super::current_game::CurrentGame;
use crate::view::live_status::{LiveStatus, Report};

/// What a robot is doing. Of several robots, the greatest counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Motion {
    Standing,
    /// It has a command, but something keeps it from driving.
    Held,
    /// It is braking, or is pushed, or nothing confirms that it stands.
    MayBeMoving,
    Driving,
}

pub(super) struct Robot<'a> {
    pub name: &'a str,
    /// Empty if it has no part in the game.
    pub role: &'a str,
    pub colour: Option<Colour>,
    pub report: Option<&'a Report>,
    listed: Option<&'a FloorRobot>,
}

impl Robot<'_> {
    fn is_on_floor(&self) -> bool {
        self.listed.is_none_or(|listed| listed.on_floor)
    }

    /// `None` for a robot that is lost, or is off the floor.
    pub fn pose(&self) -> Option<PoseInTiles> {
        let reported = self.report.and_then(Report::pose);
        let Some(listed) = self.listed else { return reported };
        let is_lost = listed.in_service && !listed.reporting && !listed.problem.is_empty();
        let last_known = PoseInTiles { x: listed.x, y: listed.y, yaw: listed.yaw };
        (listed.on_floor && !is_lost).then_some(reported.unwrap_or(last_known))
    }

    pub fn motion(&self) -> Motion {
        let Some(report) = self.report.filter(|_| self.is_on_floor()) else {
            return Motion::Standing;
        };
        match (report.state.step > 0, report.state.hold.is_empty()) {
            (true, true) if report.is_silent => Motion::MayBeMoving,
            (true, true) => Motion::Driving,
            _ if report.is_silent => Motion::Standing,
            _ if report.has_just_moved() => Motion::MayBeMoving,
            (true, false) => Motion::Held,
            (false, _) => Motion::Standing,
        }
    }

    /// The worst that can be said of it.
    pub fn health(&self, health: Option<&RobotHealth>) -> Value {
        let finding = |level| health?.at_level(level).next().map(|finding| &*finding.text);
        let problem = self.listed.map_or("", |listed| &listed.problem);
        let problem = problem.strip_prefix(&format!("{} is ", self.name)).unwrap_or(problem);
        let report = self.report.filter(|report| !report.is_silent).map(|report| &report.state);
        let (level, words) = match report {
            _ if self.listed.is_some_and(|listed| listed.benched) => ("waiting", problem),
            None if self.report.is_some() => ("bad", "silent: its driver is not heard"),
            None => ("bad", "missing: no driver reports"),
            Some(it) if it.stopped && self.motion() > Motion::Held => ("stopped", "braking"),
            Some(it) if it.stopped => ("stopped", "stopped"),
            Some(it) if !it.has_odometry => ("bad", "no odometry"),
            Some(it)
                if !problem.is_empty() && (it.hold.is_empty() || !problem.ends_with(&it.hold)) =>
            {
                ("bad", problem)
            }
            Some(it) if !["", GAME_ENDED].contains(&&*it.failure) => ("bad", &*it.failure),
            Some(it) if !it.hold.is_empty() => ("waiting", &*it.hold),
            _ if let Some(text) = finding(Level::Error) => ("bad", text),
            _ if let Some(text) = finding(Level::Warning) => ("waiting", text),
            Some(it) if !it.located => ("waiting", "does not know yet where it is"),
            Some(it) if it.measured => ("ok", "ok, seen on the board"),
            Some(_) => ("ok", "ok"),
        };
        json!({
            "name": printable(self.name),
            "role": printable(self.role),
            "level": level,
            "words": printable(words),
            "isStopped": report.is_some_and(|it| it.stopped),
            "isOnFloor": self.is_on_floor(),
        })
    }
}

pub(super) struct Robots<'a> {
    /// In the order of their names.
    pub all: Vec<Robot<'a>>,
    game: CurrentGame<'a>,
}

impl<'a> Robots<'a> {
    pub fn new(
        game: CurrentGame<'a>,
        floor: Option<&'a FloorState>,
        live_status: &'a LiveStatus,
        colours: &'a BTreeMap<String, Colour>,
    ) -> Self {
        let listed = floor.map_or(&[][..], |floor| &floor.robots);
        let names = colours.keys().chain(live_status.reports.keys());
        let names: BTreeSet<_> = names.chain(listed.iter().map(|it| &it.name)).collect();
        let row = |name: &'a String| {
            let listed = listed.iter().find(|it| it.name == *name);
            let report = live_status.reports.get(name);
            // A driver keeps reporting its role in the last game that it played.
            let given = listed.filter(|it| it.has_home && game.floor.is_some()).map(|it| &it.role);
            let role = given.or(report.map(|it| &it.state.role)).map_or("", String::as_str);
            Robot { name, role, colour: colours.get(name).copied(), report, listed }
        };
        Self { all: names.into_iter().map(row).collect(), game }
    }

    pub fn with_role(&self, role: &str) -> Option<&Robot<'a>> {
        self.all.iter().find(|robot| robot.role == role && !role.is_empty())
    }

    pub fn motion(&self) -> Motion {
        let has_drivers = self.all.iter().any(|robot| robot.report.is_some());
        // A robot with its own firmware reports nothing, and finishes its command even in a pause.
        let is_unfinished = self.game.command().is_some() && !self.game.is_command_done();
        if !has_drivers && is_unfinished && self.game.outcome().is_none() {
            return Motion::MayBeMoving;
        }
        self.all.iter().map(Robot::motion).max().unwrap_or(Motion::Standing)
    }

    /// The name of the fleet's robot that has this role. The red one plays in every game.
    fn fleet_name(&self, role: &str) -> Option<String> {
        let is_hero = ["red", WUMPUS_ROBOT].contains(&role) && !self.game.is_by_hand();
        let red = self.all.iter().find(|robot| is_hero && robot.colour == Some(Colour::Red));
        let robot = self.with_role(role).filter(|robot| robot.name != role).or(red)?;
        Some(printable(robot.name))
    }

    /// What a visitor calls the robot with this role.
    pub fn name_of(&self, role: &str) -> String {
        match self.fleet_name(role) {
            Some(name) => name,
            None if role == WUMPUS_ROBOT => "the robot".into(),
            None => printable(role).replace('_', " "),
        }
    }

    /// `text` with names for numbered roles, such as `green_1`, and for a role that begins it.
    pub fn with_names(&self, text: &str) -> String {
        let rename = |(index, word): (usize, &str)| {
            let name = self.fleet_name(word).filter(|_| index == 0 || word.contains('_'));
            name.unwrap_or(word.into())
        };
        printable(text).split(' ').enumerate().map(rename).collect::<Vec<_>>().join(" ")
    }
}
