//! Embeds a cloth's visible mesh in the copy that is simulated, so that it has no spikes when that folds.
//!
//! The nearest triangle may belong to another layer or piece, which will go its own way. So each vertex
//! looks for its triangle by walking over the copy from that of a neighbour.

use std::collections::VecDeque;

use glam::{Mat3, Vec3};

use super::binding::Binding;
use crate::geometry::{self, ABSENT, Bvh, Mesh, area_vector, closest_on_triangle, corners};

/// A walk has lost its way if it ends this many spacings further off than the nearest triangle of all.
const MAX_DETOUR: f32 = 0.25;
/// Two triangles whose normals have a smaller cosine at rest have no useful mean.
const MIN_FACING: f32 = -0.2;

/// The simulated triangles.
pub struct Simulated<'a> {
    rest: &'a [Vec3],
    triangles: &'a [[u32; 3]],
    /// Those at each particle.
    pub fans: Vec<Vec<u32>>,
}

/// One binding for each of the mesh's vertices.
pub fn drape(mesh: &Mesh, rest: &[Vec3], triangles: &[[u32; 3]], spacing: f32) -> Vec<Binding> {
    let copy = Simulated::new(rest, triangles);
    let (tree, welded) = (Bvh::new(rest, triangles), geometry::weld(mesh));
    let nearest: Vec<_> = welded.positions.iter().map(|&point| tree.closest(point)).collect();
    // Each piece starts from a vertex that lies on the copy, which can only be on its own part of it.
    let mut starts: Vec<usize> = (0..nearest.len()).collect();
    starts.sort_by(|&a, &b| nearest[a].distance.total_cmp(&nearest[b].distance));
    let around = fans(nearest.len(), &welded.triangles);
    let mut homes = vec![ABSENT; nearest.len()];
    for start in starts {
        let mut pending = VecDeque::from([(start, nearest[start].triangle)]);
        while let Some((vertex, from)) = pending.pop_front() {
            if homes[vertex] != ABSENT {
                continue;
            }
            let (home, distance) = copy.walk(from, welded.positions[vertex]);
            let is_lost = distance > nearest[vertex].distance + MAX_DETOUR * spacing;
            homes[vertex] = if is_lost { nearest[vertex].triangle } else { home };
            let neighbors = around[vertex].iter().flat_map(|&triangle| welded.triangles[triangle as usize]);
            let homeless = neighbors.map(|other| other as usize).filter(|&other| homes[other] == ABSENT);
            pending.extend(homeless.map(|other| (other, homes[vertex])));
        }
    }
    let bind = |(&point, &vertex): (&Vec3, &u32)| {
        copy.bind(homes.get(vertex as usize).copied().unwrap_or_else(|| tree.closest(point).triangle), point)
    };
    mesh.positions.iter().zip(&welded.remap).map(bind).collect()
}

/// The triangles at each of `count` vertices.
pub fn fans(count: usize, triangles: &[[u32; 3]]) -> Vec<Vec<u32>> {
    let mut fans = vec![Vec::new(); count];
    for (index, triangle) in (0..).zip(triangles) {
        triangle.iter().for_each(|&corner| fans[corner as usize].push(index));
    }
    fans
}

impl<'a> Simulated<'a> {
    pub fn new(rest: &'a [Vec3], triangles: &'a [[u32; 3]]) -> Self {
        Self { rest, triangles, fans: fans(rest.len(), triangles) }
    }

    /// A triangle that has all the nodes of a binding, or else one at its main node.
    pub fn home_of(&self, binding: Binding) -> u32 {
        let fan = &self.fans[binding.main_node() as usize];
        let has_all = |index: &&u32| binding.nodes().all(|(i, _)| self.triangles[**index as usize].contains(&i));
        *fan.iter().find(has_all).unwrap_or(&fan[0])
    }

    /// How far a point is from a triangle.
    pub fn distance(&self, index: u32, point: Vec3) -> f32 {
        closest_on_triangle(point, corners(self.rest, self.triangles[index as usize])).0.distance(point)
    }

    /// The triangles that share a particle with this one, which is among them.
    pub fn around(&self, index: u32) -> impl Iterator<Item = u32> {
        self.triangles[index as usize].into_iter().flat_map(|corner| &self.fans[corner as usize]).copied()
    }

    /// Goes from triangle to triangle for as long as that leads nearer. Returns the last, and its distance.
    pub fn walk(&self, from: u32, point: Vec3) -> (u32, f32) {
        let measured = |index: u32| (index, self.distance(index, point));
        let mut best = measured(from);
        loop {
            match self.around(best.0).map(measured).min_by(|a, b| a.1.total_cmp(&b.1)) {
                Some(next) if next.1 < best.1 => best = next,
                _ => return best,
            }
        }
    }

    /// A point that stands off along its triangle's normal would part from its neighbour on the next triangle
    /// when the two fold. So towards an edge it takes the mean of both normals.
    pub fn bind(&self, index: u32, point: Vec3) -> Binding {
        let mut triangle = self.triangles[index as usize];
        let plain = Binding::on_triangle(self.rest, triangle, point);
        let mut weights = closest_on_triangle(point, corners(self.rest, triangle)).1.to_array();
        // The nearest edge goes first.
        let turns = (Vec3::from(weights).min_position() + 1) % 3;
        triangle.rotate_left(turns);
        weights.rotate_left(turns);
        let [start, end, tip] = triangle;
        let wings = self.fans[start as usize].iter().map(|&other| self.triangles[other as usize]);
        let wing = wings.filter(|other| other.contains(&end)).flatten().find(|corner| !triangle.contains(corner));
        let (Binding::Triangle(_, place), Some(wing)) = (plain, wing) else { return plain };
        let normals = [triangle, [end, start, wing]].map(|it| area_vector(corners(self.rest, it)).normalize_or_zero());
        if place.z == 0.0 || normals[0].dot(normals[1]) < MIN_FACING {
            return plain;
        }
        let inward = weights[2] / weights[0].min(weights[1]).max(f32::EPSILON);
        let blend = (0.5 * (1.0 - inward) * f32::from(u8::MAX)) as u8;
        let normal = normals[0].lerp(normals[1], f32::from(blend) / f32::from(u8::MAX));
        let [a, b, c] = corners(self.rest, triangle);
        Binding::Hinge([start, end, tip, wing], Mat3::from_cols(b - a, c - a, normal).inverse() * (point - a), blend)
    }
}

#[cfg(test)]
mod tests {
    use glam::{UVec2, Vec2};

    use super::*;

    #[test]
    fn a_vertex_stays_with_its_own_layer_though_another_is_nearer() {
        let mut mesh = geometry::sheet(Vec2::ONE, UVec2::splat(8));
        let bump = mesh.positions.len() / 2;
        mesh.positions[bump].y = 0.08;
        let layer = geometry::sheet(Vec2::ONE, UVec2::splat(2));
        let count = layer.positions.len() as u32;
        let upper = layer.positions.iter().map(|p| p.with_y(0.1));
        let rest: Vec<Vec3> = layer.positions.iter().copied().chain(upper).collect();
        let triangles: Vec<_> =
            [0, count].iter().flat_map(|k| layer.triangles.iter().map(move |t| t.map(|i| i + k))).collect();
        let bindings = drape(&mesh, &rest, &triangles, 0.5);
        assert!(bindings.iter().flat_map(|binding| binding.nodes()).all(|(particle, _)| particle < count));
    }
}
