// The first half of a search for contact pairs: fit each surface's tree of boxes around where its
// triangles are heading, and list the triangles whose boxes meet.
//
// A search is offered a few times a frame. While anything is fast, each runs and looks ahead to
// the next. Otherwise one looks ahead to the end of the frame, and the others run only if some
// point has strayed from the path that it assumed.

@group(0) @binding(10) var<storage, read_write> candidates: array<vec2<u32>>;

struct Face {
    points: vec3<u32>,
    surface: u32,
    // Which of its corners and edges this triangle answers for, so that each is tested once.
    owns: u32,
}

fn face_at(index: u32) -> Face {
    let word = at.faces + index * FACE_WORDS;
    let tag = topology[word + 3u];
    return Face(vec3(topology[word], topology[word + 1u], topology[word + 2u]), tag >> 16u, tag & 0xffffu);
}

fn corners_of(face: Face) -> mat3x3<f32> {
    return mat3x3(particles[face.points.x].position, particles[face.points.y].position, particles[face.points.z].position);
}

fn speeds_of(face: Face) -> mat3x3<f32> {
    return mat3x3(particles[face.points.x].velocity, particles[face.points.y].velocity, particles[face.points.z].velocity);
}

// Seconds to look ahead. A new pair needs a substep to claim its share before it can act.
fn horizon() -> f32 {
    let left = frame.duration - now();
    return select(left, min(left, frame.search_span), counter(HURRIED) != 0u) + 2.0 * frame.h;
}

fn searching() -> bool {
    return !halted() && counter(STALE) != 0u;
}

// Nodes lie depth first: a node's first child follows it, and this is the node after its last.
fn node_after(node: u32) -> u32 {
    return topology[at.nodes + node * 2u];
}

fn node_face(node: u32) -> u32 {
    return topology[at.nodes + node * 2u + 1u];
}

fn node_low(node: u32) -> vec3<f32> {
    return scratch[at.boxes + node * 2u].xyz;
}

fn node_high(node: u32) -> vec3<f32> {
    return scratch[at.boxes + node * 2u + 1u].xyz;
}

fn meets(node: u32, low: vec3<f32>, high: vec3<f32>) -> bool {
    return all(node_low(node) <= high) && all(low <= node_high(node));
}

fn head_of(bucket: u32, side: u32) -> u32 {
    return at.heads + bucket * 2u + side;
}

@compute @workgroup_size(LANES)
fn watch_paths(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let index = thread_index(group, lane);
    if index >= at.soft_faces || halted() {
        return;
    }
    let point = topology[at.faces + index * FACE_WORDS];
    let velocity = particles[point].velocity;
    let heading = particles[point].position + velocity * (frame.duration - now() + 2.0 * frame.h);
    let assumed = scratch[at.paths + index * 2u];
    if distance(heading, assumed.xyz) > assumed.w && counter(STALE) == 0u {
        atomicStore(&counters[STALE], 1u);
    }
    if length(velocity) * frame.duration > 3.0 * assumed.w && counter(HURRIED) == 0u {
        atomicStore(&counters[HURRIED], 1u);
    }
}

@compute @workgroup_size(LANES)
fn fit_leaves(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let index = thread_index(group, lane);
    if index >= frame.moving_faces || !searching() {
        return;
    }
    if index == 0u {
        atomicStore(&counters[CANDIDATES], 0u);
        atomicStore(&counters[NEW_PAIRS], 0u);
    }
    for (var bucket = index; bucket < at.buckets; bucket += frame.moving_faces) {
        atomicStore(&counters[head_of(bucket, ~counter(SEARCHES) & 1u)], NONE);
    }
    let face = face_at(index);
    let surface = surface_at(face.surface);
    let x = corners_of(face);
    let end = x + speeds_of(face) * horizon();
    let origin = surface_origin(surface);
    let margin = surface.radius + surface.slack + abs(origin) * 2e-7;
    let node = topology[at.faces + index * FACE_WORDS + 4u];
    let low = min(min(min(x[0], x[1]), x[2]), min(min(end[0], end[1]), end[2]));
    let high = max(max(max(x[0], x[1]), x[2]), max(max(end[0], end[1]), end[2]));
    scratch[at.boxes + node * 2u] = vec4(origin + low - margin, 0.0);
    scratch[at.boxes + node * 2u + 1u] = vec4(origin + high + margin, 0.0);
    if index < at.soft_faces {
        scratch[at.paths + index * 2u] = vec4(end[0], 2.0 * surface.slack);
        let normals = face_normal(x[1] - x[0], x[2] - x[0]) + face_normal(end[1] - end[0], end[2] - end[0]);
        scratch[at.paths + index * 2u + 1u] = vec4(0.5 * normals, 0.0);
    }
}

// Here the tick counts the levels of the trees, from the leaves up.
@compute @workgroup_size(LANES)
fn fit_branches(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let entry = topology[at.levels + tick.index] + thread_index(group, lane);
    if entry >= topology[at.levels + tick.index + 1u] || !searching() {
        return;
    }
    let node = topology[entry];
    var low = vec3(FAR);
    var high = vec3(-FAR);
    for (var child = node + 1u; child < node_after(node); child = node_after(child)) {
        low = min(low, node_low(child));
        high = max(high, node_high(child));
    }
    scratch[at.boxes + node * 2u] = vec4(low, 0.0);
    scratch[at.boxes + node * 2u + 1u] = vec4(high, 0.0);
}

// A thread fills 32 bits of the table of which surfaces are near enough to look into.
@compute @workgroup_size(LANES)
fn find_neighbors(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let index = thread_index(group, lane);
    if index >= at.first_collider * at.row_words || !searching() {
        return;
    }
    let own = index / at.row_words;
    let a = surface_at(own);
    var near = 0u;
    if a.root != NONE {
        let low = node_low(a.root);
        let high = node_high(a.root);
        let first = index % at.row_words * 32u;
        for (var other = first; other < min(first + 32u, at.surface_count); other++) {
            let b = surface_at(other);
            if b.root == NONE || !meets(b.root, low, high) {
                continue;
            }
            let same_body = (b.flags & RIGID) == 0u && a.owner == b.owner;
            let allowed = (a.member & b.touches) != 0u && (b.member & a.touches) != 0u && !same_body;
            near |= u32(select(allowed, (a.flags & SELF_CONTACT) != 0u, other == own)) << (other - first);
        }
    }
    atomicStore(&counters[at.neighbors + index], near);
}

// Whether two triangles of one surface are far from folding onto each other: they are about as
// far apart as at rest, and on cloth they still face the same way.
fn lie_as_at_rest(a: u32, b: u32, apart: vec3<f32>, solid: bool) -> bool {
    let rest = real3(at.faces + a * FACE_WORDS + 5u) - real3(at.faces + b * FACE_WORDS + 5u);
    let facing = dot(scratch[at.paths + a * 2u + 1u].xyz, scratch[at.paths + b * 2u + 1u].xyz);
    if solid {
        return facing > -0.3 || square(apart) > 0.6 * square(rest);
    }
    return facing > 0.8 && square(apart) > 0.5 * square(rest);
}

@compute @workgroup_size(LANES)
fn find_candidates(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let index = thread_index(group, lane);
    if index >= at.soft_faces || !searching() {
        return;
    }
    let own = face_at(index).surface;
    let solid = (surface_at(own).flags & SOLID) != 0u;
    let leaf = topology[at.faces + index * FACE_WORDS + 4u];
    let low = node_low(leaf);
    let high = node_high(leaf);
    // One loop walks all the neighbours' trees, so that lanes stay in step.
    var word = own / 32u;
    var near = counter(at.neighbors + own * at.row_words + word) & (0xffffffffu << (own % 32u));
    var other = own;
    var node = 0u;
    var end = 0u;
    loop {
        if node >= end {
            while near == 0u && word + 1u < at.row_words {
                word++;
                near = counter(at.neighbors + own * at.row_words + word);
            }
            if near == 0u {
                break;
            }
            other = word * 32u + firstTrailingBit(near);
            near &= near - 1u;
            let root = surface_at(other).root;
            end = node_after(root);
            // Within one surface, each pair is found from its earlier triangle.
            node = select(root, leaf + 1u, other == own);
            continue;
        }
        if !meets(node, low, high) {
            node = node_after(node);
            continue;
        }
        let face = node_face(node);
        if face != NONE && (other != own || !lie_as_at_rest(index, face, 0.5 * (low + high - node_low(node) - node_high(node)), solid)) {
            let slot = atomicAdd(&counters[CANDIDATES], 1u);
            if slot < frame.candidate_room {
                candidates[slot] = vec2(index, face);
            }
        }
        node++;
    }
}

// Keeps the new pairs, or stops the solver where it stands if they did not all fit.
@compute @workgroup_size(1)
fn close_search() {
    if halted() {
        return;
    }
    if !searching() {
        atomicStore(&counters[HURRIED], 0u);
        return;
    }
    if counter(CANDIDATES) > frame.candidate_room || counter(NEW_PAIRS) > frame.pair_room {
        atomicStore(&counters[HALTED], tick.index + 1u);
        return;
    }
    atomicStore(&counters[PAIRS], counter(NEW_PAIRS));
    atomicAdd(&counters[SEARCHES], 1u);
    atomicStore(&counters[STALE], atomicExchange(&counters[HURRIED], 0u));
}
