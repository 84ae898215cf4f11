//! Cloth and balloons from any triangles: membranes, joined by hinges.

use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;

use super::binding::on_nearest_triangles;
use super::body::{Draft, Order, Structure};
use super::hull::Hull;
use super::sheet::HALF_THICKNESS;
use crate::Result;
use crate::geometry::{self, area_vector, corners};
use crate::scene::Shape;

const USUAL_CELLS: u32 = 16;
/// Without a `resolution`, a mesh keeps its own edges if it has this many along its longest side.
const OWN_CELLS: [f32; 2] = [12.0, 32.0];
/// A particle whose squared frequency is over this times the median is made heavier.
const STIFFEST: f64 = 1.5;
/// How much shorter a hinge's levers may get before it is eased.
const LEVER_ROOM: f32 = 1.4;

#[derive(Debug, Clone, Copy)]
pub struct Hinge {
    /// The ends of the edge, then the tips of the wings.
    pub particles: [u32; 4],
    /// Radians.
    pub rest_angle: f32,
    /// Times the bending stiffness, N·m per radian.
    pub weight: f32,
    /// The most that the angle's gradients may add up to, 1/m.
    pub reach: f32,
}

impl Hinge {
    /// The angle between the wings, and the length of its gradient at each particle.
    pub fn measure([start, end, left, right]: [Vec3; 4]) -> (f32, [f32; 4]) {
        let (edge, left, right) = (end - start, left - start, right - start);
        let along = edge.normalize_or_zero();
        let (a, b) = (along.cross(left), right.cross(along));
        let tips = Vec2::new(left.dot(edge), right.dot(edge)) / edge.length_squared();
        let levers = Vec2::new(a.length(), b.length()).recip();
        let angle = b.cross(a).dot(along).atan2(a.dot(b));
        (angle, [(tips - 1.0).abs().dot(levers), tips.abs().dot(levers), levers.x, levers.y])
    }
}

pub struct Shell {
    pub triangles: Vec<[u32; 3]>,
    pub hinges: Vec<Hinge>,
    /// Around a tube: its rings of particles, each in order.
    pub rings: Vec<Vec<u32>>,
}

impl Shell {
    /// A triangle laid flat with its first corner at the origin: the x of its second corner, then
    /// the x and y of its third.
    pub fn flattened([a, b, c]: [Vec3; 3]) -> Vec3 {
        let along = (b - a).normalize_or_zero();
        Vec3::new(a.distance(b), along.dot(c - a), along.cross(c - a).length())
    }
}

fn hinges(rest: &[Vec3], triangles: &[[u32; 3]]) -> Vec<Hinge> {
    let mut wings: FxHashMap<[u32; 2], u32> = FxHashMap::default();
    let mut hinges = Vec::new();
    for &[a, b, c] in triangles {
        for [start, end, tip] in [[a, b, c], [b, c, a], [c, a, b]] {
            let Some(other) = wings.insert([start.min(end), start.max(end)], tip).filter(|&other| other != tip) else {
                continue;
            };
            let particles = [start, end, tip, other];
            let points = particles.map(|i| rest[i as usize]);
            let (rest_angle, gradients) = Hinge::measure(points);
            // |edge|^2 over the two wings' area makes a bent sheet store B k^2 / 2 for each m^2.
            let weight = 2.0 * points[0].distance(points[1]) / (gradients[2].recip() + gradients[3].recip());
            hinges.push(Hinge { particles, rest_angle, weight, reach: LEVER_ROOM * gradients.iter().sum::<f32>() });
        }
    }
    hinges
}

/// For each particle, a bound on the stiffness that its triangles give it for each N/m.
fn membrane_stiffness(rest: &[Vec3], triangles: &[[u32; 3]]) -> Vec<f64> {
    let mut sums = vec![0.0; rest.len()];
    for &triangle in triangles {
        let shape = Shell::flattened(corners(rest, triangle)).as_dvec3();
        let area = shape.x * shape.z / 2.0;
        let squares = shape.x.powi(2) + shape.y.powi(2) + (shape.x - shape.y).powi(2) + 2.0 * shape.z.powi(2);
        // The larger eigenvalue of the triangle's Laplacian, whose two eigenvalues multiply to 3/4.
        let half_trace = squares / (8.0 * area);
        let largest = half_trace + (half_trace.powi(2) - 0.75).max(0.0).sqrt();
        triangle.iter().for_each(|&i| sums[i as usize] += largest);
    }
    sums
}

/// Raises the lightest masses so that no particle needs far more substeps than most, and keeps the
/// total. Returns the highest stiffness over mass.
pub fn even_out(masses: &mut [f32], stiffness: &[f64]) -> f64 {
    let rates = |masses: &[f32]| stiffness.iter().zip(masses).map(|(k, &m)| k / f64::from(m)).collect::<Vec<f64>>();
    let total: f64 = masses.iter().map(|&m| f64::from(m)).sum();
    let mut sorted = rates(masses);
    sorted.sort_by(f64::total_cmp);
    let ceiling = STIFFEST * sorted[sorted.len() / 2].max(1e-30);
    masses.iter_mut().zip(stiffness).for_each(|(mass, k)| *mass = mass.max((k / ceiling) as f32));
    let share = (total / masses.iter().map(|&m| f64::from(m)).sum::<f64>()) as f32;
    masses.iter_mut().for_each(|mass| *mass *= share);
    rates(masses).into_iter().fold(0.0, f64::max)
}

fn rings(rest: &[Vec3]) -> Vec<Vec<u32>> {
    let mut order: Vec<u32> = (0..rest.len() as u32).collect();
    let key = |&i: &u32| (rest[i as usize].y, rest[i as usize].z.atan2(rest[i as usize].x));
    order.sort_by(|a, b| key(a).0.total_cmp(&key(b).0).then(key(a).1.total_cmp(&key(b).1)));
    let rings: Vec<Vec<u32>> = order.chunk_by(|a, b| key(a).0 == key(b).0).map(<[u32]>::to_vec).collect();
    // The first and last are the ends, with their caps.
    rings[1..rings.len().max(2) - 1].iter().filter(|ring| ring.len() > 2).cloned().collect()
}

/// Drops the triangles with no area, and the vertices that are then unused.
fn compact(rest: &[Vec3], triangles: Vec<[u32; 3]>, edge: f32) -> (Vec<Vec3>, Vec<[u32; 3]>) {
    let sound = |t: &[u32; 3]| area_vector(corners(rest, *t)).length() > 1e-4 * edge * edge;
    let mut triangles: Vec<[u32; 3]> = triangles.into_iter().filter(sound).collect();
    let mut used: Vec<u32> = triangles.concat();
    used.sort_unstable();
    used.dedup();
    triangles.iter_mut().flatten().for_each(|i| *i = used.partition_point(|other| other < i) as u32);
    (used.iter().map(|&i| rest[i as usize]).collect(), triangles)
}

pub fn build(order: Order) -> Result<Draft> {
    let spec = order.spec;
    let is_tube = matches!(spec.placement.shape, Shape::Tube(_));
    let is_even = is_tube || matches!(spec.placement.shape, Shape::Sphere(_));
    let cells = spec.resolution.unwrap_or(USUAL_CELLS);
    let coarse = order.mesh(USUAL_CELLS)?;
    let (low, high) = coarse.bounds();
    let longest = (high - low).max_element();
    order.check_count(1.2 * coarse.area() * (f64::from(cells) / longest).powi(2))?;
    let mesh = if is_even { order.mesh(cells)? } else { coarse };

    let welded = geometry::weld(&mesh);
    let own_edge = (mesh.area() / welded.triangles.len().max(1) as f64 / 0.433).sqrt() as f32;
    let edge = match spec.resolution {
        _ if is_even => own_edge,
        None if matches!(spec.placement.shape, Shape::Mesh(_)) => {
            own_edge.clamp(longest as f32 / OWN_CELLS[1], longest as f32 / OWN_CELLS[0])
        }
        _ => longest as f32 / cells as f32,
    };
    let (rest, triangles) =
        if is_even { (welded.positions, welded.triangles) } else { geometry::cloth_surface(&welded, edge) };
    let (rest, triangles) = compact(&rest, triangles, edge);
    if triangles.is_empty() {
        return Err(order
            .error("shape", "the shape has no area to make cloth of; raise `resolution`, or use a mesh with faces"));
    }

    let areas: Vec<f64> = triangles.iter().map(|&t| f64::from(area_vector(corners(&rest, t)).length())).collect();
    let density = spec.material().area_density * mesh.area() / areas.iter().sum::<f64>();
    let mut masses = vec![0.0; rest.len()];
    for (triangle, area) in triangles.iter().zip(areas) {
        triangle.iter().for_each(|&i| masses[i as usize] += (area * density / 3.0) as f32);
    }
    let stretching = even_out(&mut masses, &membrane_stiffness(&rest, &triangles));
    let hinges = hinges(&rest, &triangles);
    let mut bending = vec![0.0; rest.len()];
    for hinge in &hinges {
        let gradients = Hinge::measure(hinge.particles.map(|i| rest[i as usize])).1;
        for (i, gradient) in hinge.particles.into_iter().zip(gradients) {
            bending[i as usize] += f64::from(hinge.weight * gradient * hinge.reach / masses[i as usize]);
        }
    }
    let hull = Hull::of_triangles(rest.clone(), triangles.clone());
    // Cloth has two sides even when it is closed; only gas keeps things out.
    let hull = Hull { closed: hull.closed && spec.gas().is_some(), ..hull };
    Ok(Draft {
        bindings: on_nearest_triangles(&rest, &triangles, &mesh.positions),
        volume: if spec.gas().is_some() { geometry::enclosed_volume(&mesh) } else { 0.0 },
        hull: hull.on_particles().thickened(spec.contact.thickness, HALF_THICKNESS * edge, false),
        structure: Structure::Shell(Shell {
            triangles,
            hinges,
            rings: if is_tube { rings(&rest) } else { Vec::new() },
        }),
        unit_rates: [stretching, bending.into_iter().fold(0.0, f64::max)],
        spacing: edge,
        exposed: Vec::new(),
        rest,
        masses,
        mesh,
    })
}
