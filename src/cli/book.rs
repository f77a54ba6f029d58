//! `womper book`: proves or regenerates the built-in plans for the 4x4 board.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use indicatif::ProgressBar;
use rayon::prelude::*;
use womper_core::games::cancel::{Cancel, Cancelled};
use womper_core::games::wumpus::{Page, bind};
use womper_robot::output_file;

/// Solve every 4x4 Wumpus game from its rules, and check the built-in plans against the results.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  womper book
  womper book --write src/core/games/wumpus/policy/exact/book.bin

Exits 0 if every built-in plan is optimal, and 1 if not.")]
pub(super) struct Args {
    /// Write the results to FILE as a new book, and check nothing
    #[arg(long, value_name = "FILE")]
    write: Option<PathBuf>,
}

impl Args {
    pub(super) fn run(self) -> anyhow::Result<ExitCode> {
        let Some(path) = self.write.as_deref() else { return check() };
        super::outputs::check([], [("--write", Some(path))])?;
        let book = bind(&for_every_page(Page::write)?);
        output_file::write(path, &book)?;
        super::print(format!("wrote {} plans in {} bytes\n", Page::all().count(), book.len()))
    }
}

fn check() -> anyhow::Result<ExitCode> {
    let verdicts = for_every_page(Page::is_optimal)?;
    let out = &mut Vec::new();
    for (page, _) in Page::all().zip(&verdicts).filter(|&(_, &optimal)| !optimal) {
        writeln!(out, "not optimal: {page}")?;
    }
    let optimal = verdicts.iter().filter(|&&optimal| optimal).count();
    writeln!(out, "{optimal} of {} plans are optimal", verdicts.len())?;
    super::ignore_closed_pipe(io::stdout().write_all(out))?;
    Ok(if optimal == verdicts.len() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn for_every_page<T: Send>(
    job: fn(Page, &Cancel) -> Result<T, Cancelled>,
) -> Result<Vec<T>, Cancelled> {
    let pages: Vec<_> = Page::all().collect();
    let (progress, cancel) = (ProgressBar::new(pages.len() as u64), Cancel::default());
    let results = pages.into_par_iter().with_max_len(1).map(|page| job(page, &cancel));
    let results = results.inspect(|_| progress.inc(1)).collect();
    progress.finish_and_clear();
    results
}
