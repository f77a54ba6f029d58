//! Draws the detections and the board's grid onto a picture.

use image::codecs::jpeg::JpegEncoder;
use image::{GrayImage, ImageResult, Rgb, RgbImage};
use womper_core::games::grid::Size;
use womper_core::games::hotspot::Colour;

use super::homography::distance;
use super::lens::Pixel;
use super::tracker::View;
use super::{Tag, TagKind};

/// A wider picture is shrunk, since the result is only for viewing.
const MAX_WIDTH: u32 = 1280;
const JPEG_QUALITY: u8 = 75;
const GRID: Rgb<u8> = Rgb([0, 200, 220]);
const ALARM: Rgb<u8> = Rgb([255, 0, 0]);
/// The digits in 3×5 dots, in reading order from the highest bit.
const DIGITS: [u16; 10] =
    [0x7b6f, 0x2c97, 0x73e7, 0x73cf, 0x5bc9, 0x79cf, 0x79ef, 0x7249, 0x7bef, 0x7bcf];

/// Draws the calibrated grid of tiles, and each tag's outline, number and forward direction. A red
/// frame marks a picture that has a problem.
pub fn annotate(picture: &GrayImage, view: &View, board: Size, tile_size: f64) -> RgbImage {
    let mut canvas = Canvas::new(picture);
    if let Some(calibration) = &view.calibration {
        let corner = |x: u8, y: u8| {
            let place = [x, y].map(|tiles| (f64::from(tiles) - 0.5) * tile_size);
            calibration.best.camera.project(place, 0.0)
        };
        for (x, y) in itertools::iproduct!(0..=board.width, 0..=board.height) {
            let next = [corner((x + 1).min(board.width), y), corner(x, (y + 1).min(board.height))];
            for (from, to) in itertools::iproduct!(corner(x, y), next.into_iter().flatten()) {
                canvas.line(from, to, 2, GRID);
            }
        }
    }
    for found in &view.detections {
        let (corners, [x, y], colour) = (found.corners, found.centre(), colour_of(found.tag));
        (0..4).for_each(|i| canvas.line(corners[i], corners[(i + 1) % 4], 3, colour));
        if found.tag.is_robot() {
            let ahead = [0, 1].map(|i| corners[2][i] + corners[3][i] - found.centre()[i]);
            canvas.line([x, y], ahead, 3, colour);
        }
        canvas.number(found.tag.0, [x + found.side() * 0.8, y + found.side() * 0.5], colour);
    }
    if view.problem.is_some() {
        let (right, bottom) = (f64::from(picture.width()), f64::from(picture.height()));
        let frame = [[0.0, 0.0], [right, 0.0], [right, bottom], [0.0, bottom]];
        (0..4).for_each(|i| canvas.line(frame[i], frame[(i + 1) % 4], 12, ALARM));
    }
    canvas.picture
}

pub fn jpeg(picture: &RgbImage) -> ImageResult<Vec<u8>> {
    let mut file = Vec::new();
    JpegEncoder::new_with_quality(&mut file, JPEG_QUALITY).encode_image(picture)?;
    Ok(file)
}

fn colour_of(tag: Tag) -> Rgb<u8> {
    Rgb(match tag.kind() {
        Some(TagKind::Robot(Colour::Red)) => [255, 50, 50],
        Some(TagKind::Robot(Colour::Green)) => [0, 220, 60],
        Some(TagKind::Robot(Colour::Blue)) => [70, 130, 255],
        Some(TagKind::Floor) => GRID.0,
        _ => [255, 190, 0],
    })
}

/// Takes coordinates in the full picture, and draws on the shrunken copy.
struct Canvas {
    picture: RgbImage,
    shrink: f64,
}

impl Canvas {
    fn new(grey: &GrayImage) -> Self {
        let shrink = grey.width().div_ceil(MAX_WIDTH).max(1);
        let (width, height) = (grey.width().div_ceil(shrink), grey.height().div_ceil(shrink));
        let picture =
            RgbImage::from_fn(width, height, |x, y| Rgb([grey[(x * shrink, y * shrink)].0[0]; 3]));
        Self { picture, shrink: shrink.into() }
    }

    fn dot(&mut self, [x, y]: Pixel, side: u32, colour: Rgb<u8>) {
        let [left, top] = [x, y].map(|at| (at / self.shrink - f64::from(side) / 2.0).round());
        for (across, down) in itertools::iproduct!(0..side, 0..side) {
            let (x, y) = (left + f64::from(across), top + f64::from(down));
            if x >= 0.0
                && y >= 0.0
                && let Some(pixel) = self.picture.get_pixel_mut_checked(x as u32, y as u32)
            {
                *pixel = colour;
            }
        }
    }

    fn line(&mut self, from: Pixel, to: Pixel, thickness: u32, colour: Rgb<u8>) {
        let steps = (distance(from, to) / self.shrink).clamp(1.0, 4000.0) as u32;
        for step in 0..=steps {
            let share = f64::from(step) / f64::from(steps);
            self.dot([0, 1].map(|i| from[i] + (to[i] - from[i]) * share), thickness, colour);
        }
    }

    fn number(&mut self, number: u16, [x, y]: Pixel, colour: Rgb<u8>) {
        const DOT: u32 = 3;
        let pitch = f64::from(DOT) * self.shrink;
        // The larger black dots make an outline.
        for (side, colour) in [(DOT + 4, Rgb([0; 3])), (DOT, colour)] {
            for (place, digit) in (0_u8..).zip(number.to_string().bytes()) {
                let dots = DIGITS[usize::from(digit - b'0')];
                for dot in (0..15_u8).filter(|dot| dots >> (14 - dot) & 1 == 1) {
                    let (column, row) = (f64::from(4 * place + dot % 3), f64::from(dot / 3));
                    self.dot([x + column * pitch, y + row * pitch], side, colour);
                }
            }
        }
    }
}
