//! Turns as an IMU measures them, without the bias that it shows at rest.

use std::collections::VecDeque;
use std::time::Duration;

use super::reading::{ImuReading, taken_at};
use crate::games::grid::wrap_angle;

/// Longer than any odometry's delay.
const HISTORY: Duration = Duration::from_secs(1);
const HISTORY_LIMIT: usize = 2048;
/// A rate is not summed across a longer gap, in seconds.
const LONGEST_GAP: f64 = 0.25;
/// How far past its latest reading the heading may be carried on.
const LONGEST_GUESS: Duration = Duration::from_millis(100);
/// No robot turns faster, in radians a second.
const FASTEST: f64 = 50.0;
/// A heading that parts from the wheels' by this much at once is a reset of the IMU, in radians.
const LARGEST_SLIP: f64 = 0.3;
/// The most that wheels at rest seem to turn between two readings, in radians.
const NOISE: f64 = 0.01;

/// Rest is judged in spells of this many seconds.
const SPELL: f64 = 0.2;
/// The rest that gives a first bias, and the most that is averaged, in seconds.
const FIRST_REST: f64 = 2.0;
const LONGEST_REST: f64 = 30.0;
/// A rate beyond these, at first and from the known bias, is a hand that turns the robot.
const LARGEST_BIAS: f64 = 0.3;
const LARGEST_BIAS_CHANGE: f64 = 0.04;
/// No hand goes on for this many seconds, so it is the bias that has changed.
const LONGEST_HANDLING: f64 = 4.0;

#[derive(Debug, Default)]
pub(super) struct Gyro {
    /// The latest reading, and when it was heard.
    last: Option<(ImuReading, Duration)>,
    /// The heading, not wrapped and with its bias, since the last gap in the readings.
    history: VecDeque<(Duration, f64)>,
    rate: f64,
    /// The entry of `history` up to which turns have been given out.
    given: Option<(Duration, f64)>,
    /// The wheels' turns since then, each with its moment, which the IMU has not reached yet.
    unchecked: VecDeque<(Duration, f64)>,
    bias: Bias,
}

impl Gyro {
    pub(super) fn last_heard(&self) -> Option<Duration> {
        self.last.map(|(_, heard)| heard)
    }

    pub(super) fn knows_bias(&self) -> bool {
        self.bias.seconds >= FIRST_REST
    }

    /// For when the clock has jumped. The bias stays.
    pub(super) fn forget_readings(&mut self) {
        *self = Self { bias: std::mem::take(&mut self.bias), ..Self::default() };
    }

    pub(super) fn observe(&mut self, now: Duration, mut reading: ImuReading) {
        reading.yaw = reading.yaw.filter(|yaw| yaw.is_finite());
        reading.rate = reading.rate.filter(|rate| rate.abs() < FASTEST);
        let is_stamped = !reading.stamp.is_zero();
        let is_old = |(last, _): (ImuReading, _)| {
            is_stamped && last.stamp.checked_sub(reading.stamp).is_some_and(|by| by < HISTORY)
        };
        if reading.yaw.or(reading.rate).is_none() || self.last.is_some_and(is_old) {
            return;
        }
        let step = self.last.replace((reading, now)).and_then(|(last, heard)| {
            let gap = if is_stamped { reading.stamp.abs_diff(last.stamp) } else { now - heard };
            let seconds = gap.as_secs_f64();
            let by_yaw = last.yaw.zip(reading.yaw).map(|(from, to)| wrap_angle(to - from));
            let by_rate = last.rate.zip(reading.rate).map(|(a, b)| (a + b) / 2.0 * seconds);
            let turn = by_yaw.filter(|_| gap < HISTORY);
            Some((turn.or(by_rate.filter(|_| seconds <= LONGEST_GAP))?, seconds))
        });
        let at = taken_at(now, reading.stamp);
        let (Some((turn, seconds)), Some(&(before, yaw))) = (step, self.history.back()) else {
            (self.history, self.given, self.rate) = ([(at, 0.0)].into(), None, 0.0);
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

    /// The turn since the previous call, for which the wheels say `wheels`. `None` leaves it to
    /// them. An IMU that is behind the odometry makes up for their error in a later answer.
    pub(super) fn turn_until(&mut self, at: Duration, wheels: f64, resting: bool) -> Option<f64> {
        let &(latest, _) = self.history.back()?;
        if self.unchecked.len() == HISTORY_LIMIT {
            (self.unchecked, self.given) = Default::default();
        }
        self.unchecked.push_back((at, wheels));
        let reached = self.unchecked.partition_point(|&(at, _)| at <= latest + LONGEST_GUESS);
        let (until, _) = self.unchecked[reached.checked_sub(1)?];
        let yaw = self.yaw_at(until)?;
        let counted: f64 = self.unchecked.drain(..reached).map(|(_, turn)| turn).sum();
        let (then, before) = self.given.replace((until, yaw))?;
        let seen = Spell { turn: yaw - before, seconds: until.saturating_sub(then).as_secs_f64() };
        let error = seen.turn - self.bias.rate * seen.seconds - counted;
        if error.abs() > LARGEST_SLIP * (1.0 + counted.abs()) {
            return None;
        }
        // An IMU that is behind may still be telling of the end of a turn.
        if resting && counted.abs() < NOISE {
            return Some(self.bias.learn(seen));
        }
        self.bias.end_rest();
        let has_orientation = self.last.is_some_and(|(last, _)| last.yaw.is_some());
        (self.knows_bias() || has_orientation).then_some(wheels + error)
    }

    fn yaw_at(&self, at: Duration) -> Option<f64> {
        let later = self.history.partition_point(|&(moment, _)| moment <= at);
        let (before, yaw) = self.history[later.checked_sub(1)?];
        match self.history.get(later) {
            Some(&(after, next)) => {
                Some(yaw + (next - yaw) * (at - before).div_duration_f64(after - before))
            }
            None if at - before > LONGEST_GUESS => None,
            None => Some(yaw + self.rate * (at - before).as_secs_f64()),
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Spell {
    turn: f64,
    seconds: f64,
}

/// The rate of turn that the IMU reports while the robot stands still.
#[derive(Debug, Default)]
struct Bias {
    rate: f64,
    /// The rest that `rate` is the mean of.
    seconds: f64,
    current: Spell,
    /// A spell counts only once the next is quiet too, since a turn begins too slowly to see.
    previous: Option<Spell>,
    /// For how many seconds the IMU has been turning while the wheels rest.
    handled: f64,
}

impl Bias {
    /// Takes what the IMU saw while the wheels rested. Returns the real turn in it.
    fn learn(&mut self, seen: Spell) -> f64 {
        self.current.turn += seen.turn;
        self.current.seconds += seen.seconds;
        if self.current.seconds < SPELL {
            return 0.0;
        }
        let spell = std::mem::take(&mut self.current);
        let turn = spell.turn - self.rate * spell.seconds;
        let largest = if self.seconds > 0.0 { LARGEST_BIAS_CHANGE } else { LARGEST_BIAS };
        if turn.abs() > largest * spell.seconds {
            (self.previous, self.handled) = (None, self.handled + spell.seconds);
            if self.handled > LONGEST_HANDLING {
                *self = Self::default();
            }
            return turn;
        }
        self.handled = 0.0;
        if let Some(quiet) = self.previous.replace(spell) {
            let seconds = self.seconds + quiet.seconds;
            self.rate = (self.rate * self.seconds + quiet.turn) / seconds;
            self.seconds = seconds.min(LONGEST_REST);
        }
        0.0
    }

    fn end_rest(&mut self) {
        (self.current, self.previous, self.handled) = (Spell::default(), None, 0.0);
    }
}
