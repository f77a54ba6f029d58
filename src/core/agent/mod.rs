//! The agent's side of an episode: boards, percepts and results in; commands and status out.

mod episode;
mod history;
mod io;
mod next_step;
mod outside_game;
mod outside_query;
mod problem;
mod search;
#[cfg(test)]
mod tests;
mod wumpus_game;

use std::collections::VecDeque;
use std::time::Duration;

use self::episode::{Episode, Feedback};
use self::history::{BoardHistory, BoardKind};
pub use self::io::{Input, Output};
use self::problem::Problem;
pub use self::search::{Search, Solved};
use self::search::{SearchResult, Solution, SolutionCache};
use crate::games::wumpus::{Conditions, Policy, Settings, Sides};
use crate::outside::OutsidePlayer;
use crate::protocol::{
    AgentSettings, Board, GameSetup, Itinerary, Message, Percept, SETUP_BIT, State, Status,
    UNNUMBERED, UNNUMBERED_PERCEPT_LIFE, is_for, printable,
};

const STATUS_PERIOD: Duration = Duration::from_secs(1);
/// Three missed status messages: the other agent has gone.
const OTHER_AGENT_TIMEOUT: Duration = Duration::from_secs(3);
/// How many percepts may wait for their boards.
const MAX_EARLY_PERCEPTS: usize = 64;

/// Plays Wumpus and Hot Spot. It has no clock, thread or socket, so the node, the pipe, the
/// offline game and a replay all run this same code, and the same inputs give the same commands.
///
/// It is a [state machine](crate#state-machines), driven by [`handle_input`](Self::handle_input). On
/// a link that loses nothing, a host can call [`respond`](Self::respond) instead.
///
/// ```
/// use womper_core::protocol::{Action, Board, Message, Percept};
/// use womper_core::agent::Agent;
/// use womper_core::games::wumpus::Settings;
///
/// let mut agent = Agent::new(Settings::default(), 1);
/// agent.respond(Message::Board(Board { episode: 7, ..Board::default() }));
/// let replies = agent.respond(Message::Percept(Percept { episode: 7, ..Percept::default() }));
///
/// let Message::Command(command) = &replies[0] else { panic!("the command comes first") };
/// assert_eq!((command.step, command.action), (1, Action::Move));
/// ```
#[derive(Default)]
pub struct Agent {
    /// The current game's settings.
    settings: Settings,
    default_policy: Policy,
    /// The latest episode for which a policy was requested, and that policy.
    requested_policy: Option<(u32, Policy)>,
    conditions: Conditions,
    /// If set, the policy is told these in place of a board's size.
    hidden_sides: Option<Sides>,
    /// If set, this player chooses the actions in place of the policy.
    outside_player: Option<OutsidePlayer>,
    id: u64,
    now: Duration,
    episode: Option<Episode>,
    history: BoardHistory,
    solutions: SolutionCache,
    /// The other agent that was last heard on these topics, and when.
    other_agent: Option<(u64, Duration)>,
    other_settings: Option<AgentSettings>,
    early_percepts: VecDeque<(Percept, Duration)>,
    outbox: VecDeque<Output>,
    published: Option<Status>,
    status_due: Duration,
}

impl Agent {
    /// `id` should be new at each start. It also seeds the numbers given to episode-0 boards.
    pub fn new(settings: Settings, id: u64) -> Self {
        let history = BoardHistory::new(id);
        Self { settings, default_policy: settings.policy, id, history, ..Self::default() }
    }

    /// Plays Wumpus under `conditions`, which say how the arena differs from the stated rules.
    #[must_use]
    pub fn with_conditions(self, conditions: Conditions) -> Self {
        Self { conditions, ..self }
    }

    pub fn conditions(&self) -> Conditions {
        self.conditions
    }

    /// The policy finds the walls by bumping. A board's own size, if it has one, then only says which
    /// moves bump.
    pub fn hiding_size(self, hidden_sides: Option<Sides>) -> Self {
        Self { hidden_sides, ..self }
    }

    /// The outstanding move has met a wall. Returns false if the size is not hidden.
    pub(crate) fn note_bump(&mut self) -> bool {
        let episode = self.episode.as_mut().filter(|_| self.hidden_sides.is_some());
        episode.map(Episode::note_bump).is_some()
    }

    /// The settings that [`Status`] has no field for.
    pub fn further_settings(&self) -> AgentSettings {
        AgentSettings::new(self.id, self.conditions)
    }

    /// Plays what `outside_player` chooses.
    pub fn with_outside_player(self, outside_player: OutsidePlayer) -> Self {
        Self { outside_player: Some(outside_player), ..self }
    }

    /// Takes one input. `now` is the time since any fixed moment, and never goes back.
    pub fn handle_input(&mut self, now: Duration, input: Input) {
        self.now = now;
        let ticked = matches!(input, Input::Tick);
        match input {
            Input::Message(Message::Board(board)) => self.handle_board(&board),
            Input::Message(Message::Percept(percept)) => {
                self.handle_feedback(Feedback::Percept(percept))
            }
            Input::Message(Message::Result(result)) => {
                self.handle_feedback(Feedback::Result(result))
            }
            Input::Message(Message::Status(status)) => self.handle_status(&status),
            Input::Message(Message::AgentSettings(other)) if other.agent_id != self.id => {
                self.other_settings = Some(other);
            }
            Input::Message(Message::GameSetup(setup)) => self.handle_setup(&setup),
            Input::Message(_) | Input::Tick => {}
            Input::Solved(solved) => self.handle_solved(solved),
            Input::Reset => self.drop_game(),
            Input::Unreadable(reason) => self.fault(reason),
        }
        if let Some(episode) = &mut self.episode {
            episode.send_outputs(now, ticked, &mut self.outbox);
        }
        self.send_status(ticked);
    }

    /// The next output for the host to act on, if any.
    pub fn poll_output(&mut self) -> Option<Output> {
        self.outbox.pop_front()
    }

    /// When the agent next wants [`Input::Tick`].
    pub fn next_tick(&self) -> Duration {
        let repeat_due = self.episode.as_ref().and_then(Episode::repeat_due);
        repeat_due.map_or(self.status_due, |due| due.min(self.status_due))
    }

    /// Takes one message, runs any search on this thread, and returns the messages to publish.
    pub fn respond(&mut self, message: Message) -> Vec<Message> {
        let outputs = self.handle_to_completion(Input::Message(message)).into_iter();
        outputs
            .filter_map(|output| match output {
                Output::Message(message) => Some(message),
                _ => None,
            })
            .collect()
    }

    /// Like [`Self::respond`], for any input, and keeping the notes and warnings.
    pub fn handle_to_completion(&mut self, input: Input) -> Vec<Output> {
        self.handle_input(self.now, input);
        let mut outputs = Vec::new();
        while let Some(output) = self.poll_output() {
            match output {
                Output::Search(search) => self.handle_input(self.now, Input::Solved(search.run())),
                other => outputs.push(other),
            }
        }
        outputs
    }

    /// The game's current status.
    pub fn status(&self) -> Status {
        let mut status = Status {
            reason: "waiting for a board".into(),
            policy: self.settings.policy.to_string(),
            probe_shots: self.settings.probe_shots,
            agent_id: self.id,
            ..Status::default()
        };
        if let Some(outside_player) = &self.outside_player {
            status.policy = outside_player.name.into();
        }
        if let Some(episode) = &self.episode {
            let (state, reason) = episode.state_and_reason();
            status =
                Status { episode: episode.number, step: episode.step, state, reason, ..status };
        }
        if let Some(other_agent) = self.other_agent() {
            status.reason = format!("{}; {other_agent}", status.reason);
        }
        status
    }

    /// The Wumpus robot's commands, from the outstanding one, that no true percept can change.
    pub fn walk(&self) -> Option<Itinerary> {
        self.episode.as_ref()?.walk()
    }

    /// Ends the current game in `state`, even if the agent thinks that it has won.
    pub fn end_game(&mut self, state: State, reason: String) {
        self.solutions.cancel();
        if let Some(episode) = &mut self.episode {
            episode.end(state, reason);
        }
        self.send_status(false);
    }

    /// A warning, for as long as another agent publishes on these topics.
    pub fn other_agent(&self) -> Option<String> {
        let (id, _) = self.other_agent.filter(|it| self.now < it.1 + OTHER_AGENT_TIMEOUT)?;
        let remedy = "stop one, or give each a namespace";
        Some(format!("another agent (id {id}) is using these topics: {remedy}"))
    }

    fn handle_setup(&mut self, setup: &GameSetup) {
        let Ok(policy) = setup.policy.parse() else { return };
        self.requested_policy = Some((setup.episode, policy));
        let is_playing = |episode: &Episode| episode.number == setup.episode && !episode.is_over();
        if policy != self.settings.policy
            && self.outside_player.is_none()
            && self.episode.as_ref().is_some_and(is_playing)
        {
            self.fault(format!("the policy {policy} was asked for after the game had begun"));
        }
    }

    fn handle_board(&mut self, board: &Board) {
        let number = match self.history.classify(board) {
            BoardKind::New(number) => number,
            BoardKind::Repeat => return,
            BoardKind::Conflict => {
                return self.outbox.push_back(Output::Warning(format!(
                    "refused a different board for episode {}: each game needs a new number",
                    board.episode
                )));
            }
        };
        let requested = self.requested_policy.filter(|&(episode, _)| episode == number);
        let policy = requested.map_or(self.default_policy, |(_, policy)| policy);
        if policy != self.settings.policy {
            self.settings.policy = policy;
            self.solutions = SolutionCache::default();
        }
        match Problem::read(board, self.settings, self.conditions, self.hidden_sides) {
            Ok(problem) => self.start(number, board, problem),
            Err(error) => {
                self.solutions.cancel();
                self.episode = Some(Episode::faulted(number, format!("bad board: {error}")));
            }
        }
    }

    fn start(&mut self, number: u32, board: &Board, problem: Problem) {
        if let Problem::HotSpot(layout) = problem {
            self.outbox.extend(layout.warning().map(Output::Warning));
        }
        let mut episode = Episode::new(number, problem, board.given_size());
        if let Some(outside_player) = &self.outside_player {
            episode.begin_outside(outside_player.clone(), board, problem);
        } else if let Some(solution) = self.solutions.look_up(problem) {
            episode.begin(&solution);
        } else {
            let search = self.solutions.search_for(problem, self.settings);
            self.outbox.extend(search.map(Output::Search));
        }
        self.early_percepts.retain(|(percept, received_at)| {
            let is_fresh = self.now <= *received_at + UNNUMBERED_PERCEPT_LIFE;
            let is_for_this_game = percept.episode == number
                || percept.episode == UNNUMBERED && board.episode == UNNUMBERED && is_fresh;
            if is_for_this_game {
                episode.handle_feedback(Feedback::Percept(*percept));
            }
            !is_for_this_game && percept.episode != UNNUMBERED
        });
        self.episode = Some(episode);
    }

    fn handle_solved(&mut self, solved: Solved) {
        match (solved.0, &mut self.episode) {
            // The policy has changed since this search began.
            (SearchResult::Solution(_, Ok(Solution::Wumpus(strategy))), _)
                if strategy.settings() != self.settings => {}
            (SearchResult::Solution(problem, Ok(solution)), episode) => {
                if let Some(episode) = episode.as_mut().filter(|e| e.is_waiting_for(problem)) {
                    episode.begin(&solution);
                }
                self.solutions.keep(problem, solution);
            }
            (SearchResult::Reply(reply), Some(episode)) => episode.handle_reply(reply),
            _ => {}
        }
    }

    fn handle_feedback(&mut self, feedback: Feedback) {
        let number = feedback.episode();
        if let Some(episode) = &mut self.episode
            && is_for(number, episode.number)
        {
            return episode.handle_feedback(feedback);
        }
        match feedback {
            Feedback::Percept(percept) if percept.step == 0 && !self.history.has_seen(number) => {
                self.early_percepts.retain(|(kept, _)| kept.episode != number);
                if self.early_percepts.len() == MAX_EARLY_PERCEPTS {
                    self.early_percepts.pop_front();
                }
                self.early_percepts.push_back((percept, self.now));
            }
            // Robots go on answering when a new game has begun, and answer the referee's set-up.
            Feedback::Result(_) if self.history.has_seen(number) || number & SETUP_BIT != 0 => {}
            _ => {
                let expected = self.episode.as_ref().map(Episode::expectation);
                let expected = expected.unwrap_or_else(|| "expecting a board".into());
                self.outbox.push_back(Output::Note(format!("ignored {feedback}: {expected}")));
            }
        }
    }

    fn handle_status(&mut self, other: &Status) {
        if other.agent_id == self.id {
            return;
        }
        let is_new = self.other_agent().is_none();
        self.other_agent = Some((other.agent_id, self.now));
        if is_new {
            self.outbox.extend(self.other_agent().map(Output::Warning));
        }
        // Agents with the same settings give the same commands. With different settings, a percept
        // may answer the other agent's command.
        let ours = self.status();
        let same_game =
            [other, &ours].map(|s| s.state) == [State::Playing; 2] && other.episode == ours.episode;
        let theirs = self.other_settings.filter(|settings| settings.agent_id == other.agent_id);
        let differs = (&other.policy, other.probe_shots) != (&ours.policy, ours.probe_shots)
            || theirs.is_some_and(|settings| settings.conditions() != Ok(self.conditions));
        if same_game && differs {
            self.fault("another agent is playing this game with other settings".into());
        }
    }

    fn fault(&mut self, reason: String) {
        self.solutions.cancel();
        match &mut self.episode {
            Some(episode) if !episode.is_over() => episode.end(State::Fault, reason),
            _ => self.episode = Some(Episode::faulted(0, reason)),
        }
    }

    fn drop_game(&mut self) {
        self.solutions.cancel();
        self.history.forget_unnumbered();
        self.early_percepts.clear();
        self.episode = None;
    }

    /// Publishes the status when the episode or its state changes, and every second.
    fn send_status(&mut self, ticked: bool) {
        // Most inputs change nothing here, and a status takes longer to word than a step to play.
        let is_still_playing = |(old, episode): (&Status, &Episode)| {
            (old.episode, old.state) == (episode.number, State::Playing) && !episode.is_over()
        };
        if !ticked
            && self.published.as_ref().zip(self.episode.as_ref()).is_some_and(is_still_playing)
        {
            return;
        }
        let mut status = self.status();
        status.reason = printable(&status.reason);
        let changed = match &self.published {
            Some(old) => {
                (old.episode, old.state) != (status.episode, status.state)
                    || status.state == State::Fault && old.reason != status.reason
            }
            None => status.state != State::Idle,
        };
        if changed || ticked && self.now >= self.status_due {
            self.status_due = self.now + STATUS_PERIOD;
            // The settings are repeated, so that any part of a recording has them. Default settings
            // are not sent.
            let is_new_game =
                self.published.as_ref().is_none_or(|old| old.episode != status.episode);
            if self.conditions != Conditions::default() && (is_new_game || !changed) {
                let settings = Message::AgentSettings(self.further_settings());
                self.outbox.push_back(Output::Message(settings));
            }
            self.published = Some(status.clone());
            self.outbox.push_back(Output::Message(Message::Status(status)));
        }
    }
}
