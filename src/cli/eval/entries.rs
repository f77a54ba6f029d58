//! The policies and programs that are compared, and what is told of each.

use std::path::PathBuf;

use anyhow::Result;
use indicatif::ProgressBar;
use womper_classroom::tournament::{Entrant, GameRecord, Totals, Tournament, WorstMistake};
use womper_core::games::wumpus::{
    MistakeKind, Outcome, Settings, Setup, Skill, Trial, Variant, World,
};
use womper_core::protocol::printable;
use womper_floor::view::{self, Frame};

use super::class_args::NamedProgram;
use super::results::{InGame, Loss, MeanWithError, MistakeCount, Row};
use crate::cli::review::BlunderText;
use crate::cli::table::{Csv, number_cell, optional_cell, text_cell};

pub(super) struct Entry {
    pub name: String,
    pub entrant: Entrant,
    /// Where its feedback goes.
    pub page: Option<PathBuf>,
    /// What makes `womper play` play the same way.
    flags: Vec<String>,
}

impl Entry {
    pub fn policy(settings: Settings, shared_flags: &[String]) -> Self {
        let name = settings.policy.to_string();
        let mut flags = [shared_flags, &["--policy".into(), name.clone()]].concat();
        flags.extend((!settings.probe_shots).then(|| "--no-probe-shots".into()));
        Self { name, entrant: Entrant::Policy(settings), page: None, flags }
    }

    pub fn program(program: &NamedProgram, flags: &[String], bar: &ProgressBar) -> Self {
        Self {
            name: program.name.clone(),
            entrant: Entrant::Program(program.pool(bar)),
            page: program.page.clone(),
            flags: [flags, &["--agent".into(), program.options.command.clone()]].concat(),
        }
    }

    /// The results, with a picture of each blunder and then of each skill's example.
    pub fn row(
        &self,
        totals: &Totals,
        tournament: &Tournament,
        is_estimate: bool,
    ) -> (Row, Vec<Frame>) {
        let optimum = tournament.optimum();
        let count = |(kind, count, cost): (MistakeKind, _, _)| MistakeCount {
            kind: kind.name(),
            count,
            cost: optimum.map(|_| cost),
        };
        let mut mistakes: Vec<_> = totals.mistakes().map(count).collect();
        mistakes.sort_by(|a, b| b.cost.unwrap_or(0.0).total_cmp(&a.cost.unwrap_or(0.0)));
        let forfeited = totals.forfeited.iter().map(|lost| {
            let mut watch = self.watch(&lost.world, tournament.episode(lost.game), lost.setup);
            // In a sample this is the world's seed too, which a student's page must not give away.
            if lost.sensors.conditions.is_noisy() && self.page.is_none() {
                watch = format!("{watch} --noise-seed {}", lost.sensors.seed);
            }
            InGame { game: lost.game, event: lost.forfeit.clone(), watch }
        });
        let mut frames = Vec::new();
        let mut explain = |worst: &WorstMistake| {
            let grader = &tournament.graders[worst.trial];
            let blunder = grader.explain(&worst.history, &[worst.mistake]).remove(0);
            let done = worst.mistake.step as usize - 1;
            frames.push(view::position(grader.setup(), &worst.history, done, &blunder.best.route));
            let watch = self.watch(&worst.world, tournament.episode(worst.game), grader.setup());
            InGame { game: worst.game, event: BlunderText::from(&blunder), watch }
        };
        let blunders = totals.worst.iter().map(&mut explain).collect();
        let mut losses: Vec<_> = totals.losses().collect();
        losses.sort_by(|a, b| b.2.total_cmp(&a.2).then(b.1.cmp(&a.1)));
        let loss = |(skill, count, cost): (Skill, _, _)| Loss {
            skill: skill.name(),
            about: skill.about(),
            count,
            cost: optimum.map(|_| cost),
            example: totals.worst_by_skill.get(&skill).map(&mut explain),
        };

        let tally = &totals.tally;
        let figure = |mean, error: Option<f64>| MeanWithError {
            mean,
            standard_error: error.filter(|_| is_estimate),
        };
        let estimate = |sums| figure(tally.mean(sums), tally.standard_error(sums));
        let (regret, error) = totals.regret();
        let row = Row {
            policy: self.name.clone(),
            probe_shots: !matches!(self.entrant, Entrant::Policy(it) if !it.probe_shots),
            wins: tally.won,
            deaths: tally.died,
            forfeits: totals.forfeits,
            win_rate: estimate(tally.wins),
            death_rate: estimate(tally.deaths),
            actions: estimate(tally.actions),
            score: estimate(tally.score),
            regret: optimum.map(|_| figure(regret, error)),
            grade: optimum.map(|optimum| figure(optimum - regret, error)),
            lead: tournament.has_reference().then(|| estimate(totals.lead)),
            timing: None,
            mistakes: (!tournament.graders.is_empty()).then_some(mistakes),
            losses: losses.into_iter().map(loss).collect(),
            blunders,
            forfeited: forfeited.collect(),
        };
        (row, frames)
    }

    /// `games` has one record for each game of the trials, in their order, or is empty.
    pub fn add_to_csv(&self, csv: &mut Csv, trials: &[Trial], games: &[GameRecord]) -> Result<()> {
        let arenas = trials.iter().flat_map(|it| (0..it.batches()).flat_map(|at| it.batch(at)));
        for (game, (arena, weight)) in games.iter().zip(arenas) {
            let outcome = match game.result.outcome {
                Some(Outcome::Won) => "won",
                Some(Outcome::GaveUp) => "gave_up",
                Some(Outcome::Died) => "died",
                None => "forfeit",
            };
            let forfeit = game.forfeit.as_deref();
            let stderr = forfeit.and_then(|forfeit| forfeit.stderr.last());
            csv.add(&[
                ("agent", text_cell(&self.name)),
                ("game", game.number.to_string()),
                ("world", arena.world().rows().join("/")),
                ("weight", weight.to_string()),
                ("outcome", outcome.into()),
                ("actions", game.result.actions.to_string()),
                ("score", game.result.score.to_string()),
                ("regret", number_cell(game.regret)),
                ("worst step", optional_cell(game.worst.map(|worst| worst.step))),
                ("worst mistake", optional_cell(game.worst.map(|worst| worst.kind.name()))),
                ("worst cost", number_cell(game.worst.and_then(|worst| worst.cost))),
                ("forfeit", optional_cell(forfeit.map(|forfeit| text_cell(&forfeit.cause)))),
                ("stderr", optional_cell(stderr.map(|line| text_cell(line)))),
            ])?;
        }
        Ok(())
    }

    fn watch(&self, world: &World, episode: u64, setup: Setup) -> String {
        let (rows, episode) = (world.rows().join("/"), episode.to_string());
        let mut words = vec!["womper", "play", &rows];
        if world.variant() == Variant::Classic {
            words.extend(["--game", "classic"]);
        }
        words.extend(setup.pits().map(|_| "--tell-pits"));
        // A set may tell the pits of only some worlds.
        let applies = |flag: &&str| setup.pits().is_none() || !flag.starts_with("--pit-chance");
        words.extend(self.flags.iter().map(String::as_str).filter(applies));
        if matches!(self.entrant, Entrant::Program(_)) {
            words.extend(["--episode", &episode]);
        }
        printable(&shlex::try_join(words).unwrap_or_default())
    }
}
