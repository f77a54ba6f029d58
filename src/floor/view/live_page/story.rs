//! What the page tells a visitor who has never heard of either game.

use serde::Serialize;
use womper_core::games::grid::{Spot, Tile};
use womper_core::games::text::counted;
use womper_core::games::wumpus::{HOME, LINING_UP};
use womper_core::protocol::reasons::is_abort;
use womper_core::protocol::{
    Action, Command, Game, Phase, SensorQuestion, State, WUMPUS_ROBOT, printable,
};

use super::current_game::CurrentGame;
use super::heading::Heading;
use super::robots::{Motion, Robots};
use crate::view::frame::{Cave, Decision, Fleet, Frame, GameView, Mark, game_name, percent};

const RED: &str = "red";

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
enum Mood {
    Won,
    Lost,
    /// The game has ended without being won or lost.
    Ended,
}

#[derive(Serialize)]
pub(super) struct Story {
    title: &'static str,
    /// The goal and the rule.
    rule: String,
    /// What is happening, or how the game has ended.
    happening: String,
    detail: String,
    /// `None` until the game has ended.
    mood: Option<Mood>,
}

/// Why the robots are meant to stand still.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Halt {
    Stop,
    Pause,
    /// The agent waits for a robot or for the referee.
    Stall,
}

impl Story {
    /// `win_remark` is empty unless a win is unconfirmed.
    pub fn new(
        game: CurrentGame,
        robots: &Robots,
        halt: Option<Halt>,
        heading: &Heading,
        win_remark: &str,
    ) -> Self {
        let kind = game.kind();
        let hero = robots.name_of(if kind == Some(Game::HotSpot) { RED } else { WUMPUS_ROBOT });
        let reason =
            robots.with_names(game.outcome().map_or(&heading.reason, |(_, reason)| reason));
        let is_under_way = game.episode.is_some() && game.phase() != Some(Phase::Over);
        let motion = robots.motion();
        let (happening, detail) = match (heading.ending, game.phase(), game.frame) {
            (Some(state), ..) => ended(state, &hero, reason, &printable(win_remark), game.frame),
            _ if !is_under_way => words("Ready for a game", ""),
            _ if let Some(question) = game.question() => asking(question, &hero),
            _ if let Some(standing) = standstill(halt, motion) => standing,
            (_, Some(Phase::Checking), _) => words("Getting ready", &reason),
            (_, Some(Phase::Placing), _) if motion < Motion::Driving => words("Getting ready", ""),
            (_, Some(Phase::Placing), _) if kind.is_none() => words("The robots drive home", ""),
            (_, Some(Phase::Placing), _) => {
                words("The robots drive to their places", "The game begins in a moment.")
            }
            (_, _, Some(frame)) => match (&frame.next, &frame.scene) {
                (Decision::Command(command), GameView::Cave(cave)) => {
                    (format!("{hero} {}", deed(command, cave, frame)), senses(cave).into())
                }
                (Decision::Command(_), GameView::Fleet(fleet)) => jumping(fleet, frame, robots),
                (Decision::End(_), _) => words("Checking the win", &reason),
            },
            (_, _, None) => words("The game begins", ""),
        };
        let mood = heading.ending.map(|state| match state {
            State::Won => Mood::Won,
            State::Died | State::GaveUp => Mood::Lost,
            _ => Mood::Ended,
        });
        let title = kind.map_or("womper", game_name);
        Self { title, rule: rule(kind, &hero), happening, detail, mood }
    }
}

fn words(happening: &str, detail: &str) -> (String, String) {
    (happening.into(), detail.into())
}

fn asking(question: SensorQuestion, hero: &str) -> (String, String) {
    let tile = Tile::new(question.x, question.y);
    let what = match question.is_shot {
        true => "whether the arrow has hit the wumpus".into(),
        false => format!("what {hero} senses on {tile}"),
    };
    words("Waiting for an answer", &format!("A person is being asked {what}."))
}

/// `None` while the game moves on. Only the robots' own reports show that they stand.
fn standstill(halt: Option<Halt>, motion: Motion) -> Option<(String, String)> {
    Some(match (halt, motion) {
        (_, Motion::Driving) | (None, Motion::Standing | Motion::MayBeMoving) => return None,
        (Some(Halt::Stall), _) | (None, Motion::Held) => {
            words("Waiting", "A robot cannot go on yet.")
        }
        (_, Motion::MayBeMoving) => words("Coming to rest", ""),
        (Some(Halt::Stop), _) => {
            words("Stopped", "Nothing moves until the emergency stop is released.")
        }
        (Some(Halt::Pause), _) => words("Paused", "Nothing moves until the game is resumed."),
    })
}

fn rule(game: Option<Game>, hero: &str) -> String {
    match game {
        None => "Robots that play two puzzles by themselves: Wumpus and Hot Spot.".into(),
        Some(Game::HotSpot) => format!(
            "Get {hero} to the star. Robots move only by jumping over one or two others, and blue \
             never stands next to blue or red."
        ),
        Some(_) => format!(
            "Find the gold and bring it home. Pits and the wumpus are hidden and deadly, but {hero} \
             senses them from the next tile."
        ),
    }
}

fn ended(
    state: State,
    hero: &str,
    reason: String,
    win_remark: &str,
    frame: Option<&Frame>,
) -> (String, String) {
    let (happening, detail) = match (state, frame.map(|frame| &frame.scene)) {
        (State::Won, Some(GameView::Fleet(Fleet { jumps, .. }))) => (
            "Won!",
            format!("{hero} reached the star in {}{win_remark}.", counted(jumps.len(), "jump")),
        ),
        (State::Won, Some(GameView::Cave(_))) => {
            ("Won!", format!("{hero} brought the gold home{win_remark}."))
        }
        (State::Won, None) => ("Won!", reason),
        (State::Died, _) => ("Lost", reason.replace("the robot", hero)),
        (State::GaveUp, _) => ("No gold", format!("{hero} came home: going on was too risky.")),
        (State::Unsolvable, _) => ("No solution", format!("No jumps bring {hero} to the star.")),
        _ if is_abort(&reason) => ("Aborted", "This game was ended early.".into()),
        _ => ("Something went wrong", reason),
    };
    (happening.into(), detail)
}

fn jumping(fleet: &Fleet, frame: &Frame, robots: &Robots) -> (String, String) {
    let Some(jump) = fleet.jumps.get(fleet.done) else {
        return words("The game begins", "");
    };
    let [from, to] = jump.ends().map(|tile| Spot::from(tile).facing(0.0));
    let over = (frame.robots.iter())
        .filter(|piece| piece.name != jump.robot && piece.place.distance_to_line(from, to) < 0.1)
        .map(|piece| robots.name_of(&piece.name));
    let (jumper, over) = (robots.name_of(&jump.robot), over.collect::<Vec<_>>().join(" and "));
    let count = format!("Jump {} of {}.", fleet.done + 1, fleet.jumps.len());
    (format!("{jumper} jumps over {over}"), format!("{count} On wheels, a jump goes around."))
}

/// What the Wumpus robot is doing, without its name.
fn deed(command: &Command, cave: &Cave, frame: &Frame) -> String {
    let target = frame.route.last().copied();
    let square = target.map(|tile| cave.squares[frame.size.index(tile)]).unwrap_or_default();
    let words = match command.action {
        Action::Shoot => "shoots its arrow",
        Action::Grab => "picks up the gold",
        Action::Finish => "is home",
        Action::Sense => "senses again, to be sure",
        _ if command.reason.starts_with(LINING_UP) => "takes aim at the wumpus",
        _ if cave.has_gold => "takes the gold home",
        _ if square.risk > 0.0 => return format!("takes a {}% risk", percent(square.risk)),
        _ if square.mark == Mark::Safe => "explores a tile that must be safe",
        _ if target == Some(HOME) && cave.policy.is_some() => "goes home without the gold",
        _ => "looks for the gold",
    };
    words.into()
}

fn senses(cave: &Cave) -> &'static str {
    let Some(sensed) = cave.sensed else { return "" };
    match (sensed.breeze, sensed.stench && cave.wumpus_alive) {
        _ if sensed.scream => "A scream: the wumpus is dead.",
        _ if cave.has_gold => "",
        (true, true) => "A breeze and a stench: a pit and the wumpus are near.",
        (true, false) => "A breeze: a pit is on one of the next tiles.",
        (false, true) => "A stench: the wumpus is on one of the next tiles.",
        _ if sensed.glitter => "A glitter: the gold is near.",
        _ => "No breeze and no stench: no sign of danger on the next tiles.",
    }
}
