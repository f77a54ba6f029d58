//! The results of many games.

use super::arena::Outcome;
use super::history::GameResult;

/// Weighted sums over finished games. They are whole numbers, so their order cannot matter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, derive_more::Add)]
pub struct Tally {
    pub games: u64,
    /// How many games ended so, whatever their weight.
    pub won: u64,
    pub died: u64,
    /// The weights themselves, and their squares.
    weights: Sums,
    pub wins: Sums,
    pub deaths: Sums,
    pub actions: Sums,
    pub score: Sums,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, derive_more::Add)]
pub struct Sums {
    values: i128,
    squares: i128,
}

impl Tally {
    pub fn of(result: GameResult, weight: u64) -> Self {
        let sums = |value: i128| Sums::of(value, weight);
        let (won, died) =
            (result.outcome == Some(Outcome::Won), result.outcome == Some(Outcome::Died));
        Self {
            games: 1,
            won: won.into(),
            died: died.into(),
            weights: Sums::of(weight.into(), 1),
            wins: sums(won.into()),
            deaths: sums(died.into()),
            actions: sums(result.actions.into()),
            score: sums(result.score.into()),
        }
    }

    pub fn mean(&self, sums: Sums) -> f64 {
        sums.values as f64 / self.weights.values as f64
    }

    /// Of the mean, if the games were a random sample. One game has none.
    pub fn standard_error(&self, sums: Sums) -> Option<f64> {
        let [weight, squares] = [self.weights.values, self.weights.squares].map(|it| it as f64);
        let variance = sums.squares as f64 / weight - self.mean(sums).powi(2);
        // Games of unequal weight say as much as fewer equal ones would.
        let games = weight * weight / squares;
        (games > 1.0).then(|| (variance.max(0.0) / (games - 1.0)).sqrt())
    }
}

impl Sums {
    pub fn of(value: i128, weight: u64) -> Self {
        let values = i128::from(weight) * value;
        Self { values, squares: values * value }
    }
}
