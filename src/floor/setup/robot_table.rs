//! The one table of robots: where each stands, whether it is in service, and why it cannot play.

use std::time::Duration;

use itertools::Itertools;
use womper_core::games::grid::{PoseInTiles, Size, Spot, TilePose};
use womper_core::games::hotspot::Colour;
use womper_core::games::puzzle::Puzzle;
use womper_core::protocol::{FloorRobot, Level, RobotHealth, RobotState};
use womper_robot::fleet::FleetRobot;

use super::duty::{Duties, Duty, StoredDuty};
use super::resting_robot::RestingRobot;
use super::robot::Robot;

/// More than any board has.
const MAX_SPARES: usize = 32;

#[derive(Clone, Default)]
pub struct RobotTable {
    /// Without a fleet file: the robots of the games so far, each named for its role.
    robots: Vec<Robot>,
    /// Without a fleet file: robots whose drivers report, but that no game has needed yet.
    spares: Vec<Robot>,
    /// Stored for robots that today's fleet file lacks, and kept for their return.
    other_duties: Duties,
    /// A fleet's floor, without the parking ring.
    floor: Option<Size>,
    /// Without a fleet file: where the latest game started.
    latest_starts: Vec<(String, TilePose)>,
}

impl RobotTable {
    pub fn of_fleet(members: Vec<FleetRobot>, floor: Size) -> Self {
        let robots = members.into_iter().map(|it| Robot::new(it.name.clone(), Some(it))).collect();
        Self { robots, floor: Some(floor), ..Self::default() }
    }

    pub fn floor(&self) -> Option<Size> {
        self.floor
    }

    pub fn has_fleet(&self) -> bool {
        self.floor.is_some()
    }

    pub fn all(&self) -> &[Robot] {
        &self.robots
    }

    pub fn get(&self, name: &str) -> Option<&Robot> {
        self.robots.iter().find(|robot| robot.name == name)
    }

    fn get_mut(&mut self, name: &str) -> Option<&mut Robot> {
        self.robots.iter_mut().chain(&mut self.spares).find(|robot| robot.name == name)
    }

    /// Without a fleet file, the boards tell which robots there are. A robot with its own firmware
    /// never reports, so the first board that is dealt is believed without reports.
    pub(crate) fn expect_robots_of(&mut self, puzzle: &Puzzle) {
        if self.has_fleet() {
            return;
        }
        let names = puzzle.starts().into_iter().map(|(name, _)| name).collect_vec();
        let is_first = self.latest_starts.is_empty();
        let is_believed = is_first && !self.has_drivers();
        self.robots.retain(|it| !is_first || it.report.is_some() || names.contains(&it.name));
        for name in names {
            if let Some(index) = self.spares.iter().position(|spare| spare.name == name) {
                self.robots.push(self.spares.remove(index));
            } else if is_believed && self.get(&name).is_none() {
                self.robots.push(Robot::new(name, None));
            }
        }
    }

    pub(crate) fn note_start_of(&mut self, puzzle: &Puzzle) {
        self.latest_starts = puzzle.starts();
    }

    pub(crate) fn record_state(&mut self, now: Duration, state: RobotState) {
        if !self.has_fleet()
            && self.spares.len() < MAX_SPARES
            && self.get_mut(&state.robot).is_none()
        {
            self.spares.push(Robot::new(state.robot.clone(), None));
        }
        if let Some(robot) = self.get_mut(&state.robot) {
            robot.record(now, state);
        }
    }

    pub(crate) fn record_health(&mut self, health: RobotHealth) {
        if let Some(robot) = self.get_mut(&health.robot) {
            robot.health = health;
        }
    }

    /// What the drivers of the robots in service last said of them.
    pub fn healths(&self, now: Duration) -> impl Iterator<Item = &RobotHealth> {
        self.in_service(now).map(|robot| &robot.health).filter(|health| !health.robot.is_empty())
    }

    pub(crate) fn set_duty(&mut self, name: &str, duty: Duty) {
        if let Some(robot) = self.get_mut(name) {
            robot.duty = duty;
            robot.was_carried |= duty == Duty::TakenOff;
        }
    }

    /// What the next manager must know of a fleet's robots.
    pub(crate) fn duties(&self) -> Duties {
        let mut duties = self.other_duties.clone();
        for robot in self.robots.iter().filter(|robot| robot.member.is_some()) {
            let stored = StoredDuty { duty: robot.duty, was_carried: robot.was_carried };
            if stored != StoredDuty::default() {
                duties.insert(robot.name.clone(), stored);
            }
        }
        duties
    }

    /// With `None`, any robot may have been benched or carried away.
    pub(crate) fn restore_duties(&mut self, mut duties: Option<Duties>) {
        for robot in &mut self.robots {
            let stored = match &mut duties {
                Some(duties) => duties.remove(&robot.name).unwrap_or_default(),
                None => StoredDuty { duty: Duty::Benched, was_carried: true },
            };
            robot.duty = stored.duty;
            robot.was_carried = stored.was_carried;
        }
        self.other_duties = duties.unwrap_or_default();
    }

    pub(crate) fn note_anchored(&mut self, now: Duration, name: &str) {
        self.get_mut(name).into_iter().for_each(|robot| robot.note_anchored(now));
    }

    /// The robots are about to be driven, so each pose that they report from now on is new.
    pub(crate) fn note_placing(&mut self) {
        self.robots.iter_mut().for_each(|robot| robot.anchored_at = None);
    }

    /// Robots with firmware of their own neither report nor take set-up commands.
    pub(crate) fn has_drivers(&self) -> bool {
        self.has_fleet() || self.robots.iter().any(|robot| robot.report.is_some())
    }

    pub fn has_heard_all(&self) -> bool {
        self.robots.iter().all(|robot| robot.report.is_some())
    }

    pub(crate) fn fresh_reports(&self, now: Duration) -> impl Iterator<Item = &RobotState> {
        self.robots.iter().filter_map(move |robot| robot.fresh_report(now))
    }

    /// Whether any driver reports the emergency stop.
    pub(crate) fn is_stopped(&self, now: Duration) -> bool {
        let all = self.robots.iter().chain(&self.spares);
        all.filter_map(|robot| robot.fresh_report(now)).any(|report| report.stopped)
    }

    /// Also of a robot that is in no row, as when a person is the sensor and there is no fleet.
    pub(crate) fn fresh_report_of(&self, name: &str, now: Duration) -> Option<&RobotState> {
        self.robots.iter().chain(&self.spares).find(|robot| robot.name == name)?.fresh_report(now)
    }

    /// Whether every robot in service has reported since `since`, and has no command.
    pub(crate) fn are_at_rest(&self, now: Duration, since: Duration) -> bool {
        let mut reports = self.in_service(now).filter_map(|robot| robot.report.as_ref());
        reports.all(|(state, received_at)| state.step == 0 && *received_at >= since)
    }

    pub(super) fn absence(&self, robot: &Robot, now: Duration) -> Option<String> {
        // Every robot that a camera sees has a driver, and a misplaced robot may block a lane.
        robot.absence(now, self.has_fleet() || self.robots.iter().any(|robot| robot.was_measured))
    }

    pub(super) fn in_service(&self, now: Duration) -> impl Iterator<Item = &Robot> {
        self.robots.iter().filter(move |robot| self.absence(robot, now).is_none())
    }

    /// The robots that are out of service but still on the floor, each with the reason.
    pub(super) fn out_of_service(&self, now: Duration) -> impl Iterator<Item = (&Robot, String)> {
        let on_floor = self.robots.iter().filter(move |robot| robot.is_on_floor(now));
        on_floor.filter_map(move |robot| Some((robot, self.absence(robot, now)?)))
    }

    /// The robots that are out of service on a tile's centre or a parking spot.
    pub fn stranded(&self, now: Duration) -> Vec<(String, Spot)> {
        let with_spot = |(robot, _): (&Robot, _)| Some((robot.name.clone(), robot.resting_spot()?));
        self.out_of_service(now).filter_map(with_spot).collect()
    }

    pub fn count_in_service(&self, colour: Colour, now: Duration) -> usize {
        let members = self.in_service(now).filter_map(|robot| robot.member.as_ref());
        members.filter(|member| member.colour == colour).count()
    }

    pub(crate) fn why_lost(&self, name: &str, now: Duration) -> Option<String> {
        self.in_service(now).find(|robot| robot.name == name)?.why_lost()
    }

    /// A line for each robot in service that would not move yet.
    pub(crate) fn holds(&self, now: Duration) -> impl Iterator<Item = String> {
        self.in_service(now).filter_map(Robot::hold)
    }

    fn problem(&self, robot: &Robot, now: Duration, is_paused: bool) -> Option<String> {
        // A pause is every robot's hold, and no fault of any.
        let hold = || robot.hold().filter(|_| !is_paused);
        self.absence(robot, now).or_else(|| robot.why_lost()).or_else(hold)
    }

    /// Names each robot that cannot play, and each between tiles, which a new game would move.
    /// The drivers' findings follow.
    pub fn roll_call(&self, now: Duration, is_paused: bool) -> Result<String, String> {
        let problems = self.robots.iter().filter_map(|robot| self.problem(robot, now, is_paused));
        let resting = self.resting_robots(now, None).into_iter();
        let between_tiles = resting.filter(|robot| robot.spot().is_none());
        let off = between_tiles.map(|it| format!("{} is off its tile, at {}", it.name, it.pose));
        let findings = |level| {
            self.healths(now).flat_map(move |health| {
                health.at_level(level).map(|finding| format!("{}: {}", health.robot, finding.text))
            })
        };
        let mut lines = problems.chain(off).chain(findings(Level::Error)).collect_vec();
        let is_ready = lines.is_empty();
        if is_ready {
            let mut names = self.fresh_reports(now).map(|state| &state.robot).sorted();
            lines.push(format!("ready: {}", names.join(", ")));
        }
        let lines = lines.into_iter().chain(findings(Level::Warning)).join("; ");
        if is_ready { Ok(lines) } else { Err(lines) }
    }

    /// The table as `floor_state` has it, without the roles.
    pub fn describe(&self, now: Duration, is_paused: bool) -> Vec<FloorRobot> {
        let describe = |robot: &Robot| {
            let PoseInTiles { x, y, yaw } = robot.pose().unwrap_or_default();
            let home = robot.member.as_ref().map(|member| member.home);
            FloorRobot {
                name: robot.name.clone(),
                role: String::new(),
                in_service: self.absence(robot, now).is_none(),
                benched: robot.duty != Duty::Active,
                on_floor: robot.is_on_floor(now),
                reporting: robot.is_tracked(now),
                x,
                y,
                yaw,
                has_home: home.is_some(),
                home_x: home.map_or(0, |home| home.x),
                home_y: home.map_or(0, |home| home.y),
                problem: self.problem(robot, now, is_paused).unwrap_or_default(),
            }
        };
        // Without a fleet file, nothing says where a robot stands until its driver does.
        self.robots.iter().filter(|robot| robot.pose().is_some()).map(describe).collect()
    }

    /// Without a fleet file, a robot that has never moved has no anchor. Returns the name of such a
    /// robot if `puzzle` starts it on a new tile, since only an anchor could show that a person has
    /// moved it there.
    pub(super) fn unplaceable(&self, puzzle: &Puzzle) -> Option<String> {
        let is_located = |robot: &Robot| robot.report.as_ref().is_some_and(|(it, _)| it.located);
        let may_be_mixed = !self.has_fleet()
            && !self.latest_starts.is_empty()
            && self.robots.iter().any(is_located);
        let starts = puzzle.starts().into_iter();
        let mut moved = starts.filter(|start| may_be_mixed && !self.latest_starts.contains(start));
        moved.find(|(name, _)| !self.get(name).is_some_and(is_located)).map(|(name, _)| name)
    }

    /// The robots in service. Without a fleet file, `puzzle` says where they were put down.
    pub(super) fn resting_robots(
        &self,
        now: Duration,
        puzzle: Option<&Puzzle>,
    ) -> Vec<RestingRobot> {
        let at_rest = |robot: &Robot| {
            let others =
                self.robots.iter().filter(|it| it.name != robot.name && it.is_on_floor(now));
            robot.at_rest(puzzle, &others.filter_map(Robot::pose).collect_vec())
        };
        self.in_service(now).map(at_rest).collect()
    }
}
