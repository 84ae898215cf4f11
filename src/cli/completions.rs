//! `wobble completions`.

use super::output;
use crate::Result;

/// Print the script that completes wobble's commands in a shell
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  wobble completions bash > ~/.local/share/bash-completion/completions/wobble
  wobble completions fish > ~/.config/fish/completions/wobble.fish")]
pub struct Args {
    /// The shell
    shell: clap_complete::Shell,
}

pub fn run(args: Args, mut command: clap::Command) -> Result<()> {
    // Written straight to stdout, a closed pipe would panic inside the generator.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "wobble", &mut script);
    output::print(String::from_utf8_lossy(&script))
}
