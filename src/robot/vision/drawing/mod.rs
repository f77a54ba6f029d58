//! Draws what a camera would see of the floor, for simulations, tests and benchmarks.

mod mount;
mod sensor;

use image::GrayImage;
pub use mount::CameraMount;
pub use sensor::ImageDefects;
use womper_core::games::grid::{Size, Tile};

use self::sensor::Sensor;
use super::camera::{Camera, Position};
use super::lens::{Pixel, Ray};
use super::pattern::{PATTERN_CELLS, Pattern, SQUARE_CELLS};
use super::region::Region;
use super::tags::{FLOOR_TAGS, Tag, floor_tag_tiles};
use crate::geometry::PoseInMetres;

/// Each surface's reflectance.
const PAPER: f32 = 0.85;
const INK: f32 = 0.04;
const BODY: f32 = 0.08;
const FLOOR: f32 = 0.3;
const TAPE: f32 = 0.55;
/// In metres.
const TAPE_WIDTH: f64 = 0.019;
/// A robot's radius over its tag's size.
const BODY_RADIUS: f64 = 0.9;
/// Rays are computed at every so many pixels, and interpolated in between.
const RAY_SPACING: u32 = 4;
/// A pixel on a tag's edge is supersampled, with this many points along each side.
const SAMPLES: u32 = 5;

/// A printed tag, lying level. A robot's tag is drawn with the robot under it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlacedTag {
    pub tag: Tag,
    pub pose: PoseInMetres,
    pub size: f64,
    pub height: f64,
}

impl PlacedTag {
    pub fn floor_tags(board: Size, tile_size: f64, size: f64) -> [Self; 4] {
        let tiles = floor_tag_tiles(board);
        std::array::from_fn(|index| {
            let [x, y] = tiles[index].map(|tiles| tiles * tile_size);
            Self { tag: FLOOR_TAGS[index], pose: PoseInMetres::new(x, y, 0.0), size, height: 0.0 }
        })
    }

    /// Cards that share a tile lie side by side on it, and are smaller if they must be.
    pub fn cards(cards: &[(Tag, Tile)], tile_size: f64, size: f64) -> Vec<Self> {
        let place = |&(tag, tile): &(Tag, Tile)| {
            let is_shared = cards.iter().any(|other| other.0 != tag && other.1 == tile);
            let ([east, north], size) = match tag {
                _ if !is_shared => ([0.0, 0.0], size),
                Tag::WUMPUS => ([-0.22, 0.22], size.min(tile_size / 3.0)),
                Tag::GOLD => ([0.22, 0.22], size.min(tile_size / 3.0)),
                _ => ([0.0, -0.22], size.min(tile_size / 3.0)),
            };
            let (x, y) = (f64::from(tile.x) + east, f64::from(tile.y) + north);
            let pose = PoseInMetres::new(x * tile_size, y * tile_size, 0.0);
            Self { tag, pose, size, height: 0.0 }
        };
        cards.iter().map(place).collect()
    }
}

/// Renders one floor from one camera. The empty floor is drawn only once, so each picture is cheap.
pub struct Renderer {
    camera: Camera,
    size: (u32, u32),
    rays: Vec<Option<Ray>>,
    sensor: Sensor,
    /// The reflectance of the empty floor at each pixel.
    floor: Vec<f32>,
    /// The tags in the last picture, and that picture before its noise.
    drawn: Vec<PlacedTag>,
    last: GrayImage,
}

impl Renderer {
    pub fn new(mount: &CameraMount, board: Size, tile_size: f64, defects: ImageDefects) -> Self {
        let (camera, size @ (width, height)) = (mount.camera(board, tile_size), mount.picture_size);
        let grid = itertools::iproduct!(0..height / RAY_SPACING + 2, 0..width / RAY_SPACING + 2);
        let rays =
            grid.map(|(y, x)| camera.lens.unproject([x, y].map(|i| f64::from(i * RAY_SPACING))));
        let mut renderer = Self {
            camera,
            size,
            rays: rays.collect(),
            sensor: Sensor::new(defects),
            floor: Vec::with_capacity((width * height) as usize),
            drawn: Vec::new(),
            last: GrayImage::new(width, height),
        };
        let tape = |at: f64, other: f64, along: u8, across: u8| {
            let is_on_board =
                |tiles: f64, count: u8| (-0.52..f64::from(count) - 0.48).contains(&tiles);
            let (at, other) = (at / tile_size, other / tile_size);
            let from_line = (0.5 - (at - at.round()).abs()) * tile_size;
            let is_taped = is_on_board(at, along) && is_on_board(other, across);
            if is_taped { (2.5 - 4.0 * from_line / TAPE_WIDTH).clamp(0.0, 1.0) as f32 } else { 0.0 }
        };
        for (y, x) in itertools::iproduct!(0..height, 0..width) {
            let place = renderer.place([f64::from(x) + 0.5, f64::from(y) + 0.5], 0.0);
            let taped = place.map_or(0.0, |[x, y]| {
                tape(x, y, board.width, board.height).max(tape(y, x, board.height, board.width))
            });
            renderer.floor.push(FLOOR + (TAPE - FLOOR) * taped);
        }
        let whole = Region::whole(size);
        renderer.sensor.expose(renderer.floor.clone(), &whole, &whole, &mut renderer.last);
        renderer
    }

    /// Later tags lie on top of earlier tags.
    pub fn picture(&mut self, tags: &[PlacedTag]) -> GrayImage {
        let gone = self.drawn.iter().filter(|tag| !tags.contains(tag));
        let new = tags.iter().filter(|tag| !self.drawn.contains(tag));
        let changed: Vec<PlacedTag> = gone.chain(new).copied().collect();
        for tag in changed {
            // The blur spreads a change by its radius, and reads pixels up to twice that far away.
            let blur_radius = self.sensor.blur_radius();
            let Some(inner) = self.region(&tag, blur_radius) else { continue };
            let Some(outer) = self.region(&tag, 2.0 * blur_radius) else { continue };
            let light = self.paint(&outer, tags);
            self.sensor.expose(light, &outer, &inner, &mut self.last);
        }
        self.drawn = tags.to_vec();
        let mut picture = self.last.clone();
        self.sensor.add_noise(&mut picture);
        picture
    }

    fn place(&self, [x, y]: Pixel, height: f64) -> Option<Position> {
        let (x, y) = (x / f64::from(RAY_SPACING), y / f64::from(RAY_SPACING));
        let row = (self.size.0 / RAY_SPACING + 2) as usize;
        let first = y as usize * row + x as usize;
        let between = |a: Ray, b: Ray, share: f64| {
            [a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share]
        };
        let across = x - f64::from(x as u32);
        let top = between(self.rays[first]?, self.rays[first + 1]?, across);
        let bottom = between(self.rays[first + row]?, self.rays[first + row + 1]?, across);
        self.camera.intersect(between(top, bottom, y - f64::from(y as u32)), height)
    }

    fn region(&self, tag: &PlacedTag, margin: f64) -> Option<Region> {
        let reach = tag.size * BODY_RADIUS;
        let corners = [(-reach, -reach), (reach, -reach), (reach, reach), (-reach, reach)]
            .map(|(x, y)| self.camera.project([tag.pose.x + x, tag.pose.y + y], tag.height));
        let corners: Vec<Pixel> = corners.into_iter().collect::<Option<_>>()?;
        let region = Region::around(&corners, margin + 1.0, self.size);
        (!region.columns.is_empty() && !region.rows.is_empty()).then_some(region)
    }

    /// The light from each pixel of `region`.
    fn paint(&self, region: &Region, tags: &[PlacedTag]) -> Vec<f32> {
        let pixels = || itertools::iproduct!(region.rows.clone(), region.columns.clone());
        let mut light: Vec<f32> =
            pixels().map(|(y, x)| self.floor[(y * self.size.0 + x) as usize]).collect();
        for tag in tags {
            let Some(own) = self.region(tag, 0.0).filter(|it| it.overlaps(region)) else {
                continue;
            };
            let Some(pattern) = Pattern::of(tag.tag) else { continue };
            let cell = tag.size / f64::from(SQUARE_CELLS);
            let (sin, cos) = tag.pose.yaw.sin_cos();
            // In cells right and down from the tag's centre.
            let on_tag = |x: u32, y: u32| {
                let [east, north] = self.place([x.into(), y.into()], tag.height)?;
                let (east, north) = ((east - tag.pose.x) / cell, (north - tag.pose.y) / cell);
                Some([sin * east - cos * north, -cos * east - sin * north])
            };
            for ((y, x), light) in pixels().zip(&mut light) {
                if own.columns.contains(&x)
                    && own.rows.contains(&y)
                    && let (Some(corner), Some(right), Some(below)) =
                        (on_tag(x, y), on_tag(x + 1, y), on_tag(x, y + 1))
                {
                    let surface = |at| surface(pattern, tag.tag.is_robot(), at).unwrap_or(*light);
                    *light = mean_over_pixel(corner, right, below, surface);
                }
            }
        }
        light
    }
}

/// The reflectance at this offset in cells from a tag's centre, if the tag or its robot is there.
fn surface(pattern: Pattern, is_robot: bool, [right, down]: [f64; 2]) -> Option<f32> {
    let half = f64::from(PATTERN_CELLS) / 2.0;
    if right.abs() < half && down.abs() < half {
        let is_white = pattern.is_white((right + half) as u32, (down + half) as u32);
        return Some(if is_white { PAPER } else { INK });
    }
    let radius = BODY_RADIUS * f64::from(SQUARE_CELLS);
    (is_robot && right * right + down * down < radius * radius).then_some(BODY)
}

/// The mean reflectance over a pixel, which is the parallelogram with these three corners.
fn mean_over_pixel(
    corner: [f64; 2],
    right: [f64; 2],
    below: [f64; 2],
    surface: impl Fn([f64; 2]) -> f32,
) -> f32 {
    let at = |across: f64, down: f64| {
        let axis =
            |i: usize| corner[i] + (right[i] - corner[i]) * across + (below[i] - corner[i]) * down;
        surface([axis(0), axis(1)])
    };
    let first = at(0.0, 0.0);
    if first == at(1.0, 0.0) && first == at(0.0, 1.0) && first == at(1.0, 1.0) {
        return first;
    }
    // A slanted grid, so that no two points share a row or a column.
    let count = SAMPLES * SAMPLES;
    let share = |index: u32| (f64::from(index) + 0.5) / f64::from(count);
    let point = |i: u32| at(share(i), share(i % SAMPLES * SAMPLES + i / SAMPLES));
    (0..count).map(point).sum::<f32>() / count as f32
}
