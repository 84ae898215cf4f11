//! A solid parts through its cells, by the virtual node algorithm (Molino, Bao and Fedkiw 2004). A cell that is cut
//! becomes one for each side, with its share of the mass and the stiffness. Each keeps its corners on that side, and
//! gets copies of the others. So no cell gets smaller, and no substep shorter.

use std::sync::Arc;

use glam::Vec3;

use super::parted::Parted;
use crate::cook::body::CookedBody;
use crate::cook::collision_mesh::CollisionMesh;
use crate::cook::makeup::cell_masses;
use crate::cook::structures::{Cell, Lattice, MAX_TORN_PARTICLES, SAMPLES, Structure, has_room, sample};
use crate::geometry::{ABSENT, Sets};

/// Either side of a cell gets at least this share of it. Lighter corners would be thrown about by contacts.
const MIN_SHARE: f32 = 0.15;

/// The two sides of a crack, as indices.
pub const BEHIND: usize = 0;
pub const IN_FRONT: usize = 1;

pub fn side_of(level: f32) -> usize {
    usize::from(level >= 0.0)
}

#[derive(Clone)]
pub struct Crack {
    /// How far each particle is in front of it, m, or NaN in a piece that has none.
    pub levels: Vec<f32>,
    /// Which of the cells that lie on both sides of it are cut.
    pub is_cut: Vec<bool>,
    /// The gap that it leaves, m.
    pub width: f32,
    pub is_rough: bool,
    /// The cells, each with a side, of which the body has nothing on that side.
    pub empty: Vec<(usize, usize)>,
}

pub fn straddles(levels: &[f32], cell: &Cell) -> bool {
    cell.corners.iter().any(|&i| side_of(levels[i as usize]) != side_of(levels[cell.corners[0] as usize]))
}

/// Labels each particle of a cell that straddles with the connected section that it is in, and any other with `ABSENT`.
pub fn sections(lattice: &Lattice, levels: &[f32]) -> Vec<u32> {
    let (mut sets, mut labels) = (Sets::new(levels.len()), vec![ABSENT; levels.len()]);
    let cells = || lattice.cells.iter().filter(|cell| straddles(levels, cell));
    cells().for_each(|cell| cell.corners.iter().for_each(|&corner| sets.join(cell.corners[0], corner)));
    cells().flat_map(|cell| cell.corners).for_each(|corner| labels[corner as usize] = sets.root(corner));
    labels
}

/// What a crack has done.
pub struct Slice {
    pub crack: Crack,
    /// For each old cell, the new one that it is on each side, if it is there at all.
    pub cells: Vec<[Option<u32>; 2]>,
    /// For each old particle: 1 if the two sides have parted there, otherwise 0.
    pub openness: Vec<f32>,
    /// Whether it is a corner of a cell that was cut.
    pub is_touched: Vec<bool>,
}

impl Slice {
    /// The crack without those sides of cells that make a piece with no surface, if there are any.
    pub fn without_ghosts(&self, after: &CookedBody, collision: &CollisionMesh) -> Option<Crack> {
        let is_real = have_faces(after, collision);
        let is_ghost =
            |cell: u32| !is_real[after.pieces.of(lattice_of(after).cells[cell as usize].corners[0]) as usize];
        let mut crack = self.crack.clone();
        for (old, sides) in self.cells.iter().enumerate().filter(|(old, _)| self.crack.is_cut[*old]) {
            crack.empty.extend((0..2).filter(|&side| sides[side].is_some_and(is_ghost)).map(|side| (old, side)));
        }
        (!crack.empty.is_empty()).then_some(crack)
    }
}

/// For each piece.
fn have_faces(body: &CookedBody, collision: &CollisionMesh) -> Vec<bool> {
    let mut have_faces = vec![false; body.pieces.count];
    let corners = collision.faces.iter().map(|face| collision.bindings[face[0] as usize].main_node());
    corners.for_each(|particle| have_faces[body.pieces.of(particle) as usize] = true);
    have_faces
}

/// A crumb or a shaving that is too thin to have any of the collision mesh is stopped by its particles, or it would
/// fall through the floor.
pub fn expose_shavings(body: &mut CookedBody, collision: &CollisionMesh) {
    let (lattice, mut is_carrier) = (lattice_of(body), vec![false; body.rest.len()]);
    let nodes = collision.faces.iter().flatten().flat_map(|&point| collision.bindings[point as usize].nodes());
    nodes.for_each(|(particle, _)| is_carrier[particle as usize] = true);
    let mut is_covered = is_carrier.clone();
    for cell in lattice.cells.iter().filter(|cell| cell.corners.iter().any(|&it| is_carrier[it as usize])) {
        cell.corners.iter().for_each(|&it| is_covered[it as usize] = true);
    }
    let cut = lattice.cells.iter().zip(&lattice.kept).filter(|(_, kept)| **kept != u64::MAX);
    let bare: Vec<u32> = cut.flat_map(|(cell, _)| cell.corners).filter(|&it| !is_covered[it as usize]).collect();
    let exposed = &mut Arc::make_mut(&mut body.shape).draft.exposed;
    bare.into_iter().for_each(|particle| exposed[particle as usize] = true);
}

pub fn lattice_of(body: &CookedBody) -> &Lattice {
    let Structure::Lattice(lattice) = &body.shape.structure else { unreachable!("only a lattice is sliced") };
    lattice
}

/// A cell's samples on each side.
pub fn halves(lattice: &Lattice, index: usize, levels: &[f32]) -> [u64; 2] {
    let is_in_front = |k: &u32| lattice.cells[index].binding(sample(*k)).blend(levels) >= 0.0;
    let in_front: u64 = (0..SAMPLES).filter(is_in_front).map(|k| 1 << k).sum();
    [!in_front, in_front].map(|half| half & lattice.kept.get(index).unwrap_or(&u64::MAX))
}

/// `None` if nothing parts, or it would have too many particles.
pub fn part(body: &CookedBody, crack: Crack) -> Option<(Parted, Slice)> {
    let (old, count, levels) = (lattice_of(body), body.rest.len(), &crack.levels);
    has_room(count).then_some(())?;
    let mut is_touched = vec![false; count];
    let corners = |is_cut: bool| {
        let cells =
            old.cells.iter().zip(&crack.is_cut).filter(move |(cell, it)| **it == is_cut && straddles(levels, cell));
        cells.flat_map(|(cell, _)| cell.corners).map(|corner| corner as usize)
    };
    corners(true).for_each(|corner| is_touched[corner] = true);
    // At the front of a crack the two sides still share their corners.
    let mut openness: Vec<f32> = is_touched.iter().map(|&it| f32::from(it)).collect();
    corners(false).for_each(|corner| openness[corner] = 0.0);

    let mut lattice = Lattice { cells: Vec::new(), kept: Vec::new(), ..old.clone() };
    let (mut elements, mut sides, mut cells) = (Vec::new(), Vec::new(), Vec::new());
    for (index, cell) in old.cells.iter().enumerate() {
        let whole = old.kept.get(index).copied().unwrap_or(u64::MAX);
        let mut push = |side: Option<usize>, kept: u64, share: f32| {
            lattice.cells.push(Cell { fill: cell.fill * share, ..*cell });
            lattice.kept.push(kept);
            elements.push(index as u32);
            sides.push(side);
            Some(elements.len() as u32 - 1)
        };
        if !crack.is_cut[index] {
            let (own, side) = (push(None, whole, 1.0), side_of(levels[cell.corners[0] as usize]));
            cells.push([BEHIND, IN_FRONT].map(|it| own.filter(|_| it == side || straddles(levels, cell))));
            continue;
        }
        let halves = halves(old, index, levels);
        let has = |side: usize| halves[side] != 0 && !crack.empty.contains(&(index, side));
        let behind = (halves[BEHIND].count_ones() as f32 / whole.count_ones() as f32).clamp(MIN_SHARE, 1.0 - MIN_SHARE);
        cells.push(match (has(BEHIND), has(IN_FRONT)) {
            (true, true) => {
                [push(Some(BEHIND), halves[BEHIND], behind), push(Some(IN_FRONT), halves[IN_FRONT], 1.0 - behind)]
            }
            (true, false) => [push(Some(BEHIND), whole, 1.0), None],
            (false, _) => [None, push(Some(IN_FRONT), whole, 1.0)],
        });
    }

    // A particle that only the other side still needs goes over to that, and needs no copy.
    let is_virtual = |corner: u32, side: Option<usize>| {
        openness[corner as usize] > 0.0 && side.is_some_and(|side| side != side_of(levels[corner as usize]))
    };
    let mut copies: Vec<u32> = (0..count as u32).collect();
    for (cell, &side) in lattice.cells.iter().zip(&sides) {
        cell.corners.iter().filter(|&&it| !is_virtual(it, side)).for_each(|&it| copies[it as usize] = ABSENT);
    }
    let mut particles: Vec<u32> = (0..count as u32).collect();
    for (cell, &side) in lattice.cells.iter_mut().zip(&sides) {
        for corner in cell.corners.iter_mut().filter(|it| is_virtual(**it, side)) {
            if copies[*corner as usize] == ABSENT {
                copies[*corner as usize] = particles.len() as u32;
                particles.push(*corner);
            }
            *corner = copies[*corner as usize];
        }
    }
    if particles.len() == count || particles.len() > MAX_TORN_PARTICLES {
        return None;
    }
    let parted = Parted::new(body, particles.clone(), elements, |shape| {
        shape.draft.masses = cell_masses(&lattice, &shape.mixtures, particles.len(), &body.def);
        shape.draft.structure = Structure::Lattice(lattice);
        // The corners of a cut cell may stick out of their piece.
        shape.draft.exposed.iter_mut().zip(&particles).for_each(|(it, &source)| *it &= !is_touched[source as usize]);
    });
    Some((parted, Slice { crack, cells, openness, is_touched }))
}

/// How the level grows across a cell at rest, for each metre.
pub fn gradient(cell: &Cell, rest: &[Vec3], levels: &[f32]) -> Vec3 {
    let along = |bit: usize| {
        let rise: f32 =
            (0..8).map(|k| levels[cell.corners[k] as usize] * if k & bit == 0 { -0.25 } else { 0.25 }).sum();
        let edge = rest[cell.corners[bit] as usize] - rest[cell.corners[0] as usize];
        edge * rise / edge.length_squared()
    };
    along(1) + along(2) + along(4)
}
