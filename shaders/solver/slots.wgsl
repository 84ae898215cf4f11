// The forces that the force pass leaves for the particle pass. Each particle has its own slots,
// and each slot has one writer, so nothing is added atomically.

@group(0) @binding(10) var<storage, read_write> forces: array<f32>;

// A lattice particle has a slot for each of its eight cells. The others have these.
const FORCE = 0u;
const HELD_FORCE = 1u;
const AREA = 2u;

fn slot_of(body: u32, particle: u32, slot: u32) -> u32 {
    return 3u * (bodies[body].slots + slot * bodies[body].count + particle - bodies[body].first);
}

fn read_slot(body: u32, particle: u32, slot: u32) -> vec3<f32> {
    let i = slot_of(body, particle, slot);
    return vec3(forces[i], forces[i + 1u], forces[i + 2u]);
}

fn write_slot(body: u32, particle: u32, slot: u32, value: vec3<f32>) {
    let i = slot_of(body, particle, slot);
    forces[i] = value.x;
    forces[i + 1u] = value.y;
    forces[i + 2u] = value.z;
}
