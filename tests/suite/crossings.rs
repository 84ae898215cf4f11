//! Tells from vertices alone whether one thing has gone through another.

use std::f64::consts::TAU;

use glam::DVec3;

/// A crossing within this share of a triangle's border, or of an edge's end, may be rounding.
const BORDER: f64 = 1e-3;

#[derive(Clone, Default)]
pub struct Skin {
    pub points: Vec<DVec3>,
    pub triangles: Vec<[usize; 3]>,
    edges: Vec<[usize; 2]>,
}

impl Skin {
    pub fn new(points: Vec<DVec3>, triangles: Vec<[usize; 3]>) -> Self {
        let sides = triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
        let mut edges: Vec<[usize; 2]> = sides.map(|[a, b]| [a.min(b), a.max(b)]).collect();
        edges.sort_unstable();
        edges.dedup();
        Self { points, triangles, edges }
    }

    pub fn drawn(state: &wobble::BodyState, mesh: &wobble::Mesh) -> Self {
        let triangles = mesh.indices.as_chunks().0.iter().map(|t| t.map(|i| mesh.sources[i as usize] as usize));
        Self::new(state.vertices.clone(), triangles.collect())
    }

    /// The middle of a rope.
    pub fn line(points: Vec<DVec3>) -> Self {
        Self { edges: (1..points.len()).map(|i| [i - 1, i]).collect(), points, triangles: Vec::new() }
    }

    fn corners(&self) -> impl Iterator<Item = [DVec3; 3]> {
        self.triangles.iter().map(|triangle| triangle.map(|i| self.points[i]))
    }

    /// The same closed surface, `depth` further in.
    pub fn shrunk(mut self, depth: f64) -> Self {
        let mut normals = vec![DVec3::ZERO; self.points.len()];
        for (triangle, [a, b, c]) in self.triangles.iter().zip(self.corners()) {
            triangle.iter().for_each(|&i| normals[i] += (b - a).cross(c - a));
        }
        self.points.iter_mut().zip(normals).for_each(|(point, normal)| *point -= normal.normalize_or_zero() * depth);
        self
    }

    /// How many of its edges pass through a triangle of `other`, which may be itself.
    pub fn edges_through(&self, other: &Self) -> usize {
        let triangles: Vec<[DVec3; 3]> = other.corners().collect();
        let is_through = |edge: &&[usize; 2]| triangles.iter().any(|&t| pierces(edge.map(|i| self.points[i]), t));
        self.edges.iter().filter(is_through).count()
    }

    /// How often it winds round a point: 1 inside a closed surface, and 0 outside (Van Oosterom and
    /// Strackee 1983, "The solid angle of a plane triangle").
    pub fn winding(&self, point: DVec3) -> f64 {
        let half_angle = |corners: [DVec3; 3]| {
            let [a, b, c] = corners.map(|corner| (corner - point).normalize_or_zero());
            a.dot(b.cross(c)).atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a))
        };
        self.corners().map(half_angle).sum::<f64>() / TAU
    }
}

fn pierces([start, end]: [DVec3; 2], triangle: [DVec3; 3]) -> bool {
    let [a, b, c] = triangle.map(|corner| corner - start);
    let (way, normal) = (end - start, (b - a).cross(c - a));
    let slope = normal.dot(way);
    let is_within = |share: f64| (BORDER..1.0 - BORDER).contains(&share);
    is_within(normal.dot(a) / slope)
        && slope.abs() > BORDER * normal.length() * way.length()
        && [a.cross(b), b.cross(c), c.cross(a)].iter().all(|side| is_within(side.dot(way) / slope))
}

#[test]
fn the_judge_sees_a_crossing_and_an_inside() {
    let corners = vec![DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::Z];
    let solid = Skin::new(corners, vec![[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]);
    let [inner, outer] = [DVec3::splat(0.2), DVec3::new(0.3, 2.0, 0.1)];
    assert!((solid.winding(inner) - 1.0).abs() < 1e-9 && solid.winding(outer).abs() < 1e-9);
    assert_eq!(Skin::line(vec![inner, outer, 2.0 * outer]).edges_through(&solid), 1);
    assert_eq!(solid.edges_through(&solid), 0);
}
