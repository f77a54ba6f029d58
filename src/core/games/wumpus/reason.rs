//! Why the robot does what it does, in one line.

use super::belief::{Knowledge, SignalEstimate};
use super::policy::{Goal, MOST_RISK};
use super::settings::Policy;
use super::setup::HOME;
use crate::games::grid::{Tile, TilePose, TileSet};
use crate::games::text::{counted, listed};

/// Starts the reason for finishing without the gold.
pub(crate) const GIVING_UP: &str = "giving up: ";
/// Starts the reason for each action on the way to a shot.
pub const LINING_UP: &str = "lining up";
/// The most tiles that one reason lists.
const LISTED: usize = 4;

/// What a run of actions is for.
#[derive(Clone, Debug, Default)]
pub(super) struct Purpose {
    /// The reason for each turn and move before the last action.
    on_the_way: String,
    /// The reason for the last action.
    at_the_end: String,
}

impl Purpose {
    /// The goal was chosen on `knowledge`, of the likeliest signals. `weighed` allows for wrong readings.
    pub(super) fn new(
        knowledge: &Knowledge,
        weighed: &Knowledge,
        policy: Policy,
        goal: Goal,
    ) -> Self {
        match goal {
            Goal::Enter(pose) => Self::enter(knowledge, weighed, pose.tile),
            Goal::Shoot(pose) => Self::shoot(knowledge, weighed, pose),
            Goal::Leave if knowledge.has_gold() => Self {
                on_the_way: "taking the gold home".to_owned(),
                at_the_end: format!("back at {HOME} with the gold"),
            },
            Goal::Leave => Self::give_up(&why_give_up(knowledge, policy)),
        }
    }

    pub(super) fn retreat(knowledge: &Knowledge) -> Self {
        if !knowledge.has_gold() {
            return Self::give_up("the readings do not settle on one world");
        }
        Self {
            on_the_way: "taking the gold home over explored tiles: a percept was impossible"
                .to_owned(),
            at_the_end: format!("back at {HOME} with the gold"),
        }
    }

    pub(super) fn check(estimate: SignalEstimate, goal: Goal) -> Self {
        let SignalEstimate { tile, signal, is_there, error_chance } = estimate;
        let before = match goal {
            Goal::Enter(pose) => format!("entering {}", pose.tile),
            Goal::Shoot(_) => "shooting".to_owned(),
            Goal::Leave => "giving up".to_owned(),
        };
        let chance = small_percent(error_chance);
        let other = if is_there { "no" } else { "a" };
        let why =
            format!("checking before {before}: {chance} chance of {other} {signal} at {tile}");
        Self { on_the_way: why.clone(), at_the_end: why }
    }

    fn give_up(why: &str) -> Self {
        Self {
            on_the_way: format!("going home without the gold: {why}"),
            at_the_end: format!("{GIVING_UP}{why}"),
        }
    }

    pub(super) fn grab(tile: Tile) -> Self {
        Self { at_the_end: format!("the gold is here at {tile}"), ..Self::default() }
    }

    pub(super) fn reason(&self, is_last: bool) -> String {
        if is_last { &self.at_the_end } else { &self.on_the_way }.clone()
    }

    fn enter(knowledge: &Knowledge, weighed: &Knowledge, tile: Tile) -> Self {
        let verdict = match (knowledge.risk(tile), weighed.risk(tile)) {
            (0.0, 0.0) => format!("is safe: {}", why_safe(knowledge, tile)),
            (0.0, risk) => {
                let verdict = if risk > MOST_RISK { "may be safe" } else { "looks safe" };
                format!("{verdict} ({} risk): {}", small_percent(risk), why_safe(knowledge, tile))
            }
            _ => format!("is a gamble: {}", dangers(weighed, tile)),
        };
        let wall = if knowledge.on_board(tile) < 1.0 { "; a wall may stand before it" } else { "" };
        let gain = match weighed.gold(tile) {
            _ if knowledge.has_gold() => "; it may shorten the way home".to_owned(),
            0.0 => String::new(),
            1.0 => "; the gold is there".to_owned(),
            chance => format!("; {} chance of the gold", percent(chance)),
        };
        Self {
            on_the_way: format!("heading for {tile}, which {verdict}{gain}{wall}"),
            at_the_end: format!("{tile} {verdict}{gain}{wall}"),
        }
    }

    fn shoot(knowledge: &Knowledge, weighed: &Knowledge, pose: TilePose) -> Self {
        let (lairs, line) = (lairs(knowledge), knowledge.setup.line_of_fire(pose));
        let place = place(lairs);
        let (shot, odds) = if (self::lairs(weighed) - line).is_empty() {
            ("sure shot", String::new())
        } else {
            let chance = line.iter().map(|tile| weighed.wumpus(tile)).sum();
            let shot = if (lairs - line).is_empty() { "good shot" } else { "probe shot" };
            (shot, format!("; {} chance of a hit", percent(chance)))
        };
        let TilePose { tile, heading } = pose;
        Self {
            on_the_way: format!(
                "{LINING_UP} a {shot} {heading} from {tile}: the wumpus is {place}"
            ),
            at_the_end: format!("{shot}: the wumpus is {place}{odds}"),
        }
    }
}

fn lairs(knowledge: &Knowledge) -> TileSet {
    knowledge.tiles_where(|tile| knowledge.wumpus(tile) > 0.0)
}

/// "at (2,0) or (1,1)".
fn place(tiles: TileSet) -> String {
    match tiles.len() {
        ..=LISTED => format!("at {}", listed(tiles.iter(), "or")),
        count => format!("on one of {count} tiles"),
    }
}

/// Never rounds a chance to 0% or 100%.
fn percent(chance: f64) -> String {
    match (chance * 100.0).round() as u8 {
        0 => "under 1%".to_owned(),
        100.. if chance < 1.0 => "over 99%".to_owned(),
        percent => format!("{percent}%"),
    }
}

/// For chances that matter even when they are under 1%.
fn small_percent(chance: f64) -> String {
    match chance * 100.0 {
        ..0.005 => "under 0.01%".to_owned(),
        percent @ ..0.995 => format!("{percent:.2}%"),
        _ => percent(chance),
    }
}

pub(super) fn dangers(knowledge: &Knowledge, tile: Tile) -> String {
    let dangers = [(knowledge.pit(tile), "a pit"), (knowledge.wumpus(tile), "the wumpus")];
    let real = dangers.into_iter().filter(|&(chance, _)| chance > 0.0);
    listed(real.map(|(chance, danger)| format!("{} risk of {danger}", percent(chance))), "and")
}

fn why_safe(knowledge: &Knowledge, tile: Tile) -> String {
    let witnesses = knowledge.setup.around(tile) & knowledge.explored;
    let calm = witnesses - knowledge.facts.breezy;
    let fresh = witnesses - knowledge.smelly;
    let alive = knowledge.wumpus_alive();
    if let Some(witness) = (calm & fresh).iter().next().filter(|_| alive) {
        return format!("no breeze or stench at {witness}");
    }
    let no_pit = match calm.iter().next() {
        Some(witness) => format!("no breeze at {witness}"),
        None if knowledge.died_on(tile) => return "the wumpus died there".to_owned(),
        None => why_no_pit(knowledge, tile),
    };
    let missed = |shot| knowledge.setup.line_of_fire(shot).contains(tile);
    let no_wumpus = match fresh.iter().next() {
        _ if !alive => "the wumpus is dead".to_owned(),
        Some(witness) => format!("no stench at {witness}"),
        None if knowledge.shot.is_some_and(missed) => "the arrow hit nothing there".to_owned(),
        None => format!("the wumpus is {}", place(lairs(knowledge))),
    };
    format!("{no_pit}, and {no_wumpus}")
}

/// For a tile whose explored neighbours are all breezy.
fn why_no_pit(knowledge: &Knowledge, tile: Tile) -> String {
    let found = knowledge.tiles_where(|tile| knowledge.pit(tile) == 1.0);
    match knowledge.setup.pits().map(usize::from) {
        Some(1) if found.len() == 1 => format!("the only pit is {}", place(found)),
        Some(pits @ ..=LISTED) if found.len() == pits => {
            format!("the pits are at {}", listed(found.iter(), "and"))
        }
        _ if knowledge.gold(tile) == 1.0 && !knowledge.setup.shares_tiles() => {
            "no pit shares the gold's tile".to_owned()
        }
        Some(pits) => format!("with just {} the signals leave none for it", counted(pits, "pit")),
        None => "no pit there fits the signals".to_owned(),
    }
}

fn why_give_up(knowledge: &Knowledge, policy: Policy) -> String {
    let frontier = knowledge.explored.neighbours(knowledge.setup.size()) - knowledge.explored;
    let risk = |tile: &Tile| knowledge.risk(*tile);
    let safest = frontier.iter().min_by(|a, b| risk(a).total_cmp(&risk(b)));
    let Some(tile) = safest.filter(|tile| risk(tile) < 1.0) else {
        return "every way on is certain death".to_owned();
    };
    let dangers = dangers(knowledge, tile);
    match policy {
        Policy::Rules => "the rules clear no unexplored tile of both pit and wumpus".to_owned(),
        Policy::Bold => "no way to the gold can be survived".to_owned(),
        Policy::Safe if risk(&tile) == 0.0 => "no safe way can lead to the gold".to_owned(),
        Policy::Score if risk(&tile) == 0.0 => "the gold is too unlikely to be in reach".to_owned(),
        Policy::Safe => format!("no safe tile is left; the least risky is {tile}, with {dangers}"),
        Policy::Score => {
            format!("going on does not pay; the least risky tile is {tile}, with {dangers}")
        }
    }
}
