//! Solids: a lattice of cells that fills a shape and carries it as a skin.

mod fill;

use glam::{Affine3A, IVec3, UVec3, Vec3};
use rayon::prelude::*;

use super::binding::Binding;
use super::body::{Draft, Order, Structure};
use super::hull::Hull;
use super::shapes;
use crate::Result;
use crate::geometry::{self, Bvh, Mesh};
use crate::scene::{CollideWith, Shape};
pub use fill::{Grid, solid_volume};

/// Cells along the longest side, unless the scene says otherwise.
const USUAL_BOX_CELLS: u32 = 6;
const USUAL_CELLS: u32 = 10;
/// A solid's margin against other bodies, as a share of a cell.
pub const MARGIN: f32 = 0.015;
const ABSENT: u32 = u32::MAX;

#[derive(Debug, Clone, Copy)]
pub struct Cell {
    /// The low-x particle of the four rows along x, at (y, z) = (0, 0), (1, 0), (0, 1), (1, 1).
    /// The high-x particle is the next one.
    pub rows: [u32; 4],
    /// Its share of a full cell's mass and stiffness.
    pub fill: f32,
    /// A bit for each face that has no cell beyond it: -x, +x, -y, +y, -z, +z.
    pub open: u32,
    place: UVec3,
}

impl Cell {
    /// Bit 0 of `k` is the side in x, bit 1 in y, bit 2 in z.
    pub fn corner(&self, k: usize) -> u32 {
        self.rows[k >> 1] + (k as u32 & 1)
    }
}

pub struct Lattice {
    /// The sides of a cell, m.
    pub cell: Vec3,
    /// In the order of their places, x fastest.
    pub cells: Vec<Cell>,
    pub diagonals: bool,
    /// In a flat world a cell's back is the same particles as its front.
    pub flat: bool,
    /// From the body's coordinates to counts of cells.
    pub to_grid: Affine3A,
}

/// The corners at the ends of a cell's 12 edges, and then of its 12 face diagonals.
pub fn cell_springs() -> impl Iterator<Item = [usize; 2]> {
    let with = |bits: u32| {
        (0..64).map(|n| [n / 8, n % 8]).filter(move |[a, b]: &[usize; 2]| a < b && (a ^ b).count_ones() == bits)
    };
    with(1).chain(with(2))
}

impl Lattice {
    /// Calls `visit` once for each spring, though cells share them.
    fn each_spring(&self, diagonals: bool, mut visit: impl FnMut([u32; 2])) {
        let particles = self.cells.iter().map(|cell| cell.corner(7) + 1).max().unwrap_or(0);
        let mut seen = vec![0_u32; particles as usize];
        let springs: Vec<[usize; 2]> = cell_springs().take(if diagonals && self.diagonals { 24 } else { 12 }).collect();
        for cell in &self.cells {
            for &[a, b] in springs.iter().filter(|[_, b]| !self.flat || *b < 4) {
                // One bit for each direction from the lower corner.
                let bit =
                    1 << (0..3).map(|axis| (1 + (b >> axis & 1) - (a >> axis & 1)) * 3_usize.pow(axis)).sum::<usize>();
                let from = &mut seen[cell.corner(a) as usize];
                if *from & bit == 0 {
                    *from |= bit;
                    visit([cell.corner(a), cell.corner(b)]);
                }
            }
        }
    }

    pub fn edges(&self, diagonals: bool) -> Vec<[u32; 2]> {
        let mut edges = Vec::new();
        self.each_spring(diagonals, |ends| edges.push(ends));
        edges
    }

    pub fn spring_count(&self) -> usize {
        let mut count = 0;
        self.each_spring(true, |_| count += 1);
        count
    }

    /// Binds each point to the cell that it is in, or else the nearest, among the cells that have
    /// a corner in `part`.
    pub fn bind(&self, part: Option<&[u32]>, points: &[Vec3]) -> Vec<Binding> {
        let chosen = |cell: &&Cell| part.is_none_or(|part| (0..8).any(|k| part.binary_search(&cell.corner(k)).is_ok()));
        let cells: Vec<&Cell> = self.cells.iter().filter(chosen).collect();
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
            let mut place = self.to_grid.transform_point3(*point);
            place.z = if self.flat { 0.0 } else { place.z };
            let inside = place.floor().as_uvec3().min(last);
            let found =
                cells.binary_search_by_key(&[inside.z, inside.y, inside.x], |c| [c.place.z, c.place.y, c.place.x]);
            let cell = cells[found.unwrap_or_else(|_| nearest(place))];
            Binding::Cell(cell.rows, place - cell.place.as_vec3()).simplified()
        };
        points.par_iter().map(bind).collect()
    }

    /// The open faces of the cells, as a mesh of all the particles.
    fn outside(&self, rest: &[Vec3]) -> Mesh {
        const FACES: [[usize; 4]; 6] =
            [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
        let mut triangles = Vec::new();
        for cell in &self.cells {
            for face in (0..6).filter(|face| if self.flat { *face == 5 } else { cell.open >> face & 1 == 1 }) {
                let [a, b, c, d] = FACES[face].map(|k| cell.corner(k));
                triangles.extend([[a, b, c], [a, c, d]]);
            }
        }
        Mesh::new(rest.to_vec(), triangles)
    }
}

/// Makes a particle of every corner of the filled cells.
fn assemble(grid: &Grid, diagonals: bool, flat: bool) -> (Lattice, Vec<Vec3>) {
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
            grid.corner + UVec3::new(i % nodes.x, i / nodes.x % nodes.y, i / nodes.x / nodes.y).as_vec3() * grid.cell,
        );
    }
    let cell = |place: UVec3| {
        let beyond = |face: usize| place.as_ivec3() + IVec3::AXES[face / 2] * (face as i32 % 2 * 2 - 1);
        let open =
            (0..if flat { 4 } else { 6 }).filter(|&face| grid.fill_at(beyond(face)) == 0.0).map(|face| 1 << face).sum();
        Cell { rows: [0, 2, 4, 6].map(|k| numbers[node(place, k)]), fill: grid.fill_at(place.as_ivec3()), open, place }
    };
    let to_grid = Affine3A::from_scale(grid.cell.recip()) * Affine3A::from_translation(-grid.corner);
    (Lattice { cell: grid.cell, cells: filled().map(cell).collect(), diagonals, flat, to_grid }, rest)
}

/// Enough cells for two across the thinnest side, within reason.
fn usual_cells(size: Vec3, least: u32, flat: bool) -> u32 {
    let thinnest = if flat { size.truncate().min_element() } else { size.min_element() };
    ((2.0 * size.max_element() / thinnest).round() as u32).clamp(least, 2 * USUAL_CELLS)
}

pub fn build(order: Order) -> Result<Draft> {
    let (spec, flat) = (order.spec, order.flat);
    let is_box = matches!(spec.placement.shape, Shape::Box(_));
    let detail = spec.resolution.unwrap_or(USUAL_CELLS).clamp(12, 64) * 2;
    let mut mesh = order.mesh(if is_box { 1 } else { detail })?;
    let (low, high) = geometry::bounds_of(mesh.triangles.iter().flatten().map(|&i| mesh.positions[i as usize]));
    let size = high - low;
    let cells =
        spec.resolution.unwrap_or_else(|| usual_cells(size, if is_box { USUAL_BOX_CELLS } else { USUAL_CELLS }, flat));
    let across = size.as_dvec3() / f64::from(size.max_element()) * f64::from(cells) + 1.0;
    order.check_count(across.element_product())?;

    let (grid, volume) = if is_box {
        let counts = shapes::cell_counts(size, cells);
        mesh = Mesh { origin: mesh.origin, ..shapes::block(size, counts, flat) };
        (Grid::full(size, counts, flat), if flat { size.with_z(1.0) } else { size }.as_dvec3().element_product())
    } else {
        (Grid::around(&mesh, size, cells, flat), solid_volume(&mesh, flat))
    };
    let (mut lattice, rest) = assemble(&grid, spec.diagonals, flat);
    let cell_volume = lattice.cell.as_dvec3().element_product();
    let share = volume / (lattice.cells.iter().map(|cell| f64::from(cell.fill)).sum::<f64>() * cell_volume);
    let mut masses = vec![0.0; rest.len()];
    // How many wholly filled cells each particle is a corner of.
    let mut buried = vec![0_u8; rest.len()];
    for cell in &mut lattice.cells {
        let whole = cell.fill > 0.999;
        cell.fill *= share as f32;
        for k in 0..8 {
            masses[cell.corner(k) as usize] +=
                (f64::from(cell.fill) * cell_volume * spec.material().density / 8.0) as f32;
            buried[cell.corner(k) as usize] += u8::from(whole);
        }
    }

    let spacing = lattice.cell.max_element();
    if let Some(placement) = &spec.skin {
        let mut skin = order.library.mesh(order.scene, &format!("{}.skin", order.key()), placement, detail)?;
        skin.transform(shapes::pose(placement));
        let shift = (skin.origin - mesh.origin).as_vec3();
        skin.positions.iter_mut().for_each(|p| *p += shift);
        mesh = Mesh { origin: mesh.origin, ..skin };
    }
    let cage_collides = spec.collide_with == CollideWith::Cage || (is_box && spec.skin.is_none());
    let mut hull = if cage_collides && flat {
        Hull::outline(&rest, &lattice.outside(&rest).triangles, 0.0)
    } else if cage_collides {
        let outside = geometry::weld(&lattice.outside(&rest));
        Hull { closed: true, rest: outside.positions, faces: outside.triangles, ..Hull::default() }
    } else {
        Hull::around(&mesh, 0.9 * spacing, flat)
    };
    hull.bindings = lattice.bind(None, &hull.rest);
    let mut exposed: Vec<bool> =
        buried.iter().map(|&cells| cage_collides || (cells == 8 && spec.skin.is_none())).collect();
    hull.bindings.iter().filter_map(|binding| binding.particle()).for_each(|i| exposed[i as usize] = true);
    // A mesh with no depth keeps its margin from colliders too, or it would vanish into the floor.
    let has_depth = flat || size.min_element() > MARGIN * spacing;
    Ok(Draft {
        bindings: lattice.bind(None, &mesh.positions),
        hull: hull.thickened(spec.contact.thickness, MARGIN * spacing, has_depth),
        structure: Structure::Lattice(lattice),
        volume: if spec.skin.is_some() { solid_volume(&mesh, flat) } else { volume },
        unit_rates: [0.0; 2],
        rest,
        masses,
        exposed,
        spacing,
        mesh,
    })
}
