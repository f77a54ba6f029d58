use std::time::Duration;

use super::{Input, Options, Referee};
use crate::agent::Agent;
use crate::games::files;
use crate::games::wumpus::Settings;
use crate::protocol::State;

#[test]
fn a_referee_deals_a_world_and_judges_the_game() {
    let (world, _warnings) = files::puzzle("...W/..../G.../....", None).unwrap();
    let mut referee = Referee::new(7, world, Options { acknowledge: true, ..Options::default() });
    let mut agent = Agent::new(Settings::default(), 1);

    // The first tick sends the board. After that, each command is answered with a percept.
    referee.handle_input(Duration::ZERO, Input::Tick);
    while let Some(message) = referee.poll_output() {
        for reply in agent.respond(message) {
            referee.handle_input(Duration::ZERO, Input::Message(reply));
        }
    }

    assert_eq!(referee.verdict().state, State::Won);
}
