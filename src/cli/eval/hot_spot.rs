//! `womper eval --game hot_spot`: programs against the fewest jumps.

use std::io::Write;

use indicatif::ProgressBar;
use itertools::Itertools;
use rayon::prelude::*;
use serde::Serialize;
use serde_json::json;
use womper_classroom::Forfeit;
use womper_classroom::tournament::Worker;
use womper_core::game_log::LoggedGame;
use womper_core::games::hotspot::{self, Layout};
use womper_core::games::puzzle::Puzzle;
use womper_core::games::text::counted;
use womper_core::protocol::State;
use womper_core::referee::Options;

use super::class_args::{Mark, NamedProgram};
use crate::cli::table::{Cells, Csv, optional_cell, text_cell, write_table};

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
    index: usize,
    state: State,
    jumps: Option<usize>,
    fewest: Option<usize>,
    forfeit: Option<Forfeit>,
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

/// Adds the games to `csv`, writes the results to `out`, and returns each program's mark.
pub(super) fn compare(
    boards: &[Layout],
    programs: &[NamedProgram],
    progress: &ProgressBar,
    csv: &mut Csv,
    is_json: bool,
    out: &mut impl Write,
) -> anyhow::Result<Vec<Mark>> {
    let fewest = |&board: &Layout| hotspot::shortest(board).map(|hops| hops.len());
    let fewest: Vec<_> = boards.par_iter().map(fewest).collect();
    progress.set_length((boards.len() * programs.len()) as u64);
    let play = |mut games: Vec<_>, worker: &mut Worker, index: usize| {
        let (game, forfeit) = worker.play(Puzzle::HotSpot(boards[index]), Options::default());
        progress.inc(1);
        let state = game.as_ref().map_or(State::Fault, |game| game.ending.state);
        let plan = game.and_then(|game| LoggedGame::of(&game.messages).plan);
        let jumps = plan.filter(|_| state == State::Won).map(|plan| plan.jumps.len());
        games.push(Game { index, state, jumps, fewest: fewest[index], forfeit });
        games
    };
    let mut rows = Vec::new();
    for program in programs {
        let shares = program.pool(progress).play_all(boards.len(), || 0..boards.len(), play);
        let games: Vec<_> = shares.into_iter().flatten().sorted_by_key(|game| game.index).collect();
        for Game { index, state, jumps, fewest, forfeit } in &games {
            csv.add(&[
                ("agent", text_cell(&program.name)),
                ("game", (index + 1).to_string()),
                ("board", boards[*index].rows().join("/")),
                ("outcome", if forfeit.is_some() { "forfeit".into() } else { state.to_string() }),
                ("jumps", optional_cell(*jumps)),
                ("fewest", optional_cell(*fewest)),
                ("forfeit", optional_cell(forfeit.as_ref().map(|it| text_cell(&it.cause)))),
            ])?;
        }
        rows.push(Row::new(&program.name, &games));
    }
    progress.finish_and_clear();

    if is_json {
        let results = json!({"about": "hot_spot", "boards": boards.len(), "policies": rows});
        writeln!(out, "{results}")?;
    } else {
        writeln!(out, "Hot Spot ({})\n", counted(boards.len(), "board"))?;
        write_table(out, rows.iter().map(Row::cells).collect())?;
        for Row { policy, first_forfeit, .. } in &rows {
            if let Some(forfeit) = first_forfeit {
                writeln!(out, "\nFirst forfeit of {policy}: {forfeit}")?;
            }
        }
    }
    Ok(rows.iter().map(Row::mark).collect())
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
