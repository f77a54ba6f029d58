//! The totals of one entrant's games: scores, regret, mistakes and forfeits.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::games::wumpus::{
    Arena, GameResult, Grade, History, Mistake, MistakeKind, Playout, Sensors, Sums, Tally, World,
};
use crate::play::outside::Forfeit;

/// Costs are summed as whole numbers of these parts, so that the order of addition cannot matter.
const PARTS_PER_POINT: f64 = 1e7;
/// More mistakes of one kind would crowd out the other kinds.
const WORST_OF_A_KIND: usize = 2;
const FORFEIT_CAUSES: usize = 5;

#[derive(Default)]
pub(crate) struct Totals {
    pub tally: Tally,
    regret: Sums,
    /// How many mistakes of each kind there were, and their cost.
    mistakes: BTreeMap<MistakeKind, (u64, Sums)>,
    /// The costliest first, and no two alike.
    pub worst: Vec<WorstMistake>,
    pub forfeits: u64,
    /// The first game for each of the first few causes.
    pub forfeited: Vec<ForfeitedGame>,
    pub games: Vec<GameRecord>,
}

pub(crate) struct WorstMistake {
    pub game: u64,
    pub trial: usize,
    pub world: World,
    pub history: History,
    pub mistake: Mistake,
}

#[derive(Clone)]
pub(crate) struct ForfeitedGame {
    pub game: u64,
    pub world: World,
    pub sensors: Sensors,
    pub forfeit: Forfeit,
}

pub(crate) struct GameRecord {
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
    pub first_game: u64,
    pub arenas: &'a [(Arena, u64)],
}

impl Totals {
    /// The mean regret, and its standard error.
    pub(crate) fn regret(&self) -> (f64, Option<f64>) {
        let error = self.tally.standard_error(self.regret);
        (self.points(self.regret), error.map(|error| error / PARTS_PER_POINT))
    }

    /// Each kind, with its count and what it costs in an average game.
    pub(crate) fn mistakes(&self) -> impl Iterator<Item = (MistakeKind, u64, f64)> {
        self.mistakes.iter().map(|(&kind, &(count, cost))| (kind, count, self.points(cost)))
    }

    fn points(&self, sums: Sums) -> f64 {
        self.tally.mean(sums) / PARTS_PER_POINT
    }

    pub(super) fn add(
        &mut self,
        BatchPosition { trial, first_game, arenas }: BatchPosition,
        Playout { history, result, worlds }: &Playout,
        grade: Option<&Grade>,
        forfeit: Option<Forfeit>,
        keeps_games: bool,
    ) {
        let tallies = worlds.iter().map(|&at| Tally::of(*result, arenas[at].1));
        self.tally = tallies.fold(self.tally, |sum, tally| sum + tally);
        let weight = worlds.iter().map(|&at| arenas[at].1).sum();
        let sums = |cost: Option<f64>| {
            Sums::of((cost.unwrap_or(0.0) * PARTS_PER_POINT).round() as i128, weight)
        };
        let regret = grade.and_then(|grade| grade.regret);
        self.regret = self.regret + sums(regret);

        let mistakes = grade.map_or(&[][..], |grade| &grade.mistakes);
        let (game, world) = (first_game + worlds[0] as u64, arenas[worlds[0]].0.world());
        for &mistake in mistakes {
            self.count(mistake.kind, worlds.len() as u64, sums(mistake.cost));
            if mistake.kind != MistakeKind::Forfeit && self.is_among_the_worst(mistake, game) {
                let (world, history) = (world.clone(), history.clone());
                self.keep_worst([WorstMistake { game, trial, world, history, mistake }]);
            }
        }
        if let Some(forfeit) = forfeit.clone() {
            self.forfeits += 1;
            let (world, sensors) = (world.clone(), arenas[worlds[0]].0.sensors());
            self.keep_forfeits([ForfeitedGame { game, world, sensors, forfeit }]);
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

    /// Adds the totals of later games.
    pub(super) fn merge(mut self, later: Self) -> Self {
        self.tally = self.tally + later.tally;
        self.regret = self.regret + later.regret;
        later.mistakes.into_iter().for_each(|(kind, (count, cost))| self.count(kind, count, cost));
        self.keep_worst(later.worst);
        self.forfeits += later.forfeits;
        self.keep_forfeits(later.forfeited);
        self.games.extend(later.games);
        self
    }

    fn count(&mut self, kind: MistakeKind, count: u64, cost: Sums) {
        let sum = self.mistakes.entry(kind).or_default();
        *sum = (sum.0 + count, sum.1 + cost);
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
        for game in more {
            let is_new = self.forfeited.iter().all(|kept| kept.forfeit.cause != game.forfeit.cause);
            if is_new && self.forfeited.len() < FORFEIT_CAUSES {
                self.forfeited.push(game);
            }
        }
    }
}

impl WorstMistake {
    fn order(&self, other: Mistake, game: u64) -> std::cmp::Ordering {
        self.mistake
            .by_severity(&other)
            .then((self.game, self.mistake.step).cmp(&(game, other.step)))
    }

    /// The same cost nearly always means the same mistake in the same position.
    fn is_like(&self, other: Mistake) -> bool {
        match (self.mistake.cost, other.cost) {
            (Some(cost), Some(other)) => cost == other,
            _ => self.mistake.step == other.step,
        }
    }
}
