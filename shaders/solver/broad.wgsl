// The middle of a search: three lists, each made from the one before. They hold the clusters whose
// boxes meet, the triangles whose boxes meet, and the tests of a corner or two edges that a quick
// look cannot rule out. A pass for each keeps neighbouring lanes on the same kind of work.

@group(0) @binding(9) var<storage, read_write> candidates: array<Duo>;

// Returns where `count` new entries start. They may not fit, which `close_search` will see.
fn reserve(list: u32, count: u32) -> u32 {
    return atomicAdd(&counters[FOUND + list], count);
}

fn set_candidate(list: u32, index: u32, entry: vec2<u32>) {
    if index < frame.candidate_room {
        candidates[list * frame.candidate_room + index] = to_duo(entry);
    }
}

fn candidate_at(list: u32, index: u32) -> vec2<u32> {
    return from_duo(candidates[list * frame.candidate_room + index]);
}

// How many entries a list has for this search to go through.
fn length_of(list: u32) -> u32 {
    let count = counter(FOUND + list);
    return select(0u, count, searching() && count <= frame.candidate_room);
}

fn walk_trees(thread: u32) {
    let cluster = branch_at(0u, thread).x;
    let box = node_at(cluster);
    let own = face_at(branch_at(0u, thread).z).surface;
    // One loop walks all the neighbours' trees, so that lanes stay in step.
    var word = own / 32u;
    var near = counter(at.neighbors + own * at.row_words + word) & (0xffffffffu << (own % 32u));
    var index = 0u;
    var end = 0u;
    loop {
        if index >= end {
            while near == 0u && word + 1u < at.row_words {
                word++;
                near = counter(at.neighbors + own * at.row_words + word);
            }
            if near == 0u {
                break;
            }
            let other = word * 32u + firstTrailingBit(near);
            near &= near - 1u;
            let root = surface_at(other).root;
            end = node_at(root).after;
            // Within one surface, each pair is found from its earlier cluster.
            index = select(root, cluster, other == own);
        }
        let node = node_at(index);
        let met = meets(node, box.low, box.high);
        if met && node.face == CLUSTER {
            set_candidate(CLUSTER_LIST, reserve(CLUSTER_LIST, 1u), vec2(cluster, index));
        }
        index = select(node.after, index + 1u, met && node.face == BRANCH);
    }
}

@compute @workgroup_size(LANES)
fn find_clusters(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    if thread_index(group, lane) < at.soft_clusters && searching() {
        walk_trees(thread_index(group, lane));
    }
}

// Whether two triangles of one surface are far from folding onto each other: they are about as
// far apart as at rest, and on cloth they still face the same way.
fn lie_as_at_rest(a: Node, b: Node, solid: bool) -> bool {
    let apart = 0.5 * (a.low + a.high - b.low - b.high);
    let rest = (reals_at(at.faces + a.face * FACE_WORDS + 4u) - reals_at(at.faces + b.face * FACE_WORDS + 4u)).xyz;
    let facing = dot(scratch_at(at.paths + a.face * 2u + 1u).xyz, scratch_at(at.paths + b.face * 2u + 1u).xyz);
    if solid {
        return facing > -0.3 || square(apart) > 0.6 * square(rest);
    }
    return facing > 0.8 && square(apart) > 0.5 * square(rest);
}

// A set of pairs of two clusters' leaves has a byte for each leaf of the first, and in it a bit for
// each of the second. This takes one pair out.
fn take_leaves(leaves: ptr<function, vec2<u32>>) -> vec2<u32> {
    let later = (*leaves).x == 0u;
    let bit = firstTrailingBit(select((*leaves).x, (*leaves).y, later));
    *leaves ^= select(vec2(1u << bit, 0u), vec2(0u, 1u << bit), later);
    return vec2(bit / 8u + select(0u, 4u, later), bit % 8u);
}

fn leaves_with(leaf: u32, others: u32) -> vec2<u32> {
    let bits = others << (leaf % 4u * 8u);
    return select(vec2(bits, 0u), vec2(0u, bits), leaf >= 4u);
}

fn compare_clusters(clusters: vec2<u32>) {
    const_assert CLUSTER_LEAVES == 6u;
    let first = clusters + 1u;
    let counts = vec2(node_at(clusters.x).after, node_at(clusters.y).after) - first;
    let last = first.y + counts.y - 1u;
    let b0 = node_at(first.y);
    let b1 = node_at(min(first.y + 1u, last));
    let b2 = node_at(min(first.y + 2u, last));
    let b3 = node_at(min(first.y + 3u, last));
    let b4 = node_at(min(first.y + 4u, last));
    let b5 = node_at(min(first.y + 5u, last));
    let faces = vec2(node_at(first.x).face, b0.face);
    let plain = bits_of(vec3(b0.plain, b1.plain, b2.plain)) + 8u * bits_of(vec3(b3.plain, b4.plain, b5.plain));
    var leaves = vec2(0u);
    for (var leaf = 0u; leaf < counts.x; leaf++) {
        let a = node_at(first.x + leaf);
        let met = bits_of(vec3(meets(b0, a.low, a.high), meets(b1, a.low, a.high), meets(b2, a.low, a.high)))
            + 8u * bits_of(vec3(meets(b3, a.low, a.high), meets(b4, a.low, a.high), meets(b5, a.low, a.high)));
        let from_leaf = select(0u, leaf + 1u, clusters.x == clusters.y);
        leaves |= leaves_with(leaf, met & ~select(0u, plain, a.plain) & ((1u << counts.y) - (1u << from_leaf)));
    }
    let own = face_at(faces.x).surface;
    if HAS_SELF_CONTACT && own == face_at(faces.y).surface {
        let solid = (surface_at(own).flags & SOLID) != 0u;
        var left = leaves;
        while any(left != vec2(0u)) {
            let pair = take_leaves(&left);
            leaves ^= leaves_with(pair.x, u32(lie_as_at_rest(node_at(first.x + pair.x), node_at(first.y + pair.y), solid)) << pair.y);
        }
    }
    let count = countOneBits(leaves.x) + countOneBits(leaves.y);
    if count > 0u {
        let start = reserve(FACE_LIST, count);
        for (var k = 0u; k < count; k++) {
            set_candidate(FACE_LIST, start + k, faces + take_leaves(&leaves));
        }
    }
}

@compute @workgroup_size(LANES)
fn find_faces(@builtin(global_invocation_id) thread: vec3<u32>) {
    let count = length_of(CLUSTER_LIST);
    for (var index = thread.x; index < count; index += frame.list_threads[CLUSTER_LIST]) {
        compare_clusters(candidate_at(CLUSTER_LIST, index));
    }
}
