//! A world that a program fills and changes while it runs. All of it is on a GPU's schedule.

use std::f64::consts::FRAC_PI_2;

use glam::{DQuat, DVec3};
use wobble::def::{
    AttachmentDef, BodyDef, BodyId, ColliderDef, Kind, MaterialChoice, MaterialTable, MeshData, Pin, Selector, Shape,
    SkinDef, Substeps, To, WorldDef,
};
use wobble::{Detail, Error, EventKind, Prefab, Scene, ScheduleKind, Setup, Simulation, Snapshot};

use crate::devices::shared_setup;
use crate::harness::assert_says;
use crate::trial::{GRAVITY, Trial, assert_at, assert_near, farthest, lowest};

fn setup() -> Setup {
    let mut setup = shared_setup();
    setup.schedule = Some(ScheduleKind::Gpu);
    setup
}

fn world(gravity: f64) -> WorldDef {
    let mut world = WorldDef::default();
    (world.gravity.y, world.air_density, world.substeps) = (-gravity, 0.0, Substeps::Fixed(10));
    world
}

fn empty(gravity: f64) -> Simulation {
    Simulation::empty(&world(gravity), &setup()).unwrap()
}

/// 0.2 m across and 8 kg.
fn cube(name: &str, position: [f64; 3]) -> BodyDef {
    let (mut def, mut material) = (BodyDef::new(Shape::Box(DVec3::splat(0.2))), MaterialTable::default());
    (material.young, material.poisson, material.density) = (Some(1e5), Some(0.3), Some(1000.0));
    material.damping_ratio = Some(0.5);
    (def.name, def.resolution, def.material) = (name.into(), Some(2), Some(MaterialChoice::Table(material)));
    def.placement.position = position.into();
    def
}

fn run(simulation: &mut Simulation, frames: usize) -> Snapshot {
    (0..frames).for_each(|_| simulation.step().unwrap());
    let state = simulation.read(Detail::Full).unwrap();
    assert_eq!(simulation.frozen(), [""; 0]);
    state
}

fn names(state: &Snapshot) -> Vec<&str> {
    state.bodies.iter().map(|body| body.name.as_str()).collect()
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: wobble::Result<T>, words: &[&str]) {
    match result {
        Err(Error::Input(message)) => assert_says(&message, words),
        other => panic!("{other:?}"),
    }
}

fn octahedron() -> MeshData {
    let tips =
        vec![[0.1, 0.0, 0.0], [-0.1, 0.0, 0.0], [0.0, 0.1, 0.0], [0.0, -0.1, 0.0], [0.0, 0.0, 0.1], [0.0, 0.0, -0.1]];
    MeshData::new(tips, vec![[0, 2, 4], [2, 1, 4], [1, 3, 4], [3, 0, 4], [2, 0, 5], [1, 2, 5], [3, 1, 5], [0, 3, 5]])
}

#[test]
fn things_come_and_go_by_ids_that_go_stale() {
    let mut simulation = empty(GRAVITY);
    assert_eq!(names(&run(&mut simulation, 3)), [""; 0]);
    let floor = simulation.add_collider(&ColliderDef::new(Shape::Plane)).unwrap();
    let first = simulation.add_body(&cube("", [0.0, 0.15, 0.0])).unwrap();
    assert_at(run(&mut simulation, 0).bodies[0].center, [0.0, 0.15, 0.0], 1e-6);
    let second = simulation.add_body(&cube("top", [0.0, 0.4, 0.0])).unwrap();
    let state = run(&mut simulation, 45);
    assert_eq!((names(&state), state.bodies[1].id), (vec!["body1", "top"], second));
    assert_near(state.bodies[1].center.y, 0.29, 0.02);

    // What rested on it falls, and its contacts end.
    simulation.take_events();
    let version = simulation.mesh_version();
    simulation.remove_body(first).unwrap();
    assert!(simulation.mesh_version() > version && simulation.meshes()[0].body_id == second);
    assert_near(run(&mut simulation, 45).bodies[0].center.y, 0.1, 0.01);
    let events = simulation.take_events();
    assert!(events.iter().any(|event| event.kind == EventKind::End && event.between == ["body1", "top"]), "{events:?}");

    // A newcomer takes its memory, and not its id.
    let third = simulation.add_body(&cube("", [1.0, 0.1, 0.0])).unwrap();
    assert!(third != first && simulation.body_name(first).is_none());
    assert_refused(simulation.remove_body(first), &["no body with this id", "removed"]);
    assert_refused(simulation.teleport(first, DVec3::ZERO, DQuat::IDENTITY), &["removed"]);
    assert_refused(simulation.add_attachment(&AttachmentDef::new(second, To::Body(first))), &["removed"]);
    simulation.remove_collider(floor).unwrap();
    assert_refused(simulation.remove_collider(floor), &["no collider with this id"]);
    assert!(run(&mut simulation, 30).bodies.iter().all(|body| body.center.y < -1.0));

    // A description that is refused leaves the world as it was.
    let before = (simulation.mesh_version(), run(&mut simulation, 0));
    assert_refused(simulation.add_body(&cube("top", [0.0; 3])), &["top", "used twice"]);
    assert_refused(simulation.add_body(&cube("lost", [f64::NAN; 3])), &["lost.position", "finite"]);
    let broken = MeshData::new(vec![[0.0; 3]; 3], vec![[0, 1, 7]]);
    assert_refused(simulation.add_body(&BodyDef::new(Shape::Mesh(broken.into()))), &["shape", "7"]);
    assert_refused(simulation.add_body(&BodyDef::new(Shape::Mesh("nowhere.obj".into()))), &["nowhere.obj"]);
    assert_refused(simulation.set_velocity("top", DVec3::NAN, DVec3::ZERO), &["velocity", "finite"]);
    assert_refused(simulation.set("top.resolution", 3.0), &["these can", "top.material.young"]);
    assert_eq!((simulation.mesh_version(), run(&mut simulation, 0)), before);

    // A mesh from arrays keeps its vertices, and its copies are turned and named.
    let mut def = BodyDef::new(Shape::Mesh(octahedron().into()));
    (def.name, def.resolution) = ("gem".into(), Some(3));
    let prefab = Prefab::new(&def, &world(GRAVITY)).unwrap();
    let gem = simulation.add_copy(&prefab, DVec3::X * 5.0, DQuat::from_rotation_z(FRAC_PI_2)).unwrap();
    assert_eq!(simulation.body_name(gem), Some("gem_1"));
    let vertices = run(&mut simulation, 0).bodies.pop().unwrap().vertices;
    assert_eq!(vertices.len(), 6);
    assert_at(vertices[0], [5.0, 0.1, 0.0], 1e-5);
    simulation.reset().unwrap();
    assert_eq!(names(&run(&mut simulation, 1)), [""; 0]);
}

/// A cube that tumbles by itself and a stack that is hit from above, beside which other things come and go if `is_busy`.
fn play(simulation: &mut Simulation, is_busy: bool) -> Snapshot {
    simulation.reset().unwrap();
    simulation.add_collider(&ColliderDef::new(Shape::Plane)).unwrap();
    let mut loner = cube("loner", [-3.0, 0.3, 0.0]);
    loner.placement.rotation.x = 30.0;
    simulation.add_body(&loner).unwrap();
    let mut others: Vec<BodyId> = Vec::new();
    for round in 0..8 {
        if is_busy {
            let mut def = cube(&format!("other{round}"), [3.0, 0.15 + 0.25 * f64::from(round % 3), 0.0]);
            if round % 2 == 1 {
                (def.placement.shape, def.kind, def.material) = (Shape::Sphere(0.1), Some(Kind::Balloon), None);
            }
            others.push(simulation.add_body(&def).unwrap());
            if others.len() > 2 {
                simulation.remove_body(others.remove(0)).unwrap();
            }
        }
        if round < 3 {
            let mut def = cube(&format!("cube{round}"), [0.03 * f64::from(round), 0.12 + 0.25 * f64::from(round), 0.0]);
            def.placement.rotation.y = 20.0 * f64::from(round);
            simulation.add_body(&def).unwrap();
        }
        (0..4).for_each(|_| simulation.step().unwrap());
    }
    run(simulation, 0)
}

#[test]
fn coming_and_going_repeats_and_leaves_the_others_alone() {
    let mut simulation = empty(GRAVITY);
    let [quiet, busy, again] = [false, true, true].map(|is_busy| play(&mut simulation, is_busy));
    assert_eq!((quiet.bodies.len(), busy.bodies.len()), (4, 6));
    assert!(quiet.bodies[3].center.y > 0.4, "they did not stack");
    assert!(
        again.bodies.iter().zip(&busy.bodies).all(|(a, b)| a.particles == b.particles && a.velocities == b.velocities)
    );
    // A hit anywhere shortens the substeps and the rounds of the whole world, so the others' errors change.
    for body in &quiet.bodies {
        let apart = farthest(&body.particles, &busy.body(&body.name).unwrap().particles);
        assert!(apart < 0.02, "{} is {apart} m off", body.name);
    }
}

#[test]
fn a_restored_state_gives_the_same_bits_and_the_same_things() {
    let mut simulation = empty(GRAVITY);
    play(&mut simulation, true);
    let (kept, doomed) = (simulation.body_id("cube0").unwrap(), simulation.body_id("cube1").unwrap());
    simulation.add_attachment(&AttachmentDef::new("cube2", To::Point(DVec3::new(0.0, 1.5, 0.0)))).unwrap();
    simulation.push_at(kept, DVec3::X, None).unwrap();
    let (saved, then) = (simulation.save().unwrap(), run(&mut simulation, 0));
    let mut added = Vec::new();
    let futures = [(); 3].map(|()| {
        simulation.take_events();
        let early = run(&mut simulation, 6);
        simulation.remove_body(doomed).unwrap();
        simulation.set("cube0.material.young", 3e4).unwrap();
        // Large enough to make the buffers grow.
        let mut def = cube("", [0.0, 0.4, 0.0]);
        def.resolution = Some(6);
        added.push(simulation.add_body(&def).unwrap());
        let mut late = run(&mut simulation, 12);
        late.bodies.last_mut().unwrap().id = kept;
        let future = (early, late, simulation.take_events());
        simulation.restore(&saved).unwrap();
        future
    });
    assert!(futures[0] == futures[1] && futures[1] == futures[2] && !futures[0].2.is_empty());
    assert_eq!((simulation.time(), run(&mut simulation, 0)), (saved.time(), then));
    assert!(added.iter().all(|&id| simulation.body_name(id).is_none()) && added[0] != added[1]);
    let mut other = Simulation::new(&Scene::parse("format = 1").unwrap()).unwrap();
    assert_refused(other.restore(&saved), &["another simulation"]);
}

#[test]
fn bodies_are_teleported_set_going_and_pushed_at_points() {
    let mut simulation = empty(0.0);
    let mut wall = ColliderDef::new(Shape::Box(DVec3::new(0.1, 3.0, 3.0)));
    wall.placement.position.x = 1.0;
    let wall = simulation.add_collider(&wall).unwrap();
    let body = simulation.add_body(&cube("cube", [0.0; 3])).unwrap();
    simulation.add_body(&cube("bystander", [2.0, 0.0, 0.0])).unwrap();
    simulation.set_velocity(body, DVec3::Y, DVec3::ZERO).unwrap();
    assert_at(run(&mut simulation, 0).bodies[0].velocity, DVec3::Y, 1e-6);
    assert_at(run(&mut simulation, 30).bodies[0].center, [0.0, 0.5, 0.0], 1e-4);

    // Through the wall and the bystander, and far: it hits neither, and arrives still.
    let start = run(&mut simulation, 0).bodies[0].particles[0] - DVec3::Y * 0.5;
    let (place, turn) = (DVec3::new(5000.0, 0.0, 0.0), DQuat::from_rotation_y(0.7));
    simulation.teleport(body, place, turn).unwrap();
    simulation.teleport_collider(wall, DVec3::X * 3.0, DQuat::IDENTITY).unwrap();
    for state in [run(&mut simulation, 0), run(&mut simulation, 5)] {
        assert_at(state.bodies[0].particles[0], place + turn * start, 2e-4);
        assert!(state.bodies.iter().all(|body| body.velocity.length() < 1e-4));
    }
    assert_eq!(simulation.take_events(), []);

    // Momentum J, and angular momentum r × J, from two pushes in one frame.
    let pushes = [
        (DVec3::new(0.0, 0.0, 4.0), DVec3::new(0.1, 0.0, 0.0)),
        (DVec3::new(2.0, 0.0, 0.0), DVec3::new(0.0, 0.1, 0.05)),
    ];
    pushes.iter().for_each(|&(impulse, arm)| simulation.push_at(body, impulse, place + arm).unwrap());
    let state = run(&mut simulation, 1).bodies.remove(0);
    assert_at(state.velocity * state.mass, [2.0, 0.0, 4.0], 1e-3);
    // In a lattice of 2 × 2 × 2 cells, a particle has an eighth of each cell that it is a corner of.
    let mass = |p: DVec3| {
        (turn.inverse() * (p - state.center)).map(|x| if x.abs() < 0.05 { 2.0 } else { 1.0 }).element_product() / 8.0
    };
    let angular: DVec3 =
        state.particles.iter().zip(&state.velocities).map(|(p, v)| (*p - state.center).cross(*v) * mass(*p)).sum();
    assert_at(angular, pushes.iter().map(|(impulse, arm)| arm.cross(*impulse)).sum::<DVec3>(), 5e-3);

    simulation.teleport(body, DVec3::ZERO, DQuat::IDENTITY).unwrap();
    simulation.set_velocity(body, DVec3::ZERO, DVec3::Z * 90.0).unwrap();
    assert_at(run(&mut simulation, 60).bodies[0].particles[0], DQuat::from_rotation_z(FRAC_PI_2) * start, 2e-3);
}

#[test]
fn attachments_take_hold_where_a_running_body_is_and_go_with_their_ends() {
    let mut simulation = empty(GRAVITY);
    let mut hook = ColliderDef::new(Shape::Sphere(0.01));
    hook.placement.position.z = 2.0;
    let hook = simulation.add_collider(&hook).unwrap();
    let mut turning = cube("upper", [0.0, 0.2, 0.0]);
    turning.spin.y = 100.0;
    let upper = simulation.add_body(&turning).unwrap();
    let lower = simulation.add_body(&cube("lower", [0.0, -0.01, 0.0])).unwrap();
    let mut hat = SkinDef::new(upper, Shape::Sphere(0.05));
    hat.placement.position.y = 0.3;
    simulation.add_skin(&hat).unwrap();
    let caught = run(&mut simulation, 6);

    let top_of = |y: f64| Selector::in_box(DVec3::new(-1.0, y - 0.01, -1.0), DVec3::new(1.0, y + 0.01, 1.0));
    let [mut to_hook, mut to_upper] =
        [AttachmentDef::new(upper, To::Collider(hook)), AttachmentDef::new(lower, To::Body(upper))];
    (to_hook.selector, to_upper.selector) = (top_of(0.3), top_of(0.09));
    let held = simulation.add_attachment(&to_hook).unwrap();
    let joint = simulation.add_attachment(&to_upper).unwrap();
    let state = run(&mut simulation, 60);
    assert_near(state.bodies[0].bounds.1.y, caught.bodies[0].bounds.1.y, 1e-3);
    assert_near(state.bodies[1].center.y, caught.bodies[1].center.y, 0.04);
    assert_near(lowest(&state.skins[0].vertices), lowest(&caught.skins[0].vertices), 0.01);

    simulation.move_collider(hook, DVec3::new(0.0, 0.01, 2.0), DQuat::IDENTITY).unwrap();
    assert_near(run(&mut simulation, 1).bodies[0].bounds.1.y, caught.bodies[0].bounds.1.y + 0.01, 1e-3);
    simulation.remove_attachment(joint).unwrap();
    let state = run(&mut simulation, 30);
    assert!(state.bodies[1].center.y < -1.0 && state.bodies[0].center.y > 0.1);
    simulation.remove_collider(hook).unwrap();
    assert_refused(simulation.remove_attachment(held), &["no attachment with this id"]);
    assert!(run(&mut simulation, 30).bodies[0].center.y < -1.0);
    simulation.remove_body(upper).unwrap();
    assert_eq!(run(&mut simulation, 1).skins, []);

    // A pin goes where its body is put, and moves from there.
    let mut pinned = cube("pinned", [0.0; 3]);
    pinned.pins.push(Pin::new(top_of(0.1)));
    let pinned = simulation.add_body(&pinned).unwrap();
    simulation.teleport(pinned, DVec3::Y * 3.0, DQuat::IDENTITY).unwrap();
    simulation.move_pin(pinned, 0, DVec3::Y * 0.01, DQuat::IDENTITY).unwrap();
    assert_near(run(&mut simulation, 20).bodies[1].bounds.1.y, 3.11, 1e-4);
}

#[test]
fn a_scene_takes_in_kinds_of_thing_that_it_was_not_compiled_for() {
    let ball = "[[body]]\nshape = { sphere = 0.1 }\nresolution = 3\nposition = [0, 0.3, 0]\nself_contact = false\nmaterial.damping_ratio = 1";
    let mut simulation = Simulation::start(&Scene::parse(ball).unwrap(), &setup()).unwrap();
    run(&mut simulation, 6);
    // The falling ball gets its contact points only now, and its tree only with the cloth.
    simulation.add_collider(&ColliderDef::new(Shape::Plane)).unwrap();
    let landed = run(&mut simulation, 40).bodies.remove(0);
    assert_near(landed.bounds.0.y, 0.0, 0.01);
    let mut cloth = BodyDef::new(Shape::Sheet([0.5, 0.5]));
    (cloth.resolution, cloth.self_contact, cloth.placement.position) =
        (Some(8), false, landed.center + DVec3::Y * 0.15);
    simulation.add_body(&cloth).unwrap();
    let state = run(&mut simulation, 30);
    assert_near(state.bodies[0].center.y, landed.center.y, 0.005);
    assert_near(state.bodies[1].bounds.1.y, state.bodies[0].bounds.1.y, 0.02);
    assert!(simulation.take_events().iter().any(|event| event.between == ["body1", "body2"]));
}

#[test]
fn cloth_on_point_pins_follows_set_pose_as_it_follows_a_track() {
    let cloth = "[[body]]\nshape = { sheet = [1, 1] }\nresolution = 8\nself_contact = false\nmaterial.stretch_stiffness = 200\n\
                 pin = [{ name = 'left', indices = [0] }, { name = 'right', indices = [8] }]\n";
    let track = "[[animate]]\ntarget = 'right.position'\ntimes = [0, 0.5]\nvalues = [[0, 0, 0], [-0.6, 0.9, 0]]";
    let tracked = Trial::new(&format!("{cloth}{track}")).at(0.5);
    let mut by_hand = Trial::new(cloth).0;
    for frame in 1..=30 {
        by_hand.set_pose("right", DVec3::new(-0.6, 0.9, 0.0) * f64::from(frame) / 30.0, DQuat::IDENTITY).unwrap();
        by_hand.step().unwrap();
    }
    assert!(farthest(&run(&mut by_hand, 0).bodies[0].particles, &tracked.bodies[0].particles) < 1e-4);
}
