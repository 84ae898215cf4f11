// Linked in place of `common/tick.wesl`, so that one dispatch can run several substeps.

import package::common::buffers::tick;

// Since the dispatch began: the substeps that it has gone on by, and the times that it has integrated.
var<private> steps_taken: u32;
var<private> moves_made: u32;

fn substep() -> u32 {
    return tick.index + steps_taken;
}

fn moves() -> u32 {
    return tick.index + tick.moved + moves_made;
}
