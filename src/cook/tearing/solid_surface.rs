//! Parts a mesh that rides in a solid. It is split along the crack, each side gets its own vertices there, and each is
//! closed with a copy of the cross-section.

use std::collections::BTreeMap;

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::slicer::Slicer;
use super::solid::{BEHIND, IN_FRONT, Slice, side_of};
use super::solid_faces::Fineness;
use crate::cook::binding::Binding;
use crate::cook::body::CookedBody;
use crate::cook::collision_mesh::CollisionMesh;
use crate::cook::painting::region_at;
use crate::geometry::{self, ABSENT, Mesh, area_vector, corners};

const COLLIDING: Fineness = Fineness { edge: 0.9, snap: 0.2, is_pitted: false };
const VISIBLE: Fineness = Fineness { edge: 0.3, snap: 0.02, is_pitted: true };

impl Slicer<'_> {
    /// If it `has_regions`, the cross-sections get their looks.
    fn part(&self, mesh: &Mesh, bindings: &[Binding], fineness: Fineness, has_regions: bool) -> (Mesh, Vec<Binding>) {
        let mut mesh = geometry::with_welded_corners(mesh);
        let mut homes: Vec<u32> = bindings.iter().map(|&binding| self.home_of(binding)).collect();
        let mut levels: Vec<f32> = bindings.iter().map(|binding| binding.blend(&self.slice.crack.levels)).collect();
        let mut is_snapped = vec![false; levels.len()];
        for vertex in 0..levels.len() {
            let Some(label) = self.section_at(homes[vertex]) else { continue };
            let gradient = self.sections[&label].gradient;
            if levels[vertex].abs() < fineness.snap * self.spacing {
                mesh.positions[vertex] -= gradient * (levels[vertex] / gradient.length_squared());
                (levels[vertex], is_snapped[vertex]) = (0.0, true);
            }
        }
        let (mut mesh, nearer) = geometry::split(mesh, &mut levels, |_, [a, b]| a / (a - b));
        for (&point, end) in mesh.positions[homes.len()..].iter().zip(nearer) {
            homes.extend(self.nearest(self.old, self.beside(homes[end as usize]), point));
        }

        let mut sides: Vec<usize> = mesh.triangles.iter().map(|&it| self.side_of(&mesh, &levels, &homes, it)).collect();
        for (label, rim) in self.rims(&mesh, &levels, &homes, &sides) {
            let faces = self.fill(&mut mesh, &mut homes, &self.sections[&label], &rim, fineness);
            let base = mesh.material_of(rim.triangle).cloned();
            let uv = mesh.corner_uvs.get(rim.triangle).map_or(ABSENT, |uvs| uvs[0]);
            for [a, b, c] in faces {
                let points = corners(&mesh.positions, [a, b, c]);
                if [a, b, c].iter().zip(points).any(|(&vertex, point)| self.is_open(homes[vertex as usize], point)) {
                    let region = has_regions.then(|| region_at(self.after, points.iter().sum::<Vec3>() / 3.0));
                    let material = mesh.material_in(base.as_ref(), region.flatten(), false);
                    mesh.push_triangle([a, b, c], material, uv);
                    mesh.push_triangle([a, c, b], material, uv);
                    sides.extend([BEHIND, IN_FRONT]);
                }
            }
        }
        levels.resize(mesh.positions.len(), 0.0);

        // A vertex on the crack goes with the first side that uses it, and the other gets a copy.
        let mut owners: Vec<usize> = levels.iter().map(|&level| side_of(level)).collect();
        let (mut first_sides, mut copies) = (FxHashMap::default(), FxHashMap::default());
        for (triangle, &side) in sides.iter().enumerate() {
            for corner in 0..3 {
                let vertex = mesh.triangles[triangle][corner];
                let (home, point) = (homes[vertex as usize], mesh.positions[vertex as usize]);
                if levels[vertex as usize] != 0.0 || !self.is_open(home, point) {
                    continue;
                }
                owners[vertex as usize] = *first_sides.entry(vertex).or_insert(side);
                if owners[vertex as usize] != side {
                    mesh.triangles[triangle][corner] = *copies.entry(vertex).or_insert_with(|| {
                        homes.push(home);
                        levels.push(0.0);
                        owners.push(side);
                        mesh.push_vertex(point, vertex)
                    });
                }
            }
        }
        let bind = |vertex: usize| {
            let (home, point) = (homes[vertex], &mut mesh.positions[vertex]);
            if !self.is_touched(home) {
                let kept = bindings.get(vertex).filter(|_| !is_snapped[vertex]);
                return kept.copied().unwrap_or_else(|| self.in_old(home, *point));
            }
            let (moved, binding) = self.parted(home, *point, levels[vertex], owners[vertex]);
            *point = moved;
            // A corner that was not cut may still stand for the point, as all of a box's do.
            bindings
                .get(vertex)
                .copied()
                .filter(|old| {
                    old.particle()
                        .is_some_and(|it| !self.slice.is_touched[it as usize] && moved == self.after.rest[it as usize])
                })
                .unwrap_or(binding)
        };
        let mut bindings: Vec<Binding> = (0..homes.len()).map(bind).collect();
        self.keep_together(&mesh, &mut bindings);
        (mesh, bindings)
    }

    /// Makes each connected part of a mesh ride on one piece, the one that has most of it. A shaving may have found no
    /// cell on its own side, and its triangles would be drawn out between the two.
    fn keep_together(&self, mesh: &Mesh, bindings: &mut [Binding]) {
        let (parts, count) = geometry::pieces(mesh.positions.len(), &mesh.triangles);
        let piece_of = |binding: &Binding| self.after.pieces.of(binding.main_node());
        let mut votes = vec![BTreeMap::<u32, usize>::new(); count];
        parts
            .iter()
            .zip(&*bindings)
            .for_each(|(&part, it)| *votes[part as usize].entry(piece_of(it)).or_default() += 1);
        let winners: Vec<Option<u32>> =
            votes.into_iter().map(|it| Some(it.into_iter().max_by_key(|vote| vote.1)?.0)).collect();
        for ((binding, &part), &point) in bindings.iter_mut().zip(&parts).zip(&mesh.positions) {
            let Some(piece) = winners[part as usize].filter(|&piece| piece != piece_of(binding)) else { continue };
            let cells = (0..).zip(&self.new.cells).filter(|(_, cell)| self.after.pieces.of(cell.corners[0]) == piece);
            let cell =
                &self.new.cells[self.nearest(self.new, cells.map(|(index, _)| index), point).unwrap_or(0) as usize];
            *binding = cell.binding(self.place_in(cell, point));
        }
    }

    /// A triangle that lies in the crack belongs to what is behind it.
    fn side_of(&self, mesh: &Mesh, levels: &[f32], homes: &[u32], triangle: [u32; 3]) -> usize {
        let sum: f32 = triangle.iter().map(|&vertex| levels[vertex as usize]).sum();
        match self.section_at(homes[triangle[0] as usize]).filter(|_| sum == 0.0) {
            Some(label) => {
                side_of(-area_vector(corners(&mesh.positions, triangle)).dot(self.sections[&label].gradient))
            }
            None => side_of(sum),
        }
    }
}

pub fn visible(
    before: &CookedBody,
    after: &CookedBody,
    slice: &Slice,
    mesh: &Mesh,
    bindings: &[Binding],
    is_own: bool,
) -> (Mesh, Vec<Binding>) {
    Slicer::new(before, after, slice).part(mesh, bindings, VISIBLE, is_own)
}

/// The pieces of a body's own have been [set apart](crate::cook::pieces::Pieces::set_apart), which this undoes.
pub fn collision(
    before: &CookedBody,
    after: &CookedBody,
    slice: &Slice,
    mesh: &CollisionMesh,
    is_own: bool,
) -> CollisionMesh {
    let mut mesh = mesh.clone();
    if is_own {
        mesh.rest = mesh.bindings.iter().map(|binding| binding.blend(&before.rest)).collect();
    }
    mesh.remeshed(|mesh, bindings| Slicer::new(before, after, slice).part(mesh, bindings, COLLIDING, false))
}

pub fn point(before: &CookedBody, after: &CookedBody, slice: &Slice, binding: Binding) -> Binding {
    if !binding.nodes().any(|(particle, _)| slice.is_touched[particle as usize]) {
        return binding;
    }
    let (slicer, level) = (Slicer::new(before, after, slice), binding.blend(&slice.crack.levels));
    // It is to stay where it is, so it is taken to be too far off for the setback.
    slicer.parted(slicer.home_of(binding), binding.blend(&before.rest), f32::MAX, side_of(level)).1
}
