//! The newest message of each source on `stop`. The order of arrival makes no difference.

use std::collections::BTreeMap;

use super::PLAIN_SOURCE;
use crate::protocol::{Stop, printable};

pub(super) const MAX_SOURCES: usize = 32;
pub(super) const MAX_NAME_BYTES: usize = 64;
/// Holds every stop that cannot be kept under its own name.
pub(super) const UNLISTED_SOURCE: &str = "unlisted";
/// These have a place in the table beyond `MAX_SOURCES`.
const RESERVED_SOURCES: [&str; 2] = [PLAIN_SOURCE, UNLISTED_SOURCE];

/// What a message did to the table, and to which source.
pub(super) enum Merge {
    Changed(String),
    /// The message is a stop whose sender has missed the release.
    AlreadyReleased(String),
    Unchanged,
}

/// Releases are kept too, so that a late copy of a stop does not bring the stop back.
#[derive(Debug, Default)]
pub(super) struct NumberedStops(BTreeMap<String, Stop>);

impl NumberedStops {
    pub fn merge(&mut self, stop: &Stop) -> Merge {
        let is_report = stop.source == PLAIN_SOURCE && (stop.stopped || stop.number == 0);
        if is_report {
            return Merge::Unchanged;
        }
        if let Some(known) = self.get(&stop.source) {
            // Of two messages with one number, the stop wins.
            if (stop.number, stop.stopped) <= (known.number, known.stopped) {
                let is_outdated = stop.stopped && !known.stopped;
                let source = stop.source.clone();
                return if is_outdated { Merge::AlreadyReleased(source) } else { Merge::Unchanged };
            }
        } else if !self.make_room(stop) {
            return if stop.stopped { self.hold_unlisted() } else { Merge::Unchanged };
        }
        self.0.insert(stop.source.clone(), stop.clone());
        Merge::Changed(stop.source.clone())
    }

    pub fn hold_unlisted(&mut self) -> Merge {
        if self.is_held(UNLISTED_SOURCE) {
            return Merge::Unchanged;
        }
        let number = self.next_number(UNLISTED_SOURCE);
        self.merge(&Stop { source: UNLISTED_SOURCE.into(), number, stopped: true })
    }

    pub fn get(&self, source: &str) -> Option<&Stop> {
        self.0.get(source)
    }

    pub fn is_held(&self, source: &str) -> bool {
        self.get(source).is_some_and(|stop| stop.stopped)
    }

    pub fn next_number(&self, source: &str) -> u64 {
        self.get(source).map_or(1, |stop| stop.number.saturating_add(1))
    }

    pub fn all(&self) -> impl Iterator<Item = &Stop> {
        self.0.values()
    }

    pub fn held(&self) -> impl Iterator<Item = &Stop> {
        self.all().filter(|stop| stop.stopped)
    }

    /// Whether a new source can be listed. A stop may take the place of a release, since a
    /// forgotten release can only bring a stop back.
    fn make_room(&mut self, stop: &Stop) -> bool {
        let is_reserved = |stop: &Stop| RESERVED_SOURCES.contains(&&*stop.source);
        let name = &stop.source;
        // A name that is escaped when it is repeated would come back as another source.
        if name.is_empty() || name.len() > MAX_NAME_BYTES || printable(name) != *name {
            return false;
        }
        let ordinary = || self.all().filter(|known| !is_reserved(known));
        if is_reserved(stop) || ordinary().count() < MAX_SOURCES {
            return true;
        }
        let released = ordinary().find(|known| !known.stopped).map(|known| known.source.clone());
        stop.stopped && released.is_some_and(|source| self.0.remove(&source).is_some())
    }
}
