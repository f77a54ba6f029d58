//! What a student must work on to mend a mistake.

use super::mistake::MistakeKind;
use crate::games::wumpus::belief::Knowledge;
use crate::games::wumpus::policy::{BestPlan, Goal};
use crate::games::wumpus::turn::Act;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Skill {
    Forfeits,
    Inference,
    Arrow,
    Gambles,
    Walking,
}

impl Skill {
    pub const ALL: [Self; 5] =
        [Self::Forfeits, Self::Inference, Self::Arrow, Self::Gambles, Self::Walking];

    /// Giving up and taking a risk go by what the `best` plan was: a safe tile, a shot or a gamble.
    pub(super) fn of(
        knowledge: &Knowledge,
        act: Option<Act>,
        best: impl FnOnce() -> BestPlan,
    ) -> Self {
        let tile = act.map(|act| act.apply(knowledge.setup.size(), knowledge.pose).tile);
        match MistakeKind::of(knowledge, act) {
            MistakeKind::Forfeit => Self::Forfeits,
            MistakeKind::Shot => Self::Arrow,
            MistakeKind::LeftGold => Self::Inference,
            MistakeKind::Futile | MistakeKind::Detour => Self::Walking,
            MistakeKind::Risk if tile.is_some_and(|it| knowledge.risk(it) == 1.0) => {
                Self::Inference
            }
            MistakeKind::Risk | MistakeKind::GaveUp => match best() {
                BestPlan::Goal(Goal::Enter(pose)) if knowledge.risk(pose.tile) == 0.0 => {
                    Self::Inference
                }
                BestPlan::Goal(Goal::Shoot(_)) => Self::Arrow,
                BestPlan::Goal(Goal::Enter(_) | Goal::Leave) => Self::Gambles,
                BestPlan::Fetch(_) => Self::Inference,
            },
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Forfeits => "forfeits",
            Self::Inference => "inference",
            Self::Arrow => "the arrow",
            Self::Gambles => "gambles",
            Self::Walking => "walking",
        }
    }

    pub fn about(self) -> &'static str {
        match self {
            Self::Forfeits => "the program crashed, hung or broke a rule",
            Self::Inference => {
                "the percepts proved a safe tile, a danger or the gold, and that went unused"
            }
            Self::Arrow => "a shot was wasted, or a worthwhile one was not taken",
            Self::Gambles => "a risk was not worth its odds, or a worthwhile one was not taken",
            Self::Walking => "more moves and turns than were needed",
        }
    }
}
