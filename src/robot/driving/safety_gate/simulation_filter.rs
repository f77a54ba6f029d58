//! Keeps a real robot out of games that are simulated, or have no robot.

use std::time::Duration;

use womper_core::protocol::{
    Board, Code, Finding, GameSetup, Itinerary, Level, Message, is_simulated,
};

use crate::driving::context::Context;

/// How long a simulated game is mentioned after its latest command.
const NOTICE_TIME: Duration = Duration::from_secs(5);

#[derive(Debug, Default)]
pub(in crate::driving) struct SimulationFilter {
    command_heard_at: Option<Duration>,
}

impl SimulationFilter {
    pub fn refuses(&mut self, message: &Message, cx: &Context) -> bool {
        let is_refused = |episode: u32| is_simulated(episode) && !cx.settings.simulated;
        match message {
            Message::Command(it) | Message::SetupCommand(it) if is_refused(it.episode) => {
                self.command_heard_at = Some(cx.now);
                true
            }
            Message::Board(Board { episode, .. })
            | Message::GameSetup(GameSetup { episode, .. })
            | Message::Itinerary(Itinerary { episode, .. }) => is_refused(*episode),
            _ => false,
        }
    }

    pub fn finding(&self, now: Duration) -> Option<Finding> {
        let text = "a game that is simulated, or has no robot, is on these topics, and a real robot \
                    does not obey it; give that game a `namespace`, or if this robot is simulated \
                    too, set `simulated` to true";
        let is_recent = self.command_heard_at.is_some_and(|at| now < at + NOTICE_TIME);
        is_recent.then(|| Code::SimulatedGame.finding(Level::Warning, text))
    }
}
