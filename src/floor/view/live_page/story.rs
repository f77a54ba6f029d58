//! What the page tells a visitor who has never heard of either game.

use serde::Serialize;
use womper_core::games::grid::{Spot, Tile};
use womper_core::games::text::counted;
use womper_core::games::wumpus::{HOME, LINING_UP};
use womper_core::protocol::reasons::is_abort;
use womper_core::protocol::{
    Action, Command, FloorState, Game, Phase, State, WUMPUS_ROBOT, printable,
};

use super::heading::Heading;
use super::robot_names::RobotNames;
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

/// All of it is about the current game.
pub(super) struct Sources<'a> {
    pub game: Option<Game>,
    pub floor: Option<&'a FloorState>,
    pub frame: Option<&'a Frame>,
    pub heading: Option<&'a Heading>,
    /// The manager's or the referee's reason for the ending.
    pub verdict: Option<&'a str>,
    /// Empty unless a win is unconfirmed.
    pub win_remark: &'a str,
    pub names: &'a RobotNames,
}

impl Story {
    pub fn new(sources: &Sources) -> Self {
        let Sources { game, floor, frame, heading, verdict, win_remark, names } = *sources;
        let hero = names.of_role(if game == Some(Game::HotSpot) { RED } else { WUMPUS_ROBOT });
        let reason = names.in_text(verdict.or(heading.map(|it| &*it.reason)).unwrap_or(""));
        let ending = heading.and_then(|heading| heading.ending);
        let (happening, detail) = match (ending, floor.map(|floor| floor.phase), frame) {
            (Some(state), ..) => ended(state, &hero, reason, &printable(win_remark), frame),
            (_, Some(Phase::Checking), _) => ("Getting ready".into(), reason),
            (_, Some(Phase::Placing), _) if game.is_none() => {
                ("The robots drive home".into(), String::new())
            }
            (_, Some(Phase::Placing), _) => {
                ("The robots drive to their places".into(), "The game begins in a moment.".into())
            }
            (_, _, Some(frame @ Frame { next: Decision::Command(command), .. })) => {
                match &frame.scene {
                    GameView::Cave(cave) => {
                        (format!("{hero} {}", deed(command, cave, frame)), senses(cave).into())
                    }
                    GameView::Fleet(fleet) => jumping(fleet, frame, names),
                }
            }
            (_, _, Some(_)) => ("Checking the win".into(), reason),
            _ if game.is_some() => ("The game begins".into(), String::new()),
            _ => ("Ready for a game".into(), String::new()),
        };
        let mood = ending.map(|state| match state {
            State::Won => Mood::Won,
            State::Died | State::GaveUp => Mood::Lost,
            _ => Mood::Ended,
        });
        let title = game.map_or("womper", game_name);
        Self { title, rule: rule(game, &hero), happening, detail, mood }
    }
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
    let (words, detail) = match (state, frame.map(|frame| &frame.scene)) {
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
    (words.into(), detail)
}

fn jumping(fleet: &Fleet, frame: &Frame, names: &RobotNames) -> (String, String) {
    let Some(jump) = fleet.jumps.get(fleet.done) else {
        return ("The game begins".into(), String::new());
    };
    let [from, to] = [(jump.from_x, jump.from_y), (jump.to_x, jump.to_y)]
        .map(|(x, y)| Spot::from(Tile::new(x, y)).facing(0.0));
    let over = (frame.robots.iter())
        .filter(|piece| piece.name != jump.robot && piece.place.distance_to_line(from, to) < 0.1)
        .map(|piece| names.of_role(&piece.name));
    let (jumper, over) = (names.of_role(&jump.robot), over.collect::<Vec<_>>().join(" and "));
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
