//! `womper eval` for Wumpus: plays each policy and program, and marks it.

use std::io::Write;

use anyhow::ensure;
use indicatif::ProgressBar;
use itertools::Itertools;
use womper_classroom::submission::Student;
use womper_classroom::tournament::{Entrant, GameRecord, Grading, Tournament};
use womper_core::games::text::counted;
use womper_core::games::wumpus::{Policy, Strategy, Trial};
use womper_floor::view::{Frame, report};
use womper_robot::output_file;

use super::class_args::Programs;
use super::entries::{Entry, add_to_csv};
use super::marks::{Marked, Marker};
use super::results::{InGame, Results, Row};
use super::{Args, doubts, timing};
use crate::cli::given_flags::GivenFlags;
use crate::cli::table::Csv;
use crate::cli::{show, warn};

/// The mark of a program that took no action in any game: below that of one that always dies.
const NEVER_PLAYED: f64 = -2000.0;

/// All that one entry's games gave.
struct Played {
    row: Row,
    /// Of the row's blunders.
    frames: Vec<Frame>,
    games: Vec<GameRecord>,
    marked: Marked,
}

impl Args {
    /// Returns the marks of the programs, or of the policies if there is no program.
    pub(super) fn compare(
        &self,
        programs: &Programs,
        given: &GivenFlags,
        marker: &Marker,
        progress: &ProgressBar,
        csv: &mut Csv,
        out: &mut impl Write,
    ) -> anyhow::Result<Vec<Marked>> {
        let set = self.worlds.worlds(self.agent_args.size)?;
        if set.trials.iter().all(|trial| trial.setup.pits().is_some()) {
            given.refuse_pit_chance()?;
        }
        if set.trials.iter().any(|trial| trial.setup.conditions().is_noisy()) {
            given.refuse_grade_with_noise()?;
        }
        let usual = (self.policy.is_empty() && programs.all.is_empty()).then(Policy::default);
        let policies = self.policy.iter().copied().unique().chain(usual);
        let policies = policies.map(|policy| self.playing.with_policy(policy)).collect_vec();
        for (&settings, trial) in policies.iter().cartesian_product(&set.trials) {
            Strategy::supports(trial.setup, settings)?;
        }

        let games: u64 = set.trials.iter().map(Trial::games).sum();
        let entries = (policies.len() + programs.all.len()) as u64;
        progress.set_length(games * entries * (1 + u64::from(self.timing)));
        let is_class = self.class.submissions.is_some();
        let (grading, keeps_games) = (self.grading(programs), self.csv.is_some() || is_class);
        let tournament =
            Tournament::new(&set.trials, &set.order, set.is_winnable_only, grading, keeps_games);
        let (weighted, optimum) = (set.is_weighted, tournament.optimum());
        let has_best = optimum.is_some() || tournament.has_reference();
        ensure!(has_best || marker.out_of.is_none(), "--out-of needs a game that `score` can play");
        let worlds = games / set.tries as u64;
        let results = |about, policies| Results { about, worlds, weighted, optimum, policies };

        let play = |entry: &Entry, student: Student| {
            let totals = tournament.play(&entry.entrant, &|games| progress.inc(games));
            let (mut row, frames) = entry.row(&totals, &tournament, &set);
            let marked = mark(&row, student, optimum, marker);
            let is_marked =
                self.marks.needs_marks() || matches!(entry.entrant, Entrant::Program(_));
            row.mark = is_marked.then(|| marked.mark.clone());
            Played { row, frames, games: totals.games, marked }
        };
        let mut all = Vec::new();
        for &settings in &policies {
            let entry = Entry::policy(settings, &set.flags);
            let mut played = play(&entry, Student { name: entry.name.clone(), id: None });
            if self.timing {
                played.row.timing = Some(timing::measure(&set.trials, settings, progress)?);
            }
            all.push(played);
        }
        let flags = [set.flags.clone(), self.agent_args.flags()].concat();
        all.extend(programs.map(|program| {
            let prepared = program.prepare()?;
            let entry = Entry::program(program, program.pool(prepared.program, progress), &flags);
            let mut played = play(&entry, program.student.clone());
            let too_good = doubts::too_good(&played.games, set.tries).filter(|_| is_class);
            played.marked.notes.extend(prepared.note.into_iter().chain(too_good));
            Ok(played)
        })?);
        progress.finish_and_clear();

        let of_programs = &all[policies.len()..];
        for (program, Played { row, frames, .. }) in programs.all.iter().zip(of_programs) {
            let Some(page) = &program.page else { continue };
            // The source may name a seed, which would give all the worlds away.
            let own = results(set.rules.clone(), vec![row.clone()]);
            output_file::write(
                page,
                report::charts(&own, std::slice::from_ref(frames)).as_bytes(),
            )?;
        }
        if is_class {
            let points = of_programs.iter().map(|it| doubts::points_by_world(&it.games, set.tries));
            let is_full = |it: &&Played| Some(it.marked.mark.value) == marker.out_of;
            if set.tries > 1 && of_programs.iter().filter(is_full).count() > 1 {
                warn(
                    "womper's policy remembers no try, so several reach full marks; compare their scores",
                );
            }
            doubts::too_small(&points.collect_vec()).inspect(|doubt| warn(doubt));
        }
        for Played { row, games, .. } in all.iter().filter(|_| self.csv.is_some()) {
            add_to_csv(csv, &row.policy, games)?;
        }
        let (rows, frames, mut marks): (_, Vec<_>, Vec<_>) =
            all.into_iter().map(|it| (it.row, it.frames, it.marked)).multiunzip();
        let results = results(format!("{}: {}", set.rules, set.source), rows);
        if let Some(path) = &self.report {
            show::write_report(path, &report::charts(&results, &frames))?;
        }
        match self.json {
            true => writeln!(out, "{}", serde_json::to_string(&results)?)?,
            false => results.write_text(out, self.class.feedback.is_none())?,
        }
        Ok(marks.split_off(if programs.all.is_empty() { 0 } else { policies.len() }))
    }

    /// Grading can take seconds, so a plain table of policies goes without.
    fn grading(&self, programs: &Programs) -> Grading {
        if self.grade || !programs.all.is_empty() || self.marks.needs_marks() {
            Grading::Always
        } else if self.json || self.report.is_some() || self.csv.is_some() {
            Grading::WhereSolved
        } else {
            Grading::Never
        }
    }
}

fn mark(row: &Row, student: Student, optimum: Option<f64>, marker: &Marker) -> Marked {
    let best = optimum.unwrap_or(row.score.mean - row.lead.map_or(0.0, |lead| lead.mean));
    let (what, points) = match row.grade {
        _ if row.actions.mean == 0.0 => ("the score for never taking an action", NEVER_PLAYED),
        Some(grade) => ("the grade", grade.mean),
        None => ("the mean score", row.score.mean),
    };
    let forfeits = row.forfeited.iter().map(|InGame { event, .. }| {
        format!("{} lost: {}", counted(event.count as usize, "game"), event.forfeit.summary())
    });
    let first_forfeit = row.forfeited.first().map(|it| it.event.forfeit.clone());
    Marked {
        student,
        mark: marker.mark(what, points, best),
        cells: row.gradebook_cells(),
        advice: row.advice().into_iter().chain(forfeits).collect(),
        notes: Vec::new(),
        breakdown: first_forfeit.filter(|it| it.is_breakdown && row.actions.mean == 0.0),
    }
}
