//! Shares a tournament's games among the processes of one outside program.

use std::ops::Range;
use std::sync::OnceLock;

use rayon::prelude::*;

use crate::games::puzzle::Puzzle;
use crate::games::wumpus::Settings;
use crate::play::agent::Agent;
use crate::play::offline::{self, Transcript};
use crate::play::outside::{Forfeit, OutsidePlayer, ProgramOptions, SharedProgram};
use crate::play::pick::fresh_agent_id;
use crate::play::referee::Options;

/// A program that hangs or crashes in each of this many first games plays no more.
const GAMES_BEFORE_GIVING_UP: usize = 8;

type OnForfeit = Box<dyn Fn(&Forfeit) + Send + Sync>;

pub(crate) struct ProgramPool {
    options: ProgramOptions,
    first_forfeit: OnceLock<()>,
    on_first_forfeit: OnForfeit,
}

/// One process at a time, which plays its games in order.
pub(crate) struct Worker<'a> {
    pool: &'a ProgramPool,
    program: SharedProgram,
    /// The game's number, from 1.
    episode: u32,
    breakdowns: usize,
    is_given_up: bool,
}

impl ProgramPool {
    pub(crate) fn new(options: ProgramOptions, on_first_forfeit: OnForfeit) -> Self {
        Self { options, first_forfeit: OnceLock::new(), on_first_forfeit }
    }

    /// Each thread's worker takes every so-many-th game, and `play` adds it to a sum. So a program
    /// that remembers earlier games plays the same in every run. Returns the sums, in no order.
    pub(crate) fn play_all<Games: Iterator, Sum: Default + Send>(
        &self,
        games: impl Fn() -> Games + Sync,
        play: impl Fn(Sum, &mut Worker, Games::Item) -> Sum + Sync,
    ) -> Vec<Sum> {
        let count = rayon::current_num_threads();
        let worker = |_| Worker {
            pool: self,
            program: SharedProgram::new(self.options.clone()),
            episode: 0,
            breakdowns: 0,
            is_given_up: false,
        };
        let mut workers: Vec<Worker> = (0..count).map(worker).collect();
        let play_range = |workers: &mut [Worker], range: Range<usize>| {
            let share = |(own, worker): (usize, &mut Worker)| {
                let in_range = games().enumerate().take(range.end).skip(range.start);
                let own = in_range.filter(|(index, _)| index % count == own);
                own.fold(Sum::default(), |sum, (index, game)| {
                    worker.episode = index as u32 + 1;
                    play(sum, worker, game)
                })
            };
            workers.par_iter_mut().with_max_len(1).enumerate().map(share).collect::<Vec<_>>()
        };
        let mut sums = play_range(&mut workers, 0..GAMES_BEFORE_GIVING_UP);
        let breakdowns: usize = workers.iter().map(|worker| worker.breakdowns).sum();
        workers.iter_mut().for_each(|it| it.is_given_up = breakdowns == GAMES_BEFORE_GIVING_UP);
        sums.extend(play_range(&mut workers, GAMES_BEFORE_GIVING_UP..usize::MAX));
        sums
    }
}

impl Worker<'_> {
    /// Plays one game under the referee. There is no transcript if the program was given up.
    pub(crate) fn play(
        &mut self,
        puzzle: Puzzle,
        options: Options,
    ) -> (Option<Transcript>, Option<Forfeit>) {
        if self.is_given_up {
            let cause = format!(
                "not played, since the program hung or crashed in each of its first \
                 {GAMES_BEFORE_GIVING_UP} games"
            );
            return (None, Some(Forfeit { cause, stderr: Vec::new(), is_breakdown: true }));
        }
        let mut agent = Agent::new(Settings::default(), fresh_agent_id())
            .with_conditions(options.sensors.conditions)
            .with_outside_player(OutsidePlayer {
                publishes_belief: false,
                ..self.program.player()
            });
        let game = offline::play_with(&mut agent, puzzle, options, self.episode);
        let forfeit = self.program.end_game(&game.ending, game.score);
        if let Some(forfeit) = &forfeit {
            self.breakdowns += usize::from(forfeit.is_breakdown);
            self.pool.first_forfeit.get_or_init(|| (self.pool.on_first_forfeit)(forfeit));
        }
        (Some(game), forfeit)
    }
}
