//! Catches every signal that would otherwise end or freeze a node with no last word.

use std::task::{Context, Poll, Waker};

use rustix::process::Signal;
use tokio::runtime::Runtime;
use tokio::signal::unix::{self, SignalKind};

/// Each ends a process by default. Left out are SIGKILL and the processor's faults, which cannot
/// be handled, and SIGPIPE, which Rust turns into a failed write.
const ENDING: &[(Signal, &str)] = &[
    (Signal::INT, "SIGINT"),
    (Signal::TERM, "SIGTERM"),
    (Signal::HUP, "SIGHUP"),
    (Signal::QUIT, "SIGQUIT"),
    (Signal::ABORT, "SIGABRT"),
    (Signal::USR1, "SIGUSR1"),
    (Signal::USR2, "SIGUSR2"),
    (Signal::ALARM, "SIGALRM"),
    (Signal::VTALARM, "SIGVTALRM"),
    (Signal::PROF, "SIGPROF"),
    (Signal::XCPU, "SIGXCPU"),
    (Signal::XFSZ, "SIGXFSZ"),
    (Signal::IO, "SIGIO"),
    (Signal::SYS, "SIGSYS"),
    (Signal::TRAP, "SIGTRAP"),
    #[cfg(target_os = "linux")]
    (Signal::POWER, "SIGPWR"),
    #[cfg(target_os = "linux")]
    (Signal::STKFLT, "SIGSTKFLT"),
];
/// Ctrl-Z, and a background job's use of its terminal.
const SUSPENDING: [(Signal, &str); 3] =
    [(Signal::TSTP, "SIGTSTP"), (Signal::TTIN, "SIGTTIN"), (Signal::TTOU, "SIGTTOU")];
const LINUX_REAL_TIME: std::ops::RangeInclusive<i32> = 34..=64;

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
        let suspending = if role == Role::DrivesABase { &SUSPENDING[..] } else { &[] };
        let named = ENDING.iter().chain(suspending).map(|(signal, name)| (signal.as_raw(), *name));
        let real_time = LINUX_REAL_TIME.filter(|_| cfg!(target_os = "linux"));
        let mut ending = Vec::new();
        for (number, name) in named.chain(real_time.map(|number| (number, "a real-time signal"))) {
            if number == Signal::HUP.as_raw() && is_under_nohup() {
                continue;
            }
            match unix::signal(SignalKind::from_raw(number)) {
                Ok(signal) => ending.push((signal, name)),
                // Valgrind and QEMU keep some of these for themselves.
                Err(_) if LINUX_REAL_TIME.contains(&number) => {}
                Err(error) => return Err(error.into()),
            }
        }
        if role == Role::GuardsABase {
            for (signal, _) in SUSPENDING {
                // tokio never removes a handler, so from now on this signal does nothing.
                drop(unix::signal(SignalKind::from_raw(signal.as_raw()))?);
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
    mask.is_some_and(|mask| mask & (1 << (Signal::HUP.as_raw() - 1)) != 0)
}
