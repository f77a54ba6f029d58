//! The totals of one entrant's games: scores, regret, mistakes and forfeits.

use std::collections::{BTreeMap, HashMap};
use std::ops::Add;
use std::sync::Arc;

use womper_core::games::wumpus::{
    Arena, GameResult, Grade, History, Mistake, MistakeKind, Outcome, Playout, Sensors, Setup,
    Skill, Sums, Tally, World,
};

use super::GameOrder;
use crate::Forfeit;

/// Costs are summed as whole numbers of these parts, so that the order of addition cannot matter.
const PARTS_PER_POINT: f64 = 1e7;
/// More mistakes of one kind would crowd out the other kinds.
const WORST_OF_A_KIND: usize = 2;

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
    /// The same for each way in which its games ended, with their number.
    leads: HashMap<Option<Outcome>, (u64, Sums)>,
    /// The costliest first, and no two alike.
    pub worst: Vec<WorstMistake>,
    pub forfeits: u64,
    /// The first game for each cause. Causes that differ only in their numbers are one.
    pub forfeited: BTreeMap<String, ForfeitedGame>,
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
    /// How many games were lost in this way.
    pub count: u64,
}

pub struct GameRecord {
    /// Counts all the games of the tournament from 1.
    pub number: u64,
    pub world: World,
    pub weight: u64,
    pub result: GameResult,
    /// The `score` policy's score in that world.
    pub reference: Option<i32>,
    pub regret: Option<f64>,
    pub worst: Option<Mistake>,
    pub forfeit: Option<Arc<Forfeit>>,
}

/// Where a batch lies in the tournament.
#[derive(Clone, Copy)]
pub(super) struct BatchPosition<'a> {
    pub trial: usize,
    pub setup: Setup,
    pub first_index: u64,
    pub order: &'a GameOrder,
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

    /// How many games ended so, and what they add to the lead.
    pub fn lead_in(&self, ending: Option<Outcome>) -> Option<(u64, f64)> {
        self.leads.get(&ending).map(|&(count, lead)| (count, self.tally.mean(lead)))
    }

    fn points(&self, sums: Sums) -> f64 {
        self.tally.mean(sums) / PARTS_PER_POINT
    }

    pub(super) fn add(
        &mut self,
        BatchPosition { trial, setup, first_index, order, arenas, reference }: BatchPosition,
        Playout { history, result, worlds }: &Playout,
        grade: Option<&Grade>,
        forfeit: Option<Forfeit>,
        keeps_games: bool,
    ) {
        let tallies = worlds.iter().map(|&at| Tally::of(*result, arenas[at].1));
        self.tally = tallies.fold(self.tally, |sum, tally| sum + tally);
        if let Some(scores) = reference {
            let lead = |&at: &usize| Sums::of((result.score - scores[at]).into(), arenas[at].1);
            let lead = worlds.iter().map(lead).fold(Sums::default(), Sums::add);
            self.lead = self.lead + lead;
            count(self.leads.entry(result.outcome).or_default(), (worlds.len() as u64, lead));
        }
        let weight = worlds.iter().map(|&at| arenas[at].1).sum();
        let sums = |cost: Option<f64>| {
            Sums::of((cost.unwrap_or(0.0) * PARTS_PER_POINT).round() as i128, weight)
        };
        let regret = grade.and_then(|grade| grade.regret);
        self.regret = self.regret + sums(regret);

        let mistakes = grade.map_or(&[][..], |grade| &grade.mistakes);
        let number = |at: usize| order.number(first_index + at as u64);
        let (game, world) = (number(worlds[0]), arenas[worlds[0]].0.world());
        for &mistake in mistakes {
            let occurrences = (worlds.len() as u64, sums(mistake.cost));
            count(self.mistakes.entry(mistake.kind).or_default(), occurrences);
            count(self.losses.entry(mistake.skill).or_default(), occurrences);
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
            let cause = forfeit.summary().replace(|letter: char| letter.is_ascii_digit(), "");
            let lost = ForfeitedGame { game, setup, world, sensors, forfeit, count: 1 };
            self.keep_forfeit(cause, lost);
        }
        if keeps_games {
            let worst = mistakes.iter().copied().min_by(Mistake::by_severity);
            let forfeit = forfeit.map(Arc::new);
            self.games.extend(worlds.iter().map(|&at| GameRecord {
                number: number(at),
                world: arenas[at].0.world().clone(),
                weight: arenas[at].1,
                result: *result,
                reference: reference.map(|scores| scores[at]),
                regret,
                worst,
                forfeit: forfeit.clone(),
            }));
        }
    }

    /// Adds the totals of other games. Their records follow these, in any order.
    pub(super) fn merge(mut self, other: Self) -> Self {
        self.tally = self.tally + other.tally;
        self.regret = self.regret + other.regret;
        self.lead = self.lead + other.lead;
        for (ending, more) in other.leads {
            count(self.leads.entry(ending).or_default(), more);
        }
        for (kind, more) in other.mistakes {
            count(self.mistakes.entry(kind).or_default(), more);
        }
        for (skill, more) in other.losses {
            count(self.losses.entry(skill).or_default(), more);
        }
        self.keep_worst(other.worst);
        for (skill, worst) in other.worst_by_skill {
            if self.is_worst_of_its_skill(worst.mistake, worst.game) {
                self.worst_by_skill.insert(skill, worst);
            }
        }
        self.forfeits += other.forfeits;
        other.forfeited.into_iter().for_each(|(cause, lost)| self.keep_forfeit(cause, lost));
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

    fn keep_forfeit(&mut self, cause: String, mut lost: ForfeitedGame) {
        if let Some(kept) = self.forfeited.remove(&cause) {
            let count = kept.count + lost.count;
            lost = ForfeitedGame { count, ..std::cmp::min_by_key(kept, lost, |it| it.game) };
        }
        self.forfeited.insert(cause, lost);
    }
}

fn count(sum: &mut (u64, Sums), (times, cost): (u64, Sums)) {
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
            _ => (self.mistake.step, self.mistake.risk) == (other.step, other.risk),
        }
    }
}
