//! A visible mesh, as the passes that skin and shade it read it.

use std::ops::Range;

use glam::{UVec2, Vec3};

use super::body::ResidentBody;
use super::shares::{Key, Shares};
use crate::cook::{CookedCharacter, Structure, Surface};
use crate::geometry::{DrawMesh, area_vector, corners};
use crate::solver::memory::{Block, Memory};
use crate::solver::sections::{Pool, Section};
use crate::solver::shared::{self, NO_CURVES, NONE, ROPE_CURVES, SHEET_CURVES, SHELL_CURVES};
use crate::solver::words::{Words, lists, pack_binding};

/// What the copies of a mesh share.
#[derive(Clone, Copy)]
pub struct MeshData {
    bindings: Block,
    shape: Block,
    /// Each drawn vertex's source and fan, then the fans, then for a curved shell its particles' rings and
    /// rest nodes.
    sources: Block,
    fans: u32,
    rings: u32,
    rest_nodes: u32,
}

impl MeshData {
    fn new(memory: &mut Memory, surface: &Surface, body: &ResidentBody) -> Self {
        let bindings: Vec<_> =
            surface.bindings.iter().map(|&binding| pack_binding(binding, 0, &body.cooked.shape)).collect();
        let curved = match &body.cooked.shape.structure {
            Structure::Shell(shell) if surface.is_curved => Some((&body.cooked.rest[..], &shell.triangles[..])),
            _ => None,
        };
        Self::store(memory, &surface.mesh.positions, &surface.draw, &bindings, curved)
    }

    /// `curved` has the particles at rest and the triangles of a shell that it curves over.
    fn store(
        memory: &mut Memory,
        positions: &[Vec3],
        draw: &DrawMesh,
        bindings: &[shared::Binding],
        curved: Option<(&[Vec3], &[[u32; 3]])>,
    ) -> Self {
        let mut shape = Words::default();
        shape.push(positions);
        let sources_of = |triangle: &[u32; 3]| triangle.map(|vertex| draw.sources[vertex as usize]);
        let first = shape.push(&draw.triangles.iter().map(sources_of).collect::<Vec<_>>());

        let mut sources = Words::default();
        sources.push(&draw.sources.iter().zip(&draw.fans).map(|(&source, &fan)| [source, fan]).collect::<Vec<_>>());
        let corners = (0_u32..).zip(&draw.triangles).flat_map(|(t, triangle)| {
            [0, 1, 2].map(|corner| (draw.fans[triangle[corner as usize] as usize], [(first + 3 * t) << 2 | corner]))
        });
        let fans = sources.push(&lists(draw.fans.iter().max().map_or(0, |&last| last as usize + 1), corners));
        let (rings, rest_nodes) = match curved {
            Some((rest, triangles)) => {
                let others = triangles.iter().flat_map(|&[a, b, c]| [(a, [b, c]), (b, [c, a]), (c, [a, b])]);
                (sources.push(&lists(rest.len(), others)), sources.push(&rest_nodes(rest, triangles)))
            }
            None => (0, 0),
        };
        Self {
            bindings: memory.store(Section::Bindings, bindings),
            shape: memory.store(Section::Shapes, &shape.0),
            sources: memory.store(Section::Fans, &sources.0),
            fans,
            rings,
            rest_nodes,
        }
    }
}

/// Each particle's position and normal.
fn rest_nodes(rest: &[Vec3], triangles: &[[u32; 3]]) -> Vec<[[f32; 4]; 2]> {
    let mut normals = vec![Vec3::ZERO; rest.len()];
    for &triangle in triangles {
        triangle.iter().for_each(|&i| normals[i as usize] += area_vector(corners(rest, triangle)));
    }
    let node = |(point, normal): (&Vec3, Vec3)| [*point, normal.normalize_or_zero()].map(|it| it.extend(0.0).into());
    rest.iter().zip(normals).map(node).collect()
}

#[derive(Clone)]
pub struct ResidentMesh {
    /// The slot of its body. A character's has `NONE`.
    pub body: u32,
    /// Its `shared::Mesh`.
    pub record: Block,
    /// Where its source vertices and its drawn ones lie.
    pub skinned: Range<u32>,
    pub vertices: Range<u32>,
    blocks: [Block; 2],
    data: MeshData,
    key: Key,
}

impl ResidentMesh {
    pub fn new(memory: &mut Memory, shares: &mut Shares<MeshData>, body: &ResidentBody, surface: &Surface) -> Self {
        memory.features.curves |= surface.is_curved;
        let key = Key::of(&surface.draw);
        let data = shares.join(key, || MeshData::new(memory, surface, body));
        let (sources, drawn) = (surface.bindings.len(), surface.draw.sources.len());
        let (curves, spans) = match &body.cooked.shape.structure {
            Structure::Sheet(sheet) if surface.is_curved => (SHEET_CURVES, sheet.counts - 1),
            Structure::Shell(_) if surface.is_curved => (SHELL_CURVES, UVec2::ZERO),
            Structure::Rod(_) if surface.is_curved => (ROPE_CURVES, UVec2::ZERO),
            _ => (NO_CURVES, UVec2::ZERO),
        };
        let has_normals = curves == SHEET_CURVES && std::ptr::eq(surface, &*body.cooked.surface);
        // The straight vertices and the normals lie after the skinned vertices.
        let rows = 1 + usize::from(surface.is_curved) + usize::from(has_normals);
        let (skinned, vertices) = (memory.take(Pool::Skinned, rows * sources), memory.take(Pool::Vertices, drawn));
        let record = shared::Mesh {
            particles: body.record.first,
            bindings: data.bindings.start,
            curves,
            straight: skinned.start.wrapping_add(sources as u32),
            normals: if has_normals { skinned.start.wrapping_add(2 * sources as u32) } else { NONE },
            spans_across: spans.x,
            spans_down: spans.y,
            spacing: body.cooked.shape.spacing,
            rings: data.sources.start.wrapping_add(data.rings),
            rest_nodes: data.sources.start.wrapping_add(data.rest_nodes),
            pose: NONE,
            ..Default::default()
        };
        Self::store(memory, body.slot.start, record, (key, data), [(skinned, sources), (vertices, drawn)])
    }

    /// `pose` and `terms` are as in `shared::Mesh`.
    pub fn of_character(
        memory: &mut Memory,
        shares: &mut Shares<MeshData>,
        character: &CookedCharacter,
        pose: u32,
        terms: u32,
    ) -> Self {
        let (positions, draw, key) = (&character.mesh.positions, &character.draw, Key::of(&character.draw));
        let data = shares.join(key, || MeshData::store(memory, positions, draw, &[], None));
        let ranges = [(Pool::Skinned, positions.len()), (Pool::Vertices, draw.sources.len())];
        let ranges = ranges.map(|(pool, count)| (memory.take(pool, count), count));
        let record = shared::Mesh { bindings: terms, pose, normals: NONE, ..Default::default() };
        Self::store(memory, NONE, record, (key, data), ranges)
    }

    /// Completes a `record`, given the blocks and counts of its source vertices and its drawn ones.
    fn store(
        memory: &mut Memory,
        body: u32,
        record: shared::Mesh,
        (key, data): (Key, MeshData),
        [(skinned, sources), (vertices, drawn)]: [(Block, usize); 2],
    ) -> Self {
        let record = shared::Mesh {
            shape: data.shape.start,
            sources: data.sources.start,
            fans: data.sources.start.wrapping_add(data.fans),
            skinned: skinned.start,
            vertices: vertices.start,
            ..record
        };
        Self {
            body,
            record: memory.store(Section::Fans, &[record]),
            skinned: skinned.start..skinned.start.saturating_add(sources as u32),
            vertices: vertices.start..vertices.start.saturating_add(drawn as u32),
            blocks: [skinned, vertices],
            data,
            key,
        }
    }

    pub fn free(self, memory: &mut Memory, shares: &mut Shares<MeshData>) {
        if shares.leave(self.key) {
            [self.data.bindings, self.data.shape, self.data.sources].into_iter().for_each(|block| memory.free(block));
        }
        self.blocks.into_iter().chain([self.record]).for_each(|block| memory.free(block));
    }
}
