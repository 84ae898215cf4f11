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

// `outward` holds the normals of the two triangles where they belong to a solid, else zero.
fn consider(points: vec4<u32>, kind: u32, first: u32, second: u32, outward: mat2x3<f32>) {
    let a = surface_at(first);
    let b = surface_at(second);
    let edges = kind == EDGES;
    let x = pair_points(points, kind, surface_origin(a) - surface_origin(b));
    let near = closest(x, kind);
    let d = offset_between(x, near);
    // The features stay apart if they do so along this one direction, now and at the horizon.
    let n = direction(d);
    let time = horizon();
    let ends = n * mat4x3(
        x[0] + particles[points.x].velocity * time,
        x[1] + particles[points.y].velocity * time,
        x[2] + particles[points.z].velocity * time,
        x[3] + particles[points.w].velocity * time,
    );
    let later = select(ends.x - max(ends.y, max(ends.z, ends.w)), min(ends.x, ends.y) - max(ends.z, ends.w), edges);
    if min(length(d), later) > a.radius + b.radius + a.slack + b.slack {
        return;
    }

    var pair = pair_between(first, second);
    pair.points = points;
    pair.flags |= kind | select(0u, ONE_SIDED, !edges && any(outward[1] != ZERO));
    if first == second {
        let rest = rest_distance(points, kind);
        if rest <= a.kinship {
            return;
        }
        pair.thickness = min(pair.thickness, 0.5 * rest);
    }
    let earlier = earlier_pair(points, kind);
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
    let rigid_first = (a.flags & RIGID) != 0u;
    let mover = select(b.owner, a.owner, rigid_first);
    if ((a.flags | b.flags) & RIGID) != 0u && length(d) > 0.5 * pair.thickness && is_angular(mover) {
        let soft = select(x[0] * near.weights.x + select(ZERO, x[1] * near.weights.y, edges), x[0] - d - pair.shift, rigid_first);
        buried = distance_to_collider(mover, soft) < -0.05 * length(d);
        before = select(d, -d, buried);
    }
    let apart = separation(x, near, direction(before), crossed, pair.thickness);
    if buried && apart.w > 0.0 {
        return;
    }
    // Surfaces of solids meet only from outside. Anything else would lock an overlap in place.
    let leeway = select(-0.02, -0.3, edges);
    if (pair.flags & SENSING) == 0u && (dot(apart.xyz, outward[1]) < leeway || dot(apart.xyz, outward[0]) > select(0.8, 0.3, edges)) {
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
fn cut(a: Face, b: Face, shift: vec3<f32>) -> bool {
    var x = corners_of(a) + mat3x3(shift, shift, shift);
    var y = corners_of(b);
    var found = false;
    for (var k = 0u; k < 3u; k++) {
        found = found || pierces(x[k], x[(k + 1u) % 3u], y) || pierces(y[k], y[(k + 1u) % 3u], x);
    }
    return found;
}

fn outward_normal(face: Face, flags: u32) -> vec3<f32> {
    let x = corners_of(face);
    return select(ZERO, face_normal(x[1] - x[0], x[2] - x[0]), (flags & CLOSED) != 0u);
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

fn narrow_down(a: Face, b: Face) {
    let first = surface_at(a.surface);
    let second = surface_at(b.surface);
    if ((first.flags | second.flags) & SENSOR) != 0u && cut(a, b, surface_origin(first) - surface_origin(second)) {
        note_touch(a.surface, b.surface);
    }
    // A limp balloon also meets itself from the inside.
    let hollow = a.surface == b.surface && (first.flags & SOLID) == 0u;
    let normals = mat2x3(outward_normal(a, first.flags), outward_normal(b, second.flags)) * f32(!hollow);
    var tests = tests_between(a, b, (first.flags & second.flags & SOLID) != 0u);
    while tests != 0u {
        let test = firstTrailingBit(tests);
        tests &= tests - 1u;
        let edges = test >= 6u;
        let swapped = !edges && test >= 3u;
        let i = select(test % 3u, test / 3u - 2u, edges) % 3u;
        let j = test % 3u;
        let own = select(a.points, b.points, swapped);
        let other = select(b.points, a.points, swapped);
        let points = select(vec4(own[i], other), vec4(own[i], own[(i + 1u) % 3u], other[j], other[(j + 1u) % 3u]), edges);
        if any(points.zw == vec2(points.x)) || select(points.y == points.x, any(points.zw == vec2(points.y)), edges) {
            continue;
        }
        let outward = mat2x3(select(normals[0], normals[1], swapped), select(normals[1], normals[0], swapped));
        consider(points, select(0u, EDGES, edges), select(a.surface, b.surface, swapped), select(b.surface, a.surface, swapped), outward);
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
