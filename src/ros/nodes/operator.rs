//! `operator_node`: a terminal client of the game manager, for a person who is the robot's sensor.

use std::io::{self, IsTerminal};
use std::process::ExitCode;
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::time::{Duration, Instant};

use anyhow::{Context, bail, ensure};
use r2r::womper::msg::GameChoice;
use r2r::womper::srv::FloorRequest;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;
use womper_core::games::grid::Size;
use womper_core::protocol::{Control, FloorState, Message, Phase, State, Topic, is_for, printable};
use womper_floor::operator::{self, HELP, INPUT_ENDED, ParsedAnswer, Question};
use womper_floor::view::LiveSpectator;
use womper_floor::view::terminal::{self, Look, RenderThread, Screen};

use crate::own_referee::OwnReferee;
use crate::runtime::{Next, Node, RosNode};
use crate::service_call::{Call, Service};
use crate::topics::Topics;

/// How long a referee is listened for, before this node starts its own. Discovery may take 3 s.
const WAIT_FOR_REFEREE: Duration = Duration::from_millis(3500);
/// The game is given up when no `floor_state` has told of it for this long.
const SILENCE_TIMEOUT: Duration = Duration::from_secs(10);
/// The agent's last messages may come after the `floor_state` that ends the game.
const WAIT_FOR_LAST_FRAME: Duration = Duration::from_millis(300);
/// How long a robot may leave its first command unanswered before the likely cause is named.
const WAIT_FOR_ROBOT: Duration = Duration::from_secs(5);
/// A typed line cannot wake the node.
const KEYBOARD_POLL: Duration = Duration::from_millis(50);
/// A question is taken after the commands that lead to it.
const HEARD: [Topic; 7] = [
    Topic::Board,
    Topic::Percept,
    Topic::Belief,
    Topic::Command,
    Topic::Result,
    Topic::Status,
    Topic::FloorState,
];

#[derive(SmartDefault, Serialize, Deserialize)]
pub(super) struct Parameters {
    #[default("wumpus")]
    game: String,
    #[default(Size::STANDARD.width)]
    width: u8,
    #[default(Size::STANDARD.height)]
    height: u8,
    #[default(-1)]
    pits: i16,
    acknowledge: bool,
}

/// The episode that the referee has started for this node.
struct AskedGame {
    episode: u32,
    floor: FloorState,
    floor_heard_at: Instant,
    /// The numbers of the question on the screen, and of the one that was last answered.
    prompted: Option<u32>,
    answered: Option<u32>,
}

pub(super) struct OperatorNode {
    choice: GameChoice,
    own_referee: OwnReferee,
    started: Instant,
    has_heard_agent: bool,
    /// `None` until a referee is heard.
    has_fleet: Option<bool>,
    requests: Service<FloorRequest::Service>,
    call: Option<Call<FloorRequest::Response>>,
    /// Messages wait here during a call, whose response may name their episode.
    unsorted: Vec<Message>,
    game: Option<AskedGame>,
    topics: Topics,
    spectator: LiveSpectator,
    renderer: RenderThread,
    typed: Receiver<String>,
    /// When to say that no robot answers. `None` before the first command.
    robot_due: Option<Duration>,
    /// Known once only the last lines remain to be written.
    exit_code: Option<ExitCode>,
}

impl RosNode for OperatorNode {
    const NAME: &str = "operator_node";
    const ABOUT: &str = "Starts a Wumpus game, and asks you what the robot senses.";
    type Parameters = Parameters;

    fn start(node: &mut Node, parameters: Parameters) -> anyhow::Result<Self> {
        let Parameters { game, width, height, pits, acknowledge: by_hand } = parameters;
        ensure!(pits >= -1, "bad parameter pits: {pits} is not a count, or -1 for not told");
        let pits = u16::try_from(pits).ok();
        operator::setup(
            game.parse().context("bad parameter game")?,
            Size::new(width, height),
            pits,
        )?;
        let world = pits.map(|count| format!("pits {count}")).unwrap_or_default();
        if !io::stdin().is_terminal() {
            node.log.warn("standard input is no terminal; to type, start this with `ros2 run`");
        }
        let screen = Screen::scrolling(io::stdout(), Look::of_stdout());
        let renderer = RenderThread::start(screen, Duration::ZERO);
        renderer.write("Waiting for agent_node.\n");
        Ok(Self {
            choice: GameChoice { game, world, width, height, by_hand, ..Default::default() },
            own_referee: OwnReferee::new(node)?,
            started: Instant::now(),
            has_heard_agent: false,
            has_fleet: None,
            requests: Service::new(node, "floor_request", "referee_node")?,
            call: None,
            unsorted: Vec::new(),
            game: None,
            topics: Topics::new(node, &HEARD, &[Topic::Control])?,
            spectator: LiveSpectator::new(None),
            renderer,
            typed: read_lines(),
            robot_due: None,
            exit_code: None,
        })
    }

    fn step(&mut self, node: &mut Node) -> anyhow::Result<Next> {
        let now = node.clock.uptime();
        self.unsorted.extend(std::iter::from_fn(|| self.topics.take()));
        if let Some(response) = self.call.as_mut().and_then(Call::outcome) {
            self.call = None;
            self.handle_response(response.map_err(anyhow::Error::msg)?)?;
        }
        if self.call.is_none() && self.exit_code.is_none() {
            std::mem::take(&mut self.unsorted).into_iter().for_each(|it| self.hear(now, it));
            while let Some(frame) = self.spectator.next(now) {
                self.renderer.show(frame);
            }
            if self.game.is_none() {
                self.ask_for_game(node)?;
            } else if !self.spectator.is_behind() {
                self.exit_code = self.converse();
                self.exit_code.inspect(|_| self.renderer.close());
            }
        }
        if self.robot_due.is_some_and(|due| now > due) {
            self.robot_due = Some(Duration::MAX);
            node.log.warn("no robot answers; to move one by hand, set acknowledge to true");
        }
        Ok(if self.renderer.has_stopped() {
            Next::Exit(self.exit_code.unwrap_or(ExitCode::FAILURE))
        } else {
            Next::Wait(KEYBOARD_POLL)
        })
    }

    /// Aborts an unfinished game, which would wait for its person for ever.
    fn stop(&mut self, node: &mut Node, _cause: &str) {
        if let Some(game) = self.game.as_ref().filter(|game| game.floor.phase != Phase::Over) {
            let control = Control { ended_episodes: vec![game.episode], ..Control::default() };
            self.topics.publish(node, Message::Control(control));
        }
    }
}

impl OperatorNode {
    fn ask_for_game(&mut self, node: &mut Node) -> anyhow::Result<()> {
        ensure!(
            self.has_fleet != Some(true) || self.choice.by_hand,
            "a fleet is on these topics, and would set off: use its page, or another namespace"
        );
        if self.has_fleet.is_some() && self.has_heard_agent {
            self.ask(
                "sense_game",
                FloorRequest::Request { game: self.choice.clone(), ..Default::default() },
            );
        } else if self.has_fleet.is_none() && self.started.elapsed() > WAIT_FOR_REFEREE {
            self.own_referee.ensure_running(node)?;
        }
        Ok(())
    }

    fn ask(&mut self, name: &str, fields: FloorRequest::Request) {
        let request = FloorRequest::Request { request: name.into(), ..fields };
        self.call = Some(self.requests.call(request, Ok));
    }

    fn handle_response(&mut self, response: FloorRequest::Response) -> anyhow::Result<()> {
        let FloorRequest::Response { ok, reason, episode } = response;
        match &mut self.game {
            None if !ok => bail!("the referee refuses: {reason}"),
            None => self.renderer.write(format!("{HELP}\n\n")),
            Some(game) if !ok => game.answered = None,
            Some(_) => {}
        }
        if !reason.is_empty() {
            self.renderer.write(printable(&reason) + "\n");
        }
        if episode != 0 {
            self.spectator = LiveSpectator::new(None);
            self.game = Some(AskedGame {
                episode,
                floor: FloorState::default(),
                floor_heard_at: Instant::now(),
                prompted: None,
                answered: None,
            });
        }
        Ok(())
    }

    fn hear(&mut self, now: Duration, mut message: Message) {
        self.has_heard_agent |= matches!(message, Message::Status(_));
        if let Message::FloorState(floor) = &message {
            self.has_fleet = Some(floor.width > 0);
        }
        let Some(game) = &mut self.game else { return };
        if let Message::FloorState(floor) = message {
            let is_newer = floor.revision >= game.floor.revision && game.floor.phase != Phase::Over;
            if floor.episode == game.episode && is_newer {
                // The last frame tells of every other ending.
                let is_worth_telling = floor.phase != Phase::Over || floor.outcome == State::Fault;
                if is_worth_telling && ![&game.floor.reason, ""].contains(&floor.reason.as_str()) {
                    self.renderer.write(printable(&floor.reason) + "\n");
                }
                game.floor = floor;
                game.floor_heard_at = Instant::now();
            }
        } else if message.episode_mut().is_some_and(|episode| is_for(*episode, game.episode)) {
            match message {
                Message::Command(_) if !self.choice.by_hand => {
                    self.robot_due.get_or_insert(now + WAIT_FOR_ROBOT);
                }
                Message::Result(_) => self.robot_due = Some(Duration::MAX),
                _ => {}
            }
            self.spectator.hear(message);
        }
    }

    /// Asks, or takes one answer. Returns the exit code once there is nothing more to ask.
    fn converse(&mut self) -> Option<ExitCode> {
        let game = self.game.as_mut()?;
        let silence = game.floor_heard_at.elapsed();
        if game.floor.phase == Phase::Over {
            let code = u8::from(game.floor.outcome != State::Won).into();
            return (silence > WAIT_FOR_LAST_FRAME).then_some(code);
        } else if silence > SILENCE_TIMEOUT {
            self.renderer.write("\nThe referee no longer runs this game.\n");
            return Some(ExitCode::FAILURE);
        }
        let number = game.floor.question.number;
        let question = Question::from_message(game.floor.question);
        let question = question.filter(|_| game.answered != Some(number))?;
        let is_typed = io::stdin().is_terminal();
        if game.prompted.replace(number) != Some(number) {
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
        game.prompted = None;
        if !is_typed {
            self.renderer.write(printable(line.trim()) + "\n");
        }
        match question.read(&line) {
            Ok(ParsedAnswer::Sensed(_) | ParsedAnswer::Hit(_)) => {
                game.answered = Some(number);
                self.ask(
                    "answer",
                    FloorRequest::Request { question: number, answer: line, ..Default::default() },
                );
            }
            Ok(ParsedAnswer::Undo) => {
                let revision = game.floor.revision;
                self.ask("take_back", FloorRequest::Request { revision, ..Default::default() });
            }
            Ok(ParsedAnswer::Quit) => return Some(ExitCode::FAILURE),
            Ok(ParsedAnswer::Help) => self.renderer.write(format!("{HELP}\n")),
            Err(advice) => self.renderer.write(advice + "\n"),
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
