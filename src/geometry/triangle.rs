//! Measurements of single triangles and of sets of points.

use glam::Vec3;

/// The positions of a triangle's corners.
pub fn corners(positions: &[Vec3], [a, b, c]: [u32; 3]) -> [Vec3; 3] {
    [positions[a as usize], positions[b as usize], positions[c as usize]]
}

/// The normal times the area.
pub fn area_vector([a, b, c]: [Vec3; 3]) -> Vec3 {
    0.5 * (b - a).cross(c - a)
}

/// The lowest and highest corner of the points' box; zero for no points.
pub fn bounds_of(points: impl IntoIterator<Item = Vec3>) -> (Vec3, Vec3) {
    let mut points = points.into_iter();
    let first = points.next().unwrap_or_default();
    points.fold((first, first), |(min, max), point| (min.min(point), max.max(point)))
}

/// The signed volume of the tetrahedron from `apex` to a triangle.
pub(super) fn cone_volume(apex: Vec3, [a, b, c]: [Vec3; 3]) -> f64 {
    let from_apex = |corner: Vec3| corner.as_dvec3() - apex.as_dvec3();
    from_apex(a).dot(from_apex(b).cross(from_apex(c))) / 6.0
}

/// 1 for an equilateral triangle, falling to 0 for a sliver.
pub(super) fn quality([a, b, c]: [Vec3; 3]) -> f32 {
    let squares = a.distance_squared(b) + b.distance_squared(c) + c.distance_squared(a);
    4.0 * 3f32.sqrt() * area_vector([a, b, c]).length() / squares.max(f32::MIN_POSITIVE)
}

/// How far along the segment from `a` to `b` the point nearest to `point` lies, from 0 to 1.
pub(super) fn closest_on_segment(point: Vec3, a: Vec3, b: Vec3) -> f32 {
    ((point - a).dot(b - a) / a.distance_squared(b).max(f32::MIN_POSITIVE)).clamp(0.0, 1.0)
}

/// The point of a triangle nearest to `point`, and its barycentric weights.
pub fn closest_on_triangle(point: Vec3, [a, b, c]: [Vec3; 3]) -> (Vec3, Vec3) {
    let at = |weights: Vec3| (a + weights.y * (b - a) + weights.z * (c - a), weights);
    if let Some(normal) = (b - a).cross(c - a).try_normalize() {
        let facing = |from: Vec3, to: Vec3| (to - from).cross(point - from).dot(normal);
        let areas = Vec3::new(facing(b, c), facing(c, a), facing(a, b));
        if areas.min_element() > 0.0 {
            return at(areas / areas.element_sum());
        }
    }
    let (ab, bc, ca) =
        (closest_on_segment(point, a, b), closest_on_segment(point, b, c), closest_on_segment(point, c, a));
    let nearer = |first: (Vec3, Vec3), second: (Vec3, Vec3)| {
        if first.0.distance_squared(point) <= second.0.distance_squared(point) { first } else { second }
    };
    let best = nearer(at(Vec3::new(1.0 - ab, ab, 0.0)), at(Vec3::new(0.0, 1.0 - bc, bc)));
    nearer(best, at(Vec3::new(ca, 0.0, 1.0 - ca)))
}

pub fn longest_edge([a, b, c]: [Vec3; 3]) -> f32 {
    a.distance(b).max(b.distance(c)).max(c.distance(a))
}
