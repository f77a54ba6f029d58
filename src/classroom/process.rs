//! A child process with line-based pipes. No call here waits past its limits.

use std::io::{self, ErrorKind, Read, Write};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, kill_process_group};
use tempfile::TempDir;
use womper_core::games::text::{decode, printable};

use crate::ProgramOptions;
use crate::usage::Usage;

/// The most that a process may write between two queries: hundreds of the longest real lines.
const MAX_OUTPUT_BYTES: usize = 1 << 20;
/// How much of the end of standard error is kept.
const KEPT_ERROR_BYTES: usize = 2000;
const CHUNK_BYTES: usize = 1 << 16;
/// How long a process that has closed its output may take to exit, on a busy machine too.
const TIME_TO_EXIT: Duration = Duration::from_secs(5);
/// How long a process gets to save its work after its last game.
const TIME_TO_SAVE: Duration = Duration::from_millis(500);
/// Reading a process's usage takes longer than most answers, so it is done only this often.
const USAGE_PERIOD: Duration = Duration::from_millis(20);
/// A process may sleep this many times as long as it may compute.
const SLEEP_FACTOR: u32 = 3;
/// Whatever it does, it has no more than this many times as long.
const WALL_FACTOR: u32 = 30;
const MAX_THREADS: usize = 500;
/// 256 MB, in the blocks of `ulimit`.
const MAX_FILE_BLOCKS: u32 = 1 << 19;
/// Java says this of the options that keep it within its memory.
const JAVA_NOTICE: &str = "Picked up JAVA_TOOL_OPTIONS";

/// A shell script that leads the process group, and kills the group when its own input closes. The
/// input closes even if womper is killed.
const GUARD_SCRIPT: &str = "read -r line; kill -s KILL 0";

#[derive(Clone, Copy, Debug)]
pub(super) enum ProcessError {
    Computed(Duration),
    Slept(Duration),
    TooManyMegabytes(u64),
    TooManyThreads,
    TooMuchOutput,
    /// The process has exited, or closed a pipe.
    Closed,
}

/// The time that a process has had for one answer. Waiting for a core counts as neither kind.
#[derive(Default)]
pub(super) struct Stopwatch {
    cpu_limit: Duration,
    cpu_time_before: Option<Duration>,
    slept: Duration,
    waited: Duration,
    /// Computing and sleeping since the last reading, even if that was for an earlier answer.
    pub spent: Duration,
}

impl Stopwatch {
    pub(super) fn new(cpu_limit: Duration) -> Self {
        Self { cpu_limit, ..Self::default() }
    }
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
    memory_limit_mb: Option<u64>,
    usage_read_at: Instant,
    cpu_time: Duration,
    _temporary_folder: Option<TempDir>,
}

impl Process {
    /// Runs the command in a shell, in a process group of its own.
    pub(super) fn start(options: &ProgramOptions) -> io::Result<Self> {
        let &ProgramOptions { ref folder, echoes_errors, memory_limit_mb, .. } = options;
        let temporary = options.own_folder.as_ref().map(|_| tempfile::tempdir()).transpose()?;
        let mut program = Command::new("/bin/sh");
        if let Some((own, temporary)) = options.own_folder.as_ref().zip(temporary.as_ref()) {
            program.env("TMPDIR", temporary.path());
            if let Some(sandbox) = &options.sandbox {
                program = sandbox.shell(own.path(), folder, temporary.path());
            }
        }
        let mut script = options.command.clone();
        if let Some(limit) = memory_limit_mb {
            // A limit on the address space would keep Java from starting.
            let kilobytes = limit << 10;
            script.insert_str(0, &format!("ulimit -d {kilobytes}; ulimit -f {MAX_FILE_BLOCKS}\n"));
            // These would otherwise take memory and threads by the size of the machine.
            let java = format!("-Xmx{}m -Xms8m -XX:ActiveProcessorCount=1", limit * 2 / 3);
            program.env("JAVA_TOOL_OPTIONS", java).env("OMP_NUM_THREADS", "1");
        }
        let mut guard = Command::new("/bin/sh");
        guard.args(["-c", GUARD_SCRIPT]).stdout(Stdio::null()).stderr(Stdio::null());
        let mut guard = guard.stdin(Stdio::piped()).process_group(0).spawn()?;
        program.args(["-c", &script]).stdin(Stdio::piped());
        program.stdout(Stdio::piped()).stderr(Stdio::piped());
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
            memory_limit_mb,
            usage_read_at: Instant::now(),
            cpu_time: Duration::ZERO,
            _temporary_folder: temporary,
        };
        if let Some(input) = &process.child.stdin {
            rustix::io::ioctl_fionbio(input, true)?;
        }
        Ok(process)
    }

    /// A process that closed its input may still have answered, so only [`Self::line`] reports
    /// [`ProcessError::Closed`].
    pub(super) fn send(
        &mut self,
        mut bytes: &[u8],
        watch: &mut Stopwatch,
    ) -> Result<(), ProcessError> {
        self.written.drain(..std::mem::take(&mut self.consumed));
        while let (Some(input), [_, ..]) = (&mut self.child.stdin, bytes) {
            match input.write(bytes) {
                Ok(count) => bytes = &bytes[count..],
                Err(error) if error.kind() == ErrorKind::BrokenPipe => self.child.stdin = None,
                Err(_) => self.wait(Duration::from_millis(1), watch)?,
            }
        }
        Ok(())
    }

    pub(super) fn line(&mut self, watch: &mut Stopwatch) -> Result<String, ProcessError> {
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
            self.wait(USAGE_PERIOD, watch)?;
        }
    }

    pub(super) fn close_input(&mut self) {
        self.child.stdin = None;
    }

    /// Waits at most `timeout` for output, unless the process has passed a limit.
    fn wait(&mut self, timeout: Duration, watch: &mut Stopwatch) -> Result<(), ProcessError> {
        if self.usage_read_at.elapsed() >= USAGE_PERIOD {
            let usage = Usage::of(self.child.id());
            self.usage_read_at = Instant::now();
            // A program that has answered sleeps only because it waits for womper.
            let length_before = self.written.len();
            self.poll_pipes(Duration::ZERO);
            let has_written = self.written.len() > length_before;
            let slept = if usage.is_awake || has_written { Duration::ZERO } else { USAGE_PERIOD };
            watch.spent += slept + usage.cpu_time.saturating_sub(self.cpu_time);
            self.cpu_time = usage.cpu_time;
            if watch.cpu_time_before.is_some() {
                watch.slept += slept;
                watch.waited += USAGE_PERIOD;
            }
            let before = *watch.cpu_time_before.get_or_insert(usage.cpu_time);
            if usage.cpu_time > before + watch.cpu_limit {
                return Err(ProcessError::Computed(watch.cpu_limit));
            } else if watch.slept > watch.cpu_limit * SLEEP_FACTOR {
                return Err(ProcessError::Slept(watch.cpu_limit * SLEEP_FACTOR));
            } else if watch.waited > watch.cpu_limit * WALL_FACTOR {
                return Err(ProcessError::Slept(watch.cpu_limit * WALL_FACTOR));
            }
            // `ulimit` holds for each process by itself.
            match self.memory_limit_mb {
                Some(limit) if usage.memory_bytes >> 20 > limit => {
                    return Err(ProcessError::TooManyMegabytes(limit));
                }
                Some(_) if usage.threads > MAX_THREADS => return Err(ProcessError::TooManyThreads),
                _ if has_written => return Ok(()),
                _ => {}
            }
        }
        self.poll_pipes(timeout.min(USAGE_PERIOD.saturating_sub(self.usage_read_at.elapsed())));
        Ok(())
    }

    /// What the process did, in words that follow "the program".
    pub(super) fn explain(&mut self, error: ProcessError) -> String {
        match error {
            ProcessError::Computed(limit) => {
                format!("took over {} s of CPU time to answer", limit.as_secs_f64())
            }
            ProcessError::Slept(limit) => {
                format!("slept or waited for over {} s, and gave no answer", limit.as_secs_f64())
            }
            ProcessError::TooManyMegabytes(limit) => format!("used over {limit} MB of memory"),
            ProcessError::TooManyThreads => format!("ran over {MAX_THREADS} processes or threads"),
            ProcessError::TooMuchOutput => {
                format!("flooded its output with over {} MiB and no answer", MAX_OUTPUT_BYTES >> 20)
            }
            ProcessError::Closed => match self.exit(TIME_TO_EXIT) {
                Some(status) => {
                    let ending = match status.signal() {
                        Some(signal) => format!("was killed by signal {signal}"),
                        None => format!("exited with status {}", status.code().unwrap_or_default()),
                    };
                    format!("{ending} before it had answered")
                }
                None => "closed its output".into(),
            },
        }
    }

    /// The next line in the buffer, without blocking. The final line needs no line ending.
    fn buffered_line(&mut self) -> Option<String> {
        let rest = &self.written[self.consumed..];
        let last = (self.child.stdout.is_none() && !rest.is_empty()).then_some(rest.len());
        let length = rest.iter().position(|&byte| byte == b'\n').map(|at| at + 1).or(last)?;
        self.consumed += length;
        Some(decode(&rest[..length]).into_owned())
    }

    /// Reads the available output, after waiting at most `timeout` for some.
    fn poll_pipes(&mut self, timeout: Duration) {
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

    fn exit(&mut self, timeout: Duration) -> Option<ExitStatus> {
        let deadline = Instant::now() + timeout;
        loop {
            let status = self.child.try_wait().ok().flatten();
            if status.is_some() || Instant::now() >= deadline {
                return status;
            }
            self.poll_pipes(Duration::from_millis(1));
        }
    }

    /// Call it after [`Self::explain`], which waits for the exit.
    pub(super) fn has_succeeded(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(Some(status)) if status.success())
    }

    /// Closes the process's input, so that the process can save its work before it is killed.
    /// Returns the lines that were never asked for.
    pub(super) fn shut_down(mut self) -> Vec<String> {
        self.close_input();
        self.exit(TIME_TO_SAVE);
        self.poll_pipes(Duration::ZERO);
        std::iter::from_fn(|| self.buffered_line()).collect()
    }

    /// Kills the process, and returns the end of its standard error as printable lines.
    pub(super) fn kill(mut self) -> Vec<String> {
        self.kill_group();
        self.poll_pipes(Duration::ZERO);
        lines(&self.stderr_tail)
            .filter(|line| !line.trim().is_empty() && !line.starts_with(JAVA_NOTICE))
            .collect()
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
