//! What every node needs and r2r leaves to its user: the loop, signals, checked parameters,
//! `/rosout`, diagnostics, and subscriptions that hear any publisher.

mod arguments;
mod clash_check;
mod clashes;
mod clock;
mod diagnostics;
mod discovery;
mod inbox;
mod isolation;
mod log;
mod missed_blocks;
mod names;
mod node;
mod parameter_file;
mod parameter_help;
mod parameters;
mod schema;
mod signals;

use std::io::{self, Write};
use std::panic::{self, AssertUnwindSafe};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::anyhow;
use serde::Serialize;
use serde::de::DeserializeOwned;
use womper_core::protocol::printable;

use self::arguments::Arguments;
pub(super) use self::clash_check::CLASHES_CHECKED;
use self::clashes::Newcomer;
pub(super) use self::clock::CLOCK_TOPIC;
pub(super) use self::diagnostics::{Diagnostics, Health, Level};
pub(super) use self::inbox::{Inbox, Ready, RosMessage};
pub(super) use self::missed_blocks::FLEET_NAMESPACES;
use self::names::Names;
pub(super) use self::node::{LATCHED, NEWEST, Node, Outlet, RELIABLE, Task};
pub(super) use self::schema::NodeInfo;
pub(super) use self::signals::Role;
use self::signals::Signals;

/// `spin_once` cannot be woken, so this is also how long a signal may go unnoticed.
const LONGEST_WAIT: Duration = Duration::from_millis(250);
pub(super) const POLL_PERIOD: Duration = Duration::from_millis(50);
/// Publishers die with their node, so the last messages get this long to leave.
const LINGER: Duration = Duration::from_millis(100);
/// One signal often reaches a driver and its watchdog together. The watchdog stays this much
/// longer, to stop the base if the driver does not.
const OUTLAST: Duration = Duration::from_millis(500);
/// How long DDS gets to shut down.
const LONGEST_SHUTDOWN: Duration = Duration::from_secs(2);
pub(super) const BAD_INPUT: u8 = 2;
const PANICKED: u8 = 101;

/// One node. It runs on one thread, and must never block it: slow work goes to [`Node::spawn`].
pub(super) trait RosNode: Sized {
    const NAME: &str;
    /// One line for `--help`.
    const ABOUT: &str;
    const ROLE: Role = Role::Other;
    /// A flat struct. Its defaults give each parameter its type.
    type Parameters: Default + Serialize + DeserializeOwned;

    /// The robots whose bases this node would start, so that it can refuse beside other bases.
    fn simulated_robots(_parameters: &mut Self::Parameters) -> anyhow::Result<Vec<String>> {
        Ok(Vec::new())
    }

    /// Runs once nobody in `clashes.rs` has been heard on the node's topics.
    fn start(node: &mut Node, parameters: Self::Parameters) -> anyhow::Result<Self>;

    /// Runs after every spin, and must empty each inbox: r2r drops what does not fit in a stream.
    fn step(&mut self, node: &mut Node) -> anyhow::Result<Next>;

    /// How the node ends if a signal comes now.
    fn exit_code_on_signal(&self) -> ExitCode {
        ExitCode::SUCCESS
    }

    /// The last chance to publish, whatever ends the node short of SIGKILL.
    fn stop(&mut self, _node: &mut Node, _cause: &str) {}

    /// Runs after `stop`, for last work whose failure must show in the exit code.
    fn finish(self, _node: &mut Node) -> anyhow::Result<()> {
        Ok(())
    }
}

pub(super) enum Next {
    /// Step again when a message comes, or after this long on the wall clock.
    Wait(Duration),
    Exit(ExitCode),
}

impl Next {
    /// For a node that also waits for a thread, a process or a signal, none of which can wake it.
    pub const POLL: Self = Self::Wait(POLL_PERIOD);
}

/// The `main` of a node. One parameter file may serve `all_nodes`.
pub(super) fn run<N: RosNode>(all_nodes: &[NodeInfo]) -> ExitCode {
    try_run::<N>(all_nodes).unwrap_or_else(|error| {
        // Unlike `eprintln!`, this does not panic when the terminal is closed.
        let _ = writeln!(io::stderr(), "{}: {}", N::NAME, printable(&format!("{error:#}")));
        BAD_INPUT.into()
    })
}

fn try_run<N: RosNode>(all_nodes: &[NodeInfo]) -> anyhow::Result<ExitCode> {
    let arguments = Arguments::of_this_process()?;
    if arguments.wants_help {
        writeln!(io::stdout(), "{}\n\n{}", N::ABOUT, parameters::usage::<N::Parameters>(N::NAME))?;
        return Ok(ExitCode::SUCCESS);
    }
    // Read first, since rcl's own error for a missing file is hard to make out.
    let blocks = arguments.blocks()?;
    let names = Names::new(N::NAME, arguments.remaps);
    let values = parameters::read::<N>(&names.full_name(), &blocks, all_nodes)?;
    let newcomer = Newcomer { program: N::NAME, parameters: &values.all };
    if let Some(code) = isolation::apply(&newcomer, &names)? {
        return Ok(code);
    }
    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_io().build()?;
    let mut signals = Signals::catch(&runtime, N::ROLE)?;
    let mut raw = r2r::Node::create(create_context()?, N::NAME, "")?;
    let mut parameters = parameters::declare::<N>(&mut raw, &runtime, &values)?;
    let mut node = Node::new(raw, runtime.handle().clone(), names, &values, &arguments.log)?;
    node.has_no_real_robot = newcomer.has_no_real_robot();
    node.is_localhost_only = isolation::is_localhost_only(&newcomer)?;
    let clashes = newcomer.clashes(&node, N::simulated_robots(&mut parameters)?);
    let code = match clash_check::listen(&mut node, &clashes, &mut signals) {
        Err(clash) => {
            node.log.error(format_args!("{clash:#}"));
            BAD_INPUT.into()
        }
        // A referee that is ended before its games has not won them.
        Ok(false) => u8::from(newcomer.is_set("exit_when_done")).into(),
        Ok(true) if clashes::is_for_other_computers() => ExitCode::SUCCESS,
        Ok(true) => {
            values.warnings.iter().for_each(|warning| node.log.warn(warning));
            if node.is_localhost_only && node.has_no_real_robot {
                node.log.info("staying on this computer; localhost_only:=false lets others in");
            }
            node.start_clock()?;
            let ros_node = N::start(&mut node, parameters)?;
            spin(ros_node, &mut node, signals)
        }
    };
    std::thread::sleep(LINGER);
    exit_if_dds_hangs(code);
    // Does not wait for a search that is still running.
    runtime.shutdown_background();
    Ok(code)
}

/// Fast DDS 2.14 loops for ever in `set_listener` if it is shut down during a discovery callback,
/// about once in 200 exits. The node's own work is done by then.
fn exit_if_dds_hangs(code: ExitCode) {
    let number = (0..=u8::MAX).find(|&number| ExitCode::from(number) == code).unwrap_or(BAD_INPUT);
    std::thread::spawn(move || {
        std::thread::sleep(LONGEST_SHUTDOWN);
        // Unlike `process::exit`, this runs none of DDS's destructors.
        signal_hook::low_level::exit(number.into())
    });
}

fn spin<N: RosNode>(mut ros_node: N, node: &mut Node, mut signals: Signals) -> ExitCode {
    let ended = panic::catch_unwind(AssertUnwindSafe(|| {
        let stay = if N::ROLE == Role::GuardsABase { OUTLAST } else { Duration::ZERO };
        let mut caught = None;
        loop {
            caught = caught.or_else(|| Some((signals.take()?, Instant::now())));
            if let Some((name, _)) = caught.filter(|(_, when)| when.elapsed() >= stay) {
                return Ok((ros_node.exit_code_on_signal(), format!("the node got {name}")));
            }
            match ros_node.step(node)? {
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
    ros_node.stop(node, &cause);
    match ros_node.finish(node) {
        Ok(()) => code,
        Err(error) => {
            node.log.error(format_args!("{error:#}"));
            BAD_INPUT.into()
        }
    }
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
