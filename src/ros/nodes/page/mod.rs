//! `page_node`: serves the live page. It is a client of the game manager, and starts one if need be.

mod access;
mod camera;
mod connections;
mod links;
mod request;
mod server;
mod services;
mod stop;

use std::io::{self, Write};
use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Context;
use r2r::womper::srv::FloorRequest;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;
use tokio::sync::oneshot;
use womper_core::games::wumpus::read_worlds;
use womper_core::protocol::reasons::UNDER_WAY;
use womper_core::protocol::{Message, Topic, printable};
use womper_floor::view::live_page::LiveView;

use self::access::Access;
use self::camera::Camera;
use self::request::{Outcome, Request, named};
use self::server::Server;
use self::services::Services;
use self::stop::EmergencyStop;
use crate::game_parameters::read_fleet;
use crate::observers::Observer;
use crate::own_referee::OwnReferee;
use crate::runtime::{Next, Node, RosNode};
use crate::service_call::Call;
use crate::topics::Topics;

/// A browser cannot wake the node, so while a page is open a STOP waits at most this long.
const BUSY_POLL: Duration = Duration::from_millis(10);
const IDLE_POLL: Duration = Duration::from_millis(200);
/// A page counts as open for this long after it last asked for the state.
const OPEN_FOR: Duration = Duration::from_secs(5);
/// However many pages ask, the state is worked out no more often than this.
const STATE_PERIOD: Duration = Duration::from_millis(50);
const REFEREE_START_TIMEOUT: Duration = Duration::from_secs(15);
const MAX_CALLS: usize = 64;

#[derive(SmartDefault, Serialize, Deserialize)]
pub(super) struct Parameters {
    /// 0.0.0.0 lets in phones on the same network.
    #[default("127.0.0.1")]
    address: String,
    /// 0 for any that is free.
    #[default(8080)]
    port: u16,
    /// A name by which this computer is reached, for the link.
    host_name: String,
    /// A fleet file, if the referee has one.
    fleet: PathBuf,
}

type Reply = oneshot::Sender<Outcome>;

/// A game that waits for the referee that the page has started for it.
struct DeferredGame {
    call: FloorRequest::Request,
    reply: Reply,
    asked_at: Instant,
}

pub(super) struct PageNode {
    server: Server,
    topics: Topics,
    observer: Observer,
    services: Services,
    waiting: Vec<(Call, Reply)>,
    /// The call for the hidden world of this episode.
    world_call: Option<(Call, u32)>,
    steps_call: Option<Call<Vec<Message>>>,
    stop: EmergencyStop,
    camera: Camera,
    view: LiveView,
    own_referee: OwnReferee,
    deferred_game: Option<DeferredGame>,
    has_fleet: bool,
    /// A simulation's clock may run at any pace, and a person's page goes by the wall clock.
    started: Instant,
    /// The latest JSON for the pages, and when it was made.
    state: Option<(Arc<str>, Instant)>,
}

impl RosNode for PageNode {
    const NAME: &str = "page_node";
    const ABOUT: &str =
        "Serves a web page that shows the game, and stops, pauses and starts games.";
    type Parameters = Parameters;

    fn start(node: &mut Node, parameters: Parameters) -> anyhow::Result<Self> {
        let Parameters { address, port, host_name, fleet } = parameters;
        let fleet = read_fleet(&fleet)?;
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
            Topic::Activity,
            Topic::RobotState,
            Topic::RobotHealth,
            Topic::FloorState,
            Topic::NextBoard,
            Topic::Control,
            Topic::Verdict,
        ];
        let page = Self {
            topics: Topics::new(node, &hear, &[])?,
            observer: Observer::new(node)?,
            services: Services::new(node)?,
            waiting: Vec::new(),
            stop: EmergencyStop::new(node)?,
            camera: Camera::default(),
            view: LiveView::new(robots.map(|robot| (robot.name.clone(), robot.colour)).collect()),
            has_fleet: fleet.is_some(),
            own_referee: OwnReferee::new(node)?,
            deferred_game: None,
            world_call: None,
            steps_call: None,
            started: Instant::now(),
            state: None,
            server,
        };
        // Not through the log, which goes out on /rosout for anyone to read or record.
        io::stdout()
            .write_all(links::text(page.server.address, &page.server.shared.access)?.as_bytes())?;
        Ok(page)
    }

    fn step(&mut self, node: &mut Node) -> anyhow::Result<Next> {
        let now = self.started.elapsed();
        self.stop.stops.update(node);
        while let Some(message) = self.topics.take() {
            match &message {
                Message::Status(_) => self.observer.heard_the_agent(node)?,
                // This node may have started in the middle of a game.
                Message::FloorState(_) if self.view.floor().is_none() => {
                    self.steps_call = Some(self.services.played_steps());
                }
                _ => {}
            }
            self.view.hear(now, message);
        }
        self.view.advance(now);
        while let Ok((request, reply)) = self.server.requests.try_recv() {
            self.handle(node, request, reply);
        }
        self.start_deferred_game(node);
        if let Some(episode) = self.view.take_wanted_world() {
            self.world_call = Some((self.services.trigger("show_world"), episode));
        }
        self.finish_calls(now);
        self.camera.update(node, &self.server.shared, self.view.may_show_camera())?;
        while let Ok(reply) = self.server.state_requests.try_recv() {
            // A browser that has gone needs no answer.
            let _ = reply.send(self.state());
        }
        let is_open = self.state.as_ref().is_some_and(|(_, made_at)| made_at.elapsed() < OPEN_FOR);
        Ok(Next::Wait(if is_open { BUSY_POLL } else { IDLE_POLL }))
    }
}

impl PageNode {
    fn handle(&mut self, node: &mut Node, request: Request, reply: Reply) {
        match request {
            Request::Stop => answer(reply, self.stop.stop(node)),
            Request::Release { stop } => answer(reply, self.stop.release(node, stop)),
            Request::ClearStop { source, number } => {
                answer(reply, self.stop.clear(node, &source, number));
            }
            Request::RollCall => self.wait_for(self.services.trigger("roll_call"), reply),
            Request::Floor { request, robot, revision } => {
                let call =
                    FloorRequest::Request { robot: printable(&robot), revision, ..named(&request) };
                self.forward(call, reply);
            }
            Request::NewGame(chosen) => match chosen.into_call("new_game") {
                Ok(call) => self.forward(call, reply),
                Err(refusal) => answer(reply, Err(refusal)),
            },
            Request::SenseGame(chosen) => {
                match self.check_agent().and(chosen.into_call("sense_game")) {
                    // Only the fleet's own referee can drive it to its start.
                    Ok(call)
                        if self.view.floor().is_none()
                            && (call.game.by_hand || !self.has_fleet) =>
                    {
                        self.deferred_game =
                            Some(DeferredGame { call, reply, asked_at: Instant::now() });
                    }
                    Ok(call) => self.forward(call, reply),
                    Err(refusal) => answer(reply, Err(refusal)),
                }
            }
            Request::Answer { question, text } => {
                let answer = printable(text.trim());
                self.forward(FloorRequest::Request { question, answer, ..named("answer") }, reply);
            }
        }
    }

    /// Asks the game manager. A game that no manager runs is the agent's to pause or abort.
    fn forward(&mut self, call: FloorRequest::Request, reply: Reply) {
        // A late request goes to the manager in any case, which refuses it.
        let is_for_manager = self.view.floor().is_some_and(|floor| {
            floor.allowed.contains(&call.request) || ![0, floor.revision].contains(&call.revision)
        });
        match call.request.as_str() {
            name if !is_for_manager && Services::agent_offers(name) => {
                self.wait_for(self.services.trigger(name), reply);
            }
            name @ ("show_world" | "hide_world") if !self.view.is_game_managed() => {
                answer(reply, self.view.show_unmanaged_world(name == "show_world"));
            }
            _ => self.wait_for(self.services.floor_request(call), reply),
        }
    }

    fn wait_for(&mut self, call: Call, reply: Reply) {
        if self.waiting.len() < MAX_CALLS {
            self.waiting.push((call, reply));
        } else {
            answer(reply, Err("too many requests are waiting".into()));
        }
    }

    /// Refuses before any robot sets off, if no agent is free to play.
    fn check_agent(&self) -> Result<(), String> {
        self.view.status().ok_or("no agent is heard")?;
        if self.deferred_game.is_some() { Err(UNDER_WAY.into()) } else { Ok(()) }
    }

    fn start_deferred_game(&mut self, node: &mut Node) {
        let Some(game) = self.deferred_game.take() else { return };
        if self.view.floor().is_some() {
            self.forward(game.call, game.reply);
        } else if let Err(error) = self.own_referee.ensure_running(node) {
            answer(game.reply, Err(format!("{error:#}")));
        } else if game.asked_at.elapsed() > REFEREE_START_TIMEOUT {
            answer(game.reply, Err("the referee that the page has started is not heard".into()));
        } else {
            self.deferred_game = Some(game);
        }
    }

    fn finish_calls(&mut self, now: Duration) {
        for (mut call, reply) in std::mem::take(&mut self.waiting) {
            match call.outcome() {
                Some(outcome) => answer(reply, outcome),
                None => self.waiting.push((call, reply)),
            }
        }
        if let Some((call, episode)) = &mut self.world_call
            && let Some(outcome) = call.outcome()
        {
            // With a person as the sensor there is no world, and only the camera's picture to show.
            let worlds = outcome.ok().and_then(|rows| read_worlds(&rows, None).ok());
            self.view.set_shown_world(*episode, worlds.and_then(|mut worlds| worlds.items.pop()));
            self.world_call = None;
        }
        if let Some(outcome) = self.steps_call.as_mut().and_then(Call::outcome) {
            outcome.into_iter().flatten().for_each(|message| self.view.hear(now, message));
            self.steps_call = None;
        }
    }

    fn state(&mut self) -> Arc<str> {
        self.state.take_if(|(_, made_at)| made_at.elapsed() >= STATE_PERIOD);
        let (json, _) = self.state.get_or_insert_with(|| {
            let mut state = self.view.json(self.stop.is_held());
            self.stop.add_to_state(&mut state);
            (state.to_string().into(), Instant::now())
        });
        json.clone()
    }
}

fn answer(reply: Reply, outcome: Outcome) {
    let shown = |text: String| text.lines().map(printable).collect::<Vec<_>>().join("\n");
    // A browser that has gone needs no answer.
    let _ = reply.send(outcome.map(shown).map_err(shown));
}
