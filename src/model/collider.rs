//! Rigid shapes: a formula that stops points, and the edges and corners that could slip between them.

use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3, Vec3};

use super::hull::{Hull, owns, segment};
use super::shapes::{self, Library};
use crate::Result;
use crate::geometry::{self, Mesh};
use crate::scene::{self, Scene, Shape, Target};

/// Edges along the longest side of a round shape.
const DETAIL: u32 = 32;

/// A shape with a formula for its distance.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Solid {
    Plane,
    /// Half the sides.
    Box(Vec3),
    /// A sphere has no length.
    Capsule {
        radius: f32,
        half_length: f32,
    },
    Cylinder {
        radius: f32,
        half_length: f32,
    },
    Stairs {
        steps: u32,
        run: f32,
        rise: f32,
        half_width: f32,
    },
    /// No formula: its triangles are all there is.
    Mesh,
}

pub struct Collider {
    pub name: String,
    /// In its own frame; `None` for a plane.
    pub mesh: Option<Arc<Mesh>>,
    pub solid: Solid,
    /// Where the solid and the hull stand in that frame.
    pub offset: DAffine3,
    pub hull: Hull,
}

/// A collider's pose in the world, with its settings looked up in `value`.
pub fn collider_pose(scene: &Scene, index: usize, value: &dyn Fn(Target) -> DVec3) -> DAffine3 {
    let rotation = scene::orientation(value(Target::ColliderRotation(index)));
    let own = DAffine3::from_rotation_translation(rotation, value(Target::ColliderPosition(index)));
    scene.collider_parent(index).map_or(own, |parent| collider_pose(scene, parent, value) * own)
}

pub fn walls(scene: &Scene) -> Vec<Collider> {
    let Some(bounds) = &scene.world.bounds else { return Vec::new() };
    let sides = ["left", "right", "bottom", "top", "back", "front"];
    let wall = |(i, side): (usize, &&str)| {
        let (inward, corner) =
            if i % 2 == 0 { (DVec3::AXES[i / 2], bounds.min) } else { (-DVec3::AXES[i / 2], bounds.max) };
        let offset = DAffine3::from_rotation_translation(DQuat::from_rotation_arc(DVec3::Y, inward), corner);
        Collider { name: format!("bounds.{side}"), mesh: None, solid: Solid::Plane, offset, hull: Hull::default() }
    };
    sides.iter().take(2 * scene.world.dimensions as usize).enumerate().map(wall).collect()
}

fn solid(shape: &Shape, size: Vec3, flat: bool) -> Solid {
    let half = size / 2.0;
    let equal = |a: f32, b: f32| (a - b).abs() <= 1e-6 * a;
    match shape {
        Shape::Box(_) => Solid::Box(if flat { half.with_z(1e6) } else { half }),
        Shape::Stairs(s) => Solid::Stairs {
            steps: s.steps,
            run: size.x / s.steps as f32,
            rise: size.y / s.steps as f32,
            half_width: half.z,
        },
        Shape::Circle(_) if equal(half.x, half.y) => Solid::Capsule { radius: half.x, half_length: 0.0 },
        Shape::Cylinder(_) if equal(half.x, half.z) => Solid::Cylinder { radius: half.x, half_length: half.y },
        Shape::Sphere(_) | Shape::Capsule(_) if equal(half.x, half.z) => {
            Solid::Capsule { radius: half.x, half_length: (half.y - half.x).max(0.0) }
        }
        _ => Solid::Mesh,
    }
}

/// The sharp edges of a hull, or in a flat world its corners, without its faces.
fn skeleton(hull: Hull, flat: bool) -> Hull {
    let mut faces = Vec::new();
    for (points, bits) in hull.faces.iter().zip(hull.ownership(flat, true)) {
        let sharp = (0..3).filter(|side| bits & (owns::SHARP_EDGE << side) != 0);
        faces.extend(sharp.map(|side| segment(points[side], points[(side + 1) % 3])));
        faces.extend(flat.then_some([points[0]; 3]));
    }
    Hull { faces, closed: false, ..hull }
}

/// `finest` is the least spacing of any body's particles, m.
pub fn build(scene: &Scene, library: &Library, index: usize, finest: f32) -> Result<Collider> {
    let (spec, flat) = (&scene.colliders[index], scene.world.is_flat());
    let (name, shape) = (spec.name.clone(), &spec.placement.shape);
    let standoff = spec.contact.thickness.map_or(0.0, |thickness| thickness as f32 / 2.0);
    if matches!(shape, Shape::Plane) {
        let hull = Hull { standoff, ..Hull::default() };
        return Ok(Collider { name, mesh: None, solid: Solid::Plane, offset: DAffine3::IDENTITY, hull });
    }
    let cells = if matches!(shape, Shape::Box(_) | Shape::Sheet(_) | Shape::Cylinder(_) | Shape::Capsule(_)) {
        1
    } else {
        DETAIL
    };
    let mesh = library.mesh(scene, &format!("collider.{index}"), &spec.placement, cells)?;
    let (mut low, mut high) = mesh.bounds();
    // A round shape's mesh falls a little short of it.
    let round = match *shape {
        Shape::Sphere(radius) => Some(DVec3::splat(radius)),
        Shape::Circle(radius) => Some(DVec3::new(radius, radius, 0.0)),
        Shape::Capsule(ref c) => Some(DVec3::new(c.radius, (c.height / 2.0).max(c.radius), c.radius)),
        Shape::Cylinder(ref c) => Some(DVec3::new(c.radius, c.height / 2.0, c.radius)),
        _ => None,
    };
    let scale = spec.placement.scale;
    if let Some(half) = round {
        high = shapes::sizing(&spec.placement, (-half, half), flat).transform_vector3(half).abs();
        low = -high;
    }
    let undistorted =
        scale.x > 0.0 && scale.x == scale.y && (flat || scale.x == scale.z) && spec.placement.up == scene::Up::Y;
    let solid = if undistorted || matches!(shape, Shape::Box(_)) {
        solid(shape, (high - low).as_vec3(), flat)
    } else {
        Solid::Mesh
    };
    let middle = (low + high) / 2.0;
    let origin = if let Solid::Stairs { .. } = solid { low.with_z(middle.z) } else { middle };

    let mut welded = geometry::weld(&mesh);
    let shift = (mesh.origin - origin).as_vec3();
    welded.positions.iter_mut().for_each(|p| *p += shift);
    let whole = || match shape {
        Shape::Polyline(_) => {
            Hull::line(mesh.positions.chunks(2).map(|pair| (pair[0] + pair[1]) / 2.0 + shift).collect())
        }
        _ if flat => Hull::outline(&welded.positions, &welded.triangles, 0.0),
        _ => Hull::of_triangles(welded.positions.clone(), welded.triangles.clone()),
    };
    let hull = match solid {
        Solid::Capsule { radius, half_length } => {
            let faces = vec![if half_length > 1e-4 * radius { segment(0, 1) } else { [0; 3] }];
            Hull { rest: vec![Vec3::Y * -half_length, Vec3::Y * half_length], faces, radius, ..Hull::default() }
        }
        // Only a sensor has an inside: a room holds things in as well as out.
        Solid::Mesh => {
            let hull = whole();
            Hull { closed: hull.closed && spec.sensor, radius: (0.01 * finest).min(1e-3), ..hull }
        }
        _ => skeleton(whole(), flat),
    };
    let hull = Hull { radius: hull.radius + standoff, standoff, ..hull };
    Ok(Collider { name, mesh: Some(Arc::new(mesh)), solid, offset: DAffine3::from_translation(origin), hull })
}
