//! Turns flipped faces back, so that every piece faces outward.

use glam::{DVec3, Vec3};

use super::topology::Sides;
use super::triangle::{area_vector, cone_volume, corners};
use super::weld::weld_tracing;
use super::{ABSENT, Bvh, Mesh};

/// Makes neighbouring faces agree and each piece face outward. A piece that faces inward inside
/// another is a cavity and stays; a flat piece keeps the side that most of it had.
pub fn orient(mesh: &mut Mesh) {
    let (mut welded, traces) = weld_tracing(&mesh.positions, &mesh.triangles);
    let flipped = orient_welded(&welded.positions, &mut welded.triangles);
    for (triangle, trace) in traces.into_iter().enumerate() {
        if trace != ABSENT && flipped[trace as usize] {
            mesh.flip(triangle);
        }
    }
}

/// Orients welded triangles, and says which were turned over.
pub(super) fn orient_welded(positions: &[Vec3], triangles: &mut [[u32; 3]]) -> Vec<bool> {
    let before = triangles.to_vec();
    let patches = make_consistent(positions, triangles);
    let everything: Vec<u32> = (0..triangles.len() as u32).collect();
    if Shell::measure(positions, triangles, &everything).faces_inward() {
        turn_over(triangles, &everything);
    }
    if patches.len() > 1 {
        // A shallow patch says too little about its inside to overrule the file.
        let (inward, outward): (Vec<_>, Vec<_>) = patches.iter().partition(|patch| {
            let shell = Shell::measure(positions, triangles, patch);
            shell.faces_inward() && shell.opening < 0.25 * shell.area
        });
        if !inward.is_empty() {
            let others: Vec<_> = outward.into_iter().flatten().map(|&index| triangles[index as usize]).collect();
            let others = Bvh::new(positions, &others);
            for patch in inward {
                let mut samples = patch.iter().step_by(patch.len().div_ceil(16));
                let center = |index: u32| corners(positions, triangles[index as usize]).iter().sum::<Vec3>() / 3.0;
                if !samples.all(|&index| others.winding(center(index)) > 0.5) {
                    turn_over(triangles, patch);
                }
            }
        }
    }
    before.iter().zip(triangles).map(|(before, after)| before != after).collect()
}

fn turn_over(triangles: &mut [[u32; 3]], patch: &[u32]) {
    for &index in patch {
        triangles[index as usize].swap(1, 2);
    }
}

/// Floods across the edges that join exactly two triangles, giving each patch the side that most
/// of its area had. Returns the patches.
fn make_consistent(positions: &[Vec3], triangles: &mut [[u32; 3]]) -> Vec<Vec<u32>> {
    let mut across = vec![(ABSENT, false); 3 * triangles.len()];
    for edge in Sides::new(triangles).by_edge() {
        if let [first, second] = edge {
            let disagree = first.ascending == second.ascending;
            across[first.corner as usize] = (second.triangle() as u32, disagree);
            across[second.corner as usize] = (first.triangle() as u32, disagree);
        }
    }
    let mut unlike_seed = vec![None; triangles.len()];
    let mut patches = Vec::new();
    for seed in 0..triangles.len() {
        if unlike_seed[seed].is_some() {
            continue;
        }
        unlike_seed[seed] = Some(false);
        let (mut patch, mut visited, mut areas) = (vec![seed as u32], 0, [0.0; 2]);
        while let Some(index) = patch.get(visited).map(|&index| index as usize) {
            visited += 1;
            let unlike = unlike_seed[index] == Some(true);
            areas[usize::from(unlike)] += f64::from(area_vector(corners(positions, triangles[index])).length());
            for &(neighbour, disagree) in &across[3 * index..3 * index + 3] {
                if let Some(state @ None) = unlike_seed.get_mut(neighbour as usize) {
                    *state = Some(unlike != disagree);
                    patch.push(neighbour);
                }
            }
        }
        let minority = Some(areas[1] <= areas[0]);
        for &index in patch.iter().filter(|&&index| unlike_seed[index as usize] == minority) {
            triangles[index as usize].swap(1, 2);
        }
        patches.push(patch);
    }
    patches
}

struct Shell {
    area: f64,
    /// The length of the summed area vectors: 0 when closed, the area when flat.
    opening: f64,
    /// Signed, about the shell's own centre.
    volume: f64,
}

impl Shell {
    fn measure(positions: &[Vec3], triangles: &[[u32; 3]], patch: &[u32]) -> Self {
        let faces = || patch.iter().map(|&index| corners(positions, triangles[index as usize]));
        let (mut area, mut normal, mut moment) = (0.0, DVec3::ZERO, DVec3::ZERO);
        for face in faces() {
            let vector = area_vector(face).as_dvec3();
            area += vector.length();
            normal += vector;
            moment += vector.length() * (face[0] + face[1] + face[2]).as_dvec3() / 3.0;
        }
        let center = (moment / area.max(f64::MIN_POSITIVE)).as_vec3();
        Self { area, opening: normal.length(), volume: faces().map(|face| cone_volume(center, face)).sum() }
    }

    fn faces_inward(&self) -> bool {
        self.volume < -1e-6 * self.area.powf(1.5)
    }
}
