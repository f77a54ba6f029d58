//! Frames and worlds as the JSON that `board.js` draws.

use serde_json::{Value, json};
use womper_core::games::grid::{PoseInTiles, Tile};
use womper_core::games::hotspot::RED_HOME;
use womper_core::games::wumpus::World;

use crate::view::frame::{Frame, GameView, Piece, Square, percent, signal_names};

/// All that is needed to draw one frame. It leaves out the true world.
pub(in crate::view) fn step(frame: &Frame) -> Value {
    let mut step = json!({
        "headline": frame.headline(),
        "reason": frame.reason(),
        "ending": frame.ending(),
        "size": [frame.size.width, frame.size.height],
        "robots": frame.robots.iter().map(piece).collect::<Value>(),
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

pub(in crate::view) fn piece(piece: &Piece) -> Value {
    let colour = piece.colour.map(|colour| colour.to_string());
    robot(piece.place, colour.as_deref(), &piece.label())
}

pub(in crate::view) fn robot(pose: PoseInTiles, colour: Option<&str>, label: &str) -> Value {
    // Finer than a pixel is not worth drawing again.
    let [x, y] = [pose.x, pose.y].map(|tiles| (tiles * 200.0).round() / 200.0);
    json!([x, y, pose.yaw.to_degrees().round(), colour, label])
}

/// Hot Spot's jumps, each in words. A Wumpus game has none.
pub(in crate::view) fn jumps(frame: &Frame) -> Value {
    let GameView::Fleet(fleet) = &frame.scene else { return json!([]) };
    let jumps = fleet.jumps.iter().map(|jump| {
        let [from, to] = jump.ends();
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

pub(in crate::view) fn point(tile: Tile) -> Value {
    json!([tile.x, tile.y])
}
