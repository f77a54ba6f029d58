use super::{PoseInTiles, Size, Tile};

/// A tile's centre on the board or beside it, where a robot that is not playing is parked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, derive_more::Display)]
#[display("({x},{y})")]
pub struct Spot {
    pub x: i8,
    pub y: i8,
}

impl Spot {
    /// Along the south, north, west and east sides. The corners are left to the camera's tags.
    pub fn around(size: Size) -> impl Iterator<Item = Self> + Clone {
        let (width, height) = (size.width as i8, size.height as i8);
        let rows =
            [-1, height].into_iter().flat_map(move |y| (0..width).map(move |x| Self { x, y }));
        rows.chain(
            [-1, width].into_iter().flat_map(move |x| (0..height).map(move |y| Self { x, y })),
        )
    }

    pub fn nearest(pose: PoseInTiles) -> Self {
        Self { x: pose.x.round() as i8, y: pose.y.round() as i8 }
    }

    pub fn is_on(self, size: Size) -> bool {
        self.facing(0.0).tile(size).is_some()
    }

    pub fn facing(self, yaw: f64) -> PoseInTiles {
        PoseInTiles { x: self.x.into(), y: self.y.into(), yaw }
    }
}

impl From<Tile> for Spot {
    fn from(tile: Tile) -> Self {
        Self { x: tile.x as i8, y: tile.y as i8 }
    }
}
