//! Bodies against each other, and against the edges of colliders.

use wobble::glam::DVec3;
use wobble::{Detail, Scene, Simulation, Snapshot};

use crate::devices::shared_setup;

const FLOOR: &str = "[[collider]]\nshape = \"plane\"\n";
const WEIGHTLESS: &str = "[world]\ngravity = [0, 0, 0]\nair_density = 0\n";

fn after(text: &str, frames: u32) -> Snapshot {
    let mut simulation = Simulation::start(&Scene::parse(text).unwrap(), &shared_setup()).unwrap();
    (0..frames).for_each(|_| simulation.step().unwrap());
    simulation.read(Detail::Full).unwrap()
}

fn cube(side: f64, keys: &str) -> String {
    format!("[[body]]\nshape = {{ box = [{side}, {side}, {side}] }}\nresolution = 2\n{keys}\n")
}

#[test]
fn a_heavy_cube_rests_on_a_light_one() {
    let light = cube(0.2, "position = [0, 0.1, 0]\nmaterial = { young = 4e5, density = 500 }");
    let heavy =
        cube(0.2, "position = [0.01, 0.31, 0]\nrotation = [0, 25, 0]\nmaterial = { young = 4e5, density = 4000 }");
    let end = after(&format!("[world]\nvelocity_decay = 6\n{FLOOR}{light}{heavy}"), 100);
    let top = &end.bodies[1];
    assert!((top.bounds.1.y - 0.4).abs() < 0.015, "its top is at {}", top.bounds.1.y);
    assert!(top.velocity.length() < 0.003, "it moves at {}", top.velocity);
}

/// Throws a body of each kind down at one of its own and of every later kind. `world` has no gravity.
fn assert_every_pairing_collides(world: &str, is_flat: bool, kinds: &[(&str, &str)]) {
    const SPEED: f64 = 2.0;
    let vector = |x: f64, y: f64, z: f64| if is_flat { format!("[{x}, {y}]") } else { format!("[{x}, {y}, {z}]") };
    let pairings: Vec<_> = (0..kinds.len()).flat_map(|a| kinds[a..].iter().map(move |b| [kinds[a], *b])).collect();
    // One scene holds every pairing, each in a lane of its own.
    let mut text = world.to_owned();
    for (lane, [(upper_kind, upper), (lower_kind, lower)]) in pairings.iter().enumerate() {
        let x = 2.0 * lane as f64;
        // Two ropes in space have to cross, or one would slide past the other.
        let turn = if *upper_kind == "rope" && !is_flat { "rotation = [0, 90, 0]" } else { "" };
        let (above, throw, below) = (vector(x + 0.02, 0.36, 0.01), vector(0.0, -SPEED, 0.0), vector(x, 0.0, 0.0));
        text += &format!("[[body]]\nkind = '{upper_kind}'\n{upper}\nposition = {above}\nvelocity = {throw}\n{turn}\n");
        text += &format!("[[body]]\nkind = '{lower_kind}'\n{lower}\nposition = {below}\n");
    }
    let end = after(&text, 24);
    for ([upper, lower], [(upper_kind, _), (lower_kind, _)]) in end.bodies.as_chunks().0.iter().zip(pairings) {
        let pairing = format!("{upper_kind} on {lower_kind}");
        // Their centres would not tell: a cloth wraps round a rope.
        assert!(upper.bounds.0.y > lower.bounds.0.y, "{pairing}: they passed through each other");
        let momentum = upper.velocity * upper.mass + lower.velocity * lower.mass;
        let thrown = DVec3::NEG_Y * SPEED * upper.mass;
        assert!(momentum.distance(thrown) < 1e-4 * thrown.length(), "{pairing}: {thrown} became {momentum}");
        // They part at no more than the speed at which they met. A pair that clings still sways a little.
        let restitution = (upper.velocity.y - lower.velocity.y) / SPEED;
        assert!((-0.1..1.0).contains(&restitution), "{pairing}: the restitution is {restitution}");
    }
}

#[test]
fn every_pairing_of_kinds_collides_and_keeps_momentum() {
    let kinds = [
        ("solid", "shape = { box = [0.3, 0.3, 0.3] }\nresolution = 2\nmaterial = { young = 5e3, density = 20 }"),
        (
            "rope",
            "shape.rope = { length = 0.35, radius = 0.04 }\nresolution = 4\nmaterial = { young = 5e4, density = 200 }",
        ),
        ("cloth", "shape.sheet = [0.4, 0.4]\nresolution = 4\nmaterial = { stretch_stiffness = 200, area_density = 2 }"),
        ("balloon", "shape.sphere = 0.15\nresolution = 4\nmaterial = { stretch_stiffness = 100, area_density = 1 }"),
        ("network", "shape = { sphere = 0.15 }\nresolution = 3\nmaterial = { young = 5e3, density = 30 }"),
    ];
    assert_every_pairing_collides(WEIGHTLESS, false, &kinds);
}

#[test]
fn every_pairing_of_flat_kinds_collides_and_keeps_momentum() {
    let kinds = [
        ("solid", "shape = { box = [0.3, 0.3] }\nresolution = 2\nmaterial = { young = 5e3, density = 20 }"),
        (
            "rope",
            "shape.rope = { length = 0.35, radius = 0.04 }\nresolution = 4\nmaterial = { young = 5e4, density = 50 }",
        ),
        ("blob", "shape.blob = { radius = 0.15, points = 16 }\nmaterial = { preset = 'jelly', density = 20 }"),
        ("network", "shape = { circle = 0.15 }\nresolution = 3\nmaterial = { young = 5e3, density = 30 }"),
    ];
    assert_every_pairing_collides("[world]\ndimensions = 2\ngravity = [0, 0]\nair_density = 0\n", true, &kinds);
}

#[test]
fn a_small_body_cannot_slip_between_a_coarse_ones_particles() {
    let pebble = cube(0.04, "position = [0.12, 0.56, 0.13]\nmaterial = { young = 2e4, poisson = 0.3 }");
    let end = after(&format!("{FLOOR}{}{pebble}", cube(0.5, "position = [0, 0.25, 0]")), 40);
    assert!(end.bodies[1].bounds.0.y > end.bodies[0].bounds.1.y - 0.005);
}

#[test]
fn overlapping_solids_ease_apart() {
    let end = after(&format!("{WEIGHTLESS}{}{}", cube(0.3, ""), cube(0.3, "position = [0.02, 0.03, 0.21]")), 50);
    assert!(end.bodies[0].center.distance(end.bodies[1].center) > 0.3);
    assert!(end.bodies.iter().all(|body| body.velocity.length() < 1.0));
}

#[test]
fn an_edge_does_not_poke_between_particles() {
    let ridge = "[[collider]]\nshape = { box = [0.2, 0.2, 2] }\nrotation = [0, 0, 45]\nfriction = 1\n";
    let sheet = "[[body]]\nshape = { sheet = [0.9, 0.6] }\nresolution = 3\nposition = [0, 0.16, 0]\nfriction = 1";
    let end = after(&format!("{ridge}{sheet}"), 40);
    // The ridge runs between the two middle columns, so their thread must pass over it.
    let thread = (end.bodies[0].particles[5] + end.bodies[0].particles[6]) / 2.0;
    assert!(thread.y > 0.1 * 2.0_f64.sqrt(), "the thread is at {thread}");
}

#[test]
fn a_solid_does_not_snag_on_the_edges_of_steps() {
    let stairs = "[[collider]]\nshape = { stairs = { steps = 4, rise = 0.3, run = 0.3, width = 3 } }\nfriction = 0.1\n";
    let jelly = "[[body]]\nshape = { box = [0.4, 0.4, 0.4] }\nresolution = 5\nposition = [0.3, 2, 0]\nrotation = [10, 20, -25]\n\
                 velocity = [1, -3, 0]\nmaterial = { preset = \"jelly\", young = 2e4 }\nfriction = 0.1";
    let end = after(&format!("{FLOOR}{stairs}{jelly}"), 100);
    let (low, high) = end.bodies[0].bounds;
    assert!(low.x > 0.9 && (high - low).max_element() < 0.75, "it spans {low} to {high}");
}

#[test]
fn a_flattened_solid_is_not_held_by_its_own_contacts() {
    let text = format!(
        "{WEIGHTLESS}[[body]]\nshape = {{ box = [0.4, 0.4, 0.4] }}\nresolution = 5\nstart_scale = [1, 0.002, 1]\nmaterial = {{ young = 3e4, damping_ratio = 0.4 }}"
    );
    let end = after(&text, 90);
    assert!(end.bodies[0].elastic_energy < 0.01, "{} J are left", end.bodies[0].elastic_energy);
}

#[test]
fn cloth_that_falls_in_a_heap_does_not_cross_itself() {
    let towel = "[[body]]\nshape = { sheet = [0.3, 1.2] }\nresolution = 28\nposition = [0, 0.7, 0]\nrotation = [86, 0, 4]\n\
                 material = { stretch_stiffness = 300, bend_stiffness = 1e-5, area_density = 0.3 }";
    let text = format!("[world]\nair_density = 0\n{FLOOR}{towel}");
    let end = after(&text, 48);
    let (x, columns) = (&end.bodies[0].particles, 8);
    assert!(x.len() == columns * 29 && end.bodies[0].bounds.1.y < 0.3);
    let quads = (0..x.len() - columns).filter(|i| i % columns + 1 < columns);
    let halves = |i: usize| {
        let [a, b, c, d] = [i, i + 1, i + columns + 1, i + columns];
        [[a, b, c], [a, c, d], [a, b, d], [b, c, d]]
    };
    let pierces = |[p, q]: [usize; 2], triangle: [usize; 3]| {
        let [a, b, c] = triangle.map(|i| x[i] - x[p]);
        let (way, normal) = (x[q] - x[p], (b - a).cross(c - a));
        let within = [a.cross(b), b.cross(c), c.cross(a)].map(|side| side.dot(way) / normal.dot(way));
        let along = normal.dot(a) / normal.dot(way);
        within.iter().all(|&share| share > 1e-3) && (1e-3..0.999).contains(&along)
    };
    for quad in quads {
        for thread in (0..x.len() - columns).map(|i| [i, i + columns]) {
            // Whichever diagonal cuts the quad, a thread through the cloth passes through a half of it.
            let hits = halves(quad).map(|triangle| pierces(thread, triangle));
            assert!(!((hits[0] || hits[1]) && (hits[2] || hits[3])), "thread {thread:?} passes through quad {quad}");
        }
    }
}
