//! ROS time, and a time for repeats that never stops or goes back.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use r2r::rosgraph_msgs::msg::Clock as Tick;

use super::Ready;

pub(crate) const CLOCK_TOPIC: &str = "/clock";
/// After this long with no `/clock`, repeats go by the wall clock.
const STALLED: Duration = Duration::from_millis(500);
const WORTH_A_WARNING: Duration = Duration::from_secs(3);

pub(crate) struct Clock {
    source: Arc<Mutex<r2r::Clock>>,
    /// The clocks of namespaces, nearest first, each with its latest time. The first that has ever
    /// been heard takes the place of `source`.
    namespace_clocks: Vec<(Ready<Tick>, Option<Duration>)>,
    simulated: bool,
    ros: Duration,
    uptime: Duration,
    read_at: Instant,
    advanced_at: Instant,
}

impl Clock {
    pub(super) fn new(
        source: Arc<Mutex<r2r::Clock>>,
        simulated: bool,
        namespace_clocks: Vec<Ready<Tick>>,
    ) -> Self {
        let namespace_clocks = namespace_clocks.into_iter().map(|ticks| (ticks, None)).collect();
        let (now, zero) = (Instant::now(), Duration::ZERO);
        let mut clock = Self {
            source,
            namespace_clocks,
            simulated,
            ros: zero,
            uptime: zero,
            read_at: now,
            advanced_at: now,
        };
        clock.update();
        clock
    }

    /// The time for stamps, as of the last spin. With `use_sim_time` it is 0 until the first
    /// `/clock`, and may stand still or jump back.
    pub fn ros(&self) -> Duration {
        self.ros
    }

    /// Runs at the pace of `/clock` while that runs, and otherwise at the wall clock's. A robot
    /// in a fast simulation needs its heartbeat that much more often.
    pub fn uptime(&self) -> Duration {
        self.uptime
    }

    pub fn is_simulated(&self) -> bool {
        self.simulated
    }

    /// Whether `use_sim_time` is set and `/clock` stands still, or has not begun.
    pub fn is_stalled(&self) -> bool {
        self.simulated && (self.ros.is_zero() || self.read_at - self.advanced_at >= STALLED)
    }

    fn read(&mut self) -> Option<Duration> {
        for (ticks, latest) in &mut self.namespace_clocks {
            while let Some(Tick { clock }) = ticks.take() {
                *latest = Some(Duration::new(clock.sec.try_into().unwrap_or(0), clock.nanosec));
            }
        }
        let nearest = self.namespace_clocks.iter().find_map(|(_, latest)| *latest);
        nearest
            .or_else(|| self.source.lock().unwrap_or_else(PoisonError::into_inner).get_now().ok())
    }

    /// Returns whether `/clock` has just been silent for long enough to say so.
    pub(super) fn update(&mut self) -> bool {
        let now = Instant::now();
        let ros = self.read().unwrap_or(self.ros);
        let was_silent_for = self.read_at.saturating_duration_since(self.advanced_at);
        if ros != self.ros {
            self.advanced_at = now;
        }
        let silent_for = now - self.advanced_at;
        self.uptime += if self.simulated && silent_for < STALLED {
            // The first /clock, or a jump, may be years.
            ros.saturating_sub(self.ros).min(Duration::from_secs(1))
        } else {
            now - self.read_at
        };
        self.ros = ros;
        self.read_at = now;
        self.simulated && was_silent_for < WORTH_A_WARNING && silent_for >= WORTH_A_WARNING
    }
}
