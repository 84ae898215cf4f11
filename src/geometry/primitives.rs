//! Simple shapes as meshes, facing outward and centred on the origin unless they say otherwise.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{UVec2, UVec3, Vec2, Vec3};
use rustc_hash::FxHashMap;

use super::Mesh;

/// The two triangles of the cell at `(u, v)` of a grid whose rows have `stride` points, facing
/// along u × v. The diagonals alternate, so that a grid has no grain.
fn cell_triangles(u: u32, v: u32, stride: u32) -> [[u32; 3]; 2] {
    let a = v * stride + u;
    let (b, c, d) = (a + 1, a + 1 + stride, a + stride);
    if (u + v).is_multiple_of(2) { [[a, b, c], [a, c, d]] } else { [[a, b, d], [b, c, d]] }
}

fn grid_points(cells: UVec2) -> impl Iterator<Item = UVec2> {
    (0..=cells.y).flat_map(move |v| (0..=cells.x).map(move |u| UVec2::new(u, v)))
}

fn grid_triangles(cells: UVec2) -> impl Iterator<Item = [u32; 3]> {
    grid_points(cells - 1).flat_map(move |cell| cell_triangles(cell.x, cell.y, cells.x + 1))
}

/// A box whose faces are grids that share their vertices, with hard edges.
pub fn cuboid(size: Vec3, cells: UVec3) -> Mesh {
    let cells = cells.max(UVec3::ONE);
    let mut mesh = Mesh::default();
    let mut known = FxHashMap::default();
    for face in 0..6 {
        let (axis, far) = (face / 2, face % 2 == 1);
        let (u, v) = if far { ((axis + 1) % 3, (axis + 2) % 3) } else { ((axis + 2) % 3, (axis + 1) % 3) };
        let grid = UVec2::new(cells[u], cells[v]);
        let first_uv = mesh.uvs.len() as u32;
        let vertex = |point: UVec2| {
            let mut node = cells * u32::from(far);
            (node[u], node[v]) = (point.x, point.y);
            mesh.uvs.push(UVec2::new(point.x, grid.y - point.y).as_vec2() / grid.as_vec2());
            *known.entry(node).or_insert_with(|| {
                mesh.positions.push((node.as_vec3() / cells.as_vec3() - 0.5) * size);
                mesh.positions.len() as u32 - 1
            })
        };
        let vertices: Vec<u32> = grid_points(grid).map(vertex).collect();
        for triangle in grid_triangles(grid) {
            mesh.triangles.push(triangle.map(|point| vertices[point as usize]));
            mesh.corner_uvs.push(triangle.map(|point| first_uv + point));
            mesh.corner_smoothing.push([face as u32; 3]);
        }
    }
    mesh
}

/// A horizontal grid facing +y, of `size` in x and z. Vertices are listed with x fastest.
pub fn sheet(size: Vec2, cells: UVec2) -> Mesh {
    let cells = cells.max(UVec2::ONE);
    let uvs: Vec<Vec2> = grid_points(cells).map(|point| point.as_vec2() / cells.as_vec2()).collect();
    let positions = uvs.iter().map(|&uv| (uv - 0.5) * size).map(|at| Vec3::new(at.x, 0.0, at.y)).collect();
    let triangles: Vec<_> = grid_triangles(cells).map(|[a, b, c]| [a, c, b]).collect();
    Mesh {
        uvs,
        corner_uvs: triangles.clone(),
        corner_smoothing: vec![[0; 3]; triangles.len()],
        ..Mesh::new(positions, triangles)
    }
}

/// A geodesic sphere with a vertex at each pole and edges about `2 * radius / cells_across` long.
pub fn sphere(radius: f32, cells_across: u32) -> Mesh {
    let cuts = (0.6 * cells_across as f32).round().max(1.0) as u32;
    // An icosahedron: 0 and 11 are the poles, and 1 to 10 zigzag around the equator.
    let corner = |index: u32| match index {
        0 => Vec3::Y,
        11 => Vec3::NEG_Y,
        _ => on_ring(2.0, if index % 2 == 1 { 1.0 } else { -1.0 }, index as f32 / 10.0).normalize(),
    };
    let faces = (1..=10).flat_map(|a| {
        let (b, c) = (a % 10 + 1, (a + 1) % 10 + 1);
        if a % 2 == 1 { [[a, b, c], [a, c, 0]] } else { [[a, c, b], [a, 11, c]] }
    });
    let mut mesh = Mesh::default();
    let mut known = FxHashMap::default();
    for [a, b, c] in faces {
        let mut vertex = |(i, j): (u32, u32)| {
            let mut shares = [(a, cuts - i - j), (b, i), (c, j)].map(|share| if share.1 == 0 { (0, 0) } else { share });
            shares.sort_unstable();
            *known.entry(shares).or_insert_with(|| {
                // Sines of the shares space the points evenly along each arc.
                let weight = |share: u32| (share as f32 / cuts as f32 * 2f32.atan()).sin();
                let point: Vec3 = shares.iter().map(|&(index, share)| weight(share) * corner(index)).sum();
                mesh.positions.push(radius * point.normalize());
                mesh.positions.len() as u32 - 1
            })
        };
        for i in 0..cuts {
            for j in 0..cuts - i {
                mesh.triangles.push([(i, j), (i + 1, j), (i, j + 1)].map(&mut vertex));
                if i + j + 1 < cuts {
                    mesh.triangles.push([(i + 1, j), (i + 1, j + 1), (i, j + 1)].map(&mut vertex));
                }
            }
        }
    }
    mesh.corner_smoothing = vec![[0; 3]; mesh.triangles.len()];
    mesh
}

/// A closed staircase that stands on y = 0 and descends along +x from x = 0, centred in z.
pub fn stairs(steps: u32, rise: f32, run: f32, width: f32) -> Mesh {
    let steps = steps.max(1);
    // The profile, anticlockwise: the heel, the toe, then up the steps.
    let mut profile = vec![Vec2::ZERO];
    for step in 0..steps {
        let x = (steps - step) as f32 * run;
        profile.extend([Vec2::new(x, step as f32 * rise), Vec2::new(x, (step + 1) as f32 * rise)]);
    }
    profile.push(Vec2::new(0.0, steps as f32 * rise));
    let count = profile.len() as u32;
    let side = |z: f32| profile.iter().map(move |point| point.extend(z));
    let mut triangles = Vec::new();
    for a in 0..count {
        let b = (a + 1) % count;
        triangles.extend([[a, b, b + count], [a, b + count, a + count]]);
        // The heel sees every other corner, so a fan from it covers the side.
        if a != 0 && b != 0 {
            triangles.extend([[0, b, a], [count, a + count, b + count]]);
        }
    }
    Mesh::new(side(-0.5 * width).chain(side(0.5 * width)).collect(), triangles)
}

/// A closed cylinder along y, with `segments` sides.
pub fn cylinder(radius: f32, height: f32, segments: u32) -> Mesh {
    let (bottom, top) = (-0.5 * height, 0.5 * height);
    lathe(&[(0.0, bottom), (radius, bottom), (radius, top), (0.0, top)].map(Vec2::from), segments)
}

/// A capsule along y; `height` is its full length, and at least its diameter.
pub fn capsule(radius: f32, height: f32, segments: u32) -> Mesh {
    lathe(&capsule_profile(radius, height, segments), segments)
}

/// For [`lathe`], with the ends as finely divided as `segments` divide a circle.
pub fn capsule_profile(radius: f32, height: f32, segments: u32) -> Vec<Vec2> {
    let (half, arcs) = ((0.5 * height - radius).max(0.0), segments.div_ceil(4).max(1));
    let dome = |arc: u32| radius * Vec2::from((FRAC_PI_2 * arc as f32 / arcs as f32).sin_cos()) + Vec2::new(0.0, half);
    let lower = (0..=arcs).map(|arc| dome(arc) * Vec2::new(1.0, -1.0));
    let upper = (0..arcs + u32::from(half > 0.0)).rev().map(dome);
    lower.chain(upper).collect()
}

/// For [`lathe`]: the corners of a [`tube`].
pub fn tube_profile(bottom_radius: f32, top_radius: f32, height: f32, bottom_cap: bool, top_cap: bool) -> Vec<Vec2> {
    let (bottom, top) = (Vec2::new(bottom_radius, -0.5 * height), Vec2::new(top_radius, 0.5 * height));
    let axis = |rim: Vec2| Vec2::new(0.0, rim.y);
    let turns = [bottom_cap.then(|| axis(bottom)), Some(bottom), Some(top), top_cap.then(|| axis(top))];
    let mut turns: Vec<Vec2> = turns.into_iter().flatten().collect();
    turns.dedup();
    turns
}

/// A profile with each side cut into even rows, as near to `row_length` as they can be.
pub fn cut_profile(turns: &[Vec2], row_length: f32) -> Vec<Vec2> {
    let mut profile = vec![turns[0]];
    for pair in turns.windows(2) {
        let rows = (pair[0].distance(pair[1]) / row_length).round().max(1.0) as u32;
        profile.extend((1..rows).map(|row| pair[0].lerp(pair[1], row as f32 / rows as f32)));
        profile.push(pair[1]);
    }
    profile
}

/// The surface swept about y by a profile of (radius, y) points. It faces outward where the
/// profile climbs.
pub fn lathe(profile: &[Vec2], segments: u32) -> Mesh {
    let ring = |&point: &Vec2| Ring { point, count: if point.x > 0.0 { segments.max(3) } else { 1 }, staggered: false };
    revolve(&profile.iter().map(ring).collect::<Vec<_>>())
}

/// A tube or cone along y, of even triangles about `edge_length` long, with optional flat caps.
pub fn tube(
    bottom_radius: f32,
    top_radius: f32,
    height: f32,
    edge_length: f32,
    bottom_cap: bool,
    top_cap: bool,
) -> Mesh {
    let turns = tube_profile(bottom_radius, top_radius, height, bottom_cap, top_cap);
    let profile = cut_profile(&turns, 0.75f32.sqrt() * edge_length);
    let ring = |(row, point): (usize, Vec2)| {
        let count = if point.x > 0.0 { ((TAU * point.x / edge_length).round() as u32).max(6) } else { 1 };
        Ring { point, count, staggered: row % 2 == 1 }
    };
    revolve(&profile.into_iter().enumerate().map(ring).collect::<Vec<_>>())
}

struct Ring {
    /// The radius and y.
    point: Vec2,
    count: u32,
    /// Turned by half a step.
    staggered: bool,
}

impl Ring {
    /// How far around a vertex is, in turns.
    fn turn(&self, vertex: u32) -> f32 {
        (vertex as f32 + if self.staggered { 0.5 } else { 0.0 }) / self.count as f32
    }
}

fn on_ring(radius: f32, y: f32, turn: f32) -> Vec3 {
    let (sin, cos) = (2.0 * PI * turn).sin_cos();
    Vec3::new(radius * sin, y, radius * cos)
}

/// Stitches each ring to the next, always advancing along the one that lags.
fn revolve(rings: &[Ring]) -> Mesh {
    let mut mesh = Mesh::default();
    let length: f32 = rings.windows(2).map(|pair| pair[0].point.distance(pair[1].point)).sum();
    let (mut starts, mut travelled) = (Vec::new(), 0.0);
    for (row, ring) in rings.iter().enumerate() {
        travelled += ring.point.distance(rings[row.saturating_sub(1)].point);
        starts.push((mesh.positions.len() as u32, mesh.uvs.len() as u32));
        mesh.positions.extend((0..ring.count).map(|vertex| on_ring(ring.point.x, ring.point.y, ring.turn(vertex))));
        mesh.uvs.extend((0..=ring.count).map(|vertex| Vec2::new(ring.turn(vertex), 1.0 - travelled / length)));
    }
    for row in 1..rings.len() {
        let (lower, upper) = (&rings[row - 1], &rings[row]);
        let steps = |ring: &Ring| if ring.count > 1 { ring.count } else { 0 };
        let (mut below, mut above) = (0, 0);
        while below < steps(lower) || above < steps(upper) {
            let lower_lags = lower.turn(below) + lower.turn(below + 1) <= upper.turn(above) + upper.turn(above + 1);
            let (first, last) = ((row - 1, below), (row, above));
            let next = if above == steps(upper) || below < steps(lower) && lower_lags {
                below += 1;
                (row - 1, below)
            } else {
                above += 1;
                (row, above)
            };
            mesh.triangles.push([first, next, last].map(|(row, vertex)| starts[row].0 + vertex % rings[row].count));
            mesh.corner_uvs.push([first, next, last].map(|(row, vertex)| starts[row].1 + vertex));
        }
    }
    mesh
}

/// A flat band of `width` along a polyline, at z = 0 and facing +z. Vertices come in pairs, left
/// then right of each point.
pub fn strip(points: &[Vec2], width: f32) -> Mesh {
    let mut points = points.to_vec();
    points.dedup();
    let left = |segment: usize| Some((*points.get(segment + 1)? - points[segment]).normalize_or_zero().perp());
    let mut mesh = Mesh::default();
    for (index, &point) in points.iter().enumerate() {
        let (before, after) = (index.checked_sub(1).and_then(left), left(index));
        let (before, after) = (before.or(after).unwrap_or(Vec2::Y), after.or(before).unwrap_or(Vec2::Y));
        // A mitre, limited so that a hairpin grows no spike.
        let middle = (before + after).normalize_or(before);
        let offset = 0.5 * width * middle / middle.dot(before).max(0.5);
        mesh.positions.extend([(point + offset).extend(0.0), (point - offset).extend(0.0)]);
        if index > 0 {
            let a = 2 * index as u32 - 2;
            mesh.triangles.extend([[a, a + 1, a + 3], [a, a + 3, a + 2]]);
        }
    }
    mesh
}
