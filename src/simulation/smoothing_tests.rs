//! The meshes of smooth pictures, as the GPU skins them.

use std::sync::Arc;

use glam::DVec3;
use pollster::FutureExt;

use super::{Detail, Simulation, Snapshot, cook_for};
use crate::cook::Meshes;
use crate::gpu::{Gpu, test_gpu};
use crate::scene::{CookedScene, Scene};

/// A sheet that crumples on the floor with a patch on it, a balloon, and a rope in a ring of eight.
const SCENE: &str = "
    [[collider]]\nshape = 'plane'
    [[body]]\nname = 'sheet'\nshape = { sheet = [1, 0.8] }\nresolution = 10\nposition = [3, 0.5, 0]
    rotation = [70, 0, 10]\nself_contact = false\ngroup = 'apart'\ntouches = ['default']
    [[skin]]\nbody = 'sheet'\nshape = { sheet = [0.6, 0.4] }\nposition = [3, 0.5, 0]\nrotation = [70, 0, 10]
    [[body]]\nkind = 'balloon'\nshape = { sphere = 0.5 }\nresolution = 6\nposition = [-3, 50, 0]
    inflation = 2\nself_contact = false\ngroup = 'apart'\ntouches = ['default']
    [[body]]\nresolution = 8\nself_contact = false\ngroup = 'apart'\ntouches = ['default']\npin = [{}]
    [body.shape.rope]\nradius = 0.01
    points = [[1, 1, 0], [0.7071, 1, 0.7071], [0, 1, 1], [-0.7071, 1, 0.7071], [-1, 1, 0],
              [-0.7071, 1, -0.7071], [0, 1, -1], [0.7071, 1, -0.7071], [1, 1, 0]]
";

fn cook(text: &str, meshes: Meshes) -> CookedScene {
    cook_for(Scene::parse(text).unwrap(), meshes, None).unwrap()
}

fn after_a_second(text: &str, meshes: Meshes, gpu: &Gpu) -> Snapshot {
    let mut simulation = Simulation::from_cooked(Arc::new(cook(text, meshes)), gpu.clone()).block_on().unwrap();
    (0..60).for_each(|_| simulation.step().unwrap());
    simulation.read(Detail::Full).unwrap()
}

/// The greatest of the values less the least.
fn spread(values: impl Iterator<Item = f64> + Clone) -> f64 {
    values.clone().fold(f64::MIN, f64::max) - values.fold(f64::MAX, f64::min)
}

fn distance_to_nearest(points: &[DVec3], point: DVec3) -> f64 {
    points.iter().map(|other| other.distance(point)).fold(f64::MAX, f64::min)
}

#[test]
fn curves_pass_through_the_particles_are_round_and_stay_above_the_floor() {
    let gpu = test_gpu();
    let [plain, smooth] = [Meshes::AsGiven, Meshes::Smooth].map(|meshes| after_a_second(SCENE, meshes, &gpu));
    assert!(plain.bodies.iter().zip(&smooth.bodies).all(|(plain, smooth)| plain.particles == smooth.particles));
    let [sheet, balloon, rope] = &smooth.bodies[..] else { panic!("a body is missing") };

    assert!(sheet.particles.iter().all(|&particle| distance_to_nearest(&sheet.vertices, particle) < 1e-4));
    assert!(sheet.bounds.0.y > 0.0 && sheet.bounds.0.y < 0.01, "{}", sheet.bounds.0);
    // Its hem is the first row of both, with six edges from one particle to the next.
    let off_the_chord =
        |i: usize| sheet.vertices[6 * i + 3].distance(sheet.particles[i].midpoint(sheet.particles[i + 1]));
    assert!((0..10).any(|i| off_the_chord(i) > 0.001));
    assert!(smooth.skins[0].vertices.iter().all(|&vertex| distance_to_nearest(&sheet.vertices, vertex) < 0.015));

    // Flat triangles would sink 15 mm between the particles.
    let radii = |points: &[DVec3]| spread(points.iter().map(|point| point.distance(balloon.center)));
    assert!(radii(&balloon.vertices) < radii(&balloon.particles) + 0.004, "{}", radii(&balloon.vertices));

    // Straight segments would cut 76 mm off the ring.
    let radii = spread(rope.vertices.iter().filter(|it| it.x < 0.7).map(|it| it.with_y(0.0).length()));
    assert!(radii < 0.035, "{radii}");
}

#[test]
fn curves_stay_out_of_a_ball_that_the_cloth_is_gathered_on() {
    let text = "[[collider]]\nshape = { sphere = 0.3 }\nfriction = 2
                [[body]]\nshape = { sheet = [1.4, 1.4] }\nposition = [0, 0.32, 0]\nmaterial = 'silk'\nself_contact = false";
    let gpu = test_gpu();
    let vertices = after_a_second(text, Meshes::Smooth, &gpu).bodies.remove(0).vertices;
    let nearest = distance_to_nearest(&vertices, DVec3::ZERO);
    assert!((0.3..0.302).contains(&nearest), "{nearest}");
}

#[test]
fn round_shapes_are_round_and_collide_as_before() {
    let text = "[[body]]\nname = 'rod'\nshape = { cylinder = { radius = 0.1, height = 2 } }
                [[skin]]\nbody = 'rod'\nshape = { capsule = { radius = 0.1, height = 1 } }\ncollide = true
                [[collider]]\nshape = { cylinder = { radius = 0.1, height = 1 } }";
    let [plain, smooth] = [Meshes::AsGiven, Meshes::Smooth].map(|meshes| cook(text, meshes));
    let collision = |it: &CookedScene| {
        let (body, skin) = (&it.bodies[0].new.cooked.surface, &it.skins[0].new.cooked.surface);
        [&body.collision, &skin.collision, &it.colliders[0].new.cooked.collision].map(|it| it.rest.clone())
    };
    assert_eq!(collision(&plain), collision(&smooth));
    let (body, skin) = (&smooth.bodies[0].new.cooked.surface, &smooth.skins[0].new.cooked.surface);
    for mesh in [&body.mesh, &skin.mesh, smooth.colliders[0].new.cooked.mesh.as_ref().unwrap()] {
        for angle in (0..100).map(|step| 0.013 * step as f32) {
            let outward = glam::Vec3::new(angle.cos(), 0.0, angle.sin());
            let outline = mesh.positions.iter().map(|point| point.dot(outward)).fold(0.0, f32::max);
            assert!((outline - 0.1).abs() < 1e-4, "{outline}");
        }
    }
}

#[test]
fn bakes_crowds_and_fine_cloth_get_no_more_triangles() {
    for (body, meshes) in [
        ("shape = { sheet = [1, 1] }", Meshes::Refined),
        ("shape = { sheet = [1, 1] }\nresolution = 100", Meshes::Smooth),
        ("shape = { sphere = 0.1 }\nresolution = 2\nrepeat = { count = 200, step = [1, 0, 0] }", Meshes::Smooth),
    ] {
        let triangles =
            |meshes| cook(&format!("[[body]]\n{body}"), meshes).bodies[0].new.cooked.surface.mesh.triangles.len();
        assert_eq!(triangles(meshes), triangles(Meshes::AsGiven), "{body}");
    }
}
