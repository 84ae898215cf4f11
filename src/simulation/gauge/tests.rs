//! The gauge against the CPU's figures in 64-bit floats.

use glam::{DQuat, DVec3};
use pollster::FutureExt;

use crate::def::{BodyDef, Shape};
use crate::gpu::{ScheduleKind, test_gpu};
use crate::scene::Scene;
use crate::simulation::{Detail, Hit, Setup, Simulation, Snapshot};

/// Every structure and every kind of probe. `X` stands for how far the bodies are from the origin.
const SPACE: &str = r#"
    world = { substeps = 12, wind = [2, 0, 1], velocity_decay = 0.5 }
    skin = [{ body = "jelly", shape = { sphere = 0.05 }, position = [X0, 1.3, 0] }]
    probe = [
        { body = "jelly", particle = 7 }, { body = "jelly", pin = 0 }, { body = "flag", pin = 0 },
        { body = "chain", spring = 2 }, { body = "chain", spring = "muscle" },
    ]
    animate = [
        { target = "muscle.length", times = [0, 1], values = [0.3, 0.9] },
        { target = "jelly.material.density", times = [0, 1], values = [1000, 3000] },
    ]
    [[body]]
    name = "jelly"
    shape = { sphere = 0.2 }
    resolution = 13
    position = [X0, 1, 0]
    spin = [100, 0, 300]
    start_scale = [1.2, 0.8, 1]
    pin = [{ min = [-1e6, 1.12, -1], max = [1e6, 2, 1] }]
    regions = [{ name = "all", min = [-1e6, 0, -1], max = [1e6, 2, 1] }, { name = "one", indices = [3] }]
    APART
    [[body]]
    shape = { box = [0.3, 0.2, 0.25] }
    resolution = 3
    material = { poisson = 0.1, young = 300 }
    position = [X1, 1, 0]
    start_scale = [1, 0.2, 1]
    spin = [0, 900, 0]
    regions = [{ name = "top", min = [-1e6, 1, -1], max = [1e6, 2, 1] }]
    APART
    [[body]]
    name = "flag"
    shape = { sheet = [0.5, 0.8] }
    resolution = 42
    position = [X2, 1, 0]
    pin = [{ indices = [0, 4] }]
    APART
    [[body]]
    shape = { sphere = 0.2 }
    kind = "balloon"
    resolution = 5
    inflation = 1.3
    start_scale = [1, 0.7, 1]
    position = [X3, 1, 0]
    APART
    [[body]]
    shape = { tube = { radius = 0.2, height = 0.4 } }
    kind = "cloth"
    resolution = 5
    material = { bend_stiffness = 0.05 }
    start_scale = [0.7, 1, 1]
    position = [X4, 1, 0]
    APART
    [[body]]
    shape = { rope = { points = [[0, 0, 0], [0.3, 0.1, 0], [0.5, 0, 0.2]] } }
    resolution = 9
    position = [X5, 1, 0]
    pin = [{ indices = [0] }]
    APART
    [[body]]
    shape = { box = [0.3, 0.3, 0.3] }
    kind = "network"
    resolution = 3
    start_scale = [1.2, 1, 0.9]
    position = [X6, 1, 0]
    APART
    [[body]]
    name = "chain"
    shape = { points = [[0, 0, 0], [0.4, 0, 0], [0.4, 0.3, 0]] }
    position = [X7, 1, 0]
    springs = [
        { ends = [0, 1], stiffness = 50, length = 0.3, name = "muscle" },
        { ends = [2, 1], stiffness = 1e9, length = 0.25 },
        { ends = [2, 0], stiffness = 20, damping = 2, length = 0.6 },
    ]
    APART
    [[body]]
    shape = { tube = { radius = 0.15, height = 0.5 } }
    kind = "balloon"
    blower = {}
    resolution = 5
    position = [X8, 1, 0]
    pin = [{ min = [-1e6, 0, -1], max = [1e6, 0.76, 1] }]
    APART
    [[body]]
    shape = { box = [0.3, 0.2, 0.2] }
    resolution = 3
    material = { young = 300, model = "neo_hookean" }
    position = [X9, 1, 0]
    start_scale = [1.3, 0.8, 1]
    spin = [0, 90, 0]
    APART
"#;

const FLAT: &str = r#"
    world = { dimensions = 2, substeps = 12 }
    probe = [{ body = "slab", particle = 2 }, { body = "slab", pin = 0 }]
    [[body]]
    name = "slab"
    shape = { circle = 0.3 }
    resolution = 6
    position = [X0, 1]
    start_scale = [1.2, 0.8]
    spin = 200
    pin = [{ indices = [0] }]
    regions = [{ name = "all", min = [-1e6, 0], max = [1e6, 2] }]
    APART
    [[body]]
    shape = { blob = { radius = 0.3 } }
    position = [X1, 1]
    APART
    [[body]]
    shape = { scaffold = { size = [0.5, 0.5] } }
    start_scale = [1.1, 1]
    position = [X2, 1]
    APART
"#;

const SCHEDULES: [ScheduleKind; 2] = [ScheduleKind::Gpu, ScheduleKind::Software];
const FAR: f64 = 1e5;
/// Relative errors: of a sum, and of an energy, whose stretches are differences of rounded lengths.
const SUM_ERROR: f64 = 2e-6;
const ENERGY_ERROR: f64 = 1e-4;

fn start(text: &str, offset: f64, schedule: ScheduleKind) -> Simulation {
    let text = text.replace("APART", "self_contact = false\ntouches = []");
    let text = (0..10).fold(text, |text, i| text.replace(&format!("X{i}"), &(offset + f64::from(i)).to_string()));
    let setup = Setup { schedule: Some(schedule), shared: Some(test_gpu()), ..Setup::default() };
    Simulation::start(&Scene::parse(&text).unwrap(), &setup).unwrap()
}

/// The watched state after some frames, every one of which is watched.
fn after(simulation: &mut Simulation, frames: usize) -> Snapshot {
    for _ in 0..frames {
        simulation.step().unwrap();
        simulation.finish().unwrap();
    }
    simulation.latest().unwrap().clone()
}

fn assert_agrees(gauged: &Snapshot, exact: &Snapshot) {
    let counts = |it: &Snapshot| (it.time, it.bodies.len(), it.skins.clone(), it.probes.len());
    assert_eq!(counts(gauged), counts(exact));
    for (a, b) in gauged.bodies.iter().zip(&exact.bodies) {
        let check = |what: &str, error: f64, limit: f64| assert!(error <= limit, "{what}: {error:e}\n{a:?}\n{b:?}");
        let close = |what: &str, a: f64, b: f64, error: f64| check(what, (a - b).abs(), error * b.abs());
        assert_eq!((a.id, &a.name, a.bounds, a.regions.len()), (b.id, &b.name, b.bounds, b.regions.len()));
        assert_eq!(a.area.is_some(), b.area.is_some());
        let speed = (2.0 * b.kinetic_energy / b.mass).sqrt();
        check("centre", a.center.distance(b.center), SUM_ERROR);
        check("velocity", a.velocity.distance(b.velocity), SUM_ERROR * speed);
        close("mass", a.mass, b.mass, SUM_ERROR);
        close("size", a.area.unwrap_or(a.volume), b.area.unwrap_or(b.volume), SUM_ERROR);
        close("kinetic", a.kinetic_energy, b.kinetic_energy, SUM_ERROR);
        close("gravitational", a.gravitational_energy, b.gravitational_energy, SUM_ERROR);
        close("elastic", a.elastic_energy, b.elastic_energy, ENERGY_ERROR);
        for (a, b) in a.regions.iter().zip(&b.regions) {
            assert_eq!(a.name, b.name);
            check("region's position", a.position.distance(b.position), SUM_ERROR);
            check("region's turn", (a.orientation - b.orientation).length(), SUM_ERROR);
        }
    }
    for (a, b) in gauged.probes.iter().zip(&exact.probes) {
        assert_eq!((&a.name, a.values.len()), (&b.name, b.values.len()));
        let size = b.values.iter().map(|(_, value)| value.abs()).fold(0.0, f64::max);
        // A particle's figures are not sums.
        let limit = if b.values[0].0 == "x" { 0.0 } else { ENERGY_ERROR * size };
        let is_close = |(a, b): (&(&str, f64), &(&str, f64))| a.0 == b.0 && (a.1 - b.1).abs() <= limit;
        assert!(size > 0.0 && a.values.iter().zip(&b.values).all(is_close), "{a:?}\n{b:?}");
    }
}

fn assert_watched_agrees(simulation: &mut Simulation, frames: usize) -> Snapshot {
    let gauged = after(simulation, frames);
    assert_agrees(&gauged, &simulation.read(Detail::Summary).unwrap());
    gauged
}

fn assert_same_hit(a: Option<Hit>, b: Option<Hit>, state: &Snapshot) {
    assert_eq!(a.map(|hit| (hit.body, hit.id)), b.map(|hit| (hit.body, hit.id)));
    let Some((a, b)) = a.zip(b) else { return };
    // Two particles may be equally near.
    let gap = |hit: Hit| state.bodies[hit.body].particles[hit.particle as usize].distance(hit.point);
    assert!(a.point.distance(b.point) < 1e-7 && (gap(a) - gap(b)).abs() < 1e-6, "{a:?} {}\n{b:?} {}", gap(a), gap(b));
}

#[test]
fn summaries_and_rays_agree_with_the_cpu_for_every_kind_near_and_far() {
    for schedule in SCHEDULES {
        for (text, offset) in [(SPACE, 0.0), (SPACE, FAR), (FLAT, 0.0), (FLAT, FAR)] {
            let mut simulation = start(text, offset, schedule);
            simulation.watch(Some(Detail::Summary));
            assert_watched_agrees(&mut simulation, 1);
            let state = assert_watched_agrees(&mut simulation, 4);
            assert!(state.bodies.iter().all(|body| body.elastic_energy > 0.0));

            let state = simulation.read(Detail::Full).unwrap();
            for body in &state.bodies {
                let mut hits = 0;
                for (from, vertex) in [DVec3::new(0.3, 2.0, 3.0), DVec3::new(-9.0, 0.4, 0.5)].into_iter().zip([0, 2]) {
                    for aim in [body.center, body.vertices[vertex].lerp(body.center, 0.01), body.bounds.1 + 0.2] {
                        let hit = simulation.cast_ray(aim + from, -from).unwrap();
                        assert_same_hit(hit, simulation.cast_ray_latest(aim + from, -from), &state);
                        hits += usize::from(hit.is_some_and(|hit| hit.id == body.id));
                    }
                }
                assert!(hits > 0, "{}", body.name);
                assert!(simulation.read_center(body.id).block_on().unwrap().unwrap().distance(body.center) < SUM_ERROR);
            }
        }
    }
}

const CUBE: &str =
    "world.substeps = 4\n[[body]]\nshape = { box = [0.5, 0.5, 0.5] }\nstart_scale = [1.1, 1, 1]\nAPART\n";

#[test]
#[ignore = "slow"]
fn a_body_of_many_tasks_agrees_and_repeats_bit_for_bit() {
    for schedule in SCHEDULES {
        // More tasks than a GPU's workgroup has lanes, and than a software schedule's add up in one batch.
        let mut simulation = start(&format!("{CUBE}resolution = 41\nvelocity = [3, 1, 0]"), 0.0, schedule);
        simulation.watch(Some(Detail::Summary));
        let saved = simulation.save().unwrap();
        let first = assert_watched_agrees(&mut simulation, 1);
        simulation.restore(&saved).unwrap();
        assert_eq!(after(&mut simulation, 1), first);
    }
}

#[test]
fn a_steady_frame_reads_back_256_bytes_a_body_and_compiles_nothing() {
    let copies = format!("{CUBE}resolution = 2\nrepeat = {{ count = 1000, step = [1, 0, 0] }}");
    let mut simulation = start(&copies, 0.0, ScheduleKind::Gpu);
    simulation.watch(Some(Detail::Summary));
    assert_eq!(simulation.runner.observer.gauge.pipeline_count(), 2);
    after(&mut simulation, 1);
    simulation.runner.observer.bytes_read = 0;
    assert_watched_agrees(&mut simulation, 2);
    let observer = &simulation.runner.observer;
    assert_eq!((observer.bytes_read, observer.gauge.pipeline_count()), (2 * 1000 * 256, 2));
    let hit = simulation.cast_ray(DVec3::new(2000.0, 0.01, 0.02), DVec3::NEG_X).unwrap();
    assert_eq!(hit.map(|hit| hit.body), Some(999));
}

#[test]
fn positions_come_back_only_while_rays_are_cast_at_them() {
    let mut simulation = start(&format!("world.frame_rate = 10\n{CUBE}resolution = 2"), 0.0, ScheduleKind::Gpu);
    simulation.watch(Some(Detail::Summary));
    let has_positions = |simulation: &Simulation| simulation.latest.as_ref().unwrap().words.get().is_some();
    let (origin, down) = (DVec3::new(0.01, 5.0, 0.02), DVec3::NEG_Y);
    after(&mut simulation, 3);
    assert!(!has_positions(&simulation));
    let expected = simulation.cast_ray(origin, down).unwrap();
    assert!(expected.is_some());
    let state = simulation.read(Detail::Full).unwrap();

    // The GPU moves on, and the latest state stays where it was.
    let mut encoder = simulation.gpu().encoder();
    simulation.record(&mut encoder);
    simulation.gpu().queue.submit([encoder.finish()]);
    assert_same_hit(simulation.cast_ray_latest(origin, down), expected, &state);
    simulation.finish().unwrap();
    after(&mut simulation, 10);
    assert!(has_positions(&simulation));
    after(&mut simulation, 1);
    assert!(!has_positions(&simulation));
}

#[test]
#[ignore = "slow"]
fn figures_follow_a_world_that_changes() {
    let mut simulation = start(SPACE, 0.0, ScheduleKind::Software);
    simulation.watch(Some(Detail::Summary));
    let before = assert_watched_agrees(&mut simulation, 8);
    // The flag loses its tethers.
    simulation.move_pin("flag", 0, DVec3::Y * 0.01, DQuat::IDENTITY).unwrap();
    assert_watched_agrees(&mut simulation, 1);

    simulation.remove_body("jelly").unwrap();
    let mut cube = BodyDef::new(Shape::Box(DVec3::splat(0.2)));
    cube.start_scale.x = 1.3;
    cube.resolution = Some(2);
    let id = simulation.add_body(&cube).unwrap();
    assert_eq!(simulation.cast_ray(DVec3::Y * 3.0, DVec3::NEG_Y).unwrap().map(|hit| hit.id), Some(id));
    let state = assert_watched_agrees(&mut simulation, 1);
    assert_eq!((state.skins.len(), state.probes.len()), (0, 3));

    simulation.watch(Some(Detail::Full));
    assert_eq!(after(&mut simulation, 1), simulation.read(Detail::Full).unwrap());
    simulation.watch(Some(Detail::Summary));
    simulation.reset().unwrap();
    assert_eq!(assert_watched_agrees(&mut simulation, 1).probes.len(), before.probes.len());

    state.bodies.iter().for_each(|body| drop(simulation.remove_body(body.id)));
    simulation.remove_body("jelly").unwrap();
    assert!(assert_watched_agrees(&mut simulation, 2).bodies.is_empty());
    assert_eq!(simulation.cast_ray(DVec3::Y, DVec3::NEG_Y).unwrap(), None);
}

#[test]
fn rays_meet_edges_and_corners_from_afar_and_refuse_nonsense() {
    let mut simulation =
        start("[[body]]\nshape = { box = [0.5, 0.5, 0.5] }\nresolution = 4\nAPART", 0.0, ScheduleKind::Gpu);
    let mut distance =
        |origin: DVec3, direction| simulation.cast_ray(origin, direction).unwrap().map(|hit| hit.distance);
    for direction in [DVec3::NEG_Y, DVec3::new(0.3, -1.0, 0.7).normalize()] {
        for aim in (0..9).map(|i| DVec3::new(f64::from(i % 3 - 1) / 8.0, 0.25, f64::from(i / 3 - 1) / 8.0)) {
            assert!((distance(aim - 3.0 * direction, direction).unwrap() - 3.0).abs() < 1e-9, "{aim}");
        }
    }
    assert_eq!(distance(DVec3::Y * 1e8, DVec3::NEG_Y), Some(1e8 - 0.25));
    assert_eq!(distance(DVec3::ZERO, DVec3::X), Some(0.25));
    for nonsense in [f64::NAN, f64::INFINITY, 1e300, 1e35].map(DVec3::splat) {
        assert_eq!(distance(nonsense, DVec3::NEG_Y), None);
    }
    assert_eq!([DVec3::ZERO, DVec3::NAN].map(|direction| distance(DVec3::Y, direction)), [None; 2]);
}

#[test]
fn a_world_too_large_for_the_gauge_is_measured_on_the_cpu() {
    let mut simulation = start(&format!("{CUBE}resolution = 2"), 0.0, ScheduleKind::Gpu);
    simulation.runner.observer.gauge.max_bytes = 16;
    simulation.watch(Some(Detail::Summary));
    let state = after(&mut simulation, 2);
    assert_eq!(state, simulation.read(Detail::Summary).unwrap());
    assert_eq!(simulation.read_center(state.bodies[0].id).block_on().unwrap(), Some(state.bodies[0].center));
    assert!(simulation.cast_ray(DVec3::Y, DVec3::NEG_Y).unwrap().is_some());
}
