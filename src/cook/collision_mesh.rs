//! The triangles, segments and points through which a thing collides.

use glam::{Mat3, Vec3};
use rustc_hash::FxHashMap;

use super::binding::Binding;
use crate::geometry::{self, area_vector, corners};

/// The bits that say what a face answers for. Each corner and edge belongs to one face.
pub mod owns {
    /// Shifted by the corner.
    pub const CORNER: u32 = 1;
    /// Shifted by the corner that the edge starts from.
    pub const EDGE: u32 = 1 << 3;
    pub const SHARP_EDGE: u32 = 1 << 6;
    pub const FACE: u32 = 1 << 9;
    pub const LONE_POINT: u32 = 1 << 10;
}

/// An edge is sharp where its faces' normals have a smaller dot product than this.
const SHARP: f32 = 0.9;
/// An edge that cannot bend, and is flatter than this, cannot poke through anything.
const FLAT: f32 = 0.9995;
/// The same on a rigid body, which rests on its corners and so needs even the blunt ones.
const FLAT_ON_BODY: f32 = 0.999_99;

/// Keeps a corner whose faces are all but flat from sliding along them when it is moved inward.
const STEADYING: f32 = 0.01;
/// A sharp corner moves at most this many times as far as its faces.
const MAX_MITRE: f32 = 2.0;

/// A solid with up to this many cells along its longest side gets feelers, which are this share of that side
/// apart. Finer ones sink too little to be worth the cost.
const MAX_FELT_CELLS: f32 = 5.1;
const FEELER_SPACING: f32 = 0.07;

/// A filled body's thickness against other bodies, as a share of a cell. Less lets rounding decide
/// which side a point is on; more shows as a gap.
pub const SOLID_MARGIN: f32 = 0.015;
/// Half of cloth's usual thickness in contact, as a share of the particles' spacing.
const CLOTH_HALF_THICKNESS: f32 = 0.1;

#[derive(Debug, Clone, Default)]
pub struct CollisionMesh {
    /// The points at rest.
    pub rest: Vec<Vec3>,
    /// How each point rides on its body. Empty for a collider.
    pub bindings: Vec<Binding>,
    /// A segment repeats its second point, and a lone point its first.
    pub faces: Vec<[u32; 3]>,
    /// Whether the faces enclose something and face outward.
    pub closed: bool,
    /// Half its thickness against other surfaces, m.
    pub radius: f32,
    /// How far its points stay from a collider, m.
    pub rest_offset: f32,
}

impl CollisionMesh {
    /// The collision mesh of a mesh, with edges about `cell` long; in a flat world, of its outline.
    pub fn around(mesh: &geometry::Mesh, cell: f32, flat: bool) -> Self {
        let welded = geometry::weld(mesh);
        if flat {
            return Self::outline(&welded.positions, &welded.triangles, cell);
        }
        let (rest, faces) = geometry::contact_surface(&welded.positions, &welded.triangles, cell);
        Self::of_triangles(rest, faces)
    }

    /// Gives a coarse solid *feelers*: points of no face, which only the colliders with a formula stop. Its
    /// faces are about a `cell` wide and stay flat, while its visible mesh bulges out between their corners.
    pub fn add_feelers(&mut self, mesh: &geometry::Mesh, cell: f32) {
        let (low, high) = mesh.bounds();
        let size = (high - low).max_element() as f32;
        if size > MAX_FELT_CELLS * cell {
            return;
        }
        for point in geometry::weld(mesh).positions {
            if self.rest.iter().all(|other| other.distance(point) > FEELER_SPACING * size) {
                self.rest.push(point);
            }
        }
    }

    pub fn of_triangles(rest: Vec<Vec3>, faces: Vec<[u32; 3]>) -> Self {
        Self {
            closed: !faces.is_empty() && geometry::boundary_loops(&faces).is_empty(),
            rest,
            faces,
            ..Self::default()
        }
    }

    /// The border of a flat triangulation, without the points that add nothing within `cell`.
    pub fn outline(positions: &[Vec3], triangles: &[[u32; 3]], cell: f32) -> Self {
        let mut mesh = Self { closed: true, ..Self::default() };
        for border in geometry::boundary_loops(triangles) {
            let point = |k: usize| positions[border[k % border.len()] as usize];
            let first = mesh.rest.len() as u32;
            let mut from = 0;
            while from < border.len() {
                mesh.rest.push(point(from));
                let fits = |to: usize| {
                    let chord = point(to) - point(from);
                    let strays = |k| (point(k) - point(from)).reject_from(chord).length() > 0.02 * cell;
                    chord.length() < 1.2 * cell && to - from <= border.len() / 3 && !(from + 1..to).any(strays)
                };
                from = (from + 2..=border.len()).take_while(|&to| fits(to)).last().unwrap_or(from + 1);
            }
            let count = mesh.rest.len() as u32 - first;
            mesh.faces.extend((0..count).map(|k| segment(first + k, first + (k + 1) % count)));
        }
        mesh
    }

    /// An open line through the points.
    pub fn line(rest: Vec<Vec3>) -> Self {
        Self { faces: (1..rest.len() as u32).map(|i| segment(i - 1, i)).collect(), rest, ..Self::default() }
    }

    /// The mesh with each face moved inward by `depth`, as nearly as its corners allow.
    pub fn shrunk(mut self, depth: f32, flat: bool) -> Self {
        // A corner goes where the moved planes around it meet, by least squares.
        let mut planes = vec![(Mat3::from_diagonal(Vec3::splat(STEADYING)), Vec3::ZERO); self.rest.len()];
        for &[a, b, c] in &self.faces {
            let [p, q, r] = corners(&self.rest, [a, b, c]);
            let normal = if flat { (q - p).cross(Vec3::Z) } else { area_vector([p, q, r]) }.normalize_or_zero();
            let angle = |at: Vec3, x: Vec3, y: Vec3| {
                (x - at).normalize_or_zero().dot((y - at).normalize_or_zero()).clamp(-1.0, 1.0).acos()
            };
            let weights = if flat { [1.0, 1.0, 0.0] } else { [angle(p, q, r), angle(q, r, p), angle(r, p, q)] };
            for (point, weight) in [a, b, c].into_iter().zip(weights) {
                let (squares, sum) = &mut planes[point as usize];
                *squares += Mat3::from_cols(normal * normal.x, normal * normal.y, normal * normal.z) * weight;
                *sum += normal * weight;
            }
        }
        for (point, (squares, sum)) in self.rest.iter_mut().zip(planes) {
            *point -= (squares.inverse() * sum).clamp_length_max(MAX_MITRE) * depth;
        }
        self
    }

    /// With the points, faces and bindings that `change` makes of its own. They are already welded.
    pub fn remeshed(&self, change: impl FnOnce(&geometry::Mesh, &[Binding]) -> (geometry::Mesh, Vec<Binding>)) -> Self {
        let mesh = geometry::Mesh { is_parted: true, ..geometry::Mesh::new(self.rest.clone(), self.faces.clone()) };
        let (mesh, bindings) = change(&mesh, &self.bindings);
        Self { rest: mesh.positions, faces: mesh.triangles, bindings, ..*self }
    }

    /// Makes every point the particle with the same index.
    pub fn on_particles(self) -> Self {
        Self { bindings: (0..self.rest.len() as u32).map(Binding::at).collect(), ..self }
    }

    /// Gives a collision mesh its `thickness`, or else the usual radius and rest offset.
    pub fn thickened(self, thickness: Option<f64>, usual_radius: f32, usual_offset: f32) -> Self {
        let asked = thickness.map(|thickness| thickness as f32 / 2.0);
        let rest_offset = asked.unwrap_or(usual_offset);
        Self { radius: asked.map_or(usual_radius, |radius| radius.max(0.1 * usual_radius)), rest_offset, ..self }
    }

    /// The same for cloth whose particles are `spacing` apart. Its thickness is only a cushion between
    /// soft things, so it lies closer to a collider.
    pub fn thickened_as_cloth(self, thickness: Option<f64>, spacing: f32) -> Self {
        self.thickened(thickness, CLOTH_HALF_THICKNESS * spacing, SOLID_MARGIN * spacing)
    }

    /// Whether it rides on a rigid body.
    pub fn is_on_rigid_body(&self) -> bool {
        matches!(self.bindings.first(), Some(Binding::Rigid(_)))
    }

    /// The [`owns`] bits of each face. A `rigid` one leaves out its flat edges and corners.
    pub fn ownership(&self, flat: bool, rigid: bool) -> Vec<u32> {
        // A rigid body's edges may be long, so even two blunt ones can meet far from any corner.
        let sharp = if self.is_on_rigid_body() { FLAT_ON_BODY } else { SHARP };
        let min_bend = if self.is_on_rigid_body() { FLAT_ON_BODY } else { FLAT };
        let normal = |face: usize| area_vector(corners(&self.rest, self.faces[face])).normalize_or_zero();
        // For each edge: the first face and side that have it, and the least agreement of normals.
        let mut edges: FxHashMap<[u32; 2], (usize, usize, Option<f32>)> = FxHashMap::default();
        let mut bits = vec![0; self.faces.len()];
        for (face, points) in self.faces.iter().enumerate() {
            let lone = points[0] == points[1];
            let sides = if points[1] == points[2] { 1 } else { 3 };
            bits[face] = if lone {
                owns::LONE_POINT
            } else if flat || sides == 3 {
                owns::FACE
            } else {
                0
            };
            for side in (0..sides).filter(|_| lone || !flat) {
                let (a, b) = (points[side], points[(side + 1) % 3]);
                let edge = edges.entry([a.min(b), a.max(b)]).or_insert((face, side, None));
                if edge.0 != face {
                    edge.2 = Some(edge.2.unwrap_or(1.0).min(normal(face).dot(normal(edge.0))));
                }
            }
        }
        let mut wanted = vec![!rigid || flat; self.rest.len()];
        for (ends, (face, side, agreement)) in edges {
            let agreement = agreement.unwrap_or(-1.0);
            if !rigid || agreement < min_bend {
                bits[face] |= (owns::EDGE | if agreement < sharp { owns::SHARP_EDGE } else { 0 }) << side;
                ends.iter().for_each(|&end| wanted[end as usize] = true);
            }
        }
        // Collision detection skips most faces with no corner or sharp edge, so few faces should have them:
        // corners go first to faces with a sharp edge, then to those that can take three, two and one.
        for min in (1..=4).rev() {
            for (points, bits) in self.faces.iter().zip(&mut bits) {
                let free = points.iter().filter(|&&point| wanted[point as usize]).count();
                if free >= min || *bits & (7 * owns::SHARP_EDGE) != 0 {
                    for (corner, &point) in points.iter().enumerate() {
                        *bits |= u32::from(std::mem::take(&mut wanted[point as usize])) * (owns::CORNER << corner);
                    }
                }
            }
        }
        bits
    }
}

pub fn segment(a: u32, b: u32) -> [u32; 3] {
    [a, b, b]
}
