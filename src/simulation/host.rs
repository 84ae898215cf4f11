//! What an application with its own renderer asks of a simulation. None of it waits for the GPU.

use std::ops::Range;

use glam::{DQuat, DVec3, EulerRot, Vec2};

use super::measure::Reading;
use super::{Hit, Simulation};
use crate::model::{Model, Surface};
use crate::scene::suggest;
use crate::{Error, Result};

/// How to draw a body or a skin from the [`vertex_buffer`](Simulation::vertex_buffer).
///
/// Its vertices are those of its file, split at UV seams, hard edges and material borders.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Mesh {
    /// Its name in the scene.
    pub name: String,
    /// The body that carries it, by its place in the scene's order.
    pub body: usize,
    /// Its place in the vertex buffer, counted in vertices.
    pub vertices: Range<u32>,
    /// Three for each triangle, anticlockwise seen from outside, counted from `vertices.start`.
    /// Empty for bare points.
    pub indices: Vec<u32>,
    /// For each vertex, with (0, 0) at the top left of the image; or empty.
    pub uvs: Vec<Vec2>,
    /// For each vertex, its index in the file and in a snapshot's `vertices`.
    pub sources: Vec<u32>,
    /// Each material of the file by name, with its run of `indices`. Triangles that have none
    /// come under `""`.
    pub materials: Vec<(String, Range<u32>)>,
    /// `false` if the scene hides it.
    pub visible: bool,
}

impl Mesh {
    fn of(model: &Model, surface: &Surface) -> Self {
        let draw = &surface.draw;
        let look = match surface.skin {
            Some(skin) => &model.scene.skins[skin].look,
            None => &model.scene.bodies[surface.body].look,
        };
        let materials = draw.parts.iter().map(|part| {
            let name = |material: u32| surface.mesh.materials[material as usize].name.clone();
            let indices = 3 * part.triangles.start..3 * part.triangles.end;
            (part.material.map(name).unwrap_or_default(), indices)
        });
        Self {
            name: surface.name.clone(),
            body: surface.body,
            vertices: surface.first_vertex..surface.first_vertex + draw.sources.len() as u32,
            indices: draw.triangles.as_flattened().to_vec(),
            uvs: draw.uvs.clone(),
            sources: draw.sources.clone(),
            materials: materials.collect(),
            visible: look.visible,
        }
    }
}

impl Simulation {
    /// The bodies' meshes in the scene's order, then the skins'. They never change, so ask once.
    pub fn meshes(&self) -> Vec<Mesh> {
        let surfaces = self.model.surfaces.iter();
        surfaces.map(|surface| Mesh::of(&self.model, surface)).collect()
    }

    /// As [`cast_ray`](Self::cast_ray), but against the state of [`latest`](Self::latest), so it
    /// never waits. It finds nothing until a watched state has come back.
    pub fn cast_ray_latest(&self, origin: DVec3, direction: DVec3) -> Option<Hit> {
        self.latest.as_ref()?;
        Reading::new(&self.model, &self.latest_words).cast_ray(origin, direction.try_normalize()?)
    }

    /// A collider's position and rotation in the world, with its tracks and parents applied.
    pub fn pose(&self, collider: &str) -> Result<(DVec3, DQuat)> {
        let index = self.model.scene.collider_index(collider).ok_or_else(|| {
            let names = self.model.colliders.iter().map(|other| other.name.as_str());
            let hint = suggest::hint(collider, names);
            Error::Input(format!("there is no collider \"{collider}\"; {hint}"))
        })?;
        let (_, rotation, position) = self.collider_pose(index).to_scale_rotation_translation();
        Ok((position, rotation))
    }

    /// Sets both the `position` and the `rotation` of the collider or pin with this name, which
    /// moves there steadily during the next frame. As in a scene file, a collider's pose is
    /// relative to its parent, and a pin's to where it started.
    pub fn set_pose(&mut self, name: &str, position: DVec3, rotation: DQuat) -> Result<()> {
        let scene = &self.model.scene;
        let target = |key| scene.target(&format!("{}.{key}", toml_edit::Key::new(name)));
        let (z, y, x) = rotation.normalize().to_euler(EulerRot::ZYX);
        let radians = if scene.world.is_flat() { DVec3::Z * z } else { DVec3::new(x, y, z) };
        let values = [(target("position")?, position), (target("rotation")?, radians.map(f64::to_degrees))];
        for (target, value) in values {
            scene.check_value(target, value)?;
        }
        for (target, value) in values {
            self.director.settings.set(target, value);
        }
        Ok(())
    }
}
