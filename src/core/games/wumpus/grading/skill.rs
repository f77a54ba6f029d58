//! What a student must work on to mend a mistake.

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
