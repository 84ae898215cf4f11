// Solves every contact pair and attachment with a soft body once, and adds the impulses to their points' sums.

import package::common::buffers::{at, counter};
import package::common::pairs::latest_slot;
import package::common::topology::word_at;
import package::config::HAS_LINKS;
import package::physics::links::solve_link;
import package::physics::pairs::solve_pair;
import package::shared::PAIRS;

// Only the GPU knows how many pairs there are, so however many threads run share them out.
fn run(thread: u32, threads: u32) {
    let count = counter(PAIRS);
    for (var index = thread; index < count; index += threads) {
        solve_pair(latest_slot(index));
    }
    if HAS_LINKS {
        for (var index = thread; index < at.link_count; index += threads) {
            solve_link(word_at(at.links + index));
        }
    }
}
