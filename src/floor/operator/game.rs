//! One game in which a person gives the percepts.

use std::collections::VecDeque;
use std::time::Duration;

use anyhow::Context;
use womper_core::games::grid::Size;
use womper_core::games::wumpus::{Setup, Signals};
use womper_core::protocol::{self, AgentSettings, Command, Game, Message, State, Status, is_for};
use womper_core::responder::Responder;

use super::answer::{HELP, ParsedAnswer, Question};
use super::known_signals::KnownSignals;

/// An agent that sends no settings in this time is taken to have the usual sensors.
const WAIT_FOR_SETTINGS: Duration = Duration::from_secs(3);

/// The outcome of a typed line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reply {
    Taken,
    /// Show this text, and ask again.
    Again(String),
    /// The answer contradicts an earlier one. Show this text, and ask again.
    Impossible(String),
    Undo,
    Quit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TakeBackError {
    #[error("an answer is still being taken back")]
    Busy,
    #[error("there is no answer to take back")]
    NoAnswer,
    #[error("the robot has acted on your answers, so they stand")]
    RobotHasActed,
}

#[derive(Debug)]
pub enum Input {
    /// A command, a result, or the agent's status or settings.
    Message(Message),
    Tick,
}

#[derive(Clone)]
struct TypedAnswer {
    step: u32,
    question: Question,
    text: String,
}

/// A [state machine](womper_core#state-machines) whose host also shows a person the
/// [`question`](Self::question), and passes back the [`answer`](Self::answer).
///
/// Nothing is asked until the agent has taken the board, and told what its sensors are like.
pub struct Operator {
    responder: Responder,
    setup: Setup,
    /// The person also moves the robot, so a command counts as carried out at once.
    is_by_hand: bool,
    agent_settings: Option<AgentSettings>,
    /// The id of the agent that has taken the board, and until when its settings are awaited.
    agent: Option<(u64, Duration)>,
    signals: Option<KnownSignals>,
    /// The command that has no percept yet.
    next_command: Option<Command>,
    /// The robot has carried out the next step. Its result may overtake its command.
    next_is_done: bool,
    question: Option<Question>,
    answers: Vec<TypedAnswer>,
    /// After a take-back: the answers that still stand, and the step of the one taken back.
    answers_to_repeat: VecDeque<TypedAnswer>,
    step_taken_back: u32,
    ending: Option<Status>,
    /// No command is answered after a refusal or a death.
    has_stopped: bool,
}

impl Operator {
    /// `agent_settings` are the latest that were heard.
    pub fn new(
        episode: u32,
        setup: Setup,
        is_by_hand: bool,
        agent_settings: Option<AgentSettings>,
    ) -> Self {
        let board = protocol::wumpus::board(episode, setup);
        Self {
            responder: Responder::new("the operator", board, false),
            setup,
            is_by_hand,
            agent_settings,
            agent: None,
            signals: None,
            next_command: None,
            next_is_done: false,
            question: None,
            answers: Vec::new(),
            answers_to_repeat: VecDeque::new(),
            step_taken_back: 0,
            ending: None,
            has_stopped: false,
        }
    }

    /// Asks at once, since `setup` has the conditions of the agent's sensors.
    pub(super) fn with_known_sensors(episode: u32, setup: Setup, is_by_hand: bool) -> Self {
        let mut operator = Self::new(episode, setup, is_by_hand, None);
        operator.begin(setup);
        operator
    }

    pub(crate) fn may_take_back(&self) -> Result<(), TakeBackError> {
        if !self.answers_to_repeat.is_empty() {
            Err(TakeBackError::Busy)
        } else if self.answers.is_empty() {
            Err(TakeBackError::NoAnswer)
        } else if !self.is_by_hand {
            Err(TakeBackError::RobotHasActed)
        } else {
            Ok(())
        }
    }

    /// The same game without its latest answer. The agent cannot forget, so it plays the new
    /// `episode` from the start, and gets the same answers for as long as it goes the same way.
    pub(crate) fn without_last_answer(&self, episode: u32) -> Option<Self> {
        self.may_take_back().ok()?;
        let (last, earlier) = self.answers.split_last()?;
        Some(Self {
            answers_to_repeat: earlier.iter().cloned().collect(),
            step_taken_back: last.step,
            ..Self::with_known_sensors(episode, self.signals.as_ref()?.setup, true)
        })
    }

    /// After a take-back, the step that the agent must reach again, until it has.
    pub(crate) fn step_to_reach(&self) -> Option<u32> {
        let commanded = self.responder.next_step() - u32::from(self.next_command.is_none());
        (commanded < self.step_taken_back).then_some(self.step_taken_back)
    }

    pub fn handle_input(&mut self, now: Duration, input: Input) {
        match input {
            _ if self.ending.is_some() => return,
            Input::Message(message) => self.handle_message(now, message),
            Input::Tick if now >= self.next_tick() => self.responder.announce(now),
            Input::Tick => {}
        }
        self.begin_once_sensors_are_known(now);
        while let Some(question) = self.question
            && let Some(earlier) = self.answers_to_repeat.pop_front()
        {
            if question != earlier.question || self.answer(&earlier.text) != Reply::Taken {
                self.answers_to_repeat.clear();
                self.step_taken_back = 0;
            }
        }
    }

    pub fn answer(&mut self, line: &str) -> Reply {
        let (Some(question), Some(known)) = (self.question, &mut self.signals) else {
            return Reply::Again("Nothing was asked.".into());
        };
        let step = self.next_command.as_ref().map_or(0, |command| command.step);
        let signals = match question.read(line) {
            Ok(ParsedAnswer::Sensed(signals)) => Ok(signals),
            Ok(ParsedAnswer::Hit(hit)) => known.after_shot(hit),
            Ok(ParsedAnswer::Undo) => return Reply::Undo,
            Ok(ParsedAnswer::Quit) => return Reply::Quit,
            Ok(ParsedAnswer::Help) => return Reply::Again(HELP.into()),
            Err(advice) => return Reply::Again(advice),
        };
        match signals.map(|signals| known.observe(signals)) {
            Ok(Ok(signals)) => self.send_percept(signals),
            Ok(Err(contradiction)) => {
                // After a shot, either answer may have been the wrong one, so both are asked again.
                self.question = known.infer().err();
                if self.question != Some(question) {
                    self.answers.pop();
                }
                return Reply::Impossible(format!("That cannot be: {contradiction}."));
            }
            Err(further_question) => self.question = Some(further_question),
        }
        self.answers.push(TypedAnswer { step, question, text: line.into() });
        Reply::Taken
    }

    pub fn poll_output(&mut self) -> Option<Message> {
        self.responder.outbox.pop_front()
    }

    pub fn next_tick(&self) -> Duration {
        self.responder.repeat_due
    }

    pub fn question(&self) -> Option<Question> {
        self.question.filter(|_| self.ending.is_none())
    }

    pub(crate) fn answer_count(&self) -> usize {
        self.answers.len()
    }

    /// The commands and percepts so far.
    pub fn played_steps(&self) -> Vec<Message> {
        self.responder.played_steps(self.next_command.as_ref())
    }

    /// How the game ended: the agent's final status, or the robot's failure.
    pub fn ending(&self) -> Option<&Status> {
        self.ending.as_ref()
    }

    fn begin_once_sensors_are_known(&mut self, now: Duration) {
        let (None, Some((agent_id, deadline))) = (&self.signals, self.agent) else { return };
        let settings = self.agent_settings.filter(|settings| settings.agent_id == agent_id);
        match settings.map(AgentSettings::conditions) {
            Some(Ok(conditions)) => self.begin(self.setup.under(conditions)),
            Some(Err(error)) => {
                let reason = format!("the agent's settings cannot be followed: {error}");
                self.ending = Some(Status { state: State::Fault, reason, ..Status::default() });
            }
            None if now >= deadline => self.begin(self.setup),
            None => {}
        }
    }

    fn begin(&mut self, setup: Setup) {
        self.question = self.signals.insert(KnownSignals::new(setup)).infer().err();
    }

    fn handle_message(&mut self, now: Duration, message: Message) {
        let episode = self.responder.board.episode;
        match message {
            Message::AgentSettings(settings) => self.agent_settings = Some(settings),
            Message::Command(command) if command.episode == episode => self.handle_command(command),
            Message::Result(result)
                if is_for(result.episode, episode) && result.step == self.responder.next_step() =>
            {
                self.ending = result.fault(episode);
                if self.ending.is_none() && !result.running {
                    self.next_is_done = true;
                    self.advance();
                }
            }
            Message::Status(status) if status.episode == episode => {
                self.agent.get_or_insert((status.agent_id, now + WAIT_FOR_SETTINGS));
                self.ending = status.state.is_final().then_some(status);
            }
            _ => {}
        }
    }

    fn handle_command(&mut self, command: Command) {
        if !self.responder.admit(&command) || self.responder.first_percept.is_none() {
            return;
        }
        let Some(known) = &mut self.signals else { return };
        let checked = match &self.next_command {
            Some(first) if first.same_order(&command) => return,
            Some(_) => Err("this step was sent as two different commands".into()),
            None if self.has_stopped => Err("the game is over".into()),
            None => known.follow(&command),
        };
        if let Err(why) = checked {
            self.has_stopped = true;
            return self.responder.refuse(&command, &why);
        }
        self.next_command = Some(command);
        self.advance();
    }

    /// Answers or asks about the latest command, once the robot has carried it out.
    fn advance(&mut self) {
        let is_due = (self.is_by_hand || self.next_is_done) && self.question.is_none();
        let (true, Some(command), Some(known)) = (is_due, &self.next_command, &mut self.signals)
        else {
            return;
        };
        match known.infer().map(|signals| known.observe(signals)) {
            Ok(Ok(signals)) => self.send_percept(signals),
            Ok(Err(contradiction)) => self.responder.refuse(command, &contradiction.to_string()),
            Err(question) => self.question = Some(question),
        }
    }

    fn send_percept(&mut self, signals: Signals) {
        let step = self.next_command.as_ref().map_or(0, |command| command.step);
        let percept = protocol::wumpus::percept(self.responder.board.episode, step, signals);
        if let Some(command) = self.next_command.take() {
            self.responder.play(command, Ok(Some(percept)));
        } else {
            self.responder.first_percept = Some(percept);
            self.responder.outbox.push_back(Message::Percept(percept));
        }
        self.question = None;
        self.next_is_done = false;
        self.has_stopped |= signals.dead;
    }
}

/// The game that a person can referee, from flags or parameters.
pub fn setup(game: Game, size: Size, pits: Option<u16>) -> anyhow::Result<Setup> {
    let variant =
        game.variant().context("only the games wumpus and classic have anything to sense")?;
    Ok(Setup::new(variant, size, pits)?)
}
