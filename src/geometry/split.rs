//! Cuts a mesh's triangles along the line where some level is zero.

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::{ABSENT, Mesh};

/// The mesh with a vertex on each edge whose ends have `levels` of opposite signs, so that no triangle lies on both
/// sides. `crossing` says at what share of the way between two vertices that is. A level may be NaN, which leaves
/// the edges there alone.
///
/// The new vertices come after the others. Each one's nearer end is returned too, and `levels` gets a zero for it.
pub fn split(mesh: Mesh, levels: &mut Vec<f32>, crossing: impl Fn([Vec3; 2], [f32; 2]) -> f32) -> (Mesh, Vec<u32>) {
    let is_crossed = |a: u32, b: u32| levels[a as usize] * levels[b as usize] < 0.0;
    // For each triangle to be: the one that it is a part of, and for each corner the two that it lies between.
    let mut parts: Vec<(usize, [[usize; 2]; 3])> = Vec::new();
    for (index, triangle) in mesh.triangles.iter().enumerate() {
        let crossed = [0, 1, 2].map(|k| is_crossed(triangle[k], triangle[(k + 1) % 3]));
        // Turned so that the first side is crossed, and the last is not.
        let Some(a) = (0..3).find(|&k| crossed[k] && !crossed[(k + 2) % 3]) else {
            parts.push((index, [[0; 2], [1; 2], [2; 2]]));
            continue;
        };
        let (b, c) = ((a + 1) % 3, (a + 2) % 3);
        parts.push((index, [[a; 2], [a, b], [c; 2]]));
        if crossed[b] {
            parts.extend([(index, [[a, b], [b; 2], [b, c]]), (index, [[a, b], [b, c], [c; 2]])]);
        } else {
            parts.push((index, [[a, b], [b; 2], [c; 2]]));
        }
    }

    let mut mesh = mesh.keeping(&parts.iter().map(|(index, _)| *index).collect::<Vec<_>>());
    let (mut vertices, mut uvs, mut nearer) = (FxHashMap::default(), FxHashMap::default(), Vec::new());
    for (index, (_, corners)) in parts.iter().enumerate() {
        let (triangle, its_uvs) = (mesh.triangles[index], mesh.corner_uvs.get(index).copied());
        let smoothing = mesh.corner_smoothing.get(index).copied();
        for (corner, &[from, to]) in corners.iter().enumerate() {
            // Both triangles at an edge have to go along it the same way.
            let [from, to] = if triangle[from] <= triangle[to] { [from, to] } else { [to, from] };
            let ends = [triangle[from], triangle[to]];
            let (vertex, share) = match from == to {
                true => (ends[0], 0.0),
                false => *vertices.entry(ends).or_insert_with(|| {
                    let [a, b] = ends.map(|end| end as usize);
                    let share = crossing([mesh.positions[a], mesh.positions[b]], [levels[a], levels[b]]);
                    mesh.colors.extend(mesh.colors.get(a).map(|color| color.lerp(mesh.colors[b], share)));
                    mesh.positions.push(mesh.positions[a].lerp(mesh.positions[b], share));
                    nearer.push(ends[usize::from(share > 0.5)]);
                    (mesh.positions.len() as u32 - 1, share)
                }),
            };
            mesh.triangles[index][corner] = vertex;
            if let Some([a, b]) = its_uvs.map(|uvs| [uvs[from], uvs[to]]) {
                mesh.corner_uvs[index][corner] = match a == b || a.max(b) == ABSENT {
                    true => a,
                    false => *uvs.entry([a, b, vertex]).or_insert_with(|| {
                        mesh.uvs.push(mesh.uvs[a as usize].lerp(mesh.uvs[b as usize], share));
                        mesh.uvs.len() as u32 - 1
                    }),
                };
            }
            if let Some(numbers) = smoothing {
                mesh.corner_smoothing[index][corner] = if from == to { numbers[from] } else { ABSENT };
            }
        }
    }
    levels.resize(mesh.positions.len(), 0.0);
    (mesh, nearer)
}
