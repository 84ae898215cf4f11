// Fits the leaves of the trees, and the clusters that hold them, around where the triangles are heading.

import package::common::buffers::{at, counter, counters, frame};
import package::common::bvh::{Node, branch_at, branch_count, set_node};
import package::common::detection::{horizon, is_rough};
import package::common::faces::{AssumedPath, corners_of, face_at, set_assumed_path, set_mean_normal, speeds_of};
import package::common::math::FAR;
import package::common::pace::was_asleep;
import package::common::pairs::{coupled_word, head_of};
import package::common::sinks::forget_sink;
import package::common::surfaces::{surface_at, surface_origin};
import package::config::HAS_SELF_CONTACT;
import package::physics::closest::face_normal;
import package::physics::contact::stray_limit;
import package::physics::margins::margin_of;
import package::shared::{
    CLUSTER, COUPLED_IN_WORD, DETECTIONS, FOUND, KINEMATIC, NEW_IDLE_PAIRS, SELF_CONTACT, SHARP_EDGE, SOLID,
};

// Boxes are in world coordinates, and grow by this share of them to cover f32's rounding.
const ROUNDING = 2e-7;
// A point may stray by two speculative margins, since both sides of a pair have one.
const ALLOWED_MARGINS = 2.0;

// Forgets the last detection but one. `threads` share the work.
fn clear_for_detection(thread: u32, threads: u32) {
    if thread == 0u {
        for (var word = FOUND; word <= NEW_IDLE_PAIRS; word++) {
            atomicStore(&counters[word], 0u);
        }
    }
    let side = ~counter(DETECTIONS) & 1u;
    for (var bucket = thread; bucket < at.buckets; bucket += threads) {
        atomicStore(&counters[head_of(bucket, side)], 0u);
    }
    for (var i = thread * COUPLED_IN_WORD; i < at.point_count; i += threads * COUPLED_IN_WORD) {
        atomicStore(&counters[coupled_word(i, side)], 0u);
    }
    for (var word = thread; word * 32u < at.point_count; word += threads) {
        atomicStore(&counters[at.cuts + word], 0u);
    }
    for (var word = thread; word < 32u * at.row_words * at.row_words; word += threads) {
        atomicStore(&counters[at.tangled + word * 2u + side], 0u);
    }
}

fn run(thread: u32) {
    clear_for_detection(thread, frame.fit_threads);
    if thread >= branch_count(0u) {
        return;
    }
    let branch = branch_at(0u, thread);
    let surface = surface_at(face_at(branch.first_face).surface);
    if (surface.flags & KINEMATIC) == 0u && was_asleep(surface.owner) {
        return;
    }
    let origin = surface_origin(surface);
    let margin = surface.radius + margin_of(surface) + abs(origin) * ROUNDING;
    let span = horizon();
    let side = ~counter(DETECTIONS) & 1u;
    var cluster = Node(vec3(FAR), branch.after, vec3(-FAR), CLUSTER, false);
    for (var leaf = branch.node + 1u; leaf < branch.after; leaf++) {
        let index = branch.first_face + leaf - (branch.node + 1u);
        let face = face_at(index);
        let x = corners_of(face);
        let end = x + speeds_of(face) * span;
        let low = origin + min(min(min(x[0], x[1]), x[2]), min(min(end[0], end[1]), end[2])) - margin;
        let high = origin + max(max(max(x[0], x[1]), x[2]), max(max(end[0], end[1]), end[2])) + margin;
        let plain = (surface.flags & SOLID) != 0u && (face.owns & (7u | (7u * SHARP_EDGE))) == 0u && !is_rough();
        set_node(leaf, Node(low, leaf + 1u, high, index, plain));
        cluster.low = min(cluster.low, low);
        cluster.high = max(cluster.high, high);
        forget_sink(face.points.x, side);
        forget_sink(face.points.y, side);
        forget_sink(face.points.z, side);
        if (surface.flags & KINEMATIC) == 0u {
            let allowance = ALLOWED_MARGINS * surface.speculative_margin;
            set_assumed_path(index, AssumedPath(x[0], allowance, speeds_of(face)[0], stray_limit(surface)));
        }
        if HAS_SELF_CONTACT && (surface.flags & SELF_CONTACT) != 0u {
            let normals = face_normal(x[1] - x[0], x[2] - x[0]) + face_normal(end[1] - end[0], end[2] - end[0]);
            set_mean_normal(index, 0.5 * normals);
        }
    }
    set_node(branch.node, cluster);
}
