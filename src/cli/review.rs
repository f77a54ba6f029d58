//! One game's grade, as text and as JSON.

use std::fmt;
use std::io::{self, Write};

use itertools::Itertools;
use serde::Serialize;
use serde_json::{Value, json};
use womper_classroom::review::Review;
use womper_classroom::{Forfeit, word};
use womper_core::games::text::counted;
use womper_core::games::wumpus::Blunder;
use womper_core::protocol::Message;
use womper_floor::view::report::Remark;

pub(super) const NOT_EXACT: &str = "Perfect play is not known here, so the grading is not exact. It \
flags only hopeless gambles, and taking a risk or giving up while a safe move was available.";

const BLUNDERS_SHOWN: usize = 5;

#[derive(Clone, Debug, Serialize)]
pub(super) struct BlunderText {
    step: u32,
    kind: &'static str,
    skill: &'static str,
    cost: Option<f64>,
    did: String,
    best: &'static str,
    why: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    signals: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    win_chance: Option<WinChance>,
}

/// With perfect play from then on.
#[derive(Clone, Copy, Debug, Serialize)]
struct WinChance {
    after_chosen: f64,
    after_best: f64,
}

impl From<&Blunder> for BlunderText {
    fn from(Blunder { mistake, did, best, signals, win_chances }: &Blunder) -> Self {
        Self {
            step: mistake.step,
            kind: mistake.kind.name(),
            skill: mistake.skill.name(),
            cost: mistake.cost,
            did: did.clone(),
            best: word(best.act),
            why: best.reason.clone(),
            signals: signals.clone(),
            win_chance: win_chances
                .map(|[after_chosen, after_best]| WinChance { after_chosen, after_best }),
        }
    }
}

impl BlunderText {
    /// Such as "needless risk, cost 412.50".
    fn headline(&self) -> String {
        let cost = self.cost.map(|cost| format!(", cost {cost:.2}"));
        format!("{}{}", self.kind, cost.unwrap_or_default())
    }
}

impl fmt::Display for BlunderText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { step, did, best, why, .. } = self;
        write!(f, "step {step}: {}\n  did:   {did}\n  best:  {best}: {why}", self.headline())?;
        if !self.signals.is_empty() {
            write!(f, "\n  knew:  {}", self.signals)?;
        }
        self.win_chance.map_or(Ok(()), |WinChance { after_chosen, after_best }| {
            let [chosen, best] = [after_chosen, after_best].map(|chance| 100.0 * chance);
            write!(f, "\n  wins:  {chosen:.0}% after what it did, {best:.0}% after the best")
        })
    }
}

/// The grade in one sentence or two.
fn verdict(review: &Review) -> String {
    let mistakes = counted(review.blunders.len(), "mistake");
    match review.exact {
        Some((optimum, regret)) => format!(
            "grade: {:.2} (perfect play averages {optimum:.2}, and {mistakes} cost {regret:.2})",
            optimum - regret
        ),
        None if !review.is_over => format!("no grade, since the game was not finished; {mistakes}"),
        None => format!("{mistakes}. {NOT_EXACT}"),
    }
}

pub(super) fn write_text(out: &mut impl Write, review: &Review) -> io::Result<()> {
    writeln!(out, "{}", verdict(review))?;
    worst(review).try_for_each(|blunder| writeln!(out, "\n{blunder}"))
}

/// The few costliest mistakes, in that order.
fn worst(review: &Review) -> impl Iterator<Item = BlunderText> {
    let sorted = review.blunders.iter().sorted_by(|a, b| a.mistake.by_severity(&b.mistake));
    sorted.take(BLUNDERS_SHOWN).map(BlunderText::from)
}

/// Adds the grade to the JSON object of its game.
pub(super) fn add_json(game: &mut Value, review: &Review) {
    if let Some((optimum, regret)) = review.exact {
        game["optimum"] = json!(optimum);
        game["regret"] = json!(regret);
        game["grade"] = json!(optimum - regret);
    }
    game["mistakes"] = json!(review.blunders.iter().map(BlunderText::from).collect::<Vec<_>>());
}

/// The game to show, with each mistake told in the reason of its command.
pub(super) fn annotated(messages: &[Message], review: &Review) -> Vec<Message> {
    let mut messages = messages.to_vec();
    for message in &mut messages {
        if let Message::Command(command) = message
            && let Ok(at) =
                review.blunders.binary_search_by_key(&command.step, |it| it.mistake.step)
        {
            let text = BlunderText::from(&review.blunders[at]);
            let gap = if command.reason.is_empty() { "" } else { " " };
            command.reason +=
                &format!("{gap}[{}; best was {}: {}]", text.headline(), text.best, text.why);
        }
    }
    messages
}

/// The last step of a game's report: how the game ended, and its grade.
pub(super) fn remark(
    messages: &[Message],
    score: Option<i32>,
    forfeit: Option<&Forfeit>,
    review: Option<&Review>,
) -> Remark {
    let closing = messages.iter().rev().find_map(|message| match message {
        Message::Status(status) if status.state.is_final() => Some(status),
        _ => None,
    });
    let (ending, reason) = match (forfeit, closing) {
        (Some(forfeit), _) => ("forfeited".into(), Some(forfeit.to_string())),
        (None, Some(status)) => {
            (status.state.to_string().replace('_', " "), Some(status.reason.clone()))
        }
        (None, None) => ("not finished".into(), None),
    };
    let exact = review.and_then(|review| review.exact);
    let headline = [
        Some(ending),
        score.map(|score| format!("score {score}")),
        exact.map(|(optimum, regret)| format!("grade {:.2}", optimum - regret)),
    ];
    let worst = review.into_iter().flat_map(worst);
    let worst = worst.map(|text| format!("Step {}: {}: {}", text.step, text.headline(), text.did));
    let lines = reason.into_iter().chain(review.map(verdict)).chain(worst);
    Remark {
        headline: headline.into_iter().flatten().join(", "),
        text: lines.filter(|line| !line.is_empty()).join("\n"),
    }
}
