//! A recorded game taken as it is, whoever played it.

use womper_core::game_log::LoggedGame;
use womper_core::games::wumpus::{Act, Conditions};
use womper_core::protocol::{Board, Command, Message, Percept, State, wumpus};

use super::verdict::ReplayVerdict;

/// A verdict that compares nothing, and holds each recorded message once.
pub(super) fn verdict(namespace: &str, game: &LoggedGame, conditions: Conditions) -> ReplayVerdict {
    let episode = game.number;
    let mut messages = Vec::new();
    if let Some(dealt) = &game.board {
        messages.push(Message::Board(Board { episode, ..dealt.board.clone() }));
        let mut since = dealt.at;
        for step in 0..=game.last_step() {
            let command = game.command(step);
            messages.extend(command.cloned().map(Message::Command));
            let mut answers = game.answers_to(step, since).into_iter();
            let percept = answers.find_map(|(answer, at)| Some((*answer.percept()?, at)));
            if let Some((percept, at)) = percept {
                messages.push(Message::Percept(Percept { episode, ..percept }));
                since = at;
            } else if step > 0 && command.is_none() {
                break;
            }
        }
    }
    messages.extend(game.endings.first().cloned().map(Message::Status));
    ReplayVerdict {
        namespace: namespace.into(),
        episode,
        conditions,
        messages,
        state: game.endings.first().map_or(State::Playing, |ending| ending.state),
        ..ReplayVerdict::default()
    }
}

/// Rewrites a Wumpus game's commands as the built-in agent would, since another agent may round
/// angles or omit the pose. Returns whether the robot moved into a wall, which is possible only
/// without robots.
pub(super) fn standardise(game: &mut LoggedGame) -> bool {
    let Some(dealt) = &game.board else { return false };
    let Some(variant) = dealt.board.game.variant() else { return false };
    let (size, mut pose, mut has_bumped) = (dealt.board.size(), variant.start(), false);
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
