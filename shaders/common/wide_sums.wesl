// Sums in 64-bit fixed point, made of 32-bit atomics. They are the same in any order, and have the range to add a
// light cloth's push on a heavy body to that body's hit on the floor.
//
// A sum is two words: a signed fraction in steps of 2^-32, and a whole number that takes its carries.

import package::common::buffers::counters;

const FRACTION_STEPS = 4294967296.0;
// The largest f32 that an i32 holds.
const MAX_STEPS = 2147483520.0;
// Words in the sum of a vector.
const VECTOR_WORDS = 6u;

fn add_wide(word: u32, value: f32) {
    let whole = round(value);
    let fraction = i32(clamp((value - whole) * FRACTION_STEPS, -MAX_STEPS, MAX_STEPS));
    let before = bitcast<i32>(atomicAdd(&counters[word], bitcast<u32>(fraction)));
    let after = before + fraction;
    let has_overflowed = ((before ^ after) & (fraction ^ after)) < 0;
    let carry = i32(clamp(whole, -MAX_STEPS, MAX_STEPS)) + select(0, sign(fraction), has_overflowed);
    if carry != 0 {
        atomicAdd(&counters[word + 1u], bitcast<u32>(carry));
    }
}

fn add_wide_vector(word: u32, value: vec3<f32>) {
    add_wide(word, value.x);
    add_wide(word + 2u, value.y);
    add_wide(word + 4u, value.z);
}

fn take_word(word: u32) -> f32 {
    return f32(bitcast<i32>(atomicExchange(&counters[word], 0u)));
}

// Reads a sum, and leaves zero.
fn take_wide_vector(word: u32) -> vec3<f32> {
    let fraction = vec3(take_word(word), take_word(word + 2u), take_word(word + 4u));
    return vec3(take_word(word + 1u), take_word(word + 3u), take_word(word + 5u)) + fraction / FRACTION_STEPS;
}
