//! One moment of a game, checked and ready to draw.

use womper_core::games::grid::{PoseInTiles, Size, Tile, TileSet};
use womper_core::games::hotspot::Colour;
use womper_core::games::wumpus::{Policy, Signals, World};
use womper_core::protocol::{Command, Game, Jump, State, Status};

/// The game after `step` commands, and what the agent decided there. Its text is printable, its
/// numbers are finite, and whatever has a place is on the board.
#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    pub episode: u32,
    pub step: u32,
    /// The game and its settings, in a few words.
    pub title: String,
    pub size: Size,
    pub robots: Vec<Piece>,
    /// Where the robot that moves next means to go, from where it stands.
    pub route: Vec<Tile>,
    pub scene: GameView,
    pub next: Decision,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Piece {
    pub name: String,
    /// The Wumpus robot has none.
    pub colour: Option<Colour>,
    pub place: PoseInTiles,
}

#[derive(Clone, Debug, PartialEq)]
pub enum GameView {
    Cave(Cave),
    Fleet(Fleet),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Decision {
    Command(Command),
    End(Status),
}

/// A Wumpus game.
#[derive(Clone, Debug, PartialEq)]
pub struct Cave {
    /// Indexed by [`Size::index`].
    pub squares: Vec<Square>,
    /// The percept of this step, if it was heard.
    pub sensed: Option<Signals>,
    pub has_arrow: bool,
    /// The arrow, from the step that shoots it on.
    pub shot: Option<Shot>,
    pub has_gold: bool,
    pub wumpus_alive: bool,
    /// An outside agent has none of ours.
    pub policy: Option<Policy>,
    /// The truth, where the viewer has it. The agent never does.
    pub world: Option<World>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shot {
    pub from: Tile,
    pub to: Tile,
    /// The wumpus is known to lie dead on `to`.
    pub has_hit: bool,
}

/// A Hot Spot game.
#[derive(Clone, Debug, PartialEq)]
pub struct Fleet {
    pub jumps: Vec<Jump>,
    /// How many of them are complete.
    pub done: usize,
}

/// What the agent believes about one tile.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Square {
    pub mark: Mark,
    pub pit: f64,
    pub wumpus: f64,
    pub gold: f64,
    /// The chance that entering kills.
    pub risk: f64,
    /// What was last sensed here.
    pub signals: Signals,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Mark {
    /// No belief has been heard.
    #[default]
    Unknown,
    Explored,
    Safe,
    /// Next to an explored tile, and it may kill.
    Risky,
    /// It may kill, but no explored tile is next to it.
    Distant,
    Deadly,
}

impl Frame {
    pub fn is_last(&self) -> bool {
        matches!(self.next, Decision::End(_))
    }

    /// What happens next, such as "step 3: move north to (0,2)", or how the game ended.
    pub fn headline(&self) -> String {
        match (&self.next, &self.scene) {
            (Decision::Command(command), GameView::Cave(_)) => {
                format!("step {}: {}", command.step, command.summary())
            }
            (Decision::Command(command), GameView::Fleet(_)) => {
                format!("step {}: {}, {}", command.step, command.robot, command.summary())
            }
            (Decision::End(status), _) => status.state.to_string().replace('_', " "),
        }
    }

    pub fn reason(&self) -> &str {
        match &self.next {
            Decision::Command(command) => &command.reason,
            Decision::End(status) => &status.reason,
        }
    }

    pub fn ending(&self) -> Option<State> {
        match &self.next {
            Decision::Command(_) => None,
            Decision::End(status) => Some(status.state),
        }
    }

    pub(super) fn robot_on(&self, tile: Tile) -> Option<&Piece> {
        self.robots.iter().find(|robot| tile_of(robot.place) == tile)
    }

    /// Whether this shows anything but a robot further along its way than in `earlier`.
    pub(crate) fn is_news_after(&self, earlier: &Self) -> bool {
        let odds = |square: &Square| (square.mark, square.pit, square.wumpus, square.gold);
        match (&self.scene, &earlier.scene) {
            _ if self.episode != earlier.episode || self.is_last() => true,
            (GameView::Cave(now), GameView::Cave(then)) => {
                !now.squares.iter().map(odds).eq(then.squares.iter().map(odds))
            }
            (GameView::Fleet(now), GameView::Fleet(then)) => now.done != then.done,
            _ => true,
        }
    }
}

impl Piece {
    pub(crate) fn label(&self) -> String {
        self.colour.map(|colour| colour.label(&self.name)).unwrap_or_default()
    }
}

impl Cave {
    /// Such as "senses breeze, glitter; arrow ready".
    pub(crate) fn situation(&self) -> String {
        let senses = self.sensed.map(|signals| match signal_names(signals).join(", ") {
            _ if signals.dead => "dead".to_owned(),
            names if names.is_empty() => "senses nothing".to_owned(),
            names => format!("senses {names}"),
        });
        let arrow = match (self.has_arrow, self.wumpus_alive) {
            (_, false) => "wumpus dead",
            (true, _) => "arrow ready",
            (false, _) => "arrow spent",
        };
        let gold = self.has_gold.then_some("carrying the gold");
        let parts: Vec<_> = [senses.as_deref(), Some(arrow), gold].into_iter().flatten().collect();
        parts.join("; ")
    }
}

pub(crate) fn signal_names(signals: Signals) -> Vec<&'static str> {
    let Signals { breeze, stench, glitter, gold, scream, dead } = signals;
    let sensed = [breeze, stench, glitter, gold, scream, dead];
    let names = ["breeze", "stench", "glitter", "gold", "scream", "dead"];
    sensed.into_iter().zip(names).filter_map(|(sensed, name)| sensed.then_some(name)).collect()
}

/// Never rounds a doubt into a certainty: only 0 gives 0, and only 1 gives 100.
pub(crate) fn percent(chance: f64) -> u8 {
    match chance {
        ..=0.0 => 0,
        1.0.. => 100,
        _ => ((chance * 100.0).round() as u8).clamp(1, 99),
    }
}

pub(super) fn game_name(game: Game) -> &'static str {
    match game {
        Game::Wumpus => "Wumpus",
        Game::Classic => "Classic Wumpus",
        Game::HotSpot => "Hot Spot",
        _ => "Unknown game",
    }
}

pub(super) fn tile_of(place: PoseInTiles) -> Tile {
    Tile::new(place.x.round() as u8, place.y.round() as u8)
}

pub(super) fn is_drawable(size: Size) -> bool {
    [size.width, size.height].iter().all(|&side| (1..=TileSet::SIDE).contains(&side.into()))
}
