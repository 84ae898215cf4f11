//! How much of each cell of a grid a mesh fills, and the volume that it encloses.
//!
//! Rays run along x through every row of cells and are cut where they cross the surface. Inside a
//! watertight surface the crossings count the winding number exactly; for any other, the tree
//! evaluates it on each stretch of a ray.

use glam::{DVec2, UVec3, Vec3, Vec3Swizzles};
use rayon::prelude::*;

use super::orient::orient_welded;
use super::topology::Sides;
use super::triangle::{area_vector, bounds_of, cone_volume, corners};
use super::{Bvh, Mesh, weld};

/// Rays through each row of cells.
const RAYS: usize = 16;
/// In cells: a triangle must reach this far into a cell to touch it.
const GRAZE: f32 = 1e-3;

/// A mesh sampled on a grid. Cells are listed with x fastest, then y, then z.
#[derive(Debug, Clone, Default)]
pub struct Voxels {
    /// The share of each cell where the winding number passes a half.
    pub fill: Vec<f32>,
    /// Whether a triangle passes through each cell. A face that lies between two cells touches
    /// the one behind it.
    pub touched: Vec<bool>,
}

/// Samples a mesh on `counts` cells of size `cell`, starting from the corner `origin`.
pub fn voxelize(positions: &[Vec3], triangles: &[[u32; 3]], origin: Vec3, cell: Vec3, counts: UVec3) -> Voxels {
    if counts.min_element() == 0 {
        return Voxels::default();
    }
    let in_cells: Vec<Vec3> = positions.iter().map(|&position| (position - origin) / cell).collect();
    let touched = touched_cells(&in_cells, triangles, counts);
    let rows = crossings(&in_cells, triangles, counts);
    let tree = (!Sides::new(triangles).balanced()).then(|| Bvh::new(positions, triangles));
    let width = counts.x as usize;
    let mut fill = vec![0.0; touched.len()];
    fill.par_chunks_mut(width).enumerate().for_each(|(row, fill)| {
        let Some(tree) = &tree else {
            return fill_by_counting(&rows[row], fill);
        };
        let corner = UVec3::new(0, row as u32 % counts.y, row as u32 / counts.y).as_vec3();
        let winding = |point: Vec3| tree.winding(origin + (corner + point) * cell).abs();
        fill_by_winding(&rows[row], &touched[row * width..], winding, fill);
    });
    Voxels { fill, touched }
}

/// The volume inside a mesh, whichever way its faces point: exact for a clean closed one, with
/// overlaps counted once, and by the winding number for an open one. 0 for a flat one.
pub fn enclosed_volume(mesh: &Mesh) -> f64 {
    let mut welded = weld(mesh);
    orient_welded(&welded.positions, &mut welded.triangles);
    oriented_volume(&welded.positions, &welded.triangles)
}

pub(super) fn oriented_volume(positions: &[Vec3], triangles: &[[u32; 3]]) -> f64 {
    let (min, max) = bounds_of(positions.iter().copied());
    let apex = positions.first().copied().unwrap_or_default();
    let cones = || triangles.iter().map(|&triangle| cone_volume(apex, corners(positions, triangle)));
    let bulk: f64 = cones().map(f64::abs).sum();
    if bulk <= 1e-7 * f64::from((max - min).max_element()).powi(3) {
        return 0.0;
    }
    let watertight = Sides::new(triangles).balanced();
    let counts = UVec3::splat(if watertight { 48 } else { 20 });
    let cell = (max - min) / counts.as_vec3();
    let cell_volume = cell.as_dvec3().element_product();
    if !watertight {
        let fill = voxelize(positions, triangles, min, cell, counts).fill;
        return cell_volume * fill.into_iter().map(f64::from).sum::<f64>();
    }
    // The signed volume counts every point by its winding number; sample only the surplus.
    let in_cells: Vec<Vec3> = positions.iter().map(|&position| (position - min) / cell).collect();
    let mut surplus = 0.0;
    for row in crossings(&in_cells, triangles, counts) {
        for (from, to, winding) in stretches(&row) {
            surplus += f64::from(to - from) * f64::from(winding - i32::from(winding != 0));
        }
    }
    (cones().sum::<f64>() - surplus * cell_volume / RAYS as f64).max(0.0)
}

#[derive(Clone, Copy)]
struct Crossing {
    x: f32,
    ray: u8,
    entering: bool,
}

/// Where a ray passes through its row, in y and z. No two rays share either, and the odd offsets
/// keep them off the edges of tidy meshes.
fn ray_offset(ray: usize) -> DVec2 {
    DVec2::new(ray as f64 + 0.500_137_1, (ray * 7 % RAYS) as f64 + 0.499_729_3) / RAYS as f64
}

/// The crossings of each row, sorted by ray and then along it. Positions are in cells.
fn crossings(positions: &[Vec3], triangles: &[[u32; 3]], counts: UVec3) -> Vec<Vec<Crossing>> {
    let offsets: [DVec2; RAYS] = std::array::from_fn(ray_offset);
    let mut rows = vec![Vec::new(); (counts.y * counts.z) as usize];
    for &triangle in triangles {
        let face = corners(positions, triangle);
        let [a, b, c] = face.map(|corner| corner.yz().as_dvec2());
        let (min, max) = (a.min(b).min(c), a.max(b).max(c));
        let (low, high) = (min.as_uvec2(), max.as_uvec2().min(counts.yz() - 1));
        for z in low.y..=high.y {
            for y in low.x..=high.x {
                let corner = DVec2::new(y.into(), z.into());
                for (ray, offset) in offsets.iter().enumerate() {
                    let (u, v) = (corner.x + offset.x, corner.y + offset.y);
                    if u < min.x || u > max.x || v < min.y || v > max.y {
                        continue;
                    }
                    // Both triangles at an edge compute the same number for it, with opposite signs.
                    let through = DVec2::new(u, v);
                    let (a, b, c) = (a - through, b - through, c - through);
                    let weights = glam::DVec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
                    if weights.min_element() > 0.0 || weights.max_element() < 0.0 {
                        let x = weights.dot(face.map(|corner| f64::from(corner.x)).into()) / weights.element_sum();
                        rows[(z * counts.y + y) as usize].push(Crossing {
                            x: x as f32,
                            ray: ray as u8,
                            entering: weights.x < 0.0,
                        });
                    }
                }
            }
        }
    }
    for row in &mut rows {
        row.sort_by(|a, b| a.ray.cmp(&b.ray).then(a.x.total_cmp(&b.x)));
    }
    rows
}

/// The stretches between crossings of a watertight surface: from, to and the winding number.
fn stretches(row: &[Crossing]) -> impl Iterator<Item = (f32, f32, i32)> {
    row.chunk_by(|a, b| a.ray == b.ray).flat_map(|ray| {
        ray.windows(2).scan(0, |winding, pair| {
            *winding += if pair[0].entering { 1 } else { -1 };
            Some((pair[0].x, pair[1].x, *winding))
        })
    })
}

fn fill_by_counting(row: &[Crossing], fill: &mut [f32]) {
    for (from, to, _) in stretches(row).filter(|&(_, _, winding)| winding != 0) {
        for (x, share) in fill.iter_mut().enumerate().take(to.ceil() as usize).skip(from as usize) {
            let inside = to.min(x as f32 + 1.0) - from.max(x as f32);
            *share = (*share + inside / RAYS as f32).min(1.0);
        }
    }
}

fn fill_by_winding(row: &[Crossing], touched: &[bool], winding: impl Fn(Vec3) -> f32, fill: &mut [f32]) {
    for (x, share) in fill.iter_mut().enumerate() {
        let (start, end) = (x as f32, x as f32 + 1.0);
        if !touched[x] {
            let at_center = winding(Vec3::new(start + 0.5, 0.5, 0.5));
            if (at_center - 0.5).abs() > 0.15 {
                *share = f32::from(at_center > 0.5);
                continue;
            }
        }
        for ray in 0..RAYS {
            let offset = ray_offset(ray).as_vec2();
            let first = row.partition_point(|crossing| (crossing.ray as usize, crossing.x) <= (ray, start));
            let cuts = row[first..].iter().take_while(|crossing| crossing.ray as usize == ray && crossing.x < end);
            let mut from = start;
            for to in cuts.map(|crossing| crossing.x).chain([end]) {
                if winding(Vec3::new(0.5 * (from + to), offset.x, offset.y)) > 0.5 {
                    *share = (*share + (to - from) / RAYS as f32).min(1.0);
                }
                from = to;
            }
        }
    }
}

/// Positions are in cells.
fn touched_cells(positions: &[Vec3], triangles: &[[u32; 3]], counts: UVec3) -> Vec<bool> {
    let mut touched = vec![false; counts.as_u64vec3().element_product() as usize];
    let extent = counts.as_vec3();
    for &triangle in triangles {
        let face = corners(positions, triangle);
        let behind = -3.0 * GRAZE * area_vector(face).normalize_or_zero();
        let face = face.map(|corner| {
            // A face on the grid's own wall stays inside it, whichever way it looks.
            let (moved, walled) =
                (corner + behind, (corner + behind).clamp(Vec3::splat(2.0 * GRAZE), extent - 2.0 * GRAZE));
            Vec3::select((moved - walled).abs().cmplt(Vec3::splat(8.0 * GRAZE)), walled, moved)
        });
        let (min, max) = bounds_of(face);
        if max.min_element() < 0.0 || min.cmpgt(extent).any() {
            continue;
        }
        let low = (min + GRAZE).as_uvec3().min(counts - 1);
        let high = (max - GRAZE).as_uvec3().clamp(low, counts - 1);
        for z in low.z..=high.z {
            for y in low.y..=high.y {
                for x in low.x..=high.x {
                    let cell = &mut touched[((z * counts.y + y) * counts.x + x) as usize];
                    let center = UVec3::new(x, y, z).as_vec3() + 0.5;
                    *cell = *cell || meets_unit_cell(face.map(|corner| corner - center));
                }
            }
        }
    }
    touched
}

/// The separating axis test against a cell about the origin whose box the triangle's box overlaps.
fn meets_unit_cell([a, b, c]: [Vec3; 3]) -> bool {
    let overlaps = |axis: Vec3| {
        let along = Vec3::new(axis.dot(a), axis.dot(b), axis.dot(c));
        let reach = (0.5 + GRAZE) * axis.abs().element_sum();
        along.min_element() <= reach && along.max_element() >= -reach
    };
    overlaps((b - a).cross(c - a))
        && [b - a, c - b, a - c].into_iter().all(|edge| Vec3::AXES.into_iter().all(|axis| overlaps(edge.cross(axis))))
}
