//! Quick, rough thinning of meshes that are far denser than what is wanted from them.

use glam::{IVec3, Vec3};
use rustc_hash::FxHashMap;

use crate::geometry::pieces;
use crate::geometry::topology::{Sets, Sides, drop_unused, sides_of};
use crate::geometry::triangle::{area_vector, corners};
use crate::geometry::weld::first_copies;

/// Below this many triangles, careful editing alone is quick enough.
const DENSE: usize = 20_000;

/// Merges the joined vertices within each cube of side `grain` into the outermost of them, so that
/// tips and rims stay. Pieces only a few grains wide, which would vanish, are left alone.
pub(super) fn merge_grains(positions: &[Vec3], triangles: &[[u32; 3]], grain: f32) -> (Vec<Vec3>, Vec<[u32; 3]>) {
    if triangles.len() < DENSE {
        return (positions.to_vec(), triangles.to_vec());
    }
    let (piece_of, boxes) = piece_boxes(positions, triangles);
    let cubes: Vec<IVec3> = positions.iter().map(|&position| (position / grain + 0.37).floor().as_ivec3()).collect();
    let mut grains = Sets::new(positions.len());
    for &triangle in triangles {
        let (min, max) = boxes[piece_of[triangle[0] as usize] as usize];
        let extent = max - min;
        if extent.element_sum() - extent.max_element() - extent.min_element() > 2.0 * grain {
            for [a, b] in sides_of(triangle) {
                if cubes[a as usize] == cubes[b as usize] {
                    grains.join(a, b);
                }
            }
        }
    }
    let (grain_of, count) = grains.labels();

    let (mut normals, mut rims) = (vec![Vec3::ZERO; count], vec![Vec3::ZERO; count]);
    for &triangle in triangles {
        let area = area_vector(corners(positions, triangle));
        for vertex in triangle {
            normals[grain_of[vertex as usize] as usize] += area;
        }
    }
    for edge in Sides::new(triangles).by_edge() {
        if let [side] = edge {
            let (face, corner) = (corners(positions, triangles[side.triangle()]), side.corner as usize % 3);
            let outward = (face[(corner + 1) % 3] - face[corner]).cross(area_vector(face).normalize_or_zero());
            for end in side.ends {
                rims[grain_of[end as usize] as usize] += outward;
            }
        }
    }
    let mut outermost = vec![(f32::NEG_INFINITY, Vec3::ZERO); count];
    for ((&position, &cube), &index) in positions.iter().zip(&cubes).zip(&grain_of) {
        let index = index as usize;
        let outward = rims[index].try_normalize().unwrap_or(normals[index].normalize_or_zero());
        // On flat ground the middle of the cube wins, which keeps the triangles from folding.
        let offset = position / grain - (cube.as_vec3() + 0.13);
        let score = offset.dot(outward) - 0.1 * offset.length();
        if score > outermost[index].0 {
            outermost[index] = (score, position);
        }
    }
    let merged: Vec<[u32; 3]> =
        triangles.iter().map(|triangle| triangle.map(|vertex| grain_of[vertex as usize])).collect();
    let firsts = first_copies(&merged).0;
    let mut kept: Vec<_> = merged
        .into_iter()
        .zip(0..)
        .filter(|&(_, index)| firsts[index as usize] == index)
        .map(|(triangle, _)| triangle)
        .collect();
    let positions: Vec<Vec3> = outermost.into_iter().map(|(_, position)| position).collect();
    (drop_unused(&positions, &mut kept).0, kept)
}

/// Of the pieces smaller than `cell` that crowd into one cube of half that side, keeps the one
/// that reaches furthest from the middle of the mesh.
pub(super) fn drop_crowded_specks(positions: &[Vec3], triangles: &mut Vec<[u32; 3]>, cell: f32) {
    let (piece_of, boxes) = piece_boxes(positions, triangles);
    if boxes.len() < 64 {
        return;
    }
    let middle = boxes.iter().map(|&(min, max)| min.midpoint(max)).sum::<Vec3>() / boxes.len() as f32;
    let reach = |piece: usize| (boxes[piece].1 - middle).max(middle - boxes[piece].0).length();
    let mut kept = vec![true; boxes.len()];
    let mut holders = FxHashMap::default();
    for (piece, &(min, max)) in boxes.iter().enumerate().filter(|(_, (min, max))| min.distance(*max) < cell) {
        let holder = holders.entry(((min + max) / cell).floor().as_ivec3()).or_insert(piece);
        if *holder != piece {
            let loser = if reach(piece) > reach(*holder) { std::mem::replace(holder, piece) } else { piece };
            kept[loser] = false;
        }
    }
    triangles.retain(|triangle| kept[piece_of[triangle[0] as usize] as usize]);
}

/// Each vertex's piece, and each piece's box.
fn piece_boxes(positions: &[Vec3], triangles: &[[u32; 3]]) -> (Vec<u32>, Vec<(Vec3, Vec3)>) {
    let (piece_of, count) = pieces(positions.len(), triangles);
    let mut boxes = vec![(Vec3::INFINITY, Vec3::NEG_INFINITY); count];
    for (&position, &piece) in positions.iter().zip(&piece_of) {
        let (min, max) = &mut boxes[piece as usize];
        (*min, *max) = (min.min(position), max.max(position));
    }
    (piece_of, boxes)
}
