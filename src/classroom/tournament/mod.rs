//! Plays policies and outside programs over many worlds, on all cores, and grades them.

mod order;
mod pool;
mod reference;
mod totals;

use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;
use womper_core::games::cancel::Cancel;
use womper_core::games::puzzle::Puzzle;
use womper_core::games::wumpus::{
    Arena, DEATH_PENALTY, GameResult, Grader, History, Outcome, Playout, Settings, Strategy, Trial,
};
use womper_core::protocol::State;
use womper_core::referee::Options;

pub use self::order::GameOrder;
pub use self::pool::{ProgramPool, Worker};
use self::reference::Reference;
pub use self::totals::{ForfeitedGame, GameRecord, Totals, WorstMistake};
use crate::{Forfeit, review};

pub enum Entrant {
    Policy(Settings),
    Program(ProgramPool),
}

/// Which games are graded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grading {
    Never,
    WhereSolved,
    Always,
}

/// The indices of a trial and of its batch, that batch's worlds, and the index of one of them.
type GameInBatch = (usize, usize, Arc<Vec<(Arena, u64)>>, usize);

pub struct Tournament<'a> {
    trials: &'a [Trial],
    /// A grader for each trial, or empty if the games are not graded.
    pub graders: Vec<Grader>,
    /// One for each trial, or empty if no game is compared with the `score` policy's.
    references: Vec<Reference>,
    keeps_games: bool,
    order: &'a GameOrder,
}

impl<'a> Tournament<'a> {
    /// With `keeps_games`, the totals keep a record of each game. `is_winnable_only` says that the worlds
    /// were not drawn by the rules, which the costs of actions assume.
    pub fn new(
        trials: &'a [Trial],
        order: &'a GameOrder,
        is_winnable_only: bool,
        grading: Grading,
        keeps_games: bool,
    ) -> Self {
        let graders: Option<Vec<Grader>> = match grading {
            Grading::Never => None,
            _ => trials.par_iter().map(|trial| Grader::new(trial.setup)).collect(),
        };
        // Every game is graded in the same way, so that the totals agree with their parts.
        let is_exact =
            !is_winnable_only && graders.as_ref().is_some_and(|it| it.iter().all(Grader::is_exact));
        let graders = match (grading, graders) {
            (_, Some(graders)) if is_exact => graders,
            (Grading::Always, Some(graders)) => {
                graders.into_par_iter().map(Grader::without_costs).collect()
            }
            _ => Vec::new(),
        };
        let needs_reference = grading == Grading::Always && (!is_exact || keeps_games);
        let references: Option<_> =
            trials.par_iter().filter(|_| needs_reference).map(Reference::new).collect();
        Self { trials, graders, references: references.unwrap_or_default(), keeps_games, order }
    }

    /// Whether each game is also compared with the `score` policy's in the same world.
    pub fn has_reference(&self) -> bool {
        !self.references.is_empty()
    }

    /// The best expected score, if every game is solved.
    pub fn optimum(&self) -> Option<f64> {
        let games = count_games(self.trials);
        let share = |(trial, grader): (&Trial, &Grader)| {
            Some(grader.optimum()? * (trial.games() as f64 / games as f64))
        };
        let optimum: Option<f64> = self.trials.iter().zip(&self.graders).map(share).sum();
        optimum.filter(|_| !self.graders.is_empty())
    }

    /// `progress` is told how many games have just ended. A policy's result does not depend on the
    /// threads.
    pub fn play(&self, entrant: &Entrant, progress: &(dyn Fn(u64) + Sync)) -> Totals {
        let mut totals = match entrant {
            Entrant::Policy(settings) => self.play_policy(*settings, progress),
            Entrant::Program(pool) => self.play_program(pool, progress),
        };
        totals.games.sort_by_key(|game| game.number);
        totals
    }

    fn play_policy(&self, settings: Settings, progress: &(dyn Fn(u64) + Sync)) -> Totals {
        let totals = self.trials.par_iter().enumerate().flat_map(|(index, trial)| {
            let strategy = Strategy::prepare(trial.setup, settings, &Cancel::default());
            let strategy = Arc::new(strategy.expect("nothing cancels this search"));
            (0..trial.batches()).into_par_iter().map(move |at| {
                let batch = trial.batch(at);
                let playouts = Playout::all(&strategy, &batch).into_iter();
                let totals = self.sum(index, at, &batch, playouts.map(|item| (item, None)));
                progress(batch.len() as u64);
                totals
            })
        });
        totals.reduce(Totals::default, Totals::merge)
    }

    fn play_program(&self, pool: &ProgramPool, progress: &(dyn Fn(u64) + Sync)) -> Totals {
        let games = || {
            let trials = self.trials.iter().enumerate();
            let batches =
                trials.flat_map(|(index, it)| (0..it.batches()).map(move |at| (index, at)));
            batches.flat_map(|(trial, at)| {
                let batch = Arc::new(self.trials[trial].batch(at));
                (0..batch.len()).map(move |world| (trial, at, batch.clone(), world))
            })
        };
        let play = |totals: Totals, worker: &mut Worker, (trial, at, batch, world): GameInBatch| {
            let tell_pits = self.trials[trial].setup.pits().is_some();
            let game = play_outside(worker, &batch[world].0, tell_pits, world);
            progress(1);
            totals.merge(self.sum(trial, at, &batch, [game].into_iter()))
        };
        let total = count_games(self.trials) as usize;
        let sums = if self.order.0.is_empty() {
            pool.play_all(total, games, play)
        } else {
            let games = games().zip(&self.order.0).sorted_by_key(|it| it.1).collect_vec();
            pool.play_all(total, || games.iter().map(|(game, _)| game.clone()), play)
        };
        sums.into_iter().fold(Totals::default(), Totals::merge)
    }

    fn sum(
        &self,
        trial: usize,
        batch: usize,
        arenas: &[(Arena, u64)],
        playouts: impl Iterator<Item = (Playout, Option<Forfeit>)>,
    ) -> Totals {
        let earlier = count_games(&self.trials[..trial]);
        let first_index = earlier + self.trials[trial].games_before(batch);
        let reference = self.references.get(trial).map(|it| it.scores(batch, arenas));
        let setup = self.trials[trial].setup;
        let order = self.order;
        let position =
            totals::BatchPosition { trial, setup, first_index, order, arenas, reference };
        let mut totals = Totals::default();
        for (playout, forfeit) in playouts {
            let grade = self.graders.get(trial).map(|grader| grader.grade(&playout.history));
            let grade = grade.map(|grade| grade.expect("a real world gave these percepts"));
            totals.add(position, &playout, grade.as_ref(), forfeit, self.keeps_games);
        }
        totals
    }
}

fn count_games(trials: &[Trial]) -> u64 {
    trials.iter().map(Trial::games).sum()
}

fn play_outside(
    worker: &mut Worker,
    arena: &Arena,
    tell_pits: bool,
    index: usize,
) -> (Playout, Option<Forfeit>) {
    let options = Options { tell_pits, sensors: arena.sensors(), ..Options::default() };
    let (game, forfeit) = worker.play(Puzzle::Wumpus(arena.world().clone()), options);
    let unplayed = || History { percepts: vec![arena.sense()], ..History::default() };
    let mut history = game.as_ref().map_or_else(unplayed, |game| review::history(&game.messages));
    history.forfeited = forfeit.is_some();
    history.is_endless = game.as_ref().is_some_and(|game| game.is_endless);
    let (state, score) = game.map_or((State::Fault, None), |game| (game.ending.state, game.score));
    let outcome = match state {
        State::Won => Some(Outcome::Won),
        State::GaveUp => Some(Outcome::GaveUp),
        State::Died => Some(Outcome::Died),
        _ => None,
    };
    let (actions, score) = (history.acts.len() as u32, score.unwrap_or(-DEATH_PENALTY));
    let result = GameResult { outcome, actions, score };
    (Playout { history, result, worlds: vec![index] }, forfeit)
}
