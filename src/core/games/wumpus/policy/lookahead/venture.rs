//! What to do when no safe tile is left: shoot, gamble or give up.

use super::rollout::{Forecast, Rollout};
use crate::games::grid::{Routes, Tile, TilePose, TileSet};
use crate::games::wumpus::belief::Knowledge;
use crate::games::wumpus::policy::Goal;
use crate::games::wumpus::settings::{Policy, Settings};
use crate::games::wumpus::turn::{DEATH_PENALTY, WIN_REWARD};

/// How many worlds are drawn, and how many gambles are tried in each. Together they bound the time.
const WORLDS: usize = 128;
const GAMBLES: usize = 4;

/// For the policies that put wins first: what a point of cost weighs against a sure win.
const TIE_BREAK: f64 = 1e-5;

/// False when tiles that are certain death wall off every tile that may hold the gold.
pub(super) fn gold_may_be_in_reach(knowledge: &Knowledge) -> bool {
    let armed = knowledge.shot.is_none();
    let danger = |tile| if armed { knowledge.pit(tile) } else { knowledge.risk(tile) };
    let passable = knowledge.tiles_where(|tile| danger(tile) < 1.0);
    let gold = knowledge.tiles_where(|tile| knowledge.gold(tile) > 0.0) & passable;
    let (mut reach, mut grown) = (TileSet::EMPTY, knowledge.explored);
    while grown != reach && !grown.meets(gold) {
        reach = grown;
        grown |= reach.neighbours(knowledge.setup.size()) & passable;
    }
    grown.meets(gold)
}

/// The best shot or gamble, unless giving up is better.
pub(super) fn best(knowledge: &Knowledge, settings: Settings, routes: &Routes) -> Option<Goal> {
    let mut options = shots(knowledge, settings, routes);
    options.extend(gambles(knowledge, settings.policy, routes));
    match options[..] {
        [] => return None,
        [(_, only)] if settings.policy == Policy::Bold => return Some(only),
        _ => {}
    }
    let start = |hazards| Rollout::new(knowledge, settings, hazards);
    let starts: Vec<_> = knowledge.sample(WORLDS).into_iter().map(start).collect();
    let rated = options.into_iter().map(|(actions, goal)| {
        let Forecast { wins, deaths, cost } = forecast(knowledge, &starts, goal);
        let cost = cost + f64::from(actions);
        let gain = match settings.policy {
            Policy::Score => {
                f64::from(WIN_REWARD) * wins - f64::from(DEATH_PENALTY) * deaths - cost
            }
            _ => wins * (1.0 - TIE_BREAK * cost) - TIE_BREAK * deaths,
        };
        (gain, goal)
    });
    let (gain, goal) = rated.max_by(|a, b| a.0.total_cmp(&b.0))?;
    // The drawn worlds can miss a slim chance, and `bold` takes any.
    (gain > 0.0 || settings.policy == Policy::Bold).then_some(goal)
}

/// What `goal` brings over going home now. Its own risk is exact; only what follows is sampled.
fn forecast(knowledge: &Knowledge, starts: &[Rollout], goal: Goal) -> Forecast {
    let risk = if let Goal::Enter(pose) = goal { knowledge.risk(pose.tile) } else { 0.0 };
    let survivors: Vec<_> = starts.iter().filter_map(|start| start.after(goal)).collect();
    let share = (1.0 - risk) / survivors.len().max(1) as f64;
    let mean = |part: fn(&Forecast) -> f64| share * survivors.iter().map(part).sum::<f64>();
    let way_home = |pose: TilePose| f64::from(pose.tile.x + pose.tile.y);
    let detour = goal.pose().map_or(0.0, way_home) - way_home(knowledge.pose);
    Forecast {
        wins: mean(|forecast| forecast.wins),
        deaths: risk + mean(|forecast| forecast.deaths),
        cost: (1.0 - risk) * detour + mean(|forecast| forecast.cost),
    }
}

/// For each set of tiles that a shot can test, the nearest such shot and its actions.
fn shots(knowledge: &Knowledge, settings: Settings, routes: &Routes) -> Vec<(u16, Goal)> {
    let lairs = knowledge.tiles_where(|tile| knowledge.wumpus(tile) > 0.0);
    let frontier = knowledge.explored.neighbours(knowledge.setup.size());
    if knowledge.shot.is_some() || !lairs.meets(frontier) {
        return Vec::new();
    }
    let mut shots: Vec<(TileSet, u16, TilePose)> = Vec::new();
    for pose in knowledge.explored.iter().flat_map(Tile::poses) {
        let targets = lairs & knowledge.setup.line_of_fire(pose);
        let allowed = !targets.is_empty() && (settings.probe_shots || targets == lairs);
        let Some(walk) = routes.cost(pose).filter(|_| allowed) else { continue };
        match shots.iter_mut().find(|shot| shot.0 == targets) {
            Some(shot) if walk < shot.1 => *shot = (targets, walk, pose),
            Some(_) => {}
            None => shots.push((targets, walk, pose)),
        }
    }
    shots.into_iter().map(|(_, walk, pose)| (walk + 1, Goal::Shoot(pose))).collect()
}

/// The least risky ways onto a new tile that the policy would consider, and the walk to each.
fn gambles(knowledge: &Knowledge, policy: Policy, routes: &Routes) -> Vec<(u16, Goal)> {
    let too_risky = match policy {
        Policy::Bold => 1.0,
        // A death costs as much as a win pays.
        Policy::Score => 0.5,
        Policy::Safe | Policy::Rules => return Vec::new(),
    };
    let frontier = knowledge.explored.neighbours(knowledge.setup.size()) - knowledge.explored;
    let tiles = frontier.iter().filter(|&tile| knowledge.risk(tile) < too_risky);
    let mut ways: Vec<_> = tiles.filter_map(|tile| routes.arrival(tile)).collect();
    let doubt = |pose: TilePose| knowledge.risk(pose.tile) - knowledge.gold(pose.tile);
    ways.sort_by(|a, b| doubt(a.1).total_cmp(&doubt(b.1)).then(a.0.cmp(&b.0)));
    ways.into_iter().take(GAMBLES).map(|(walk, pose)| (walk, Goal::Enter(pose))).collect()
}
