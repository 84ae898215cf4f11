//! `wobble render`.

use std::path::{Path, PathBuf};

use super::{Options, output};
use crate::cook::Meshes;
use crate::export::clip;
use crate::export::film::{Film, Format};
use crate::gpu::block_on;
use crate::render::{Camera, Cut, Level, MAX_SAMPLES, Offscreen, Style, Views};
use crate::simulation::Setup;
use crate::{Error, Result};

const DEFAULT_SECONDS: f64 = 4.0;

/// Draw a picture or a clip without a window
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  wobble render staircase -o still.png --at 1.5 --springs
  wobble render jelly-plate -o poster.png --at 1 --quality high --environment studio.hdr --transparent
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
    #[arg(long, value_name = "N", default_value = "30", value_parser = output::fps)]
    fps: f64,
    /// In pixels [default: 1280x720, or 640x360 for a GIF]
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<[u32; 2]>,
    /// How much work goes into each picture
    #[arg(long, value_name = "LEVEL", default_value = "standard")]
    quality: Level,
    /// High quality with this many samples [default for high: 64]
    #[arg(long, value_name = "N", conflicts_with = "quality", value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_SAMPLES)))]
    samples: Option<u32>,
    /// Leave a PNG's background transparent, and of the floor only the shadows
    #[arg(long)]
    transparent: bool,
    /// Light the scene with a panorama, a .hdr file
    #[arg(long, value_name = "FILE")]
    environment: Option<PathBuf>,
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
    /// Mark pins and attachments
    #[arg(long)]
    pins: bool,
    /// Draw the forces between things as arrows
    #[arg(long)]
    forces: bool,
    /// Open the bodies at a plane, such as z=0.1, and show their springs
    #[arg(long, value_name = "AXIS=M", value_parser = plane)]
    section: Option<Cut>,
    /// Hide the bodies' surfaces
    #[arg(long)]
    no_skin: bool,
    /// Hide the sensors
    #[arg(long)]
    no_sensors: bool,
}

impl ViewFlags {
    fn views(&self) -> Views {
        let mut views = Views {
            skin: !self.no_skin,
            springs: self.springs,
            particles: self.particles,
            cage: self.cage,
            strain: self.strain,
            sensors: !self.no_sensors,
            contacts: self.contacts,
            pins: self.pins,
            forces: self.forces,
            cut: None,
        };
        self.section.into_iter().for_each(|cut| views.cut_at(cut));
        views
    }
}

pub fn run(args: Args, options: &Options) -> Result<()> {
    let format = Format::of(&args.output, args.seconds.is_some())?;
    let pictures = args.pictures(format)?;
    let size = args.size.unwrap_or(match format {
        Format::Gif => [640, 360],
        _ => [1280, 720],
    });
    format.check_alpha(args.transparent)?;
    let style = Style::new(args.quality, args.samples, args.transparent);
    let mut options = options.clone();
    options.set.extend(args.environment.as_deref().map(environment_override).transpose()?);
    let meshes = if style.is_draft { Meshes::Refined } else { Meshes::Smooth };
    let setup = Setup { forces: args.views.forces, ..Setup::default() };
    let mut simulation = options.simulate(&args.file, meshes, &setup)?;
    if args.views.section.is_some() && simulation.scene().world.is_flat() {
        return Err(Error::Input("a flat scene has no inside to cut open; use --springs in place of --section".into()));
    }
    let mut offscreen = block_on(Offscreen::new(&simulation, size))?;
    offscreen.style = style;
    let mut camera = Camera::for_scene(&simulation, f64::from(size[0]) / f64::from(size[1]));
    let inputs = crate::export::inputs(simulation.cooked());
    let mut film = Film::create(&args.output, format, size, args.fps, &inputs)?;
    film.keeps_alpha = style.is_transparent;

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
            block_on(camera.update(&mut simulation))?;
            bar.inc(1);
        }
        film.push(&block_on(offscreen.picture(&mut simulation, &camera, args.views.views()))?)?;
        output::relay_warnings(&mut simulation, &bar);
        simulation.fail_if_frozen()?;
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
        format.check_fps(self.fps)?;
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

/// A path on the command line starts from the current folder, and one in a scene from the scene's.
fn environment_override(path: &Path) -> Result<String> {
    let whole = std::path::absolute(path)
        .map_err(|cause| Error::Input(format!("cannot find the environment: {cause}; give a .hdr file")))?;
    Ok(format!("stage.environment={}", toml_edit::Value::from(whole.to_string_lossy().as_ref())))
}

fn plane(text: &str) -> Result<Cut, String> {
    let parts = text.split_once('=').and_then(|(axis, at)| {
        let axis = Cut::AXES.iter().position(|name| name.eq_ignore_ascii_case(axis.trim()))?;
        Some(Cut { axis, at: at.trim().parse().ok().filter(|at: &f64| at.is_finite())? })
    });
    parts.ok_or_else(|| "give an axis and a place on it in metres, such as z=0.1".into())
}
