//! The one table of robots: where each stands, whether it is in service, and why it cannot play.

use std::time::Duration;

use itertools::Itertools;
use womper_core::games::grid::{PoseInTiles, Size, Spot, TilePose};
use womper_core::games::hotspot::{Colour, START_HEADING};
use womper_core::games::puzzle::Puzzle;
use womper_core::protocol::{FloorRobot, Level, RobotHealth, RobotState};
use womper_robot::driving::Settings;

use super::duty::{Duties, Duty, StoredDuty};
use super::routes::{is_free, spot_under};

/// A driver reports four times a second.
const SILENCE_TIMEOUT: Duration = Duration::from_secs(3);
/// In tiles. A driver takes a robot this close to a centre as standing on it.
const ON_CENTRE_RADIUS: f64 = 0.18;
/// With measured poses, a driver brings its robot onto a centre from this far.
pub(crate) const RECENTRING_RADIUS: f64 = 0.35;
/// A measured robot that is further off than this narrows the lanes beside it.
const WELL_PLACED_RADIUS: f64 = 0.03;
/// A robot that stands this close to a centre leaves the lanes beside it wide enough.
const PASSABLE_RADIUS: f64 = 0.04;
/// A robot this many tiles from the outer tiles' centres is parked, and clear of the outer lanes.
const PARKED_DISTANCE: f64 = 1.0 - ON_CENTRE_RADIUS;
/// More than any board has.
const MAX_SPARES: usize = 32;

#[derive(Clone, Debug)]
pub struct FleetMember {
    pub name: String,
    pub colour: Colour,
    /// Where the robot stands, facing north, when it is anchored.
    pub home: Spot,
}

impl FleetMember {
    fn home_pose(&self) -> PoseInTiles {
        self.home.facing(START_HEADING.yaw())
    }
}

/// One robot at rest.
#[derive(Clone, Debug)]
pub(super) struct RestingRobot {
    pub name: String,
    /// `None` without a fleet file.
    pub member: Option<FleetMember>,
    /// Snapped to a tile's centre, if the robot is near that centre.
    pub pose: PoseInTiles,
    /// The driver must first anchor the robot, or bring it onto its tile's centre.
    pub needs_placing: bool,
    /// The driver's, or the defaults if no driver has told them.
    pub settings: Settings,
}

impl RestingRobot {
    pub fn spot(&self) -> Option<Spot> {
        spot_under(self.pose)
    }
}

/// One row of the table.
#[derive(Clone, Debug, Default)]
pub struct Robot {
    pub name: String,
    pub(super) member: Option<FleetMember>,
    pub duty: Duty,
    /// The latest report, and when it came.
    report: Option<(RobotState, Duration)>,
    health: RobotHealth,
    /// The latest reported pose, unless the robot has been anchored since.
    last_pose: Option<PoseInTiles>,
    /// A report has told where the robot is, or that it has not moved since it was put down.
    has_reported_place: bool,
    /// It was taken off the floor, and has been neither seen nor anchored since.
    was_carried: bool,
    was_measured: bool,
    anchored_at: Option<Duration>,
}

impl Robot {
    fn record(&mut self, now: Duration, state: RobotState) {
        // A report from before the anchoring would put the robot where it was picked up.
        let may_be_older = self.anchored_at.is_some_and(|at| now < at + SILENCE_TIMEOUT);
        if may_be_older && state.located && !state.measured {
            return;
        }
        if state.located || state.failure.is_empty() && state.hold.is_empty() {
            (self.last_pose, self.has_reported_place) = (state.located.then(|| state.pose()), true);
        }
        self.was_measured |= state.measured;
        self.was_carried &= !state.measured || self.duty == Duty::TakenOff;
        self.report = Some((state, now));
    }

    fn fresh_report(&self, now: Duration) -> Option<&RobotState> {
        let (state, received_at) = self.report.as_ref()?;
        (now <= *received_at + SILENCE_TIMEOUT).then_some(state)
    }

    /// Where the robot is, or was last known to be.
    pub(super) fn pose(&self) -> Option<PoseInTiles> {
        let home = self.member.as_ref().map(FleetMember::home_pose);
        self.last_pose.or(home)
    }

    /// The spot on whose centre the robot stood, with no command, when it last reported.
    pub(crate) fn resting_spot(&self) -> Option<Spot> {
        let pose = self.pose().filter(|_| self.is_place_known())?;
        let (spot, (state, _)) = (Spot::nearest(pose), self.report.as_ref()?);
        let is_on_centre = pose.distance_to(spot.facing(0.0)) <= PASSABLE_RADIUS;
        (is_on_centre && state.step == 0).then_some(spot)
    }

    pub(super) fn is_place_known(&self) -> bool {
        self.has_reported_place && (!self.was_carried || self.duty == Duty::TakenOff)
    }

    /// A camera that still sees the robot overrules a person's word that it has gone.
    pub(crate) fn is_on_floor(&self, now: Duration) -> bool {
        self.duty != Duty::TakenOff || self.fresh_report(now).is_some_and(|state| state.measured)
    }

    /// Whether poses on the board have stopped coming for a robot that is otherwise well.
    pub(crate) fn is_unseen(&self) -> bool {
        let is_unseen = |(state, _): &(RobotState, _)| state.has_odometry && !state.measured;
        self.was_measured && self.report.as_ref().is_some_and(is_unseen)
    }

    /// Why the robot is out of service. `must_report` is false for a robot that may have firmware
    /// of its own in place of a driver.
    fn absence(&self, now: Duration, must_report: bool) -> Option<String> {
        let why = match (self.duty, self.fresh_report(now)) {
            (Duty::Benched | Duty::TakenOff, _) => &self.duty.to_string(),
            (_, Some(state)) if state.has_odometry => return None,
            (_, Some(_)) => "silent: no odometry comes from its base",
            (_, None) if self.report.is_some() => "missing: its driver has fallen silent",
            (_, None) if must_report => "missing: no driver reports for it",
            (_, None) => return None,
        };
        Some(format!("{} is {why}", self.name))
    }

    /// Why the robot's driver does not know where the robot is.
    fn why_lost(&self) -> Option<String> {
        let (state, _) = self.report.as_ref()?;
        if let Some(FleetMember { name, home, .. }) = &self.member
            && self.was_carried
            && !self.was_measured
        {
            return Some(format!(
                "{name} is lost: it was carried; put it on tile {home}, facing {START_HEADING}, \
                 and anchor it"
            ));
        }
        (!state.located && !state.failure.is_empty())
            .then(|| format!("{} is lost: {}", self.name, state.failure))
    }

    /// A hold that would keep an idle robot from its first command, other than a stop.
    fn hold(&self) -> Option<String> {
        let (state, _) = self.report.as_ref()?;
        (!state.hold.is_empty() && !state.stopped && state.step == 0)
            .then(|| format!("{} is not ready: {}", self.name, state.hold))
    }

    /// `others` are the poses of the other robots on the floor.
    fn at_rest(&self, puzzle: Option<&Puzzle>, others: &[PoseInTiles]) -> RestingRobot {
        let (name, member) = (self.name.clone(), self.member.clone());
        let settings = Settings::from_lines(&self.health.parameters).unwrap_or_default();
        let Some((state, _)) = self.report.as_ref().filter(|(state, _)| state.located) else {
            // A robot with no anchor has not moved since it was put down.
            let home = member.as_ref().map(FleetMember::home_pose);
            let mut starts = puzzle.into_iter().flat_map(Puzzle::starts);
            let start = starts.find(|(role, _)| *role == name).map(|(_, start)| start.into());
            let pose = home.or(start).unwrap_or_default();
            return RestingRobot { name, member, pose, needs_placing: home.is_some(), settings };
        };
        let spot = Spot::nearest(state.pose());
        let centre = spot.facing(state.yaw);
        let off = state.pose().distance_to(centre);
        // An abort can leave robots that drove together anywhere. If the plan took one for centred
        // that cannot get there, the others would wait for it for ever.
        let is_on_centre = off
            < match (settings.smooth, state.measured) {
                (false, false) => ON_CENTRE_RADIUS,
                (false, true) => RECENTRING_RADIUS,
                (true, true) if is_free(spot, others) => RECENTRING_RADIUS,
                (true, _) => PASSABLE_RADIUS,
            };
        RestingRobot {
            name,
            member,
            pose: if is_on_centre { centre } else { state.pose() },
            needs_placing: state.measured && is_on_centre && off > WELL_PLACED_RADIUS,
            settings,
        }
    }
}

/// Whether a robot at `pose` stands on a board of this size, or in the lanes around it.
pub(crate) fn is_in_play_area(pose: PoseInTiles, board: Size) -> bool {
    let within =
        |at: f64, tiles: u8| -PARKED_DISTANCE < at && at < f64::from(tiles - 1) + PARKED_DISTANCE;
    within(pose.x, board.width) && within(pose.y, board.height)
}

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
    pub fn of_fleet(members: Vec<FleetMember>, floor: Size) -> Self {
        let row = |member: FleetMember| Robot {
            name: member.name.clone(),
            member: Some(member),
            ..Robot::default()
        };
        Self {
            robots: members.into_iter().map(row).collect(),
            floor: Some(floor),
            ..Self::default()
        }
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
                self.robots.push(Robot { name, ..Robot::default() });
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
            self.spares.push(Robot { name: state.robot.clone(), ..Robot::default() });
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

    /// What the drivers of the robots in service last said of them. A driver of an earlier release
    /// says nothing.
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

    /// The robot's driver has forgotten its anchor. A camera's next report overrules this.
    pub(crate) fn note_anchored(&mut self, now: Duration, name: &str) {
        let Some(robot) = self.get_mut(name).filter(|robot| !robot.was_measured) else { return };
        (robot.last_pose, robot.anchored_at, robot.was_carried) = (None, Some(now), false);
        if let Some((state, _)) = &mut robot.report {
            (state.located, state.failure) = (false, String::new());
        }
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

    /// Also of a robot that is in no row, as when a person is the sensor and there is no fleet.
    pub(crate) fn fresh_report_of(&self, name: &str, now: Duration) -> Option<&RobotState> {
        self.robots.iter().chain(&self.spares).find(|robot| robot.name == name)?.fresh_report(now)
    }

    /// Whether every robot in service has been at rest since `since`, so that its pose holds.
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

    /// A line for each robot in service whose driver does not know where it is.
    pub(super) fn lost(&self, now: Duration) -> impl Iterator<Item = String> {
        self.in_service(now).filter_map(Robot::why_lost)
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
                reporting: robot.fresh_report(now).is_some_and(|state| state.located),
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
        let mut moved = puzzle
            .starts()
            .into_iter()
            .filter(|start| may_be_mixed && !self.latest_starts.contains(start));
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
