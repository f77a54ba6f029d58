//! Pause, resume, step and abort: when each is refused, and what it does to `control`. The game
//! manager and the agent both grant them by these rules, and each says only what is under way.

use std::time::Duration;

use crate::protocol::SharedControl;
use crate::protocol::reasons::NO_GAME;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ControlRequest {
    Pause,
    Resume,
    Step,
    Abort,
}

/// The commands of `episode` up to `last_step`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct StepLimit {
    pub episode: u32,
    pub last_step: u32,
}

/// What the node that is asked knows.
pub struct UnderWay {
    /// How long the node has been listening for the other nodes' `control`.
    pub uptime: Duration,
    /// What a step would allow, if a game or a set-up can go on.
    pub next_step: Option<StepLimit>,
    /// The games and set-ups that an abort would end.
    pub episodes: Vec<u32>,
}

impl ControlRequest {
    /// Whether there is anything for the request to act on.
    pub fn applies(self, under_way: &UnderWay) -> bool {
        match self {
            Self::Pause | Self::Resume => true,
            Self::Step => under_way.next_step.is_some(),
            Self::Abort => !under_way.episodes.is_empty(),
        }
    }

    /// Changes `control` unless the request is refused. Either way the text is for the person.
    pub fn grant(
        self,
        control: &mut SharedControl,
        under_way: &UnderWay,
    ) -> Result<String, String> {
        match self {
            Self::Pause => {
                control.pause();
                Ok("paused".into())
            }
            Self::Resume => {
                control.check_informed(under_way.uptime)?;
                control.resume();
                Ok("resumed".into())
            }
            Self::Step => {
                let StepLimit { episode, last_step } = under_way.next_step.ok_or(NO_GAME)?;
                control.check_informed(under_way.uptime)?;
                control.pause_after(episode, last_step);
                Ok(format!("pausing after step {last_step}"))
            }
            Self::Abort if !self.applies(under_way) => Err(NO_GAME.into()),
            Self::Abort => {
                under_way.episodes.iter().for_each(|&episode| control.end(episode));
                // The pause was for the game that has ended, and must not hold up the next.
                control.resume();
                Ok("aborted".into())
            }
        }
    }
}
