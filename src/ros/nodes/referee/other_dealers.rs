//! Notices another referee, or another program that deals games, so that a referee which only waits
//! for requests can leave the graph to it.

use r2r::womper::msg;
use womper_core::floor_follower::manager_of;
use womper_core::protocol::reasons::REPLACE_REFEREE;
use womper_core::protocol::{FloorState, Phase, RecentEpisodes, Topic};

use crate::runtime::{NEWEST, Node, Ready};

pub(super) struct OtherDealers {
    boards: Ready<msg::Board>,
    floors: Ready<msg::FloorState>,
    own_episodes: RecentEpisodes,
    own_manager: u64,
}

impl OtherDealers {
    pub fn new(node: &mut Node) -> anyhow::Result<Self> {
        Ok(Self {
            boards: node.subscribe(Topic::Board.name(), NEWEST.keep_last(10))?,
            floors: node.subscribe(Topic::FloorState.name(), NEWEST.keep_last(10))?,
            own_episodes: RecentEpisodes::default(),
            own_manager: 0,
        })
    }

    /// Takes each `floor_state` that this referee is about to publish. Between games, it adds to it
    /// that a new referee may start.
    pub fn offer_to_leave(&mut self, floor: &mut FloorState) {
        self.own_manager = manager_of(floor.revision);
        if floor.phase != Phase::Idle && !self.own_episodes.contains(floor.episode) {
            self.own_episodes.insert(floor.episode);
        }
        if matches!(floor.phase, Phase::Idle | Phase::Over) {
            floor.allowed.push(REPLACE_REFEREE.into());
        }
    }

    pub fn is_one_heard(&mut self) -> bool {
        let mut boards = std::iter::from_fn(|| self.boards.take());
        let mut floors = std::iter::from_fn(|| self.floors.take());
        boards.any(|board| !self.own_episodes.contains(board.episode))
            || floors.any(|floor| manager_of(floor.revision) != self.own_manager)
    }
}
