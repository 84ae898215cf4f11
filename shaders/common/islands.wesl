// Islands are the sets of bodies that are near or attached to each other. Each collision detection
// finds them anew, by a union-find in which the highest slot of a set becomes its root. That is the
// same in any order.

import package::common::buffers::{at, counter, counters, frame};
import package::shared::ISLAND_WORDS;

// A body's words. This one is one more than its parent, or zero at a root.
const PARENT = 0u;
// What a root gathers from its members: the bits below, the complement of their shortest substep, and how
// many they are.
const MEMBERS = 1u;
const SHORTEST_STEP = 2u;
const SIZE = 3u;
// The size of its island when it was last awake.
const LAST_SIZE = 4u;
// The last `Frame::number` in which a moving collider was near it, and in which that had triangles.
const DISTURBED_IN = 5u;
const PACED_IN = 6u;

const HAS_AWAKE = 1u;
const HAS_RESTLESS = 2u;

fn island_word(body: u32, word: u32) -> u32 {
    return at.islands + body * ISLAND_WORDS + word;
}

fn root_of(body: u32) -> u32 {
    var below = body;
    var here = body;
    loop {
        let parent = counter(island_word(here, PARENT));
        if parent == 0u {
            break;
        }
        // Splits the path, so that the next walk is shorter.
        if below != here {
            atomicMax(&counters[island_word(below, PARENT)], parent);
        }
        below = here;
        here = parent - 1u;
    }
    return here;
}

fn join(first: u32, second: u32) {
    var a = root_of(first);
    var b = root_of(second);
    while a != b {
        let high = max(a, b);
        let earlier = atomicMax(&counters[island_word(min(a, b), PARENT)], high + 1u);
        // If another thread hung the lower root somewhere first, that place has to be joined too.
        a = root_of(select(earlier - 1u, high, earlier == 0u));
        b = root_of(high);
    }
}

// `word` is DISTURBED_IN or PACED_IN.
fn mark(body: u32, word: u32) {
    atomicStore(&counters[island_word(body, word)], frame.number);
}

fn is_marked(body: u32, word: u32) -> bool {
    return counter(island_word(body, word)) == frame.number;
}
