//! One game's grade, as text and as JSON.

use std::fmt;
use std::io::{self, Write};

use serde::Serialize;
use serde_json::{Value, json};

use crate::games::text::counted;
use crate::games::wumpus::Blunder;
use crate::play::outside::word;
use crate::play::review::Review;
use crate::protocol::Message;
use crate::view::report::Remark;

pub(super) const NOT_EXACT: &str = "This game is not solved, so the grading is not exact: it flags \
only needless risk and giving up too soon.";

const BLUNDERS_SHOWN: usize = 5;

#[derive(Debug, Serialize)]
pub(super) struct BlunderText {
    step: u32,
    kind: &'static str,
    cost: Option<f64>,
    did: String,
    best: &'static str,
    why: String,
}

impl From<&Blunder> for BlunderText {
    fn from(Blunder { mistake, did, best }: &Blunder) -> Self {
        Self {
            step: mistake.step,
            kind: mistake.kind.name(),
            cost: mistake.cost,
            did: did.clone(),
            best: word(best.act),
            why: best.reason.clone(),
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
        write!(f, "step {step}: {}\n  did:   {did}\n  best:  {best}: {why}", self.headline())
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
        None => format!("{mistakes}. {NOT_EXACT}"),
    }
}

pub(super) fn write_text(out: &mut impl Write, review: &Review) -> io::Result<()> {
    writeln!(out, "{}", verdict(review))?;
    for blunder in review.worst().into_iter().take(BLUNDERS_SHOWN) {
        writeln!(out, "\n{}", BlunderText::from(blunder))?;
    }
    Ok(())
}

/// Adds the grade to the JSON object of its game.
pub(super) fn add_json(game: &mut Value, review: &Review) {
    if let Some((optimum, regret)) = review.exact {
        (game["optimum"], game["regret"]) = (json!(optimum), json!(regret));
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

/// For the end of the game's report.
pub(super) fn remark(review: &Review) -> Remark {
    let worst = review.worst().into_iter().take(BLUNDERS_SHOWN).map(BlunderText::from);
    let lines = worst.map(|text| format!("Step {}: {}: {}", text.step, text.headline(), text.did));
    Remark { headline: verdict(review), text: lines.collect::<Vec<_>>().join("\n") }
}
