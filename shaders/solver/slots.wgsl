// The forces that the force pass leaves for the particle pass. Each particle has its own slots,
// and each slot has one writer, so nothing is added atomically.

@group(0) @binding(9) var<storage, read_write> forces: array<Duo>;

// A lattice's slots are in `cells.wgsl`. A sheet has only the first of these, and the last two take two slots each.
const HELD_FORCE = 0u;
const FORCE = 1u;
const AREA = 3u;

fn slot_of(body: u32, particle: u32, slot: u32) -> u32 {
    return (bodies[body].slots + slot * bodies[body].count - bodies[body].first) + particle;
}

// A force in one slot: three 18-bit integers that share an exponent. Rounding them costs at most
// four millionths of the largest, and infinity and NaN stay what they are.
fn write_short(slot: u32, force: vec3<f32>) {
    let sizes = bitcast<vec3<u32>>(force) & vec3(0x7fffffffu);
    // The margin keeps the largest from rounding up to 2^17.
    let exponent = clamp((max(sizes.x, max(sizes.y, sizes.z)) + 0x80u) >> 23u, 17u, 255u);
    let scaled = force * bitcast<f32>((270u - exponent) << 23u);
    let steps = bitcast<vec3<u32>>(nearest_integers(vec4(scaled, 0.0)).xyz) << vec3(14u);
    forces[slot] = to_duo(vec2(steps.x | (steps.z >> 18u), steps.y | ((steps.z >> 6u) & 0xf00u) | exponent));
}

fn read_short(slot: u32) -> vec3<f32> {
    let words = from_duo(forces[slot]);
    let steps = bitcast<vec3<i32>>(vec3(words, (words.x << 18u) | ((words.y & 0xf00u) << 6u))) >> vec3(14u);
    return vec3<f32>(steps) * (bitcast<f32>((words.y & 0xffu) << 23u) / 65536.0);
}

// A force in full, in two slots.
fn write_full(body: u32, particle: u32, slot: u32, force: vec3<f32>) {
    let words = bitcast<vec3<u32>>(force);
    forces[slot_of(body, particle, slot)] = to_duo(words.xy);
    forces[slot_of(body, particle, slot + 1u)] = to_duo(words.zz);
}

fn read_full(body: u32, particle: u32, slot: u32) -> vec3<f32> {
    let xy = from_duo(forces[slot_of(body, particle, slot)]);
    return bitcast<vec3<f32>>(vec3(xy, from_duo(forces[slot_of(body, particle, slot + 1u)]).x));
}
