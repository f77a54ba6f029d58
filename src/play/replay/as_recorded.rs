//! A recorded game taken as it is, whoever played it.

use super::game::RecordedGame;
use super::verdict::ReplayVerdict;
use crate::games::wumpus::Act;
use crate::games::wumpus::Conditions;
use crate::protocol::{Board, Command, Message, Percept, State, wumpus};

/// A verdict that compares nothing. Its messages are the recorded ones, each once.
pub(super) fn verdict(
    namespace: &str,
    game: &RecordedGame,
    conditions: Conditions,
) -> ReplayVerdict {
    let episode = game.number;
    let mut messages = Vec::new();
    if let Some(dealt) = &game.board {
        messages.push(Message::Board(Board { episode, ..dealt.board.clone() }));
        let mut since = dealt.at;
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

/// Writes a Wumpus game's commands as our agent would, since another may round its angles or leave
/// the pose out. Returns whether the robot walked into a wall, as it can only on paper.
pub(super) fn standardise(game: &mut RecordedGame) -> bool {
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
