//! The agent's side of an episode: boards, percepts and results in; commands and status out.

mod episode;
mod history;
mod other_agents;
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
use self::history::{BoardNews, History};
use self::other_agents::OtherAgents;
use self::problem::Problem;
use self::search::{Finding, Solution, SolutionCache};
pub use self::search::{Search, Solved};
use crate::games::wumpus::{Conditions, Policy, Settings};
use crate::play::outside::Outsider;
use crate::protocol::{
    AgentSettings, Board, GameSetup, Message, Percept, SETUP_BIT, State, Status, UNNUMBERED,
    UNNUMBERED_PERCEPT_LIFE, is_for, printable,
};

const STATUS_PERIOD: Duration = Duration::from_secs(1);
/// How many percepts may wait for their boards.
const MAX_EARLY_PERCEPTS: usize = 64;

/// Something that happens to an [`Agent`].
#[derive(Debug)]
#[non_exhaustive]
pub enum Input {
    /// A board, a percept, a result, or the status of any agent. Other messages are ignored.
    Message(Message),
    /// Time has passed. Only this input makes the agent repeat itself.
    Tick,
    /// A [`Search`] has ended.
    Solved(Solved),
    /// Drop the current game, and take the next episode-0 board as new.
    Reset,
    /// Input came that could not be read, for this reason. The game ends in a fault.
    Unreadable(String),
}

/// Something that an [`Agent`] asks of its host.
#[derive(Debug)]
#[non_exhaustive]
pub enum Output {
    /// Publish this.
    Message(Message),
    /// Run this, on any thread, and hand back [`Input::Solved`].
    Search(Search),
    /// Log this: an input was stale or a repeat.
    Note(String),
    /// Log this where a person will see it.
    Warning(String),
}

/// Plays Wumpus and Hot Spot. It has no clock, thread or socket, so the node, the pipe, the
/// offline game and a replay all run this same code, and the same inputs give the same commands.
///
/// It is a [state machine](crate#state-machines), driven by [`handle_input`](Self::handle_input). On
/// a link that loses nothing, a host can call [`respond`](Self::respond) instead.
///
/// ```
/// use womper::protocol::{Action, Board, Message, Percept};
/// use womper::{Agent, Settings};
///
/// let mut agent = Agent::new(Settings::default(), 1);
/// agent.respond(Message::Board(Board { episode: 7, ..Board::default() }));
/// let replies = agent.respond(Message::Percept(Percept { episode: 7, ..Percept::default() }));
///
/// let Message::Command(command) = &replies[0] else { panic!("the command comes first") };
/// assert_eq!((command.step, command.action), (1, Action::Move));
/// ```
pub struct Agent {
    /// Those of the current game.
    settings: Settings,
    own_policy: Policy,
    /// The latest game for which a policy was asked.
    asked_policy: Option<(u32, Policy)>,
    conditions: Conditions,
    /// Who chooses in place of the policy.
    outsider: Option<Outsider>,
    id: u64,
    now: Duration,
    episode: Option<Episode>,
    history: History,
    solutions: SolutionCache,
    other_agents: OtherAgents,
    other_settings: Option<AgentSettings>,
    early_percepts: VecDeque<(Percept, Duration)>,
    outbox: VecDeque<Output>,
    published: Option<Status>,
    status_due: Duration,
}

impl Agent {
    /// `id` should be new at each start. It also seeds the numbers given to episode-0 boards.
    pub fn new(settings: Settings, id: u64) -> Self {
        Self {
            settings,
            own_policy: settings.policy,
            asked_policy: None,
            conditions: Conditions::default(),
            outsider: None,
            id,
            now: Duration::ZERO,
            episode: None,
            history: History::new(id),
            solutions: SolutionCache::new(settings),
            other_agents: OtherAgents::default(),
            other_settings: None,
            early_percepts: VecDeque::new(),
            outbox: VecDeque::new(),
            published: None,
            status_due: Duration::ZERO,
        }
    }

    /// Plays Wumpus in an arena that differs so from the stated rules.
    #[must_use]
    pub fn with_conditions(self, conditions: Conditions) -> Self {
        Self { conditions, ..self }
    }

    pub(crate) fn conditions(&self) -> Conditions {
        self.conditions
    }

    /// What [`Status`] has no field for.
    pub(crate) fn further_settings(&self) -> AgentSettings {
        AgentSettings::new(self.id, self.conditions)
    }

    /// Plays what `outsider` chooses.
    pub(crate) fn for_outsider(self, outsider: Outsider) -> Self {
        Self { outsider: Some(outsider), ..self }
    }

    /// Takes one input. `now` is the time since any fixed moment, and never goes back.
    pub fn handle_input(&mut self, now: Duration, input: Input) {
        self.now = now;
        let ticked = matches!(input, Input::Tick);
        match input {
            Input::Message(Message::Board(board)) => self.take_board(&board),
            Input::Message(Message::Percept(percept)) => self.take(Feedback::Percept(percept)),
            Input::Message(Message::Result(result)) => self.take(Feedback::Result(result)),
            Input::Message(Message::Status(status)) => self.take_status(&status),
            Input::Message(Message::AgentSettings(other)) if other.agent_id != self.id => {
                self.other_settings = Some(other);
            }
            Input::Message(Message::GameSetup(setup)) => self.take_setup(&setup),
            Input::Message(_) | Input::Tick => {}
            Input::Solved(solved) => self.take_solution(solved),
            Input::Reset => self.drop_game(),
            Input::Unreadable(reason) => self.fault(reason),
        }
        if let Some(episode) = &mut self.episode {
            episode.send_outputs(now, ticked, &mut self.outbox);
        }
        self.send_status(ticked);
    }

    /// The next thing for the host to do, if any.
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
        let outputs = self.settle(Input::Message(message)).into_iter();
        outputs
            .filter_map(|output| match output {
                Output::Message(message) => Some(message),
                _ => None,
            })
            .collect()
    }

    /// Like [`Self::respond`], for any input, and keeping the notes and warnings.
    pub(crate) fn settle(&mut self, input: Input) -> Vec<Output> {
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

    /// How the game stands now.
    pub fn status(&self) -> Status {
        let mut status = Status {
            reason: "waiting for a board".into(),
            policy: self.settings.policy.to_string(),
            probe_shots: self.settings.probe_shots,
            agent_id: self.id,
            ..Status::default()
        };
        if let Some(outsider) = &self.outsider {
            status.policy = outsider.name.into();
        }
        if let Some(episode) = &self.episode {
            status.episode = episode.number();
            status.step = episode.step();
            (status.state, status.reason) = episode.standing();
        }
        if let Some(other_agent) = self.other_agent() {
            status.reason = format!("{}; {other_agent}", status.reason);
        }
        status
    }

    /// Ends the current game so, even if the agent thinks that it has won.
    #[cfg_attr(not(feature = "ros"), allow(dead_code))]
    pub(crate) fn end_game(&mut self, state: State, reason: String) {
        self.solutions.cancel();
        if let Some(episode) = &mut self.episode {
            episode.end(state, reason);
        }
        self.send_status(false);
    }

    /// A complaint, for as long as another agent is heard on these topics.
    pub(crate) fn other_agent(&self) -> Option<String> {
        self.other_agents.complaint(self.now)
    }

    fn take_setup(&mut self, setup: &GameSetup) {
        let Ok(policy) = setup.policy.parse() else { return };
        self.asked_policy = Some((setup.episode, policy));
        let is_playing =
            |episode: &Episode| episode.number() == setup.episode && !episode.is_over();
        if policy != self.settings.policy
            && self.outsider.is_none()
            && self.episode.as_ref().is_some_and(is_playing)
        {
            self.fault(format!("the policy {policy} was asked for after the game had begun"));
        }
    }

    fn take_board(&mut self, board: &Board) {
        let number = match self.history.judge(board) {
            BoardNews::New(number) => number,
            BoardNews::Repeat => return,
            BoardNews::Conflict => {
                return self.outbox.push_back(Output::Warning(format!(
                    "refused a different board for episode {}: each game needs a new number",
                    board.episode
                )));
            }
        };
        let asked = self.asked_policy.filter(|&(episode, _)| episode == number);
        let policy = asked.map_or(self.own_policy, |(_, policy)| policy);
        if policy != self.settings.policy {
            self.settings.policy = policy;
            self.solutions = SolutionCache::new(self.settings);
        }
        match Problem::read(board, self.settings, self.conditions) {
            Ok(problem) => self.start(number, board, problem),
            Err(error) => {
                self.solutions.cancel();
                self.episode = Some(Episode::faulted(number, format!("bad board: {error}")));
            }
        }
    }

    fn start(&mut self, number: u32, board: &Board, problem: Problem) {
        self.outbox.extend(problem.warning().map(Output::Warning));
        let mut episode = Episode::new(number, problem);
        self.early_percepts.retain(|(percept, heard)| {
            let is_fresh = self.now <= *heard + UNNUMBERED_PERCEPT_LIFE;
            let is_for_this_game = percept.episode == number
                || percept.episode == UNNUMBERED && board.episode == UNNUMBERED && is_fresh;
            if is_for_this_game {
                episode.take(Feedback::Percept(*percept));
            }
            !is_for_this_game && percept.episode != UNNUMBERED
        });
        if let Some(outsider) = &self.outsider {
            episode.begin_outside(outsider.clone(), board);
        } else if let Some(solution) = self.solutions.look_up(problem) {
            episode.begin(&solution);
        } else {
            self.outbox.extend(self.solutions.search_for(problem).map(Output::Search));
        }
        self.episode = Some(episode);
    }

    fn take_solution(&mut self, solved: Solved) {
        match (solved.0, &mut self.episode) {
            // The policy has changed since this search began.
            (Finding::Solution(_, Ok(Solution::Wumpus(strategy))), _)
                if strategy.settings() != self.settings => {}
            (Finding::Solution(problem, Ok(solution)), episode) => {
                if let Some(episode) = episode.as_mut().filter(|e| e.is_waiting_for(problem)) {
                    episode.begin(&solution);
                }
                self.solutions.keep(problem, solution);
            }
            (Finding::Reply(reply), Some(episode)) => episode.take_reply(reply),
            _ => {}
        }
    }

    fn take(&mut self, answer: Feedback) {
        let number = answer.episode();
        if let Some(episode) = &mut self.episode
            && is_for(number, episode.number())
        {
            return episode.take(answer);
        }
        match answer {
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
                self.outbox.push_back(Output::Note(format!("ignored {answer}: {expected}")));
            }
        }
    }

    fn take_status(&mut self, other: &Status) {
        if other.agent_id == self.id {
            return;
        }
        if self.other_agents.hear(self.now, other.agent_id) {
            self.outbox.extend(self.other_agent().map(Output::Warning));
        }
        // Agents with the same settings give the same commands. With others, a percept may be
        // the answer to a command that was not ours.
        let ours = self.status();
        let same_game =
            [other, &ours].map(|s| s.state) == [State::Playing; 2] && other.episode == ours.episode;
        let theirs = self.other_settings.filter(|it| it.agent_id == other.agent_id);
        let differs = (&other.policy, other.probe_shots) != (&ours.policy, ours.probe_shots)
            || theirs.is_some_and(|it| it.conditions() != Ok(self.conditions));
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

    /// Status goes out when the game's standing changes, and every second.
    fn send_status(&mut self, ticked: bool) {
        // Most inputs change nothing here, and wording a status takes longer than a step does.
        let plays_on = |(old, episode): (&Status, &Episode)| {
            (old.episode, old.state) == (episode.number(), State::Playing) && !episode.is_over()
        };
        if !ticked && self.published.as_ref().zip(self.episode.as_ref()).is_some_and(plays_on) {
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
            // Repeated, so that any part of a recording has them. No word means the defaults.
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
