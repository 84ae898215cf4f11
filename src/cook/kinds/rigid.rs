//! A rigid body: its mass and inertia, and the *core* through which it collides.
//!
//! Contact keeps cores a small distance apart, so that it can tell which side each is on. A core is the
//! shape shrunk by its share of that distance, so the shapes themselves touch. A ball's is a point and a
//! capsule's a segment, which makes both perfectly round.

use std::f64::consts::PI;

use glam::{DQuat, DVec3, Vec3};

use crate::cook::collision_mesh::{CollisionMesh, segment};
use crate::cook::draft::{Context, Draft, Traits};
use crate::cook::shapes;
use crate::cook::structures::{Rigid, Structure, solid_volume};
use crate::def::{Checked, Placement, Shape};
use crate::geometry::{self, Mesh, Spread};

/// Edges along the longest side of a generated shape that is curved.
const DETAIL: u32 = 24;
/// The same for the core of a shape that has more triangles than `MAX_PLAIN_FACES`.
const USUAL_RESOLUTION: u32 = 14;
const MAX_PLAIN_FACES: usize = 400;
/// Contact takes its tolerances from the spacing of particles. What stands for that here is this many
/// times the body's thinnest side, within these shares of its longest.
const SPACING_IN_THICKNESSES: f32 = 2.0;
const MIN_SPACING: f32 = 0.04;
const MAX_SPACING: f32 = 0.2;
/// A core lies this share of the spacing inside the shape. More rounds the corners visibly.
const INSET: f32 = 0.02;
/// But no deeper than this share of the shape's mean thickness.
const MAX_INSET: f64 = 0.25;
/// No moment of inertia is under this share of the largest, or a needle would spin without bound.
const MIN_MOMENT: f64 = 1e-5;
/// Scales that differ by less than this share leave a shape round.
const EVEN: f64 = 1e-6;

/// A shape that is round about an axis through its middle, at its final size.
struct Round {
    axis: DVec3,
    radius: f64,
    /// Of the straight part.
    half_length: f64,
    has_flat_ends: bool,
}

impl Round {
    fn of(placement: &Placement, flat: bool) -> Option<Self> {
        let (radius, half_height, has_flat_ends) = match &placement.shape {
            Shape::Circle(radius) if flat => (*radius, *radius, false),
            _ if flat => return None,
            Shape::Sphere(radius) => (*radius, *radius, false),
            Shape::Capsule(c) => (c.radius, c.radius.max(c.height / 2.0), false),
            Shape::Cylinder(c) => (c.radius, c.height / 2.0, true),
            _ => return None,
        };
        let half = DVec3::new(radius, half_height, if flat { 0.0 } else { radius });
        let sizing = shapes::sizing(placement, (-half, half), flat).matrix3;
        let (axis, scale) = sizing.y_axis.normalize_and_length();
        let is_even = |side: DVec3| (side.length() / scale - 1.0).abs() < EVEN;
        let half_length = scale * if has_flat_ends { half_height } else { half_height - radius };
        let round = Self { axis, radius: scale * radius, half_length, has_flat_ends };
        (is_even(sizing.x_axis) && (flat || is_even(sizing.z_axis))).then_some(round)
    }

    /// Its volume, and how that is spread.
    fn solid(&self, flat: bool) -> (f64, Spread) {
        let (r, h) = (self.radius, self.half_length);
        if flat {
            return (PI * r * r, Spread::along_axes(DVec3::new(r * r, r * r, 0.0) / 4.0));
        }
        let (shaft, ends) = (2.0 * PI * r * r * h, if self.has_flat_ends { 0.0 } else { 4.0 / 3.0 * PI * r.powi(3) });
        let across = (shaft * r * r / 4.0 + ends * r * r / 5.0) / (shaft + ends);
        let along = (shaft * h * h / 3.0 + ends * (h * h + 0.75 * h * r + r * r / 5.0)) / (shaft + ends);
        (shaft + ends, Spread::along_axes(across + (along - across) * self.axis * self.axis))
    }

    fn core(&self, middle: Vec3) -> CollisionMesh {
        let half = (self.axis * self.half_length).as_vec3();
        let (rest, face) = match self.half_length > EVEN * self.radius {
            true => (vec![middle - half, middle + half], segment(0, 1)),
            false => (vec![middle], [0; 3]),
        };
        CollisionMesh { rest, faces: vec![face], radius: self.radius as f32, ..CollisionMesh::default() }
    }
}

/// The principal axes and the moments about them, as [`Rigid`] wants them.
fn inertia(spread: &Spread, flat: bool) -> (DQuat, DVec3) {
    let (axes, squares) = spread.principal_axes();
    if flat {
        // Only the moment about z ever counts.
        return (axes, DVec3::splat(squares.element_sum()));
    }
    let moments = squares.element_sum() - squares;
    let is_between = |m: DVec3| (m.y - m.x) * (m.y - m.z) <= 0.0;
    let cycle = DQuat::from_xyzw(0.5, 0.5, 0.5, 0.5);
    let orders =
        std::iter::successors(Some((axes, moments)), |&(axes, m)| Some((axes * cycle, DVec3::new(m.y, m.z, m.x))));
    let (axes, moments) = orders.take(3).find(|(_, moments)| is_between(*moments)).unwrap_or((axes, moments));
    (axes, moments.max(DVec3::splat(MIN_MOMENT * moments.max_element())))
}

/// The shape's own triangles if they are few, or else coarser ones, shrunk by `inset`.
fn faceted_core(context: Context, mesh: &Mesh, longest: f32, inset: f32) -> Checked<CollisionMesh> {
    let (def, flat) = (context.def, context.flat);
    let resolution = def.resolution.unwrap_or(USUAL_RESOLUTION);
    let welded = geometry::weld(mesh);
    let is_plain = welded.triangles.len() <= MAX_PLAIN_FACES || matches!(def.placement.shape, Shape::Stairs(_));
    let cell = longest / resolution as f32;
    let core = if flat {
        CollisionMesh::outline(&welded.positions, &welded.triangles, cell)
    } else if is_plain {
        CollisionMesh::of_triangles(welded.positions, welded.triangles)
    } else {
        context.check_count(mesh.area() / f64::from(cell * cell))?;
        CollisionMesh::around(mesh, cell, flat)
    };
    Ok(CollisionMesh { radius: inset, ..core.shrunk(inset, flat) })
}

pub fn build(context: Context) -> Checked<Draft> {
    let (def, flat) = (context.def, context.flat);
    let is_curved =
        matches!(def.placement.shape, Shape::Sphere(_) | Shape::Circle(_) | Shape::Capsule(_) | Shape::Tube(_));
    let mesh = context.mesh(if is_curved { DETAIL } else { 1 })?;
    let (round, middle) = (Round::of(&def.placement, flat), -mesh.origin);
    let (volume, spread) = match &round {
        Some(round) => {
            let (volume, spread) = round.solid(flat);
            (volume, Spread { center: middle, ..spread })
        }
        None if flat => (mesh.area(), Spread::of_surface(&mesh)),
        None => {
            let volume = solid_volume(&mesh, flat);
            (volume, Spread::of_solid(&mesh, volume))
        }
    };
    let (axes, moments) = inertia(&spread, flat);
    let places = mesh.triangles.iter().flatten().map(|&i| mesh.positions[i as usize].as_dvec3() - spread.center);
    let places: Vec<Vec3> = places.map(|offset| (axes.inverse() * offset).as_vec3()).collect();
    let (low, high) = geometry::bounds_of(places.iter().copied());
    let sides = if flat { (high - low).with_z((high - low).max_element()) } else { high - low };
    let longest = sides.max_element();
    let spacing = (SPACING_IN_THICKNESSES * sides.min_element()).clamp(MIN_SPACING * longest, MAX_SPACING * longest);
    // Cauchy's formula for a convex shape. A flat one is a metre deep, and taken to be a disc.
    let frontal_area = if flat { 2.0 * (volume / PI).sqrt() } else { mesh.area() / 4.0 };

    let mean_thickness = if flat { f64::from(sides.min_element()) } else { 2.0 * volume / mesh.area() };
    let inset = (INSET * spacing).min((MAX_INSET * mean_thickness) as f32);
    let mut collision = match &round {
        Some(round) if !round.has_flat_ends => round.core(middle.as_vec3()),
        _ => faceted_core(context, &mesh, longest, inset)?,
    };
    collision.radius += def.contact.thickness.unwrap_or(0.0) as f32 / 2.0;
    collision.rest_offset = collision.radius;
    let has_inside = round.is_some();
    let rolling_axis = round.filter(|round| round.has_flat_ends).map_or(DVec3::ZERO, |round| round.axis);
    let rigid = Rigid {
        axes,
        center: spread.center,
        moments,
        radius: places.iter().map(|place| place.length()).fold(0.0, f32::max),
        sides,
        frontal_area: frontal_area as f32,
        rolling_axis: (axes.inverse() * rolling_axis).as_vec3(),
    };
    collision.bindings = rigid.bind_all(&collision.rest);
    Ok(Draft {
        rest: vec![spread.center.as_vec3()],
        masses: vec![def.mass.unwrap_or(volume * def.material().density) as f32],
        exposed: Vec::new(),
        bindings: rigid.bind_all(&mesh.positions),
        structure: Structure::Rigid(rigid),
        traits: Traits { has_inside, ..Traits::default() },
        spacing,
        volume,
        mesh,
        collision,
    })
}
