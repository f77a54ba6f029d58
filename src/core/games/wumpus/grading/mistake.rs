//! An action that was not the best, and what to say about it.

use std::cmp::Ordering;

use super::advice::Advice;
use super::skill::Skill;
use super::witness::gold_left;
use crate::games::wumpus::belief::Knowledge;
use crate::games::wumpus::policy::{BestPlan, Goal};
use crate::games::wumpus::reason::dangers;
use crate::games::wumpus::turn::Act;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mistake {
    /// Counts actions from 1.
    pub step: u32,
    /// `None` for a forfeit.
    pub act: Option<Act>,
    pub kind: MistakeKind,
    pub skill: Skill,
    /// In expected points, where the game is solved.
    pub cost: Option<f64>,
    /// The chance that the action would kill.
    pub risk: f64,
}

/// The gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MistakeKind {
    Forfeit,
    Risk,
    GaveUp,
    Shot,
    LeftGold,
    /// It could change nothing, such as a walk into a wall.
    Futile,
    Detour,
}

impl Mistake {
    /// The costliest first, and where costs are not known, the graver kind and the greater risk.
    pub fn by_severity(&self, other: &Self) -> Ordering {
        let cost = |mistake: &Self| mistake.cost.unwrap_or(0.0);
        let by_risk = other.risk.total_cmp(&self.risk);
        cost(other).total_cmp(&cost(self)).then(self.kind.cmp(&other.kind)).then(by_risk)
    }
}

impl MistakeKind {
    /// The kind that `act` is of, if it is a mistake at all.
    pub(super) fn of(knowledge: &Knowledge, act: Option<Act>) -> Self {
        let Some(act) = act else { return Self::Forfeit };
        let next = act.apply(knowledge.setup.size(), knowledge.pose);
        match act {
            Act::Forward if knowledge.risk(next.tile) > 0.0 => Self::Risk,
            Act::Finish if !knowledge.has_gold() => Self::GaveUp,
            Act::Shoot if knowledge.shot.is_none() => Self::Shot,
            _ if knowledge.is_on_gold() => Self::LeftGold,
            _ if next == knowledge.pose => Self::Futile,
            _ => Self::Detour,
        }
    }

    /// Giving up and taking a risk go by what the `best` plan was: a safe tile, a shot or a gamble.
    pub(super) fn skill(
        knowledge: &Knowledge,
        act: Option<Act>,
        best: impl FnOnce() -> BestPlan,
    ) -> Skill {
        let tile = act.map(|act| act.apply(knowledge.setup.size(), knowledge.pose).tile);
        match Self::of(knowledge, act) {
            Self::Forfeit => Skill::Forfeits,
            Self::Shot => Skill::Arrow,
            Self::LeftGold => Skill::Inference,
            Self::Futile | Self::Detour => Skill::Walking,
            Self::Risk if tile.is_some_and(|it| knowledge.risk(it) == 1.0) => Skill::Inference,
            Self::Risk | Self::GaveUp => match best() {
                BestPlan::Goal(Goal::Enter(pose)) if knowledge.risk(pose.tile) == 0.0 => {
                    Skill::Inference
                }
                BestPlan::Goal(Goal::Shoot(_)) => Skill::Arrow,
                BestPlan::Goal(Goal::Enter(_) | Goal::Leave) => Skill::Gambles,
                BestPlan::Fetch(_) => Skill::Inference,
            },
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Forfeit => "forfeit",
            Self::Risk => "needless risk",
            Self::GaveUp => "gave up too soon",
            Self::Shot => "poor shot",
            Self::LeftGold => "left the gold",
            Self::Futile => "futile action",
            Self::Detour => "detour",
        }
    }
}

/// A mistake in words.
#[derive(Clone, Debug, PartialEq)]
pub struct Blunder {
    pub mistake: Mistake,
    /// Such as "stepped onto (1,1), with 56% risk of a pit".
    pub did: String,
    pub best: Advice,
    /// The signals that bear on both. Empty if none do, as for a detour.
    pub signals: String,
    /// Where the game is solved: the chance of winning after the action that was chosen, and after
    /// the best, if play is perfect from there on.
    pub win_chances: Option<[f64; 2]>,
}

/// `None` stands for a forfeit.
pub(super) fn describe(knowledge: &Knowledge, act: Option<Act>) -> String {
    let Some(act) = act else { return "forfeited".into() };
    let here = knowledge.pose;
    let next = act.apply(knowledge.setup.size(), here);
    match act {
        Act::Forward if next == here => format!("walked into the wall at {}", here.tile),
        Act::Forward if knowledge.risk(next.tile) > 0.0 => {
            let way = if knowledge.on_board(next.tile) < 1.0 { "toward" } else { "onto" };
            format!("stepped {way} {}, with {}", next.tile, dangers(knowledge, next.tile))
        }
        Act::Forward => format!("stepped onto {}", next.tile),
        Act::Left => format!("turned left on {}, to face {}", here.tile, next.heading),
        Act::Right => format!("turned right on {}, to face {}", here.tile, next.heading),
        Act::Shoot if knowledge.shot.is_some() => "shot with no arrow".into(),
        Act::Shoot => {
            let line = knowledge.setup.line_of_fire(here);
            let can_hit = line.iter().any(|tile| knowledge.wumpus(tile) > 0.0);
            let odds = if can_hit { "" } else { ", where the wumpus could not be" };
            format!("shot {} from {}{odds}", here.heading, here.tile)
        }
        Act::Sense => format!("took an action that does nothing on {}", here.tile),
        Act::Grab => format!("grabbed on {}, where no gold lay", here.tile),
        Act::Finish => match gold_left(knowledge) {
            Some(tile) => format!("finished, and left the gold on {tile}"),
            None => "finished without the gold".into(),
        },
    }
}
