//! The policies and programs that are compared, and what is told of each.

use anyhow::Result;
use itertools::Itertools;
use womper_classroom::tournament::{
    Entrant, ForfeitedGame, GameRecord, ProgramPool, Totals, Tournament, WorstMistake,
};
use womper_core::games::wumpus::{MistakeKind, Outcome, Settings, Setup, Skill, Variant, World};
use womper_core::protocol::printable;
use womper_floor::view::{self, Frame};

use super::class_args::NamedProgram;
use super::results::{CountedForfeit, InGame, LeadPart, Loss, MeanWithError, MistakeCount, Row};
use super::world_args::WorldSet;
use crate::cli::review::BlunderText;
use crate::cli::table::{Csv, number_cell, optional_cell, text_cell};

/// A program whose errors quote its data could have a cause for every game.
const FORFEIT_CAUSES: usize = 20;
const ENDINGS: [(Option<Outcome>, &str); 4] = [
    (Some(Outcome::Won), "won"),
    (Some(Outcome::GaveUp), "gave_up"),
    (Some(Outcome::Died), "died"),
    (None, "forfeit"),
];

pub(super) struct Entry {
    pub name: String,
    pub entrant: Entrant,
    /// A student will see its results.
    has_page: bool,
    /// What makes `womper play` play the same way.
    flags: Vec<String>,
}

impl Entry {
    pub fn policy(settings: Settings, shared_flags: &[String]) -> Self {
        let name = settings.policy.to_string();
        let mut flags = [shared_flags, &["--policy".into(), name.clone()]].concat();
        flags.extend((!settings.probe_shots).then(|| "--no-probe-shots".into()));
        Self { name, entrant: Entrant::Policy(settings), has_page: false, flags }
    }

    pub fn program(program: &NamedProgram, pool: ProgramPool, shared_flags: &[String]) -> Self {
        let mut flags = shared_flags.to_vec();
        // With --course there may be none.
        if !program.options.command.is_empty() {
            flags.extend(["--agent".into(), program.options.command.clone()]);
        }
        let (name, has_page) = (program.student.name.clone(), program.page.is_some());
        Self { name, entrant: Entrant::Program(pool), has_page, flags }
    }

    /// The results, with a picture of each blunder and then of each skill's example.
    pub fn row(
        &self,
        totals: &Totals,
        tournament: &Tournament,
        set: &WorldSet,
    ) -> (Row, Vec<Frame>) {
        let optimum = tournament.optimum();
        let count = |(kind, count, cost): (MistakeKind, _, _)| MistakeCount {
            kind: kind.name(),
            count,
            cost: optimum.map(|_| cost),
        };
        let mut mistakes: Vec<_> = totals.mistakes().map(count).collect();
        mistakes.sort_by(|a, b| b.cost.unwrap_or(0.0).total_cmp(&a.cost.unwrap_or(0.0)));
        let forfeited = totals.forfeited.values().sorted_by_key(|lost| lost.game);
        let forfeited = forfeited.take(FORFEIT_CAUSES).map(|lost: &ForfeitedGame| {
            let mut watch = self.watch(&lost.world, lost.game, lost.setup);
            // In a sample this is the world's seed too, which a student's page must not give away.
            if lost.sensors.conditions.is_noisy() && !self.has_page {
                watch = format!("{watch} --noise-seed {}", lost.sensors.seed);
            }
            let event = CountedForfeit { forfeit: lost.forfeit.clone(), count: lost.count };
            InGame { game: lost.game, event, watch }
        });
        let mut frames = Vec::new();
        let mut explain = |worst: &WorstMistake| {
            let grader = &tournament.graders[worst.trial];
            let blunder = grader.explain(&worst.history, &[worst.mistake]).remove(0);
            let done = worst.mistake.step as usize - 1;
            frames.push(view::position(grader.setup(), &worst.history, done, &blunder.best.route));
            let watch = self.watch(&worst.world, worst.game, grader.setup());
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
        // Tries at one world are taken to say no more than one game does.
        let widen = |error: f64| error * (set.tries as f64).sqrt();
        let figure = |mean, error: Option<f64>| MeanWithError {
            mean,
            standard_error: error.filter(|_| set.is_estimate).map(widen),
        };
        let has_lead = tournament.has_reference() && optimum.is_none();
        let part = |(outcome, ending)| {
            let (count, points) = totals.lead_in(outcome).filter(|_| has_lead)?;
            Some(LeadPart { ending, count, points })
        };
        let parts = ENDINGS.into_iter().filter_map(part);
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
            lead: has_lead.then(|| estimate(totals.lead)),
            lead_by_ending: parts.sorted_by(|a, b| a.points.total_cmp(&b.points)).collect(),
            mark: None,
            spare_answers: match &self.entrant {
                Entrant::Program(pool) => Some(pool.spare_answers()).filter(|&count| count > 0),
                Entrant::Policy(_) => None,
            },
            timing: None,
            mistakes: (!tournament.graders.is_empty()).then_some(mistakes),
            losses: losses.into_iter().map(loss).collect(),
            blunders,
            forfeited: forfeited.collect(),
        };
        (row, frames)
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

pub(super) fn add_to_csv(csv: &mut Csv, name: &str, games: &[GameRecord]) -> Result<()> {
    for game in games {
        let ending = ENDINGS.iter().find(|ending| ending.0 == game.result.outcome);
        let forfeit = game.forfeit.as_deref();
        let stderr = forfeit.and_then(|forfeit| forfeit.stderr.last());
        csv.add(&[
            ("agent", text_cell(name)),
            ("game", game.number.to_string()),
            ("world", game.world.rows().join("/")),
            ("weight", game.weight.to_string()),
            ("outcome", optional_cell(ending.map(|ending| ending.1))),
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
