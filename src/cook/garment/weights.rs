//! Gives a body's particles skin weights.
//!
//! Each takes those of the nearest point of the character. Between two legs that would tear a skirt in two, so
//! the weights are then smoothed over a distance like that from the skin, by a screened Laplace equation (compare
//! Abdrashitov et al. 2023, "Robust skin weights transfer via weight inpainting").

use glam::Vec3;

use super::worn::Worn;
use crate::cook::character::{CookedCharacter, Patch, Term};
use crate::def::Checked;

/// Sweeps of Gauss-Seidel. Weights spread by about the root of this in particles.
const SWEEPS: usize = 48;
/// A particle within this share of the spacing of the skin keeps the weights that it found there.
const ON_SKIN: f32 = 0.05;
/// A particle keeps at most this many nodes, and none with less than this weight.
const MAX_NODES: usize = 8;
const MIN_WEIGHT: f32 = 0.01;

/// `places` are the particles in the character's frame.
pub fn targets(body: &Worn, places: &[Vec3], source: &Patch, character: &CookedCharacter) -> Checked<Vec<Vec<Term>>> {
    let nearest: Vec<_> = places.iter().map(|&place| source.nearest(place)).collect();
    let mut nodes: Vec<u32> = nearest.iter().flat_map(|it| &it.terms).map(|term| term.node).collect();
    nodes.sort_unstable();
    nodes.dedup();
    nodes.retain(|&node| character.rest.can_carry(node as usize));
    let row = |terms: &[Term]| -> Vec<f32> {
        nodes.iter().map(|&node| terms.iter().filter(|it| it.node == node).map(|it| it.vector.w).sum()).collect()
    };
    let found: Vec<Vec<f32>> = nearest.iter().map(|it| row(&it.terms)).collect();
    let gaps: Vec<f32> =
        nearest.iter().zip(places).map(|(it, place)| it.position.distance(*place) / body.shape.spacing).collect();
    let rows = smoothed(&found, &gaps, &body.shape.structure.neighbors(places.len(), true));

    let bind = |i: usize| {
        // Morph targets move only what lies on the skin.
        let share = (1.0 - gaps[i]).max(0.0);
        let offsets = nearest[i].terms.iter().filter(|term| term.morph.is_some() && share > 0.0);
        let offsets: Vec<Term> = offsets.map(|term| Term { vector: term.vector * share, ..*term }).collect();
        character.rest.bind(places[i].as_dvec3(), &heaviest(&nodes, &rows[i]), &offsets)
    };
    let mut targets: Vec<Vec<Term>> = (0..places.len()).map(bind).collect();
    for (index, (pin, part)) in body.def.pins.iter().zip(body.particles.pins).enumerate() {
        let Some(name) = &pin.bone else { continue };
        let node = character.bone(name).map_err(|fault| fault.under(format_args!("pin.{index}")))?;
        for &i in &part.particles {
            targets[i as usize] = character.rest.bind(places[i as usize].as_dvec3(), &[(node as u32, 1.0)], &[]);
        }
    }
    Ok(targets)
}

/// `gaps` are the distances from the skin, in spacings.
fn smoothed(found: &[Vec<f32>], gaps: &[f32], neighbors: &[Vec<u32>]) -> Vec<Vec<f32>> {
    let mut rows = found.to_vec();
    for _ in 0..SWEEPS {
        for i in (0..rows.len()).filter(|&i| gaps[i] > ON_SKIN && !neighbors[i].is_empty()) {
            let own_share = (1.0 + 4.0 * gaps[i] * gaps[i]).recip();
            let each = (1.0 - own_share) / neighbors[i].len() as f32;
            for k in 0..found[i].len() {
                let around: f32 = neighbors[i].iter().map(|&other| rows[other as usize][k]).sum();
                rows[i][k] = own_share * found[i][k] + each * around;
            }
        }
    }
    rows
}

/// The nodes that count, with weights that sum to 1.
fn heaviest(nodes: &[u32], row: &[f32]) -> Vec<(u32, f32)> {
    let mut all: Vec<(u32, f32)> = nodes.iter().copied().zip(row.iter().copied()).collect();
    all.sort_by(|a, b| b.1.total_cmp(&a.1));
    all.truncate(all.partition_point(|(_, weight)| *weight >= MIN_WEIGHT).clamp(1, MAX_NODES));
    let sum: f32 = all.iter().map(|(_, weight)| weight).sum();
    all.into_iter().map(|(node, weight)| (node, if sum > 0.0 { weight / sum } else { 1.0 })).collect()
}
