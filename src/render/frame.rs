//! The camera and the light, as the shaders get them.

use bytemuck::{Pod, Zeroable};
use glam::{DMat4, DQuat, DVec2, DVec3, DVec4, Mat4, Vec2, Vec3, Vec4};

use super::environment::Lamp;
use super::paint::linear;
use super::quality::{SKY_MAPS, Sample};
use super::shared::MAP_DEPTH;
use super::targets::Sizes;
use super::viewpoints::Viewpoints;
use super::{Camera, Quality, Views, mirror};
use crate::scene::Stage;
use crate::simulation::Simulation;

/// The strain at either end of the colour scale.
pub const STRAIN_LIMIT: f32 = 0.2;
/// sRGB, from squashed to stretched, at −1, −1/4, 0, 1/4 and 1 times [`STRAIN_LIMIT`].
pub const STRAIN_COLORS: [[u8; 3]; 5] = [[36, 72, 255], [30, 185, 245], [104, 114, 130], [255, 190, 30], [245, 30, 30]];

const STUDIO_BACKGROUND: [u8; 3] = [226, 231, 239];
const PAPER_BACKGROUND: [u8; 3] = [248, 245, 239];
/// The tangent of the lamp's angular radius: a studio's, not the real sun's.
const LAMP_SIZE: f64 = 0.13;
/// The share of that which one sample's shadows show, to fill the gaps between the samples.
const SAMPLED_LAMP: f64 = 0.25;

/// `Frame` in `frame.wesl`, which describes the fields.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Frame {
    clip_from_world: Mat4,
    sun_from_world: Mat4,
    sky_from_world: [Mat4; SKY_MAPS],
    eye: Vec3,
    map_radius: f32,
    right: Vec3,
    pub horizon: f32,
    up: Vec3,
    grid: f32,
    to_sun: Vec3,
    ambient: f32,
    sun_color: Vec3,
    sun_size: f32,
    pub background: Vec3,
    strain_limit: f32,
    pub origin: Vec3,
    hairline: f32,
    strain_colors: [Vec4; 5],
    cut: Vec4,
    mirror: Vec4,
    pixels: Vec2,
    slopes: Vec2,
    pixels_per_metre: f32,
    near: f32,
    focus: f32,
    sun_texels: f32,
    taps: [i32; 4],
    noise: f32,
    environment_turn: f32,
    time: f32,
    flags: u32,
}

/// What a picture is drawn on, and with.
#[derive(Debug, Clone, Copy)]
pub struct Canvas {
    pub pixels: [u32; 2],
    /// Whether the shaders have to encode to sRGB themselves.
    pub encodes: bool,
    pub quality: Quality,
    pub sizes: Sizes,
    /// Metres between the floor's lines.
    pub grid: f64,
    /// The plane of a glossy floor.
    pub mirror: Option<DVec4>,
    /// That of the scene's environment.
    pub lamp: Option<Lamp>,
}

/// The frame of each pass.
pub fn viewpoints(simulation: &Simulation, camera: &Camera, views: Views, canvas: &Canvas) -> Viewpoints<Frame> {
    let frame = Frame::new(simulation, camera, views, canvas);
    let clip_from_texture =
        Mat4::from_translation(Vec3::new(-1.0, 1.0, 0.0)) * Mat4::from_scale(Vec3::new(2.0, -2.0, 1.0));
    let for_map = |map: Mat4| frame.seen_with(clip_from_texture * map);
    let reflection = mirror::reflection(frame.mirror.as_dvec4()).as_mat4();
    // A second mirroring, left to right, keeps the triangles' fronts their fronts.
    let flip = Mat4::from_scale(Vec3::new(-1.0, 1.0, 1.0));
    Viewpoints {
        camera: frame,
        mirror: Frame {
            eye: reflection.transform_point3(frame.eye),
            ..frame.seen_with(flip * frame.clip_from_world * reflection)
        },
        lamp: for_map(frame.sun_from_world),
        sky: frame.sky_from_world.map(for_map),
    }
}

impl Frame {
    fn seen_with(self, clip_from_world: Mat4) -> Self {
        Self { clip_from_world, ..self }
    }

    fn new(simulation: &Simulation, camera: &Camera, views: Views, canvas: &Canvas) -> Self {
        let (stage, is_flat) = (&simulation.scene().stage, simulation.world().def.is_flat());
        let (sizes, sample) = (canvas.sizes, canvas.quality.sample());
        let pixels = DVec2::from(canvas.pixels.map(f64::from));
        let aspect = pixels.x / pixels.y;
        let origin = camera.target.as_vec3().as_dvec3();
        let [right, up, _] = camera.axes();
        let half_view = camera.half_view(aspect);
        let map_radius = 1.3 * half_view.length();
        let map = |toward, texels| map_from(origin, toward, map_radius, texels);
        let (to_sun, lamp_color, lamp_size) = lamp_of(stage, canvas.lamp);
        let jitter = DMat4::from_translation((2.0 * sample.map_or(DVec2::ZERO, Sample::jitter) / pixels).extend(0.0));
        let usual_background = if is_flat { PAPER_BACKGROUND } else { STUDIO_BACKGROUND };
        let target_w = if is_flat { 1.0 } else { camera.distance() };
        let from_origin = |plane: DVec4| plane.with_w(plane.dot(origin.extend(1.0))).as_vec4();
        // In the order of their bits.
        let flags = [
            canvas.encodes,
            views.strain || views.springs,
            sizes.has_clear,
            sample.is_some(),
            sizes.has_inclusions,
            views.skin,
            is_flat,
        ];
        Self {
            clip_from_world: (jitter * camera.clip_from(origin, aspect)).as_mat4(),
            sun_from_world: map(sample.map_or(to_sun, |it| it.on_lamp(to_sun, lamp_size)), sizes.sun),
            sky_from_world: sample.map_or([DVec3::Y; SKY_MAPS], Sample::on_sky).map(|way| map(way, sizes.sky)),
            eye: if is_flat { Vec3::Z * 1e9 } else { (camera.position - origin).as_vec3() },
            map_radius: map_radius as f32,
            right: right.as_vec3(),
            horizon: (2.8 * camera.distance()).max(3.0 * map_radius) as f32,
            up: up.as_vec3(),
            grid: if stage.grid { canvas.grid as f32 } else { 0.0 },
            to_sun: to_sun.as_vec3(),
            ambient: stage.ambient as f32,
            sun_color: lamp_color * stage.light_color.linear() * stage.light_intensity as f32,
            sun_size: (lamp_size * sample.map_or(1.0, |_| SAMPLED_LAMP)) as f32,
            background: stage.background.map_or(linear(usual_background), |color| color.linear()),
            strain_limit: STRAIN_LIMIT,
            origin: origin.as_vec3(),
            hairline: (pixels.y / 720.0).max(1.0) as f32,
            strain_colors: STRAIN_COLORS.map(|color| linear(color).extend(1.0)),
            cut: views.cut.filter(|_| !is_flat).map_or(Vec4::W, |cut| from_origin(cut.plane(camera.position))),
            mirror: canvas.mirror.map_or(Vec4::ZERO, from_origin),
            pixels: pixels.as_vec2(),
            slopes: (half_view / target_w).as_vec2(),
            pixels_per_metre: (0.5 * pixels.y * target_w / half_view.y) as f32,
            near: camera.near() as f32,
            focus: camera.distance() as f32,
            sun_texels: sizes.sun as f32,
            taps: canvas.quality.taps(),
            noise: sample.map_or(0.0, Sample::turn) as f32,
            environment_turn: (stage.environment_rotation / 360.0).rem_euclid(1.0) as f32,
            time: simulation.time() as f32,
            flags: (0..).zip(flags).map(|(bit, is_set)| u32::from(is_set) << bit).sum(),
        }
    }
}

/// The way to the lamp, its colour before the stage's own, and its size.
fn lamp_of(stage: &Stage, of_environment: Option<Lamp>) -> (DVec3, Vec3, f64) {
    let turn = DQuat::from_rotation_y(stage.environment_rotation.to_radians());
    match of_environment {
        Some(lamp) => (turn * lamp.direction.as_dvec3(), lamp.color, lamp.size.into()),
        None => ((-stage.light_direction).normalize_or(DVec3::Y), Vec3::ONE, LAMP_SIZE),
    }
}

/// To the texture coordinates and depth of a map around `origin` that looks back along `toward`.
/// It moves by whole texels, so that the edges of shadows stay still while the camera pans.
fn map_from(origin: DVec3, toward: DVec3, radius: f64, texels: u32) -> Mat4 {
    let across = DVec3::Z.cross(toward).normalize_or(DVec3::X);
    let texel = 2.0 * radius / f64::from(texels);
    let row = |axis: DVec3| (axis / (2.0 * radius)).extend(0.5 + origin.dot(axis).rem_euclid(texel) / (2.0 * radius));
    let depth = (-toward / (2.0 * radius * MAP_DEPTH)).extend(0.5);
    let rows = DMat4::from_cols(row(across), row(across.cross(toward)), depth, DVec4::W);
    rows.transpose().as_mat4()
}
