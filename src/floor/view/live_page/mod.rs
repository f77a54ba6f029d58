//! The live page: its one file of HTML, and the JSON that it draws. `page_node` serves both.

mod current_game;
mod heading;
mod robot_names;
mod scene;
mod story;

use std::collections::BTreeMap;
use std::time::Duration;

use serde_json::{Value, json};
use womper_core::floor_follower::FloorFollower;
use womper_core::games::grid::Size;
use womper_core::games::hotspot::Colour;
use womper_core::games::wumpus::World;
use womper_core::protocol::reasons::{GAME_ENDED, win_remark, win_remark_in};
use womper_core::protocol::{
    Board, FloorState, Game, Level, Message, Phase, RobotHealth, RobotState, SensorQuestion, State,
    Status, UNNUMBERED, Verdict, is_simulated, printable,
};

use self::current_game::CurrentGame;
use self::heading::{Heading, outcome, outcome_in_words};
use self::robot_names::RobotNames;
use self::scene::Scene;
use self::story::{Sources, Story};
use super::frame::{Frame, GameView};
use super::html::{Page, drawing};
use super::{LiveSpectator, LiveStatus};

/// The agent repeats its status every second.
const AGENT_SILENT_AFTER: Duration = Duration::from_secs(4);
/// The game manager repeats its state more than twice a second.
const MANAGER_SILENT_AFTER: Duration = Duration::from_secs(4);

pub fn html() -> String {
    let body = include_str!("live.html");
    let style = concat!(include_str!("live.css"), include_str!("projector.css"));
    let scripts = [
        include_str!("connection.js"),
        include_str!("requests.js"),
        include_str!("gestures.js"),
        include_str!("new_game.js"),
        include_str!("question.js"),
        include_str!("stop.js"),
        include_str!("fleet.js"),
        include_str!("controls.js"),
        include_str!("pictures.js"),
        include_str!("scene.js"),
        include_str!("live.js"),
    ];
    Page { body, style, script: &scripts.join("\n"), is_served: true }.html(&Value::Null)
}

/// What the page knows of the graph.
pub struct LiveView {
    spectator: LiveSpectator,
    live_status: LiveStatus,
    /// Of a fleet's robots, by name.
    colours: BTreeMap<String, Colour>,
    /// By the robot's name.
    healths: BTreeMap<String, RobotHealth>,
    current: CurrentGame,
    /// The latest frame, which may be of an earlier game.
    frame: Option<Frame>,
    /// The episode and the game of the latest board, which comes before its first step.
    dealt: Option<(u32, Game)>,
    /// The latest board that the manager was about to deal.
    next_board: Option<Board>,
    verdict: Option<Verdict>,
    /// The agent's latest status, and when it came.
    status: Option<(Status, Duration)>,
    floor: FloorFollower,
    /// The episode whose secrets a person has asked to see, and its world if there is one.
    revealed: Option<(u32, Option<World>)>,
}

impl LiveView {
    pub fn new(colours: BTreeMap<String, Colour>) -> Self {
        let (spectator, live_status) = (LiveSpectator::new(None), LiveStatus::default());
        Self {
            spectator,
            live_status,
            colours,
            healths: BTreeMap::new(),
            current: CurrentGame::default(),
            frame: None,
            dealt: None,
            next_board: None,
            verdict: None,
            status: None,
            floor: FloorFollower::default(),
            revealed: None,
        }
    }

    pub fn hear(&mut self, now: Duration, message: Message) {
        if matches!(&message, Message::FloorState(floor) if !self.floor.hear(now, floor)) {
            return;
        }
        self.live_status.handle_message(now, &message);
        match &message {
            Message::Board(board) => {
                self.current.hear_of(board.episode);
                self.dealt = Some((board.episode, board.game));
            }
            Message::NextBoard(board) => self.next_board = Some(board.clone()),
            Message::Verdict(verdict) => {
                self.current.hear_of(verdict.episode);
                self.verdict = Some(verdict.clone());
            }
            Message::FloorState(floor) => {
                self.current.hear_floor(floor);
                if !floor.world_shown {
                    self.revealed.take_if(|(episode, _)| *episode == floor.episode);
                }
            }
            Message::Status(status) => {
                self.current.hear_status(status);
                self.status = Some((status.clone(), now));
            }
            // The live status limits the number of robots.
            Message::RobotHealth(health) => {
                self.healths.insert(health.robot.clone(), health.clone());
                let is_known =
                    |name: &String| self.live_status.robots(now).any(|(it, _)| it.robot == *name);
                self.healths.retain(|name, _| is_known(name));
            }
            _ => {}
        }
        let is_belief = matches!(message, Message::Belief(_));
        self.spectator.hear(message);
        // A page that starts in mid-game may get the latched belief after it has drawn that step.
        if let Some(frame) = self.frame.as_ref().filter(|_| is_belief) {
            self.frame = self.spectator.redraw(frame).or(self.frame.take());
        }
    }

    /// Takes in the steps that are complete, or have been waited for long enough.
    pub fn catch_up(&mut self, now: Duration) {
        while let Some(frame) = self.spectator.next(now) {
            self.current.hear_of(frame.episode);
            self.frame = Some(frame);
        }
    }

    /// The status of an agent that is heard now.
    pub fn status(&self, now: Duration) -> Option<&Status> {
        let (status, heard_at) = self.status.as_ref()?;
        (now <= *heard_at + AGENT_SILENT_AFTER).then_some(status)
    }

    /// For when the game manager is known to have ended.
    pub fn forget_floor(&mut self) {
        self.floor = FloorFollower::default();
    }

    /// The state of a game manager that is heard now.
    pub fn floor(&self, now: Duration) -> Option<&FloorState> {
        self.floor.fresh(now, MANAGER_SILENT_AFTER)
    }

    /// The same, if the current game is that manager's.
    pub fn managed(&self, now: Duration) -> Option<&FloorState> {
        self.floor(now).filter(|floor| self.current.is(floor.episode))
    }

    fn current_frame(&self) -> Option<&Frame> {
        self.frame.as_ref().filter(|frame| self.current.is(frame.episode))
    }

    fn current_next_board(&self) -> Option<&Board> {
        self.next_board.as_ref().filter(|board| self.current.is(board.episode))
    }

    /// Which game the current one is. `None` before the first, and for the drive home.
    fn current_kind(&self) -> Option<Game> {
        let dealt = self.dealt.filter(|&(episode, _)| self.current.is(episode));
        let by_frame = self.current_frame().map(|frame| match frame.scene {
            GameView::Cave(_) => Game::Wumpus,
            GameView::Fleet(_) => Game::HotSpot,
        });
        dealt.map(|(_, game)| game).or(self.current_next_board().map(|it| it.game)).or(by_frame)
    }

    fn current_reveal(&self) -> Option<&Option<World>> {
        let (episode, world) = self.revealed.as_ref()?;
        self.current.is(*episode).then_some(world)
    }

    /// The Wumpus game that is shown.
    fn wumpus_episode(&self) -> Option<u32> {
        let frame = self.current_frame().filter(|frame| matches!(frame.scene, GameView::Cave(_)));
        frame.map(|frame| frame.episode)
    }

    /// The episode whose hidden world the manager has begun to show. Given once: fetch that world,
    /// and pass it to [`Self::set_shown_world`].
    pub fn take_wanted_world(&mut self) -> Option<u32> {
        let floor = self.floor.latest().filter(|floor| floor.world_shown)?;
        if !self.current.is(floor.episode) || self.current_reveal().is_some() {
            return None;
        }
        self.revealed = Some((floor.episode, None));
        Some(floor.episode)
    }

    pub fn set_shown_world(&mut self, episode: u32, world: Option<World>) {
        if let Some((_, shown)) = self.revealed.as_mut().filter(|(shown, _)| *shown == episode) {
            *shown = world;
        }
    }

    /// Nobody knows the world of a game that no manager runs, but the camera may see its cards.
    pub fn show_unmanaged_world(&mut self, is_shown: bool) -> Result<String, String> {
        self.revealed = None;
        if is_shown {
            self.revealed = Some((self.wumpus_episode().ok_or("there is no Wumpus game")?, None));
        }
        Ok(String::new())
    }

    /// The camera sees a Wumpus world's cards, and until a board is dealt any game may be Wumpus.
    pub fn may_show_camera(&self) -> bool {
        let is_setting_up = (self.floor.latest())
            .is_some_and(|floor| matches!(floor.phase, Phase::Checking | Phase::Placing));
        let is_hot_spot = match self.dealt {
            Some((episode, game)) if episode == UNNUMBERED || self.current.is(episode) => {
                game == Game::HotSpot && self.wumpus_episode().is_none()
            }
            _ => self.current_frame().is_some() && self.wumpus_episode().is_none(),
        };
        let is_before_any_game = self.current.episode().is_none() && self.dealt.is_none();
        !is_setting_up && (is_before_any_game || is_hot_spot || self.current_reveal().is_some())
    }

    /// Why a win would be unconfirmed. If no referee has judged it, the drivers' reports tell.
    fn win_remark(&self, now: Duration, outcome: Option<(State, &str)>) -> String {
        match outcome {
            Some((_, reason)) => win_remark_in(reason).into(),
            None if self.current.episode().is_some_and(is_simulated) => String::new(),
            None => {
                let players = self.live_status.robots(now).filter(|(it, _)| !it.role.is_empty());
                win_remark(players.map(|(it, is_silent)| (&*it.robot, (!is_silent).then_some(it))))
            }
        }
    }

    pub fn json(&self, now: Duration) -> Value {
        let managed = self.managed(now);
        let frame = self.current_frame();
        // A verdict with no number can only be matched to a game that has ended.
        let verdict = self.verdict.as_ref().filter(|verdict| match verdict.episode {
            UNNUMBERED => frame.is_some_and(Frame::is_last),
            episode => self.current.is(episode),
        });
        let remark = &self.win_remark(now, outcome(managed, verdict));
        let heading = self.current.episode().map(|_| Heading::new(managed, verdict, frame, remark));
        let planned = frame;
        // A robot is stopped as it enters a deadly tile, and is drawn on that tile.
        let frame = frame.map(|frame| match frame.ending() {
            Some(State::Died) => frame.clone(),
            _ => self.live_status.measured(now, frame),
        });
        let size = [Size::STANDARD.width, Size::STANDARD.height];
        let mut step = frame.as_ref().map_or(json!({"size": size, "route": []}), drawing::step);
        if let Some(Heading { headline, reason, ending }) = &heading {
            (step["headline"], step["reason"]) = (json!(headline), json!(reason));
            // A client takes an ending to mean that the game's board is there to be drawn.
            step["ending"] = json!(ending.filter(|_| frame.is_some()));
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

        let red = self.colours.iter().find(|(_, colour)| **colour == Colour::Red);
        let names = &RobotNames::new(managed, red.map(|(name, _)| name.as_str()));
        let (game, outcome) = (self.current_kind(), outcome(managed, verdict));
        let story = Story::new(&Sources {
            game,
            floor: managed,
            frame: planned,
            heading: heading.as_ref(),
            verdict: outcome.map(|(_, reason)| reason),
            win_remark: remark,
            names,
        });
        let scene = Scene {
            game,
            coming: self.current_next_board().filter(|_| frame.is_none()),
            frame: frame.as_ref(),
            floor: self.floor(now),
            reports: self.live_status.poses(now).collect(),
            colours: &self.colours,
            names,
        };
        let verdict = outcome.map(|(state, reason)| {
            let words = outcome_in_words(state, reason);
            json!({"state": state, "words": words, "reason": printable(reason)})
        });
        let world = self.current_reveal().and_then(Option::as_ref);
        let world = world.filter(|world| frame.as_ref().is_some_and(|it| it.size == world.size()));
        let is_missing =
            |name: &&String| self.live_status.robots(now).all(|(state, _)| state.robot != **name);
        let missing = (self.colours.keys().filter(is_missing)).map(
            |name| json!({"name": name, "level": "bad", "words": "missing: no driver reports"}),
        );
        let robots = self.live_status.robots(now);
        let robots = robots
            .map(|(state, is_silent)| health(state, is_silent, self.healths.get(&state.robot)));
        json!({
            "episode": frame.as_ref().map(|frame| frame.episode),
            "title": frame.as_ref().map(|frame| &frame.title),
            "step": step,
            "story": story,
            "scene": scene.json(),
            "jumps": frame.as_ref().map(drawing::jumps),
            "hasAgent": self.status(now).is_some(),
            "activity": self.live_status.activity(),
            "notice": self.live_status.notice().map(|notice| names.in_text(&notice)),
            "verdict": verdict,
            "robots": robots.chain(missing).collect::<Value>(),
            "checks": self.healths.values().map(|it| printable_lines(it.report())).collect::<Value>(),
            "floor": self.floor(now),
            "question": managed.and_then(|floor| question(floor.question)),
            "isManaged": managed.is_some(),
            "isRevealed": self.current_reveal().is_some(),
            "world": world.map(drawing::world),
        })
    }
}

fn question(SensorQuestion { number, is_shot, x, y }: SensorQuestion) -> Option<Value> {
    (number != 0).then(|| json!({"number": number, "tile": (!is_shot).then_some([x, y])}))
}

fn printable_lines(lines: Vec<String>) -> String {
    lines.iter().map(|line| printable(line)).collect::<Vec<_>>().join("\n")
}

/// The worst that can be said of a robot.
fn health(state: &RobotState, is_silent: bool, health: Option<&RobotHealth>) -> Value {
    let finding = |level| health?.at_level(level).next().map(|finding| &*finding.text);
    let (level, words) = match state {
        _ if is_silent => ("bad", "silent: its driver is not heard"),
        RobotState { stopped: true, .. } => ("bad", "stopped"),
        RobotState { has_odometry: false, .. } => ("bad", "no odometry"),
        RobotState { failure, .. } if !["", GAME_ENDED].contains(&failure.as_str()) => {
            ("bad", &**failure)
        }
        RobotState { hold, .. } if !hold.is_empty() => ("waiting", &**hold),
        _ if let Some(text) = finding(Level::Error) => ("bad", text),
        _ if let Some(text) = finding(Level::Warning) => ("waiting", text),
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
