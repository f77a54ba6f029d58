//! The `womper` command: a module for each subcommand.

mod agent_args;
mod book;
mod census;
mod check;
mod completions;
mod eval;
mod generate;
mod given_flags;
mod inspect;
mod options;
mod outputs;
mod pipe;
mod play;
mod recording;
mod replay;
mod review;
mod sdf;
mod see;
mod show;
mod solve;
mod table;
mod tags;
mod templates;

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};
use womper_core::protocol::printable;

use self::given_flags::GivenFlags;

const BAD_INPUT: u8 = 2;

const EXAMPLES: &str = "\
Examples:
  womper play --winnable                     Watch the agent fetch the gold
  womper play --seed 7 --report game.html    Step through a game in a browser
  womper play --keyboard                     Play it yourself, with hints
  womper starter python > agent.py           Begin an agent of your own
  womper eval --sample 1000 --agent COMMAND  Grade it
  womper play --ask                          Be the robot's senses on a taped floor
  womper solve --moves .GR./..../..../....   Solve a Hot Spot board

Each command has more under its own --help.";

/// Plays Wumpus and solves Hot Spot, with no ROS needed.
#[derive(Parser)]
#[command(name = "womper", version, after_help = EXAMPLES)]
enum Command {
    Play(play::Args),
    Replay(replay::Args),
    Inspect(inspect::Args),
    Pipe(pipe::Args),
    Eval(eval::Args),
    Starter(templates::StarterArgs),
    Adapter(templates::AdapterArgs),
    Book(book::Args),
    Solve(solve::Args),
    Generate(generate::Args),
    Check(check::Args),
    Census(census::Args),
    Completions(completions::Args),
    Sdf(sdf::Args),
    Tags(tags::Args),
    See(see::Args),
}

impl Command {
    fn run(self, given: &GivenFlags) -> anyhow::Result<ExitCode> {
        match self {
            Self::Play(args) => args.run(given),
            Self::Replay(args) => args.run(given),
            Self::Inspect(args) => args.run(),
            Self::Pipe(args) => args.run(),
            Self::Eval(args) => args.run(given),
            Self::Starter(args) => print(args.source()),
            Self::Adapter(args) => print(args.source()),
            Self::Book(args) => args.run(),
            Self::Solve(args) => args.run(),
            Self::Generate(args) => args.run(),
            Self::Check(args) => args.run(),
            Self::Census(args) => args.run(),
            Self::Completions(args) => print(args.script(Self::command())),
            Self::Sdf(args) => args.run(given),
            Self::Tags(args) => args.run(),
            Self::See(args) => args.run(),
        }
    }
}

/// Runs the command line of this process.
pub fn main() -> ExitCode {
    let matches = Command::command().get_matches();
    let command = Command::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    match command.run(&GivenFlags::of_subcommand(&matches)) {
        Ok(code) => code,
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            tell(format_args!("{error:#}"));
            ExitCode::from(BAD_INPUT)
        }
    }
}

/// For a subcommand whose whole result is this text.
fn print(text: impl AsRef<[u8]>) -> anyhow::Result<ExitCode> {
    io::stdout().write_all(text.as_ref())?;
    Ok(ExitCode::SUCCESS)
}

/// One line on standard error. If that is full or closed, there is nowhere else to say so.
fn tell(text: impl Display) {
    let _ = writeln!(io::stderr(), "womper: {}", printable(&text.to_string()));
}

fn warn(text: impl Display) {
    tell(format_args!("warning: {text}"));
}

/// For output that comes before a verdict. A reader that has gone must not turn that into success.
fn ignore_closed_pipe(written: Result<(), impl Into<anyhow::Error>>) -> anyhow::Result<()> {
    match written.map_err(Into::into) {
        Err(error) if is_closed_pipe(&error) => Ok(()),
        other => other,
    }
}

/// The reader has seen enough, as with `womper solve | head`.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    causes.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
