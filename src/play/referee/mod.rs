//! The other side of an episode: it knows the hidden world, and answers the agent's commands.

mod floor;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use self::floor::Floor;
use crate::games::grid::PoseInTiles;
use crate::games::puzzle::Puzzle;
use crate::games::wumpus::Arena;
use crate::protocol::{Board, Command, CommandResult, Message, Percept, State, Status};

const REPEAT_PERIOD: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Options {
    /// Whether the board gives the number of pits.
    pub tell_pits: bool,
    /// Carry commands out at once, for a graph with no robot. Otherwise wait for their results.
    pub acknowledge: bool,
}

#[derive(Debug)]
pub(crate) enum Input {
    /// A command, a result or the agent's status.
    Message(Message),
    /// Where a simulator says that a robot really is. From then on this decides what it senses.
    TruePose {
        robot: String,
        place: PoseInTiles,
    },
    Tick,
}

/// A step that was carried out, or refused, and is only answered again from now on.
struct Settled {
    command: Command,
    outcome: Result<Option<Percept>, String>,
}

/// Referees one episode. Its host drives it like the agent: `handle_input`, then `poll_output`.
pub(crate) struct Referee {
    options: Options,
    board: Board,
    first_percept: Option<Percept>,
    floor: Floor,
    true_poses: BTreeMap<String, PoseInTiles>,
    settled: Vec<Settled>,
    /// The next step's command and its result, which may come in either order.
    next_command: Option<Command>,
    next_is_done: bool,
    ending: Option<Status>,
    last_agent: Option<u64>,
    repeat_due: Duration,
    outbox: VecDeque<Message>,
}

impl Referee {
    pub(crate) fn new(episode: u32, puzzle: Puzzle, options: Options) -> Self {
        let floor = Floor::new(puzzle);
        Self {
            options,
            board: floor.board(episode, options.tell_pits),
            first_percept: floor.percept(episode, 0),
            floor,
            true_poses: BTreeMap::new(),
            settled: Vec::new(),
            next_command: None,
            next_is_done: false,
            ending: None,
            last_agent: None,
            repeat_due: Duration::ZERO,
            outbox: VecDeque::new(),
        }
    }

    pub(crate) fn handle_input(&mut self, now: Duration, input: Input) {
        match input {
            Input::Message(Message::Command(command)) if command.episode != self.board.episode => {}
            Input::Message(Message::Command(command)) if self.only_watches() => self.watch(command),
            Input::Message(Message::Command(command)) => self.take_command(command),
            Input::Message(Message::Result(result)) => self.take_result(&result),
            Input::Message(Message::Status(status)) => self.take_status(now, status),
            Input::TruePose { robot, place } => {
                self.floor.put(&robot, place);
                self.true_poses.insert(robot, place);
            }
            Input::Tick if now >= self.repeat_due => self.announce(now),
            Input::Message(_) | Input::Tick => {}
        }
    }

    pub(crate) fn poll_output(&mut self) -> Option<Message> {
        self.outbox.pop_front()
    }

    pub(crate) fn next_tick(&self) -> Duration {
        self.repeat_due
    }

    /// How the episode ended: the agent's last word, or a robot's failure.
    pub(crate) fn ending(&self) -> Option<&Status> {
        self.ending.as_ref()
    }

    /// Whether the game was won in the world, whatever the agent thinks.
    pub(crate) fn is_won(&self) -> bool {
        self.floor.is_won()
    }

    /// The Wumpus world as it now stands.
    pub(crate) fn arena(&self) -> Option<&Arena> {
        self.floor.arena()
    }

    /// The Wumpus score so far.
    pub(crate) fn score(&self) -> Option<i32> {
        self.arena().map(Arena::score)
    }

    /// The command that no robot has answered yet.
    pub(crate) fn unanswered(&self) -> Option<&Command> {
        self.next_command.as_ref().filter(|command| !command.started)
    }

    fn announce(&mut self, now: Duration) {
        self.repeat_due = now + REPEAT_PERIOD;
        if self.ending.is_none() {
            self.outbox.push_back(Message::Board(self.board.clone()));
            self.outbox.extend(self.first_percept.map(Message::Percept));
        }
    }

    fn take_status(&mut self, now: Duration, status: Status) {
        let is_new_agent = self.last_agent.replace(status.agent_id) != Some(status.agent_id);
        if status.episode == self.board.episode && status.state.is_final() {
            self.ending.get_or_insert(status);
        } else if is_new_agent && status.state != State::Playing {
            // It need not wait for the next repeat.
            self.announce(now);
        }
    }

    /// Robots play Hot Spot without waiting for the referee, so it may miss whole steps.
    fn only_watches(&self) -> bool {
        !self.options.acknowledge && self.floor.arena().is_none()
    }

    fn watch(&mut self, command: Command) {
        if self.next_command.as_ref().is_none_or(|latest| latest.step <= command.step) {
            if !self.true_poses.contains_key(&command.robot) {
                self.floor.put(&command.robot, command.pose_after());
            }
            self.next_command = Some(command);
        }
    }

    fn take_command(&mut self, command: Command) {
        let Some(index) = (command.step as usize).checked_sub(1) else { return };
        match self.settled.get(index) {
            Some(settled) if settled.command.same_order(&command) => self.answer(index),
            Some(_) => {
                let reason = "this step was already played, as a different command".into();
                self.send_result(&command, Err(reason));
            }
            None if index == self.settled.len() && self.ending.is_none() => {
                // The robot acts on the first command that it hears for a step.
                if self.next_command.as_ref().is_none_or(|first| first.same_order(&command)) {
                    self.next_command = Some(command);
                }
                self.settle();
            }
            None => {}
        }
    }

    fn take_result(&mut self, result: &CommandResult) {
        let episode = self.board.episode;
        let next = self.next_command.as_ref().map_or(self.settled.len() as u32 + 1, |c| c.step);
        if ![0, episode].contains(&result.episode) || result.step != next || result.running {
            return;
        }
        if let Some(fault) = result.fault(episode) {
            self.ending.get_or_insert(fault);
        } else if !self.only_watches() {
            self.next_is_done = true;
            self.settle();
        }
    }

    fn settle(&mut self) {
        let is_done = self.next_is_done || self.options.acknowledge;
        let Some(command) = self.next_command.take_if(|_| is_done) else { return };
        self.next_is_done = false;
        let true_pose = self.true_poses.get(&command.robot).copied();
        let outcome = self.floor.carry_out(&command, true_pose);
        let outcome = outcome.map(|()| self.floor.percept(command.episode, command.step));
        self.settled.push(Settled { command, outcome });
        self.answer(self.settled.len() - 1);
    }

    fn answer(&mut self, index: usize) {
        let Settled { command, outcome } = &self.settled[index];
        let (command, outcome) = (command.clone(), outcome.clone());
        if self.options.acknowledge || outcome.is_err() {
            self.send_result(&command, outcome.clone().map(drop));
        }
        self.outbox.extend(outcome.ok().flatten().map(Message::Percept));
    }

    fn send_result(&mut self, command: &Command, outcome: Result<(), String>) {
        self.outbox.push_back(Message::Result(CommandResult {
            episode: command.episode,
            step: command.step,
            robot: command.robot.clone(),
            running: false,
            ok: outcome.is_ok(),
            reason: outcome
                .err()
                .map(|why| format!("the referee refused it: {why}"))
                .unwrap_or_default(),
        }));
    }
}
