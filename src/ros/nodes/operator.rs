//! `operator_node`: the [`Operator`] on ROS topics, with a person at this terminal.

use std::io::{self, IsTerminal};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::time::Duration;

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};
use womper_core::games::grid::Size;
use womper_core::games::wumpus::{Setup, Strategy};
use womper_core::pick::EpisodeNumbers;
use womper_core::protocol::{AgentSettings, Message, State, Status, Topic, printable};
use womper_floor::operator::{
    self, ANSWERS_STAND, HELP, INPUT_ENDED, Input, Operator, PUT_BACK, Preparation, Reply,
};
use womper_floor::view::LiveSpectator;
use womper_floor::view::terminal::{self, Look, RenderThread, Screen};

use crate::runtime::{Next, Node, RosNode, Task};
use crate::topics::Topics;

/// How long a robot may leave its first command unanswered before the likely cause is named.
const PATIENCE: Duration = Duration::from_secs(5);
const WAIT_FOR_SETTINGS: Duration = Duration::from_secs(3);

#[derive(Serialize, Deserialize)]
pub(super) struct Parameters {
    game: String,
    width: u8,
    height: u8,
    pits: i16,
    acknowledge: bool,
}

impl Default for Parameters {
    fn default() -> Self {
        let Size { width, height } = Size::STANDARD;
        Self { game: "wumpus".into(), width, height, pits: -1, acknowledge: false }
    }
}

enum Phase {
    /// Answers are checked by playing along, which takes the settings in the agent's status.
    AwaitingAgent,
    /// And the rest of them, which an agent from elsewhere may never send.
    AwaitingSettings(Status, Duration),
    Playing(Box<Operator>),
    /// The last words are being written.
    Leaving(ExitCode),
}

pub(super) struct OperatorNode {
    setup: Setup,
    acknowledge: bool,
    phase: Phase,
    preparing: Option<Task<Arc<Strategy>>>,
    further_settings: Option<AgentSettings>,
    topics: Topics,
    spectator: LiveSpectator,
    renderer: RenderThread,
    typed: Receiver<String>,
    has_asked: bool,
    /// When to say that no robot answers. `None` before the first command.
    robot_due: Option<Duration>,
}

impl RosNode for OperatorNode {
    const NAME: &str = "operator_node";
    const ABOUT: &str = "Starts a Wumpus game, and asks you what the robot senses.";
    type Parameters = Parameters;

    fn start(node: &mut Node, parameters: Parameters) -> anyhow::Result<Self> {
        let Parameters { game, width, height, pits, acknowledge } = parameters;
        ensure!(pits >= -1, "bad parameter pits: {pits} is not a count, or -1 for not told");
        let game = game.parse().context("bad parameter game")?;
        let setup = operator::setup(game, Size::new(width, height), u16::try_from(pits).ok())?;
        if !io::stdin().is_terminal() {
            node.log.warn("standard input is no terminal; to type, start this with `ros2 run`");
        }
        let screen = Screen::scrolling(io::stdout(), Look::of_stdout());
        let renderer = RenderThread::start(screen, Duration::ZERO);
        renderer.write("Waiting for agent_node.\n");
        let hear = [
            Topic::Belief,
            Topic::Command,
            Topic::Result,
            Topic::Status,
            Topic::AgentSettings,
            Topic::Control,
        ];
        Ok(Self {
            setup,
            acknowledge,
            phase: Phase::AwaitingAgent,
            preparing: None,
            further_settings: None,
            topics: Topics::new(node, &hear, &[Topic::Board, Topic::Percept, Topic::Result])?,
            spectator: LiveSpectator::new(None),
            renderer,
            typed: read_lines(),
            has_asked: false,
            robot_due: None,
        })
    }

    fn step(&mut self, node: &mut Node) -> anyhow::Result<Next> {
        let now = node.clock.uptime();
        while let Some(message) = self.topics.take() {
            self.hear(node, message);
        }
        if let Phase::AwaitingSettings(status, until) = &self.phase {
            let heard = self.further_settings.filter(|it| it.agent_id == status.agent_id);
            if heard.is_some() || now >= *until {
                // An agent that cannot be followed is refused before it gets a board.
                Preparation::for_agent(self.setup, status, heard)?;
                let episode = EpisodeNumbers::new(node.has_no_real_robot).next(self.acknowledge);
                let operator = Operator::new(episode, self.setup, self.acknowledge, heard);
                self.phase = Phase::Playing(operator.into());
                self.renderer.write(format!("{HELP}\n\n"));
            }
        }
        if let Phase::Playing(operator) = &mut self.phase {
            if let Some(preparation) = operator.take_preparation() {
                self.preparing = Some(node.spawn(move || preparation.run()));
            }
            if let Some(strategy) = self.preparing.as_mut().and_then(Task::finished) {
                operator.handle_input(now, Input::Strategy(strategy));
            }
        }
        while let Some(frame) = self.spectator.next(now) {
            self.renderer.show(frame);
        }
        // A question comes after the commands that lead to it.
        if let Some(code) = (!self.spectator.is_behind()).then(|| self.converse()).flatten() {
            self.phase = Phase::Leaving(code);
            self.renderer.close();
        }
        if let Phase::Playing(operator) = &mut self.phase {
            operator.handle_input(now, Input::Tick);
            while let Some(message) = operator.poll_output() {
                self.topics.publish(node, message.clone());
                self.spectator.hear(message);
            }
        }
        if self.robot_due.is_some_and(|due| now > due) {
            self.robot_due = Some(Duration::MAX);
            node.log.warn("no robot answers; to move one by hand, set acknowledge to true");
        }
        Ok(match self.phase {
            _ if !self.renderer.has_stopped() => Next::Wait(Duration::MAX),
            Phase::Leaving(code) => Next::Exit(code),
            _ => Next::Exit(ExitCode::FAILURE),
        })
    }
}

impl OperatorNode {
    fn hear(&mut self, node: &mut Node, message: Message) {
        match (&mut self.phase, message) {
            (Phase::AwaitingAgent, Message::Status(status)) => {
                self.phase =
                    Phase::AwaitingSettings(status, node.clock.uptime() + WAIT_FOR_SETTINGS);
            }
            (_, Message::AgentSettings(settings)) => self.further_settings = Some(settings),
            (Phase::Playing(operator), message) if operator.is_about_this_game(&message) => {
                match &message {
                    Message::Command(_) if !self.acknowledge => {
                        self.robot_due.get_or_insert(node.clock.uptime() + PATIENCE);
                    }
                    Message::Result(_) => self.robot_due = Some(Duration::MAX),
                    _ => {}
                }
                operator.handle_input(node.clock.uptime(), Input::Message(message.clone()));
                self.spectator.hear(message);
            }
            _ => {}
        }
    }

    /// Asks, or takes one answer. Returns the exit code once there is nothing more to ask.
    fn converse(&mut self) -> Option<ExitCode> {
        let Phase::Playing(operator) = &mut self.phase else { return None };
        if let Some(ending) = operator.ending() {
            return Some(u8::from(ending.state != State::Won).into());
        }
        let question = operator.question()?;
        let is_typed = io::stdin().is_terminal();
        if !std::mem::replace(&mut self.has_asked, true) {
            // What was typed while the robot drove is no answer to a question not yet seen.
            while is_typed && self.typed.try_recv().is_ok() {}
            self.renderer.write(question.prompt());
        }
        let line = match self.typed.try_recv() {
            Ok(line) => line,
            Err(TryRecvError::Empty) => return None,
            Err(TryRecvError::Disconnected) => {
                self.renderer.write(format!("\n{INPUT_ENDED}\n"));
                return Some(ExitCode::FAILURE);
            }
        };
        self.has_asked = false;
        if !is_typed {
            self.renderer.write(printable(line.trim()) + "\n");
        }
        match operator.answer(&line) {
            Reply::Taken => {}
            Reply::Again(advice) | Reply::Impossible(advice) => self.renderer.write(advice + "\n"),
            Reply::Undo => {
                let advice = format!("If one was wrong, type quit, {PUT_BACK}, and start again.");
                self.renderer.write(format!("No undo: {ANSWERS_STAND}. {advice}\n"))
            }
            Reply::Quit => return Some(ExitCode::FAILURE),
        }
        None
    }
}

/// Reading blocks, so it has a thread of its own. The channel closes at the end of the input.
fn read_lines() -> Receiver<String> {
    const MAX_WAITING: usize = 64;
    let (sender, lines) = mpsc::sync_channel(MAX_WAITING);
    std::thread::spawn(move || {
        while let Ok(Some(line)) = terminal::read_line(&mut io::stdin().lock())
            && sender.send(line).is_ok()
        {}
    });
    lines
}
