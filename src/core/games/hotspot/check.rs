//! Judges jumps that somebody else chose.

use super::layout::{Colour, HOME, SIDE, Tiles, neighbours, tile};
use super::{Hop, Layout};
use crate::games::grid::{Size, Tile};

/// Why a jump breaks the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum IllegalJump {
    #[error("{0} is off the board")]
    OffBoard(Tile),
    #[error("no robot stands on {0}")]
    NoRobot(Tile),
    #[error("a jump goes along a row or a column")]
    Crooked,
    #[error("a jump must pass over one or two robots")]
    Length,
    #[error("there is no robot on {0} to jump over")]
    Gap(Tile),
    #[error("{0} is taken")]
    Taken(Tile),
    #[error("{lander} may not land next to the {other} robot on {beside}")]
    BlueRule { lander: Colour, other: Colour, beside: Tile },
}

fn bit(Tile { x, y }: Tile) -> Tiles {
    1 << ((SIDE - 1 - usize::from(y)) * SIDE + usize::from(x))
}

impl Layout {
    pub fn is_solved(self) -> bool {
        self.red() == HOME
    }

    /// The board after `hop`.
    pub fn jump(self, Hop { from, to }: Hop) -> Result<Self, IllegalJump> {
        if let Some(outside) = [from, to].into_iter().find(|&end| !Size::STANDARD.contains(end)) {
            return Err(IllegalJump::OffBoard(outside));
        }
        let colour_on = |tile| self.colour(bit(tile).trailing_zeros() as usize);
        let lander = colour_on(from).ok_or(IllegalJump::NoRobot(from))?;
        if from.x != to.x && from.y != to.y {
            return Err(IllegalJump::Crooked);
        }
        if (Hop { from, to }).length() < 2 {
            return Err(IllegalJump::Length);
        }
        let (low, high) = (from.min(to), from.max(to));
        let line = (low.x..=high.x).flat_map(|x| (low.y..=high.y).map(move |y| Tile::new(x, y)));
        if let Some(gap) = line.filter(|&tile| tile != to).find(|&tile| colour_on(tile).is_none()) {
            return Err(IllegalJump::Gap(gap));
        }
        if colour_on(to).is_some() {
            return Err(IllegalJump::Taken(to));
        }
        let too_near = neighbours(bit(to)) & self.red_and_blue();
        if lander != Colour::Green && too_near != 0 {
            let beside = tile(too_near.trailing_zeros() as usize);
            let other = if self.red() == bit(beside) { Colour::Red } else { Colour::Blue };
            return Err(IllegalJump::BlueRule { lander, other, beside });
        }
        Ok(self.moved(bit(from).trailing_zeros() as u8, bit(from) | bit(to)))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::games::hotspot::generate;

    #[test]
    fn the_legal_jumps_are_those_of_the_solver() {
        for seed in 0..30 {
            let layout = generate(seed, 1, 3 + seed as u32 % 3).unwrap();
            let tiles = || Size::new(5, 5).tiles().collect::<Vec<_>>();
            let hops = itertools::iproduct!(tiles(), tiles()).map(|(from, to)| Hop { from, to });
            let legal: HashSet<_> = hops.filter_map(|hop| layout.jump(hop).ok()).collect();
            assert_eq!(legal, layout.successors().collect(), "{layout:?}");
        }
    }

    #[test]
    fn an_illegal_jump_is_refused_for_its_cause() {
        let layout: Layout = ".GRG/B.../..G./....".parse().unwrap();
        for ((x, y, to_x, to_y), cause) in [
            ((2, 3, 4, 3), "(4,3) is off the board"),
            ((0, 0, 2, 0), "no robot stands on (0,0)"),
            ((2, 3, 0, 1), "a jump goes along a row or a column"),
            ((2, 3, 2, 2), "a jump must pass over one or two robots"),
            ((2, 3, 2, 0), "there is no robot on (2,2) to jump over"),
            ((1, 3, 3, 3), "(3,3) is taken"),
            ((2, 3, 0, 3), "red may not land next to the blue robot on (0,2)"),
        ] {
            let hop = Hop { from: Tile::new(x, y), to: Tile::new(to_x, to_y) };
            assert_eq!(layout.jump(hop).unwrap_err().to_string(), cause);
        }
    }
}
