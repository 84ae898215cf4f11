// How contact pairs are stored. Those of the latest collision detection and those of the one before
// take turns as `side` 0 and 1, each with a hash table, so that a pair can find its earlier self.

import package::common::buffers::{at, counter, counters, frame, pairs};
import package::common::math::{direction, nearest_integers};
import package::common::scratch::{quad_of, reals};
import package::common::surfaces::{is_fresh, surface_at, surface_origin};
import package::common::words::{from_quad, to_quad};
import package::config::HAS_RIGID;
import package::shared::{
    BUSY_PAIRS, COUPLED_IN_WORD, DETECTIONS, DORMANT, EDGES, FORGIVING, FRESH, HARD, KINEMATIC, LAST_BUCKET_MASK,
    LAST_CAPACITY, NEW_BUSY_PAIRS, NEW_IDLE_PAIRS, NONE, PAIR_BLOCK, PAIR_QUADS, RESCUE, RIGID, SENSING, SENSOR,
    SHARING, SOLID, SWAPPED, UNTANGLING,
};

// A surface keeps at least this many tolerances from a collider's triangles and edges, or rounding would
// decide which side it is on.
const MIN_OFFSET = 1.5;

// A stored normal has three components of this many bits. It only has to tell one side from the other.
const NORMAL_BITS = 10u;
const NORMAL_STEPS = f32((1u << (NORMAL_BITS - 1u)) - 1u);
const NORMAL_SHIFTS = vec3(0u, NORMAL_BITS, 2u * NORMAL_BITS);

// A point and a face, or two edges. The last five fields are not stored, since they follow from the surfaces.
struct Pair {
    points: vec4<u32>,
    flags: u32,
    // From the second feature to the first.
    normal: vec3<f32>,
    surfaces: u32,
    // The next pair in its hash bucket.
    next: u32,
    force: vec3<f32>,
    thickness: f32,
    // The origin of the first feature's surface less that of the second's.
    shift: vec3<f32>,
    friction: f32,
    tolerance: f32,
    max_bias_velocity: f32,
    // The part of the thickness that lies within a rigid body.
    core: f32,
}

// Whether it is a contact between a soft body and a rigid one.
fn is_soft_on_rigid(pair: Pair) -> bool {
    return pair.core > 0.0 && (pair.flags & (HARD | SENSING)) == 0u;
}

// The surfaces of a pair's first and second feature.
fn feature_surfaces(pair: Pair) -> vec2<u32> {
    return select(surfaces_of(pair), surfaces_of(pair).yx, (pair.flags & SWAPPED) != 0u);
}

// Whether its first feature is a rigid body's.
fn is_first_rigid(pair: Pair) -> bool {
    return (surface_at(feature_surfaces(pair).x).flags & RIGID) != 0u;
}

// What all pairs between two surfaces have in common.
fn pair_between(first: u32, second: u32) -> Pair {
    let a = surface_at(first);
    let b = surface_at(second);
    var pair: Pair;
    pair.shift = surface_origin(a) - surface_origin(b);
    pair.surfaces = first | (second << 16u);
    let is_on_collider = (b.flags & KINEMATIC) != 0u;
    let from_collider = min(a.radius, max(a.rest_offset, MIN_OFFSET * a.tolerance));
    pair.thickness = select(a.radius, from_collider, is_on_collider) + b.radius;
    pair.friction = sqrt(a.friction * b.friction);
    pair.tolerance = min(a.tolerance, b.tolerance);
    pair.max_bias_velocity = min(a.max_bias_velocity, b.max_bias_velocity);
    pair.flags = select(0u, SENSING, ((a.flags | b.flags) & SENSOR) != 0u);
    pair.flags |= select(0u, FRESH, is_fresh(a) || is_fresh(b));
    pair.flags |= select(0u, FORGIVING, (a.flags & SOLID) != 0u && (b.flags & (SOLID | KINEMATIC)) != 0u);
    if HAS_RIGID {
        pair.core = select(0.0, a.radius, (a.flags & RIGID) != 0u) + select(0.0, b.radius, (b.flags & RIGID) != 0u);
        let is_hard = (a.flags & RIGID) != 0u && (b.flags & (RIGID | KINEMATIC)) != 0u && (pair.flags & SENSING) == 0u;
        pair.flags |= select(0u, HARD, is_hard);
    }
    return pair;
}

// Pairs that were pushing when they were found fill the buffer from its start, and the others from
// its end, so that neighbouring lanes do the same.
fn pair_slot(index: u32, busy: bool, side: u32, capacity: u32) -> u32 {
    return select(capacity - 1u - index, index, busy) * 2u + side;
}

// Where one of a pair's quads lies. A block of pairs has all their first quads in a row, and so on, so that
// neighbouring lanes read neighbouring bytes.
fn pair_quad(slot: u32, quad: u32) -> u32 {
    let place = slot / 2u;
    return ((place / PAIR_BLOCK * 2u + slot % 2u) * PAIR_QUADS + quad) * PAIR_BLOCK + place % PAIR_BLOCK;
}

// Compilers leave out the loads of fields that are not used.
fn pair_at(slot: u32) -> Pair {
    let state = from_quad(pairs[pair_quad(slot, 1u)]);
    let load = reals(pairs[pair_quad(slot, 2u)]);
    let steps = bitcast<vec3<i32>>(vec3(state.y) << (32u - NORMAL_BITS - NORMAL_SHIFTS)) >> vec3(32u - NORMAL_BITS);
    var pair = pair_between(state.z & 0xffffu, state.z >> 16u);
    pair.points = from_quad(pairs[pair_quad(slot, 0u)]);
    pair.flags = state.x;
    pair.normal = direction(vec3<f32>(steps));
    pair.next = state.w;
    pair.force = load.xyz;
    pair.thickness = load.w;
    pair.shift = select(pair.shift, -pair.shift, (pair.flags & SWAPPED) != 0u);
    pair.friction = select(pair.friction, 0.0, (pair.flags & RESCUE) != 0u);
    return pair;
}

// Stores a pair with this normal and these flags in place of its own.
fn set_pair_state(slot: u32, pair: Pair, normal: vec3<f32>, flags: u32) {
    let steps = bitcast<vec3<u32>>(nearest_integers(vec4(normal * NORMAL_STEPS, 0.0)).xyz);
    let bits = (steps & vec3((1u << NORMAL_BITS) - 1u)) << NORMAL_SHIFTS;
    pairs[pair_quad(slot, 1u)] = to_quad(vec4(flags, bits.x | bits.y | bits.z, pair.surfaces, pair.next));
}

fn set_pair_force(slot: u32, force: vec3<f32>, thickness: f32) {
    pairs[pair_quad(slot, 2u)] = quad_of(vec4(force, thickness));
}

fn set_pair(slot: u32, pair: Pair) {
    pairs[pair_quad(slot, 0u)] = to_quad(pair.points);
    set_pair_state(slot, pair, pair.normal, pair.flags);
    set_pair_force(slot, pair.force, pair.thickness);
}

// The word of a bucket's first pair. It holds one more than the slot, so that zeros are an empty table.
fn head_of(bucket: u32, side: u32) -> u32 {
    return at.heads + bucket * 2u + side;
}

// The multipliers are large odd numbers, which scatter neighbouring indices.
fn hash_of(points: vec4<u32>) -> u32 {
    let mixed = points * vec4(0x9e3779b1u, 0x85ebca6bu, 0xc2b2ae35u, 0x27d4eb2fu);
    let sum = mixed.x + mixed.y + mixed.z + mixed.w;
    return sum ^ (sum >> 15u);
}

// The same pair from the last detection. If there is none, its normal is zero.
fn earlier_pair(points: vec4<u32>, flags: u32) -> Pair {
    let head = head_of(hash_of(points) & counter(LAST_BUCKET_MASK), counter(DETECTIONS) & 1u);
    var slot = select(counter(head) - 1u, NONE, (flags & FRESH) != 0u);
    var earlier: Pair;
    while slot != NONE {
        let pair = pair_at(slot);
        if all(pair.points == points) && ((pair.flags ^ flags) & (EDGES | RESCUE | UNTANGLING)) == 0u {
            earlier.normal = pair.normal;
            earlier.force = pair.force;
            earlier.flags = pair.flags;
            break;
        }
        slot = pair.next;
    }
    return earlier;
}

fn surfaces_of(pair: Pair) -> vec2<u32> {
    return vec2(pair.surfaces & 0xffffu, pair.surfaces >> 16u);
}

// One bit says that some particle out of eight in a row is in a pair, and so is coupled.
fn coupled_word(i: u32, side: u32) -> u32 {
    return at.coupled + i / COUPLED_IN_WORD * 2u + side;
}

fn coupled_bit(i: u32) -> u32 {
    return 1u << (i / (COUPLED_IN_WORD / 32u) % 32u);
}

fn couple(point: u32, side: u32) {
    atomicOr(&counters[coupled_word(point, side)], coupled_bit(point));
}

// Where the pair with this index among the latest detection's lies.
fn latest_slot(index: u32) -> u32 {
    let busy = counter(BUSY_PAIRS);
    let place = select(index - busy, index, index < busy);
    return pair_slot(place, index < busy, counter(DETECTIONS) & 1u, counter(LAST_CAPACITY));
}

// Adds a pair to those of this detection, warm started from the same pair of the last.
fn keep_pair(found: Pair, earlier: Pair) {
    var pair = found;
    pair.force = earlier.force;
    pair.flags |= earlier.flags & SHARING;
    let busy = (pair.flags & (SHARING | DORMANT)) == SHARING;
    let index = atomicAdd(&counters[select(NEW_IDLE_PAIRS, NEW_BUSY_PAIRS, busy)], 1u);
    if index >= frame.pair_capacity {
        return;
    }
    // Where the two ends have run into each other, the detection will be run again.
    let side = ~counter(DETECTIONS) & 1u;
    let slot = pair_slot(index, busy, side, frame.pair_capacity);
    pair.next = atomicExchange(&counters[head_of(hash_of(pair.points) & (at.buckets - 1u), side)], slot + 1u) - 1u;
    set_pair(slot, pair);
    if HAS_RIGID && (pair.flags & HARD) != 0u {
        return;
    }
    couple(pair.points.x, side);
    couple(pair.points.y, side);
    couple(pair.points.z, side);
    couple(pair.points.w, side);
}
