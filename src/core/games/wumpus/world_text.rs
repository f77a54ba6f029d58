//! A world as the text of a world file.

use itertools::Itertools;

use super::{Variant, World};
use crate::games::grid::Tile;

impl World {
    /// The grid, top row first. Commas part the cells if things share one.
    pub fn rows(&self) -> Vec<String> {
        let cell = |tile| {
            let things = [
                (tile == self.wumpus(), 'W'),
                (tile == self.gold(), 'G'),
                (self.has_pit(tile), 'P'),
            ];
            let letters: String = things.iter().filter(|it| it.0).map(|it| it.1).collect();
            if letters.is_empty() { ".".to_owned() } else { letters }
        };
        let cells: Vec<String> = self.size().tiles().map(cell).collect();
        let separator = if cells.iter().any(|cell| cell.len() > 1) { "," } else { "" };
        cells.chunks(self.size().width.into()).rev().map(|row| row.join(separator)).collect()
    }

    /// Lines that read back as this world and its game, with no flag: a grid for `wumpus`, and
    /// UC Irvine's numbers for `classic`.
    pub fn file_text(&self) -> String {
        if self.variant() == Variant::Wumpus {
            return self.rows().join("\n");
        }
        let pair = |Tile { x, y }| format!("{x} {y}");
        let size = format!("{} {}", self.size().width, self.size().height);
        let head = [size, pair(self.wumpus()), pair(self.gold()), self.pits().count().to_string()];
        head.into_iter().chain(self.pits().map(pair)).join("\n")
    }
}
