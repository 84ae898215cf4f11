//! `wobble render`.

use std::path::PathBuf;

use super::{Options, clip, output};
use crate::cook::Meshes;
use crate::export::film::{Film, Format};
use crate::render::{Camera, Offscreen, Views};
use crate::{Error, Result};

const DEFAULT_SECONDS: f64 = 4.0;

/// Draw a picture or a clip without a window
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  wobble render staircase -o still.png --at 1.5 --springs
  wobble render staircase -o stairs.gif --seconds 4
  wobble render scene.toml -o clip.mp4 --seconds 6 --fps 60 --size 1920x1080
  wobble render scene.toml -o frames/f_####.png --seconds 2")]
pub struct Args {
    /// A scene file, a mesh, or the name of an example
    file: PathBuf,
    /// A .png, .gif or .mp4 (needs ffmpeg); a .png with --seconds gives numbered pictures
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The time of the picture, or of a clip's first frame
    #[arg(long, visible_alias = "start", value_name = "S", default_value = "0", value_parser = output::seconds)]
    at: f64,
    /// The length of a clip [default: 4]
    #[arg(long, value_name = "S", value_parser = output::seconds)]
    seconds: Option<f64>,
    /// A clip's frames a second
    #[arg(long, value_name = "N", default_value = "30", value_parser = clip::fps)]
    fps: f64,
    /// In pixels [default: 1280x720, or 640x360 for a GIF]
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<[u32; 2]>,
    #[command(flatten)]
    views: ViewFlags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Views", about = None, long_about = None)]
struct ViewFlags {
    /// Show the springs, coloured by strain
    #[arg(long)]
    springs: bool,
    /// Show the particles
    #[arg(long)]
    particles: bool,
    /// Show the edges of the lattice cells
    #[arg(long)]
    cage: bool,
    /// Colour the surfaces by strain
    #[arg(long)]
    strain: bool,
    /// Mark where bodies touch
    #[arg(long)]
    contacts: bool,
    /// Hide the bodies' surfaces
    #[arg(long)]
    no_skin: bool,
    /// Hide the sensors
    #[arg(long)]
    no_sensors: bool,
}

impl ViewFlags {
    fn views(&self) -> Views {
        Views {
            skin: !self.no_skin,
            springs: self.springs,
            particles: self.particles,
            cage: self.cage,
            strain: self.strain,
            sensors: !self.no_sensors,
            contacts: self.contacts,
        }
    }
}

pub fn run(args: Args, options: &Options) -> Result<()> {
    let format = Format::of(&args.output, args.seconds.is_some())?;
    let pictures = args.pictures(format)?;
    let size = args.size.unwrap_or(match format {
        Format::Gif => [640, 360],
        _ => [1280, 720],
    });
    let mut simulation = options.simulate(&args.file, Meshes::Refined)?;
    let mut offscreen = Offscreen::new(&simulation, size)?;
    let mut camera = Camera::for_scene(&simulation, f64::from(size[0]) / f64::from(size[1]));
    let inputs = crate::export::inputs(simulation.cooked());
    let mut film = Film::create(&args.output, format, size, args.fps, &inputs)?;

    let frame_rate = simulation.scene().world.frame_rate;
    if pictures > 1 && args.fps > frame_rate {
        output::warn(format_args!(
            "--fps {0} is above the scene's {frame_rate} steps a second, so pictures will repeat; \
             add `--set world.frame_rate={0}`",
            args.fps
        ));
    }
    let frame_of = |picture: u64| ((args.at + picture as f64 / args.fps) * frame_rate).round() as u64;
    let bar = output::progress("rendering", frame_of(pictures - 1) + pictures);
    for picture in 0..pictures {
        while simulation.frame() < frame_of(picture) {
            simulation.step()?;
            // After every step, so that a following camera's path does not depend on --at or --fps.
            camera.update(&mut simulation)?;
            bar.inc(1);
        }
        film.push(&offscreen.picture(&mut simulation, &camera, args.views.views())?)?;
        output::relay_warnings(&mut simulation, &bar);
        output::fail_if_frozen(&simulation)?;
        bar.inc(1);
    }
    bar.set_message("encoding");
    let warnings = film.finish()?;
    bar.finish_and_clear();
    warnings.iter().for_each(output::warn);
    Ok(())
}

impl Args {
    /// How many pictures to draw.
    fn pictures(&self, format: Format) -> Result<u64> {
        if self.fps > format.max_fps() {
            return Err(Error::Input(format!(
                "players show a GIF at no more than {} frames a second: lower --fps, or write an \
                 .mp4",
                format.max_fps()
            )));
        }
        match self.seconds.unwrap_or(DEFAULT_SECONDS) {
            _ if format == Format::Picture => Ok(1),
            seconds => clip::frames(seconds, self.fps),
        }
    }
}

fn size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.trim().parse().ok().filter(|&pixels| pixels > 0);
    text.split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some([side(width)?, side(height)?]))
        .ok_or_else(|| "give a width and a height in pixels, such as 1280x720".into())
}
