// How the generated entry points find their work. See `src/solver/entries.rs`.

import package::common::topology::quad_at;
import package::shared::FOLD;

// A workgroup's place in a dispatch that was folded to stay within the limit on one dimension.
fn group_index(group: vec3<u32>) -> u32 {
    return group.x + group.y * FOLD;
}

var<workgroup> verdict: u32;

// Gives lanes that agree anyway an answer that the compiler knows to be uniform, so that a barrier may
// stand behind it.
fn decide(lane: u32, condition: bool) -> bool {
    if lane == 0u {
        verdict = u32(condition);
    }
    return workgroupUniformLoad(&verdict) != 0u;
}

// One workgroup's share of one thing, so that all its lanes read the same material. They take the
// items in turn.
struct Task {
    // The body, or for contact points the surface.
    owner: u32,
    first: u32,
    count: u32,
    // Where `topology` says more about the items.
    record: u32,
}

fn task_at(table: u32, index: u32) -> Task {
    let words = quad_at(table + index * 4u);
    return Task(words.x, words.y, words.z, words.w);
}
