// The second half of a search: from two triangles whose boxes meet, keep the point-face and
// edge-edge pairs that can touch before the next search. A pair that the last search also had
// keeps its side and its impulse.

fn bucket_of(points: vec4<u32>) -> u32 {
    let mixed = points * vec4(0x9e3779b1u, 0x85ebca6bu, 0xc2b2ae35u, 0x27d4eb2fu);
    let sum = mixed.x + mixed.y + mixed.z + mixed.w;
    return (sum ^ (sum >> 15u)) & (at.buckets - 1u);
}

fn earlier_pair(points: vec4<u32>, flags: u32) -> u32 {
    var slot = counter(head_of(bucket_of(points), counter(SEARCHES) & 1u));
    while slot != NONE && (any(pairs[slot].points != points) || ((pairs[slot].flags ^ flags) & (EDGES | RESCUE)) != 0u) {
        slot = pairs[slot].next;
    }
    return slot;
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

fn keep_pair(found: Pair, earlier: u32) {
    var pair = found;
    if earlier != NONE {
        pair.impulse = pairs[earlier].impulse;
        pair.flags |= pairs[earlier].flags & SHARING;
    }
    let index = atomicAdd(&counters[NEW_PAIRS], 1u);
    if index >= frame.pair_room {
        return;
    }
    let searches = counter(SEARCHES);
    let side = ~searches & 1u;
    pair.next = atomicExchange(&counters[head_of(bucket_of(pair.points), side)], index * 2u + side);
    pairs[index * 2u + side] = pair;
    for (var k = 0u; k < 2u; k++) {
        let surface = surface_at((pair.surfaces >> (16u * k)) & 0xffffu);
        if (surface.flags & RIGID) == 0u {
            atomicStore(&counters[at.coupled + surface.owner], searches + 2u);
        }
    }
}

fn rest_distance(points: vec4<u32>, flags: u32) -> f32 {
    let x = mat4x3(
        real3(at.rest + points.x * 3u),
        real3(at.rest + points.y * 3u),
        real3(at.rest + points.z * 3u),
        real3(at.rest + points.w * 3u),
    );
    return length(x * closest(x, flags).weights);
}

// Gives a pair its side, and keeps it if that makes sense. `x` is in the coordinates of `later`,
// the second of the two surfaces. `outward` holds the normals of the features' triangles where they
// belong to a solid, and otherwise zero.
fn consider(found: Pair, x: mat4x3<f32>, outward: mat2x3<f32>, later: Surface, swapped: bool) {
    var pair = found;
    let kind = pair.flags & EDGES;
    let edges = kind != 0u;
    let near = closest(x, kind);
    let d = offset_between(x, near);
    pair.flags |= select(0u, ONE_SIDED, !edges && any(outward[1] != ZERO));
    if pair.surfaces >> 16u == (pair.surfaces & 0xffffu) {
        let rest = rest_distance(pair.points, kind);
        if rest <= later.kinship {
            return;
        }
        pair.thickness = min(pair.thickness, 0.5 * rest);
    }
    let earlier = earlier_pair(pair.points, kind);
    var before = d;
    var crossed = 0u;
    let suggested = outward[1] - outward[0];
    if earlier != NONE {
        before = pairs[earlier].normal;
        crossed = pairs[earlier].flags & CROSSED;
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
    let apart = separation(x, near, direction(before), crossed, pair.thickness);
    // Surfaces of solids meet only from outside. Anything else would lock an overlap in place.
    let from_inside = dot(apart.xyz, outward[1]) < select(-0.02, -0.3, edges) || dot(apart.xyz, outward[0]) > select(0.8, 0.3, edges);
    if (buried && apart.w > 0.0) || (from_inside && (pair.flags & SENSING) == 0u) {
        return;
    }
    pair.normal = apart.xyz;
    pair.flags |= select(0u, CROSSED, apart.w < 0.0);
    keep_pair(pair, earlier);
}

fn pierces(start: vec3<f32>, end: vec3<f32>, x: mat3x3<f32>) -> bool {
    let n = face_normal(x[1] - x[0], x[2] - x[0]);
    let heights = vec2(dot(start - x[0], n), dot(end - x[0], n));
    if heights.x * heights.y >= 0.0 {
        return false;
    }
    let through = mix(start, end, heights.x / (heights.x - heights.y));
    return closest_on_face(through, x[0], x[1], x[2]).inside;
}

// Whether a sensor's surface and another cut each other.
fn cut(x: mat3x3<f32>, y: mat3x3<f32>) -> bool {
    var found = false;
    for (var k = 0u; k < 3u; k++) {
        found = found || pierces(column(x, k), column(x, (k + 1u) % 3u), y) || pierces(column(y, k), column(y, (k + 1u) % 3u), x);
    }
    return found;
}

// Bit k of the result asks for test k: a's corners on b, b's corners on a, then the nine edge pairs.
fn tests_between(a: Face, b: Face, both_solid: bool) -> u32 {
    var tests = select(0u, a.owns & 7u, (b.owns & HAS_FACE) != 0u) | select(0u, (b.owns & 7u) << 3u, (a.owns & HAS_FACE) != 0u);
    // A face's own test covers its edges against a lone point.
    let either = a.owns | b.owns;
    if (either & LONE_POINT) != 0u && (either & HAS_FACE) != 0u {
        return tests;
    }
    for (var k = 0u; k < 3u; k++) {
        // Two flat edges of solids cannot meet before a corner does.
        let sharp = !both_solid || (a.owns & (SHARP_EDGE << k)) != 0u;
        let others = (b.owns / OWNS_EDGE) & select(b.owns / SHARP_EDGE, 7u, sharp) & 7u;
        tests |= select(0u, others << (6u + 3u * k), (a.owns & (OWNS_EDGE << k)) != 0u);
    }
    return tests;
}

// Matrices are indexed with `select`, since a variable index is slow on some drivers.
fn column(x: mat3x3<f32>, k: u32) -> vec3<f32> {
    return select(select(x[0], x[1], k == 1u), x[2], k == 2u);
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

// Whether two features come within `reach`, going from `x` to `end`. They cannot if they stay
// apart along the one direction that separates them now. Two surfaces can only start to cut each
// other inside a face or two edges, so features that stay more than `aside` from that are left to
// their neighbours.
fn may_meet(x: mat4x3<f32>, end: mat4x3<f32>, kind: u32, reach: f32, aside: f32) -> bool {
    let near = closest(x, kind);
    let d = offset_between(x, near);
    let along = direction(d) * end;
    let later = select(along.x - max(along.y, max(along.z, along.w)), min(along.x, along.y) - max(along.z, along.w), kind == EDGES);
    let beside = d - near.axis * dot(d, near.axis);
    let beside_later = dot(offset_between(end, near), direction(beside));
    return min(length(d), later) <= reach && (near.inside || min(length(beside), beside_later) <= aside);
}

fn narrow_down(a: Face, b: Face) {
    let first = surface_at(a.surface);
    let second = surface_at(b.surface);
    let shift = surface_origin(first) - surface_origin(second);
    let x = corners_of(a) + mat3x3(shift, shift, shift);
    let y = corners_of(b);
    if HAS_SENSORS && ((first.flags | second.flags) & SENSOR) != 0u && cut(x, y) {
        note_touch(a.surface, b.surface);
    }
    let x_end = x + speeds_of(a) * horizon();
    let y_end = y + speeds_of(b) * horizon();
    let reach = first.radius + second.radius + first.slack + second.slack;
    // Rods, balls and outlines are round, and touch from any direction.
    let is_round = frame.freedom.z == 0.0 || (a.owns & HAS_FACE) == 0u || ((b.owns & HAS_FACE) == 0u && second.radius > first.tolerance);
    // A solid pushes out whatever gets in, but cloth that has crossed stays so: it gets more room.
    let room = select(2.0, 1.0, ((first.flags | second.flags) & SOLID) != 0u);
    let aside = select(room * max(first.slack, second.slack), FAR, is_round);
    var tests = tests_between(a, b, (first.flags & second.flags & SOLID) != 0u);
    var passed = 0u;
    while tests != 0u {
        let test = firstTrailingBit(tests);
        tests &= tests - 1u;
        let points = points_for(test, a.points, b.points);
        let joined = any(points.zw == vec2(points.x)) || select(points.y == points.x, any(points.zw == vec2(points.y)), test >= 6u);
        let meets = may_meet(places_for(test, x, y), places_for(test, x_end, y_end), select(0u, EDGES, test >= 6u), reach, aside);
        passed |= u32(meets && !joined) << test;
    }

    // A limp balloon also meets itself from the inside.
    let hollow = a.surface == b.surface && (first.flags & SOLID) == 0u;
    let out_of_a = select(ZERO, face_normal(x[1] - x[0], x[2] - x[0]), (first.flags & CLOSED) != 0u && !hollow);
    let out_of_b = select(ZERO, face_normal(y[1] - y[0], y[2] - y[0]), (second.flags & CLOSED) != 0u && !hollow);
    var pair: Pair;
    if passed != 0u {
        pair = pair_between(a.surface, b.surface);
    }
    while passed != 0u {
        let test = firstTrailingBit(passed);
        passed &= passed - 1u;
        // The point of a point-face pair comes first. The second triangle is the rigid one, if any.
        let swapped = test >= 3u && test < 6u;
        var found = pair;
        found.points = points_for(test, a.points, b.points);
        found.flags |= select(0u, EDGES, test >= 6u);
        found.shift = select(shift, -shift, swapped);
        let outward = mat2x3(select(out_of_a, out_of_b, swapped), select(out_of_b, out_of_a, swapped));
        consider(found, places_for(test, x, y), outward, second, swapped);
    }
}

@compute @workgroup_size(LANES)
fn find_pairs(@builtin(global_invocation_id) thread: vec3<u32>) {
    let count = counter(CANDIDATES);
    if !searching() || count > frame.candidate_room {
        return;
    }
    for (var index = thread.x; index < count; index += frame.candidate_threads) {
        narrow_down(face_at(candidates[index].x), face_at(candidates[index].y));
    }
}
