//! Rays against what was read back from the GPU.

use glam::DVec3;

use super::census::Census;
use super::reading::Reading;
use super::snapshot::Hit;

/// How far along a ray's line it passes through a triangle, if it does. Along the triangle, that is not finite.
pub(crate) fn through(origin: DVec3, direction: DVec3, [a, b, c]: [DVec3; 3]) -> Option<f64> {
    let (normal, [p, q, r]) = ((b - a).cross(c - a), [a, b, c].map(|corner| corner - origin));
    let sides = [p.cross(q), q.cross(r), r.cross(p)].map(|side| side.dot(direction) * normal.dot(direction));
    sides.iter().all(|&side| side >= 0.0).then(|| normal.dot(p) / normal.dot(direction))
}

impl Reading<'_> {
    /// The first visible surface, or bare particle, along a ray of unit direction.
    pub fn cast_ray(&self, census: &Census, origin: DVec3, direction: DVec3) -> Option<Hit> {
        let mut first: Option<(f64, usize)> = None;
        for target in &census.targets {
            let vertices = self.vertices(census.bodies[target.body].slot, &target.skinned);
            let near = |p: &&DVec3| (**p - origin).reject_from_normalized(direction).length() < f64::from(target.reach);
            let points = vertices.iter().filter(near).map(|p| (*p - origin).dot(direction));
            let faces = target
                .mesh
                .triangles
                .iter()
                .filter_map(|triangle| through(origin, direction, triangle.map(|i| vertices[i as usize])));
            for distance in points.chain(faces).filter(|distance| *distance >= 0.0 && distance.is_finite()) {
                first = first.filter(|first| first.0 <= distance).or(Some((distance, target.body)));
            }
        }
        let (distance, body) = first?;
        let (point, member) = (origin + direction * distance, &census.bodies[body]);
        let nearest = (0..)
            .zip(self.positions(member.slot, &member.particles))
            .min_by(|a, b| a.1.distance_squared(point).total_cmp(&b.1.distance_squared(point)))?;
        Some(Hit { body, id: member.id, point, distance, particle: nearest.0 })
    }
}
