//! The sources of a day's emergency stops: the page, a numbered button, and a plain one.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::fault_tests::graph::Graph;
use crate::protocol::{Message, Stop};
use crate::robot::driving::{PageStop, PageStopInput, PageStopOutput};

/// DDS sends a lost message again about this often.
const RESEND_PERIOD_MILLIS: u32 = 500;
const IDLE_BUTTON_PERIOD_MILLIS: u32 = 200;

#[derive(Clone, Copy, Debug)]
pub(super) enum Source {
    Page,
    NumberedButton,
}

pub(super) struct Stops {
    page: PageStop,
    /// Each source's latest message on `stop`.
    latest: BTreeMap<String, Stop>,
    /// A button that nobody presses keeps publishing `false` on `emergency_stop`.
    has_idle_button: bool,
}

impl Stops {
    pub fn new(has_idle_button: bool) -> Self {
        Self { page: PageStop::new("page".into(), 1), latest: BTreeMap::new(), has_idle_button }
    }

    /// The stops that people have pressed, and not released.
    pub fn held(&self) -> impl Iterator<Item = &Stop> {
        self.latest.values().filter(|stop| stop.stopped)
    }

    pub fn set(&mut self, source: Source, stopped: bool, graph: &mut Graph) {
        match source {
            Source::Page if stopped => self.page.stop(graph.now),
            // It is refused if only others hold a stop.
            Source::Page => _ = self.page.release(graph.now, self.page.stop_number()),
            Source::NumberedButton => {
                self.send(
                    Stop { source: "button".into(), number: graph.wall_time(), stopped },
                    graph,
                );
            }
        }
    }

    /// Presses Clear on each stop that the page lists.
    pub fn clear_all(&mut self, now: Duration) {
        for holder in self.page.holders() {
            self.page.clear(now, &holder.source, holder.number as f64).ok();
        }
    }

    pub fn hear(&mut self, now: Duration, stop: Stop) {
        self.page.handle_input(now, PageStopInput::Numbered(stop));
    }

    pub fn step(&mut self, graph: &mut Graph) {
        let millis = graph.now.subsec_millis();
        if self.has_idle_button && millis.is_multiple_of(IDLE_BUTTON_PERIOD_MILLIS) {
            self.send_plain(false, graph);
        }
        self.page.handle_input(graph.now, PageStopInput::Tick);
        while let Some(output) = self.page.poll_output() {
            match output {
                PageStopOutput::Plain(on) => self.send_plain(on, graph),
                PageStopOutput::Numbered(stop) => self.send(stop, graph),
            }
        }
        if millis.is_multiple_of(RESEND_PERIOD_MILLIS) {
            self.latest
                .values()
                .for_each(|stop| graph.send_to_robots(&Message::Stop(stop.clone())));
        }
    }

    fn send(&mut self, stop: Stop, graph: &mut Graph) {
        graph.send_to_robots(&Message::Stop(stop.clone()));
        self.hear(graph.now, stop.clone());
        self.latest.insert(stop.source.clone(), stop);
    }

    fn send_plain(&mut self, on: bool, graph: &mut Graph) {
        graph.send_plain_stop(on);
        self.page.handle_input(graph.now, PageStopInput::Plain(on));
    }
}
