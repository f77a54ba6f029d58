//! The slow work, which the host runs wherever it likes, and the answers kept across episodes.

use std::collections::VecDeque;
use std::fmt;
use std::sync::Arc;

use super::problem::Problem;
use crate::games::cancel::{Cancel, Cancelled};
use crate::games::hotspot;
use crate::games::wumpus::{Settings, Strategy};
use crate::protocol::lanes::{self, LanePlan};

const KEPT_SOLUTIONS: usize = 64;

#[derive(Clone)]
pub(super) enum Solution {
    Wumpus(Arc<Strategy>),
    HotSpot(Arc<LanePlan>),
    Unsolvable,
}

/// Work that may take a while. It ends early once the agent no longer wants it.
#[derive(Debug)]
pub struct Search {
    problem: Problem,
    settings: Settings,
    cancel: Cancel,
}

/// What a [`Search`] found.
#[derive(Clone)]
pub struct Solved {
    problem: Problem,
    solution: Result<Solution, Cancelled>,
}

impl fmt::Debug for Solved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solved").field("problem", &self.problem).finish_non_exhaustive()
    }
}

impl Search {
    /// Does the work on this thread.
    pub fn run(self) -> Solved {
        let solution = match self.problem {
            Problem::Wumpus(setup) => Strategy::prepare(setup, self.settings, &self.cancel)
                .map(|strategy| Solution::Wumpus(strategy.into())),
            Problem::HotSpot(layout) => hotspot::solve(layout, &self.cancel).map(|hops| {
                hops.map_or(Solution::Unsolvable, |hops| {
                    Solution::HotSpot(lanes::lane_plan(layout, &hops).into())
                })
            }),
        };
        Solved { problem: self.problem, solution }
    }
}

pub(super) struct SolutionCache {
    settings: Settings,
    /// The longest unused first.
    solutions: VecDeque<(Problem, Solution)>,
    searching: Option<(Problem, Cancel)>,
}

impl SolutionCache {
    pub(super) fn new(settings: Settings) -> Self {
        Self { settings, solutions: VecDeque::new(), searching: None }
    }

    /// A solution that was kept. Finding one makes any search under way needless.
    pub(super) fn look_up(&mut self, problem: Problem) -> Option<Solution> {
        let position = self.solutions.iter().position(|(kept, _)| *kept == problem)?;
        let (_, solution) = self.solutions.remove(position)?;
        self.solutions.push_back((problem, solution.clone()));
        self.cancel();
        Some(solution)
    }

    /// A search in place of the one under way, unless that is for the same problem.
    pub(super) fn search_for(&mut self, problem: Problem) -> Option<Search> {
        if self.is_searching_for(problem) {
            return None;
        }
        self.cancel();
        let cancel = Cancel::default();
        self.searching = Some((problem, cancel.clone()));
        Some(Search { problem, settings: self.settings, cancel })
    }

    pub(super) fn keep(&mut self, solved: Solved) -> Option<(Problem, Solution)> {
        let entry = (solved.problem, solved.solution.ok()?);
        if self.is_searching_for(solved.problem) {
            self.cancel();
        }
        if self.solutions.len() == KEPT_SOLUTIONS {
            self.solutions.pop_front();
        }
        self.solutions.push_back(entry.clone());
        Some(entry)
    }

    pub(super) fn cancel(&mut self) {
        if let Some((_, cancel)) = self.searching.take() {
            cancel.raise();
        }
    }

    fn is_searching_for(&self, problem: Problem) -> bool {
        self.searching.as_ref().is_some_and(|(sought, _)| *sought == problem)
    }
}

impl Drop for SolutionCache {
    fn drop(&mut self) {
        self.cancel();
    }
}
