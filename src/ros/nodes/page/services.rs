//! Calls the graph's services for the page, without ever waiting for one.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::{Duration, Instant};

use futures::FutureExt;
use futures::future::LocalBoxFuture;
use r2r::std_srvs::srv::Trigger;
use r2r::womper::srv::{FloorRequest, NewGame};
use r2r::{Client, QosProfile, WrappedServiceTypeSupport};

use super::request::{self, Outcome};
use crate::protocol::Game;
use crate::ros::runtime::Node;

/// A call whose service is not found by then is dropped, so that it cannot take effect later.
const TIME_TO_FIND: Duration = Duration::from_secs(3);
const TIME_TO_ANSWER: Duration = Duration::from_secs(20);
const AGENT: &str = "agent_node";
const REFEREE: &str = "referee_node";
/// Each `Trigger` service, and the node that offers it.
const TRIGGERS: [(&str, &str); 7] = [
    ("pause", AGENT),
    ("resume", AGENT),
    ("step", AGENT),
    ("abort", AGENT),
    ("roll_call", REFEREE),
    ("anchor_all", REFEREE),
    ("show_world", REFEREE),
];

pub(super) struct Services {
    triggers: BTreeMap<&'static str, Service<Trigger::Service>>,
    new_game: Service<NewGame::Service>,
    floor_request: Service<FloorRequest::Service>,
}

impl Services {
    pub fn new(node: &mut Node) -> anyhow::Result<Self> {
        let triggers = TRIGGERS.map(|(name, owner)| Ok((name, Service::new(node, name, owner)?)));
        Ok(Self {
            triggers: triggers.into_iter().collect::<anyhow::Result<_>>()?,
            new_game: Service::new(node, "new_game", REFEREE)?,
            floor_request: Service::new(node, "floor_request", REFEREE)?,
        })
    }

    /// `name` is one of [`TRIGGERS`].
    pub fn trigger(&self, name: &str) -> Call {
        self.triggers[name].call(Trigger::Request::default(), |answer| {
            if answer.success { Ok(answer.message) } else { Err(answer.message) }
        })
    }

    pub fn floor_request(&self, request: FloorRequest::Request) -> Result<Call, String> {
        let is_word = |text: &str| text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        if !is_word(&request.request) || !is_word(&request.robot) {
            return Err("a request and a robot's name are one word each".into());
        }
        Ok(self
            .floor_request
            .call(request, |answer| if answer.ok { Ok(answer.reason) } else { Err(answer.reason) }))
    }

    pub fn agent_offers(name: &str) -> bool {
        TRIGGERS.contains(&(name, AGENT))
    }

    pub fn new_game(&self, chosen: request::NewGame) -> Result<Call, String> {
        let request::NewGame { game, policy, rows, seed, difficulty, from_camera } = chosen;
        let is_tiles = |row: &String| !row.is_empty() && row.chars().all(|c| ".RGBPW".contains(c));
        if !rows.iter().all(is_tiles) {
            return Err("a row may hold only the letters R, G, B, P and W, and dots".into());
        }
        if !policy.chars().all(char::is_alphanumeric) {
            return Err("a policy's name is one word".into());
        }
        let kind: Game = game.parse().map_err(|error| format!("unknown game: {error}"))?;
        let (mut board, mut world) = (String::new(), rows.join("/"));
        if kind == Game::HotSpot {
            std::mem::swap(&mut board, &mut world);
        }
        let seed = seed.map_or(-1, i64::from);
        let request =
            NewGame::Request { game, world, board, seed, difficulty, from_camera, policy };
        Ok(self
            .new_game
            .call(request, |answer| if answer.ok { Ok(answer.reason) } else { Err(answer.reason) }))
    }

    /// Has the referee set its fleet up for a game that it does not deal. The answer is its episode.
    pub fn set_up_for_a_person(&self, game: String, policy: String) -> Call {
        let request =
            NewGame::Request { game, policy, world: "?".into(), seed: -1, ..Default::default() };
        self.new_game.call(request, |answer| {
            if answer.ok { Ok(answer.episode.to_string()) } else { Err(answer.reason) }
        })
    }
}

struct Service<S: WrappedServiceTypeSupport> {
    client: Rc<Client<S>>,
    name: &'static str,
    owner: &'static str,
}

impl<S: WrappedServiceTypeSupport + 'static> Service<S> {
    fn new(node: &mut Node, name: &'static str, owner: &'static str) -> anyhow::Result<Self> {
        let client = node.raw.create_client(name, QosProfile::services_default())?;
        Ok(Self { client: Rc::new(client), name, owner })
    }

    fn call(&self, request: S::Request, read: fn(S::Response) -> Outcome) -> Call {
        let (client, is_sent) = (self.client.clone(), Rc::new(Cell::new(false)));
        let sent = is_sent.clone();
        let answer = async move {
            r2r::Node::is_available(&*client)?.await?;
            sent.set(true);
            client.request(&request)?.await.map(read)
        };
        let Self { name, owner, .. } = *self;
        Call { answer: answer.boxed_local(), is_sent, began: Instant::now(), name, owner }
    }
}

/// A call under way.
pub(super) struct Call {
    answer: LocalBoxFuture<'static, r2r::Result<Outcome>>,
    is_sent: Rc<Cell<bool>>,
    began: Instant,
    name: &'static str,
    owner: &'static str,
}

impl Call {
    /// Drop the call once this gives its outcome.
    pub fn outcome(&mut self) -> Option<Outcome> {
        let Self { name, owner, .. } = *self;
        let waited = self.began.elapsed();
        if !self.is_sent.get() && waited > TIME_TO_FIND {
            return Some(Err(format!("nothing offers the service {name}: is {owner} running?")));
        }
        match self.answer.as_mut().now_or_never() {
            Some(Ok(outcome)) => Some(outcome),
            Some(Err(error)) => Some(Err(format!("cannot call {name}: {error}"))),
            None if waited > TIME_TO_ANSWER => Some(Err(format!("{owner} did not answer {name}"))),
            None => None,
        }
    }
}
