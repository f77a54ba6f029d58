//! A pool of one outside program's processes, with a process for each thread that plays.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use crate::games::puzzle::Puzzle;
use crate::games::wumpus::{Conditions, Settings};
use crate::play::agent::Agent;
use crate::play::offline::{self, Transcript};
use crate::play::outside::{AgentProgram, Forfeit, OutsidePlayer, ProgramOptions};
use crate::play::pick::{fresh_agent_id, fresh_episode};
use crate::play::referee::Options;
use crate::protocol::State;

type OnForfeit = Box<dyn Fn(&Forfeit) + Send + Sync>;

pub(crate) struct ProgramPool {
    options: ProgramOptions,
    idle: Mutex<Vec<Worker>>,
    first_forfeit: OnceLock<()>,
    on_first_forfeit: OnForfeit,
}

struct Worker {
    program: Arc<Mutex<AgentProgram>>,
    agent: Agent,
    /// Counts up from a random number, so that the episode reveals nothing about the world.
    episode: u32,
}

impl ProgramPool {
    pub(crate) fn new(options: ProgramOptions, on_first_forfeit: OnForfeit) -> Self {
        Self { options, idle: Mutex::default(), first_forfeit: OnceLock::new(), on_first_forfeit }
    }

    /// Plays one game under the referee, with an idle process or a new process.
    pub(crate) fn play(&self, puzzle: Puzzle, options: Options) -> (Transcript, Option<Forfeit>) {
        let idle = lock(&self.idle).pop();
        let mut worker = idle.unwrap_or_else(|| self.new_worker(options.sensors.conditions));
        worker.episode = worker.episode.checked_add(1).unwrap_or(1);
        let game = offline::play_with(&mut worker.agent, puzzle, options, worker.episode);
        let is_forfeit = game.ending.state == State::Fault;
        let forfeit = is_forfeit.then(|| lock(&worker.program).forfeit(&game.ending.reason));
        lock(&self.idle).push(worker);
        if let Some(forfeit) = &forfeit {
            self.first_forfeit.get_or_init(|| (self.on_first_forfeit)(forfeit));
        }
        (game, forfeit)
    }

    fn new_worker(&self, conditions: Conditions) -> Worker {
        let program = Arc::new(Mutex::new(AgentProgram::new(self.options.clone())));
        let outside_player = OutsidePlayer::new(ProgramOptions::NAME, program.clone());
        let agent = Agent::new(Settings::default(), fresh_agent_id())
            .with_conditions(conditions)
            .with_outside_player(OutsidePlayer { publishes_belief: false, ..outside_player });
        Worker { program, agent, episode: fresh_episode() }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
