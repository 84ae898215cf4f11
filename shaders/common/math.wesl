// Small functions on vectors, quaternions and the bits of floats.

// Floors for a divisor or a squared length that may be zero. NEAR_ZERO leaves more of f32's range to
// the numerator.
const TINY = 1e-30;
const NEAR_ZERO = 1e-20;
// Stands for infinity, which WGSL need not support.
const FAR = 1e30;
const ZERO = vec3(0.0);

// Built-in sines may be off by 2^-11, so half-angles under this take the Taylor series, in radians.
const MAX_SERIES_ANGLE = 0.3;

// All of a float but its sign, and the bits of 2^30.
const MAGNITUDE_BITS = 0x7fffffffu;
const MAX_SOUND_BITS = 0x4e800000u;
// 1.5 * 2^23, and its bits.
const ROUNDER = 12582912.0;
const ROUNDER_BITS = 0x4b400000;

fn square(v: vec3<f32>) -> f32 {
    return dot(v, v);
}

// The direction of `v`, or zero where it has none.
fn direction(v: vec3<f32>) -> vec3<f32> {
    return v * inverseSqrt(max(square(v), TINY));
}

fn shorten(v: vec3<f32>, limit: f32) -> vec3<f32> {
    return v * min(1.0, limit * inverseSqrt(max(square(v), NEAR_ZERO)));
}

fn rotate(q: vec4<f32>, v: vec3<f32>) -> vec3<f32> {
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

fn unrotate(q: vec4<f32>, v: vec3<f32>) -> vec3<f32> {
    return rotate(vec4(-q.xyz, q.w), v);
}

// The rotation `q`, and then a turn about `by` through its length in radians.
fn turned(q: vec4<f32>, by: vec3<f32>) -> vec4<f32> {
    let turn = 0.5 * by;
    let angle = length(turn);
    if angle > 0.0 {
        let a2 = angle * angle;
        let small = angle < MAX_SERIES_ANGLE;
        let s = turn * select(sin(angle) / angle, 1.0 - a2 / 6.0 * (1.0 - a2 / 20.0), small);
        let c = select(cos(angle), 1.0 - a2 / 2.0 * (1.0 - a2 / 12.0), small);
        return normalize(vec4(c * q.xyz + q.w * s + cross(s, q.xyz), c * q.w - dot(s, q.xyz)));
    }
    return q;
}

fn outer(v: vec3<f32>) -> mat3x3<f32> {
    return mat3x3(v * v.x, v * v.y, v * v.z);
}

fn scaling(factor: f32) -> mat3x3<f32> {
    return mat3x3(factor, 0.0, 0.0, 0.0, factor, 0.0, 0.0, 0.0, factor);
}

fn trace(m: mat3x3<f32>) -> f32 {
    return m[0].x + m[1].y + m[2].z;
}

// The inverse of a symmetric matrix, times its determinant.
fn adjugate(m: mat3x3<f32>) -> mat3x3<f32> {
    return mat3x3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
}

// False for NaN, infinity and anything past 2^30. Compilers may fold `x != x`, so this reads bits.
fn is_sound(v: vec3<f32>) -> bool {
    return all((bitcast<vec3<u32>>(v) & vec3(MAGNITUDE_BITS)) < vec3(MAX_SOUND_BITS));
}

fn bits_of(flags: vec3<bool>) -> u32 {
    let bits = select(vec3(0u), vec3(1u, 2u, 4u), flags);
    return bits.x | bits.y | bits.z;
}

fn min_component(v: vec3<f32>) -> f32 {
    return min(v.x, min(v.y, v.z));
}

fn max_component(v: vec3<f32>) -> f32 {
    return max(v.x, max(v.y, v.z));
}

// Rounds values under 2^22. Adding 1.5 * 2^23 leaves the integer in the low bits of the sum, which
// is faster than the built-in conversion on drivers that make that lane by lane.
fn nearest_integers(values: vec4<f32>) -> vec4<i32> {
    return bitcast<vec4<i32>>(values + ROUNDER) - ROUNDER_BITS;
}

// Matrices are indexed with `select`, since a variable index is slow on some drivers.
fn column(x: mat3x3<f32>, k: u32) -> vec3<f32> {
    return select(select(x[0], x[1], k == 1u), x[2], k == 2u);
}
