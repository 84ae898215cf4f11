//! `wobble bench`.

use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressFinish};
use serde::Serialize;

use super::{Options, output};
use crate::bench::{Effort, Report, Suite, Tally, Timing, table, warm_up};
use crate::cook::Meshes;
use crate::gpu::{Gpu, block_on};
use crate::simulation::Setup;
use crate::{Error, Result};

/// Time the solver on a scene, or on a suite of sizes
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  wobble bench                             the whole suite, in a few minutes
  wobble bench staircase --seconds 2
  wobble bench scene.toml --json")]
pub struct Args {
    /// A scene file, a mesh, or the name of an example [default: the suite]
    file: Option<PathBuf>,
    /// How much of FILE to simulate [default: 2]
    #[arg(long, value_name = "S", requires = "file", value_parser = output::seconds)]
    seconds: Option<f64>,
    /// Run only the smallest sizes of the suite
    #[arg(long, conflicts_with = "file")]
    quick: bool,
    /// Print one JSON object instead of tables
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, options: &Options) -> Result<()> {
    match &args.file {
        Some(file) => time_scene(file, &args, options),
        None => time_suite(&args, options),
    }
}

fn time_scene(file: &Path, args: &Args, options: &Options) -> Result<()> {
    let mut simulation = options.simulate(file, Meshes::AsGiven, &Setup::default())?;
    let frames = args.seconds.unwrap_or(2.0) / simulation.frame_time();
    let frames = frames.round().max(1.0) as u64;
    let bar = output::progress("timing", frames);
    block_on(warm_up(&mut simulation))?;
    let mut tally = Tally::default();
    block_on(tally.time_frames(&mut simulation, frames, &|| bar.inc(1)))?;
    output::relay_warnings(&mut simulation, &bar);
    simulation.fail_if_frozen()?;
    drop(bar);
    let timing = block_on(Timing::of(&mut simulation, &tally))?;
    let tables = table::single(simulation.scene().name(), &timing);
    print(simulation.gpu(), timing, &tables, args.json)
}

fn time_suite(args: &Args, options: &Options) -> Result<()> {
    if !options.set.is_empty() {
        let message = "--set changes a scene, so name one: `wobble bench FILE --set ...`";
        return Err(Error::Input(message.into()));
    }
    let gpu = Gpu::open(&options.choice())?;
    let effort = if args.quick { Effort::QUICK } else { Effort::FULL };
    let spinner = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
    let suite = block_on(Suite::run(&gpu, &effort, &|part| spinner.set_message(format!("timing {part}"))))?;
    drop(spinner);
    let tables = table::suite(&suite);
    print(&gpu, suite, &tables, args.json)
}

fn print(gpu: &Gpu, results: impl Serialize, tables: &str, json: bool) -> Result<()> {
    let report = Report::new(gpu, results)?;
    if json {
        return output::print(serde_json::json!(report));
    }
    output::print(format_args!("{}\n\n{tables}", report.heading()))
}
