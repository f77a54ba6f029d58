//! Which game the page is about. Messages of an earlier game keep coming after the next has begun.

use womper_core::protocol::{FloorState, Phase, RecentEpisodes, State, Status, UNNUMBERED};

/// The episode that began last, whether the game manager runs it or somebody else deals it.
#[derive(Default)]
pub(super) struct CurrentGame {
    episode: Option<u32>,
    heard: RecentEpisodes,
    is_managed_game_over: bool,
}

impl CurrentGame {
    pub fn episode(&self) -> Option<u32> {
        self.episode
    }

    pub fn is(&self, episode: u32) -> bool {
        self.episode == Some(episode)
    }

    /// Only the first message of an episode makes it the current game.
    pub fn hear_of(&mut self, episode: u32) {
        if episode != UNNUMBERED && !self.heard.contains(episode) {
            self.heard.insert(episode);
            self.episode = Some(episode);
        }
    }

    pub fn hear_floor(&mut self, floor: &FloorState) {
        self.hear_of(floor.episode);
        self.is_managed_game_over = floor.phase == Phase::Over;
        // A game for which the manager drives robots outranks a stray message of any other.
        if matches!(floor.phase, Phase::Placing | Phase::Playing) && floor.episode != UNNUMBERED {
            self.episode = Some(floor.episode);
        }
    }

    /// A page that starts late may hear of the manager's last game after the one that is played.
    pub fn hear_status(&mut self, status: &Status) {
        if self.is_managed_game_over && status.state == State::Playing {
            self.hear_of(status.episode);
            self.episode = Some(status.episode);
        }
    }
}
