//! The fewest jumps for one board, by A* search.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::bound::LowerBound;
use super::depths::{Depth, Depths};
use super::{Hop, Layout};
use crate::games::cancel::{Cancel, Cancelled};

/// The fewest jumps that bring the red robot home, or `None` if none do. Of all such solutions
/// this is one that covers the least distance, and always the same one.
pub fn solve(layout: Layout, cancel: &Cancel) -> Result<Option<Vec<Hop>>, Cancelled> {
    let bound = LowerBound::for_search_from(layout);
    let mut depths = Depths::new(&[layout]);
    let mut open = Open::default();
    open.add(&[layout], 0, bound);
    while let Some((Priority { total, depth }, batch)) = open.0.pop_first() {
        cancel.check()?;
        let Batch { mut boards, before_green_jump } = batch;
        // A shorter way to some of them may have turned up since they were added.
        boards.retain(|&board| depths.is_at(board, depth));
        if !before_green_jump.is_empty() {
            boards.extend(depths.expand(&before_green_jump, depth - 1, Layout::green_successors));
        }
        if boards.is_empty() {
            continue;
        }
        if depth == total {
            return Ok(Some(shortest_drive(&depths, boards, depth)));
        }
        open.add(depths.expand(&boards, depth, Layout::red_and_blue_successors), depth + 1, bound);
        // A green jump leaves the bound as it is, so it can wait until the next total is reached.
        open.batch(total + 1, depth + 1).before_green_jump = boards;
    }
    Ok(None)
}

/// The order of the search. Among equal totals the solved boards come last, so that by then every
/// shortest solution is known.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Priority {
    /// The depth, plus the lower bound on the jumps still to make.
    total: Depth,
    depth: Depth,
}

/// The boards with one estimate.
#[derive(Default)]
struct Batch {
    boards: Vec<Layout>,
    /// Boards whose green jumps lead to more of them.
    before_green_jump: Vec<Layout>,
}

/// The work still to do.
#[derive(Default)]
struct Open(BTreeMap<Priority, Batch>);

impl Open {
    fn batch(&mut self, total: Depth, depth: Depth) -> &mut Batch {
        self.0.entry(Priority { total, depth }).or_default()
    }

    /// Boards that the bound shows to be unsolvable are dropped.
    fn add(&mut self, boards: &[Layout], depth: Depth, bound: &LowerBound) {
        let mut by_bound = vec![Vec::new(); usize::from(bound.largest) + 1];
        for &board in boards {
            if let Some(jumps) = bound.of(board) {
                by_bound[jumps].push(board);
            }
        }
        for (total, batch) in (depth..).zip(by_bound).filter(|(_, batch)| !batch.is_empty()) {
            self.batch(total, depth).boards.extend(batch);
        }
    }
}

/// A board on some shortest solution, with the best way on from it.
#[derive(Clone, Copy)]
struct Waypoint {
    layout: Layout,
    /// Tiles still to jump.
    distance: u32,
    /// The index of the next waypoint; `None` once solved.
    next: Option<usize>,
}

/// Walks back from the `solved` boards, which lie `jumps` deep, keeping the shortest way on from
/// each board. The walk ends on the start, the only board at depth 0.
fn shortest_drive(depths: &Depths, solved: Vec<Layout>, jumps: Depth) -> Vec<Hop> {
    let mut waypoints: Vec<Waypoint> =
        solved.into_iter().map(|layout| Waypoint { layout, distance: 0, next: None }).collect();
    let mut later = 0..waypoints.len();
    let mut index_of = FxHashMap::default();
    for depth in (0..jumps).rev() {
        index_of.clear();
        for next in later.clone() {
            let after = waypoints[next];
            for layout in after.layout.predecessors().filter(|&l| depths.is_at(l, depth)) {
                let length = Hop::between(layout, after.layout).length();
                let distance = after.distance + u32::from(length);
                let waypoint = Waypoint { layout, distance, next: Some(next) };
                let index = *index_of.entry(layout).or_insert(waypoints.len());
                match waypoints.get_mut(index) {
                    None => waypoints.push(waypoint),
                    Some(known) if distance < known.distance => *known = waypoint,
                    Some(_) => {}
                }
            }
        }
        later = later.end..waypoints.len();
    }
    let path: Vec<&Waypoint> =
        std::iter::successors(waypoints.last(), |point| waypoints.get(point.next?)).collect();
    path.windows(2).map(|pair| Hop::between(pair[0].layout, pair[1].layout)).collect()
}
