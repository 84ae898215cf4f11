//! Keeps some of a mesh's groups and drops the rest.

use super::{Group, Mesh};

/// The triangles of the groups with these names, and the vertices that they use, both in the order that they had.
pub fn only_parts(mesh: &Mesh, names: &[String]) -> Mesh {
    let mut is_kept = vec![false; mesh.triangles.len()];
    for run in mesh.groups.iter().filter(|group| names.contains(&group.name)).flat_map(|group| &group.triangles) {
        is_kept[run.start as usize..run.end as usize].fill(true);
    }
    let triangles = kept(&mesh.triangles, &is_kept);
    let mut is_used = vec![false; mesh.positions.len()];
    triangles.as_flattened().iter().for_each(|&vertex| is_used[vertex as usize] = true);
    let (vertex_numbers, triangle_numbers) = (kept_before(&is_used), kept_before(&is_kept));

    let renumbered = |group: &Group| {
        let runs = group.triangles.iter();
        let runs = runs.map(|run| triangle_numbers[run.start as usize]..triangle_numbers[run.end as usize]);
        Group { name: group.name.clone(), triangles: runs.filter(|run| !run.is_empty()).collect() }
    };
    Mesh {
        origin: mesh.origin,
        positions: kept(&mesh.positions, &is_used),
        colors: kept(&mesh.colors, &is_used),
        triangles: triangles.iter().map(|corners| corners.map(|vertex| vertex_numbers[vertex as usize])).collect(),
        uvs: mesh.uvs.clone(),
        corner_uvs: kept(&mesh.corner_uvs, &is_kept),
        corner_smoothing: kept(&mesh.corner_smoothing, &is_kept),
        materials: mesh.materials.clone(),
        triangle_materials: kept(&mesh.triangle_materials, &is_kept),
        groups: mesh.groups.iter().map(renumbered).filter(|group| !group.triangles.is_empty()).collect(),
    }
}

fn kept<T: Copy>(items: &[T], is_kept: &[bool]) -> Vec<T> {
    items.iter().zip(is_kept).filter(|(_, is_kept)| **is_kept).map(|(item, _)| *item).collect()
}

/// For each item, and for the end, how many of those before it are kept.
fn kept_before(is_kept: &[bool]) -> Vec<u32> {
    let counts = is_kept.iter().scan(0, |count, &is_kept| {
        *count += u32::from(is_kept);
        Some(*count)
    });
    [0].into_iter().chain(counts).collect()
}
