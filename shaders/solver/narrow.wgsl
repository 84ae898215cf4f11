// The end of a search: keep the point-face and edge-edge pairs that can touch before the next one.
// A pair that the last search also had keeps its side and its impulse.

fn bucket_of(points: vec4<u32>) -> u32 {
    let mixed = points * vec4(0x9e3779b1u, 0x85ebca6bu, 0xc2b2ae35u, 0x27d4eb2fu);
    let sum = mixed.x + mixed.y + mixed.z + mixed.w;
    return (sum ^ (sum >> 15u)) & (at.buckets - 1u);
}

// The same pair from the last search. If there is none, its normal is zero.
fn earlier_pair(points: vec4<u32>, flags: u32) -> Pair {
    var slot = counter(head_of(bucket_of(points), counter(SEARCHES) & 1u));
    var earlier: Pair;
    while slot != NONE {
        let pair = pair_at(slot);
        if all(pair.points == points) && ((pair.flags ^ flags) & (EDGES | RESCUE)) == 0u {
            earlier.normal = pair.normal;
            earlier.impulse = pair.impulse;
            earlier.flags = pair.flags;
            break;
        }
        slot = pair.next;
    }
    return earlier;
}

// What all pairs between two surfaces have in common.
fn pair_between(first: u32, second: u32) -> Pair {
    let a = surface_at(first);
    let b = surface_at(second);
    var pair: Pair;
    pair.shift = surface_origin(a) - surface_origin(b);
    pair.surfaces = first | (second << 16u);
    pair.thickness = a.radius + b.radius;
    pair.friction = sqrt(a.friction * b.friction);
    pair.tolerance = min(a.tolerance, b.tolerance);
    pair.parting_limit = min(a.parting_limit, b.parting_limit);
    pair.flags = select(0u, SENSING, ((a.flags | b.flags) & SENSOR) != 0u);
    return pair;
}

fn couple(point: u32, side: u32) {
    if point < at.particle_count {
        atomicOr(&counters[coupled_word(point, side)], coupled_bit(point));
    }
}

fn keep_pair(found: Pair, earlier: Pair) {
    var pair = found;
    pair.impulse = earlier.impulse;
    pair.flags |= earlier.flags & SHARING;
    let busy = (pair.flags & SHARING) != 0u;
    let index = atomicAdd(&counters[select(NEW_IDLE_PAIRS, NEW_BUSY_PAIRS, busy)], 1u);
    if index >= frame.pair_room {
        return;
    }
    // Where the two ends have run into each other, the search will be made again.
    let side = ~counter(SEARCHES) & 1u;
    let slot = pair_slot(index, busy, side);
    pair.next = atomicExchange(&counters[head_of(bucket_of(pair.points), side)], slot);
    set_pair(slot, pair);
    couple(pair.points.x, side);
    couple(pair.points.y, side);
    couple(pair.points.z, side);
    couple(pair.points.w, side);
}

fn rest_distance(points: vec4<u32>, flags: u32) -> f32 {
    let words = at.rest + points * 4u;
    let x = mat4x3(reals_at(words.x).xyz, reals_at(words.y).xyz, reals_at(words.z).xyz, reals_at(words.w).xyz);
    return length(x * closest(x, flags).weights);
}

// Gives a pair its side, and keeps it if that makes sense. `x` is in the coordinates of `later`,
// the second of the two surfaces. `outward` holds the normals of the features' triangles where they
// belong to a solid, and otherwise zero.
fn consider(found: Pair, x: mat4x3<f32>, near: Closest, outward: mat2x3<f32>, later: Surface, swapped: bool) {
    var pair = found;
    let kind = pair.flags & EDGES;
    let edges = kind != 0u;
    let d = offset_between(x, near);
    pair.flags |= select(0u, ONE_SIDED, !edges && any(outward[1] != ZERO));
    if HAS_SELF_CONTACT && pair.surfaces >> 16u == (pair.surfaces & 0xffffu) {
        let rest = rest_distance(pair.points, kind);
        if rest <= later.kinship {
            return;
        }
        pair.thickness = min(pair.thickness, 0.5 * rest);
    }
    let earlier = earlier_pair(pair.points, kind);
    var before = d;
    let suggested = outward[1] - outward[0];
    if any(earlier.normal != ZERO) {
        before = earlier.normal;
    } else if length(d) < 0.5 * pair.thickness && any(suggested != ZERO) {
        // Things placed exactly against each other have no direction between them yet.
        before = suggested;
    }
    // A collider with a formula knows which side is its inside, whatever happened before.
    var buried = false;
    if (later.flags & RIGID) != 0u && length(d) > 0.5 * pair.thickness && is_angular(later.owner) {
        let soft = select(x[0] * near.weights.x + select(ZERO, x[1] * near.weights.y, edges), x[0] - d, swapped);
        buried = distance_to_collider(later.owner, soft) < -0.05 * length(d);
        before = select(d, -d, buried);
    }
    let apart = separation(x, near, direction(before), earlier.flags & CROSSED, pair.thickness);
    // Surfaces of solids meet only from outside. Anything else would lock an overlap in place.
    let from_inside = dot(apart.xyz, outward[1]) < select(-0.02, -0.3, edges) || dot(apart.xyz, outward[0]) > select(0.8, 0.3, edges);
    if (buried && apart.w > 0.0) || (from_inside && (pair.flags & SENSING) == 0u) {
        return;
    }
    pair.normal = apart.xyz;
    pair.flags |= select(0u, CROSSED, apart.w < 0.0);
    keep_pair(pair, earlier);
}

// Which corners test `test` takes: of the first triangle in xy, and of the second in zw.
fn corners_for(test: u32) -> vec4<u32> {
    let i = select(test, test / 3u + 1u, test >= 6u);
    return vec4(i, i + 1u, test, test + 1u) % 3u;
}

fn points_for(test: u32, a: vec3<u32>, b: vec3<u32>) -> vec4<u32> {
    let k = corners_for(test);
    let of_a = select(select(vec2(a.x), vec2(a.y), k.xy == vec2(1u)), vec2(a.z), k.xy == vec2(2u));
    let of_b = select(select(vec2(b.x), vec2(b.y), k.zw == vec2(1u)), vec2(b.z), k.zw == vec2(2u));
    return select(select(vec4(of_a.x, b), vec4(of_b.x, a), test >= 3u), vec4(of_a, of_b), test >= 6u);
}

fn places_for(test: u32, a: mat3x3<f32>, b: mat3x3<f32>) -> mat4x3<f32> {
    let k = corners_for(test);
    let swapped = test >= 3u && test < 6u;
    let edges = test >= 6u;
    return mat4x3(
        select(column(a, k.x), column(b, k.z), swapped),
        select(select(b[0], a[0], swapped), column(a, k.y), edges),
        select(select(b[1], a[1], swapped), column(b, k.z), edges),
        select(select(b[2], a[2], swapped), column(b, k.w), edges),
    );
}

// Whether two features come within reach, going from `x` to `end`. They cannot if they stay apart
// along the one direction that separates them now.
fn may_meet(x: mat4x3<f32>, end: mat4x3<f32>, near: Closest, kind: u32, margins: Margins) -> bool {
    let d = offset_between(x, near);
    let along = direction(d) * end;
    let later = select(along.x - greatest(along.yzw), min(along.x, along.y) - max(along.z, along.w), kind == EDGES);
    let beside = d - near.axis * dot(d, near.axis);
    let beside_later = dot(offset_between(end, near), direction(beside));
    return min(length(d), later) <= margins.reach && (near.inside || min(length(beside), beside_later) <= margins.aside);
}

fn make_test(entry: vec2<u32>) {
    let a = face_at(entry.x);
    let b = face_at(entry.y & ((1u << TEST_SHIFT) - 1u));
    let test = entry.y >> TEST_SHIFT;
    let first = surface_at(a.surface);
    let second = surface_at(b.surface);
    var pair = pair_between(a.surface, b.surface);
    let x = corners_of(a) + mat3x3(pair.shift, pair.shift, pair.shift);
    let y = corners_of(b);
    let span = horizon();
    let kind = select(0u, EDGES, test >= 6u);
    let places = places_for(test, x, y);
    let near = closest(places, kind);
    let ends = places_for(test, x + speeds_of(a) * span, y + speeds_of(b) * span);
    pair.points = points_for(test, a.points, b.points);
    let joined = any(pair.points.zw == pair.points.xx) || (kind == EDGES && any(pair.points.zw == pair.points.yy));
    if joined || !may_meet(places, ends, near, kind, margins_between(a, b, first, second)) {
        return;
    }
    // A limp balloon also meets itself from the inside.
    let hollow = a.surface == b.surface && (first.flags & SOLID) == 0u;
    let out_of_a = select(ZERO, face_normal(x[1] - x[0], x[2] - x[0]), (first.flags & CLOSED) != 0u && !hollow);
    let out_of_b = select(ZERO, face_normal(y[1] - y[0], y[2] - y[0]), (second.flags & CLOSED) != 0u && !hollow);
    // The point of a point-face pair comes first. The second triangle is the rigid one, if any.
    let swapped = test >= 3u && test < 6u;
    pair.flags |= kind;
    pair.shift = select(pair.shift, -pair.shift, swapped);
    let outward = mat2x3(select(out_of_a, out_of_b, swapped), select(out_of_b, out_of_a, swapped));
    consider(pair, places, near, outward, second, swapped);
}

@compute @workgroup_size(LANES)
fn find_pairs(@builtin(global_invocation_id) thread: vec3<u32>) {
    let count = length_of(TEST_LIST);
    for (var index = thread.x; index < count; index += frame.list_threads[TEST_LIST]) {
        make_test(candidate_at(TEST_LIST, index));
    }
}
