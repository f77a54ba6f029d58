//! The live page: its one file of HTML, and the JSON that it draws. `page_node` serves both.

use std::collections::BTreeMap;
use std::time::Duration;

use serde_json::{Value, json};

use super::frame::{Frame, GameView};
use super::html::{Page, drawing};
use super::{LiveSpectator, LiveStatus};
use crate::games::grid::Size;
use crate::games::hotspot::Colour;
use crate::games::wumpus::World;
use crate::protocol::{
    FloorState, Game, Message, RobotState, State, Status, UNNUMBERED, Verdict, printable,
};

/// The agent repeats its status every second.
const AGENT_SILENT_AFTER: Duration = Duration::from_secs(4);
/// The game manager repeats its state more than twice a second.
const MANAGER_SILENT_AFTER: Duration = Duration::from_secs(4);

pub(crate) fn html() -> String {
    let (body, style) = (include_str!("live.html"), include_str!("live.css"));
    let scripts = [
        include_str!("connection.js"),
        include_str!("new_game.js"),
        include_str!("controls.js"),
        include_str!("live.js"),
    ];
    Page { body, style, script: &scripts.join("\n"), is_served: true }.html(&Value::Null)
}

/// What the page knows of the graph.
pub(crate) struct LiveView {
    spectator: LiveSpectator,
    live_status: LiveStatus,
    /// Of a fleet's robots, by name.
    colours: BTreeMap<String, Colour>,
    frame: Option<Frame>,
    /// The game of the latest board, which comes before its first step.
    dealt: Option<Game>,
    verdict: Option<Verdict>,
    /// The agent's latest status, and when it came.
    status: Option<(Status, Duration)>,
    /// The game manager's latest state, and when it came.
    floor: Option<(FloorState, Duration)>,
    /// The episode whose secrets a person has asked to see, and its world if there is one.
    revealed: Option<(u32, Option<World>)>,
}

impl LiveView {
    pub(crate) fn new(colours: BTreeMap<String, Colour>) -> Self {
        let (spectator, live_status) = (LiveSpectator::new(None), LiveStatus::default());
        Self {
            spectator,
            live_status,
            colours,
            frame: None,
            dealt: None,
            verdict: None,
            status: None,
            floor: None,
            revealed: None,
        }
    }

    pub(crate) fn hear(&mut self, now: Duration, message: Message) {
        if let Message::Board(board) = &message {
            self.revealed.take_if(|(episode, _)| ![UNNUMBERED, *episode].contains(&board.episode));
        }
        self.live_status.handle_message(now, &message);
        match &message {
            Message::Board(board) => self.dealt = Some(board.game),
            Message::Verdict(verdict) => self.verdict = Some(verdict.clone()),
            Message::FloorState(floor) => self.floor = Some((floor.clone(), now)),
            Message::Status(status) => self.status = Some((status.clone(), now)),
            _ => {}
        }
        self.spectator.hear(message);
    }

    /// Takes in the steps that are complete, or have been waited for long enough.
    pub(crate) fn catch_up(&mut self, now: Duration) {
        while let Some(frame) = self.spectator.next(now) {
            self.revealed.take_if(|(episode, _)| *episode != frame.episode);
            self.frame = Some(frame);
        }
    }

    /// The status of an agent that is heard now.
    pub(crate) fn status(&self, now: Duration) -> Option<&Status> {
        let (status, heard_at) = self.status.as_ref()?;
        (now <= *heard_at + AGENT_SILENT_AFTER).then_some(status)
    }

    /// The state of a game manager that is heard now.
    pub(crate) fn floor(&self, now: Duration) -> Option<&FloorState> {
        let (floor, heard_at) = self.floor.as_ref()?;
        (now <= *heard_at + MANAGER_SILENT_AFTER).then_some(floor)
    }

    /// The Wumpus game that is shown.
    pub(crate) fn wumpus_episode(&self) -> Option<u32> {
        let frame = self.frame.as_ref().filter(|frame| matches!(frame.scene, GameView::Cave(_)));
        frame.map(|frame| frame.episode)
    }

    /// Shows the hidden world of `episode` until another game begins.
    pub(crate) fn reveal(&mut self, episode: u32, world: Option<World>) {
        let size = self.frame.as_ref().map(|frame| frame.size);
        if self.wumpus_episode() == Some(episode) {
            self.revealed = Some((episode, world.filter(|world| Some(world.size()) == size)));
        }
    }

    pub(crate) fn conceal(&mut self) {
        self.revealed = None;
    }

    /// The camera sees a Wumpus world's cards.
    pub(crate) fn may_show_camera(&self) -> bool {
        let is_wumpus = self.dealt.is_some_and(|game| game != Game::HotSpot);
        self.revealed.is_some() || !is_wumpus && self.wumpus_episode().is_none()
    }

    pub(crate) fn json(&self, now: Duration) -> Value {
        // While the robots drive to their places for the next game, the last one is not shown.
        let is_shown = |episode| self.frame.as_ref().is_some_and(|frame| frame.episode == episode);
        let set_up =
            self.verdict.as_ref().filter(|v| v.state == State::Idle && !is_shown(v.episode));
        let frame = self.frame.as_ref().filter(|_| set_up.is_none());
        let frame = frame.map(|frame| self.live_status.measured(now, frame));
        let size = [Size::STANDARD.width, Size::STANDARD.height];
        let mut step = frame.as_ref().map_or(json!({"size": size, "route": []}), drawing::step);
        if let Some(verdict) = set_up {
            (step["headline"], step["reason"]) =
                (json!("setting up"), json!(printable(&verdict.reason)));
        }
        // Robots with no part in the game stand on the floor all the same.
        let pieces = frame.iter().flat_map(|frame| &frame.robots);
        let spare = (self.live_status.poses(now))
            .filter(|(state, _)| pieces.clone().all(|piece| piece.name != state.role))
            .map(|(state, pose)| {
                let colour =
                    self.colours.get(&state.robot).map_or("spare".into(), Colour::to_string);
                drawing::robot(pose, Some(&colour), &printable(&state.robot))
            });
        step["robots"] = pieces.clone().map(drawing::piece).chain(spare).collect();

        let verdict = self.verdict.as_ref().filter(|verdict| verdict.state.is_final());
        let verdict = verdict
            .filter(|v| frame.as_ref().is_none_or(|f| f.is_last() || f.episode == v.episode));
        let world = self
            .revealed
            .as_ref()
            .and_then(|(_, world)| world.as_ref())
            .filter(|_| frame.is_some());
        let is_missing =
            |name: &&String| self.live_status.robots(now).all(|(state, _)| state.robot != **name);
        let missing = (self.colours.keys().filter(is_missing)).map(
            |name| json!({"name": name, "level": "bad", "words": "missing: no driver reports"}),
        );
        json!({
            "episode": frame.as_ref().map(|frame| frame.episode),
            "title": frame.as_ref().map(|frame| &frame.title),
            "step": step,
            "jumps": frame.as_ref().map(drawing::jumps),
            "hasAgent": self.status(now).is_some(),
            "activity": self.live_status.activity(),
            "notice": self.live_status.notice(),
            "verdict": verdict.map(|v| json!({"state": v.state, "reason": printable(&v.reason)})),
            "robots": self.live_status.robots(now).map(health).chain(missing).collect::<Value>(),
            "floor": self.floor(now),
            "isRevealed": self.revealed.is_some(),
            "world": world.map(drawing::world),
        })
    }
}

/// The worst that can be said of a robot.
fn health((state, is_silent): (&RobotState, bool)) -> Value {
    let (level, words) = match state {
        _ if is_silent => ("bad", "silent: its driver is not heard"),
        RobotState { stopped: true, .. } => ("bad", "stopped"),
        RobotState { has_odometry: false, .. } => ("bad", "no odometry"),
        RobotState { failure, .. } if !failure.is_empty() => ("bad", &**failure),
        RobotState { hold, .. } if !hold.is_empty() => ("waiting", &**hold),
        RobotState { located: false, .. } => ("waiting", "does not know yet where it is"),
        RobotState { measured: true, .. } => ("ok", "ok, seen on the board"),
        _ => ("ok", "ok"),
    };
    json!({
        "name": printable(&state.robot),
        "role": printable(&state.role),
        "level": level,
        "words": printable(words),
        "isStopped": state.stopped && !is_silent,
    })
}
