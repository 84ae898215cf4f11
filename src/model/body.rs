//! What every kind of body has in common.

use std::ops::Range;
use std::sync::Arc;

use glam::{Affine3A, DAffine3, DVec3, UVec2, Vec2, Vec3};

use super::binding::Binding;
use super::gas::Cavity;
use super::hull::Hull;
use super::lattice::Lattice;
use super::region::{self, Selection};
use super::shapes::{self, Library};
use super::shell::Shell;
use super::{MOST_PARTICLES, Surface, blob, lattice, network, points, rope, sheet, shell};
use crate::Result;
use crate::geometry::{self, DrawMesh, Mesh, Report};
use crate::scene::{self, Kind, Scene, Shape};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Spring {
    pub ends: [u32; 2],
    /// m.
    pub rest: f32,
    /// N/m, or for generated springs N/m for each pascal of Young's modulus.
    pub stiffness: f32,
    /// N·s/m.
    pub damping: f32,
}

/// What holds a body's particles together.
pub enum Structure {
    Lattice(Lattice),
    /// A grid of `counts` particles, listed row by row.
    Sheet {
        counts: UVec2,
        spacing: Vec2,
    },
    Shell(Shell),
    /// Springs that follow the body's material.
    Springs(Vec<Spring>),
    /// Springs that each have their own stiffness and damping.
    Written(Vec<Spring>),
}

impl Structure {
    pub fn edges(&self, diagonals: bool) -> Vec<[u32; 2]> {
        match self {
            Self::Lattice(lattice) => lattice.edges(diagonals),
            Self::Sheet { counts, .. } => sheet::edges(*counts, diagonals),
            Self::Shell(shell) => geometry::edges(&shell.triangles),
            Self::Springs(springs) | Self::Written(springs) => springs.iter().map(|spring| spring.ends).collect(),
        }
    }

    /// The triangles of a cloth or balloon.
    pub fn triangles(&self) -> Vec<[u32; 3]> {
        match self {
            Self::Sheet { counts, .. } => geometry::sheet(Vec2::ONE, *counts - 1).triangles,
            Self::Shell(shell) => shell.triangles.clone(),
            _ => Vec::new(),
        }
    }
}

pub struct Body {
    pub name: String,
    pub kind: Kind,
    pub particles: Range<u32>,
    /// Exact in f32, and a multiple of `grain`.
    pub origin: DVec3,
    /// A power of two near the body's size, m.
    pub grain: f32,
    /// Relative to `origin`, along the world's axes.
    pub rest: Vec<Vec3>,
    pub start: Vec<Vec3>,
    pub velocities: Vec<Vec3>,
    /// At the scene's own density, kg.
    pub masses: Vec<f32>,
    /// Which particles colliders stop. The corners of a cage that stick out of its skin are not.
    pub exposed: Vec<bool>,
    pub structure: Structure,
    pub cavity: Option<Cavity>,
    pub pins: Vec<Selection>,
    /// Whether it is a solid that pins or attachments keep from turning.
    pub clamped: bool,
    pub regions: Vec<Selection>,
    pub spring_count: usize,
    pub cell_count: usize,
    pub mass: f64,
    /// What its surface encloses at rest, m³, or m² in a flat world.
    pub volume: f64,
    /// The sides of a box with the same moments of inertia, m.
    pub extent: Vec3,
    /// The usual distance between particles, m.
    pub spacing: f32,
    /// The radius to draw a particle with, m.
    pub radius: f32,
    /// The highest squared frequency of its springs, and of its bending, for a unit stiffness.
    pub unit_rates: [f64; 2],
    /// What it needs at the start.
    pub substeps: u32,
    /// Hz, estimated.
    pub slowest_frequency: Option<f64>,
    pub surface: usize,
    pub mesh_report: Option<Report>,
}

/// A body's place in the scene file, for the functions that build each kind.
#[derive(Clone, Copy)]
pub struct Order<'a> {
    pub scene: &'a Scene,
    pub library: &'a Library,
    pub index: usize,
    pub spec: &'a scene::Body,
    pub flat: bool,
}

impl Order<'_> {
    pub fn key(&self) -> String {
        format!("body.{}", self.index)
    }

    pub fn error(&self, key: &str, message: impl std::fmt::Display) -> crate::Error {
        self.scene.error(&format!("body.{}.{key}", self.index), message)
    }

    pub fn check_count(&self, particles: f64) -> Result<()> {
        check_particle_count(self.scene, self.index, particles)
    }

    /// The body's shape with about `cells` edges along its longest side, centred on `origin`.
    pub fn mesh(&self, cells: u32) -> Result<Mesh> {
        let mut mesh = self.library.mesh(self.scene, &self.key(), &self.spec.placement, cells)?;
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
        let sizing = shapes::sizing(&self.spec.placement, bounds(points), self.flat);
        let sized: Vec<DVec3> = points.iter().map(|p| sizing.transform_point3(*p)).collect();
        let (low, high) = bounds(&sized);
        let origin = (low + high) / 2.0;
        Mesh { origin, ..Mesh::new(sized.iter().map(|p| (*p - origin).as_vec3()).collect(), Vec::new()) }
    }
}

pub fn check_particle_count(scene: &Scene, body: usize, particles: f64) -> Result<()> {
    if particles <= MOST_PARTICLES as f64 {
        return Ok(());
    }
    let cause = format!("this makes about {particles:.2e} particles, and a scene can have {MOST_PARTICLES}");
    Err(scene.error(&format!("body.{body}.resolution"), format!("{cause}; lower `resolution`")))
}

/// A body before it is rotated and moved. All points are relative to `mesh.origin`.
pub struct Draft {
    pub rest: Vec<Vec3>,
    pub masses: Vec<f32>,
    /// Empty if all particles are.
    pub exposed: Vec<bool>,
    pub structure: Structure,
    pub spacing: f32,
    pub volume: f64,
    pub unit_rates: [f64; 2],
    /// The visible surface, and a binding for each of its vertices.
    pub mesh: Mesh,
    pub bindings: Vec<Binding>,
    pub hull: Hull,
}

pub fn build(scene: &Scene, library: &Library, index: usize) -> Result<(Body, Surface)> {
    let spec = &scene.bodies[index];
    let order = Order { scene, library, index, spec, flat: scene.world.is_flat() };
    let draft = match (spec.kind(), &spec.placement.shape) {
        (_, Shape::Points(list)) => points::listed(order, list),
        (_, Shape::Scaffold(scaffold)) => points::scaffold(order, scaffold),
        (_, Shape::Rope(path)) => rope::build(order, path)?,
        (_, Shape::Blob(ring)) => blob::build(order, ring),
        (Kind::Cloth, Shape::Sheet(_)) => sheet::build(order)?,
        (Kind::Cloth | Kind::Balloon, _) => shell::build(order)?,
        (Kind::Network, _) => network::build(order)?,
        _ => lattice::build(order)?,
    };
    let (mut body, surface) = place(order, draft);
    for (i, region) in spec.regions.iter().enumerate() {
        let selection = region::select(scene, &format!("body.{index}.regions.{i}"), &region.selector, &body, &surface)?;
        body.regions.push(selection);
    }
    for (i, pin) in spec.pins.iter().enumerate() {
        body.pins.push(region::select(scene, &format!("body.{index}.pin.{i}"), &pin.selector, &body, &surface)?);
    }
    if let Shape::Points(_) = spec.placement.shape {
        points::join(spec, &mut body);
    }
    body.cavity = Cavity::of(order, &body)?;
    body.spring_count = match &body.structure {
        Structure::Lattice(lattice) => lattice.spring_count(),
        structure => structure.edges(true).len(),
    };
    Ok((body, surface))
}

fn center_of_mass(points: &[Vec3], masses: &[f32]) -> Vec3 {
    let sum: DVec3 = points.iter().zip(masses).map(|(p, &m)| p.as_dvec3() * f64::from(m)).sum();
    (sum / masses.iter().map(|&m| f64::from(m)).sum::<f64>()).as_vec3()
}

/// Turns and moves a draft into the world, and sets it going.
fn place(order: Order, mut draft: Draft) -> (Body, Surface) {
    let spec = order.spec;
    let mass: f64 = draft.masses.iter().map(|&m| f64::from(m)).sum();
    let center = center_of_mass(&draft.rest, &draft.masses);
    let spread = |(p, &m): (&Vec3, &f32)| (*p - center).as_dvec3().powf(2.0) * f64::from(m) / mass;
    let extent = (draft.rest.iter().zip(&draft.masses).map(spread).sum::<DVec3>() * 12.0).powf(0.5).as_vec3();

    let pose = shapes::pose(&spec.placement);
    let middle = pose.transform_point3(draft.mesh.origin);
    // Far out, the grain must be one that f32 can count in.
    let size = f64::from(extent.max_element().max(draft.spacing)).max(middle.abs().max_element() * 1e-5);
    let grain = size.log2().floor().exp2() / 2.0;
    let origin = (middle / grain).round() * grain;
    let turn = DAffine3::from_mat3_translation(pose.matrix3, middle - origin);
    let moved = |p: &Vec3| turn.transform_point3(p.as_dvec3()).as_vec3();

    let stretch = if order.flat { spec.start_scale.with_z(1.0) } else { spec.start_scale }.as_vec3();
    let squashed = |p: &Vec3| if stretch == Vec3::ONE { moved(p) } else { moved(&(center + (*p - center) * stretch)) };
    let start: Vec<Vec3> = draft.rest.iter().map(squashed).collect();
    let spin = spec.spin.map(f64::to_radians).as_vec3();
    let own = |i: usize| spec.velocities.get(i).copied().unwrap_or_default();
    let velocity = |(i, p): (usize, &Vec3)| (spec.velocity + own(i)).as_vec3() + spin.cross(*p - moved(&center));

    let mesh_report = Library::report(spec.skin.as_ref().unwrap_or(&spec.placement), &draft.mesh);
    draft.mesh.positions = draft.mesh.positions.iter().map(moved).collect();
    draft.mesh.origin = origin;
    draft.hull.rest = draft.hull.rest.iter().map(moved).collect();
    let mut cell_count = 0;
    if let Structure::Lattice(lattice) = &mut draft.structure {
        lattice.to_grid *=
            Affine3A::from_mat3_translation(turn.matrix3.as_mat3(), turn.translation.as_vec3()).inverse();
        cell_count = lattice.cells.len();
    }
    let count = draft.rest.len();
    let body = Body {
        name: spec.name.clone(),
        kind: spec.kind(),
        particles: 0..0,
        origin,
        grain: grain as f32,
        rest: draft.rest.iter().map(moved).collect(),
        velocities: start.iter().enumerate().map(velocity).collect(),
        start,
        masses: draft.masses,
        exposed: if draft.exposed.is_empty() { vec![true; count] } else { draft.exposed },
        structure: draft.structure,
        cavity: None,
        pins: Vec::new(),
        clamped: false,
        regions: Vec::new(),
        spring_count: 0,
        cell_count,
        mass,
        volume: draft.volume,
        extent,
        spacing: draft.spacing,
        radius: if spec.has_material() { 0.12 * draft.spacing } else { draft.hull.standoff },
        unit_rates: draft.unit_rates,
        substeps: 0,
        slowest_frequency: None,
        surface: order.index,
        mesh_report,
    };
    let surface = Surface {
        name: spec.name.clone(),
        body: order.index,
        skin: None,
        draw: Arc::new(DrawMesh::new(&draft.mesh)),
        mesh: Arc::new(draft.mesh),
        first_vertex: 0,
        closed: draft.hull.closed || (body.kind == Kind::Rope && !order.flat),
        bindings: draft.bindings,
        hull: draft.hull,
    };
    (body, surface)
}
