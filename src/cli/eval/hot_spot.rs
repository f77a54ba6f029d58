//! `womper eval --game hot_spot`: programs against the fewest jumps.

use std::io::{self, Write};

use indicatif::ProgressBar;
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

use super::class_args::Programs;
use super::contest;
use super::marks::{Marked, Marker};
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
pub(super) struct Game {
    pub index: usize,
    pub state: State,
    pub jumps: Option<usize>,
    pub fewest: Option<usize>,
    pub forfeit: Option<Forfeit>,
}

#[derive(Serialize)]
pub(super) struct Row {
    policy: String,
    /// With those rightly called unsolvable.
    solved: usize,
    in_fewest: usize,
    extra_jumps: usize,
    forfeits: usize,
    first_forfeit: Option<Forfeit>,
}

/// Adds the games to `csv`, and returns each program's results and its mark.
pub(super) fn compare(
    boards: &[Layout],
    programs: &Programs,
    is_contest: bool,
    marker: &Marker,
    progress: &ProgressBar,
    csv: &mut Csv,
) -> anyhow::Result<(Vec<Row>, Vec<Marked>)> {
    let solve = |&board: &Layout| (board, hotspot::shortest(board).map(|hops| hops.len()));
    let solved: Vec<_> = boards.par_iter().map(solve).collect();
    progress.set_length((boards.len() * programs.all.len()) as u64);
    let play = |mut games: Vec<_>, worker: &mut Worker, index: usize| {
        let (game, forfeit) = worker.play(Puzzle::HotSpot(boards[index]), Options::default());
        progress.inc(1);
        let state = game.as_ref().map_or(State::Fault, |game| game.ending.state);
        let plan = game.and_then(|game| LoggedGame::of(&game.messages).plan);
        let jumps = plan.filter(|_| state == State::Won).map(|plan| plan.jumps.len());
        games.push(Game { index, state, jumps, fewest: solved[index].1, forfeit });
        games
    };
    let played = programs.map(|program| {
        let prepared = program.prepare()?.program;
        if is_contest {
            return Ok(contest::play(&prepared, &solved, progress));
        }
        let pool = program.pool(prepared, progress);
        Ok(pool.play_all(boards.len(), || 0..boards.len(), play).into_iter().flatten().collect())
    })?;
    let (mut rows, mut marks) = (Vec::new(), Vec::new());
    for (program, mut games) in programs.all.iter().zip(played) {
        games.sort_by_key(|game| game.index);
        for Game { index, state, jumps, fewest, forfeit } in &games {
            csv.add(&[
                ("agent", text_cell(&program.student.name)),
                ("game", (index + 1).to_string()),
                ("board", boards[*index].rows().join("/")),
                ("outcome", if forfeit.is_some() { "forfeit".into() } else { state.to_string() }),
                ("jumps", optional_cell(*jumps)),
                ("fewest", optional_cell(*fewest)),
                ("forfeit", optional_cell(forfeit.as_ref().map(|it| text_cell(&it.cause)))),
            ])?;
        }
        let row = Row::new(&program.student.name, &games);
        let first_forfeit = row.first_forfeit.as_ref().map(Forfeit::summary);
        let cells = row.cells().into_iter().skip(1).map(|(heading, cell)| (heading.into(), cell));
        let cause =
            ("first_forfeit".into(), optional_cell(first_forfeit.as_deref().map(text_cell)));
        marks.push(Marked {
            student: program.student.clone(),
            mark: marker.mark(
                "the number of boards solved",
                row.solved as f64,
                boards.len() as f64,
            ),
            cells: cells.chain([cause]).collect(),
            advice: Vec::from_iter(first_forfeit),
            notes: Vec::new(),
            breakdown: row.first_forfeit.clone().filter(|it| it.is_breakdown && row.solved == 0),
        });
        rows.push(row);
    }
    Ok((rows, marks))
}

pub(super) fn write(
    out: &mut impl Write,
    rows: &[Row],
    boards: usize,
    is_json: bool,
) -> io::Result<()> {
    if is_json {
        return writeln!(
            out,
            "{}",
            json!({"about": "hot_spot", "boards": boards, "policies": rows})
        );
    }
    writeln!(out, "Hot Spot ({})\n", counted(boards, "board"))?;
    write_table(out, rows.iter().map(Row::cells).collect())?;
    for Row { policy, first_forfeit, .. } in rows {
        if let Some(forfeit) = first_forfeit {
            writeln!(out, "\nFirst forfeit of {policy}: {forfeit}")?;
        }
    }
    Ok(())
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
