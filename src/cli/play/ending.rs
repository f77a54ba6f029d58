//! What `womper play` says once the game is over.

use std::io::{self, Write};

use serde_json::{Value, json};
use womper_classroom::Forfeit;
use womper_classroom::review::{Review, history, hops};
use womper_core::games::hotspot::{Attempt, Hop, Marking};
use womper_core::games::puzzle::Puzzle;
use womper_core::games::text::counted;
use womper_core::games::wumpus::{Grader, World};
use womper_core::offline::Transcript;
use womper_core::protocol::Message;
use womper_floor::view;
use womper_floor::view::report::Remark;
use womper_floor::view::terminal::{self, Look};

use crate::cli::{check, review};

#[derive(Default)]
pub(super) struct Ending {
    /// Nobody knows it under `--ask`.
    pub puzzle: Option<Puzzle>,
    pub forfeit: Option<Forfeit>,
    pub hints: usize,
    pub score: Option<i32>,
    pub review: Option<Review>,
    /// What the `score` policy gets in the same world, where the review is not exact.
    pub reference: Option<i32>,
    pub jumps: Option<(Vec<Hop>, Marking)>,
}

impl Ending {
    pub(super) fn world(&self) -> Option<&World> {
        match &self.puzzle {
            Some(Puzzle::Wumpus(world)) => Some(world),
            _ => None,
        }
    }

    /// `typed` has the jumps of a person, who may have left before they were played.
    pub(super) fn grade(
        &mut self,
        game: &Transcript,
        grader: Option<&Grader>,
        typed: Option<Vec<Hop>>,
    ) -> anyhow::Result<()> {
        if let Some(grader) = grader {
            let mut history = history(&game.messages);
            history.forfeited = self.forfeit.is_some();
            history.is_endless = game.is_endless;
            self.review = Some(Review::new(grader, &history)?);
        } else if let (Some(Puzzle::HotSpot(layout)), None) = (&self.puzzle, &self.forfeit) {
            let hops = typed.unwrap_or_else(|| hops(*layout, &game.messages));
            self.jumps = Some((hops.clone(), Marking::new(*layout, &hops)));
        }
        Ok(())
    }

    /// For the report of a game that was graded or forfeited.
    pub(super) fn remark(&self, game: &Transcript) -> Option<Remark> {
        let (forfeit, graded) = (self.forfeit.as_ref(), self.review.as_ref());
        (forfeit.is_some() || graded.is_some())
            .then(|| review::remark(&game.messages, self.score, forfeit, graded))
    }

    /// The last position, beside the true world.
    pub(super) fn draw(&self, out: &mut impl Write, game: &Transcript) -> io::Result<()> {
        let look = Look::of_stdout();
        let lines = match (&self.puzzle, &self.jumps) {
            (Some(Puzzle::HotSpot(layout)), Some((hops, _))) => {
                let mut attempt = Attempt::new(*layout);
                hops.iter().for_each(|&hop| _ = attempt.jump(hop));
                terminal::board(&view::fleet_position(&attempt), look, false)
            }
            _ => match view::frames(&game.messages, self.world()).last() {
                Some(frame) => terminal::picture(frame, look),
                None => Vec::new(),
            },
        };
        writeln!(out, "\n{}", lines.join("\n"))
    }

    pub(super) fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        if let Some(forfeit) = &self.forfeit {
            writeln!(out, "forfeit: {forfeit}")?;
        }
        if self.hints > 0 {
            writeln!(out, "with {}", counted(self.hints, "hint"))?;
        }
        if let Some(score) = self.score {
            writeln!(out, "score: {score}")?;
        }
        if let Some(reference) = self.reference {
            writeln!(out, "the score policy gets {reference} in this world")?;
        }
        if let Some((_, marking)) = &self.jumps {
            check::write_marking(out, marking)?;
        }
        self.review.as_ref().map_or(Ok(()), |graded| review::write_text(out, graded))
    }

    /// The summary stands before the closing status, which readers may rely on to come last.
    pub(super) fn write_json(&self, out: &mut impl Write, game: &Transcript) -> io::Result<()> {
        let closing = game.messages.iter().rposition(|it| matches!(it, Message::Status(_)));
        for (at, message) in game.messages.iter().enumerate() {
            if Some(at) == closing {
                writeln!(out, "{}", json!({"summary": self.summary(game)}))?;
            }
            writeln!(out, "{}", serde_json::to_string(message)?)?;
        }
        Ok(())
    }

    fn summary(&self, game: &Transcript) -> Value {
        let rows = self.puzzle.as_ref().map(Puzzle::rows);
        let mut summary = json!({"world": rows, "state": game.ending.state, "score": self.score});
        if let Some(forfeit) = &self.forfeit {
            summary["forfeit"] = json!(forfeit);
        }
        if let Some(reference) = self.reference {
            summary["score_of_our_policy"] = json!(reference);
        }
        if let Some((_, marking)) = &self.jumps {
            summary["marking"] = check::marking_json(marking);
        }
        self.review.iter().for_each(|graded| review::add_json(&mut summary, graded));
        summary
    }
}
