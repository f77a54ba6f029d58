//! Chooses the segments that carry out one order: align, move, then correct the remaining error.

use std::f64::consts::FRAC_PI_4;
use std::time::Duration;

use super::Settings;
use super::corrections::{approach, face, lead_in, run_up};
use super::failure::Failure;
use super::order::{Motion, Order};
use super::segment::{ControlState, MotionRequest, Path, REST, Segment};
use crate::geometry::PoseInMetres;

/// A robot that needs more segments than this to reach one pose is oscillating.
const MOST_SEGMENTS: u32 = 10;
/// After this many segments the robot is chasing sensor noise, so the tolerances grow by half.
const STRICT_SEGMENTS: u32 = 4;
/// A run-up counts two segments before its last: the order's main segment, and the backing up.
const RUN_UP_SEGMENTS: u32 = 2;
/// The reaction time of the first attempt, and the longest of any attempt, in seconds.
const FIRST_REACTION_TIME: f64 = 0.05;
const LONGEST_REACTION_TIME: f64 = 0.5;
/// How long to wait for a pose from a source that may not publish at rest.
const WAIT_FOR_POSE: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Stage {
    /// Driving from where the robot was put down to where the order starts.
    ReachingStart,
    /// Turning to the heading that the order starts from.
    Aligning,
    /// The order's main segment comes next.
    MainMotion,
    /// The main segment has begun, and any error that it leaves is corrected.
    Correcting,
}

#[derive(Debug)]
pub(super) struct Manoeuvre {
    stage: Stage,
    segment: Option<Segment>,
    /// The number of segments made in this stage.
    segments: u32,
    /// When the latest segment came to rest.
    stopped_at: Option<Duration>,
}

impl Manoeuvre {
    /// Fails, before any motion, if the robot is not where the order starts. A robot whose pose is
    /// measured drives to its first order's start, and takes up an order that was begun.
    pub fn new(order: &Order, pose: PoseInMetres, settings: &Settings) -> Result<Self, Failure> {
        let is_measured = settings.localization.uses_board_poses();
        if is_measured && order.command.started {
            return Self::resume(order, pose, settings);
        }
        let finds_start = is_measured && order.command.leg <= 1;
        let reach = match (finds_start, order.has_neighbours()) {
            (true, true) => settings.tile_size / 2.0,
            (true, false) => settings.tile_size,
            (false, _) => settings.pose_tolerance(),
        };
        check_start(order, pose, reach, settings)?;
        let needs_exact_start = finds_start || order.is_among_movers(settings);
        Ok(Self::at_stage(if needs_exact_start { Stage::ReachingStart } else { Stage::Aligning }))
    }

    /// For the order after a step that has succeeded while the robot was still under way. The robot
    /// rolls on if the order `is_expected`, and otherwise first goes to the tile's centre.
    pub fn under_way(
        order: &Order,
        is_expected: bool,
        pose: PoseInMetres,
        settings: &Settings,
    ) -> Result<Self, Failure> {
        check_start(order, pose, settings.reach_when_rolling(), settings)?;
        let is_lined_up = pose.turn_to(order.from).abs() <= FRAC_PI_4;
        Ok(Self::at_stage(match is_expected {
            true if is_lined_up => Stage::MainMotion,
            true => Stage::Aligning,
            false => Stage::ReachingStart,
        }))
    }

    /// Resumes a begun order from wherever along its path the robot now stands.
    pub fn resume(order: &Order, pose: PoseInMetres, settings: &Settings) -> Result<Self, Failure> {
        let (deviation, limit) = order.deviation(pose, settings);
        let may_be_starting = settings.localization.uses_board_poses()
            && order.command.leg <= 1
            && pose.distance_to(order.from) < 1.5 * settings.pose_tolerance();
        match order.motion {
            _ if may_be_starting && deviation > limit / 2.0 => {
                Ok(Self::at_stage(Stage::ReachingStart))
            }
            _ if deviation > limit => Err(Failure::Moved(deviation)),
            Motion::Turn | Motion::Corner => Ok(Self::at_stage(Stage::Correcting)),
            _ => Ok(Self::at_stage(Stage::Aligning)),
        }
    }

    /// For an order that only sets the heading, when the robot must not leave its spot.
    pub fn on_the_spot() -> Self {
        Self::at_stage(Stage::Aligning)
    }

    fn at_stage(stage: Stage) -> Self {
        Self { stage, segment: None, segments: 0, stopped_at: None }
    }

    /// `None` once the robot is measured at rest on the target.
    pub fn step(
        &mut self,
        order: &Order,
        state: &ControlState,
    ) -> Result<Option<MotionRequest>, Failure> {
        let standing = order.standing_still(state);
        loop {
            if let Some(segment) = &mut self.segment {
                if let Some(velocity) = segment.step(state)? {
                    let path = segment.path_ahead(state);
                    return Ok(Some(MotionRequest { velocity, path, ..standing }));
                }
                self.segment = None;
                self.stopped_at = Some(state.measured.at);
            }
            if self.awaits_pose(state) {
                return Ok(Some(standing));
            }
            let stage = self.stage;
            self.segment = self.next_segment(order, state)?;
            if self.segment.is_none() && self.stage == stage {
                return Ok(None);
            }
        }
    }

    /// A stop counts only once a board pose taken after the stop confirms it.
    fn awaits_pose(&self, state: &ControlState) -> bool {
        let Some(board) = state.board else { return false };
        let judges_stop = matches!(self.stage, Stage::ReachingStart | Stage::Correcting);
        let stopped_at = self.stopped_at.filter(|_| judges_stop).unwrap_or_default();
        let is_confirmed = board.seen_at.is_some_and(|seen| seen + REST >= stopped_at);
        let may_come =
            state.settings.expects_steady_poses() || state.measured.at < stopped_at + WAIT_FOR_POSE;
        !is_confirmed && may_come
    }

    /// `None` means that the stage is complete. The next stage, if any, has then been entered.
    fn next_segment(
        &mut self,
        order: &Order,
        state: &ControlState,
    ) -> Result<Option<Segment>, Failure> {
        let (settings, pose) = (state.settings, state.measured.pose);
        // A move or a turn absorbs a small error in the heading on its way.
        let slack = 3.0 * settings.heading_tolerance;
        let (path, next) = match (self.stage, order.motion) {
            (Stage::ReachingStart, _) => {
                (approach(state, order.from, 2.0 * settings.position_tolerance), Stage::Aligning)
            }
            (Stage::Aligning, Motion::Face) => {
                (face(state, order.from, settings.heading_tolerance), Stage::Aligning)
            }
            (Stage::Aligning, Motion::Landed) => (None, Stage::Correcting),
            (Stage::Aligning, Motion::Curve(curve)) => {
                (face(state, curve.pose_at(curve.arc_length_at(pose)), slack), Stage::MainMotion)
            }
            (Stage::Aligning, Motion::Turn) if face(state, order.from, slack).is_none() => {
                self.enter(Stage::MainMotion);
                return Ok(lead_in(state, order).map(|path| self.segment_along(path, state)));
            }
            (Stage::Aligning, _) => (face(state, order.from, slack), Stage::MainMotion),
            (Stage::MainMotion, motion) => {
                self.enter(Stage::Correcting);
                let angle = pose.turn_to(order.from) + order.command.angle;
                let path = match motion {
                    Motion::Turn => Path::Turn { angle, exit: None },
                    Motion::Corner => Path::Turn { angle, exit: Some(order.to) },
                    Motion::Curve(curve) => Path::Curve(curve),
                    _ => Path::Drive { end: order.to, corridor: order.corridor(settings) },
                };
                (Some(path), Stage::Correcting)
            }
            (Stage::Correcting, _) => (self.correct(order, state)?, Stage::Correcting),
        };
        let segment = path.map(|path| self.segment_along(path, state));
        if segment.is_none() {
            self.enter(next);
        } else if self.segments >= MOST_SEGMENTS {
            let (metres, radians) = (pose.distance_to(order.to), pose.turn_to(order.to).abs());
            return Err(Failure::Unsettled { metres, radians });
        } else {
            self.segments += 1;
        }
        Ok(segment)
    }

    fn enter(&mut self, stage: Stage) {
        self.stage = stage;
        self.segments = 0;
    }

    /// A miss is most often an overshoot, so each further attempt allows for more delay.
    fn segment_along(&self, path: Path, state: &ControlState) -> Segment {
        let first = FIRST_REACTION_TIME.max(1.5 / state.settings.control_rate);
        let reaction_time = (first * f64::from(1 << self.segments)).min(LONGEST_REACTION_TIME);
        Segment::new(path, state.measured.pose, reaction_time)
    }

    /// The next corrective path, or `None` if the robot is on its target.
    fn correct(&self, order: &Order, state: &ControlState) -> Result<Option<Path>, Failure> {
        let (settings, target) = (state.settings, order.to);
        let is_measured = state.board.is_some();
        let deviation = state.measured.pose.distance_to(target);
        let limit = match order.motion {
            Motion::Turn if !is_measured => settings.pose_tolerance(),
            _ => settings.tile_size / 2.0,
        };
        if deviation > limit {
            return Err(Failure::OffCourse { deviation, limit });
        }
        let relaxation = if is_measured && self.segments > STRICT_SEGMENTS { 1.5 } else { 1.0 };
        let tolerance = relaxation * settings.position_tolerance;
        // Later segments steer too gently for a second run-up to gain anything.
        let arrive = |tolerance| {
            let run_up =
                run_up(state, order, tolerance).filter(|_| self.segments <= RUN_UP_SEGMENTS);
            run_up.or_else(|| approach(state, target, tolerance))
        };
        let path = match order.motion {
            Motion::Drive | Motion::Curve(_) => arrive(tolerance),
            Motion::Landed if self.segments == 0 && deviation < 2.0 * tolerance => return Ok(None),
            // After a corner no move has followed in time, so the robot backs up to the centre.
            Motion::Corner | Motion::Landed => approach(state, target, tolerance),
            // The next move aims at an absolute pose, and so absorbs the rest of a turn's shift.
            _ if is_measured
                && (self.segments <= MOST_SEGMENTS / 2 || deviation > 2.0 * tolerance) =>
            {
                let lane = if order.ends_in_lane() { settings.lane_tolerance() / 2.0 } else { 0.0 };
                arrive(lane.max(1.5 * settings.position_tolerance))
            }
            _ => None,
        };
        // The next jump sets a heading of its own.
        let slack = if let Motion::Curve(_) | Motion::Landed = order.motion { 3.0 } else { 1.0 };
        Ok(path.or_else(|| face(state, target, slack * (relaxation * settings.heading_tolerance))))
    }
}

fn check_start(
    order: &Order,
    pose: PoseInMetres,
    reach: f64,
    settings: &Settings,
) -> Result<(), Failure> {
    if pose.distance_to(order.from) <= reach {
        return Ok(());
    }
    let [expected, found] = [order.from, pose].map(|p| p.in_tiles(settings.tile_size));
    Err(match settings.localization.uses_board_poses() {
        true => Failure::SeenElsewhere { expected, found },
        false => Failure::Elsewhere { expected, found },
    })
}
