//! A person as the robot's sensors, for a floor with no real breeze or stench. An [`Operator`]
//! replaces the referee, and asks the person for each percept.

mod answer;
mod offline_game;
mod percept_tracker;
mod preparation;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use womper_core::games::grid::Size;
use womper_core::games::wumpus::{Setup, Signals, Strategy};
use womper_core::protocol;
use womper_core::protocol::reasons::ABORTED;
use womper_core::protocol::{AgentSettings, Command, Game, Message, State, Status, is_for};
use womper_core::responder::Responder;

use self::answer::ParsedAnswer;
pub(crate) use self::answer::Question;
pub use self::answer::{HELP, INPUT_ENDED};
pub use self::offline_game::OfflineGame;
use self::percept_tracker::PerceptTracker;
pub use self::preparation::Preparation;

/// Why no answer can be taken back from a robot that is driven.
pub const ANSWERS_STAND: &str = "the robot has acted on your answers, so they stand";
/// What a driven robot needs before its game can be started again.
pub const PUT_BACK: &str =
    "put the robot on (0,0), facing north (east in classic), and call `anchor`";
pub const NO_OUTSIDE_AGENT: &str = "a person cannot sense for an outside agent";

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

#[derive(Debug)]
pub enum Input {
    /// A command, a result, or the agent's status or settings.
    Message(Message),
    /// What a [`Preparation`] has made.
    Strategy(Arc<Strategy>),
    Tick,
}

/// Runs one game. An operator is a [state machine](womper_core#state-machines) whose host also shows a
/// person the [`question`](Self::question), and passes back the [`answer`](Self::answer).
///
/// Answers are checked by playing along with the agent's strategy. The agent names its policy for
/// this game once it has the board, and the host then runs the
/// [`preparation`](Self::take_preparation). Nothing is asked until that is done.
pub struct Operator {
    responder: Responder,
    setup: Setup,
    /// Whether commands count as carried out at once, as when a person moves the robot by hand.
    acknowledge: bool,
    agent_settings: Option<AgentSettings>,
    preparation: Option<Preparation>,
    has_handed_out_preparation: bool,
    percepts: Option<PerceptTracker>,
    /// The command that has no percept yet.
    next_command: Option<Command>,
    /// The robot has carried out the next step. Its result may overtake its command.
    next_is_done: bool,
    question: Option<Question>,
    answers: Vec<String>,
    /// The answers that still stand, of a game in which a later answer was taken back.
    answers_to_repeat: VecDeque<String>,
    ending: Option<Status>,
    /// No command is answered after a refusal or a death.
    has_stopped: bool,
}

impl Operator {
    /// `agent_settings` are the latest that were heard. They give the sensors' conditions.
    pub fn new(
        episode: u32,
        setup: Setup,
        acknowledge: bool,
        agent_settings: Option<AgentSettings>,
    ) -> Self {
        let board = protocol::wumpus::board(episode, setup);
        Self {
            responder: Responder::new("the operator", board, false),
            setup,
            acknowledge,
            agent_settings,
            preparation: None,
            has_handed_out_preparation: false,
            percepts: None,
            next_command: None,
            next_is_done: false,
            question: None,
            answers: Vec::new(),
            answers_to_repeat: VecDeque::new(),
            ending: None,
            has_stopped: false,
        }
    }

    /// For a host that knows the agent's strategy already.
    pub(crate) fn with_strategy(episode: u32, strategy: Arc<Strategy>, acknowledge: bool) -> Self {
        let mut operator = Self::new(episode, strategy.setup(), acknowledge, None);
        operator.begin(strategy);
        operator
    }

    /// Refuses once a robot has acted on the latest answer, or if there is none.
    pub(crate) fn may_take_back(&self) -> Result<(), &'static str> {
        if !self.answers_to_repeat.is_empty() {
            Err("an answer is still being taken back")
        } else if self.answers.is_empty() {
            Err("there is no answer to take back")
        } else if !self.acknowledge {
            Err(ANSWERS_STAND)
        } else {
            Ok(())
        }
    }

    /// The same game without its latest answer. The agent cannot forget, but given the same
    /// answers it plays the new `episode` the same way.
    pub(crate) fn without_last_answer(&self, episode: u32) -> Option<Self> {
        self.may_take_back().ok()?;
        let (_, earlier) = self.answers.split_last()?;
        let strategy = self.percepts.as_ref()?.strategy.clone();
        let answers_to_repeat = earlier.iter().cloned().collect();
        Some(Self { answers_to_repeat, ..Self::with_strategy(episode, strategy, true) })
    }

    /// Whether `message` is about this operator's game.
    pub fn is_about_this_game(&self, message: &Message) -> bool {
        let ours = self.responder.board.episode;
        match message {
            Message::Command(command) => command.episode == ours,
            Message::Result(result) => is_for(result.episode, ours),
            Message::Status(status) => status.episode == ours,
            Message::Control(control) => control.ended_episodes.contains(&ours),
            Message::Belief(belief) => belief.episode == ours,
            _ => false,
        }
    }

    pub fn handle_input(&mut self, now: Duration, input: Input) {
        match input {
            Input::Message(Message::AgentSettings(settings)) => {
                self.agent_settings = Some(settings);
            }
            Input::Message(message)
                if self.ending.is_none() && self.is_about_this_game(&message) =>
            {
                self.handle_message(message);
            }
            Input::Strategy(strategy) => {
                if self.percepts.is_none() && self.preparation == Some(Preparation::of(&strategy)) {
                    self.begin(strategy);
                }
            }
            Input::Tick if now >= self.responder.repeat_due => {
                self.responder.announce(now, self.ending.is_some());
            }
            Input::Message(_) | Input::Tick => {}
        }
        while self.question.is_some()
            && let Some(line) = self.answers_to_repeat.pop_front()
        {
            self.answer(&line);
        }
    }

    /// Given once. Run it on any thread, and hand back [`Input::Strategy`].
    pub fn take_preparation(&mut self) -> Option<Preparation> {
        let preparation = self.preparation.filter(|_| !self.has_handed_out_preparation)?;
        self.has_handed_out_preparation = true;
        Some(preparation)
    }

    pub fn answer(&mut self, line: &str) -> Reply {
        let (Some(question), Some(percepts)) = (self.question, &mut self.percepts) else {
            return Reply::Again("Nothing was asked.".into());
        };
        let signals = match question.read(line) {
            Ok(ParsedAnswer::Sensed(signals)) => Ok(signals),
            Ok(ParsedAnswer::Hit(hit)) => percepts.after_shot(hit),
            Ok(ParsedAnswer::Undo) => return Reply::Undo,
            Ok(ParsedAnswer::Quit) => return Reply::Quit,
            Ok(ParsedAnswer::Help) => return Reply::Again(HELP.into()),
            Err(advice) => return Reply::Again(advice),
        };
        match signals.map(|signals| percepts.observe(signals)) {
            Ok(Ok(signals)) => self.send_percept(signals),
            Ok(Err(contradiction)) => {
                // After a shot, either answer may have been the wrong one, so both are asked again.
                self.question = percepts.infer_signals().err();
                if self.question != Some(question) {
                    self.answers.pop();
                }
                return Reply::Impossible(format!("That cannot be: {contradiction}."));
            }
            Err(further_question) => self.question = Some(further_question),
        }
        self.answers.push(line.into());
        Reply::Taken
    }

    pub fn poll_output(&mut self) -> Option<Message> {
        self.responder.outbox.pop_front()
    }

    pub fn question(&self) -> Option<Question> {
        self.question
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

    fn begin(&mut self, strategy: Arc<Strategy>) {
        let percepts = self.percepts.insert(PerceptTracker::new(strategy));
        self.question = percepts.infer_signals().err().filter(|_| self.ending.is_none());
    }

    fn end_in_fault(&mut self, reason: String) {
        let episode = self.responder.board.episode;
        let fault = Status { episode, state: State::Fault, reason, ..Status::default() };
        (self.ending, self.question) = (Some(fault), None);
    }

    fn handle_message(&mut self, message: Message) {
        match message {
            Message::Command(command) => self.handle_command(command),
            Message::Result(result) if result.step == self.responder.next_step() => {
                if let Some(fault) = result.fault(self.responder.board.episode) {
                    (self.ending, self.question) = (Some(fault), None);
                } else if !result.running {
                    self.next_is_done = true;
                    self.advance();
                }
            }
            Message::Status(status) if status.state.is_final() => {
                (self.ending, self.question) = (Some(status), None);
            }
            Message::Status(status) if self.percepts.is_none() && self.preparation.is_none() => {
                match Preparation::for_agent(self.setup, &status, self.agent_settings) {
                    Ok(preparation) => self.preparation = Some(preparation),
                    Err(error) => self.end_in_fault(format!("{error:#}")),
                }
            }
            Message::Control(_) => self.end_in_fault(ABORTED.into()),
            _ => {}
        }
    }

    fn handle_command(&mut self, command: Command) {
        if !self.responder.admit(&command) || self.responder.first_percept.is_none() {
            return;
        }
        let Some(percepts) = &mut self.percepts else { return };
        match &self.next_command {
            Some(first) if first.same_order(&command) => {}
            None if !self.has_stopped && percepts.accept_command(&command) => {
                self.next_command = Some(command);
                self.advance();
            }
            _ => {
                self.has_stopped = true;
                self.responder
                    .refuse(&command, "the agent's settings have changed since the game began");
            }
        }
    }

    /// Answers or asks about the latest command, once the robot has carried it out.
    fn advance(&mut self) {
        let is_due = (self.acknowledge || self.next_is_done) && self.question.is_none();
        let (true, Some(command), Some(percepts)) =
            (is_due, &self.next_command, &mut self.percepts)
        else {
            return;
        };
        match percepts.infer_signals() {
            Ok(signals) => match percepts.observe(signals) {
                Ok(signals) => self.send_percept(signals),
                Err(contradiction) => self.responder.refuse(command, &contradiction.to_string()),
            },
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
        (self.question, self.next_is_done) = (None, false);
        self.has_stopped |= signals.dead;
    }
}

/// The game that a person can referee, from flags or parameters.
pub fn setup(game: Game, size: Size, pits: Option<u16>) -> anyhow::Result<Setup> {
    let variant =
        game.variant().context("only the games wumpus and classic have anything to sense")?;
    Ok(Setup::new(variant, size, pits)?)
}
