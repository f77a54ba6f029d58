//! From light to grey levels, with a real camera's blur, noise and uneven light.

use image::GrayImage;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use crate::vision::region::Region;

const GAMMA: f32 = 2.2;
const LIGHT_LEVELS: usize = 4096;
/// Each row takes its noise from a random place in one table, which is far cheaper than fresh noise.
const NOISE_TABLE: usize = 1 << 16;

#[derive(Clone, Copy, Debug)]
pub struct ImageDefects {
    /// The standard deviation of the blur, in pixels.
    pub blur: f64,
    /// The standard deviation of the noise, in grey levels.
    pub noise: f64,
    /// The share of the light that the darkest part of the picture lacks.
    pub uneven_light: f64,
    pub seed: u64,
}

impl Default for ImageDefects {
    fn default() -> Self {
        Self { blur: 0.6, noise: 2.0, uneven_light: 0.3, seed: 0 }
    }
}

pub(super) struct Sensor {
    random: ChaCha8Rng,
    kernel: Vec<f32>,
    uneven_light: f32,
    /// Where the lamp shines, as shares of the picture's width and height.
    lamp: [f32; 2],
    greys: Vec<u8>,
    noise: Vec<i8>,
}

impl Sensor {
    pub(super) fn new(ImageDefects { blur, noise, uneven_light, seed }: ImageDefects) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let radius = (3.0 * blur).ceil() as i32;
        let weight = |offset: i32| (-0.5 * (f64::from(offset) / blur.max(1e-3)).powi(2)).exp();
        let total: f64 = (-radius..=radius).map(weight).sum();
        let grey = |level: usize| 255.0 * (level as f32 / LIGHT_LEVELS as f32).powf(1.0 / GAMMA);
        // The sum of twelve uniform numbers is nearly normal, with a variance of 1.
        let mut normal = || (0..12).map(|_| random.random::<f64>()).sum::<f64>() - 6.0;
        let samples = if noise > 0.0 { NOISE_TABLE } else { 0 };
        let noise = (0..samples).map(|_| (normal() * noise).round() as i8).collect();
        Self {
            kernel: (-radius..=radius).map(|offset| (weight(offset) / total) as f32).collect(),
            uneven_light: uneven_light as f32,
            lamp: [random.random(), random.random()],
            greys: (0..=LIGHT_LEVELS).map(|level| grey(level).round() as u8).collect(),
            noise,
            random,
        }
    }

    /// How many pixels the blur reaches.
    pub(super) fn blur_radius(&self) -> f64 {
        (self.kernel.len() / 2) as f64
    }

    /// Blurs the `light` of the region `outer`, and writes its part `inner` into `picture`.
    pub(super) fn expose(
        &self,
        light: Vec<f32>,
        outer: &Region,
        inner: &Region,
        picture: &mut GrayImage,
    ) {
        let (columns, rows) = (outer.columns.len(), outer.rows.len());
        let light = self.blur_and_transpose(&self.blur_and_transpose(&light, columns), rows);
        let (width, height) = (picture.width() as f32, picture.height() as f32);
        let farthest: f32 = self.lamp.iter().map(|at| at.max(1.0 - at).powi(2)).sum();
        for y in inner.rows.clone() {
            for x in inner.columns.clone() {
                let (across, down) =
                    (x as f32 / width - self.lamp[0], y as f32 / height - self.lamp[1]);
                let lit = 1.0 - self.uneven_light * (across * across + down * down) / farthest;
                let index =
                    (y - outer.rows.start) as usize * columns + (x - outer.columns.start) as usize;
                let level = (light[index] * lit * LIGHT_LEVELS as f32) as usize;
                picture[(x, y)].0 = [self.greys[level.min(LIGHT_LEVELS)]];
            }
        }
    }

    fn blur_and_transpose(&self, light: &[f32], columns: usize) -> Vec<f32> {
        let (rows, radius) = (light.len() / columns, self.kernel.len() / 2);
        let mut blurred = vec![0.0; light.len()];
        for (y, row) in light.chunks_exact(columns).enumerate() {
            let padded = [&vec![row[0]; radius], row, &vec![row[columns - 1]; radius]].concat();
            for (x, window) in padded.windows(self.kernel.len()).enumerate() {
                blurred[x * rows + y] = window.iter().zip(&self.kernel).map(|(a, b)| a * b).sum();
            }
        }
        blurred
    }

    pub(super) fn add_noise(&mut self, picture: &mut GrayImage) {
        let width = picture.width() as usize;
        for row in picture.chunks_exact_mut(width).filter(|_| !self.noise.is_empty()) {
            let noise = &self.noise[self.random.random_range(0..NOISE_TABLE - width)..];
            for (grey, &noise) in row.iter_mut().zip(noise) {
                *grey = grey.saturating_add_signed(noise);
            }
        }
    }
}
