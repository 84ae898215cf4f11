//! Massless meshes that ride on a body: decorations, deformable colliders and sensors.

use std::sync::{Arc, OnceLock};

use glam::{DAffine3, Mat3, Vec3};

use super::assets::Assets;
use super::binding::{Binding, nearest_particle};
use super::body::CookedBody;
use super::collision_mesh::{CollisionMesh, SOLID_MARGIN};
use super::shapes;
use super::smoothing::Budget;
use super::surface::{Meshes, Surface};
use super::texturing::Texturing;
use crate::def::{Bind, Checked, Fault, Shape, SkinDef};
use crate::geometry::{self, ABSENT, DrawMesh, Mesh};

/// Edges along the longest side of a generated shape.
const DETAIL: u32 = 12;

pub struct CookedSkin {
    pub def: SkinDef,
    pub surface: Arc<Surface>,
}

impl CookedSkin {
    /// Whether it serves every copy of its body, however that is turned.
    pub fn fits_any_turn(&self) -> bool {
        let mut bindings = self.surface.bindings.iter().chain(&self.surface.collision.bindings);
        bindings.all(|binding| {
            binding.particle().is_some()
                || matches!(binding, Binding::Cell(..) | Binding::Triangle(..) | Binding::Rigid(_))
        })
    }
}

/// `def` has been checked, and its files loaded. `back` leads from the world in which it is placed to
/// the one in which `body` was cooked, and `turn` from there to how its copy is turned.
pub fn cook(
    def: &SkinDef,
    body: &CookedBody,
    back: DAffine3,
    turn: Mat3,
    assets: &Assets,
    meshes: Meshes,
    budget: Option<Budget>,
) -> Checked<CookedSkin> {
    let flat = body.flat;
    let region = def.region.as_ref().and_then(|name| body.def.region_index(name));
    let part = region.map(|region| body.regions[region].particles.as_slice());
    let mut mesh = shapes::mesh(assets, &def.placement, if def.bind == Bind::Cells { DETAIL } else { 1 }, flat)?;
    let pose = back * def.placement.pose();
    mesh.transform(pose);
    let mesh = mesh.rebased(body.origin);

    // A polyline is drawn as a strip, with a pair of vertices for each of its points.
    let is_line = matches!(def.placement.shape, Shape::Polyline(_));
    let per_point = if is_line { 2 } else { 1 };
    let points: Vec<Vec3> = mesh.positions.chunks(per_point).map(|p| p.iter().sum::<Vec3>() / p.len() as f32).collect();
    let fail = |message: String| Fault::new("bind", message);
    let followed: Option<Vec<u32>> = match &def.bind {
        Bind::Cells => None,
        Bind::Indices(indices) if indices.len() != points.len() => {
            return Err(fail(format!(
                "{} indices for {} vertices; give one particle for each vertex",
                indices.len(),
                points.len()
            )));
        }
        Bind::Indices(indices) => match indices.iter().find(|&&i| i as usize >= body.rest.len()) {
            Some(i) => {
                return Err(fail(format!(
                    "there is no particle {i}: \"{}\" has {}, counted from 0",
                    body.def.name,
                    body.rest.len()
                )));
            }
            None => Some(indices.clone()),
        },
        Bind::Nearest(reach) => {
            let among = body.particles().among(part);
            let nearest: Vec<u32> = points.iter().map(|&p| nearest_particle(&body.rest, &among, p)).collect();
            let distance = |v: usize| f64::from(points[v].distance(body.rest[nearest[v] as usize]));
            if let Some(v) =
                (0..points.len()).max_by(|&a, &b| distance(a).total_cmp(&distance(b))).filter(|&v| distance(v) > *reach)
            {
                let cause =
                    format!("vertex {v} is {:.4} m from the nearest particle of \"{}\"", distance(v), body.def.name);
                return Err(fail(format!("{cause}; raise `nearest`, move the skin, or use `bind = \"cells\"`")));
            }
            Some(nearest)
        }
    };
    let follow =
        |particle: u32, point: Vec3| Binding::Particle(particle, turn * (point - body.rest[particle as usize]));
    let bindings = match &followed {
        Some(particles) => {
            mesh.positions.iter().enumerate().map(|(v, &p)| follow(particles[v / per_point], p)).collect()
        }
        None => body.bind(part, &mesh.positions, turn),
    };

    let welded = geometry::weld(&mesh);
    let mut collision = match &followed {
        _ if !(def.collide || def.sensor) => CollisionMesh::default(),
        _ if is_line => CollisionMesh::line(points.clone()),
        None => CollisionMesh::around(&mesh, body.shape.spacing, flat),
        Some(_) if flat => CollisionMesh::outline(&welded.positions, &welded.triangles, 0.0),
        Some(_) => CollisionMesh::of_triangles(welded.positions.clone(), welded.triangles.clone()),
    };
    collision.bindings = match &followed {
        Some(particles) => {
            let used: Vec<u32> =
                (0..points.len() as u32).filter(|&v| is_line || welded.remap[v as usize] != ABSENT).collect();
            collision.rest.iter().map(|&p| follow(particles[nearest_particle(&points, &used, p) as usize], p)).collect()
        }
        None => body.bind(part, &collision.rest, turn),
    };
    let closed = !flat && geometry::boundary_loops(&welded.triangles).is_empty();
    let (thickness, spacing) = (def.contact.thickness, body.shape.spacing);
    let collision = if collision.closed {
        collision.thickened(thickness, SOLID_MARGIN * spacing, 0.0)
    } else {
        collision.thickened_as_cloth(thickness, spacing)
    };
    let mut surface = Surface {
        draw: Arc::new(DrawMesh::new(&mesh)),
        mesh: Arc::new(mesh),
        closed,
        // It would sink into cloth that curves away from its triangles.
        is_curved: body.surface.is_curved && body.shape.structure.is_cloth(),
        bindings,
        collision,
        tree: OnceLock::new(),
    };
    if meshes != Meshes::AsGiven && followed.is_none() {
        let bind = |mesh: &Mesh| body.bind(part, &mesh.positions, turn);
        surface = surface.refined(&body.shape, bind).unwrap_or(surface);
        if let Some(mesh) = budget.and_then(|budget| budget.mesh(&surface.mesh, &def.placement, pose, &body.shape)) {
            let bindings = bind(&mesh);
            surface = surface.redrawn(mesh, bindings);
        }
    }
    if let Some(texturing) = Texturing::of(&def.look, &def.placement.shape, assets) {
        let mesh = texturing.on_shape(&surface.mesh, &def.placement.shape, pose);
        surface = surface.redrawn(mesh, surface.bindings.clone());
    }
    Ok(CookedSkin { def: def.clone(), surface: Arc::new(surface) })
}
