// The library with no ROS: hands the agent a board, and plays the robots' part.
//
// cargo run --example play_hot_spot

use womper::protocol::{Board, CommandResult, Game, Message};
use womper::{Agent, Settings};

fn main() {
    let rows = [".GR.", "....", "....", "...."].map(String::from).to_vec();
    let mut agent = Agent::new(Settings::default(), 1);

    let mut next = Some(Message::Board(Board { game: Game::HotSpot, rows, ..Board::default() }));
    while let Some(message) = next.take() {
        for reply in agent.respond(message) {
            if let Message::Command(command) = reply {
                // A real robot would drive here, and answer once it had arrived.
                println!("{command}");
                let done = CommandResult { step: command.step, ok: true, ..Default::default() };
                next = Some(Message::Result(done));
            }
        }
    }
    println!("{}", agent.status());
}
