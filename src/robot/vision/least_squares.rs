//! Levenberg-Marquardt, with derivatives by differences.

use nalgebra::{SMatrix, SVector};

const MOST_ROUNDS: usize = 40;
const DIFFERENCE: f64 = 1e-6;
/// The residuals are in standard deviations, so a gain this small changes nothing that matters.
const SETTLED: f64 = 0.02;

pub(super) struct Minimum<const N: usize> {
    pub unknowns: [f64; N],
    /// The sum of the squared residuals.
    pub cost: f64,
    /// Independent changes of the unknowns, each of one standard deviation.
    pub deviations: [[f64; N]; N],
}

/// The unknowns near `start` with the smallest residuals. `residuals` gives `None` for unknowns
/// that make no sense, and must hold a prior for each one that the data may leave open.
pub(super) fn minimise<const N: usize>(
    start: [f64; N],
    residuals: impl Fn(&[f64; N]) -> Option<Vec<f64>>,
) -> Option<Minimum<N>> {
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let (mut unknowns, mut misses) = (start, residuals(&start)?);
    let mut damping = 1e-6;
    let mut normal = SMatrix::<f64, N, N>::zeros();
    for _ in 0..MOST_ROUNDS {
        let slopes = (0..N).map(|index| {
            let mut near = unknowns;
            near[index] += DIFFERENCE;
            let changed = residuals(&near)?.into_iter().zip(&misses);
            Some(changed.map(|(new, old)| (new - old) / DIFFERENCE).collect())
        });
        let slopes: Vec<Vec<f64>> = slopes.collect::<Option<_>>()?;
        normal = SMatrix::from_fn(|row, column| dot(&slopes[row], &slopes[column]));
        let gradient = SVector::<f64, N>::from_fn(|row, _| dot(&slopes[row], &misses));

        let cost = dot(&misses, &misses);
        while damping < 1e4 {
            let mut damped = normal;
            (0..N).for_each(|index| damped[(index, index)] *= 1.0 + damping);
            let step = damped.cholesky()?.solve(&gradient);
            // Where a robust loss has flattened out, the whole step is twice too long.
            let tries = [1.0, 0.5].into_iter().filter_map(|share| {
                let tried = std::array::from_fn(|index| unknowns[index] - share * step[index]);
                let new = residuals(&tried)?;
                Some((dot(&new, &new), tried, new))
            });
            let best = tries.filter(|tried| tried.0 <= cost).min_by(|a, b| a.0.total_cmp(&b.0));
            if let Some((_, tried, new)) = best {
                (unknowns, misses) = (tried, new);
                damping = (damping / 10.0).max(1e-9);
                break;
            }
            damping *= 10.0;
        }
        if cost - dot(&misses, &misses) < SETTLED + cost * 1e-3 {
            break;
        }
    }
    let deviations = normal.cholesky()?.inverse().cholesky()?.l().data.0;
    Some(Minimum { unknowns, cost: dot(&misses, &misses), deviations })
}
