//! What is known of one robot: its reports, its place, and why it cannot play.

use std::time::Duration;

use womper_core::games::grid::{PoseInTiles, Size, Spot};
use womper_core::games::hotspot::START_HEADING;
use womper_core::games::puzzle::Puzzle;
use womper_core::progress::SILENCE_TIMEOUT;
use womper_core::protocol::{RobotHealth, RobotState};
use womper_robot::driving::Settings;
use womper_robot::fleet::FleetRobot;

use super::duty::Duty;
use super::resting_robot::{RestingRobot, is_free};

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

/// One row of the table.
#[derive(Clone, Debug, Default)]
pub struct Robot {
    pub name: String,
    pub(super) member: Option<FleetRobot>,
    pub duty: Duty,
    /// The latest report, and when it came.
    pub(super) report: Option<(RobotState, Duration)>,
    pub(super) health: RobotHealth,
    /// The latest reported pose, unless the robot has been anchored since.
    last_pose: Option<PoseInTiles>,
    /// A report has told where the robot is, or that it has not moved since it was put down.
    has_reported_place: bool,
    /// It was taken off the floor, and has been neither seen nor anchored since.
    pub(super) was_carried: bool,
    pub(super) was_measured: bool,
    pub(super) anchored_at: Option<Duration>,
}

impl Robot {
    pub(super) fn new(name: String, member: Option<FleetRobot>) -> Self {
        Self { name, member, ..Self::default() }
    }

    /// The driver has forgotten its anchor. A robot that a camera sees needs none.
    pub(super) fn note_anchored(&mut self, now: Duration) {
        self.was_carried = false;
        if self.was_measured {
            return;
        }
        self.last_pose = None;
        self.anchored_at = Some(now);
        if let Some((state, _)) = &mut self.report {
            state.located = false;
            state.failure.clear();
        }
    }

    pub(super) fn record(&mut self, now: Duration, state: RobotState) {
        // A report from before the anchoring would put the robot where it was picked up.
        let may_be_older = self.anchored_at.is_some_and(|at| now < at + SILENCE_TIMEOUT);
        if may_be_older && state.located && !state.measured {
            return;
        }
        if state.located || state.failure.is_empty() && state.hold.is_empty() {
            // With no pose a robot counts as on its home, which a carried one is not.
            let unlocated = self.last_pose.filter(|_| self.was_carried);
            self.last_pose = state.located.then(|| state.pose()).or(unlocated);
            self.has_reported_place = true;
        }
        self.was_measured |= state.measured;
        self.was_carried &= !state.measured || self.duty == Duty::TakenOff;
        self.report = Some((state, now));
    }

    pub(super) fn fresh_report(&self, now: Duration) -> Option<&RobotState> {
        let (state, received_at) = self.report.as_ref()?;
        (now <= *received_at + SILENCE_TIMEOUT).then_some(state)
    }

    /// Whether the driver reports a pose that can be believed. Wheels do not notice being carried.
    pub(super) fn is_tracked(&self, now: Duration) -> bool {
        self.fresh_report(now).is_some_and(|it| it.located && (it.measured || !self.was_carried))
    }

    /// Where the robot is, or was last known to be.
    pub(super) fn pose(&self) -> Option<PoseInTiles> {
        let home = self.member.as_ref().map(FleetRobot::home_pose);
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
    pub(super) fn absence(&self, now: Duration, must_report: bool) -> Option<String> {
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
    pub(super) fn why_lost(&self) -> Option<String> {
        let (state, _) = self.report.as_ref()?;
        if let Some(FleetRobot { name, home, .. }) = &self.member
            && self.was_carried
        {
            let remedy = match self.was_measured {
                true => "put it where the camera sees it".into(),
                false => format!("put it on tile {home}, facing {START_HEADING}, and anchor it"),
            };
            return Some(format!("{name} is lost: it was carried; {remedy}"));
        }
        (!state.located && !state.failure.is_empty())
            .then(|| format!("{} is lost: {}", self.name, state.failure))
    }

    /// A hold that would keep an idle robot from its first command, other than a stop.
    pub(super) fn hold(&self) -> Option<String> {
        let (state, _) = self.report.as_ref()?;
        (!state.hold.is_empty() && !state.stopped && state.step == 0)
            .then(|| format!("{} is not ready: {}", self.name, state.hold))
    }

    /// `others` are the poses of the other robots on the floor.
    pub(super) fn at_rest(&self, puzzle: Option<&Puzzle>, others: &[PoseInTiles]) -> RestingRobot {
        let (name, member) = (self.name.clone(), self.member.clone());
        let settings = Settings::from_lines(&self.health.parameters).unwrap_or_default();
        let Some((state, _)) = self.report.as_ref().filter(|(state, _)| state.located) else {
            // A robot with no anchor has not moved since it was put down.
            let home = member.as_ref().map(FleetRobot::home_pose);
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
