//! The agent with an outside player, whose answers come late and in any order.

use std::time::Duration;

use super::*;
use crate::agent::{Agent, Input, Output, Search};
use crate::games::wumpus::{Act, Settings};
use crate::protocol::{Action, Command, Message};

/// Always moves forward, and records the episode, step and bump of each observation.
#[derive(Default)]
struct ForwardPlayer(Vec<(u32, u32, bool)>);

impl ActionSource for ForwardPlayer {
    fn act(&mut self, Observation { percept, bump, .. }: &Observation) -> Result<Choice, String> {
        self.0.push((percept.episode, percept.step, *bump));
        Ok(Choice { act: Act::Forward, reason: String::new() })
    }

    fn jumps(&mut self, _: &Board, _: Layout) -> Result<Option<Vec<Hop>>, String> {
        Ok(None)
    }
}

fn agent(has_robots: bool) -> (Agent, Arc<Mutex<ForwardPlayer>>) {
    let walker = Arc::new(Mutex::new(ForwardPlayer::default()));
    let outside_player =
        OutsidePlayer { has_robots, ..OutsidePlayer::new("walker", walker.clone()) };
    (Agent::new(Settings::default(), 1).with_outside_player(outside_player), walker)
}

fn feed(agent: &mut Agent, input: Input) -> (Vec<Search>, Vec<Command>) {
    agent.handle_input(Duration::ZERO, input);
    let (mut searches, mut commands) = (Vec::new(), Vec::new());
    while let Some(output) = agent.poll_output() {
        match output {
            Output::Search(search) => searches.push(search),
            Output::Message(Message::Command(command)) => commands.push(command),
            _ => {}
        }
    }
    (searches, commands)
}

fn board(episode: u32) -> Message {
    Message::Board(Board { episode, height: 2, ..Board::default() })
}

fn percept(episode: u32, step: u32) -> Message {
    Message::Percept(Percept { episode, step, ..Percept::default() })
}

#[test]
fn a_repeated_percept_is_asked_about_once_and_a_dropped_game_not_at_all() {
    let (mut agent, walker) = agent(true);
    let mut questions = Vec::new();
    for message in [board(1), percept(1, 0), percept(1, 0), board(2), percept(2, 0), percept(2, 0)]
    {
        questions.extend(feed(&mut agent, Input::Message(message)).0);
    }

    let answers = questions.into_iter().rev().map(|question| Input::Solved(question.run()));
    let commands: Vec<_> = answers.flat_map(|answer| feed(&mut agent, answer).1).collect();

    assert_eq!(walker.lock().unwrap().0, [(2, 0, false)]);
    assert!(matches!(commands[..], [Command { episode: 2, step: 1, .. }]), "{commands:?}");
}

#[test]
fn a_walk_into_a_wall_is_a_bump_and_never_reaches_a_robot() {
    for (has_robots, action) in [(false, Action::Move), (true, Action::Sense)] {
        let (mut agent, walker) = agent(has_robots);
        agent.respond(board(1));
        let replies: Vec<_> = (0..3).map(|step| agent.respond(percept(1, step))).collect();

        let Message::Command(into_wall) = &replies[1][0] else { panic!("{replies:?}") };
        assert_eq!((into_wall.action, into_wall.y), (action, 1.0));
        assert_eq!(walker.lock().unwrap().0, [(1, 0, false), (1, 1, false), (1, 2, true)]);
    }
}
