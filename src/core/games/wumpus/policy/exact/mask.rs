//! Sets of tiles as bits, for boards of at most 16 tiles.

/// A set of tiles, by [`Size::index`](crate::games::grid::Size::index).
pub(super) type Mask = u16;
pub(super) const MOST_TILES: usize = Mask::BITS as usize;

pub(super) fn indices(mut mask: Mask) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let at = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(at)
    })
}
