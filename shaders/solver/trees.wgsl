// The start of a search for contact pairs: fit each surface's tree of boxes around where its
// triangles are heading. `broad.wgsl` and `narrow.wgsl` go on from there.
//
// A search is offered a few times a frame. While anything is fast, each runs and looks ahead to
// the next. Otherwise one looks ahead to the end of the frame, and the others run only if some
// point has strayed from the path that it assumed.

struct Face {
    points: vec3<u32>,
    surface: u32,
    // Which of its corners and edges this triangle answers for, so that each is tested once.
    owns: u32,
}

fn face_at(index: u32) -> Face {
    let words = quad_at(at.faces + index * FACE_WORDS);
    return Face(words.xyz, words.w >> 16u, words.w & 0xffffu);
}

fn corners_of(face: Face) -> mat3x3<f32> {
    return mat3x3(position_of(face.points.x), position_of(face.points.y), position_of(face.points.z));
}

fn speeds_of(face: Face) -> mat3x3<f32> {
    return mat3x3(velocity_of(face.points.x), velocity_of(face.points.y), velocity_of(face.points.z));
}

// Seconds to look ahead. A new pair needs a substep to claim its share before it can act.
fn horizon() -> f32 {
    let left = frame.duration - now();
    return select(left, min(left, f32(frame.search_every) * frame.h), counter(HURRIED) != 0u) + 2.0 * frame.h;
}

fn searching() -> bool {
    return !halted() && counter(STALE) != 0u;
}

// Nodes lie depth first, so a node's first child follows it. A cluster's children are all leaves.
struct Node {
    low: vec3<f32>,
    // The node after its last descendant.
    after: u32,
    high: vec3<f32>,
    // A leaf's face, or else CLUSTER or BRANCH.
    face: u32,
    // A solid's face that answers for no corner or sharp edge. Two such cannot meet before others do.
    plain: bool,
}

const PLAIN = 1u << 31u;

fn node_at(index: u32) -> Node {
    let low = from_quad(scratch[at.boxes + index * 2u]);
    let high = from_quad(scratch[at.boxes + index * 2u + 1u]);
    return Node(bitcast<vec3<f32>>(low.xyz), low.w & ~PLAIN, bitcast<vec3<f32>>(high.xyz), high.w, low.w >= PLAIN);
}

fn set_node(index: u32, node: Node) {
    scratch[at.boxes + index * 2u] = to_quad(vec4(bitcast<vec3<u32>>(node.low), node.after | select(0u, PLAIN, node.plain)));
    scratch[at.boxes + index * 2u + 1u] = to_quad(vec4(bitcast<vec3<u32>>(node.high), node.face));
}

fn meets(node: Node, low: vec3<f32>, high: vec3<f32>) -> bool {
    return greatest(max(node.low - high, low - node.high)) <= 0.0;
}

fn head_of(bucket: u32, side: u32) -> u32 {
    return at.heads + bucket * 2u + side;
}

// A surface's row in the table of those that it has gone deep into. Two tables take turns.
fn tangles_of(surface: u32, side: u32) -> u32 {
    return at.tangled + (side * at.surface_count + surface) * at.row_words;
}

fn watch_path(index: u32) {
    let point = particle_at(face_at(index).points.x);
    let heading = point.position + point.velocity * (frame.duration - now() + 2.0 * frame.h);
    let assumed = scratch_at(at.paths + index * 2u);
    if distance(heading, assumed.xyz) > assumed.w && counter(STALE) == 0u {
        atomicStore(&counters[STALE], 1u);
    }
    if length(point.velocity) * frame.duration > 3.0 * assumed.w && counter(HURRIED) == 0u {
        atomicStore(&counters[HURRIED], 1u);
    }
}

@compute @workgroup_size(LANES)
fn watch_paths(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    if thread_index(group, lane) < at.soft_faces && !halted() {
        watch_path(thread_index(group, lane));
    }
}

// Forgets the last search but one. `threads` share the work.
fn clear_for_search(thread: u32, threads: u32) {
    if thread == 0u {
        for (var word = FOUND; word <= NEW_IDLE_PAIRS; word++) {
            atomicStore(&counters[word], 0u);
        }
    }
    let side = ~counter(SEARCHES) & 1u;
    for (var bucket = thread; bucket < at.buckets; bucket += threads) {
        atomicStore(&counters[head_of(bucket, side)], NONE);
    }
    for (var i = thread * COUPLED_IN_WORD; i < at.particle_count; i += threads * COUPLED_IN_WORD) {
        atomicStore(&counters[coupled_word(i, side)], 0u);
    }
    for (var word = thread; word < at.surface_count * at.row_words; word += threads) {
        atomicStore(&counters[tangles_of(0u, side) + word], 0u);
    }
}

// A branch in the table of levels: its node, the node after it, and a cluster's first face.
fn branch_at(level: u32, index: u32) -> vec3<u32> {
    return quad_at(word_at(frame.levels + level) + 4u * index).xyz;
}

fn branch_count(level: u32) -> u32 {
    return (word_at(frame.levels + level + 1u) - word_at(frame.levels + level)) / 4u;
}

fn fit_cluster(thread: u32) {
    clear_for_search(thread, branch_count(0u));
    let branch = branch_at(0u, thread);
    let surface = surface_at(face_at(branch.z).surface);
    let origin = surface_origin(surface);
    let margin = surface.radius + surface.slack + abs(origin) * 2e-7;
    let span = horizon();
    var cluster = Node(vec3(FAR), branch.y, vec3(-FAR), CLUSTER, false);
    for (var leaf = branch.x + 1u; leaf < branch.y; leaf++) {
        let index = branch.z + leaf - (branch.x + 1u);
        let face = face_at(index);
        let x = corners_of(face);
        let end = x + speeds_of(face) * span;
        let low = origin + min(min(min(x[0], x[1]), x[2]), min(min(end[0], end[1]), end[2])) - margin;
        let high = origin + max(max(max(x[0], x[1]), x[2]), max(max(end[0], end[1]), end[2])) + margin;
        let plain = (surface.flags & SOLID) != 0u && (face.owns & (7u | (7u * SHARP_EDGE))) == 0u;
        set_node(leaf, Node(low, leaf + 1u, high, index, plain));
        cluster.low = min(cluster.low, low);
        cluster.high = max(cluster.high, high);
        if index < at.soft_faces {
            set_scratch(at.paths + index * 2u, vec4(end[0], 2.0 * surface.slack));
        }
        if HAS_SELF_CONTACT && (surface.flags & SELF_CONTACT) != 0u {
            let normals = face_normal(x[1] - x[0], x[2] - x[0]) + face_normal(end[1] - end[0], end[2] - end[0]);
            set_scratch(at.paths + index * 2u + 1u, vec4(0.5 * normals, 0.0));
        }
    }
    set_node(branch.x, cluster);
}

@compute @workgroup_size(LANES)
fn fit_clusters(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    if thread_index(group, lane) < branch_count(0u) && searching() {
        fit_cluster(thread_index(group, lane));
    }
}

fn fit_branch(branch: vec3<u32>) {
    var node = Node(vec3(FAR), branch.y, vec3(-FAR), BRANCH, false);
    for (var index = branch.x + 1u; index < branch.y;) {
        let child = node_at(index);
        node.low = min(node.low, child.low);
        node.high = max(node.high, child.high);
        index = child.after;
    }
    set_node(branch.x, node);
}

// In this pass and in `fit_tops` the tick counts the levels of the trees, from the clusters up.
@compute @workgroup_size(LANES)
fn fit_branches(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    if thread_index(group, lane) < branch_count(tick.index) && searching() {
        fit_branch(branch_at(tick.index, thread_index(group, lane)));
    }
}

// One workgroup fits all the levels that have few branches.
fn fit_levels(lowest: u32, lane: u32) {
    let runs = searching();
    for (var level = lowest; level < at.level_count; level++) {
        let count = select(0u, branch_count(level), runs);
        for (var index = lane; index < count; index += TASK_LANES) {
            fit_branch(branch_at(level, index));
        }
        storageBarrier();
    }
}

@compute @workgroup_size(TASK_LANES)
fn fit_tops(@builtin(local_invocation_index) lane: u32) {
    fit_levels(tick.index, lane);
}

// A thread fills 32 bits of the table of which surfaces are near enough to look into.
fn fill_neighbors(index: u32) {
    let own = index / at.row_words;
    let a = surface_at(own);
    var near = 0u;
    if a.root != NONE {
        let root = node_at(a.root);
        let first = index % at.row_words * 32u;
        for (var other = first; other < min(first + 32u, at.surface_count); other++) {
            let b = surface_at(other);
            if b.root == NONE || !meets(node_at(b.root), root.low, root.high) {
                continue;
            }
            let same_body = (b.flags & RIGID) == 0u && a.owner == b.owner;
            let allowed = (a.member & b.touches) != 0u && (b.member & a.touches) != 0u && !same_body;
            near |= u32(select(allowed, (a.flags & SELF_CONTACT) != 0u, other == own)) << (other - first);
        }
    }
    atomicStore(&counters[at.neighbors + index], near);
}

@compute @workgroup_size(LANES)
fn find_neighbors(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    if thread_index(group, lane) < at.first_collider * at.row_words && searching() {
        fill_neighbors(thread_index(group, lane));
    }
}

// Keeps the new pairs, or stops the solver where it stands if they did not all fit.
fn keep_search() {
    if halted() {
        return;
    }
    if !searching() {
        atomicStore(&counters[HURRIED], 0u);
        return;
    }
    let longest = max(counter(FOUND + CLUSTER_LIST), max(counter(FOUND + FACE_LIST), counter(FOUND + TEST_LIST)));
    let pair_count = counter(NEW_BUSY_PAIRS) + counter(NEW_IDLE_PAIRS);
    if longest > frame.candidate_room || pair_count > frame.pair_room {
        atomicStore(&counters[HALTED], tick.index + 1u);
        return;
    }
    atomicStore(&counters[PAIRS], pair_count);
    atomicStore(&counters[BUSY_PAIRS], counter(NEW_BUSY_PAIRS));
    atomicAdd(&counters[SEARCHES], 1u);
    atomicStore(&counters[STALE], atomicExchange(&counters[HURRIED], 0u));
}

@compute @workgroup_size(1)
fn close_search() {
    keep_search();
}
