//! A seeded game on a floor, laid out carelessly and seen by a poor camera.

use std::f64::consts::PI;

use image::GrayImage;
use rand::rngs::ChaCha8Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use womper_core::games::grid::{Size, Tile};
use womper_core::games::hotspot::Layout;
use womper_core::games::puzzle::Puzzle;
use womper_core::games::wumpus::{HOME, Setup, Variant, World};

use super::{CameraMount, ImageDefects, PlacedTag, Renderer};
use crate::geometry::PoseInMetres;
use crate::vision::{Dimensions, Tag, cards};

const PICTURE_SIZES: [(u32, u32); 3] = [(1280, 960), (1600, 1200), (1920, 1080)];
/// The manual asks for tags of this many pixels, so a random camera that gives fewer is replaced.
const MIN_TAG_PIXELS: f64 = 20.0;
/// How far from a tile's centre pieces are put, east and north, in tiles.
const MAX_PLACING_OFFSET: f64 = 0.2;

#[derive(Clone, Debug)]
pub struct RandomFloor {
    pub puzzle: Puzzle,
    pub board: Size,
    pub dimensions: Dimensions,
    pub tags: Vec<PlacedTag>,
    pub mount: CameraMount,
    pub defects: ImageDefects,
}

impl RandomFloor {
    /// Even seeds give Hot Spot, and odd ones Wumpus.
    pub fn new(seed: u64) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let (puzzle, board, pieces) =
            if seed.is_multiple_of(2) { hot_spot(&mut random) } else { wumpus(&mut random) };
        let tile_size = random.random_range(0.4..0.6);
        let tag_height = random.random_range(0.05..0.25);
        let dimensions =
            Dimensions { tile_size, tag_height: Some(tag_height), ..Dimensions::default() };

        let mut tags = PlacedTag::floor_tags(board, tile_size, 0.0).to_vec();
        for floor in &mut tags {
            floor.pose.yaw = random.random_range(-PI..PI);
            floor.size = random.random_range(0.12..0.2);
        }
        let card_size = random.random_range(0.12..0.16);
        for (tag, tile) in pieces {
            let [x, y] = [tile.x, tile.y].map(|tiles| {
                (f64::from(tiles) + random.random_range(-MAX_PLACING_OFFSET..MAX_PLACING_OFFSET))
                    * tile_size
            });
            let pose = PoseInMetres::new(x, y, random.random_range(-PI..PI));
            let (size, height) =
                if tag.is_robot() { (dimensions.tag_size, tag_height) } else { (card_size, 0.0) };
            tags.push(PlacedTag { tag, pose, size, height });
        }

        let is_straight_down = random.random_bool(0.25);
        let mount = loop {
            let mount = CameraMount {
                picture_size: *PICTURE_SIZES.choose(&mut random).unwrap_or(&PICTURE_SIZES[0]),
                field_of_view: random.random_range(55.0..90_f64).to_radians(),
                distortion: random.random_range(-0.2..0.05),
                tilt: if is_straight_down {
                    0.0
                } else {
                    random.random_range(0.0..40_f64).to_radians()
                },
                tilt_direction: random.random_range(-0.5..0.5),
                turn: f64::from(random.random_range(0..4)) * PI / 2.0
                    + random.random_range(-0.2..0.2),
                aim: [(); 2].map(|()| random.random_range(-0.15..0.15)),
            };
            let tag_pixels = mount.least_pixels_per_metre(board, tile_size) * dimensions.tag_size;
            if tag_pixels >= MIN_TAG_PIXELS {
                break mount;
            }
        };
        let defects = ImageDefects {
            blur: random.random_range(0.3..1.2),
            noise: random.random_range(1.0..8.0),
            uneven_light: random.random_range(0.2..0.8),
            seed,
        };
        Self { puzzle, board, dimensions, tags, mount, defects }
    }

    pub fn renderer(&self) -> Renderer {
        Renderer::new(&self.mount, self.board, self.dimensions.tile_size, self.defects)
    }

    pub fn picture(&self) -> GrayImage {
        self.renderer().picture(&self.tags)
    }
}

type PieceLayout = (Puzzle, Size, Vec<(Tag, Tile)>);

fn hot_spot(random: &mut ChaCha8Rng) -> PieceLayout {
    let (green, blue) = (random.random_range(1..=8), random.random_range(0..=4));
    let mut letters: Vec<char> =
        format!("{:.<16}", format!("R{}{}", "G".repeat(green), "B".repeat(blue))).chars().collect();
    letters.shuffle(random);
    let layout: Layout = String::from_iter(letters).parse().expect("16 tiles with one red robot");
    let robots = layout.robots().into_iter();
    let pieces = robots.filter_map(|robot| Some((Tag::of_robot(&robot.name)?, robot.tile)));
    (Puzzle::HotSpot(layout), Size::STANDARD, pieces.collect())
}

fn wumpus(random: &mut ChaCha8Rng) -> PieceLayout {
    let size = Size::new(random.random_range(3..=7), random.random_range(3..=6));
    let setup = Setup::new(Variant::Wumpus, size, None).expect("a size within the limits");
    let world = World::random(setup, random.random());
    let pieces = cards(&world).into_iter().chain([(Tag::RED, HOME)]).collect();
    (Puzzle::Wumpus(world), size, pieces)
}
