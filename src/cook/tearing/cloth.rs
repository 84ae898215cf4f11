//! Cloth parts along its edges. A particle whose triangles no longer hang together becomes one for each group of them.

use std::collections::BTreeSet;

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::parted::Parted;
use crate::cook::body::CookedBody;
use crate::cook::collision_mesh::CollisionMesh;
use crate::cook::makeup::shell_of;
use crate::cook::mixture::moduli;
use crate::cook::structures::membrane_stiffness;
use crate::geometry::{Sets, sides_of};

#[derive(Default)]
pub struct Crack {
    /// Each with its lower particle first.
    pub edges: BTreeSet<[u32; 2]>,
    /// How far each particle is in front of the blade, if it was one.
    pub levels: Option<Vec<f32>>,
}

/// What a crack has done.
pub struct Rip {
    pub levels: Option<Vec<f32>>,
    /// The old particles that have been split.
    pub split: Vec<u32>,
}

pub fn edge(a: u32, b: u32) -> [u32; 2] {
    [a.min(b), a.max(b)]
}

/// Which side of a blade a triangle goes with.
pub fn is_in_front(levels: &[f32], triangle: [u32; 3]) -> bool {
    triangle.iter().map(|&corner| levels[corner as usize]).sum::<f32>() >= 0.0
}

/// The triangles once these edges are open, and the old particle that each particle is.
pub fn open(triangles: &[[u32; 3]], count: usize, edges: &BTreeSet<[u32; 2]>) -> (Vec<[u32; 3]>, Vec<u32>) {
    let mut is_on_crack = vec![false; count];
    edges.iter().flatten().for_each(|&particle| is_on_crack[particle as usize] = true);
    // Two corners at a particle hang together if they share a side that stays whole.
    let (mut groups, mut seen) = (Sets::new(3 * triangles.len()), FxHashMap::default());
    for (index, &triangle) in (0..).zip(triangles) {
        for (k, [a, b]) in (0..).zip(sides_of(triangle)).filter(|(_, [a, b])| !edges.contains(&edge(*a, *b))) {
            for (own, other, corner) in [(a, b, 3 * index + k), (b, a, 3 * index + (k + 1) % 3)] {
                if is_on_crack[own as usize] {
                    groups.join(*seen.entry([own, other]).or_insert(corner), corner);
                }
            }
        }
    }
    let (mut parted, mut sources) = (triangles.to_vec(), (0..count as u32).collect::<Vec<_>>());
    let (mut numbers, mut is_taken) = (FxHashMap::default(), vec![false; count]);
    for (corner, particle) in (0..).zip(parted.as_flattened_mut()).filter(|(_, it)| is_on_crack[**it as usize]) {
        *particle = *numbers.entry(groups.root(corner)).or_insert_with(|| {
            if !std::mem::replace(&mut is_taken[*particle as usize], true) {
                return *particle;
            }
            sources.push(*particle);
            sources.len() as u32 - 1
        });
    }
    (parted, sources)
}

/// `None` if no particle parts, as at a crack of one edge.
pub fn part(body: &CookedBody, crack: Crack) -> Option<(Parted, Rip)> {
    let count = body.rest.len();
    let (triangles, sources) = open(&body.shape.structure.triangles(), count, &crack.edges);
    let split = sources[count..].to_vec();
    split.first()?;
    let elements = (0..triangles.len() as u32).collect();
    let mut parted = Parted::new(body, sources.clone(), elements, |shape| {
        // Mass is shared out as stiffness is, so that no copy needs shorter substeps than its original did.
        let own = moduli(&shape.structure, &body.def.material());
        let stiffness = membrane_stiffness(&shape.rest, &triangles, |index| shape.mixtures[index].membrane_bound(own));
        let mut totals = vec![0.0; count];
        sources.iter().zip(&stiffness).for_each(|(&source, own)| totals[source as usize] += own);
        let mass =
            |(&source, own): (&u32, &f64)| body.shape.masses[source as usize] * (own / totals[source as usize]) as f32;
        shape.draft.masses = sources.iter().zip(&stiffness).map(mass).collect();
        shape.draft.structure = shell_of(shape, &body.def, triangles.clone(), Vec::new());
        // A balloon loses its gas at once.
        (shape.draft.traits.encloses, shape.draft.volume) = (false, 0.0);
    });
    parted.body.cavity = None;
    let mut seams = parted.body.seams.clone();
    for (_, partner) in seams.iter_mut().flat_map(|seam| seam.stitches.iter_mut().chain(&mut seam.returning)) {
        *partner = parted.rebound_on_cloth(body, *partner);
    }
    let mut rest: Vec<Vec3> = parted.body.rest.clone();
    seams.iter().for_each(|seam| seam.close(&parted.body.rest, &mut rest));
    parted.body.seams = seams;
    parted.body.count_pieces();
    parted.collision =
        CollisionMesh { rest, faces: triangles, closed: false, ..body.surface.collision.clone() }.on_particles();
    Some((parted, Rip { levels: crack.levels, split }))
}
