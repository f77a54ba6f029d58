//! Marks legal jumps against the fewest.

use super::{Hop, Layout, solve};
use crate::games::cancel::Cancel;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Marking {
    pub jumps: usize,
    /// From the starting board; `None` if it cannot be solved.
    pub fewest: Option<usize>,
    /// The fewest from where the jumps lead.
    pub remaining: Option<usize>,
    pub detours: Vec<Detour>,
}

/// A jump that is on no shortest way from where it was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Detour {
    /// Counts from 1.
    pub number: usize,
    pub made: Hop,
    /// `None` if red was home already.
    pub best: Option<Hop>,
    /// The jumps that it adds to the solution; `None` if it leaves none.
    pub cost: Option<usize>,
}

/// A shortest solution, found on this thread.
pub fn shortest(layout: Layout) -> Option<Vec<Hop>> {
    solve(layout, &Cancel::default()).expect("nothing cancels this search")
}

impl Marking {
    /// Marks `hops` as far as they are legal.
    pub fn new(mut layout: Layout, hops: &[Hop]) -> Self {
        let mut way = shortest(layout);
        let (fewest, mut jumps, mut detours) = (way.as_ref().map(Vec::len), 0, Vec::new());
        for &made in hops {
            let Ok(after) = layout.jump(made) else { break };
            layout = after;
            jumps += 1;
            let Some(before) = way.take() else { continue };
            let best = before.first().copied();
            way = if best == Some(made) { Some(before[1..].to_vec()) } else { shortest(layout) };
            let cost = way.as_ref().map(|way| way.len() + 1 - before.len());
            if cost != Some(0) {
                detours.push(Detour { number: jumps, made, best, cost });
            }
        }
        Self { jumps, fewest, remaining: way.map(|way| way.len()), detours }
    }

    /// How many more jumps than the fewest, if they solve the board.
    pub fn extra(&self) -> Option<usize> {
        Some(self.jumps - self.fewest.filter(|_| self.remaining == Some(0))?)
    }
}
