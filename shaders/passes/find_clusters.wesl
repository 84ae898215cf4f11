// Walks each cluster down the trees of the neighbouring surfaces, and lists the clusters that it meets.

import package::common::buffers::{at, counter};
import package::common::bvh::{branch_at, meets, node_at};
import package::common::candidates::{reserve, set_candidate};
import package::common::faces::face_at;
import package::common::pace::is_asleep;
import package::common::surfaces::surface_at;
import package::shared::{BRANCH, CLUSTER, CLUSTER_LIST, KINEMATIC};

fn run(thread: u32) {
    let cluster = branch_at(0u, thread).node;
    let box = node_at(cluster);
    let own = face_at(branch_at(0u, thread).first_face).surface;
    if is_asleep(surface_at(own).owner) {
        return;
    }
    // One loop walks all the neighbours' trees, so that lanes stay in step.
    var word = 0u;
    var near = counter(at.neighbors + own * at.row_words);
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
            // Two soft surfaces are paired from the earlier one, and a collider always comes second.
            if other < own && (surface_at(other).flags & KINEMATIC) == 0u {
                continue;
            }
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
