// Which substep of its round a dispatch is for. Where one dispatch may run several, `software/tick.wesl` is
// linked in place of this file.

import package::common::buffers::tick;

fn substep() -> u32 {
    return tick.index;
}

// How often the particles have been moved in this round.
fn moves() -> u32 {
    return tick.index + tick.moved;
}
