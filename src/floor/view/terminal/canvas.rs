//! A sheet of characters to draw on, and the lines of a board.

use anstyle::Style;
use womper_core::games::grid::{PoseInTiles, Size, Tile};

use super::look::{Look, ink};

/// It grows as it is drawn on. Each character must be one column wide.
#[derive(Default)]
pub(super) struct Canvas(Vec<Vec<(char, Style)>>);

impl Canvas {
    pub(super) fn put(&mut self, (column, row): (usize, usize), text: &str, ink: Style) {
        self.0.resize(self.0.len().max(row + 1), Vec::new());
        let line = &mut self.0[row];
        for (column, symbol) in (column..).zip(text.chars()) {
            line.resize(line.len().max(column + 1), (' ', ink::PLAIN));
            line[column] = (symbol, ink);
        }
    }

    /// Words with a space between them, centred on `column`.
    pub(super) fn centre(&mut self, (column, row): (usize, usize), words: &[(String, Style)]) {
        let width: usize = words.iter().map(|(word, _)| word.chars().count() + 1).sum();
        let mut column = column.saturating_sub(width.saturating_sub(1) / 2);
        for (word, ink) in words {
            self.put((column, row), word, *ink);
            column += word.chars().count() + 1;
        }
    }

    pub(super) fn lines(&self, look: Look) -> Vec<String> {
        let paint = |run: &[(char, Style)]| {
            look.paint(run[0].1, &run.iter().map(|cell| cell.0).collect::<String>())
        };
        let runs = self.0.iter().map(|line| line.chunk_by(|a, b| a.1 == b.1));
        runs.map(|runs| runs.map(paint).collect::<String>().trim_end().to_owned()).collect()
    }
}

/// Where a board's tiles fall on a canvas.
#[derive(Clone, Copy)]
pub(super) struct Lattice {
    pub size: Size,
    /// The column of the numbers up its left side.
    pub left: usize,
    pub pitch: Pitch,
}

/// From one tile to the next. With one row there is no room for lines.
#[derive(Clone, Copy)]
pub(super) struct Pitch {
    pub columns: usize,
    pub rows: usize,
}

impl Lattice {
    /// The columns that the numbers up the side take.
    const MARGIN: usize = 3;

    /// The first column past the board.
    pub(super) fn right(self) -> usize {
        self.left + Self::MARGIN + usize::from(self.size.width) * self.pitch.columns + 1
    }

    /// With the numbers below it.
    pub(super) fn height(self) -> usize {
        usize::from(self.size.height) * self.pitch.rows + usize::from(self.is_ruled()) + 1
    }

    pub(super) fn is_ruled(self) -> bool {
        self.pitch.rows > 1
    }

    /// The middle of the first line of a tile. Half a tile away is on the line between two.
    pub(super) fn at(self, PoseInTiles { x, y, .. }: PoseInTiles) -> (usize, usize) {
        let from_top = f64::from(self.size.height) - 1.0 - y;
        let column = ((x + 0.5) * self.pitch.columns as f64) as usize;
        let row = (from_top * self.pitch.rows as f64) as usize;
        (self.left + Self::MARGIN + column, row + usize::from(self.is_ruled()))
    }

    pub(super) fn on(self, tile: Tile) -> (usize, usize) {
        self.at(PoseInTiles { x: tile.x.into(), y: tile.y.into(), yaw: 0.0 })
    }

    pub(super) fn draw(self, canvas: &mut Canvas, look: Look) {
        for y in 0..self.size.height {
            canvas.put((self.left, self.on(Tile::new(0, y)).1), &format!("{y:>2}"), ink::FAINT);
        }
        for x in 0..self.size.width {
            let below = (self.on(Tile::new(x, 0)).0, self.height() - 1);
            canvas.centre(below, &[(x.to_string(), ink::FAINT)]);
        }
        if self.is_ruled() {
            self.rule(canvas, look);
        }
    }

    fn rule(self, canvas: &mut Canvas, look: Look) {
        let last = self.height() - 2;
        for row in 0..=last {
            let [left, fill, joint, right] = match (row % self.pitch.rows == 0, look.is_rich) {
                (true, true) if row == 0 => ["┌", "─", "┬", "┐"],
                (true, true) if row == last => ["└", "─", "┴", "┘"],
                (true, true) => ["├", "─", "┼", "┤"],
                (false, true) => ["│", " ", "│", "│"],
                (true, false) => ["+", "-", "+", "+"],
                (false, false) => ["|", " ", "|", "|"],
            };
            let tiles =
                vec![fill.repeat(self.pitch.columns - 1); self.size.width.into()].join(joint);
            let start = (self.left + Self::MARGIN, row);
            canvas.put(start, &format!("{left}{tiles}{right}"), ink::FAINT);
        }
    }
}
