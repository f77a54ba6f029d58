//! The solved plans for every game on the 4x4 board, so that none has to wait for the search.
//!
//! The book is one page after another, in the order of [`Page::all`]: a little-endian `u32` length,
//! then that many bytes of deflate. Each inflated byte is one choice, in the order that
//! [`ExactPlan::follow`] asks, as its rank among the goals from nearest to farthest.

use std::fmt;
use std::iter::{once, successors};

use miniz_oxide::deflate::{CompressionLevel, compress_to_vec};
use miniz_oxide::inflate::decompress_to_vec;

use super::ExactPlan;
use super::distances::Distances;
use super::model::{BeliefMasks, Model};
use super::search::ExactSearch;
use crate::games::cancel::{Cancel, Cancelled};
use crate::games::grid::{Size, TilePose};
use crate::games::wumpus::conditions::Conditions;
use crate::games::wumpus::policy::Goal;
use crate::games::wumpus::settings::{Policy, Settings};
use crate::games::wumpus::setup::{Setup, Variant};

/// Made by `womper book --write src/core/games/wumpus/policy/exact/book.bin`.
const BOOK: &[u8] = include_bytes!("book.bin");

/// Up to this many tiles the search is quick enough to run when the board arrives.
const SOLVED_ON_THE_SPOT: usize = 14;

/// One game and one way to play it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Page {
    pub setup: Setup,
    pub settings: Settings,
}

impl ExactPlan {
    /// `None` for a board that is too large to solve, or whose size is hidden.
    pub fn best(
        setup: Setup,
        settings: Settings,
        cancel: &Cancel,
    ) -> Result<Option<Self>, Cancelled> {
        if setup.hidden_sides().is_some() {
            return Ok(None);
        }
        // The book has only the stated chance of a pit, so 4x4 with another must be solved too.
        let is_missing_page = setup.size() == Size::STANDARD && !setup.has_stated_prior();
        if setup.size().area() > SOLVED_ON_THE_SPOT && !is_missing_page {
            return Ok(Page { setup: setup.under(Conditions::default()), settings }.read());
        }
        let model = Model::new(setup, settings);
        let mut search = ExactSearch::new(&model, cancel);
        Self::follow(&model, |branch, pose| Ok(search.solve(branch, pose)?.0)).map(Some)
    }
}

impl Page {
    pub fn all() -> impl Iterator<Item = Self> {
        let setups = Variant::ALL.into_iter().flat_map(|variant| {
            let pits = once(None).chain((0..).map(Some));
            pits.map_while(move |pits| Setup::new(variant, Size::STANDARD, pits).ok())
        });
        setups.flat_map(|setup| {
            [Policy::Safe, Policy::Bold, Policy::Score].into_iter().flat_map(move |policy| {
                [true, false]
                    .map(|probe_shots| Self { setup, settings: Settings { policy, probe_shots } })
            })
        })
    }

    /// The built-in plan, if the book has this page.
    fn read(self) -> Option<ExactPlan> {
        let pages = successors(split_page(BOOK), |(_, rest)| split_page(rest));
        let (_, (packed, _)) = Self::all().zip(pages).find(|(page, _)| *page == self)?;
        let mut ranks = decompress_to_vec(packed).ok()?.into_iter();
        let model = Model::new(self.setup, self.settings);
        let mut distances = Distances::new(&model);
        let plan = ExactPlan::follow(&model, |branch, pose| {
            let goals = nearest_first(&model, &mut distances, branch.belief, pose);
            ranks.next().and_then(|rank| goals.get(usize::from(rank)).copied()).ok_or(())
        });
        plan.ok()
    }

    /// Solves the game from its rules, and gives the page's bytes.
    pub fn write(self, cancel: &Cancel) -> Result<Vec<u8>, Cancelled> {
        let model = Model::new(self.setup, self.settings);
        let mut search = ExactSearch::new(&model, cancel);
        let mut ranks = Vec::new();
        ExactPlan::follow(&model, |branch, pose| {
            let (best, _) = search.solve(branch, pose)?;
            let goals = nearest_first(&model, &mut search.distances, branch.belief, pose);
            ranks.push(goals.iter().take_while(|&&goal| goal != best).count() as u8);
            Ok(best)
        })?;
        Ok(compress_to_vec(&ranks, CompressionLevel::UberCompression as u8))
    }

    /// Solves the game from its rules, and says whether the built-in plan is worth exactly as much.
    pub fn is_optimal(self, cancel: &Cancel) -> Result<bool, Cancelled> {
        let optimum = ExactSearch::new(&Model::new(self.setup, self.settings), cancel).optimum()?;
        Ok(self.read().and_then(|plan| plan.worth()) == Some(optimum))
    }
}

/// Makes a book of the bytes of every page, in the order of [`Page::all`].
pub fn bind(pages: &[Vec<u8>]) -> Vec<u8> {
    pages.iter().flat_map(|page| [&(page.len() as u32).to_le_bytes(), &page[..]].concat()).collect()
}

fn split_page(book: &[u8]) -> Option<(&[u8], &[u8])> {
    let (length, rest) = book.split_first_chunk()?;
    rest.split_at_checked(u32::from_le_bytes(*length) as usize)
}

/// The best goal is mostly a near one, so ranks in this order compress well.
fn nearest_first(
    model: &Model,
    distances: &mut Distances,
    belief: BeliefMasks,
    pose: TilePose,
) -> Vec<Goal> {
    let walks = distances.walks(belief.seen, pose);
    let mut goals = model.goals(belief);
    let is_shot = |goal: Goal| matches!(goal, Goal::Shoot(_));
    let is_done = |goal: Goal| goal == Goal::Leave && belief.has_gold();
    goals.sort_by_key(|&goal| (!is_done(goal), is_shot(goal), walks.cost(model, goal)));
    goals
}

impl fmt::Display for Page {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Settings { policy, probe_shots } = self.settings;
        write!(f, "{}; {policy}{}", self.setup, if probe_shots { "" } else { ", no probe shots" })
    }
}
