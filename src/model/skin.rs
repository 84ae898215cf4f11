//! Massless meshes that ride on a body: decorations, deformable colliders and sensors.

use std::sync::Arc;

use glam::Vec3;

use super::Surface;
use super::binding::{self, Binding, nearest_particle};
use super::body::Body;
use super::hull::Hull;
use super::lattice::MARGIN;
use super::shapes::{self, Library};
use super::sheet::HALF_THICKNESS;
use crate::Result;
use crate::geometry::{self, ABSENT, DrawMesh};
use crate::scene::{Bind, Scene, Shape};

/// Edges along the longest side of a generated shape.
const DETAIL: u32 = 12;

pub fn build(scene: &Scene, library: &Library, bodies: &[Body], index: usize) -> Result<Surface> {
    let (spec, key, flat) = (&scene.skins[index], format!("skin.{index}"), scene.world.is_flat());
    let carrier = scene.skin_body(index);
    let body = &bodies[carrier];
    let region = spec.region.as_ref().and_then(|name| scene.bodies[carrier].region_index(name));
    let part = region.map(|region| body.regions[region].particles.as_slice());
    let mut mesh = library.mesh(scene, &key, &spec.placement, if spec.bind == Bind::Cells { DETAIL } else { 1 })?;
    mesh.transform(shapes::pose(&spec.placement));
    let shift = (mesh.origin - body.origin).as_vec3();
    mesh.positions.iter_mut().for_each(|p| *p += shift);
    mesh.origin = body.origin;

    // A polyline is drawn as a strip, with a pair of vertices for each of its points.
    let is_line = matches!(spec.placement.shape, Shape::Polyline(_));
    let per_point = if is_line { 2 } else { 1 };
    let points: Vec<Vec3> = mesh.positions.chunks(per_point).map(|p| p.iter().sum::<Vec3>() / p.len() as f32).collect();
    let fail = |message: String| scene.error(&format!("{key}.bind"), message);
    let followed: Option<Vec<u32>> = match &spec.bind {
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
                    body.name,
                    body.rest.len()
                )));
            }
            None => Some(indices.clone()),
        },
        Bind::Nearest(reach) => {
            let everything: Vec<u32> = (0..body.rest.len() as u32).collect();
            let nearest: Vec<u32> =
                points.iter().map(|&p| nearest_particle(&body.rest, part.unwrap_or(&everything), p)).collect();
            let distance = |v: usize| f64::from(points[v].distance(body.rest[nearest[v] as usize]));
            if let Some(v) =
                (0..points.len()).max_by(|&a, &b| distance(a).total_cmp(&distance(b))).filter(|&v| distance(v) > *reach)
            {
                let cause =
                    format!("vertex {v} is {:.4} m from the nearest particle of \"{}\"", distance(v), body.name);
                return Err(fail(format!("{cause}; raise `nearest`, move the skin, or use `bind = \"cells\"`")));
            }
            Some(nearest)
        }
    };
    let follow = |particle: u32, point: Vec3| Binding::Particle(particle, point - body.rest[particle as usize]);
    let bindings = match &followed {
        Some(particles) => {
            mesh.positions.iter().enumerate().map(|(v, &p)| follow(particles[v / per_point], p)).collect()
        }
        None => binding::bind(body, part, &mesh.positions),
    };

    let welded = geometry::weld(&mesh);
    let mut hull = match &followed {
        _ if !(spec.collide || spec.sensor) => Hull::default(),
        _ if is_line => Hull::line(points.clone()),
        None => Hull::around(&mesh, body.spacing, flat),
        Some(_) if flat => Hull::outline(&welded.positions, &welded.triangles, 0.0),
        Some(_) => Hull::of_triangles(welded.positions.clone(), welded.triangles.clone()),
    };
    hull.bindings = match &followed {
        Some(particles) => {
            let used: Vec<u32> =
                (0..points.len() as u32).filter(|&v| is_line || welded.remap[v as usize] != ABSENT).collect();
            hull.rest.iter().map(|&p| follow(particles[nearest_particle(&points, &used, p) as usize], p)).collect()
        }
        None => binding::bind(body, part, &hull.rest),
    };
    let closed = !flat && geometry::boundary_loops(&welded.triangles).is_empty();
    let (share, solid) = if hull.closed { (MARGIN, true) } else { (HALF_THICKNESS, false) };
    Ok(Surface {
        name: spec.name.clone(),
        body: carrier,
        skin: Some(index),
        draw: Arc::new(DrawMesh::new(&mesh)),
        mesh: Arc::new(mesh),
        first_vertex: 0,
        closed,
        bindings,
        hull: hull.thickened(spec.contact.thickness, share * body.spacing, solid),
    })
}
