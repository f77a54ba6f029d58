//! The live page: its one file of HTML, and the JSON that it draws. `page_node` serves both.

mod current_game;
mod heading;
mod robots;
mod scene;
mod story;

use std::collections::BTreeMap;
use std::time::Duration;

use itertools::Itertools;
use serde_json::{Value, json};
use womper_core::floor_follower::FloorFollower;
use womper_core::games::hotspot::Colour;
use womper_core::games::wumpus::World;
use womper_core::protocol::reasons::{win_remark, win_remark_in};
use womper_core::protocol::{
    ActivityState, Board, FloorState, Message, Phase, RobotHealth, SharedControl, State, Status,
    UNNUMBERED, Verdict, is_simulated, printable,
};

use self::current_game::CurrentGame;
use self::heading::{Heading, outcome_in_words};
use self::robots::{Motion, Robots};
use self::scene::Scene;
use self::story::{Halt, Story};
use super::frame::Frame;
use super::html::{Page, drawing};
use super::live_status::{LiveStatus, MAX_ROBOTS};
use super::spectator::LiveSpectator;

/// The agent and the game manager each repeat their state at least once a second.
const SILENT_AFTER: Duration = Duration::from_secs(4);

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
#[derive(Default)]
pub struct LiveView {
    spectator: LiveSpectator,
    live_status: LiveStatus,
    /// Of a fleet's robots, by name.
    colours: BTreeMap<String, Colour>,
    /// By the robot's name.
    healths: BTreeMap<String, RobotHealth>,
    /// The latest frame, which may be of an earlier game.
    frame: Option<Frame>,
    /// The latest board that the manager was about to deal.
    next_board: Option<Board>,
    /// The agent's latest status, and when it came.
    status: Option<(Status, Duration)>,
    floor: FloorFollower,
    control: SharedControl,
    /// For a game that somebody's own referee runs.
    verdict: Option<Verdict>,
    /// How many messages had been logged when the manager's game began. A game that was opened
    /// later is somebody else's, and is shown in its place.
    managed_game_since: u64,
    /// The episode whose secrets a person has asked to see, and its world if there is one.
    revealed: Option<(u32, Option<World>)>,
    now: Duration,
}

impl LiveView {
    pub fn new(colours: BTreeMap<String, Colour>) -> Self {
        Self { colours, ..Self::default() }
    }

    pub fn hear(&mut self, now: Duration, message: Message) {
        self.live_status.handle_message(now, &message);
        match &message {
            Message::NextBoard(board) => self.next_board = Some(board.clone()),
            Message::FloorState(floor) => self.hear_floor(now, floor),
            Message::Control(control) => self.control.merge(control),
            Message::Verdict(verdict) => self.verdict = Some(verdict.clone()),
            Message::Status(status) => {
                // The agent plays on after the manager's game, so whatever was logged is newer.
                let is_past =
                    |it: &FloorState| it.phase == Phase::Over && it.episode != status.episode;
                if status.state == State::Playing && self.floor.latest().is_some_and(is_past) {
                    self.managed_game_since = 0;
                }
                self.status = Some((status.clone(), now));
            }
            Message::RobotHealth(health) => {
                self.healths.insert(health.robot.clone(), health.clone());
                if self.healths.len() > MAX_ROBOTS {
                    self.healths.retain(|name, _| self.live_status.reports.contains_key(name));
                }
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

    fn hear_floor(&mut self, now: Duration, floor: &FloorState) {
        let is_new_game = self.floor.latest().is_none_or(|known| known.episode != floor.episode);
        if !self.floor.hear(now, floor) {
            return;
        }
        if is_new_game {
            self.managed_game_since = self.spectator.arrival.sequence;
        }
        self.revealed.take_if(|(episode, _)| *episode == floor.episode && !floor.world_shown);
    }

    /// Takes in the steps that are complete or overdue. Everything below is as of this time.
    pub fn advance(&mut self, now: Duration) {
        self.now = now;
        self.live_status.note_silence(now);
        while let Some(frame) = self.spectator.next(now) {
            self.frame = Some(frame);
        }
    }

    /// The status of an agent that is heard now.
    pub fn status(&self) -> Option<&Status> {
        let (status, heard_at) = self.status.as_ref()?;
        (self.now <= *heard_at + SILENT_AFTER).then_some(status)
    }

    /// The state of a game manager that is heard now.
    pub fn floor(&self) -> Option<&FloorState> {
        self.floor.fresh(self.now, SILENT_AFTER)
    }

    /// The game that began last, unless the manager is driving robots for one of its own.
    fn current_game(&self) -> CurrentGame<'_> {
        let games = || self.spectator.log.games().iter().filter(|game| game.has_started());
        let latest = games().next_back();
        // An ending stands even when its manager has gone.
        let ended = self.floor.latest().filter(|floor| floor.phase == Phase::Over);
        let floor = self.floor().or(ended).filter(|floor| {
            let is_replaced = latest.is_some_and(|game| {
                game.number != floor.episode && game.opened.sequence > self.managed_game_since
            });
            let is_driving = matches!(floor.phase, Phase::Placing | Phase::Playing);
            floor.episode != UNNUMBERED && (is_driving || !is_replaced)
        });
        let episode = floor.map(|floor| floor.episode).or(latest.map(|game| game.number));
        CurrentGame {
            episode,
            floor,
            verdict: self
                .verdict
                .as_ref()
                .filter(|it| floor.is_none() && Some(it.episode) == episode),
            next_board: self.next_board.as_ref().filter(|board| Some(board.episode) == episode),
            logged: games().rfind(|game| Some(game.number) == episode),
            frame: self.frame.as_ref().filter(|frame| Some(frame.episode) == episode),
        }
    }

    pub fn is_game_managed(&self) -> bool {
        self.floor().is_some() && self.current_game().floor.is_some()
    }

    fn current_reveal(&self) -> Option<&Option<World>> {
        let (episode, world) = self.revealed.as_ref()?;
        (self.current_game().episode == Some(*episode)).then_some(world)
    }

    /// The episode whose hidden world the manager has begun to show. Given once: fetch that world,
    /// and pass it to [`Self::set_shown_world`].
    pub fn take_wanted_world(&mut self) -> Option<u32> {
        let floor = self.current_game().floor.filter(|floor| floor.world_shown)?;
        let episode = self.current_reveal().is_none().then_some(floor.episode)?;
        self.revealed = Some((episode, None));
        Some(episode)
    }

    pub fn set_shown_world(&mut self, episode: u32, world: Option<World>) {
        if let Some((_, shown)) = self.revealed.as_mut().filter(|(shown, _)| *shown == episode) {
            *shown = world;
        }
    }

    /// Nobody knows the world of a game that no manager runs, but the camera may see its cards.
    pub fn show_unmanaged_world(&mut self, is_shown: bool) -> Result<String, String> {
        let game = self.current_game();
        let episode = game.episode.filter(|_| game.is_cave()).ok_or("there is no Wumpus game");
        self.revealed = if is_shown { Some((episode?, None)) } else { None };
        Ok(String::new())
    }

    /// The camera sees a Wumpus world's cards, and until a board is dealt any game may be Wumpus.
    pub fn may_show_camera(&self) -> bool {
        let is_setting_up = (self.floor.latest())
            .is_some_and(|floor| matches!(floor.phase, Phase::Checking | Phase::Placing));
        let game = self.current_game();
        let is_hot_spot = game.logged.is_some() && !game.is_cave();
        !is_setting_up && (game.episode.is_none() || is_hot_spot || self.current_reveal().is_some())
    }

    /// Why a win would be unconfirmed. If no manager has judged it, the drivers' reports tell.
    fn win_remark(&self, game: CurrentGame) -> String {
        match game.outcome() {
            Some((_, reason)) => win_remark_in(reason).into(),
            None if game.episode.is_some_and(is_simulated) => String::new(),
            None => {
                let players =
                    self.live_status.reports.values().filter(|it| !it.state.role.is_empty());
                win_remark(
                    players.map(|it| (&*it.state.robot, (!it.is_silent).then_some(&it.state))),
                )
            }
        }
    }

    fn is_paused(&self) -> bool {
        let is_agent_paused = self.live_status.activity.state == ActivityState::Paused;
        self.floor().map_or(is_agent_paused, |floor| floor.paused)
    }

    /// Whether a step has been granted in the pause, and is not finished.
    fn is_stepping(&self) -> bool {
        let is_granted = |it: &FloorState| self.control.allows(it.step_episode, it.last_step);
        self.control.is_paused() && self.floor().is_some_and(is_granted)
    }

    fn halt(&self, is_stop_held: bool) -> Option<Halt> {
        match self.live_status.activity.state {
            _ if is_stop_held => Some(Halt::Stop),
            _ if self.is_paused() && !self.is_stepping() => Some(Halt::Pause),
            ActivityState::Held | ActivityState::NoAnswer => Some(Halt::Stall),
            _ => None,
        }
    }

    /// The line that says what holds the game up.
    fn notice(&self, game: CurrentGame, robots: &Robots, is_stop_held: bool) -> Option<String> {
        // While a game is played, the manager's reason names a robot that a person must see to.
        let floor = self.floor().filter(|it| it.phase == Phase::Playing && !it.reason.is_empty());
        let problem = floor.map(|floor| printable(&floor.reason));
        let moving = robots.all.iter().filter(|robot| robot.motion() > Motion::Held);
        let moving = moving.map(|robot| printable(robot.name)).join(", ");
        match self.live_status.activity.state {
            _ if self.is_paused() => Some(match problem {
                _ if !moving.is_empty() => format!("Keep clear: {moving} may still be moving."),
                _ if self.is_stepping() => "Keep clear: one more step will follow.".into(),
                _ if robots.motion() > Motion::Held => {
                    "The last command is not finished yet.".into()
                }
                Some(problem) => format!("Paused: {problem}"),
                None => "Paused".into(),
            }),
            _ if self.status().is_none() => Some("No agent is heard.".into()),
            // A stop has a line of its own.
            _ if is_stop_held => problem,
            // The agent has yet to hear of the resume.
            ActivityState::Paused => problem,
            // The agent cannot tell a person who is thinking from a robot that does not answer.
            ActivityState::NoAnswer if game.question().is_some() => problem,
            _ => problem.or(self.live_status.notice().map(|notice| robots.with_names(&notice))),
        }
    }

    pub fn json(&self, is_stop_held: bool) -> Value {
        let game = self.current_game();
        let robots = &Robots::new(game, self.floor(), &self.live_status, &self.colours);
        let win_remark = &self.win_remark(game);
        let heading = Heading::new(game, robots.motion(), win_remark);
        let scene = Scene::new(game, robots, self.floor());
        let mut step = scene.step_json();
        step["headline"] = json!(heading.headline);
        step["reason"] = json!(heading.reason);
        // A client takes an ending to mean that the game's board is there to be drawn.
        step["ending"] = json!(game.frame.and(heading.ending));
        if game.question().is_some() {
            step["situation"] = Value::Null;
        }
        let world = self.current_reveal().and_then(Option::as_ref);
        let world = world.filter(|world| game.frame.is_some_and(|it| it.size == world.size()));
        let report =
            |health: &RobotHealth| health.report().iter().map(|it| printable(it)).join("\n");
        json!({
            "episode": game.frame.map(|frame| frame.episode),
            "title": game.frame.map(|frame| &frame.title),
            "step": step,
            "story": Story::new(game, robots, self.halt(is_stop_held), &heading, win_remark),
            "scene": scene.json(),
            "jumps": game.frame.map(drawing::jumps),
            "hasAgent": self.status().is_some(),
            "activity": self.live_status.activity.state,
            "notice": self.notice(game, robots, is_stop_held),
            "verdict": game.outcome().map(|(state, reason)| {
                json!({"state": state, "words": outcome_in_words(state, reason), "reason": printable(reason)})
            }),
            "robots": robots.all.iter().map(|it| it.health(self.healths.get(it.name))).collect::<Value>(),
            "checks": self.healths.values().map(report).collect::<Value>(),
            "floor": self.floor(),
            "question": game.question().map(|it| {
                json!({"number": it.number, "tile": (!it.is_shot).then_some([it.x, it.y])})
            }),
            "isManaged": self.is_game_managed(),
            "isPaused": self.is_paused(),
            "isRevealed": self.current_reveal().is_some(),
            "world": world.map(drawing::world),
        })
    }
}
