//! The shaders against a reference in f64. The reference knows only each body's energy, and finds
//! the forces by differencing it, so it shares no derivative with the shaders.

use glam::DVec3;
use wobble::BodyState;

use crate::trial::{APART, GRAVITY, Trial, farthest};

/// So many that the solver adds next to no damping of its own.
const SUBSTEPS: u32 = 100;
const FRAMES: u32 = 12;

type Energy<'a> = &'a dyn Fn(&[DVec3]) -> f64;

/// Starts the body twice: at rest, and with the keys of `disturbance`.
fn start(body: &str, disturbance: &str) -> (Vec<DVec3>, Trial) {
    let scene = format!("world = {{ substeps = {SUBSTEPS}, air_density = 0 }}\n[[body]]\n{APART}\n{body}\n");
    let rest = Trial::new(&scene).now().bodies.remove(0).particles;
    (rest, Trial::new(&(scene + disturbance)))
}

/// Symplectic Euler. A mass of infinity is a pin.
fn integrate(start: &BodyState, masses: &[f64], energy: Energy, dampers: &[(usize, usize, f64)]) -> Vec<DVec3> {
    let (mut x, mut v) = (start.particles.clone(), start.velocities.clone());
    let (h, nudge) = (1.0 / f64::from(60 * SUBSTEPS), 1e-6);
    for _ in 0..FRAMES * SUBSTEPS {
        let mut forces = vec![DVec3::ZERO; x.len()];
        for (i, axis) in (0..x.len()).flat_map(|i| (0..3).map(move |axis| (i, axis))) {
            let here = x[i][axis];
            let [below, above] = [-nudge, nudge].map(|step| {
                x[i][axis] = here + step;
                energy(&x)
            });
            x[i][axis] = here;
            forces[i][axis] = (below - above) / (2.0 * nudge);
        }
        for &(a, b, damping) in dampers {
            let force = (v[b] - v[a]).project_onto(x[b] - x[a]) * damping;
            forces[a] += force;
            forces[b] -= force;
        }
        for i in (0..x.len()).filter(|&i| masses[i].is_finite()) {
            v[i] += (forces[i] / masses[i] - DVec3::Y * GRAVITY) * h;
            x[i] += v[i] * h;
        }
    }
    x
}

#[track_caller]
fn assert_agree(mut trial: Trial, masses: &[f64], energy: Energy, dampers: &[(usize, usize, f64)], tolerance: f64) {
    let expected = integrate(&trial.now().bodies[0], masses, energy, dampers);
    let end = trial.at(f64::from(FRAMES) / 60.0).bodies.remove(0);
    let error = farthest(&end.particles, &expected);
    assert!(error < tolerance, "{error} m apart");
    let (reported, stored) = (end.elastic_energy, energy(&end.particles));
    assert!((reported / stored - 1.0).abs() < 1e-3, "{reported} J reported, {stored} J stored");
}

/// The particles at the corners of the box between `low` and `high`, x changing fastest.
fn corners<const N: usize>(rest: &[DVec3], low: DVec3, high: DVec3) -> [usize; N] {
    std::array::from_fn(|k| {
        let place = DVec3::select(glam::BVec3::new(k & 1 != 0, k & 2 != 0, k & 4 != 0), high, low);
        rest.iter().position(|p| p.distance(place) < 1e-4).unwrap()
    })
}

#[test]
fn a_tangle_of_springs_matches() {
    let mut random = fastrand::Rng::with_seed(7);
    let mut between = |low: f64, high: f64| low + (high - low) * random.f64();
    let [points, velocities] = [(); 2].map(|()| [(); 6].map(|()| [(); 3].map(|()| between(-0.5, 0.5))));
    let mut masses = [(); 6].map(|()| between(0.1, 2.0));
    let pairs = (0..6).flat_map(|a| (0..a).map(move |b| (a, b)));
    let springs: Vec<_> =
        pairs.map(|(a, b)| (a, b, between(10.0, 400.0), between(0.0, 2.0), between(0.3, 0.9))).collect();
    let written = springs.iter().map(|(a, b, k, c, length)| {
        format!("{{ ends = [{a}, {b}], stiffness = {k}, damping = {c}, length = {length} }},")
    });
    let body = format!(
        "shape = {{ points = {points:?} }}\nmasses = {masses:?}\npin = [{{ indices = [0] }}]\nsprings = [{}]",
        written.collect::<String>()
    );
    let mut velocities = velocities;
    (masses[0], velocities[0]) = (f64::INFINITY, [0.0; 3]);
    let (_, trial) = start(&body, &format!("velocities = {velocities:?}"));
    let energy = |x: &[DVec3]| {
        springs.iter().map(|&(a, b, k, _, length)| k * (x[a].distance(x[b]) - length).powi(2) / 2.0).sum()
    };
    let dampers: Vec<_> = springs.iter().map(|&(a, b, _, c, _)| (a, b, c)).collect();
    assert_agree(trial, &masses, &energy, &dampers, 2e-5);
}

#[test]
fn a_squashed_spinning_lattice_matches() {
    let (side, young, poisson, density) = (0.1_f64, 8e3, 0.4, 900.0);
    let body = format!(
        "shape = {{ box = [0.2, 0.1, 0.1] }}\nresolution = 2
         material = {{ young = {young}, poisson = {poisson}, density = {density}, damping_ratio = 0 }}"
    );
    let (rest, trial) = start(&body, "start_scale = [1.2, 0.8, 1.05]\nspin = [200, -300, 150]");
    let cells =
        [-side, 0.0].map(|x| corners::<8>(&rest, DVec3::new(x, -0.05, -0.05), DVec3::new(x + side, 0.05, 0.05)));
    let mut masses = vec![0.0; rest.len()];
    cells.iter().flatten().for_each(|&i| masses[i] += density * side.powi(3) / 8.0);

    let shear = young / (2.0 * (1.0 + poisson));
    let lame = 2.0 * shear * poisson / (1.0 - 2.0 * poisson);
    let stored = |c: [DVec3; 8]| {
        // An edge spans one axis and has mu a / 4; a face's diagonal spans two and has twice that.
        let spring = |(a, b): (usize, usize)| match f64::from((a ^ b).count_ones()) {
            3.0 => 0.0,
            axes => axes * shear * side / 4.0 * (c[a].distance(c[b]) - side * axes.sqrt()).powi(2),
        };
        let springs: f64 = (0..8).flat_map(|a| (0..a).map(move |b| (a, b))).map(spring).sum();
        let edge = |bit: usize| (0..8).map(|k| c[k | bit] - c[k & !bit]).sum::<DVec3>() / (8.0 * side);
        let swelling = edge(1).cross(edge(2)).dot(edge(4)) - 1.0;
        (springs + (lame - shear) * side.powi(3) * swelling * swelling) / 2.0
    };
    let energy = |x: &[DVec3]| cells.iter().map(|cell| stored(cell.map(|i| x[i]))).sum();
    assert_agree(trial, &masses, &energy, &[], 2e-5);
}

#[test]
fn a_stretched_spinning_sheet_matches() {
    let (side, stiffness, density) = (0.1_f64, 20.0, 2.0);
    let body = format!(
        "shape = {{ sheet = [0.3, 0.2] }}\nresolution = 3\nrotation = [90, 0, 0]
         material = {{ stretch_stiffness = {stiffness}, bend_stiffness = 0, area_density = {density}, damping_ratio = 0 }}"
    );
    let (rest, trial) = start(&body, "start_scale = [1.2, 1, 0.9]\nspin = [200, -300, 150]");
    let lows = [-0.15, -0.05, 0.05].map(|x| [-0.1, 0.0].map(|y| DVec3::new(x, y, 0.0)));
    let quads: Vec<[usize; 4]> =
        lows.iter().flatten().map(|&low| corners(&rest, low, low + DVec3::new(side, side, 0.0))).collect();
    let mut masses = vec![0.0; rest.len()];
    quads.iter().flatten().for_each(|&i| masses[i] += density * side * side / 4.0);

    // Each square has half a thread along each side, and a hundredth of one across each diagonal.
    let threads = [(0, 1, 0.5), (2, 3, 0.5), (0, 2, 0.5), (1, 3, 0.5), (0, 3, 0.01), (1, 2, 0.01)];
    let energy = |x: &[DVec3]| {
        let thread = |quad: &[usize; 4], (a, b, share): (usize, usize, f64)| {
            let stretch = x[quad[a]].distance(x[quad[b]]) - if a + b == 3 { side * 2_f64.sqrt() } else { side };
            let slack = if stretch < 0.0 { 0.2 } else { 1.0 };
            share * slack * stiffness * stretch * stretch / 2.0
        };
        quads.iter().flat_map(|quad| threads.map(|ends| thread(quad, ends))).sum()
    };
    assert_agree(trial, &masses, &energy, &[], 2e-5);
}
