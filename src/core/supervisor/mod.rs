//! Sits between the agent and the ROS graph. The supervisor pauses, steps and aborts the game,
//! keeps the referee up to date, and reports why a game is stalled.

mod progress;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::time::Duration;

use self::progress::Progress;
use crate::floor_follower::FloorFollower;
use crate::protocol::reasons::{ABORTED_BY_PERSON, NO_GAME};
use crate::protocol::{
    Activity, ActivityState, Command, Control, FloorState, Message, Phase, Plan, SharedControl,
    State, Status, Verdict, is_for,
};

const CONTROL_PERIOD: Duration = Duration::from_millis(250);
/// How long to wait for the reason, which comes on another topic, when another node ends the game.
const WAIT_FOR_REASON: Duration = Duration::from_millis(300);

/// What a person asks for, through the service of the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Request {
    Pause,
    Resume,
    Step,
    Abort,
    Reset,
}

#[derive(Debug)]
pub enum Input {
    /// The agent wants to publish this message.
    FromAgent(Message),
    /// A result, a robot's state, the referee's verdict or another node's `control`.
    FromGraph(Message),
    /// The copy of `control` that a killed agent stored.
    Restore(Control),
    /// Each request gets one [`Output::Reply`].
    Request(Request),
    /// Whether an emergency stop is held; `None` while that is not known yet.
    Stopped(Option<bool>),
    Tick,
}

#[derive(Debug, PartialEq)]
pub enum Output {
    Publish(Message),
    /// End the agent's game in this state, for this reason.
    EndGame(State, String),
    Reply(Result<String, String>),
}

/// A [state machine](crate#state-machines). It needs a tick at least ten times a second.
#[derive(Default)]
pub struct Supervisor {
    control: SharedControl,
    control_due: Duration,
    /// Why no command may be published, if an emergency stop is or may be held.
    stop_reason: Option<&'static str>,
    /// The agent's latest status, and its game's progress.
    status: Status,
    progress: Progress,
    /// The referee's latest verdict, and when it came. The verdict may be for a later game than the
    /// agent's.
    verdict: Option<(Verdict, Duration)>,
    floor: FloorFollower,
    /// The agent's win, which is not published until the referee agrees.
    unconfirmed_win: Option<Status>,
    ended_elsewhere: Option<Duration>,
    activity: Option<Activity>,
    started: Option<Duration>,
    now: Duration,
    outbox: VecDeque<Output>,
}

impl Supervisor {
    pub fn new(agent_id: u64) -> Self {
        Self { control: SharedControl::new(agent_id), ..Self::default() }
    }

    pub fn handle_input(&mut self, now: Duration, input: Input) {
        self.now = now;
        self.started.get_or_insert(now);
        match input {
            Input::FromAgent(Message::Command(command)) => self.handle_command(command),
            Input::FromAgent(Message::Status(status)) => self.handle_status(status),
            Input::FromAgent(message) => self.publish(message),
            Input::FromGraph(message) => self.handle_graph_message(message),
            Input::Restore(control) => self.control.restore(&control),
            Input::Request(request) => {
                let reply = self.handle_request(request);
                self.send_control();
                self.outbox.push_back(Output::Reply(reply));
            }
            Input::Stopped(is_stopped) => {
                self.stop_reason = match is_stopped {
                    Some(true) => Some("the emergency stop is on"),
                    Some(false) => None,
                    None => Some("the agent has just started, and listens for a stop"),
                };
            }
            Input::Tick => self.tick(),
        }
    }

    pub fn poll_output(&mut self) -> Option<Output> {
        self.outbox.pop_front()
    }

    pub fn activity(&self) -> Activity {
        let Status { episode, state, .. } = self.status;
        let command = self.progress.commands.last().filter(|_| state == State::Playing);
        let robot = command.map(|command| command.robot.clone()).unwrap_or_default();
        let step = command.map_or(0, |command| command.step);
        let (state, reason) = match command {
            _ if self.control.is_paused() && !self.is_stepping() => {
                (ActivityState::Paused, "paused: call `resume` or `step` to go on".into())
            }
            None if state == State::Playing => (ActivityState::Running, String::new()),
            None => (ActivityState::Idle, String::new()),
            Some(_) if let Some(reason) = self.stop_reason => (ActivityState::Held, reason.into()),
            Some(_) if self.is_referee_silent() => {
                (ActivityState::Held, "the referee has fallen silent".into())
            }
            Some(command) => self.progress.activity(self.now, command),
        };
        Activity { episode, step, state, robot, reason }
    }

    /// From now on, `step` finishes a whole jump of `plan`.
    pub(crate) fn step_by_jumps(&mut self, plan: &Plan) {
        self.enter_episode(plan.episode);
        self.progress.jump_ends = plan.jumps.iter().map(|jump| jump.last_step).collect();
    }

    pub fn control(&self) -> &SharedControl {
        &self.control
    }

    fn enter_episode(&mut self, episode: u32) {
        if episode != self.progress.episode {
            self.progress = Progress::new(episode);
            (self.unconfirmed_win, self.ended_elsewhere) = (None, None);
        }
    }

    fn handle_command(&mut self, mut command: Command) {
        self.enter_episode(command.episode);
        // A restarted agent does not know that the step was begun, but a restarted driver must.
        command.started |=
            self.current_verdict().is_some_and(|verdict| command.step <= verdict.step);
        self.progress.record(self.now, &command);
        // Percepts may have put the agent ahead of the robot, which still needs its heartbeat.
        let is_heartbeat = command.step <= self.progress.published_step && self.is_stepping();
        if (self.control.allows(command.episode, command.step) || is_heartbeat)
            && !self.control.has_ended(command.episode)
            && !self.is_referee_silent()
            && self.stop_reason.is_none()
        {
            self.progress.published_step = self.progress.published_step.max(command.step);
            self.publish(Message::Command(command));
        } else {
            self.progress.answered_at = self.now;
        }
    }

    fn handle_status(&mut self, status: Status) {
        self.enter_episode(status.episode);
        self.status = status.clone();
        self.unconfirmed_win = None;
        if status.state == State::Won && status.step > 0 && self.awaits_verdict() {
            self.unconfirmed_win = Some(status);
        } else {
            self.publish(Message::Status(status));
        }
    }

    fn handle_graph_message(&mut self, message: Message) {
        match message {
            Message::Control(control) => self.control.merge(&control),
            Message::Result(result) if is_for(result.episode, self.progress.episode) => {
                self.progress.handle_result(self.now, &result);
            }
            Message::RobotState(state) => self.progress.handle_robot_state(self.now, state),
            Message::Verdict(verdict) => self.handle_verdict(verdict),
            Message::FloorState(floor) => self.handle_floor_state(floor),
            _ => {}
        }
    }

    fn handle_floor_state(&mut self, floor: FloorState) {
        let known = self.floor.latest().filter(|known| known.episode == self.progress.episode);
        let known_phase = known.map(|known| known.phase);
        if !self.floor.hear(self.now, &floor) || known_phase.is_none() {
            return;
        }
        // A person's game has no judge, but has lost its questions if its manager has restarted.
        let needs_manager = self.is_being_judged()
            || known_phase == Some(Phase::Playing) && floor.phase == Phase::Idle;
        // A manager that moves on ends its game first, so this manager has never known the game.
        let is_abandoned = floor.episode != self.progress.episode;
        if is_abandoned && needs_manager && self.status.state == State::Playing {
            self.control.end(self.progress.episode);
            self.end_game(State::Fault, "the referee has left this game".into());
        }
    }

    /// The game manager's state, while it sets robots up, of which the agent knows nothing.
    fn set_up(&self) -> Option<&FloorState> {
        let floor = self.floor.fresh(self.now, progress::SILENCE_TIMEOUT)?;
        matches!(floor.phase, Phase::Checking | Phase::Placing).then_some(floor)
    }

    fn handle_verdict(&mut self, mut verdict: Verdict) {
        if let Some((known, _)) = &self.verdict
            && known.episode == verdict.episode
            && (known.state.is_final() || known.step > verdict.step)
        {
            // A newer verdict has overtaken this verdict.
            verdict = known.clone();
        } else if verdict.episode != self.progress.episode && self.is_being_judged() {
            // A restarted referee's board will start its own game.
            return;
        }
        self.verdict = Some((verdict, self.now));
        self.follow_verdict();
        if let Some(verdict) =
            self.current_verdict().filter(|verdict| verdict.state == State::Playing)
        {
            let is_over = self.status.state == State::Won;
            let missed = self.progress.missed_by_referee(verdict.step, is_over);
            self.outbox.extend(missed.map(|command| Output::Publish(Message::Command(command))));
        }
    }

    fn follow_verdict(&mut self) {
        let is_open = self.status.state == State::Playing || self.unconfirmed_win.is_some();
        if is_open
            && let Some(verdict) = self.current_verdict()
            && matches!(verdict.state, State::Fault | State::Died)
        {
            self.end_game(verdict.state, verdict.reason.clone());
        } else if !self.awaits_verdict()
            && let Some(win) = self.unconfirmed_win.take()
        {
            self.publish(Message::Status(win));
        }
    }

    fn tick(&mut self) {
        self.follow_verdict();
        if self.status.state == State::Playing && self.control.has_ended(self.status.episode) {
            let since = *self.ended_elsewhere.get_or_insert(self.now);
            if self.now >= since + WAIT_FOR_REASON {
                self.end_game(State::Fault, "this game was ended earlier, and stays so".into());
            }
        }
        if self.now >= self.control_due {
            self.send_control();
        }
        // A game with no robot has thousands of steps a second, and a new step alone is not
        // published.
        let activity = self.activity();
        let change_key = |activity: &Activity| (activity.state, activity.reason.clone());
        if self.activity.as_ref().map(change_key) != Some(change_key(&activity)) {
            self.activity = Some(activity.clone());
            self.publish(Message::Activity(activity));
        }
    }

    fn handle_request(&mut self, request: Request) -> Result<String, String> {
        let is_playing = self.status.state == State::Playing;
        if request == Request::Resume
            || request == Request::Step && (is_playing || self.set_up().is_some())
        {
            self.control
                .check_informed(self.now.saturating_sub(self.started.unwrap_or_default()))?;
        }
        match request {
            Request::Pause => {
                self.control.pause();
                Ok("paused".into())
            }
            Request::Resume => {
                self.control.resume();
                Ok("resumed".into())
            }
            Request::Step if is_playing => {
                let begun = self.current_verdict().map_or(0, |verdict| verdict.step);
                let step = self.progress.end_of_motion(self.progress.unfinished_step().max(begun));
                self.control.pause_after(self.status.episode, step);
                Ok(format!("pausing after step {step}"))
            }
            Request::Step => {
                let &FloorState { step_episode, last_step, .. } = self.set_up().ok_or(NO_GAME)?;
                self.control.pause_after(step_episode, last_step);
                Ok(format!("pausing after step {last_step}"))
            }
            Request::Abort => self.abort(ABORTED_BY_PERSON),
            Request::Reset => {
                let _ = self.abort("the agent was reset in mid-game");
                Ok("waiting for a board".into())
            }
        }
    }

    fn abort(&mut self, reason: &str) -> Result<String, String> {
        // The referee may be at a game that the agent has not begun, or thinks that it has won.
        let open = self.verdict.iter().filter(|(verdict, _)| !verdict.state.is_final());
        let mut episodes: Vec<u32> = open.map(|(verdict, _)| verdict.episode).collect();
        episodes.extend(self.set_up().map(|floor| floor.episode));
        episodes.extend(self.progress.episode_under_way(self.now));
        if self.status.state == State::Playing || self.unconfirmed_win.is_some() {
            episodes.push(self.status.episode);
            self.end_game(State::Fault, reason.into());
        }
        episodes.iter().for_each(|&episode| self.control.end(episode));
        if episodes.is_empty() {
            return Err(NO_GAME.into());
        }
        // The pause was for the game that has ended, and must not hold up the next.
        self.control.resume();
        Ok("aborted".into())
    }

    fn end_game(&mut self, state: State, reason: String) {
        (self.status.state, self.unconfirmed_win) = (state, None);
        self.outbox.push_back(Output::EndGame(state, reason));
    }

    fn current_verdict(&self) -> Option<&Verdict> {
        let (verdict, _) = self.verdict.as_ref()?;
        (verdict.episode == self.progress.episode).then_some(verdict)
    }

    fn is_being_judged(&self) -> bool {
        self.current_verdict().is_some_and(|verdict| verdict.state == State::Playing)
    }

    /// Robots must not play on while no referee checks for collisions.
    fn is_referee_silent(&self) -> bool {
        let is_old = |(_, received_at): &(Verdict, Duration)| {
            self.now >= *received_at + progress::SILENCE_TIMEOUT
        };
        self.is_being_judged() && self.verdict.as_ref().is_some_and(is_old)
    }

    fn awaits_verdict(&self) -> bool {
        self.is_being_judged() && !self.is_referee_silent()
    }

    /// Whether a step that was asked for during the pause is still unfinished.
    fn is_stepping(&self) -> bool {
        self.status.state == State::Playing
            && self.control.is_paused()
            && self.control.allows(self.progress.episode, self.progress.unfinished_step())
    }

    fn send_control(&mut self) {
        self.control_due = self.now + CONTROL_PERIOD;
        if let Some(control) = self.control.message() {
            self.publish(Message::Control(control));
        }
    }

    fn publish(&mut self, message: Message) {
        self.outbox.push_back(Output::Publish(message));
    }
}
