// Ends a collision detection: keeps the new pairs, or if they did not all fit, halts the solver where
// it stands until the CPU has grown the buffers.

import package::common::buffers::{at, counter, counters, frame};
import package::common::clock::this_round;
import package::common::detection::{horizon, is_detecting};
import package::common::rounds::plan_round;
import package::shared::{
    BUSY_PAIRS, CLUSTER_LIST, DETECTIONS, FACE_LIST, FOUND, HALTED, HURRIED, LAST_BUCKET_MASK, LAST_CAPACITY,
    NEW_BUSY_PAIRS, NEW_IDLE_PAIRS, OVERFLOWED, PAIRS, STALE, TEST_LIST,
};

fn have_pairs_overflowed() -> bool {
    let longest = max(counter(FOUND + CLUSTER_LIST), max(counter(FOUND + FACE_LIST), counter(FOUND + TEST_LIST)));
    let found = counter(NEW_BUSY_PAIRS) + counter(NEW_IDLE_PAIRS);
    return longest > frame.candidate_capacity || found > frame.pair_capacity;
}

fn run() {
    var planned = this_round;
    if is_detecting() {
        if have_pairs_overflowed() {
            atomicStore(&counters[OVERFLOWED], 1u);
            atomicStore(&counters[HALTED], planned.number + 1u);
            return;
        }
        atomicStore(&counters[PAIRS], counter(NEW_BUSY_PAIRS) + counter(NEW_IDLE_PAIRS));
        atomicStore(&counters[BUSY_PAIRS], counter(NEW_BUSY_PAIRS));
        atomicStore(&counters[LAST_BUCKET_MASK], at.buckets - 1u);
        atomicStore(&counters[LAST_CAPACITY], frame.pair_capacity);
        atomicAdd(&counters[DETECTIONS], 1u);
        atomicStore(&counters[STALE], 0u);
        planned.paths_from = planned.start;
        planned.paths_until = planned.start + horizon();
    }
    atomicStore(&counters[HURRIED], 0u);
    // What the detection has seen coming may call for shorter substeps at once.
    plan_round(planned);
}
