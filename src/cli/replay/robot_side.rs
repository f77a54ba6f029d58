//! The robots' side of a replay: games that failed in set-up, localization and vision.

use std::collections::HashMap;

use serde::Serialize;
use womper_core::protocol::reasons::is_abort;
use womper_core::protocol::{Message, RecentEpisodes, State, Topic};
use womper_floor::bag::{Bag, BagTopic};
use womper_robot::recording::{Comparison, Content, PictureComparison, PoseComparison};

use crate::cli::recording;

const MAX_FAILURES: usize = 1000;

#[derive(Debug, Serialize)]
pub(super) struct FailedSetup {
    pub namespace: String,
    pub episode: u32,
    pub reason: String,
}

/// Finds the games that ended in a fault before their boards were dealt. The agent never had those.
#[derive(Default)]
pub(super) struct FailedSetups {
    /// By namespace: the episode that is being set up, and those that were dealt.
    games: HashMap<String, (Option<u32>, RecentEpisodes)>,
    pub found: Vec<FailedSetup>,
}

impl FailedSetups {
    pub fn hear(&mut self, namespace: &str, message: &Message) {
        if !matches!(message, Message::Board(_) | Message::Verdict(_)) {
            return;
        }
        let (waiting, dealt) = self.games.entry(namespace.into()).or_default();
        match message {
            Message::Board(board) if !dealt.contains(board.episode) => dealt.insert(board.episode),
            Message::Verdict(verdict) if verdict.state == State::Idle => {
                *waiting = Some(verdict.episode)
            }
            Message::Verdict(verdict) => {
                let has_failed = waiting.take() == Some(verdict.episode)
                    && verdict.state == State::Fault
                    && !dealt.contains(verdict.episode);
                if has_failed && !is_abort(&verdict.reason) && self.found.len() < MAX_FAILURES {
                    let (episode, reason) = (verdict.episode, verdict.reason.clone());
                    self.found.push(FailedSetup { namespace: namespace.into(), episode, reason });
                }
            }
            _ => {}
        }
    }
}

/// Compares the recorded poses of each robot, and of the camera, with today's. A node whose
/// settings the bag lacks is left out, unless the caller `assumes_defaults`.
pub(super) fn compare_poses(
    bag: &Bag,
    namespace: Option<&str>,
    assumes_defaults: bool,
) -> anyhow::Result<Vec<Comparison>> {
    let prefix =
        format!("/{}/", namespace.unwrap_or_default().trim_matches('/')).replace("//", "/");
    let is_chosen = |topic: &BagTopic| {
        topic.name.starts_with(&prefix)
            || matches!(topic.content(), Some(Content::Clock | Content::StaticTransforms))
    };
    let mut pictures = PictureComparison::default();
    let robots = recording::find_robots(bag, is_chosen, false, |it| pictures.learn_dimensions(it))?;
    let compares_pictures = assumes_defaults || pictures.has_settings();
    if !compares_pictures && !robots.has_settings() {
        return Ok(Vec::new());
    }
    let mut poses = PoseComparison::new(robots);
    let wants = |topic: &BagTopic, content| {
        let is_needed = match content {
            Content::Game(kind) => kind == Topic::RobotState,
            Content::Picture | Content::FloorView => compares_pictures,
            Content::Clock | Content::Log | Content::Diagnostics | Content::Scan => false,
            _ => true,
        };
        is_needed && is_chosen(topic)
    };
    recording::read(bag, wants, |(topic, _), time, recorded| {
        poses.take(topic, time, &recorded);
        pictures.take(time, recorded)
    })?;
    let all = poses.finish().chain(pictures.finish());
    Ok(all.filter(|comparison| comparison.has_settings || assumes_defaults).collect())
}
