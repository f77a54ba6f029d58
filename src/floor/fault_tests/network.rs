//! A network that treats each copy of a message to each receiver on its own.

use std::collections::BTreeMap;
use std::ops::Range;
use std::time::Duration;

use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use womper_core::protocol::Message;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Receiver {
    Agent,
    /// Another team's agent, which discovery showed the first one too late.
    SecondAgent,
    Referee,
    Robot(usize),
}

/// How bad one game's network is.
#[derive(Clone, Copy, Debug)]
pub(super) struct NetworkFaults {
    pub loss: f64,
    repeats: f64,
    /// Seconds. Each copy takes its own time, so messages overtake each other.
    pub longest_delay: f64,
    /// When nothing gets through for a while, in seconds.
    partition: Option<(f64, f64)>,
}

impl NetworkFaults {
    pub(super) fn random(random: &mut ChaCha8Rng) -> Self {
        let partition = (random.random_range(0.0..20.0), random.random_range(0.5..10.0));
        Self {
            loss: random.random_range(0.0..0.5),
            repeats: random.random_range(0.0..0.3),
            longest_delay: [0.02, 0.3, 2.0][random.random_range(0..3)],
            partition: random.random_bool(0.3).then_some(partition),
        }
    }

    fn partition(self) -> Range<f64> {
        self.partition.map_or(0.0..0.0, |(start, length)| start..start + length)
    }
}

pub(super) struct Network {
    pub faults: NetworkFaults,
    in_flight: BTreeMap<(Duration, u64), (Receiver, Message)>,
    sent: u64,
}

impl Network {
    pub(super) fn new(faults: NetworkFaults) -> Self {
        Self { faults, in_flight: BTreeMap::new(), sent: 0 }
    }

    /// From now on every message arrives, and soon.
    pub(super) fn calm_down(&mut self) {
        self.faults =
            NetworkFaults { loss: 0.0, repeats: 0.0, longest_delay: 0.02, partition: None };
    }

    pub(super) fn send(
        &mut self,
        now: Duration,
        to: Receiver,
        message: &Message,
        random: &mut ChaCha8Rng,
    ) {
        if self.faults.partition().contains(&now.as_secs_f64()) {
            return;
        }
        for _ in 0..1 + u8::from(random.random_bool(self.faults.repeats)) {
            if !random.random_bool(self.faults.loss) {
                let delay =
                    Duration::from_secs_f64(random.random_range(0.0..self.faults.longest_delay));
                self.sent += 1;
                self.in_flight.insert((now + delay, self.sent), (to, message.clone()));
            }
        }
    }

    pub(super) fn receive(&mut self, now: Duration) -> Option<(Receiver, Message)> {
        self.in_flight.first_entry().filter(|next| next.key().0 <= now).map(|next| next.remove())
    }
}
