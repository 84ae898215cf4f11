//! Splits a mesh's vertices for drawing.

use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;

use super::topology::{Sets, Sides};
use super::triangle::{area_vector, corners};
use super::weld::{Welded, weld_tracing};
use super::{ABSENT, DrawMesh, Mesh, Part};

/// The cosine of 50°. Where the file does not say, faces that meet at more than this are creased.
const CREASE_COSINE: f32 = 0.643;

impl DrawMesh {
    /// Prepares a mesh for drawing. Repeated triangles and those with two corners in one place are
    /// left out.
    pub fn new(mesh: &Mesh) -> Self {
        let (welded, traces) = if mesh.is_parted {
            let as_it_is =
                Welded { positions: mesh.positions.clone(), triangles: mesh.triangles.clone(), remap: Vec::new() };
            (as_it_is, (0..mesh.triangles.len() as u32).collect())
        } else {
            weld_tracing(&mesh.positions, &mesh.triangles)
        };
        // Welded triangles keep the order of their first copies.
        let mut originals = Vec::with_capacity(welded.triangles.len());
        for (original, trace) in traces.into_iter().enumerate() {
            if trace as usize == originals.len() {
                originals.push(original);
            }
        }
        let areas: Vec<Vec3> =
            welded.triangles.iter().map(|&triangle| area_vector(corners(&welded.positions, triangle))).collect();
        let smoothing = |corner: u32| {
            let numbers = mesh.corner_smoothing.get(originals[corner as usize / 3]);
            numbers.map_or(ABSENT, |numbers| numbers[corner as usize % 3])
        };
        let (corner_fans, fan_count) = smooth_fans(&welded.triangles, &areas, smoothing);
        let mut fan_normals = vec![Vec3::ZERO; fan_count];
        for (corner, &fan) in corner_fans.iter().enumerate() {
            fan_normals[fan as usize] += areas[corner / 3];
        }

        let material_of = |triangle: usize| {
            let material = mesh.triangle_materials.get(originals[triangle]).copied();
            material.filter(|&material| (material as usize) < mesh.materials.len())
        };
        let mut order: Vec<usize> = (0..originals.len()).collect();
        order.sort_by_key(|&triangle| material_of(triangle));

        let mut draw = Self::default();
        for run in order.chunk_by(|&a, &b| material_of(a) == material_of(b)) {
            let first = draw.triangles.len() as u32;
            let mut known = FxHashMap::default();
            for &triangle in run {
                let original = originals[triangle];
                let drawn = [0, 1, 2].map(|corner| {
                    let (source, fan) = (mesh.triangles[original][corner], corner_fans[3 * triangle + corner]);
                    let uv = mesh.corner_uvs.get(original).and_then(|uvs| mesh.uvs.get(uvs[corner] as usize));
                    let uv = uv.copied().unwrap_or(Vec2::ZERO);
                    *known.entry([source, fan, uv.x.to_bits(), uv.y.to_bits()]).or_insert_with(|| {
                        draw.sources.push(source);
                        draw.fans.push(fan);
                        draw.normals.push(fan_normals[fan as usize].normalize_or(Vec3::Y));
                        draw.uvs.extend((!mesh.corner_uvs.is_empty()).then_some(uv));
                        draw.sources.len() as u32 - 1
                    })
                });
                draw.triangles.push(drawn);
            }
            draw.parts.push(Part { triangles: first..draw.triangles.len() as u32, material: material_of(run[0]) });
        }
        draw
    }
}

/// Groups the corners that are joined across smooth edges: each corner's fan, and their number.
fn smooth_fans(triangles: &[[u32; 3]], areas: &[Vec3], smoothing: impl Fn(u32) -> u32) -> (Vec<u32>, usize) {
    let mut fans = Sets::new(3 * triangles.len());
    for edge in Sides::new(triangles).by_edge() {
        for (index, first) in edge.iter().enumerate() {
            // The few nearest are enough, and keep an edge shared by thousands linear.
            for second in edge[index + 1..].iter().take(4).filter(|second| second.ascending != first.ascending) {
                let normal = |triangle: usize| areas[triangle].normalize_or_zero();
                let cosine = normal(first.triangle()).dot(normal(second.triangle()));
                for (a, b) in first.corners().into_iter().zip(second.corners()) {
                    let smooth = match (smoothing(a), smoothing(b)) {
                        (ABSENT, _) | (_, ABSENT) => cosine > CREASE_COSINE,
                        // Faces folded flat onto each other would cancel to no normal at all.
                        (a, b) => a == b && cosine > -0.99,
                    };
                    if smooth {
                        fans.join(a, b);
                    }
                }
            }
        }
    }
    fans.labels()
}
