//! Catches every signal that would otherwise end or freeze a node with no last word.

use std::task::{Context, Poll, Waker};

use signal_hook::consts::{
    SIGBUS, SIGCHLD, SIGCONT, SIGFPE, SIGHUP, SIGILL, SIGKILL, SIGPIPE, SIGSEGV, SIGSTOP, SIGTSTP,
    SIGTTIN, SIGTTOU, SIGURG, SIGWINCH,
};
use signal_hook::low_level::signal_name;
use tokio::runtime::Runtime;
use tokio::signal::unix::{self, SignalKind};

/// Every other signal ends a process by default. Rust turns SIGPIPE into a failed write.
const HARMLESS: [i32; 5] = [SIGCHLD, SIGCONT, SIGURG, SIGWINCH, SIGPIPE];
const UNCATCHABLE: [i32; 6] = [SIGKILL, SIGSTOP, SIGILL, SIGFPE, SIGSEGV, SIGBUS];
/// Ctrl-Z, and a background job's use of its terminal.
const SUSPENDING: [i32; 3] = [SIGTSTP, SIGTTIN, SIGTTOU];
const REAL_TIME: std::ops::RangeInclusive<i32> = 34..=64;

/// What a node has to do with a robot's motion. It decides how the node takes signals.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// Ctrl-Z suspends it, like any program.
    Other,
    /// Ctrl-Z ends it: suspended, it would leave the base at its last velocity.
    DrivesABase,
    /// Ctrl-Z leaves it running, and it goes on for a moment after a signal that ends it.
    GuardsABase,
}

pub(super) struct Signals {
    ending: Vec<(unix::Signal, &'static str)>,
}

impl Signals {
    pub fn catch(runtime: &Runtime, role: Role) -> anyhow::Result<Self> {
        let _inside = runtime.enter();
        let mut ending = Vec::new();
        for number in (1..32).chain(REAL_TIME) {
            let suspends = SUSPENDING.contains(&number);
            if HARMLESS.contains(&number)
                || UNCATCHABLE.contains(&number)
                || suspends && role == Role::Other
                || number == SIGHUP && is_under_nohup()
            {
                continue;
            }
            match unix::signal(SignalKind::from_raw(number)) {
                // tokio never removes a handler, so from now on this signal does nothing.
                Ok(_) if suspends && role == Role::GuardsABase => {}
                Ok(signal) => ending.push((signal, signal_name(number).unwrap_or("a signal"))),
                // Valgrind and QEMU keep some of these for themselves.
                Err(_) if REAL_TIME.contains(&number) => {}
                Err(error) => return Err(error.into()),
            }
        }
        Ok(Self { ending })
    }

    /// The name of a signal that has come, and that ends this node.
    pub fn take(&mut self) -> Option<&'static str> {
        let mut context = Context::from_waker(Waker::noop());
        let mut signals = self.ending.iter_mut();
        signals.find_map(|(signal, name)| {
            (signal.poll_recv(&mut context) == Poll::Ready(Some(()))).then_some(*name)
        })
    }
}

/// `nohup` starts a program with SIGHUP ignored, and a handler would undo that.
fn is_under_nohup() -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let mask = mask.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok());
    mask.is_some_and(|mask| mask & (1 << (SIGHUP - 1)) != 0)
}
