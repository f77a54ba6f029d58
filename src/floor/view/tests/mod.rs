mod report;
mod spectator;
mod terminal;

use womper_core::games::files;
use womper_core::games::puzzle::Puzzle;
use womper_core::games::wumpus::{Policy, Settings, World};
use womper_core::offline;
use womper_core::protocol::Message;

/// `rules` shoots the wumpus here, and wins.
const CAVE: &str = "..P./WG../...P/....";
const FLEET: &str = "..R./...B/..BG/....";

/// The messages of a whole game. The moves of `rules` never change.
fn game(source: &str, episode: u32) -> Vec<Message> {
    let settings = Settings { policy: Policy::Rules, ..Settings::default() };
    offline::play(files::puzzle(source, None).unwrap().0, false, settings, (episode, 1)).messages
}

fn world(source: &str) -> World {
    let Puzzle::Wumpus(world) = files::puzzle(source, None).unwrap().0 else { panic!("no world") };
    world
}

/// The same game, with `text` in every string that a viewer shows.
fn with_text(mut messages: Vec<Message>, text: &str) -> Vec<Message> {
    for message in &mut messages {
        match message {
            Message::Command(command) => command.reason = text.into(),
            Message::Status(status) => (status.reason, status.policy) = (text.into(), text.into()),
            Message::Plan(plan) => plan.jumps.iter_mut().for_each(|jump| jump.robot = text.into()),
            _ => {}
        }
    }
    messages
}
