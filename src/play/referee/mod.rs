//! The other side of an episode: it knows the hidden world, and answers the agent's commands.

#[cfg(test)]
mod example;
mod floor;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::time::Duration;

use self::floor::Floor;
use super::dealer::Dealer;
use crate::games::grid::PoseInTiles;
use crate::games::puzzle::Puzzle;
use crate::games::wumpus::Arena;
use crate::protocol::{Command, CommandResult, Message, State, Status, is_for};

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

/// Referees one episode. It is a [state machine](crate#state-machines):
///
#[doc = concat!("```text\n", include_str!("example.rs"), "```")]
pub(crate) struct Referee {
    options: Options,
    dealer: Dealer,
    floor: Floor,
    true_poses: BTreeMap<String, PoseInTiles>,
    /// The next step's command and its result, which may come in either order.
    next_command: Option<Command>,
    next_is_done: bool,
    ending: Option<Status>,
    last_agent: Option<u64>,
}

impl Referee {
    pub(crate) fn new(episode: u32, puzzle: Puzzle, options: Options) -> Self {
        let floor = Floor::new(puzzle);
        let board = floor.board(episode, options.tell_pits);
        let mut dealer = Dealer::new("the referee", board, options.acknowledge);
        dealer.first_percept = floor.percept(episode, 0);
        Self {
            options,
            dealer,
            floor,
            true_poses: BTreeMap::new(),
            next_command: None,
            next_is_done: false,
            ending: None,
            last_agent: None,
        }
    }

    pub(crate) fn handle_input(&mut self, now: Duration, input: Input) {
        match input {
            Input::Message(Message::Command(command))
                if command.episode != self.dealer.board.episode => {}
            Input::Message(Message::Command(command)) if self.only_watches() => self.watch(command),
            Input::Message(Message::Command(command)) => self.take_command(command),
            Input::Message(Message::Result(result)) => self.take_result(&result),
            Input::Message(Message::Status(status)) => self.take_status(now, status),
            Input::TruePose { robot, place } => {
                self.floor.put(&robot, place);
                self.true_poses.insert(robot, place);
            }
            Input::Tick if now >= self.dealer.repeat_due => {
                self.dealer.announce(now, self.ending.is_some())
            }
            Input::Message(_) | Input::Tick => {}
        }
    }

    pub(crate) fn poll_output(&mut self) -> Option<Message> {
        self.dealer.outbox.pop_front()
    }

    pub(crate) fn next_tick(&self) -> Duration {
        self.dealer.repeat_due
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

    fn take_status(&mut self, now: Duration, status: Status) {
        let is_new_agent = self.last_agent.replace(status.agent_id) != Some(status.agent_id);
        if status.episode == self.dealer.board.episode && status.state.is_final() {
            self.ending.get_or_insert(status);
        } else if is_new_agent && status.state != State::Playing {
            // It need not wait for the next repeat.
            self.dealer.announce(now, self.ending.is_some());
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
        if self.dealer.admit(&command) && self.ending.is_none() {
            // The robot acts on the first command that it hears for a step.
            if self.next_command.as_ref().is_none_or(|first| first.same_order(&command)) {
                self.next_command = Some(command);
            }
            self.settle();
        }
    }

    fn take_result(&mut self, result: &CommandResult) {
        let episode = self.dealer.board.episode;
        let next = self.next_command.as_ref().map_or(self.dealer.next_step(), |c| c.step);
        if !is_for(result.episode, episode) || result.step != next || result.running {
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
        self.dealer.play(command, outcome);
    }
}
