//! Checks the gyro and the orientation against the wheels and each other, and picks the source of
//! each turn: the orientation, or else the gyro, or else the wheels.

use std::ops::RangeInclusive;

use super::{Agreement, LEAST_SKID_SCALE, SensorFault};
use crate::localization::gyro::ImuTurn;

/// Directions are compared in windows. A window is judged once the wheels have turned this far.
const WINDOW_RADIANS: f64 = 0.35;
/// A window that takes more driving is dropped, since uneven wheels seem to turn on a straight line.
const MAX_WINDOW_METRES: f64 = 0.5;
/// A faulty source is trusted again after this many whole turns that fit.
const TURNS_TO_RECOVER: u32 = 3;
/// A source's scale is judged only on a turn of at least this many radians.
const SCALE_TURN: f64 = 0.6;
/// A turn has ended once it is slower than this, in rad/s.
const ENDING_RATE: f64 = 0.15;
/// A turn's scale is not judged if the robot drives further than this during the turn.
const MAX_METRES_IN_TURN: f64 = 0.5;
/// Each radian of the turn allows this much more driving, so that a curve is still judged.
const MORE_METRES_PER_RADIAN: f64 = 2.0;
/// Wheels that skid overstate a turn, but nothing makes them understate it by much.
const SANE_SCALES: RangeInclusive<f64> = 0.6..=1.25;
/// The gyro and the orientation come from one device, so their scales must be this close.
const SCALE_TOLERANCE: f64 = 0.15;
/// Wheels that turn quicker than this, in rad/s, may slip. Slower wheels can outvote the IMU.
const QUICK_TURN: f64 = 0.5;
/// An orientation that drifts from the gyro by these radians is left out until the robot rests. A
/// sound compass does so now and then: a physical Husky's drifted by up to 0.11.
const SUSPECT_DRIFT: f64 = 0.035;
/// An orientation that drifts by these radians is faulty.
const FAULTY_DRIFT: f64 = 0.14;
/// In a turn the two may differ by this share of the turn, which does not count as drift.
const DRIFT_ALLOWED_IN_TURNS: f64 = 0.05;
/// Drift fades over these seconds, since the gyro's own error grows with time.
const DRIFT_MEMORY: f64 = 4.0;
/// A gyro that counts in degrees shows far more turning than the wheels. That is looked for once the
/// gyro has shown these radians within these seconds.
const UNITS_CHECK_RADIANS: f64 = 1.5;
const UNITS_CHECK_SECONDS: f64 = 3.0;
/// The units are wrong if the wheels have turned by less than this share of the gyro's turning.
const LEAST_WHEELS_SHARE: f64 = 0.05;
/// A gyro that turns for this many seconds while the wheels rest counts as faulty. It is trusted
/// again once it is quiet, since somebody may only have carried the robot.
const LONGEST_TURN_AT_REST: f64 = 6.0;
/// A gyro at rest reads less than this, in rad/s.
const REST_RATE: f64 = 0.3;

/// What each source says of one step of the odometry.
#[derive(Clone, Copy, Debug)]
pub(in crate::localization) struct ImuTurns {
    pub metres: f64,
    pub wheels: f64,
    pub is_resting: bool,
    pub gyro: Option<ImuTurn>,
    pub orientation: Option<ImuTurn>,
}

/// What the IMU says of the wheels' turns.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::localization) enum ImuVote {
    #[default]
    Absent,
    FollowsWheels,
    ShowsNoTurn,
}

/// The turns of one source and of the wheels, summed over the same time.
#[derive(Clone, Copy, Debug, Default)]
struct Sums {
    source: f64,
    wheels: f64,
}

impl Sums {
    fn add(&mut self, source: f64, wheels: f64) {
        self.source += source;
        self.wheels += wheels;
    }

    fn scale(self) -> Option<f64> {
        (self.wheels.abs() >= SCALE_TURN).then(|| self.source / self.wheels)
    }
}

#[derive(Debug, Default)]
struct Source {
    window: Sums,
    /// Since the scale was last judged.
    turn: Sums,
    fault: Option<SensorFault>,
    good_turns: u32,
}

/// Sums in radians, which fade over [`DRIFT_MEMORY`].
#[derive(Debug, Default)]
struct Drift {
    /// The orientation's turn less the gyro's.
    orientation: f64,
    /// The gyro's turn less the wheels'.
    wheels: f64,
    turned: f64,
}

/// The sums that show whether the gyro counts in degrees.
#[derive(Debug, Default)]
struct UnitsCheck {
    /// Turns in either direction count as positive.
    gyro: f64,
    /// Positive where the wheels turn the same way as the gyro.
    wheels: f64,
    seconds: f64,
}

#[derive(Debug, Default)]
pub(in crate::localization) struct ImuCheck {
    gyro: Source,
    orientation: Source,
    window_metres: f64,
    turn_metres: f64,
    /// What the IMU has added to the wheels' turns in this window.
    added: f64,
    is_turning_quickly: bool,
    drift: Drift,
    is_orientation_suspect: bool,
    units: UnitsCheck,
    seconds_turning_at_rest: f64,
    /// The gyro's only fault is that it turned while the wheels rested.
    is_gyro_blamed_at_rest: bool,
    /// Late odometry disagrees even with a sound IMU, so such a fault gets another text.
    pub is_odometry_late: bool,
}

impl ImuCheck {
    /// The turn to reckon with, or `None` if the wheels' turn stands. When the source in use is
    /// found to be faulty, the turn also takes back what that source has added lately.
    pub fn turn(&mut self, turns: ImuTurns) -> Option<f64> {
        let used = self.pick(turns);
        let turn = used.and_then(|turn| turn.to_reckon);
        self.added += turn.map_or(0.0, |turn| turn - turns.wheels);
        let earlier_faults = self.faults();
        let new_drift = self.check(turns);
        let sources = [&mut self.gyro, &mut self.orientation];
        for (source, earlier) in sources.into_iter().zip(earlier_faults) {
            if self.is_odometry_late && source.fault.is_some() && source.fault != earlier {
                source.fault = earlier.or(Some(SensorFault::ImuAndLateOdometry));
            }
        }
        let repair = match (used, self.pick(turns)) {
            (used, next) if used == next => None,
            (_, Some(_)) if new_drift.is_some() => new_drift.map(|drift| -drift),
            (_, Some(_)) if self.orientation.fault.is_some() => {
                Some(self.gyro.window.source - self.gyro.window.wheels - self.added)
            }
            (_, Some(_)) => None,
            (_, None) => Some(-self.added),
        };
        let turned = self.gyro.window.wheels.abs().max(self.orientation.window.wheels.abs());
        self.window_metres += turns.metres.abs();
        let is_still = turns.is_resting && self.seconds_turning_at_rest == 0.0;
        if turned >= WINDOW_RADIANS
            || self.window_metres > MAX_WINDOW_METRES
            || is_still
            || repair.is_some()
        {
            self.gyro.window = Default::default();
            self.orientation.window = Default::default();
            self.window_metres = 0.0;
            self.added = 0.0;
        }
        repair.map(|repair| turn.unwrap_or(turns.wheels) + repair).or(turn)
    }

    /// The gyro's fault, and the orientation's.
    pub fn faults(&self) -> [Option<SensorFault>; 2] {
        [self.gyro.fault, self.orientation.fault]
    }

    fn pick(&self, turns: ImuTurns) -> Option<ImuTurn> {
        let orientation = turns.orientation.filter(|_| self.orientation.fault.is_none());
        let gyro = turns.gyro.filter(|_| self.gyro.fault.is_none());
        if self.is_orientation_suspect { gyro.or(orientation) } else { orientation.or(gyro) }
    }

    /// Returns the orientation's drift, if that has just made the orientation suspect.
    fn check(&mut self, turns: ImuTurns) -> Option<f64> {
        let any = turns.gyro.or(turns.orientation)?;
        if let Some(gyro) = turns.gyro {
            self.check_units(gyro, turns.is_resting);
        }
        let is_quick = any.wheels.abs() > QUICK_TURN * any.seconds;
        let was_quick = std::mem::replace(&mut self.is_turning_quickly, is_quick);
        if turns.is_resting || is_quick != was_quick {
            self.drift = Drift::default();
        }
        self.is_orientation_suspect &= !turns.is_resting;
        self.turn_metres += turns.metres.abs();
        let turned = self.gyro.turn.wheels.abs().max(self.orientation.turn.wheels.abs());
        let has_turned = turned >= SCALE_TURN && any.wheels.abs() < ENDING_RATE * any.seconds;
        if has_turned {
            self.check_scales();
        }
        if has_turned || self.turn_metres > MAX_METRES_IN_TURN + MORE_METRES_PER_RADIAN * turned {
            self.gyro.turn = Default::default();
            self.orientation.turn = Default::default();
            self.turn_metres = Default::default();
        }
        for (source, turn) in
            [(&mut self.gyro, turns.gyro), (&mut self.orientation, turns.orientation)]
        {
            let Some(turn) = turn.filter(|_| !turns.is_resting) else { continue };
            source.window.add(turn.measured, turn.wheels);
            source.turn.add(turn.measured, turn.wheels);
            if source.window.wheels.abs() >= WINDOW_RADIANS {
                let fault = direction_fault(source.window.source / source.window.wheels);
                fault.into_iter().for_each(|fault| source.blame(fault));
            }
        }
        self.check_orientation(turns.gyro?, turns.orientation?)
    }

    fn check_units(&mut self, gyro: ImuTurn, is_resting: bool) {
        let turns_at_rest = is_resting && gyro.measured.abs() > REST_RATE * gyro.seconds;
        self.seconds_turning_at_rest = match turns_at_rest {
            true => (self.seconds_turning_at_rest + gyro.seconds).min(2.0 * LONGEST_TURN_AT_REST),
            false => (self.seconds_turning_at_rest - 4.0 * gyro.seconds).max(0.0),
        };
        if is_resting || self.units.seconds > UNITS_CHECK_SECONDS {
            self.units = UnitsCheck::default();
        }
        self.units.gyro += gyro.measured.abs();
        self.units.wheels += gyro.wheels * gyro.measured.signum();
        self.units.seconds += gyro.seconds;
        let outruns_wheels = self.units.gyro > UNITS_CHECK_RADIANS
            && self.units.wheels.abs() < LEAST_WHEELS_SHARE * self.units.gyro;
        if outruns_wheels || self.seconds_turning_at_rest > LONGEST_TURN_AT_REST {
            self.is_gyro_blamed_at_rest =
                !outruns_wheels && (self.is_gyro_blamed_at_rest || self.gyro.fault.is_none());
            self.gyro.fault = Some(SensorFault::GyroInDegrees);
            self.gyro.good_turns = 0;
        } else if self.is_gyro_blamed_at_rest && is_resting && self.seconds_turning_at_rest == 0.0 {
            self.gyro.fault = None;
            self.is_gyro_blamed_at_rest = false;
        }
    }

    /// Call at the end of a turn.
    fn check_scales(&mut self) {
        let (gyro, orientation) = (self.gyro.turn.scale(), self.orientation.turn.scale());
        let is_outvoted = |own: f64, other: Option<f64>| {
            other.is_some_and(|other| (own - 1.0).abs() > (other - 1.0).abs() + SCALE_TOLERANCE)
        };
        let fault = |own: f64, other: Option<f64>, by_scale: SensorFault| {
            let fits = SANE_SCALES.contains(&own) && !is_outvoted(own, other);
            direction_fault(own).or((!fits).then_some(by_scale))
        };
        let gyro_vote = gyro.filter(|_| self.gyro.fault.is_none());
        let orientation_vote = orientation.filter(|_| self.orientation.fault.is_none());
        if let Some(scale) = gyro {
            self.gyro.end_turn(fault(scale, orientation_vote, SensorFault::GyroDisagrees(scale)));
        }
        if let Some(scale) = orientation {
            // An orientation that is as wrong as the gyro is probably computed from that gyro.
            let like_gyro = gyro.filter(|_| !is_outvoted(scale, gyro));
            let by_scale =
                like_gyro.map_or(SensorFault::OrientationDisagrees, SensorFault::GyroDisagrees);
            self.orientation.end_turn(fault(scale, gyro_vote, by_scale));
        }
    }

    fn check_orientation(&mut self, gyro: ImuTurn, orientation: ImuTurn) -> Option<f64> {
        gyro.to_reckon?;
        let kept = (1.0 - gyro.seconds / DRIFT_MEMORY).max(0.0);
        let Drift { orientation: drift, wheels, turned } = &mut self.drift;
        *drift = kept * *drift + orientation.measured - gyro.measured;
        *wheels = kept * *wheels + gyro.measured - gyro.wheels;
        *turned = kept * *turned + gyro.measured;
        let excess = drift.abs() - DRIFT_ALLOWED_IN_TURNS * turned.abs();
        let is_outvoted = wheels.abs() < drift.abs() / 3.0 && self.gyro.fault.is_none();
        if is_outvoted && excess > FAULTY_DRIFT {
            self.orientation.blame(SensorFault::OrientationDisagrees);
        }
        let is_news = is_outvoted && excess > SUSPECT_DRIFT && !self.is_orientation_suspect;
        self.is_orientation_suspect |= is_news;
        is_news.then_some(self.drift.orientation)
    }
}

/// The fault of a source that shows `scale` times the wheels' turn, if a short window can tell.
fn direction_fault(scale: f64) -> Option<SensorFault> {
    match Agreement::of(scale, 1.0) {
        Agreement::Reversed => Some(SensorFault::ImuReversed),
        Agreement::ShowsNothing if scale < LEAST_SKID_SCALE => Some(SensorFault::ImuShowsNoTurn),
        Agreement::ShowsNothing => Some(SensorFault::GyroDisagrees(scale)),
        Agreement::Follows => None,
    }
}

impl Source {
    /// The first fault stays, since later ones follow from it.
    fn blame(&mut self, fault: SensorFault) {
        self.fault.get_or_insert(fault);
        self.good_turns = 0;
    }

    fn end_turn(&mut self, fault: Option<SensorFault>) {
        self.good_turns += 1;
        match fault {
            // A base that skids may not turn at all at first, but a frozen IMU never does.
            Some(SensorFault::GyroDisagrees(_))
                if self.fault == Some(SensorFault::ImuShowsNoTurn) =>
            {
                self.fault = fault;
                self.good_turns = 0;
            }
            Some(fault) => self.blame(fault),
            // A compass is right in most places, so turns that fit do not clear it.
            None if self.fault == Some(SensorFault::OrientationDisagrees) => {}
            None if self.good_turns >= TURNS_TO_RECOVER => self.fault = None,
            None => {}
        }
    }
}
