//! Levenberg-Marquardt, with a Jacobian from finite differences.

use nalgebra::{SMatrix, SVector};

const MAX_ITERATIONS: usize = 40;
const FINITE_DIFFERENCE: f64 = 1e-6;
/// The residuals are in standard deviations, so a gain this small changes nothing that matters.
const CONVERGED_GAIN: f64 = 0.02;

pub(super) struct Minimum<const N: usize> {
    pub parameters: [f64; N],
    /// The sum of the squared residuals.
    pub cost: f64,
    /// The columns of the covariance's Cholesky factor: independent changes of one standard
    /// deviation.
    pub deviations: [[f64; N]; N],
}

/// The parameters near `start` with the smallest residuals. `residuals` gives `None` for invalid
/// parameters, and must include a prior for each parameter that the data may not constrain.
pub(super) fn minimise<const N: usize>(
    start: [f64; N],
    mut residuals: impl FnMut(&[f64; N]) -> Option<Vec<f64>>,
) -> Option<Minimum<N>> {
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let (mut parameters, mut current) = (start, residuals(&start)?);
    let mut damping = 1e-6;
    let mut normal = SMatrix::<f64, N, N>::zeros();
    for _ in 0..MAX_ITERATIONS {
        let jacobian = (0..N).map(|index| {
            let mut near = parameters;
            near[index] += FINITE_DIFFERENCE;
            let changed = residuals(&near)?.into_iter().zip(&current);
            Some(changed.map(|(new, old)| (new - old) / FINITE_DIFFERENCE).collect())
        });
        let jacobian: Vec<Vec<f64>> = jacobian.collect::<Option<_>>()?;
        normal = SMatrix::from_fn(|row, column| dot(&jacobian[row], &jacobian[column]));
        let gradient = SVector::<f64, N>::from_fn(|row, _| dot(&jacobian[row], &current));

        let cost = dot(&current, &current);
        while damping < 1e4 {
            let mut damped = normal;
            (0..N).for_each(|index| damped[(index, index)] *= 1.0 + damping);
            let step = damped.cholesky()?.solve(&gradient);
            // Where a robust loss has flattened out, the whole step is twice too long.
            let tries = [1.0, 0.5].into_iter().filter_map(|share| {
                let tried = std::array::from_fn(|index| parameters[index] - share * step[index]);
                let new = residuals(&tried)?;
                Some((dot(&new, &new), tried, new))
            });
            let best = tries.filter(|tried| tried.0 <= cost).min_by(|a, b| a.0.total_cmp(&b.0));
            if let Some((_, tried, new)) = best {
                parameters = tried;
                current = new;
                damping = (damping / 10.0).max(1e-9);
                break;
            }
            damping *= 10.0;
        }
        if cost - dot(&current, &current) < CONVERGED_GAIN + cost * 1e-3 {
            break;
        }
    }
    let deviations = normal.cholesky()?.inverse().cholesky()?.l().data.0;
    Some(Minimum { parameters, cost: dot(&current, &current), deviations })
}
