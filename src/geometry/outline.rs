//! Flat shapes given by their borders, filled or extruded into meshes.

use std::f32::consts::TAU;

use glam::{DVec2, Vec2, Vec3};

use super::remesh::Editor;
use super::topology::Sides;
use super::{ABSENT, Mesh};
use crate::{Error, Result};

/// The most points of a polygon; checking that it does not cross itself is quadratic at worst.
const MAX_POLYGON_POINTS: usize = 20_000;

/// The border of a flat shape.
#[derive(Debug, Clone, Default)]
pub struct Outline {
    /// Anticlockwise around each piece and clockwise around each hole.
    pub loops: Vec<Vec<Vec2>>,
}

/// The outline through `points`, which may run either way and may repeat the first at the end.
pub fn polygon(points: &[Vec2]) -> Result<Outline> {
    let refuse = |message: String| Err(Error::Input(message));
    if points.len() > MAX_POLYGON_POINTS {
        return refuse(format!(
            "the polygon has {} points and the limit is {MAX_POLYGON_POINTS}; use fewer, or a mesh file",
            points.len()
        ));
    }
    if let Some(index) = points.iter().position(|point| !point.is_finite()) {
        return refuse(format!("point {index} of the polygon is not a finite number"));
    }
    let mut kept: Vec<usize> = (0..points.len()).collect();
    kept.dedup_by_key(|index| points[*index]);
    if kept.len() > 1 && points[0] == points[kept[kept.len() - 1]] {
        kept.pop();
    }
    let mut border: Vec<Vec2> = kept.iter().map(|&index| points[index]).collect();
    if border.len() < 3 {
        return refuse(format!("a polygon needs at least 3 different points, and this has {}", border.len()));
    }
    if let Some([first, second]) = first_crossing(&border) {
        return refuse(format!(
            "the polygon crosses itself: the side from point {} meets the side from point {} (counting from 0); list the points in order around the shape",
            kept[first], kept[second]
        ));
    }
    let area = signed_area(&border);
    let perimeter: f32 = segments(&border).map(|(a, b)| a.distance(b)).sum();
    if area.abs() <= 1e-7 * perimeter * perimeter {
        return refuse("the polygon has no area: its points lie on one line".into());
    }
    if area < 0.0 {
        border.reverse();
    }
    Ok(Outline { loops: vec![border] })
}

/// A regular polygon about the origin, with its first point on +x.
pub fn circle(radius: f32, points: u32) -> Outline {
    around_origin(points, |_| radius)
}

/// A pebble about the origin. `irregularity`, from 0 to 1, is how far its points stray from
/// `radius`. The same seed gives the same shape.
pub fn random_outline(radius: f32, points: u32, irregularity: f32, seed: u64) -> Outline {
    // A few slow waves make lobes, where independent radii would make spikes.
    let mut random = fastrand::Rng::with_seed(seed);
    let waves = [2.0, 3.0, 4.0, 5.0, 7.0f32].map(|lobes| (lobes, (0.3 + random.f32()) / lobes, TAU * random.f32()));
    let total: f32 = waves.iter().map(|wave| wave.1).sum();
    around_origin(points, |angle| {
        let swell: f32 = waves.iter().map(|(lobes, height, phase)| height * (lobes * angle + phase).sin()).sum();
        radius * (1.0 + 0.8 * irregularity.clamp(0.0, 1.0) * swell / total)
    })
}

fn around_origin(points: u32, radius: impl Fn(f32) -> f32) -> Outline {
    let count = points.max(3);
    let angles = (0..count).map(|index| TAU * index as f32 / count as f32);
    Outline { loops: vec![angles.map(|angle| radius(angle) * Vec2::from_angle(angle)).collect()] }
}

impl Outline {
    /// The shape at z = 0, facing +z, in round triangles with no edge over `max_edge`. The
    /// outline's own points come first.
    pub fn fill(&self, max_edge: f32) -> Mesh {
        let positions: Vec<Vec3> = self.loops.iter().flatten().map(|point| point.extend(0.0)).collect();
        let slack = vec![0.0; positions.len()];
        let mut editor = Editor::new(positions, &self.triangulate(), slack, max_edge);
        editor.refine(max_edge);
        for _ in 0..2 {
            editor.relax_poor_vertices(0.9, max_edge);
            editor.flip_to_delaunay(max_edge);
        }
        let (positions, triangles) = editor.finish();
        Mesh::new(positions, triangles)
    }

    /// The shape as a closed slab of `depth`, centred in z, with cells no wider than `max_edge`.
    pub fn extrude(&self, depth: f32, max_edge: f32) -> Mesh {
        let face = self.fill(max_edge);
        let count = face.positions.len() as u32;
        let layers = if max_edge > 0.0 { (depth / max_edge).ceil().max(1.0) as u32 } else { 1 };
        let lifted = |point: Vec3, layer: u32| point.with_z(depth * (layer as f32 / layers as f32 - 0.5));
        let mut mesh = Mesh::default();
        for layer in [layers, 0] {
            mesh.positions.extend(face.positions.iter().map(|&point| lifted(point, layer)));
        }
        mesh.triangles.extend(&face.triangles);
        mesh.triangles.extend(face.triangles.iter().map(|&[a, b, c]| [a + count, c + count, b + count]));
        let mut columns = vec![ABSENT; count as usize];
        for edge in Sides::new(&face.triangles).by_edge() {
            let [side] = edge else { continue };
            let [a, b] = if side.ascending { side.ends } else { [side.ends[1], side.ends[0]] };
            for end in [a as usize, b as usize] {
                if columns[end] == ABSENT {
                    columns[end] = mesh.positions.len() as u32;
                    mesh.positions.extend((1..layers).map(|layer| lifted(face.positions[end], layer)));
                }
            }
            let at = |end: u32, layer: u32| match layer {
                0 => end + count,
                _ if layer == layers => end,
                _ => columns[end as usize] + layer - 1,
            };
            for layer in 0..layers {
                let quad = [at(a, layer), at(b, layer), at(b, layer + 1), at(a, layer + 1)];
                mesh.triangles.extend([[quad[0], quad[1], quad[2]], [quad[0], quad[2], quad[3]]]);
            }
        }
        mesh
    }

    /// Anticlockwise triangles over the points of all loops, numbered in order.
    fn triangulate(&self) -> Vec<[u32; 3]> {
        let areas: Vec<f32> = self.loops.iter().map(|border| signed_area(border)).collect();
        let pieces = || (0..areas.len()).filter(|&index| areas[index] > 0.0);
        let owners: Vec<Option<usize>> = (0..areas.len())
            .map(|hole| {
                let around = pieces()
                    .filter(|&piece| areas[hole] < 0.0 && winding(&self.loops[piece], self.loops[hole][0]) != 0);
                around.min_by(|&a, &b| areas[a].total_cmp(&areas[b]))
            })
            .collect();
        let starts: Vec<usize> =
            self.loops.iter().scan(0, |next, border| Some(std::mem::replace(next, *next + border.len()))).collect();
        let mut triangles = Vec::new();
        for piece in pieces() {
            let (mut points, mut numbers, mut holes) = (Vec::new(), Vec::new(), Vec::new());
            for index in [piece].into_iter().chain((0..areas.len()).filter(|&hole| owners[hole] == Some(piece))) {
                holes.extend((index != piece).then_some(points.len() as u32));
                numbers.extend((starts[index] as u32..).take(self.loops[index].len()));
                points.extend(&self.loops[index]);
            }
            triangles.extend(
                clip_ears(&points, &holes).into_iter().map(|triangle| triangle.map(|point| numbers[point as usize])),
            );
        }
        triangles
    }
}

/// Triangulates a polygon anticlockwise, using every point. `holes` are where each hole starts.
pub(super) fn clip_ears(points: &[Vec2], holes: &[u32]) -> Vec<[u32; 3]> {
    // Earcut skips a point in line with its neighbours, which would leave a crack beside it.
    let reach = points.iter().map(|point| point.distance(points[0])).fold(0.0, f32::max);
    let nudged = |point: &Vec2| {
        // Seeded by the point, so that one that is listed twice stays one.
        let mut random = fastrand::Rng::with_seed(u64::from(point.x.to_bits()) << 32 | u64::from(point.y.to_bits()));
        point.as_dvec2() + 1e-9 * f64::from(reach) * DVec2::new(random.f64(), random.f64())
    };
    let points: Vec<DVec2> = points.iter().map(nudged).collect();
    let mut indices = Vec::new();
    earcut::Earcut::new().earcut(points.iter().map(|point| point.to_array()), holes, &mut indices);
    let anticlockwise = |&[a, b, c]: &[u32; 3]| {
        let from_first = |point: u32| points[point as usize] - points[a as usize];
        if from_first(b).perp_dot(from_first(c)) < 0.0 { [a, c, b] } else { [a, b, c] }
    };
    indices.as_chunks().0.iter().filter(|[a, b, c]| a != b && b != c && c != a).map(anticlockwise).collect()
}

/// The sides of a closed loop.
pub(super) fn segments(border: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    border.iter().copied().zip(border.iter().copied().cycle().skip(1))
}

fn signed_area(border: &[Vec2]) -> f32 {
    0.5 * segments(border).map(|(a, b)| (a - border[0]).perp_dot(b - border[0])).sum::<f32>()
}

/// How many times a loop runs anticlockwise around a point.
pub(super) fn winding(border: &[Vec2], point: Vec2) -> i32 {
    let turn = |(a, b): (Vec2, Vec2)| match (a.y <= point.y, b.y <= point.y) {
        (true, false) => i32::from((b - a).perp_dot(point - a) > 0.0),
        (false, true) => -i32::from((b - a).perp_dot(point - a) < 0.0),
        _ => 0,
    };
    segments(border).map(turn).sum()
}

/// Two sides that are not neighbours and yet touch.
fn first_crossing(border: &[Vec2]) -> Option<[usize; 2]> {
    let sides: Vec<_> = segments(border).map(|(a, b)| (a.as_dvec2(), b.as_dvec2())).collect();
    let left = |index: usize| sides[index].0.x.min(sides[index].1.x);
    let mut order: Vec<usize> = (0..sides.len()).collect();
    order.sort_by(|&a, &b| left(a).total_cmp(&left(b)));
    order.iter().enumerate().find_map(|(place, &first)| {
        let (a, b) = sides[first];
        let mut beside = order[place + 1..].iter().take_while(|&&second| left(second) <= a.x.max(b.x));
        let second = *beside.find(|&&second| {
            let (c, d) = sides[second];
            (2..sides.len() - 1).contains(&first.abs_diff(second))
                && a.y.min(b.y) <= c.y.max(d.y)
                && c.y.min(d.y) <= a.y.max(b.y)
                && (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) <= 0.0
                && (d - c).perp_dot(a - c) * (d - c).perp_dot(b - c) <= 0.0
        })?;
        Some([first.min(second), first.max(second)])
    })
}
