//! One program's processes, one for each thread that plays.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use crate::games::puzzle::Puzzle;
use crate::games::wumpus::{Conditions, Settings};
use crate::play::agent::Agent;
use crate::play::offline::{self, Transcript};
use crate::play::outside::{Forfeit, Outsider, Program, ProgramOptions};
use crate::play::pick::{fresh_agent_id, fresh_episode};
use crate::play::referee::Options;
use crate::protocol::State;

type OnForfeit = Box<dyn Fn(&Forfeit) + Send + Sync>;

pub(crate) struct Seats {
    options: ProgramOptions,
    free: Mutex<Vec<Seat>>,
    first_forfeit: OnceLock<()>,
    on_first_forfeit: OnForfeit,
}

struct Seat {
    program: Arc<Mutex<Program>>,
    agent: Agent,
    /// Counts up from a random number, so that it says nothing about the world.
    episode: u32,
}

impl Seats {
    pub(crate) fn new(options: ProgramOptions, on_first_forfeit: OnForfeit) -> Self {
        Self { options, free: Mutex::default(), first_forfeit: OnceLock::new(), on_first_forfeit }
    }

    /// Plays one game under the referee, with a process that is free or a new one.
    pub(crate) fn play(&self, puzzle: Puzzle, options: Options) -> (Transcript, Option<Forfeit>) {
        let free = lock(&self.free).pop();
        let mut seat = free.unwrap_or_else(|| self.new_seat(options.sensors.conditions));
        seat.episode = seat.episode.checked_add(1).unwrap_or(1);
        let game = offline::play_with(&mut seat.agent, puzzle, options, seat.episode);
        let is_forfeit = game.ending.state == State::Fault;
        let forfeit = is_forfeit.then(|| lock(&seat.program).forfeit(&game.ending.reason));
        lock(&self.free).push(seat);
        if let Some(forfeit) = &forfeit {
            self.first_forfeit.get_or_init(|| (self.on_first_forfeit)(forfeit));
        }
        (game, forfeit)
    }

    fn new_seat(&self, conditions: Conditions) -> Seat {
        let program = Arc::new(Mutex::new(Program::new(self.options.clone())));
        let outsider = Outsider::new(ProgramOptions::NAME, program.clone());
        let agent = Agent::new(Settings::default(), fresh_agent_id())
            .with_conditions(conditions)
            .for_outsider(Outsider { publishes_belief: false, ..outsider });
        Seat { program, agent, episode: fresh_episode() }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
