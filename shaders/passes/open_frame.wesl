// Forgets what touched in the last frame, asks for collision detection, and plans the first round.
// A sleeping body goes on touching what it did, and a world that is all asleep has no rounds.

import package::common::buffers::{at, counter, counters, frame};
import package::common::clock::stored_round;
import package::common::pace::is_surface_asleep;
import package::common::rounds::plan_round;
import package::common::surfaces::surface_at;
import package::shared::{AWAKE_IN, GAVE_WAY, RATIONED, ROUNDS_DONE, STALE, SUBSTEPS_DONE};

// Where all the substeps that a frame may have did not keep a body from giving way, more would only stall
// the world. It goes on with this share of them until the body is free.
const LOST_ALLOWANCE = 0.0625;

fn start_clock() {
    let is_busy = counter(AWAKE_IN) == frame.number || frame.is_stirred != 0u;
    atomicStore(&counters[STALE], u32(is_busy));
    atomicStore(&counters[ROUNDS_DONE], 0u);
    atomicStore(&counters[SUBSTEPS_DONE], 0u);
    var first = stored_round();
    let was_rationed = atomicExchange(&counters[RATIONED], 0u) != 0u;
    let gave_way = atomicExchange(&counters[GAVE_WAY], 0u) != 0u;
    let is_lost = was_rationed && gave_way;
    first.allowance = select(frame.max_refinement, max(LOST_ALLOWANCE * frame.max_refinement, 1.0), is_lost);
    first.paths_from -= first.start;
    first.paths_until -= first.start;
    first.start = 0.0;
    first.h = frame.h;
    first.left = select(0u, frame.substeps, is_busy);
    first.number = 0u;
    plan_round(first);
}

fn run(index: u32) {
    if index == 0u {
        start_clock();
    }
    if index < at.soft_rows * at.row_words && !is_surface_asleep(surface_at(index / at.row_words)) {
        atomicStore(&counters[at.touching + index], 0u);
    }
}
