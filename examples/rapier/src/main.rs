//! A crate that lives in Rapier lands in a net that lives in wobble, and each pushes the other.
//!
//! wobble has a collider of the crate's shape, which follows it. What that collider feels goes back to Rapier.

use rapier3d::prelude::*;
use wobble::glam::{DQuat, DVec3};
use wobble::{Scene, Setup, Simulation};

/// m and kg. A force arrives a frame late, which is stable only for a body that outweighs what it pushes.
const SIDE: f32 = 0.3;
const MASS: f32 = 4.0;
const START: Vector = Vector::new(0.1, 0.5, 0.05);
const SECONDS: u32 = 6;
/// The later a force, the more it adds to a bounce, so both engines take short steps.
const FRAME_RATE: u32 = 240;

fn soft_world() -> wobble::Result<Simulation> {
    let scene = Scene::parse(&format!(
        "world = {{ frame_rate = {FRAME_RATE} }}

         [[collider]]
         name = 'crate'
         shape = {{ box = [{SIDE}, {SIDE}, {SIDE}] }}
         position = {START}

         [[body]]
         name = 'net'
         shape = {{ sheet = [1.2, 1.2] }}
         resolution = 16
         material = {{ preset = 'latex', stretch_stiffness = 300, damping_ratio = 0.5 }}
         pin = [{{ min = [-1, -1, -1], max = [-0.59, 1, 1] }}, {{ min = [0.59, -1, -1], max = [1, 1, 1] }}]"
    ))?;
    let mut setup = Setup::default();
    setup.forces = true;
    Simulation::start(&scene, &setup)
}

// The two engines need not use the same release of glam.
fn to_wobble(vector: Vector) -> DVec3 {
    vector.to_array().map(f64::from).into()
}

fn to_rapier(vector: DVec3) -> Vector {
    vector.as_vec3().to_array().into()
}

fn main() -> wobble::Result<()> {
    let mut soft = soft_world()?;
    let mut hard = PhysicsWorld::new();
    hard.integration_parameters.dt = soft.frame_time() as f32;
    let shape = ColliderBuilder::cuboid(SIDE / 2.0, SIDE / 2.0, SIDE / 2.0).mass(MASS);
    // Drag takes out what the lateness puts in.
    let body = RigidBodyBuilder::dynamic().translation(START).linear_damping(2.0).angular_damping(4.0);
    let (handle, _) = hard.insert(body, shape);

    println!("time, s   height, m   lift, N (its weight is {:.1})", MASS * hard.gravity.length());
    for frame in 1..=SECONDS * FRAME_RATE {
        // `force_on` never waits. This makes it the last frame's force, so that every run is the same.
        soft.finish()?;
        let body = &mut hard.bodies[handle];
        let (force, torque) = soft.force_on("crate", to_wobble(body.center_of_mass()))?;
        body.apply_impulse(to_rapier(force * soft.frame_time()), true);
        body.apply_torque_impulse(to_rapier(torque * soft.frame_time()), true);
        hard.step();

        let body = &hard.bodies[handle];
        let rotation = DQuat::from_array(body.rotation().to_array().map(f64::from)).normalize();
        soft.set_pose("crate", to_wobble(body.translation()), rotation)?;
        soft.step()?;
        if frame % (FRAME_RATE / 4) == 0 {
            println!("{:7.2} {:11.3} {:9.1}", soft.time(), body.translation().y, force.y);
        }
    }
    Ok(())
}
