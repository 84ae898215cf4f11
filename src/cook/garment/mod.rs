//! What makes a body worn. Each particle has a *target*, its place under plain skinning, and a *reach*, the furthest
//! that it may stray from there. A pin is a reach of zero.

mod flesh;
mod reach;
mod wearer;
mod weights;
mod worn;

use std::sync::Arc;

pub use wearer::Wearer;
pub use worn::Worn;

use super::assets::Assets;
use super::character::{CookedCharacter, Term};
use crate::def::{Checked, Fault};
use flesh::Flesh;

/// The frequency, Hz, at which a solid is drawn to its targets. Lower, a tail lags far behind its pose; higher, a
/// belly hardly moves.
const USUAL_FOLLOWING: f64 = 4.0;
/// A body is taken to be misplaced if none of it comes within this share of the character's size.
const MAX_GAP: f32 = 0.25;
/// And cloth to be too tight if more than this share of its free particles start inside.
const MAX_BURIED: f32 = 0.3;

pub struct Garment {
    pub wearer: Wearer,
    /// For each particle.
    pub targets: Vec<Vec<Term>>,
    /// For each particle, m.
    pub reaches: Vec<f32>,
    /// The particles with no reach that are in none of the body's own pins.
    pub held: Vec<u32>,
    /// Of the spring towards the targets, rad/s.
    pub follow_rate: f32,
    /// Of flesh: a vertex of the character, a particle, and the share of its straying that the vertex takes.
    pub skin: Vec<(u32, u32, f32)>,
    /// What is likely to be a mistake.
    pub doubt: Option<Fault>,
}

impl Garment {
    pub fn new(body: &Worn, wearer: &Wearer, assets: &Assets) -> Checked<Self> {
        let (def, character): (_, &Arc<CookedCharacter>) = (body.def, &wearer.character);
        let places = body.in_wearer(body.particles.rest);
        let flesh = def.wear.jiggle.then(|| Flesh::new(body, character)).transpose()?;
        let others = flesh.as_ref().map_or(&character.mesh.triangles, |flesh| &flesh.others);
        let others = character.patch(others.clone());
        let heights: Vec<f32> = places.iter().map(|&place| others.height_of(place)).collect();
        let seam = flesh.as_ref().map_or(&[][..], |flesh| &flesh.seam);
        let reaches = reach::reaches(body, &places, &heights, seam)?;

        let own_part = wearer.own_triangles(def, assets)?;
        let is_own_part = own_part.is_some();
        let source = character.patch(own_part.unwrap_or_else(|| character.mesh.triangles.clone()));
        let targets = weights::targets(body, &places, &source, character)?;
        let is_pinned = |i: &u32| body.particles.pins.iter().any(|pin| pin.particles.binary_search(i).is_ok());
        let usual = if body.shape.traits.filled { USUAL_FOLLOWING } else { 0.0 };
        Ok(Self {
            wearer: wearer.clone(),
            held: (0..places.len() as u32).filter(|&i| reaches[i as usize] == 0.0 && !is_pinned(&i)).collect(),
            follow_rate: (std::f64::consts::TAU * def.wear.follow_frequency.unwrap_or(usual)) as f32,
            doubt: (flesh.is_none() && !is_own_part).then(|| doubt(body, character, &heights, &reaches)).flatten(),
            skin: flesh.map(|flesh| flesh.skin).unwrap_or_default(),
            targets,
            reaches,
        })
    }
}

/// `heights` are those of the particles above the character's skin.
fn doubt(body: &Worn, character: &CookedCharacter, heights: &[f32], reaches: &[f32]) -> Option<Fault> {
    let (low, high) = character.mesh.bounds();
    let (name, gap) = (&body.def.name, heights.iter().copied().fold(f32::MAX, f32::min));
    if gap > MAX_GAP * (high - low).max_element() as f32 {
        let remedy = "place it round the default pose, where the character's own `position` puts that";
        return Some(Fault::new("position", format!("\"{name}\" is {gap:.2} m from what wears it; {remedy}")));
    }
    let free = || heights.iter().zip(reaches).filter(|(_, reach)| **reach > 0.0);
    let buried = free().filter(|(height, _)| **height < 0.0).count() as f32 / free().count().max(1) as f32;
    (buried > MAX_BURIED && !body.shape.traits.filled).then(|| {
        let cause = format!("{:.0}% of \"{name}\" lies inside what wears it", 100.0 * buried);
        Fault::new("shape", format!("{cause}; make it wider, move it, or `hide` the part that it replaces"))
    })
}
