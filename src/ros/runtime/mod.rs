//! What every node needs and r2r leaves to its user: the loop, signals, checked parameters,
//! `/rosout`, diagnostics, and subscriptions that hear any publisher.

mod arguments;
mod clock;
mod diagnostics;
mod inbox;
mod log;
mod node;
mod parameters;

use std::panic::{self, AssertUnwindSafe};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::anyhow;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::runtime::Runtime;
use tokio::signal::unix::{SignalKind, signal};

use self::arguments::Arguments;
pub(super) use self::diagnostics::{Diagnostics, Health, Level};
pub(super) use self::inbox::{Inbox, Ready};
pub(super) use self::node::{LATCHED, Node, Outlet, RELIABLE, Task};
pub(super) use self::parameters::NodeInfo;
use crate::protocol::printable;

/// `spin_once` cannot be woken, so this is also how long a signal may go unnoticed.
const LONGEST_WAIT: Duration = Duration::from_millis(50);
/// Publishers die with their node, so the last messages get this long to leave.
const LINGER: Duration = Duration::from_millis(100);
const BAD_INPUT: u8 = 2;
const PANICKED: u8 = 101;

/// One node. It runs on one thread, and must never block it: slow work goes to [`Node::spawn`].
pub(super) trait Program: Sized {
    const NAME: &str;
    /// One line for `--help`.
    const ABOUT: &str;
    /// A flat struct. Its defaults give each parameter its type.
    type Parameters: Default + Serialize + DeserializeOwned;

    fn start(node: &mut Node, parameters: Self::Parameters) -> anyhow::Result<Self>;

    /// Runs after every spin, and must empty each inbox: r2r drops what does not fit in a stream.
    fn step(&mut self, node: &mut Node) -> anyhow::Result<Next>;

    /// The last chance to publish, whatever ends the node short of SIGKILL.
    fn stop(&mut self, _node: &mut Node, _cause: &str) {}
}

pub(super) enum Next {
    /// Step again when a message comes, or after this long on the wall clock.
    Wait(Duration),
    Exit(ExitCode),
}

/// The `main` of a node. One parameter file may serve `all_nodes`.
pub(super) fn run<P: Program>(all_nodes: &[NodeInfo]) -> ExitCode {
    try_run::<P>(all_nodes).unwrap_or_else(|error| {
        eprintln!("{}: {}", P::NAME, printable(&format!("{error:#}")));
        BAD_INPUT.into()
    })
}

fn try_run<P: Program>(all_nodes: &[NodeInfo]) -> anyhow::Result<ExitCode> {
    let arguments = Arguments::of_this_process()?;
    if arguments.wants_help {
        println!("{}\n\n{}", P::ABOUT, parameters::usage::<P::Parameters>(P::NAME));
        return Ok(ExitCode::SUCCESS);
    }
    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_io().build()?;
    let signal = watch_signals(&runtime)?;
    let mut raw = r2r::Node::create(create_context()?, P::NAME, "")?;
    let given = arguments.parameters_for(&raw.fully_qualified_name()?)?;
    let (parameters, use_sim_time) = parameters::declare(&mut raw, &runtime, given, all_nodes)?;
    let mut node = Node::new(raw, runtime.handle().clone(), use_sim_time)?;
    let program = P::start(&mut node, parameters)?;
    let code = spin(program, &mut node, signal);
    std::thread::sleep(LINGER);
    // Does not wait for a search that is still running.
    runtime.shutdown_background();
    Ok(code)
}

fn spin<P: Program>(mut program: P, node: &mut Node, mut signal: Task<&'static str>) -> ExitCode {
    let ended = panic::catch_unwind(AssertUnwindSafe(|| {
        loop {
            if let Some(name) = signal.finished() {
                return Ok((ExitCode::SUCCESS, format!("the node got {name}")));
            }
            match program.step(node)? {
                Next::Wait(wait) => node.spin(wait.min(LONGEST_WAIT)),
                Next::Exit(code) => return anyhow::Ok((code, "the node is done".into())),
            }
        }
    }));
    let (code, cause) = match ended {
        Ok(Ok(ending)) => ending,
        Ok(Err(error)) => {
            node.log.error(format_args!("{error:#}"));
            (BAD_INPUT.into(), format!("the node failed: {error:#}"))
        }
        Err(_) => (PANICKED.into(), "the node panicked".into()),
    };
    program.stop(node, &cause);
    code
}

fn watch_signals(runtime: &Runtime) -> anyhow::Result<Task<&'static str>> {
    let _inside = runtime.enter();
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(Task::from(runtime.spawn(async move {
        tokio::select! {
            _ = interrupt.recv() => "SIGINT",
            _ = terminate.recv() => "SIGTERM",
        }
    })))
}

/// r2r panics on bad `--ros-args`, with rcl's explanation as the message.
fn create_context() -> anyhow::Result<r2r::Context> {
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let context = panic::catch_unwind(r2r::Context::create);
    panic::set_hook(hook);
    let context = context.map_err(|panic| {
        let text = panic.downcast_ref::<String>().map_or("no reason given", String::as_str);
        anyhow!("ROS could not start: {}", text.split(", at ").next().unwrap_or(text))
    })?;
    Ok(context?)
}
