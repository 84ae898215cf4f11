//! `wobble [FILE]`: opens the viewer.

use std::path::PathBuf;

use super::options::Options;
use crate::Result;
use crate::viewer::{self, Source};

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct Args {
    /// A scene, a mesh or the name of an example, to open in a window
    #[arg(default_value = "staircase")]
    file: PathBuf,
    /// Start paused
    #[arg(long)]
    paused: bool,
}

pub fn run(args: Args, options: &Options) -> Result<()> {
    viewer::run(viewer::Options {
        source: Source::Named(args.file, options.set.clone()),
        adapter: options.choice(),
        paused: args.paused,
    })
}
