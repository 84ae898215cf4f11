//! Standard experiments on real materials, well past small strains. The tests hold these to their tolerances too.

use std::f64::consts::{PI, TAU};

use wobble::glam::{DVec2, DVec3, Vec3Swizzles};
use wobble::{BodyState, Result, Snapshot};

use super::cases::{APART, Curve, Figure, GRAVITY, record};

/// The keys of a cloth with this mesh.
fn cloth_of(positions: &[DVec3], triangles: &[[usize; 3]]) -> String {
    let positions: Vec<[f64; 3]> = positions.iter().map(DVec3::to_array).collect();
    format!("kind = 'cloth'\nshape.mesh = {{ positions = {positions:?}, triangles = {triangles:?} }}")
}

/// The points of Bickley's heavy elastica of length 1, at even steps along it. `load` is its weight for each metre,
/// times its length cubed, over its bending stiffness. Its slope a obeys a'' = -load (1 - s) cos a.
fn elastica(load: f64) -> Vec<DVec2> {
    const STEPS: usize = 2000;
    let step = (STEPS as f64).recip();
    // From the tip, which is not bent, back to the clamp.
    let slopes_from = |tip: f64| {
        let (mut slope, mut bend, mut slopes) = (tip, 0.0, Vec::new());
        for i in 0..STEPS {
            slopes.push(slope);
            bend += load * (i + 1) as f64 * step * slope.cos() * step;
            slope -= bend * step;
        }
        slopes
    };
    let halve = |(low, high): (f64, f64), _| {
        let tip = low.midpoint(high);
        if slopes_from(tip).iter().all(|&slope| slope > 0.0) { (low, tip) } else { (tip, high) }
    };
    let (_, tip) = (0..40).fold((0.0, PI / 2.0), halve);
    let mut points = vec![DVec2::ZERO];
    for slope in slopes_from(tip).into_iter().rev() {
        points.push(points[points.len() - 1] + DVec2::from_angle(-slope) * step);
    }
    points
}

/// The length of an overhang, m.
const OVERHANG: f64 = 0.2;

/// A strip from x = -0.02 to its tip, with its diagonals at random, and its vertices too beyond the clamp.
fn ragged_overhang(columns: usize) -> String {
    let (mut random, rows) = (fastrand::Rng::with_seed(1), columns / 5);
    let cell = DVec2::new((OVERHANG + 0.02) / columns as f64, 0.04 / rows as f64);
    let (mut positions, mut triangles) = (Vec::new(), Vec::new());
    for (column, row) in (0..=columns).flat_map(|column| (0..=rows).map(move |row| (column, row))) {
        let mut place = DVec2::new(column as f64, row as f64) * cell - 0.02;
        if place.x > 1e-4 && column < columns && (1..rows).contains(&row) {
            place += (DVec2::new(random.f64(), random.f64()) - 0.5) * cell * 0.5;
        }
        if column < columns && row < rows {
            let mut quad = [0, 1, rows + 2, rows + 1].map(|step| positions.len() + step);
            quad.rotate_left(random.usize(0..2));
            triangles.extend([[quad[0], quad[1], quad[2]], [quad[0], quad[2], quad[3]]]);
        }
        positions.push(DVec3::new(place.x, 0.0, place.y));
    }
    cloth_of(&positions, &triangles)
}

/// The heights, by the distance from the clamp, of a sheet, a ragged mesh and a rope that droop under this `load`.
/// Their `cells` are a multiple of 11, so that the clamp ends at a particle.
pub fn overhangs(load: f64, cells: usize) -> Result<Vec<(String, Curve)>> {
    let (density, radius) = (0.2, 0.004);
    let rigidity_over_weight = GRAVITY * OVERHANG.powi(3) / load;
    let cloth = format!(
        "material = {{ stretch_stiffness = 100, area_density = {density}, bend_stiffness = {} }}",
        density * rigidity_over_weight
    );
    let young = 4000.0 * rigidity_over_weight / (radius * radius);
    let rope = format!("rope = {{ length = 0.22, radius = {radius} }}");
    let bodies = [
        ("sheet", format!("shape.sheet = [0.22, 0.04]\nposition = [0.09, 0, 0]\n{cloth}")),
        ("ragged mesh", format!("{}\n{cloth}", ragged_overhang(cells))),
        ("rope", format!("shape.{rope}\nposition = [0.09, 0, 0]\nmaterial = {{ young = {young}, density = 1000 }}")),
    ];
    let exact = elastica(load);
    let droop = |(name, keys): (&str, String)| {
        let scene = format!(
            "world = {{ velocity_decay = 12, air_density = 0, max_substeps = 2000 }}
             [[body]]\n{APART}\n{keys}\nresolution = {cells}\npin = [{{ min = [-1, -1, -1], max = [1e-4, 1, 1] }}]"
        );
        let states = record(&scene, 90, 90)?;
        let pairs = states[0].bodies[0].particles.iter().zip(&states[1].bodies[0].particles);
        let edge = states[0].bodies[0].particles.iter().map(|p| p.z).fold(f64::MIN, f64::max);
        let mut along: Vec<_> = pairs.filter(|(was, _)| was.x > -1e-4 && was.z > edge - 1e-4).collect();
        along.sort_by(|a, b| a.0.x.total_cmp(&b.0.x));
        let point = |(was, is): (&DVec3, &DVec3)| {
            let index = (was.x / OVERHANG * (exact.len() - 1) as f64).round() as usize;
            (was.x, Figure { measured: is.y, exact: OVERHANG * exact[index].y })
        };
        Ok((name.to_owned(), Curve(along.into_iter().map(point).collect())))
    };
    bodies.into_iter().map(droop).collect()
}

/// The radii of the cloth and of the disc that it lies on in Cusick's test, m.
const SPECIMEN: f64 = 0.15;
const SUPPORT: f64 = 0.09;

/// A circle of rings, which have six more vertices each. It is not quite flat, so that it has a way to fold.
fn specimen(rings: usize) -> (Vec<DVec3>, Vec<[usize; 3]>) {
    let mut random = fastrand::Rng::with_seed(1);
    let (mut positions, mut triangles, mut inner) = (vec![DVec3::ZERO], Vec::new(), 0..1);
    for ring in 1..=rings {
        let outer = positions.len()..positions.len() + 6 * ring;
        for k in 0..outer.len() {
            let point = DVec2::from_angle(TAU * k as f64 / outer.len() as f64) * SPECIMEN * ring as f64 / rings as f64;
            positions.push(DVec3::new(point.x, 1e-5 * random.f64(), point.y));
            let [under, next_under] = [0, 1].map(|step| inner.start + (k - k / ring + step) % inner.len());
            let next = outer.start + (k + 1) % outer.len();
            triangles.push([outer.start + k, under, next]);
            triangles.extend(((k + 1) % ring != 0).then_some([under, next_under, next]));
        }
        inner = outer;
    }
    (positions, triangles)
}

/// The area that these triangles cover when seen from above, m².
fn shadow(vertices: &[DVec3], triangles: &[[usize; 3]]) -> f64 {
    const PIXEL: f64 = 5e-4;
    let mut pixels = std::collections::BTreeSet::new();
    for triangle in triangles {
        let [a, b, c] = triangle.map(|corner| vertices[corner].xz() / PIXEL);
        let (low, high) = (a.min(b).min(c).floor().as_ivec2(), a.max(b).max(c).ceil().as_ivec2());
        let is_inside = |&(x, y): &(i32, i32)| {
            let point = DVec2::new(x.into(), y.into());
            let sides = [(a, b), (b, c), (c, a)].map(|(from, to)| (to - from).perp_dot(point - from) > 0.0);
            sides == [sides[0]; 3]
        };
        pixels.extend((low.x..=high.x).flat_map(|x| (low.y..=high.y).map(move |y| (x, y))).filter(is_inside));
    }
    pixels.len() as f64 * PIXEL * PIXEL
}

/// Cusick's drape coefficient (ISO 9073-9): the share of a circle's overhang that still casts a shadow. The cloth has
/// twice as many cells across as it has `rings`, which are a multiple of 5, so that one lies on the disc's rim.
pub fn drape(preset: &str, rings: usize) -> Result<f64> {
    let (positions, triangles) = specimen(rings);
    let scene = format!(
        "world = {{ velocity_decay = 10, max_substeps = 2000 }}
         [[body]]\n{APART}\n{}\nmaterial = '{preset}'\nresolution = {}\npin = [{{ region = 'disc' }}]
         regions = [{{ name = 'disc', within.shape.cylinder = {{ radius = {}, height = 0.1 }} }}]",
        cloth_of(&positions, &triangles),
        2 * rings,
        SUPPORT + 1e-3,
    );
    let area = shadow(&record(&scene, 50, 50)?[1].bodies[0].vertices, &triangles);
    Ok((area / PI - SUPPORT * SUPPORT) / (SPECIMEN * SPECIMEN - SUPPORT * SUPPORT))
}

/// A track that goes to each of these values in turn in a quarter of a second, and rests there as long.
fn steps(target: &str, first: &str, values: impl Iterator<Item = String>) -> String {
    let values: Vec<String> = [first.to_owned()].into_iter().chain(values.flat_map(|it| [it.clone(), it])).collect();
    let times: Vec<f64> = (0..values.len()).map(|i| i as f64 / 4.0).collect();
    format!(
        "animate = [{{ target = '{target}', times = {times:?}, values = [{}], ease = 'smooth' }}]",
        values.join(",")
    )
}

/// The nominal stress in a bar of 0.4 x 0.05 x 0.05 m, kPa, by the stretch of its middle, as its ends are pulled to
/// these `stretches`. That of rubber is mu (s - 1 / s^2).
pub fn rubber(model: &str, stretches: &[f64]) -> Result<Curve> {
    let (young, poisson, side) = (1e5, 0.48, 0.05);
    let scene = format!(
        "world = {{ gravity = [0, 0, 0], air_density = 0, velocity_decay = 30 }}
         probe = [{{ body = 'bar', pin = 'grip' }}]\n{}
         [[body]]\n{APART}\nname = 'bar'\nshape.box = [0.4, {side}, {side}]\nresolution = 16
         material = {{ young = {young}, poisson = {poisson}, density = 100, damping_ratio = 0.7, model = '{model}' }}
         pin = [{{ min = [-1, -1, -1], max = [-0.199, 1, 1] }},
                {{ name = 'grip', min = [0.199, -1, -1], max = [1, 1, 1] }}]",
        steps("grip.position", "[0, 0, 0]", stretches.iter().map(|it| format!("[{}, 0, 0]", 0.4 * (it - 1.0)))),
    );
    let states = record(&scene, 30 * stretches.len() as u32, 30)?;
    let mark = |x: f64| states[0].bodies[0].particles.iter().position(|p| (p.x - x).abs() < 1e-4).unwrap_or(0);
    let point = |state: &Snapshot| {
        let particles = &state.bodies[0].particles;
        let stretch = (particles[mark(0.05)].x - particles[mark(-0.05)].x) / 0.1;
        let exact = young / (2.0 * (1.0 + poisson)) * (stretch - stretch.powi(-2));
        (stretch, Figure { measured: state.probes[0].values[0].1.abs() / (side * side) / 1e3, exact: exact / 1e3 })
    };
    Ok(Curve(states[1..].iter().map(point).collect()))
}

/// The pressure in a latex balloon of radius 0.1 m, Pa, by its stretch, as it is filled a step at a time. It is the
/// work that a step does on the skin, over the volume that it adds. That of rubber is 2 K (1 / s - 1 / s^7) / 3 r,
/// which is highest at a stretch of 7^(1/6) = 1.38.
pub fn rubber_balloon(stretches: &[f64]) -> Result<Curve> {
    let (radius, stiffness) = (0.1, 300.0);
    let scene = format!(
        "world = {{ gravity = [0, 0, 0], velocity_decay = 60 }}\n{}
         [[body]]\n{APART}\nname = 'ball'\nkind = 'balloon'\nshape.sphere = {radius}\nresolution = 10
         material = {{ preset = 'latex', model = 'neo_hookean' }}",
        steps("ball.inflation", "1", stretches.iter().map(|it| it.powi(3).to_string())),
    );
    let states = record(&scene, 30 * stretches.len() as u32, 30)?;
    let point = |pair: &[Snapshot]| {
        let [before, after]: [&BodyState; 2] = [0, 1].map(|i| &pair[i].bodies[0]);
        let stretch = (before.volume.midpoint(after.volume) / states[0].bodies[0].volume).cbrt();
        let measured = (after.elastic_energy - before.elastic_energy) / (after.volume - before.volume);
        (stretch, Figure { measured, exact: 2.0 * stiffness / (3.0 * radius) * (stretch.recip() - stretch.powi(-7)) })
    };
    Ok(Curve(states[1..].windows(2).map(point).collect()))
}

/// Where a curve is highest, by a parabola through the three points there.
pub fn peak(curve: &Curve) -> f64 {
    let highest = curve.0.windows(3).max_by(|a, b| a[1].1.measured.total_cmp(&b[1].1.measured)).unwrap_or(&curve.0);
    let [(left, rising), (right, falling)] = [0, 1].map(|i| {
        let ((from, a), (to, b)) = (highest[i], highest[i + 1]);
        (from.midpoint(to), (b.measured - a.measured) / (to - from))
    });
    left + (right - left) * rising / (rising - falling)
}
