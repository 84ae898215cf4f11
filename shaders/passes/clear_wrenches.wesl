// Empties the table of `common/wrenches.wesl`.

import package::common::buffers::{at, counter, counters};
import package::shared::WRENCH_WORDS;

fn run(index: u32) {
    let first = at.wrenches + index * WRENCH_WORDS;
    let end = first + select(WRENCH_WORDS, 0u, counter(first) == 0u);
    for (var word = first; word < end; word++) {
        atomicStore(&counters[word], 0u);
    }
}
