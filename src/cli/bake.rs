//! `wobble bake`.

use std::path::PathBuf;

use super::{Options, clip, output};
use crate::cook::Meshes;
use crate::export::bake::{self, Bake, Budget, Cast, Choice, Format, InPlace, Timing};
use crate::simulation::Setup;
use crate::{Error, Result};

/// Unless the user says, a loop fades over a quarter of the clip, up to this many seconds.
const LONGEST_FADE: f64 = 0.5;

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
    #[arg(long, value_name = "S", default_value = "4", value_parser = output::seconds)]
    seconds: f64,
    /// The simulation's time at which the clip starts
    #[arg(long, visible_alias = "at", value_name = "S", default_value = "0", value_parser = output::seconds)]
    start: f64,
    /// Samples a second; never changes the physics
    #[arg(long, value_name = "N", default_value = "30", value_parser = clip::fps)]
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

pub fn run(args: Args, options: &Options) -> Result<()> {
    let plan = args.plan()?;
    let (timing, has_skeletons) = (plan.timing, plan.format == Format::Glb);
    let mut simulation = options.simulate(&args.file, Meshes::Refined, &Setup::default())?;
    let steps = ((args.start + args.seconds) / simulation.frame_time()).ceil() as u64;
    let bar = output::progress("looking for tears", steps);
    let choice = Choice { names: &args.bodies, colliders: args.colliders, has_skeletons, timing };
    let mut cast = Cast::choose(&mut simulation, choice, &|| bar.inc(1))?;
    drop(bar);
    let mut bake = Bake::create(cast.actors.clone(), plan, &crate::export::inputs(simulation.cooked()))?;
    bake.portability_warning().iter().for_each(output::warn);

    let bar = output::progress("simulating", steps);
    for time in timing.times() {
        bake.push(&cast.at(&mut simulation, time, &|| bar.inc(1))?)?;
        output::relay_warnings(&mut simulation, &bar);
        output::fail_if_frozen(&simulation)?;
    }
    drop(bar);

    let bar = output::progress("writing", bake.writing_steps() as u64);
    let report = bake.finish(&|| bar.inc(1))?;
    drop(bar);
    report.warnings.iter().for_each(output::warn);
    for (name, fitted) in report.fits {
        let (millimetres, means) = (f64::from(fitted.error) * 1e3, output::counted(fitted.count, fitted.unit));
        output::note(format_args!("{name:?}: worst error {} mm with {means}", output::figure(millimetres)));
        if args.tolerance.is_some_and(|tolerance| fitted.error > tolerance / 1e3) {
            let limit = if args.bones.is_some() { "--bones" } else { "--targets" };
            output::warn(format_args!("{name:?} is not within --tolerance; raise {limit}, or the tolerance"));
        }
    }
    let (size, files) = (indicatif::DecimalBytes(report.written.bytes), output::counted(report.written.files, "file"));
    output::note(format_args!("wrote {}: {size} in {files}", args.output.display()));
    Ok(())
}

impl Args {
    fn plan(&self) -> Result<bake::Options> {
        let format = Format::of(&self.output)?;
        let fitting = [
            ("--targets", self.targets.is_some()),
            ("--bones", self.bones.is_some()),
            ("--tolerance", self.tolerance.is_some()),
        ];
        if let Some((flag, _)) = fitting.iter().find(|(_, is_given)| *is_given && format != Format::Glb) {
            return Err(Error::Input(format!(
                "only a .glb has morph targets and bones: leave out {flag}, or bake to a .glb"
            )));
        }
        let fade = (self.fade).map(|given| given.unwrap_or(LONGEST_FADE.min(self.seconds / 4.0)));
        if fade.is_some_and(|fade| fade > self.seconds) {
            let message = "the fade of --loop is longer than the clip: shorten it, or raise --seconds";
            return Err(Error::Input(message.into()));
        }
        let stem = self.output.file_stem().unwrap_or_default();
        Ok(bake::Options {
            path: self.output.clone(),
            format,
            clip_name: (self.clip.clone()).unwrap_or_else(|| stem.to_string_lossy().into()),
            timing: Timing {
                start: self.start,
                fps: self.fps,
                last_frame: clip::frames(self.seconds, self.fps)? as usize,
                loop_frames: fade.map_or(0, |fade| (fade * self.fps).round().max(1.0) as usize),
                in_place: self.in_place,
            },
            budget: Budget {
                targets: self.targets.map(usize::from),
                bones: self.bones.map(usize::from),
                tolerance: self.tolerance.map(|millimetres| millimetres / 1e3),
            },
        })
    }
}
