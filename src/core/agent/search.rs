//! Searches, which the host may run on any thread, and the cache of their solutions.

use std::collections::VecDeque;
use std::sync::Arc;

use super::outside_query::{Query, Reply};
use super::problem::Problem;
use crate::games::cancel::{Cancel, Cancelled};
use crate::games::hotspot::{self, Hop, Layout};
use crate::games::wumpus::{Settings, Strategy};
use crate::protocol::lanes::{self, LanePlan};

const KEPT_SOLUTIONS: usize = 64;

#[derive(Clone)]
pub(super) enum Solution {
    Wumpus(Arc<Strategy>),
    HotSpot(Arc<LanePlan>),
    Unsolvable,
}

impl Solution {
    pub(super) fn of_hops(layout: Layout, hops: Option<Vec<Hop>>) -> Self {
        hops.map_or(Self::Unsolvable, |hops| Self::HotSpot(lanes::lane_plan(layout, &hops).into()))
    }
}

/// Work that may take a while. A search ends early once the agent no longer needs its result.
#[derive(Debug)]
pub struct Search(pub(super) Work);

#[derive(Debug)]
pub(super) enum Work {
    Solve { problem: Problem, settings: Settings, cancel: Cancel },
    Ask(Box<Query>),
}

/// What a [`Search`] found.
#[derive(Clone, derive_more::Debug)]
#[debug("Solved {{ .. }}")]
pub struct Solved(pub(super) SearchResult);

#[derive(Clone)]
pub(super) enum SearchResult {
    Solution(Problem, Result<Solution, Cancelled>),
    Reply(Reply),
}

impl Search {
    /// Does the work on this thread.
    pub fn run(self) -> Solved {
        let (problem, settings, cancel) = match self.0 {
            Work::Solve { problem, settings, cancel } => (problem, settings, cancel),
            Work::Ask(query) => return Solved(SearchResult::Reply(query.ask())),
        };
        let solution = match problem {
            Problem::Wumpus(setup) => Strategy::prepare(setup, settings, &cancel)
                .map(|strategy| Solution::Wumpus(strategy.into())),
            Problem::HotSpot(layout) => {
                hotspot::solve(layout, &cancel).map(|hops| Solution::of_hops(layout, hops))
            }
        };
        Solved(SearchResult::Solution(problem, solution))
    }
}

#[derive(Default)]
pub(super) struct SolutionCache {
    /// The least recently used first.
    solutions: VecDeque<(Problem, Solution)>,
    searching: Option<(Problem, Cancel)>,
}

impl SolutionCache {
    /// The cached solution, if any. A hit cancels the search that is under way.
    pub(super) fn look_up(&mut self, problem: Problem) -> Option<Solution> {
        let position = self.solutions.iter().position(|(kept, _)| *kept == problem)?;
        let (_, solution) = self.solutions.remove(position)?;
        self.solutions.push_back((problem, solution.clone()));
        self.cancel();
        Some(solution)
    }

    /// A new search that replaces the running search, or `None` if that is for the same problem.
    pub(super) fn search_for(&mut self, problem: Problem, settings: Settings) -> Option<Search> {
        if self.is_searching_for(problem) {
            return None;
        }
        self.cancel();
        let cancel = Cancel::default();
        self.searching = Some((problem, cancel.clone()));
        Some(Search(Work::Solve { problem, settings, cancel }))
    }

    pub(super) fn keep(&mut self, problem: Problem, solution: Solution) {
        if self.is_searching_for(problem) {
            self.cancel();
        }
        if self.solutions.len() == KEPT_SOLUTIONS {
            self.solutions.pop_front();
        }
        self.solutions.push_back((problem, solution));
    }

    pub(super) fn cancel(&mut self) {
        if let Some((_, cancel)) = self.searching.take() {
            cancel.raise();
        }
    }

    fn is_searching_for(&self, problem: Problem) -> bool {
        self.searching.as_ref().is_some_and(|(searched, _)| *searched == problem)
    }
}

impl Drop for SolutionCache {
    fn drop(&mut self) {
        self.cancel();
    }
}
