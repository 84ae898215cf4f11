//! The command line: one file a command.

mod bake;
mod bench;
mod check;
mod completions;
mod contents;
mod examples;
mod info;
mod new;
mod options;
mod output;
mod render;
mod run;
mod schema;
mod summary;
mod view;

use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::def::suggest;
use crate::scene::gallery;
use crate::{Error, Result};
use options::Options;

const EXAMPLES: &str = "\
Examples:
  wobble                                   watch the staircase scene
  wobble model.obj                         throw your own mesh down the stairs
  wobble new flag && wobble flag.toml      copy an example, and edit it while it runs
  wobble render staircase -o stairs.gif --seconds 4
  wobble bake staircase -o stairs.glb --seconds 3
  wobble run springs --seconds 5 --csv > springs.csv
  wobble staircase --set bear.material=jelly

Exit status: 0 done, 2 bad input, 1 anything else.";

/// Jelly, cloth and balloons in GPU compute shaders, in real units.
#[derive(Parser)]
#[command(name = "wobble", version, after_help = EXAMPLES, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    view: view::Args,
    #[command(flatten)]
    options: Options,
}

#[derive(Subcommand)]
enum Command {
    Check(check::Args),
    Run(run::Args),
    Render(render::Args),
    Bake(bake::Args),
    Bench(bench::Args),
    /// List the built-in scenes
    Examples,
    New(new::Args),
    /// Print the JSON Schema of scene files, for editors
    Schema,
    /// List the adapters, and show which one is used
    Info,
    Completions(completions::Args),
}

/// Runs the program with the process's arguments.
pub fn main() -> ExitCode {
    match refuse_misspelt_command().and_then(|()| dispatch(Cli::parse())) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            output::note(format_args!("error: {error}"));
            ExitCode::from(if matches!(error, Error::Input(_)) { 2 } else { 1 })
        }
    }
}

fn dispatch(cli: Cli) -> Result<()> {
    let options = &cli.options;
    options.check_none_is_lost()?;
    match cli.command {
        None => view::run(cli.view, options),
        Some(Command::Check(args)) => check::run(args, options),
        Some(Command::Run(args)) => run::run(args, options),
        Some(Command::Render(args)) => render::run(args, options),
        Some(Command::Bake(args)) => bake::run(args, options),
        Some(Command::Bench(args)) => bench::run(args, options),
        Some(Command::Info) => info::run(options),
        Some(Command::Examples) => examples::run(),
        Some(Command::New(args)) => new::run(args, options),
        Some(Command::Schema) => schema::run(),
        Some(Command::Completions(args)) => completions::run(args, Cli::command()),
    }
}

/// The first word may be a file, so clap cannot tell that `rendr` was meant as a command.
fn refuse_misspelt_command() -> Result<()> {
    let Some(Ok(word)) = std::env::args_os().nth(1).map(|word| word.into_string()) else {
        return Ok(());
    };
    if word.starts_with('-') || word.contains(['.', '/', '\\']) || Path::new(&word).exists() {
        return Ok(());
    }
    let cli = Cli::command();
    let commands = || cli.get_subcommands().map(|command| command.get_name()).chain(["help"]);
    let words = commands().chain(gallery::examples().map(|example| example.name));
    match suggest::nearest(&word, words) {
        Some(guess) if guess != word && commands().any(|command| command == guess) => {
            Err(Error::Input(format!("there is no command or file called {word:?}; did you mean `wobble {guess}`?")))
        }
        _ => Ok(()),
    }
}
