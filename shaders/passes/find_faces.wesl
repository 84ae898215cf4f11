// From two clusters whose boxes meet, to their triangles whose boxes do.

import package::common::bvh::{Node, meets, node_at};
import package::common::candidates::{reserve, set_candidate};
import package::common::detection::is_rough;
import package::common::faces::{face_at, mean_normal, rest_middle};
import package::common::math::{bits_of, square};
import package::common::surfaces::surface_at;
import package::config::HAS_SELF_CONTACT;
import package::shared::{CLUSTER_LEAVES, FACE_LIST, SOLID};

// Two triangles of one surface are left out while the cosine between their normals, and their squared
// distance over that at rest, stay above these. Lower values miss folds, and higher ones list every
// neighbour.
const SOLID_MIN_FACING = -0.3;
const SOLID_MIN_SPREAD = 0.6;
const CLOTH_MIN_FACING = 0.8;
const CLOTH_MIN_SPREAD = 0.5;

// Whether two triangles of one surface are far from folding onto each other: they are about as
// far apart as at rest, and on cloth they still face the same way.
fn lie_as_at_rest(a: Node, b: Node, solid: bool) -> bool {
    let apart = 0.5 * (a.low + a.high - b.low - b.high);
    let rest = rest_middle(a.face) - rest_middle(b.face);
    let facing = dot(mean_normal(a.face), mean_normal(b.face));
    if solid {
        return facing > SOLID_MIN_FACING || square(apart) > SOLID_MIN_SPREAD * square(rest);
    }
    return facing > CLOTH_MIN_FACING && square(apart) > CLOTH_MIN_SPREAD * square(rest) && !is_rough();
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

fn run(clusters: vec2<u32>) {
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
            leaves ^= leaves_with(
                pair.x,
                u32(lie_as_at_rest(node_at(first.x + pair.x), node_at(first.y + pair.y), solid)) << pair.y,
            );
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
