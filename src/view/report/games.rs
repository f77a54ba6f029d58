//! The report that steps through games.

use serde_json::{Value, json};

use crate::games::grid::{PoseInTiles, Tile};
use crate::games::hotspot::RED_HOME;
use crate::games::wumpus::World;
use crate::view::frame::{Cave, Frame, GameView, percent, signal_names};

/// The games of one page.
#[derive(Default)]
pub(crate) struct Games(Vec<Value>);

impl Games {
    /// More would make a page that is slow to open.
    pub(crate) const LIMIT: usize = 200;

    /// Adds each game in `frames`, and returns how many there was no room for.
    pub(crate) fn add(&mut self, frames: &[Frame]) -> usize {
        let mut games = frames.chunk_by(|a, b| a.episode == b.episode);
        let room = Self::LIMIT - self.0.len();
        self.0.extend(games.by_ref().take(room).map(game));
        games.count()
    }

    pub(crate) fn html(&self) -> String {
        super::page(include_str!("games.html"), include_str!("games.js"), &json!(self.0))
    }
}

/// `frames` is not empty. Most steps teach nothing, so they share their belief with the one before.
fn game(frames: &[Frame]) -> Value {
    let mut beliefs = Vec::new();
    let mut steps = Vec::new();
    for frame in frames {
        let mut step = step(frame);
        if let GameView::Cave(cave) = &frame.scene {
            let belief = belief(cave);
            if beliefs.last() != Some(&belief) {
                beliefs.push(belief);
            }
            step["belief"] = json!(beliefs.len() - 1);
            step["situation"] = json!(cave.situation());
            step["hasGold"] = json!(cave.has_gold);
            step["wumpusAlive"] = json!(cave.wumpus_alive);
        }
        steps.push(step);
    }
    let last = &frames[frames.len() - 1];
    let world = match &last.scene {
        GameView::Cave(cave) => cave.world.as_ref().map(world),
        GameView::Fleet(_) => None,
    };
    let goal = point(RED_HOME);
    json!({"title": last.title, "steps": steps, "beliefs": beliefs, "world": world, "goal": goal})
}

fn step(frame: &Frame) -> Value {
    let robots = frame.robots.iter().map(|robot| {
        let colour = robot.colour.map(|colour| colour.to_string());
        let PoseInTiles { x, y, yaw } = robot.place;
        json!([x, y, yaw.to_degrees().round(), colour, robot.label()])
    });
    json!({
        "headline": frame.headline(),
        "reason": frame.reason(),
        "ending": frame.ending(),
        "size": [frame.size.width, frame.size.height],
        "robots": robots.collect::<Value>(),
        "route": frame.route.iter().copied().map(point).collect::<Value>(),
    })
}

fn belief(cave: &Cave) -> Value {
    let squares = cave.squares.iter().map(|square| {
        let chances = [square.risk, square.pit, square.wumpus, square.gold].map(percent);
        json!([square.mark, chances, signal_names(square.signals)])
    });
    squares.collect()
}

fn world(world: &World) -> Value {
    let pits: Value = world.pits().map(point).collect();
    json!({"pits": pits, "wumpus": point(world.wumpus()), "gold": point(world.gold())})
}

fn point(tile: Tile) -> Value {
    json!([tile.x, tile.y])
}
