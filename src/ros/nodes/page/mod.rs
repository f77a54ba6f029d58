//! `page_node`: serves the live page. It is a client of the graph like any other, so no game and no
//! robot depends on it.

mod access;
mod camera;
mod connections;
mod links;
mod request;
mod sensing;
mod server;
mod services;
mod stop;

use std::io::{self, Write};
use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Context;
use r2r::womper::srv::FloorRequest;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tokio::sync::oneshot;

use self::access::Access;
use self::camera::Camera;
use self::request::{Outcome, Request, SenseGame};
use self::sensing::Sensing;
use self::server::Server;
use self::services::{Call, Services};
use self::stop::EmergencyStop;
use crate::games::wumpus::read_worlds;
use crate::protocol::reasons::UNDER_WAY;
use crate::protocol::{AgentSettings, Message, State, Topic, printable};
use crate::robot::fleet::Fleet;
use crate::ros::observers::Observer;
use crate::ros::runtime::{Next, Node, RosNode};
use crate::ros::topics::Topics;
use crate::view::live_page::LiveView;

/// A request cannot wake the node, so this is the longest that a stop waits to be published.
const REQUEST_POLL: Duration = Duration::from_millis(10);
const STATE_PERIOD: Duration = Duration::from_millis(50);
const MAX_CALLS: usize = 64;

#[derive(Serialize, Deserialize)]
pub(super) struct Parameters {
    /// 0.0.0.0 lets in phones on the same network.
    address: String,
    /// 0 for any that is free.
    port: u16,
    /// A name by which this computer is reached, for the link.
    host_name: String,
    /// A fleet file, if the referee has one.
    fleet: PathBuf,
}

impl Default for Parameters {
    fn default() -> Self {
        Self {
            address: "127.0.0.1".into(),
            port: 8080,
            host_name: String::new(),
            fleet: PathBuf::new(),
        }
    }
}

/// How a request is dealt with.
enum Handling {
    Done(Outcome),
    Call(Call, AfterCall),
}

/// What to do with a service's response.
enum AfterCall {
    Reply,
    /// The response is the world of this episode.
    Reveal(u32),
    /// The response is the episode of this game.
    Sense(Box<Sensing>),
}

pub(super) struct PageNode {
    server: Server,
    topics: Topics,
    observer: Observer,
    services: Services,
    waiting: Vec<(Call, AfterCall, oneshot::Sender<Outcome>)>,
    stop: EmergencyStop,
    camera: Camera,
    view: LiveView,
    sensing: Option<Sensing>,
    has_fleet: bool,
    further_settings: Option<AgentSettings>,
    /// A simulation's clock may run at any pace, and a person's page goes by the wall clock.
    started: Instant,
    state_due: Duration,
}

impl RosNode for PageNode {
    const NAME: &str = "page_node";
    const ABOUT: &str =
        "Serves a web page that shows the game, and stops, pauses and starts games.";
    type Parameters = Parameters;

    fn start(node: &mut Node, parameters: Parameters) -> anyhow::Result<Self> {
        let Parameters { address, port, host_name, fleet } = parameters;
        let fleet = (!fleet.as_os_str().is_empty()).then(|| Fleet::read(&fleet)).transpose()?;
        let robots = fleet.iter().flat_map(|fleet| &fleet.robots);
        let address: IpAddr = (address.parse())
            .with_context(|| format!("bad parameter address: {address} is not such as 0.0.0.0"))?;
        anyhow::ensure!(
            host_name.chars().all(|c| c.is_ascii_alphanumeric() || "-._".contains(c)),
            "bad parameter host_name: {host_name} is not a bare name, such as lab.local"
        );
        let server =
            Server::start(SocketAddr::new(address, port), Access::new(address, &host_name))?;
        let hear = [
            Topic::Board,
            Topic::Percept,
            Topic::Plan,
            Topic::Belief,
            Topic::Command,
            Topic::Result,
            Topic::Status,
            Topic::AgentSettings,
            Topic::Activity,
            Topic::RobotState,
            Topic::Verdict,
            Topic::Control,
            Topic::GameSetup,
            Topic::FloorState,
        ];
        let say = [Topic::GameSetup, Topic::Board, Topic::Percept, Topic::Result];
        let page = Self {
            topics: Topics::new(node, &hear, &say)?,
            observer: Observer::new(node)?,
            services: Services::new(node)?,
            waiting: Vec::new(),
            stop: EmergencyStop::new(node)?,
            camera: Camera::default(),
            view: LiveView::new(robots.map(|robot| (robot.name.clone(), robot.colour)).collect()),
            has_fleet: fleet.is_some(),
            sensing: None,
            further_settings: None,
            started: Instant::now(),
            state_due: Duration::ZERO,
            server,
        };
        // Not through the log, which goes out on /rosout for anyone to read or record.
        io::stdout()
            .write_all(links::text(page.server.address, page.server.access())?.as_bytes())?;
        Ok(page)
    }

    fn step(&mut self, node: &mut Node) -> anyhow::Result<Next> {
        let now = self.started.elapsed();
        self.stop.listen(node);
        while let Some((request, reply)) = self.server.take_request() {
            match self.handle(node, request) {
                Handling::Done(outcome) => answer(reply, outcome),
                Handling::Call(..) if self.waiting.len() == MAX_CALLS => {
                    answer(reply, Err("too many requests are waiting".into()));
                }
                Handling::Call(call, after_call) => self.waiting.push((call, after_call, reply)),
            }
        }
        self.finish_calls();
        while let Some(message) = self.topics.take() {
            self.hear(node, now, message)?;
        }
        for message in self.sensing.iter_mut().flat_map(|game| game.step(now)) {
            self.topics.publish(node, message);
        }
        self.view.catch_up(now);
        self.camera.update(node, &self.server, self.view.may_show_camera())?;
        if now >= self.state_due {
            self.state_due = now + STATE_PERIOD;
            self.leave_state(now);
        }
        Ok(Next::Wait(REQUEST_POLL))
    }
}

impl PageNode {
    fn hear(&mut self, node: &mut Node, now: Duration, message: Message) -> anyhow::Result<()> {
        match &message {
            Message::Status(_) => self.observer.heard_the_agent(node)?,
            // The robots could not be set up.
            Message::Verdict(verdict) if verdict.state.is_final() => {
                self.sensing
                    .take_if(|game| game.episode() == verdict.episode && game.needs_set_up());
            }
            // Somebody else deals now.
            Message::Board(board) => {
                _ = self.sensing.take_if(|game| game.episode() != board.episode)
            }
            _ => {}
        }
        if let Message::AgentSettings(settings) = message {
            self.further_settings = Some(settings);
        }
        self.sensing.iter_mut().for_each(|game| game.hear(now, &message));
        self.view.hear(now, message);
        Ok(())
    }

    fn handle(&mut self, node: &mut Node, request: Request) -> Handling {
        let trigger = |name| Handling::Call(self.services.trigger(name), AfterCall::Reply);
        let outcome = match request {
            Request::Pause => return self.forward("pause".into(), String::new(), 0),
            Request::Resume => return self.forward("resume".into(), String::new(), 0),
            Request::Step => return self.forward("step".into(), String::new(), 0),
            Request::Abort => return self.forward("abort".into(), String::new(), 0),
            Request::Floor { request, robot, revision } => {
                return self.forward(request, robot, revision);
            }
            Request::RollCall => return trigger("roll_call"),
            Request::AnchorAll => return trigger("anchor_all"),
            Request::NewGame(_) if self.is_sensing() => Err(UNDER_WAY.into()),
            Request::NewGame(chosen) => match self.services.new_game(chosen) {
                Ok(call) => return Handling::Call(call, AfterCall::Reply),
                Err(refusal) => Err(refusal),
            },
            Request::ShowWorld => match self.view.wumpus_episode() {
                // Nobody knows this world, but the camera may see its cards.
                Some(episode)
                    if self.sensing.as_ref().is_some_and(|game| game.episode() == episode) =>
                {
                    self.view.reveal(episode, None);
                    Ok(String::new())
                }
                Some(episode) => {
                    return Handling::Call(
                        self.services.trigger("show_world"),
                        AfterCall::Reveal(episode),
                    );
                }
                None => Err("there is no Wumpus game".into()),
            },
            Request::HideWorld => {
                self.view.conceal();
                Ok(String::new())
            }
            Request::Stop => self.stop.stop(node),
            Request::Release { stop } => self.stop.release(node, stop),
            Request::ClearStop { source, number } => self.stop.clear(node, &source, number),
            Request::SenseGame(chosen) => match self.start_sensing(node, chosen) {
                Ok(handling) => return handling,
                Err(refusal) => Err(refusal),
            },
            Request::Answer { question, text } => match &mut self.sensing {
                Some(game) => game.answer(question, &text),
                None => Err("nothing was asked".into()),
            },
        };
        Handling::Done(outcome)
    }

    /// Asks the game manager, or the agent about a game that no manager runs.
    fn forward(&mut self, request: String, robot: String, revision: u64) -> Handling {
        // A late request goes to the manager in any case, which refuses it.
        let is_for_manager = self.view.floor(self.started.elapsed()).is_some_and(|floor| {
            floor.allowed.contains(&request) || ![0, floor.revision].contains(&revision)
        });
        if !is_for_manager && Services::agent_offers(&request) {
            if request == "abort" {
                self.sensing = None;
            }
            return Handling::Call(self.services.trigger(&request), AfterCall::Reply);
        }
        match self.services.floor_request(FloorRequest::Request { request, robot, revision }) {
            Ok(call) => Handling::Call(call, AfterCall::Reply),
            Err(refusal) => Handling::Done(Err(refusal)),
        }
    }

    fn is_sensing(&self) -> bool {
        self.sensing.as_ref().is_some_and(|game| !game.is_over())
    }

    fn start_sensing(&mut self, node: &Node, chosen: SenseGame) -> Result<Handling, String> {
        let agent = self.view.status(self.started.elapsed()).ok_or("no agent is heard")?;
        if agent.state == State::Playing || self.is_sensing() {
            return Err(UNDER_WAY.into());
        }
        let kind = chosen.game.clone();
        let game = Sensing::start(node, chosen, agent, self.has_fleet, self.further_settings)
            .map_err(|e| format!("{e:#}"))?;
        if game.needs_set_up() {
            let call = self.services.set_up_for_a_person(kind, game.setup.policy.clone());
            return Ok(Handling::Call(call, AfterCall::Sense(game.into())));
        }
        self.sensing = Some(game);
        Ok(Handling::Done(Ok(String::new())))
    }

    fn finish_calls(&mut self) {
        for (mut call, after_call, reply) in std::mem::take(&mut self.waiting) {
            let Some(outcome) = call.outcome() else {
                self.waiting.push((call, after_call, reply));
                continue;
            };
            let outcome = match after_call {
                AfterCall::Reply => outcome,
                AfterCall::Reveal(episode) => {
                    // With no referee's world, there is still the camera's picture to show.
                    let worlds =
                        outcome.as_ref().ok().and_then(|rows| read_worlds(rows, None).ok());
                    self.view.reveal(episode, worlds.and_then(|mut worlds| worlds.items.pop()));
                    outcome.map(|_| String::new())
                }
                AfterCall::Sense(mut game) => outcome.map(|episode| {
                    game.setup.episode = episode.parse().unwrap_or_default();
                    self.sensing = Some(*game);
                    String::new()
                }),
            };
            answer(reply, outcome);
        }
    }

    fn leave_state(&self, now: Duration) {
        let mut state = self.view.json(now);
        self.stop.add_to_state(&mut state);
        state["question"] = json!(self.sensing.as_ref().and_then(Sensing::question));
        let state = state.to_string().into();
        self.server.snapshot().state = Some((state, Instant::now()));
    }
}

fn answer(reply: oneshot::Sender<Outcome>, outcome: Outcome) {
    let shown = |text: String| text.lines().map(printable).collect::<Vec<_>>().join("\n");
    // A browser that has gone needs no answer.
    let _ = reply.send(outcome.map(shown).map_err(shown));
}
