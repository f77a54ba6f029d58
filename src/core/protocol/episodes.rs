//! The rules for episode numbers, for everyone who sorts messages into games.

use std::collections::VecDeque;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;
use std::time::Duration;

use super::{Board, Message};

/// For typing by hand. A board with it gets its number from the agent, and a percept or a result
/// with it is for the current game.
pub const UNNUMBERED: u32 = 0;
/// An unnumbered first percept that comes while no game is on waits this long, and only for an
/// unnumbered board. Nothing else shows that it was sensed on that board.
pub const UNNUMBERED_PERCEPT_LIFE: Duration = Duration::from_secs(5);
/// Set in the number of the drive to a game's board. The referee's games are numbered below it.
pub const SETUP_BIT: u32 = 1 << 31;
/// The games that are simulated, or have no robot. Every command carries its game's number, so a
/// real robot knows such a game from any agent's first command, however late discovery is.
pub const SIMULATED_EPISODES: Range<u32> = 1_000_000_000..1_000_100_000;
/// A number is new unless it is among this many latest.
pub(crate) const REMEMBERED_EPISODES: usize = 1024;

/// Whether a percept or a result that says `episode` is for the game `current`.
pub fn is_for(episode: u32, current: u32) -> bool {
    episode == UNNUMBERED || episode == current
}

/// Whether this game, or the game that this set-up is for, must move no real robot.
pub fn is_simulated(episode: u32) -> bool {
    SIMULATED_EPISODES.contains(&(episode & !SETUP_BIT))
}

/// The number under which a recorded game is played again, with no robot.
pub fn as_simulated(episode: u32) -> u32 {
    if episode == UNNUMBERED {
        return episode;
    }
    SIMULATED_EPISODES.start + episode % (SIMULATED_EPISODES.end - SIMULATED_EPISODES.start)
}

/// The latest episode numbers of some kind, such as those that have ended.
#[derive(Clone, Debug, Default)]
pub struct RecentEpisodes(VecDeque<u32>);

impl RecentEpisodes {
    pub fn insert(&mut self, episode: u32) {
        self.0.truncate(REMEMBERED_EPISODES - 1);
        self.0.push_front(episode);
    }

    pub fn contains(&self, episode: u32) -> bool {
        self.0.contains(&episode)
    }
}

impl Board {
    /// Equal for boards that ask for the same game, whatever their episodes.
    pub(crate) fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        (self.game, self.size(), self.pits, &self.rows).hash(&mut hasher);
        hasher.finish()
    }

    pub fn is_same_game(&self, other: &Self) -> bool {
        self.fingerprint() == other.fingerprint()
    }
}

impl Message {
    /// `None` for a message that belongs to no one game.
    pub fn episode_mut(&mut self) -> Option<&mut u32> {
        Some(match self {
            Self::Board(board) => &mut board.episode,
            Self::Percept(percept) => &mut percept.episode,
            Self::Result(result) => &mut result.episode,
            Self::Command(command) => &mut command.episode,
            Self::Status(status) => &mut status.episode,
            Self::Plan(plan) => &mut plan.episode,
            Self::Belief(belief) => &mut belief.episode,
            Self::Verdict(verdict) => &mut verdict.episode,
            Self::GameSetup(setup) => &mut setup.episode,
            Self::Itinerary(itinerary) => &mut itinerary.episode,
            _ => return None,
        })
    }
}
