use std::array;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Sub, SubAssign};
use std::sync::LazyLock;

use super::{Size, Tile};

/// A set of tiles of a board up to 16x16: one bit a tile, four rows to a word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TileSet([u64; 4]);

const WEST_COLUMN: u64 = 0x0001_0001_0001_0001;
const EAST_COLUMN: u64 = WEST_COLUMN << (TileSet::SIDE - 1);

impl TileSet {
    pub const SIDE: usize = 16;
    pub(crate) const EMPTY: Self = Self([0; 4]);

    /// Every tile of a board.
    pub fn all(size: Size) -> Self {
        let columns = WEST_COLUMN * ((1 << size.width) - 1);
        Self(array::from_fn(|word| {
            let rows_beyond = (4 * word as u32 + 4).saturating_sub(size.height.into());
            columns.unbounded_shr(rows_beyond * Self::SIDE as u32)
        }))
    }

    pub fn contains(self, tile: Tile) -> bool {
        let (word, bit) = place(tile);
        self.0[word] & bit != 0
    }

    pub fn insert(&mut self, tile: Tile) {
        let (word, bit) = place(tile);
        self.0[word] |= bit;
    }

    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    pub fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub(crate) fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    /// The tile of a set that has just one.
    pub(crate) fn only(self) -> Option<Tile> {
        let mut tiles = self.iter();
        tiles.next().filter(|_| tiles.next().is_none())
    }

    /// The tiles that are next to a tile of this set, on the largest board.
    #[inline]
    pub fn beside(self) -> Self {
        let [east, north, west, south] = self.shifts();
        east | north | west | south
    }

    /// The tiles that are next to exactly one tile of this set, on the largest board.
    pub(crate) fn beside_one(self) -> Self {
        let [east, north, west, south] = self.shifts();
        let (across, along) = (east | west, north | south);
        (across | along) - (across & along) - (east & west) - (north & south)
    }

    /// The tiles of a board that are next to a tile of this set.
    pub fn neighbours(self, size: Size) -> Self {
        self.beside() & Self::all(size)
    }

    /// The same for one tile. Every step of every game asks this, so the answers are kept.
    pub fn around(tile: Tile, size: Size) -> Self {
        const SIDE: usize = TileSet::SIDE;
        static BESIDE: LazyLock<[[TileSet; SIDE]; SIDE]> = LazyLock::new(|| {
            array::from_fn(|y| {
                array::from_fn(|x| TileSet::from(Tile::new(x as u8, y as u8)).beside())
            })
        });
        BESIDE[usize::from(tile.y)][usize::from(tile.x)] & Self::all(size)
    }

    /// Row by row from the south-west corner.
    pub fn iter(self) -> impl Iterator<Item = Tile> {
        let (mut words, mut at) = (self.0, 0);
        std::iter::from_fn(move || {
            while *words.get(at)? == 0 {
                at += 1;
            }
            let bit = at * 64 + words[at].trailing_zeros() as usize;
            words[at] &= words[at] - 1;
            Some(Tile::new((bit % Self::SIDE) as u8, (bit / Self::SIDE) as u8))
        })
    }

    /// The set moved one tile east, north, west and south.
    #[inline]
    fn shifts(self) -> [Self; 4] {
        let [a, b, c, d] = self.0;
        let up = |word: u64, below: u64| word << Self::SIDE | below >> (3 * Self::SIDE);
        let down = |word: u64, above: u64| word >> Self::SIDE | above << (3 * Self::SIDE);
        [
            Self(self.0.map(|word| word << 1 & !WEST_COLUMN)),
            Self([up(a, 0), up(b, a), up(c, b), up(d, c)]),
            Self(self.0.map(|word| word >> 1 & !EAST_COLUMN)),
            Self([down(a, b), down(b, c), down(c, d), down(d, 0)]),
        ]
    }
}

/// The word that holds a tile, and its bit there.
fn place(tile: Tile) -> (usize, u64) {
    let index = usize::from(tile.y) * TileSet::SIDE + usize::from(tile.x);
    (index / 64, 1 << (index % 64))
}

impl From<Tile> for TileSet {
    fn from(tile: Tile) -> Self {
        let (word, bit) = place(tile);
        Self(array::from_fn(|at| if at == word { bit } else { 0 }))
    }
}

impl FromIterator<Tile> for TileSet {
    fn from_iter<I: IntoIterator<Item = Tile>>(tiles: I) -> Self {
        let mut set = Self::EMPTY;
        tiles.into_iter().for_each(|tile| set.insert(tile));
        set
    }
}

macro_rules! set_operator {
    ($Op:ident $op:ident, $Assign:ident $assign:ident, $words:expr) => {
        impl<T: Into<TileSet>> $Op<T> for TileSet {
            type Output = Self;

            #[inline]
            fn $op(self, other: T) -> Self {
                let other = other.into();
                let combine: fn(u64, u64) -> u64 = $words;
                Self(array::from_fn(|at| combine(self.0[at], other.0[at])))
            }
        }

        impl<T: Into<TileSet>> $Assign<T> for TileSet {
            #[inline]
            fn $assign(&mut self, other: T) {
                *self = self.$op(other);
            }
        }
    };
}

set_operator!(BitAnd bitand, BitAndAssign bitand_assign, |a, b| a & b);
set_operator!(BitOr bitor, BitOrAssign bitor_assign, |a, b| a | b);
set_operator!(Sub sub, SubAssign sub_assign, |a, b| a & !b);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neighbours_stop_at_every_wall() {
        for size in [Size::new(2, 2), Size::new(5, 3), Size::new(16, 16)] {
            assert!(TileSet::all(size).iter().eq(size.tiles()));
            assert_eq!(TileSet::all(size).len(), size.area());
            for tile in size.tiles() {
                assert_eq!(TileSet::from(tile).neighbours(size), size.neighbours(tile).collect());
                assert_eq!(TileSet::from(tile).only(), Some(tile));
            }
        }
    }

    #[test]
    fn beside_one_counts_neighbours() {
        let size = Size::new(16, 16);
        let set: TileSet =
            size.tiles().filter(|tile| ((tile.x * tile.y) ^ tile.y) % 3 == 0).collect();
        let lone = |&tile: &Tile| size.neighbours(tile).filter(|&n| set.contains(n)).count() == 1;
        assert_eq!(set.beside_one(), size.tiles().filter(lone).collect());
    }
}
