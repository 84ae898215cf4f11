//! Where each draw stands this frame, relative to the camera's target, and how it is styled.

use bytemuck::Zeroable;
use glam::{DAffine3, DMat4, DVec3, Vec4};

use super::Views;
use super::draw::{Slot, filled};
use super::frame::Frame;
use super::vertices::Placement;
use crate::simulation::Simulation;
use crate::world::When;

/// The share of white in a skin that springs are drawn over. More loses the body's colour, and less their own.
const PALENESS: f32 = 0.45;
const SHARED: [Slot; 6] = [Slot::Bodies, Slot::Pale, Slot::Sensors, Slot::World, Slot::Paper, Slot::Floor];

pub struct Placements {
    buffer: wgpu::Buffer,
    values: Vec<Placement>,
}

impl Placements {
    pub fn new(device: &wgpu::Device, colliders: usize) -> Self {
        let values = vec![Placement::zeroed(); SHARED.len() + colliders];
        let usage = wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::COPY_DST;
        Self { buffer: filled(device, "placements", usage, &values), values }
    }

    pub fn slice(&self, slot: Slot) -> wgpu::BufferSlice<'_> {
        let index = match slot {
            Slot::Collider(index) => SHARED.len() + index,
            shared => SHARED.iter().take_while(|other| **other != shared).count(),
        };
        self.buffer.slice((index * size_of::<Placement>()) as u64..)
    }

    /// `grid` is the metres between the floor's lines.
    pub fn update(&mut self, simulation: &Simulation, frame: &Frame, views: Views, grid: f64) {
        let (def, colliders) = (&simulation.world().def, simulation.world().colliders().collect::<Vec<_>>());
        let is_flat = def.is_flat();
        let origin = frame.origin.as_dvec3();
        let style = |opacity: f32, paleness: f32, strain: bool| Vec4::new(opacity, paleness, f32::from(strain), 0.0);
        let plain = style(1.0, 0.0, false);
        let sensor = style(if is_flat { 0.25 } else { 0.14 }, 0.0, false);
        // A plane's square stays under the camera, moving by whole cells of its grid.
        let cell = 10.0 * grid;
        let under_camera = |pose: DAffine3| (pose.inverse().transform_point3(origin).with_y(0.0) / cell).round() * cell;
        let to_horizon = |pose: DAffine3| {
            let reach = DVec3::splat(f64::from(frame.horizon) + cell);
            pose * DAffine3::from_translation(under_camera(pose)) * DAffine3::from_scale(reach)
        };
        let poses = simulation.world().collider_poses(When::Next);
        let world = DAffine3::IDENTITY;
        let slots = SHARED.into_iter().chain((0..colliders.len()).map(Slot::Collider));
        for (value, slot) in self.values.iter_mut().zip(slots) {
            let (pose, style) = match slot {
                Slot::Bodies => (world, style(1.0, 0.0, views.strain)),
                Slot::Pale => (world, style(1.0, PALENESS, views.strain)),
                Slot::Sensors => (world, sensor),
                Slot::World => (world, plain),
                Slot::Paper => (to_horizon(DAffine3::from_rotation_x(90f64.to_radians())), plain),
                Slot::Floor => {
                    let corner = def.bounds.map_or(DVec3::ZERO, |walls| walls.min);
                    (to_horizon(DAffine3::from_translation(corner)), plain)
                }
                Slot::Collider(index) => {
                    let (pose, cooked) = (poses[&colliders[index].id], &colliders[index].cooked);
                    let style = if cooked.def.sensor { sensor } else { plain };
                    match &cooked.mesh {
                        Some(mesh) => (pose * DAffine3::from_translation(mesh.origin), style),
                        None if is_flat || cooked.def.sensor => (to_horizon(pose), style),
                        None => (to_horizon(pose), under_camera(pose).as_vec3().extend(0.0)),
                    }
                }
            };
            let relative = DMat4::from(DAffine3::from_translation(-origin) * pose).as_mat4();
            *value = Placement { rows: [0, 1, 2].map(|row| relative.row(row)), style };
        }
        simulation.gpu().queue.write_buffer(&self.buffer, 0, bytemuck::cast_slice(&self.values));
    }
}
