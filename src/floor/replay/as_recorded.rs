//! A recorded game taken as it is, whoever played it.

use womper_core::games::wumpus::{Act, Conditions};
use womper_core::protocol::{Board, Command, Message, Percept, State, wumpus};

use super::game::RecordedGame;
use super::verdict::ReplayVerdict;

/// A verdict that compares nothing, and holds each recorded message once.
pub(super) fn verdict(
    namespace: &str,
    game: &RecordedGame,
    conditions: Conditions,
) -> ReplayVerdict {
    let episode = game.number;
    let mut messages = Vec::new();
    if let Some(recorded_board) = &game.board {
        messages.push(Message::Board(Board { episode, ..recorded_board.board.clone() }));
        let mut since = recorded_board.at;
        for step in 0..=game.last_step() {
            let command = game.commands.get(&step).and_then(|commands| commands.first());
            messages.extend(command.map(|(command, _)| Message::Command(command.clone())));
            let mut answers = game.answers_to(step, since).into_iter();
            let percept = answers.find_map(|(answer, at)| match answer.message {
                Message::Percept(percept) => Some((percept, at)),
                _ => None,
            });
            match percept {
                Some((percept, at)) => {
                    messages.push(Message::Percept(Percept { episode, ..percept }));
                    since = at;
                }
                None if step > 0 && command.is_none() => break,
                None => {}
            }
        }
    }
    messages.extend(game.endings.first().cloned().map(Message::Status));
    ReplayVerdict {
        namespace: namespace.into(),
        episode,
        settings: None,
        conditions,
        settings_are_assumed: false,
        same_commands: 0,
        same_ending: false,
        difference: None,
        gaps: Vec::new(),
        messages,
        state: game.endings.first().map_or(State::Playing, |ending| ending.state),
    }
}

/// Rewrites a Wumpus game's commands as the built-in agent would, since another agent may round
/// angles or omit the pose. Returns whether the robot moved into a wall, which is possible only
/// without robots.
pub(super) fn standardise(game: &mut RecordedGame) -> bool {
    let Some(recorded_board) = &game.board else { return false };
    let Some(variant) = recorded_board.board.game.variant() else { return false };
    let (size, mut pose, mut has_bumped) = (recorded_board.board.size(), variant.start(), false);
    for step in 1.. {
        let Some([(command, _)]) = game.commands.get_mut(&step).map(Vec::as_mut_slice) else {
            break;
        };
        let Ok(act) = wumpus::act(command) else { break };
        let before = pose;
        pose = act.apply(size, pose);
        has_bumped |= act == Act::Forward && pose == before;
        let standard = wumpus::command(act, pose, step, std::mem::take(&mut command.reason));
        *command = Command { episode: command.episode, step, ..standard };
    }
    has_bumped
}
