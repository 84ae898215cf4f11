//! Cuts a mesh's long edges, keeping its shape and all that it carries.

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::weld::weld;
use super::{ABSENT, DrawMesh, Mesh};

/// An edge is not curved by a normal that leans along it by more than this sine, as at the tip of a spike.
/// That also keeps every new edge shorter than the one that was halved.
const MAX_LEAN: f32 = 0.5;

/// Halves edges until none is longer than `max_edge`. The original vertices keep their indices.
pub fn subdivide(mesh: &Mesh, max_edge: f32) -> Mesh {
    halve_edges(mesh, max_edge, Middles::default())
}

/// The same, but where the mesh is shaded as a curved surface, the new vertices lie on that.
pub fn subdivide_curved(mesh: &Mesh, max_edge: f32) -> Mesh {
    // A file may repeat a vertex for each side of a crease, and the copies must not part.
    let (draw, welded) = (DrawMesh::new(mesh), weld(mesh));
    let mut normals: FxHashMap<u32, Vec3> = FxHashMap::default();
    for (&source, &normal) in draw.sources.iter().zip(&draw.normals) {
        let known = normals.entry(welded.remap[source as usize]).or_insert(normal);
        if *known != normal {
            *known = Vec3::ZERO;
        }
    }
    let normal = |place: &u32| normals.get(place).copied().unwrap_or_default();
    halve_edges(mesh, max_edge, Middles { normals: welded.remap.iter().map(normal).collect(), ..Middles::default() })
}

fn halve_edges(mesh: &Mesh, max_edge: f32, mut middles: Middles) -> Mesh {
    let mut fine = Mesh {
        triangles: Vec::new(),
        corner_uvs: Vec::new(),
        corner_smoothing: Vec::new(),
        triangle_materials: Vec::new(),
        ..mesh.clone()
    };
    let numbers = mesh.corner_smoothing.as_flattened().iter().filter(|&&number| number != ABSENT);
    middles.last_smoothing = numbers.max().copied().unwrap_or(0);
    let mut starts = Vec::with_capacity(mesh.triangles.len() + 1);
    let mut pending = Vec::new();
    for (index, triangle) in mesh.triangles.iter().enumerate() {
        starts.push(fine.triangles.len() as u32);
        let (uvs, smoothing) = (mesh.corner_uvs.get(index), mesh.corner_smoothing.get(index));
        pending.push([0, 1, 2].map(|corner| Corner {
            vertex: triangle[corner],
            uv: uvs.map_or(ABSENT, |uvs| uvs[corner]),
            smoothing: smoothing.map_or(ABSENT, |numbers| numbers[corner]),
        }));
        // Whether an edge is cut depends on that edge alone, so neighbours always agree.
        while let Some(mut face) = pending.pop() {
            let at = |corner: usize| fine.positions[face[corner % 3].vertex as usize];
            let lengths = Vec3::from([0, 1, 2].map(|corner| at(corner).distance(at(corner + 1))));
            if max_edge > 0.0 && lengths.max_element() > max_edge {
                face.rotate_left(lengths.max_position());
                let middle = middles.between(&mut fine, face[0], face[1]);
                pending.extend([[middle, face[1], face[2]], [face[0], middle, face[2]]]);
            } else {
                fine.triangles.push(face.map(|corner| corner.vertex));
                fine.corner_uvs.extend(uvs.map(|_| face.map(|corner| corner.uv)));
                fine.corner_smoothing.extend(smoothing.map(|_| face.map(|corner| corner.smoothing)));
                fine.triangle_materials.extend(mesh.triangle_materials.get(index));
            }
        }
    }
    starts.push(fine.triangles.len() as u32);
    for range in fine.groups.iter_mut().flat_map(|group| &mut group.triangles) {
        *range = starts[range.start as usize]..starts[range.end as usize];
    }
    fine
}

#[derive(Clone, Copy)]
struct Corner {
    vertex: u32,
    uv: u32,
    smoothing: u32,
}

/// What has been made between each pair of indices.
#[derive(Default)]
struct Middles {
    vertices: FxHashMap<[u32; 2], u32>,
    uvs: FxHashMap<[u32; 2], u32>,
    smoothing: FxHashMap<[u32; 2], u32>,
    last_smoothing: u32,
    /// For each vertex, or empty if edges stay straight. It is zero on a crease.
    normals: Vec<Vec3>,
}

impl Middles {
    fn between(&mut self, mesh: &mut Mesh, a: Corner, b: Corner) -> Corner {
        Corner {
            vertex: middle(&mut self.vertices, a.vertex, b.vertex, |a, b| {
                if !mesh.colors.is_empty() {
                    mesh.colors.push(mesh.colors[a].midpoint(mesh.colors[b]));
                }
                let mut point = mesh.positions[a].midpoint(mesh.positions[b]);
                if !self.normals.is_empty() {
                    let edge = mesh.positions[b] - mesh.positions[a];
                    point += bulge(-edge, self.normals[a]) + bulge(edge, self.normals[b]);
                    self.normals.push((self.normals[a] + self.normals[b]).normalize_or_zero());
                }
                mesh.positions.push(point);
                mesh.positions.len() as u32 - 1
            }),
            uv: middle(&mut self.uvs, a.uv, b.uv, |a, b| {
                mesh.uvs.push(mesh.uvs[a].midpoint(mesh.uvs[b]));
                mesh.uvs.len() as u32 - 1
            }),
            smoothing: middle(&mut self.smoothing, a.smoothing, b.smoothing, |_, _| {
                self.last_smoothing += 1;
                self.last_smoothing
            }),
        }
    }
}

/// How far the middle of an edge moves if it curves to meet its end at right angles to `normal`.
fn bulge(to_end: Vec3, normal: Vec3) -> Vec3 {
    let lean = to_end.dot(normal);
    if lean.abs() < MAX_LEAN * to_end.length() { normal * lean / 8.0 } else { Vec3::ZERO }
}

fn middle(known: &mut FxHashMap<[u32; 2], u32>, a: u32, b: u32, make: impl FnOnce(usize, usize) -> u32) -> u32 {
    if a == b || a.max(b) == ABSENT {
        return a.max(b);
    }
    *known.entry([a.min(b), a.max(b)]).or_insert_with(|| make(a as usize, b as usize))
}
