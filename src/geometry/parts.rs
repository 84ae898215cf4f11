//! Keeps some of a mesh's triangles and drops the rest.

use super::{Group, Mesh};

/// For each triangle, whether it is in a group with one of these names.
pub fn triangles_in_groups(mesh: &Mesh, names: &[String]) -> Vec<bool> {
    let mut is_in = vec![false; mesh.triangles.len()];
    for run in mesh.groups.iter().filter(|group| names.contains(&group.name)).flat_map(|group| &group.triangles) {
        is_in[run.start as usize..run.end as usize].fill(true);
    }
    is_in
}

/// Those triangles in the order that they had, with all the vertices.
pub fn only_triangles(mesh: &Mesh, is_kept: &[bool]) -> Mesh {
    let numbers = kept_before(is_kept);
    let renumbered = |group: &Group| {
        let runs = group.triangles.iter().map(|run| numbers[run.start as usize]..numbers[run.end as usize]);
        Group { name: group.name.clone(), triangles: runs.filter(|run| !run.is_empty()).collect() }
    };
    Mesh {
        is_parted: mesh.is_parted,
        origin: mesh.origin,
        positions: mesh.positions.clone(),
        colors: mesh.colors.clone(),
        triangles: kept(&mesh.triangles, is_kept),
        uvs: mesh.uvs.clone(),
        corner_uvs: kept(&mesh.corner_uvs, is_kept),
        corner_smoothing: kept(&mesh.corner_smoothing, is_kept),
        materials: mesh.materials.clone(),
        triangle_materials: kept(&mesh.triangle_materials, is_kept),
        groups: mesh.groups.iter().map(renumbered).filter(|group| !group.triangles.is_empty()).collect(),
    }
}

/// With only the vertices that its triangles use, in the order that they had.
pub fn without_unused(mesh: Mesh) -> Mesh {
    let mut is_used = vec![false; mesh.positions.len()];
    mesh.triangles.as_flattened().iter().for_each(|&vertex| is_used[vertex as usize] = true);
    let numbers = kept_before(&is_used);
    Mesh {
        positions: kept(&mesh.positions, &is_used),
        colors: kept(&mesh.colors, &is_used),
        triangles: mesh.triangles.iter().map(|corners| corners.map(|vertex| numbers[vertex as usize])).collect(),
        ..mesh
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
