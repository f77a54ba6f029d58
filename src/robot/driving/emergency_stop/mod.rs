//! Whether the emergency stop is on: while the plain `Bool` or any numbered source holds it.

mod numbered;
mod page;
mod plain;
mod repeated_false;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::time::Duration;

use self::numbered::{Merge, NumberedStops};
pub(crate) use self::page::{PageStop, PageStopInput, PageStopOutput};
use self::plain::PlainStop;
pub(crate) use self::plain::{LatchedBy, StopSource};
use crate::protocol::Stop;

/// The plain `Bool`'s name on `stop`. Nodes report the plain stop under it with the number 0. A
/// release with a new number in this name lets a repeated `false` count.
const PLAIN_SOURCE: &str = "emergency_stop";
const REPEAT_PERIOD: Duration = Duration::from_millis(500);

#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "ros"), allow(dead_code))]
pub(crate) enum StopInput {
    /// A plain `Bool`.
    Heard {
        on: bool,
        source: StopSource,
    },
    /// The plain stop was on when this node last ran. Give it after the saved numbered stops.
    Restored,
    /// From `stop`, or saved by an earlier node.
    Numbered(Stop),
    /// The saved numbered stops cannot be read, so one may have been held.
    Unreadable,
    Tick,
}

/// A [state machine](crate#state-machines) whose output is each change of [`Self::is_on`].
#[derive(Debug, Default)]
pub(crate) struct EmergencyStop {
    plain: PlainStop,
    numbered: NumberedStops,
    /// The sources whose state is to be published now.
    unsent: BTreeSet<String>,
    /// The sources whose released stop another node still repeats.
    outdated: BTreeSet<String>,
    repeat_due: Duration,
    has_unsaved: bool,
    reported: bool,
}

#[cfg_attr(not(feature = "ros"), allow(dead_code))]
impl EmergencyStop {
    pub(crate) fn handle_input(&mut self, now: Duration, input: StopInput) {
        let was_plain_on = self.plain.is_on();
        match input {
            StopInput::Heard { on, source } => self.plain.hear(now, on, source),
            StopInput::Restored => self.plain.restore(now),
            StopInput::Numbered(stop) => self.hear_numbered(&stop),
            StopInput::Unreadable => {
                let merge = self.numbered.hold_unlisted();
                self.note(merge);
            }
            StopInput::Tick => {
                self.plain.tick(now);
                self.repeat(now);
            }
        }
        if self.plain.is_on() != was_plain_on {
            self.unsent.insert(PLAIN_SOURCE.into());
        }
    }

    pub(crate) fn poll_output(&mut self) -> Option<bool> {
        let is_on = self.is_on();
        if is_on == self.reported {
            return None;
        }
        self.reported = is_on;
        Some(is_on)
    }

    /// The next message to publish on `stop`.
    pub(crate) fn poll_message(&mut self) -> Option<Stop> {
        while let Some(source) = self.unsent.pop_first() {
            if source == PLAIN_SOURCE {
                return Some(Stop { source, number: 0, stopped: self.plain.is_on() });
            }
            if let Some(stop) = self.numbered.get(&source) {
                return Some(stop.clone());
            }
        }
        None
    }

    /// Every numbered stop and release, if they have changed since the last call.
    pub(crate) fn poll_save(&mut self) -> Option<Vec<Stop>> {
        std::mem::take(&mut self.has_unsaved).then(|| self.numbered.all().cloned().collect())
    }

    pub(crate) fn is_on(&self) -> bool {
        self.plain.is_on() || self.numbered.held().next().is_some()
    }

    pub(crate) fn is_plain_on(&self) -> bool {
        self.plain.is_on()
    }

    /// The numbered stops that are held.
    pub(crate) fn held(&self) -> impl Iterator<Item = &Stop> {
        self.numbered.held()
    }

    fn hear_numbered(&mut self, stop: &Stop) {
        let merge = self.numbered.merge(stop);
        self.note(merge);
    }

    fn note(&mut self, merge: Merge) {
        match merge {
            Merge::Changed(source) if source == PLAIN_SOURCE => {
                self.has_unsaved = true;
                self.plain.accept_repeated_false();
            }
            Merge::Changed(source) => {
                self.has_unsaved = true;
                self.unsent.insert(source);
            }
            Merge::AlreadyReleased(source) => _ = self.outdated.insert(source),
            Merge::Unchanged => {}
        }
    }

    fn repeat(&mut self, now: Duration) {
        if now < self.repeat_due {
            return;
        }
        self.repeat_due = now + REPEAT_PERIOD;
        self.unsent.append(&mut self.outdated);
        self.unsent.extend(self.numbered.held().map(|stop| stop.source.clone()));
        self.unsent.extend(self.plain.is_on().then(|| PLAIN_SOURCE.into()));
    }
}
