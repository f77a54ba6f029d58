//! `womper eval --game hot_spot`: programs against the fewest jumps.

use std::io::{self, Write};

use indicatif::ProgressBar;
use itertools::Itertools;
use rayon::prelude::*;
use serde::Serialize;
use womper_classroom::Forfeit;
use womper_core::games::hotspot::{self, Layout};
use womper_core::games::puzzle::Puzzle;
use womper_core::games::text::counted;
use womper_core::protocol::{Message, State};
use womper_core::referee::Options;

use super::class_args::NamedProgram;
use super::entries;
use super::output::{Findings, Mark};
use crate::cli::agent_args::forfeit_text;
use crate::cli::table::{Cells, Csv, optional_cell, text_cell};

/// A sample's boards take 1, 2, … and up to this many jumps, and then start again.
const MOST_SAMPLED_JUMPS: u64 = 12;
const SAMPLED_ROBOTS: u32 = 6;

pub(super) fn sample(first_seed: u64, count: u32) -> anyhow::Result<Vec<Layout>> {
    let board = |index: u32| {
        let seed = first_seed.wrapping_add(index.into());
        hotspot::generate(seed, (1 + seed % MOST_SAMPLED_JUMPS) as usize, SAMPLED_ROBOTS)
    };
    Ok((0..count).into_par_iter().map(board).collect::<Result<_, _>>()?)
}

/// How one program did on one board.
struct Game {
    state: State,
    jumps: Option<usize>,
    fewest: Option<usize>,
    forfeit: Option<Forfeit>,
}

#[derive(Serialize)]
pub(super) struct Results {
    about: &'static str,
    boards: usize,
    policies: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    policy: String,
    /// With those rightly called unsolvable.
    solved: usize,
    in_fewest: usize,
    extra_jumps: usize,
    forfeits: usize,
    first_forfeit: Option<Forfeit>,
}

pub(super) fn compare(
    boards: &[Layout],
    programs: &[NamedProgram],
    progress: &ProgressBar,
    mut csv: Option<&mut Csv>,
) -> anyhow::Result<Results> {
    let fewest = |&board: &Layout| hotspot::shortest(board).map(|hops| hops.len());
    let fewest: Vec<_> = boards.par_iter().map(fewest).collect();
    progress.set_length((boards.len() * programs.len()) as u64);
    let mut rows = Vec::new();
    for program in programs {
        let games = play(boards, &fewest, program, progress);
        if let Some(csv) = &mut csv {
            for (number, (board, game)) in (1..).zip(boards.iter().zip(&games)) {
                csv.add(&game.cells(&program.name, number, *board))?;
            }
        }
        rows.push(Row::new(&program.name, &games));
    }
    Ok(Results { about: "hot_spot", boards: boards.len(), policies: rows })
}

impl Findings for Results {
    fn title(&self) -> String {
        format!("Hot Spot ({})", counted(self.boards, "board"))
    }

    fn table(&self) -> Vec<Cells> {
        self.policies.iter().map(Row::cells).collect()
    }

    fn marks(&self) -> Vec<Mark> {
        self.policies.iter().map(Row::mark).collect()
    }

    fn write_notes(&self, out: &mut impl Write) -> io::Result<()> {
        for Row { policy, first_forfeit, .. } in &self.policies {
            if let Some(forfeit) = first_forfeit {
                writeln!(out, "\nFirst forfeit of {policy}: {}", forfeit_text(forfeit))?;
            }
        }
        Ok(())
    }
}

/// One game for each board, in their order.
fn play(
    boards: &[Layout],
    fewest: &[Option<usize>],
    program: &NamedProgram,
    progress: &ProgressBar,
) -> Vec<Game> {
    let pool = entries::program_pool(program, progress);
    let shares = pool.play_all(
        boards.len(),
        || 0..boards.len(),
        |mut games: Vec<_>, worker, at| {
            let (game, forfeit) = worker.play(Puzzle::HotSpot(boards[at]), Options::default());
            progress.inc(1);
            let state = game.as_ref().map_or(State::Fault, |game| game.ending.state);
            let jumps =
                game.iter().flat_map(|game| &game.messages).find_map(|message| match message {
                    Message::Plan(plan) if state == State::Won => Some(plan.jumps.len()),
                    _ => None,
                });
            games.push((at, Game { state, jumps, fewest: fewest[at], forfeit }));
            games
        },
    );
    shares.into_iter().flatten().sorted_by_key(|&(at, _)| at).map(|(_, game)| game).collect()
}

impl Game {
    fn cells(&self, agent: &str, number: u64, board: Layout) -> Cells {
        let outcome =
            if self.forfeit.is_some() { "forfeit".into() } else { self.state.to_string() };
        vec![
            ("agent", text_cell(agent)),
            ("game", number.to_string()),
            ("board", board.rows().join("/")),
            ("outcome", outcome),
            ("jumps", optional_cell(self.jumps)),
            ("fewest", optional_cell(self.fewest)),
            ("forfeit", optional_cell(self.forfeit.as_ref().map(|it| text_cell(&it.cause)))),
        ]
    }
}

impl Row {
    fn new(name: &str, games: &[Game]) -> Self {
        let solved = || games.iter().filter(|game| game.forfeit.is_none());
        Self {
            policy: name.into(),
            solved: solved().count(),
            in_fewest: solved().filter(|game| game.jumps == game.fewest).count(),
            extra_jumps: solved().filter_map(|game| game.jumps?.checked_sub(game.fewest?)).sum(),
            forfeits: games.len() - solved().count(),
            first_forfeit: games.iter().find_map(|game| game.forfeit.clone()),
        }
    }

    fn mark(&self) -> Mark {
        let cells = self.cells().into_iter().skip(1);
        let cells = cells.map(|(heading, cell)| (heading.into(), cell)).collect();
        Mark { name: self.policy.clone(), mark: self.solved as f64, cells }
    }

    fn cells(&self) -> Cells {
        vec![
            ("policy", self.policy.clone()),
            ("solved", self.solved.to_string()),
            ("in the fewest", self.in_fewest.to_string()),
            ("extra jumps", self.extra_jumps.to_string()),
            ("forfeits", self.forfeits.to_string()),
        ]
    }
}
