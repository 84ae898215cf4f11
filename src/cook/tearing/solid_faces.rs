//! The new faces of a solid: where its mesh meets a crack, and the triangles that close it there.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Vec2, Vec3};

use super::parted::noise;
use super::slicer::{Section, Slicer};
use super::solid::BEHIND;
use crate::geometry::{self, Mesh, sides_of};

/// How deep the pits of a torn face are, and how wide, in cells.
const PITTING: f32 = 0.14;
const PIT: f32 = 0.8;

/// In cells.
#[derive(Clone, Copy)]
pub struct Fineness {
    /// The edges of a cross-section.
    pub edge: f32,
    /// A vertex this near a crack is moved onto it, since a split there would make slivers.
    pub snap: f32,
    pub is_pitted: bool,
}

impl Slicer<'_> {
    /// By the labels of their sections.
    pub fn rims(&self, mesh: &Mesh, levels: &[f32], homes: &[u32], sides: &[usize]) -> BTreeMap<u32, Rim> {
        let mut rims = BTreeMap::<u32, Rim>::new();
        for (index, &triangle) in mesh.triangles.iter().enumerate().filter(|(index, _)| sides[*index] == BEHIND) {
            let on_crack =
                sides_of(triangle).into_iter().filter(|ends| ends.iter().all(|&end| levels[end as usize] == 0.0));
            for [a, b] in on_crack {
                let Some(label) = [a, b].into_iter().find_map(|end| self.section_at(homes[end as usize])) else {
                    continue;
                };
                let rim = rims.entry(label).or_default();
                if mesh.material_of(index).is_some_and(|material| material.is_inner) {
                    rim.lines.insert([a, b]);
                } else if !rim.outline.remove(&[a, b]) {
                    // The face that closes it runs the other way along the edge.
                    rim.outline.insert([b, a]);
                    rim.triangle = index;
                }
            }
        }
        rims.retain(|_, rim| !rim.outline.is_empty());
        rims
    }

    /// The triangles that close the side behind a section. It adds the vertices that they need.
    pub fn fill(
        &self,
        mesh: &mut Mesh,
        homes: &mut Vec<u32>,
        section: &Section,
        rim: &Rim,
        fineness: Fineness,
    ) -> Vec<[u32; 3]> {
        let mut vertices: Vec<u32> =
            BTreeSet::from_iter(rim.outline.iter().chain(&rim.lines).flatten().copied()).into_iter().collect();
        let middle = vertices.iter().map(|&it| mesh.positions[it as usize]).sum::<Vec3>() / vertices.len() as f32;
        let normal = section.gradient.normalize();
        let (u, v) = (normal.any_orthonormal_vector(), normal.cross(normal.any_orthonormal_vector()));
        let flat = |vertex: &u32| Vec2::from([u, v].map(|axis| axis.dot(mesh.positions[*vertex as usize] - middle)));
        let mut points: Vec<Vec2> = vertices.iter().map(flat).collect();
        let local = |ends: &[u32; 2]| ends.map(|end| vertices.partition_point(|&it| it < end) as u32);
        let [outline, lines] = [&rim.outline, &rim.lines].map(|all| all.iter().map(local).collect::<Vec<_>>());
        let faces = geometry::fill_section(&mut points, &outline, &lines, fineness.edge * self.spacing);
        let depth = if fineness.is_pitted && self.slice.crack.is_rough { PITTING * self.spacing } else { 0.0 };
        for point in &points[vertices.len()..] {
            let (point, home) = self.lift(section, middle + u * point.x + v * point.y);
            homes.push(home);
            vertices
                .push(mesh.push_vertex(point + normal * (depth * noise(point / (PIT * self.spacing)).x), vertices[0]));
        }
        faces.into_iter().map(|face| face.map(|corner| vertices[corner as usize])).collect()
    }
}

/// Where a mesh meets a section.
#[derive(Default)]
pub struct Rim {
    /// The edges of its surface there, and those of the borders between regions inside it.
    outline: BTreeSet<[u32; 2]>,
    lines: BTreeSet<[u32; 2]>,
    /// One at the outline, whose look the section takes.
    pub triangle: usize,
}
