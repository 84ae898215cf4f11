//! A rope snaps by losing a segment. Its mass is in the particles, which all stay.

use glam::Vec3;

use super::knife::Knife;
use super::parted::Parted;
use crate::cook::binding::Binding;
use crate::cook::body::CookedBody;
use crate::cook::collision_mesh::{CollisionMesh, segment};
use crate::cook::structures::{Rod, Structure};
use crate::geometry::{self, ABSENT, Mesh};

/// The segments that go through a knife.
pub fn crossed(rod: &Rod, x: &[Vec3], knife: &Knife) -> Vec<usize> {
    let is_crossed = |index: &usize| {
        let [a, b] = rod.stretching.springs[*index].ends.map(|end| x[end as usize]);
        let (from, to) = (knife.level(a), knife.level(b));
        (from < 0.0) != (to < 0.0) && knife.covers(a.lerp(b, from / (from - to)), rod.radius as f32)
    };
    (0..rod.stretching.springs.len()).filter(is_crossed).collect()
}

/// Snaps it at these segments, or if it `is_torn` only at the first in each piece, since that relieves the rest.
pub fn snap(body: &CookedBody, rod: &Rod, segments: &[usize], is_torn: bool) -> Option<Parted> {
    let springs = &rod.stretching.springs;
    let (mut is_gone, mut relieved) = (vec![false; springs.len()], Vec::new());
    for &wanted in segments {
        let piece = body.pieces.of(springs[wanted].ends[0]);
        // A particle by itself has no direction, so at an end it is the next segment that goes.
        let can_go = |&index: &usize| {
            index > 0
                && rod.is_joined_ahead(index - 1)
                && rod.is_joined_ahead(index)
                && !is_gone[index - 1..=index + 1].contains(&true)
        };
        let is_beside = |&index: &usize| springs.get(index).is_some_and(|it| body.pieces.of(it.ends[0]) == piece);
        let found = [wanted, wanted + 1, wanted.saturating_sub(1)].into_iter().filter(is_beside).find(can_go);
        if let Some(index) = found.filter(|_| !(is_torn && relieved.contains(&piece))) {
            is_gone[index] = true;
            relieved.push(piece);
        }
    }
    relieved.first()?;
    let kept: Vec<u32> = (0..springs.len() as u32).filter(|&index| !is_gone[index as usize]).collect();
    let mut rod = rod.clone();
    rod.stretching.springs = kept.iter().map(|&index| springs[index as usize]).collect();
    let faces = rod.stretching.springs.iter().map(|it| segment(it.ends[0], it.ends[1])).collect();
    let particles = (0..body.rest.len() as u32).collect();
    let mut parted = Parted::new(body, particles, kept, |shape| shape.draft.structure = Structure::Rod(rod));
    parted.collision = CollisionMesh { rest: body.rest.clone(), faces, ..body.surface.collision.clone() };
    Some(parted)
}

/// Drops the triangles between pieces, and closes the ends that this opens.
pub fn part_skin(after: &CookedBody, mesh: &Mesh, bindings: &[Binding]) -> (Mesh, Vec<Binding>) {
    let (mesh, mut bindings) = (geometry::with_welded_corners(mesh), bindings.to_vec());
    let piece = |vertex: u32| after.pieces.of(bindings[vertex as usize].main_node());
    let is_whole =
        |index: &usize| mesh.triangles[*index].iter().all(|&it| piece(it) == piece(mesh.triangles[*index][0]));
    let (kept, gone): (Vec<usize>, Vec<usize>) = (0..mesh.triangles.len()).partition(is_whole);
    let mut lost = vec![None; mesh.positions.len()];
    for index in gone {
        let look = (mesh.triangle_materials.get(index).copied(), mesh.corner_uvs.get(index).map(|uvs| uvs[0]));
        mesh.triangles[index].iter().for_each(|&vertex| lost[vertex as usize] = Some(look));
    }
    let mut mesh = mesh.keeping(&kept);
    for border in geometry::boundary_loops(&mesh.triangles) {
        let Some((material, uv)) = lost[border[0] as usize] else { continue };
        let middle = border.iter().map(|&it| mesh.positions[it as usize]).sum::<Vec3>() / border.len() as f32;
        let binding = match bindings[border[0] as usize] {
            Binding::Rope(particle, place) => Binding::Rope(particle, Vec3::X * place.x),
            other => other,
        };
        let tip = mesh.push_vertex(middle, border[0]);
        bindings.push(binding);
        for (&from, &to) in border.iter().zip(border.iter().cycle().skip(1)) {
            mesh.push_triangle([to, from, tip], material.unwrap_or(ABSENT), uv.unwrap_or(ABSENT));
        }
    }
    (mesh, bindings)
}
