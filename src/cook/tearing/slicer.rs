//! Finds the points of a solid in its cells, before and after a crack has gone through them.

use std::collections::BTreeMap;

use glam::{Affine3A, Vec3};

use super::solid::{BEHIND, Slice, gradient, lattice_of, sections, straddles};
use crate::cook::binding::Binding;
use crate::cook::body::CookedBody;
use crate::cook::structures::{Cell, Lattice};

/// Each side stands back at least this share of a cell from a crack, so that the two start clear of each other.
const MIN_SETBACK: f32 = 0.02;
/// A vertex is parted once it is this open.
const MIN_OPENNESS: f32 = 0.01;
/// The steps of Newton's method that put a point on a crack.
const LIFTS: u32 = 4;

/// One connected cross-section.
#[derive(Default)]
pub struct Section {
    /// The old cells that it goes through.
    cells: Vec<u32>,
    /// Of the level, at rest.
    pub gradient: Vec3,
}

pub struct Slicer<'a> {
    pub after: &'a CookedBody,
    pub slice: &'a Slice,
    pub old: &'a Lattice,
    pub new: &'a Lattice,
    pub spacing: f32,
    to_grid: Affine3A,
    /// The old cells at each old particle.
    around: Vec<Vec<u32>>,
    /// Each old particle's section, by its label.
    labels: Vec<u32>,
    pub sections: BTreeMap<u32, Section>,
}

impl<'a> Slicer<'a> {
    pub fn new(before: &'a CookedBody, after: &'a CookedBody, slice: &'a Slice) -> Self {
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

    pub fn place_in(&self, cell: &Cell, point: Vec3) -> Vec3 {
        self.to_grid.transform_point3(point) - cell.place.as_vec3()
    }

    /// The first of those that are nearest to a point.
    pub fn nearest(&self, lattice: &Lattice, cells: impl Iterator<Item = u32>, point: Vec3) -> Option<u32> {
        let distance = |cell: &u32| {
            let place = self.place_in(&lattice.cells[*cell as usize], point);
            place.distance_squared(place.clamp(Vec3::ZERO, Vec3::ONE))
        };
        cells.min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    /// An old cell, and then those that share a particle with it.
    pub fn beside(&self, cell: u32) -> impl Iterator<Item = u32> {
        let corners = self.old.cells[cell as usize].corners.into_iter();
        std::iter::once(cell).chain(corners.flat_map(|corner| &self.around[corner as usize]).copied())
    }

    pub fn home_of(&self, binding: Binding) -> u32 {
        let cells = &self.around[binding.main_node() as usize];
        let has_all = |cell: &&u32| binding.nodes().all(|(i, _)| self.old.cells[**cell as usize].corners.contains(&i));
        *cells.iter().find(has_all).unwrap_or(&cells[0])
    }

    /// A point in an old cell.
    pub fn in_old(&self, home: u32, point: Vec3) -> Binding {
        let cell = &self.old.cells[home as usize];
        cell.binding(self.place_in(cell, point))
    }

    /// The label of the section that an old cell touches, if that is cut anywhere.
    pub fn section_at(&self, home: u32) -> Option<u32> {
        let labels = self.old.cells[home as usize].corners.map(|corner| self.labels[corner as usize]);
        labels.into_iter().find(|label| self.sections.contains_key(label))
    }

    /// Where a point of an old cell goes if it is on this side, and how it is embedded there.
    pub fn parted(&self, home: u32, point: Vec3, level: f32, side: usize) -> (Vec3, Binding) {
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

    pub fn is_touched(&self, home: u32) -> bool {
        self.old.cells[home as usize].corners.iter().any(|&corner| self.slice.is_touched[corner as usize])
    }

    pub fn is_open(&self, home: u32, point: Vec3) -> bool {
        self.in_old(home, point).blend(&self.slice.openness) > MIN_OPENNESS
    }

    /// The point of a section that lies over or under this one, and its old cell.
    pub fn lift(&self, section: &Section, mut point: Vec3) -> (Vec3, u32) {
        let home = |point| self.nearest(self.old, section.cells.iter().copied(), point).unwrap_or(0);
        for _ in 0..LIFTS {
            let level = self.in_old(home(point), point).blend(&self.slice.crack.levels);
            point -= section.gradient * (level / section.gradient.length_squared());
        }
        (point, home(point))
    }
}
