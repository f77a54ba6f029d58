//! The policies and programs that are compared, and what is told of each.

use std::io::{self, Write};
use std::path::PathBuf;

use indicatif::ProgressBar;
use womper_classroom::Forfeit;
use womper_classroom::tournament::{Entrant, ProgramPool, Totals, Tournament, WorstMistake};
use womper_core::games::wumpus::{MistakeKind, Settings, Setup, Skill, Variant, World};
use womper_core::protocol::printable;
use womper_floor::view::{self, Frame};

use super::class_args::NamedProgram;
use super::results::{InGame, Loss, MistakeCount, Row};
use crate::cli::agent_args::forfeit_text;
use crate::cli::review::BlunderText;

pub(super) struct Entry {
    pub name: String,
    pub entrant: Entrant,
    /// Where its feedback goes.
    pub page: Option<PathBuf>,
    /// What makes `womper play` play the same way.
    flags: Vec<String>,
}

impl Entry {
    pub(super) fn policy(settings: Settings, shared_flags: &[String]) -> Self {
        let name = settings.policy.to_string();
        let mut flags = [shared_flags, &["--policy".into(), name.clone()]].concat();
        flags.extend((!settings.probe_shots).then(|| "--no-probe-shots".into()));
        Self { name, entrant: Entrant::Policy(settings), page: None, flags }
    }

    pub(super) fn program(
        program: &NamedProgram,
        shared_flags: &[String],
        progress: &ProgressBar,
    ) -> Self {
        Self {
            name: program.name.clone(),
            entrant: Entrant::Program(program_pool(program, progress)),
            page: program.page.clone(),
            flags: [shared_flags, &["--agent".into(), program.options.command.clone()]].concat(),
        }
    }

    pub(super) fn probe_shots(&self) -> bool {
        !matches!(self.entrant, Entrant::Policy(Settings { probe_shots: false, .. }))
    }

    /// Adds the mistakes and the forfeits to `row`. Gives a picture of each blunder, and then of
    /// each skill's example.
    pub(super) fn tell_mistakes(
        &self,
        row: &mut Row,
        totals: &Totals,
        tournament: &Tournament,
    ) -> Vec<Frame> {
        let is_exact = row.regret.is_some();
        let count = |(kind, count, cost): (MistakeKind, _, _)| MistakeCount {
            kind: kind.name(),
            count,
            cost: is_exact.then_some(cost),
        };
        let mut mistakes: Vec<_> = totals.mistakes().map(count).collect();
        mistakes.sort_by(|a, b| b.cost.unwrap_or(0.0).total_cmp(&a.cost.unwrap_or(0.0)));
        row.mistakes = tournament.is_graded().then_some(mistakes);
        for lost in &totals.forfeited {
            let (event, mut watch) = (
                lost.forfeit.clone(),
                self.watch(
                    &lost.world,
                    tournament.episode(lost.game),
                    tournament.setup(lost.trial),
                ),
            );
            // In a sample this is the world's seed too, which a student's page must not give away.
            if lost.sensors.conditions.is_noisy() && self.page.is_none() {
                watch = format!("{watch} --noise-seed {}", lost.sensors.seed);
            }
            row.forfeited.push(InGame { game: lost.game, event, watch });
        }
        let mut frames = Vec::new();
        let mut explain = |worst: &WorstMistake| {
            let grader = tournament.grader(worst.trial);
            let blunder = grader.explain(&worst.history, &[worst.mistake]).remove(0);
            let done = worst.mistake.step as usize - 1;
            frames.push(view::position(grader.setup(), &worst.history, done, &blunder.best.route));
            let watch = self.watch(&worst.world, tournament.episode(worst.game), grader.setup());
            InGame { game: worst.game, event: BlunderText::from(&blunder), watch }
        };
        row.blunders = totals.worst.iter().map(&mut explain).collect();
        let mut losses: Vec<_> = totals.losses().collect();
        losses.sort_by(|a, b| b.2.total_cmp(&a.2).then(b.1.cmp(&a.1)));
        let loss = |(skill, count, cost): (Skill, _, _)| Loss {
            skill: skill.name(),
            about: skill.about(),
            count,
            cost: is_exact.then_some(cost),
            example: totals.worst_by_skill.get(&skill).map(&mut explain),
        };
        row.losses = losses.into_iter().map(loss).collect();
        frames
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

/// The first forfeit is told at once, since a broken program can make a run very long.
pub(super) fn program_pool(program: &NamedProgram, progress: &ProgressBar) -> ProgramPool {
    let (name, progress) = (program.name.clone(), progress.clone());
    let warn = move |forfeit: &Forfeit| {
        let text = forfeit_text(forfeit);
        let _ = progress.suspend(|| writeln!(io::stderr(), "womper: {name} forfeits: {text}"));
    };
    ProgramPool::new(program.options.clone(), Box::new(warn))
}
