//! `page_node`: serves the live page. It is a client of the graph like any other, so no game and no
//! robot depends on it.

mod access;
mod camera;
mod connections;
mod links;
mod own_manager;
mod request;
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
use tokio::sync::oneshot;
use womper_core::games::wumpus::{Policy, read_worlds};
use womper_core::protocol::reasons::UNDER_WAY;
use womper_core::protocol::{AgentSettings, Message, State, Topic, printable};
use womper_floor::operator::NO_OUTSIDE_AGENT;
use womper_floor::view::live_page::LiveView;
use womper_robot::fleet::Fleet;

use self::access::Access;
use self::camera::Camera;
use self::own_manager::OwnManager;
use self::request::{Outcome, Request, SenseGame, named};
use self::server::Server;
use self::services::Services;
use self::stop::EmergencyStop;
use crate::observers::Observer;
use crate::runtime::{Next, Node, RosNode};
use crate::service_call::Call;
use crate::topics::Topics;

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
    Call(Call),
}

pub(super) struct PageNode {
    server: Server,
    topics: Topics,
    observer: Observer,
    services: Services,
    waiting: Vec<(Call, oneshot::Sender<Outcome>)>,
    /// The call for the hidden world of this episode.
    world_call: Option<(Call, u32)>,
    steps_call: Option<Call<Vec<Message>>>,
    stop: EmergencyStop,
    camera: Camera,
    view: LiveView,
    own_manager: Option<OwnManager>,
    has_fleet: bool,
    agent_settings: Option<AgentSettings>,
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
            Topic::RobotHealth,
            Topic::Verdict,
            Topic::Control,
            Topic::GameSetup,
            Topic::FloorState,
            Topic::NextBoard,
        ];
        let say = [Topic::GameSetup, Topic::Board, Topic::Percept, Topic::Result, Topic::Control];
        let page = Self {
            topics: Topics::new(node, &hear, &say)?,
            observer: Observer::new(node)?,
            services: Services::new(node)?,
            waiting: Vec::new(),
            stop: EmergencyStop::new(node)?,
            camera: Camera::default(),
            view: LiveView::new(robots.map(|robot| (robot.name.clone(), robot.colour)).collect()),
            has_fleet: fleet.is_some(),
            own_manager: None,
            world_call: None,
            steps_call: None,
            agent_settings: None,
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
                Handling::Call(_) if self.waiting.len() == MAX_CALLS => {
                    answer(reply, Err("too many requests are waiting".into()));
                }
                Handling::Call(call) => self.waiting.push((call, reply)),
            }
        }
        self.finish_calls(now);
        while let Some(message) = self.topics.take() {
            self.hear(node, now, message)?;
        }
        for message in self.own_manager.as_mut().map(|it| it.step(node, now)).unwrap_or_default() {
            match message {
                Message::FloorState(_) | Message::NextBoard(_) => self.view.hear(now, message),
                message => self.topics.publish(node, message),
            }
        }
        self.view.catch_up(now);
        if let Some(episode) = self.view.take_wanted_world() {
            self.world_call = Some((self.services.trigger("show_world"), episode));
        }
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
        if self.own_manager.as_ref().is_some_and(|own| own.is_replaced_by(&message)) {
            self.own_manager = None;
            self.view.forget_floor();
        }
        match &message {
            Message::Status(_) => self.observer.heard_the_agent(node)?,
            Message::AgentSettings(settings) => self.agent_settings = Some(*settings),
            Message::FloorState(_) if self.own_manager.is_some() => return Ok(()),
            // This node may have started in the middle of a game.
            Message::FloorState(_) if self.view.floor(now).is_none() => {
                self.steps_call = Some(self.services.played_steps());
            }
            _ => {}
        }
        self.own_manager.iter_mut().for_each(|own| own.hear(now, message.clone()));
        self.view.hear(now, message);
        Ok(())
    }

    fn handle(&mut self, node: &mut Node, request: Request) -> Handling {
        let call = match request {
            Request::Stop => return Handling::Done(self.stop.stop(node)),
            Request::Release { stop } => return Handling::Done(self.stop.release(node, stop)),
            Request::ClearStop { source, number } => {
                return Handling::Done(self.stop.clear(node, &source, number));
            }
            Request::RollCall => return Handling::Call(self.services.trigger("roll_call")),
            Request::Floor { request, robot, revision } => {
                Ok(FloorRequest::Request { robot: printable(&robot), revision, ..named(&request) })
            }
            Request::NewGame(chosen) => chosen.into_call(),
            Request::SenseGame(chosen) => self.check_sense_game(node, chosen),
            Request::Answer { question, text } => {
                let answer = printable(text.trim());
                Ok(FloorRequest::Request { question, answer, ..named("answer") })
            }
        };
        call.map_or_else(|refusal| Handling::Done(Err(refusal)), |call| self.forward(node, call))
    }

    /// Asks the game manager. A game that no manager runs is the agent's to pause or abort.
    fn forward(&mut self, node: &Node, mut call: FloorRequest::Request) -> Handling {
        let (now, name) = (self.started.elapsed(), call.request.as_str());
        if let Some(own) = &mut self.own_manager {
            if name != "new_game" || !own.is_free() {
                return Handling::Done(own.ask(node, now, &call));
            }
            call.revision = 0;
        }
        // A late request goes to the manager in any case, which refuses it.
        let is_for_manager = self.view.floor(now).is_some_and(|floor| {
            floor.allowed.contains(&call.request) || ![0, floor.revision].contains(&call.revision)
        });
        match name {
            _ if !is_for_manager && Services::agent_offers(name) => {
                Handling::Call(self.services.trigger(name))
            }
            "show_world" | "hide_world" if self.view.managed(now).is_none() => {
                Handling::Done(self.view.show_unmanaged_world(name == "show_world"))
            }
            "answer" if self.view.floor(now).is_none() => {
                Handling::Done(Err("nothing is asked now".into()))
            }
            _ => Handling::Call(self.services.floor_request(call)),
        }
    }

    /// Refuses before any robot sets off, if the agent cannot play the game.
    fn check_sense_game(
        &mut self,
        node: &Node,
        chosen: SenseGame,
    ) -> Result<FloorRequest::Request, String> {
        let now = self.started.elapsed();
        let agent = self.view.status(now).ok_or("no agent is heard")?;
        if agent.state == State::Playing {
            return Err(UNDER_WAY.into());
        }
        agent.policy.parse::<Policy>().map_err(|_| NO_OUTSIDE_AGENT)?;
        // Only a referee can drive a fleet to its start.
        if self.view.floor(now).is_none() && (chosen.by_hand || !self.has_fleet) {
            let own =
                self.own_manager.get_or_insert_with(|| OwnManager::new(node.has_no_real_robot));
            self.agent_settings
                .into_iter()
                .for_each(|it| own.hear(now, Message::AgentSettings(it)));
        }
        Ok(chosen.into_call())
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

    fn leave_state(&self, now: Duration) {
        let mut state = self.view.json(now);
        self.stop.add_to_state(&mut state);
        let state = state.to_string().into();
        self.server.snapshot().state = Some((state, Instant::now()));
    }
}

fn answer(reply: oneshot::Sender<Outcome>, outcome: Outcome) {
    let shown = |text: String| text.lines().map(printable).collect::<Vec<_>>().join("\n");
    // A browser that has gone needs no answer.
    let _ = reply.send(outcome.map(shown).map_err(shown));
}
