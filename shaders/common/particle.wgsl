// Reading particles. The shader declares `particles` and `scratch`, and `home`, which says where
// in its buffer a particle is. Compilers leave out the loads of fields that are not used.

struct Particle {
    position: vec3<f32>,
    velocity: vec3<f32>,
    inverse_mass: f32,
    // How far it can go before it could meet a collider, m.
    clearance: f32,
    // The flags of its word in `at.info`, copied once a frame into the lowest bits of the clearance.
    flags: u32,
}

fn reals(quad: Quad) -> vec4<f32> {
    return bitcast<vec4<f32>>(from_quad(quad));
}

fn particle_at(point: u32) -> Particle {
    let a = reals(particles[2u * home(point)]);
    let words = from_quad(particles[2u * home(point) + 1u]);
    let b = bitcast<vec4<f32>>(words & vec4(vec3(NONE), ~15u));
    return Particle(a.xyz, vec3(a.w, b.xy), b.z, b.w, words.w << 28u);
}

fn position_of(point: u32) -> vec3<f32> {
    return reals(particles[2u * home(point)]).xyz;
}

fn velocity_of(point: u32) -> vec3<f32> {
    return particle_at(point).velocity;
}

fn scratch_at(entry: u32) -> vec4<f32> {
    return reals(scratch[entry]);
}

// Positions are stored relative to this, so that they stay small wherever the body goes.
fn origin_of(body: u32) -> vec3<f32> {
    return scratch_at(body * BODY_STATE + ORIGIN).xyz;
}
