// A sheet's particles read their neighbours in the pass that moves them. So a world with sheets
// has two copies of its particles, and `integrate` writes the one that it does not read. A body that
// sleeps, or is between two strides, has the same in both.

import package::common::buffers::at;
import package::common::clock::this_round;
import package::common::tick::moves;
import package::config::HAS_SHEET;

// Which copy is up to date, 0 or 1. They take turns so that a frame ends in the first.
fn current_copy() -> u32 {
    return (this_round.left - moves()) & 1u;
}

// Where the up-to-date copy of a point is in the buffer.
fn home(point: u32) -> u32 {
    return point + select(0u, current_copy() * at.second_copy, HAS_SHEET);
}

// Where `integrate` writes a particle.
fn other_home(point: u32) -> u32 {
    return point + select(0u, (1u - current_copy()) * at.second_copy, HAS_SHEET);
}
