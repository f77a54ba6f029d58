//! What a process and all that it has started are using, by Linux's `/proc`.
//!
//! The `procfs` crate would keep womper from building on other systems. There nothing is read, and
//! a program always seems to sleep.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use rustix::param::{clock_ticks_per_second, page_size};

#[derive(Default)]
pub(super) struct Usage {
    pub cpu_time: Duration,
    pub memory_bytes: u64,
    pub threads: usize,
    /// A thread is running, or waits only for a core or the disk.
    pub is_awake: bool,
}

impl Usage {
    pub(super) fn of(pid: u32) -> Self {
        let (mut usage, mut pending) = (Self::default(), vec![pid.to_string()]);
        while let Some(pid) = pending.pop() {
            let process = PathBuf::from("/proc").join(pid);
            let fields = stat_fields(process.join("stat"));
            // As proc(5) numbers them.
            let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
            // Its own time, and that of its children that have ended.
            let ticks: u64 = (14..=17).filter_map(field).sum();
            usage.cpu_time += Duration::from_millis(ticks * 1000 / clock_ticks_per_second());
            usage.memory_bytes += field(24).unwrap_or(0) * page_size() as u64;
            for thread in fs::read_dir(process.join("task")).into_iter().flatten().flatten() {
                let fields = stat_fields(thread.path().join("stat"));
                usage.threads += 1;
                usage.is_awake |= fields.first().is_some_and(|state| state == "R" || state == "D");
                let children = fs::read_to_string(thread.path().join("children"));
                pending.extend(children.unwrap_or_default().split_whitespace().map(String::from));
            }
        }
        usage
    }
}

/// Those after the name, which may itself hold anything. None if the process has gone.
fn stat_fields(path: PathBuf) -> Vec<String> {
    let bytes = fs::read(path).unwrap_or_default();
    let after_name = bytes.rsplit(|&byte| byte == b')').next().unwrap_or_default();
    String::from_utf8_lossy(after_name).split_whitespace().map(String::from).collect()
}
