//! What a kind of body is given, and what it returns.

use glam::{DVec3, Vec3};

use super::assets::Assets;
use super::binding::Binding;
use super::collision_mesh::CollisionMesh;
use super::shapes;
use super::structures::Structure;
use crate::def::{BodyDef, Checked, require};
use crate::geometry::Mesh;

/// The most particles in a world. Each must have an index that a 32-bit float can count to.
pub const MAX_PARTICLES: u64 = 16_000_000;

/// A body before it is rotated and moved. All points are relative to `mesh.origin`.
#[derive(Clone)]
pub struct Draft {
    pub rest: Vec<Vec3>,
    /// kg.
    pub masses: Vec<f32>,
    /// Which particles colliders stop, or empty for all. The corners of a cage that stick out of its
    /// skin are not.
    pub exposed: Vec<bool>,
    pub structure: Structure,
    pub traits: Traits,
    /// The usual distance between particles, m.
    pub spacing: f32,
    /// What its surface encloses at rest, m³, or m² in a flat world.
    pub volume: f64,
    /// The visible surface, and a binding for each of its vertices.
    pub mesh: Mesh,
    pub bindings: Vec<Binding>,
    pub collision: CollisionMesh,
}

/// How the rest of the engine is to treat a body.
#[derive(Debug, Clone, Copy, Default)]
pub struct Traits {
    /// It is filled with its material: it can stand, slump or be clamped, and cannot fold flat.
    pub filled: bool,
    /// Its structure holds a gas or a liquid.
    pub encloses: bool,
    /// If it hangs from a few points, it is tethered to them.
    pub tethered: bool,
    /// Some of its particles are much further apart than `spacing`.
    pub uneven: bool,
    /// It is drawn with an inside though its collision mesh has none.
    pub has_inside: bool,
}

/// What a kind builds from.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub def: &'a BodyDef,
    pub assets: &'a Assets,
    pub flat: bool,
}

impl Context<'_> {
    /// Refuses an estimate of particles before they are made.
    pub fn check_count(&self, particles: f64) -> Checked {
        check_particle_count(particles)
    }

    /// The body's shape with about `cells` edges along its longest side, centred on `origin`.
    pub fn mesh(&self, cells: u32) -> Checked<Mesh> {
        let mut mesh = shapes::mesh(self.assets, &self.def.placement, cells, self.flat)?;
        let (low, high) = mesh.bounds();
        let middle = (low + high) / 2.0;
        let shift = (mesh.origin - middle).as_vec3();
        mesh.positions.iter_mut().for_each(|p| *p += shift);
        mesh.origin = middle;
        Ok(mesh)
    }

    /// Points of the body's shape, sized, as a mesh with no triangles.
    pub fn sized_points(&self, points: &[DVec3]) -> Mesh {
        let bounds =
            |points: &[DVec3]| points.iter().fold((DVec3::MAX, DVec3::MIN), |(a, b), p| (a.min(*p), b.max(*p)));
        let sizing = shapes::sizing(&self.def.placement, bounds(points), self.flat);
        let sized: Vec<DVec3> = points.iter().map(|p| sizing.transform_point3(*p)).collect();
        let (low, high) = bounds(&sized);
        let origin = (low + high) / 2.0;
        Mesh { origin, ..Mesh::new(sized.iter().map(|p| (*p - origin).as_vec3()).collect(), Vec::new()) }
    }
}

pub fn check_particle_count(particles: f64) -> Checked {
    let cause = format!("this makes about {particles:.2e} particles, and a scene can have {MAX_PARTICLES}");
    require(particles <= MAX_PARTICLES as f64, "resolution", format_args!("{cause}; lower `resolution`"))
}

/// The edge of equilateral triangles, if this many covered the mesh.
pub fn mean_edge(mesh: &Mesh, triangles: usize) -> f32 {
    const UNIT_TRIANGLE_AREA: f64 = 0.433;
    (mesh.area() / triangles.max(1) as f64 / UNIT_TRIANGLE_AREA).sqrt() as f32
}
