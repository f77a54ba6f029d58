//! Takes what a spin has delivered, without waiting.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use futures::stream::LocalBoxStream;
use futures::{FutureExt, Stream, StreamExt};
use r2r::{QosProfile, WrappedTypesupport};

const DEPTH: usize = 100;
/// No one subscription matches every publisher and gets the best of each. The first of these
/// hears them all, the second recovers lost messages, and the third gets latched ones.
const LANES: [QosProfile; 3] = [
    QosProfile::default().keep_last(DEPTH).best_effort(),
    QosProfile::default().keep_last(DEPTH),
    QosProfile::default().keep_last(DEPTH).transient_local(),
];
/// How long the copies of one message may be apart.
const COPY_WINDOW: Duration = Duration::from_secs(2);

/// The items that a stream holds now. More may come after the next spin.
pub(in crate::ros) struct Ready<T>(LocalBoxStream<'static, T>);

impl<T> Ready<T> {
    pub fn new(stream: impl Stream<Item = T> + 'static) -> Self {
        Self(stream.boxed_local())
    }

    pub fn take(&mut self) -> Option<T> {
        self.0.next().now_or_never().flatten()
    }
}

struct Delivered<T> {
    message: T,
    at: Instant,
    came_by: [bool; LANES.len()],
}

/// One topic, from any publisher. A message that comes by several lanes is given once, so that
/// a late copy cannot undo a newer message.
pub(in crate::ros) struct Inbox<T> {
    lanes: Vec<Ready<T>>,
    delivered: VecDeque<Delivered<T>>,
}

impl<T: WrappedTypesupport + PartialEq + 'static> Inbox<T> {
    pub(super) fn new(node: &mut r2r::Node, topic: &str) -> r2r::Result<Self> {
        let lanes = LANES.into_iter().map(|qos| node.subscribe(topic, qos).map(Ready::new));
        Ok(Self { lanes: lanes.collect::<r2r::Result<_>>()?, delivered: VecDeque::new() })
    }

    pub fn take(&mut self) -> Option<T> {
        for lane in 0..LANES.len() {
            while let Some(message) = self.lanes[lane].take() {
                if !self.is_copy(&message, lane) {
                    return Some(message);
                }
            }
        }
        None
    }

    fn is_copy(&mut self, message: &T, lane: usize) -> bool {
        let now = Instant::now();
        while self.delivered.len() > DEPTH
            || self.delivered.front().is_some_and(|oldest| now - oldest.at > COPY_WINDOW)
        {
            self.delivered.pop_front();
        }
        let mut delivered = self.delivered.iter_mut();
        if let Some(first) = delivered.find(|d| !d.came_by[lane] && d.message == *message) {
            first.came_by[lane] = true;
            return true;
        }
        let came_by = std::array::from_fn(|index| index == lane);
        self.delivered.push_back(Delivered { message: message.clone(), at: now, came_by });
        false
    }
}
