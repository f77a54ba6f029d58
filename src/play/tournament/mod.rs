//! Plays policies and outside programs over many worlds, on all cores, and grades them.

mod pool;
mod totals;

use std::sync::Arc;

use rayon::prelude::*;

pub(crate) use self::pool::ProgramPool;
pub(crate) use self::totals::{GameRecord, Totals};
use super::outside::Forfeit;
use super::referee::Options;
use super::review;
use crate::games::cancel::Cancel;
use crate::games::puzzle::Puzzle;
use crate::games::wumpus::{
    Arena, GameResult, Grader, Outcome, Playout, Settings, Strategy, Trial,
};
use crate::protocol::State;

pub(crate) enum Entrant {
    Policy(Settings),
    Program(ProgramPool),
}

/// Which games are graded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Grading {
    Never,
    WhereSolved,
    Always,
}

pub(crate) struct Tournament<'a> {
    trials: &'a [Trial],
    /// A grader for each trial, or empty if the games are not graded.
    graders: Vec<Grader>,
    keeps_games: bool,
}

impl<'a> Tournament<'a> {
    /// With `keeps_games`, the totals keep a record of each game.
    pub(crate) fn new(trials: &'a [Trial], grading: Grading, keeps_games: bool) -> Self {
        let graders = || trials.par_iter().map(|trial| Grader::new(trial.setup));
        let graders = match grading {
            Grading::Never => None,
            Grading::WhereSolved => graders().map(|item| item.filter(Grader::is_exact)).collect(),
            Grading::Always => graders().collect(),
        };
        Self { trials, graders: graders.unwrap_or_default(), keeps_games }
    }

    pub(crate) fn is_graded(&self) -> bool {
        !self.graders.is_empty()
    }

    /// The best expected score, if every game is solved.
    pub(crate) fn optimum(&self) -> Option<f64> {
        let games: u64 = self.trials.iter().map(Trial::games).sum();
        let share = |(trial, grader): (&Trial, &Grader)| {
            Some(grader.optimum()? * (trial.games() as f64 / games as f64))
        };
        self.trials
            .iter()
            .zip(&self.graders)
            .map(share)
            .sum::<Option<f64>>()
            .filter(|_| self.is_graded())
    }

    pub(crate) fn grader(&self, trial: usize) -> &Grader {
        &self.graders[trial]
    }

    /// `progress` is told how many games have just ended. The result does not depend on the
    /// threads.
    pub(crate) fn play(&self, entrant: &Entrant, progress: &(dyn Fn(u64) + Sync)) -> Totals {
        let totals = self.trials.par_iter().enumerate().map(|(index, trial)| {
            let batches = (0..trial.batches()).into_par_iter().map(|at| (at, trial.batch(at)));
            match entrant {
                Entrant::Policy(settings) => {
                    let strategy = Strategy::prepare(trial.setup, *settings, &Cancel::default());
                    let strategy = Arc::new(strategy.expect("nothing cancels this search"));
                    let totals = batches.map(|(at, batch)| {
                        let playouts = Playout::all(&strategy, &batch).into_iter();
                        let totals = self.sum(index, at, &batch, playouts.map(|item| (item, None)));
                        progress(batch.len() as u64);
                        totals
                    });
                    totals.reduce(Totals::default, Totals::merge)
                }
                Entrant::Program(pool) => {
                    let totals = batches.flat_map(|(at, batch)| {
                        (0..batch.len()).into_par_iter().with_max_len(1).map(move |world| {
                            let tell_pits = trial.setup.pits().is_some();
                            let game = play_outside(pool, &batch[world].0, tell_pits, world);
                            progress(1);
                            self.sum(index, at, &batch, [game].into_iter())
                        })
                    });
                    totals.reduce(Totals::default, Totals::merge)
                }
            }
        });
        totals.reduce(Totals::default, Totals::merge)
    }

    fn sum(
        &self,
        trial: usize,
        batch: usize,
        arenas: &[(Arena, u64)],
        playouts: impl Iterator<Item = (Playout, Option<Forfeit>)>,
    ) -> Totals {
        let earlier: u64 = self.trials[..trial].iter().map(Trial::games).sum();
        let first_game = 1 + earlier + self.trials[trial].games_before(batch);
        let mut totals = Totals::default();
        for (playout, forfeit) in playouts {
            let grade = self.graders.get(trial).map(|grader| grader.grade(&playout.history));
            let grade = grade.map(|grade| grade.expect("a real world gave these percepts"));
            let position = totals::BatchPosition { trial, first_game, arenas };
            totals.add(position, &playout, grade.as_ref(), forfeit, self.keeps_games);
        }
        totals.games.sort_by_key(|game| game.number);
        totals
    }
}

fn play_outside(
    pool: &ProgramPool,
    arena: &Arena,
    tell_pits: bool,
    index: usize,
) -> (Playout, Option<Forfeit>) {
    let options = Options { tell_pits, sensors: arena.sensors(), ..Options::default() };
    let (game, forfeit) = pool.play(Puzzle::Wumpus(arena.world().clone()), options);
    let mut history = review::history(&game.messages);
    history.forfeited = forfeit.is_some();
    let outcome = match game.ending.state {
        State::Won => Some(Outcome::Won),
        State::GaveUp => Some(Outcome::GaveUp),
        State::Died => Some(Outcome::Died),
        _ => None,
    };
    let result = GameResult::new(outcome, history.acts.len() as u32, game.score.unwrap_or(0));
    (Playout { history, result, worlds: vec![index] }, forfeit)
}
