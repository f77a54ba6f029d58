//! What a page can ask of its node.

use r2r::womper::msg::GameChoice;
use r2r::womper::srv::FloorRequest;
use serde::Deserialize;
use womper_core::protocol::{Game, printable};

/// What to tell the person: nothing or some news if it was done, and why not if it was not.
pub(super) type Outcome = Result<String, String>;

/// The JSON of `POST /request`, such as `{"do": "stop"}`.
#[derive(Debug, Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub(super) enum Request {
    Stop,
    /// `stop` is the number of the stop that the person saw.
    Release {
        stop: u64,
    },
    /// Releases the stop of a source that has gone.
    ClearStop {
        source: String,
        number: u64,
    },
    /// A request for the game manager, as `FloorRequest` has it.
    Floor {
        request: String,
        #[serde(default)]
        robot: String,
        #[serde(default)]
        revision: u64,
    },
    RollCall,
    NewGame(Choice),
    /// Starts a Wumpus game in which the person is the sensor.
    SenseGame(Choice),
    /// `text` is what the person would type to `operator_node`.
    Answer {
        question: u32,
        text: String,
    },
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Choice {
    pub game: String,
    pub policy: String,
    /// A board or a world, top row first.
    pub rows: Vec<String>,
    pub seed: Option<u32>,
    pub difficulty: u8,
    pub from_camera: bool,
    /// Of a game in which the person is the sensor.
    pub size: [u8; 2],
    /// No robot reports that a command is done.
    pub by_hand: bool,
    pub revision: u64,
}

/// A call of `floor_request` that has only a name.
pub(super) fn named(request: &str) -> FloorRequest::Request {
    FloorRequest::Request { request: printable(request), ..Default::default() }
}

impl Choice {
    pub fn into_call(self, request: &str) -> Result<FloorRequest::Request, String> {
        let is_tiles = |row: &String| !row.is_empty() && row.chars().all(|c| ".RGBPW".contains(c));
        if !self.rows.iter().all(is_tiles) {
            return Err("a row may hold only the letters R, G, B, P and W, and dots".into());
        }
        let kind: Game = self.game.parse().map_err(|error| format!("unknown game: {error}"))?;
        let mut game = GameChoice {
            // r2r panics on a NUL, so every text from a browser is made printable.
            game: printable(&self.game),
            policy: printable(&self.policy),
            seed: self.seed.map_or(-1, i64::from),
            difficulty: self.difficulty,
            from_camera: self.from_camera,
            width: self.size[0],
            height: self.size[1],
            by_hand: self.by_hand,
            ..Default::default()
        };
        let rows = if kind == Game::HotSpot { &mut game.board } else { &mut game.world };
        *rows = self.rows.join("/");
        Ok(FloorRequest::Request { game, revision: self.revision, ..named(request) })
    }
}
