//! The table of emergency stops. The agent, each driver, each watchdog and the page keep one.
//!
//! Sources speak on `emergency_stop` and `stop`. A node hears each topic by three subscriptions,
//! and any of them can lag. So the table keeps each *channel* that a stop has come by: a
//! subscription, another node's report, or the node's own memory. Any channel starts a stop. The
//! stop ends only when each has had its release, so a late release cannot undo a newer stop.

mod page;
mod release;
mod repeated_false;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::time::Duration;

use womper_core::protocol::{Stop, printable};

pub use self::page::PageStop;
use self::release::Channel;
pub use self::release::{Delivery, Publishers, StopTopic, Subscription};
use self::repeated_false::RepeatedFalse;

/// The name of the plain `Bool`'s stop, whoever publishes it.
pub const PLAIN_SOURCE: &str = "emergency_stop";
/// Takes the stops whose source has an unusable name, or for which the table has no room.
pub const UNLISTED_SOURCE: &str = "unlisted";
const MAX_SOURCES: usize = 32;
const MAX_NAME_BYTES: usize = 64;
/// A release counts only after this long, so that a stop that is still being repeated cancels it.
const RELEASE_DELAY: Duration = Duration::from_millis(300);
/// A change is reported at once. Every node hears every other, so the repeats are rare.
const REPORT_PERIOD: Duration = Duration::from_secs(3);
/// However quickly the table changes, it is reported and saved no more often than this.
const SHORTEST_REPORT_PERIOD: Duration = Duration::from_millis(100);
/// A node that has missed two reports has gone, and its stops become this node's own.
const REPORT_TIMEOUT: Duration = Duration::from_millis(6500);
/// A stop that a node this young learns of second-hand was sent before the node began to listen.
const START_UP_TIME: Duration = Duration::from_secs(3);

/// The number of each source's stop.
pub type StopNumbers = BTreeMap<String, u64>;

#[derive(Clone, Debug)]
pub enum StopInput {
    /// A source's message. A plain `Bool` has the source [`PLAIN_SOURCE`] and the number 0.
    Heard(Stop, Delivery),
    /// The stops that another node holds.
    Report {
        node_id: u64,
        stops: StopNumbers,
    },
    /// The stops that were held when this node last ran.
    Restore(StopNumbers),
    Tick,
}

#[derive(Clone, Debug, PartialEq)]
pub enum StopOutput {
    /// Tell the other nodes. Stops that only their reports hold are left out, so nothing echoes.
    Report(StopNumbers),
    /// Keep these for [`StopInput::Restore`].
    Save(StopNumbers),
}

#[derive(Clone, Copy, Debug)]
struct ChannelState {
    stopped_at: Duration,
    released_at: Option<Duration>,
}

/// One source's stop.
#[derive(Debug, Default)]
pub struct HeldStop {
    /// The highest number that this stop was sent with.
    pub number: u64,
    /// Changes whenever the source stops again, so that the page can tell one press from the next.
    pub serial: u64,
    channels: BTreeMap<Channel, ChannelState>,
}

/// A [state machine](womper_core#state-machines) whose time starts at zero.
#[derive(Debug, Default)]
pub struct StopTable {
    held: BTreeMap<String, HeldStop>,
    latest_serial: u64,
    /// For the best-effort subscription to `emergency_stop`, and for the reliable one.
    repeated_false: [RepeatedFalse; 2],
    reported: StopNumbers,
    saved: StopNumbers,
    reported_at: Option<Duration>,
    outputs: Vec<StopOutput>,
}

impl StopTable {
    pub fn handle_input(&mut self, now: Duration, input: StopInput) {
        match input {
            StopInput::Heard(stop, delivery) if stop.stopped => {
                self.add_stop(now, &stop.source, stop.number, delivery.channel());
            }
            StopInput::Heard(release, delivery) => self.hear_release(now, &release, delivery),
            StopInput::Report { node_id, stops } => self.hear_report(now, node_id, &stops),
            StopInput::Restore(stops) => {
                for (source, number) in stops {
                    self.add_stop(now, &source, number, Channel::Memory);
                }
            }
            StopInput::Tick => {
                self.held.values_mut().for_each(|stop| stop.drop_channels(now));
                self.held.retain(|_, stop| !stop.channels.is_empty());
                self.report(now);
            }
        }
    }

    pub fn poll_output(&mut self) -> Option<StopOutput> {
        self.outputs.pop()
    }

    pub fn is_stopped(&self) -> bool {
        !self.held.is_empty()
    }

    /// False once no stop is held, and that has been reported and saved.
    pub fn needs_ticks(&self) -> bool {
        self.is_stopped() || !self.reported.is_empty() || !self.saved.is_empty()
    }

    /// Each held stop, by its source.
    pub fn held(&self) -> &BTreeMap<String, HeldStop> {
        &self.held
    }

    fn add_stop(&mut self, now: Duration, source: &str, number: u64, channel: Channel) {
        let (source, number) =
            if self.has_room_for(source) { (source, number) } else { (UNLISTED_SOURCE, 0) };
        let is_new = !self.held.contains_key(source);
        if source == PLAIN_SOURCE && (is_new || channel.is_live()) {
            for repeats in &mut self.repeated_false {
                if now < START_UP_TIME && !channel.is_live() {
                    repeats.assume_idle_button(now);
                } else {
                    repeats.hear_true();
                }
            }
        }
        let stop = self.held.entry(source.into()).or_default();
        if is_new || number > stop.number || number == 0 && channel.is_live() {
            self.latest_serial += 1;
            stop.serial = self.latest_serial;
        }
        stop.number = stop.number.max(number);
        stop.channels.insert(channel, ChannelState { stopped_at: now, released_at: None });
    }

    fn has_room_for(&self, source: &str) -> bool {
        // A name that is escaped in a report would come back as another source.
        let is_usable = (1..=MAX_NAME_BYTES).contains(&source.len()) && printable(source) == source;
        let needs_no_room = self.held.contains_key(source) || source == PLAIN_SOURCE;
        needs_no_room || is_usable && self.held.len() < MAX_SOURCES
    }

    fn hear_release(&mut self, now: Duration, release: &Stop, delivery: Delivery) {
        let is_idle_button = release.source == PLAIN_SOURCE && self.hear_false(now, delivery);
        let Some(stop) = self.held.get_mut(&release.source) else { return };
        if is_idle_button {
            // The idle button's earlier `false`, if delayed, may have been taken for a release.
            stop.channels.values_mut().for_each(|state| state.released_at = None);
        } else if release.number == 0 || release.number > stop.number {
            let is_numbered = release.number > 0 && stop.number > 0;
            for (&channel, state) in &mut stop.channels {
                if delivery.releases(channel, is_numbered) {
                    state.released_at.get_or_insert(now);
                }
            }
        }
    }

    /// Notes a release of the plain stop. Returns true if it is from an idle button, and so is void.
    fn hear_false(&mut self, now: Duration, delivery: Delivery) -> bool {
        let [best_effort, reliable] = &mut self.repeated_false;
        match (delivery.topic, delivery.subscription) {
            (_, Subscription::Latched) => {}
            (StopTopic::Plain, Subscription::BestEffort) => best_effort.hear_false(now),
            (StopTopic::Plain, Subscription::Reliable) => reliable.hear_false(now),
            (StopTopic::Named, _) => {
                self.repeated_false.iter_mut().for_each(RepeatedFalse::allow_release)
            }
        }
        self.repeated_false.iter().any(|repeats| repeats.is_idle_button(now))
    }

    fn hear_report(&mut self, now: Duration, node_id: u64, stops: &StopNumbers) {
        let channel = Channel::Node(node_id);
        self.held.values_mut().for_each(|stop| _ = stop.channels.remove(&channel));
        for (source, &number) in stops {
            self.add_stop(now, source, number, channel);
        }
        self.held.retain(|_, stop| !stop.channels.is_empty());
    }

    fn report(&mut self, now: Duration) {
        let has_passed = |period| self.reported_at.is_none_or(|then| now >= then + period);
        if !has_passed(SHORTEST_REPORT_PERIOD) {
            return;
        }
        let own = self.numbers(HeldStop::is_first_hand);
        if own != self.reported || !own.is_empty() && has_passed(REPORT_PERIOD) {
            self.reported = own.clone();
            self.reported_at = Some(now);
            self.outputs.push(StopOutput::Report(own));
        }
        let all = self.numbers(|_| true);
        if all != self.saved {
            self.saved = all.clone();
            self.outputs.push(StopOutput::Save(all));
        }
    }

    fn numbers(&self, is_wanted: impl Fn(&HeldStop) -> bool) -> StopNumbers {
        let wanted = self.held.iter().filter(|(_, stop)| is_wanted(stop));
        wanted.map(|(source, stop)| (source.clone(), stop.number)).collect()
    }
}

impl HeldStop {
    /// Whether more than other nodes' reports holds this stop.
    fn is_first_hand(&self) -> bool {
        self.channels.keys().any(|channel| !matches!(channel, Channel::Node(_)))
    }

    /// Drops the channels that have had the release, and takes over from nodes that have gone.
    fn drop_channels(&mut self, now: Duration) {
        let mut has_reporter_gone = false;
        self.channels.retain(|channel, ChannelState { stopped_at, released_at }| match channel {
            // A running node's channel ends only when that node reports the stop as gone.
            Channel::Node(_) if now < *stopped_at + REPORT_TIMEOUT => true,
            Channel::Node(_) if released_at.is_none() => {
                has_reporter_gone = true;
                false
            }
            _ => released_at.is_none_or(|at| now < at + RELEASE_DELAY),
        });
        if has_reporter_gone {
            let state = ChannelState { stopped_at: now, released_at: None };
            self.channels.insert(Channel::Memory, state);
        }
    }
}
