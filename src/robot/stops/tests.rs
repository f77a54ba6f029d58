use itertools::Itertools;

use super::StopTopic::{Named, Plain};
use super::Subscription::{BestEffort, Latched, Reliable};
use super::page::Refusal;
use super::*;

const VOLATILE: Publishers = Publishers { best_effort: 0, volatile: 1, latching: 0 };
const LATCHING: Publishers = Publishers { best_effort: 0, volatile: 0, latching: 1 };
const PAGE: &str = "page_node";

fn stop(source: &str, number: u64) -> Stop {
    Stop { source: source.into(), number, stopped: true }
}

fn release(source: &str, number: u64) -> Stop {
    Stop { stopped: false, ..stop(source, number) }
}

fn plain(stopped: bool) -> Stop {
    Stop { stopped, ..stop(PLAIN_SOURCE, 0) }
}

/// Nodes whose reports reach each other at once. Each has a file of its own.
struct Rig {
    now: Duration,
    tables: Vec<StopTable>,
    files: Vec<StopNumbers>,
    reports_sent: usize,
    publishers: Publishers,
}

impl Rig {
    fn new(nodes: usize) -> Self {
        Self {
            now: START_UP_TIME,
            tables: (0..nodes).map(|_| StopTable::default()).collect(),
            files: vec![StopNumbers::new(); nodes],
            reports_sent: 0,
            publishers: VOLATILE,
        }
    }

    fn deliver(&mut self, node: usize, topic: StopTopic, subscription: Subscription, stop: &Stop) {
        let delivery = Delivery { topic, subscription, publishers: self.publishers };
        self.tables[node].handle_input(self.now, StopInput::Heard(stop.clone(), delivery));
    }

    fn send_to(&mut self, node: usize, topic: StopTopic, stop: &Stop) {
        [BestEffort, Reliable].into_iter().for_each(|way| self.deliver(node, topic, way, stop));
    }

    /// Sends a message to every node, and waits.
    fn send(&mut self, topic: StopTopic, stop: &Stop, millis: u64) {
        (0..self.tables.len()).for_each(|node| self.send_to(node, topic, stop));
        self.wait(millis);
    }

    fn repeat_plain(&mut self, stopped: bool, times: usize, period: u64) {
        (0..times).for_each(|_| self.send(Plain, &plain(stopped), period));
    }

    fn wait(&mut self, millis: u64) {
        for (_, node) in (0..millis / 10).cartesian_product(0..self.tables.len()) {
            self.now += Duration::from_millis(if node == 0 { 10 } else { 0 });
            self.tables[node].handle_input(self.now, StopInput::Tick);
            while let Some(output) = self.tables[node].poll_output() {
                match output {
                    StopOutput::Save(stops) => self.files[node] = stops,
                    StopOutput::Report(stops) => {
                        self.reports_sent += 1;
                        let report = StopInput::Report { node_id: node as u64, stops };
                        for other in (0..self.tables.len()).filter(|&other| other != node) {
                            self.tables[other].handle_input(self.now, report.clone());
                        }
                    }
                }
            }
        }
    }

    /// The sources that hold a stop, on which all nodes must agree.
    #[track_caller]
    fn held(&self) -> Vec<&str> {
        let held = self.tables.iter().map(|it| it.held().keys().map(String::as_str).collect_vec());
        held.dedup().exactly_one().unwrap()
    }
}

/// Every order in which the three subscriptions can each bring `count` messages.
fn interleavings(count: usize) -> impl Iterator<Item = Vec<(Subscription, usize)>> {
    let choices = (0..3 * count).map(|_| [BestEffort, Reliable, Latched]).multi_cartesian_product();
    choices.filter_map(move |order| {
        let position = |at: usize| order[..at].iter().filter(|&&it| it == order[at]).count();
        let numbered = (0..order.len()).map(|at| (order[at], position(at))).collect_vec();
        numbered.iter().all(|&(_, position)| position < count).then_some(numbered)
    })
}

#[test]
fn a_release_that_is_late_by_any_subscription_undoes_no_newer_stop() {
    let messages = [plain(true), plain(false), plain(true)];
    for order in interleavings(messages.len()) {
        let mut rig = Rig { publishers: LATCHING, ..Rig::new(1) };
        let mut has_newest_stop = false;
        for &(subscription, position) in &order {
            rig.deliver(0, Plain, subscription, &messages[position]);
            rig.wait(400);
            has_newest_stop |= position == 2;
            assert!(!has_newest_stop || rig.held() == [PLAIN_SOURCE], "{order:?}");
        }
    }
}

#[test]
fn a_release_after_a_stop_works_in_every_order() {
    for (topic, source, numbers) in
        [(Plain, PLAIN_SOURCE, [0, 0]), (Named, "door", [0, 0]), (Named, "door", [1, 2])]
    {
        let messages = [stop(source, numbers[0]), release(source, numbers[1])];
        for order in interleavings(2) {
            let mut rig = Rig { publishers: LATCHING, ..Rig::new(1) };
            order.iter().for_each(|&(way, at)| rig.deliver(0, topic, way, &messages[at]));
            assert_eq!(rig.held(), [source]);
            rig.wait(400);
            assert!(rig.held().is_empty(), "{order:?}");
        }
    }
}

#[test]
fn the_same_two_lines_stop_and_release_the_hundredth_time() {
    for [first, second] in [[0, 0], [1, 2], [u64::MAX, 0]] {
        let mut rig = Rig::new(3);
        for _ in 0..100 {
            rig.send(Named, &stop("door", first), 500);
            assert_eq!(rig.held(), ["door"]);
            rig.send(Named, &release("door", second), 500);
            assert!(rig.held().is_empty() && rig.files.iter().all(StopNumbers::is_empty));
        }
    }
}

#[test]
fn a_release_ends_only_its_own_source_and_no_stop_with_its_number_or_a_higher_one() {
    let mut rig = Rig::new(2);
    rig.send(Named, &stop("door", 7), 10);
    rig.send(Named, &stop("door", 3), 10);
    rig.send(Plain, &plain(false), 10);
    for stale in [release("door", 6), release("door", 7), release("desk", 8)] {
        rig.send(Named, &stale, 500);
    }
    assert_eq!(rig.held(), ["door"]);

    // The number orders it, so it need not come by every subscription.
    (0..2).for_each(|node| rig.deliver(node, Named, Reliable, &release("door", 8)));
    rig.wait(500);
    assert!(rig.held().is_empty());
}

#[test]
fn a_publisher_of_any_kind_releases_a_stop_that_came_by_every_subscription() {
    for (publishers, ways) in [
        (Publishers { best_effort: 1, ..LATCHING }, &[BestEffort][..]),
        (Publishers { volatile: 1, ..LATCHING }, &[BestEffort, Reliable]),
        (Publishers { latching: 2, ..LATCHING }, &[BestEffort, Reliable, Latched]),
    ] {
        let mut rig = Rig { publishers, ..Rig::new(1) };
        for way in [BestEffort, Reliable, Latched] {
            rig.deliver(0, Plain, way, &plain(true));
        }
        ways.iter().for_each(|&way| rig.deliver(0, Plain, way, &plain(false)));
        rig.wait(400);
        assert!(rig.held().is_empty(), "{publishers:?}");
    }
}

#[test]
fn an_old_latched_false_undoes_neither_a_saved_stop_nor_another_publishers() {
    let mut rig = Rig { publishers: Publishers { latching: 2, ..LATCHING }, ..Rig::new(2) };
    rig.deliver(0, Plain, Latched, &plain(true));
    rig.tables[1].handle_input(rig.now, StopInput::Restore([(PLAIN_SOURCE.into(), 0)].into()));
    rig.deliver(0, Plain, Latched, &plain(false));
    rig.publishers = LATCHING;
    rig.deliver(1, Plain, Latched, &plain(false));
    rig.wait(1000);
    assert!(rig.tables.iter().all(|table| table.held()[PLAIN_SOURCE].is_first_hand()));
}

#[test]
fn one_node_that_missed_a_release_holds_all_until_it_is_sent_again() {
    let mut rig = Rig::new(3);
    rig.send(Named, &stop("door", 0), 500);
    (0..2).for_each(|node| rig.send_to(node, Named, &release("door", 0)));
    rig.wait(10_000);
    assert_eq!(rig.held(), ["door"]);

    rig.send_to(2, Named, &release("door", 0));
    rig.wait(500);
    assert!(rig.held().is_empty());
}

#[test]
fn a_stop_outlasts_the_only_node_that_heard_it() {
    let mut rig = Rig::new(3);
    rig.send_to(2, Named, &stop("door", 4));
    rig.wait(100);
    rig.tables.pop();
    rig.wait(10_000);
    assert_eq!((rig.held(), rig.files[0]["door"]), (vec!["door"], 4));

    rig.send(Named, &release("door", 0), 500);
    assert!(rig.held().is_empty());
}

#[test]
fn a_flood_of_sources_leaves_at_most_the_stop_for_overflow_and_few_reports() {
    let mut rig = Rig::new(3);
    for source in (0..300).map(|number| format!("button_{number}")) {
        rig.send(Named, &stop(&source, 1), 10);
        rig.send(Named, &release(&source, 2), 0);
    }
    rig.wait(1000);
    assert!(rig.held().iter().all(|&source| source == UNLISTED_SOURCE), "{:?}", rig.held());
    assert!(rig.reports_sent <= 3 * 40);
}

#[test]
fn a_stop_with_a_bad_name_or_no_room_is_held_as_unlisted() {
    let mut rig = Rig::new(2);
    for name in ["", "a\nb", &"x".repeat(MAX_NAME_BYTES + 1)] {
        rig.send(Named, &stop(name, 1), 10);
        rig.send(Named, &release(name, 2), 500);
        assert_eq!(rig.held(), [UNLISTED_SOURCE]);
        rig.send(Named, &release(UNLISTED_SOURCE, 0), 500);
        assert!(rig.held().is_empty());
    }
    (0..=MAX_SOURCES).for_each(|name| rig.send(Named, &stop(&name.to_string(), 0), 10));
    (0..MAX_SOURCES).for_each(|name| rig.send(Named, &release(&name.to_string(), 0), 10));
    rig.wait(500);
    assert_eq!(rig.held(), [UNLISTED_SOURCE]);
}

#[test]
fn a_button_that_repeats_false_releases_its_own_stop_and_nobody_elses() {
    for period in [50, 200, 1000] {
        let mut rig = Rig::new(2);
        rig.repeat_plain(false, 10, period);
        rig.repeat_plain(true, 2, period);
        rig.repeat_plain(false, 10, period);
        assert!(rig.held().is_empty());

        rig.send(Plain, &plain(true), 0);
        rig.repeat_plain(false, 50, period);
        assert_eq!(rig.held(), [PLAIN_SOURCE]);

        rig.send(Named, &release(PLAIN_SOURCE, 0), 0);
        rig.repeat_plain(false, 10, period);
        assert!(rig.held().is_empty());
    }
}

#[test]
fn a_repeat_that_is_lost_just_as_the_stop_comes_releases_nothing() {
    let mut rig = Rig::new(1);
    rig.repeat_plain(false, 10, 100);
    rig.send(Plain, &plain(true), 100);
    // The reliable subscription waits for the lost repeat, and then gets the whole backlog.
    for _ in 0..20 {
        rig.deliver(0, Plain, BestEffort, &plain(false));
        rig.wait(100);
    }
    (0..21).for_each(|_| rig.deliver(0, Plain, Reliable, &plain(false)));
    rig.repeat_plain(false, 20, 100);
    assert_eq!(rig.held(), [PLAIN_SOURCE]);
}

#[test]
fn a_new_node_takes_a_false_that_keeps_coming_for_an_idle_button() {
    let mut rig = Rig { now: Duration::ZERO, ..Rig::new(1) };
    rig.tables[0].handle_input(rig.now, StopInput::Restore([(PLAIN_SOURCE.into(), 0)].into()));
    rig.repeat_plain(false, 50, 200);
    assert_eq!(rig.held(), [PLAIN_SOURCE]);

    rig.wait(3000);
    rig.repeat_plain(false, 1, 400);
    assert!(rig.held().is_empty());
}

#[test]
fn the_pages_release_undoes_only_the_stop_that_the_person_saw() {
    let (mut rig, mut page) = (Rig::new(2), PageStop::new(PAGE.into()));
    let mut press = |rig: &mut Rig| {
        let stop = page.stop(rig.now, &mut rig.tables[0]);
        rig.send(Named, &stop, 200);
        rig.tables[0].held()[PAGE].serial
    };
    let [first, second] = [press(&mut rig), press(&mut rig)];
    assert_eq!(page.release(&rig.tables[0], PAGE, first), Err(Refusal::StoppedAgain));

    let release = page.release(&rig.tables[0], PAGE, second).unwrap();
    rig.send(Named, &release, 500);
    assert!(rig.held().is_empty());

    let stop = page.stop(rig.now, &mut rig.tables[0]);
    rig.send(Named, &stop, 10);
    rig.send(Named, &release, 500);
    assert_eq!(rig.held(), [PAGE]);
}

#[test]
fn a_clear_that_is_sent_again_after_an_outage_undoes_no_newer_press_of_a_button() {
    let mut rig = Rig::new(1);
    rig.send(Plain, &plain(true), 100);
    let serial = rig.tables[0].held()[PLAIN_SOURCE].serial;
    let clear = PageStop::new(PAGE.into()).release(&rig.tables[0], PLAIN_SOURCE, serial).unwrap();
    rig.send(Plain, &plain(false), 3000);
    rig.send(Plain, &plain(true), 100);

    rig.deliver(0, Named, Reliable, &clear);

    rig.wait(1000);
    assert_eq!(rig.held(), [PLAIN_SOURCE]);
}

#[test]
fn a_restarted_page_shows_and_releases_its_earlier_stop() {
    let mut rig = Rig::new(2);
    rig.send(Named, &stop(PAGE, 1 << 60), 200);
    rig.tables[0] = StopTable::default();
    rig.wait(REPORT_PERIOD.as_millis() as u64 + 100);
    assert_eq!(rig.held(), [PAGE]);

    let serial = rig.tables[0].held()[PAGE].serial;
    let release = PageStop::new(PAGE.into()).release(&rig.tables[0], PAGE, serial).unwrap();
    rig.send(Named, &release, 4000);
    assert!(rig.held().is_empty());
}
