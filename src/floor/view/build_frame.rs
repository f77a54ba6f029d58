//! Works out one frame from what has been heard of a game, trusting none of it.

use std::iter::successors;

use itertools::Itertools;
use womper_core::game_log::LoggedGame;
use womper_core::games::grid::{Heading, PoseInTiles, Size, Tile, TilePose};
use womper_core::games::hotspot::Layout;
use womper_core::games::text::counted;
use womper_core::games::wumpus::{Signals, Variant, World};
use womper_core::protocol::wumpus::signals;
use womper_core::protocol::{
    Action, Belief, Command, Game, Jump, Percept, State, WUMPUS_ROBOT, printable,
};

use super::frame::{
    Cave, Decision, Fleet, Frame, GameView, Mark, Piece, Shot, Square, game_name, is_drawable,
    tile_of,
};

/// Hot Spot's longest solution has 57.
const MAX_JUMPS: usize = 256;

/// The game after `step` commands. `next` is what the agent decided there.
pub(super) fn frame(log: &LoggedGame, step: u32, next: Decision, world: Option<&World>) -> Frame {
    // A command that failed has no percept, and was not carried out.
    let is_fault = matches!(&next, Decision::End(status) if status.state == State::Fault);
    let done = step.saturating_sub((is_fault && log.percept(step).is_none()).into());
    match kind(log) {
        Game::HotSpot => fleet_frame(log, step, done, next),
        _ => cave_frame(log, step, done, next, world),
    }
}

/// With no board, the commands tell.
pub(super) fn kind(log: &LoggedGame) -> Game {
    let mut commands = log.commands.values().flatten();
    match log.board() {
        Some(board) => board.game,
        None if commands.any(|(command, _)| command.robot != WUMPUS_ROBOT) => Game::HotSpot,
        None => Game::Wumpus,
    }
}

fn cave_frame(
    log: &LoggedGame,
    step: u32,
    done: u32,
    mut next: Decision,
    world: Option<&World>,
) -> Frame {
    let game = kind(log);
    let belief = log.beliefs.range(..=step).next_back().map(|(_, belief)| belief);
    let size = (belief.map(|belief| Size::new(belief.width, belief.height)))
        .or(log.board().map(|board| board.size()).filter(|&size| is_drawable(size)))
        .unwrap_or(Size::STANDARD);
    let variant = game.variant().unwrap_or_default();
    let start = PoseInTiles::from(variant.start());
    let pose_after = |step: u32| match step {
        0 => Some(start),
        _ => (log.command(step).map(Command::pose_after))
            .or_else(|| log.command(step + 1).map(Command::pose_before))
            .filter(|&place| is_on(size, place)),
    };
    let place = (0..=done).rev().find_map(pose_after).unwrap_or(start);

    let is_gone = |chances: &Vec<f64>| chances.iter().all(|&chance| chance == 0.0);
    let wumpus_alive = !belief.is_some_and(|belief| is_gone(&belief.wumpus));
    // A belief already counts on the command that goes out with it.
    let is_grabbing = matches!(&next, Decision::Command(command) if command.action == Action::Grab);
    let has_gold = belief.is_some_and(|belief| is_gone(&belief.gold)) && !is_grabbing;
    let decided = if matches!(next, Decision::Command(_)) { step + 1 } else { done };
    let mut commands = (1..=decided).filter_map(|step| log.command(step));
    let shooting = commands.find(|command| command.action == Action::Shoot);
    let has_shot = shooting.is_some_and(|command| command.step <= done);
    let mut squares = match belief {
        Some(belief) => squares(belief, size, variant),
        None => vec![Square::default(); size.area()],
    };
    // An outside agent may grab where there is no gold.
    let is_on_gold = |percept: &Percept| percept.gold || game == Game::Classic && percept.glitter;
    if is_grabbing && log.percept(step).is_none_or(is_on_gold) {
        squares[size.index(tile_of(place))].gold = 1.0;
    }
    for step in 0..=step {
        if let (Some(percept), Some(place)) = (log.percept(step), pose_after(step)) {
            let Signals { breeze, stench, glitter, .. } = signals(percept);
            let stench = stench && (wumpus_alive || game == Game::Classic);
            squares[size.index(tile_of(place))].signals =
                Signals { breeze, stench, glitter: glitter && !has_gold, ..Signals::default() };
        }
    }

    let mut route = Vec::new();
    if let Some(belief) = belief.filter(|b| b.step == step && matches!(next, Decision::Command(_)))
    {
        route.push(tile_of(place));
        route.extend(belief.route.iter().filter_map(|&index| size.tiles().nth(index.into())));
        route.dedup();
    }
    // The last percept comes on another topic than the status, and maybe after it.
    let died = matches!(&next, Decision::End(status) if status.state == State::Died);
    let death = died.then(|| Signals { dead: true, ..Signals::default() });
    let mut cave = Cave {
        squares,
        sensed: death.or(log.percept(step).map(signals)),
        has_arrow: wumpus_alive && !has_shot,
        shot: shooting.and_then(|command| shot(log, command, size, wumpus_alive)),
        has_gold,
        wumpus_alive,
        policy: log.agents.last().and_then(|status| status.policy.parse().ok()),
        world: world.filter(|world| world.size() == size).cloned(),
    };
    if let Decision::End(status) = &mut next
        && died
    {
        let cause = cause_of_death(&cave, size, tile_of(place));
        status.reason += &format!("{}{cause}", if status.reason.is_empty() { "" } else { ": " });
        let square = &mut cave.squares[size.index(tile_of(place))];
        // The death is one more percept: of all that the tile might have held, it held a danger.
        let given_death =
            |chance: f64| if chance > 0.0 { (chance / square.risk).min(1.0) } else { 0.0 };
        let [pit, wumpus] = [square.pit, square.wumpus].map(given_death);
        *square = Square { mark: Mark::Deadly, pit, wumpus, gold: 0.0, risk: 1.0, ..*square };
    }
    Frame {
        episode: log.number,
        step,
        title: cave_title(log, size),
        size,
        robots: vec![Piece { name: WUMPUS_ROBOT.into(), colour: None, place }],
        route,
        scene: GameView::Cave(cave),
        next,
    }
}

/// `None` for a shot straight at the wall.
fn shot(log: &LoggedGame, command: &Command, size: Size, wumpus_alive: bool) -> Option<Shot> {
    let from = Some(command.pose_after()).filter(|&place| is_on(size, place)).map(tile_of)?;
    let reach = if kind(log) == Game::Classic { usize::MAX } else { 1 };
    let line = successors(Some(from), |&tile| size.step(tile, Heading::nearest(command.yaw)));
    let line = line.skip(1).take(reach);
    let before = log.beliefs.get(&(command.step - 1));
    let may_hold_wumpus =
        |tile: &Tile| before.is_none_or(|it| it.wumpus.get(size.index(*tile)) != Some(&0.0));
    let hit = line.clone().filter(may_hold_wumpus).exactly_one().ok().filter(|_| !wumpus_alive);
    Some(Shot { from, to: hit.or(line.last())?, has_hit: hit.is_some() })
}

/// The robot cannot sense what killed it, so without the true world only the belief can tell.
fn cause_of_death(cave: &Cave, size: Size, tile: Tile) -> &'static str {
    let Square { pit, wumpus, .. } = cave.squares[size.index(tile)];
    let suspects = match &cave.world {
        Some(world) => (world.has_pit(tile), cave.wumpus_alive && world.wumpus() == tile),
        None => (pit > 0.0, wumpus > 0.0),
    };
    match suspects {
        (true, false) => "it fell into a pit",
        (false, true) => "the wumpus ate it",
        (true, true) if cave.world.is_some() => "it fell into a pit with the wumpus in it",
        _ => "it met a pit or the wumpus, and its senses cannot tell which",
    }
}

fn cave_title(log: &LoggedGame, size: Size) -> String {
    let mut title = format!("{} {size}", game_name(kind(log)));
    if let Some(Ok(pits)) = log.board().map(|board| usize::try_from(board.pits)) {
        title += &format!(", {}", counted(pits, "pit"));
    }
    if let Some(status) = log.agents.last().filter(|status| !status.policy.is_empty()) {
        title += &format!(", policy {}", status.policy);
        title += if status.probe_shots { "" } else { ", no probe shots" };
    }
    title
}

fn squares(belief: &Belief, size: Size, variant: Variant) -> Vec<Square> {
    let is_explored = |tile| belief.explored[size.index(tile)];
    let square = |tile| {
        let [pit, wumpus, gold] =
            [&belief.pit, &belief.wumpus, &belief.gold].map(|p| p[size.index(tile)].min(1.0));
        let risk = variant.risk(pit, wumpus);
        let mark = match risk {
            _ if is_explored(tile) => Mark::Explored,
            0.0 => Mark::Safe,
            1.0 => Mark::Deadly,
            _ if size.neighbours(tile).any(is_explored) => Mark::Risky,
            _ => Mark::Distant,
        };
        Square { mark, pit, wumpus, gold, risk, signals: Signals::default() }
    };
    size.tiles().map(square).collect()
}

fn fleet_frame(log: &LoggedGame, step: u32, done: u32, next: Decision) -> Frame {
    let size = Size::STANDARD;
    let layout = log.board().and_then(|board| Layout::from_rows(&board.rows).ok());
    let jumps: Vec<Jump> = (log.plan.iter().flat_map(|plan| &plan.jumps).take(MAX_JUMPS))
        .filter(|jump| jump.ends().iter().all(|&tile| size.contains(tile)))
        .map(|jump| Jump { robot: printable(&jump.robot), ..*jump })
        .collect();
    let jumped = jumps.iter().take_while(|jump| jump.last_step <= done).count();

    let facing_north = |tile| PoseInTiles::from(TilePose { tile, heading: Heading::North });
    let robots = layout.iter().flat_map(Layout::robots).map(|robot| {
        let is_own = |command: &&Command| command.robot == robot.name;
        let landing = jumps[..jumped].iter().rfind(|jump| jump.robot == robot.name);
        // A viewer that came late has missed commands, but the plan tells where they led.
        let since = landing.map_or(0, |jump| jump.last_step);
        let latest = (since..=done).filter_map(|step| log.command(step)).rfind(is_own);
        let coming = log.command(done + 1).filter(is_own);
        let place = (coming.map(Command::pose_before).or(latest.map(Command::pose_after)))
            .filter(|&place| is_on(size, place))
            .unwrap_or(facing_north(landing.map_or(robot.tile, |jump| jump.ends()[1])));
        Piece { name: robot.name, colour: Some(robot.colour), place }
    });
    let under_way = jumps.get(jumped).filter(|_| matches!(next, Decision::Command(_)));
    let name = game_name(Game::HotSpot);
    Frame {
        episode: log.number,
        step,
        title: layout.map_or(name.into(), |layout| format!("{name} {}", layout.rows().join("/"))),
        size,
        robots: robots.collect(),
        route: under_way.map(Jump::ends).into_iter().flatten().collect(),
        scene: GameView::Fleet(Fleet { jumps, done: jumped }),
        next,
    }
}

pub(super) fn is_on(size: Size, PoseInTiles { x, y, yaw }: PoseInTiles) -> bool {
    let within = |along: f64, count: u8| (0.0..=f64::from(count) - 1.0).contains(&along);
    within(x, size.width) && within(y, size.height) && yaw.abs() <= std::f64::consts::TAU
}
