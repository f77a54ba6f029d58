use super::Heading;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, derive_more::Display)]
#[display("({x},{y})")]
pub struct Tile {
    pub x: u8,
    pub y: u8,
}

impl Tile {
    pub const fn new(x: u8, y: u8) -> Self {
        Self { x, y }
    }

    pub(crate) fn poses(self) -> impl Iterator<Item = TilePose> {
        Heading::ALL.into_iter().map(move |heading| TilePose { tile: self, heading })
    }
}

/// A robot on the centre of a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TilePose {
    pub tile: Tile,
    pub heading: Heading,
}

/// The extent of a board, in tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, derive_more::Display)]
#[display("{width}x{height}")]
pub struct Size {
    pub width: u8,
    pub height: u8,
}

impl Size {
    pub const STANDARD: Self = Self::new(4, 4);

    pub const fn new(width: u8, height: u8) -> Self {
        Self { width, height }
    }

    pub fn area(self) -> usize {
        usize::from(self.width) * usize::from(self.height)
    }

    pub fn contains(self, tile: Tile) -> bool {
        tile.x < self.width && tile.y < self.height
    }

    /// The position of `tile` in [`Self::tiles`].
    pub fn index(self, tile: Tile) -> usize {
        usize::from(tile.y) * usize::from(self.width) + usize::from(tile.x)
    }

    /// Row by row from the south-west corner.
    pub fn tiles(self) -> impl Iterator<Item = Tile> {
        (0..self.height).flat_map(move |y| (0..self.width).map(move |x| Tile::new(x, y)))
    }

    /// The next tile that way, unless a wall is there.
    pub fn step(self, from: Tile, heading: Heading) -> Option<Tile> {
        let (dx, dy) = heading.delta();
        let to = Tile::new(from.x.checked_add_signed(dx)?, from.y.checked_add_signed(dy)?);
        self.contains(to).then_some(to)
    }

    pub fn neighbours(self, tile: Tile) -> impl Iterator<Item = Tile> {
        Heading::ALL.into_iter().filter_map(move |heading| self.step(tile, heading))
    }
}
