//! A scene turned into particles, springs, cells, skins and colliders. Nothing here needs a GPU,
//! and nothing here changes once it is built.

mod advice;
mod binding;
mod blob;
mod body;
mod collider;
mod gas;
mod holds;
mod hull;
mod lattice;
mod network;
mod points;
mod region;
mod rope;
mod shapes;
mod sheet;
mod shell;
mod skin;
mod stiffness;

use std::sync::Arc;

use glam::DVec3;
use rayon::prelude::*;

pub use advice::softness_warning;
pub use binding::Binding;
pub use body::{Body, Spring, Structure};
pub use collider::{Collider, Solid, collider_pose};
pub use holds::{Anchor, Holder, Link, LinkEnd};
pub use hull::{Hull, owns};
pub use lattice::{Cell, Lattice, MARGIN as SOLID_MARGIN, cell_springs};
pub use region::Selection;
pub use shell::{Hinge, Shell};
pub use stiffness::{Live, SLACKNESS, Stiffness, substeps_for};

use crate::Result;
use crate::geometry::{DrawMesh, Mesh};
use crate::scene::{Scene, Target};

/// The most particles in a scene.
pub const MOST_PARTICLES: u64 = 16_000_000;
/// The most bodies, skins and colliders in a scene, all together.
const MOST_THINGS: usize = 4096;

/// Everything that the solver needs to start a scene.
pub struct Model {
    pub scene: Scene,
    pub bodies: Vec<Body>,
    /// The bodies' own surfaces in order, then the skins.
    pub surfaces: Vec<Surface>,
    pub colliders: Vec<Collider>,
    /// The planes of `world.bounds`.
    pub walls: Vec<Collider>,
    pub holders: Vec<Holder>,
    pub anchors: Vec<Anchor>,
    pub links: Vec<Link>,
    pub warnings: Vec<String>,
    /// At the start.
    pub substeps: u32,
    /// The mesh, material, texture and font files that were read from disk.
    pub files: Vec<std::path::PathBuf>,
}

/// A visible mesh that rides on a body.
pub struct Surface {
    pub name: String,
    pub body: usize,
    /// Its index among the scene's skins; `None` for a body's own surface.
    pub skin: Option<usize>,
    /// At rest, in the world.
    pub mesh: Arc<Mesh>,
    pub draw: Arc<DrawMesh>,
    /// Where its drawn vertices start in the vertex buffer.
    pub first_vertex: u32,
    /// Whether it has an inside.
    pub closed: bool,
    /// One for each of the mesh's vertices.
    pub bindings: Vec<Binding>,
    /// What it collides through.
    pub hull: Hull,
}

impl Model {
    pub fn build(scene: Scene) -> Result<Self> {
        let things = scene.bodies.len() + scene.skins.len() + scene.colliders.len();
        if things > MOST_THINGS {
            let cause = format!("{things} bodies, skins and colliders pass the limit of {MOST_THINGS}");
            return Err(scene.error("body", format!("{cause}; join colliders into one mesh, or use fewer bodies")));
        }
        let library = shapes::Library::read(&scene)?;
        let built: Vec<_> = (0..scene.bodies.len()).into_par_iter().map(|i| body::build(&scene, &library, i)).collect();
        let (mut bodies, mut surfaces): (Vec<Body>, Vec<Surface>) = built.into_iter().collect::<Result<_>>()?;
        let mut first = 0;
        for (index, body) in bodies.iter_mut().enumerate() {
            body::check_particle_count(&scene, index, f64::from(first) + body.rest.len() as f64)?;
            body.particles = first..first + body.rest.len() as u32;
            first = body.particles.end;
        }
        for index in 0..scene.skins.len() {
            surfaces.push(skin::build(&scene, &library, &bodies, index)?);
        }
        let mut first_vertex = 0;
        for surface in &mut surfaces {
            surface.first_vertex = first_vertex;
            first_vertex += surface.draw.sources.len() as u32;
        }
        let finest = bodies.iter().map(|body| body.spacing).fold(f32::INFINITY, f32::min);
        let colliders = (0..scene.colliders.len()).map(|i| collider::build(&scene, &library, i, finest));
        let mut model = Self {
            colliders: colliders.collect::<Result<_>>()?,
            walls: collider::walls(&scene),
            warnings: [scene.warnings.as_slice(), &library.warnings].concat(),
            files: library.files,
            scene,
            bodies,
            surfaces,
            holders: Vec::new(),
            anchors: Vec::new(),
            links: Vec::new(),
            substeps: 0,
        };
        holds::add(&mut model)?;
        advice::review(&mut model)?;
        Ok(model)
    }

    /// The box around the bodies at the start.
    pub fn bounds(&self) -> (DVec3, DVec3) {
        let boxes = self.surfaces.iter().map(|surface| surface.mesh.bounds());
        boxes.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default()
    }

    /// The ends and rest length of each of a body's springs.
    pub fn springs(&self, body: usize) -> Vec<([u32; 2], f32)> {
        let body = &self.bodies[body];
        if let Structure::Springs(springs) | Structure::Written(springs) = &body.structure {
            return springs.iter().map(|spring| (spring.ends, spring.rest)).collect();
        }
        let length = |[a, b]: [u32; 2]| body.rest[a as usize].distance(body.rest[b as usize]);
        body.structure.edges(true).into_iter().map(|ends| (ends, length(ends))).collect()
    }

    /// A body's springs without the diagonals.
    pub fn cage_edges(&self, body: usize) -> Vec<[u32; 2]> {
        self.bodies[body].structure.edges(false)
    }

    pub fn masses(&self, body: usize) -> &[f32] {
        &self.bodies[body].masses
    }

    pub fn spring_count(&self) -> usize {
        self.bodies.iter().map(|body| body.spring_count).sum()
    }

    pub fn particle_count(&self) -> u32 {
        self.bodies.last().map_or(0, |body| body.particles.end)
    }
}

/// A setting at time 0: its track's value if it has one.
fn starting_value(scene: &Scene, target: Target) -> DVec3 {
    let track = scene.tracks.iter().find(|track| track.target == target);
    track.map_or_else(|| scene.value(target), |track| track.at(0.0))
}
