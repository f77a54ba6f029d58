//! What the page's STOP, Release and Clear publish, and who the page shows as holding a stop.

use std::collections::VecDeque;
use std::time::Duration;

use serde::Serialize;

use super::PLAIN_SOURCE;
use super::numbered::{Merge, NumberedStops};
use super::repeated_false::RepeatedFalse;
use crate::protocol::Stop;

/// The page hears its own `true` within this long.
const ECHO_TIME: Duration = Duration::from_secs(1);
/// How long a node's report of the plain stop counts, and how long after a release one is stale.
const REPORT_LIFE: Duration = Duration::from_secs(2);
/// The nodes answer a stop whose number is too low within this long.
const ANSWER_TIME: Duration = Duration::from_secs(5);
const CHANGED: &str = "there has been another stop since: look, then release again";

#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "ros"), allow(dead_code))]
pub(crate) enum PageStopInput {
    /// Each message on `emergency_stop` once, the page's own included.
    Plain(bool),
    /// A message on `stop`.
    Numbered(Stop),
    Tick,
}

/// A message to publish.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum PageStopOutput {
    Plain(bool),
    Numbered(Stop),
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct StopHolder {
    pub source: String,
    pub number: u64,
    pub is_own: bool,
}

/// A [state machine](crate#state-machines). A request's `Err` says why it is refused.
#[derive(Debug, Default)]
pub(crate) struct PageStop {
    source: String,
    /// The wall clock in milliseconds at time zero, so that numbers keep rising over a restart.
    clock_offset: u64,
    numbered: NumberedStops,
    stop_number: u32,
    /// When STOP was last pressed, while that stop is held.
    pressed_at: Option<Duration>,
    /// The page's latest `Bool`, which is latched, is `true`.
    has_latched_true: bool,
    /// When each `true` was published that the page has yet to hear.
    awaited_echoes: VecDeque<Duration>,
    /// Another publisher's `true` has not been released.
    has_other_true: bool,
    /// The nodes report a plain stop that STOP does not explain.
    is_reported: bool,
    /// Changes with each `true` of another publisher.
    plain_number: u64,
    /// Until then, the last sign of another publisher's plain stop is recent.
    plain_recent_until: Duration,
    ignores_reports_until: Duration,
    repeated_false: RepeatedFalse,
    outputs: VecDeque<PageStopOutput>,
}

#[cfg_attr(not(feature = "ros"), allow(dead_code))]
impl PageStop {
    /// `clock_offset` is the wall clock in milliseconds at time zero.
    pub(crate) fn new(source: String, clock_offset: u64) -> Self {
        // A number that a browser saw before a restart must mean nothing now.
        let (stop_number, plain_number) = (clock_offset as u32, clock_offset);
        Self { source, clock_offset, stop_number, plain_number, ..Self::default() }
    }

    pub(crate) fn handle_input(&mut self, now: Duration, input: PageStopInput) {
        match input {
            PageStopInput::Plain(true) => self.hear_true(now),
            PageStopInput::Plain(false) => {
                self.repeated_false.hear_false(now);
                self.has_other_true &= self.repeated_false.is_unbroken(now);
            }
            PageStopInput::Numbered(stop) => self.hear_numbered(now, &stop),
            PageStopInput::Tick if now >= self.plain_recent_until => {
                self.is_reported = false;
                // A `true` that stayed latched would stop each node that starts later.
                if self.has_latched_true && self.pressed_at.is_none() && !self.has_other_true {
                    self.publish_plain(now, false);
                }
            }
            PageStopInput::Tick => {}
        }
    }

    pub(crate) fn poll_output(&mut self) -> Option<PageStopOutput> {
        self.outputs.pop_front()
    }

    pub(crate) fn stop(&mut self, now: Duration) {
        // From now on the reports cannot tell the page's `true` from another.
        self.has_other_true |= std::mem::take(&mut self.is_reported);
        self.stop_number = self.stop_number.wrapping_add(1);
        self.pressed_at = Some(now);
        self.publish_by_clock(now, self.source.clone(), true);
        self.publish_plain(now, true);
    }

    /// Releases the page's own stop, if `seen` is still [`Self::stop_number`]. Returns who else
    /// holds a stop, in words.
    pub(crate) fn release(&mut self, now: Duration, seen: u32) -> Result<String, String> {
        if seen != self.stop_number {
            return Err(CHANGED.into());
        }
        let was_held = self.numbered.is_held(&self.source);
        if was_held {
            self.publish_release(now, self.source.clone())?;
        }
        match self.others_in_words() {
            others if was_held || others.is_empty() => Ok(others),
            others => Err(others),
        }
    }

    /// Releases a stop in its source's name, if `seen` is still that stop's number. A browser
    /// rounds a large number, so the two are compared as it holds them.
    pub(crate) fn clear(&mut self, now: Duration, source: &str, seen: f64) -> Result<(), String> {
        let holder = self.holders().into_iter().find(|holder| holder.source == source);
        let holder = holder.ok_or("that source holds no stop")?;
        if holder.number as f64 != seen {
            return Err(CHANGED.into());
        }
        if source != PLAIN_SOURCE {
            return self.publish_release(now, holder.source);
        }
        self.release_plain(now);
        Ok(())
    }

    pub(crate) fn holders(&self) -> Vec<StopHolder> {
        let numbered = self.numbered.held().map(|stop| (&*stop.source, stop.number));
        let plain = self.is_plain_held().then_some((PLAIN_SOURCE, self.plain_number));
        let holder = |(source, number): (&str, u64)| StopHolder {
            source: source.into(),
            number,
            is_own: source == self.source,
        };
        numbered.chain(plain).map(holder).collect()
    }

    /// Changes with each of the page's stops, so that a slow Release undoes no later STOP.
    pub(crate) fn stop_number(&self) -> u32 {
        self.stop_number
    }

    fn is_plain_held(&self) -> bool {
        self.has_other_true || self.is_reported
    }

    fn others_in_words(&self) -> String {
        let names: Vec<_> = self.holders().into_iter().map(|holder| holder.source).collect();
        if names.is_empty() {
            return String::new();
        }
        format!("still stopped by {}: release it there, or clear it", names.join(", "))
    }

    fn hear_true(&mut self, now: Duration) {
        self.repeated_false.hear_true();
        self.awaited_echoes.retain(|&sent| now < sent + ECHO_TIME);
        if self.awaited_echoes.pop_front().is_none() {
            self.has_other_true = true;
            self.plain_number += 1;
            self.plain_recent_until = now + REPORT_LIFE;
        }
    }

    fn hear_numbered(&mut self, now: Duration, stop: &Stop) {
        if stop.source == PLAIN_SOURCE && stop.number == 0 {
            return self.hear_report(now, stop.stopped);
        }
        let clearing_number = self.numbered.next_number(&self.source);
        let Merge::Changed(source) = self.numbered.merge(stop) else { return };
        if source == PLAIN_SOURCE {
            self.repeated_false.accept();
        } else if source == self.source && stop.stopped {
            self.stop_number = self.stop_number.wrapping_add(1);
        } else if source == self.source {
            // Such a release is older than the stop, and was numbered by a clock that was ahead.
            let is_fresh = self.pressed_at.is_some_and(|pressed| now < pressed + ANSWER_TIME);
            if is_fresh && stop.number > clearing_number {
                self.publish_by_clock(now, source, true);
            } else {
                self.end_own_stop(now);
            }
        }
    }

    fn hear_report(&mut self, now: Duration, stopped: bool) {
        let is_explained = self.pressed_at.is_some() && self.has_latched_true;
        if is_explained || now < self.ignores_reports_until {
            return;
        }
        self.is_reported = stopped;
        if stopped {
            self.plain_recent_until = now + REPORT_LIFE;
        }
    }

    /// The number is only one higher, so that a source that counts can still stop afterwards.
    fn publish_release(&mut self, now: Duration, source: String) -> Result<(), String> {
        let (number, is_own) = (self.numbered.next_number(&source), source == self.source);
        if self.numbered.get(&source).is_some_and(|held| held.number == number) {
            return Err("that stop has the highest number, so no release can follow it".into());
        }
        self.publish_numbered(Stop { source, number, stopped: false });
        if is_own {
            self.end_own_stop(now);
        }
        Ok(())
    }

    fn end_own_stop(&mut self, now: Duration) {
        if self.pressed_at.take().is_some() && !self.is_plain_held() {
            self.release_plain(now);
        }
    }

    fn release_plain(&mut self, now: Duration) {
        (self.has_other_true, self.is_reported) = (false, false);
        self.ignores_reports_until = now + REPORT_LIFE;
        self.repeated_false.accept();
        // Without this, the nodes would take the page's `false` for one of a button's repeats.
        self.publish_by_clock(now, PLAIN_SOURCE.into(), false);
        self.publish_plain(now, false);
    }

    fn publish_by_clock(&mut self, now: Duration, source: String, stopped: bool) {
        let clock = self.clock_offset + now.as_millis() as u64;
        let number = self.numbered.next_number(&source).max(clock);
        self.publish_numbered(Stop { source, number, stopped });
    }

    fn publish_numbered(&mut self, stop: Stop) {
        self.numbered.merge(&stop);
        self.outputs.push_back(PageStopOutput::Numbered(stop));
    }

    fn publish_plain(&mut self, now: Duration, on: bool) {
        self.has_latched_true = on;
        self.awaited_echoes.extend(on.then_some(now));
        self.outputs.push_back(PageStopOutput::Plain(on));
    }
}
