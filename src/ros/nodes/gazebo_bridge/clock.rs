//! Gazebo's time on `/clock`, and the pauses that keep Gazebo from outrunning the nodes.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use r2r::rosgraph_msgs::msg::Clock;
use womper_robot::scene::CONTROL_SERVICE;

use super::transport::{FromGazebo, GazeboTransport, PERIOD, forward};
use crate::runtime::{NEWEST, Node, Ready};

/// Gazebo sends nothing while it renders, and the nodes take half a second of that for a clock
/// that has stopped. So in a silence of this long, `/clock` gains a nanosecond.
const NUDGE_AFTER: Duration = Duration::from_millis(100);
/// A longer silence is no slow picture, but a Gazebo that has hung or ended.
const LONGEST_RENDER: Duration = Duration::from_secs(30);

/// What Gazebo's thread and the node's share.
struct Shared {
    publish: FromGazebo<Clock>,
    /// Gazebo's own time, and the time that was last published.
    heard: Duration,
    sent: Duration,
    heard_at: Instant,
    sent_at: Instant,
}

impl Shared {
    fn hear(&mut self, time: Duration) {
        let period = |time: Duration| time.as_nanos() / PERIOD.as_nanos();
        if period(time) != period(self.heard) {
            self.send(time);
        }
        self.heard = time;
        self.heard_at = Instant::now();
    }

    fn send(&mut self, time: Duration) {
        self.sent = time;
        self.sent_at = Instant::now();
        (self.publish)(Clock { clock: r2r::Clock::to_builtin_time(&time) });
    }
}

pub(super) struct GazeboClock {
    shared: Arc<Mutex<Shared>>,
    /// Our own `/clock`, since nothing else can wake the node's thread.
    ticks: Ready<Clock>,
    /// Set while the pause is ours. A person's pause is left alone.
    paused_at: Option<Instant>,
    /// The simulated time that Gazebo must pass before it is paused again.
    resumed_at: Duration,
}

impl GazeboClock {
    pub fn new(node: &mut Node, gazebo: &mut impl GazeboTransport) -> anyhow::Result<Self> {
        let (now, zero, publish) = (Instant::now(), Duration::ZERO, forward(node, "/clock")?);
        let shared = Shared { publish, heard: zero, sent: zero, heard_at: now, sent_at: now };
        let shared = Arc::new(Mutex::new(shared));
        let theirs = Arc::clone(&shared);
        gazebo.hear_time("/clock", Box::new(move |time| lock(&theirs).hear(time)))?;
        Ok(Self {
            shared,
            ticks: node.subscribe("/clock", NEWEST)?,
            paused_at: None,
            resumed_at: zero,
        })
    }

    /// The simulated time, as the nodes know it.
    pub fn now(&mut self) -> Duration {
        while self.ticks.take().is_some() {}
        let mut shared = lock(&self.shared);
        let is_rendering = (NUDGE_AFTER..LONGEST_RENDER).contains(&shared.heard_at.elapsed());
        let is_due = !shared.sent.is_zero() && shared.sent_at.elapsed() >= NUDGE_AFTER;
        if is_due && (is_rendering || self.paused_at.is_some()) {
            let nudged = shared.sent + Duration::from_nanos(1);
            shared.send(nudged);
        }
        shared.sent
    }

    /// Keeps Gazebo paused for `wait` before each period of simulated time.
    pub fn slow_down(&mut self, gazebo: &mut impl GazeboTransport, now: Duration, wait: Duration) {
        match self.paused_at {
            Some(since) if since.elapsed() >= wait => self.resume(gazebo, now),
            None if !wait.is_zero() && now.abs_diff(self.resumed_at) >= PERIOD / 2 => {
                // A request that seems to fail may yet arrive, so it is undone either way.
                gazebo.set_paused(CONTROL_SERVICE, true);
                self.paused_at = Some(Instant::now());
            }
            _ => {}
        }
    }

    /// Ends a pause of ours.
    pub fn resume(&mut self, gazebo: &mut impl GazeboTransport, now: Duration) {
        if self.paused_at.is_some() && gazebo.set_paused(CONTROL_SERVICE, false) {
            self.paused_at = None;
            self.resumed_at = now;
        }
    }
}

fn lock(shared: &Mutex<Shared>) -> MutexGuard<'_, Shared> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
