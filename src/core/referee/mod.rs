//! The referee knows the hidden world, answers the agent's commands, and judges the game.

#[cfg(test)]
mod example;
mod game_state;
mod hot_spot_state;
#[cfg(test)]
mod tests;
mod true_poses;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use itertools::Itertools;

use self::game_state::GameState;
pub use self::true_poses::CollisionCheck;
use self::true_poses::TruePoses;
use crate::games::grid::{PoseInTiles, Size, TilePose};
use crate::games::hotspot;
use crate::games::puzzle::Puzzle;
use crate::games::wumpus::{Arena, Conditions, Course, Sensors};
use crate::protocol::{
    Action, Board, Command, CommandResult, Message, State, Status, Verdict, WUMPUS_ROBOT, is_for,
};
use crate::responder::Responder;

/// Hot Spot robots do not wait for the referee, so the referee buffers this many later steps.
const MAX_STEPS_AHEAD: u32 = 512;
/// After the agent claims a win, how long the referee waits for each missing step.
const CATCH_UP_TIME: Duration = Duration::from_secs(20);
/// A Hot Spot robot off its path may be driving a step that the referee has not yet received. The
/// robot is at fault only if the known step is still being repeated this much later.
const CONFIRM_OFF_PATH_AFTER: Duration = Duration::from_millis(500);
/// A Wumpus robot that rolls on answers as it enters its tile, and the result may overtake the
/// true pose that shows it there. The referee waits this long for that pose.
const WAIT_FOR_TRUE_POSE: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Whether the board gives the number of pits.
    pub tell_pits: bool,
    /// Carry commands out at once, for a graph with no robot. Otherwise wait for their results.
    pub acknowledge: bool,
    /// `None` for [`usual_max_steps`].
    pub max_steps: Option<u32>,
    pub sensors: Sensors,
    /// Its limit and its scoring replace the usual ones.
    pub course: Option<Course>,
}

/// Several times what a sensible game on this board takes.
pub fn usual_max_steps(size: Size, conditions: Conditions) -> u32 {
    let slowdown = if conditions.is_noisy() { 2.0 * conditions.readings_per_signal() } else { 1.0 };
    (f64::from((32 * size.area() as u32).max(1000)) * slowdown.min(100.0)) as u32
}

#[derive(Debug)]
pub enum Input {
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
pub struct Referee {
    options: Options,
    responder: Responder,
    game: GameState,
    true_poses: TruePoses,
    /// The next step's command, which is legal, and the state that it leads to.
    next: Option<(Command, GameState)>,
    /// Later commands, and the steps whose results have come, in whatever order they came.
    early_commands: BTreeMap<u32, Command>,
    done_steps: BTreeSet<u32>,
    /// The latest step that a robot has begun, of those that the referee has reached.
    started_step: u32,
    /// Since when a Hot Spot robot has been off its path, and the fault to report.
    off_path: Option<(Duration, String)>,
    /// The agent has announced a walk, so the robot may answer while it is under way.
    may_roll_on: bool,
    /// Since when the next step has been answered, with the robot's true pose not yet there.
    awaiting_true_pose: Option<Duration>,
    /// The agent claims a win, but steps are missing: the first missing step, and since when.
    claimed_win: Option<(u32, Duration)>,
    ending: Option<(State, String)>,
    last_agent: Option<u64>,
}

impl Referee {
    pub fn new(episode: u32, puzzle: Puzzle, options: Options) -> Self {
        let game = GameState::new(puzzle, options.sensors);
        let board = game.board(episode, options.tell_pits);
        let mut responder = Responder::new("the referee", board, options.acknowledge);
        responder.first_percept = game.percept(episode, 0);
        Self {
            options,
            responder,
            game,
            true_poses: TruePoses::default(),
            next: None,
            early_commands: BTreeMap::new(),
            done_steps: BTreeSet::new(),
            started_step: 0,
            off_path: None,
            may_roll_on: false,
            awaiting_true_pose: None,
            claimed_win: None,
            ending: None,
            last_agent: None,
        }
    }

    pub fn handle_input(&mut self, now: Duration, input: Input) {
        let episode = self.episode();
        match input {
            Input::Message(Message::Command(command)) if command.episode == episode => {
                self.handle_command(now, command);
            }
            Input::Message(Message::Status(status)) => self.handle_status(now, &status),
            _ if self.ending.is_some() => {}
            Input::Message(Message::Result(result)) if is_for(result.episode, episode) => {
                self.handle_result(now, &result);
            }
            Input::Message(Message::Itinerary(itinerary)) if itinerary.episode == episode => {
                self.may_roll_on = self.arena().is_some();
            }
            Input::Message(_) => {}
            Input::TruePose { robot, pose } => self.handle_true_pose(now, robot, pose),
            Input::Abort(reason) => self.fault(reason),
            Input::Tick => self.tick(now),
        }
        if self.awaiting_true_pose.is_some() {
            self.advance(now);
        }
    }

    pub fn poll_output(&mut self) -> Option<Message> {
        self.responder.outbox.pop_front()
    }

    pub fn next_tick(&self) -> Duration {
        let true_pose_due = self.awaiting_true_pose.map(|since| since + WAIT_FOR_TRUE_POSE);
        true_pose_due.unwrap_or(Duration::MAX).min(self.responder.repeat_due)
    }

    pub fn board(&self) -> &Board {
        &self.responder.board
    }

    pub fn episode(&self) -> u32 {
        self.board().episode
    }

    /// The referee's own verdict, whatever the agent reports.
    pub fn verdict(&self) -> Verdict {
        let (state, reason) = self.ending.clone().unwrap_or((State::Playing, String::new()));
        let (episode, score) = (self.episode(), self.score().unwrap_or(0));
        Verdict { episode, step: self.started_step, state, reason, score }
    }

    pub fn is_over(&self) -> bool {
        self.ending.is_some()
    }

    /// The Wumpus world as it now stands.
    pub fn arena(&self) -> Option<&Arena> {
        self.game.arena()
    }

    /// The Wumpus score so far.
    pub fn score(&self) -> Option<i32> {
        let arena = self.arena()?;
        Some(self.options.course.map_or(arena.score(), |course| course.score(arena)))
    }

    /// Whether a Wumpus game has used up its steps without an outcome.
    pub fn is_endless(&self) -> bool {
        let unfinished = self.arena().filter(|arena| arena.outcome().is_none());
        unfinished.is_some_and(|arena| self.passed_limit(arena.actions() + 1).is_some())
    }

    /// The commands and percepts so far.
    pub fn played_steps(&self) -> Vec<Message> {
        self.responder.played_steps(self.next.as_ref().map(|(command, _)| command))
    }

    /// The command that no robot has answered yet.
    pub fn unanswered(&self) -> Option<&Command> {
        let (command, _) = self.next.as_ref()?;
        (command.step > self.started_step).then_some(command)
    }

    /// Where the game has left `role`. `None` for a robot that is on its way.
    pub fn place_of(&self, role: &str) -> Option<PoseInTiles> {
        let has_command = self.next.as_ref().is_some_and(|(command, _)| command.robot == role);
        let in_flight = match &self.game {
            GameState::HotSpot(hot_spot) => hot_spot.in_flight.map(|(index, _)| index),
            GameState::Wumpus(_) => None,
        };
        let (index, (_, place)) =
            self.game.robots().into_iter().find_position(|it| it.0 == role)?;
        (!has_command && in_flight != Some(index)).then_some(place)
    }

    /// Whether `command` shows that no robot has gone beyond what the referee knows.
    pub fn is_latest(&self, command: &Command) -> bool {
        command.step == self.responder.next_step() && self.is_up_to_date()
    }

    fn tick(&mut self, now: Duration) {
        let step = self.responder.next_step();
        self.claimed_win = self
            .claimed_win
            .map(|(missing_step, since)| (step, if missing_step == step { since } else { now }));
        if self.claimed_win.is_some_and(|(_, since)| now >= since + CATCH_UP_TIME) {
            self.fault(format!(
                "the agent says that it won, but step {step} was never carried out"
            ));
        } else if now >= self.responder.repeat_due {
            self.responder.announce(now);
        }
    }

    fn handle_status(&mut self, now: Duration, status: &Status) {
        let is_new_agent = self.last_agent.replace(status.agent_id) != Some(status.agent_id);
        if self.is_over() {
            return;
        }
        if status.episode != self.episode() || !status.state.is_final() {
            if is_new_agent && status.state != State::Playing {
                // A new agent need not wait for the board's next repeat.
                self.responder.announce(now);
            }
            return;
        }
        let may_be_behind = !self.options.acknowledge && status.step >= self.responder.next_step();
        self.ending = match (status.state, &self.game) {
            (State::Fault, _) => Some((State::Fault, status.reason.clone())),
            // A board on which red is already home has no step to end it.
            (_, game) if game.ending().is_some() => game.ending(),
            (State::Won, GameState::HotSpot(_)) if may_be_behind => {
                self.claimed_win.get_or_insert((self.responder.next_step(), now));
                None
            }
            (State::Unsolvable, GameState::HotSpot(hot_spot))
                if hotspot::shortest(hot_spot.layout).is_none() =>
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

    fn handle_command(&mut self, now: Duration, command: Command) {
        let is_next = self.responder.admit(&command);
        if self.is_over() {
            return;
        }
        match &self.next {
            Some((known, _)) if is_next && !known.same_order(&command) => {
                // The referee cannot tell which of the two commands the robot received.
                self.fault(format!("step {} was sent as two different commands", command.step));
            }
            Some(_) if is_next => {
                self.started_step =
                    self.started_step.max(if command.started { command.step } else { 0 });
                if let Some((since, reason)) = self.off_path.clone()
                    && now >= since + CONFIRM_OFF_PATH_AFTER
                {
                    self.off_path = None;
                    if self.is_up_to_date() {
                        self.fault(reason);
                    }
                }
            }
            _ if self.is_in_window(command.step) => {
                self.early_commands.entry(command.step).or_insert(command);
                self.advance(now);
            }
            _ => {}
        }
    }

    fn handle_result(&mut self, now: Duration, result: &CommandResult) {
        if !self.is_in_window(result.step) {
            return;
        }
        if let Some(fault) = result.fault(self.episode()) {
            self.ending = Some((fault.state, fault.reason));
        } else if !result.running {
            self.done_steps.insert(result.step);
            self.advance(now);
        } else if result.step == self.responder.next_step() {
            self.started_step = result.step;
        }
    }

    fn handle_true_pose(&mut self, now: Duration, robot: String, pose: PoseInTiles) {
        self.true_poses.record(robot.clone(), pose, &self.game);
        if let GameState::Wumpus(arena) = &mut self.game
            && robot == WUMPUS_ROBOT
            && let Some(tile) = pose.tile(arena.world().size())
            && arena.is_deadly(tile)
        {
            arena.put(TilePose { tile, ..arena.pose() });
            let step = self.responder.next_step();
            let percept = self.game.percept(self.episode(), step);
            match self.next.take() {
                Some((command, _)) => self.responder.play(command, Ok(percept)),
                None => self.responder.outbox.extend(percept.map(Message::Percept)),
            }
            self.ending = self.game.ending();
        } else if let Some((command, after)) = &self.next
            && let Some(reason) = self.true_poses.check_on_path(&command.robot, &self.game, after)
        {
            match self.game {
                // No Wumpus step follows until the referee has sent its percept.
                GameState::Wumpus(_) => self.fault(reason),
                GameState::HotSpot(_) => drop(self.off_path.get_or_insert((now, reason))),
            }
        }
    }

    /// Checks each command as soon as it is next, and plays it once it has been carried out.
    fn advance(&mut self, now: Duration) {
        while !self.is_over() {
            let step = self.responder.next_step();
            if let Some(command) = self.early_commands.remove(&step) {
                match self.check(&command) {
                    Ok(after) => self.next = Some((command, after)),
                    Err(why) => {
                        let reason = format!("the referee refused step {step}: {why}");
                        self.ending = Some((State::Fault, reason));
                        return self.responder.play(command, Err(why));
                    }
                }
            }
            let is_done = self.options.acknowledge || self.done_steps.contains(&step);
            if !is_done || self.awaits_true_pose(now) {
                return;
            }
            let Some((command, after)) = self.next.take() else { return };
            self.done_steps.remove(&step);
            self.started_step = step;
            self.off_path = None;
            let is_at_rest = |robot: &str| match &after {
                GameState::HotSpot(hot_spot) if hot_spot.win().is_none() => {
                    let has_landed = command.action == Action::Move && hot_spot.in_flight.is_none();
                    has_landed && robot == command.robot && self.is_up_to_date()
                }
                _ => true,
            };
            if let Some(miss) = self.true_poses.check_on_tile(&after, is_at_rest) {
                self.ending = Some((State::Fault, miss.clone()));
                return self.responder.play(command, Err(miss));
            }
            self.responder.play(command, Ok(after.percept(self.episode(), step)));
            self.ending = after.ending();
            self.game = after;
        }
    }

    fn awaits_true_pose(&mut self, now: Duration) -> bool {
        let is_off = |(_, after): &(_, _)| self.true_poses.check_on_tile(after, |_| true).is_some();
        let since = self.awaiting_true_pose.unwrap_or(now);
        let is_waiting = self.may_roll_on
            && now < since + WAIT_FOR_TRUE_POSE
            && self.next.as_ref().is_some_and(is_off);
        self.awaiting_true_pose = is_waiting.then_some(since);
        is_waiting
    }

    /// The limit of steps, if the next step, which has this number, would pass it.
    fn passed_limit(&self, step: u32) -> Option<u32> {
        if let Some((course, arena)) = self.options.course.zip(self.arena()) {
            return course.is_at_limit(arena).then(|| arena.actions());
        }
        let usual = || usual_max_steps(self.board().size(), self.options.sensors.conditions);
        Some(self.options.max_steps.unwrap_or_else(usual)).filter(|&limit| step > limit)
    }

    fn check(&self, command: &Command) -> Result<GameState, String> {
        if let Some(limit) = self.passed_limit(command.step) {
            return Err(format!(
                "the game has passed its limit of {limit} steps; the agent may be going round in circles"
            ));
        }
        self.game.after(command, !self.options.acknowledge)
    }

    fn is_in_window(&self, step: u32) -> bool {
        let ahead = if self.arena().is_some() { 0 } else { MAX_STEPS_AHEAD };
        step.checked_sub(self.responder.next_step()).is_some_and(|gap| gap <= ahead)
    }

    fn is_up_to_date(&self) -> bool {
        self.early_commands.is_empty() && self.done_steps.is_empty()
    }

    /// The failed result is for agents and replays that do not receive the verdict.
    fn fault(&mut self, reason: String) {
        if let Some((command, _)) = self.next.take() {
            self.responder.play(command, Err(reason.clone()));
        }
        self.ending = Some((State::Fault, reason));
    }
}
