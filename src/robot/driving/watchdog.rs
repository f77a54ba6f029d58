use std::time::Duration;

use super::Velocity;

/// Zero is sent this often and this many times, since any one may be lost.
const REPEAT: Duration = Duration::from_millis(50);
const REPEATS: u32 = 20;

/// Stops a base that was last told to move and has since been told nothing.
///
/// It only listens to `cmd_vel`, so it adds no delay, and its own death harms nothing.
#[derive(Debug)]
pub(crate) struct Watchdog {
    timeout: Duration,
    state: State,
}

#[derive(Clone, Copy, Debug)]
enum State {
    Resting,
    Moving { heard: Duration },
    Stopping { sent: u32, last: Duration },
}

/// A request to send zero velocity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StopRequest {
    First,
    Again,
}

impl Watchdog {
    pub(crate) fn new(timeout: Duration) -> Self {
        Self { timeout, state: State::Resting }
    }

    /// Takes in a velocity sent to the base by anyone, this watchdog too.
    pub(crate) fn hear(&mut self, now: Duration, velocity: Velocity) {
        if velocity != Velocity::ZERO {
            self.state = State::Moving { heard: now };
        } else if let State::Moving { .. } = self.state {
            self.state = State::Resting;
        }
    }

    /// Whether the base may be moving.
    pub(crate) fn is_on_guard(&self) -> bool {
        !matches!(self.state, State::Resting)
    }

    /// A clock that has jumped back, or has `stalled`, cannot measure silence, and counts as it.
    pub(crate) fn poll(&mut self, now: Duration, stalled: bool) -> Option<StopRequest> {
        let passed = |since: Duration, span: Duration| stalled || now.abs_diff(since) >= span;
        let (request, sent) = match self.state {
            State::Moving { heard } if passed(heard, self.timeout) => (StopRequest::First, 1),
            State::Stopping { sent, last } if passed(last, REPEAT) => {
                (StopRequest::Again, sent + 1)
            }
            _ => return None,
        };
        self.state =
            if sent < REPEATS { State::Stopping { sent, last: now } } else { State::Resting };
        Some(request)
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
        watchdog.hear(ms(0), AHEAD);
        let mut requests = Vec::new();
        for now in (0..5000).step_by(10) {
            if watchdog.poll(ms(now), false).is_some() {
                watchdog.hear(ms(now), Velocity::ZERO);
                requests.push(now);
            }
        }
        assert_eq!((requests[0], requests.len()), (300, 20));
    }

    #[test]
    fn a_base_that_was_stopped_is_left_alone() {
        let mut watchdog = Watchdog::new(ms(300));
        watchdog.hear(ms(0), AHEAD);
        watchdog.hear(ms(20), Velocity::ZERO);
        assert_eq!(watchdog.poll(ms(9000), false), None);
    }

    #[test]
    fn a_clock_that_stalls_or_jumps_back_does_not_blind_it() {
        for (now, stalled) in [(5000, true), (0, false)] {
            let mut watchdog = Watchdog::new(ms(300));
            watchdog.hear(ms(5000), AHEAD);
            assert_eq!(watchdog.poll(ms(now), stalled), Some(StopRequest::First));
        }
    }
}
