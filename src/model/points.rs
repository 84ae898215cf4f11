//! Networks of bare particles: listed one by one, or laid out as a scaffold.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3, UVec2, Vec3};

use super::binding::Binding;
use super::body::{Body, Draft, Order, Spring, Structure};
use super::hull::{Hull, segment};
use super::sheet;
use crate::geometry::Mesh;
use crate::scene::{self, Layout, Scaffold};

/// The spacing of points that no spring joins, m.
const LONE_SPACING: f32 = 0.25;

fn draft(order: Order, mesh: Mesh, masses: Vec<f32>, springs: Vec<Spring>, radius: Option<f64>) -> Draft {
    let rest = mesh.positions.clone();
    let mut lengths: Vec<f32> = springs.iter().map(|spring| spring.rest).filter(|&length| length > 0.0).collect();
    lengths.sort_by(f32::total_cmp);
    let spacing = lengths.get(lengths.len() / 4).copied().unwrap_or(LONE_SPACING);
    let mut faces: Vec<[u32; 3]> = springs.iter().map(|spring| segment(spring.ends[0], spring.ends[1])).collect();
    let mut joined = vec![false; rest.len()];
    faces.iter().flatten().for_each(|&i| joined[i as usize] = true);
    faces.extend((0..).zip(joined).filter(|(_, joined)| !joined).map(|(i, _)| [i; 3]));
    let thickness = order.spec.contact.thickness.or(radius.map(|radius| 2.0 * radius));
    let hull = Hull { rest: rest.clone(), faces, ..Hull::default() };
    Draft {
        bindings: (0..rest.len() as u32).map(Binding::at).collect(),
        hull: hull.on_particles().thickened(thickness, (0.15 * spacing).min(0.05), false),
        structure: Structure::Written(springs),
        exposed: Vec::new(),
        volume: 0.0,
        unit_rates: [0.0; 2],
        rest,
        masses,
        spacing,
        mesh,
    }
}

/// The springs get their stiffness in [`join`], once the pins are known.
pub fn listed(order: Order, points: &[DVec3]) -> Draft {
    let mesh = order.sized_points(points);
    let spring = |written: &scene::Spring| {
        let [a, b] = written.ends.map(|end| mesh.positions[end as usize]);
        Spring {
            ends: written.ends,
            rest: written.length.map_or(a.distance(b), |l| l as f32),
            stiffness: 0.0,
            damping: 0.0,
        }
    };
    let springs = order.spec.springs.iter().map(spring).collect();
    let masses = (0..points.len()).map(|i| order.spec.point_mass(i) as f32).collect();
    draft(order, mesh, masses, springs, order.spec.radius)
}

/// Gives listed springs their stiffness and damping, which may depend on what their ends weigh.
pub fn join(spec: &scene::Body, body: &mut Body) {
    let inverse_masses = body.free_inverse_masses();
    let Structure::Written(springs) = &mut body.structure else { return };
    for (spring, written) in springs.iter_mut().zip(&spec.springs) {
        let mobility: f64 = spring.ends.iter().map(|&end| inverse_masses[end as usize]).sum();
        let (stiffness, damping) = written.coefficients(if mobility > 0.0 { mobility.recip() } else { 1.0 });
        (spring.stiffness, spring.damping) = (stiffness as f32, damping as f32);
    }
}

impl Body {
    /// 1/kg for each particle, and 0 where it is pinned.
    pub fn free_inverse_masses(&self) -> Vec<f64> {
        let mut inverse: Vec<f64> = self.masses.iter().map(|&mass| f64::from(mass).recip()).collect();
        self.pins.iter().flat_map(|pin| &pin.particles).for_each(|&i| inverse[i as usize] = 0.0);
        inverse
    }
}

/// Where a node lies in a square of side 1. Rows run from the top, or from the outside inward.
fn node(scaffold: &Scaffold, column: u32, row: u32) -> DVec2 {
    let along = |i: u32, count: u32| if count > 1 { f64::from(i) / f64::from(count - 1) } else { 0.5 };
    let (u, v) = (along(column, scaffold.columns), along(row, scaffold.rows));
    let clockwise = |turns: f64| DVec2::new((TAU * turns).sin(), (TAU * turns).cos());
    let around = f64::from(column) / f64::from(scaffold.columns);
    match scaffold.layout {
        Layout::Plain => DVec2::new(u - 0.5, 0.5 - v),
        Layout::Graded => DVec2::new(u * (1.0 + u) / 2.0 - 0.5, 0.5 - v * (1.0 + v) / 2.0),
        Layout::Radial => clockwise(around) * (0.5 - 0.35 * v),
        Layout::Spiral => clockwise(around) * (0.5 - 0.38 * (f64::from(row) + around) / f64::from(scaffold.rows)),
    }
}

pub fn scaffold(order: Order, scaffold: &Scaffold) -> Draft {
    let (columns, count) = (scaffold.columns, scaffold.columns * scaffold.rows);
    let place = |i: u32| (node(scaffold, i % columns, i / columns) * DVec2::from(scaffold.size)).extend(0.0);
    let mesh = order.sized_points(&(0..count).map(place).collect::<Vec<_>>());
    let round = matches!(scaffold.layout, Layout::Radial | Layout::Spiral);
    // A round layout has one more column, which is the first again, or the next turn's first.
    let wide = columns + u32::from(round);
    let wrapped = |i: u32| match scaffold.layout {
        Layout::Radial => i / wide * columns + i % wide % columns,
        _ => i / wide * columns + i % wide,
    };
    let mut ends: Vec<[u32; 2]> = sheet::edges(UVec2::new(wide, scaffold.rows), order.spec.diagonals)
        .into_iter()
        .map(|ends| ends.map(wrapped))
        .map(|[a, b]| [a.min(b), a.max(b)])
        .filter(|&[a, b]| a != b && b < count)
        .collect();
    ends.sort_unstable();
    ends.dedup();
    let mut random = fastrand::Rng::with_seed(scaffold.seed.into());
    let spring = |ends: [u32; 2]| {
        let [a, b]: [Vec3; 2] = ends.map(|end| mesh.positions[end as usize]);
        let stiffness = scaffold.stiffness * (1.0 + scaffold.stiffness_variation * (2.0 * random.f64() - 1.0));
        Spring { ends, rest: a.distance(b), stiffness: stiffness as f32, damping: scaffold.damping as f32 }
    };
    let springs = ends.into_iter().map(spring).collect();
    draft(order, mesh, vec![scaffold.mass as f32; count as usize], springs, order.spec.radius)
}

/// An estimate of a network's slowest wobble along its springs, rad/s: the Rayleigh quotient of a
/// stretch about the pins or the centre, along each axis and all ways at once.
pub fn slowest_frequency(body: &Body, springs: &[Spring]) -> f64 {
    let inverse_masses = body.free_inverse_masses();
    let weighted = body.rest.iter().zip(&body.masses).map(|(p, &m)| p.as_dvec3() * f64::from(m));
    let still = body.pins.first().map_or_else(|| weighted.sum::<DVec3>() / body.mass, |pin| pin.center.as_dvec3());
    let quotient = |axes: DVec3| {
        let motion =
            |i: usize| if inverse_masses[i] == 0.0 { DVec3::ZERO } else { (body.rest[i].as_dvec3() - still) * axes };
        let stored = |spring: &Spring| {
            let [a, b] = spring.ends.map(|end| end as usize);
            let along = (body.rest[b] - body.rest[a]).normalize_or_zero().as_dvec3();
            f64::from(spring.stiffness) * (motion(b) - motion(a)).dot(along).powi(2)
        };
        let inertia: f64 =
            body.masses.iter().enumerate().map(|(i, &m)| f64::from(m) * motion(i).length_squared()).sum();
        let spread = body.mass * f64::from(body.extent.max_element()).powi(2);
        (inertia > 1e-6 * spread).then(|| (springs.iter().map(stored).sum::<f64>() / inertia).sqrt())
    };
    let modes = [DVec3::X, DVec3::Y, DVec3::Z, DVec3::ONE].into_iter().filter_map(quotient);
    modes.filter(|&omega| omega > 0.0).reduce(f64::min).unwrap_or(0.0)
}
