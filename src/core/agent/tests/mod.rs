//! The contract, one rule a test, on virtual time.

mod episodes;
mod searches;
mod steps;

use super::*;
use crate::games::wumpus::Policy;
use crate::protocol::{Command, CommandResult, Game};

const RULES: Settings = Settings { policy: Policy::Rules, probe_shots: false };
const ONE_JUMP: &str = ".GR./..../..../....";

/// An agent, and a record of its outputs.
struct Rig {
    agent: Agent,
    now: Duration,
    commands: Vec<Command>,
    statuses: Vec<Status>,
    log: Vec<String>,
    /// Searches wait here while `is_slow`.
    searches: Vec<Search>,
    is_slow: bool,
}

impl Rig {
    fn new() -> Self {
        Self {
            agent: Agent::new(RULES, 99),
            now: Duration::ZERO,
            commands: Vec::new(),
            statuses: Vec::new(),
            log: Vec::new(),
            searches: Vec::new(),
            is_slow: false,
        }
    }

    /// A Wumpus game with command 1 outstanding.
    fn playing(episode: u32) -> Self {
        let mut rig = Self::new();
        rig.board(wumpus(episode));
        rig.percept(episode, 0);
        assert_eq!(rig.steps(), [1]);
        rig
    }

    fn input(&mut self, input: Input) {
        self.agent.handle_input(self.now, input);
        while let Some(output) = self.agent.poll_output() {
            match output {
                Output::Message(Message::Command(command)) => self.commands.push(command),
                Output::Message(Message::Status(status)) => self.statuses.push(status),
                Output::Message(_) => {}
                Output::Search(search) if self.is_slow => self.searches.push(search),
                Output::Search(search) => self.input(Input::Solved(search.run())),
                Output::Note(text) | Output::Warning(text) => self.log.push(text),
            }
        }
    }

    fn board(&mut self, board: Board) {
        self.input(Input::Message(Message::Board(board)));
    }

    fn send_percept(&mut self, percept: Percept) {
        self.input(Input::Message(Message::Percept(percept)));
    }

    fn percept(&mut self, episode: u32, step: u32) {
        self.send_percept(Percept { episode, step, ..Percept::default() });
    }

    fn result(&mut self, result: CommandResult) {
        self.input(Input::Message(Message::Result(result)));
    }

    fn wait(&mut self, milliseconds: u32) {
        for _ in 0..milliseconds {
            self.now += Duration::from_millis(1);
            if self.now >= self.agent.next_tick() {
                self.input(Input::Tick);
            }
        }
    }

    fn steps(&self) -> Vec<u32> {
        self.commands.iter().map(|command| command.step).collect()
    }

    #[track_caller]
    fn expect_status(&self, state: State, words: &str) {
        let status = self.statuses.last().expect("a status");
        assert!(status.state == state && status.reason.contains(words), "{status:?}");
    }

    #[track_caller]
    fn expect_silence(&mut self) {
        let sent = self.commands.len();
        self.wait(1000);
        assert_eq!(self.commands.len(), sent);
    }
}

fn wumpus(episode: u32) -> Board {
    Board { episode, ..Board::default() }
}

fn hot_spot(episode: u32, rows: &str) -> Board {
    let rows = rows.split('/').map(String::from).collect();
    Board { episode, game: Game::HotSpot, rows, ..Board::default() }
}

fn success(episode: u32, step: u32) -> CommandResult {
    CommandResult { episode, step, ok: true, ..CommandResult::default() }
}
