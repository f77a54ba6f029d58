//! The agent's slow work, shared among the games.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::Duration;

use womper_core::agent::{Agent, Input, Output, Search, Solved};
use womper_core::games::puzzle::Puzzle;
use womper_core::games::wumpus::Settings;
use womper_core::offline;
use womper_core::protocol::{Command, Message, Status};
use womper_core::referee::{self, Referee};

use super::FIRST_EPISODE;
use super::graph::options;

/// Runs each search once for the whole test. A restarted agent still waits for it.
#[derive(Default)]
pub(super) struct Searches(Mutex<HashMap<String, Solved>>);

impl Searches {
    pub(super) fn run(&self, search: Search) -> Solved {
        let key = format!("{search:?}");
        let known = self.0.lock().unwrap().get(&key).cloned();
        known.unwrap_or_else(|| {
            let solved = search.run();
            self.0.lock().unwrap().entry(key).or_insert(solved).clone()
        })
    }

    /// The commands and the ending of a game that meets no fault.
    pub(super) fn flawless_game(
        &self,
        puzzle: &Puzzle,
        settings: Settings,
    ) -> (Vec<Command>, Status) {
        let mut agent = self.agent_that_has_solved(puzzle, settings);
        let game = offline::play_with(&mut agent, puzzle.clone(), options(), FIRST_EPISODE);
        let commands = (game.messages.into_iter())
            .filter_map(|message| if let Message::Command(c) = message { Some(c) } else { None });
        (commands.collect(), game.ending)
    }

    fn agent_that_has_solved(&self, puzzle: &Puzzle, settings: Settings) -> Agent {
        let mut referee = Referee::new(1, puzzle.clone(), options());
        referee.handle_input(Duration::ZERO, referee::Input::Tick);
        let mut agent = Agent::new(settings, 0);
        agent.handle_input(Duration::ZERO, Input::Message(referee.poll_output().unwrap()));
        while let Some(output) = agent.poll_output() {
            if let Output::Search(search) = output {
                agent.handle_input(Duration::ZERO, Input::Solved(self.run(search)));
            }
        }
        agent
    }
}
