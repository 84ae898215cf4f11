// Small functions that several passes share. The structs and constants that the CPU fills in are
// declared once, in `src/solver/shared.rs`, which writes their WGSL.

const TINY = 1e-30;
const FAR = 1e30;
const ZERO = vec3(0.0);

// A workgroup's place in a dispatch that was folded to stay within the limit on one dimension.
fn group_index(group: vec3<u32>) -> u32 {
    return group.x + group.y * FOLD;
}

fn thread_index(group: vec3<u32>, lane: u32) -> u32 {
    return group_index(group) * LANES + lane;
}

fn square(v: vec3<f32>) -> f32 {
    return dot(v, v);
}

// The direction of `v`, or zero where it has none.
fn direction(v: vec3<f32>) -> vec3<f32> {
    return v * inverseSqrt(max(square(v), TINY));
}

fn shorten(v: vec3<f32>, limit: f32) -> vec3<f32> {
    return v * min(1.0, limit * inverseSqrt(max(square(v), 1e-20)));
}

fn rotate(q: vec4<f32>, v: vec3<f32>) -> vec3<f32> {
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

fn unrotate(q: vec4<f32>, v: vec3<f32>) -> vec3<f32> {
    return rotate(vec4(-q.xyz, q.w), v);
}

// False for NaN, infinity and anything past 2^30. Compilers may fold `x != x`, so this reads bits.
fn is_sound(v: vec3<f32>) -> bool {
    return all((bitcast<vec3<u32>>(v) & vec3(0x7fffffffu)) < vec3(0x4e800000u));
}

fn bits_of(flags: vec3<bool>) -> u32 {
    let bits = select(vec3(0u), vec3(1u, 2u, 4u), flags);
    return bits.x | bits.y | bits.z;
}

fn least(v: vec3<f32>) -> f32 {
    return min(v.x, min(v.y, v.z));
}

fn greatest(v: vec3<f32>) -> f32 {
    return max(v.x, max(v.y, v.z));
}

// For values under 2^22, which the sum leaves rounded in its low bits. Some drivers make the
// built-in conversion lane by lane.
fn nearest_integers(values: vec4<f32>) -> vec4<i32> {
    return bitcast<vec4<i32>>(values + 12582912.0) - 0x4b400000;
}
