//! The mesh of each shape that a description can name.

use std::f32::consts::{PI, TAU};

use glam::{DAffine3, DQuat, DVec3, UVec3, Vec2, Vec3, Vec3Swizzles};

use super::assets::Assets;
use crate::Result;
use crate::def::{Caps, Checked, Fault, MeshData, MeshSource, Placement, Shape, Up, require};
use crate::geometry::{self, Mesh, Outline};

/// The lengths, m, between which 32-bit floats can hold a shape's volume and its detail.
const LENGTHS: std::ops::RangeInclusive<f64> = 1e-6..=1e7;
/// With this many sides, a shape that is 1000 pixels wide is within a third of a pixel of round.
const ROUND_SEGMENTS: u32 = 96;

/// The shape, upright and sized but not yet rotated or moved. A generated one gets about `cells`
/// edges along its longest side.
pub fn mesh(assets: &Assets, placement: &Placement, cells: u32, flat: bool) -> Checked<Mesh> {
    let mut mesh = match &placement.shape {
        Shape::Mesh(MeshSource::File(path)) => assets.mesh(path, placement).clone(),
        Shape::Mesh(MeshSource::Arrays(data)) => from_arrays(data)?,
        shape => match outline(assets, shape, cells).map_err(|cause| Fault::new("shape", cause))? {
            Some((outline, depth)) => {
                let (low, high) = geometry::bounds_of(outline.loops.iter().flatten().map(|p| p.extend(0.0)));
                let edge = (high - low).max_element().max(if flat { 0.0 } else { depth }) / cells as f32;
                if flat { outline.fill(edge) } else { outline.extrude(depth, edge) }
            }
            None => primitive(shape, cells, flat),
        },
    };
    mesh.transform(sizing(placement, mesh.bounds(), flat));
    let (low, high) = mesh.bounds();
    let length = (high - low).max_element();
    let is_usable = low.is_finite() && high.is_finite() && LENGTHS.contains(&length);
    require(is_usable, "shape", format_args!("the shape is {length:e} m long; give it a `size` in metres"))?;
    Ok(mesh)
}

/// As [`mesh`], for a shape that is round about y, with sides enough to look so. Its edges are no longer
/// than about `edge`, unless that takes more than about `max_triangles`.
pub fn round(placement: &Placement, edge: f32, max_triangles: usize) -> Option<Mesh> {
    let (radius, height) = match &placement.shape {
        Shape::Sphere(radius) => (*radius, 2.0 * radius),
        Shape::Cylinder(c) | Shape::Capsule(c) => (c.radius, c.height),
        Shape::Tube(t) => (t.radius.max(t.top_radius.unwrap_or(0.0)), t.height),
        _ => return None,
    };
    let half = DVec3::new(radius, height / 2.0, radius);
    let sizing = sizing(placement, (-half, half), false);
    let (radius, height) = (radius as f32, height as f32);
    let edge = edge / sizing.transform_vector3(DVec3::ONE).abs().max_element() as f32;

    // The surface is a grid of cells, each of two triangles.
    let (around, along, cells) = (TAU * radius, height + 2.0 * radius, max_triangles as f32 / 2.0);
    let even_segments = around / edge.max((around * along / cells).sqrt());
    let segments = ROUND_SEGMENTS.min(max_triangles.isqrt() as u32).max(even_segments as u32).next_multiple_of(4);
    let lathe = |profile: Vec<Vec2>| {
        geometry::lathe(&geometry::cut_profile(&profile, edge.max(along * segments as f32 / cells)), segments)
    };
    let mut mesh = match &placement.shape {
        Shape::Sphere(_) => geometry::sphere(radius, (segments as f32 / PI) as u32),
        Shape::Capsule(_) => lathe(geometry::capsule_profile(radius, height, segments.min(ROUND_SEGMENTS))),
        Shape::Tube(t) => {
            let (top, [low_cap, high_cap]) = (t.top_radius.unwrap_or(t.radius), closed_ends(t.caps));
            lathe(geometry::tube_profile(t.radius as f32, top as f32, height, low_cap, high_cap))
        }
        _ => lathe(geometry::tube_profile(radius, radius, height, true, true)),
    };
    mesh.transform(sizing);
    Some(mesh)
}

/// The bottom, and the top.
fn closed_ends(caps: Caps) -> [bool; 2] {
    [matches!(caps, Caps::Bottom | Caps::Both), matches!(caps, Caps::Top | Caps::Both)]
}

fn from_arrays(data: &MeshData) -> Checked<Mesh> {
    let mut mesh = Mesh::new(data.positions.iter().copied().map(Vec3::from).collect(), data.triangles.clone());
    if !data.uvs.is_empty() {
        mesh.uvs = data.uvs.iter().copied().map(Vec2::from).collect();
        mesh.corner_uvs = data.triangles.clone();
    }
    require(mesh.area() > 0.0, "shape", "none of the mesh's triangles has any area; check `positions`")?;
    geometry::orient(&mut mesh);
    Ok(mesh)
}

/// What `up`, `size` and `scale` do to a shape with these bounds.
pub fn sizing(placement: &Placement, (low, high): (DVec3, DVec3), flat: bool) -> DAffine3 {
    let upright = match placement.up {
        Up::Y => DAffine3::IDENTITY,
        Up::Z => DAffine3::from_cols(DVec3::X, DVec3::NEG_Z, DVec3::Y, DVec3::ZERO),
    };
    match placement.size {
        Some(size) => {
            let scale = DVec3::splat(size / (high - low).max_element().max(1e-30));
            DAffine3::from_scale(scale) * upright * DAffine3::from_translation(-(low + high) / 2.0)
        }
        None => DAffine3::from_scale(if flat { placement.scale.with_z(1.0) } else { placement.scale }) * upright,
    }
}

/// How many cells of about equal sides fit a box that has `cells` along its longest side.
pub fn cell_counts(size: Vec3, cells: u32) -> UVec3 {
    (size / size.max_element() * cells as f32).round().as_uvec3().max(UVec3::ONE)
}

/// A box of `counts` cells, or in a flat world its front.
pub fn block(size: Vec3, counts: UVec3, flat: bool) -> Mesh {
    if !flat {
        return geometry::cuboid(size, counts);
    }
    let mut mesh = geometry::sheet(size.xy(), counts.xy());
    mesh.transform(DAffine3::from_quat(DQuat::from_rotation_x(std::f64::consts::FRAC_PI_2)));
    mesh.positions.iter_mut().for_each(|p| p.z = 0.0);
    mesh
}

/// The outline and depth of the shapes that are made from one.
fn outline(assets: &Assets, shape: &Shape, cells: u32) -> Result<Option<(Outline, f32)>> {
    let (outline, depth) = match shape {
        Shape::Polygon(polygon) => {
            let points: Vec<Vec2> = polygon.points.iter().map(|p| p.as_vec2()).collect();
            (geometry::polygon(&points)?, polygon.depth)
        }
        Shape::RandomOutline(r) => {
            (geometry::random_outline(r.radius as f32, r.points, r.irregularity as f32, r.seed.into()), r.depth)
        }
        Shape::Text(text) => {
            let font = text.font.as_ref().map(|path| assets.font(path));
            (geometry::text(&text.string, text.height as f32, font)?, text.depth)
        }
        Shape::Circle(radius) => (geometry::circle(*radius as f32, (4 * cells).max(64)), 0.0),
        _ => return Ok(None),
    };
    Ok(Some((outline, depth as f32)))
}

fn primitive(shape: &Shape, cells: u32, flat: bool) -> Mesh {
    let round = |radius: f64, height: f64| {
        let around = std::f64::consts::TAU * radius / height.max(2.0 * radius) * f64::from(cells);
        ((around as u32).max(32), (height.max(2.0 * radius) / f64::from(cells)) as f32)
    };
    match shape {
        Shape::Box(size) => {
            let size = if flat { size.with_z(0.0) } else { *size }.as_vec3();
            block(size, cell_counts(size, cells), flat)
        }
        Shape::Sphere(radius) => geometry::sphere(*radius as f32, cells),
        Shape::Sheet([x, z]) => {
            let size = Vec3::new(*x as f32, *z as f32, 0.0);
            geometry::sheet(size.xy(), cell_counts(size, cells).xy())
        }
        Shape::Stairs(s) => geometry::stairs(s.steps, s.rise as f32, s.run as f32, s.width as f32),
        // A collider need not bend, so it keeps its long sides whole.
        Shape::Cylinder(c) if cells == 1 => {
            geometry::cylinder(c.radius as f32, c.height as f32, round(c.radius, c.height).0)
        }
        Shape::Cylinder(c) => {
            let edge = round(c.radius, c.height).1.min(c.radius as f32 / 3.0).max(c.height as f32 / 1000.0);
            geometry::tube(c.radius as f32, c.radius as f32, c.height as f32, edge, true, true)
        }
        Shape::Capsule(c) => {
            let (segments, edge) = round(c.radius, c.height);
            geometry::subdivide(&geometry::capsule(c.radius as f32, c.height as f32, segments), 1.5 * edge)
        }
        Shape::Tube(t) => {
            let top = t.top_radius.unwrap_or(t.radius);
            let edge = t.height.max(2.0 * t.radius.max(top)) / f64::from(cells);
            let [low_cap, high_cap] = closed_ends(t.caps);
            geometry::tube(t.radius as f32, top as f32, t.height as f32, edge as f32, low_cap, high_cap)
        }
        Shape::Polyline(points) => {
            let points: Vec<Vec2> = points.iter().map(|p| p.as_vec2()).collect();
            let (low, high) = geometry::bounds_of(points.iter().map(|p| p.extend(0.0)));
            geometry::strip(&points, 0.01 * (high - low).max_element())
        }
        // Planes, points, ropes, blobs and scaffolds are not made from a mesh.
        _ => Mesh::default(),
    }
}
