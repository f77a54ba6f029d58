use itertools::Itertools;

use super::numbered::{MAX_NAME_BYTES, MAX_SOURCES, UNLISTED_SOURCE};
use super::*;

const PAGE: &str = "page_node";

fn numbered(source: &str, number: u64, stopped: bool) -> Stop {
    Stop { source: source.into(), number, stopped }
}

/// One driver's stop and one page, on a network that loses nothing.
struct Rig {
    now: Duration,
    node: EmergencyStop,
    page: PageStop,
    page_bools: Vec<bool>,
}

impl Rig {
    fn new() -> Self {
        let page = PageStop::new(PAGE.into(), 1000);
        Self { now: Duration::ZERO, node: EmergencyStop::default(), page, page_bools: Vec::new() }
    }

    fn plain(&mut self, on: bool) {
        for source in [StopSource::BestEffort, StopSource::Reliable] {
            self.node.handle_input(self.now, StopInput::Heard { on, source });
        }
        self.page.handle_input(self.now, PageStopInput::Plain(on));
    }

    fn send(&mut self, stop: Stop) {
        self.node.handle_input(self.now, StopInput::Numbered(stop.clone()));
        self.page.handle_input(self.now, PageStopInput::Numbered(stop));
    }

    fn wait(&mut self, millis: u64) {
        for _ in 0..millis / 10 {
            while let Some(output) = self.page.poll_output() {
                match output {
                    PageStopOutput::Numbered(stop) => self.send(stop),
                    PageStopOutput::Plain(on) => {
                        self.page_bools.push(on);
                        self.plain(on);
                    }
                }
            }
            while let Some(stop) = self.node.poll_message() {
                self.send(stop);
            }
            self.now += Duration::from_millis(10);
            self.node.handle_input(self.now, StopInput::Tick);
            self.page.handle_input(self.now, PageStopInput::Tick);
        }
    }

    fn repeat(&mut self, on: bool, times: usize, period: u64) {
        for _ in 0..times {
            self.plain(on);
            self.wait(period);
        }
    }

    fn press_stop(&mut self) {
        self.page.stop(self.now);
        self.wait(10);
    }

    fn press_release(&mut self) -> Result<String, String> {
        self.page.release(self.now, self.page.stop_number())
    }

    fn clear(&mut self, source: &str) {
        let holder = self.page.holders().into_iter().find(|it| it.source == source).unwrap();
        self.page.clear(self.now, source, holder.number as f64).unwrap();
    }

    fn shown(&self) -> Vec<String> {
        self.page.holders().into_iter().map(|holder| holder.source).collect()
    }

    fn held(&self) -> Vec<&str> {
        self.node.held().map(|stop| &*stop.source).collect()
    }
}

#[test]
fn the_highest_number_of_each_source_wins_in_any_order_and_a_tie_stops() {
    let messages =
        [("a", 1, true), ("a", 2, false), ("b", 7, true), ("b", 7, false), ("b", 6, false)];
    for order in messages.into_iter().permutations(messages.len()) {
        let mut rig = Rig::new();
        order.iter().for_each(|&(source, number, on)| rig.send(numbered(source, number, on)));
        assert_eq!(rig.held(), ["b"], "{order:?}");
    }
}

#[test]
fn a_plain_false_releases_no_numbered_stop_and_a_numbered_release_no_plain_stop() {
    let mut rig = Rig::new();
    rig.send(numbered("door", 1, true));
    rig.repeat(false, 1, 1000);
    assert!(rig.node.is_on());

    rig.plain(true);
    rig.send(numbered("door", 2, false));
    rig.send(numbered(PLAIN_SOURCE, 9, false));
    rig.wait(1000);
    assert!(rig.node.is_on() && rig.held().is_empty());
}

#[test]
fn a_held_stop_is_repeated_and_a_missed_release_is_answered() {
    let mut node = EmergencyStop::default();
    let mut sent_by = |second, stop: Option<Stop>| {
        let now = Duration::from_secs(second);
        stop.into_iter().for_each(|stop| node.handle_input(now, StopInput::Numbered(stop)));
        node.handle_input(now, StopInput::Tick);
        Vec::from_iter(std::iter::from_fn(|| node.poll_message()))
    };
    let (stop, release) = ([numbered("door", 1, true)], [numbered("door", 2, false)]);
    assert_eq!(sent_by(0, Some(stop[0].clone())), stop);
    assert_eq!(sent_by(1, None), stop);
    assert_eq!(sent_by(2, Some(release[0].clone())), release);
    assert_eq!(sent_by(3, None), []);
    assert_eq!(sent_by(4, Some(stop[0].clone())), release);
}

#[test]
fn stops_and_releases_are_saved_once_and_an_unreadable_file_stops() {
    let mut rig = Rig::new();
    let both = [numbered("a", 1, true), numbered("b", 2, false)];
    both.iter().for_each(|stop| rig.send(stop.clone()));
    assert_eq!(rig.node.poll_save().unwrap(), both);
    rig.wait(2000);
    assert_eq!(rig.node.poll_save(), None);

    rig.node.handle_input(rig.now, StopInput::Unreadable);
    assert_eq!(rig.held(), ["a", UNLISTED_SOURCE]);
}

#[test]
fn a_stop_with_a_bad_name_is_held_as_unlisted() {
    let mut rig = Rig::new();
    for name in ["", "a\nb", &"x".repeat(MAX_NAME_BYTES + 1)] {
        rig.send(numbered(name, 1, true));
        rig.send(numbered(name, 2, false));
        assert_eq!(rig.held(), [UNLISTED_SOURCE]);
        rig.clear(UNLISTED_SOURCE);
        rig.wait(100);
        assert!(!rig.node.is_on());
    }
}

#[test]
fn a_full_table_forgets_releases_and_never_a_stop() {
    let mut rig = Rig::new();
    (0..100).for_each(|index| rig.send(numbered(&format!("old {index}"), 1, false)));
    (0..MAX_SOURCES).for_each(|index| rig.send(numbered(&index.to_string(), 1, true)));
    assert_eq!(rig.node.poll_save().unwrap().len(), MAX_SOURCES);
    assert_eq!(rig.held().len(), MAX_SOURCES);

    rig.send(numbered("one more", 1, true));
    (0..MAX_SOURCES).for_each(|index| rig.send(numbered(&index.to_string(), 2, false)));
    assert_eq!(rig.held(), [UNLISTED_SOURCE]);
}

#[test]
fn a_false_that_never_paused_releases_nothing_and_one_after_a_pause_does() {
    for period in [20, 100, 1000] {
        let mut rig = Rig::new();
        rig.repeat(false, 5, period);
        rig.plain(true);
        rig.repeat(false, 50, period);
        assert!(rig.node.is_on(), "{period}");
        assert_eq!(rig.shown(), [PLAIN_SOURCE]);

        rig.wait(2000);
        rig.repeat(false, 1, 400);
        assert!(!rig.node.is_on() && rig.shown().is_empty(), "{period}");
    }
}

#[test]
fn a_single_button_releases_its_stop_however_briefly_it_was_pressed() {
    for (period, presses) in [20, 100, 1000].into_iter().cartesian_product([1, 2, 30]) {
        let mut rig = Rig::new();
        rig.repeat(false, 5, period);
        for _ in 0..2 {
            rig.repeat(true, presses, period);
            assert!(rig.node.is_on());
            rig.repeat(false, 30, period);
            assert!(!rig.node.is_on(), "{period} {presses}");
        }
    }
}

#[test]
fn repeats_that_were_held_up_or_lost_are_no_pause() {
    let mut rig = Rig::new();
    rig.repeat(false, 10, 100);
    rig.repeat(true, 1, 400);
    rig.repeat(false, 4, 0);
    rig.repeat(false, 10, 100);
    assert!(rig.node.is_on());

    rig.wait(500);
    rig.repeat(false, 10, 100);
    assert!(rig.node.is_on());
}

#[test]
fn a_false_that_is_being_repeated_as_a_node_starts_releases_no_restored_stop() {
    for (silence, stays_on) in [(500, true), (2500, false)] {
        let mut rig = Rig::new();
        rig.node.handle_input(rig.now, StopInput::Restored);
        rig.wait(silence);
        rig.repeat(false, 50, 100);
        assert_eq!(rig.node.is_on(), stays_on);
    }
}

#[test]
fn the_page_stops_and_releases_beside_a_button_that_repeats_false() {
    let mut rig = Rig::new();
    rig.repeat(false, 10, 100);
    for _ in 0..2 {
        rig.press_stop();
        rig.repeat(false, 30, 100);
        assert!(rig.node.is_plain_on());
        assert_eq!(rig.shown(), [PAGE]);

        assert_eq!(rig.press_release(), Ok(String::new()));
        rig.repeat(false, 30, 100);
        assert!(!rig.node.is_on() && rig.shown().is_empty());
    }
    assert_eq!(rig.page_bools, [true, false, true, false]);
}

#[test]
fn release_leaves_a_plain_stop_from_before_or_after_and_the_latch_follows_its_end() {
    for is_before in [true, false] {
        let mut rig = Rig::new();
        rig.repeat(true, is_before.into(), 100);
        rig.press_stop();
        rig.repeat(true, (!is_before).into(), 100);
        assert!(rig.press_release().unwrap().contains(PLAIN_SOURCE));
        rig.wait(5000);
        assert!(rig.node.is_on() && rig.press_release().is_err());
        assert_eq!(rig.page_bools, [true]);

        rig.repeat(false, 1, 3000);
        assert!(!rig.node.is_on());
        assert_eq!(rig.page_bools, [true, false]);
    }
}

#[test]
fn a_new_page_learns_of_a_plain_stop_and_only_clear_ends_it() {
    let mut rig = Rig::new();
    rig.repeat(true, 1, 100);
    rig.page = PageStop::new(PAGE.into(), 5000);
    rig.wait(1000);
    rig.press_stop();
    rig.wait(5000);
    rig.press_release().unwrap();
    rig.wait(5000);
    assert!(rig.node.is_on());

    rig.clear(PLAIN_SOURCE);
    rig.wait(500);
    assert!(!rig.node.is_on() && rig.shown().is_empty());
}

#[test]
fn a_late_release_or_clear_undoes_no_newer_stop() {
    let mut rig = Rig::new();
    rig.press_stop();
    let seen = rig.page.stop_number();
    rig.press_stop();
    assert!(rig.page.release(rig.now, seen).is_err());

    rig.send(numbered("door", 2, true));
    assert!(rig.page.clear(rig.now, "door", 1.0).is_err());
    assert!(rig.press_release().unwrap().contains("door"));
    rig.wait(1000);
    assert_eq!(rig.held(), ["door"]);

    rig.clear("door");
    rig.wait(10);
    assert!(!rig.node.is_on());
    rig.send(numbered("door", 3, true));
    assert!(rig.node.is_on());
}

#[test]
fn the_page_outnumbers_an_old_release_and_obeys_a_clear_in_its_name() {
    let mut rig = Rig::new();
    rig.node.handle_input(rig.now, StopInput::Numbered(numbered(PAGE, 9000, false)));
    rig.node.poll_message();
    rig.press_stop();
    rig.wait(1000);
    assert_eq!(rig.held(), [PAGE]);

    rig.send(numbered(PAGE, 9002, false));
    rig.wait(1000);
    assert!(!rig.node.is_on());
}
