//! `womper starter` and `womper adapter`: programs for a student or a teacher to copy.

use womper_classroom::submission::Interface;

use super::options::named_parser;

/// Print a small Wumpus agent to start from
#[derive(clap::Args)]
#[command(after_help = "Examples:
  womper starter python > agent.py && womper play --agent 'python3 agent.py'
  womper starter java > StarterAgent.java && javac StarterAgent.java && womper play --agent 'java StarterAgent'
  womper starter cpp > agent.cpp && c++ -std=c++17 -o agent agent.cpp && womper play --agent ./agent")]
pub(super) struct StarterArgs {
    #[arg(value_enum, ignore_case = true)]
    language: Language,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Language {
    Python,
    Java,
    #[value(alias = "c++")]
    Cpp,
}

impl StarterArgs {
    pub(super) fn source(self) -> &'static str {
        match self.language {
            Language::Python => include_str!("../../examples/starter_agent.py"),
            Language::Java => include_str!("../../examples/StarterAgent.java"),
            Language::Cpp => include_str!("../../examples/starter_agent.cpp"),
        }
    }
}

/// Print a program that plays an agent written for the UC Irvine or Washington State simulator
///
/// The top of each says how to build and run it. `womper eval --course` does all that by itself.
#[derive(clap::Args)]
#[command(after_help = r#"Example:
  womper adapter uci-python > uci.py
  womper eval exam.txt --course uci --submissions class --agent "python3 $PWD/uci.py""#)]
pub(super) struct AdapterArgs {
    #[arg(value_parser = named_parser(&INTERFACES), ignore_case = true)]
    interface: Interface,
}

const INTERFACES: [(&str, Interface); 5] = [
    ("uci-python", Interface::UciPython),
    ("uci-java", Interface::UciJava),
    ("uci-cpp", Interface::UciCpp),
    ("wsu-python", Interface::WsuPython),
    ("wsu-cpp", Interface::WsuCpp),
];

impl AdapterArgs {
    pub(super) fn source(self) -> &'static str {
        self.interface.adapter().1
    }
}
