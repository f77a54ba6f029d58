//! The floor as a visitor sees it: the JSON that `scene.js` draws beside a step's belief.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use womper_core::games::grid::{PoseInTiles, Size};
use womper_core::games::hotspot::{Colour, Layout, RED_HOME};
use womper_core::protocol::{Board, FloorState, Game, RobotState, printable};

use super::robot_names::RobotNames;
use crate::view::frame::Frame;
use crate::view::heard_game::is_drawable;
use crate::view::html::drawing;

pub(super) struct Scene<'a> {
    pub game: Option<Game>,
    /// The game's board, while the robots drive to it.
    pub coming: Option<&'a Board>,
    /// With each robot where its driver has it.
    pub frame: Option<&'a Frame>,
    pub floor: Option<&'a FloorState>,
    pub reports: Vec<(&'a RobotState, PoseInTiles)>,
    pub colours: &'a BTreeMap<String, Colour>,
    pub names: &'a RobotNames,
}

impl Scene<'_> {
    pub fn json(&self) -> Value {
        let floor = self.floor.map(|floor| Size::new(floor.width, floor.height));
        let sizes = [self.frame.map(|frame| frame.size), self.coming.map(Board::size), floor];
        let size =
            sizes.into_iter().flatten().find(|&it| is_drawable(it)).unwrap_or(Size::STANDARD);
        let layout = self.coming.and_then(|board| Layout::from_rows(&board.rows).ok());
        let starts = layout.iter().flat_map(Layout::robots);
        json!({
            "size": [size.width, size.height],
            "hasRing": floor.is_some_and(is_drawable),
            "isCave": self.game.is_some_and(|game| game != Game::HotSpot),
            "goal": (self.game == Some(Game::HotSpot)).then_some([RED_HOME.x, RED_HOME.y]),
            "starts": starts.map(|it| json!([it.tile.x, it.tile.y, it.colour.to_string()])).collect::<Value>(),
            "robots": self.robots(),
        })
    }

    /// The game's robots, then every other robot whose place is known.
    fn robots(&self) -> Value {
        let pieces = || self.frame.iter().flat_map(|frame| &frame.robots);
        let mut shown: Vec<(String, PoseInTiles, Option<Colour>)> =
            pieces().map(|it| (self.names.of_role(&it.name), it.place, it.colour)).collect();
        let reported = self.reports.iter().map(|(it, pose)| (&it.robot, &it.role, *pose));
        let listed = self.floor.iter().flat_map(|floor| &floor.robots).filter(|it| it.on_floor);
        let listed =
            listed.map(|it| (&it.name, &it.role, PoseInTiles { x: it.x, y: it.y, yaw: it.yaw }));
        for (name, role, pose) in reported.chain(listed) {
            let is_named_for_role = name == role && !self.colours.contains_key(name);
            let name = if is_named_for_role { self.names.of_role(role) } else { printable(name) };
            if shown.iter().all(|(known, ..)| *known != name) {
                shown.push((name, pose, None));
            }
        }
        let draw = |(name, pose, colour): &(String, PoseInTiles, Option<Colour>)| {
            let colour = colour.or(self.colours.get(name).copied()).map(|it| it.to_string());
            drawing::robot(*pose, Some(colour.as_deref().unwrap_or("spare")), name)
        };
        shown.iter().map(draw).collect()
    }
}
