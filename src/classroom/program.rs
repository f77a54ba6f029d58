//! An outside program as a player. The program reads what `womper pipe` reads, never the world.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use serde::Serialize;
use serde_json::json;
use womper_core::games::hotspot::{Attempt, Hop, Layout};
use womper_core::games::wumpus::{CHARGED_ACTIONS, DEATH_PENALTY};
use womper_core::offline::Transcript;
use womper_core::outside::{ActionSource, Choice, Observation, OutsidePlayer};
use womper_core::protocol::{Board, CommandResult, Game, Message, State, Status};

use crate::ProgramOptions;
use crate::answer::{Answer, JumpFinder, act_of, quoted};
use crate::process::{Process, Stopwatch};

/// The extra time allowed for the first action of a game.
pub(super) const STARTUP_TIME: Duration = Duration::from_secs(3);
/// Nearly three times the longest solution, and few enough commands for the referee's step limit.
const MAX_JUMPS: usize = 160;
const MAX_HOT_SPOT_ANSWERS: u32 = 1000;

/// Why a program lost a game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Forfeit {
    pub cause: String,
    /// The last lines of the program's standard error.
    pub stderr: Vec<String>,
    /// The program hung, crashed or could not be started.
    #[serde(skip)]
    pub is_breakdown: bool,
}

impl Forfeit {
    /// Of a program that runs, but has done wrong.
    pub fn new(cause: String) -> Self {
        Self { cause, stderr: Vec::new(), is_breakdown: false }
    }

    pub fn breakdown(cause: String) -> Self {
        Self { is_breakdown: true, ..Self::new(cause) }
    }

    /// The cause, and the line of the standard error that most likely names the error.
    pub fn summary(&self) -> String {
        // A trace's other lines are indented, in Python and in Java.
        let headings = || self.stderr.iter().rev().filter(|line| !line.starts_with(' '));
        match headings().find(|line| line.contains("error:")).or(headings().next()) {
            Some(error) if self.is_breakdown => format!("{}: {error}", self.cause),
            _ => self.cause.clone(),
        }
    }
}

/// The cause, and under it the end of the program's standard error.
impl fmt::Display for Forfeit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.cause)?;
        self.stderr.iter().try_for_each(|line| write!(f, "\n  | {line}"))
    }
}

/// A program that an agent plays for, and that its host tells how each game has ended.
pub struct SharedProgram(Arc<Mutex<AgentProgram>>);

impl SharedProgram {
    pub fn new(options: ProgramOptions) -> Self {
        let program = AgentProgram {
            options,
            process: None,
            last_stderr: Vec::new(),
            has_broken_down: false,
            time_spent: Duration::ZERO,
        };
        Self(Arc::new(Mutex::new(program)))
    }

    pub fn player(&self) -> OutsidePlayer {
        let player = OutsidePlayer::new("program", self.0.clone());
        OutsidePlayer { is_climb_harmless: self.lock().options.is_climb_harmless, ..player }
    }

    /// A fault is a forfeit, whether the program or the referee has caused it.
    pub fn end_game(&self, ending: &Status, score: Option<i32>) -> Option<Forfeit> {
        let program = &mut *self.lock();
        if ending.state != State::Fault {
            program.tell_outcome(ending, score);
            return None;
        }
        program.kill();
        let (cause, stderr) = (ending.reason.clone(), std::mem::take(&mut program.last_stderr));
        Some(Forfeit { cause, stderr, is_breakdown: program.has_broken_down })
    }

    /// Ends the game, and returns its forfeit and its score.
    ///
    /// A forfeit costs as much as a death, or a program would gain by
    /// crashing in place of walking home. An endless game has paid for itself.
    pub fn end_offline_game(&self, game: &Transcript) -> (Option<Forfeit>, Option<i32>) {
        if !game.is_endless {
            let forfeit = self.end_game(&game.ending, game.score);
            let penalty = if forfeit.is_some() { DEATH_PENALTY } else { 0 };
            return (forfeit, game.score.map(|score| score - penalty));
        }
        let actions = crate::review::history(&game.messages).acts.len() as u32;
        let reason =
            format!("the game was cut off at the limit of {actions} steps; it may go in circles");
        if self.lock().options.course.is_none() {
            let refund = actions.saturating_sub(CHARGED_ACTIONS);
            let score = game.score.map(|score| score.saturating_add_unsigned(refund));
            return (self.end_game(&Status { reason, ..game.ending.clone() }, score), score);
        }
        // In the courses the agent lives on, with its memory.
        self.lock().tell_outcome(&game.ending, game.score);
        (Some(Forfeit::new(reason)), game.score)
    }

    /// How long it has computed or slept, in all its games.
    pub(super) fn time_spent(&self) -> Duration {
        self.lock().time_spent
    }

    /// Ends the process, and counts the Wumpus actions that it wrote with no percept to answer.
    pub(super) fn count_spare_answers(&self) -> usize {
        let lines = self.lock().process.take().map(Process::shut_down).unwrap_or_default();
        lines.iter().filter_map(|line| act_of(line.split('#').next()?.trim())).count()
    }

    fn lock(&self) -> MutexGuard<'_, AgentProgram> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// An outside agent's program. One process plays game after game, and is replaced after a forfeit.
struct AgentProgram {
    options: ProgramOptions,
    process: Option<Process>,
    /// The standard error of the process that was killed in this game.
    last_stderr: Vec<String>,
    /// The latest query has had no answer at all.
    has_broken_down: bool,
    time_spent: Duration,
}

impl AgentProgram {
    fn kill(&mut self) {
        if let Some(process) = self.process.take() {
            self.last_stderr = process.kill();
        }
    }

    fn tell_outcome(&mut self, Status { episode, state, .. }: &Status, score: Option<i32>) {
        let Some(process) = self.process.as_mut().filter(|_| self.options.tells_outcome) else {
            return;
        };
        let outcome = json!({"outcome": {"episode": episode, "state": state, "score": score}});
        // A program that does not take the line will not take its next board either.
        let _ = process.send(format!("{outcome}\n").as_bytes(), &mut Stopwatch::new(STARTUP_TIME));
    }

    /// Starts a game with `lines`, and gives the first answer. Lines are read only when an answer is
    /// due, so that it cannot matter when they arrive.
    fn start_game(&mut self, board: &Board, lines: &str) -> Result<Answer, String> {
        let (episode, limit) = (board.episode, self.options.time_limit + STARTUP_TIME);
        if self.process.is_some() {
            let answer = self.ask(lines, episode, limit);
            // A program that plays one game and exits, or goes on writing after it, may have done
            // nothing wrong in this game. A new process shows that.
            let is_from_last_game = match &answer {
                Ok(Answer::Text { text, .. }) if board.game == Game::HotSpot => {
                    Layout::from_rows(&board.rows)
                        .is_ok_and(|it| Attempt::new(it).read(text).is_err())
                }
                Ok(Answer::Text { text, .. }) => act_of(text).is_none(),
                Ok(Answer::Unsolvable) => board.game != Game::HotSpot,
                Ok(Answer::Command(_)) => false,
                Err(_) if !self.has_broken_down => true,
                Err(_) => self.process.as_mut().is_some_and(Process::has_succeeded),
            };
            if !is_from_last_game {
                return answer;
            }
        }
        self.process = None;
        self.last_stderr.clear();
        let process = Process::start(&self.options);
        self.has_broken_down = process.is_err();
        self.process = Some(process.map_err(|error| format!("could not be started: {error}"))?);
        self.ask(lines, episode, limit)
    }

    fn ask(&mut self, lines: &str, episode: u32, limit: Duration) -> Result<Answer, String> {
        let mut watch = Stopwatch::new(limit);
        let process = self.process.as_mut().ok_or("was stopped")?;
        self.has_broken_down = false;
        let sent = process.send(lines.as_bytes(), &mut watch);
        let error = loop {
            let line = sent.and_then(|()| process.line(&mut watch));
            self.time_spent += std::mem::take(&mut watch.spent);
            match line {
                Ok(line) => match Answer::read(&line, episode)? {
                    Some(answer) => return Ok(answer),
                    None => continue,
                },
                Err(error) => break error,
            }
        };
        self.has_broken_down = true;
        Err(process.explain(error))
    }

    fn next_act(&mut self, observation: &Observation) -> Result<Choice, String> {
        let Observation { board, percept, bump } = observation;
        let mut percept_line = line(&Message::Percept(*percept));
        // Only a true bump is written, so that readers of the released percept keep working.
        if *bump {
            percept_line.insert_str(percept_line.len() - "}}\n".len(), ",\"bump\":true");
        }
        let answer = match board {
            Some(board) => self.start_game(board, &(self.board_line(board) + &percept_line))?,
            None => self.ask(&percept_line, percept.episode, self.options.time_limit)?,
        };
        answer.choice(percept.step + 1)
    }

    fn board_line(&self, board: &Board) -> String {
        let Board { episode, game, pits, .. } = *board;
        if self.options.hides_size {
            let mut board = json!({"episode": episode, "game": game, "pits": pits});
            if let earlier @ 1.. = episode.saturating_sub(1) % self.options.tries {
                board["try"] = json!(earlier + 1);
            }
            return format!("{{\"board\":{board}}}\n");
        }
        let size = board.size();
        line(&Message::Board(Board { width: size.width, height: size.height, ..board.clone() }))
    }

    /// Collects a Hot Spot solution. Each answer is reported as done at once, but no robot moves
    /// until the whole solution is legal.
    fn solve(&mut self, board: &Board, layout: Layout) -> Result<Option<Vec<Hop>>, String> {
        let (episode, mut attempt) = (board.episode, Attempt::new(layout));
        let mut finder = JumpFinder::new(&attempt);
        let mut answer = self.start_game(board, &line(&Message::Board(board.clone())))?;
        for step in 1..=MAX_HOT_SPOT_ANSWERS {
            let hop = match answer {
                Answer::Unsolvable => return Ok(None),
                Answer::Command(command) => finder.follow(&attempt, &command)?,
                Answer::Text { text, .. } if is_finish(&text) => {
                    return Err("finished before red was home".into());
                }
                Answer::Text { text, .. } => Some(
                    attempt.read(&text).map_err(|why| format!("wrote {}: {why}", quoted(&text)))?,
                ),
            };
            if let Some(hop) = hop {
                let number = attempt.hops().len() + 1;
                attempt.jump(hop).map_err(|why| format!("made jump {number}, {hop}, but {why}"))?;
            }
            if attempt.layout().is_solved() {
                return Ok(Some(attempt.hops().to_vec()));
            }
            if attempt.hops().len() == MAX_JUMPS {
                return Err(format!("passed the limit of {MAX_JUMPS} jumps"));
            }
            let result = CommandResult { episode, step, ok: true, ..CommandResult::default() };
            answer = self.ask(&line(&Message::Result(result)), episode, self.options.time_limit)?;
        }
        Err(format!("passed the limit of {MAX_HOT_SPOT_ANSWERS} steps"))
    }

    fn kill_and_explain(&mut self, cause: &str) -> String {
        self.kill();
        format!("the program {cause}")
    }
}

impl ActionSource for AgentProgram {
    fn act(&mut self, observation: &Observation) -> Result<Choice, String> {
        self.next_act(observation).map_err(|cause| self.kill_and_explain(&cause))
    }

    fn jumps(&mut self, board: &Board, layout: Layout) -> Result<Option<Vec<Hop>>, String> {
        self.solve(board, layout).map_err(|cause| self.kill_and_explain(&cause))
    }
}

impl Drop for AgentProgram {
    fn drop(&mut self) {
        if let Some(process) = self.process.take() {
            process.shut_down();
        }
    }
}

fn is_finish(text: &str) -> bool {
    text.eq_ignore_ascii_case("finish")
}

fn line(message: &Message) -> String {
    serde_json::to_string(message).expect("every message has a JSON form") + "\n"
}
