//! Takes what a spin has delivered, without waiting.

use std::collections::VecDeque;
use std::rc::Rc;
use std::time::{Duration, Instant};

use futures::channel::oneshot;
use futures::stream::LocalBoxStream;
use futures::{FutureExt, Stream, StreamExt};
use r2r::{QosProfile, WrappedTypesupport};

/// No one subscription matches every publisher and gets the best of each. The first of these
/// hears them all, the second recovers lost messages, and the third gets latched ones.
const PROFILES: [QosProfile; 3] = [
    QosProfile::default().best_effort(),
    QosProfile::default(),
    QosProfile::default().transient_local(),
];
/// How late each subscription's copy of a message may be, unless it is working off a backlog. A lost
/// reliable message is sent again only after a heartbeat, and Fast DDS sends one every 3 s. A latched
/// message may come by no other subscription, so it must not long be taken for a copy.
const COPY_WINDOWS: [Duration; PROFILES.len()] =
    [Duration::from_secs(2), Duration::from_secs(20), Duration::from_secs(2)];

/// Any of r2r's generated messages.
pub(crate) trait RosMessage: WrappedTypesupport + PartialEq + 'static {}
impl<T: WrappedTypesupport + PartialEq + 'static> RosMessage for T {}

/// The items that a stream holds now. More may come after the next spin.
pub(crate) struct Ready<T>(LocalBoxStream<'static, T>);

impl<T> Ready<T> {
    pub fn new(stream: impl Stream<Item = T> + 'static) -> Self {
        Self(stream.boxed_local())
    }

    pub fn take(&mut self) -> Option<T> {
        self.0.next().now_or_never().flatten()
    }
}

/// One topic, from any publisher. A message that comes by several subscriptions is given once, so
/// that a late copy cannot undo a newer message.
pub(crate) struct Inbox<T> {
    subscriptions: [Ready<T>; PROFILES.len()],
    /// For each subscription, the messages that only the others have delivered so far.
    awaited: [VecDeque<(Instant, Rc<T>)>; PROFILES.len()],
    /// For each subscription, how many messages it has brought since a spin brought none.
    runs: [usize; PROFILES.len()],
    /// `runs` when the inbox was last found empty.
    runs_before: [usize; PROFILES.len()],
}

type Subscribe = Box<dyn FnOnce(&mut r2r::Node) -> r2r::Result<()>>;

/// The subscription for latched messages, before it is opened. Every publisher that does not latch
/// warns of it as "incompatible QoS", and one that does keeps its message for a late subscriber.
pub(super) struct LatchedSubscription(Subscribe);

impl LatchedSubscription {
    /// Also returns the messages, which come once it is open.
    pub fn new<T: RosMessage>(topic: &str, depth: usize) -> (Self, Ready<T>) {
        let (opened, late_stream) = oneshot::channel::<LocalBoxStream<'static, T>>();
        let (topic, [.., qos]) = (topic.to_owned(), PROFILES);
        let subscription = Self(Box::new(move |node| {
            // This fails only if the messages are no longer wanted.
            let _ = opened.send(node.subscribe(&topic, qos.keep_last(depth))?.boxed_local());
            Ok(())
        }));
        (
            subscription,
            Ready::new(late_stream.into_stream().flat_map(futures::stream::iter).flatten()),
        )
    }

    pub fn open(self, node: &mut r2r::Node) -> r2r::Result<()> {
        self.0(node)
    }
}

impl<T: RosMessage> Inbox<T> {
    /// DDS holds `depth` messages of each subscription for a node that is busy.
    pub(super) fn subscribe(
        node: &mut r2r::Node,
        topic: &str,
        depth: usize,
    ) -> r2r::Result<(Self, LatchedSubscription)> {
        let [any, reliable, _] = PROFILES.map(|qos| qos.keep_last(depth));
        let (subscription, latched) = LatchedSubscription::new(topic, depth);
        let subscriptions = [
            Ready::new(node.subscribe(topic, any)?),
            Ready::new(node.subscribe(topic, reliable)?),
            latched,
        ];
        Ok((Self::new(subscriptions), subscription))
    }
}

impl<T: Clone + PartialEq> Inbox<T> {
    fn new(subscriptions: [Ready<T>; PROFILES.len()]) -> Self {
        Self { subscriptions, awaited: Default::default(), runs: [0; _], runs_before: [0; _] }
    }

    /// How many messages have come with no pause. A spin takes one from each of DDS's queues, so
    /// this is 0 once they are empty, and passes their depth if one has overflowed.
    pub fn unbroken_run(&self) -> usize {
        self.runs.into_iter().max().unwrap_or(0)
    }

    pub fn take(&mut self) -> Option<T> {
        self.take_at(Instant::now())
    }

    fn take_at(&mut self, now: Instant) -> Option<T> {
        for subscription in 0..PROFILES.len() {
            while let Some(message) = self.subscriptions[subscription].take() {
                let is_copy = self.is_copy(&message, subscription, now);
                self.runs[subscription] += 1;
                if !is_copy {
                    return Some(message);
                }
            }
        }
        for (run, before) in self.runs.iter_mut().zip(&mut self.runs_before) {
            *run = if run == before { 0 } else { *run };
            *before = *run;
        }
        None
    }

    fn is_copy(&mut self, message: &T, subscription: usize, now: Instant) -> bool {
        for (at, awaited) in self.awaited.iter_mut().enumerate().filter(|it| self.runs[it.0] == 0) {
            while awaited.pop_front_if(|(since, _)| now - *since > COPY_WINDOWS[at]).is_some() {}
        }
        if let Some(index) =
            self.awaited[subscription].iter().position(|(_, first)| **first == *message)
        {
            self.awaited[subscription].remove(index);
            return true;
        }
        let first = Rc::new(message.clone());
        for other in (0..PROFILES.len()).filter(|&other| other != subscription) {
            self.awaited[other].push_back((now, Rc::clone(&first)));
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use futures::channel::mpsc;

    use super::*;

    /// What an inbox gives for these arrivals: (milliseconds, subscription, message).
    fn given(arrivals: impl IntoIterator<Item = (u64, usize, u32)>) -> Vec<u32> {
        let (mut senders, start) = (Vec::new(), Instant::now());
        let mut inbox = Inbox::new(std::array::from_fn(|_| {
            let (sender, receiver) = mpsc::unbounded();
            senders.push(sender);
            Ready::new(receiver)
        }));
        let arrive = |(millis, subscription, message): (u64, usize, u32)| {
            senders[subscription].unbounded_send(message).unwrap();
            let now = start + Duration::from_millis(millis);
            Vec::from_iter(std::iter::from_fn(|| inbox.take_at(now)))
        };
        arrivals.into_iter().flat_map(arrive).collect()
    }

    #[test]
    fn a_late_copy_does_not_undo_a_newer_message() {
        assert_eq!(given([(0, 0, 1), (1, 0, 2), (2, 1, 1), (3, 1, 2), (900, 2, 1)]), [1, 2]);
    }

    #[test]
    fn a_message_that_is_sent_twice_is_given_twice() {
        assert_eq!(given([(0, 0, 7), (1, 0, 7), (2, 1, 7), (3, 1, 7)]), [7, 7]);
        assert_eq!(given([(0, 0, 7), (1, 1, 7), (2, 1, 7), (3, 0, 7)]), [7, 7]);
    }

    #[test]
    fn a_message_that_one_subscription_lost_comes_by_another() {
        assert_eq!(given([(0, 1, 1), (1, 0, 2), (2, 1, 2)]), [1, 2]);
    }

    #[test]
    fn a_copy_that_never_came_does_not_swallow_a_later_message() {
        assert_eq!(given([(0, 1, 7), (2001, 0, 7)]), [7, 7]);
        assert_eq!(given([(0, 0, 7), (20_001, 1, 7)]), [7, 7]);
    }

    #[test]
    fn a_reliable_copy_that_had_to_be_sent_again_is_still_a_copy() {
        assert_eq!(given([(0, 0, 1), (1, 0, 2), (6500, 1, 1), (6501, 1, 2)]), [1, 2]);
    }

    #[test]
    fn a_subscription_may_lag_for_as_long_as_it_works_off_a_burst() {
        let quick = (0..5000).map(|message| (0, 0, message));
        let slow = (0..5000).map(|message| (message.into(), 1, message));
        assert_eq!(given(quick.chain(slow)), Vec::from_iter(0..5000));
    }
}
