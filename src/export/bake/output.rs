//! The files of a bake: their format, what is refused beforehand, and their writing.

use std::fs::File;
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};

use super::budget::{Budget, Fitted};
use super::clip::{Actor, Placement};
use super::obj::{self, Layout};
use super::recording::Recording;
use super::textures::Textures;
use super::timing::Timing;
use super::{glb, names, pc2, usda};
use crate::export::{Numbered, Staging, Written, extension};
use crate::{Error, Result};

/// Some engines load no more morph targets than this for a mesh.
const PORTABLE_TARGETS: usize = 256;
/// Bytes for a bake in memory. WebAssembly has 4 GiB in all, and a list that grows takes up to three times its length.
const MAX_IN_MEMORY: f64 = 1e9;

/// What `wobble bake` can write.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Glb,
    Usda,
    PointCache,
    NumberedObj,
}

impl Format {
    pub fn of(path: &Path) -> Result<Self> {
        match extension(path).as_str() {
            "glb" => Ok(Self::Glb),
            "usda" => Ok(Self::Usda),
            "pc2" => Ok(Self::PointCache),
            "obj" => Ok(Self::NumberedObj),
            _ => Err(Error::Input(format!(
                "cannot bake to {}: end the name in .glb, .usda, .pc2 or .obj. For pictures, use \
                 `wobble render`.",
                path.display()
            ))),
        }
    }
}

/// What to write, and where.
#[derive(Debug, Clone)]
pub struct Options {
    pub path: PathBuf,
    pub format: Format,
    pub clip_name: String,
    pub timing: Timing,
    /// For a `.glb`.
    pub budget: Budget,
}

/// What a finished bake has to say.
#[derive(Debug, Default)]
pub struct Report {
    /// Each actor that was fitted to the budget, by name. Of the copies of a table, only the worst is listed.
    pub fits: Vec<(String, Fitted)>,
    pub warnings: Vec<String>,
    pub written: Written,
    /// The file, if it was baked in memory.
    pub bytes: Vec<u8>,
}

/// Takes frames, and on [`Self::finish`] replaces the output with them.
pub struct Bake {
    options: Options,
    recording: Recording,
    /// `None` for a `.glb` that stays in memory.
    staging: Option<Staging>,
}

impl Bake {
    /// Refuses now whatever would fail after the simulation. `inputs` are never overwritten.
    pub fn create(actors: Vec<Actor>, options: Options, inputs: &[PathBuf]) -> Result<Self> {
        let staging = Staging::beside(&options.path, inputs)?;
        match options.format {
            Format::Glb => check_glb_size(&actors, &options)?,
            Format::PointCache => check_no_loose_points(&actors)?,
            Format::Usda | Format::NumberedObj => {}
        }
        if options.format != Format::NumberedObj {
            staging.check(&options.path)?;
        }
        for companion in options.companions() {
            staging.check(&companion)?;
            check_is_ours(&companion)?;
        }
        let recording = Recording::new(actors, options.timing, Box::new(staging.scratch()?));
        Ok(Self { recording, options, staging: Some(staging) })
    }

    /// For a `.glb`, whose bytes the report will have.
    pub fn in_memory(actors: Vec<Actor>, options: Options) -> Result<Self> {
        let frames =
            actors.iter().map(|actor| size_of_val(actor.mesh.positions.as_slice()) * usize::from(actor.deforms()));
        let recorded = frames.sum::<usize>() as f64 * options.timing.frames() as f64;
        let bytes = recorded + 2.0 * glb::size(&actors, options.timing.frames(), options.budget);
        if bytes > MAX_IN_MEMORY {
            return Err(Error::Input(format!(
                "this clip would take {:.1} GB of memory, and a browser has room for {:.1}; make it shorter, or use \
                 `wobble bake`",
                bytes / 1e9,
                MAX_IN_MEMORY / 1e9
            )));
        }
        let recording = Recording::new(actors, options.timing, Box::new(Cursor::new(Vec::new())));
        Ok(Self { recording, options, staging: None })
    }

    /// A warning if the clip will have more morph targets than every engine can load.
    pub fn portability_warning(&self) -> Option<String> {
        let of_actors = self.recording.actors.iter().map(|actor| glb::target_count(actor, self.options.budget));
        let targets = of_actors.max().unwrap_or(0);
        (self.options.format == Format::Glb && self.options.budget.tolerance.is_none() && targets > PORTABLE_TARGETS)
            .then(|| {
                format!(
                    "each soft body gets {targets} morph targets, and some engines stop at \
                 {PORTABLE_TARGETS}; `--targets {PORTABLE_TARGETS}` or fewer fits the clip to that \
                 many"
                )
            })
    }

    /// Adds the record for the next of [`Timing::times`]: a placement for each actor that is there.
    pub fn push(&mut self, placements: &[Option<Placement>]) -> Result<()> {
        let pushed = self.recording.push(placements);
        pushed.map_err(|error| self.staging.as_ref().map_or_else(|| cannot_bake(&error), |it| it.failed(&error)))
    }

    /// About how often [`Self::finish`] reports progress.
    pub fn writing_steps(&self) -> usize {
        self.recording.actors.iter().map(|actor| actor.shown.count()).sum()
    }

    pub fn finish(self, progress: &dyn Fn()) -> Result<Report> {
        let mut report = Report::default();
        let (recording, options) = (&self.recording, &self.options);
        let (path, name, stem) = (&options.path, &options.clip_name, options.stem());
        let Some(mut own) = self.staging else {
            let spool = Box::new(Cursor::new(Vec::new()));
            let fits = glb::write(recording, name, options.budget, spool, &mut report.bytes, progress);
            report.fits = worst_of_each_table(&fits.map_err(|error| cannot_bake(&error))?);
            return Ok(report);
        };
        let staging = &mut own;
        match options.format {
            Format::Glb => {
                let spool = Box::new(staging.scratch()?);
                let fits =
                    staging.write(path, |file| glb::write(recording, name, options.budget, spool, file, progress))?;
                report.fits = worst_of_each_table(&fits);
            }
            Format::Usda => {
                let textures = Textures::write(&recording.actors, options.folder(), &stem, staging)?;
                staging.write(path, |file| usda::write(recording, name, &textures, file, progress))?;
            }
            Format::PointCache => {
                write_obj_materials(&recording.actors, options, staging)?;
                staging.write(&path.with_extension("obj"), |file| {
                    obj::write_frame(recording, 0, Layout::Cache, &stem, file)
                })?;
                staging.write(path, |file| pc2::write(recording, file, progress))?;
            }
            Format::NumberedObj => {
                write_obj_materials(&recording.actors, options, staging)?;
                let names = Numbered::new(path);
                for frame in 0..recording.frames() {
                    staging.write(&names.path(frame), |file| {
                        obj::write_frame(recording, frame, Layout::Objects, &stem, file)
                    })?;
                    recording.actors.iter().filter(|actor| actor.shown.contains(frame)).for_each(|_| progress());
                }
                report.warnings.extend(names.leftovers(recording.frames()));
            }
        }
        report.written = own.commit()?;
        Ok(report)
    }
}

impl Options {
    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    /// What the names of the material library and the textures start with.
    fn stem(&self) -> String {
        match self.format {
            Format::NumberedObj => names::word(Numbered::new(&self.path).stem()),
            _ => names::word(&self.path.file_stem().unwrap_or_default().to_string_lossy()),
        }
    }

    fn material_library(&self) -> PathBuf {
        self.folder().join(self.stem() + ".mtl")
    }

    /// Files that the user did not name, whose names a model of theirs could well have.
    fn companions(&self) -> Vec<PathBuf> {
        match self.format {
            Format::Glb | Format::Usda => Vec::new(),
            Format::PointCache => vec![self.path.with_extension("obj"), self.material_library()],
            Format::NumberedObj => vec![self.material_library()],
        }
    }
}

fn cannot_bake(cause: &std::io::Error) -> Error {
    Error::Output(format!("cannot bake the clip: {cause}; make it shorter"))
}

fn worst_of_each_table(fits: &[(&Actor, Fitted)]) -> Vec<(String, Fitted)> {
    let tables = fits.chunk_by(|(one, _), (next, _)| one.table == next.table);
    let worst = tables.filter_map(|copies| copies.iter().max_by(|a, b| a.1.error.total_cmp(&b.1.error)));
    worst.map(|(actor, fitted)| (actor.name.clone(), *fitted)).collect()
}

fn write_obj_materials(actors: &[Actor], options: &Options, staging: &mut Staging) -> Result<()> {
    let textures = Textures::write(actors, options.folder(), &options.stem(), staging)?;
    staging.write(&options.material_library(), |file| obj::write_materials(actors, &textures, file))
}

fn check_is_ours(companion: &Path) -> Result<()> {
    let mut start = [0; obj::SIGNATURE.len()];
    let read = File::open(companion).and_then(|mut file| file.read_exact(&mut start));
    if !companion.exists() || (read.is_ok() && start == obj::SIGNATURE.as_bytes()) {
        return Ok(());
    }
    Err(Error::Input(format!(
        "this bake also writes {}, which exists and is not from an earlier bake. Move it, or \
         choose another name for the output.",
        companion.display()
    )))
}

fn check_glb_size(actors: &[Actor], options: &Options) -> Result<()> {
    let bytes = glb::size(actors, options.timing.frames(), options.budget);
    if bytes < f64::from(u32::MAX) {
        return Ok(());
    }
    Err(Error::Input(format!(
        "this clip would take {:.1} GB, and a .glb holds 4. Lower --targets, --fps or --seconds, \
         or bake to .usda or .pc2.",
        bytes / 1e9
    )))
}

fn check_no_loose_points(actors: &[Actor]) -> Result<()> {
    match actors.iter().find(|actor| actor.is_points()) {
        Some(points) if !actors.iter().all(Actor::is_points) => Err(Error::Input(format!(
            "{:?} has no faces, so importers would drop it from the OBJ and the cache would no \
             longer match. Bake it apart from the others with --body.",
            points.name
        ))),
        _ => Ok(()),
    }
}
