//! The holds, stops and failures of a recording. Nodes repeat what they say, so only changes count.

use std::collections::HashMap;

use serde::Serialize;
use womper_core::protocol::reasons::{GAME_ENDED, is_abort};
use womper_core::protocol::{ActivityState, Level, Message, State};

use super::message::Recorded;

/// Bounds the memory. Things that are said by more sources than this may be listed twice.
const MOST_SUBJECTS: usize = 4096;
const DIAGNOSTIC_ERROR: u8 = 2;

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

/// The latest text of each kind, source and subject. A subject tells apart the things that one
/// source speaks of, such as its findings.
#[derive(Default)]
pub(super) struct EventFilter(HashMap<(Kind, String, u64), String>);

impl EventFilter {
    pub(super) fn news(&mut self, topic: &str, recorded: &Recorded) -> Vec<Event> {
        if self.0.len() >= MOST_SUBJECTS {
            self.0.clear();
        }
        let mut news = Vec::new();
        let mut says = |kind, source: &str, subject, text: &str, is_on: bool| {
            news.extend(self.event(kind, source, subject, if is_on { text } else { "" }));
        };
        match recorded {
            // An idle robot's hold delays nothing, and a stop is listed by its source.
            Recorded::Game(Message::RobotState(state), _) => {
                says(Kind::Hold, &state.robot, 0, &state.hold, state.step != 0 && !state.stopped)
            }
            Recorded::Game(Message::Result(result), _) if !result.ok && !result.running => {
                let text = format!("step {} failed: {}", result.step, result.reason);
                let episode = result.episode.into();
                says(Kind::Failure, &result.robot, episode, &text, !is_on_purpose(&text))
            }
            Recorded::Game(Message::Verdict(verdict), _) if verdict.state.is_final() => {
                let has_failed = verdict.state == State::Fault && !is_on_purpose(&verdict.reason);
                let kind = if has_failed { Kind::Failure } else { Kind::Ending };
                says(kind, topic, 0, &verdict.to_string(), true)
            }
            Recorded::Game(Message::RobotHealth(health), _) => {
                for finding in health.findings.iter().filter(|it| it.level != Level::Note) {
                    says(Kind::Finding, &health.robot, finding.code.into(), &finding.text, true);
                }
            }
            Recorded::Game(Message::Stop(it), _) => {
                says(Kind::Stop, &it.source, 0, "stop", it.stopped)
            }
            Recorded::Game(Message::Activity(activity), _) => {
                says(Kind::Pause, topic, 0, "paused", activity.state == ActivityState::Paused)
            }
            Recorded::EmergencyStop(is_on) => says(Kind::Stop, topic, 0, "stop", *is_on),
            Recorded::Log { is_warning: true, node, text } => says(Kind::Log, node, 0, text, true),
            Recorded::Diagnostics(diagnoses) => {
                for it in diagnoses {
                    says(Kind::Log, &it.node, 1, &it.text, it.level == DIAGNOSTIC_ERROR);
                }
            }
            _ => {}
        }
        news
    }

    /// An empty `text` says that a hold, a stop or a pause is off.
    fn event(&mut self, kind: Kind, source: &str, subject: u64, text: &str) -> Option<Event> {
        let before = self.0.insert((kind, source.into(), subject), text.into()).unwrap_or_default();
        let text = match (kind, text) {
            _ if before == text => return None,
            // A finding's numbers change from one report to the next.
            (Kind::Finding, _) if !before.is_empty() => return None,
            (Kind::Hold, "") => "no longer holding",
            (Kind::Stop, "") => "released",
            (Kind::Pause, "") => "no longer paused",
            (_, "") => return None,
            _ => text,
        };
        let is_problem = matches!(kind, Kind::Failure | Kind::Finding);
        Some(Event { kind, source: source.into(), text: text.into(), is_problem })
    }
}

fn is_on_purpose(reason: &str) -> bool {
    is_abort(reason) || reason.contains(GAME_ENDED)
}
