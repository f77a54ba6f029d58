//! The other side of an episode: it knows the hidden world, answers the agent's commands, and
//! judges the game for itself.

#[cfg(test)]
mod example;
mod floor;
mod jumps;
mod preparation;
mod request;
pub(crate) mod series;
#[cfg(test)]
mod tests;
mod tolerance;
mod true_poses;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use self::floor::Floor;
pub(crate) use self::request::Deal;
use self::true_poses::TruePoses;
use super::dealer::Dealer;
use crate::games::cancel::Cancel;
use crate::games::grid::{PoseInTiles, Size, TilePose};
use crate::games::hotspot;
use crate::games::puzzle::Puzzle;
use crate::games::wumpus::{Arena, Conditions, Sensors};
use crate::protocol::{
    Action, Command, CommandResult, Message, State, Status, Verdict, WUMPUS_ROBOT, is_for,
};

/// Hot Spot robots do not wait for the referee, which keeps this many steps that come early.
const MOST_STEPS_AHEAD: u32 = 512;
/// How long a referee that is behind the agent's win waits for each step that it lacks.
const CATCH_UP_TIME: Duration = Duration::from_secs(20);
/// A Hot Spot robot that is off its tile may be carrying out a step that the referee has yet to
/// hear of. It has strayed only if the known step is still being repeated this much later.
const CONFIRM_STRAY_AFTER: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Options {
    /// Whether the board gives the number of pits.
    pub tell_pits: bool,
    /// Carry commands out at once, for a graph with no robot. Otherwise wait for their results.
    pub acknowledge: bool,
    /// `None` for [`usual_max_steps`].
    pub max_steps: Option<u32>,
    pub sensors: Sensors,
}

/// Several times what a sensible game on this board takes.
pub(crate) fn usual_max_steps(size: Size, conditions: Conditions) -> u32 {
    let slowdown = if conditions.is_noisy() { 2.0 * conditions.readings_per_signal() } else { 1.0 };
    (f64::from((32 * size.area() as u32).max(1000)) * slowdown.min(100.0)) as u32
}

#[derive(Debug)]
pub(crate) enum Input {
    /// A command, a result or the agent's status.
    Message(Message),
    /// Where a simulator says that a robot really is.
    TruePose {
        robot: String,
        pose: PoseInTiles,
    },
    /// The game must end in a fault, for this reason.
    Abort(String),
    Tick,
}

/// Referees one episode. It is a [state machine](crate#state-machines):
///
#[doc = concat!("```text\n", include_str!("example.rs"), "```")]
pub(crate) struct Referee {
    options: Options,
    dealer: Dealer,
    floor: Floor,
    true_poses: TruePoses,
    /// The next step's command, which is legal, and the floor that it leads to.
    next: Option<(Command, Floor)>,
    /// Later commands, and the steps whose results have come, in whatever order they came.
    early: BTreeMap<u32, Command>,
    done: BTreeSet<u32>,
    /// The latest step that a robot has begun, of those that the referee has reached.
    begun: u32,
    stray: Option<(Duration, String)>,
    /// The agent claims a win that rests on steps still unheard: the first of them, and since when.
    claimed_win: Option<(u32, Duration)>,
    ending: Option<(State, String)>,
    last_agent: Option<u64>,
}

impl Referee {
    pub(crate) fn new(episode: u32, puzzle: Puzzle, options: Options) -> Self {
        let floor = Floor::new(puzzle, options.sensors);
        let board = floor.board(episode, options.tell_pits);
        let mut dealer = Dealer::new("the referee", board, options.acknowledge);
        dealer.first_percept = floor.percept(episode, 0);
        Self {
            options,
            dealer,
            floor,
            true_poses: TruePoses::default(),
            next: None,
            early: BTreeMap::new(),
            done: BTreeSet::new(),
            begun: 0,
            stray: None,
            claimed_win: None,
            ending: None,
            last_agent: None,
        }
    }

    pub(crate) fn handle_input(&mut self, now: Duration, input: Input) {
        let episode = self.episode();
        match input {
            Input::Message(Message::Command(command)) if command.episode == episode => {
                self.take_command(now, command);
            }
            Input::Message(Message::Status(status)) => self.take_status(now, &status),
            _ if self.ending.is_some() => {}
            Input::Message(Message::Result(result)) if is_for(result.episode, episode) => {
                self.take_result(&result);
            }
            Input::Message(_) => {}
            Input::TruePose { robot, pose } => self.take_true_pose(now, robot, pose),
            Input::Abort(reason) => self.fault(reason),
            Input::Tick => self.tick(now),
        }
    }

    pub(crate) fn poll_output(&mut self) -> Option<Message> {
        self.dealer.outbox.pop_front()
    }

    pub(crate) fn episode(&self) -> u32 {
        self.dealer.board.episode
    }

    /// How the game stands, whatever the agent thinks.
    pub(crate) fn verdict(&self) -> Verdict {
        let (state, reason) = self.ending.clone().unwrap_or((State::Playing, String::new()));
        let (episode, score) = (self.episode(), self.score().unwrap_or(0));
        Verdict { episode, step: self.begun, state, reason, score }
    }

    pub(crate) fn is_over(&self) -> bool {
        self.ending.is_some()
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
        self.next.as_ref().map(|(command, _)| command).filter(|command| command.step > self.begun)
    }

    fn tick(&mut self, now: Duration) {
        let step = self.dealer.next_step();
        self.claimed_win = self
            .claimed_win
            .map(|(lacked, since)| (step, if lacked == step { since } else { now }));
        if self.claimed_win.is_some_and(|(_, since)| now >= since + CATCH_UP_TIME) {
            self.fault(format!(
                "the agent says that it won, but step {step} was never carried out"
            ));
        } else if now >= self.dealer.repeat_due {
            self.dealer.announce(now, false);
        }
    }

    fn take_status(&mut self, now: Duration, status: &Status) {
        let is_new_agent = self.last_agent.replace(status.agent_id) != Some(status.agent_id);
        if self.is_over() {
            return;
        }
        if status.episode != self.episode() || !status.state.is_final() {
            if is_new_agent && status.state != State::Playing {
                // It need not wait for the next repeat.
                self.dealer.announce(now, false);
            }
            return;
        }
        let may_be_behind = !self.options.acknowledge && status.step >= self.dealer.next_step();
        self.ending = match (status.state, &self.floor) {
            (State::Fault, _) => Some((State::Fault, status.reason.clone())),
            // A board on which red is already home has no step to end it.
            (_, floor) if floor.ending().is_some() => floor.ending(),
            (State::Won, Floor::HotSpot(_)) if may_be_behind => {
                self.claimed_win.get_or_insert((self.dealer.next_step(), now));
                None
            }
            (State::Unsolvable, Floor::HotSpot(jumps))
                if hotspot::solve(jumps.layout, &Cancel::default()) == Ok(None) =>
            {
                Some((State::Unsolvable, status.reason.clone()))
            }
            (State::Won, _) => {
                Some((State::Fault, "the agent says that it won, but it did not".into()))
            }
            (state, _) => Some((
                State::Fault,
                format!("the agent ends the game as `{state}`, which is not so"),
            )),
        };
    }

    fn take_command(&mut self, now: Duration, command: Command) {
        let is_next = self.dealer.admit(&command);
        if self.is_over() {
            return;
        }
        match &self.next {
            Some((known, _)) if is_next && !known.same_order(&command) => {
                // Nobody can tell which of the two the robot has heard.
                self.fault(format!("step {} was sent as two different commands", command.step));
            }
            Some(_) if is_next => {
                self.begun = self.begun.max(if command.started { command.step } else { 0 });
                let is_sure = |(since, _): &mut (Duration, _)| now >= *since + CONFIRM_STRAY_AFTER;
                if let Some((_, reason)) =
                    self.stray.take_if(is_sure).filter(|_| self.is_up_to_date())
                {
                    self.fault(reason);
                }
            }
            _ if self.is_in_reach(command.step) => {
                self.early.entry(command.step).or_insert(command);
                self.advance();
            }
            _ => {}
        }
    }

    fn take_result(&mut self, result: &CommandResult) {
        if !self.is_in_reach(result.step) {
            return;
        }
        if let Some(fault) = result.fault(self.episode()) {
            self.ending = Some((fault.state, fault.reason));
        } else if !result.running {
            self.done.insert(result.step);
            self.advance();
        } else if result.step == self.dealer.next_step() {
            self.begun = result.step;
        }
    }

    fn take_true_pose(&mut self, now: Duration, robot: String, pose: PoseInTiles) {
        self.true_poses.take(robot.clone(), pose, &self.floor);
        if let Floor::Wumpus(arena) = &mut self.floor
            && robot == WUMPUS_ROBOT
            && let Some(tile) = pose.tile(arena.world().size())
            && arena.is_deadly(tile)
        {
            arena.put(TilePose { tile, ..arena.pose() });
            let step = self.dealer.next_step();
            let percept = self.floor.percept(self.episode(), step);
            match self.next.take() {
                Some((command, _)) => self.dealer.play(command, Ok(percept)),
                None => self.dealer.outbox.extend(percept.map(Message::Percept)),
            }
            self.ending = self.floor.ending();
        } else if let Some((command, after)) = &self.next
            && let Some(reason) = self.true_poses.stray(&command.robot, &self.floor, after)
        {
            match self.floor {
                // No Wumpus step follows until the referee has sent its percept.
                Floor::Wumpus(_) => self.fault(reason),
                Floor::HotSpot(_) => drop(self.stray.get_or_insert((now, reason))),
            }
        }
    }

    /// Checks each command as soon as it is next, and plays it once it has been carried out.
    fn advance(&mut self) {
        while !self.is_over() {
            let step = self.dealer.next_step();
            if let Some(command) = self.early.remove(&step) {
                match self.check(&command) {
                    Ok(after) => self.next = Some((command, after)),
                    Err(why) => {
                        let reason = format!("the referee refused step {step}: {why}");
                        self.ending = Some((State::Fault, reason));
                        return self.dealer.play(command, Err(why));
                    }
                }
            }
            let is_done = self.options.acknowledge || self.done.contains(&step);
            let Some((command, after)) = self.next.take_if(|_| is_done) else { return };
            self.done.remove(&step);
            (self.begun, self.stray) = (step, None);
            let is_at_rest = |robot: &str| match &after {
                Floor::HotSpot(jumps) if jumps.win().is_none() => {
                    let has_landed = command.action == Action::Move && jumps.in_flight.is_none();
                    has_landed && robot == command.robot && self.is_up_to_date()
                }
                _ => true,
            };
            if let Some(miss) = self.true_poses.miss(&after, is_at_rest) {
                self.ending = Some((State::Fault, miss.clone()));
                return self.dealer.play(command, Err(miss));
            }
            self.dealer.play(command, Ok(after.percept(self.episode(), step)));
            (self.ending, self.floor) = (after.ending(), after);
        }
    }

    fn check(&self, command: &Command) -> Result<Floor, String> {
        let limit = self
            .options
            .max_steps
            .unwrap_or_else(|| usual_max_steps(self.floor.size(), self.options.sensors.conditions));
        if command.step > limit {
            return Err(format!("the game has passed its limit of {limit} steps"));
        }
        self.floor.after(command, !self.options.acknowledge)
    }

    fn is_in_reach(&self, step: u32) -> bool {
        let ahead = if self.arena().is_some() { 0 } else { MOST_STEPS_AHEAD };
        step.checked_sub(self.dealer.next_step()).is_some_and(|gap| gap <= ahead)
    }

    fn is_up_to_date(&self) -> bool {
        self.early.is_empty() && self.done.is_empty()
    }

    /// The failed result is for agents and replays that do not hear the verdict.
    fn fault(&mut self, reason: String) {
        if let Some((command, _)) = self.next.take() {
            self.dealer.play(command, Err(reason.clone()));
        }
        self.ending = Some((State::Fault, reason));
    }
}
