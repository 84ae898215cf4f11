//! Parts a mesh that rides in a solid. It is split along the crack, each side gets its own vertices there, and each is
//! closed with a copy of the cross-section.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Affine3A, Vec2, Vec3};
use rustc_hash::FxHashMap;

use super::parted::noise;
use super::solid::{BEHIND, IN_FRONT, Slice, gradient, lattice_of, sections, side_of, straddles};
use crate::cook::binding::Binding;
use crate::cook::body::CookedBody;
use crate::cook::collision_mesh::CollisionMesh;
use crate::cook::painting::region_at;
use crate::cook::structures::{Cell, Lattice};
use crate::geometry::{self, ABSENT, Mesh, area_vector, corners, sides_of};

/// Each side stands back at least this share of a cell from a crack, so that the two start clear of each other.
const MIN_SETBACK: f32 = 0.02;
/// A vertex is parted once it is this open.
const MIN_OPENNESS: f32 = 0.01;
/// How deep the pits of a torn face are, and how wide, in cells.
const PITTING: f32 = 0.14;
const PIT: f32 = 0.8;
/// The steps of Newton's method that put a point on a crack.
const LIFTS: u32 = 4;

/// In cells.
#[derive(Clone, Copy)]
struct Fineness {
    /// The edges of a cross-section.
    edge: f32,
    /// A vertex this near a crack is moved onto it, since a split there would make slivers.
    snap: f32,
    is_pitted: bool,
}

const COLLIDING: Fineness = Fineness { edge: 0.9, snap: 0.2, is_pitted: false };
const VISIBLE: Fineness = Fineness { edge: 0.3, snap: 0.02, is_pitted: true };

/// One connected cross-section.
#[derive(Default)]
struct Section {
    /// The old cells that it goes through.
    cells: Vec<u32>,
    /// Of the level, at rest.
    gradient: Vec3,
}

struct Slicer<'a> {
    after: &'a CookedBody,
    slice: &'a Slice,
    old: &'a Lattice,
    new: &'a Lattice,
    spacing: f32,
    to_grid: Affine3A,
    /// The old cells at each old particle.
    around: Vec<Vec<u32>>,
    /// Each old particle's section, by its label.
    labels: Vec<u32>,
    sections: BTreeMap<u32, Section>,
}

impl<'a> Slicer<'a> {
    fn new(before: &'a CookedBody, after: &'a CookedBody, slice: &'a Slice) -> Self {
        let (old, levels) = (lattice_of(before), &slice.crack.levels);
        let (labels, mut around) = (sections(old, levels), vec![Vec::new(); levels.len()]);
        let mut sections = BTreeMap::<u32, Section>::new();
        for (index, cell) in (0..).zip(&old.cells) {
            cell.corners.iter().for_each(|&corner| around[corner as usize].push(index));
            if straddles(levels, cell) {
                let section = sections.entry(labels[cell.corners[0] as usize]).or_default();
                section.cells.push(index);
                section.gradient += gradient(cell, &before.rest, levels);
            }
        }
        sections.values_mut().for_each(|section| section.gradient /= section.cells.len() as f32);
        sections.retain(|_, it| {
            it.gradient != Vec3::ZERO && it.cells.iter().any(|&cell| slice.crack.is_cut[cell as usize])
        });
        let (new, spacing, to_grid) = (lattice_of(after), before.shape.spacing, old.to_grid * before.to_shape);
        Self { after, slice, old, new, spacing, to_grid, around, labels, sections }
    }

    fn place_in(&self, cell: &Cell, point: Vec3) -> Vec3 {
        self.to_grid.transform_point3(point) - cell.place.as_vec3()
    }

    /// The first of those that are nearest to a point.
    fn nearest(&self, lattice: &Lattice, cells: impl Iterator<Item = u32>, point: Vec3) -> Option<u32> {
        let distance = |cell: &u32| {
            let place = self.place_in(&lattice.cells[*cell as usize], point);
            place.distance_squared(place.clamp(Vec3::ZERO, Vec3::ONE))
        };
        cells.min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    /// An old cell, and then those that share a particle with it.
    fn beside(&self, cell: u32) -> impl Iterator<Item = u32> {
        let corners = self.old.cells[cell as usize].corners.into_iter();
        std::iter::once(cell).chain(corners.flat_map(|corner| &self.around[corner as usize]).copied())
    }

    fn home_of(&self, binding: Binding) -> u32 {
        let cells = &self.around[binding.main_node() as usize];
        let has_all = |cell: &&u32| binding.nodes().all(|(i, _)| self.old.cells[**cell as usize].corners.contains(&i));
        *cells.iter().find(has_all).unwrap_or(&cells[0])
    }

    /// A point in an old cell.
    fn in_old(&self, home: u32, point: Vec3) -> Binding {
        let cell = &self.old.cells[home as usize];
        cell.binding(self.place_in(cell, point))
    }

    /// The label of the section that an old cell touches, if that is cut anywhere.
    fn section_at(&self, home: u32) -> Option<u32> {
        let labels = self.old.cells[home as usize].corners.map(|corner| self.labels[corner as usize]);
        labels.into_iter().find(|label| self.sections.contains_key(label))
    }

    /// Where a point of an old cell goes if it is on this side, and how it is embedded there.
    fn parted(&self, home: u32, point: Vec3, level: f32, side: usize) -> (Vec3, Binding) {
        let mut point = point;
        if let Some(section) = self.section_at(home).map(|label| &self.sections[&label]) {
            // What lay within twice the setback is squeezed into the outer half of that.
            let setback = (self.slice.crack.width.min(self.spacing) / 2.0).max(MIN_SETBACK * self.spacing);
            let openness = self.in_old(home, point).blend(&self.slice.openness).clamp(0.0, 1.0);
            let away = section.gradient.normalize() * if side == BEHIND { -openness } else { openness };
            point += away * (setback - level.abs() / 2.0).max(0.0);
        }
        let on_side = |cell: u32| self.slice.cells[cell as usize][side];
        let found = self.nearest(self.new, self.beside(home).filter_map(on_side), point);
        let cell = &self.new.cells[found.or(self.slice.cells[home as usize][1 - side]).unwrap_or(0) as usize];
        (point, cell.binding(self.place_in(cell, point)))
    }

    fn is_touched(&self, home: u32) -> bool {
        self.old.cells[home as usize].corners.iter().any(|&corner| self.slice.is_touched[corner as usize])
    }

    fn is_open(&self, home: u32, point: Vec3) -> bool {
        self.in_old(home, point).blend(&self.slice.openness) > MIN_OPENNESS
    }

    /// The point of a section that lies over or under this one, and its old cell.
    fn lift(&self, section: &Section, mut point: Vec3) -> (Vec3, u32) {
        let home = |point| self.nearest(self.old, section.cells.iter().copied(), point).unwrap_or(0);
        for _ in 0..LIFTS {
            let level = self.in_old(home(point), point).blend(&self.slice.crack.levels);
            point -= section.gradient * (level / section.gradient.length_squared());
        }
        (point, home(point))
    }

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

    /// By the labels of their sections.
    fn rims(&self, mesh: &Mesh, levels: &[f32], homes: &[u32], sides: &[usize]) -> BTreeMap<u32, Rim> {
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
                } else if !rim.outline.remove(&[b, a]) {
                    rim.outline.insert([a, b]);
                    rim.triangle = index;
                }
            }
        }
        rims.retain(|_, rim| !rim.outline.is_empty());
        rims
    }

    /// The triangles that close the side behind a section. It adds the vertices that they need.
    fn fill(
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
struct Rim {
    /// The edges of its surface there, and those of the borders between regions inside it.
    outline: BTreeSet<[u32; 2]>,
    lines: BTreeSet<[u32; 2]>,
    /// One at the outline, whose look the section takes.
    triangle: usize,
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
