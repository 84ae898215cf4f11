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
    /// Start from an empty stage, paused, to build a scene in the window
    #[arg(long, conflicts_with = "file")]
    empty: bool,
    /// Start paused
    #[arg(long)]
    paused: bool,
}

pub fn run(args: Args, options: &Options) -> Result<()> {
    let overrides = options.set.clone();
    let source =
        if args.empty { Source::Empty { is_flat: false, overrides } } else { Source::Named(args.file, overrides) };
    viewer::run(viewer::Options { source, adapter: options.choice(), paused: args.paused })
}
