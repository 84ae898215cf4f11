// Gives all the bodies of an island one pace: they wake together, fall asleep together, and take the
// same substeps. So the two sides of a pair or an attachment always step at once.

import package::common::body_state::set_damped_at;
import package::common::buffers::{at, bodies, counter, counters, frame};
import package::common::clock::this_round;
import package::common::detection::is_detecting;
import package::common::islands::{
    DISTURBED_IN, HAS_AWAKE, HAS_RESTLESS, LAST_SIZE, MEMBERS, PACED_IN, PARENT, SHORTEST_STEP, SIZE, is_marked,
    island_word, join, root_of,
};
import package::common::pace::{ASLEEP, AWAKE, DROWSY, is_asleep, pace_of, set_pace};
import package::common::topology::duo_at;
import package::config::TASK_LANES;
import package::physics::rest::{rest_of, unsettle};
import package::shared::{DETECTIONS, STIRRED};

fn tell_root(body: u32) {
    if (bodies[body].flags & STIRRED) != 0u || is_marked(body, DISTURBED_IN) {
        unsettle(body);
    }
    let is_restless = !rest_of(body).is_restful;
    // A collider's points are placed at the world's times, and a body that meets them has to keep those.
    let step = select(bodies[body].h, frame.h, is_marked(body, PACED_IN));
    let root = root_of(body);
    let bits = select(HAS_AWAKE, 0u, is_asleep(body)) | select(0u, HAS_RESTLESS, is_restless);
    atomicOr(&counters[island_word(root, MEMBERS)], bits);
    atomicMax(&counters[island_word(root, SHORTEST_STEP)], ~bitcast<u32>(step));
    atomicAdd(&counters[island_word(root, SIZE)], 1u);
}

fn follow_root(body: u32) {
    let root = root_of(body);
    let members = counter(island_word(root, MEMBERS));
    if members == 0u {
        return;
    }
    var pace = pace_of(body);
    if pace.state == ASLEEP {
        pace.woken_by = counter(DETECTIONS) + 1u;
        set_damped_at(body, this_round.start);
    }
    // What has left may have held it up, or down.
    let size = counter(island_word(root, SIZE));
    if size < atomicExchange(&counters[island_word(body, LAST_SIZE)], size) {
        unsettle(body);
    }
    pace.state = select(AWAKE, DROWSY, (members & HAS_RESTLESS) == 0u && rest_of(body).is_restful);
    pace.longest_step = bitcast<f32>(~counter(island_word(root, SHORTEST_STEP)));
    set_pace(body, pace);
}

fn run(lane: u32) {
    let runs = is_detecting();
    // `find_neighbors` has joined the bodies that are near each other.
    for (var joint = lane; joint < at.joint_count && runs; joint += TASK_LANES) {
        let ends = duo_at(at.joints + 2u * joint);
        join(ends.x, ends.y);
    }
    storageBarrier();
    for (var body = lane; body < at.body_count && runs; body += TASK_LANES) {
        if bodies[body].count > 0u {
            tell_root(body);
        }
    }
    storageBarrier();
    for (var body = lane; body < at.body_count && runs; body += TASK_LANES) {
        follow_root(body);
    }
    storageBarrier();
    for (var body = lane; body < at.body_count && runs; body += TASK_LANES) {
        atomicStore(&counters[island_word(body, PARENT)], 0u);
        atomicStore(&counters[island_word(body, MEMBERS)], 0u);
        atomicStore(&counters[island_word(body, SHORTEST_STEP)], 0u);
        atomicStore(&counters[island_word(body, SIZE)], 0u);
    }
}
