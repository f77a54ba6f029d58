//! Fits a blurred copy of a tag's pattern to the picture.
//!
//! The detector's corners come from the four outer edges, which blur and bright light move inwards.
//! The whole pattern has edges both ways, so its size is free of that bias. That matters, since a
//! tag's size and shape are what reveal its height and the lens.

use image::GrayImage;
use nalgebra::{Matrix3, SMatrix, SVector};

use super::detection::Detection;
use super::homography::Homography;
use super::pattern::{PATTERN_CELLS, Pattern};
use super::picture::grey;
use super::region::Region;

/// The black square's corners, in cells right and down from its centre.
const CORNERS: [[f64; 2]; 4] = [[-4.0, 4.0], [4.0, 4.0], [4.0, -4.0], [-4.0, -4.0]];
/// How far from the centre the fit looks, in cells. What lies past the margin is not known.
const FIT_RADIUS: f64 = 4.4;
const CELLS: usize = PATTERN_CELLS as usize;
/// The pixels of a larger tag are averaged in blocks.
const MAX_SAMPLES_ACROSS: f64 = 56.0;
const MAX_ITERATIONS: usize = 10;
/// In pixels. The iteration after such a step would move the corners by far less.
const CONVERGED_STEP: f64 = 0.1;
/// Two tags differ in at least 11 cells.
const MAX_WRONG_CELLS: usize = 3;
/// In grey levels.
const MIN_CONTRAST: f64 = 8.0;
/// The most that the picture may differ from the fitted pattern, as a share of the contrast.
const MAX_RMS_RESIDUAL: f64 = 0.25;

/// Eight for the homography, then the blur, and the three of [`Shading`].
const PARAMETERS: usize = 12;

/// The grey level of a pixel of which a share `white` is white.
#[derive(Clone, Copy)]
struct Shading {
    black: f64,
    contrast: f64,
    /// A camera's gamma makes half white brighter than half way.
    nonlinearity: f64,
}

/// The tag near `rough`, with sub-pixel corners. `None` if the tag is absent or partly hidden.
pub(super) fn refine(picture: &GrayImage, rough: &Detection) -> Option<Detection> {
    let pattern = Pattern::of(rough.tag)?;
    let cells: [[f64; CELLS]; CELLS] = std::array::from_fn(|row| {
        std::array::from_fn(|column| f64::from(pattern.is_white(column as u32, row as u32)))
    });
    let mut to_cells = Homography::between(rough.corners, CORNERS)?;
    let mut shading = read_cells(picture, &to_cells.inverse()?, &cells)?;
    let block = (rough.side() / MAX_SAMPLES_ACROSS).ceil().max(1.0);
    let samples = samples(picture, rough, block as usize);
    let cell = rough.side() / 8.0;
    let limit_blur = |blur: f64| blur.min(1.4 * cell).max(0.8 * block);
    let mut blur = limit_blur(rough.blur);

    for _ in 0..MAX_ITERATIONS {
        let [[ux, vx], [uy, vy]] = to_cells.jacobian(rough.centre());
        let blur_in_cells = [blur * ux.hypot(uy), blur * vx.hypot(vy)];
        let equations = NormalEquations::over(&samples, &to_cells, &cells, blur_in_cells, shading);
        let factors = equations.normal_matrix().cholesky()?;
        let step = factors.solve(&SVector::from(equations.gradient));
        let [[u, v, uu, uv, vu, vv, wu, wv, widening, black, contrast, nonlinearity]] = step.data.0;
        to_cells.0 = Matrix3::new(1.0 + uu, uv, u, vu, 1.0 + vv, v, -wu, -wv, 1.0) * to_cells.0;
        let earlier_blur = blur;
        blur = limit_blur(blur * widening.clamp(-0.5, 0.5).exp());
        shading.black += black;
        shading.contrast += contrast;
        shading.nonlinearity += nonlinearity;

        let largest = |values: &[f64]| values.iter().fold(0.0, |most, value| value.abs().max(most));
        let moved = largest(&[u, v]) + 4.0 * largest(&[uu, uv, vu, vv]) + 16.0 * largest(&[wu, wv]);
        if moved * cell < CONVERGED_STEP * block && (blur / earlier_blur - 1.0).abs() < 0.15 {
            let to_pixels = to_cells.inverse()?;
            read_cells(picture, &to_pixels, &cells)?;
            let variance = (equations.squared_residuals
                - step.dot(&SVector::from(equations.gradient)))
                / equations.count;
            // The errors of neighbouring pixels are correlated, so the estimate is doubled.
            let error = 2.0 * (variance.max(0.0) * factors.inverse()[(2, 2)]).sqrt();
            let corners = CORNERS.map(|corner| to_pixels.apply(corner));
            let fits =
                shading.contrast > 0.0 && variance < (MAX_RMS_RESIDUAL * shading.contrast).powi(2);
            return fits.then_some(Detection { tag: rough.tag, corners, error, blur });
        }
    }
    None
}

/// The tag's black and white, if the cells' centres show its pattern.
fn read_cells(
    picture: &GrayImage,
    to_pixels: &Homography,
    cells: &[[f64; CELLS]; CELLS],
) -> Option<Shading> {
    let mut greys = [Vec::new(), Vec::new()];
    for (row, column) in itertools::iproduct!(1..CELLS - 1, 1..CELLS - 1) {
        let centre = to_pixels.apply([column as f64 - 4.5, row as f64 - 4.5]);
        greys[cells[row][column] as usize].push(grey(picture, centre)?);
    }
    let [black, white] = [0, 1].map(|i| greys[i].iter().sum::<f64>() / greys[i].len() as f64);
    let middle = f64::midpoint(black, white);
    let wrong = greys[0].iter().filter(|&&grey| grey > middle).count()
        + greys[1].iter().filter(|&&grey| grey < middle).count();
    let contrast = white - black;
    let is_read = wrong <= MAX_WRONG_CELLS && contrast >= MIN_CONTRAST;
    is_read.then_some(Shading { black, contrast, nonlinearity: 0.0 })
}

/// The x, y and mean grey of each block of pixels around the tag.
fn samples(picture: &GrayImage, tag: &Detection, block: usize) -> Vec<[f64; 3]> {
    let Region { columns, rows } =
        Region::around(&tag.corners, tag.side() / 8.0, picture.dimensions());
    let (greys, width) = (picture.as_raw(), picture.width() as usize);
    let (half, area) = (block as f64 / 2.0, (block * block) as f64);
    let mut samples = Vec::with_capacity(rows.len() * columns.len() / (block * block));
    for down in 0..rows.len() / block {
        for across in 0..columns.len() / block {
            let x = columns.start as usize + across * block;
            let y = rows.start as usize + down * block;
            let mut sum = 0;
            for row in y..y + block {
                for &grey in &greys[row * width + x..row * width + x + block] {
                    sum += u32::from(grey);
                }
            }
            samples.push([x as f64 + half, y as f64 + half, f64::from(sum) / area]);
        }
    }
    samples
}

/// The normal equations of one Gauss-Newton iteration.
#[derive(Default)]
struct NormalEquations {
    /// `f32` is quicker, and enough to steer the fit and to estimate its error.
    products: [[f32; PARAMETERS]; PARAMETERS],
    gradient: [f64; PARAMETERS],
    squared_residuals: f64,
    count: f64,
}

impl NormalEquations {
    fn over(
        samples: &[[f64; 3]],
        to_cells: &Homography,
        cells: &[[f64; CELLS]; CELLS],
        blur_in_cells: [f64; 2],
        Shading { black, contrast, nonlinearity }: Shading,
    ) -> Self {
        let (mut equations, sharpness) = (Self::default(), blur_in_cells.map(f64::recip));
        for &[x, y, grey] in samples {
            let [u, v] = to_cells.apply([x, y]);
            if !(u.abs() < FIT_RADIUS && v.abs() < FIT_RADIUS) {
                continue;
            }
            let across = BlurWeights::at(u, sharpness[0]);
            let down = BlurWeights::at(v, sharpness[1]);
            let (mut white, mut by_u, mut by_v, mut by_blur) = (0.0, 0.0, 0.0, 0.0);
            for i in 0..3 {
                let row = &cells[down.first + i][across.first..across.first + 3];
                let weigh = |by: &[f64; 3]| row[0] * by[0] + row[1] * by[1] + row[2] * by[2];
                let in_row = weigh(&across.weights);
                white += in_row * down.weights[i];
                by_u += weigh(&across.by_position) * down.weights[i];
                by_v += in_row * down.by_position[i];
                by_blur += weigh(&across.by_blur) * down.weights[i] + in_row * down.by_blur[i];
            }
            let mixed = white * (1.0 - white);
            let steepness = contrast + nonlinearity * (1.0 - 2.0 * white);
            let (du, dv) = (steepness * by_u, steepness * by_v);
            let outward = du * u + dv * v;
            #[rustfmt::skip]
            let jacobian = [
                du, dv, du * u, du * v, dv * u, dv * v, outward * u, outward * v,
                steepness * by_blur, 1.0, white, mixed,
            ];
            equations.add(&jacobian, grey - black - contrast * white - nonlinearity * mixed);
        }
        equations
    }

    fn add(&mut self, jacobian: &[f64; PARAMETERS], residual: f64) {
        let short = jacobian.map(|slope| slope as f32);
        for (row, slope) in self.products.iter_mut().zip(short) {
            row.iter_mut().zip(short).for_each(|(product, other)| *product += slope * other);
        }
        self.gradient.iter_mut().zip(jacobian).for_each(|(sum, slope)| *sum += slope * residual);
        self.squared_residuals += residual * residual;
        self.count += 1.0;
    }

    fn normal_matrix(&self) -> SMatrix<f64, PARAMETERS, PARAMETERS> {
        SMatrix::from_fn(|row, column| f64::from(self.products[row][column]))
    }
}

/// The weights of three neighbouring cells in a blurred point, and the weights' derivatives.
struct BlurWeights {
    first: usize,
    weights: [f64; 3],
    by_position: [f64; 3],
    /// The derivatives by the blur's logarithm.
    by_blur: [f64; 3],
}

impl BlurWeights {
    /// `place` is in cells, and an edge spreads over one `sharpness`th of a cell to each side.
    fn at(place: f64, sharpness: f64) -> Self {
        let from_corner = place + CELLS as f64 / 2.0;
        let first = (from_corner as usize).clamp(1, CELLS - 2) - 1;
        let edge = |edge: usize| {
            let t = ((from_corner - edge as f64) * sharpness).clamp(-1.0, 1.0);
            // A smooth step that is close to a Gaussian's, and its slope.
            let t2 = t * t;
            let share = 0.5 + t * (15.0 + t2 * (3.0 * t2 - 10.0)) / 16.0;
            let slope = 15.0 / 16.0 * (1.0 - t2) * (1.0 - t2);
            (share, slope * sharpness, -slope * t)
        };
        let (near, far) = (edge(first + 1), edge(first + 2));
        Self {
            first,
            weights: [1.0 - near.0, near.0 - far.0, far.0],
            by_position: [-near.1, near.1 - far.1, far.1],
            by_blur: [-near.2, near.2 - far.2, far.2],
        }
    }
}
