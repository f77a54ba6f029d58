//! `watch_node`: draws the graph's games in the terminal. It only listens.

use std::io;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Context;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;
use womper_core::games::files;
use womper_core::protocol::{Message, Topic};
use womper_floor::view::LiveSpectator;
use womper_floor::view::terminal::{Look, RenderThread, Screen, USUAL_PACE};

use crate::observers::Observer;
use crate::runtime::{Next, Node, RosNode};
use crate::topics::Topics;

#[derive(SmartDefault, Serialize, Deserialize)]
pub(super) struct Parameters {
    /// A Wumpus world to draw beside the belief.
    world: String,
    #[default(true)]
    animate: bool,
    #[default(USUAL_PACE.as_secs_f64())]
    pace: f64,
    /// A number of games; 0 for no end.
    exit_after: u32,
}

pub(super) struct WatchNode {
    topics: Topics,
    observer: Observer,
    spectator: LiveSpectator,
    renderer: RenderThread,
    games_left: Option<u32>,
}

impl RosNode for WatchNode {
    const NAME: &str = "watch_node";
    const ABOUT: &str = "Draws the games that are played on these topics in the terminal.";
    type Parameters = Parameters;

    fn start(node: &mut Node, parameters: Parameters) -> anyhow::Result<Self> {
        let Parameters { world, animate, pace, exit_after } = parameters;
        let pace = Duration::try_from_secs_f64(pace).context("bad parameter pace")?;
        let world = (!world.is_empty()).then(|| files::world(&world, None)).transpose();
        let world = world.context("bad parameter world")?.map(|(world, _warnings)| world);
        let screen = if animate { Screen::new } else { Screen::scrolling };
        let hear = [
            Topic::Board,
            Topic::Percept,
            Topic::Plan,
            Topic::Belief,
            Topic::Command,
            Topic::Status,
        ];
        Ok(Self {
            topics: Topics::new(node, &hear, &[])?,
            observer: Observer::new(node)?,
            spectator: LiveSpectator::new(world),
            renderer: RenderThread::start(screen(io::stdout(), Look::of_stdout()), pace),
            games_left: (exit_after > 0).then_some(exit_after),
        })
    }

    fn step(&mut self, node: &mut Node) -> anyhow::Result<Next> {
        while let Some(message) = self.topics.take() {
            if matches!(message, Message::Status(_)) {
                self.observer.heard_the_agent(node)?;
            }
            self.spectator.hear(message);
        }
        while let Some(frame) = self.spectator.next(node.clock.uptime()) {
            self.games_left = self.games_left.map(|n| n.saturating_sub(frame.is_last().into()));
            self.renderer.show(frame);
            if self.games_left == Some(0) {
                self.renderer.close();
            }
        }
        if self.renderer.has_stopped() {
            return Ok(Next::Exit(ExitCode::SUCCESS));
        }
        Ok(Next::Wait(Duration::MAX))
    }
}
