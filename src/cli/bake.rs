//! `wobble bake`.

use std::path::PathBuf;

use indicatif::ProgressBar;

use super::{Options, output};
use crate::Result;
use crate::cook::Meshes;
use crate::export::bake::{InPlace, Job, Progress, Request};
use crate::gpu::block_on;
use crate::simulation::Setup;

/// Export the animation for Blender, game engines and the web
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  wobble bake staircase -o stairs.glb --seconds 3 --colliders
  wobble bake staircase -o bear.glb --seconds 12 --body bear --targets 64
  wobble bake runner -o runner.glb --start 2 --seconds 0.7 --loop --in-place --bones 16
  wobble bake flag.toml -o flag.glb --start 3 --seconds 2 --loop --clip wave
  wobble bake scene.toml -o frames/f_####.obj --seconds 2 --fps 24")]
pub struct Args {
    /// A scene file, a mesh, or the name of an example
    file: PathBuf,
    /// A .glb, a .usda, a .pc2 (with a matching .obj), or an .obj for numbered files
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The length of the clip
    #[arg(long, value_name = "S", default_value_t = Request::default().seconds, value_parser = output::seconds)]
    seconds: f64,
    /// The simulation's time at which the clip starts
    #[arg(long, visible_alias = "at", value_name = "S", default_value_t = Request::default().start, value_parser = output::seconds)]
    start: f64,
    /// Samples a second; never changes the physics
    #[arg(long, value_name = "N", default_value_t = Request::default().fps, value_parser = output::fps)]
    fps: f64,
    /// Bake only this body, skin, character or collider, with all its copies; may be repeated [default: all
    /// visible bodies and characters]
    #[arg(long = "body", value_name = "NAME")]
    bodies: Vec<String>,
    /// Add the visible colliders
    #[arg(long)]
    colliders: bool,
    /// The name of the animation [default: the output's]
    #[arg(long, value_name = "NAME")]
    clip: Option<String>,
    /// Take out each body's travel
    #[arg(long, value_name = "TRAVEL", num_args = 0..=1, require_equals = true, default_missing_value = "all")]
    in_place: Option<InPlace>,
    /// Fade the last S seconds into the start [default: a quarter of the clip, up to 0.5]
    #[arg(long = "loop", value_name = "S", require_equals = true, value_parser = output::seconds)]
    fade: Option<Option<f64>>,
    /// Fit each body of a .glb to at most N morph targets, and report the worst error
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(2..))]
    targets: Option<u16>,
    /// Fit each body of a .glb to at most N bones with skin weights, in place of morph targets
    #[arg(long, value_name = "N", conflicts_with = "targets", value_parser = clap::value_parser!(u8).range(1..))]
    bones: Option<u8>,
    /// Take only as many morph targets, or --bones, as keep every vertex within this many millimetres
    #[arg(long, value_name = "MM", value_parser = millimetres)]
    tolerance: Option<f32>,
}

fn millimetres(text: &str) -> std::result::Result<f32, &'static str> {
    let number = text.parse::<f32>().ok().filter(|number| number.is_finite() && *number > 0.0);
    number.ok_or("give a number of millimetres above 0, with no unit, such as 2")
}

impl Progress for ProgressBar {
    fn begin(&mut self, stage: &'static str, steps: u64) {
        self.finish_and_clear();
        *self = output::progress(stage, steps);
    }

    fn advance(&mut self) -> Result<()> {
        self.inc(1);
        Ok(())
    }

    fn warn(&mut self, warning: String) {
        self.suspend(|| output::warn(warning));
    }
}

pub fn run(args: Args, options: &Options) -> Result<()> {
    let Args {
        file,
        output: path,
        seconds,
        start,
        fps,
        bodies,
        colliders,
        clip,
        in_place,
        targets,
        bones,
        tolerance,
        ..
    } = args;
    let (is_loop, fade) = (args.fade.is_some(), args.fade.flatten());
    let request =
        Request { seconds, start, fps, bodies, colliders, clip, in_place, is_loop, fade, targets, bones, tolerance };
    let job = Job::new(request, &path)?;
    let mut simulation = options.simulate(&file, Meshes::Refined, &Setup::default())?;
    let report = block_on(job.run(&mut simulation, &mut ProgressBar::hidden()))?;
    for (name, fitted) in report.fits {
        let (millimetres, means) = (f64::from(fitted.error) * 1e3, output::counted(fitted.count, fitted.unit));
        output::note(format_args!("{name:?}: worst error {} mm with {means}", output::figure(millimetres)));
    }
    let (size, files) = (indicatif::DecimalBytes(report.written.bytes), output::counted(report.written.files, "file"));
    output::note(format_args!("wrote {}: {size} in {files}", path.display()));
    Ok(())
}
