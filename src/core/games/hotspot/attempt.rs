//! Somebody's jumps on a board, as they are written and as far as they are legal.

use std::iter::successors;

use super::check::IllegalJump;
use super::{Colour, Hop, Layout, Robot};
use crate::games::grid::{Heading, Size, Tile};
use crate::games::text::printable;

const FORMS: &str = "a jump is written as (2,3) -> (0,3), as red (0,3), or as red left";

/// Why a text stands for no jump.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoJump {
    #[error("{FORMS}")]
    Form,
    #[error("no robot is named {0}; {FORMS}")]
    UnknownRobot(String),
    #[error("several robots are {0}: add a number")]
    SeveralRobots(Colour),
    #[error("{name} is on {true_tile}, not on {said}")]
    Elsewhere { name: String, true_tile: Tile, said: Tile },
    #[error("there is no empty tile {0} of {1}")]
    NoLanding(Heading, Tile),
}

impl NoJump {
    /// Whether the fault is in the writing, and not in the jump that was meant.
    pub fn is_unreadable(&self) -> bool {
        matches!(self, Self::Form | Self::UnknownRobot(_) | Self::SeveralRobots(_))
    }
}

#[derive(Clone, Debug)]
pub struct Attempt {
    layout: Layout,
    /// Named on the starting board, and standing where they now are.
    robots: Vec<Robot>,
    hops: Vec<Hop>,
}

impl Attempt {
    pub fn new(layout: Layout) -> Self {
        Self { layout, robots: layout.robots(), hops: Vec::new() }
    }

    pub fn layout(&self) -> Layout {
        self.layout
    }

    pub fn robots(&self) -> &[Robot] {
        &self.robots
    }

    pub fn hops(&self) -> &[Hop] {
        &self.hops
    }

    /// An illegal jump changes nothing.
    pub fn jump(&mut self, hop: Hop) -> Result<(), IllegalJump> {
        self.layout = self.layout.jump(hop)?;
        self.robots.iter_mut().filter(|robot| robot.tile == hop.from).for_each(|r| r.tile = hop.to);
        self.hops.push(hop);
        Ok(())
    }

    /// Such as "red (2,3) -> (0,3)".
    pub fn describe(&self, hop: Hop) -> String {
        let robot = self.robots.iter().find(|robot| robot.tile == hop.from);
        robot.map_or(hop.to_string(), |robot| format!("{} {hop}", robot.colour.label(&robot.name)))
    }

    /// The jump that `text` means on the board as it now is, legal or not. It says who jumps, by
    /// name, by tile or by both, and then a tile or a direction.
    pub fn read(&self, text: &str) -> Result<Hop, NoJump> {
        let text = without_numbering(text).to_lowercase().replace("->", " ");
        let words = text.split(|c: char| c.is_whitespace() || "(),:[]→⇒–—>\"".contains(c));
        let words: Vec<_> = words.filter(|word| !["", "from", "to", "-"].contains(word)).collect();
        let (named, words) = match &words[..] {
            [name, rest @ ..] if name.starts_with(char::is_alphabetic) => {
                (Some(self.named(name)?), rest)
            }
            all => (None, all),
        };
        let (from, goal) = match (named, words) {
            (_, [x, y, goal @ ..]) if !goal.is_empty() => (tile(x, y)?, goal),
            (Some(robot), goal) => (robot.tile, goal),
            (None, _) => return Err(NoJump::Form),
        };
        if let Some(robot) = named.filter(|robot| robot.tile != from) {
            let (name, true_tile) = (robot.name.clone(), robot.tile);
            return Err(NoJump::Elsewhere { name, true_tile, said: from });
        }
        match goal {
            [x, y] => Ok(Hop { from, to: tile(x, y)? }),
            [direction] => Ok(Hop { from, to: self.landing(from, direction)? }),
            _ => Err(NoJump::Form),
        }
    }

    /// Whether `text` begins with a robot or a tile, or ends in a direction, as no title does.
    pub fn may_be_a_jump(text: &str) -> bool {
        let text = without_numbering(text).to_lowercase();
        let mut words = text.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty());
        let is_robot_or_tile =
            |word: &str| match word.trim_end_matches(|c: char| c.is_ascii_digit()) {
                "" => word.len() == 1,
                colour => ["r", "g", "b", "red", "green", "blue"].contains(&colour),
            };
        words.clone().next().is_some_and(is_robot_or_tile)
            || words.next_back().is_some_and(|word| heading_of(word).is_some())
    }

    /// By its name, its label such as `g2`, or a colour that only it has.
    fn named(&self, name: &str) -> Result<&Robot, NoJump> {
        let fits = |robot: &&Robot| {
            let (colour, number) = robot.name.split_once('_').unwrap_or((&robot.name, ""));
            let rest = name.strip_prefix(colour).or_else(|| name.strip_prefix(&colour[..1]));
            rest.is_some_and(|rest| rest.is_empty() || rest.trim_start_matches('_') == number)
        };
        match self.robots.iter().filter(fits).collect::<Vec<_>>()[..] {
            [robot] => Ok(robot),
            [] => Err(NoJump::UnknownRobot(printable(name))),
            [first, ..] => Err(NoJump::SeveralRobots(first.colour)),
        }
    }

    /// The first empty tile that way.
    fn landing(&self, from: Tile, direction: &str) -> Result<Tile, NoJump> {
        let heading = heading_of(direction).ok_or(NoJump::Form)?;
        let line = successors(Some(from), |&tile| Size::STANDARD.step(tile, heading));
        let landing = line.skip(1).find(|&tile| self.robots.iter().all(|robot| robot.tile != tile));
        landing.ok_or(NoJump::NoLanding(heading, from))
    }
}

fn heading_of(direction: &str) -> Option<Heading> {
    let mut headings = Heading::ALL.into_iter().zip(["right", "up", "left", "down"]);
    let meant =
        headings.find(|(heading, word)| direction == *word || direction == heading.to_string());
    meant.map(|(heading, _)| heading)
}

/// Drops the `3.` or `3)` of a numbered list.
fn without_numbering(text: &str) -> &str {
    let rest = text.trim_start().trim_start_matches(|c: char| c.is_ascii_digit());
    rest.strip_prefix(['.', ')']).unwrap_or(text)
}

fn tile(x: &str, y: &str) -> Result<Tile, NoJump> {
    let number = |word: &str| word.parse().map_err(|_| NoJump::Form);
    Ok(Tile::new(number(x)?, number(y)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn attempt() -> Attempt {
        Attempt::new(".GR./..../G.../B...".parse().unwrap())
    }

    #[test]
    fn a_jump_may_be_written_in_many_ways() {
        for text in [
            "  1. red (2,3) -> (0,3)",
            "2,3 0,3",
            "2 3 0 3",
            "(2, 3) → (0, 3)",
            "(2,3) – (0,3)",
            "R (2,3) —> (0,3)",
            "12) R to (0,3)",
            "Red LEFT",
            "2,3 west",
            "red from 2,3 to 0,3",
        ] {
            assert_eq!(attempt().read(text).unwrap().to_string(), "(2,3) -> (0,3)", "{text}");
        }
        assert_eq!(attempt().read("blue up").unwrap().to_string(), "(0,0) -> (0,2)");
    }

    #[test]
    fn a_robot_keeps_its_name_when_it_jumps() {
        let mut attempt = attempt();
        attempt.jump(attempt.read("g1 right").unwrap()).unwrap();
        assert_eq!(attempt.read("green_1 left").unwrap().to_string(), "(3,3) -> (1,3)");
    }

    #[test]
    fn what_is_no_jump_is_refused_for_its_cause() {
        for (text, cause) in [
            ("green up", "several robots are green"),
            ("g7 up", "no robot is named g7"),
            ("red (1,3) (0,3)", "red is on (2,3), not on (1,3)"),
            ("red up", "no empty tile north of (2,3)"),
            ("2,3", "is written as"),
            ("2,3 -1,3", "is written as"),
            ("", "is written as"),
        ] {
            assert!(attempt().read(text).unwrap_err().to_string().contains(cause), "{text}");
        }
    }
}
