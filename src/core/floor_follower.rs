//! Which `floor_state` a listener believes. A dead manager's messages may still come after its
//! successor's, and their numbers do not say which manager is newer. Only the live one keeps talking.

use std::time::Duration;

use crate::protocol::FloorState;

/// Another manager takes over once it alone has been heard for this long.
const TAKE_OVER_TIME: Duration = Duration::from_millis(750);
/// The same for the manager that was replaced, which is most likely dead.
const RETURN_TIME: Duration = Duration::from_secs(5);
/// After this much silence, a new manager takes over with its first message.
const SILENCE_TIMEOUT: Duration = Duration::from_secs(4);

/// A revision's low bits count changes, and the bits above them tell its manager from any other.
pub const COUNT_BITS: u32 = 32;

/// Only revisions of one manager can be compared.
pub fn manager_of(revision: u64) -> u64 {
    revision >> COUNT_BITS
}

#[derive(Default)]
pub struct FloorFollower {
    latest: Option<(FloorState, Duration)>,
    /// Another manager, and since when only that one has been heard.
    candidate: Option<(u64, Duration)>,
    replaced: Option<u64>,
}

impl FloorFollower {
    /// Returns whether `floor` is now the latest state.
    pub fn hear(&mut self, now: Duration, floor: &FloorState) -> bool {
        if let Some((known, heard_at)) = &self.latest {
            let manager = manager_of(floor.revision);
            if manager == manager_of(known.revision) {
                if floor.revision < known.revision {
                    return false;
                }
            } else {
                self.candidate.take_if(|(candidate, _)| *candidate != manager);
                let (_, since) = *self.candidate.get_or_insert((manager, now));
                let takes_over = if self.replaced == Some(manager) {
                    now >= since + RETURN_TIME
                } else {
                    now >= since + TAKE_OVER_TIME || now > *heard_at + SILENCE_TIMEOUT
                };
                if !takes_over {
                    return false;
                }
                self.replaced = Some(manager_of(known.revision));
            }
        }
        self.candidate = None;
        self.latest = Some((floor.clone(), now));
        true
    }

    pub fn latest(&self) -> Option<&FloorState> {
        self.latest.as_ref().map(|(floor, _)| floor)
    }

    /// The latest state, if it is no older than `age`.
    pub fn fresh(&self, now: Duration, age: Duration) -> Option<&FloorState> {
        let (floor, heard_at) = self.latest.as_ref()?;
        (now <= *heard_at + age).then_some(floor)
    }
}
