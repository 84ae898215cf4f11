//! What only the inside can see: the schedules, the buffers' growth, the passes and the pipelines.

use std::sync::Arc;

use glam::DVec3;
use pollster::FutureExt;

use super::Setup;
use super::engine::Trial;
use super::runner::Job;
use super::{Detail, Simulation, Snapshot};
use crate::gpu::test_gpu;
use crate::scene::Scene;
use crate::solver::{Features, Pass, Schedule, Section};

const PILE: &str = r#"
    [[collider]]
    shape = "plane"
    [[body]]
    shape = { box = [0.3, 0.3, 0.3] }
    resolution = 3
    position = [0, 0.15, 0]
    [[body]]
    shape = { box = [0.3, 0.3, 0.3] }
    resolution = 3
    position = [0.05, 0.5, 0.02]
    rotation = [5, 20, 10]
    velocity = [0, -1, 0]
"#;

/// Has two copies of its particles, and an odd number of substeps to end in the right one.
const NAPKIN: &str = r#"
    [[body]]
    shape = { sheet = [0.4, 0.3] }
    resolution = 6
    material = { stretch_stiffness = 20 }
    position = [0, 0.7, 0]
    velocity = [0, -2, 0]
    [world]
    substeps = 15
"#;

/// One of each structure, none touching another. The sheet has an odd number of columns, and more
/// rows than one thread walks down.
const MIXED: &str = r#"
    [world]
    wind = [2, 0, 1]
    [[collider]]
    shape = "plane"
    [[body]]
    shape = { sphere = 0.2 }
    resolution = 5
    position = [0, 0.22, 0]
    spin = [100, 0, 300]
    start_scale = [1.2, 0.9, 1]
    self_contact = false
    touches = ["default"]
    group = "apart"
    [[body]]
    shape = { sheet = [0.21, 2] }
    resolution = 38
    material = { stretch_stiffness = 100 }
    position = [2, 1, 0]
    pin = [{ indices = [0, 4] }]
    self_contact = false
    touches = ["default"]
    group = "apart"
    [[body]]
    shape = { sphere = 0.2 }
    kind = "balloon"
    resolution = 4
    inflation = 1.05
    position = [4, 1, 0]
    self_contact = false
    touches = ["default"]
    group = "apart"
    [[body]]
    shape = { points = [[6, 1, 0], [6.5, 1, 0]] }
    springs = [{ ends = [0, 1], stiffness = 50, length = 0.3 }]
    touches = ["default"]
    group = "apart"
"#;

/// Every feature at once, with things that come, are taken hold of, and go. The sheet has enough
/// triangles for the lower levels of its tree to get dispatches of their own.
const EVERYTHING: &str = r#"
    world = { substeps = 10, wind = [1, 0, 0] }
    collider = [
        { shape = "plane" },
        { name = "gate", shape = { box = [1, 0.2, 1] }, position = [0, 0.1, 0], sensor = true },
        { name = "hook", shape = { sphere = 0.02 }, position = [0, 0.6, 0] },
    ]
    character = [{ name = "hero", mesh = "assets/meshes/runner.glb", clip = "run", position = [0, 0, -4], resolution = 8 }]
    attachment = [
        { body = "upper", to = "lower", indices = [0], attach_at = 0.05 },
        { body = "rope", to = "hook", indices = [0], attach_at = 0.05 },
    ]
    [[body]]
    name = "lower"
    shape = { sphere = 0.15 }
    resolution = 3
    position = [0, 0.15, 0]
    material = { young = 2e3, density = 100 }
    [[body]]
    name = "upper"
    shape = { box = [0.1, 0.1, 0.1] }
    resolution = 1
    position = [0, 0.36, 0]
    velocity = [0, -1, 0]
    material = { young = 2e3, density = 100 }
    spawn_at = 0.02
    remove_at = 0.12
    [[body]]
    shape = { sheet = [2, 2] }
    material = { damping_ratio = 20 }
    resolution = 48
    position = [4, 2, 0]
    [[body]]
    shape = { sphere = 0.2 }
    kind = "balloon"
    resolution = 3
    position = [-2, 1, 0]
    [[body]]
    name = "rope"
    shape = { rope = { points = [[0.05, 0.6, 0], [0.6, 0.6, 0]] } }
    resolution = 4
    [[body]]
    worn_by = "hero"
    shape = { rope = { points = [[0, 1.6, -4.3], [0, 1.4, -4.3]] } }
    resolution = 2
    [[body]]
    name = "crate"
    kind = "rigid"
    shape = { box = [0.1, 0.1, 0.1] }
    position = [-4, 0.05, 0]
    [[body]]
    name = "clay"
    shape = { box = [0.2, 0.1, 0.1] }
    resolution = 4
    position = [0, 1, 4]
    material = { young = 2e3, density = 100, yield_strain = 0.1, damping_ratio = 20 }
    [[body]]
    shape = { sheet = [0.2, 0.2] }
    resolution = 3
    position = [1, 1, 4]
    material = { preset = "woven_silk", stretch_stiffness = 5 }
    [[body]]
    shape = { rope = { points = [[2, 1, 4], [2.2, 1.1, 4], [2.4, 1, 4]], curved = true } }
    resolution = 4
    [[cut]]
    at = 0.05
    body = "clay"
    corners = [[0.02, 0, 3], [0.02, 0, 5], [0.02, 3, 4]]
    [[probe]]
    body = "crate"
    contact = true
"#;

/// `schedule` is given a software driver's, and `pairs` is the contacts to start with space for.
fn start_with(text: &str, schedule: impl FnOnce(Schedule) -> Schedule, pairs: Option<u32>) -> Simulation {
    let cooked = Arc::new(super::cook_for(Scene::parse(text).unwrap(), crate::cook::Meshes::AsGiven, None).unwrap());
    let gpu = test_gpu();
    let trial = Trial { schedule: Some(schedule(Schedule::software(&gpu))), pairs };
    Simulation::launch(cooked, gpu, &Setup::default(), trial).block_on().unwrap()
}

fn after_frames(mut simulation: Simulation, frames: usize) -> Snapshot {
    (0..frames).for_each(|_| simulation.step().unwrap());
    simulation.read(Detail::Full).unwrap()
}

/// Runs `text` as a GPU would have it and as a processor would, and compares every particle.
fn assert_schedules_agree(text: &str, frames: usize, metres: f64) {
    let short = after_frames(start_with(text, |_| Schedule::GPU, None), frames);
    let long = after_frames(start_with(text, |own| Schedule { max_solo: 0, ..own }, None), frames);
    for (a, b) in short.bodies.iter().zip(&long.bodies) {
        let apart = a.particles.iter().zip(&b.particles).map(|(p, q)| p.distance(*q)).fold(0.0, f64::max);
        assert!(apart < metres && a.kinetic_energy > 0.0, "{} is {apart} m off", a.name);
    }
}

#[test]
fn every_structure_moves_alike_on_both_schedules() {
    assert_schedules_agree(MIXED, 10, 1e-4);
    // A body too large for one workgroup makes the others take two passes too.
    let large =
        "[[body]]\nshape = { box = [1, 1, 1] }\nresolution = 11\nposition = [9, 0.5, 0]\nself_contact = false\n";
    assert_schedules_agree(&format!("{MIXED}{large}touches = ['default']\ngroup = 'apart'"), 10, 1e-4);
}

#[test]
fn substeps_in_batches_move_a_sheet_alike() {
    let text = "[[body]]\nshape = { sheet = [1, 1] }\nresolution = 12\npin = [{ indices = [0] }]\nself_contact = false";
    assert!(start_with(text, |own| own, None).runner.solver.tables().at.batch > 1);
    assert_schedules_agree(text, 10, 1e-4);
}

#[test]
fn contact_comes_out_alike_on_both_schedules() {
    assert_schedules_agree(&format!("{PILE}{NAPKIN}"), 6, 2e-3);
}

/// The number of cores decides between the two, and must not change a result.
fn assert_one_workgroup_gives_the_bits_of_many(text: &str) {
    let shared = start_with(text, |own| Schedule { max_solo: 0, ..own }, None);
    let solo = start_with(text, |own| Schedule { max_solo: u32::MAX, ..own }, Some(1));
    assert_eq!(solo.runner.solver.tables().solo, Schedule::software(solo.gpu()).wide);
    assert_eq!(after_frames(solo, 12), after_frames(shared, 12));
}

#[test]
#[ignore = "slow"]
fn one_workgroup_gives_the_same_bits_as_many_even_if_its_buffer_grows() {
    assert_one_workgroup_gives_the_bits_of_many(&format!("{PILE}{NAPKIN}"));
}

#[test]
#[ignore = "slow"]
fn one_workgroup_gives_the_same_bits_as_many_for_every_structure() {
    assert_one_workgroup_gives_the_bits_of_many(MIXED);
}

fn assert_overflow_changes_no_bit(schedule: fn(Schedule) -> Schedule) {
    // Things come and go in frames that are recorded while an earlier one has overflowed.
    let late = "[[body]]\nshape = { sphere = 0.1 }\nresolution = 2\nposition = [0.25, 0.3, 0]\nspawn_at = 0.1\nremove_at = 0.3";
    let text = format!("{PILE}{NAPKIN}{late}");
    let [mut roomy, mut stepped, mut recorded] =
        [Some(1 << 14), Some(1), Some(1)].map(|room| start_with(&text, schedule, room));
    // All in one submission, so that many frames are under way when the first one overflows.
    let mut encoder = recorded.gpu().encoder();
    for _ in 0..20 {
        roomy.step().unwrap();
        stepped.step().unwrap();
        recorded.record(&mut encoder);
        recorded.record_surfaces(&mut encoder);
    }
    recorded.gpu().queue.submit([encoder.finish()]);
    let expected = (roomy.read(Detail::Full).unwrap(), roomy.take_events());
    for between in [["body1", "body2"], ["body2", "body3"]] {
        assert!(expected.1.iter().any(|event| event.between == between));
    }
    for mut cramped in [stepped, recorded] {
        assert_eq!((cramped.read(Detail::Full).unwrap(), cramped.take_events()), expected);
        assert!(cramped.runner.solver.buffers().sizes().capacity(Section::Pairs) > 8);
    }
}

#[test]
fn a_tiny_contact_buffer_grows_and_gives_the_same_bits_on_a_gpus_schedule() {
    assert_overflow_changes_no_bit(|_| Schedule::GPU);
}

#[test]
fn a_tiny_contact_buffer_grows_and_gives_the_same_bits_on_a_software_schedule() {
    assert_overflow_changes_no_bit(|own| own);
}

/// The pairs outgrow their buffer while some are dormant.
#[test]
fn sleep_and_strides_give_the_same_bits_however_the_frames_are_run() {
    let stack = "shape.box = [0.2, 0.2, 0.2]\nresolution = 1\nself_contact = false\nmaterial.damping_ratio = 0.7";
    let text = format!(
        "world.settle = 2\n[[collider]]\nshape = 'plane'
        [[body]]\n{stack}\nposition = [0, 0.1, 0]\nrepeat = {{ grid = [2, 1, 1], spacing = [2, 0, 0], count = 2, step = [0.02, 0.207, 0.03] }}
        [[body]]\nshape.box = [0.3, 0.3, 0.3]\nresolution = 11\nposition = [0, 0.7, 0]\nspawn_at = 0.5\nself_contact = false
        [[body]]\n{stack}\nposition = [-2, 0.1, 0]\nmaterial.young = 1e8\nspawn_at = 0.5"
    );
    let mut roomy = start_with(&text, |own| Schedule { max_solo: 0, ..own }, Some(1 << 14));
    let mut cramped = start_with(&text, |own| own, Some(1));
    for simulation in [&mut roomy, &mut cramped] {
        (0..29).for_each(|_| simulation.step().unwrap());
        assert!(simulation.read(Detail::Summary).unwrap().bodies.iter().all(|body| body.kinetic_energy == 0.0));
        // A world that is all asleep has no passes.
        simulation.runner.solver.seen.clear();
        simulation.step().unwrap();
        assert!(simulation.runner.solver.seen.is_empty());
    }
    let capacity = cramped.runner.solver.buffers().sizes().capacity(Section::Pairs);
    let mut encoder = cramped.gpu().encoder();
    (0..20).for_each(|_| cramped.record(&mut encoder));
    cramped.gpu().queue.submit([encoder.finish()]);
    let state = cramped.read(Detail::Full).unwrap();
    assert!(cramped.runner.solver.buffers().sizes().capacity(Section::Pairs) > capacity);
    let are_asleep: Vec<bool> = state.bodies.iter().map(|body| body.kinetic_energy == 0.0).collect();
    assert_eq!(are_asleep, [false, true, false, true, false, false]);
    assert_eq!(after_frames(roomy, 20), state);
}

#[test]
fn a_pass_that_is_cut_into_several_submissions_gives_the_same_bits() {
    let [mut cut, whole] = [(); 2].map(|()| start_with(MIXED, |_| Schedule::GPU, None));
    for _ in 0..3 {
        // So much work that each workgroup of `project_springs` goes alone.
        let job = Job { gathers: 1 << 34, ..cut.next_job() };
        cut.runner.submit(cut.gpu().encoder(), job, None);
    }
    assert_eq!(cut.read(Detail::Full).unwrap(), after_frames(whole, 3));
}

/// How many rounds are recorded depends on when the reports arrive, and must not change a result.
#[test]
fn a_hard_hit_gives_the_same_bits_however_its_frames_are_recorded() {
    let text = "[[collider]]\nshape = 'plane'\n[[body]]\nshape.box = [0.1, 0.1, 0.1]\nresolution = 2
        position = [0, 0.4, 0]\nvelocity = [1, -12, 0]\nmaterial.damping_ratio = 2";
    let schedules: [fn(Schedule) -> Schedule; 2] = [|_| Schedule::GPU, |own| own];
    for schedule in schedules {
        let mut recorded = start_with(text, schedule, None);
        let mut encoder = recorded.gpu().encoder();
        (0..6).for_each(|_| recorded.record(&mut encoder));
        recorded.gpu().queue.submit([encoder.finish()]);
        let stepped = after_frames(start_with(text, schedule, None), 6);
        assert!(stepped.bodies[0].velocity.y > -1.0);
        assert_eq!(recorded.read(Detail::Full).unwrap(), stepped);
    }
}

#[test]
fn a_watched_frame_that_overflows_is_measured_after_it_has_been_finished() {
    let watched = |pairs| {
        let mut simulation = start_with(PILE, |_| Schedule::GPU, pairs);
        simulation.watch(Some(Detail::Summary));
        let frames = (0..6).map(|_| {
            simulation.step().and_then(|()| simulation.finish()).unwrap();
            simulation.latest().unwrap().clone()
        });
        frames.collect::<Vec<_>>()
    };
    assert_eq!(watched(Some(1)), watched(None));
}

#[test]
fn a_gpus_schedule_runs_every_pass_and_feature_with_pipelines_from_before_the_first_frame() {
    let mut simulation = start_with(EVERYTHING, |_| Schedule::GPU, None);
    let (pipelines, gpu) = (simulation.runner.solver.pipeline_count(), simulation.gpu().clone());
    (0..10).for_each(|_| simulation.step().unwrap());
    let mut encoder = gpu.encoder();
    simulation.record_surfaces(&mut encoder);
    gpu.queue.submit([encoder.finish()]);
    let state = simulation.read(Detail::Full).unwrap();

    let solver = &simulation.runner.solver;
    let unseen: Vec<Pass> = Pass::all().filter(|pass| !pass.is_merged() && !solver.seen.contains(pass)).collect();
    assert_eq!((unseen, solver.tables().features), (Vec::new(), Features::OF_LIBRARY));
    assert_eq!(solver.pipeline_count(), pipelines);
    let events = simulation.take_events();
    for between in [["lower", "floor"], ["lower", "gate"], ["lower", "upper"]] {
        assert!(events.iter().any(|event| event.between == between), "{between:?}");
    }
    let other = after_frames(start_with(EVERYTHING, |own| own, None), 10);
    assert_eq!(state.bodies.len(), 9);
    for (a, b) in state.bodies.iter().zip(&other.bodies) {
        assert!(a.center.distance(b.center) < 2e-3, "{}: {} and {}", a.name, a.center, b.center);
    }
}

#[test]
#[ignore = "slow"]
fn a_software_schedule_compiles_nothing_as_a_scene_grows_out_of_one_workgroup() {
    let large = "[[body]]\nshape = { box = [1, 1, 1] }\nresolution = 11\nposition = [3, 1, 0]\nspawn_at = 0.03";
    let mut simulation =
        start_with(&format!("world.substeps = 2\n{PILE}{large}"), |own| Schedule { max_solo: 1000, ..own }, None);
    let pipelines = simulation.runner.solver.pipeline_count();
    (0..4).for_each(|_| simulation.step().unwrap());
    assert_eq!(simulation.read(Detail::Summary).unwrap().bodies.len(), 3);
    assert_eq!(simulation.runner.solver.pipeline_count(), pipelines);
}

#[test]
fn a_shared_setup_compiles_only_what_is_new_and_changes_no_bit() {
    let [cubes, mixed] = [PILE, MIXED].map(|text| Scene::parse(text).unwrap());
    let first = Simulation::new(&cubes).unwrap();
    let (setup, shaders) = (first.shared_setup(), first.gpu().shaders.clone());
    let alone = after_frames(first, 3);
    let compiled = shaders.compute_count();
    let again = Simulation::start(&cubes, &setup).unwrap();
    assert!(Arc::ptr_eq(&again.gpu().shaders, &shaders));

    let other = Simulation::start(&mixed, &setup).unwrap();
    let with_other = shaders.compute_count();
    assert_eq!(with_other, compiled + other.runner.solver.pipeline_count());
    assert_eq!(after_frames(again, 3), alone);
    assert_eq!(shaders.compute_count(), with_other);
}

#[test]
fn a_fountain_uses_its_memory_again_and_its_copies_share_one_shape() {
    let text = "[[body]]\nshape = { sphere = 0.1 }\nresolution = 2\nvelocity = [9, 0, 0]\nremove_at = 0.1\nrepeat = { count = 40, every = 0.05 }";
    let mut simulation = start_with(text, |own| own, None);
    let bodies = &simulation.cooked().bodies;
    assert!(bodies.len() == 40 && bodies.iter().all(|body| Arc::ptr_eq(&body.new.cooked, &bodies[0].new.cooked)));
    let bytes = [30, 60].map(|frames| {
        (0..frames).for_each(|_| simulation.step().unwrap());
        simulation.memory_bytes()
    });
    assert_eq!(bytes[0], bytes[1]);
}

#[test]
fn a_point_that_the_hand_pins_stays_until_it_is_unpinned() {
    let text = "[[body]]\nshape = { box = [0.2, 0.2, 0.2] }\nresolution = 3\nself_contact = false\nmaterial = { damping_ratio = 1 }";
    let mut simulation = start_with(&format!("world.velocity_decay = 3\n{text}"), |_| Schedule::GPU, None);
    let take_hold = |simulation: &mut Simulation| {
        let hit = simulation.cast_ray(DVec3::new(0.01, 5.0, 0.01), DVec3::NEG_Y).unwrap().unwrap();
        simulation.grab(&hit).unwrap();
        simulation.toggle_pin();
    };
    let top_after_a_second = |simulation: &mut Simulation| {
        simulation.release();
        (0..60).for_each(|_| simulation.step().unwrap());
        simulation.read(Detail::Summary).unwrap().bodies[0].bounds.1.y
    };
    take_hold(&mut simulation);
    simulation.drag_to(DVec3::new(0.01, 0.4, 0.01));
    let pinned = top_after_a_second(&mut simulation);
    assert!((pinned - 0.4).abs() < 0.02, "{pinned}");
    take_hold(&mut simulation);
    let freed = top_after_a_second(&mut simulation);
    assert!(freed < -1.0, "{freed}");
}

#[test]
fn dispatches_do_not_grow_with_the_number_of_bodies() {
    let dispatches = |text: &str| start_with(text, |_| Schedule::GPU, None).dispatches_per_substep();
    let ball = |i: usize| format!("[[body]]\nshape = {{ sphere = 0.1 }}\nresolution = 2\nposition = [{i}, 1, 0]\n");
    let scene =
        |bodies: usize| format!("[[collider]]\nshape = \"plane\"\n{}", (0..bodies).map(ball).collect::<String>());
    assert_eq!([2, 12].map(|bodies| dispatches(&scene(bodies))), [5, 5]);
    assert_eq!(dispatches(&(scene(1) + "self_contact = false")), 4);
    assert_eq!(dispatches("[[body]]\nshape = { box = [1, 1, 1] }\nself_contact = false"), 2);
}

#[test]
fn a_lattice_particle_takes_at_most_250_bytes() {
    let simulation = start_with(
        "[[collider]]\nshape = \"plane\"\n[[body]]\nshape = { box = [1, 1, 1] }\nresolution = 31\nself_contact = false",
        |_| Schedule::GPU,
        None,
    );
    let each = simulation.memory_bytes() / simulation.world().particle_count() as u64;
    assert!(each <= 250, "{each} bytes");
}
