//! An outside program as a player. The program reads what `womper pipe` reads, never the world.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use serde::Serialize;

use super::answer::{Answer, JumpFinder, quoted};
use super::process::{MAX_OUTPUT_BYTES, Process, ProcessError};
use super::{ActionSource, Choice, Observation};
use crate::games::hotspot::{Attempt, Hop, Layout};
use crate::protocol::{Board, CommandResult, Game, Message};

/// The extra time allowed for the first action of a game.
const STARTUP_TIME: Duration = Duration::from_secs(3);
/// Nearly three times the longest solution, and few enough commands for the referee's step limit.
const MAX_JUMPS: usize = 160;
const MAX_HOT_SPOT_ANSWERS: u32 = 1000;

#[derive(Clone, Debug)]
pub(crate) struct ProgramOptions {
    /// A line for the shell.
    pub command: String,
    /// The time for one action.
    pub time_limit: Duration,
    /// Leave the width and the height out of a Wumpus board.
    pub hides_size: bool,
    /// Copy the program's standard error to womper's.
    pub echoes_errors: bool,
}

impl ProgramOptions {
    /// The name of an agent that plays for a program.
    pub(crate) const NAME: &str = "program";
    pub(crate) const USUAL_TIME_LIMIT: Duration = Duration::from_secs(2);

    pub(crate) fn time_limit(seconds: f64) -> anyhow::Result<Duration> {
        ensure!((0.001..=86_400.0).contains(&seconds), "expected seconds, from 0.001 to 86400");
        Ok(Duration::from_secs_f64(seconds))
    }

    /// Refuses a command that could only forfeit every game.
    pub(crate) fn new(command: &str) -> anyhow::Result<Self> {
        let words = shlex::split(command).context("a quote is not closed")?;
        let first = words.first().filter(|word| !word.is_empty()).context("it is empty")?;
        if first.chars().all(|c| c.is_alphanumeric() || " ._-+/".contains(c)) {
            let is_there =
                r#"case $1 in */*) [ -f "$1" ] && [ -x "$1" ] ;; *) command -v -- "$1"; esac"#;
            let mut shell = Command::new("/bin/sh");
            let found = shell.args(["-c", is_there, "sh", first]).stdout(Stdio::null()).status()?;
            let hint = if first.ends_with(".py") { "; write python3 before it" } else { "" };
            ensure!(found.success(), "there is no program {} to run{hint}", quoted(first));
        }
        let (command, time_limit) = (command.to_owned(), Self::USUAL_TIME_LIMIT);
        Ok(Self { command, time_limit, hides_size: false, echoes_errors: false })
    }
}

/// Why a program lost a game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Forfeit {
    pub cause: String,
    /// The last lines of the program's standard error.
    pub stderr: Vec<String>,
}

/// An outside agent's program. One process plays game after game, and is replaced after a forfeit.
pub(crate) struct AgentProgram {
    options: ProgramOptions,
    process: Option<Process>,
    /// The standard error of the process that was killed in this game.
    last_stderr: Vec<String>,
}

impl AgentProgram {
    pub(crate) fn new(options: ProgramOptions) -> Self {
        Self { options, process: None, last_stderr: Vec::new() }
    }

    /// Call this when a game has ended in a fault, whether the program or the referee caused the
    /// ending.
    pub(crate) fn forfeit(&mut self, cause: &str) -> Forfeit {
        self.kill();
        Forfeit { cause: cause.to_owned(), stderr: std::mem::take(&mut self.last_stderr) }
    }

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
        let process = Process::start(&self.options.command, self.options.echoes_errors);
        self.process = Some(process.map_err(|error| format!("could not be started: {error}"))?);
        self.ask(lines, episode, limit)
    }

    fn ask(&mut self, lines: &str, episode: u32, limit: Duration) -> Result<Answer, String> {
        let deadline = Instant::now() + limit;
        let process = self.process.as_mut().ok_or("was stopped")?;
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
        Err(match error {
            ProcessError::TimedOut => format!("took over {} s to answer", limit.as_secs_f64()),
            ProcessError::TooMuchOutput => {
                format!("flooded its output with over {} MiB and no answer", MAX_OUTPUT_BYTES >> 20)
            }
            ProcessError::Closed => match process.exit() {
                Some(ending) => format!("{ending} in place of an answer"),
                None => "closed its output".into(),
            },
        })
    }

    /// An unasked answer would shift every later answer by a step.
    fn check_no_unasked_answer(&mut self, episode: u32) -> Result<(), String> {
        let Some(process) = &mut self.process else { return Ok(()) };
        while let Some(line) = process.buffered_line() {
            if Answer::read(&line, episode)?.is_some() {
                let line = quoted(&line);
                return Err(format!(
                    "flooded its output: it wrote {line} with no percept to answer"
                ));
            }
        }
        Ok(())
    }

    fn next_act(
        &mut self,
        Observation { board, percept, bump }: &Observation,
    ) -> Result<Choice, String> {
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
            let board = serde_json::json!({"episode": episode, "game": game, "pits": pits});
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
