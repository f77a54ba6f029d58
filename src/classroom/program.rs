//! An outside program as a player. The program reads what `womper pipe` reads, never the world.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use serde::Serialize;
use serde_json::json;
use womper_core::games::hotspot::{Attempt, Hop, Layout};
use womper_core::outside::{ActionSource, Choice, Observation, OutsidePlayer};
use womper_core::protocol::{Board, CommandResult, Game, Message, State, Status};

use crate::ProgramOptions;
use crate::answer::{Answer, JumpFinder, quoted};
use crate::process::{MAX_OUTPUT_BYTES, Process, ProcessError};

/// The extra time allowed for the first action of a game.
const STARTUP_TIME: Duration = Duration::from_secs(3);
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
        let Status { episode, state, reason, .. } = ending;
        if *state == State::Fault {
            program.kill();
            let (cause, stderr) = (reason.clone(), std::mem::take(&mut program.last_stderr));
            return Some(Forfeit { cause, stderr, is_breakdown: program.has_broken_down });
        }
        let process = program.process.as_mut().filter(|_| program.options.tells_outcome)?;
        let outcome = json!({"outcome": {"episode": episode, "state": state, "score": score}});
        // A program that does not take the line will not take its next board either.
        let _ = process.send(format!("{outcome}\n").as_bytes(), Instant::now() + STARTUP_TIME);
        None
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
}

impl AgentProgram {
    fn kill(&mut self) {
        if let Some(process) = self.process.take() {
            self.last_stderr = process.kill();
        }
    }

    /// Starts a game with `lines`, and gives the first answer.
    fn start_game(&mut self, board: &Board, lines: &str) -> Result<Answer, String> {
        let (episode, limit) = (board.episode, self.options.time_limit + STARTUP_TIME);
        self.process.iter_mut().for_each(|process| process.poll_pipes(Duration::ZERO));
        if self.process.is_some() && self.check_no_unasked_answer(episode).is_ok() {
            let answer = self.ask(lines, episode, limit);
            // A program that plays one game and exits, or closes its jumps with `finish`, has
            // done nothing wrong in this game.
            let is_from_last_game = match &answer {
                Ok(Answer::Text { text, .. }) => board.game == Game::HotSpot && is_finish(text),
                Ok(_) => false,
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
        let deadline = Instant::now() + limit;
        let process = self.process.as_mut().ok_or("was stopped")?;
        self.has_broken_down = false;
        let sent = process.send(lines.as_bytes(), deadline);
        let error = loop {
            match sent.and_then(|()| process.line(deadline)) {
                Ok(line) => match Answer::read(&line, episode)? {
                    Some(answer) => return Ok(answer),
                    None => continue,
                },
                Err(error) => break error,
            }
        };
        self.has_broken_down = true;
        Err(match error {
            ProcessError::TimedOut => format!("took over {} s to answer", limit.as_secs_f64()),
            ProcessError::TooMuchOutput => {
                format!("flooded its output with over {} MiB and no answer", MAX_OUTPUT_BYTES >> 20)
            }
            ProcessError::Closed => match process.exit() {
                Some(ending) => format!("{ending} before it had answered"),
                None => "closed its output".into(),
            },
        })
    }

    /// An unasked answer would shift every later answer by a step.
    fn check_no_unasked_answer(&mut self, episode: u32) -> Result<(), String> {
        let Some(process) = &mut self.process else { return Ok(()) };
        while let Some(line) = process.buffered_line() {
            if Answer::read(&line, episode)?.is_some() {
                let wrote = format!("it wrote {} with no percept to answer", quoted(&line));
                return Err(format!("flooded its output: {wrote}"));
            }
        }
        Ok(())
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
            None => {
                self.check_no_unasked_answer(percept.episode)?;
                self.ask(&percept_line, percept.episode, self.options.time_limit)?
            }
        };
        answer.choice(percept.step + 1)
    }

    fn board_line(&self, board: &Board) -> String {
        let Board { episode, game, pits, .. } = *board;
        if self.options.hides_size {
            let board = json!({"episode": episode, "game": game, "pits": pits});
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
