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

fn start(text: &str, room: Option<u32>) -> Simulation {
    let model = Arc::new(Model::build(Scene::parse(text).unwrap()).unwrap());
    Simulation::with_room(model, Gpu::open(&Choice::default()).unwrap(), room).unwrap()
}

#[test]
fn a_tiny_contact_buffer_grows_and_gives_the_same_bits() {
    let [mut roomy, mut stepped, mut recorded] = [Some(1 << 14), Some(1), Some(1)].map(|room| start(PILE, room));
    // All in one submission, so that many frames are under way when the first one overflows.
    let mut encoder = recorded.gpu.encoder();
    for _ in 0..20 {
        roomy.step().unwrap();
        stepped.step().unwrap();
        recorded.record(&mut encoder);
    }
    recorded.gpu.queue.submit([encoder.finish()]);
    let expected = (roomy.read(Detail::Full).unwrap(), roomy.take_events());
    assert!(expected.1.iter().any(|event| event.between == ["body1", "body2"]));
    for mut cramped in [stepped, recorded] {
        assert_eq!((cramped.read(Detail::Full).unwrap(), cramped.take_events()), expected);
        assert!(cramped.solver.buffers.room().1 > 8);
    }
}

#[test]
fn dispatches_do_not_grow_with_the_number_of_bodies() {
    let ball = |i: usize| format!("[[body]]\nshape = {{ sphere = 0.1 }}\nresolution = 2\nposition = [{i}, 1, 0]\n");
    let scene =
        |bodies: usize| format!("[[collider]]\nshape = \"plane\"\n{}", (0..bodies).map(ball).collect::<String>());
    assert_eq!([2, 12].map(|bodies| start(&scene(bodies), None).dispatches_per_substep()), [5, 5]);
    assert_eq!(start(&(scene(1) + "self_contact = false"), None).dispatches_per_substep(), 4);
    assert_eq!(start("[[body]]\nshape = { box = [1, 1, 1] }\nself_contact = false", None).dispatches_per_substep(), 2);
}

#[test]
fn a_lattice_particle_takes_at_most_250_bytes() {
    let simulation = start(
        "[[collider]]\nshape = \"plane\"\n[[body]]\nshape = { box = [1, 1, 1] }\nresolution = 31\nself_contact = false",
        None,
    );
    let each = simulation.memory_bytes() / u64::from(simulation.model.particle_count());
    assert!(each <= 250, "{each} bytes");
}
