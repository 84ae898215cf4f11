// Decides whether the collision detection on offer has to run, and how soon the next must be offered:
// see `common/detection.wesl`.

import package::common::body_state::shift_of;
import package::common::buffers::{counter, counters, frame};
import package::common::bvh::branch_at;
import package::common::clock::this_round;
import package::common::faces::{assumed_path, face_at};
import package::common::pace::is_asleep;
import package::common::particles::particle_at;
import package::common::refinement::wish_for_watch;
import package::common::surfaces::{is_fresh, surface_at};
import package::shared::{CLUSTER_LEAVES, HURRIED, STALE};

// A point that covers this many allowances in a frame is fast. Looking a whole frame ahead would then
// find far more pairs than touch.
const HURRIED_TRAVEL = 3.0;

fn set_flag(word: u32) {
    if counter(word) == 0u {
        atomicStore(&counters[word], 1u);
    }
}

fn run(thread: u32) {
    let cluster = branch_at(0u, thread / CLUSTER_LEAVES);
    let leaf = thread % CLUSTER_LEAVES;
    if cluster.node + 1u + leaf >= cluster.after {
        return;
    }
    let face = face_at(cluster.first_face + leaf);
    let surface = surface_at(face.surface);
    if is_asleep(surface.owner) {
        return;
    }
    let point = particle_at(face.points.x);
    let assumed = assumed_path(cluster.first_face + leaf);
    if length(point.velocity) * frame.duration > HURRIED_TRAVEL * assumed.allowance {
        set_flag(HURRIED);
    }
    let elapsed = this_round.start - this_round.paths_from;
    var stray = point.position - assumed.start - assumed.velocity * elapsed;
    if this_round.number == 0u {
        if is_fresh(surface) || assumed.limit == 0.0 {
            return;
        }
        stray += shift_of(surface.owner);
    }
    let ahead = this_round.paths_until - this_round.start;
    if length(stray + (point.velocity - assumed.velocity) * ahead) > assumed.allowance {
        set_flag(STALE);
    }
    // A steady acceleration would take it to its limit in the inverse of this.
    _ = wish_for_watch(sqrt(length(stray) / assumed.limit) / elapsed);
}
