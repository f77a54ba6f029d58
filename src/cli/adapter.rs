//! `womper adapter`: the glue for an agent that was written for another course's simulator.

use std::io::{self, Write};
use std::process::ExitCode;

/// Print a program that plays an agent written for the UC Irvine or Washington State simulator
///
/// The top of each says how to build and run it.
#[derive(clap::Args)]
#[command(after_help = r#"Example:
  womper adapter uci-python > uci.py
  womper eval exam.txt --hide-size --harmless-climb --submissions class --agent "python3 $PWD/uci.py""#)]
pub(super) struct Args {
    #[arg(value_enum, ignore_case = true)]
    interface: Interface,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Interface {
    UciPython,
    UciJava,
    UciCpp,
    WsuPython,
    WsuCpp,
}

impl Args {
    pub(super) fn run(self) -> anyhow::Result<ExitCode> {
        let source = match self.interface {
            Interface::UciPython => include_str!("../../examples/adapters/uci.py"),
            Interface::UciJava => include_str!("../../examples/adapters/UciAdapter.java"),
            Interface::UciCpp => include_str!("../../examples/adapters/uci.cpp"),
            Interface::WsuPython => include_str!("../../examples/adapters/wsu.py"),
            Interface::WsuCpp => include_str!("../../examples/adapters/wsu.cpp"),
        };
        io::stdout().write_all(source.as_bytes())?;
        Ok(ExitCode::SUCCESS)
    }
}
