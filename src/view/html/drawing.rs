//! Frames and worlds as the JSON that `board.js` draws.

use serde_json::{Value, json};

use crate::games::grid::{PoseInTiles, Tile};
use crate::games::hotspot::RED_HOME;
use crate::games::wumpus::World;
use crate::view::frame::{Frame, GameView, Square, percent, signal_names};

/// All that is needed to draw one frame. It leaves out the true world.
pub(in crate::view) fn step(frame: &Frame) -> Value {
    let robots = frame.robots.iter().map(|robot| {
        let colour = robot.colour.map(|colour| colour.to_string());
        let PoseInTiles { x, y, yaw } = robot.place;
        json!([x, y, yaw.to_degrees().round(), colour, robot.label()])
    });
    let mut step = json!({
        "headline": frame.headline(),
        "reason": frame.reason(),
        "ending": frame.ending(),
        "size": [frame.size.width, frame.size.height],
        "robots": robots.collect::<Value>(),
        "route": frame.route.iter().copied().map(point).collect::<Value>(),
    });
    match &frame.scene {
        GameView::Cave(cave) => {
            step["squares"] = cave.squares.iter().map(square).collect();
            step["situation"] = json!(cave.situation());
            step["hasGold"] = json!(cave.has_gold);
            step["wumpusAlive"] = json!(cave.wumpus_alive);
        }
        GameView::Fleet(fleet) => {
            step["goal"] = point(RED_HOME);
            step["jumpsDone"] = json!(fleet.done);
        }
    }
    step
}

/// Hot Spot's jumps, each in words. A Wumpus game has none.
pub(in crate::view) fn jumps(frame: &Frame) -> Value {
    let GameView::Fleet(fleet) = &frame.scene else { return json!([]) };
    let jumps = fleet.jumps.iter().map(|jump| {
        let (from, to) = (Tile::new(jump.from_x, jump.from_y), Tile::new(jump.to_x, jump.to_y));
        format!("{} from {from} to {to}", jump.robot)
    });
    jumps.collect()
}

pub(in crate::view) fn world(world: &World) -> Value {
    let pits: Value = world.pits().map(point).collect();
    json!({"pits": pits, "wumpus": point(world.wumpus()), "gold": point(world.gold())})
}

fn square(square: &Square) -> Value {
    let chances = [square.risk, square.pit, square.wumpus, square.gold].map(percent);
    json!([square.mark, chances, signal_names(square.signals)])
}

fn point(tile: Tile) -> Value {
    json!([tile.x, tile.y])
}
