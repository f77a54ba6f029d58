//! Where everything stands: the JSON of the floor for visitors, and of the board with the odds.

use serde_json::{Value, json};
use womper_core::games::grid::{PoseInTiles, Size};
use womper_core::games::hotspot::{Colour, Layout, RED_HOME};
use womper_core::protocol::{Board, FloorState, Game, State, WUMPUS_ROBOT, printable};

use super::current_game::CurrentGame;
use super::robots::{Robot, Robots};
use crate::view::build_frame::is_on;
use crate::view::frame::{GameView, Piece, Shot, is_drawable};
use crate::view::html::drawing;

pub(super) struct Scene<'a> {
    game: CurrentGame<'a>,
    robots: &'a Robots<'a>,
    size: Size,
    /// A fleet parks on a ring of tiles around its floor.
    has_ring: bool,
}

impl<'a> Scene<'a> {
    pub fn new(game: CurrentGame<'a>, robots: &'a Robots, floor: Option<&FloorState>) -> Self {
        let floor = floor.map(|floor| Size::new(floor.width, floor.height));
        let sizes = [game.frame.map(|frame| frame.size), game.board().map(Board::size), floor];
        let size = sizes.into_iter().flatten().find(|&size| is_drawable(size));
        let has_ring = floor.is_some_and(is_drawable) && !game.is_by_hand();
        Self { game, robots, size: size.unwrap_or(Size::STANDARD), has_ring }
    }

    /// What `scene.js` draws.
    pub fn json(&self) -> Value {
        let Self { game, robots, size, has_ring } = *self;
        let coming = game.board().filter(|_| game.frame.is_none());
        let layout = coming.and_then(|board| Layout::from_rows(&board.rows).ok());
        let starts = layout.iter().flat_map(Layout::robots);
        let starts = starts.map(|it| json!([it.tile.x, it.tile.y, it.colour.to_string()]));
        let pieces = self.pieces();
        let named = pieces.iter().map(|piece| {
            let colour = piece.colour.or(robots.with_role(&piece.name).and_then(|it| it.colour));
            painted(piece.place, colour, &robots.name_of(&piece.name))
        });
        let shot = game.frame.and_then(|frame| match &frame.scene {
            GameView::Cave(cave) => cave.shot,
            GameView::Fleet(_) => None,
        });
        json!({
            "size": [size.width, size.height],
            "hasRing": has_ring,
            "isCave": game.is_cave(),
            "goal": (game.kind() == Some(Game::HotSpot)).then_some(drawing::point(RED_HOME)),
            "starts": starts.collect::<Value>(),
            "robots": named.chain(self.bystanders(&pieces)).collect::<Value>(),
            "hasHero": game.is_cave() && !pieces.is_empty(),
            "shot": shot.map(|Shot { from, to, has_hit }| {
                json!({"from": drawing::point(from), "to": drawing::point(to), "hasHit": has_hit})
            }),
        })
    }

    /// What `board.js` draws.
    pub fn step_json(&self) -> Value {
        let empty = || json!({"size": [self.size.width, self.size.height], "route": []});
        let mut step = self.game.frame.map_or_else(empty, drawing::step);
        let pieces = self.pieces();
        step["robots"] =
            pieces.iter().map(drawing::piece).chain(self.bystanders(&pieces)).collect();
        step
    }

    /// The robots that play, where they are now.
    fn pieces(&self) -> Vec<Piece> {
        let game = self.game;
        let Some(frame) = game.frame else {
            // A person is asked about the first tile before the agent has decided anything.
            let variant = game.question().and(game.kind()).and_then(Game::variant);
            let start = variant.map(|variant| variant.start().into());
            let piece = |place| Piece { name: WUMPUS_ROBOT.into(), colour: None, place };
            return start.map(piece).into_iter().collect();
        };
        let placed = |piece: &Piece| {
            let done = game.command().filter(|it| it.robot == piece.name && game.is_command_done());
            let arrived = done.map(|it| it.pose_after()).filter(|&place| is_on(frame.size, place));
            // A robot is stopped as it enters a deadly tile, and is drawn on that tile.
            let is_on_tile = frame.ending() == Some(State::Died) || game.question().is_some();
            let place = match self.robots.with_role(&piece.name).map(Robot::pose) {
                Some(None) if self.has_ring => return None,
                Some(Some(measured)) if !is_on_tile => measured,
                _ => arrived.unwrap_or(piece.place),
            };
            Some(Piece { place, ..piece.clone() })
        };
        frame.robots.iter().filter_map(placed).collect()
    }

    /// Robots with no part in the game stand on its floor all the same, unless it is played by hand.
    fn bystanders(&self, pieces: &[Piece]) -> Vec<Value> {
        let robots = self.robots.all.iter().filter(|_| !self.game.is_by_hand());
        let idle = robots.filter(|robot| pieces.iter().all(|piece| piece.name != robot.role));
        idle.filter_map(|it| Some(painted(it.pose()?, it.colour, &printable(it.name)))).collect()
    }
}

fn painted(pose: PoseInTiles, colour: Option<Colour>, name: &str) -> Value {
    drawing::robot(pose, Some(&colour.map_or("spare".into(), |it| it.to_string())), name)
}
