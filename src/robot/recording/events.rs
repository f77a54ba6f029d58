//! The holds, stops and failures of a recording. Nodes repeat what they say, so only changes count.

use std::collections::HashMap;

use serde::Serialize;
use womper_core::protocol::reasons::{GAME_ENDED, is_abort};
use womper_core::protocol::{ActivityState, Level, Message, State};

use super::message::Recorded;

/// Bounds the memory. Things that are said by more sources than this may be listed twice.
const MOST_SUBJECTS: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Hold,
    Stop,
    Pause,
    Failure,
    Ending,
    /// What a driver reported of its sensors.
    Finding,
    Log,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Event {
    pub kind: Kind,
    pub source: String,
    pub text: String,
    pub is_problem: bool,
}

/// What one message says of one subject.
struct Statement<'a> {
    kind: Kind,
    source: &'a str,
    /// Tells apart the things that one source speaks of.
    subject: u64,
    /// Empty if a hold, a stop or a pause is off.
    text: String,
}

/// What was said last of each subject.
#[derive(Default)]
pub(super) struct EventFilter(HashMap<(Kind, String, u64), String>);

impl EventFilter {
    pub(super) fn news(&mut self, topic: &str, recorded: &Recorded) -> Vec<Event> {
        if self.0.len() >= MOST_SUBJECTS {
            self.0.clear();
        }
        statements(topic, recorded).into_iter().filter_map(|it| self.event(it)).collect()
    }

    fn event(&mut self, Statement { kind, source, subject, text }: Statement) -> Option<Event> {
        let before =
            self.0.insert((kind, source.into(), subject), text.clone()).unwrap_or_default();
        let (text, is_problem) = match kind {
            _ if before == text => return None,
            // A finding's numbers change from one report to the next.
            Kind::Finding if !before.is_empty() => return None,
            Kind::Hold if text.is_empty() => ("no longer holding".into(), false),
            Kind::Stop if text.is_empty() => ("released".into(), false),
            Kind::Pause if text.is_empty() => ("no longer paused".into(), false),
            _ if text.is_empty() => return None,
            _ => (text, matches!(kind, Kind::Failure | Kind::Finding)),
        };
        Some(Event { kind, source: source.into(), text, is_problem })
    }
}

fn statements<'a>(topic: &'a str, recorded: &'a Recorded) -> Vec<Statement<'a>> {
    let says = |kind, source, subject, text: &str, is_on: bool| {
        let text = if is_on { text.into() } else { String::new() };
        vec![Statement { kind, source, subject, text }]
    };
    match recorded {
        // An idle robot's hold delays nothing, and a stop is listed by its source.
        Recorded::Game(Message::RobotState(state)) => {
            says(Kind::Hold, &state.robot, 0, &state.hold, state.step != 0 && !state.stopped)
        }
        Recorded::Game(Message::Result(result)) if !result.ok && !result.running => {
            let text = format!("step {} failed: {}", result.step, result.reason);
            says(Kind::Failure, &result.robot, result.episode.into(), &text, !is_on_purpose(&text))
        }
        Recorded::Game(Message::Verdict(verdict)) if verdict.state.is_final() => {
            let has_failed = verdict.state == State::Fault && !is_on_purpose(&verdict.reason);
            let kind = if has_failed { Kind::Failure } else { Kind::Ending };
            says(kind, topic, 0, &verdict.to_string(), true)
        }
        Recorded::Game(Message::RobotHealth(health)) => {
            let findings = health.findings.iter().filter(|finding| finding.level != Level::Note);
            findings
                .flat_map(|it| says(Kind::Finding, &health.robot, it.code.into(), &it.text, true))
                .collect()
        }
        Recorded::Game(Message::Stop(stop)) => {
            says(Kind::Stop, &stop.source, 0, "stop", stop.stopped)
        }
        Recorded::Game(Message::Activity(activity)) => {
            says(Kind::Pause, topic, 0, "paused", activity.state == ActivityState::Paused)
        }
        Recorded::EmergencyStop(is_on) => says(Kind::Stop, topic, 0, "stop", *is_on),
        Recorded::Log { is_warning: true, node, text } => says(Kind::Log, node, 0, text, true),
        Recorded::Diagnostics(diagnoses) => diagnoses
            .iter()
            .flat_map(|it| says(Kind::Log, &it.node, 1, &it.text, it.is_error))
            .collect(),
        _ => Vec::new(),
    }
}

fn is_on_purpose(reason: &str) -> bool {
    is_abort(reason) || reason.contains(GAME_ENDED)
}
