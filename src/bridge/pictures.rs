//! Pictures of a running simulation, and clips made of them.

use std::path::Path;

use image::RgbaImage;
use serde::Deserialize;
use serde_json::Value;

use crate::def::{Fault, require, schema::within};
use crate::export::clip;
use crate::export::film::{Film, Format};
use crate::render::{Camera, Level, MAX_SAMPLES, Offscreen, Style, Views};
use crate::scene;
use crate::simulation::Simulation;
use crate::{Error, Result};

/// The flags of `wobble render`, as keys.
#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Shot {
    size: [u32; 2],
    quality: Level,
    samples: Option<u32>,
    transparent: bool,
    /// The keys of a `[camera]`, in place of the scene's.
    camera: Option<Value>,
    springs: bool,
    particles: bool,
    cage: bool,
    strain: bool,
    contacts: bool,
    pins: bool,
    forces: bool,
    skin: bool,
    sensors: bool,
}

impl Default for Shot {
    fn default() -> Self {
        let Views { skin, springs, particles, cage, strain, sensors, contacts, pins, forces, .. } = Views::default();
        Self {
            size: [640, 360],
            quality: Level::Standard,
            samples: None,
            transparent: false,
            camera: None,
            springs,
            particles,
            cage,
            strain,
            contacts,
            pins,
            forces,
            skin,
            sensors,
        }
    }
}

impl Shot {
    /// With the camera that it asks for.
    fn read(keys: Value, simulation: &Simulation) -> Result<(Self, Option<scene::Camera>), Fault> {
        let shot: Self = scene::read_tree(&scene::as_in_a_file(keys))?;
        let samples = within(shot.samples.unwrap_or(1).into(), 1.0, MAX_SAMPLES.into());
        samples.map_err(|cause| Fault::new("samples", cause))?;
        let has_forces = simulation.contact_forces().is_some();
        require(has_forces || !shot.forces, "forces", "none are being measured; start the simulation with `forces`")?;
        let read_camera = |keys: &Value| {
            scene::check_table(keys, "Camera", simulation.world().def.is_flat())?;
            let camera: scene::Camera = scene::read_tree(keys)?;
            require(camera.follow.is_none(), "follow", "only the scene's own camera can follow; set it there")?;
            Ok::<_, Fault>(camera)
        };
        let camera = shot.camera.as_ref().map(read_camera).transpose().map_err(|fault| fault.under("camera"))?;
        Ok((shot, camera))
    }

    fn views(&self) -> Views {
        let Self { skin, springs, particles, cage, strain, sensors, contacts, pins, forces, .. } = *self;
        Views { skin, springs, particles, cage, strain, sensors, contacts, pins, forces, cut: None }
    }
}

/// Rows of sRGB pixels, from the top.
pub struct Picture {
    pub size: [u32; 2],
    /// 3, or 4 with alpha.
    pub channels: usize,
    pub bytes: Vec<u8>,
}

impl Picture {
    /// Its bytes with alpha, whether or not it has that.
    pub fn rgba(&self) -> Vec<u8> {
        self.bytes.chunks(self.channels).flat_map(|it| [it[0], it[1], it[2], *it.get(3).unwrap_or(&u8::MAX)]).collect()
    }
}

/// Draws one simulation, and keeps its camera steady from one picture to the next.
#[derive(Default)]
pub struct Studio {
    offscreen: Option<([u32; 2], Offscreen)>,
    /// With the time of the last picture, s.
    camera: Option<(Camera, f64)>,
}

impl Studio {
    /// Waits for a picture of the present moment. The `keys` are those of `wobble render`'s flags.
    pub async fn picture(&mut self, simulation: &mut Simulation, keys: Value) -> Result<Picture> {
        let (shot, given) = Shot::read(keys, simulation).map_err(|fault| fault.into_error("render"))?;
        let gpu = simulation.gpu().clone();
        let mut offscreen = match self.offscreen.take().filter(|(size, _)| *size == shot.size) {
            Some((_, offscreen)) => offscreen,
            None => {
                self.camera = None;
                gpu.guard_async(Offscreen::new(simulation, shot.size)).await?
            }
        };
        offscreen.style = Style::new(shot.quality, shot.samples, shot.transparent);
        let aspect = f64::from(shot.size[0]) / f64::from(shot.size[1]);
        let camera = match given {
            Some(given) => Camera::standing(simulation, &given, aspect).await?,
            None => self.own_camera(simulation, aspect).await?,
        };
        let image = gpu.guard_async(offscreen.picture(simulation, &camera, shot.views())).await?;
        self.offscreen = Some((shot.size, offscreen));
        let channels = if shot.transparent { 4 } else { 3 };
        let bytes = image.pixels().flat_map(|pixel| &pixel.0[..channels]).copied().collect();
        Ok(Picture { size: shot.size, channels, bytes })
    }

    /// It is framed afresh after a step back in time, and when things were added with no step.
    async fn own_camera(&mut self, simulation: &mut Simulation, aspect: f64) -> Result<Camera> {
        let time = simulation.time();
        let mut camera = match self.camera.take() {
            Some((camera, then)) if then < time || (then == time && time > 0.0) => camera,
            _ => Camera::for_world(simulation, aspect).await?,
        };
        camera.update(simulation).await?;
        self.camera = Some((camera.clone(), time));
        Ok(camera)
    }
}

/// Writes a `.gif`, an `.mp4` or numbered `.png` files. Returns the warnings.
pub fn write_clip(path: &Path, fps: f64, pictures: Vec<Picture>) -> Result<Vec<String>> {
    let format = Format::of(path, true)?;
    clip::check_fps(fps).map_err(|fault| fault.into_error("clip"))?;
    format.check_fps(fps)?;
    let first = pictures.first().ok_or_else(|| Error::Input("the clip has no pictures; add some".into()))?;
    let (size, channels) = (first.size, first.channels);
    format.check_alpha(channels == 4)?;
    let mut film = Film::create(path, format, size, fps, &[])?;
    film.keeps_alpha = channels == 4;
    for picture in pictures {
        let is_alike = picture.size == size && picture.channels == channels;
        let image = is_alike.then(|| RgbaImage::from_vec(size[0], size[1], picture.rgba())).flatten();
        film.push(&image.ok_or_else(|| Error::Input("the clip's pictures differ in size; give them one".into()))?)?;
    }
    film.finish()
}
