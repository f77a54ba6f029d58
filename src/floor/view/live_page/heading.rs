//! The words that head the page: the phase of the game, its step, or its outcome.

use womper_core::protocol::reasons::is_abort;
use womper_core::protocol::{FloorState, Phase, State, Verdict, printable};

use crate::view::frame::Frame;

pub(super) struct Heading {
    pub headline: String,
    pub reason: String,
    pub ending: Option<State>,
}

impl Heading {
    /// All are of the current game. The manager outranks a referee, and a referee the agent.
    pub fn new(
        floor: Option<&FloorState>,
        verdict: Option<&Verdict>,
        frame: Option<&Frame>,
        win_remark: &str,
    ) -> Self {
        let ended_as = |state, frame: &Frame| {
            let remark = if state == State::Won { win_remark } else { "" };
            Self::ended(state, &format!("{}{remark}", frame.reason()))
        };
        if let Some((state, reason)) = outcome(floor, verdict) {
            // The agent's words for the same ending say more, such as what killed the robot.
            let agreeing = frame.filter(|it| state != State::Fault && it.ending() == Some(state));
            return agreeing.map_or_else(|| Self::ended(state, reason), |it| ended_as(state, it));
        }
        let is_setting_up = match floor {
            Some(floor) => matches!(floor.phase, Phase::Checking | Phase::Placing),
            None => frame.is_none() && verdict.is_some_and(|it| it.state == State::Idle),
        };
        let waiting_for =
            floor.map(|it| it.reason.as_str()).or(verdict.map(|it| &*it.reason)).unwrap_or("");
        match frame {
            // The drive home ends with no outcome.
            _ if floor.is_some_and(|it| it.phase == Phase::Over) => {
                Self::open("ready", waiting_for)
            }
            _ if is_setting_up => Self::open("setting up", waiting_for),
            None => Self::open("waiting for the first step", waiting_for),
            Some(frame) => match frame.ending() {
                Some(State::Won) if floor.is_some() => Self::open("checking the win", waiting_for),
                Some(state) => ended_as(state, frame),
                None => Self::open(&frame.headline(), frame.reason()),
            },
        }
    }

    fn open(headline: &str, reason: &str) -> Self {
        Self { headline: headline.into(), reason: printable(reason), ending: None }
    }

    fn ended(state: State, reason: &str) -> Self {
        Self { ending: Some(state), ..Self::open(&outcome_in_words(state, reason), reason) }
    }
}

/// How the game ended and why, once its manager or its referee has said so.
pub(super) fn outcome<'a>(
    floor: Option<&'a FloorState>,
    verdict: Option<&'a Verdict>,
) -> Option<(State, &'a str)> {
    let said = match floor {
        Some(floor) => (floor.phase == Phase::Over).then_some((floor.outcome, &*floor.reason)),
        None => verdict.map(|verdict| (verdict.state, &*verdict.reason)),
    };
    said.filter(|(state, _)| state.is_final())
}

pub(super) fn outcome_in_words(state: State, reason: &str) -> String {
    if state == State::Fault && is_abort(reason) {
        "aborted".into()
    } else {
        state.to_string().replace('_', " ")
    }
}
