//! A whole game between an agent and a referee, with a perfect link between them.

use std::collections::VecDeque;
use std::time::Duration;

use crate::agent::Agent;
use crate::games::puzzle::Puzzle;
use crate::games::wumpus::Settings;
use crate::protocol::{Message, Status};
use crate::referee::{Input, Options, Referee};

/// A whole game.
pub struct Transcript {
    /// Every message of both sides, once and in order.
    pub messages: Vec<Message>,
    /// The agent's final status, unless the referee's verdict differs.
    pub ending: Status,
    /// Wumpus only.
    pub score: Option<i32>,
    /// The game has ended at the limit of its steps.
    pub is_endless: bool,
}

pub fn play(
    puzzle: Puzzle,
    tell_pits: bool,
    settings: Settings,
    (episode, agent_id): (u32, u64),
) -> Transcript {
    let options = Options { tell_pits, ..Options::default() };
    play_with(&mut Agent::new(settings, agent_id), puzzle, options, episode)
}

pub fn play_with(agent: &mut Agent, puzzle: Puzzle, options: Options, episode: u32) -> Transcript {
    let mut referee = Referee::new(episode, puzzle, Options { acknowledge: true, ..options });
    let mut messages = Vec::new();
    let mut for_agent = VecDeque::new();
    referee.handle_input(Duration::ZERO, Input::Tick);
    loop {
        for_agent.extend(std::iter::from_fn(|| referee.poll_output()));
        let Some(message) = for_agent.pop_front() else { break };
        messages.push(message.clone());
        for reply in agent.respond(message) {
            referee.handle_input(Duration::ZERO, Input::Message(reply.clone()));
            messages.push(reply);
        }
    }
    let (mut ending, verdict) = (agent.status(), referee.verdict());
    if verdict.state.is_final() && verdict.state != ending.state {
        ending.state = verdict.state;
        ending.reason = verdict.reason;
    }
    Transcript { messages, ending, score: referee.score(), is_endless: referee.is_endless() }
}
