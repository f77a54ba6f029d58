//! What the manager publishes, and when: each change at once, and all of it again now and then.

use std::time::Duration;

use womper_core::protocol::{FloorState, Message, State, Verdict};

use super::GameManager;
use super::game::{Game, Outcome};

/// The agent holds its robots when the verdicts stop, so a running game needs room for losses.
const PLAYING_REPEAT_PERIOD: Duration = Duration::from_millis(400);
const QUIET_REPEAT_PERIOD: Duration = Duration::from_secs(1);

impl GameManager {
    pub(super) fn publish_if_due(&mut self) {
        if self.now >= self.repeat_due || self.published != Some(self.summary()) {
            self.publish();
        }
    }

    pub(super) fn publish(&mut self) {
        let period = if self.is_quiet() { QUIET_REPEAT_PERIOD } else { PLAYING_REPEAT_PERIOD };
        self.repeat_due = self.now + period;
        self.published = Some(self.summary());
        let game = self.game.as_ref();
        self.messages.extend(game.and_then(Game::announcement).cloned().map(Message::GameSetup));
        self.messages.extend(game.and_then(Game::next_board).map(Message::NextBoard));
        self.messages.extend(game.and_then(Game::verdict).map(Message::Verdict));
        self.messages.extend(self.control.message().map(Message::Control));
        self.messages.push_back(Message::FloorState(self.floor_state()));
    }

    /// Whether no game is under way, or it is paused or stopped.
    fn is_quiet(&self) -> bool {
        !self.is_under_way() || self.control.is_paused() || self.robots.is_stopped(self.now)
    }

    /// The part of the state whose changes cannot wait for the next repeat.
    fn summary(&self) -> (FloorState, Option<Verdict>) {
        let game = self.game.as_ref();
        let mut floor = if self.is_quiet() {
            self.floor_state()
        } else {
            FloorState {
                revision: self.revision.number,
                world_shown: game.is_some_and(|game| game.is_world_shown),
                question: game.map(Game::question).unwrap_or_default(),
                ..FloorState::default()
            }
        };
        // A measured pose is never the same twice.
        for robot in &mut floor.robots {
            [robot.x, robot.y, robot.yaw] = [0.0; 3];
        }
        // With no robot there are thousands of steps a second, too many for a verdict each.
        let brief = |verdict: Verdict| {
            let step = if self.options.acknowledge { 0 } else { verdict.step };
            Verdict { step, score: 0, ..verdict }
        };
        (floor, game.and_then(Game::verdict).map(brief))
    }

    pub(crate) fn floor_state(&self) -> FloorState {
        let game = self.game.as_ref();
        let paused = self.control.is_paused();
        let mut robots = self.robots.describe(self.now, paused);
        for robot in &mut robots {
            let role = game.and_then(|game| game.role_of(&robot.name, &self.robots));
            robot.role = role.unwrap_or_default().into();
        }
        let outcome = game.and_then(|game| game.outcome.clone()).unwrap_or_else(|| Outcome {
            state: State::Idle,
            reason: game.map_or("", Game::hindrance).into(),
        });
        let next_step = game.and_then(Game::next_step).unwrap_or_default();
        FloorState {
            revision: self.revision.number,
            phase: self.phase(),
            episode: game.map_or(0, |game| game.episode),
            outcome: outcome.state,
            reason: outcome.reason,
            paused,
            stopped: self.robots.is_stopped(self.now),
            allowed: self.permissions().allowed(),
            step_episode: next_step.episode,
            last_step: next_step.last_step,
            width: self.robots.floor().map_or(0, |floor| floor.width),
            height: self.robots.floor().map_or(0, |floor| floor.height),
            robots,
            world_shown: game.is_some_and(|game| game.is_world_shown),
            question: game.map(Game::question).unwrap_or_default(),
        }
    }
}
