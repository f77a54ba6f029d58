//! Plays one recorded game again from its inputs. The recorded commands only decide when to stop.

use womper_core::agent::{Agent, Input};
use womper_core::game_log::{Arrival, LoggedGame};
use womper_core::games::wumpus::{Conditions, Settings};
use womper_core::outside::OutsidePlayer;
use womper_core::protocol::{Board, Command, Message, Status, printable};

/// Whether the recording has this command, or none for its step.
pub(super) fn fits_recording(command: &Command, game: &LoggedGame) -> bool {
    let recorded = game.commands.get(&command.step);
    recorded.is_none_or(|recorded| recorded.iter().any(|(old, _)| old.same_order(command)))
}

pub(super) struct Rerun {
    pub settings: Settings,
    pub conditions: Conditions,
    /// The agent's inputs and outputs, under the recorded episode number.
    pub messages: Vec<Message>,
    /// From step 1, each with the position of the input that caused it.
    pub commands: Vec<(Command, Arrival)>,
    /// The status when the game ended or the inputs ran out.
    pub status: Status,
}

impl Rerun {
    /// Every input goes in with episode 0, so that no number of an earlier game is in the way.
    pub fn play(game: &LoggedGame, settings: Settings, agent: &mut Agent) -> Self {
        Self::play_while(game, settings, agent, |_| true)
    }

    /// Stops at the first difference, so that a program never gets percepts that make no sense.
    pub fn play_outside(
        game: &LoggedGame,
        outside_player: OutsidePlayer,
        conditions: Conditions,
    ) -> Self {
        let settings = Settings::default();
        // The agent numbers a game one above its id, and a program may seed itself with that number.
        let agent = &mut Agent::new(settings, game.number.wrapping_sub(1).into())
            .with_conditions(conditions)
            .with_outside_player(outside_player);
        Self::play_while(game, settings, agent, |command| fits_recording(command, game))
    }

    fn play_while(
        game: &LoggedGame,
        settings: Settings,
        agent: &mut Agent,
        goes_on_after: impl Fn(&Command) -> bool,
    ) -> Self {
        agent.handle_to_completion(Input::Reset);
        let mut rerun = Self {
            settings,
            conditions: agent.conditions(),
            messages: Vec::new(),
            commands: Vec::new(),
            status: agent.status(),
        };
        let Some(dealt) = &game.board else { return rerun };
        let mut since = dealt.at;
        let board = Message::Board(Board { episode: 0, ..dealt.board.clone() });
        rerun.feed(agent, game.number, board, since);

        while !rerun.status.state.is_final()
            && rerun.commands.last().is_none_or(|(last, _)| goes_on_after(last))
        {
            let step = rerun.status.step;
            let taken = game.answers_to(step, since).into_iter().find(|(answer, at)| {
                rerun.feed(agent, game.number, answer.message.clone(), *at);
                rerun.status.step != step || rerun.status.state.is_final()
            });
            let Some((_, at)) = taken else { break };
            since = at;
        }
        rerun
    }

    fn feed(&mut self, agent: &mut Agent, number: u32, input: Message, at: Arrival) {
        let replies = agent.respond(input.clone());
        for mut message in std::iter::once(input).chain(replies) {
            if let Some(episode) = message.episode_mut() {
                *episode = number;
            }
            if let Message::Command(command) = &message {
                self.commands.push((command.clone(), at));
            }
            self.messages.push(message);
        }
        let status = agent.status();
        self.status = Status { episode: number, reason: printable(&status.reason), ..status };
    }

    pub fn command(&self, step: u32) -> Option<&Command> {
        self.commands.get((step as usize).checked_sub(1)?).map(|(command, _)| command)
    }
}
