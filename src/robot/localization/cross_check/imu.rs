//! Checks the gyro and the orientation against the wheels and each other, and picks the source of
//! each turn: the orientation, or else the gyro, or else the wheels.

use std::ops::RangeInclusive;

use super::{Agreement, LEAST_SKID_SCALE, SensorFault};
use crate::localization::gyro::ImuTurn;

/// A stretch is judged once the wheels have turned this many radians.
const STRETCH: f64 = 0.35;
/// A longer stretch is dropped, in metres: uneven wheels seem to turn on a straight line.
const LONGEST_STRETCH: f64 = 0.5;
/// A faulty source is trusted again after this many whole turns that fit.
const TURNS_TO_RECOVER: u32 = 3;
/// The scale is judged on a turn of this many radians, once that has slowed to this many rad/s.
const SCALE_TURN: f64 = 0.6;
const ENDING_RATE: f64 = 0.15;
/// A drive counts as part of that turn for these metres, and these for each radian.
const TURN_LENGTH: (f64, f64) = (0.5, 2.0);
/// Wheels that skid overstate a turn, but nothing makes them understate it by much.
const SANE_SCALES: RangeInclusive<f64> = 0.6..=1.25;
/// The gyro and the orientation come from one device, so their scales must be this close.
const SCALE_TOLERANCE: f64 = 0.15;
/// Wheels that turn quicker than this, in rad/s, may slip. Slower wheels can outvote the IMU.
const QUICK_TURN: f64 = 0.5;
/// An orientation that strays from the gyro by these radians is left out until the robot rests. A
/// sound compass does so now and then: a physical Husky's strayed by up to 0.11.
const SUSPECT_STRAY: f64 = 0.035;
/// One that strays by these radians is faulty.
const FAULTY_STRAY: f64 = 0.14;
/// The share of any turn that does not count as a stray.
const STRAY_IN_TURNS: f64 = 0.05;
/// The seconds over which a stray is forgotten, since the gyro drifts.
const STRAY_MEMORY: f64 = 4.0;
/// A gyro is in the wrong units if it sweeps these radians within these seconds, while the wheels
/// turn less than this share of that.
const SWEEP_RADIANS: f64 = 1.5;
const SWEEP_SECONDS: f64 = 3.0;
const SWEEP_SHARE: f64 = 0.05;
/// A gyro that turns for this many seconds while the wheels rest is faulty until it is quiet, since
/// somebody may only be carrying the robot.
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
        (self.source, self.wheels) = (self.source + source, self.wheels + wheels);
    }

    fn scale(self) -> Option<f64> {
        (self.wheels.abs() >= SCALE_TURN).then(|| self.source / self.wheels)
    }
}

#[derive(Debug, Default)]
struct Source {
    stretch: Sums,
    /// Since the scale was last judged.
    turn: Sums,
    fault: Option<SensorFault>,
    good_turns: u32,
}

/// Sums that fade, of the orientation less the gyro and of the gyro less the wheels.
#[derive(Debug, Default)]
struct Stray {
    orientation: f64,
    wheels: f64,
    turned: f64,
}

/// The gyro's turns in either direction, the wheels' turns in that direction, and their seconds.
#[derive(Debug, Default)]
struct Sweep {
    gyro: f64,
    wheels: f64,
    seconds: f64,
}

#[derive(Debug, Default)]
pub(in crate::localization) struct ImuCheck {
    gyro: Source,
    orientation: Source,
    stretch_metres: f64,
    turn_metres: f64,
    /// What the IMU has added to the wheels' turns in this stretch.
    added: f64,
    is_turning_quickly: bool,
    stray: Stray,
    is_orientation_suspect: bool,
    sweep: Sweep,
    seconds_turning_at_rest: f64,
    /// Nothing but its turning at rest speaks against the gyro.
    is_gyro_blamed_at_rest: bool,
    /// The wheels are then no fair reference for the IMU.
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
        let strayed = self.check(turns);
        let sources = [&mut self.gyro, &mut self.orientation];
        for (source, earlier) in sources.into_iter().zip(earlier_faults) {
            if self.is_odometry_late && source.fault.is_some() && source.fault != earlier {
                source.fault = earlier.or(Some(SensorFault::ImuAndLateOdometry));
            }
        }
        let repair = match (used, self.pick(turns)) {
            (used, next) if used == next => None,
            (_, Some(_)) if strayed.is_some() => strayed.map(|stray| -stray),
            (_, Some(_)) if self.orientation.fault.is_some() => {
                Some(self.gyro.stretch.source - self.gyro.stretch.wheels - self.added)
            }
            (_, Some(_)) => None,
            (_, None) => Some(-self.added),
        };
        let turned = self.gyro.stretch.wheels.abs().max(self.orientation.stretch.wheels.abs());
        self.stretch_metres += turns.metres.abs();
        let is_still = turns.is_resting && self.seconds_turning_at_rest == 0.0;
        if turned >= STRETCH
            || self.stretch_metres > LONGEST_STRETCH
            || is_still
            || repair.is_some()
        {
            (self.gyro.stretch, self.orientation.stretch) = Default::default();
            (self.stretch_metres, self.added) = (0.0, 0.0);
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

    /// Returns how far the orientation has strayed, if that has just made it suspect.
    fn check(&mut self, turns: ImuTurns) -> Option<f64> {
        let any = turns.gyro.or(turns.orientation)?;
        if let Some(gyro) = turns.gyro {
            self.check_units(gyro, turns.is_resting);
        }
        let is_quick = any.wheels.abs() > QUICK_TURN * any.seconds;
        let was_quick = std::mem::replace(&mut self.is_turning_quickly, is_quick);
        if turns.is_resting || is_quick != was_quick {
            self.stray = Stray::default();
        }
        self.is_orientation_suspect &= !turns.is_resting;
        self.turn_metres += turns.metres.abs();
        let turned = self.gyro.turn.wheels.abs().max(self.orientation.turn.wheels.abs());
        let has_turned = turned >= SCALE_TURN && any.wheels.abs() < ENDING_RATE * any.seconds;
        if has_turned {
            self.check_scales();
        }
        if has_turned || self.turn_metres > TURN_LENGTH.0 + TURN_LENGTH.1 * turned {
            (self.gyro.turn, self.orientation.turn, self.turn_metres) = Default::default();
        }
        for (source, turn) in
            [(&mut self.gyro, turns.gyro), (&mut self.orientation, turns.orientation)]
        {
            let Some(turn) = turn.filter(|_| !turns.is_resting) else { continue };
            source.stretch.add(turn.measured, turn.wheels);
            source.turn.add(turn.measured, turn.wheels);
            if source.stretch.wheels.abs() >= STRETCH {
                let fault = direction_fault(source.stretch.source / source.stretch.wheels);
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
        if is_resting || self.sweep.seconds > SWEEP_SECONDS {
            self.sweep = Sweep::default();
        }
        self.sweep.gyro += gyro.measured.abs();
        self.sweep.wheels += gyro.wheels * gyro.measured.signum();
        self.sweep.seconds += gyro.seconds;
        let outruns_wheels = self.sweep.gyro > SWEEP_RADIANS
            && self.sweep.wheels.abs() < SWEEP_SHARE * self.sweep.gyro;
        if outruns_wheels || self.seconds_turning_at_rest > LONGEST_TURN_AT_REST {
            self.is_gyro_blamed_at_rest =
                !outruns_wheels && (self.is_gyro_blamed_at_rest || self.gyro.fault.is_none());
            (self.gyro.fault, self.gyro.good_turns) = (Some(SensorFault::GyroInDegrees), 0);
        } else if self.is_gyro_blamed_at_rest && is_resting && self.seconds_turning_at_rest == 0.0 {
            (self.gyro.fault, self.is_gyro_blamed_at_rest) = (None, false);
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
            // An orientation that is as wrong as the gyro is summed from that gyro.
            let like_gyro = gyro.filter(|_| !is_outvoted(scale, gyro));
            let by_scale =
                like_gyro.map_or(SensorFault::OrientationDisagrees, SensorFault::GyroDisagrees);
            self.orientation.end_turn(fault(scale, gyro_vote, by_scale));
        }
    }

    fn check_orientation(&mut self, gyro: ImuTurn, orientation: ImuTurn) -> Option<f64> {
        gyro.to_reckon?;
        let kept = (1.0 - gyro.seconds / STRAY_MEMORY).max(0.0);
        let Stray { orientation: stray, wheels, turned } = &mut self.stray;
        *stray = kept * *stray + orientation.measured - gyro.measured;
        *wheels = kept * *wheels + gyro.measured - gyro.wheels;
        *turned = kept * *turned + gyro.measured;
        let excess = stray.abs() - STRAY_IN_TURNS * turned.abs();
        let is_outvoted = wheels.abs() < stray.abs() / 3.0 && self.gyro.fault.is_none();
        if is_outvoted && excess > FAULTY_STRAY {
            self.orientation.blame(SensorFault::OrientationDisagrees);
        }
        let is_news = is_outvoted && excess > SUSPECT_STRAY && !self.is_orientation_suspect;
        self.is_orientation_suspect |= is_news;
        is_news.then_some(self.stray.orientation)
    }
}

/// The fault of a source that shows `scale` times the wheels' turn, if a short stretch can tell.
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
