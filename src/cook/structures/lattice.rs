//! A lattice of box cells with springs on their edges and face diagonals, and a pressure on their
//! volume. Whatever it carries is embedded in the cells, as in free-form deformation.

use glam::{Affine3A, DVec3, IVec3, UVec3, Vec3};
use rayon::prelude::*;

use super::elastic::Elastic;
use super::fill::Grid;
use crate::cook::binding::Binding;
use crate::cook::particles::Particles;
use crate::cook::stiffness::{Live, Stiffness};
use crate::geometry::{Bvh, Mesh};

/// The modulus of the barrier against flattening, in shear moduli. Less lets a hard landing crush
/// cells further; more asks for shorter substeps sooner.
pub const BARRIER: f64 = 20.0;
/// As in `volume.wesl`: the share of its volume below which a cell meets the barrier, and the strain
/// of volume up to which a negative bulk modulus acts.
const CRUSHED: f64 = 0.5;
const MAX_SQUEEZE: f64 = 0.2;
const ABSENT: u32 = u32::MAX;

#[derive(Debug, Clone, Copy)]
pub struct Cell {
    /// Bit 0 of a corner's number is its side in x, bit 1 in y, bit 2 in z.
    pub corners: [u32; 8],
    /// Its share of a full cell's mass and stiffness.
    pub fill: f32,
    /// A bit for each face that has no cell beyond it: -x, +x, -y, +y, -z, +z.
    pub open: u32,
    /// In cells from the grid's corner.
    pub place: UVec3,
}

impl Cell {
    /// Its low-x corners. Until it is torn, each high-x corner is the next particle.
    pub fn rows(&self) -> [u32; 4] {
        [0, 2, 4, 6].map(|k| self.corners[k])
    }

    /// For a place in it, from 0 to 1.
    pub fn binding(&self, place: Vec3) -> Binding {
        if self.corners.chunks(2).all(|row| row[0] + 1 == row[1]) {
            return Binding::Cell(self.rows(), place);
        }
        Binding::LooseCell(self.corners.map(|corner| corner as u16), place)
    }
}

/// The most particles that a solid can have once it is torn. Its bindings have 16 bits for each.
pub const MAX_TORN_PARTICLES: usize = 1 << 16;

/// Whether a solid with this many particles can still be parted. A crack may add about a third.
pub fn has_room(particles: usize) -> bool {
    particles + particles / 3 <= MAX_TORN_PARTICLES
}

/// A cell is sampled at this many places, four along each axis.
pub const SAMPLES: u32 = 64;

/// One of those places, from 0 to 1.
pub fn sample(index: u32) -> Vec3 {
    (UVec3::new(index % 4, index / 4 % 4, index / 16).as_vec3() + 0.5) / 4.0
}

fn nearest_sample(place: Vec3) -> u32 {
    (place * 4.0).as_uvec3().min(UVec3::splat(3)).dot(UVec3::new(1, 4, 16))
}

#[derive(Clone)]
pub struct Lattice {
    /// The sides of a cell, m.
    pub cell: Vec3,
    /// In the order of their places, x fastest. One that has been cut is there once for each side.
    pub cells: Vec<Cell>,
    /// For each, a bit for each [`sample`] that is on its side. Empty until it is cut.
    pub kept: Vec<u64>,
    pub diagonals: bool,
    /// In a flat world a cell's back is the same particles as its front.
    pub flat: bool,
    /// From the shape's coordinates to counts of cells.
    pub to_grid: Affine3A,
}

/// The corners at the ends of a cell's 12 edges, and then of its 12 face diagonals.
fn cell_springs() -> impl Iterator<Item = [usize; 2]> {
    let with = |bits: u32| {
        (0..64).map(|n| [n / 8, n % 8]).filter(move |[a, b]: &[usize; 2]| a < b && (a ^ b).count_ones() == bits)
    };
    with(1).chain(with(2))
}

impl Lattice {
    /// Calls `visit` once for each spring, though cells share them.
    fn each_spring(&self, diagonals: bool, mut visit: impl FnMut([u32; 2])) {
        let particles = self.cells.iter().map(|cell| cell.corners.into_iter().fold(0, u32::max) + 1).max().unwrap_or(0);
        let mut seen = vec![0_u32; particles as usize];
        let springs: Vec<[usize; 2]> = cell_springs().take(if diagonals && self.diagonals { 24 } else { 12 }).collect();
        for cell in &self.cells {
            for &[a, b] in springs.iter().filter(|[_, b]| !self.flat || *b < 4) {
                // One bit for each direction from the lower corner.
                let bit =
                    1 << (0..3).map(|axis| (1 + (b >> axis & 1) - (a >> axis & 1)) * 3_usize.pow(axis)).sum::<usize>();
                let from = &mut seen[cell.corners[a] as usize];
                if *from & bit == 0 {
                    *from |= bit;
                    visit([cell.corners[a], cell.corners[b]]);
                }
            }
        }
    }

    /// Binds each point to the cell that it is in, or else the nearest, among the cells that have
    /// a corner in `part`.
    pub fn embed(&self, to_grid: Affine3A, part: Option<&[u32]>, points: &[Vec3]) -> Vec<Binding> {
        let is_chosen =
            |cell: &Cell| part.is_none_or(|part| cell.corners.iter().any(|i| part.binary_search(i).is_ok()));
        let (indices, cells): (Vec<usize>, Vec<&Cell>) =
            self.cells.iter().enumerate().filter(|it| is_chosen(it.1)).unzip();
        let middles = std::sync::OnceLock::new();
        let nearest = |place: Vec3| {
            let tree = middles.get_or_init(|| {
                let middles: Vec<Vec3> = cells.iter().map(|cell| cell.place.as_vec3() + 0.5).collect();
                Bvh::new(&middles, &(0..cells.len() as u32).map(|i| [i; 3]).collect::<Vec<_>>())
            });
            tree.closest(place).triangle as usize
        };
        let last = cells.iter().fold(UVec3::ZERO, |last, cell| last.max(cell.place));
        let bind = |point: &Vec3| {
            let mut place = to_grid.transform_point3(*point);
            place.z = if self.flat { 0.0 } else { place.z };
            let inside = place.floor().as_uvec3().min(last);
            let found =
                cells.binary_search_by_key(&[inside.z, inside.y, inside.x], |c| [c.place.z, c.place.y, c.place.x]);
            let mut found = found.unwrap_or_else(|_| nearest(place));
            let (home, within) = (cells[found].place, place - cells[found].place.as_vec3());
            if !self.kept.is_empty() {
                let first = cells[..found].iter().rposition(|cell| cell.place != home).map_or(0, |before| before + 1);
                let mut sides = (first..cells.len()).take_while(|&k| cells[k].place == home);
                found = sides.find(|&k| self.kept[indices[k]] >> nearest_sample(within) & 1 == 1).unwrap_or(found);
            }
            cells[found].binding(within).simplified()
        };
        points.par_iter().map(bind).collect()
    }

    /// The open faces of the cells, as a mesh of all the particles.
    pub fn outside(&self, rest: &[Vec3]) -> Mesh {
        const FACES: [[usize; 4]; 6] =
            [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
        let mut triangles = Vec::new();
        for cell in &self.cells {
            for face in (0..6).filter(|face| if self.flat { *face == 5 } else { cell.open >> face & 1 == 1 }) {
                let [a, b, c, d] = FACES[face].map(|k| cell.corners[k]);
                triangles.extend([[a, b, c], [a, c, d]]);
            }
        }
        Mesh::new(rest.to_vec(), triangles)
    }

    /// Makes a particle of every corner of the filled cells.
    pub fn new(grid: &Grid, diagonals: bool, flat: bool) -> (Self, Vec<Vec3>) {
        let nodes = grid.counts + UVec3::new(1, 1, u32::from(!flat));
        let node = |place: UVec3, k: u32| {
            let at = place + UVec3::new(k & 1, k >> 1 & 1, if flat { 0 } else { k >> 2 });
            ((at.z * nodes.y + at.y) * nodes.x + at.x) as usize
        };
        let filled = || grid.places().filter(|place| grid.fill_at(place.as_ivec3()) > 0.0);
        let mut numbers = vec![ABSENT; nodes.element_product() as usize];
        filled().for_each(|place| (0..8).for_each(|k| numbers[node(place, k)] = 0));
        let mut rest = Vec::new();
        for (i, number) in (0_u32..).zip(&mut numbers).filter(|(_, number)| **number != ABSENT) {
            *number = rest.len() as u32;
            rest.push(
                grid.corner
                    + UVec3::new(i % nodes.x, i / nodes.x % nodes.y, i / nodes.x / nodes.y).as_vec3() * grid.cell,
            );
        }
        let cell = |place: UVec3| {
            let beyond = |face: usize| place.as_ivec3() + IVec3::AXES[face / 2] * (face as i32 % 2 * 2 - 1);
            let open = (0..if flat { 4 } else { 6 })
                .filter(|&face| grid.fill_at(beyond(face)) == 0.0)
                .map(|face| 1 << face)
                .sum();
            Cell {
                corners: std::array::from_fn(|k| numbers[node(place, k as u32)]),
                fill: grid.fill_at(place.as_ivec3()),
                open,
                place,
            }
        };
        let to_grid = Affine3A::from_scale(grid.cell.recip()) * Affine3A::from_translation(-grid.corner);
        (
            Self { cell: grid.cell, cells: filled().map(cell).collect(), kept: Vec::new(), diagonals, flat, to_grid },
            rest,
        )
    }
}

impl Elastic for Lattice {
    fn edges(&self, diagonals: bool) -> Vec<[u32; 2]> {
        let mut edges = Vec::new();
        self.each_spring(diagonals, |ends| edges.push(ends));
        edges
    }

    fn spring_count(&self) -> usize {
        let mut count = 0;
        self.each_spring(true, |_| count += 1);
        count
    }

    /// Chooses a cell's springs so that it is isotropic with Poisson's ratio 1/4 at any proportions:
    /// the diagonals carry the shear modulus, and the edges make up three times that in tension.
    fn fit(&self, _: &Particles, live: &Live, s: &mut Stiffness) {
        let m = &live.material;
        let cell = self.cell.as_dvec3();
        let (volume, squares) = (cell.element_product(), cell * cell);
        let shear = m.young / (2.0 * (1.0 + m.poisson));
        s.axis = if self.diagonals { 3.0 * shear } else { m.young } * volume / 4.0 / squares;
        if self.diagonals {
            for across in 0..3 {
                let (i, j) = ((across + 1) % 3, (across + 2) % 3);
                // In a flat cell the diagonals alone would be too stiff along it: give up some shear.
                let kept = (1.5 * squares[i].min(squares[j]) / squares[i].max(squares[j])).min(1.0);
                let modulus = kept * shear * volume / 4.0;
                s.diagonal[across] = modulus * (squares[i] + squares[j]) / (squares[i] * squares[j]);
                s.axis[i] -= modulus / squares[j];
                s.axis[j] -= modulus / squares[i];
            }
            s.bulk = 2.0 * shear * m.poisson / (1.0 - 2.0 * m.poisson) - shear;
            s.barrier = BARRIER * shear;
        }
        // The stiffest patterns move neighbours in opposite ways along one, two or all three axes.
        let pattern = |bits: u32| {
            let flips = DVec3::new(f64::from(bits & 1), f64::from(bits >> 1 & 1), f64::from(bits >> 2));
            let across = DVec3::new(flips.y - flips.z, flips.x - flips.z, flips.x - flips.y).abs();
            16.0 * (s.axis.dot(flips) + s.diagonal.dot(across))
        };
        s.spring_rate = (1..if self.flat { 4 } else { 8 }).map(pattern).fold(0.0, f64::max) / (m.density * volume);
        let gradients = squares.recip().dot(DVec3::new(1.0, 1.0, f64::from(u8::from(!self.flat))));
        // Turning a cell right side out takes about the shear modulus, so the substep leaves room for
        // that even where the material has no bulk modulus of its own.
        s.volume_rate = 4.0 * s.bulk.max(if self.diagonals { shear } else { 0.0 }) * gradients / m.density;
    }

    fn energy(&self, _: &[Vec3], stiffness: &Stiffness, x: &[DVec3], _: &[bool]) -> f64 {
        let size = self.cell.as_dvec3();
        let springs: Vec<([usize; 2], f64, f64)> = cell_springs()
            .map(|[a, b]| {
                let spans = DVec3::new(((a ^ b) & 1) as f64, ((a ^ b) >> 1 & 1) as f64, ((a ^ b) >> 2) as f64);
                let k = if (a ^ b).is_power_of_two() {
                    stiffness.axis.dot(spans)
                } else {
                    stiffness.diagonal.dot(1.0 - spans)
                };
                ([a, b], (size * spans).length(), k)
            })
            .collect();
        let back = if self.flat { DVec3::Z * size.z } else { DVec3::ZERO };
        let volume = size.element_product();
        let stored = self.cells.iter().map(|cell| {
            let c: [DVec3; 8] = std::array::from_fn(|k| x[cell.corners[k] as usize] + back * (k >> 2) as f64);
            let in_springs: f64 =
                springs.iter().map(|&([a, b], rest, k)| k * (c[a].distance(c[b]) - rest).powi(2)).sum();
            let edge = |bit: usize| (0..8).map(|k| if k & bit == 0 { -c[k] } else { c[k] }).sum::<DVec3>() / 4.0;
            let ratio = edge(1).dot(edge(2).cross(edge(4))) / volume;
            let squeeze =
                if stiffness.bulk < 0.0 { (1.0 - ratio).clamp(-MAX_SQUEEZE, MAX_SQUEEZE) } else { 1.0 - ratio };
            let in_volume = stiffness.bulk * squeeze * (2.0 * (1.0 - ratio) - squeeze)
                + stiffness.barrier * (CRUSHED - ratio).max(0.0).powi(2);
            f64::from(cell.fill) * (in_springs + volume * in_volume) / 2.0
        });
        stored.sum()
    }

    fn bind(&self, body: &Particles, part: Option<&[u32]>, points: &[Vec3]) -> Vec<Binding> {
        self.embed(self.to_grid * body.to_shape, part, points)
    }

    fn sites(&self, _: &Particles) -> Vec<Binding> {
        let middle = Vec3::new(0.5, 0.5, if self.flat { 0.0 } else { 0.5 });
        self.cells.iter().map(|cell| cell.binding(middle)).collect()
    }
}
