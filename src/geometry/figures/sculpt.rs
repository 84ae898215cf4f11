//! Signed distance shapes, and the mesh of their surface.
//!
//! Only arithmetic and square roots are used, so every platform makes the same triangles.

use glam::{IVec3, Vec3};
use rustc_hash::FxHashMap;

use crate::geometry::Mesh;
use crate::geometry::remesh::Editor;
use crate::geometry::triangle::closest_on_segment;

pub fn ellipsoid(point: Vec3, center: [f32; 3], radii: [f32; 3]) -> f32 {
    let scaled = (point - Vec3::from(center)) / Vec3::from(radii);
    scaled.length() * (scaled.length() - 1.0) / (scaled / Vec3::from(radii)).length().max(1e-9)
}

/// A rod with round ends, whose radius goes from the first to the second.
pub fn limb(point: Vec3, from: [f32; 3], to: [f32; 3], radii: [f32; 2]) -> f32 {
    let share = closest_on_segment(point, from.into(), to.into());
    Vec3::from(from).lerp(to.into(), share).distance(point) - (radii[0] + share * (radii[1] - radii[0]))
}

/// The union of two shapes, with a fillet about `width` wide.
pub fn blend(a: f32, b: f32, width: f32) -> f32 {
    let overlap = (width - (a - b).abs()).max(0.0) / width;
    a.min(b) - 0.25 * width * overlap * overlap
}

/// The first shape without the second.
pub fn carve(a: f32, b: f32, width: f32) -> f32 {
    -blend(-a, b, width)
}

/// How finely a surface is meshed, as shares of its height.
pub struct Fineness {
    /// The spacing of the samples.
    pub grain: f32,
    pub edge: f32,
    /// How far triangles may stray; details get shorter edges to stay within it.
    pub slack: f32,
}

/// The surface of a shape about 1 tall that stands near y = 0, scaled and moved to be exactly so.
pub fn surface(distance: fn(Vec3) -> f32, fineness: &Fineness) -> Mesh {
    let Mesh { mut positions, mut triangles, .. } = surface_net(distance, fineness.grain);
    for round in 0..3 {
        positions.iter_mut().for_each(|position| *position = settle(distance, *position));
        let slack = vec![fineness.slack; positions.len()];
        let mut editor = Editor::new(positions, &triangles, slack, fineness.slack);
        let longest = 1.5 * fineness.edge;
        editor.flip_to_delaunay(longest);
        if round == 0 {
            editor.collapse_short_edges(0.4 * fineness.edge, longest);
            editor.flip_to_delaunay(longest);
            editor.collapse_short_edges(0.75 * fineness.edge, longest);
        }
        for _ in 0..3 {
            editor.flip_to_delaunay(longest);
            editor.relax_poor_vertices(0.95, longest);
        }
        (positions, triangles) = editor.finish();
    }
    positions.iter_mut().for_each(|position| *position = settle(distance, *position));
    let (min, max) = crate::geometry::bounds_of(positions.iter().copied());
    let stand = |position: Vec3| (position - min.y * Vec3::Y) / (max.y - min.y);
    Mesh::new(positions.into_iter().map(stand).collect(), triangles)
}

/// The point of the surface that Newton's method finds from `point`.
pub fn settle(distance: fn(Vec3) -> f32, mut point: Vec3) -> Vec3 {
    const STEP: f32 = 1e-3;
    for _ in 0..3 {
        let slope = Vec3::from(Vec3::AXES.map(|axis| distance(point + STEP * axis) - distance(point - STEP * axis)))
            / (2.0 * STEP);
        point -= distance(point) * slope / slope.length_squared().max(0.1);
    }
    point
}

/// A quad across each grid edge that the surface crosses, joining the middles of the four cells
/// around it.
fn surface_net(distance: fn(Vec3) -> f32, grain: f32) -> Mesh {
    let low = (Vec3::new(-0.6, -0.1, -0.4) / grain).as_ivec3();
    let high = (Vec3::new(0.6, 1.1, 0.4) / grain).as_ivec3();
    let place = |node: IVec3| (node.as_vec3() + 0.5) * grain;
    let mut mesh = Mesh::default();
    let mut cells = FxHashMap::default();
    let mut crossings: Vec<(Vec3, f32)> = Vec::new();
    let nodes = (low.y..high.y)
        .flat_map(|y| (low.z..high.z).flat_map(move |z| (low.x..high.x).map(move |x| IVec3::new(x, y, z))));
    for node in nodes {
        let here = distance(place(node));
        for axis in (0..3).filter(|_| here.abs() < 3.0 * grain) {
            let [along, u, v] = [0, 1, 2].map(|turn| IVec3::AXES[(axis + turn) % 3]);
            let there = distance(place(node + along));
            if (here < 0.0) == (there < 0.0) {
                continue;
            }
            let crossing = place(node).lerp(place(node + along), here / (here - there));
            let [a, b, c, d] = [node - u - v, node - v, node, node - u].map(|cell| {
                let vertex = *cells.entry(cell).or_insert_with(|| {
                    crossings.push((Vec3::ZERO, 0.0));
                    crossings.len() - 1
                });
                crossings[vertex] = (crossings[vertex].0 + crossing, crossings[vertex].1 + 1.0);
                vertex as u32
            });
            mesh.triangles.extend(if here < 0.0 { [[a, b, c], [a, c, d]] } else { [[a, c, b], [a, d, c]] });
        }
    }
    mesh.positions = crossings.into_iter().map(|(sum, count)| sum / count).collect();
    mesh
}
