//! A child process with line-based pipes. No call here blocks past its deadline.

use std::io::{self, ErrorKind, Read, Write};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, kill_process_group};
use womper_core::games::text::{decode, printable};

use crate::ProgramOptions;

/// The most that a process may write between two queries: hundreds of the longest real lines.
pub(super) const MAX_OUTPUT_BYTES: usize = 1 << 20;
/// How much of the end of standard error is kept.
const KEPT_ERROR_BYTES: usize = 2000;
const CHUNK_BYTES: usize = 1 << 16;
/// How long a process that has closed a pipe may take to exit.
const EXIT_TIMEOUT: Duration = Duration::from_millis(500);

/// A shell script that leads the process group, and kills the group when its own input closes. The
/// input closes even if womper is killed.
const GUARD_SCRIPT: &str = "read -r line; kill -s KILL 0";

#[derive(Clone, Copy, Debug)]
pub(super) enum ProcessError {
    TimedOut,
    TooMuchOutput,
    /// The process has exited, or closed a pipe.
    Closed,
}

pub(super) struct Process {
    guard: Child,
    /// Each of its pipes is set to `None` once it is closed.
    child: Child,
    chunk: Vec<u8>,
    /// The output since the latest query, and how many of its bytes were returned as lines.
    written: Vec<u8>,
    consumed: usize,
    stderr_tail: Vec<u8>,
    echoes_errors: bool,
}

impl Process {
    /// Runs the command in a shell, in a process group of its own.
    pub(super) fn start(options: &ProgramOptions) -> io::Result<Self> {
        let &ProgramOptions { ref command, ref folder, echoes_errors, .. } = options;
        let shell = |script: &str, output: fn() -> Stdio| {
            let mut shell = Command::new("/bin/sh");
            shell.args(["-c", script]).stdin(Stdio::piped()).stdout(output()).stderr(output());
            shell
        };
        let mut guard = shell(GUARD_SCRIPT, Stdio::null).process_group(0).spawn()?;
        let mut program = shell(command, Stdio::piped);
        // Python would otherwise hold its answers back until it had a few kilobytes of them.
        program.env("PYTHONUNBUFFERED", "1").process_group(guard.id() as i32);
        // It would also walk through a set of strings in another order in each run.
        program.env("PYTHONHASHSEED", "0").current_dir(folder);
        let child = program.spawn().inspect_err(|_| drop(guard.wait()))?;
        let process = Self {
            guard,
            child,
            chunk: vec![0; CHUNK_BYTES],
            written: Vec::new(),
            consumed: 0,
            stderr_tail: Vec::new(),
            echoes_errors,
        };
        if let Some(input) = &process.child.stdin {
            rustix::io::ioctl_fionbio(input, true)?;
        }
        Ok(process)
    }

    /// A process that closed its input may still have answered, so only [`Self::line`] reports
    /// [`ProcessError::Closed`].
    pub(super) fn send(&mut self, mut bytes: &[u8], deadline: Instant) -> Result<(), ProcessError> {
        self.written.drain(..std::mem::take(&mut self.consumed));
        while let (Some(input), [_, ..]) = (&mut self.child.stdin, bytes) {
            match input.write(bytes) {
                Ok(count) => bytes = &bytes[count..],
                Err(_) if Instant::now() >= deadline => return Err(ProcessError::TimedOut),
                Err(error) if error.kind() == ErrorKind::BrokenPipe => self.child.stdin = None,
                Err(_) => self.poll_pipes(Duration::from_millis(1)),
            }
        }
        Ok(())
    }

    pub(super) fn line(&mut self, deadline: Instant) -> Result<String, ProcessError> {
        loop {
            if let Some(line) = self.buffered_line() {
                return Ok(line);
            }
            if self.has_too_much_output() {
                return Err(ProcessError::TooMuchOutput);
            }
            if self.child.stdout.is_none() {
                return Err(ProcessError::Closed);
            }
            self.poll_pipes(
                deadline.checked_duration_since(Instant::now()).ok_or(ProcessError::TimedOut)?,
            );
        }
    }

    /// The next line in the buffer, without blocking. The final line needs no line ending.
    pub(super) fn buffered_line(&mut self) -> Option<String> {
        let rest = &self.written[self.consumed..];
        let last = (self.child.stdout.is_none() && !rest.is_empty()).then_some(rest.len());
        let length = rest.iter().position(|&byte| byte == b'\n').map(|at| at + 1).or(last)?;
        self.consumed += length;
        Some(decode(&rest[..length]).into_owned())
    }

    /// Reads the available output, after waiting at most `timeout` for some.
    pub(super) fn poll_pipes(&mut self, timeout: Duration) {
        let output = self.child.stdout.as_ref().filter(|_| !self.has_too_much_output());
        let mut pipes = Vec::with_capacity(2);
        pipes.extend(output.map(|pipe| PollFd::new(pipe, PollFlags::IN)));
        pipes.extend(self.child.stderr.as_ref().map(|pipe| PollFd::new(pipe, PollFlags::IN)));
        // After an interruption nothing is ready, and the caller asks again.
        let _ = poll(&mut pipes, Timespec::try_from(timeout).ok().as_ref());
        let mut ready = pipes.iter().map(|pipe| !pipe.revents().is_empty());
        let has_output = output.is_some() && ready.next() == Some(true);
        let has_errors = ready.next() == Some(true);
        if has_output {
            self.written.extend(read(&mut self.child.stdout, &mut self.chunk));
        }
        if has_errors {
            let bytes = read(&mut self.child.stderr, &mut self.chunk);
            if self.echoes_errors {
                let lines: Vec<_> = lines(bytes).collect();
                let _ = io::stderr().write_all(lines.join("\n").as_bytes());
            }
            self.stderr_tail.extend(bytes);
            self.stderr_tail.drain(..self.stderr_tail.len().saturating_sub(KEPT_ERROR_BYTES));
        }
    }

    /// Waits briefly for the process to exit, and describes the exit if there was one.
    pub(super) fn exit(&mut self) -> Option<String> {
        let deadline = Instant::now() + EXIT_TIMEOUT;
        loop {
            if let Ok(Some(status)) = self.child.try_wait() {
                return Some(match status.signal() {
                    Some(signal) => format!("was killed by signal {signal}"),
                    None => format!("exited with status {}", status.code().unwrap_or_default()),
                });
            }
            if Instant::now() >= deadline {
                return None;
            }
            self.poll_pipes(Duration::from_millis(1));
        }
    }

    pub(super) fn has_succeeded(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(Some(status)) if status.success())
    }

    /// Closes the process's input, so that the process can save its work before it is killed.
    pub(super) fn shut_down(mut self) {
        self.child.stdin = None;
        self.exit();
        self.poll_pipes(Duration::ZERO);
    }

    /// Kills the process, and returns the end of its standard error as printable lines.
    pub(super) fn kill(mut self) -> Vec<String> {
        self.kill_group();
        self.poll_pipes(Duration::ZERO);
        lines(&self.stderr_tail).filter(|line| !line.trim().is_empty()).collect()
    }

    fn has_too_much_output(&self) -> bool {
        self.written.len() > MAX_OUTPUT_BYTES
    }

    /// The guard has not been waited for, so the group's number cannot have been reused.
    fn kill_group(&mut self) {
        let _ = kill_process_group(Pid::from_child(&self.guard), Signal::KILL);
        let _ = self.child.kill();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill_group();
        let _ = (self.child.wait(), self.guard.wait());
    }
}

/// Reads once from a pipe that is ready, and closes the pipe at end of file.
fn read<'a>(pipe: &mut Option<impl Read>, chunk: &'a mut [u8]) -> &'a [u8] {
    let count = pipe.as_mut().and_then(|pipe| pipe.read(chunk).ok()).unwrap_or(0);
    if count == 0 {
        *pipe = None;
    }
    &chunk[..count]
}

fn lines(bytes: &[u8]) -> impl Iterator<Item = String> {
    let lines = bytes.split(|&byte| byte == b'\n').map(String::from_utf8_lossy);
    lines.map(|line| printable(&line.trim_end_matches('\r').replace('\t', "    ")))
}
