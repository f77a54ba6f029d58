//! Measures turns with an IMU's rate of turn or its orientation, less a bias that is estimated at
//! rest.

use std::collections::VecDeque;
use std::time::Duration;

use womper_core::games::grid::wrap_angle;

use super::reading::{ImuReading, taken_at};

/// Longer than any odometry's delay.
const HISTORY: Duration = Duration::from_secs(1);
const HISTORY_LIMIT: usize = 2048;
/// A rate is not integrated across a longer gap, in seconds.
const LONGEST_GAP: f64 = 0.25;
/// How far past the latest reading the heading may be extrapolated.
const LONGEST_EXTRAPOLATION: Duration = Duration::from_millis(100);
/// No gyro reads more, even in degrees a second.
const LARGEST_RATE: f64 = 5000.0;
/// A sudden difference from the wheels of this many radians means that the IMU was reset.
const LARGEST_DISAGREEMENT: f64 = 0.3;
/// The most that wheels at rest seem to turn between two readings, in radians.
const WHEEL_NOISE: f64 = 0.01;

/// The bias is sampled in windows of this many seconds.
const BIAS_WINDOW: f64 = 0.2;
/// The seconds at rest needed for a first estimate of the bias, and the most that are averaged.
const FIRST_REST: f64 = 2.0;
const LONGEST_REST: f64 = 30.0;
/// The largest first bias, and the largest change in a known bias, in rad/s. A higher rate means
/// that a person is turning the robot.
const LARGEST_BIAS: f64 = 0.3;
const LARGEST_BIAS_CHANGE: f64 = 0.04;
/// Nobody turns a robot by hand for this many seconds, so the bias itself must have changed.
const LONGEST_TURN_BY_HAND: f64 = 4.0;

/// What the IMU measured up to one reading of the odometry.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct ImuTurn {
    /// The IMU's turn less its bias, and the wheels' turn over the same seconds.
    pub measured: f64,
    pub wheels: f64,
    pub seconds: f64,
    /// The turn to use for the odometry's latest step. `None` if the wheels' own turn is better.
    pub usable: Option<f64>,
}

#[derive(Debug, Default)]
pub(super) struct Gyro {
    /// The latest reading, and when it was heard.
    pub last: Option<(ImuReading, Duration)>,
    /// The heading, not wrapped and with its bias, since the last gap in the readings.
    history: VecDeque<(Duration, f64)>,
    rate: f64,
    /// The time and the heading up to which turns have been reported.
    reported_until: Option<(Duration, f64)>,
    /// The wheels' turns since then, each with its moment, which the IMU has not reached yet.
    pending_wheel_turns: VecDeque<(Duration, f64)>,
    bias: BiasEstimator,
}

impl Gyro {
    pub(super) fn knows_bias(&self) -> bool {
        self.bias.seconds >= FIRST_REST
    }

    /// For when the clock has jumped. The bias stays.
    pub(super) fn forget_readings(&mut self) {
        *self = Self { bias: std::mem::take(&mut self.bias), ..Self::default() };
    }

    pub(super) fn observe(&mut self, now: Duration, mut reading: ImuReading) {
        reading.yaw = reading.yaw.filter(|yaw| yaw.is_finite());
        reading.rate = reading.rate.filter(|rate| rate.abs() < LARGEST_RATE);
        let is_stamped = !reading.stamp.is_zero();
        let is_old = |(last, _): (ImuReading, _)| {
            is_stamped && last.stamp.checked_sub(reading.stamp).is_some_and(|by| by < HISTORY)
        };
        if reading.yaw.or(reading.rate).is_none() || self.last.is_some_and(is_old) {
            return;
        }
        let previous = self.last.replace((reading, now));
        let step = previous.and_then(|(last, received)| {
            let gap = if is_stamped { reading.stamp.abs_diff(last.stamp) } else { now - received };
            let seconds = gap.as_secs_f64();
            let by_yaw = last.yaw.zip(reading.yaw).map(|(from, to)| wrap_angle(to - from));
            let by_rate = last.rate.zip(reading.rate).map(|(a, b)| (a + b) / 2.0 * seconds);
            let turn = by_yaw.filter(|_| gap < HISTORY);
            Some((turn.or(by_rate.filter(|_| seconds <= LONGEST_GAP))?, seconds))
        });
        let at = taken_at(now, reading.stamp);
        let (Some((turn, seconds)), Some(&(before, yaw))) = (step, self.history.back()) else {
            self.history = [(at, 0.0)].into();
            self.reported_until = None;
            self.rate = 0.0;
            return;
        };
        self.rate = reading.rate.unwrap_or(turn / seconds.max(1e-3));
        while self.history.len() >= HISTORY_LIMIT
            || self.history.get(1).is_some_and(|&(old, _)| old + HISTORY < at)
        {
            self.history.pop_front();
        }
        self.history.push_back((at.max(before), yaw + turn));
    }

    /// The turn since the previous call, for which the wheels report `wheels`. An IMU that lags the
    /// odometry corrects the wheels in a later call.
    pub(super) fn turn_until(
        &mut self,
        at: Duration,
        wheels: f64,
        resting: bool,
    ) -> Option<ImuTurn> {
        let &(latest, _) = self.history.back()?;
        let pending = &mut self.pending_wheel_turns;
        if pending.len() == HISTORY_LIMIT {
            pending.clear();
            self.reported_until = None;
        }
        pending.push_back((at, wheels));
        let reached = pending.partition_point(|&(at, _)| at <= latest + LONGEST_EXTRAPOLATION);
        let (until, _) = pending[reached.checked_sub(1)?];
        let yaw = self.yaw_at(until)?;
        let wheel_turn: f64 = self.pending_wheel_turns.drain(..reached).map(|(_, turn)| turn).sum();
        let (then, before) = self.reported_until.replace((until, yaw))?;
        let measured =
            Rotation { turn: yaw - before, seconds: until.saturating_sub(then).as_secs_f64() };
        let error = measured.turn - self.bias.rate * measured.seconds - wheel_turn;
        let is_orientation = self.last.is_some_and(|(last, _)| last.yaw.is_some());
        let is_sudden = error.abs() > LARGEST_DISAGREEMENT * (1.0 + wheel_turn.abs());
        // A lagging IMU may still be reporting the end of a turn.
        let usable = if is_sudden {
            None
        } else if resting && wheel_turn.abs() < WHEEL_NOISE {
            Some(self.bias.learn(measured))
        } else {
            self.bias.end_rest();
            Some(wheels + error)
        };
        Some(ImuTurn {
            // An orientation that was reset says nothing of this step.
            measured: wheel_turn + if is_sudden && is_orientation { 0.0 } else { error },
            wheels: wheel_turn,
            seconds: measured.seconds,
            usable: usable.filter(|_| self.knows_bias() || is_orientation),
        })
    }

    fn yaw_at(&self, at: Duration) -> Option<f64> {
        let later = self.history.partition_point(|&(moment, _)| moment <= at);
        let (before, yaw) = self.history[later.checked_sub(1)?];
        match self.history.get(later) {
            Some(&(after, next)) => {
                Some(yaw + (next - yaw) * (at - before).div_duration_f64(after - before))
            }
            None if at - before > LONGEST_EXTRAPOLATION => None,
            None => Some(yaw + self.rate * (at - before).as_secs_f64()),
        }
    }
}

/// An angle turned, and the time that the turn took.
#[derive(Clone, Copy, Debug, Default)]
struct Rotation {
    turn: f64,
    seconds: f64,
}

/// Estimates the rate of turn that the IMU reports while the robot stands still.
#[derive(Debug, Default)]
struct BiasEstimator {
    rate: f64,
    /// The seconds at rest over which `rate` is averaged.
    seconds: f64,
    current: Rotation,
    /// A window counts only once the next is quiet too, since a turn begins too slowly to detect.
    previous: Option<Rotation>,
    /// For how many seconds the IMU has been turning while the wheels rest.
    seconds_turned_by_hand: f64,
}

impl BiasEstimator {
    /// Takes the rotation measured while the wheels rested. Returns the part that is a real turn.
    fn learn(&mut self, measured: Rotation) -> f64 {
        self.current.turn += measured.turn;
        self.current.seconds += measured.seconds;
        if self.current.seconds < BIAS_WINDOW {
            return 0.0;
        }
        let window = std::mem::take(&mut self.current);
        let turn = window.turn - self.rate * window.seconds;
        let largest = if self.seconds > 0.0 { LARGEST_BIAS_CHANGE } else { LARGEST_BIAS };
        if turn.abs() > largest * window.seconds {
            self.previous = None;
            self.seconds_turned_by_hand += window.seconds;
            if self.seconds_turned_by_hand > LONGEST_TURN_BY_HAND {
                *self = Self::default();
            }
            return turn;
        }
        self.seconds_turned_by_hand = 0.0;
        if let Some(quiet) = self.previous.replace(window) {
            let seconds = self.seconds + quiet.seconds;
            self.rate = (self.rate * self.seconds + quiet.turn) / seconds;
            self.seconds = seconds.min(LONGEST_REST);
        }
        0.0
    }

    fn end_rest(&mut self) {
        *self = Self { rate: self.rate, seconds: self.seconds, ..Self::default() };
    }
}
