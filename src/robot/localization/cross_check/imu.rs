//! Checks an IMU's gyro and its orientation against the wheels and against each other. Each turn
//! is then taken from the best sensor that works: the orientation, the gyro, or else the wheels.
//!
//! A sensor's *scale* is the turn that it measures, divided by the turn that the wheels report.

use std::ops::RangeInclusive;

use super::{Agreement, MIN_SKID_SCALE, SensorFault};
use crate::localization::gyro::ImuTurn;

/// A sensor's direction is checked each time that the wheels have turned this far: one window.
const WINDOW_RADIANS: f64 = 0.35;
/// A window with more driving is not checked, since uneven wheels report a turn on a straight line.
const MAX_WINDOW_METRES: f64 = 0.5;

/// A sensor's scale is checked at the end of each turn of at least this many radians.
const MIN_TURN_FOR_SCALE: f64 = 0.6;
/// A turn has ended once it is slower than this, in rad/s.
const TURN_END_RATE: f64 = 0.15;
/// A turn's scale is not checked if the robot drives further than this during the turn.
const MAX_METRES_IN_TURN: f64 = 0.5;
/// Each radian of the turn allows this much more driving, so that a curve is still checked.
const MORE_METRES_PER_RADIAN: f64 = 2.0;
/// Wheels that skid overstate a turn, but nothing makes them understate it by much.
const PLAUSIBLE_SCALES: RangeInclusive<f64> = 0.6..=1.25;
/// The gyro and the orientation come from one device, so their scales must be this close.
const SCALE_TOLERANCE: f64 = 0.15;
/// A faulty sensor is used again after this many turns in a row with a good scale.
const TURNS_TO_RECOVER: u32 = 3;

/// An orientation that drifts this many radians from the gyro is not used until the robot rests.
/// That is no fault yet: a physical Husky's sound compass drifted by up to 0.11.
const DRIFT_TO_PREFER_GYRO: f64 = 0.035;
/// An orientation that drifts this many radians from the gyro is faulty.
const DRIFT_FOR_FAULT: f64 = 0.14;
/// In a turn the two may differ by this share of the turn, which does not count as drift.
const DRIFT_ALLOWED_IN_TURNS: f64 = 0.05;
/// Old drift is forgotten over this many seconds, since the gyro's own error grows with time.
const DRIFT_MEMORY: f64 = 4.0;
/// Wheels may slip above this rate, in rad/s. Drift is summed afresh when the robot crosses it.
const FAST_TURN_RATE: f64 = 0.5;

/// A gyro that reports degrees seems to turn 57 times as far as the wheels. Its units are checked
/// once it has reported `UNITS_CHECK_RADIANS` within `UNITS_CHECK_SECONDS`.
const UNITS_CHECK_RADIANS: f64 = 1.5;
const UNITS_CHECK_SECONDS: f64 = 3.0;
/// The units are wrong if the wheels have turned by less than this share of the gyro's turn.
const MIN_WHEELS_SHARE: f64 = 0.05;
/// A gyro that turns for longer than this while the wheels rest is faulty. It is used again once
/// it reads no turn, since somebody may only have carried the robot.
const MAX_SECONDS_TURNING_AT_REST: f64 = 6.0;
/// A gyro at rest reads less than this, in rad/s.
const MAX_RATE_AT_REST: f64 = 0.3;

/// What each sensor measured between two readings of the odometry.
#[derive(Clone, Copy, Debug)]
pub struct MeasuredTurns {
    pub metres: f64,
    /// The wheels' turn, in radians.
    pub wheels: f64,
    pub is_resting: bool,
    pub gyro: Option<ImuTurn>,
    pub orientation: Option<ImuTurn>,
}

/// The radians that a sensor and the wheels measured over the same time.
#[derive(Clone, Copy, Debug, Default)]
struct Sums {
    sensor: f64,
    wheels: f64,
}

/// The state of the gyro's check, or of the orientation's.
#[derive(Debug, Default)]
struct SensorCheck {
    window: Sums,
    /// Since the scale was last checked.
    turn: Sums,
    fault: Option<SensorFault>,
    good_turns: u32,
}

/// Sums in radians, which fade over [`DRIFT_MEMORY`].
#[derive(Debug, Default)]
struct Drift {
    orientation_from_gyro: f64,
    gyro_from_wheels: f64,
    gyro_turn: f64,
}

#[derive(Debug, Default)]
pub struct ImuCheck {
    gyro: SensorCheck,
    orientation: SensorCheck,
    /// The distances driven in the present window and in the present turn.
    window_metres: f64,
    turn_metres: f64,
    /// The radians by which the IMU has changed the wheels' turns in the present window.
    added_by_imu: f64,
    is_turning_fast: bool,
    drift: Drift,
    is_orientation_drifting: bool,
    /// For the check of the gyro's units. The direction of the gyro's turn counts as positive.
    units: Sums,
    units_seconds: f64,
    seconds_turning_at_rest: f64,
    /// The gyro's only fault is that it turned while the wheels rested.
    may_have_been_carried: bool,
    /// Late odometry disagrees even with a sound IMU, so a fault then names the network.
    pub is_odometry_late: bool,
}

impl ImuCheck {
    /// The turn that dead reckoning should use, or `None` for the wheels' own. When the sensor in
    /// use proves faulty, the turn also undoes the error that this sensor has lately caused.
    pub fn turn(&mut self, turns: MeasuredTurns) -> Option<f64> {
        let best = self.best_sensor(turns);
        let turn = best.and_then(|turn| turn.usable);
        self.added_by_imu += turn.map_or(0.0, |turn| turn - turns.wheels);

        let earlier_faults = self.faults();
        let new_drift = self.check(turns);
        let sensors = [&mut self.gyro, &mut self.orientation];
        for (sensor, earlier) in sensors.into_iter().zip(earlier_faults) {
            if self.is_odometry_late && sensor.fault.is_some() && sensor.fault != earlier {
                sensor.fault = earlier.or(Some(SensorFault::ImuAndLateOdometry));
            }
        }

        let excess_over_gyro =
            self.added_by_imu - (self.gyro.window.sensor - self.gyro.window.wheels);
        let error = match self.best_sensor(turns) {
            next if next == best => None,
            Some(_) => new_drift.or(self.orientation.fault.map(|_| excess_over_gyro)),
            None => Some(self.added_by_imu),
        };
        let turned = self.gyro.window.wheels.abs().max(self.orientation.window.wheels.abs());
        self.window_metres += turns.metres.abs();
        let is_full = turned >= WINDOW_RADIANS || self.window_metres > MAX_WINDOW_METRES;
        let is_still = turns.is_resting && self.seconds_turning_at_rest == 0.0;
        if is_full || is_still || error.is_some() {
            self.gyro.window = Sums::default();
            self.orientation.window = Sums::default();
            self.window_metres = 0.0;
            self.added_by_imu = 0.0;
        }
        error.map(|error| turn.unwrap_or(turns.wheels) - error).or(turn)
    }

    /// The gyro's fault, and the orientation's.
    pub fn faults(&self) -> [Option<SensorFault>; 2] {
        [self.gyro.fault, self.orientation.fault]
    }

    fn best_sensor(&self, turns: MeasuredTurns) -> Option<ImuTurn> {
        let orientation = turns.orientation.filter(|_| self.orientation.fault.is_none());
        let gyro = turns.gyro.filter(|_| self.gyro.fault.is_none());
        if self.is_orientation_drifting { gyro.or(orientation) } else { orientation.or(gyro) }
    }

    /// Runs every check. Returns the orientation's drift, if that has just become too large.
    fn check(&mut self, turns: MeasuredTurns) -> Option<f64> {
        let ImuTurn { wheels, seconds, .. } = turns.gyro.or(turns.orientation)?;
        if let Some(gyro) = turns.gyro {
            self.check_units(gyro, turns.is_resting);
        }
        let is_fast = wheels.abs() > FAST_TURN_RATE * seconds;
        if turns.is_resting || is_fast != self.is_turning_fast {
            self.drift = Drift::default();
        }
        self.is_turning_fast = is_fast;
        self.is_orientation_drifting &= !turns.is_resting;

        self.turn_metres += turns.metres.abs();
        let turned = self.gyro.turn.wheels.abs().max(self.orientation.turn.wheels.abs());
        let has_ended = turned >= MIN_TURN_FOR_SCALE && wheels.abs() < TURN_END_RATE * seconds;
        if has_ended {
            self.check_scales();
        }
        if has_ended || self.turn_metres > MAX_METRES_IN_TURN + MORE_METRES_PER_RADIAN * turned {
            self.gyro.turn = Sums::default();
            self.orientation.turn = Sums::default();
            self.turn_metres = 0.0;
        }
        if !turns.is_resting {
            self.gyro.add_and_check_direction(turns.gyro);
            self.orientation.add_and_check_direction(turns.orientation);
        }
        self.check_drift(turns.gyro?, turns.orientation?)
    }

    fn check_units(&mut self, gyro: ImuTurn, is_resting: bool) {
        let turns_at_rest = is_resting && gyro.measured.abs() > MAX_RATE_AT_REST * gyro.seconds;
        // The count falls faster than it rises, and has a limit, so that it soon returns to zero.
        let change = if turns_at_rest { gyro.seconds } else { -4.0 * gyro.seconds };
        self.seconds_turning_at_rest =
            (self.seconds_turning_at_rest + change).clamp(0.0, 2.0 * MAX_SECONDS_TURNING_AT_REST);
        if is_resting || self.units_seconds > UNITS_CHECK_SECONDS {
            self.units = Sums::default();
            self.units_seconds = 0.0;
        }
        self.units.sensor += gyro.measured.abs();
        self.units.wheels += gyro.wheels * gyro.measured.signum();
        self.units_seconds += gyro.seconds;
        let is_in_degrees = self.units.sensor > UNITS_CHECK_RADIANS
            && self.units.wheels.abs() < MIN_WHEELS_SHARE * self.units.sensor;
        if is_in_degrees || self.seconds_turning_at_rest > MAX_SECONDS_TURNING_AT_REST {
            self.may_have_been_carried =
                !is_in_degrees && (self.may_have_been_carried || self.gyro.fault.is_none());
            self.gyro.fault = Some(SensorFault::GyroInDegrees);
            self.gyro.good_turns = 0;
        } else if self.may_have_been_carried && is_resting && self.seconds_turning_at_rest == 0.0 {
            self.gyro.fault = None;
            self.may_have_been_carried = false;
        }
    }

    /// Call at the end of a turn. Of two sensors that disagree, the one further from the wheels
    /// is faulty.
    fn check_scales(&mut self) {
        let is_worse = |scale: f64, other: Option<f64>| {
            other.is_some_and(|other| (scale - 1.0).abs() > (other - 1.0).abs() + SCALE_TOLERANCE)
        };
        let find_fault = |scale: f64, other: Option<f64>, scale_fault: SensorFault| {
            let is_wrong = !PLAUSIBLE_SCALES.contains(&scale) || is_worse(scale, other);
            direction_fault(scale).or(is_wrong.then_some(scale_fault))
        };
        let working_gyro = self.gyro.scale().filter(|_| self.gyro.fault.is_none());
        if let Some(scale) = self.gyro.scale() {
            let other = self.orientation.scale().filter(|_| self.orientation.fault.is_none());
            self.gyro.end_turn(find_fault(scale, other, SensorFault::GyroDisagrees(scale)));
        }
        if let Some(scale) = self.orientation.scale() {
            let scale_fault = match self.gyro.scale() {
                // An orientation that is as wrong as the gyro is probably computed from that gyro.
                Some(gyro) if !is_worse(scale, Some(gyro)) => SensorFault::GyroDisagrees(gyro),
                _ => SensorFault::OrientationDisagrees,
            };
            self.orientation.end_turn(find_fault(scale, working_gyro, scale_fault));
        }
    }

    /// The orientation is wrong if it drifts from a gyro that agrees with the wheels. Returns the
    /// drift, if that has just become too large.
    fn check_drift(&mut self, gyro: ImuTurn, orientation: ImuTurn) -> Option<f64> {
        // A gyro with an unknown bias, or a sudden jump, is no reference.
        gyro.usable?;
        let kept = (1.0 - gyro.seconds / DRIFT_MEMORY).max(0.0);
        let Drift { orientation_from_gyro: drift, gyro_from_wheels, gyro_turn } = &mut self.drift;
        *drift = kept * *drift + orientation.measured - gyro.measured;
        *gyro_from_wheels = kept * *gyro_from_wheels + gyro.measured - gyro.wheels;
        *gyro_turn = kept * *gyro_turn + gyro.measured;
        let excess = drift.abs() - DRIFT_ALLOWED_IN_TURNS * gyro_turn.abs();
        let is_gyro_right = gyro_from_wheels.abs() < drift.abs() / 3.0 && self.gyro.fault.is_none();
        if is_gyro_right && excess > DRIFT_FOR_FAULT {
            self.orientation.set_fault(SensorFault::OrientationDisagrees);
        }
        let is_new =
            is_gyro_right && excess > DRIFT_TO_PREFER_GYRO && !self.is_orientation_drifting;
        self.is_orientation_drifting |= is_new;
        is_new.then_some(*drift)
    }
}

/// The fault of a sensor that turns the wrong way, or hardly at all. One window is enough to tell.
fn direction_fault(scale: f64) -> Option<SensorFault> {
    match Agreement::of(scale, 1.0) {
        Agreement::Reversed => Some(SensorFault::ImuReversed),
        Agreement::ShowsNothing if scale < MIN_SKID_SCALE => Some(SensorFault::ImuShowsNoTurn),
        Agreement::ShowsNothing => Some(SensorFault::GyroDisagrees(scale)),
        Agreement::Follows => None,
    }
}

impl SensorCheck {
    fn add_and_check_direction(&mut self, turn: Option<ImuTurn>) {
        let Some(turn) = turn else { return };
        for sums in [&mut self.window, &mut self.turn] {
            sums.sensor += turn.measured;
            sums.wheels += turn.wheels;
        }
        if self.window.wheels.abs() >= WINDOW_RADIANS
            && let Some(fault) = direction_fault(self.window.sensor / self.window.wheels)
        {
            self.set_fault(fault);
        }
    }

    /// `None` if the turn is too short to tell.
    fn scale(&self) -> Option<f64> {
        (self.turn.wheels.abs() >= MIN_TURN_FOR_SCALE).then(|| self.turn.sensor / self.turn.wheels)
    }

    /// The first fault is kept, since later ones are its effects.
    fn set_fault(&mut self, fault: SensorFault) {
        self.fault.get_or_insert(fault);
        self.good_turns = 0;
    }

    fn end_turn(&mut self, fault: Option<SensorFault>) {
        self.good_turns += 1;
        match (self.fault, fault) {
            // The IMU has shown some of the turn after all, so it is not frozen: the wheels skid.
            (Some(SensorFault::ImuShowsNoTurn), Some(SensorFault::GyroDisagrees(_))) => {
                self.fault = fault;
                self.good_turns = 0;
            }
            (_, Some(fault)) => self.set_fault(fault),
            // A compass is right wherever there is no iron, so good turns do not clear its fault.
            (Some(SensorFault::OrientationDisagrees), None) => {}
            (_, None) if self.good_turns >= TURNS_TO_RECOVER => self.fault = None,
            (_, None) => {}
        }
    }
}
