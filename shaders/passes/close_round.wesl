// Ends a round, and plans the next: see `common/rounds.wesl`.

import package::common::buffers::{counter, counters, frame};
import package::common::clock::stored_round;
import package::common::rounds::{plan_round, round_after};
import package::shared::{HALTED, OVERFLOWED, ROUNDS_DONE, ROUND_END, STALE, SUBSTEPS_DONE};

fn run() {
    let substeps = counter(ROUND_END);
    atomicAdd(&counters[SUBSTEPS_DONE], substeps);
    plan_round(round_after(stored_round(), substeps));
    let next = stored_round();
    atomicStore(&counters[ROUNDS_DONE], next.number);
    atomicStore(&counters[STALE], u32(next.left > 0u && next.start + next.duration > next.paths_until));
    if next.left > 0u && next.number >= frame.rounds {
        atomicStore(&counters[OVERFLOWED], 0u);
        atomicStore(&counters[HALTED], next.number + 1u);
    }
}
