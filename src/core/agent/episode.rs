//! One game: the feedback that is expected next, and the command that is outstanding.

use std::collections::VecDeque;
use std::mem::take;
use std::sync::Arc;
use std::time::Duration;

use super::io::Output;
use super::next_step::NextStep;
use super::outside_game::OutsideGame;
use super::outside_query::Reply;
use super::problem::Problem;
use super::search::Solution;
use super::wumpus_game::WumpusGame;
use crate::games::grid::Size;
use crate::outside::OutsidePlayer;
use crate::protocol::lanes::LanePlan;
use crate::protocol::reasons::red_is_home;
use crate::protocol::{
    Board, Command, CommandResult, Itinerary, Leg, Message, Percept, Plan, State, printable,
};

const REPEAT_PERIOD: Duration = Duration::from_millis(100);
/// How many percepts and results may be queued during a search.
const MAX_QUEUED_FEEDBACK: usize = 1024;

/// A percept or a result: what the robot or the referee sends back to the agent.
#[derive(derive_more::Display)]
#[display("{_variant} (episode {})", self.episode())]
pub(super) enum Feedback {
    #[display("percept {}", _0.step)]
    Percept(Percept),
    #[display("the result of step {} from \"{}\"", _0.step, printable(&_0.robot))]
    Result(CommandResult),
}

impl Feedback {
    pub(super) fn episode(&self) -> u32 {
        match self {
            Self::Percept(percept) => percept.episode,
            Self::Result(result) => result.episode,
        }
    }
}

enum Phase {
    /// Feedback is queued, so that a slow search delays the commands but does not change them.
    Searching {
        problem: Problem,
        queued: Vec<Feedback>,
    },
    Wumpus(Box<WumpusGame>),
    HotSpot(Arc<LanePlan>),
    Outside(Box<OutsideGame>),
    Over(State, String),
}

pub(super) struct Episode {
    pub number: u32,
    /// As the board gives it.
    size: Option<Size>,
    phase: Phase,
    pub step: u32,
    outstanding: Option<Command>,
    /// The accepted percepts, indexed by step.
    percepts: Vec<Percept>,
    repeat_due: Duration,
    outputs: Vec<Output>,
}

impl Episode {
    pub(super) fn new(number: u32, problem: Problem, size: Option<Size>) -> Self {
        Self { size, ..Self::in_phase(number, Phase::Searching { problem, queued: Vec::new() }) }
    }

    pub(super) fn faulted(number: u32, reason: String) -> Self {
        Self::in_phase(number, Phase::Over(State::Fault, reason))
    }

    fn in_phase(number: u32, phase: Phase) -> Self {
        Self {
            number,
            size: None,
            phase,
            step: 0,
            outstanding: None,
            percepts: Vec::new(),
            repeat_due: Duration::ZERO,
            outputs: Vec::new(),
        }
    }

    pub(super) fn is_over(&self) -> bool {
        matches!(self.phase, Phase::Over(..))
    }

    pub(super) fn is_waiting_for(&self, solved: Problem) -> bool {
        matches!(self.phase, Phase::Searching { problem, .. } if problem == solved)
    }

    /// The outstanding Wumpus command, and those that are sure to follow it, if there are any.
    pub(super) fn walk(&self) -> Option<Itinerary> {
        let (Phase::Wumpus(game), Some(command)) = (&self.phase, &self.outstanding) else {
            return None;
        };
        let commands = std::iter::once(command.clone()).chain(game.coming_commands());
        let leg = |(step, command)| Leg { step, ..Leg::from(command) };
        let legs: Vec<Leg> = (command.step..).zip(commands).map(leg).collect();
        (legs.len() > 1).then_some(Itinerary { episode: self.number, legs })
    }

    pub(super) fn note_bump(&mut self) {
        if let Phase::Wumpus(game) = &mut self.phase {
            game.has_bumped = true;
        }
    }

    pub(super) fn repeat_due(&self) -> Option<Duration> {
        self.outstanding.as_ref().map(|_| self.repeat_due)
    }

    pub(super) fn state_and_reason(&self) -> (State, String) {
        match &self.phase {
            Phase::Over(state, reason) => (*state, reason.clone()),
            Phase::Searching { .. } => (State::Playing, "planning".into()),
            Phase::Outside(game) if game.is_thinking() => (State::Playing, "thinking".into()),
            _ => (State::Playing, self.expectation()),
        }
    }

    pub(super) fn expectation(&self) -> String {
        let Self { number, step, .. } = self;
        match (&self.phase, &self.outstanding) {
            (Phase::Over(..), _) => format!("episode {number} is over; expecting a new board"),
            (Phase::HotSpot(_), Some(Command { robot, .. })) => {
                format!("expecting the result of step {step} from {robot}")
            }
            _ => format!("expecting the percept of step {step}"),
        }
    }

    pub(super) fn begin(&mut self, solution: &Solution) {
        let Phase::Searching { queued, .. } = &mut self.phase else { return };
        let queued = take(queued);
        self.follow(solution);
        queued.into_iter().for_each(|feedback| self.handle_feedback(feedback));
    }

    fn follow(&mut self, solution: &Solution) {
        let episode = self.number;
        match solution {
            Solution::Wumpus(strategy) => {
                self.phase = Phase::Wumpus(WumpusGame::new(strategy.clone(), self.size).into());
            }
            Solution::HotSpot(lane_plan) => {
                self.publish(Message::Plan(Plan { episode, jumps: lane_plan.jumps.clone() }));
                self.phase = Phase::HotSpot(lane_plan.clone());
                self.issue_next_of_plan(lane_plan);
            }
            Solution::Unsolvable => {
                self.publish(Message::Plan(Plan { episode, jumps: Vec::new() }));
                self.end(State::Unsolvable, "no jumps bring red to the top left corner".into());
            }
        }
    }

    /// Starts a game for an outside player, in place of [`Self::begin`].
    pub(super) fn begin_outside(&mut self, player: OutsidePlayer, board: &Board, problem: Problem) {
        let board = Board { episode: self.number, ..board.clone() };
        let (game, next) = OutsideGame::new(player, board, problem);
        self.phase = Phase::Outside(game.into());
        self.apply_next(next);
    }

    pub(super) fn handle_reply(&mut self, reply: Reply) {
        if let Phase::Outside(game) = &mut self.phase
            && reply.episode == self.number
        {
            let next = game.handle_reply(reply);
            self.apply_next(next);
        }
    }

    pub(super) fn handle_feedback(&mut self, feedback: Feedback) {
        match (&mut self.phase, feedback) {
            (Phase::Searching { queued, .. }, feedback) => {
                if queued.len() < MAX_QUEUED_FEEDBACK {
                    queued.push(feedback);
                }
            }
            (Phase::Wumpus(game), Feedback::Percept(percept)) if percept.step == self.step => {
                self.percepts.push(percept);
                let next = game.advance(&percept, self.number);
                self.outputs.extend(game.take_warning().map(Output::Warning));
                self.apply_next(Some(next));
            }
            (Phase::Outside(game), Feedback::Percept(percept)) if percept.step == self.step => {
                self.percepts.push(percept);
                let next = game.handle_percept(percept);
                self.apply_next(next);
            }
            (_, Feedback::Result(result)) => self.handle_result(result),
            // Percepts are repeated by design, so a repeat is not logged.
            (_, Feedback::Percept(percept))
                if self.percepts.get(percept.step as usize) == Some(&percept) => {}
            (_, percept) => self.log_ignored(&percept),
        }
    }

    pub(super) fn end(&mut self, state: State, reason: String) {
        self.phase = Phase::Over(state, reason);
        self.outstanding = None;
    }

    pub(super) fn send_outputs(&mut self, now: Duration, ticked: bool, out: &mut VecDeque<Output>) {
        let is_command = |output: &Output| matches!(output, Output::Message(Message::Command(_)));
        if self.outputs.iter().any(is_command) {
            self.repeat_due = now + REPEAT_PERIOD;
        } else if ticked
            && now >= self.repeat_due
            && let Some(command) = &self.outstanding
        {
            self.outputs.push(Output::Message(Message::Command(command.clone())));
            // A late tick neither lowers the rate nor causes a burst.
            self.repeat_due = (self.repeat_due + REPEAT_PERIOD).max(now + REPEAT_PERIOD / 2);
        }
        out.extend(self.outputs.drain(..));
    }

    fn log_ignored(&mut self, feedback: &Feedback) {
        self.outputs.push(Output::Note(format!("ignored {feedback}: {}", self.expectation())));
    }

    fn handle_result(&mut self, result: CommandResult) {
        let answered = self.outstanding.as_mut().filter(|command| {
            command.step == result.step
                && (result.robot.is_empty() || result.robot == command.robot)
        });
        let Some(command) = answered else {
            // A robot answers every repeat, so results go on coming for a step that is past.
            let is_past =
                (1..self.step).contains(&result.step) || result.step == self.step && self.is_over();
            if !is_past {
                self.log_ignored(&Feedback::Result(result));
            }
            return;
        };
        if result.running {
            command.started = true;
        } else if let Some(fault) = result.fault(self.number) {
            self.end(fault.state, fault.reason);
        } else if let Phase::HotSpot(lane_plan) = &self.phase {
            self.issue_next_of_plan(&lane_plan.clone());
        }
    }

    fn apply_next(&mut self, next: Option<NextStep>) {
        match next {
            Some(NextStep::Ask(search)) => self.outputs.push(Output::Search(search)),
            Some(NextStep::Command(command, belief)) => {
                self.issue(command);
                self.outputs.extend(belief.map(|belief| Output::Message(Message::Belief(*belief))));
            }
            Some(NextStep::Follow(solution)) => self.follow(&solution),
            Some(NextStep::End(state, reason)) => self.end(state, reason),
            None => {}
        }
    }

    fn issue_next_of_plan(&mut self, lane_plan: &LanePlan) {
        match lane_plan.commands.get(self.step as usize) {
            Some(command) => self.issue(command.clone()),
            None => self.end(State::Won, red_is_home(lane_plan.jumps.len())),
        }
    }

    fn issue(&mut self, command: Command) {
        self.step += 1;
        let command = Command { episode: self.number, step: self.step, ..command };
        self.publish(Message::Command(command.clone()));
        self.outstanding = Some(command);
    }

    fn publish(&mut self, message: Message) {
        self.outputs.push(Output::Message(message));
    }
}
