//! Feeds a recording's inputs to the agent, and compares its commands with the recorded ones.
//!
//! Each game of the log is played again step by step ([`rerun`]) and compared ([`compare`]).

mod as_recorded;
mod compare;
mod rerun;
mod settings;
#[cfg(test)]
mod tests;
mod verdict;

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use womper_core::agent::Agent;
use womper_core::game_log::{Arrival, GameLog, LoggedGame};
use womper_core::games::wumpus::{Conditions, Settings};
use womper_core::outside::OutsidePlayer;
use womper_core::protocol::{self, Message, Topic};

use self::compare::{BagEnd, Comparison};
use self::rerun::Rerun;
pub use self::settings::Overrides;
pub use self::verdict::{Difference, ReplayVerdict};
use crate::bag::limits;

/// Who plays each game again.
#[derive(Clone, Default)]
pub enum Replayer {
    #[default]
    OurAgent,
    OutsidePlayer(OutsidePlayer),
    /// Each game is handed over as it was recorded.
    Nobody,
}

/// Takes a bag's messages in order. Each game is judged and dropped once no more of its messages
/// can come.
#[derive(Default)]
pub struct Replay {
    overrides: Overrides,
    replayer: Replayer,
    logs: BTreeMap<String, GameLog>,
    /// Kept from game to game, for their cached solutions.
    agents: HashMap<(Settings, Conditions), Agent>,
    messages: u64,
    held_bytes: u64,
}

impl Replay {
    /// The topics that a replay reads.
    pub const TOPICS: &[Topic] = &[
        Topic::Board,
        Topic::Percept,
        Topic::Result,
        Topic::Command,
        Topic::Status,
        Topic::AgentSettings,
    ];

    pub fn new(overrides: Overrides) -> Self {
        Self { overrides, ..Self::default() }
    }

    pub fn played_by(self, replayer: Replayer) -> Self {
        Self { replayer, ..self }
    }

    /// Returns the verdicts on any games that this message closes.
    pub fn take(
        &mut self,
        namespace: &str,
        time: Duration,
        message: Message,
    ) -> anyhow::Result<Vec<ReplayVerdict>> {
        self.messages += 1;
        let log = self.logs.entry(namespace.into()).or_default();
        self.held_bytes -= log.held_bytes();
        let surplus = log.add(Arrival { sequence: self.messages, time }, message);
        self.held_bytes += log.held_bytes();

        let mut verdicts = Vec::new();
        if let Some(game) = surplus {
            verdicts.extend(self.judge(namespace, game, None)?);
        }
        while self.held_bytes > limits::OPEN_GAMES.bytes {
            let fullest = self.logs.iter_mut().max_by_key(|(_, log)| log.closable_games());
            let oldest = fullest.and_then(|(name, log)| Some((name.clone(), log.close_oldest()?)));
            let Some((namespace, game)) = oldest else { break };
            self.held_bytes -= game.held_bytes;
            verdicts.extend(self.judge(&namespace, game, None)?);
        }
        limits::OPEN_GAMES.check("what the unfinished games hold", self.held_bytes)?;
        Ok(verdicts)
    }

    /// Judges the games that are left, in the order of their starts. `end` is the bag's last time.
    pub fn finish(
        mut self,
        end: Duration,
        is_cut_off: bool,
    ) -> impl Iterator<Item = anyhow::Result<ReplayVerdict>> {
        let mut games = Vec::new();
        for (namespace, log) in &mut self.logs {
            games.extend(log.close_all().map(|game| (namespace.clone(), game)));
        }
        games.sort_by_key(|(_, game)| game.opened.sequence);
        let end = Some(BagEnd { time: end, is_cut_off });
        games.into_iter().filter_map(move |(name, game)| self.judge(&name, game, end).transpose())
    }

    /// `None` for stray messages that were never a game.
    fn judge(
        &mut self,
        namespace: &str,
        mut game: LoggedGame,
        end: Option<BagEnd>,
    ) -> anyhow::Result<Option<ReplayVerdict>> {
        if !game.has_started() {
            return Ok(None);
        }
        let log = &self.logs[namespace];
        let latest = game.agents.last().or(log.latest_status.as_ref());
        let conditions = self.overrides.conditions(latest, log)?;
        match &self.replayer {
            Replayer::OurAgent => {}
            Replayer::Nobody => {
                as_recorded::standardise(&mut game);
                return Ok(Some(as_recorded::verdict(namespace, &game, conditions)));
            }
            Replayer::OutsidePlayer(outside_player) => {
                let has_robots = !as_recorded::standardise(&mut game);
                let outside_player = OutsidePlayer { has_robots, ..outside_player.clone() };
                let reruns = vec![Rerun::play_outside(&game, outside_player, conditions)];
                let verdict = Comparison { game: &game, log, end }.verdict(namespace, reruns);
                return Ok(Some(ReplayVerdict { settings: None, ..verdict }));
            }
        }
        let game = &game;
        let recorded = match &game.agents[..] {
            [] => log.latest_status.as_slice(),
            own => own,
        };
        let is_wumpus = game.board().is_some_and(|board| board.game != protocol::Game::HotSpot);
        let all_settings = self.overrides.apply(if is_wumpus { recorded } else { &[] }, log)?;
        let reruns: Vec<_> = (all_settings.into_iter())
            .map(|(settings, conditions)| {
                let sides = self.overrides.hidden_sides;
                let new_agent =
                    || Agent::new(settings, 0).with_conditions(conditions).hiding_size(sides);
                let agent = self.agents.entry((settings, conditions)).or_insert_with(new_agent);
                Rerun::play(game, settings, agent)
            })
            .collect();
        let mut verdict = Comparison { game, log, end }.verdict(namespace, reruns);
        verdict.settings = verdict.settings.filter(|_| is_wumpus);
        verdict.settings_are_assumed =
            is_wumpus && recorded.is_empty() && self.overrides.policy.is_none();
        Ok(Some(verdict))
    }
}
