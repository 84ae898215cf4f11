// Where the solver has given way, for the CPU to warn of.

import package::common::buffers::{at, counter, counters};
import package::shared::{GAVE_WAY, INVERTED, NON_FINITE, TROUBLE_WORDS};

fn troubles_of(body: u32) -> u32 {
    return counter(at.troubles + body * TROUBLE_WORDS);
}

fn note_trouble(body: u32, bits: u32) {
    if (troubles_of(body) & bits) != bits {
        atomicOr(&counters[at.troubles + body * TROUBLE_WORDS], bits);
    }
}

// Of several surfaces that a body has gone through, the last is named.
fn note_cut(body: u32, surface: u32) {
    atomicMax(&counters[at.troubles + body * TROUBLE_WORDS + 1u], surface + 1u);
}

fn has_given_way(body: u32) -> bool {
    return (troubles_of(body) & INVERTED) != 0u || counter(at.troubles + body * TROUBLE_WORDS + 1u) != 0u;
}

// Starts a frame afresh. A body stays non-finite until it is mended by being placed again.
fn forget_troubles(body: u32, is_mended: bool) {
    if has_given_way(body) {
        atomicStore(&counters[GAVE_WAY], 1u);
    }
    atomicAnd(&counters[at.troubles + body * TROUBLE_WORDS], select(NON_FINITE, 0u, is_mended));
    atomicStore(&counters[at.troubles + body * TROUBLE_WORDS + 1u], 0u);
}
