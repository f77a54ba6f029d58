//! The totals of one entrant's games: scores, regret, mistakes and forfeits.

use std::collections::BTreeMap;
use std::ops::Add;
use std::sync::Arc;

use womper_core::games::wumpus::{
    Arena, GameResult, Grade, History, Mistake, MistakeKind, Playout, Sensors, Setup, Skill, Sums,
    Tally, World,
};

use crate::Forfeit;

/// Costs are summed as whole numbers of these parts, so that the order of addition cannot matter.
const PARTS_PER_POINT: f64 = 1e7;
/// More mistakes of one kind would crowd out the other kinds.
const WORST_OF_A_KIND: usize = 2;
const FORFEIT_CAUSES: usize = 5;

#[derive(Default)]
pub struct Totals {
    pub tally: Tally,
    regret: Sums,
    /// How many mistakes of each kind there were, and their cost.
    mistakes: BTreeMap<MistakeKind, (u64, Sums)>,
    /// The same for each skill, and the costliest mistake of each.
    losses: BTreeMap<Skill, (u64, Sums)>,
    pub worst_by_skill: BTreeMap<Skill, WorstMistake>,
    /// The score, less the reference's in the same world.
    pub lead: Sums,
    /// The costliest first, and no two alike.
    pub worst: Vec<WorstMistake>,
    pub forfeits: u64,
    /// The first game for each of the first few causes.
    pub forfeited: Vec<ForfeitedGame>,
    pub games: Vec<GameRecord>,
}

pub struct WorstMistake {
    pub game: u64,
    pub trial: usize,
    pub world: World,
    pub history: History,
    pub mistake: Mistake,
}

pub struct ForfeitedGame {
    pub game: u64,
    pub setup: Setup,
    pub world: World,
    pub sensors: Sensors,
    pub forfeit: Forfeit,
}

pub struct GameRecord {
    /// Counts all the games of the tournament from 1.
    pub number: u64,
    pub result: GameResult,
    pub regret: Option<f64>,
    pub worst: Option<Mistake>,
    pub forfeit: Option<Arc<Forfeit>>,
}

/// Where a batch lies in the tournament.
#[derive(Clone, Copy)]
pub(super) struct BatchPosition<'a> {
    pub trial: usize,
    pub setup: Setup,
    pub first_game: u64,
    pub arenas: &'a [(Arena, u64)],
    /// The reference's score in each of them, if there is a reference.
    pub reference: Option<&'a [i32]>,
}

impl Totals {
    /// The mean regret, and its standard error.
    pub fn regret(&self) -> (f64, Option<f64>) {
        let error = self.tally.standard_error(self.regret);
        (self.points(self.regret), error.map(|error| error / PARTS_PER_POINT))
    }

    /// Each kind, with its count and what it costs in an average game.
    pub fn mistakes(&self) -> impl Iterator<Item = (MistakeKind, u64, f64)> {
        self.mistakes.iter().map(|(&kind, &(count, cost))| (kind, count, self.points(cost)))
    }

    /// The same for each skill.
    pub fn losses(&self) -> impl Iterator<Item = (Skill, u64, f64)> {
        self.losses.iter().map(|(&skill, &(count, cost))| (skill, count, self.points(cost)))
    }

    fn points(&self, sums: Sums) -> f64 {
        self.tally.mean(sums) / PARTS_PER_POINT
    }

    pub(super) fn add(
        &mut self,
        BatchPosition { trial, setup, first_game, arenas, reference }: BatchPosition,
        Playout { history, result, worlds }: &Playout,
        grade: Option<&Grade>,
        forfeit: Option<Forfeit>,
        keeps_games: bool,
    ) {
        let tallies = worlds.iter().map(|&at| Tally::of(*result, arenas[at].1));
        self.tally = tallies.fold(self.tally, |sum, tally| sum + tally);
        if let Some(scores) = reference {
            let lead = |&at: &usize| Sums::of((result.score - scores[at]).into(), arenas[at].1);
            self.lead = worlds.iter().map(lead).fold(self.lead, Sums::add);
        }
        let weight = worlds.iter().map(|&at| arenas[at].1).sum();
        let sums = |cost: Option<f64>| {
            Sums::of((cost.unwrap_or(0.0) * PARTS_PER_POINT).round() as i128, weight)
        };
        let regret = grade.and_then(|grade| grade.regret);
        self.regret = self.regret + sums(regret);

        let mistakes = grade.map_or(&[][..], |grade| &grade.mistakes);
        let (game, world) = (first_game + worlds[0] as u64, arenas[worlds[0]].0.world());
        for &mistake in mistakes {
            let occurrences = (worlds.len() as u64, sums(mistake.cost));
            count(&mut self.mistakes, mistake.kind, occurrences);
            count(&mut self.losses, mistake.skill, occurrences);
            let worst = || WorstMistake {
                game,
                trial,
                world: world.clone(),
                history: history.clone(),
                mistake,
            };
            if mistake.kind != MistakeKind::Forfeit && self.is_among_the_worst(mistake, game) {
                self.keep_worst([worst()]);
            }
            if mistake.kind != MistakeKind::Forfeit && self.is_worst_of_its_skill(mistake, game) {
                self.worst_by_skill.insert(mistake.skill, worst());
            }
        }
        if let Some(forfeit) = forfeit.clone() {
            self.forfeits += 1;
            let (world, sensors) = (world.clone(), arenas[worlds[0]].0.sensors());
            self.keep_forfeits([ForfeitedGame { game, setup, world, sensors, forfeit }]);
        }
        if keeps_games {
            let worst = mistakes.iter().copied().min_by(Mistake::by_severity);
            let forfeit = forfeit.map(Arc::new);
            self.games.extend(worlds.iter().map(|&at| {
                let (number, forfeit) = (first_game + at as u64, forfeit.clone());
                GameRecord { number, result: *result, regret, worst, forfeit }
            }));
        }
    }

    /// Adds the totals of other games. Their records follow these, in any order.
    pub(super) fn merge(mut self, other: Self) -> Self {
        self.tally = self.tally + other.tally;
        self.regret = self.regret + other.regret;
        self.lead = self.lead + other.lead;
        other.mistakes.into_iter().for_each(|(kind, more)| count(&mut self.mistakes, kind, more));
        other.losses.into_iter().for_each(|(skill, more)| count(&mut self.losses, skill, more));
        self.keep_worst(other.worst);
        for (skill, worst) in other.worst_by_skill {
            if self.is_worst_of_its_skill(worst.mistake, worst.game) {
                self.worst_by_skill.insert(skill, worst);
            }
        }
        self.forfeits += other.forfeits;
        self.keep_forfeits(other.forfeited);
        self.games.extend(other.games);
        self
    }

    fn is_worst_of_its_skill(&self, mistake: Mistake, game: u64) -> bool {
        self.worst_by_skill.get(&mistake.skill).is_none_or(|kept| kept.order(mistake, game).is_gt())
    }

    /// Checked first, to avoid copying the history of a mistake that would be dropped at once.
    fn is_among_the_worst(&self, mistake: Mistake, game: u64) -> bool {
        let is_ahead = |kept: &&WorstMistake| kept.order(mistake, game).is_le();
        let ahead =
            || self.worst.iter().filter(|kept| kept.mistake.kind == mistake.kind).filter(is_ahead);
        ahead().count() < WORST_OF_A_KIND && !ahead().any(|kept| kept.is_like(mistake))
    }

    fn keep_worst(&mut self, more: impl IntoIterator<Item = WorstMistake>) {
        let mut all: Vec<_> = self.worst.drain(..).chain(more).collect();
        all.sort_by(|a, b| a.order(b.mistake, b.game));
        for candidate in all {
            if self.is_among_the_worst(candidate.mistake, candidate.game) {
                self.worst.push(candidate);
            }
        }
    }

    fn keep_forfeits(&mut self, more: impl IntoIterator<Item = ForfeitedGame>) {
        let mut all: Vec<_> = self.forfeited.drain(..).chain(more).collect();
        all.sort_by_key(|lost| lost.game);
        for game in all {
            let is_new = self.forfeited.iter().all(|kept| kept.forfeit.cause != game.forfeit.cause);
            if is_new && self.forfeited.len() < FORFEIT_CAUSES {
                self.forfeited.push(game);
            }
        }
    }
}

fn count<Key: Ord>(counts: &mut BTreeMap<Key, (u64, Sums)>, key: Key, (times, cost): (u64, Sums)) {
    let sum = counts.entry(key).or_default();
    *sum = (sum.0 + times, sum.1 + cost);
}

impl WorstMistake {
    fn order(&self, other: Mistake, game: u64) -> std::cmp::Ordering {
        let by_time = (self.game, self.mistake.step).cmp(&(game, other.step));
        self.mistake.by_severity(&other).then(by_time)
    }

    /// The same cost nearly always means the same mistake in the same position.
    fn is_like(&self, other: Mistake) -> bool {
        match (self.mistake.cost, other.cost) {
            (Some(cost), Some(other)) => cost == other,
            _ => self.mistake.step == other.step,
        }
    }
}
