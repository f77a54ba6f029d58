//! Sits between the agent and the ROS graph. The supervisor holds commands back in a pause or a
//! stop, keeps the referee up to date, and reports why a game is stalled.

mod commands;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::time::Duration;

use self::commands::Commands;
use crate::agent;
use crate::control_request::{ControlRequest, StepLimit, UnderWay};
use crate::floor_follower::FloorFollower;
use crate::progress::{Progress, SILENCE_TIMEOUT};
use crate::protocol::reasons::ABORTED_BY_PERSON;
use crate::protocol::{
    Activity, ActivityState, Command, Control, FloorState, Message, Phase, RobotState,
    SharedControl, State, Status, Verdict, is_for,
};

/// How often time-outs are checked and `activity` is brought up to date, while a game is on.
const TICK_PERIOD: Duration = Duration::from_millis(100);
/// `control` is repeated quickly for a while after each change, and then slowly.
const QUICK_REPEAT_PERIOD: Duration = Duration::from_millis(250);
const QUICK_REPEAT_TIME: Duration = Duration::from_secs(2);
const SLOW_REPEAT_PERIOD: Duration = Duration::from_secs(1);
/// How long to wait for the reason, which comes on another topic, when another node ends the game.
const WAIT_FOR_REASON: Duration = Duration::from_millis(300);
const LISTENING_FOR_STOP: &str = "the agent has just started, and listens for a stop";

#[derive(Debug)]
pub enum Input {
    /// The supervisor hears it first. A reset also aborts the game, and gets one reply.
    Agent(agent::Input),
    /// The copy of `control` that a killed agent stored.
    Restore(Control),
    /// Each request gets one [`Output::Reply`].
    Request(ControlRequest),
    /// Whether an emergency stop is held; `None` while that is not known yet.
    Stopped(Option<bool>),
}

#[derive(Debug)]
pub enum Output {
    Agent(agent::Output),
    /// Keep this for the next agent, since this one may be killed before any node has heard it.
    Store(Control),
    Reply(Result<String, String>),
}

/// The copy of `control` that was last published.
struct SentControl {
    control: Control,
    first_sent: Duration,
    repeat_due: Duration,
}

#[derive(Default)]
pub struct Supervisor {
    control: SharedControl,
    /// The revision of the stored copy of `control`, if there is one.
    stored_revision: Option<u64>,
    sent_control: Option<SentControl>,
    /// Why no command may be published, if an emergency stop is or may be held.
    stop_reason: Option<&'static str>,
    /// The agent's latest status, and its game's progress.
    status: Status,
    progress: Progress,
    commands: Commands,
    /// The referee's latest verdict, and when it came. It may be for a game after the agent's.
    verdict: Option<(Verdict, Duration)>,
    floor: FloorFollower,
    /// The agent's win, which is not published until the referee agrees.
    unconfirmed_win: Option<Status>,
    /// Since when another node is known to have ended the game.
    ended_elsewhere: Option<Duration>,
    published_activity: Option<Activity>,
    earliest_tick: Duration,
    started: Option<Duration>,
    now: Duration,
    /// How the agent must end its game, after the latest input.
    pub(crate) ending: Option<(State, String)>,
    pub(crate) outbox: VecDeque<Output>,
}

impl Supervisor {
    pub fn new(agent_id: u64) -> Self {
        Self { control: SharedControl::new(agent_id), ..Self::default() }
    }

    pub(crate) fn handle_input(&mut self, now: Duration, input: &Input) {
        self.now = now;
        self.started.get_or_insert(now);
        match input {
            Input::Agent(agent::Input::Message(message)) => self.handle_graph_message(message),
            Input::Agent(agent::Input::Tick) => self.tick(),
            Input::Agent(agent::Input::Reset) => {
                // With no game to abort, a reset still succeeds.
                let _ = self.grant(ControlRequest::Abort, "the agent was reset in mid-game");
                self.outbox.push_back(Output::Reply(Ok("waiting for a board".into())));
            }
            Input::Agent(_) => {}
            Input::Restore(control) => {
                self.stored_revision = Some(control.revision);
                self.control.restore(control);
            }
            Input::Request(request) => {
                let reply = self.grant(*request, ABORTED_BY_PERSON);
                self.outbox.push_back(Output::Reply(reply));
            }
            Input::Stopped(Some(true)) => self.stop_reason = Some("the emergency stop is on"),
            Input::Stopped(Some(false)) => self.stop_reason = None,
            Input::Stopped(None) => self.stop_reason = Some(LISTENING_FOR_STOP),
        }
        // An outdated file would make the next agent pause again.
        if self.stored_revision.is_some_and(|stored| stored != self.control.revision()) {
            self.store_control();
        }
    }

    /// Publishes one of the agent's replies to the latest input, unless it must be held back.
    pub(crate) fn handle_agent_message(&mut self, mut message: Message) {
        if let Some(&mut episode) = message.episode_mut() {
            self.enter_episode(episode);
        }
        match message {
            Message::Command(command) => self.handle_command(command),
            Message::Status(status) => self.handle_status(status),
            _ => {
                self.progress.hear(self.now, &message);
                self.publish(message);
            }
        }
    }

    pub fn next_tick(&self) -> Duration {
        if self.is_game_open() || self.has_control_changed() || self.changed_activity().is_some() {
            return self.earliest_tick;
        }
        self.sent_control.as_ref().map_or(Duration::MAX, |sent| sent.repeat_due)
    }

    pub fn activity(&self) -> Activity {
        let Status { episode, state, .. } = self.status;
        let command = self.commands.latest().filter(|_| state == State::Playing);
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
            Some(command) => self.robot_activity(command),
        };
        Activity { episode, step, state, robot, reason }
    }

    /// Why `command` is still outstanding.
    fn robot_activity(&self, command: &Command) -> (ActivityState, String) {
        match self.progress.busy_robot(self.now) {
            Some(RobotState { robot, hold, .. }) if !hold.is_empty() => {
                (ActivityState::Held, format!("{robot} is holding: {hold}"))
            }
            None if self.progress.finished_step < command.step
                && self.now >= self.commands.answered_at + SILENCE_TIMEOUT =>
            {
                let reason = format!("{} does not answer step {}", command.robot, command.step);
                (ActivityState::NoAnswer, reason)
            }
            _ => (ActivityState::Running, String::new()),
        }
    }

    /// A new step alone is no change, since a game with no robot has thousands a second.
    fn changed_activity(&self) -> Option<Activity> {
        let activity = self.activity();
        let is_same = |old: &Activity| old.state == activity.state && old.reason == activity.reason;
        (!self.published_activity.as_ref().is_some_and(is_same)).then_some(activity)
    }

    fn enter_episode(&mut self, episode: u32) {
        if episode != self.progress.episode() {
            self.progress = Progress::new(episode);
            self.commands = Commands::default();
            self.unconfirmed_win = None;
            self.ended_elsewhere = None;
        }
    }

    fn handle_command(&mut self, mut command: Command) {
        // A restarted agent does not know that the step was begun, but a restarted driver must.
        command.started |=
            self.current_verdict().is_some_and(|verdict| command.step <= verdict.step);
        self.commands.record(self.now, &command);
        let Command { episode, step, .. } = command;
        let message = Message::Command(command);
        self.progress.hear(self.now, &message);
        // Percepts may have put the agent ahead of the robot, which still needs its heartbeat.
        let is_heartbeat = step <= self.commands.published_step && self.is_stepping();
        if (self.control.allows(episode, step) || is_heartbeat)
            && !self.control.has_ended(episode)
            && !self.is_referee_silent()
            && self.stop_reason.is_none()
        {
            self.commands.published_step = self.commands.published_step.max(step);
            self.publish(message);
        } else {
            self.commands.answered_at = self.now;
        }
    }

    fn handle_status(&mut self, status: Status) {
        self.status = status.clone();
        self.unconfirmed_win = None;
        if status.state == State::Won && status.step > 0 && self.awaits_verdict() {
            self.unconfirmed_win = Some(status);
        } else {
            self.publish(Message::Status(status));
        }
    }

    fn handle_graph_message(&mut self, message: &Message) {
        match message {
            Message::Control(control) => self.control.merge(control),
            Message::Result(result) if is_for(result.episode, self.progress.episode()) => {
                self.commands.answered_at = self.now;
                if result.step <= self.commands.published_step {
                    self.progress.hear(self.now, message);
                }
            }
            Message::RobotState(_) => self.progress.hear(self.now, message),
            Message::Verdict(verdict) => self.handle_verdict(verdict.clone()),
            Message::FloorState(floor) => self.handle_floor_state(floor),
            _ => {}
        }
    }

    fn handle_floor_state(&mut self, floor: &FloorState) {
        let known = self.floor.latest().filter(|known| known.episode == self.progress.episode());
        let known_phase = known.map(|known| known.phase);
        if !self.floor.hear(self.now, floor) || known_phase.is_none() {
            return;
        }
        // A person's game has no judge, but has lost its questions if its manager has restarted.
        let needs_manager = self.is_being_judged()
            || known_phase == Some(Phase::Playing) && floor.phase == Phase::Idle;
        // A manager ends its game before it starts another, so only a restarted one can differ.
        let is_abandoned = floor.episode != self.progress.episode();
        if is_abandoned && needs_manager && self.status.state == State::Playing {
            self.control.end(self.progress.episode());
            self.end_game(State::Fault, "the referee has left this game".into());
        }
    }

    /// The game manager's state, while it sets robots up, of which the agent knows nothing.
    fn set_up(&self) -> Option<&FloorState> {
        let floor = self.floor.fresh(self.now, SILENCE_TIMEOUT)?;
        matches!(floor.phase, Phase::Checking | Phase::Placing).then_some(floor)
    }

    fn handle_verdict(&mut self, mut verdict: Verdict) {
        if let Some((known, _)) = &self.verdict
            && known.episode == verdict.episode
            && (known.state.is_final() || known.step > verdict.step)
        {
            // A newer verdict has overtaken this verdict.
            verdict = known.clone();
        } else if verdict.episode != self.progress.episode() && self.is_being_judged() {
            // A restarted referee's board will start its own game.
            return;
        }
        self.verdict = Some((verdict, self.now));
        self.follow_verdict();
        if let Some(verdict) =
            self.current_verdict().filter(|verdict| verdict.state == State::Playing)
        {
            let is_over = self.status.state == State::Won;
            let finished_step = self.progress.finished_step;
            for command in self.commands.missed_by_referee(verdict.step, finished_step, is_over) {
                self.publish(Message::Command(command));
            }
        }
    }

    fn follow_verdict(&mut self) {
        if self.is_game_open()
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
        self.earliest_tick = self.now + TICK_PERIOD;
        self.follow_verdict();
        if self.status.state == State::Playing && self.control.has_ended(self.status.episode) {
            let since = *self.ended_elsewhere.get_or_insert(self.now);
            if self.now >= since + WAIT_FOR_REASON {
                self.end_game(State::Fault, "this game was ended earlier, and stays so".into());
            }
        }
        let is_repeat_due = self.sent_control.as_ref().is_some_and(|it| self.now >= it.repeat_due);
        if is_repeat_due || self.has_control_changed() {
            self.send_control();
        }
        if let Some(activity) = self.changed_activity() {
            self.published_activity = Some(activity.clone());
            self.publish(Message::Activity(activity));
        }
    }

    fn grant(&mut self, request: ControlRequest, abort_reason: &str) -> Result<String, String> {
        let under_way = self.under_way();
        let reply = request.grant(&mut self.control, &under_way);
        if request == ControlRequest::Abort && self.is_game_open() {
            self.end_game(State::Fault, abort_reason.into());
        }
        self.send_control();
        self.store_control();
        reply
    }

    fn under_way(&self) -> UnderWay {
        let next_step = if self.status.state == State::Playing {
            // A restarted agent may still be catching up with the referee.
            let begun = self.current_verdict().map_or(0, |verdict| verdict.step);
            let last_step = self.progress.end_of_motion(self.progress.unfinished_step().max(begun));
            Some(StepLimit { episode: self.status.episode, last_step })
        } else {
            self.set_up().map(|it| StepLimit { episode: it.step_episode, last_step: it.last_step })
        };
        // The referee may be at a game that the agent has not begun, or thinks that it has won.
        let open = self.verdict.iter().filter(|(verdict, _)| !verdict.state.is_final());
        let mut episodes: Vec<u32> = open.map(|(verdict, _)| verdict.episode).collect();
        episodes.extend(self.set_up().map(|floor| floor.episode));
        episodes.extend(self.progress.busy_robot(self.now).map(|robot| robot.episode));
        episodes.extend(self.is_game_open().then_some(self.status.episode));
        let uptime = self.now.saturating_sub(self.started.unwrap_or_default());
        UnderWay { uptime, next_step, episodes }
    }

    /// Whether the agent's game has no published ending yet.
    fn is_game_open(&self) -> bool {
        self.status.state == State::Playing || self.unconfirmed_win.is_some()
    }

    fn end_game(&mut self, state: State, reason: String) {
        self.status.state = state;
        self.unconfirmed_win = None;
        self.ending = Some((state, reason));
    }

    fn current_verdict(&self) -> Option<&Verdict> {
        let (verdict, _) = self.verdict.as_ref()?;
        (verdict.episode == self.progress.episode()).then_some(verdict)
    }

    fn is_being_judged(&self) -> bool {
        self.current_verdict().is_some_and(|verdict| verdict.state == State::Playing)
    }

    /// Robots must not play on while no referee checks for collisions.
    fn is_referee_silent(&self) -> bool {
        let is_old =
            |(_, received_at): &(Verdict, Duration)| self.now >= *received_at + SILENCE_TIMEOUT;
        self.is_being_judged() && self.verdict.as_ref().is_some_and(is_old)
    }

    fn awaits_verdict(&self) -> bool {
        self.is_being_judged() && !self.is_referee_silent()
    }

    /// Whether a step that was asked for during the pause is still unfinished.
    fn is_stepping(&self) -> bool {
        self.status.state == State::Playing
            && self.control.is_paused()
            && self.control.allows(self.progress.episode(), self.progress.unfinished_step())
    }

    fn has_control_changed(&self) -> bool {
        self.control.message().as_ref() != self.sent_control.as_ref().map(|sent| &sent.control)
    }

    fn send_control(&mut self) {
        let Some(control) = self.control.message() else { return };
        let unchanged = self.sent_control.take().filter(|sent| sent.control == control);
        let first_sent = unchanged.map_or(self.now, |sent| sent.first_sent);
        let is_recent = self.now < first_sent + QUICK_REPEAT_TIME;
        let repeat_due =
            self.now + if is_recent { QUICK_REPEAT_PERIOD } else { SLOW_REPEAT_PERIOD };
        self.publish(Message::Control(control.clone()));
        self.sent_control = Some(SentControl { control, first_sent, repeat_due });
    }

    fn store_control(&mut self) {
        if let Some(control) = self.control.message() {
            self.stored_revision = Some(control.revision);
            self.outbox.push_back(Output::Store(control));
        }
    }

    fn publish(&mut self, message: Message) {
        self.outbox.push_back(Output::Agent(agent::Output::Message(message)));
    }
}
