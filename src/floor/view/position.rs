//! Frames of games that are known by their positions, and not by their messages.

use womper_core::games::grid::Tile;
use womper_core::games::hotspot::{Attempt, Robot};
use womper_core::games::wumpus::{Act, History, Setup, Witness};
use womper_core::protocol::{Belief, Board, Command, Game, Message, wumpus};

use super::frame::{Frame, GameView, Mark, Piece, Square};
use super::spectator::frames;

/// What could be known after `done` actions, with `route` as the way on.
pub fn position(setup: Setup, history: &History, done: usize, route: &[Tile]) -> Frame {
    const EPISODE: u32 = 1;
    let (mut witness, mut pose) = (Witness::new(setup), setup.start());
    let mut messages = vec![Message::Board(wumpus::board(EPISODE, setup))];
    // A frame needs a next command, and `sense` changes nothing.
    let acts = history.acts[..done].iter().copied().chain([Act::Sense]);
    for (step, (&signals, act)) in (0..).zip(history.percepts.iter().zip(acts)) {
        // A percept that is refused adds nothing to what is known.
        let _ = witness.observe(signals);
        witness.act(act);
        pose = act.apply(setup.size(), pose);
        let command = wumpus::command(act, pose, step + 1, String::new());
        messages.push(Message::Percept(wumpus::percept(EPISODE, step, signals)));
        messages.push(Message::Command(Command { episode: EPISODE, step: step + 1, ..command }));
    }
    let belief = wumpus::belief(setup.size(), witness.belief(), route);
    messages.push(Message::Belief(Belief { episode: EPISODE, step: done as u32, ..belief }));
    frames(&messages, None).pop().expect("a command makes a frame")
}

/// The robots where the jumps so far have left them.
pub fn fleet_position(attempt: &Attempt) -> Frame {
    let piece = |robot: &Robot| Piece {
        name: robot.name.clone(),
        colour: Some(robot.colour),
        place: robot.start().into(),
    };
    let board = Board { episode: 1, game: Game::HotSpot, ..Board::default() };
    let command = Command { episode: 1, step: 1, ..Command::default() };
    let empty = frames(&[Message::Board(board), Message::Command(command)], None).pop();
    let robots = attempt.robots().iter().map(piece).collect();
    Frame { robots, ..empty.expect("a command makes a frame") }
}

impl Frame {
    /// Leaves only what was sensed, for a person who is to do the reasoning.
    pub fn without_odds(mut self) -> Self {
        if let GameView::Cave(cave) = &mut self.scene {
            let unexplored = cave.squares.iter_mut().filter(|square| square.mark != Mark::Explored);
            unexplored.for_each(|square| *square = Square::default());
        }
        self
    }
}
