// Solves every contact pair and attachment once, and adds the impulses to their points' sums.

import package::common::buffers::{at, counter, frame};
import package::common::pairs::pair_slot;
import package::common::topology::word_at;
import package::config::HAS_LINKS;
import package::physics::links::solve_link;
import package::physics::pairs::solve_pair;
import package::shared::{BUSY_PAIRS, DETECTIONS, PAIRS};

// Only the GPU knows how many pairs there are, so however many threads run share them out.
fn run(thread: u32, threads: u32) {
    let side = counter(DETECTIONS) & 1u;
    let count = counter(PAIRS);
    let busy = counter(BUSY_PAIRS);
    for (var index = thread; index < count; index += threads) {
        solve_pair(pair_slot(select(index - busy, index, index < busy), index < busy, side, frame.pair_capacity));
    }
    if HAS_LINKS {
        for (var index = thread; index < at.link_count; index += threads) {
            solve_link(word_at(at.links + index));
        }
    }
}
