//! What a page can ask of its node.

use serde::Deserialize;

/// What to tell the person: nothing or some news if it was done, and why not if it was not.
pub(super) type Outcome = Result<String, String>;

/// The JSON of `POST /request`, such as `{"do": "pause"}`.
#[derive(Debug, Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub(super) enum Request {
    Stop,
    /// `stop` is the number of the stop that the person saw.
    Release {
        stop: u32,
    },
    /// Releases the stop of a source that has gone. A browser holds `number` as a float.
    ClearStop {
        source: String,
        number: f64,
    },
    Pause,
    Resume,
    Step,
    Abort,
    /// A request for the game manager, as `FloorRequest` has it.
    Floor {
        request: String,
        #[serde(default)]
        robot: String,
        #[serde(default)]
        revision: u64,
    },
    RollCall,
    AnchorAll,
    ShowWorld,
    HideWorld,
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
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SenseGame {
    pub game: String,
    pub policy: String,
    pub size: [u8; 2],
    /// No robot reports that a command is done.
    pub by_hand: bool,
}
