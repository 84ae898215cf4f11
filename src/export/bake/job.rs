//! A whole bake, from what is asked for to the files.

use std::cell::RefCell;
use std::path::Path;

use serde::Deserialize;

use super::budget::Budget;
use super::cast::Cast;
use super::output::{Bake, Format, Options, Report};
use super::selection::Choice;
use super::timing::{InPlace, Timing};
use crate::def::{Checked, require};
use crate::export::clip;
use crate::export::inputs::inputs;
use crate::simulation::Simulation;
use crate::{Error, Result};

/// Unless the user says, a loop fades over a quarter of the clip, up to this many seconds.
const LONGEST_FADE: f64 = 0.5;

/// The flags of `wobble bake`, which explain them.
#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Request {
    pub seconds: f64,
    pub start: f64,
    pub fps: f64,
    pub bodies: Vec<String>,
    pub colliders: bool,
    pub clip: Option<String>,
    pub in_place: Option<InPlace>,
    #[serde(rename = "loop")]
    pub is_loop: bool,
    /// Of a loop, s.
    pub fade: Option<f64>,
    pub targets: Option<u16>,
    pub bones: Option<u8>,
    /// mm.
    pub tolerance: Option<f32>,
}

impl Default for Request {
    fn default() -> Self {
        Self {
            seconds: 4.0,
            start: 0.0,
            fps: 30.0,
            bodies: Vec::new(),
            colliders: false,
            clip: None,
            in_place: None,
            is_loop: false,
            fade: None,
            targets: None,
            bones: None,
            tolerance: None,
        }
    }
}

/// Whoever waits for a bake.
pub trait Progress {
    /// A stage starts, which will advance about this many times.
    fn begin(&mut self, stage: &'static str, steps: u64);
    /// An error ends the bake, unless that is already writing.
    fn advance(&mut self) -> Result<()>;
    fn warn(&mut self, warning: String);
}

/// A request that has been checked, before anything is loaded.
pub struct Job {
    request: Request,
    options: Options,
    is_in_memory: bool,
}

impl Request {
    fn check_ranges(&self) -> Checked {
        clip::check_seconds("seconds", self.seconds)?;
        clip::check_seconds("start", self.start)?;
        clip::check_seconds("fade", self.fade.unwrap_or(0.0))?;
        clip::check_fps(self.fps)?;
        require(self.is_loop || self.fade.is_none(), "fade", "only a loop fades; give `loop` too")?;
        require(self.targets.is_none_or(|count| count >= 2), "targets", "must be at least 2")?;
        require(self.bones != Some(0), "bones", "must be at least 1")?;
        require(self.bones.is_none() || self.targets.is_none(), "bones", "take the place of `targets`; keep one")?;
        require(self.tolerance.is_none_or(|mm| mm.is_finite() && mm > 0.0), "tolerance", "must be above 0 mm")
    }
}

impl Job {
    pub fn new(request: Request, output: &Path) -> Result<Self> {
        request.check_ranges().map_err(|fault| fault.into_error("bake"))?;
        let Request { seconds, start, fps, in_place, targets, bones, tolerance, .. } = request;
        let format = Format::of(output)?;
        let fitting =
            [("--targets", targets.is_some()), ("--bones", bones.is_some()), ("--tolerance", tolerance.is_some())];
        if let Some((flag, _)) = fitting.iter().find(|(_, is_given)| *is_given && format != Format::Glb) {
            return Err(Error::Input(format!(
                "only a .glb has morph targets and bones: leave out {flag}, or bake to a .glb"
            )));
        }
        let fade = request.is_loop.then(|| request.fade.unwrap_or(LONGEST_FADE.min(seconds / 4.0)));
        if fade.is_some_and(|fade| fade > seconds) {
            let message = "the fade of --loop is longer than the clip: shorten it, or raise --seconds";
            return Err(Error::Input(message.into()));
        }
        let stem = output.file_stem().unwrap_or_default();
        let options = Options {
            path: output.to_owned(),
            format,
            clip_name: (request.clip.clone()).unwrap_or_else(|| stem.to_string_lossy().into()),
            timing: Timing {
                start,
                fps,
                last_frame: clip::frames(seconds, fps)? as usize,
                loop_frames: fade.map_or(0, |fade| (fade * fps).round().max(1.0) as usize),
                in_place,
            },
            budget: Budget {
                targets: targets.map(usize::from),
                bones: bones.map(usize::from),
                tolerance: tolerance.map(|millimetres| millimetres / 1e3),
            },
        };
        Ok(Self { request, options, is_in_memory: false })
    }

    /// For a `.glb` that is not written, but comes with the report. Its clip is called `name` unless the request says.
    pub fn in_memory(request: Request, name: &str) -> Result<Self> {
        Ok(Self { is_in_memory: true, ..Self::new(request, Path::new(&format!("{name}.glb")))? })
    }

    /// The `simulation` is at its start, with refined meshes.
    pub async fn run(self, simulation: &mut Simulation, progress: &mut dyn Progress) -> Result<Report> {
        let Self { request, options, is_in_memory } = self;
        let (timing, budget, has_skeletons) = (options.timing, options.budget, options.format == Format::Glb);
        let progress = RefCell::new(progress);
        let begin = |stage, steps| progress.borrow_mut().begin(stage, steps);
        let advance = || progress.borrow_mut().advance();
        let warn = |warning| progress.borrow_mut().warn(warning);

        let steps = ((request.start + request.seconds) / simulation.frame_time()).ceil() as u64;
        begin("looking for tears", steps);
        let choice = Choice { names: &request.bodies, colliders: request.colliders, has_skeletons, timing };
        let mut cast = Cast::choose(simulation, choice, &advance).await?;
        let mut bake = match is_in_memory {
            true => Bake::in_memory(cast.actors.clone(), options)?,
            false => Bake::create(cast.actors.clone(), options, &inputs(simulation.cooked()))?,
        };
        bake.portability_warning().into_iter().for_each(warn);

        begin("simulating", steps);
        for time in timing.times() {
            bake.push(&cast.at(simulation, time, &advance).await?)?;
            simulation.take_warnings().into_iter().for_each(warn);
            simulation.fail_if_frozen()?;
        }

        begin("writing", bake.writing_steps() as u64);
        let report = bake.finish(&|| drop(advance()))?;
        report.warnings.iter().cloned().for_each(warn);
        for (name, _) in report.fits.iter().filter(|(_, fit)| budget.tolerance.is_some_and(|most| fit.error > most)) {
            let limit = if budget.bones.is_some() { "--bones" } else { "--targets" };
            warn(format!("{name:?} is not within --tolerance; raise {limit}, or the tolerance"));
        }
        Ok(report)
    }
}
