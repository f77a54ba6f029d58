//! A child process that talks in lines. Whatever it does, no call here outlasts its deadline.

use std::io::{self, ErrorKind, Read, Write};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, kill_process_group};

use crate::games::text::printable;

/// The most that a process may write between two questions: hundreds of the longest real lines.
pub(super) const MAX_OUTPUT_BYTES: usize = 1 << 20;
/// How much of the end of its standard error is kept.
const KEPT_ERROR_BYTES: usize = 2000;
const CHUNK_BYTES: usize = 1 << 16;
/// How long a process that has closed a pipe may take to exit.
const EXIT_TIME: Duration = Duration::from_millis(500);

/// Leads the process group, and kills it when its input closes. That happens even if we are killed.
const GUARD: &str = "read -r line; kill -s KILL 0";

#[derive(Clone, Copy, Debug)]
pub(super) enum Trouble {
    TimedOut,
    Flooded,
    /// It has exited, or closed a pipe.
    Gone,
}

pub(super) struct Process {
    guard: Child,
    child: Child,
    input: Option<ChildStdin>,
    output: Option<ChildStdout>,
    errors: Option<ChildStderr>,
    chunk: Vec<u8>,
    /// What it has written since the latest question, and how much of that was taken as lines.
    written: Vec<u8>,
    taken: usize,
    error_tail: Vec<u8>,
    echoes_errors: bool,
}

impl Process {
    /// Runs `command` in a shell, in a process group of its own.
    pub(super) fn start(command: &str, echoes_errors: bool) -> io::Result<Self> {
        let shell = |script: &str, output: fn() -> Stdio| {
            let mut shell = Command::new("/bin/sh");
            shell.args(["-c", script]).stdin(Stdio::piped()).stdout(output()).stderr(output());
            shell
        };
        let mut guard = shell(GUARD, Stdio::null).process_group(0).spawn()?;
        let mut program = shell(command, Stdio::piped);
        // Python would otherwise hold its answers back until it had a few kilobytes of them.
        program.env("PYTHONUNBUFFERED", "1").process_group(guard.id() as i32);
        let mut child = program.spawn().inspect_err(|_| drop(guard.wait()))?;
        let (input, output, errors) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let process = Self {
            guard,
            child,
            input,
            output,
            errors,
            chunk: vec![0; CHUNK_BYTES],
            written: Vec::new(),
            taken: 0,
            error_tail: Vec::new(),
            echoes_errors,
        };
        if let Some(input) = &process.input {
            rustix::io::ioctl_fionbio(input, true)?;
        }
        Ok(process)
    }

    /// A process that reads no more may still have answered, so only [`Self::line`] finds it gone.
    pub(super) fn send(&mut self, mut bytes: &[u8], deadline: Instant) -> Result<(), Trouble> {
        self.written.drain(..std::mem::take(&mut self.taken));
        while let (Some(input), [_, ..]) = (&mut self.input, bytes) {
            match input.write(bytes) {
                Ok(count) => bytes = &bytes[count..],
                Err(_) if Instant::now() >= deadline => return Err(Trouble::TimedOut),
                Err(error) if error.kind() == ErrorKind::BrokenPipe => self.input = None,
                Err(_) => self.listen(Duration::from_millis(1)),
            }
        }
        Ok(())
    }

    pub(super) fn line(&mut self, deadline: Instant) -> Result<String, Trouble> {
        loop {
            if let Some(line) = self.waiting_line() {
                return Ok(line);
            }
            if self.is_flooding() {
                return Err(Trouble::Flooded);
            }
            if self.output.is_none() {
                return Err(Trouble::Gone);
            }
            self.listen(deadline.checked_duration_since(Instant::now()).ok_or(Trouble::TimedOut)?);
        }
    }

    /// A line that has been read already. The last one needs no line end.
    pub(super) fn waiting_line(&mut self) -> Option<String> {
        let rest = &self.written[self.taken..];
        let last = (self.output.is_none() && !rest.is_empty()).then_some(rest.len());
        let length = rest.iter().position(|&byte| byte == b'\n').map(|at| at + 1).or(last)?;
        self.taken += length;
        Some(String::from_utf8_lossy(&rest[..length]).into_owned())
    }

    /// Reads what has come, after waiting at most `patience` for anything to come.
    pub(super) fn listen(&mut self, patience: Duration) {
        let output = self.output.as_ref().filter(|_| !self.is_flooding());
        let mut pipes = Vec::with_capacity(2);
        pipes.extend(output.map(|pipe| PollFd::new(pipe, PollFlags::IN)));
        pipes.extend(self.errors.as_ref().map(|pipe| PollFd::new(pipe, PollFlags::IN)));
        // After an interruption nothing is ready, and the caller asks again.
        let _ = poll(&mut pipes, Timespec::try_from(patience).ok().as_ref());
        let mut ready = pipes.iter().map(|pipe| !pipe.revents().is_empty());
        let has_output = output.is_some() && ready.next() == Some(true);
        let has_errors = ready.next() == Some(true);
        if has_output {
            self.written.extend(read(&mut self.output, &mut self.chunk));
        }
        if has_errors {
            let bytes = read(&mut self.errors, &mut self.chunk);
            if self.echoes_errors {
                let lines: Vec<_> = lines(bytes).collect();
                let _ = io::stderr().write_all(lines.join("\n").as_bytes());
            }
            self.error_tail.extend(bytes);
            self.error_tail.drain(..self.error_tail.len().saturating_sub(KEPT_ERROR_BYTES));
        }
    }

    /// Gives the process a moment to exit. Says how it ended, if it has.
    pub(super) fn exit(&mut self) -> Option<String> {
        let deadline = Instant::now() + EXIT_TIME;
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
            self.listen(Duration::from_millis(1));
        }
    }

    pub(super) fn has_succeeded(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(Some(status)) if status.success())
    }

    /// Ends its input, so that it can save its work before it is killed.
    pub(super) fn dismiss(mut self) {
        self.input = None;
        self.exit();
        self.listen(Duration::ZERO);
    }

    /// Kills it, and gives the end of its standard error as printable lines.
    pub(super) fn kill(mut self) -> Vec<String> {
        self.kill_group();
        self.listen(Duration::ZERO);
        lines(&self.error_tail).filter(|line| !line.trim().is_empty()).collect()
    }

    fn is_flooding(&self) -> bool {
        self.written.len() > MAX_OUTPUT_BYTES
    }

    /// The guard has not been waited for, so the group's number cannot have passed to another.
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

/// One read from a pipe that is ready. At its end, the pipe is closed.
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
