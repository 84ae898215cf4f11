// Adding four integers to a point's sums, two at a time. The first is never negative, but the
// third may be, and then borrows from the fourth.

@group(0) @binding(9) var<storage, read_write> impulses: array<atomic<u64>>;

fn add_steps(point: u32, steps: vec4<u32>) {
    let sum = to_quad(as_sum(steps));
    atomicAdd(&impulses[2u * point], sum.x);
    atomicAdd(&impulses[2u * point + 1u], sum.y);
}

fn as_sum(steps: vec4<u32>) -> vec4<u32> {
    return vec4(steps.xyz, steps.w - (steps.z >> 31u));
}

fn steps_in(sum: vec4<u32>) -> vec4<u32> {
    return vec4(sum.xyz, sum.w + (sum.z >> 31u));
}
