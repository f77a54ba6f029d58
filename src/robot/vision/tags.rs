//! What each tag's number stands for.

use std::fmt;
use std::ops::RangeInclusive;

use womper_core::games::grid::{Size, Tile};
use womper_core::games::hotspot::Colour;
use womper_core::games::wumpus::World;
use womper_core::protocol::WUMPUS_ROBOT;

/// The side of a robot's tag's black square, in metres.
pub const DEFAULT_TAG_SIZE: f64 = 0.12;
/// Any size works for floor tags and cards, and this size is the largest that fits on A4 paper.
pub const FLOOR_TAG_SIZE: f64 = 0.16;

/// South-west, south-east, north-east and north-west.
pub(crate) const FLOOR_TAGS: [Tag; 4] = [Tag(0), Tag(1), Tag(2), Tag(3)];
const GREEN: RangeInclusive<u16> = 11..=25;
const BLUE: RangeInclusive<u16> = 30..=37;
const FIRST_PIT: u16 = 50;

/// The number of an AprilTag of the family 36h11.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tag(pub u16);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TagKind {
    Floor,
    /// The red robot also plays Wumpus.
    Robot(Colour),
    Wumpus,
    Gold,
    Pit,
}

impl Tag {
    pub const RED: Self = Self(10);
    pub(crate) const WUMPUS: Self = Self(40);
    pub(crate) const GOLD: Self = Self(41);

    /// `None` for a number that womper does not use.
    pub fn kind(self) -> Option<TagKind> {
        Some(match self {
            Self(0..=3) => TagKind::Floor,
            Self::RED => TagKind::Robot(Colour::Red),
            Self(number) if GREEN.contains(&number) => TagKind::Robot(Colour::Green),
            Self(number) if BLUE.contains(&number) => TagKind::Robot(Colour::Blue),
            Self::WUMPUS => TagKind::Wumpus,
            Self::GOLD => TagKind::Gold,
            Self(FIRST_PIT..) => TagKind::Pit,
            _ => return None,
        })
    }

    pub fn is_robot(self) -> bool {
        matches!(self.kind(), Some(TagKind::Robot(_)))
    }

    /// The tag that goes with a default name: `red` or the Wumpus robot's, `green_1`, `blue_1`, …
    /// The only robot may go without a name.
    pub fn of_robot(name: &str) -> Option<Self> {
        if name.is_empty() || name == WUMPUS_ROBOT {
            return Some(Self::RED);
        }
        (Self::RED.0..=*BLUE.end()).map(Self).find(|tag| tag.robot_name().as_deref() == Some(name))
    }

    /// The default name of the robot that carries this tag.
    pub(crate) fn robot_name(self) -> Option<String> {
        let TagKind::Robot(colour) = self.kind()? else { return None };
        let first = if colour == Colour::Green { *GREEN.start() } else { *BLUE.start() };
        Some(colour.robot_name(u32::from(self.0.saturating_sub(first)) + 1))
    }

    /// What to print under the tag.
    pub fn label(self) -> String {
        match self.kind() {
            Some(TagKind::Floor) => {
                let corners = ["south-west", "south-east", "north-east", "north-west"];
                format!("floor, {}", corners[usize::from(self.0)])
            }
            Some(TagKind::Robot(_)) => self.robot_name().unwrap_or_default(),
            Some(TagKind::Wumpus) => "wumpus".into(),
            Some(TagKind::Gold) => "gold".into(),
            Some(TagKind::Pit) => "pit".into(),
            None => "not used".into(),
        }
    }
}

impl fmt::Display for Tag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "tag {} ({})", self.0, self.label())
    }
}

/// Where the [`FLOOR_TAGS`] lie, in tiles. They are a tile beyond the board, where no robot hides them.
pub(crate) fn floor_tag_tiles(size: Size) -> [[f64; 2]; 4] {
    let (east, north) = (f64::from(size.width), f64::from(size.height));
    [[-1.0, -1.0], [east, -1.0], [east, north], [-1.0, north]]
}

/// The cards that lay out `world`.
pub fn cards(world: &World) -> Vec<(Tag, Tile)> {
    let pits = (FIRST_PIT..).map(Tag).zip(world.pits());
    [(Tag::WUMPUS, world.wumpus()), (Tag::GOLD, world.gold())].into_iter().chain(pits).collect()
}
