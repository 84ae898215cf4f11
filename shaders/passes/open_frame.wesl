// Forgets what touched in the last frame, asks for collision detection, and plans the first round.

import package::common::buffers::{at, counters, frame};
import package::common::clock::stored_round;
import package::common::rounds::plan_round;
import package::shared::{GAVE_WAY, RATIONED, ROUNDS_DONE, STALE, SUBSTEPS_DONE};

// Where all the substeps that a frame may have did not keep a body from giving way, more would only stall
// the world. It goes on with this share of them until the body is free.
const LOST_ALLOWANCE = 0.0625;

fn start_clock() {
    atomicStore(&counters[STALE], 1u);
    atomicStore(&counters[ROUNDS_DONE], 0u);
    atomicStore(&counters[SUBSTEPS_DONE], 0u);
    var first = stored_round();
    let was_rationed = atomicExchange(&counters[RATIONED], 0u) != 0u;
    let has_given_way = atomicExchange(&counters[GAVE_WAY], 0u) != 0u;
    let is_lost = was_rationed && has_given_way;
    first.allowance = select(frame.max_refinement, max(LOST_ALLOWANCE * frame.max_refinement, 1.0), is_lost);
    first.paths_from -= first.start;
    first.paths_until -= first.start;
    first.start = 0.0;
    first.h = frame.h;
    first.left = frame.substeps;
    first.number = 0u;
    first.undamped = 0.0;
    plan_round(first);
}

fn run(index: u32) {
    if index == 0u {
        start_clock();
    }
    if index < at.soft_rows * at.row_words {
        atomicStore(&counters[at.touching + index], 0u);
    }
}
