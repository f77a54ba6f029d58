//! A person as the source of a game's percepts: the manager's side of an [`Operator`].

use womper_core::games::wumpus::Policy;
use womper_core::protocol::SensorQuestion;

use super::request::GameRequest;
use crate::operator::{Operator, Question, Reply};

/// Advice for a person whose wrong answer a robot has already acted on.
pub(super) const START_AGAIN: &str = "abort the game, and start it again; with no fleet file, first \
    put the robot on (0,0), facing north (east in classic), and anchor it";

/// Refuses a person's game that an agent with the policy `usual` cannot play. Of an outside agent,
/// whose policy has some other name, nothing is known.
pub(super) fn check_agent(request: &GameRequest, usual: &str) -> Result<(), String> {
    if request.policy.is_empty() && usual.parse::<Policy>().is_ok() {
        request.clone().with_policy(usual).map_err(|error| error.to_string())?;
    }
    Ok(())
}

/// Each answer changes the number, so that a second tap does not answer the next question too.
pub(super) fn question(operator: &Operator, episode: u32) -> SensorQuestion {
    let number = episode.wrapping_add(operator.answer_count() as u32);
    match operator.question() {
        Some(Question::Tile(tile)) => {
            SensorQuestion { number, is_shot: false, x: tile.x, y: tile.y }
        }
        Some(Question::Shot) => SensorQuestion { number, is_shot: true, x: 0, y: 0 },
        None => SensorQuestion::default(),
    }
}

pub(super) fn answer(operator: &mut Operator, text: &str) -> Result<(), String> {
    match operator.answer(text) {
        Reply::Taken => Ok(()),
        Reply::Again(advice) => Err(advice),
        Reply::Impossible(why) if operator.answer_count() == 0 => Err(why),
        Reply::Impossible(why) => {
            let remedy = if operator.may_take_back().is_ok() { "undo it" } else { START_AGAIN };
            Err(format!("{why} If an earlier answer was wrong, {remedy}."))
        }
        Reply::Undo | Reply::Quit => Err("that does not say what is sensed".into()),
    }
}
