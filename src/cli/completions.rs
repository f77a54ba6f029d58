//! `womper completions`: tab completion for a shell.

use clap_complete::Shell;

/// Print a script that completes commands and flags in your shell.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  source <(womper completions bash)    # or zsh; put it in ~/.bashrc or ~/.zshrc
  womper completions fish > ~/.config/fish/completions/womper.fish")]
pub(super) struct Args {
    /// The shell that will read it.
    shell: Shell,
}

impl Args {
    pub(super) fn script(self, mut command: clap::Command) -> Vec<u8> {
        // clap_complete panics on a closed pipe, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "womper", &mut script);
        script
    }
}
