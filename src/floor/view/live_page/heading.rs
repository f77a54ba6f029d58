//! The page's words for an expert: the phase of the game, its step, or its outcome.

use womper_core::protocol::reasons::is_abort;
use womper_core::protocol::{Phase, State, printable};

use super::current_game::CurrentGame;
use super::robots::Motion;
use crate::view::frame::Frame;

pub(super) struct Heading {
    pub headline: String,
    pub reason: String,
    pub ending: Option<State>,
}

impl Heading {
    /// The manager's word outranks the agent's.
    pub fn new(game: CurrentGame, motion: Motion, win_remark: &str) -> Self {
        let ended_as = |state, frame: &Frame| {
            let remark = if state == State::Won { win_remark } else { "" };
            Self::ended(state, &format!("{}{remark}", frame.reason()))
        };
        if let Some((state, reason)) = game.outcome() {
            // The agent's words for the same ending say more, such as what killed the robot.
            let agreeing =
                game.frame.filter(|it| state != State::Fault && it.ending() == Some(state));
            return agreeing.map_or_else(|| Self::ended(state, reason), |it| ended_as(state, it));
        }
        let waiting_for = game.floor.map_or("", |floor| &floor.reason);
        let mut robots = game.floor.iter().flat_map(|floor| &floor.robots);
        match (game.phase(), game.frame) {
            _ if game.episode.is_none() => Self::open("No game yet", ""),
            // The drive home has ended. Its reason, that all are home, holds only while all are well.
            (Some(Phase::Over), _) if robots.any(|it| !it.problem.is_empty()) => {
                Self::open("ready", "")
            }
            (Some(Phase::Over), _) => Self::open("ready", waiting_for),
            // The manager names the drive that is due, even while it is held up.
            (Some(Phase::Placing), _) if motion < Motion::Driving => Self::open("setting up", ""),
            _ if game.is_setting_up() => Self::open("setting up", waiting_for),
            (_, None) => Self::open("waiting for the first step", waiting_for),
            (phase, Some(frame)) => match frame.ending() {
                Some(State::Won) if phase.is_some() => Self::open("checking the win", waiting_for),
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

pub(super) fn outcome_in_words(state: State, reason: &str) -> String {
    if state == State::Fault && is_abort(reason) {
        "aborted".into()
    } else {
        state.to_string().replace('_', " ")
    }
}
