//! How far each particle of a worn body may stray, and which are pinned where nobody has said.

use glam::Vec3;

use super::worn::Worn;
use crate::cook::binding::nearest_particle;
use crate::cook::tethers::shortest_ways;
use crate::def::{Checked, ColorChannel, require};
use crate::geometry::{self, Bvh, closest_on_triangle, corners, srgb_from_linear};

/// A reach grows by this for each metre from the pins. Cloth can then swing through a little over a right angle,
/// and a solid through a sixth of a half turn.
const CLOTH_GROWTH: f32 = 1.5;
const SOLID_GROWTH: f32 = 0.5;
/// Cloth hangs from the particles within this many spacings of its top, and of those from the ones within this
/// many of the nearest to the skin.
const TOP_BAND: f32 = 0.5;
const NEAR_BAND: f32 = 1.5;
/// A solid is rooted by the particles that are inside the character, or within this many spacings of the nearest.
const ROOT_BAND: f32 = 0.5;
/// Paint that is darker than this pins. Brushes and compression seldom leave an exact zero.
const BLACK: f32 = 0.02;

/// `places` are the particles in the character's frame, and `heights` how far they are above its skin. Flesh is
/// held along its `seam`.
pub fn reaches(body: &Worn, places: &[Vec3], heights: &[f32], seam: &[Vec3]) -> Checked<Vec<f32>> {
    let (wear, structure) = (&body.def.wear, &body.shape.structure);
    let mut limits = vec![wear.max_distance.map_or(f32::MAX, |limit| limit as f32); places.len()];
    if let Some(channel) = wear.max_distance_from {
        limits.iter_mut().zip(paint(body, channel)?).for_each(|(limit, share)| *limit *= share);
    }
    for (region, part) in body.def.regions.iter().zip(body.regions) {
        let Some(limit) = region.max_distance else { continue };
        part.particles.iter().for_each(|&i| limits[i as usize] = limit as f32);
    }
    let all = body.particles.among(None);
    let on_seam = seam.iter().map(|&point| nearest_particle(places, &all, point));
    let pinned = body.particles.pins.iter().flat_map(|pin| pin.particles.iter().copied());
    let mut roots: Vec<u32> = all.iter().copied().filter(|&i| limits[i as usize] == 0.0).collect();
    roots.extend(pinned.chain(on_seam));
    for piece in loose_pieces(body, &roots) {
        roots.extend(usual_pins(body, &piece, places, heights));
    }

    let growth = if body.shape.traits.filled { SOLID_GROWTH } else { CLOTH_GROWTH };
    // What has no root at all is flesh that takes in the whole character.
    let mut distances = vec![body.shape.extent.max_element(); places.len()];
    for way in shortest_ways(structure, body.particles.rest, &roots, true) {
        distances[way.particle as usize] = way.length;
    }
    // Paint says it all, even where it rises faster.
    let is_painted = wear.max_distance_from.is_some();
    let reach = |(limit, distance): (f32, f32)| match distance {
        0.0 => 0.0,
        _ if is_painted => limit,
        _ => limit.min(growth * distance),
    };
    Ok(limits.into_iter().zip(distances).map(reach).collect())
}

/// The particles of each connected piece that has none of the `roots`.
fn loose_pieces(body: &Worn, roots: &[u32]) -> Vec<Vec<u32>> {
    let edges: Vec<[u32; 3]> = body.shape.structure.edges(true).into_iter().map(|[a, b]| [a, b, b]).collect();
    let (labels, count) = geometry::pieces(body.particles.rest.len(), &edges);
    let mut pieces = vec![Vec::new(); count];
    (0..).zip(&labels).for_each(|(i, &piece)| pieces[piece as usize].push(i));
    roots.iter().for_each(|&root| pieces[labels[root as usize] as usize].clear());
    pieces
}

/// Cloth and ropes hang from their top, where that is near the skin. A solid grows out of the skin.
fn usual_pins(body: &Worn, piece: &[u32], places: &[Vec3], heights: &[f32]) -> Vec<u32> {
    let lowest = |among: &[u32], measure: &dyn Fn(usize) -> f32, band: f32| -> Vec<u32> {
        let min = among.iter().map(|&i| measure(i as usize)).fold(f32::MAX, f32::min);
        among.iter().copied().filter(|&i| measure(i as usize) <= min + band * body.shape.spacing).collect()
    };
    let outside = |i: usize| heights[i].max(0.0);
    if body.shape.traits.filled {
        return lowest(piece, &outside, ROOT_BAND);
    }
    lowest(&lowest(piece, &|i| -places[i].y, TOP_BAND), &outside, NEAR_BAND)
}

/// For each particle, a channel of the nearest colour on the visible mesh, as a colour picker shows it.
fn paint(body: &Worn, channel: ColorChannel) -> Checked<Vec<f32>> {
    let mesh = &body.surface.mesh;
    let message = "the mesh has no vertex colours; paint some, or give `regions` a `max_distance` each";
    require(!mesh.colors.is_empty(), "max_distance_from", message)?;
    let tree = Bvh::new(&mesh.positions, &mesh.triangles);
    let at = |&point: &Vec3| {
        let triangle = mesh.triangles[tree.closest(point).triangle as usize];
        let painted = corners(&mesh.colors, triangle).map(|color| srgb_from_linear(color)[channel as usize]);
        let share = closest_on_triangle(point, corners(&mesh.positions, triangle)).1.dot(painted.into());
        if share < BLACK { 0.0 } else { share.min(1.0) }
    };
    Ok(body.particles.rest.iter().map(at).collect())
}
