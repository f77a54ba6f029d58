//! The policies and programs that are compared, and what is told of each.

use std::io::{self, Write};

use indicatif::ProgressBar;

use super::results::{InGame, MistakeCount, Row};
use crate::cli::agent_args::{AgentArgs, forfeit_text};
use crate::cli::review::BlunderText;
use crate::games::wumpus::{MistakeKind, Settings, Variant, World};
use crate::play::outside::{Forfeit, ProgramOptions};
use crate::play::tournament::{Entrant, ProgramPool, Totals, Tournament};
use crate::protocol::printable;
use crate::view::{self, Frame};

pub(super) struct Entry {
    pub name: String,
    pub entrant: Entrant,
    /// What makes `womper play` play the same way.
    flags: Vec<String>,
}

impl Entry {
    pub(super) fn policy(settings: Settings, shared_flags: &[String]) -> Self {
        let name = settings.policy.to_string();
        let mut flags = [shared_flags, &["--policy".into(), name.clone()]].concat();
        flags.extend((!settings.probe_shots).then(|| "--no-probe-shots".into()));
        Self { name, entrant: Entrant::Policy(settings), flags }
    }

    pub(super) fn program(
        program: &ProgramOptions,
        args: AgentArgs,
        shared_flags: &[String],
        progress: &ProgressBar,
    ) -> Self {
        let own = ["--agent".into(), program.command.clone()];
        Self {
            name: printable(&program.command),
            entrant: Entrant::Program(program_pool(&args.apply(program), progress)),
            flags: [shared_flags, &own, &args.flags()].concat(),
        }
    }

    pub(super) fn probe_shots(&self) -> bool {
        !matches!(self.entrant, Entrant::Policy(Settings { probe_shots: false, .. }))
    }

    /// Adds the mistakes and the forfeits to `row`. Gives a picture of each blunder.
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
            let (event, mut watch) = (lost.forfeit.clone(), self.watch(&lost.world));
            if lost.sensors.conditions.is_noisy() {
                watch = format!("{watch} --noise-seed {}", lost.sensors.seed);
            }
            row.forfeited.push(InGame { game: lost.game, event, watch });
        }
        let mut frames = Vec::new();
        for worst in &totals.worst {
            let grader = tournament.grader(worst.trial);
            let blunder = grader.explain(&worst.history, &[worst.mistake]).remove(0);
            let done = worst.mistake.step as usize - 1;
            frames.push(view::position(grader.setup(), &worst.history, done, &blunder.best.route));
            let (event, watch) = (BlunderText::from(&blunder), self.watch(&worst.world));
            row.blunders.push(InGame { game: worst.game, event, watch });
        }
        frames
    }

    fn watch(&self, world: &World) -> String {
        let rows = world.rows().join("/");
        let mut words = vec!["womper", "play", &rows];
        if world.variant() == Variant::Classic {
            words.extend(["--game", "classic"]);
        }
        words.extend(self.flags.iter().map(String::as_str));
        printable(&shlex::try_join(words).unwrap_or_default())
    }
}

/// The first forfeit is told at once, since a broken program can make a run very long.
pub(super) fn program_pool(program: &ProgramOptions, progress: &ProgressBar) -> ProgramPool {
    let (name, progress) = (printable(&program.command), progress.clone());
    let warn = move |forfeit: &Forfeit| {
        let text = forfeit_text(forfeit);
        let _ = progress.suspend(|| writeln!(io::stderr(), "womper: {name} forfeits: {text}"));
    };
    ProgramPool::new(program.clone(), Box::new(warn))
}
