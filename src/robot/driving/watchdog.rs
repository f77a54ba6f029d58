//! Stops the base when `cmd_vel` falls silent, as when the driver dies.

use std::time::Duration;

use crate::geometry::{PoseInMetres, Velocity};

/// Zero is sent this often and this many times, since any message may be lost.
const REPEAT: Duration = Duration::from_millis(50);
const REPEATS: u32 = 20;

/// Stops a base that was last told to move and has since been told nothing.
///
/// The watchdog only listens to `cmd_vel`, so it adds no delay, and its own death does no harm.
/// Until it has heard a velocity, only the odometry can show that the base was told to move.
/// Its time must neither stand still nor jump.
#[derive(Debug)]
pub struct Watchdog {
    timeout: Duration,
    state: State,
    request: Option<StopRequest>,
    has_heard_velocity: bool,
    /// The odometry at the watchdog's start, while no velocity has been heard.
    first_pose: Option<PoseInMetres>,
}

#[derive(Clone, Copy, Debug)]
pub enum WatchdogInput {
    /// Sent to the base by anyone, this watchdog too.
    Velocity(Velocity),
    Odometry(PoseInMetres),
    Tick,
}

#[derive(Clone, Copy, Debug)]
enum State {
    Resting,
    Moving { heard: Duration },
    Stopping { sent: u32, last: Duration },
}

/// A request to send zero velocity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StopRequest {
    First,
    Again,
}

impl Watchdog {
    pub fn new(timeout: Duration) -> Self {
        Self {
            timeout,
            state: State::Resting,
            request: None,
            has_heard_velocity: false,
            first_pose: None,
        }
    }

    pub fn handle_input(&mut self, now: Duration, input: WatchdogInput) {
        self.has_heard_velocity |= matches!(input, WatchdogInput::Velocity(_));
        match (input, self.state) {
            (WatchdogInput::Odometry(pose), State::Resting) if !self.has_heard_velocity => {
                if pose.has_moved_from(*self.first_pose.get_or_insert(pose)) {
                    self.state = State::Moving { heard: now };
                }
            }
            (WatchdogInput::Velocity(Velocity::ZERO), State::Moving { .. }) => {
                self.state = State::Resting
            }
            (WatchdogInput::Velocity(Velocity::ZERO), _) => {}
            (WatchdogInput::Velocity(_), _) => self.state = State::Moving { heard: now },
            (WatchdogInput::Tick, _) if now >= self.next_tick() => self.request_stop(now),
            (WatchdogInput::Tick | WatchdogInput::Odometry(_), _) => {}
        }
    }

    pub fn poll_output(&mut self) -> Option<StopRequest> {
        self.request.take()
    }

    pub fn next_tick(&self) -> Duration {
        match self.state {
            State::Resting => Duration::MAX,
            State::Moving { heard } => heard + self.timeout,
            State::Stopping { last, .. } => last + REPEAT,
        }
    }

    /// Whether the base may be moving.
    pub fn is_on_guard(&self) -> bool {
        !matches!(self.state, State::Resting)
    }

    fn request_stop(&mut self, now: Duration) {
        let (request, sent) = match self.state {
            State::Resting => return,
            State::Moving { .. } => (StopRequest::First, 1),
            State::Stopping { sent, .. } => (StopRequest::Again, sent + 1),
        };
        self.state =
            if sent < REPEATS { State::Stopping { sent, last: now } } else { State::Resting };
        self.request = Some(request);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const AHEAD: Velocity = Velocity { linear: 0.2, angular: 0.0 };

    fn ms(millis: u64) -> Duration {
        Duration::from_millis(millis)
    }

    #[test]
    fn silence_after_motion_brings_a_burst_of_zeros_that_its_own_echo_does_not_end() {
        let mut watchdog = Watchdog::new(ms(300));
        watchdog.handle_input(ms(0), WatchdogInput::Velocity(AHEAD));
        let mut requests = Vec::new();
        for now in (0..5000).step_by(10) {
            watchdog.handle_input(ms(now), WatchdogInput::Tick);
            if watchdog.poll_output().is_some() {
                watchdog.handle_input(ms(now), WatchdogInput::Velocity(Velocity::ZERO));
                requests.push(now);
            }
        }
        assert_eq!((requests[0], requests.len()), (300, 20));
    }

    #[test]
    fn a_new_watchdog_stops_a_rolling_base_unless_somebody_drives_it() {
        for (speed, is_driven, is_stopped) in
            [(0.2, false, true), (0.2, true, false), (0.0, false, false)]
        {
            let mut watchdog = Watchdog::new(ms(300));
            for now in (0..600).step_by(20) {
                let pose = PoseInMetres::new(5.0 + speed * ms(now).as_secs_f64(), 0.0, 0.0);
                watchdog.handle_input(ms(now), WatchdogInput::Odometry(pose));
                // Discovery may show the base a moment before its driver.
                if is_driven && now > 300 {
                    watchdog.handle_input(ms(now), WatchdogInput::Velocity(AHEAD));
                }
                watchdog.handle_input(ms(now), WatchdogInput::Tick);
            }
            assert_eq!(watchdog.poll_output().is_some(), is_stopped);
        }
    }

    #[test]
    fn a_base_that_was_stopped_is_left_alone() {
        let mut watchdog = Watchdog::new(ms(300));
        watchdog.handle_input(ms(0), WatchdogInput::Velocity(AHEAD));
        watchdog.handle_input(ms(20), WatchdogInput::Velocity(Velocity::ZERO));
        watchdog.handle_input(ms(9000), WatchdogInput::Tick);
        assert_eq!(watchdog.poll_output(), None);
    }
}
