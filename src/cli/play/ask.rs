//! `womper play --ask`: the conversation with the person who senses for the robot.

use std::io::{self, Write};

use womper_core::games::grid::Heading;
use womper_core::protocol::Message;
use womper_floor::operator::{HELP, INPUT_ENDED, OfflineGame, Reply};
use womper_floor::view;
use womper_floor::view::terminal::{Look, Screen};

use super::keyboard::prompt;

/// Returns when the game ends, the person quits or the input runs out.
pub(super) fn converse(game: &mut OfflineGame) -> io::Result<()> {
    let (out, look) = (&mut io::stdout(), Look::of_stdout());
    let mut screen = Screen::scrolling(io::stdout(), look);
    let mut shown = 0;
    writeln!(out, "{HELP}\nType undo to take back your latest answer.\n")?;
    loop {
        for frame in view::frames(game.messages(), None).into_iter().skip(shown) {
            screen.show(frame)?;
            shown += 1;
        }
        let Some(question) = game.question() else { return Ok(()) };
        let Some(line) = prompt(&question.prompt())? else { return writeln!(out, "{INPUT_ENDED}") };
        match game.answer(&line) {
            Reply::Taken => {}
            Reply::Again(advice) | Reply::Impossible(advice) => writeln!(out, "{advice}")?,
            Reply::Undo => {
                screen = Screen::scrolling(io::stdout(), look);
                shown = view::frames(game.messages(), None).len();
                writeln!(out, "Taken back. Put the robot {}.", whereabouts(game.messages()))?;
            }
            Reply::Quit => return Ok(()),
        }
    }
}

fn whereabouts(messages: &[Message]) -> String {
    let latest = messages.iter().rev().find_map(|message| match message {
        Message::Command(command) => Some(command),
        _ => None,
    });
    latest.map_or("on (0,0), as at the start".into(), |command| {
        format!("on ({},{}), facing {}", command.x, command.y, Heading::nearest(command.yaw))
    })
}
