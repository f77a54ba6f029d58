//! The results of many games.

use std::ops::Add;

use super::arena::Outcome;
use super::history::GameResult;

/// Weighted sums over finished games. They are whole numbers, so their order cannot matter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tally {
    pub games: u64,
    /// How many games ended so, whatever their weight.
    pub won: u64,
    pub died: u64,
    weight: i128,
    pub wins: Sums,
    pub deaths: Sums,
    pub actions: Sums,
    pub score: Sums,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Sums {
    values: i128,
    squares: i128,
}

impl Tally {
    pub(crate) fn of(result: GameResult, weight: u64) -> Self {
        let sums = |value: i128| Sums::of(value, weight);
        let (won, died) =
            (result.outcome == Some(Outcome::Won), result.outcome == Some(Outcome::Died));
        Self {
            games: 1,
            won: won.into(),
            died: died.into(),
            weight: weight.into(),
            wins: sums(won.into()),
            deaths: sums(died.into()),
            actions: sums(result.actions.into()),
            score: sums(result.score.into()),
        }
    }

    pub(crate) fn mean(&self, sums: Sums) -> f64 {
        sums.values as f64 / self.weight as f64
    }

    /// Of the mean, if the games were a random sample. One game has none.
    pub(crate) fn standard_error(&self, sums: Sums) -> Option<f64> {
        let variance = sums.squares as f64 / self.weight as f64 - self.mean(sums).powi(2);
        (self.games > 1).then(|| (variance.max(0.0) / (self.games - 1) as f64).sqrt())
    }
}

impl Sums {
    pub(crate) fn of(value: i128, weight: u64) -> Self {
        let values = i128::from(weight) * value;
        Self { values, squares: values * value }
    }
}

impl Add for Sums {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { values: self.values + other.values, squares: self.squares + other.squares }
    }
}

impl Add for Tally {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            games: self.games + other.games,
            won: self.won + other.won,
            died: self.died + other.died,
            weight: self.weight + other.weight,
            wins: self.wins + other.wins,
            deaths: self.deaths + other.deaths,
            actions: self.actions + other.actions,
            score: self.score + other.score,
        }
    }
}
