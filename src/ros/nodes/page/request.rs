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
    NewGame(NewGame),
    /// Starts a Wumpus game in which the person is the sensor.
    SenseGame(SenseGame),
    /// `text` is what the person would type to `operator_node`.
    Answer {
        question: u32,
        text: String,
    },
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct NewGame {
    pub game: String,
    pub policy: String,
    /// A board or a world, top row first.
    pub rows: Vec<String>,
    pub seed: Option<u32>,
    pub difficulty: u8,
    pub from_camera: bool,
    pub revision: u64,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SenseGame {
    pub game: String,
    pub policy: String,
    pub size: [u8; 2],
    /// No robot reports that a command is done.
    pub by_hand: bool,
    #[serde(default)]
    pub revision: u64,
}

/// A call of `floor_request` that has only a name.
pub(super) fn named(request: &str) -> FloorRequest::Request {
    FloorRequest::Request { request: printable(request), ..Default::default() }
}

impl NewGame {
    pub fn into_call(self) -> Result<FloorRequest::Request, String> {
        let Self { game, policy, rows, seed, difficulty, from_camera, revision } = self;
        let is_tiles = |row: &String| !row.is_empty() && row.chars().all(|c| ".RGBPW".contains(c));
        if !rows.iter().all(is_tiles) {
            return Err("a row may hold only the letters R, G, B, P and W, and dots".into());
        }
        let kind: Game = game.parse().map_err(|error| format!("unknown game: {error}"))?;
        let mut game = GameChoice { seed: seed.map_or(-1, i64::from), ..choice(&game, &policy) };
        (game.difficulty, game.from_camera) = (difficulty, from_camera);
        *(if kind == Game::HotSpot { &mut game.board } else { &mut game.world }) = rows.join("/");
        Ok(FloorRequest::Request { game, revision, ..named("new_game") })
    }
}

impl SenseGame {
    pub fn into_call(self) -> FloorRequest::Request {
        let Self { game, policy, size: [width, height], by_hand, revision } = self;
        let game = GameChoice { width, height, by_hand, ..choice(&game, &policy) };
        FloorRequest::Request { game, revision, ..named("sense_game") }
    }
}

/// r2r panics on a NUL, so every text from a browser is made printable.
fn choice(game: &str, policy: &str) -> GameChoice {
    GameChoice { game: printable(game), policy: printable(policy), ..Default::default() }
}
