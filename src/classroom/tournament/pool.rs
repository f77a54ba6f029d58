//! Shares a tournament's games among the processes of one outside program.

use std::sync::Once;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use rayon::prelude::*;
use womper_core::agent::Agent;
use womper_core::games::puzzle::Puzzle;
use womper_core::games::wumpus::Settings;
use womper_core::offline::{self, Transcript};
use womper_core::outside::OutsidePlayer;
use womper_core::pick::fresh_node_id;
use womper_core::referee::Options;

use crate::{Forfeit, ProgramOptions, SharedProgram};

/// A program that hangs or crashes in each of this many first games is tried on a spread of the rest.
const FIRST_GAMES: usize = 3;
/// If it does so in all of these too, it plays no more. The first games alone may be much alike.
const SPREAD_GAMES: usize = 8;
const GIVEN_UP: &str =
    "not played, since the program hung or crashed in every game it was tried on";
/// In all, a submission has one action's time for each game, and for so many more.
const SPARE_GAMES: usize = 100;

pub struct ProgramPool {
    /// Or why there is no program.
    options: Result<ProgramOptions, Forfeit>,
    spare_answers: AtomicUsize,
    first_forfeit: Once,
    on_first_forfeit: Box<dyn Fn(&Forfeit) + Send + Sync>,
}

/// One process at a time, which plays its games in order.
pub struct Worker<'a> {
    pool: &'a ProgramPool,
    /// Or why it plays no more.
    program: Result<SharedProgram, Forfeit>,
    /// The game's place in the order of play, from 1.
    episode: u32,
    /// A game has ended with no hang and no crash.
    has_lasted_a_game: bool,
    /// For all its games, so that one slow submission cannot hold up a class for days.
    time_allowed: Option<Duration>,
}

impl ProgramPool {
    pub fn new(
        options: Result<ProgramOptions, Forfeit>,
        tell_first: impl Fn(&Forfeit) + Send + Sync + 'static,
    ) -> Self {
        let (spare_answers, first_forfeit) = (AtomicUsize::new(0), Once::new());
        Self { options, spare_answers, first_forfeit, on_first_forfeit: Box::new(tell_first) }
    }

    /// How many answers were left over after the last game. Each has shifted those after it.
    pub fn spare_answers(&self) -> usize {
        self.spare_answers.load(Ordering::Relaxed)
    }

    /// Of n workers, the k-th plays games k, k + n, k + 2n and so on, and `play` adds each to a sum.
    /// So a program that remembers earlier games plays the same in every run. `games` yields `total`
    /// games. Returns the sums, in no order.
    pub fn play_all<Games: Iterator, Sum: Default + Send>(
        &self,
        total: usize,
        games: impl Fn() -> Games + Sync,
        play: impl Fn(Sum, &mut Worker, Games::Item) -> Sum + Sync,
    ) -> Vec<Sum> {
        // A submission's mark must not depend on the number of cores.
        let submission = self.options.as_ref().ok().filter(|options| options.is_submission());
        let count = if submission.is_some() { 1 } else { rayon::current_num_threads() };
        let worker = |_| Worker {
            pool: self,
            program: self.options.clone().map(SharedProgram::new),
            episode: 0,
            has_lasted_a_game: false,
            time_allowed: submission.map(|it| it.time_limit.mul_f64((total + SPARE_GAMES) as f64)),
        };
        let mut workers: Vec<Worker> = (0..count).map(worker).collect();
        let play_those = |workers: &mut [Worker], end, is_due: &(dyn Fn(usize) -> bool + Sync)| {
            let share = |(own, worker): (usize, &mut Worker)| {
                let due = games().take(end).enumerate().filter(|&(index, _)| is_due(index));
                let own = due.enumerate().filter(|(turn, _)| turn % count == own);
                own.fold(Sum::default(), |sum, (_, (index, game))| {
                    worker.episode = index as u32 + 1;
                    play(sum, worker, game)
                })
            };
            workers.par_iter_mut().with_max_len(1).enumerate().map(share).collect::<Vec<_>>()
        };
        let has_always_broken_down =
            |workers: &[Worker]| workers.iter().all(|it| !it.has_lasted_a_game);
        let mut sums = play_those(&mut workers, FIRST_GAMES, &|_| true);
        let mut spread = Vec::new();
        if has_always_broken_down(&workers) {
            let rest = total.saturating_sub(FIRST_GAMES);
            spread.extend((0..SPREAD_GAMES).map(|part| FIRST_GAMES + part * rest / SPREAD_GAMES));
            sums.extend(play_those(&mut workers, total, &|index| spread.contains(&index)));
        }
        if self.options.is_ok() && has_always_broken_down(&workers) {
            workers.iter_mut().for_each(|it| it.program = Err(Forfeit::breakdown(GIVEN_UP.into())));
        }
        let is_left = |index| index >= FIRST_GAMES && !spread.contains(&index);
        sums.extend(play_those(&mut workers, total, &is_left));
        let programs = workers.iter().flat_map(|worker| &worker.program);
        let spare = programs.map(SharedProgram::count_spare_answers).sum();
        self.spare_answers.store(spare, Ordering::Relaxed);
        sums
    }
}

impl Worker<'_> {
    /// Plays one game under the referee. There is no transcript if the program was given up.
    pub fn play(
        &mut self,
        puzzle: Puzzle,
        options: Options,
    ) -> (Option<Transcript>, Option<Forfeit>) {
        if let (Ok(program), Some(allowed)) = (&self.program, self.time_allowed)
            && program.time_spent() > allowed
        {
            let cause = format!("not played, since the program had used up its {allowed:?} in all");
            self.program = Err(Forfeit::new(cause));
        }
        let (game, forfeit) = match &self.program {
            Ok(program) => {
                let course = self.pool.options.as_ref().ok().and_then(|options| options.course);
                let player = OutsidePlayer { publishes_belief: false, ..program.player() };
                let mut agent = Agent::new(Settings::default(), fresh_node_id())
                    .with_conditions(options.sensors.conditions)
                    .with_outside_player(player);
                let options = Options { course, ..options };
                let game = offline::play_with(&mut agent, puzzle, options, self.episode);
                let (forfeit, score) = program.end_offline_game(&game);
                (Some(Transcript { score, ..game }), forfeit)
            }
            Err(forfeit) => (None, Some(forfeit.clone())),
        };
        self.has_lasted_a_game |= forfeit.as_ref().is_none_or(|it| !it.is_breakdown);
        if let Some(forfeit) = &forfeit {
            self.pool.first_forfeit.call_once(|| (self.pool.on_first_forfeit)(forfeit));
        }
        (game, forfeit)
    }
}
