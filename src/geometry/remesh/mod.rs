//! Copies of a surface with triangles of a chosen size, for contact and for cloth.

mod editor;
mod edits;
mod passes;
mod thin;

use glam::Vec3;
use rayon::prelude::*;

pub(super) use editor::Editor;

use super::topology::{Sides, drop_unused};
use super::triangle::{corners, quality};
use super::weld::weld_tracing;
use super::{Welded, sphere};

/// In cells: how far a contact surface may stray where the mesh can touch a plane, and elsewhere.
const HULL_SLACK: f32 = 0.04;
const HOLLOW_SLACK: f32 = 0.15;

/// The triangles that a body collides through: facing as the originals do, with edges of about
/// `cell` and none over 1.5 times that. Where the mesh can rest on a plane they stay within about
/// a twentieth of `cell` of it, so corners and tips are kept.
pub fn contact_surface(positions: &[Vec3], triangles: &[[u32; 3]], cell: f32) -> (Vec<Vec3>, Vec<[u32; 3]>) {
    let mut welded = weld_tracing(positions, triangles).0;
    thin::drop_crowded_specks(&welded.positions, &mut welded.triangles, cell);
    let (positions, mut triangles) = thin::merge_grains(&welded.positions, &welded.triangles, cell / 8.0);
    let positions = drop_unused(&positions, &mut triangles).0;
    let slack = depths_below_hull(&positions)
        .into_iter()
        .map(|depth| (HULL_SLACK * cell + 0.5 * depth).min(HOLLOW_SLACK * cell))
        .collect();
    let mut editor = Editor::new(positions, &triangles, slack, HULL_SLACK * cell);
    let (shortest, longest) = (0.8 * cell, 1.5 * cell);
    editor.collapse_short_edges(0.4 * shortest, longest);
    editor.refine(longest);
    for _ in 0..2 {
        editor.collapse_short_edges(shortest, longest);
        editor.flip_to_delaunay(longest);
    }
    editor.split_long_edges(longest);
    editor.finish()
}

/// How far each point is below the nearest of some hundreds of planes that touch the set.
fn depths_below_hull(points: &[Vec3]) -> Vec<f32> {
    let mut directions = sphere(1.0, 13).positions;
    directions.extend(Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]));
    let support =
        |&direction: &Vec3| (direction, points.iter().map(|point| point.dot(direction)).fold(f32::MIN, f32::max));
    let planes: Vec<(Vec3, f32)> = directions.par_iter().map(support).collect();
    let depth =
        |point: &Vec3| planes.iter().map(|&(direction, height)| height - point.dot(direction)).fold(f32::MAX, f32::min);
    points.par_iter().map(depth).collect()
}

/// A copy of a surface to simulate as cloth: edges between about 0.55 and 1.6 times `edge`, no
/// slivers, and the same border and corners. A mesh that is already so comes back as it is.
pub fn cloth_surface(welded: &Welded, edge: f32) -> (Vec<Vec3>, Vec<[u32; 3]>) {
    let (positions, triangles) = thin::merge_grains(&welded.positions, &welded.triangles, edge / 6.0);
    let mut slack = vec![0.15 * edge; positions.len()];
    for sides in Sides::new(&triangles).by_edge().filter(|sides| sides.len() != 2) {
        sides[0].ends.into_iter().for_each(|end| slack[end as usize] = 0.06 * edge);
    }
    let mut editor = Editor::new(positions, &triangles, slack, 0.06 * edge);
    let (shortest, longest) = (0.55 * edge, 1.6 * edge);
    editor.collapse_short_edges(0.4 * shortest, longest);
    editor.refine(longest);
    // The worst triangle sets the time step of the whole body, so detail that is still too small
    // in the later rounds gives way.
    for (leniency, share) in [(1.0, 1.0), (1.0, 1.0), (2.0, 0.7), (4.0, 0.5), (4.0, 0.5)] {
        editor.split_caps();
        editor.leniency = leniency;
        editor.collapse_short_edges(share * shortest, 1.2 * longest);
        editor.flip_to_delaunay(longest);
        editor.relax_poor_vertices(0.6, longest);
        editor.flip_to_delaunay(longest);
    }
    let (positions, mut triangles) = editor.finish();
    triangles.retain(|&triangle| quality(corners(&positions, triangle)) > 1e-3);
    (drop_unused(&positions, &mut triangles).0, triangles)
}
