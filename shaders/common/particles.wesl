// Reading and writing particles. Compilers leave out the loads of fields that are not used.

import package::common::buffers::particles;
import package::common::copies::{home, other_home};
import package::common::scratch::{quad_of, reals};
import package::common::words::{from_quad, to_quad};
import package::shared::NONE;

// The top four bits of a particle's flags lie in the lowest four of its clearance.
const FLAG_BITS = 15u;
const FLAG_SHIFT = 28u;

struct Particle {
    position: vec3<f32>,
    velocity: vec3<f32>,
    inverse_mass: f32,
    // How far it can go before it could meet a collider, m.
    clearance: f32,
    // The flags of its word in `at.info`, copied once a frame into the lowest bits of the clearance.
    flags: u32,
}

fn particle_at(point: u32) -> Particle {
    let a = reals(particles[2u * home(point)]);
    let words = from_quad(particles[2u * home(point) + 1u]);
    let b = bitcast<vec4<f32>>(words & vec4(vec3(NONE), ~FLAG_BITS));
    return Particle(a.xyz, vec3(a.w, b.xy), b.z, b.w, words.w << FLAG_SHIFT);
}

fn position_of(point: u32) -> vec3<f32> {
    return reals(particles[2u * home(point)]).xyz;
}

fn velocity_of(point: u32) -> vec3<f32> {
    return particle_at(point).velocity;
}

fn inverse_mass_of(point: u32) -> f32 {
    return particle_at(point).inverse_mass;
}

fn store_particle(place: u32, particle: Particle) {
    let words = bitcast<vec4<u32>>(vec4(particle.velocity.yz, particle.inverse_mass, particle.clearance));
    particles[2u * place] = quad_of(vec4(particle.position, particle.velocity.x));
    particles[2u * place + 1u] = to_quad(vec4(words.xyz, (words.w & ~FLAG_BITS) | (particle.flags >> FLAG_SHIFT)));
}

// A rigid body has one particle, at its centre of mass. The next point's eight words hold the rotation from its
// principal axes to the world's, and its spin. They have no second copy.
fn rotation_of(particle: u32) -> vec4<f32> {
    return reals(particles[2u * particle + 2u]);
}

fn rigid_spin_of(particle: u32) -> vec3<f32> {
    return reals(particles[2u * particle + 3u]).xyz;
}

// For a body that does not move in this substep: see `copies.wesl`.
fn carry_over(point: u32) {
    particles[2u * other_home(point)] = particles[2u * home(point)];
    particles[2u * other_home(point) + 1u] = particles[2u * home(point) + 1u];
}

// Four particles: their positions and velocities.
struct Four {
    x: mat4x3<f32>,
    v: mat4x3<f32>,
}

fn four_at(points: vec4<u32>) -> Four {
    let a = particle_at(points.x);
    let b = particle_at(points.y);
    let c = particle_at(points.z);
    let d = particle_at(points.w);
    return Four(
        mat4x3(a.position, b.position, c.position, d.position),
        mat4x3(a.velocity, b.velocity, c.velocity, d.velocity),
    );
}
