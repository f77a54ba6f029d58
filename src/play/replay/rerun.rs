//! Plays one recorded game again, with no look at its commands but to see how far it went.

use super::game::{Moment, RecordedGame};
use crate::games::wumpus::{Conditions, Settings};
use crate::play::agent::{Agent, Input};
use crate::play::outside::Outsider;
use crate::protocol::{Board, Command, Message, Status, printable};

pub(super) struct Rerun {
    pub settings: Settings,
    pub conditions: Conditions,
    /// What the agent took and said, under the recorded episode number.
    pub messages: Vec<Message>,
    /// From step 1, each with the moment of the input that caused it.
    pub commands: Vec<(Command, Moment)>,
    /// How the game stood when it ended or the inputs ran out.
    pub status: Status,
}

impl Rerun {
    /// Every input goes in with episode 0, so that no number of an earlier game is in the way.
    pub fn play(game: &RecordedGame, settings: Settings, agent: &mut Agent) -> Self {
        Self::play_while(game, settings, agent, |_| true)
    }

    /// Stops at the first difference, so that a program never gets percepts that make no sense.
    pub fn play_outside(game: &RecordedGame, outsider: Outsider, conditions: Conditions) -> Self {
        let settings = Settings::default();
        let agent = &mut Agent::new(settings, 0).with_conditions(conditions).for_outsider(outsider);
        Self::play_while(game, settings, agent, |now| {
            let recorded = game.commands.get(&now.step);
            recorded.is_none_or(|recorded| recorded.iter().any(|(old, _)| old.same_order(now)))
        })
    }

    fn play_while(
        game: &RecordedGame,
        settings: Settings,
        agent: &mut Agent,
        goes_on_after: impl Fn(&Command) -> bool,
    ) -> Self {
        agent.settle(Input::Reset);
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

    fn feed(&mut self, agent: &mut Agent, number: u32, input: Message, at: Moment) {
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
