// Lists the hard constraints of this substep, and applies the impulses that they start from.

import package::common::buffers::{at, counter};
import package::common::pairs::latest_slot;
import package::common::topology::word_at;
import package::config::HAS_LINKS;
import package::physics::hard_pairs::prepare_pair;
import package::physics::joints::prepare_link;
import package::shared::PAIRS;

fn run(thread: u32, threads: u32) {
    let count = counter(PAIRS);
    for (var index = thread; index < count; index += threads) {
        prepare_pair(latest_slot(index));
    }
    if HAS_LINKS {
        for (var index = thread; index < at.hard_link_count; index += threads) {
            prepare_link(word_at(at.hard_links + index));
        }
    }
}
