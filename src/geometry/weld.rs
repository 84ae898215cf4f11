//! Joins the vertices that a file repeats at seams, so that physics sees one surface.

use glam::{IVec3, Vec3};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::topology::{Sets, Sides, drop_unused, sides_of};
use super::triangle::{bounds_of, corners, quality};
use super::{ABSENT, Mesh};

/// Vertices closer than this share of the mesh's longest side are one.
const TOLERANCE: f32 = 1e-6;

/// A mesh with one vertex for each place.
#[derive(Debug, Clone, Default)]
pub struct Welded {
    /// Relative to the mesh's origin, in the order of the file.
    pub positions: Vec<Vec3>,
    /// Without repeats, walls between touching solids and triangles with no area. One with no area
    /// stays where removing it would open a hole.
    pub triangles: Vec<[u32; 3]>,
    /// For each vertex of the file, its index in `positions`, or [`ABSENT`] if it is unused.
    pub remap: Vec<u32>,
}

/// Welds a mesh by position.
pub fn weld(mesh: &Mesh) -> Welded {
    weld_tracing(&mesh.positions, &mesh.triangles).0
}

/// The mesh with all its vertices, but with triangles that name only the first of those in one place. From then on
/// it [is parted](Mesh::is_parted) wherever they differ.
pub fn with_welded_corners(mesh: &Mesh) -> Mesh {
    if mesh.is_parted {
        return mesh.clone();
    }
    let twins = first_twins(&mesh.positions, &mesh.triangles);
    let joined: Vec<[u32; 3]> = mesh.triangles.iter().map(|it| it.map(|vertex| twins[vertex as usize])).collect();
    let firsts = first_copies(&joined).0;
    let kept: Vec<usize> = (0..joined.len()).filter(|&index| firsts[index] as usize == index).collect();
    Mesh { triangles: joined, is_parted: true, ..mesh.clone() }.keeping(&kept)
}

/// Also gives, for each original triangle, the welded one that it became or repeats, or [`ABSENT`].
pub(super) fn weld_tracing(positions: &[Vec3], triangles: &[[u32; 3]]) -> (Welded, Vec<u32>) {
    let twins = first_twins(positions, triangles);
    let joined: Vec<[u32; 3]> =
        triangles.iter().map(|triangle| triangle.map(|vertex| twins[vertex as usize])).collect();
    let (mut traces, two_sided) = first_copies(&joined);
    let mut kept: Vec<u32> = (0..joined.len() as u32).filter(|&index| traces[index as usize] == index).collect();
    let gather = |kept: &[u32]| kept.iter().map(|&index| joined[index as usize]).collect::<Vec<_>>();

    let flat = |index: u32| quality(corners(positions, joined[index as usize])) < 1e-6;
    if !two_sided.is_empty() || kept.iter().any(|&index| flat(index)) {
        let doubled: Vec<bool> = kept.iter().map(|index| two_sided.contains(index)).collect();
        let (on_border, walls) = borders_and_walls(&gather(&kept), &doubled);
        let mut verdicts = on_border.into_iter().zip(walls);
        kept.retain(|&index| verdicts.next().is_some_and(|(on_border, wall)| !(wall || on_border && flat(index))));
    }

    let mut places = vec![ABSENT; joined.len()];
    for (place, &index) in kept.iter().enumerate() {
        places[index as usize] = place as u32;
    }
    let through = |table: &[u32], index: u32| table.get(index as usize).copied().unwrap_or(ABSENT);
    traces.iter_mut().for_each(|trace| *trace = through(&places, *trace));
    let mut triangles = gather(&kept);
    let (positions, compact) = drop_unused(positions, &mut triangles);
    let remap = twins.iter().map(|&twin| through(&compact, twin)).collect();
    (Welded { positions, triangles, remap }, traces)
}

/// For each used vertex, the first vertex at the same place.
fn first_twins(positions: &[Vec3], triangles: &[[u32; 3]]) -> Vec<u32> {
    let mut twins = vec![ABSENT; positions.len()];
    for &vertex in triangles.as_flattened() {
        twins[vertex as usize] = vertex;
    }
    let used = twins.iter().filter(|&&vertex| vertex != ABSENT);
    let (min, max) = bounds_of(used.map(|&vertex| positions[vertex as usize]));
    let reach = (TOLERANCE * (max - min).max_element()).max(f32::MIN_POSITIVE);
    // Cells much wider than the reach, so that most vertices look in only one.
    let cell_of = |point: Vec3| ((point - min) / (32.0 * reach) + 0.37).floor().as_ivec3();
    let mut latest = FxHashMap::<IVec3, u32>::default();
    let mut earlier = vec![ABSENT; positions.len()];
    for (vertex, twin) in twins.iter_mut().enumerate().filter(|(_, twin)| **twin != ABSENT) {
        let point = positions[vertex];
        let (low, high) = (cell_of(point - reach), cell_of(point + reach));
        for x in low.x..=high.x {
            for y in low.y..=high.y {
                for z in low.z..=high.z {
                    let mut other = latest.get(&IVec3::new(x, y, z)).copied().unwrap_or(ABSENT);
                    while other != ABSENT {
                        if positions[other as usize].abs_diff_eq(point, reach) {
                            *twin = other.min(*twin);
                        }
                        other = earlier[other as usize];
                    }
                }
            }
        }
        if *twin as usize == vertex {
            earlier[vertex] = latest.insert(cell_of(point), *twin).unwrap_or(ABSENT);
        }
    }
    twins
}

/// For each triangle, the first with the same three vertices ([`ABSENT`] if two are one), and the
/// firsts that also occur turned over.
pub(super) fn first_copies(triangles: &[[u32; 3]]) -> (Vec<u32>, FxHashSet<u32>) {
    let sorted = |(&(mut triangle), index): (&[u32; 3], u32)| {
        triangle.sort_unstable();
        (triangle[0] != triangle[1] && triangle[1] != triangle[2]).then_some((triangle, index))
    };
    let mut keys: Vec<_> = triangles.iter().zip(0..).filter_map(sorted).collect();
    keys.par_sort_unstable();
    let (mut firsts, mut two_sided) = (vec![ABSENT; triangles.len()], FxHashSet::default());
    for copies in keys.chunk_by(|a, b| a.0 == b.0) {
        let first = copies[0].1;
        let side = sides_of(triangles[first as usize])[0];
        for &(_, index) in copies {
            firsts[index as usize] = first;
            if index != first && !sides_of(triangles[index as usize]).contains(&side) {
                two_sided.insert(first);
            }
        }
    }
    (firsts, two_sided)
}

/// Which triangles have a free edge, and which belong to a wall between two touching solids: a
/// two-sided patch that meets the rest of the surface along its whole rim.
fn borders_and_walls(triangles: &[[u32; 3]], two_sided: &[bool]) -> (Vec<bool>, Vec<bool>) {
    let sides = Sides::new(triangles);
    let mut patches = Sets::new(triangles.len());
    for edge in sides.by_edge() {
        let doubled = edge.iter().map(|side| side.triangle()).filter(|&triangle| two_sided[triangle]);
        doubled.reduce(|first, other| {
            patches.join(first as u32, other as u32);
            first
        });
    }
    let (patches, count) = patches.labels();
    let mut on_border = vec![false; triangles.len()];
    let (mut attached, mut needed) = (vec![false; count], vec![false; count]);
    for edge in sides.by_edge() {
        let single = edge.iter().filter(|side| !two_sided[side.triangle()]).count();
        for side in edge {
            let patch = patches[side.triangle()] as usize;
            on_border[side.triangle()] |= edge.len() == 1;
            attached[patch] |= single > 0;
            needed[patch] |= edge.len() == 1 || single % 2 == 1;
        }
    }
    let wall = |(&patch, &doubled): (&u32, &bool)| doubled && attached[patch as usize] && !needed[patch as usize];
    (on_border, patches.iter().zip(two_sided).map(wall).collect())
}
