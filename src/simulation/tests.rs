use super::*;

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
    inflation = 1.3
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

fn start_with(text: &str, cut: impl FnOnce(Cut) -> Cut, room: Option<u32>) -> Simulation {
    let model = Arc::new(Model::build(Scene::parse(text).unwrap()).unwrap());
    let gpu = Gpu::open(&Choice::default()).unwrap();
    Simulation::with_room(model, cut(Cut::suiting(&gpu)), gpu, room).unwrap()
}

fn start(text: &str, room: Option<u32>) -> Simulation {
    start_with(text, |cut| cut, room)
}

fn after_frames(mut simulation: Simulation, frames: usize) -> Snapshot {
    (0..frames).for_each(|_| simulation.step().unwrap());
    simulation.read(Detail::Full).unwrap()
}

/// Runs `text` as a GPU would have it and as a processor would, and compares every particle.
fn assert_cuts_agree(text: &str, frames: usize, metres: f64) {
    let short = after_frames(start_with(text, |_| Cut::GPU, None), frames);
    let long = after_frames(start_with(text, |cut| Cut { long: true, most_solo: 0, ..cut }, None), frames);
    for (a, b) in short.bodies.iter().zip(&long.bodies) {
        let apart = a.particles.iter().zip(&b.particles).map(|(p, q)| p.distance(*q)).fold(0.0, f64::max);
        assert!(apart < metres && a.kinetic_energy > 0.0, "{} is {apart} m off", a.name);
    }
}

#[test]
fn every_structure_moves_alike_however_the_work_is_cut() {
    assert_cuts_agree(MIXED, 10, 1e-4);
    // A body too large for one workgroup makes the others take two passes too.
    let large =
        "[[body]]\nshape = { box = [1, 1, 1] }\nresolution = 11\nposition = [9, 0.5, 0]\nself_contact = false\n";
    assert_cuts_agree(&format!("{MIXED}{large}touches = ['default']\ngroup = 'apart'"), 10, 1e-4);
}

#[test]
fn substeps_in_batches_move_a_sheet_alike() {
    let text = "[[body]]\nshape = { sheet = [1, 1] }\nresolution = 12\npin = [{ indices = [0] }]\nself_contact = false";
    assert!(start_with(text, |cut| Cut { long: true, ..cut }, None).solver.packed.at.batch > 1);
    assert_cuts_agree(text, 10, 1e-4);
}

#[test]
fn contact_comes_out_alike_however_the_work_is_cut() {
    assert_cuts_agree(&format!("{PILE}{NAPKIN}"), 6, 2e-3);
}

/// The number of cores decides between the two, and must not change a result.
#[test]
fn one_workgroup_gives_the_same_bits_as_many_even_if_its_buffer_grows() {
    for text in [format!("{PILE}{NAPKIN}"), MIXED.into()] {
        let shared = start_with(&text, |cut| Cut { most_solo: 0, ..cut }, None);
        let solo = start_with(&text, |cut| Cut { most_solo: u32::MAX, ..cut }, Some(1));
        assert_eq!(solo.solver.packed.solo, Cut::suiting(&solo.gpu).wide);
        assert_eq!(after_frames(solo, 12), after_frames(shared, 12));
    }
}

#[test]
fn a_tiny_contact_buffer_grows_and_gives_the_same_bits() {
    let text = format!("{PILE}{NAPKIN}");
    let [mut roomy, mut stepped, mut recorded] = [Some(1 << 14), Some(1), Some(1)].map(|room| start(&text, room));
    // All in one submission, so that many frames are under way when the first one overflows.
    let mut encoder = recorded.gpu.encoder();
    for _ in 0..20 {
        roomy.step().unwrap();
        stepped.step().unwrap();
        recorded.record(&mut encoder);
    }
    recorded.gpu.queue.submit([encoder.finish()]);
    let expected = (roomy.read(Detail::Full).unwrap(), roomy.take_events());
    for between in [["body1", "body2"], ["body2", "body3"]] {
        assert!(expected.1.iter().any(|event| event.between == between));
    }
    for mut cramped in [stepped, recorded] {
        assert_eq!((cramped.read(Detail::Full).unwrap(), cramped.take_events()), expected);
        assert!(cramped.solver.buffers.room().1 > 8);
    }
}

#[test]
fn dispatches_do_not_grow_with_the_number_of_bodies() {
    let dispatches = |text: &str| start_with(text, |_| Cut::GPU, None).dispatches_per_substep();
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
        |_| Cut::GPU,
        None,
    );
    let each = simulation.memory_bytes() / u64::from(simulation.model.particle_count());
    assert!(each <= 250, "{each} bytes");
}
