//! Why a picture gives no game, and warnings about a picture.

use itertools::Itertools;
use womper_core::games::grid::{Size, Tile};

use super::Tag;

/// More than the largest world has. Each tag takes time to refine.
pub(super) const MAX_TAGS: usize = 400;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Problem {
    #[error(
        "no tag is in the picture; tags must be sharp, about 20 pixels across or more, and not \
         mirrored"
    )]
    NoTags,
    #[error(
        "the picture is blank: take off the lens's cap, or check the picture's encoding, since \
         YUYV that is labelled UYVY looks like this"
    )]
    Blank,
    #[error("the picture has more tags than the limit of {MAX_TAGS}")]
    TooManyTags,
    #[error("the picture is too large to search in the memory that is free")]
    OutOfMemory,
    #[error("a floor tag is missing: the picture does not show {}", list(.0))]
    FloorTagsMissing(Vec<Tag>),
    #[error("the camera has moved, and a floor tag is missing: it cannot see {}", list(.0))]
    MovedAndCovered(Vec<Tag>),
    #[error("{0} is in the picture twice")]
    Twice(Tag),
    #[error(
        "the floor tags are out of order: 0, 1, 2 and 3 must go anticlockwise around the board, \
         from its south-west corner"
    )]
    FloorTagsOutOfOrder,
    #[error(
        "the floor tags do not mark out a {0} board: check its size, and that each tag lies flat \
         within a tenth of a tile of the centre of the tile diagonally outside a corner"
    )]
    NotThisBoard(Size),
    #[error(
        "the floor tags do not mark out a board of square tiles: check that each lies flat \
         within a tenth of a tile of the centre of the tile diagonally outside a corner"
    )]
    NotABoard,
    /// It names no tile, since `floor_view`'s problem reaches visitors and the tag may be a card.
    #[error("a tag on the board cannot be read: check the floor for glare or a shadow")]
    UnreadableTag,
}

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum Warning {
    #[error(
        "the robots' tags look {} than {given} m: check the tag size, the tag height and the \
         tile size",
        if measured > given { "larger" } else { "smaller" }
    )]
    TagSize { measured: f64, given: f64 },
    #[error("camera_info does not fit the picture, so the lens is worked out from the tags")]
    LensDoesNotFit,
    #[error("the camera has moved, and its new place is now known")]
    CameraMoved,
    #[error("{0} has been moved, so the place where it lay is used")]
    FloorTagMoved(Tag),
    #[error("{0} is covered, so the place where it lay is used")]
    FloorTagCovered(Tag),
    #[error("a square on {0} looks like a tag, but cannot be read")]
    Unreadable(Tile),
    #[error("tag {} is on the board, and is ignored: no robot or card has that number", .0.0)]
    UnusedTag(Tag),
    #[error(
        "{0} is under 20 pixels across, and may be missed: move the camera nearer, or raise its resolution"
    )]
    TooSmall(Tag),
    #[error("{0} is too bright, and may be missed: shade it, or lower the camera's exposure")]
    TooBright(Tag),
}

fn list(tags: &[Tag]) -> String {
    tags.iter().join(" or ")
}
