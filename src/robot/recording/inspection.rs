//! What `womper inspect` finds: each sensor's timing, the driver's checks, and the events.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use serde::Serialize;
use womper_core::protocol::{Code, Finding, Level, Message};

use super::events::{Event, EventFilter};
use super::message::{Content, Recorded};
use super::robots::{MOST_ROBOTS, Robots};
use crate::sensors::Stream;

/// Later events are counted, but not listed.
const MOST_EVENTS: usize = 10_000;
/// A sensor whose last message is this long before the recording's end has stopped.
const EARLY_END: Duration = Duration::from_secs(5);

/// All times are in seconds, and count from the recording's first message.
#[derive(Debug, Default, Serialize)]
pub struct Report {
    pub problems: usize,
    /// The robots that have odometry or report their state.
    pub robots: usize,
    /// Those with enough odometry to check.
    pub robots_checked: usize,
    /// Some of the run could not be checked.
    pub partial: bool,
    pub seconds: f64,
    pub sensors: Vec<SensorTiming>,
    pub findings: Vec<Timed<RobotFinding>>,
    pub events: Vec<Timed<Event>>,
    pub events_left_out: usize,
}

#[derive(Debug, Serialize)]
pub struct Timed<T> {
    pub time: f64,
    #[serde(flatten)]
    pub what: T,
}

#[derive(Debug, Serialize)]
pub struct SensorTiming {
    pub topic: String,
    pub messages: u64,
    pub rate: Option<f64>,
    pub gaps: u64,
    pub longest_silence: f64,
    /// The mean time from a stamp to the recorder. `None` in a simulation.
    pub delay: Option<f64>,
}

#[derive(Debug, Serialize)]
pub struct RobotFinding {
    /// The sensor's topic, or that of the robot's odometry.
    pub topic: String,
    #[serde(flatten)]
    pub finding: Finding,
}

#[derive(Default)]
pub struct Inspection {
    robots: Robots,
    /// By topic, with the recorder's time of the latest message.
    streams: BTreeMap<String, (Content, Stream, Duration)>,
    /// The names in `robot_state`.
    robot_names: BTreeSet<String>,
    events: EventFilter,
    start: Option<Duration>,
    report: Report,
}

impl Inspection {
    pub fn new(robots: Robots) -> Self {
        Self { robots, ..Self::default() }
    }

    /// `time` is when the recorder got the message.
    pub fn take(&mut self, (topic, content): (&str, Content), time: Duration, recorded: &Recorded) {
        let seconds = time.saturating_sub(*self.start.get_or_insert(time)).as_secs_f64();
        self.report.seconds = self.report.seconds.max(seconds);
        if content.is_sensor() {
            let stamp = recorded.stamp();
            let unheard = (content, Stream::default(), time);
            let (_, stream, last) = self.streams.entry(topic.into()).or_insert(unheard);
            *last = time;
            let gap = stream.observe(if self.robots.is_simulated { stamp } else { time }, stamp);
            if let Some((gap, code)) = gap.map(|gap| gap.as_secs_f64()).zip(missing_code(content)) {
                let text = format!("it is silent for {gap:.1} s, which makes a driver hold");
                self.report.add_finding(seconds, topic, code.finding(Level::Warning, text));
            }
        }
        if let Recorded::Game(Message::RobotState(state), _) = recorded
            && self.robot_names.len() <= MOST_ROBOTS
        {
            self.robot_names.insert(state.robot.clone());
        }
        for index in self.robots.take(topic, time, recorded).to_vec() {
            let robot = &mut self.robots.all[index];
            for finding in robot.observer.findings() {
                self.report.add_finding(seconds, &robot.odometry_topic, finding);
            }
        }
        for event in self.events.news(topic, recorded) {
            self.report.problems += usize::from(event.is_problem);
            if self.report.events.len() < MOST_EVENTS {
                self.report.events.push(Timed { time: seconds, what: event });
            } else {
                self.report.events_left_out += 1;
            }
        }
    }

    pub fn finish(mut self) -> Report {
        let start = self.start.unwrap_or_default();
        let end = self.streams.values().map(|(.., last)| *last).max().unwrap_or_default();
        let odometry = self.streams.values().filter(|(content, ..)| *content == Content::Odometry);
        self.report.robots = odometry.clone().count().max(self.robot_names.len());
        let timed = odometry.filter(|(_, stream, _)| stream.total.messages > 0);
        self.report.robots_checked = timed.count().min(self.robots.all.len());
        self.report.partial = self.report.robots_checked < self.report.robots;
        for (topic, (content, stream, last)) in self.streams {
            if let Some(code) = missing_code(content).filter(|_| last + EARLY_END < end) {
                let finding = code.finding(Level::Error, "it stops, while other sensors go on");
                self.report.add_finding(last.saturating_sub(start).as_secs_f64(), &topic, finding);
            }
            self.report.sensors.push(SensorTiming {
                topic,
                messages: stream.total.messages + 1,
                rate: stream.total.rate(),
                gaps: stream.gaps,
                longest_silence: stream.longest_silence.as_secs_f64(),
                delay: stream.total.delay().filter(|_| !self.robots.is_simulated),
            });
        }
        self.report.findings.sort_by(|a, b| a.time.total_cmp(&b.time));
        self.report
    }
}

impl Report {
    /// Each code is listed once for each topic. A note keeps its latest text, which is best learnt.
    fn add_finding(&mut self, time: f64, topic: &str, finding: Finding) {
        let mut known =
            self.findings.iter_mut().map(|it| &mut it.what).filter(|it| it.topic == topic);
        match known.find(|it| it.finding.code == finding.code && it.finding.level == finding.level)
        {
            Some(known) if finding.level == Level::Note => known.finding = finding,
            Some(_) => {}
            None => {
                self.problems += usize::from(finding.level != Level::Note);
                self.findings
                    .push(Timed { time, what: RobotFinding { topic: topic.into(), finding } });
            }
        }
    }
}

/// `None` for a sensor that may well be silent, as poses are while a robot is hidden.
fn missing_code(content: Content) -> Option<Code> {
    match content {
        Content::Odometry => Some(Code::OdometryMissing),
        Content::Imu => Some(Code::ImuMissing),
        Content::Scan => Some(Code::ScanMissing),
        _ => None,
    }
}
